//! The small pieces of English that every crate's messages share.

use std::borrow::Cow;
use std::fmt::Display;

/// A whole number with commas between its thousands.
///
/// ```
/// assert_eq!(knights_board::words::grouped(6_637_920), "6,637,920");
/// ```
pub fn grouped(number: impl Display) -> String {
    let digits = number.to_string();
    let mut text = String::new();
    for (at, digit) in digits.chars().enumerate() {
        if at > 0 && (digits.len() - at).is_multiple_of(3) {
            text.push(',');
        }
        text.push(digit);
    }
    text
}

/// A whole number of any type with its noun, which must take `s` in the plural.
///
/// ```
/// use knights_board::words::plural;
///
/// assert_eq!([plural(1, "tour"), plural(1728, "tour")], ["1 tour", "1,728 tours"]);
/// ```
pub fn plural(number: impl Display, noun: &str) -> String {
    let number = grouped(number);
    format!("{number} {noun}{}", if number == "1" { "" } else { "s" })
}

/// Items as a sentence lists them.
///
/// ```
/// assert_eq!(knights_board::words::listed(["a1", "b3", "c2"], "or"), "a1, b3 or c2");
/// ```
pub fn listed(items: impl IntoIterator<Item = impl Display>, last_joint: &str) -> String {
    let items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    match &items[..] {
        [] => String::new(),
        [only] => only.clone(),
        [most @ .., last] => format!("{} {last_joint} {last}", most.join(", ")),
    }
}

/// A user's text as a terminal may show it: what would break the line, move the cursor or reorder
/// the words around it is written as its escape. Applying it twice changes nothing more.
///
/// ```
/// use knights_board::printable;
///
/// assert_eq!(printable("a\x1b[2Jb\n\u{202e}"), r"a\u{1b}[2Jb\n\u{202e}");
/// assert_eq!(printable(r"Zürich's C:\tours"), r"Zürich's C:\tours");
/// ```
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(steers_a_terminal) {
        return Cow::Borrowed(text);
    }
    let mut shown = String::new();
    for character in text.chars() {
        if steers_a_terminal(character) {
            shown.extend(character.escape_default());
        } else {
            shown.push(character);
        }
    }
    Cow::Owned(shown)
}

/// Control characters, Unicode's separators of lines and paragraphs, and its embeddings, overrides
/// and isolates of direction. The joiners and marks that ordinary writing needs are not among them.
fn steers_a_terminal(character: char) -> bool {
    character.is_control() || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

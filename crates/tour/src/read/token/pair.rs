//! Two coordinates, in any punctuation: `(2,0)`, `<2;0>`, `(2 . 0)`, `x=0, y=2`, `"row": 2, "col": 0`.

use knights_board::text::symbols::{is_dash, is_space, narrow};

use super::place::Place;

/// The most punctuation and spaces in one place. It keeps looking ahead linear.
const MAX_GAP: usize = 40;
const ROWS: [&str; 4] = ["row", "r", "y", "i"];
const COLUMNS: [&str; 5] = ["column", "col", "c", "x", "j"];

fn is_among(names: &[&str], word: &str) -> bool {
    names.iter().any(|name| name.eq_ignore_ascii_case(word))
}

/// Whether a word names a coordinate.
pub(in crate::read) fn is_axis(word: &str) -> bool {
    is_among(&ROWS, word) || is_among(&COLUMNS, word)
}

pub(in crate::read) fn leading_number(text: &str) -> Option<(u32, &str)> {
    let digit = |symbol: char| narrow(symbol).to_digit(10);
    let (digits, rest) = text.split_at(text.find(|c| digit(c).is_none()).unwrap_or(text.len()));
    let value = digits.chars().try_fold(0u32, |sum, c| sum.checked_mul(10)?.checked_add(digit(c)?));
    value.filter(|_| !digits.is_empty()).map(|value| (value, rest))
}

fn split_while(text: &str, test: impl Fn(char) -> bool) -> (&str, &str) {
    text.split_at(text.chars().take(MAX_GAP).take_while(|&c| test(c)).map(char::len_utf8).sum())
}

fn is_filler(symbol: char) -> bool {
    is_space(symbol) || matches!(symbol, '"' | '\'')
}

/// A number, with the label before it and what joins the two.
fn coordinate(text: &str) -> Option<([&str; 2], u32, &str)> {
    let (label, rest) = split_while(split_while(text, is_filler).1, char::is_alphabetic);
    let (link, rest) =
        split_while(rest, |c| is_filler(c) || (!label.is_empty() && ":=>".contains(c)));
    leading_number(rest).map(|(number, rest)| ([label, link], number, rest))
}

/// The pair that a text starts with, and its length. It has round or angle brackets, or labels;
/// `[2,0]` may be a row of a grid.
pub(in crate::read) fn pair(text: &str) -> Option<(Place, usize)> {
    let inside = text.strip_prefix(['(', '<', '⟨', '（']);
    if inside.is_none() && !is_axis(split_while(text, char::is_alphabetic).0) {
        return None;
    }
    let ([first, link], a, rest) = coordinate(inside.unwrap_or(text))?;
    let is_one_word = is_among(&["r"], first) && rest.starts_with(['c', 'C']);
    let rest = split_while(rest, is_filler).1;
    let parts = |c: char| ",;:./|_&".contains(narrow(c)) || is_dash(c);
    let ([second, _], b, rest) = coordinate(rest.strip_prefix(parts).unwrap_or(rest))?;
    let is_transposed = is_among(&COLUMNS, first);
    let are_axes = is_among(if is_transposed { &ROWS } else { &COLUMNS }, second) && is_axis(first);
    let (is_pair, rest) = match inside {
        Some(_) => {
            let are_fields = link.contains([':', '=']) && !second.is_empty();
            let rest = split_while(rest, is_filler).1.strip_prefix([')', '>', '⟩', '）'])?;
            (are_axes || are_fields || first.len() + second.len() == 0, rest)
        }
        // `x3 y5` are two squares of a wide board.
        None => (are_axes && (!link.is_empty() || first.len() > 1 || is_one_word), rest),
    };
    let place = if is_transposed { Place::pair(a, b).transposed() } else { Place::pair(a, b) };
    is_pair.then_some((place, text.len() - rest.len()))
}

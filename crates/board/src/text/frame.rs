//! What stands round the rows of any grid or list: a prefix on every line, a frame, and rules.
//!
//! ```text
//! // Mine            Mine
//! // 1 4 7   ->      1 4 7
//! // 6 # 2           6 # 2
//! ```

use super::symbols::{is_bar, is_braille, is_dash, is_space};

/// The punctuation that opens comments, quotations and bullets.
const MARKS: &str = "#/%;*>!-'~:@$+•";
/// The most words in a prefix.
const MAX_WORDS: usize = 12;

/// A text without the prefix that its rows share. Spaces stand in its place, so that every other
/// character keeps its line and column.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Unframed {
    /// What is left.
    pub text: String,
    /// The prefix, such as `//` or `12:00:01 INFO`.
    pub prefix: String,
    /// Whether only the prefix is followed by a space, and the cells are not.
    pub stands_apart: bool,
}

impl Unframed {
    /// Takes away a comment's mark, a log's words and times, or both sides of a frame. A mark that
    /// also stands among the cells is one of them, unless it is `#`.
    pub fn of(text: &str) -> Option<Unframed> {
        let has_plain_rows = lines(text).any(is_row);
        let counts = |line: &&str| if has_plain_rows { is_row(line) } else { has_digit(line) };
        let rows = || lines(text).filter(counts);
        let mut prefix = lead(rows().next()?);
        for row in rows() {
            let shared = prefix.iter().zip(lead(row)).take_while(|(a, b)| is_alike(a, b)).count();
            prefix.truncate(shared);
            prefix.first()?;
        }
        let closer: String = prefix[0].chars().rev().collect();
        let is_framed = is_mark(&closer) && rows().all(|row| before(row, &closer).is_some());
        let inside = |line, prefix: &[&str]| {
            let rest = after(line, prefix)?;
            Some(before(rest, &closer).filter(|_| is_framed).unwrap_or(rest))
        };
        let is_cell = |&at: &usize| {
            let is_among_cells = |row| inside(row, &prefix).is_some_and(|r| r.contains(prefix[at]));
            is_mark(prefix[at]) && prefix[at] != "#" && rows().any(is_among_cells)
        };
        prefix.truncate((0..prefix.len()).find(is_cell).unwrap_or(MAX_WORDS));
        let prefix = without_labels(prefix, text);
        prefix.first()?;

        let span = rows().next()?.as_ptr()..=rows().next_back()?.as_ptr();
        let mut plain = String::with_capacity(text.len());
        for line in lines(text) {
            let marks = line.trim_matches(is_space);
            let is_edge = !span.contains(&line.as_ptr())
                && marks.contains(|c| closer.contains(c))
                && (is_mark(marks) || is_framed && marks.split(' ').all(is_mark));
            let kept = if is_edge { &line[..0] } else { inside(line, &prefix).unwrap_or(line) };
            let start = kept.as_ptr().addr() - line.as_ptr().addr();
            plain.extend(line[..start].chars().map(|_| ' '));
            plain.push_str(kept);
            plain.extend(line[start + kept.len()..].matches(['\n', '\r']));
        }
        let is_packed = |rest: &str| {
            let cells = rest.trim();
            rest.starts_with(' ') && cells.chars().nth(1).is_some() && !cells.contains(is_space)
        };
        let stands_apart = rows().all(|row| inside(row, &prefix).is_some_and(is_packed));
        Some(Unframed { text: plain, prefix: prefix.join(" "), stands_apart })
    }

    /// The note for a prefix that could have been cells.
    pub fn note(&self) -> String {
        format!("the {} before every row is read as a margin, not as cells", self.prefix)
    }
}

fn lines(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.split_inclusive(['\n', '\r'])
}

fn has_digit(line: &str) -> bool {
    line.contains(char::is_numeric)
}

/// Whether a line has cells and no words, after any prefix.
fn is_row(line: &str) -> bool {
    let rest = after(line, &ended(lead(line))).unwrap_or(line);
    rest.contains(|c: char| c.is_alphanumeric() || c == '.')
        && !has_word(rest)
        && !is_ruling(rest, false)
}

/// Words before a single row are its name, and before only some rows they are labels. The `row:` of
/// `row: 1, column: 2` belongs to the pair.
fn without_labels<'a>(mut prefix: Vec<&'a str>, text: &str) -> Vec<&'a str> {
    prefix.pop_if(|word| ["row", "col"].iter().any(|axis| word.to_lowercase().starts_with(axis)));
    loop {
        prefix = ended(prefix);
        let numbered = || lines(text).filter(|line| has_digit(line) || is_row(line));
        let has_it = |line: &&str| after(line, &prefix).is_some();
        // One line that lacks them may be a title.
        if prefix.iter().all(|word| is_mark(word))
            || (numbered().filter(has_it).nth(1).is_some()
                && numbered().filter(|line| !has_it(line)).nth(1).is_none())
        {
            return prefix;
        }
        prefix.pop();
    }
}

fn is_mark(word: &str) -> bool {
    word.chars().all(|symbol| MARKS.contains(symbol))
}

/// A date or a time, as in `[12:00:01.5]`.
fn is_stamp(word: &str) -> bool {
    let mut numbers = word.split(|c: char| !c.is_ascii_digit()).filter(|n| !n.is_empty());
    match [numbers.next(), numbers.next(), numbers.next()].map(|n| n.map_or(0, str::len)) {
        [4, 2, 2] => word.contains(['-', '/']),
        [2, 2, 2 | 4] => word.matches(':').count() > 1 || word.matches('/').count() == 2,
        _ => false,
    }
}

fn is_alike(a: &str, b: &str) -> bool {
    a == b || (is_stamp(a) && is_stamp(b))
}

/// Whether three different letters stand together, as they seldom do in cells.
fn has_word(text: &str) -> bool {
    text.split(|c: char| !c.is_alphabetic() && c != super::UNDECODED).any(|letters| {
        let Some(first) = letters.chars().next() else { return false };
        let mut others = letters.chars().filter(|&c| c != first || c == super::UNDECODED);
        others.next().is_some_and(|second| others.any(|c| c != second || c == super::UNDECODED))
    })
}

/// The first word of a text, and the rest. `//`, `#` and `%` need no space after them.
fn first_word(text: &str) -> (&str, &str) {
    let text = text.trim_start_matches(is_space);
    let rest = text.trim_start_matches(['/', '#', '%']);
    let is_glued = rest.len() < text.len()
        && (rest.starts_with(char::is_alphanumeric) || text.starts_with("//"))
        && !rest.starts_with('!');
    text.split_at(match is_glued {
        true => text.len() - rest.len(),
        false => text.find(is_space).unwrap_or(text.len()),
    })
}

/// The words that a line starts with, as far as they can be no cells: a second mark in a row could.
fn lead(mut line: &str) -> Vec<&str> {
    let mut words: Vec<&str> = Vec::new();
    while words.len() < MAX_WORDS {
        let (word, rest) = first_word(line);
        let is_first_mark = is_mark(word) && words.last().is_none_or(|last| !is_mark(last));
        // R prints `[1]` before each line, but `[1] [4] [7]` are cells.
        let is_index = word == "[1]" && !rest.contains('[');
        let is_tag = is_index || (has_word(word) && !word.contains(['"', '{']));
        let is_whole_row = rest.chars().all(is_space) && word.chars().all(char::is_alphabetic);
        if is_whole_row || !(is_first_mark || is_tag || is_stamp(word)) {
            break;
        }
        words.push(word);
        line = rest;
    }
    words
}

/// The words up to the last that can end a prefix: `INFO` and `[main]` can, the `Team` of `Team A` cannot.
fn ended(mut words: Vec<&str>) -> Vec<&str> {
    let can_end = |word: &&str| {
        word.ends_with(|c| c == ']' || MARKS.contains(c)) || !word.contains(char::is_lowercase)
    };
    words.truncate(words.iter().rposition(can_end).map_or(0, |last| last + 1));
    words
}

fn after<'a>(line: &'a str, prefix: &[&str]) -> Option<&'a str> {
    let past = |line, wanted: &&str| Some(first_word(line)).filter(|w| is_alike(w.0, wanted));
    prefix.iter().try_fold(line, |line, wanted| past(line, wanted).map(|(_, rest)| rest))
}

fn before<'a>(line: &'a str, closer: &str) -> Option<&'a str> {
    line.trim_end_matches(is_space).strip_suffix(closer).filter(|rest| rest.ends_with(is_space))
}

/// Whether a text draws its rules with `_`, which is otherwise a blank: it has a table's bars, and
/// `_` stands beside no other cell.
pub fn rules_with_underscores(text: &str) -> bool {
    let has_cells = |line: &str| line.contains(|c: char| c.is_alphanumeric() || "#.".contains(c));
    text.contains("___")
        && text.contains(is_bar)
        && !text.lines().any(|line| line.contains('_') && has_cells(line) && !has_word(line))
}

/// A table's horizontal line, or a stretch of drawn path. `- - -` and `-- --` are cells.
pub fn is_ruling(line: &str, with_underscores: bool) -> bool {
    let is_drawn = |c| is_braille(c) || (('\u{2500}'..='\u{257f}').contains(&c) && !is_bar(c));
    let is_stroke = |c| is_dash(c) || "=~¯‾".contains(c) || (c == '_' && with_underscores);
    let is_long = |word: &str| word.split(|c| !is_stroke(c)).any(|run| run.chars().count() > 2);
    let is_plain = |c| is_drawn(c) || is_stroke(c) || is_bar(c) || "+:".contains(c);
    let is_line = |word: &str| {
        // Corners are drawn with whatever looks round.
        word.chars().all(is_plain)
            || (word.chars().all(|c| is_plain(c) || ".'`*/\\".contains(c)) && is_long(word))
    };
    line.split(is_space).all(is_line)
        && (line.contains(|c| is_drawn(c) || "+=:".contains(c))
            || line.contains("|--")
            || is_long(line))
}

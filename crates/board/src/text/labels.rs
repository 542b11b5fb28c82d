//! The line that names a grid's columns.

use crate::column_index;

/// A line of file letters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Files {
    /// How many columns it names.
    pub count: usize,
    /// Whether it runs from the last file to the first, as Black sees the board.
    pub reversed: bool,
}

impl Files {
    /// `a b c d`, in either direction, or `V1 V2 V3`; perhaps between words such as `Rank` and `Notes`.
    pub fn among<'a>(words: impl Iterator<Item = &'a str> + Clone) -> Option<Files> {
        let is_remark = |word: &str| word.len() > 3 && word.chars().all(char::is_alphabetic);
        let is_number = words.clone().next()?.starts_with(|c: char| c.is_ascii_digit());
        // `C1 C2` are two squares.
        let column = if words.clone().nth(2).is_some() { column_of } else { column_index };
        let words = words.enumerate().take_while(|&(at, word)| at < 3 || !is_remark(word));
        let mut letters = words.map(|(_, word)| column(word));
        let corner = letters.next()?;
        let mut columns: Vec<u32> = letters.collect::<Option<_>>()?;
        let next_to = |corner: &u32| columns.first().is_none_or(|&at| at.abs_diff(*corner) == 1);
        if let Some(corner) = corner.filter(next_to) {
            columns.insert(0, corner);
        } else if is_number || columns.len() < 2 {
            return None;
        }
        let count = columns.len();
        let forwards = columns.iter().copied().eq(0..count as u32);
        (forwards || columns.into_iter().rev().eq(0..count as u32))
            .then_some(Files { count, reversed: !forwards })
    }
}

/// The column that a label names: `c`, or `V3` and `Col3` as data frames have them.
fn column_of(label: &str) -> Option<u32> {
    let (word, number) = label.split_at(label.find(char::is_numeric).unwrap_or(0));
    match ["v", "c", "col", "column"].iter().any(|name| word.eq_ignore_ascii_case(name)) {
        true => number.parse::<u32>().ok()?.checked_sub(1),
        false => column_index(label),
    }
}

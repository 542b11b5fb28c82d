//! Finds the titles and the heading above a list of edges.

use super::super::{FirstLine, fault, quoted};
use super::table::{EMPTY, Joint, Row, Table, Word};
use super::{MOST_TOP_ROWS, columns};
use crate::text::{ReadError, Remedy};

#[derive(Clone, Copy, PartialEq)]
enum Role {
    /// A row of another shape than the edges, which names none of their vertices.
    Title,
    /// The names of the columns.
    Heading,
    /// An edge, or the sizes.
    Data,
    /// An edge that is apart from all the others, or else a heading.
    Doubt,
}

/// The rows at the top that are no data, and whether the last of them names the columns.
pub(super) struct Top {
    pub(super) rows: usize,
    pub(super) has_heading: bool,
}

struct Judge<'t> {
    table: &'t Table<'t>,
    rows: &'t [Row],
    width: u32,
    /// For each word, the last row of an edge's shape that has it, or 0.
    last_use: Vec<usize>,
    /// The row from which on all begin with numbers.
    numeric_from: usize,
}

/// The first row that calls its columns source and target, or the like.
pub(super) fn named_heading(table: &Table, rows: &[Row]) -> Option<usize> {
    let width = rows.last()?.width;
    let is_heading =
        |row: &Row| row.width.abs_diff(width) <= 1 && columns::named_ends(table, row).is_some();
    rows[..rows.len() - 1].iter().take(MOST_TOP_ROWS).position(is_heading)
}

pub(super) fn find(table: &Table, rows: &[Row], told: Option<FirstLine>) -> Result<Top, ReadError> {
    let judge = Judge::new(table, rows);
    let named = named_heading(table, rows).filter(|&at| judge.names_columns(at) == Role::Heading);
    let mut top = Top { rows: 0, has_heading: false };
    for at in 0..rows.len().saturating_sub(1).min(MOST_TOP_ROWS) {
        let is_shaped = judge.is_shaped(&rows[at]);
        let verdict = match (judge.verdict(at, named), told) {
            (Role::Heading | Role::Doubt, Some(FirstLine::Edge)) => Role::Data,
            (Role::Doubt, Some(FirstLine::Sizes)) if !table.wholes(&rows[at]).is_empty() => {
                Role::Data
            }
            (Role::Doubt, Some(_)) if !top.has_heading && is_shaped => Role::Heading,
            (Role::Doubt, Some(_)) if !top.has_heading => Role::Title,
            (Role::Data, Some(FirstLine::Heading)) if at == 0 => {
                let has_text = table.filled(&rows[0]).iter().any(|&word| table.is_text(word));
                return Ok(Top { rows: 1, has_heading: is_shaped && has_text });
            }
            (verdict, _) => verdict,
        };
        match verdict {
            Role::Title => top = Top { rows: at + 1, has_heading: false },
            Role::Heading => {
                top = Top { rows: at + 1, has_heading: true };
                // Above numbers, more words may follow.
                if at + 1 >= judge.numeric_from
                    || judge.numeric_from > MOST_TOP_ROWS
                    || named == Some(at)
                {
                    break;
                }
            }
            Role::Data => break,
            Role::Doubt => {
                let what = if is_shaped { "an edge" } else { "a vertex without edges" };
                let doubt =
                    format!("{} could be a heading or {what}", quoted(&table.joined(&rows[at])));
                return Err(fault(rows[at].line, doubt).with_remedy(Remedy::GiveFirstLine));
            }
        }
    }
    Ok(top)
}

impl<'t> Judge<'t> {
    fn new(table: &'t Table, rows: &'t [Row]) -> Judge<'t> {
        let has_text =
            |row: &Row| table.filled(row).iter().take(2).any(|&word| table.is_text(word));
        let numeric_from = rows.iter().rposition(has_text).map_or(0, |last| last + 1);
        let numeric_from = if numeric_from == rows.len() { usize::MAX } else { numeric_from };
        let width = rows.last().map_or(0, |row| row.width);
        let mut judge =
            Judge { table, rows, width, last_use: vec![0; table.word_count()], numeric_from };
        for (at, row) in rows.iter().enumerate() {
            if at >= MOST_TOP_ROWS || judge.is_shaped(row) {
                table.filled(row).iter().for_each(|&word| judge.last_use[word] = at);
            }
        }
        judge
    }

    fn is_shaped(&self, row: &Row) -> bool {
        let cells = self.table.filled(row);
        cells.len() >= 2 && (row.width == self.width || cells.len() == self.last_cells())
    }

    fn last_cells(&self) -> usize {
        self.rows.last().map_or(0, |row| self.table.filled(row).len())
    }

    fn is_used_below(&self, word: Word, at: usize) -> bool {
        word != EMPTY && self.last_use[word] > at
    }

    /// A row of source and target is an edge only if both are vertices, as in a network of flows.
    fn names_columns(&self, at: usize) -> Role {
        let Some(ends) = columns::named_ends(self.table, &self.rows[at]) else {
            return Role::Data;
        };
        match ends.map(|end| self.is_used_below(self.table.cell(&self.rows[at], end), at)) {
            [false, false] => Role::Heading,
            [true, true] => Role::Data,
            _ => Role::Doubt,
        }
    }

    fn verdict(&self, at: usize, named: Option<usize>) -> Role {
        let (table, row) = (self.table, &self.rows[at]);
        let cells = table.filled(row);
        let [a, b] = [0, 1].map(|column| table.cell(row, column));
        let is_used = |word: Word| self.is_used_below(word, at);
        let is_vertex = |word: Word| table.is_text(word) && is_used(word);
        let has_text = cells.iter().any(|&word| table.is_text(word));
        let is_above_numbers = at < self.numeric_from && self.numeric_from <= MOST_TOP_ROWS;
        if named == Some(at) || a == EMPTY && cells.len() >= 3 && self.is_shaped(row) {
            return Role::Heading;
        } else if named.is_some_and(|heading| at < heading) && !(is_vertex(a) && is_vertex(b)) {
            return Role::Title;
        } else if !self.is_shaped(row) {
            let last = cells[cells.len() - 1];
            return match has_text && !(table.is_number(a) && table.is_number(b)) {
                false => Role::Data,
                true if [a, b, last].into_iter().any(is_vertex) => Role::Data,
                // A table aligned by spaces has nothing above the numbers of its rows.
                true if row.width + 1 == self.width
                    && cells.len() >= 2
                    && self.are_placeholders(at) =>
                {
                    Role::Heading
                }
                true if is_above_numbers || cells.len() > 1 || self.is_caption(at) => Role::Title,
                true => Role::Doubt,
            };
        }
        if row.joint == Joint::Arrow && !is_above_numbers {
            return Role::Data;
        }
        let below = || self.rows[at + 1..].iter();
        let heads_numbers = |column: usize| {
            table.is_text(cells[column])
                && table.is_number(table.cell(&self.rows[self.rows.len() - 1], column))
                && below().all(|row| !table.is_text(table.cell(row, column)))
        };
        let is_apart = !is_used(a) && !is_used(b);
        let are_words = table.is_text(a) && table.is_text(b);
        if is_apart
            && are_words
            && (is_above_numbers
                || self.are_placeholders(at)
                || (0..cells.len().min(16)).any(heads_numbers))
        {
            Role::Heading
        } else if !has_text {
            // pandas calls columns 0 and 1 unless they have names. Sizes are told from that later.
            let is_above_words = below().all(|row| table.is_text(table.cell(row, 0)));
            let are_numbered = table.count_up(cells.iter().copied()) && table.whole(a) == Some(0);
            if is_above_words && are_numbered { Role::Heading } else { Role::Data }
        } else if is_apart
            || is_above_numbers && !is_vertex(a) && !is_vertex(b) && table.is_text(a)
            || self.names_columns(at) == Role::Doubt
        {
            Role::Doubt
        } else {
            Role::Data
        }
    }

    fn are_placeholders(&self, at: usize) -> bool {
        let is_vertex: Vec<bool> = self.last_use.iter().map(|&last| last > at).collect();
        let pair = [0, 1].map(|column| self.table.cell(&self.rows[at], column));
        columns::are_placeholders(self.table, pair, &is_vertex)
    }

    /// Whether a cell by itself reads as a title, and not as the name of a vertex.
    fn is_caption(&self, at: usize) -> bool {
        let cell = self.table.spelling(self.table.cell(&self.rows[at], 0)).to_lowercase();
        cell.ends_with(':')
            || cell.split_whitespace().count() > 2
            || ["edge", "graph", "arcs", "network"].iter().any(|word| cell.contains(word))
            || at + 2 < self.rows.len()
                && at < MOST_TOP_ROWS
                && self.verdict(at + 1, None) == Role::Heading
    }
}

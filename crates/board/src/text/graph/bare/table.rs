//! A text as rows of cells. Each spelling is stored once.

use indexmap::IndexSet;

use super::super::builder::{Builder, Vertex, check_listed, check_vertices};
use super::super::{check_decoded, normal_name};
use super::scan;
use crate::MoveGraph;
use crate::text::ReadError;

/// What a spelling takes here, and in the readers' notes on it.
const WORD_BYTES: usize = 112;

/// A cell's spelling, by its number.
pub(super) type Word = usize;
pub(super) const EMPTY: Word = 0;

/// What stood between a row's first two cells, beyond a separator.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Joint {
    #[default]
    None,
    Colon,
    Dash,
    Arrow,
}

/// What followed a row's cells.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Tail {
    #[default]
    None,
    /// networkx's dictionary.
    Data,
    Required,
    /// A comment that could be the end of a name with spaces.
    Doubtful,
}

#[derive(Clone, Copy)]
pub(super) struct Row {
    pub(super) line: usize,
    pub(super) joint: Joint,
    pub(super) tail: Tail,
    start: u32,
    /// Its cells, and those up to the last that is not empty.
    pub(super) width: u32,
    filled: u32,
}

pub(super) struct Table<'a> {
    pub(super) text: &'a str,
    pub(super) rows: Vec<Row>,
    cells: Vec<Word>,
    words: IndexSet<Box<str>>,
    numbers: Vec<Option<f64>>,
}

impl<'a> Table<'a> {
    /// A row is in a list that grows by doubling, and in a reader's copy of it.
    pub(super) const LEAST_ROW_BYTES: usize = 3 * size_of::<Row>();

    pub(super) fn new(text: &'a str) -> Table<'a> {
        let words = IndexSet::from(["".into()]);
        Table { text, rows: Vec::new(), cells: Vec::new(), words, numbers: vec![None] }
    }

    /// Adds a row unless it is blank or a rule, at the cost of the graph's budget.
    pub(super) fn push<'c>(
        &mut self,
        (line, joint, tail): (usize, Joint, Tail),
        cells: impl Iterator<Item = &'c str>,
        budget: &mut Builder,
    ) -> Result<(), ReadError> {
        let (start, mut filled, mut is_rule) = (self.cells.len(), 0, true);
        for cell in cells.map(scan::unquoted) {
            let cell = normal_name(cell);
            is_rule &=
                cell.is_empty() || cell.len() > 1 && cell.chars().all(|c| "-=:+_".contains(c));
            let word = match self.words.get_index_of(&*cell) {
                Some(word) => word,
                None => {
                    budget.spend(WORD_BYTES + cell.len())?;
                    self.numbers.push(scan::number(&cell));
                    self.words.insert_full(cell.into()).0
                }
            };
            budget.spend(2 * size_of::<Word>())?;
            self.cells.push(word);
            let width = self.cells.len() - start;
            check_vertices(width - 1, Some(line))?;
            filled = if word == EMPTY { filled } else { width as u32 };
        }
        if is_rule {
            self.cells.truncate(start);
            return Ok(());
        }
        check_listed(self.rows.len().saturating_sub(MoveGraph::MAX_SQUARES), Some(line))?;
        budget.spend(Table::LEAST_ROW_BYTES)?;
        let width = (self.cells.len() - start) as u32;
        self.rows.push(Row { line, joint, tail, start: start as u32, width, filled });
        Ok(())
    }

    /// Drops the columns that have nothing in any row, such as a spreadsheet's margin. A last
    /// column may be a matrix's, so those after the last cell stay.
    pub(super) fn drop_empty_columns(&mut self) {
        let mut is_used = Vec::new();
        for row in &self.rows {
            is_used.resize(is_used.len().max(row.filled as usize), false);
            let cells = is_used.iter_mut().zip(self.filled(row));
            cells.for_each(|(is_used, &word)| *is_used |= word != EMPTY);
        }
        let has_empty = is_used.contains(&false);
        for row in self.rows.iter_mut().filter(|_| has_empty) {
            let (start, mut width) = (row.start as usize, 0);
            let kept = |&column: &usize| is_used.get(column) != Some(&false);
            for column in (0..row.width as usize).filter(kept) {
                self.cells[start + width] = self.cells[start + column];
                width += 1;
            }
            row.filled -= row.width - width as u32;
            row.width = width as u32;
        }
    }

    /// A row's cells, up to the last that is not empty. There is at least one.
    pub(super) fn filled(&self, row: &Row) -> &[Word] {
        &self.cells[row.start as usize..][..row.filled as usize]
    }

    pub(super) fn cell(&self, row: &Row, column: usize) -> Word {
        self.filled(row).get(column).copied().unwrap_or(EMPTY)
    }

    pub(super) fn word_count(&self) -> usize {
        self.words.len()
    }

    pub(super) fn find(&self, spelling: &str) -> Option<Word> {
        self.words.get_index_of(spelling)
    }

    pub(super) fn spelling(&self, word: Word) -> &str {
        &self.words[word]
    }

    pub(super) fn number(&self, word: Word) -> Option<f64> {
        self.numbers[word]
    }

    pub(super) fn is_number(&self, word: Word) -> bool {
        self.numbers[word].is_some()
    }

    /// Whether it is neither a number nor empty.
    pub(super) fn is_text(&self, word: Word) -> bool {
        word != EMPTY && !self.is_number(word)
    }

    pub(super) fn whole(&self, word: Word) -> Option<usize> {
        self.spelling(word).parse().ok()
    }

    /// The cells of a row that has only a few whole numbers.
    pub(super) fn wholes(&self, row: &Row) -> Vec<usize> {
        let cells = self.filled(row);
        let wholes = cells.iter().take(4).map(|&word| self.whole(word));
        wholes.collect::<Option<_>>().filter(|_| cells.len() <= 3).unwrap_or_default()
    }

    /// Whether some words are 0, 1, 2 and so on, or 1, 2, 3.
    pub(super) fn count_up(&self, words: impl Iterator<Item = Word>) -> bool {
        let mut numbers = words.map(|word| self.whole(word)).peekable();
        let first = numbers.peek().copied().flatten().filter(|&first| first <= 1);
        first.is_some_and(|first| numbers.zip(first..).all(|(number, at)| number == Some(at)))
    }

    /// For each word, whether it is in one of these rows.
    pub(super) fn words_in<'r>(&self, rows: impl IntoIterator<Item = &'r Row>) -> Vec<bool> {
        let mut is_in = vec![false; self.words.len()];
        rows.into_iter().flat_map(|row| self.filled(row)).for_each(|&word| is_in[word] = true);
        is_in[EMPTY] = false;
        is_in
    }

    /// A row as one text.
    pub(super) fn joined(&self, row: &Row) -> String {
        Vec::from_iter(self.filled(row).iter().take(40).map(|&word| self.spelling(word))).join(" ")
    }

    pub(super) fn vertex(
        &self,
        word: Word,
        row: &Row,
        graph: &mut Builder,
    ) -> Result<Vertex, ReadError> {
        graph.vertex(self.spelling(word), row.line)
    }

    /// Leaves out rows at the top, with a note, and takes their word on the graph.
    pub(super) fn skip(&self, rows: &[Row], graph: &mut Builder) {
        for row in rows {
            graph.notes.push(format!("line {} was taken for a heading", row.line));
            super::remark::heed(&self.joined(row), row.line, graph);
        }
    }

    /// The complaint about a cell of damaged bytes, at or after the line of an error.
    pub(super) fn undecoded(&self, error: &ReadError) -> Option<ReadError> {
        let from = error.line()?;
        self.rows.iter().filter(|row| row.line >= from).find_map(|row| {
            let mut cells = self.filled(row).iter();
            cells.find_map(|&word| check_decoded(self.spelling(word), Some(row.line)).err())
        })
    }
}

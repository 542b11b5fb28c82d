//! One line of a drawn grid: whether it is a row at all, and its cells.

use std::collections::HashSet;

use super::symbols::{is_bar, is_unseen, narrow};
use super::{Files, Legend, ReadError, UNDECODED};

/// A character and its column, from 1. Among cells, a space is a table's empty cell.
pub(super) type Symbol = (usize, char);

#[derive(Clone)]
pub(super) struct Row {
    pub(super) line: usize,
    pub(super) symbols: Vec<Symbol>,
    /// What parts its cells, once it is split.
    pub(super) delimiter: Option<char>,
}

fn is_letter(symbol: char) -> bool {
    symbol.is_alphabetic() || symbol == UNDECODED
}

impl Row {
    pub(super) fn new(line: usize, text: &str) -> Row {
        let mut symbols = Vec::new();
        for (column, symbol) in (1..).zip(text.chars().map(narrow)) {
            match symbol {
                // Editors turn three dots into one character.
                '…' => symbols.extend([(column, '.'); 3]),
                _ if is_unseen(symbol) => {}
                _ if symbol.is_whitespace() && symbol != '\t' => symbols.push((column, ' ')),
                _ => symbols.push((column, symbol)),
            }
        }
        Row { line, symbols, delimiter: None }
    }

    pub(super) fn fault(&self, column: usize, problem: impl Into<String>) -> ReadError {
        ReadError::at(self.line, column, problem)
    }

    pub(super) fn words(&self, legend: &Legend) -> impl Iterator<Item = &[Symbol]> {
        self.symbols.split(|&(_, symbol)| legend.is_filler(symbol)).filter(|word| !word.is_empty())
    }

    /// Drops any remark. If that leaves no row, gives the column of the words. The `used` symbols
    /// are those of the text's rows.
    pub(super) fn set_words_aside(
        &mut self,
        legend: &Legend,
        used: &HashSet<char>,
        is_below_a_row: bool,
    ) -> Result<Option<usize>, ReadError> {
        let is_new = |&&(_, symbol): &&Symbol| is_letter(symbol) && !used.contains(&symbol);
        let is_foreign = |&start: &usize| {
            let new = self.symbols[start..].iter().filter(is_new).count();
            !used.is_empty() && (!legend.is_open() || new >= 3)
        };
        let Some(start) = self.prose_start(legend).filter(is_foreign) else { return Ok(None) };
        let (column, _) = self.symbols[start];
        if self.has_cell_after(start, legend, used) {
            return Err(self.fault(column, "this word stands among the cells"));
        }
        self.drop_prose(start, legend, is_below_a_row);
        let has_stray_letters = legend.is_open() && self.symbols.iter().any(|s| is_new(&s));
        Ok((self.symbols.is_empty() || has_stray_letters).then_some(column))
    }

    /// Where its prose starts: at a word with three different letters that are no cells. A row in
    /// the wrong symbols, such as `XOOX`, has none.
    fn prose_start(&self, legend: &Legend) -> Option<usize> {
        let is_prose = |word: &&[Symbol]| {
            let letters = word.iter().map(|&(_, symbol)| symbol);
            let foreign = letters.filter(|&c| c.is_alphabetic() && !legend.names(c));
            // Each lost byte may have been another letter, unless cells stand beside it.
            let lost = word.iter().filter(|s| s.1 == UNDECODED).count();
            let lost =
                if word.iter().any(|s| legend.names(s.1) && !is_letter(s.1)) { 0 } else { lost };
            foreign.collect::<HashSet<_>>().len() + lost >= 3
        };
        let (column, _) = self.words(legend).find(is_prose)?[0];
        self.symbols.iter().position(|&(at, _)| at == column)
    }

    /// The symbols that may be cells: all of them, or those before a remark.
    pub(super) fn before_prose(&self, legend: &Legend) -> &[Symbol] {
        let Some(start) = self.prose_start(legend) else { return &self.symbols };
        let before = &self.symbols[..start];
        if before.iter().any(|&(_, c)| legend.names(c) || legend.is_delimiter(c)) {
            before
        } else {
            &[]
        }
    }

    /// Whether a table's cell after `start` holds just a symbol, so that the line is no title.
    fn has_cell_after(&self, start: usize, legend: &Legend, used: &HashSet<char>) -> bool {
        let mut cells = self.symbols[start..].split(|&(_, c)| legend.is_delimiter(c)).skip(1);
        let is_cell = |c| c != ' ' && (legend.names(c) || (legend.is_open() && used.contains(&c)));
        cells.any(|cell| matches!(cell, &[(_, symbol)] if is_cell(symbol)))
    }

    /// Drops the words after the cells, and all of a title. `##` opens a heading, not a row.
    fn drop_prose(&mut self, start: usize, legend: &Legend, is_below_a_row: bool) {
        self.symbols.truncate(start);
        let written = || self.words(legend).flatten().filter(|(_, c)| !c.is_ascii_digit());
        let is_heading = self.words(legend).count() == 1 && written().all(|&(_, c)| c == '#');
        let is_table = self.symbols.iter().filter(|s| legend.is_delimiter(s.1)).count() > 2;
        let has_cells = match written().count() {
            0 => is_table && (is_below_a_row || self.rank(legend).is_some()),
            count => is_table || (count > 1 && !is_heading),
        };
        if !has_cells || !written().all(|&(_, symbol)| legend.allows(symbol)) {
            self.symbols.clear();
        }
        // The remark's own cell goes with it.
        let end = self.symbols.iter().rposition(|&(_, c)| c != ' ' && c != '"');
        if let Some(end) = end.filter(|&end| legend.is_delimiter(self.symbols[end].1)) {
            self.symbols.truncate(end + usize::from(is_bar(self.symbols[end].1)));
        }
    }

    /// How many columns it labels, as `a b c d` and `1 2 3 4` do, between any words.
    pub(super) fn file_labels(&self, legend: &Legend) -> Option<usize> {
        let text = |word: &[Symbol]| word.iter().map(|(_, c)| c.to_ascii_lowercase()).collect();
        let mut words: Vec<String> = self.words(legend).map(text).collect();
        if words.len() == 1 && !legend.is_open() {
            words = words[0].chars().map(String::from).collect();
        }
        let is_long = |word: &&String| word.len() > 2 && word.chars().all(char::is_alphabetic);
        let labels: Vec<&String> = words.iter().filter(|word| !is_long(word)).collect();
        let run = |first: u32| (first..).zip(&labels).all(|(at, word)| **word == at.to_string());
        let numbers = labels.len() > 2 && (run(0) || run(1));
        let fewest = if legend.is_open() || labels.len() < words.len() { 2 } else { 1 };
        let files = Files::among(labels.iter().map(|label| label.as_str()));
        let letters = files.is_some_and(|files| files.count == labels.len() && !files.reversed);
        (numbers || labels.len() >= fewest && letters).then_some(labels.len())
    }

    /// Its numbers, if it could give a size, as `4`, `4 5` and `4x5` do. A side does not start with 0.
    pub(super) fn sides(&self, legend: &Legend) -> Option<Vec<usize>> {
        let parts = self.symbols.split(|&(_, c)| legend.is_filler(c) || "xX×".contains(c));
        let side = |part: &[Symbol]| {
            let digits: String = part.iter().map(|&(_, c)| c).collect();
            digits.parse().ok().filter(|_| !digits.starts_with(['0', '+']))
        };
        let sides: Vec<usize> =
            parts.filter(|part| !part.is_empty()).map(side).collect::<Option<_>>()?;
        // `1 1` is likelier a row than the size of one square.
        (sides.len() <= 2 && sides.iter().any(|&side| side > 1)).then_some(sides)
    }

    /// The number that it starts with, and where that ends.
    pub(super) fn rank(&self, legend: &Legend) -> Option<(usize, usize)> {
        let start = self.symbols.iter().position(|&(_, symbol)| !legend.is_filler(symbol))?;
        let digits = self.symbols[start..].iter().map(|&(_, c)| c).take_while(char::is_ascii_digit);
        let digits: String = digits.collect();
        let mut end = start + digits.len();
        // A spreadsheet may add `.0`.
        if let [(_, '.'), (_, '0'), ..] = self.symbols[end..] {
            end += 2;
        }
        let stands_alone = self.symbols.get(end).is_none_or(|&(_, c)| legend.is_filler(c));
        digits.parse().ok().filter(|_| stands_alone || !legend.is_open()).map(|rank| (rank, end))
    }

    /// Drops the rank, on either side, with its own cell of a table.
    pub(super) fn drop_rank(&mut self, legend: &Legend) {
        let Some((_, end)) = self.rank(legend) else { return };
        let label: Vec<Symbol> = self.symbols.drain(..end).collect();
        let label = label.iter().map(|&(_, c)| c).filter(char::is_ascii_digit);
        let next = self.symbols.iter().position(|&(_, c)| c != ' ' && c != '"');
        if let Some(at) = next.filter(|&at| legend.is_delimiter(self.symbols[at].1)) {
            self.symbols.drain(..at + usize::from(!is_bar(self.symbols[at].1)));
        }
        let last = self.words(legend).last().filter(|word| word.iter().map(|s| s.1).eq(label));
        if let Some(column) = last.map(|word| word[0].0).filter(|_| !legend.is_open()) {
            self.symbols.retain(|&(at, _)| at < column);
        }
    }

    /// Leaves the digit of each `1.0` or `1.000e+00`, as spreadsheets and NumPy write whole numbers.
    pub(super) fn drop_decimals(&mut self, legend: &Legend) {
        let is_whole = |word: &[Symbol]| {
            let zeros = word.iter().skip(2).map(|&(_, c)| c).collect::<String>();
            let zeros = zeros.strip_suffix("e+00").or(zeros.strip_suffix("E+00")).unwrap_or(&zeros);
            matches!(word, [(_, '0'..='9'), (_, '.'), (_, '0'), ..])
                && zeros.bytes().all(|b| b == b'0')
        };
        if self.words(legend).nth(1).is_some() && self.words(legend).all(is_whole) {
            let mut is_first = true;
            self.symbols.retain(|&(_, c)| {
                std::mem::replace(&mut is_first, legend.is_filler(c)) || legend.is_filler(c)
            });
        }
    }

    /// Leaves one symbol for each cell.
    pub(super) fn split(&mut self, legend: &Legend) -> Result<(), ReadError> {
        let delimiters = self.symbols.iter().map(|&(_, c)| c).filter(|&c| legend.is_delimiter(c));
        // A tab is only spacing where something else parts the cells.
        self.delimiter = delimiters.min_by_key(|&symbol| symbol == '\t');
        let Some(delimiter) = self.delimiter else {
            let end = self.symbols.iter().rposition(|&(_, symbol)| symbol != ' ');
            self.symbols.truncate(end.map_or(0, |end| end + 1));
            self.symbols.retain(|&(_, symbol)| legend.names(symbol) || !legend.is_filler(symbol));
            return Ok(());
        };
        let parts = |c: char| legend.is_delimiter(c) && (c != '\t' || delimiter == '\t');
        self.symbols.retain(|&(_, symbol)| parts(symbol) || !legend.is_filler(symbol));
        let mut inside = &self.symbols[..];
        if let [(_, first), between @ .., (_, last)] = inside
            && is_bar(*first)
            && is_bar(*last)
        {
            inside = between;
        }
        let cells: Vec<&[Symbol]> = inside.split(|&(_, symbol)| parts(symbol)).collect();
        let mut crowded = cells.iter().filter(|cell| cell.len() > 1);
        let (start, _) = self.symbols[0];
        self.symbols = match crowded.next() {
            None => cells.iter().map(|cell| *cell.first().unwrap_or(&(start, ' '))).collect(),
            Some(cell)
                if legend.is_open() && cells.iter().filter(|c| !c.is_empty()).count() > 1 =>
            {
                let problem = format!("every cell between {delimiter:?} needs one symbol");
                return Err(self.fault(cell[0].0, problem));
            }
            // The whole row stands in one cell, or its symbols are grouped.
            Some(_) => {
                self.delimiter = None;
                cells.concat()
            }
        };
        Ok(())
    }

    pub(super) fn is_blank(&self) -> bool {
        self.symbols.iter().all(|&(_, symbol)| symbol == ' ')
    }
}

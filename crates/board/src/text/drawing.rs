//! Grids drawn with one symbol for each cell: boards, and positions on them.
//!
//! Everything around the cells is taken away in turn. `Mine`, `2,#,,`, `1,,,#` and `,a,b,c` lose
//! the title, the files and the ranks, and are split at the commas. No `.` is written, so the
//! empty cells are squares: `#..` and `..#`.

use std::collections::HashSet;

use super::row::Row;
use super::symbols::is_bar;
use super::{
    Legend, NOT_UTF8, ReadError, Remedy, UNDECODED, Unframed, is_ruling, rules_with_underscores,
};
use crate::words::listed;
use crate::{Board, BoardError, Square};

/// A drawn grid as it was read.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Drawing {
    /// The board, with its holes.
    pub board: Board,
    /// What stands in each cell, in reading order; a space where nothing does.
    pub symbols: Vec<char>,
    /// What was assumed, for the writer to check.
    pub notes: Vec<String>,
}

impl Drawing {
    /// Reads rows that end at a line break or, unless the legend allows any symbol, at `/`.
    ///
    /// Titles, sizes, remarks, a comment's marks, labels, spaces, ruled lines and a spreadsheet's delimiters may be there.
    /// If a space is a hole symbol, short rows end in holes.
    pub fn read(text: &str, legend: &Legend) -> Result<Drawing, ReadError> {
        // A mark that the legend names is a cell, unless it is spaced as the cells are not.
        let is_margin = |plain: &Unframed| {
            let is_named = plain.prefix.len() < 3 && plain.prefix.contains(|c| legend.names(c));
            let may_be_square = legend.is_open()
                && (plain.text.contains(&plain.prefix)
                    || (plain.prefix.len() == 1 && !"#%;>".contains(&plain.prefix)));
            !legend.names(' ') && (plain.stands_apart || !(is_named || may_be_square))
        };
        let plain = Unframed::of(text).filter(is_margin);
        let mut sheet = Sheet::new(plain.as_ref().map_or(text, |plain| &plain.text), legend)?;
        let could_be_cells = |plain: &Unframed| plain.prefix.chars().all(|c| legend.allows(c));
        sheet.notes.extend(plain.filter(could_be_cells).map(|plain| plain.note()));
        match sheet.under_its_size(text.len()) {
            Some(drawing) => drawing,
            None => sheet.read(text.len()),
        }
    }
}

/// The rows of a text, on their way to being only cells.
#[derive(Clone)]
struct Sheet<'a> {
    legend: &'a Legend,
    rows: Vec<Row>,
    has_title: bool,
    /// How many columns are labelled.
    files: Option<usize>,
    /// Lines of nothing but bytes that were not UTF-8: titles, unless they are as wide as the rows.
    lost: Vec<Row>,
    notes: Vec<String>,
}

impl<'a> Sheet<'a> {
    /// Keeps the lines that are rows, or blank.
    fn new(text: &str, legend: &'a Legend) -> Result<Sheet<'a>, ReadError> {
        let may_be_ruled = !legend.is_open() || text.contains(|c| is_bar(c) && !legend.names(c));
        let underscores =
            !legend.allows('_') || (!legend.holes.contains('_') && rules_with_underscores(text));
        let is_decoration = |line: &str| {
            let is_short_rule = !legend.is_open() && line.trim().starts_with("|-|");
            (line.starts_with("```") && !legend.names('`'))
                || (may_be_ruled && (is_ruling(line, underscores) || is_short_rule))
        };
        let lines = (1..).zip(text.lines()).filter(|(_, line)| !is_decoration(line));
        let rows: Vec<Row> = lines.map(|(number, line)| Row::new(number, line)).collect();
        // Where letters may be cells, the rows without words show which ones are.
        let plain = rows.iter().flat_map(|row| row.before_prose(legend)).map(|&(_, symbol)| symbol);
        let used: HashSet<char> = plain.filter(|&symbol| !legend.is_filler(symbol)).collect();
        let (kept, lost, notes) = Default::default();
        let mut sheet = Sheet { legend, rows: kept, has_title: false, files: None, lost, notes };
        let mut interruption = None;
        let mut has_begun = false;
        for mut row in rows {
            if let Some(count) = row.file_labels(legend) {
                sheet.files = Some(count);
                continue;
            }
            if !row.symbols.is_empty() && row.symbols.iter().all(|s| s.1 == UNDECODED) {
                sheet.lost.push(row);
                continue;
            }
            if let Some(column) = row.set_words_aside(legend, &used, has_begun)? {
                if has_begun {
                    interruption.get_or_insert(row.fault(column, "these words stand between rows"));
                } else {
                    sheet.has_title = true;
                    sheet.rows.clear();
                }
                continue;
            }
            has_begun |= row.words(legend).next().is_some()
                && (legend.is_open() || row.sides(legend).is_none());
            match &interruption {
                Some(error) if row.words(legend).next().is_some() => return Err(error.clone()),
                Some(_) => {}
                None => {
                    let parts = row.symbols.split(|&(_, c)| c == '/' && !legend.is_open());
                    let part =
                        |symbols: &[_]| Row { symbols: symbols.to_vec(), ..Row::new(row.line, "") };
                    sheet.rows.extend(parts.map(part));
                }
            }
        }
        Ok(sheet)
    }

    /// The drawing below one or two lines that give its size, as `5 3` does. Where digits may be
    /// cells, only a size that fits is one.
    fn under_its_size(&self, text_length: usize) -> Option<Result<Drawing, ReadError>> {
        let mut sides = Vec::new();
        for (at, row) in self.rows.iter().enumerate().filter(|(_, row)| !row.is_blank()) {
            sides.extend(row.sides(self.legend).filter(|_| sides.len() < 2)?);
            let is_sure = !self.legend.is_open() && row.sides(self.legend)?.len() == 2;
            if !is_sure && sides.iter().all(|&side| side > self.rows.len()) {
                continue;
            }
            let mut below = self.clone();
            below.rows.drain(..=at);
            below.has_title = true;
            let drawing = below.read(text_length);
            let [a, b] = [sides[0], sides[sides.len() - 1]];
            let fits = |drawing: &Drawing| {
                let size =
                    [drawing.board.rows(), drawing.board.columns()].map(|side| side as usize);
                size == [a, b] || size == [b, a]
            };
            if is_sure || drawing.as_ref().is_ok_and(fits) {
                return Some(drawing);
            }
        }
        None
    }

    fn read(mut self, text_length: usize) -> Result<Drawing, ReadError> {
        let legend = self.legend;
        self.rows.iter_mut().for_each(|row| row.drop_decimals(legend));
        let has_ranks = self.drop_ranks()?;
        self.rows.iter_mut().try_for_each(|row| row.split(legend))?;
        let is_table = self.rows.iter().any(|row| row.delimiter.is_some());
        if legend.names(' ') {
            self.fill_with_holes(is_table, has_ranks, text_length)?;
        } else if self.rows.iter().flat_map(|row| &row.symbols).any(|s| legend.is_blank(s.1)) {
            self.drop_empty_cells()?;
        } else {
            self.keep_empty_cells(has_ranks);
        }
        self.into_drawing()
    }

    /// Drops rank labels, and with them every line that has none. Says whether there were any.
    fn drop_ranks(&mut self) -> Result<bool, ReadError> {
        let legend = self.legend;
        let written = || self.rows.iter().filter(|row| row.words(legend).next().is_some());
        let ranks: Option<Vec<usize>> = written().map(|row| Some(row.rank(legend)?.0)).collect();
        let Some(ranks) = ranks.filter(|ranks| !ranks.is_empty()) else { return Ok(false) };
        let all_step = |step: fn(&[usize]) -> bool| ranks.windows(2).position(|pair| !step(pair));
        let falling = all_step(|pair| pair[0].checked_sub(1) == Some(pair[1]));
        let rising = all_step(|pair| pair[1].checked_sub(1) == Some(pair[0]));
        let slip = falling.zip(rising).map(|(a, b)| a.max(b) + 1);
        let has_cells = written().any(|row| row.words(legend).flatten().any(|s| legend.names(s.1)));
        // Digits that are cells hardly count through three rows.
        let may_be_cells = legend.is_open() || !has_cells;
        if may_be_cells && (slip.is_some() || ranks.len() < 3 && self.files.is_none()) {
            return Ok(false);
        }
        if let Some(row) = slip.and_then(|at| written().nth(at)) {
            return Err(row.fault(1, "this rank does not follow the last; is a row missing?"));
        }
        self.rows.retain(|row| row.rank(legend).is_some());
        self.rows.iter_mut().for_each(|row| row.drop_rank(legend));
        Ok(true)
    }

    /// Where spaces are holes, a blank line within the board is a row of them.
    fn fill_with_holes(
        &mut self,
        is_table: bool,
        has_ranks: bool,
        text_length: usize,
    ) -> Result<(), ReadError> {
        let rows = &mut self.rows;
        rows.truncate(rows.iter().rposition(|row| !row.is_blank()).map_or(0, |last| last + 1));
        rows.drain(..rows.iter().position(|row| !row.is_blank()).unwrap_or(0));
        let places = || rows.iter().flat_map(|row| row.symbols.iter().enumerate());
        let places = || places().filter(|(_, symbol)| symbol.1 != ' ').map(|(at, _)| at);
        let first = places().min().unwrap_or(0);
        let width = places().max().map_or(0, |last| last + 1);
        // Short rows cost no text, so a small file could otherwise ask for billions of holes.
        if rows.len().saturating_mul(width) > text_length.max(1 << 24) {
            return Err(rows[0].fault(1, "the rows are too uneven to be filled with holes"));
        }
        let is_pitch = |&pitch: &usize| places().all(|at| (at - first).is_multiple_of(pitch));
        let pitch = (2..=4).rev().filter(|_| !is_table && width > first + 1).find(is_pitch);
        if let Some(pitch) = pitch {
            self.notes
                .push(format!("the symbols stand {pitch} apart, so that is read as one cell"));
        }
        let start = if pitch.is_some() || has_ranks && !is_table { first } else { 0 };
        for row in rows {
            row.symbols.resize(width, (1, ' '));
            row.symbols = row.symbols.drain(start..).step_by(pitch.unwrap_or(1)).collect();
        }
        Ok(())
    }

    /// Where empty squares are written out, a spreadsheet's empty cells are only its margin.
    fn drop_empty_cells(&mut self) -> Result<(), ReadError> {
        self.rows.retain(|row| !row.is_blank());
        let is_exact = |row: &Row| row.delimiter.is_some_and(|delimiter| delimiter != '\t');
        let margin = |row: &Row| row.symbols.iter().position(|&(_, symbol)| symbol != ' ');
        let margin = self.rows.iter().filter(|row| is_exact(row)).filter_map(margin).min();
        for row in &mut self.rows {
            let mut cells = row.symbols.iter().skip(margin.unwrap_or(0));
            let after_gap = cells.find(|s| s.1 == ' ').and_then(|_| cells.find(|s| s.1 != ' '));
            if let Some(&(column, _)) = after_gap.filter(|_| is_exact(row)) {
                return Err(row.fault(column, "an empty cell comes before this; write its symbol"));
            }
            row.symbols.retain(|&(_, symbol)| symbol != ' ');
        }
        Ok(())
    }

    /// Where empty cells are the empty squares, only labels and ruled cells show the board's edge.
    fn keep_empty_cells(&mut self, has_ranks: bool) {
        self.rows.retain(|row| has_ranks || !row.symbols.is_empty());
        if let Some(files) = self.files.filter(|_| has_ranks) {
            for row in &mut self.rows {
                let written = row.symbols.iter().rposition(|s| s.1 != ' ').map_or(0, |at| at + 1);
                row.symbols.resize(files.max(written), (1, ' '));
            }
            return;
        }
        let Some(gap) = self.rows.iter().position(|row| !row.is_blank()) else {
            return self.rows.clear();
        };
        if self.rows.iter().all(|row| row.delimiter.is_none_or(is_bar)) {
            return;
        }
        if self.has_title && !has_ranks && gap > 0 {
            self.rows.drain(..gap);
            let note = "an empty row under the title is read as a gap; write . in empty squares";
            self.notes.push(note.to_owned());
        }
        let rows = &self.rows;
        let is_empty = |cell: Option<&(usize, char)>| cell.is_none_or(|cell| cell.1 == ' ');
        let edges = [
            ("top row", !has_ranks && rows[0].is_blank()),
            ("bottom row", !has_ranks && rows[rows.len() - 1].is_blank()),
            ("first column", rows.iter().all(|row| is_empty(row.symbols.first()))),
            ("last column", rows.iter().all(|row| is_empty(row.symbols.last()))),
        ];
        let edges = listed(edges.iter().filter(|edge| edge.1).map(|edge| edge.0), "and");
        if !edges.is_empty() {
            self.notes.push(format!(
                "the cells of the empty {edges} are read as squares; \
                 delete any that are not part of the board, or write . in those that are"
            ));
        }
    }

    fn into_drawing(self) -> Result<Drawing, ReadError> {
        let Sheet { legend, rows, lost, notes, .. } = self;
        let width = rows.first().map_or(0, |row| row.symbols.len());
        for row in
            lost.iter().filter(|row| row.symbols.len() == width || rows.is_empty()).chain(&rows)
        {
            if let Some(&(column, _)) = row.symbols.iter().find(|s| s.1 == UNDECODED) {
                return Err(row.fault(column, NOT_UTF8));
            }
            let is_stranger = |&&(_, c): &&(usize, char)| c != ' ' && !legend.allows(c);
            if let Some(&(column, symbol)) = row.symbols.iter().find(is_stranger) {
                let error = row.fault(column, format!("{symbol:?} {}", legend.complaint));
                let is_board = legend.pieces.is_empty();
                return Err(if is_board { error.with_remedy(Remedy::NameHoles) } else { error });
            }
            let length = row.symbols.len();
            if length != width {
                let column = row.symbols.get(width).or(row.symbols.last()).map_or(1, |s| s.0);
                let problem = format!(
                    "this row is {length} wide and the first is {width} wide; \
                     draw every cell, holes too"
                );
                return Err(row.fault(column, problem));
            }
        }
        let symbols: Vec<char> = rows.iter().flat_map(|row| &row.symbols).map(|s| s.1).collect();
        let holes = (0..).zip(&symbols).filter(|&(_, &symbol)| legend.holes.contains(symbol));
        let board = Board::rectangle(rows.len() as u32, width as u32)
            .and_then(|board| board.with_holes(holes.map(|(at, _)| Square::new(at))))
            .map_err(|_| ReadError::whole(BoardError::Empty.to_string()))?;
        Ok(Drawing { board, symbols, notes })
    }
}

impl Board {
    /// The rows from the top, layer after layer, with `.` for a square and `#` for a hole.
    pub fn drawing(&self) -> Vec<String> {
        let symbol = |index| if self.contains(Square::new(index)) { '.' } else { '#' };
        (0..self.rows() * self.layers())
            .map(|line| (line * self.columns()..(line + 1) * self.columns()).map(symbol).collect())
            .collect()
    }
}

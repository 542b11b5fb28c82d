//! Numbered grids: sheds padding and labels, then reads the cells.

use std::collections::HashSet;

use knights_board::{Board, Piece, Square};

use super::line::Files;
use super::moves::MoveList;
use super::source::Source;
use super::token::{Kind, Place, Token};
use super::{Goal, ReadError};
use crate::attempt::{Attempt, Visit};

type Row = Vec<Token>;

pub(super) struct Grid {
    /// No layer and no row is empty.
    layers: Vec<Vec<Row>>,
    files: Option<Files>,
    has_title: bool,
    /// Whether labels showed its extent.
    is_labelled: bool,
    notes: Vec<String>,
}

/// What is known before the cells are read.
pub(super) struct Known<'a> {
    pub(super) board: Option<&'a Board>,
    pub(super) piece: Piece,
    pub(super) goal: Goal,
    pub(super) is_whole: bool,
}

fn is_padding(row: &[Token]) -> bool {
    row.iter().all(|cell| cell.kind == Kind::Empty)
}

fn is_next_rank(above: &Row, below: &Row) -> bool {
    let ranks = above[0].number().zip(below[0].number());
    ranks.is_some_and(|(above, below)| above.checked_sub(1) == Some(below) && below > 0)
}

/// Whether the cells count up by ones from 0 or 1.
fn counts_up<'a>(mut cells: impl Iterator<Item = &'a Token>) -> bool {
    let first = cells.next().and_then(Token::number).filter(|&first| first <= 1);
    first.is_some_and(|first| cells.zip(first + 1..).all(|(cell, n)| cell.number() == Some(n)))
}

impl Grid {
    pub(super) fn new(rows: Vec<Row>, files: Option<Files>, has_title: bool) -> Grid {
        Grid { layers: vec![rows], files, has_title, is_labelled: false, notes: Vec::new() }
    }

    pub(super) fn extend(&mut self, rows: Vec<Row>, as_layer: bool) {
        match self.layers.last_mut() {
            Some(layer) if !as_layer => layer.extend(rows),
            _ => self.layers.push(rows),
        }
    }

    /// Takes file letters from below the grid, unless they are too few or too many to be its own.
    pub(super) fn offer_files(&mut self, files: Files) {
        let width = self.last_row().map_or(0, Vec::len);
        if self.files.is_none() && (files.count..=files.count + 2).contains(&width) {
            self.files = Some(files);
        }
    }

    pub(super) fn layer_count(&self) -> usize {
        self.layers.len()
    }

    /// The rows so far in the last layer.
    pub(super) fn row_count(&self) -> usize {
        self.layers.last().map_or(0, Vec::len)
    }

    pub(super) fn last_row(&self) -> Option<&Row> {
        self.layers.last()?.last()
    }

    /// Whether `row` bears the next rank, as it does below a repeated line of files.
    pub(super) fn ranks_run_on_to(&self, row: &Row) -> bool {
        self.last_row().is_some_and(|last| is_next_rank(last, row))
    }

    /// Whether the last two rows start with ranks, to judge by their counting down.
    pub(super) fn has_ranks(&self) -> bool {
        matches!(self.layers.last().map(Vec::as_slice), Some([.., above, below]) if is_next_rank(above, below))
    }

    pub(super) fn numbers(&self) -> impl Iterator<Item = u32> {
        self.cells().filter_map(Token::number)
    }

    fn rows(&self) -> impl Iterator<Item = &Row> {
        self.layers.iter().flatten()
    }

    fn cells(&self) -> impl Iterator<Item = &Token> {
        self.rows().flatten()
    }

    fn has_repeats(&self) -> bool {
        let mut seen = HashSet::new();
        self.numbers().any(|number| !seen.insert(number))
    }

    /// Two columns that repeat their numbers are no grid, but rows and columns of a move list.
    pub(super) fn as_pairs(&self) -> Option<MoveList> {
        let pair = |row: &Row| match row[..] {
            [first, second] => {
                let place = Place::Pair { row: first.number()?, column: second.number()? };
                Some(Token { kind: Kind::Place(place), at: first.at })
            }
            _ => None,
        };
        let pairs: Vec<Token> = self.rows().map(pair).collect::<Option<_>>()?;
        let distinct = self.numbers().collect::<HashSet<_>>().len();
        let is_list = self.files.is_none() && self.layers.len() == 1 && distinct <= pairs.len();
        is_list.then(|| MoveList::new(&pairs))
    }

    pub(super) fn into_attempt(
        mut self,
        source: &Source<'_>,
        known: Known<'_>,
    ) -> Result<Attempt, ReadError> {
        let start = self.layers[0][0][0].at;
        self.drop_size_line();
        self.drop_padding(source, known.board)?;
        self.drop_column_numbers(&known.piece);
        self.check_shape(source)?;
        self.drop_ranks(source, &known)?;

        let sides = [self.layers[0].len(), self.layers[0][0].len(), self.layers.len()];
        let [rows, columns, layers] = sides.map(|side| side as u32);
        let refuse = |problem: String| source.error(start, problem);
        let shape = Board::cuboid(rows, columns, layers).map_err(|e| refuse(e.to_string()))?;
        let is_line = layers == 1 && rows.min(columns) == 1 && rows.max(columns) > 1;
        match known.board {
            Some(board) if board.to_string() != shape.to_string() => {
                return Err(refuse(format!("this grid is {shape}, but the board is {board}")));
            }
            None if is_line && !self.is_labelled && known.piece.leaps()[0].0 > 0 => {
                return Err(refuse(format!(
                    "one line of {} cells could be a grid without its line breaks or a list of \
                     square numbers; write a row to a line, or name squares such as a1",
                    rows.max(columns)
                )));
            }
            _ => {}
        }
        let board = self.board(source, shape, &known)?;

        let zeros_are_blank = self.zeros_are_blank();
        if zeros_are_blank || self.cells().any(|cell| cell.kind == Kind::MinusOne) {
            let mark = if zeros_are_blank { "0" } else { "-1" };
            self.notes.push(format!("each {mark} is read as a blank square; write # for a hole"));
        }
        let first_number = u32::from(zeros_are_blank || self.numbers().all(|number| number > 0));
        let (mut visits, mut strays) = (Vec::with_capacity(board.square_count()), Vec::new());
        for (cell, square) in self.cells().zip((0..).map(Square::new)) {
            match cell.number().and_then(|number| number.checked_sub(first_number)) {
                Some(step) if board.contains(square) => visits.push(Visit { step, square }),
                Some(_) if known.goal == Goal::Clues => {
                    return Err(source.error(cell.at, "this clue stands on a hole of the board"));
                }
                Some(step) => strays.push((step, board.name(square))),
                None => {}
            }
        }
        let attempt = Attempt::new(board, known.piece, visits);
        Ok(Attempt { strays, first_number, notes: self.notes, ..attempt })
    }

    /// A first line `8`, `3 4` or `3 x 4` that gives the size of the rest.
    fn drop_size_line(&mut self) {
        let [size, rest @ ..] = &self.layers[0][..] else { return };
        let Some(width) = rest.first().map(Vec::len) else { return };
        let written = size.iter().map(|cell| cell.kind).filter(|&kind| kind != Kind::Empty);
        let sides = match written.collect::<Vec<_>>()[..] {
            [Kind::Number(side)] => [side, side],
            [Kind::Number(a), Kind::Number(b)] | [Kind::Number(a), Kind::Hole, Kind::Number(b)] => {
                [a, b]
            }
            _ => return,
        };
        let columns = self.files.map_or(width, |files| files.count);
        let [a, b] = sides.map(|side| side as usize);
        if size.len() != width && [(a, b), (b, a)].contains(&(rest.len(), columns)) {
            self.layers[0].remove(0);
        }
    }

    /// Empty cells are blanks, unless the grid makes sense without them.
    fn drop_padding(
        &mut self,
        source: &Source<'_>,
        board: Option<&Board>,
    ) -> Result<(), ReadError> {
        if self.cells().all(|cell| cell.kind != Kind::Empty)
            || self.rows().all(|row| is_padding(row))
        {
            return Ok(());
        }
        let written = |row: &Row| row.iter().filter(|cell| cell.kind != Kind::Empty).count();
        let widths: Vec<usize> = self.rows().map(written).filter(|&width| width > 0).collect();
        let total: usize = widths.iter().sum();
        let (small, all) = self.numbers().fold((0, 0), |(small, all), number| {
            (small + usize::from(number as usize <= total), all + 1)
        });
        // The first row may be column numbers, with nothing above the ranks.
        let width = widths[widths.len() - 1];
        let is_full = widths.len() > 1
            && width >= self.files.map_or(2, |files| files.count)
            && (widths[0] == width || widths[0] + 1 == width)
            && widths[1..].iter().all(|&other| other == width)
            && 4 * small > 3 * all
            && board.is_none_or(|board| total >= board.cell_count());
        let fits = |rows: &[Row]| board.is_some_and(|board| board.rows() as usize == rows.len());
        for layer in &mut self.layers {
            let labels = || layer.iter().filter(|row| !is_padding(row)).map(|row| &row[0]);
            let has_ranks = self.files.is_some() && counts_up(labels().rev());
            if is_full || has_ranks || (board.is_some() && !fits(layer)) {
                layer.retain(|row| !is_padding(row));
            }
            if is_full {
                layer.iter_mut().for_each(|row| row.retain(|cell| cell.kind != Kind::Empty));
            }
        }
        self.layers.retain(|layer| !layer.is_empty());
        let first = &self.layers[0][0];
        if is_padding(first) && self.has_title && self.files.is_none() && board.is_none() {
            let doubt = "this empty row could be a gap under the title or a row of blanks; \
                         write . in blank squares, or give the board with --board";
            return Err(source.error(first[0].at, doubt));
        }
        // An editor that trims lines takes the tabs of a row's last blanks with it.
        let widest = self.rows().map(Vec::len).max().unwrap_or(0);
        if !is_full && self.files.is_some_and(|files| widest == files.count + 1) {
            source.spend(self.rows().map(|row| widest - row.len()).sum())?;
            for row in self.layers.iter_mut().flatten() {
                row.resize(widest, Token { kind: Kind::Empty, at: row[0].at });
            }
        }
        Ok(())
    }

    /// Whether a line that counts by ones is labels. Steps never lie so unless the piece has the
    /// wazir's move, and labels seldom fail to repeat a step.
    fn counting_is_labels(&self, piece: &Piece) -> bool {
        let has_blanks = self.cells().any(|cell| matches!(cell.kind, Kind::Blank | Kind::Empty));
        (has_blanks && !piece.leaps().contains(&(0, 1))) || self.has_repeats()
    }

    fn drop_column_numbers(&mut self, piece: &Piece) {
        let is_header = |layer: &Vec<Row>| {
            let labels = || layer[0].iter().skip_while(|cell| cell.kind == Kind::Empty);
            layer.len() > 1 && labels().count() > 2 && counts_up(labels())
        };
        if self.files.is_none()
            && self.layers.iter().all(is_header)
            && self.counting_is_labels(piece)
        {
            let count = self.layers[0][0].iter().filter_map(Token::number).count();
            self.files = Some(Files { count, reversed: false });
            self.layers.iter_mut().for_each(|layer| drop(layer.remove(0)));
        }
    }

    fn check_shape(&self, source: &Source<'_>) -> Result<(), ReadError> {
        // The commoner width among the first rows is taken to be the right one.
        let widths: Vec<usize> = self.rows().take(3).map(Vec::len).collect();
        let width =
            if widths.get(1) == widths.get(2) { widths[widths.len() / 2] } else { widths[0] };
        if let Some(row) = self.rows().find(|row| row.len() != width) {
            let cells = if row.len() == 1 { "cell" } else { "cells" };
            let problem = format!(
                "this row has {} {cells} where others have {width}; \
                 write # for a hole and . for a blank",
                row.len()
            );
            return Err(source.error(row[0].at, problem));
        }
        let height = self.layers[0].len();
        match self.layers.iter().find(|layer| layer.len() != height) {
            Some(layer) => {
                let problem = format!("this layer has {} rows and the first {height}", layer.len());
                Err(source.error(layer[0][0].at, problem))
            }
            None => Ok(()),
        }
    }

    fn drop_ranks(&mut self, source: &Source<'_>, known: &Known<'_>) -> Result<(), ReadError> {
        let (rows, width) = (&self.layers[0], self.layers[0][0].len());
        let all = |test: &dyn Fn(&Vec<Row>) -> bool| self.layers.iter().all(test);
        let falls = |at: usize| all(&|layer| counts_up(layer.iter().rev().map(|row| &row[at])));
        let rises = |at: usize| all(&|layer| counts_up(layer.iter().map(|row| &row[at])));
        let is_ranks = |at: usize| falls(at) || rises(at);
        let columns = self.files.map(|files| files.count);
        let columns = columns.or(known.board.map(|board| board.columns() as usize));
        let (left, right) = match columns {
            Some(columns) if width == columns => (false, false),
            None if rows.len() < 2 || width < 3 => (false, false),
            None if !(is_ranks(0) || is_ranks(width - 1)) => (false, false),
            None if !self.counting_is_labels(&known.piece) => (false, false),
            _ => {
                let left = is_ranks(0);
                let room = columns.is_none_or(|columns| width > columns + usize::from(left));
                (left, room && is_ranks(width - 1))
            }
        };
        let kept = width.saturating_sub(usize::from(left) + usize::from(right));
        if let Some(files) = self.files.filter(|files| files.count != kept) {
            let problem = if width == files.count + 1 {
                format!("the rank labels do not run from {} to 1; is a row missing?", rows.len())
            } else {
                format!("the rows have {kept} cells, but {} files are named", files.count)
            };
            return Err(source.error(rows[0][0].at, problem));
        }
        if kept == 0 {
            return Ok(());
        }
        if self.files.is_some_and(|files| files.reversed) || (left && !falls(0)) {
            self.notes
                .push("whatever the labels say, a1 here is the bottom left square".to_owned());
        }
        self.is_labelled = self.files.is_some();
        for row in self.layers.iter_mut().flatten() {
            row.truncate(width - usize::from(right));
            row.drain(..usize::from(left));
        }
        Ok(())
    }

    /// The board of this `shape` with the holes that the grid marks.
    fn board(
        &mut self,
        source: &Source<'_>,
        shape: Board,
        known: &Known<'_>,
    ) -> Result<Board, ReadError> {
        let null = self.cells().find(|cell| cell.kind == Kind::Null).map(|cell| cell.at);
        match null.filter(|_| known.board.is_none() && !known.is_whole) {
            Some(at) if known.goal == Goal::Tours => {
                let doubt = "this could be a hole or a square not yet visited; write # for a hole \
                             and . for a blank, or give the board with --board or --board-file";
                return Err(source.error(at, doubt));
            }
            Some(_) => self.notes.push("each null is read as a blank; write # for a hole".into()),
            None => {}
        }
        let is_hole = |cell: &Token| match cell.kind {
            Kind::Null => known.is_whole,
            kind => matches!(kind, Kind::Hole | Kind::Dash),
        };
        let cells = self.cells().zip((0..).map(Square::new));
        let mut holes = cells.filter(|(cell, _)| is_hole(cell));
        match known.board {
            Some(board) if !board.holes().is_empty() => {
                match holes.find(|&(_, square)| board.contains(square)) {
                    Some((cell, _)) => Err(source.error(cell.at, "the board has no hole here")),
                    None => Ok(board.clone()),
                }
            }
            board => board
                .map_or(shape, Board::clone)
                .with_holes(holes.map(|(_, square)| square))
                .map_err(|error| source.error(self.layers[0][0][0].at, error.to_string())),
        }
    }

    /// Programs print 0 for a square not yet visited. Two zeros may also be a slip, so they are
    /// blanks only if the other numbers run from 1 without a break.
    fn zeros_are_blank(&self) -> bool {
        match self.numbers().filter(|&number| number == 0).count() {
            0 | 1 => false,
            2 => {
                let others: HashSet<u32> = self.numbers().filter(|&number| number > 0).collect();
                (1..=self.numbers().count() as u32 - 2).all(|number| others.contains(&number))
            }
            _ => true,
        }
    }
}

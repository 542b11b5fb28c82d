//! Numbered grids.

mod margins;

use std::collections::HashSet;

use knights_board::text::Remedy;
use knights_board::{Board, Piece, Square};

use super::line::Files;
use super::moves::MoveList;
use super::source::Source;
use super::token::{Kind, Place, Token};
use super::{Goal, ReadError};
use crate::attempt::{Attempt, Notes, Visit};

type Row = Vec<Token>;

pub(super) struct Grid {
    /// No layer and no row is empty.
    layers: Vec<Vec<Row>>,
    files: Option<Files>,
    has_title: bool,
    /// Whether labels showed its extent.
    is_labelled: bool,
    notes: Notes,
}

/// What is known before the cells are read.
pub(super) struct Known<'a> {
    pub(super) board: Option<&'a Board>,
    pub(super) piece: Piece,
    pub(super) goal: Goal,
    pub(super) is_whole: bool,
}

fn is_next_rank(above: &Row, below: &Row) -> bool {
    let ranks = above[0].number().zip(below[0].number());
    ranks.is_some_and(|(above, below)| above.checked_sub(1) == Some(below) && below > 0)
}

impl Grid {
    pub(super) fn new(rows: Vec<Row>, files: Option<Files>, has_title: bool) -> Grid {
        Grid { layers: vec![rows], files, has_title, is_labelled: false, notes: Notes::default() }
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

    fn rows(&self) -> impl Iterator<Item = &Row> + Clone {
        self.layers.iter().flatten()
    }

    fn cells(&self) -> impl Iterator<Item = &Token> {
        self.rows().flatten()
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
        self.drop_margins(source, &known)?;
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
            self.notes
                .add(format!("each {mark} is read as a blank square; write # for a hole"), None);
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
                             and . for a blank";
                return Err(source.error(at, doubt).with_remedy(Remedy::GiveBoard));
            }
            Some(_) => self.notes.add("each null is read as a blank; write # for a hole", None),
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

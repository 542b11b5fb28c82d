//! Numbered grids.

mod layouts;
mod margins;
mod marks;

use std::collections::HashSet;

use knights_board::text::{Files, Remedy};
use knights_board::{Board, Piece, Square, Wrap};

use super::source::Source;
use super::token::{Token, TokenKind};
use super::{Goal, Read};
use crate::attempt::{Attempt, Notes, Visit};

pub(super) use margins::is_counting;

type Row = Vec<Token>;

#[derive(Clone)]
pub(super) struct Grid {
    /// No layer and no row is empty.
    layers: Vec<Vec<Row>>,
    /// The rows of the first layer that come after a blank line.
    breaks: Vec<usize>,
    files: Option<Files>,
    pub(super) has_title: bool,
    pub(super) notes: Notes,
}

/// What is known before the cells are read.
pub(super) struct Known<'a> {
    pub(super) board: Option<&'a Board>,
    pub(super) piece: Piece,
    pub(super) goal: Goal,
    pub(super) is_whole: bool,
    pub(super) wrap: Wrap,
    pub(super) is_column_first: bool,
}

/// The numbers in some cells.
pub(super) struct Numbers {
    pub(super) all: HashSet<u32>,
    pub(super) largest: u32,
}

impl Numbers {
    pub(super) fn of<'t>(cells: impl Iterator<Item = &'t Token>) -> Numbers {
        let all: HashSet<u32> = cells.filter_map(Token::number).collect();
        Numbers { largest: all.iter().copied().max().unwrap_or(0), all }
    }

    /// Whether they run from 0 or 1 without a break, and fill these rows. Two columns do not: they
    /// may be the rows and columns of a move list.
    pub(super) fn are_complete(&self, rows: usize) -> bool {
        let count = self.all.len();
        self.largest as usize + usize::from(self.all.contains(&0)) == count && count > 2 * rows
    }
}

fn is_next_rank(above: &Row, below: &Row) -> bool {
    let ranks = above[0].number().zip(below[0].number());
    ranks.is_some_and(|(above, below)| above.checked_sub(1) == Some(below) && below > 0)
}

impl Grid {
    pub(super) fn new(rows: Vec<Row>, files: Option<Files>, has_title: bool) -> Grid {
        Grid { layers: vec![rows], breaks: Vec::new(), files, has_title, notes: Notes::default() }
    }

    pub(super) fn extend(&mut self, rows: Vec<Row>, as_layer: bool) {
        match self.layers.last_mut() {
            Some(layer) if !as_layer => {
                self.breaks.push(layer.len());
                layer.extend(rows);
            }
            _ => self.layers.push(rows),
        }
    }

    /// Takes file letters from below the grid, unless they are too few or too many to be its own.
    pub(super) fn offer_files(&mut self, files: Files) {
        if self.files.is_none() && (files.count..=files.count + 2).contains(&self.width()) {
            self.files = Some(files);
        }
    }

    /// Whether a block of rows has the size of this grid's layers.
    pub(super) fn has_layers_like(&self, block: &[Row]) -> bool {
        block.len() > 1
            && block.len() == self.row_count()
            && block[0].len() == self.layers[0][0].len()
    }

    /// Whether it is no more than `8` or `8 x 8`.
    pub(super) fn is_short_line(&self) -> bool {
        self.rows().count() == 1
            && self.cells().filter(|cell| cell.kind != TokenKind::Empty).count() < 4
    }

    /// Whether it is a program's board before the start: all 0 or -1, but for this many steps.
    pub(super) fn is_unused(&self, steps: usize) -> bool {
        let is_set =
            |cell: &&Token| !matches!(cell.kind, TokenKind::Number(0) | TokenKind::MinusOne);
        self.cells().nth(3).is_some() && self.cells().filter(is_set).nth(steps).is_none()
    }

    pub(super) fn cell_count(&self) -> usize {
        self.rows().map(Vec::len).sum()
    }

    fn start(&self) -> u32 {
        self.layers[0][0][0].at
    }

    pub(super) fn layer_count(&self) -> usize {
        self.layers.len()
    }

    /// The rows so far in the last layer.
    pub(super) fn row_count(&self) -> usize {
        self.layers.last().map_or(0, Vec::len)
    }

    /// The length of the last row.
    pub(super) fn width(&self) -> usize {
        self.rows().next_back().map_or(0, Vec::len)
    }

    /// Whether `row` bears the next rank, as it does below a repeated line of files.
    pub(super) fn ranks_run_on_to(&self, row: &Row) -> bool {
        self.rows().next_back().is_some_and(|last| is_next_rank(last, row))
    }

    /// Whether the last two rows start with ranks, to judge by their counting down.
    pub(super) fn has_ranks(&self) -> bool {
        matches!(self.layers.last().map(Vec::as_slice), Some([.., above, below]) if is_next_rank(above, below))
    }

    fn numbers(&self) -> impl Iterator<Item = u32> {
        self.cells().filter_map(Token::number)
    }

    fn rows(&self) -> impl DoubleEndedIterator<Item = &Row> + Clone {
        self.layers.iter().flatten()
    }

    pub(super) fn cells(&self) -> impl Iterator<Item = &Token> {
        self.rows().flatten()
    }

    pub(super) fn into_attempt(mut self, source: &Source<'_>, known: &Known<'_>) -> Read<Attempt> {
        let start = self.start();
        self.drop_margins(source, known)?;
        let sides = [self.layers[0].len(), self.layers[0][0].len(), self.layers.len()];
        let [rows, columns, layers] = sides.map(|side| side as u32);
        let refuse = |problem: String| source.error(start, problem);
        let shape = Board::cuboid(rows, columns, layers).map_err(|e| refuse(e.to_string()))?;
        let is_line = layers == 1 && rows.min(columns) == 1 && rows.max(columns) > 1;
        match known.board {
            Some(board) if board.to_string() != shape.to_string() => {
                return Err(refuse(format!("this grid is {shape}, but the board is {board}")));
            }
            None if is_line && self.files.is_none() && known.piece.leaps()[0].0 > 0 => {
                return Err(refuse(format!(
                    "one line of {} cells could be a grid without its line breaks or a list of \
                     square numbers; write a row to a line, or name squares such as a1",
                    rows.max(columns)
                ))
                .with_remedy(Remedy::GiveBoard));
            }
            _ => {}
        }
        let board = self.board(source, shape, known)?;

        let zeros_are_blank = self.zeros_are_blank();
        if zeros_are_blank || self.cells().any(|cell| cell.kind == TokenKind::MinusOne) {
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
        let attempt = Attempt::new(board, known.piece.clone(), visits);
        Ok(Attempt { strays, first_number, notes: self.notes, ..attempt })
    }
}

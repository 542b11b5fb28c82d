//! Numbered grids.

mod layouts;
mod margins;
mod marks;

use knights_board::text::Remedy;
use knights_board::{Board, Piece, Square};

use super::line::Files;
use super::source::Source;
use super::token::{Kind, Token};
use super::{Goal, ReadError};
use crate::attempt::{Attempt, Notes, Visit};

type Row = Vec<Token>;

#[derive(Clone)]
pub(super) struct Grid {
    /// No layer and no row is empty.
    layers: Vec<Vec<Row>>,
    /// The rows of the first layer that come after a blank line.
    breaks: Vec<usize>,
    files: Option<Files>,
    has_title: bool,
    /// Whether a line of text, which may be a row with a slip, comes straight after its rows.
    is_ended_by_text: bool,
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
    pub(super) blanks_are_holes: bool,
}

fn is_next_rank(above: &Row, below: &Row) -> bool {
    let ranks = above[0].number().zip(below[0].number());
    ranks.is_some_and(|(above, below)| above.checked_sub(1) == Some(below) && below > 0)
}

impl Grid {
    pub(super) fn new(rows: Vec<Row>, files: Option<Files>, has_title: bool) -> Grid {
        Grid {
            layers: vec![rows],
            breaks: Vec::new(),
            files,
            has_title,
            is_ended_by_text: false,
            is_labelled: false,
            notes: Notes::default(),
        }
    }

    pub(super) fn extend(&mut self, rows: Vec<Row>, as_layer: bool) {
        self.is_ended_by_text = false;
        match self.layers.last_mut() {
            Some(layer) if !as_layer => {
                self.breaks.push(layer.len());
                layer.extend(rows);
            }
            _ => self.layers.push(rows),
        }
    }

    pub(super) fn end_by_text(&mut self) {
        self.is_ended_by_text = true;
    }

    /// Takes file letters from below the grid, unless they are too few or too many to be its own.
    pub(super) fn offer_files(&mut self, files: Files) {
        let width = self.last_row().map_or(0, Vec::len);
        if self.files.is_none() && (files.count..=files.count + 2).contains(&width) {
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
        self.rows().count() == 1 && self.cells().filter(|cell| cell.kind != Kind::Empty).count() < 4
    }

    /// Whether it is a program's board before the start: all 0, or all -1.
    pub(super) fn is_unused(&self) -> bool {
        let is_unset = |cell: &Token| matches!(cell.kind, Kind::Number(0) | Kind::MinusOne);
        self.cells().nth(1).is_some() && self.cells().all(is_unset)
    }

    pub(super) fn cell_count(&self) -> usize {
        self.rows().map(Vec::len).sum()
    }

    pub(super) fn start(&self) -> u32 {
        self.layers[0][0][0].at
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

    pub(super) fn into_attempt(
        mut self,
        source: &Source<'_>,
        known: Known<'_>,
    ) -> Result<Attempt, ReadError> {
        let start = self.start();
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
                ))
                .with_remedy(Remedy::GiveBoard));
            }
            _ => {}
        }
        let board = self.board(source, shape, &known)?;

        let zeros_are_blank = self.zeros_are_blank();
        if !known.blanks_are_holes
            && (zeros_are_blank || self.cells().any(|cell| cell.kind == Kind::MinusOne))
        {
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
}

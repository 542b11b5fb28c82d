use std::fmt::{self, Display};

use knights_board::{Board, Position, Square, column_name};
use serde::{Serialize, Serializer};

use super::values::List;

/// A value for each square, worked out when it is shown, so that a large grid takes no memory.
///
/// As text it is aligned under rank and file labels, with `#` for holes. Serialised, it is a list
/// of rows, top row first, with `null` for holes. A box is a list of such grids.
pub struct Grid<'a, T> {
    board: &'a Board,
    cell: Box<dyn Fn(Square) -> T + 'a>,
    width: Option<usize>,
}

impl<'a, T> Grid<'a, T> {
    /// The grid with `cell(square)` on each square.
    pub fn new(board: &'a Board, cell: impl Fn(Square) -> T + 'a) -> Grid<'a, T> {
        Grid { board, cell: Box::new(cell), width: None }
    }

    /// States the characters in the widest cell, which saves the text a pass over the squares.
    #[must_use]
    pub fn with_width(self, width: usize) -> Grid<'a, T> {
        Grid { width: Some(width), ..self }
    }

    fn row(&self, layer: u32, row: u32) -> impl Iterator<Item = Option<T>> {
        let square = move |column| self.board.square_at(Position { row, column, layer });
        (0..self.board.columns()).map(move |column| square(column).map(&self.cell))
    }
}

impl<T: Display> Display for Grid<'_, T> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let board = self.board;
        let length = |square| (self.cell)(square).to_string().chars().count();
        let widest = self.width.or_else(|| board.squares().map(length).max()).unwrap_or(1);
        let width = 2 + widest.max(column_name(board.columns() - 1).len());
        let margin = board.rows().to_string().len();
        for layer in 0..board.layers() {
            if board.layers() > 1 {
                writeln!(out, "{}Layer {}", if layer > 0 { "\n" } else { "" }, layer + 1)?;
            }
            for row in 0..board.rows() {
                write!(out, "{:>margin$}", board.rows() - row)?;
                for cell in self.row(layer, row) {
                    match cell {
                        Some(cell) => write!(out, "{cell:>width$}")?,
                        None => write!(out, "{:>width$}", '#')?,
                    }
                }
                writeln!(out)?;
            }
            write!(out, "{:margin$}", "")?;
            (0..board.columns()).try_for_each(|at| write!(out, "{:>width$}", column_name(at)))?;
            writeln!(out)?;
        }
        Ok(())
    }
}

impl<T: Serialize> Serialize for Grid<'_, T> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let rows =
            |layer| (0..self.board.rows()).map(move |row| List::new(move || self.row(layer, row)));
        match self.board.layers() {
            1 => out.collect_seq(rows(0)),
            layers => out.collect_seq((0..layers).map(|layer| List::new(move || rows(layer)))),
        }
    }
}

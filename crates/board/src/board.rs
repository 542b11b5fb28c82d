use std::fmt;
use std::str::FromStr;

use crate::holes::Holes;
use crate::{BoardError, Piece, Position, Square};

/// Which edges of a board touch.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Wrap {
    /// None do.
    #[default]
    None,
    /// The first and last columns touch.
    Cylinder,
    /// The first and last columns touch, and so do the first and last rows.
    Torus,
}

/// A rectangle or box of cells, each a square or a hole.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Board {
    sides: [u32; 3],
    wrap: Wrap,
    holes: Holes,
}

impl Board {
    /// The most cells that a board may have, holes included.
    pub const MAX_CELLS: u64 = u32::MAX as u64;

    /// A flat board without holes.
    pub fn rectangle(rows: u32, columns: u32) -> Result<Board, BoardError> {
        Board::cuboid(rows, columns, 1)
    }

    /// A box without holes. One layer makes a flat board.
    pub fn cuboid(rows: u32, columns: u32, layers: u32) -> Result<Board, BoardError> {
        let board = Board {
            sides: [rows, columns, layers],
            wrap: Wrap::None,
            holes: Holes::Listed(Vec::new()),
        };
        match board.sides.iter().map(|&side| u128::from(side)).product::<u128>() {
            0 => Err(BoardError::Size(board.to_string())),
            cells if cells > Board::MAX_CELLS.into() => {
                Err(BoardError::TooManyCells(board.to_string()))
            }
            _ => Ok(board),
        }
    }

    /// The first `cells` cells of a strip, column by column and each column from the top. The rest
    /// of the last column are holes.
    pub fn strip_prefix(rows: u32, cells: u32) -> Result<Board, BoardError> {
        let columns = cells.div_ceil(rows.max(1));
        let board = Board::rectangle(rows, columns)?;
        let (step, len) = (columns as usize, board.cell_count() - cells as usize);
        let first = (board.cell_count() - 1).saturating_sub(len.saturating_sub(1) * step);
        Ok(Board { holes: Holes::Spaced { first, step, len, list: Default::default() }, ..board })
    }

    /// This board with other edges touching.
    #[must_use]
    pub fn with_wrap(self, wrap: Wrap) -> Board {
        Board { wrap, ..self }
    }

    /// This board with more holes. Cells outside it are ignored; one square must remain.
    pub fn with_holes(self, holes: impl IntoIterator<Item = Square>) -> Result<Board, BoardError> {
        let cells = self.cell_count();
        let mut all = Vec::from_iter(holes.into_iter().filter(|hole| hole.index() < cells));
        if all.is_empty() {
            return Ok(self);
        }
        all.extend(self.holes.iter());
        all.sort_unstable();
        all.dedup();
        if all.len() == cells {
            return Err(BoardError::Empty);
        }
        Ok(Board { holes: Holes::Listed(all), ..self })
    }

    /// The number of rows.
    #[inline]
    pub fn rows(&self) -> u32 {
        self.sides[0]
    }

    /// The number of columns.
    #[inline]
    pub fn columns(&self) -> u32 {
        self.sides[1]
    }

    /// The number of layers: 1 on a flat board.
    #[inline]
    pub fn layers(&self) -> u32 {
        self.sides[2]
    }

    /// Which edges touch.
    pub fn wrap(&self) -> Wrap {
        self.wrap
    }

    /// The holes, in reading order.
    pub fn holes(&self) -> &[Square] {
        self.holes.as_slice()
    }

    /// The holes, in reading order, without making a list of them.
    pub fn each_hole(&self) -> impl Iterator<Item = Square> {
        self.holes.iter()
    }

    /// The number of holes.
    pub fn hole_count(&self) -> usize {
        self.holes.len()
    }

    #[inline]
    pub(crate) fn holes_before(&self, cell: Square) -> usize {
        self.holes.before(cell)
    }

    /// Whether the board is flat, unwrapped and without holes.
    pub fn is_rectangle(&self) -> bool {
        self.layers() == 1 && self.wrap == Wrap::None && self.hole_count() == 0
    }

    /// The number of cells, holes included.
    #[inline]
    pub fn cell_count(&self) -> usize {
        self.sides.iter().map(|&side| side as usize).product()
    }

    /// The number of squares that a tour visits.
    pub fn square_count(&self) -> usize {
        self.cell_count() - self.holes.len()
    }

    /// Whether this cell is on the board and no hole.
    #[inline]
    pub fn contains(&self, square: Square) -> bool {
        square.index() < self.cell_count() && !self.holes.contains(square)
    }

    /// The squares, in reading order.
    pub fn squares(&self) -> impl Iterator<Item = Square> + '_ {
        let end = self.holes.end_of_squares(self.cell_count());
        (0..end as u32).map(Square::new).filter(|&square| self.contains(square))
    }

    /// The square at a position, unless that is a hole or off the board.
    #[inline]
    pub fn square_at(&self, at: Position) -> Option<Square> {
        (at.row < self.rows() && at.column < self.columns() && at.layer < self.layers())
            .then(|| Square::new((at.layer * self.rows() + at.row) * self.columns() + at.column))
            .filter(|&square| self.contains(square))
    }

    /// Where a cell lies.
    #[inline]
    pub fn position(&self, square: Square) -> Position {
        let index = square.index() as u32;
        let line = index / self.columns();
        Position {
            row: line % self.rows(),
            column: index % self.columns(),
            layer: line / self.rows(),
        }
    }

    /// Whether a cell has the colour of a1, which is dark on a chessboard.
    pub fn is_dark(&self, square: Square) -> bool {
        let at = self.position(square);
        ((self.rows() - 1 - at.row) ^ at.column ^ at.layer) & 1 == 0
    }

    /// The squares one move from `from`, each once, in reading order.
    pub fn moves(&self, piece: &Piece, from: Square) -> Vec<Square> {
        let mut squares: Vec<Square> = self.landings(piece, from).collect();
        squares.sort_unstable();
        squares.dedup();
        squares
    }

    /// Whether one move joins two squares.
    pub fn is_move(&self, piece: &Piece, from: Square, to: Square) -> bool {
        self.contains(from) && self.landings(piece, from).any(|square| square == to)
    }

    /// Whether a move from a path's last square to its first would make it a cycle.
    pub fn could_close(&self, piece: &Piece, path: &[Square]) -> bool {
        matches!(path, &[first, _, .., last] if self.is_move(piece, last, first))
    }

    fn landings(&self, piece: &Piece, from: Square) -> impl Iterator<Item = Square> {
        self.moves_by_direction(piece, from).flatten()
    }

    /// Where each direction of the piece leads, in an order that is the same from every square.
    pub fn moves_by_direction(
        &self,
        piece: &Piece,
        from: Square,
    ) -> impl Iterator<Item = Option<Square>> {
        let (start, wraps) = (self.position(from).axes(), self.wrapped_axes());
        let land = move |offset: [i64; 3]| {
            let mut end = [0; 3];
            for axis in 0..3 {
                let mut along = i64::from(start[axis]) + offset[axis];
                if wraps[axis] {
                    along = along.rem_euclid(self.sides[axis].into());
                }
                end[axis] = u32::try_from(along).ok()?;
            }
            self.square_at(Position::from_axes(end)).filter(|&square| square != from)
        };
        let (leaps, lines) = piece.offsets(self.layers() > 1);
        let steps = if lines.is_empty() { 0 } else { self.longest_line() };
        let ride = move |line: &[i64; 3]| {
            let line = *line;
            (3..=steps).map(move |times| line.map(|step| step * times))
        };
        leaps.iter().copied().chain(lines.iter().flat_map(ride)).map(land)
    }

    /// The most steps that a straight line takes before it leaves the board or meets itself.
    fn longest_line(&self) -> i64 {
        let [rows, columns, layers] = self.sides.map(i64::from);
        let mut laps = (1..=rows).map(|laps| laps * columns);
        let round = (self.wrap == Wrap::Torus).then(|| laps.find(|steps| steps % rows == 0));
        round.flatten().unwrap_or(rows.max(columns)).max(layers) - 1
    }

    pub(crate) fn sides(&self) -> [u32; 3] {
        self.sides
    }

    pub(crate) fn wrapped_axes(&self) -> [bool; 3] {
        [self.wrap == Wrap::Torus, self.wrap != Wrap::None, false]
    }
}

/// The size alone: `5x6`, or `2x3x4` for a box.
impl fmt::Display for Board {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.sides {
            [rows, columns, 1] => write!(out, "{rows}x{columns}"),
            [rows, columns, layers] => write!(out, "{rows}x{columns}x{layers}"),
        }
    }
}

/// Reads `5x6`, `5X6`, `5×6`, `5 x 6`, `8` for 8x8, or `2x3x4` for rows, columns and layers.
impl FromStr for Board {
    type Err = BoardError;

    fn from_str(text: &str) -> Result<Board, BoardError> {
        let side = |digits: &str| {
            if digits.bytes().any(|b| !b.is_ascii_digit()) || digits.bytes().all(|b| b == b'0') {
                return Err(BoardError::Size(text.to_owned()));
            }
            digits.parse::<u32>().map_err(|_| BoardError::TooManyCells(text.trim().to_owned()))
        };
        let sides: Result<Vec<_>, _> =
            text.split(['x', 'X', '×']).map(str::trim).map(side).collect();
        match sides?[..] {
            [side] => Board::rectangle(side, side),
            [rows, columns] => Board::rectangle(rows, columns),
            [rows, columns, layers] => Board::cuboid(rows, columns, layers),
            _ => Err(BoardError::Size(text.to_owned())),
        }
    }
}

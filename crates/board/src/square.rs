/// A cell of a board, numbered in reading order: layer by layer, from the top left.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Square(u32);

impl Square {
    /// The cell with this number.
    #[inline]
    pub const fn new(index: u32) -> Square {
        Square(index)
    }

    /// This cell's number.
    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

/// Where a cell lies, each coordinate from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    /// Rows from the top.
    pub row: u32,
    /// Columns from the left.
    pub column: u32,
    /// The layer of a box; 0 on a flat board.
    pub layer: u32,
}

impl Position {
    /// A position on a flat board.
    #[inline]
    pub const fn new(row: u32, column: u32) -> Position {
        Position { row, column, layer: 0 }
    }

    pub(crate) fn axes(self) -> [u32; 3] {
        [self.row, self.column, self.layer]
    }

    pub(crate) fn from_axes([row, column, layer]: [u32; 3]) -> Position {
        Position { row, column, layer }
    }
}

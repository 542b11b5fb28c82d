use knights_board::{Board, Piece, Square};

/// The squares of a board in the order that a piece visits them.
///
/// Making one checks nothing, so it costs nothing at any size.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tour {
    board: Board,
    piece: Piece,
    squares: Vec<Square>,
    closed: bool,
}

impl Tour {
    /// A tour through `squares`, each listed once. If `closed`, it returns from the last to the first.
    pub fn new(board: Board, piece: Piece, squares: Vec<Square>, closed: bool) -> Tour {
        Tour { board, piece, squares, closed }
    }

    /// The board.
    pub fn board(&self) -> &Board {
        &self.board
    }

    /// The piece.
    pub fn piece(&self) -> &Piece {
        &self.piece
    }

    /// The squares in the order of their visits.
    pub fn squares(&self) -> &[Square] {
        &self.squares
    }

    /// [`Tour::squares`], without a copy.
    pub fn into_squares(self) -> Vec<Square> {
        self.squares
    }

    /// Whether the tour returns from its last square to its first.
    pub fn is_closed(&self) -> bool {
        self.closed
    }

    /// For each cell, by [`Square::index`], the step that visits it, from 1; 0 for a hole.
    pub fn steps(&self) -> Vec<u32> {
        let mut steps = vec![0; self.board.cell_count()];
        for (square, step) in self.squares.iter().zip(1..=u32::MAX) {
            if let Some(cell) = steps.get_mut(square.index()) {
                *cell = step;
            }
        }
        steps
    }
}

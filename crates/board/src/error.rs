/// Why a board, square or piece was refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BoardError {
    /// Text that is no board size.
    #[error("{0:?} is not a board size; write ROWSxCOLUMNS in positive numbers, such as 5x6")]
    Size(String),
    /// A board with more cells than can be numbered.
    #[error("the board {0} is past the limit of {max} cells", max = crate::Board::MAX_CELLS)]
    TooManyCells(String),
    /// A board too large for its move graph to be built.
    #[error("the board is past the limit of {limit} {what} for work on its move graph")]
    GraphTooLarge {
        /// What there are too many of.
        what: &'static str,
        /// How many there may be.
        limit: usize,
    },
    /// A board with only holes.
    #[error("the board has no squares")]
    Empty,
    /// Text that names no square of the board.
    #[error("{name:?} is not a square: {problem}")]
    Square {
        /// The name as given.
        name: String,
        /// What is wrong with it.
        problem: String,
    },
    /// Text that names no move.
    #[error("{0:?} is not a move; join two squares with a hyphen, as in a1-b3")]
    Move(String),
    /// Text that names no piece.
    #[error(
        "{0:?} is not a piece; use knight, wazir, king, camel, zebra, giraffe, fiveleaper, ferz, \
         alfil, dabbaba, antelope, rook, bishop or queen, a leaper such as 1,4 or a compound \
         such as 1,2+0,1"
    )]
    Piece(String),
}

//! White and black knights on a board, and the text that describes them.

use knights_board::text::{Drawing, Legend, ReadError};
use knights_board::{Board, Piece, Square, Wrap};

/// The most cells, holes included, that a position may have.
pub const MAX_CELLS: usize = 1024;

/// The colour of a knight.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    /// Written `W`.
    White = 1,
    /// Written `B`.
    Black = 2,
}

impl Side {
    /// `W` or `B`, and `.` for no knight.
    pub fn symbol(knight: Option<Side>) -> char {
        match knight {
            Some(Side::White) => 'W',
            Some(Side::Black) => 'B',
            None => '.',
        }
    }

    /// `white` or `black`.
    pub fn name(self) -> &'static str {
        match self {
            Side::White => "white",
            Side::Black => "black",
        }
    }
}

/// Where the knights stand.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Arrangement {
    board: Board,
    knights: Vec<Option<Side>>,
}

impl Arrangement {
    /// Reads rows of `W`, `B`, `.` (empty) and `#` (hole), each ended by a line break or `/`.
    pub fn parse(text: &str) -> Result<Arrangement, ReadError> {
        Arrangement::read(text).map(|(arrangement, _)| arrangement)
    }

    /// [`Arrangement::parse`], with notes on what was assumed.
    pub fn read(text: &str) -> Result<(Arrangement, Vec<String>), ReadError> {
        let legend = Legend::position("WwBb♘♞", "is not W, B, . (an empty square) or # (a hole)");
        let Drawing { board, symbols, notes, .. } = Drawing::read(text, &legend)?;
        if board.cell_count() > MAX_CELLS {
            return Err(ReadError::whole(format!("past the limit of {MAX_CELLS} cells")));
        }
        let knight = |symbol| match symbol {
            'W' | 'w' | '♘' => Some(Side::White),
            'B' | 'b' | '♞' => Some(Side::Black),
            _ => None,
        };
        Ok((Arrangement { board, knights: symbols.into_iter().map(knight).collect() }, notes))
    }

    /// The same knights on a board with other edges touching.
    #[must_use]
    pub fn with_wrap(self, wrap: Wrap) -> Arrangement {
        Arrangement { board: self.board.with_wrap(wrap), ..self }
    }

    /// The board.
    pub fn board(&self) -> &Board {
        &self.board
    }

    /// The knight on a square.
    pub fn knight(&self, square: Square) -> Option<Side> {
        self.knights[square.index()]
    }

    /// How many knights a side has.
    pub fn count(&self, side: Side) -> usize {
        self.knights.iter().filter(|&&knight| knight == Some(side)).count()
    }

    /// White where black stands, and black where white stands.
    #[must_use]
    pub fn exchanged(&self) -> Arrangement {
        let other = |side| if side == Side::White { Side::Black } else { Side::White };
        let knights = self.knights.iter().map(|knight| knight.map(other)).collect();
        Arrangement { board: self.board.clone(), knights }
    }

    /// The empty squares that the knight on `from` can move to; none if no knight is there.
    pub fn moves(&self, piece: &Piece, from: Square) -> Vec<Square> {
        let mut squares = self.board.moves(piece, from);
        squares.retain(|&to| self.knight(from).is_some() && self.knight(to).is_none());
        squares
    }

    /// Moves the knight on `from` to the empty square `to`.
    pub fn play(&mut self, from: Square, to: Square) {
        self.knights.swap(from.index(), to.index());
    }

    /// The rows from the top, as they are read.
    pub fn rows(&self) -> Vec<String> {
        let symbol = |(at, &knight)| {
            if self.board.contains(Square::new(at)) { Side::symbol(knight) } else { '#' }
        };
        let symbols: Vec<char> = (0..).zip(&self.knights).map(symbol).collect();
        symbols.chunks(self.board.columns() as usize).map(String::from_iter).collect()
    }
}

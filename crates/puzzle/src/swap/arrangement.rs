//! White and black knights on a board, and the text that describes them.

use knights_board::text::symbols::is_space;
use knights_board::text::{Drawing, Legend, ReadError, forsyth_rows};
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
    /// Reads rows of `W`, `B`, `.` (empty) and `#` (hole), each ended by a line break or `/`,
    /// or a position in FEN.
    pub fn parse(text: &str) -> Result<Arrangement, ReadError> {
        Arrangement::read(text).map(|(arrangement, _)| arrangement)
    }

    /// [`Arrangement::parse`], with notes on what was assumed.
    pub fn read(text: &str) -> Result<(Arrangement, Vec<String>), ReadError> {
        let rows = fen(text)?;
        let text = rows.as_deref().unwrap_or(text);
        let legend = Legend::position("WwBbNn♘♞", "is not W, B, . (an empty square) or # (a hole)");
        let Drawing { board, symbols, notes, .. } = Drawing::read(text, &legend)?;
        if symbols.iter().any(|c| "Nn".contains(*c)) && symbols.iter().any(|c| "WwBb".contains(*c))
        {
            return Err(ReadError::whole("write the knights either as W and B, or as N and n"));
        }
        if board.cell_count() > MAX_CELLS {
            return Err(ReadError::whole(format!("past the limit of {MAX_CELLS} cells")));
        }
        let knight = |symbol| match symbol {
            'W' | 'w' | 'N' | '♘' => Some(Side::White),
            'B' | 'b' | 'n' | '♞' => Some(Side::Black),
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

/// The rows of the one position that a text gives in FEN, where `N` is white and `n` black.
fn fen(text: &str) -> Result<Option<String>, ReadError> {
    let words = text.split(|c: char| is_space(c) || "\"',;=:".contains(c));
    let counts_squares = |word: &&str| word.contains(char::is_numeric) && !word.contains('.');
    let positions = words.filter(counts_squares).filter(|word| word.contains(char::is_alphabetic));
    // `1/2b` in a title has rows of different lengths.
    let is_even = |rows: &Vec<String>| rows.len() > 2 || rows[0].len() == rows[1].len();
    let mut positions = positions.filter_map(forsyth_rows).filter(is_even);
    let Some(rows) = positions.next().map(|rows| rows.join("/")) else { return Ok(None) };
    if positions.next().is_some() {
        return Err(ReadError::whole("this holds several positions; give one"));
    }
    // Beside `W`, a `B` is a black knight and no bishop.
    let knights = if rows.contains(['W', 'w']) { "WwBb" } else { "Nn" };
    match rows.chars().find(|&c| c.is_alphabetic() && !knights.contains(c)) {
        Some(piece) => Err(ReadError::whole(format!(
            "{piece:?} is no knight in FEN; write N for white, n for black and # for a hole"
        ))),
        None => Ok(Some(rows)),
    }
}

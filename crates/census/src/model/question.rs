use knights_board::{Board, Motion, Piece, Square};

use crate::{Breakdown, Cause, Direction, Error, Kind, Statement};

/// Which tours are meant, and which of them are the same. Counting, finding and making puzzles all
/// start from this.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Question {
    /// The board.
    pub board: Board,
    /// The piece.
    pub piece: Piece,
    /// Open or closed.
    pub kind: Kind,
    /// Whether a tour and its reverse are two. Unless told, open tours are and closed ones are not.
    pub directed: Option<bool>,
    /// The first square.
    pub from: Option<Square>,
    /// The last square; for a closed tour, the one before it returns to `from`.
    pub to: Option<Square>,
    /// Moves that every tour must use, in either direction.
    pub required: Vec<[Square; 2]>,
    /// Moves that no tour may use, in either direction.
    pub forbidden: Vec<[Square; 2]>,
    /// Whether to count up to the symmetries of the board and the constraints, and unless
    /// `directed` says otherwise, up to reversal.
    pub distinct: bool,
    /// Whether to give the directed count from each square too.
    pub by_start: bool,
    /// For a count: the pairs of squares to break it down by.
    pub breakdown: Option<Breakdown>,
    /// For a count or a table: the number, from 2 to 2^31, modulo which it is wanted.
    pub modulus: Option<u32>,
    /// For a count or a table: only the tours that this motion carries onto themselves.
    pub symmetry: Option<Motion>,
    /// Of those, only the ones whose direction it keeps, or reverses.
    pub direction: Option<Direction>,
}

impl Question {
    /// The most squares of a board that is counted or sampled.
    pub const MAX_SQUARES: usize = 1 << 17;

    /// [`Census::check_size`](crate::Census::check_size), with the refusal in words alone.
    pub fn check_size(board: &Board) -> Result<(), Error> {
        check_squares(board.square_count(), Question::MAX_SQUARES).map_err(Error::in_words)
    }

    /// Asks for all directed open tours.
    pub fn new(board: Board, piece: Piece) -> Question {
        Question {
            board,
            piece,
            kind: Kind::Open,
            directed: None,
            from: None,
            to: None,
            required: Vec::new(),
            forbidden: Vec::new(),
            distinct: false,
            by_start: false,
            breakdown: None,
            modulus: None,
            symmetry: None,
            direction: None,
        }
    }

    /// This question for closed tours, or else for open ones.
    #[must_use]
    pub fn closed(self, closed: bool) -> Question {
        Question { kind: if closed { Kind::Closed } else { Kind::Open }, ..self }
    }

    /// Whether it asks for closed tours.
    pub fn is_closed(&self) -> bool {
        self.kind == Kind::Closed
    }

    /// Whether an allowed move would make a cycle of this path. A forbidden move closes nothing.
    pub fn could_close(&self, path: &[Square]) -> bool {
        let joins_ends = |&[a, b]: &[Square; 2]| {
            let ends = [path[0], path[path.len() - 1]];
            ends == [a, b] || ends == [b, a]
        };
        self.board.could_close(&self.piece, path) && !self.forbidden.iter().any(joins_ends)
    }

    /// Whether a tour and its reverse count as two.
    pub fn is_directed(&self) -> bool {
        self.directed.unwrap_or(self.kind != Kind::Closed && !self.distinct)
    }

    /// Refuses squares off the board, moves that the piece cannot make, and contradictions.
    pub fn validate(&self) -> Result<(), Error> {
        let refuse = |problem: String| Err(Error::Invalid(problem));
        if self.symmetry.is_some() && (self.distinct || self.by_start) {
            return refuse(
                "the tours with one symmetry cannot be counted up to symmetry, or by start"
                    .to_owned(),
            );
        }
        if self.symmetry.is_none() && self.direction.is_some() {
            return refuse("only a symmetry can keep or reverse a direction".to_owned());
        }
        let moves = || self.required.iter().chain(&self.forbidden);
        let mut squares = moves().flatten().chain(&self.from).chain(&self.to);
        if let Some(square) = squares.find(|&&square| !self.board.contains(square)) {
            return refuse(format!("cell {} is no square of the board", square.index()));
        }
        if let Some(&pair) = moves().find(|&&[a, b]| !self.board.is_move(&self.piece, a, b)) {
            return refuse(format!("{} is no {} move", self.move_name(pair), self.piece));
        }
        let forbidden = in_order(&self.forbidden);
        match in_order(&self.required).into_iter().find(|pair| forbidden.contains(pair)) {
            Some(pair) => {
                refuse(format!("{} is both required and forbidden", self.move_name(pair)))
            }
            None => self.statement().check_sums(self.by_start),
        }
    }

    /// What is counted, in words: `open tours from a1; a tour and its reverse count as two`.
    pub fn convention(&self) -> String {
        self.statement().to_string()
    }

    /// The conditions on a tour, by name.
    pub fn statement(&self) -> Statement {
        Statement {
            follows_arcs: false,
            kind: self.kind,
            directed: self.is_directed(),
            distinct: self.distinct,
            from: self.from.map(|square| self.board.name(square)),
            to: self.to.map(|square| self.board.name(square)),
            required: self.move_names(&self.required),
            forbidden: self.move_names(&self.forbidden),
            symmetry: self.symmetry,
            direction: self.direction,
            breakdown: self.breakdown,
            modulus: self.modulus,
        }
    }

    /// Names such as `a1-b3` for some moves, each once, in an order that ignores how they were given.
    pub fn move_names(&self, moves: &[[Square; 2]]) -> Vec<String> {
        in_order(moves).into_iter().map(|pair| self.move_name(pair)).collect()
    }

    /// Names go by file, and then by rank.
    pub(super) fn name_order(&self, square: Square) -> (u32, usize) {
        (self.board.position(square).column, !square.index())
    }

    fn move_name(&self, mut pair: [Square; 2]) -> String {
        pair.sort_by_key(|&square| self.name_order(square));
        pair.map(|square| self.board.name(square)).join("-")
    }
}

pub(crate) fn check_squares(squares: usize, limit: usize) -> Result<(), Error> {
    if squares <= limit { Ok(()) } else { Err(Cause::Squares { squares, limit }.into()) }
}

fn in_order(moves: &[[Square; 2]]) -> Vec<[Square; 2]> {
    let mut moves: Vec<_> = moves.iter().map(|&[a, b]| [a.min(b), a.max(b)]).collect();
    moves.sort_unstable();
    moves.dedup();
    moves
}

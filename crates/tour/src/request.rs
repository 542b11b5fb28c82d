use std::collections::HashSet;
use std::fmt;

use knights_board::{Board, Motion, Piece, Square};
use knights_census::{Direction, Kind, Question};

use crate::Tour;

/// A rotation that carries a closed tour onto itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Turn {
    /// By 180 degrees.
    Half,
    /// By 90 degrees.
    Quarter,
}

impl Turn {
    fn motion(self) -> Motion {
        if self == Turn::Half { Motion::HalfTurn } else { Motion::QuarterTurn }
    }
}

impl fmt::Display for Turn {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.motion().fmt(out)
    }
}

/// What a tour must be like.
///
/// ```
/// use knights_board::{Board, Piece, Unwatched};
/// use knights_tour::Request;
///
/// let board: Board = "5x5".parse()?;
/// let from_corner = Request::new(&board, &Piece::knight()).from(board.parse_square("a1")?);
/// let tour = from_corner.find(&Unwatched).into_tour().unwrap();
/// assert_eq!(tour.squares().len(), 25);
/// assert_eq!(from_corner.closed(true).exists(&Unwatched).name(), "impossible");
/// # Ok::<(), knights_board::BoardError>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Request {
    pub(crate) question: Question,
    /// It starts with the question's first square, and is empty if there is none.
    pub(crate) prefix: Vec<Square>,
    pub(crate) via: Vec<Square>,
    pub(crate) symmetry: Option<Motion>,
    pub(crate) direction: Option<Direction>,
    pub(crate) magic: bool,
    pub(crate) seed: Option<u64>,
    pub(crate) effort: Option<u64>,
}

impl Request {
    /// The most squares that [`Request::find`] builds a tour of. Each takes four bytes.
    pub const MAX_SQUARES: usize = 400_000_000;

    /// Asks for any open tour; one that could close will do.
    pub fn new(board: &Board, piece: &Piece) -> Request {
        Request::from_question(Question::new(board.clone(), piece.clone()))
    }

    /// Asks for one of the tours that a question counts.
    pub fn from_question(mut question: Question) -> Request {
        // These say how tours are counted, not which ones.
        question.directed = None;
        question.distinct = false;
        question.by_start = false;
        question.breakdown = None;
        question.modulus = None;
        let symmetry = question.symmetry.take();
        Request {
            prefix: question.from.into_iter().collect(),
            direction: symmetry.and_then(|_| question.direction.take()),
            question,
            via: Vec::new(),
            symmetry,
            magic: false,
            seed: None,
            effort: None,
        }
    }

    /// Whether the last square must lead back to the first.
    pub fn closed(self, closed: bool) -> Request {
        let stays_closed = self.symmetry.is_some() && self.question.is_closed();
        Request { question: self.question.closed(closed || stays_closed), ..self }
    }

    /// The first square: a [prefix](Request::prefix) of one.
    pub fn from(self, square: Square) -> Request {
        self.prefix(&[square])
    }

    /// The squares that the tour begins with.
    pub fn prefix(mut self, squares: &[Square]) -> Request {
        self.question.from = squares.first().copied();
        Request { prefix: squares.to_vec(), ..self }
    }

    /// The last square.
    pub fn to(mut self, square: Square) -> Request {
        self.question.to = Some(square);
        self
    }

    /// Squares to visit in this order, with any others between.
    pub fn via(self, squares: &[Square]) -> Request {
        Request { via: squares.to_vec(), ..self }
    }

    /// Adds a move that the tour must use, in either direction.
    pub fn require(mut self, a: Square, b: Square) -> Request {
        self.question.required.push([a, b]);
        self
    }

    /// Adds a move that the tour must not use, in either direction.
    pub fn forbid(mut self, a: Square, b: Square) -> Request {
        self.question.forbidden.push([a, b]);
        self
    }

    /// Asks for a closed tour that this rotation carries onto itself.
    pub fn symmetry(self, turn: Turn) -> Request {
        Request { symmetry: Some(turn.motion()), ..self.closed(true) }
    }

    /// Whether the step numbers must have one sum in all rows and one sum in all columns.
    pub fn magic(self, magic: bool) -> Request {
        Request { magic, ..self }
    }

    /// Chooses among the tours; the same seed gives the same tour. On boards of up to a few
    /// thousand squares a seeded tour is also well shuffled, though not exactly uniform.
    pub fn seed(self, seed: u64) -> Request {
        Request { seed: Some(seed), ..self }
    }

    /// Gives up after about this many search steps. Unlike a time limit, this is repeatable.
    pub fn effort(self, steps: u64) -> Request {
        Request { effort: Some(steps), ..self }
    }

    /// The board, the piece, the kind of tour, its ends, and the moves to use and avoid.
    pub fn question(&self) -> &Question {
        &self.question
    }

    /// The squares given to [`Request::via`].
    pub fn waypoints(&self) -> &[Square] {
        &self.via
    }

    /// The rotation given to [`Request::symmetry`].
    pub fn turn(&self) -> Option<Turn> {
        [Turn::Half, Turn::Quarter].into_iter().find(|turn| Some(turn.motion()) == self.symmetry)
    }

    /// Whether the tour must be [magic](Request::magic).
    pub fn is_magic(&self) -> bool {
        self.magic
    }

    /// Whether nothing is asked for but an open or closed tour and its ends.
    pub fn is_plain(&self) -> bool {
        let Question { kind, required, forbidden, .. } = &self.question;
        self.is_countable()
            && *kind != Kind::StrictlyOpen
            && self.prefix.len() <= 1
            && required.is_empty()
            && forbidden.is_empty()
    }

    pub(crate) fn tour(&self, squares: Vec<Square>) -> Tour {
        let Question { board, piece, .. } = &self.question;
        Tour::new(board.clone(), piece.clone(), squares, self.question.is_closed())
    }

    /// Whether [`Request::with_prefix_required`] leaves nothing out.
    pub(crate) fn is_countable(&self) -> bool {
        self.via.is_empty() && self.symmetry.is_none() && !self.magic
    }

    /// The question, with the moves of the prefix among its required ones.
    pub(crate) fn with_prefix_required(&self) -> Question {
        let mut question = self.question.clone();
        question.required.splice(..0, self.prefix.windows(2).map(|pair| [pair[0], pair[1]]));
        question
    }

    /// The squares whose order is fixed, each once: the prefix, the rest of `via`, the last square.
    pub(crate) fn landmarks(&self) -> Vec<Square> {
        let mut seen = HashSet::new();
        let all = self.prefix.iter().chain(&self.via).chain(&self.question.to);
        all.copied().filter(|&square| seen.insert(square)).collect()
    }

    /// Why the request cannot be met on its own terms, if so.
    pub(crate) fn contradiction(&self) -> Option<String> {
        if let Err(error) = self.with_prefix_required().validate() {
            return Some(error.to_string());
        }
        if let Some(square) = self.via.iter().find(|&&square| !self.question.board.contains(square))
        {
            return Some(format!("cell {} is no square of the board", square.index()));
        }
        for squares in [&self.prefix, &self.via] {
            let mut seen = HashSet::new();
            if let Some(&again) = squares.iter().find(|&&square| !seen.insert(square)) {
                return Some(format!("{} would be visited twice", self.question.board.name(again)));
            }
        }
        let landmarks = self.landmarks();
        if let Some(to) = self.question.to {
            let squares = self.question.board.square_count();
            let early = self.prefix.contains(&to) && self.prefix.len() < squares;
            if early || landmarks.last() != Some(&to) {
                let name = self.question.board.name(to);
                return Some(format!("{name} cannot be both the last square and an earlier one"));
            }
        }
        (!self.keeps_order(&landmarks))
            .then(|| "the start does not fit the order of the squares to visit".to_owned())
    }

    fn keeps_order(&self, path: &[Square]) -> bool {
        let mut rest = path.iter();
        self.via.iter().all(|wanted| rest.any(|square| square == wanted))
    }

    /// Numbers a path or cycle through all the squares from an end and in a direction that fit.
    pub(crate) fn oriented(&self, mut path: Vec<Square>) -> Option<Vec<Square>> {
        for _ in 0..2 {
            let place = |wanted: Square| path.iter().position(|&square| square == wanted);
            let start = match (self.question.from, self.question.to, self.via.first()) {
                _ if !self.question.is_closed() => 0,
                (Some(first), ..) | (None, None, Some(&first)) => place(first)?,
                (None, Some(last), _) => place(last)? + 1,
                (None, None, None) => 0,
            };
            path.rotate_left(start);
            if self.admits(&path) {
                return Some(path);
            }
            path.reverse();
        }
        None
    }

    /// Whether a legal path through all the squares meets every demand but magic.
    pub(crate) fn admits(&self, path: &[Square]) -> bool {
        let last = path[path.len() - 1];
        let has_fit_ends = match self.question.kind {
            Kind::Closed => self.question.could_close(path),
            Kind::StrictlyOpen => !self.question.could_close(path),
            _ => true,
        };
        if !path.starts_with(&self.prefix)
            || self.question.to.is_some_and(|to| to != last)
            || !has_fit_ends
            || !self.keeps_order(path)
        {
            return false;
        }
        let mut steps = vec![0; self.question.board.cell_count()];
        path.iter().enumerate().for_each(|(step, square)| steps[square.index()] = step);
        let uses = |&[a, b]: &[Square; 2]| {
            let apart = steps[a.index()].abs_diff(steps[b.index()]);
            apart == 1 || self.question.is_closed() && apart == path.len() - 1
        };
        let board = &self.question.board;
        let is_symmetric = |motion: Motion| {
            let Some(symmetry) = board.symmetry(motion) else { return false };
            let size = path.len();
            let image = |step: usize| steps[symmetry.apply(board, path[step]).index()];
            let is_closed = self.question.is_closed();
            let keeps = || (0..size).all(|step| image(step) == (image(0) + step) % size);
            let reverses = || (0..size).all(|step| (image(step) + step) % size == image(0));
            let allows = |direction| self.direction.is_none_or(|wanted| wanted == direction);
            (allows(Direction::Kept) && (is_closed || image(0) == 0) && keeps())
                || (allows(Direction::Reversed)
                    && (is_closed || image(0) == size - 1)
                    && reverses())
        };
        self.question.required.iter().all(uses)
            && !self.question.forbidden.iter().any(uses)
            && self.symmetry.is_none_or(is_symmetric)
    }
}

use std::collections::HashSet;

use knights_board::{Board, Motion, Piece, Square};
use knights_census::{Conditions, Kind, Question, TourGraph};

use crate::Tour;

/// A [`Question`], with the settings of a search for one of its tours.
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
    /// It starts with the question's first square, and is empty unless there is just one.
    pub(crate) prefix: Vec<Square>,
    pub(crate) seed: Option<u64>,
    pub(crate) effort: Option<u64>,
}

impl Request {
    /// The most squares that [`Request::find`] builds a tour of. Each takes four bytes.
    pub const MAX_SQUARES: usize = 400_000_000;

    /// Asks for any open tour of a board; one that could close will do.
    pub fn new(board: &Board, piece: &Piece) -> Request {
        Request::from_question(Question::new(board.clone(), piece.clone()))
    }

    /// Asks for one of the tours that a question counts, on a board or a graph.
    pub fn from_question(question: Question) -> Request {
        let prefix = question.first().into_iter().collect();
        // The rest of a question says how tours are counted, not which ones.
        let mut bare = Question::on(question.place);
        bare.conditions = question.conditions;
        Request { question: bare, prefix, seed: None, effort: None }
    }

    /// Whether the last square must lead back to the first.
    pub fn closed(self, closed: bool) -> Request {
        Request { question: self.question.closed(closed), ..self }
    }

    /// The first square: a [prefix](Request::prefix) of one.
    pub fn from(self, square: Square) -> Request {
        self.prefix(&[square])
    }

    /// The squares that the tour begins with.
    pub fn prefix(mut self, squares: &[Square]) -> Request {
        self.question.conditions.from = squares.first().copied().into_iter().collect();
        Request { prefix: squares.to_vec(), ..self }
    }

    /// The last square.
    pub fn to(mut self, square: Square) -> Request {
        self.question.conditions.to = vec![square];
        self
    }

    /// Squares to visit in this order, with any others between.
    pub fn via(mut self, squares: &[Square]) -> Request {
        self.question.conditions.via = squares.to_vec();
        self
    }

    /// Adds a motion that must carry the tour onto itself.
    pub fn symmetry(mut self, motion: Motion) -> Request {
        self.question.conditions.symmetries.push(motion);
        self
    }

    /// Whether the step numbers must have one sum in all rows and one sum in all columns.
    pub fn magic(mut self, magic: bool) -> Request {
        self.question.conditions.magic = magic;
        self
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

    /// The place and the conditions.
    pub fn question(&self) -> &Question {
        &self.question
    }

    /// Whether nothing is asked for but an open or closed tour and its two ends.
    pub fn is_plain(&self) -> bool {
        let conditions @ Conditions { kind, required, forbidden, .. } = self.conditions();
        conditions.are_plain()
            && *kind != Kind::StrictlyOpen
            && self.prefix.len() <= 1
            && required.is_empty()
            && forbidden.is_empty()
    }

    pub(crate) fn conditions(&self) -> &Conditions {
        &self.question.conditions
    }

    pub(crate) fn tour(&self, squares: Vec<Square>) -> Tour {
        Tour::on(self.question.place.clone(), squares, self.question.is_closed())
    }

    /// The question, with the moves of the prefix among its required ones.
    pub(crate) fn with_prefix_required(&self) -> Question {
        let mut question = self.question.clone();
        let moves = self.prefix.windows(2).map(|pair| [pair[0], pair[1]]);
        question.conditions.required.splice(..0, moves);
        question
    }

    /// The squares whose order is fixed, each once: the prefix, the rest of `via`, the last square.
    pub(crate) fn landmarks(&self) -> Vec<Square> {
        let mut seen = HashSet::new();
        let all = self.prefix.iter().chain(&self.conditions().via).copied();
        all.chain(self.question.last()).filter(|&square| seen.insert(square)).collect()
    }

    /// Why a request with single ends cannot be met on its own terms, if so.
    pub(crate) fn contradiction(&self) -> Option<String> {
        if let Err(error) = self.with_prefix_required().validate() {
            return Some(error.to_string());
        }
        let (place, mut seen) = (&self.question.place, HashSet::new());
        if let Some(&again) = self.prefix.iter().find(|&&square| !seen.insert(square)) {
            return Some(format!("{} would be visited twice", place.name(again)));
        }
        let landmarks = self.landmarks();
        if let Some(to) = self.question.last() {
            let early = self.prefix.contains(&to) && self.prefix.len() < place.square_count();
            if early || landmarks.last() != Some(&to) {
                let name = place.name(to);
                return Some(format!("{name} cannot be both the last square and an earlier one"));
            }
        }
        let mut rest = landmarks.iter();
        (!self.conditions().via.iter().all(|wanted| rest.any(|square| square == wanted)))
            .then(|| "the start does not fit the order of the squares to visit".to_owned())
    }

    /// Numbers a path or cycle through all the vertices from an end and in a direction that fit.
    pub(crate) fn oriented(&self, tours: &TourGraph, path: &[usize]) -> Option<Vec<Square>> {
        let mut numbered = tours.numberings(path).map(|path| tours.tour(&path));
        numbered.find(|tour| tour.starts_with(&self.prefix))
    }
}

//! Which tours are meant, and which of them are the same.

use std::collections::HashSet;
use std::ops::RangeInclusive;

use knights_board::{Board, Motion, Piece, Square};

use super::place::squares_of;
use crate::{Cause, Conditions, Error, Kind, Named, Place};

/// The pairs of squares by which a count is broken down.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Breakdown {
    /// Each allowed move, with the tours that use it, by the count's own convention.
    Moves,
    /// Each two ends, with the undirected open tours between them. Pairs with none are left out.
    Ends,
}

/// Which tours of a board or a graph are meant, and which of them are the same. Counting, finding
/// and making puzzles all start from this.
///
/// ```
/// use knights_board::Unwatched;
/// use knights_board::text::graph::GraphReader;
/// use knights_census::{Census, Options, Question};
///
/// let text = "tea milk\nmilk sugar\nsugar tea\n";
/// let mut question = Question::on(GraphReader::default().read(text).next().unwrap()?);
/// question.conditions.from = vec![question.place.parse_square("tea")?];
/// let report = Census::new(&Options::default(), &Unwatched).count(&question)?;
/// assert_eq!(report.count, 2u8.into());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Question {
    /// The board and the piece, or the graph.
    pub place: Place,
    /// What a tour must be like.
    pub conditions: Conditions,
    /// Whether a tour and its reverse are two. Unless told, open tours are and closed ones are not.
    pub directed: Option<bool>,
    /// Whether to count up to the symmetries of the place that keep the named squares and moves,
    /// and unless `directed` says otherwise, up to reversal.
    pub distinct: bool,
    /// Whether to give the directed count from each square too.
    pub by_start: bool,
    /// For a count: the pairs of squares to break it down by.
    pub breakdown: Option<Breakdown>,
    /// For a count or a table: the number modulo which it is wanted.
    pub modulus: Option<u32>,
}

impl Question {
    /// The most squares of a board that is counted or sampled.
    pub const MAX_SQUARES: usize = 1 << 17;
    /// The moduli that a count can have.
    pub const MODULI: RangeInclusive<u32> = 2..=1 << 31;

    /// Asks for all directed open tours of a piece on a board.
    pub fn new(board: Board, piece: Piece) -> Question {
        Question::on(Place::Board(board, piece))
    }

    /// Asks for all directed open tours of a board or a graph.
    pub fn on(place: impl Into<Place>) -> Question {
        Question {
            place: place.into(),
            conditions: Conditions::default(),
            directed: None,
            distinct: false,
            by_start: false,
            breakdown: None,
            modulus: None,
        }
    }

    /// This question for closed tours, or else for open ones.
    #[must_use]
    pub fn closed(mut self, closed: bool) -> Question {
        self.conditions.kind = if closed { Kind::Closed } else { Kind::Open };
        self
    }

    /// The board.
    ///
    /// # Panics
    /// If the question is about a graph. [`Place::as_board`] tells.
    pub fn board(&self) -> &Board {
        self.place.as_board().expect("the question is about a board").0
    }

    /// The piece.
    ///
    /// # Panics
    /// As [`Question::board`] does.
    pub fn piece(&self) -> &Piece {
        self.place.as_board().expect("the question is about a board").1
    }

    /// The first square, if there is only one that may be.
    pub fn first(&self) -> Option<Square> {
        only(&self.conditions.from)
    }

    /// The last square, if there is only one that may be.
    pub fn last(&self) -> Option<Square> {
        only(&self.conditions.to)
    }

    /// Whether it asks for closed tours.
    pub fn is_closed(&self) -> bool {
        self.conditions.kind == Kind::Closed
    }

    /// Whether a tour and its reverse count as two.
    pub fn is_directed(&self) -> bool {
        let has_direction = !self.is_closed() || self.conditions.are_numbered();
        self.directed.unwrap_or(self.place.has_arcs() || has_direction && !self.distinct)
    }

    /// A test of whether an allowed move would make a cycle of a path. A forbidden move closes nothing.
    pub fn closing_test(&self) -> impl Fn(&[Square]) -> bool + '_ {
        let (is_move, forbidden) = (self.place.move_test(), self.moves(&self.conditions.forbidden));
        let shortest = if self.place.has_arcs() { 2 } else { 3 };
        move |path| {
            path.len() >= shortest && {
                let back = [path[path.len() - 1], path[0]];
                is_move(back) && !forbidden.contains(&self.place.as_stored(back))
            }
        }
    }

    /// Refuses squares and moves that the place lacks, and whatever means nothing.
    pub fn validate(&self) -> Result<(), Error> {
        let place = &self.place;
        let meaningless = place.fault().or_else(|| self.meaningless());
        meaningless.map_or(Ok(()), |problem| Err(Error::Invalid(problem.to_owned())))?;
        let square = |_, &square: &Square| match place {
            _ if place.contains(square) => Ok(()),
            Place::Board(..) => Err(format!("cell {} is no square of the board", square.index())),
            Place::Graph(_) => Err(format!("the graph has no vertex {}", square.index())),
        };
        let (is_move, name) = (place.move_test(), place.move_namer());
        let pair = |condition, &ends: &[Square; 2]| {
            ends.iter().try_for_each(|end| square(condition, end))?;
            let noun = match place {
                _ if is_move(ends) => return Ok(()),
                Place::Board(_, piece) => &format!("{piece} move"),
                Place::Graph(graph) if graph.directed => "arc of the graph",
                Place::Graph(_) => "edge of the graph",
            };
            Err(format!("{} is no {noun}", name(ends)))
        };
        self.conditions.try_map(square, pair).map_err(Error::Invalid)?;
        let (forbidden, mut seen) = (self.moves(&self.conditions.forbidden), HashSet::new());
        if let Some(ends) = self.required().into_iter().find(|ends| forbidden.contains(ends)) {
            Err(Error::Invalid(format!("{} is both required and forbidden", name(ends))))
        } else if let Some(&again) = self.conditions.via.iter().find(|&&at| !seen.insert(at)) {
            Err(Error::Invalid(format!("{} would be visited twice", place.name(again))))
        } else {
            Ok(())
        }
    }

    /// The few combinations that mean nothing.
    fn meaningless(&self) -> Option<&'static str> {
        let Conditions { symmetries, direction, magic, clues, .. } = &self.conditions;
        let (is_graph, has_arcs) = (self.place.as_graph().is_some(), self.place.has_arcs());
        let is_broken_down = self.by_start || self.breakdown.is_some();
        let faults = [
            (
                symmetries.is_empty() && direction.is_some(),
                "only a symmetry can keep or reverse a direction",
            ),
            (is_graph && !symmetries.is_empty(), "a graph has no turns and no mirrors"),
            (is_graph && *magic, "a graph has no rows and columns to be magic in"),
            (clues.iter().any(|&(step, _)| step == 0), "the steps of clues count from 1"),
            (
                has_arcs && self.directed == Some(false),
                "tours follow the arcs, so a tour and its reverse cannot count as one",
            ),
            (
                has_arcs && self.distinct,
                "the tours of a directed graph are not counted up to symmetry",
            ),
            (
                self.modulus.is_some_and(|modulus| !Question::MODULI.contains(&modulus)),
                "a modulus runs from 2 to 2^31",
            ),
            (
                self.modulus.is_some() && is_broken_down,
                "a count modulo a number cannot be broken down by start, move or ends",
            ),
            (
                self.distinct && self.breakdown.is_some(),
                "tours that are alike by symmetry have no moves or ends in common to count by",
            ),
            (
                self.is_closed() && self.breakdown == Some(Breakdown::Ends),
                "a closed tour has no ends",
            ),
        ];
        faults.into_iter().find(|&(holds, _)| holds).map(|(_, problem)| problem)
    }

    /// Some moves, each once, in an order that ignores how they were given.
    pub(crate) fn moves(&self, moves: &[[Square; 2]]) -> Vec<[Square; 2]> {
        sorted_once(moves.iter().map(|&ends| self.place.as_stored(ends)).collect(), |&it| it)
    }

    /// The moves that the conditions require, and those that a graph itself does.
    pub(crate) fn required(&self) -> Vec<[Square; 2]> {
        let mut moves = self.conditions.required.clone();
        if let Some(graph) = self.place.as_graph() {
            moves.extend(graph.required.iter().map(|&at| squares_of(graph.edges[at])));
        }
        self.moves(&moves)
    }

    /// The conditions by name. Two ways of giving the same ones have the same names.
    pub fn named(&self) -> Named {
        let Question { place, conditions, .. } = self;
        let ends = |ends: &[Square]| sorted_once(ends.to_vec(), |&end| place.name_order(end));
        let place_of = |motion: &Motion| Motion::ALL.iter().position(|known| known == motion);
        let in_order = Conditions {
            from: ends(&conditions.from),
            to: ends(&conditions.to),
            required: self.required(),
            forbidden: self.moves(&conditions.forbidden),
            clues: sorted_once(conditions.clues.clone(), |&clue| clue),
            symmetries: sorted_once(conditions.symmetries.clone(), place_of),
            ..conditions.clone()
        };
        let move_name = place.move_namer();
        in_order.map(|&square| place.name(square), |&ends| move_name(ends))
    }

    /// This question with conditions that are given by name, perhaps those of another place.
    pub fn with_named(self, named: &Named) -> Result<Question, Error> {
        let place = &self.place;
        let conditions =
            named.try_map(|_, name| place.parse_square(name), |_, name| place.parse_move(name))?;
        Ok(Question { conditions, ..self })
    }

    /// What is counted, in words: `open tours from a1; a tour and its reverse count as two`.
    pub fn convention(&self) -> String {
        format!("{}; {}", self.named().tours(), self.sameness())
    }

    /// The second half of the [convention](Question::convention).
    pub fn sameness(&self) -> String {
        let sameness = match (self.distinct, self.is_directed()) {
            _ if self.place.has_arcs() => "each follows the arcs",
            (true, true) => "directed tours alike by symmetry count as one",
            (true, false) => "tours alike by symmetry or reversal count as one",
            (false, true) if self.conditions.are_numbered() => "each numbering is one tour",
            (false, true) => "a tour and its reverse count as two",
            (false, false) => "a tour and its reverse count as one",
        };
        let modulus = self.modulus.map(|modulus| format!("; modulo {modulus}"));
        format!("{sameness}{}", modulus.unwrap_or_default())
    }
}

pub(crate) fn check_squares(squares: usize, limit: usize) -> Result<(), Error> {
    if squares <= limit { Ok(()) } else { Err(Cause::Squares { squares, limit }.into()) }
}

/// The item that a list has, perhaps several times, unless it has none or others.
pub(crate) fn only<T: Copy + PartialEq>(items: &[T]) -> Option<T> {
    items.first().copied().filter(|first| items.iter().all(|item| item == first))
}

pub(crate) fn sorted_once<T: PartialEq, K: Ord>(mut all: Vec<T>, key: impl Fn(&T) -> K) -> Vec<T> {
    all.sort_by_key(key);
    all.dedup();
    all
}

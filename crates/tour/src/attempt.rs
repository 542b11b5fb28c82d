use knights_board::text::Remedy;
use knights_board::{Board, BoardError, Piece, Square, column_name};

use crate::Tour;

/// One numbered square of an [`Attempt`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Visit {
    /// The step, from 0 whatever the writer's numbering.
    pub step: u32,
    /// Where it stands.
    pub square: Square,
}

/// How the writer names squares. Each offset is what the writer calls the board's first line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Naming {
    Board,
    Shifted { column: u32, rank: u32 },
    Pairs { row: u32, column: u32, is_transposed: bool },
}

impl Naming {
    pub(crate) fn name(self, board: &Board, square: Square) -> String {
        let at = board.position(square);
        match self {
            Naming::Board => board.name(square),
            Naming::Shifted { column, rank } => {
                let rank = rank + (board.rows() - 1 - at.row);
                format!("{}{rank}", column_name(column + at.column))
            }
            Naming::Pairs { row, column, is_transposed } => {
                let [row, column] = [row + at.row, column + at.column];
                if is_transposed {
                    format!("({column},{row})")
                } else {
                    format!("({row},{column})")
                }
            }
        }
    }
}

/// The squares that a tour must start on, pass in order and end on.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Route {
    pub(crate) from: Option<Square>,
    pub(crate) via: Vec<Square>,
    pub(crate) to: Option<Square>,
}

/// Something that a reader assumed.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Note {
    /// What it was.
    pub text: String,
    /// What the reader could be told to settle it.
    pub remedy: Option<Remedy>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Notes(Vec<Note>);

impl Notes {
    pub(crate) fn add(&mut self, text: impl Into<String>, remedy: Option<Remedy>) {
        self.0.push(Note { text: text.into(), remedy });
    }
}

/// What somebody wrote down as a tour: it may be whole, unfinished, faulty or only a few clues.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Attempt {
    pub(crate) board: Board,
    pub(crate) piece: Piece,
    pub(crate) visits: Vec<Visit>,
    /// Steps on no square of the board, each with its place as written.
    pub(crate) strays: Vec<(u32, String)>,
    pub(crate) first_number: u32,
    pub(crate) says_closed: Option<bool>,
    pub(crate) naming: Naming,
    pub(crate) notes: Notes,
    pub(crate) title: Option<String>,
    pub(crate) route: Route,
}

impl Attempt {
    pub(crate) fn new(board: Board, piece: Piece, visits: Vec<Visit>) -> Attempt {
        Attempt {
            board,
            piece,
            visits: by_step(visits),
            strays: Vec::new(),
            first_number: 1,
            says_closed: None,
            naming: Naming::Board,
            notes: Notes::default(),
            title: None,
            route: Route::default(),
        }
    }

    /// The board, with its holes.
    pub fn board(&self) -> &Board {
        &self.board
    }

    /// The piece.
    pub fn piece(&self) -> &Piece {
        &self.piece
    }

    /// The numbered squares, sorted by step. Steps and squares may repeat, and steps may be missing.
    pub fn visits(&self) -> &[Visit] {
        &self.visits
    }

    /// What the writer calls the first step: 0 or 1.
    pub fn first_number(&self) -> u32 {
        self.first_number
    }

    /// Whether the tour is meant to be closed, if the text says.
    pub fn says_closed(&self) -> Option<bool> {
        self.says_closed
    }

    /// What was assumed in reading it, for the writer to check.
    pub fn notes(&self) -> &[Note] {
        &self.notes.0
    }

    /// A square in the writer's own notation.
    pub fn name(&self, square: Square) -> String {
        self.naming.name(&self.board, square)
    }

    /// The square with a name such as `c2`. Where the writer named squares, it is the writer's c2.
    pub fn parse_square(&self, name: &str) -> Result<Square, BoardError> {
        let Naming::Shifted { .. } = self.naming else { return self.board.parse_square(name) };
        let is_it = |&square: &Square| self.name(square).eq_ignore_ascii_case(name.trim());
        self.board.squares().find(is_it).ok_or_else(|| BoardError::Square {
            name: name.to_owned(),
            problem: format!("it is not on the tour's {} board", self.board),
        })
    }

    /// The name that the text gives it, such as its writer's.
    pub fn title(&self) -> Option<&str> {
        self.title.as_deref()
    }

    /// Whether it has been given a [route](Attempt::with_route) to keep.
    pub fn has_route(&self) -> bool {
        self.route != Route::default()
    }

    /// This attempt, which must start on `from`, visit `via` in order and end on `to`.
    #[must_use]
    pub fn with_route(self, from: Option<Square>, via: &[Square], to: Option<Square>) -> Attempt {
        Attempt { route: Route { from, via: via.to_vec(), to }, ..self }
    }
}

/// # Panics
/// If it is a tour of a graph.
impl From<&Tour> for Attempt {
    fn from(tour: &Tour) -> Attempt {
        let visits = tour.squares().iter().zip(0..).map(|(&square, step)| Visit { step, square });
        let (visits, strays): (Vec<_>, Vec<_>) =
            visits.partition(|visit| tour.board().contains(visit.square));
        let stray = |visit: &Visit| (visit.step, format!("cell {}", visit.square.index()));
        Attempt {
            strays: strays.iter().map(stray).collect(),
            says_closed: Some(tour.is_closed()),
            ..Attempt::new(tour.board().clone(), tour.piece().clone(), visits)
        }
    }
}

/// Sorts in linear time when each step stands once, by putting visits straight into their places.
fn by_step(mut visits: Vec<Visit>) -> Vec<Visit> {
    let mut sorted = vec![Visit { step: u32::MAX, square: Square::new(0) }; visits.len()];
    for &visit in &visits {
        if let Some(home) = sorted.get_mut(visit.step as usize) {
            *home = visit;
        }
    }
    if sorted.iter().all(|visit| visit.step != u32::MAX) {
        return sorted;
    }
    visits.sort_unstable();
    visits
}

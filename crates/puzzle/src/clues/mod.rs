//! Clue puzzles: a board with some step numbers given, to be completed to a tour.

mod bits;
mod contradiction;
mod hint;
mod make;
mod narrow;
mod rules;
mod search;
mod solve;

use std::sync::Arc;

use knights_board::{Board, BoardError, Graph, MoveGraph, Piece, Square};
use knights_tour::Tour;

pub use contradiction::Contradiction;
pub use hint::Hint;
pub(crate) use make::found;
pub use make::{Made, MakeError, Recipe};
pub use rules::Rule;
pub use solve::Solutions;

/// The most squares that a clue puzzle may have.
pub const MAX_SQUARES: usize = 1024;

/// The reasoning that a puzzle needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Difficulty {
    /// The easy rules finish it.
    Easy,
    /// The easy and medium rules finish it.
    Medium,
    /// It has no clue to spare, and may need trial and error.
    Hard,
}

impl Difficulty {
    /// `easy`, `medium` or `hard`.
    pub fn name(self) -> &'static str {
        match self {
            Difficulty::Easy => "easy",
            Difficulty::Medium => "medium",
            Difficulty::Hard => "hard",
        }
    }
}

/// A board that cannot hold a clue puzzle.
#[derive(Debug, thiserror::Error)]
pub enum TooLarge {
    /// It has this many squares.
    #[error("the board has {0} squares, past the limit of {MAX_SQUARES} for a clue puzzle")]
    Squares(usize),
    /// Its move graph cannot be built.
    #[error(transparent)]
    Board(#[from] BoardError),
}

/// A board with some steps written in. Steps count from 0, however they are shown.
#[derive(Clone, Debug)]
pub struct Puzzle {
    moves: Arc<MoveGraph>,
    closed: bool,
    first_number: usize,
    /// The vertex of each written step.
    vertices: Vec<Option<usize>>,
    /// The step written on each vertex.
    steps: Vec<Option<usize>>,
}

impl Puzzle {
    /// A puzzle without clues, numbered from 1.
    pub fn blank(board: &Board, piece: &Piece, closed: bool) -> Result<Puzzle, TooLarge> {
        let size = board.square_count();
        if size > MAX_SQUARES {
            return Err(TooLarge::Squares(size));
        }
        let moves = Arc::new(MoveGraph::new(board, piece)?);
        let (vertices, steps) = (vec![None; size], vec![None; size]);
        Ok(Puzzle { moves, closed, first_number: 1, vertices, steps })
    }

    /// The same puzzle with its first step shown as `first_number`.
    #[must_use]
    pub fn numbered_from(self, first_number: usize) -> Puzzle {
        Puzzle { first_number, ..self }
    }

    /// Writes a clue in, unless the step or the square is taken or does not exist.
    pub fn add_clue(&mut self, step: usize, square: Square) -> Result<(), Contradiction> {
        let (number, name) = (self.number(step), self.board().name(square));
        let reason = match (self.vertices.get(step), self.moves.vertex(square)) {
            (None, _) => {
                format!(
                    "{number} on {name} is past the last step, {}",
                    self.number(self.size() - 1)
                )
            }
            (Some(&Some(other)), _) => {
                format!("{number} stands twice, on {} and {name}", self.name(other))
            }
            (Some(None), Some(vertex)) if self.steps[vertex].is_none() => {
                self.write(step, vertex);
                return Ok(());
            }
            (Some(None), _) => format!("{name} is not free for {number}"),
        };
        Err(Contradiction::plain(reason))
    }

    /// The board.
    pub fn board(&self) -> &Board {
        self.moves.board()
    }

    /// The piece.
    pub fn piece(&self) -> &Piece {
        self.moves.piece()
    }

    /// Whether the last square must be a move from the first.
    pub fn is_closed(&self) -> bool {
        self.closed
    }

    /// How a step is shown.
    pub fn number(&self, step: usize) -> usize {
        step + self.first_number
    }

    /// The number given on a square.
    pub fn number_on(&self, square: Square) -> Option<usize> {
        self.steps[self.moves.vertex(square)?].map(|step| self.number(step))
    }

    /// How many clues there are.
    pub fn clue_count(&self) -> usize {
        self.given().count()
    }

    /// The easiest level whose rules finish the puzzle, and hard if they do not.
    pub fn rating(&self) -> Difficulty {
        let finishes = |&level: &Difficulty| self.deduces(level, Puzzle::is_full);
        [Difficulty::Easy, Difficulty::Medium]
            .into_iter()
            .find(finishes)
            .unwrap_or(Difficulty::Hard)
    }

    fn is_full(&self) -> bool {
        !self.vertices.contains(&None)
    }

    fn size(&self) -> usize {
        self.vertices.len()
    }

    fn graph(&self) -> &Graph {
        self.moves.graph()
    }

    /// The written steps, in order, with their vertices.
    fn given(&self) -> impl Iterator<Item = (usize, usize)> {
        self.vertices.iter().enumerate().filter_map(|(step, vertex)| Some((step, (*vertex)?)))
    }

    fn write(&mut self, step: usize, vertex: usize) {
        (self.vertices[step], self.steps[vertex]) = (Some(vertex), Some(step));
    }

    fn without(&self, step: usize) -> Puzzle {
        let mut puzzle = self.clone();
        if let Some(vertex) = puzzle.vertices[step].take() {
            puzzle.steps[vertex] = None;
        }
        puzzle
    }

    /// The step so many moves on, going round again if the tour is closed.
    fn shifted(&self, step: usize, moves: isize) -> Option<usize> {
        let (to, size) = (step as isize + moves, self.size() as isize);
        (self.closed || (0..size).contains(&to)).then(|| to.rem_euclid(size) as usize)
    }

    fn steps_beside(&self, step: usize) -> impl Iterator<Item = usize> {
        [-1, 1].into_iter().filter_map(move |moves| self.shifted(step, moves))
    }

    fn tour(&self, vertices: &[usize]) -> Tour {
        let squares = vertices.iter().map(|&vertex| self.moves.square(vertex)).collect();
        Tour::new(self.board().clone(), self.piece().clone(), squares, self.closed)
    }

    fn name(&self, vertex: usize) -> String {
        self.board().name(self.moves.square(vertex))
    }

    /// A written step in words: `7 on c3`.
    fn clue(&self, step: usize) -> String {
        let place = self.vertices[step].map(|vertex| format!(" on {}", self.name(vertex)));
        format!("{}{}", self.number(step), place.unwrap_or_default())
    }
}

//! A board with some steps written in.

use std::sync::Arc;

use knights_board::{Board, BoardError, Graph, MoveGraph, Piece, Square};
use knights_tour::Tour;

/// The most squares that a clue puzzle may have.
pub const MAX_SQUARES: usize = 1024;

/// The reasoning that a puzzle needs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Difficulty {
    /// The easy rules finish it.
    #[default]
    Easy,
    /// The easy and medium rules finish it.
    Medium,
    /// It has no clue to spare, and may need trial and error.
    Hard,
}

impl Difficulty {
    /// The levels, the easiest first.
    pub const ALL: [Difficulty; 3] = [Difficulty::Easy, Difficulty::Medium, Difficulty::Hard];

    /// Its name after one to three stars: `★☆☆ easy`.
    pub fn stars(self) -> String {
        let stars = Difficulty::ALL.map(|level| if level <= self { '★' } else { '☆' });
        format!("{} {}", String::from_iter(stars), self.name())
    }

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
    pub(super) moves: Arc<MoveGraph>,
    pub(super) closed: bool,
    first_number: usize,
    /// The vertex of each written step.
    pub(super) vertices: Vec<Option<usize>>,
    /// The step written on each vertex.
    pub(super) steps: Vec<Option<usize>>,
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

    /// The steps of a valid tour that `keep` accepts, as clues.
    pub fn from_tour(tour: &Tour, keep: impl Fn(usize) -> bool) -> Result<Puzzle, TooLarge> {
        let mut puzzle = Puzzle::blank(tour.board(), tour.piece(), tour.is_closed())?;
        for (step, vertex) in puzzle.vertices_of(tour).into_iter().enumerate() {
            if keep(step) {
                puzzle.write(step, vertex);
            }
        }
        Ok(puzzle)
    }

    pub(super) fn vertices_of(&self, tour: &Tour) -> Vec<usize> {
        tour.squares().iter().filter_map(|&square| self.moves.vertex(square)).collect()
    }

    /// This puzzle with a solution written in, in its own numbering.
    #[must_use]
    pub fn completed(&self, solution: &Tour) -> Puzzle {
        let mut full = self.clone();
        for (step, vertex) in self.vertices_of(solution).into_iter().enumerate() {
            full.write(step, vertex);
        }
        full
    }

    /// The same puzzle with its first step shown as `first_number`.
    #[must_use]
    pub fn numbered_from(self, first_number: usize) -> Puzzle {
        Puzzle { first_number, ..self }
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

    pub(super) fn size(&self) -> usize {
        self.vertices.len()
    }

    pub(super) fn graph(&self) -> &Graph {
        self.moves.graph()
    }

    /// The written steps, in order, with their vertices.
    pub(super) fn given(&self) -> impl Iterator<Item = (usize, usize)> {
        self.vertices.iter().enumerate().filter_map(|(step, vertex)| Some((step, (*vertex)?)))
    }

    pub(super) fn write(&mut self, step: usize, vertex: usize) {
        (self.vertices[step], self.steps[vertex]) = (Some(vertex), Some(step));
    }

    pub(super) fn without(&self, step: usize) -> Puzzle {
        let mut puzzle = self.clone();
        if let Some(vertex) = puzzle.vertices[step].take() {
            puzzle.steps[vertex] = None;
        }
        puzzle
    }

    /// The step so many moves on, going round again if the tour is closed.
    pub(super) fn shifted(&self, step: usize, moves: isize) -> Option<usize> {
        let (to, size) = (step as isize + moves, self.size() as isize);
        (self.closed || (0..size).contains(&to)).then(|| to.rem_euclid(size) as usize)
    }

    pub(super) fn steps_beside(&self, step: usize) -> impl Iterator<Item = usize> {
        [-1, 1].into_iter().filter_map(move |moves| self.shifted(step, moves))
    }

    pub(super) fn tour(&self, vertices: &[usize]) -> Tour {
        let squares = vertices.iter().map(|&vertex| self.moves.square(vertex)).collect();
        Tour::new(self.board().clone(), self.piece().clone(), squares, self.closed)
    }

    pub(super) fn name(&self, vertex: usize) -> String {
        self.board().name(self.moves.square(vertex))
    }

    /// A written step in words: `7 on c3`.
    pub(super) fn clue(&self, step: usize) -> String {
        let place = self.vertices[step].map(|vertex| format!(" on {}", self.name(vertex)));
        format!("{}{}", self.number(step), place.unwrap_or_default())
    }
}

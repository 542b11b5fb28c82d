//! What a worksheet holds.

use knights_board::Square;
use knights_tour::Tour;

use crate::clues::{Difficulty, Puzzle};

/// One board to fill in.
#[derive(Clone, Debug)]
pub struct Exercise {
    /// A few words above the board.
    pub heading: String,
    /// What to do, where the rules do not say it all.
    pub task: String,
    /// The numbers given.
    pub puzzle: Puzzle,
    /// The reasoning that it needs, if it is a clue puzzle.
    pub level: Option<Difficulty>,
    /// Squares to visit in this order; they are lettered from A.
    pub via: Vec<Square>,
    /// Whether the table of moves from each square stands beside the board.
    pub with_move_table: bool,
    /// A solution or, where there is no tour, the longest path found.
    pub answer: Tour,
    /// The answer in words to what the task asks.
    pub remark: String,
}

impl Exercise {
    pub(super) fn new(heading: String, puzzle: Puzzle, answer: Tour) -> Exercise {
        Exercise {
            heading,
            task: String::new(),
            puzzle,
            level: None,
            via: Vec::new(),
            with_move_table: false,
            answer,
            remark: String::new(),
        }
    }
}

/// What the exercises are.
#[derive(Clone, Debug)]
pub enum Activity {
    /// Clue puzzles, each with one solution.
    Puzzles,
    /// Empty boards that have tours, though perhaps not from every square.
    Blank(Option<Hopeless>),
    /// Empty boards that have no tour.
    NoTour(NoTour),
    /// The practice course.
    Ladder,
}

/// Squares on which it is proven that no tour starts.
#[derive(Clone, Debug)]
pub struct Hopeless {
    /// The squares, in reading order.
    pub squares: Vec<Square>,
    /// The reason for the first.
    pub reason: String,
}

/// Why a board has no tour, and how near one can come.
#[derive(Clone, Debug)]
pub struct NoTour {
    /// The proof, in short.
    pub reason: String,
    /// The squares of the longest path found.
    pub longest: usize,
    /// Whether it is proven that no path is longer.
    pub is_proven_longest: bool,
}

/// At least one exercise, all for one piece.
#[derive(Clone, Debug)]
pub struct Worksheet {
    pub(super) exercises: Vec<Exercise>,
    pub(super) activity: Activity,
    pub(super) seed: u64,
    pub(super) notes: Vec<String>,
}

impl Worksheet {
    /// The exercises, in order.
    pub fn exercises(&self) -> &[Exercise] {
        &self.exercises
    }

    /// What they are.
    pub fn activity(&self) -> &Activity {
        &self.activity
    }

    /// The seed that made them.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// What the teacher should know before handing it out.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }
}

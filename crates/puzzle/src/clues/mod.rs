//! Clue puzzles: a board with some step numbers given, to be completed to a tour.

mod bits;
mod coach;
mod contradiction;
mod grid;
mod hint;
mod make;
mod narrow;
mod rules;
mod search;
mod solve;

pub use coach::Advice;
pub use contradiction::Contradiction;
pub use grid::{Difficulty, MAX_SQUARES, Puzzle, TooLarge};
pub use hint::Hint;
pub use make::{Made, MakeError, Recipe};
pub(crate) use make::{found, seeded_tour};
pub use rules::Rule;
pub use solve::Solutions;

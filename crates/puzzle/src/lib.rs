//! Internal to knights: clue puzzles, worksheets and knight swaps.

pub mod clues;
mod distance;
pub mod print;
pub mod swap;
pub mod worksheet;

//! Internal to knights: clue puzzles, worksheets and knight swaps.

pub mod clues;
mod distance;
pub mod swap;
pub mod worksheet;

//! Internal to knights: clue puzzles, worksheets and knight swaps.

pub mod clues;
mod distance;
pub mod swap;
mod words;
pub mod worksheet;

//! Internal to knights: tours in play, clue puzzles, worksheets and knight swaps.

pub mod clues;
mod distance;
pub mod play;
pub mod print;
pub mod swap;
pub mod worksheet;

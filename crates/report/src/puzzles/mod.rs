//! Clue puzzles, worksheets, knight swaps and tours drawn in text.

mod drawing;
mod made;
mod parts;
mod solved;
mod swapped;
mod worksheet;

pub use drawing::{attempt_drawing, text_drawing};
pub use made::{MadePuzzle, NoPuzzle};
pub use parts::{LimitNames, Settled};
pub use solved::SolvedPuzzle;
pub use swapped::SwapReport;
pub use worksheet::WorksheetReport;

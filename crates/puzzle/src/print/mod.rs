//! Handouts: worksheets, single puzzles and knight swaps, set on pages in black and grey.
//! Lengths are in points.
//!
//! ```
//! use knights_board::{Piece, Unwatched};
//! use knights_puzzle::clues::Difficulty;
//! use knights_puzzle::print::Style;
//! use knights_puzzle::worksheet::Worksheet;
//! use knights_tour::Question;
//!
//! let question = Question::new("5x5".parse()?, Piece::knight());
//! let sheet = Worksheet::puzzles(&question, &[Difficulty::Easy], 4, 1, &Unwatched)?;
//! assert!(sheet.handout(&Style::default())?.pdf()?.starts_with(b"%PDF"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod cards;
mod clue_board;
mod flow;
mod handout;
mod rules;
mod swap;
mod web;
mod worksheet;

pub use handout::{DoesNotFit, Handout, Style};
pub use worksheet::check_fit;

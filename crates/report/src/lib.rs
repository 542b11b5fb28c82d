//! Every result of knights as a value: its `Serialize` is the JSON, and its `Display` is the text,
//! in whole lines. Nothing here parses a command line, touches a file or spells an option, so any
//! front end can use it. [`front`] has what they share before the work, and their advice.
//!
//! ```
//! use knights_report::Grid;
//!
//! let board: knights_board::Board = "2x3".parse()?;
//! let grid = Grid::new(&board, |square| square.index());
//! assert_eq!(grid.to_string(), "2  0  1  2\n1  3  4  5\n   a  b  c\n");
//! assert_eq!(serde_json::to_string(&grid)?, "[[0,1,2],[3,4,5]]");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod counts;
pub mod front;
mod parts;
pub mod puzzles;
pub mod tours;

pub use parts::board::{BoardFields, describe_board};
pub use parts::grid::Grid;
pub use parts::provenance::{Provenance, Signed};
pub use parts::values::{AsText, List, write_json};

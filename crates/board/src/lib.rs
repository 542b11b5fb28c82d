//! Boards, leapers, symmetries and move graphs for knight's tours: the vocabulary of
//! `knights-census`, which counts tours, and of `knights-tour`, which finds and verifies them.
//!
//! | Type | Is |
//! |---|---|
//! | [`Board`] | A rectangle or box of [`Square`]s, perhaps with holes or with edges that [`Wrap`] |
//! | [`Piece`] | The knight or another leaper |
//! | [`Symmetry`] | A rotation, reflection or shift that carries a board onto itself |
//! | [`MoveGraph`] | A piece's moves on a board, as a [`Graph`] |
//! | [`Watcher`] | How long work reports progress, and is stopped |
//!
//! Sizes are rows by columns, and `a1` is the bottom left square, as in chess.
//!
//! ```
//! use knights_board::{Board, MoveGraph, Piece};
//!
//! let board: Board = "3x4".parse()?;
//! let corner = board.parse_square("a1")?;
//! let names: Vec<_> = board.moves(&Piece::knight(), corner).iter().map(|&s| board.name(s)).collect();
//! assert_eq!(names, ["b3", "c2"]);
//! assert_eq!(MoveGraph::new(&board, &Piece::knight())?.graph().edges().len(), 14);
//! # Ok::<(), knights_board::BoardError>(())
//! ```

mod board;
mod error;
mod graph;
mod holes;
mod move_graph;
mod notation;
mod order;
mod piece;
mod square;
mod symmetry;
pub mod text;
mod watcher;
pub mod words;

pub use board::{Board, Wrap};
pub use error::BoardError;
pub use graph::{Edge, Graph};
pub use move_graph::MoveGraph;
pub use notation::{column_index, column_name};
pub use piece::Piece;
pub use square::{Position, Square};
pub use symmetry::{Motion, Symmetry};
pub use watcher::{Schedule, Stopped, Unwatched, Watcher};
/// The clock of every knights library: that of `std`, except in a browser, where that one panics.
pub use web_time::Instant;
pub use words::printable;

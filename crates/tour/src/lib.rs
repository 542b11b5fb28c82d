//! Decide, find, read and verify knight's tours.
//!
//! A *tour* visits every square of a board once, and is *closed* if it ends a move from its start.
//!
//! | To | Use |
//! |---|---|
//! | Find a tour of a board or a graph, or prove that there is none | [`Request`], which gives a [`Verdict`] |
//! | Read tours as people write them | [`Reader`], which gives an [`Attempt`] for each |
//! | Judge an attempt | [`verify()`], which gives a [`Report`] |
//! | The same two for a graph | [`read_paths`], [`verify_path`] |
//! | Follow or test Warnsdorff's rule | [`Walk`], [`Warnsdorff`] |
//!
//! ```
//! use knights_board::{Board, Piece, Unwatched};
//! use knights_tour::{Attempt, Reader, Request, verify};
//!
//! let board: Board = "6x6".parse()?;
//! let request = Request::new(&board, &Piece::knight()).closed(true);
//! let tour = request.find(&Unwatched).into_tour().expect("6x6 has closed tours");
//! assert!(verify(&Attempt::from(&tour)).tour().is_some());
//!
//! let attempts = Reader::new().with_board(board).tours("a1 b3 c4")?;
//! let report = verify(&attempts[0]);
//! assert_eq!(report.faults()[0].to_string(), "step 2 to 3 (b3 to c4) is no knight's move");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod attempt;
mod find;
mod list;
mod read;
mod request;
mod tour;
mod verdict;
mod verify;
mod walk;
mod warnsdorff;

pub use attempt::{Attempt, Note, Visit};
pub use knights_census::{Conditions, Kind, Place, Question};
pub use list::list;
pub use read::{Form, ReadError, Reader, read_paths};
pub use request::Request;
pub use tour::Tour;
pub use verdict::{Unsettled, Verdict};
pub use verify::{
    Completion, Fault, FaultKind, Mention, PathReport, Report, Sums, verify, verify_path,
};
pub use walk::{Choice, Walk};
pub use warnsdorff::{Experiment, ExperimentError, Warnsdorff};

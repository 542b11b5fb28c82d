//! Decide, find, read and verify knight's tours.

mod attempt;
mod find;
mod read;
mod request;
mod tour;
mod verdict;
mod verify;
mod warnsdorff;

pub use attempt::{Attempt, Visit};
pub use read::{ReadError, Reader};
pub use request::{Request, Turn};
pub use tour::Tour;
pub use verdict::Verdict;
pub use verify::{Completion, Fault, FaultKind, Report, Sums, verify};
pub use warnsdorff::{Experiment, ExperimentError, Warnsdorff};

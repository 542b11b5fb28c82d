//! Decide, find, read and verify knight's tours.

mod find;
mod request;
mod tour;
mod verdict;
mod warnsdorff;

pub use request::{Request, Turn};
pub use tour::Tour;
pub use verdict::Verdict;
pub use warnsdorff::{Experiment, ExperimentError, Warnsdorff};

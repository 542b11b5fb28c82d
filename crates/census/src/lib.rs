//! Exact counts, samples and estimates of knight's tours.

mod error;
mod estimate;
mod question;
mod symmetric;
mod tour_graph;

pub use error::Error;
pub use estimate::{Effort, Estimate, estimate};
pub use num_bigint::BigUint;
pub use question::{Kind, Question};
pub use tour_graph::TourGraph;

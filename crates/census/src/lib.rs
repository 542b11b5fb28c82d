//! Exact counts, samples and estimates of knight's tours.

mod budget;
mod count;
mod cycles;
mod error;
mod estimate;
mod job;
mod machine;
mod options;
mod planner;
mod question;
mod recipe;
mod report;
mod sample;
mod shard;
mod share;
mod store;
mod strip;
mod symmetric;
mod table;
mod task;
mod tour_graph;

pub use count::{count, predict};
pub use error::Error;
pub use estimate::{Effort, Estimate, estimate};
pub use machine::default_memory;
pub use num_bigint::BigUint;
pub use options::{Engine, Options, Shard};
pub use question::{Kind, Question};
pub use report::{Prediction, Receipt, Report};
pub use sample::sample;
pub use shard::{count_shard, merge};
pub use table::{predict_table, table};
pub use tour_graph::TourGraph;

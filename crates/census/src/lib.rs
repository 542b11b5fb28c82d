//! Exact counts, samples and estimates of knight's tours.

mod count;
mod engines;
mod estimate;
mod list;
mod machine;
mod model;
mod reduce;
mod sample;
mod schedule;
mod shard;
mod store;
mod table;

pub use count::Census;
pub use estimate::{Effort, Estimate, estimate};
pub use list::TourList;
pub use machine::default_memory;
pub use model::error::Error;
pub use model::options::{Engine, Options, Shard};
pub use model::question::{Kind, Question};
pub use model::refusal::{Cause, Refusal};
pub use model::report::{Prediction, Receipt, Report};
pub use model::tour_graph::TourGraph;
pub use num_bigint::BigUint;
pub use sample::sample;
pub use schedule::scheduler::{count, predict};
pub use shard::{count_shard, merge};
pub use table::{predict_table, table};

//! Exact counts, uniform samples and estimates of knight's tours, and of the Hamiltonian paths and
//! cycles of any graph.
//!
//! A [`Question`] says which tours are meant: those of a [`Place`] that meet its [`Conditions`].
//! [`Options`] say how they may be counted, and a [`Census`] answers. Boards, pieces and graphs come
//! from `knights-board`. Work runs on rayon's current pool.
//!
//! ```
//! use knights_board::{Piece, Unwatched};
//! use knights_census::{Cause, Census, Error, Options, Question};
//!
//! let options = Options::default();
//! let census = Census::new(&options, &Unwatched);
//! let closed = Question::new("6x6".parse()?, Piece::knight()).closed(true);
//! assert_eq!(census.count(&closed)?.count, 9862u32.into());
//! assert_eq!(census.sample(&closed, 2, 7)?[0].len(), 36);
//!
//! // Work that cannot fit is refused before it starts, with the numbers.
//! let wide = Question::new("30x30".parse()?, Piece::knight());
//! let Err(Error::Refused(refusal)) = census.count(&wide) else { panic!() };
//! assert!(matches!(refusal.cause, Cause::Width { width: 62, .. }));
//! # Ok::<(), Error>(())
//! ```
//!
//! An open tour and its reverse count as two, and a closed tour and its reverse as one, unless the
//! question says otherwise. Only a checkpoint or a scratch folder touches files. On WebAssembly there are none, and
//! the default budget of memory is fixed.

mod count;
mod engines;
mod estimate;
mod family;
mod list;
mod machine;
mod model;
mod recurrence;
mod reduce;
mod sample;
mod schedule;
mod shard;
mod store;
mod table;

pub use count::Census;
pub use estimate::{Effort, Estimate};
pub use family::{Family, Growth, Series, Sizes};
pub use list::TourList;
pub use machine::{default_memory, has_process_limit, resident_memory};
pub use model::conditions::{Conditions, Direction, Kind, Named};
pub use model::engine::Engine;
pub use model::error::Error;
pub use model::options::{Options, Shard, StagePart};
pub use model::place::Place;
pub use model::question::{Breakdown, Question};
pub use model::refusal::{Cause, Refusal, WithDisk};
pub use model::report::{PartReport, Prediction, Receipt, Report};
pub use model::tour_graph::TourGraph;
pub use num_bigint::{BigInt, BigUint};
pub use recurrence::Recurrence;
pub use store::is_stored_name;

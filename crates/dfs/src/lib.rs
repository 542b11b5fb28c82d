//! Visits every Hamiltonian cycle of a graph, in parallel. This crate is internal to knights and
//! promises no stable API.
//!
//! One vertex, the *root*, is taken out of the graph, which turns each cycle into a path between
//! two of its neighbours. An open tour is a cycle through an added hub, and the hub is then the
//! root, so one search serves both kinds of tour.
//!
//! ```
//! use knights_board::{MoveGraph, Piece, Unwatched};
//! use knights_dfs::{Plan, Problem};
//!
//! let moves = MoveGraph::new(&"3x4".parse()?, &Piece::knight())?;
//! let plan = Plan::new(&Problem::paths(moves.graph().clone(), None, None));
//! let tally = plan.count(&[plan.shard(0, 1)], &Unwatched)?;
//! assert_eq!(tally.directed, 16u32.into());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod bitboard;
mod bundles;
mod count;
mod forecast;
mod listing;
mod maze;
mod numbering;
mod plan;
mod problem;
mod sampler;
mod trail;

pub use count::Tally;
pub use forecast::Forecast;
pub use listing::{Listing, Step};
pub use numbering::{Demands, Numberings};
pub use plan::{Plan, SPLIT_VERSION};
pub use problem::{Problem, Voltages};
pub use sampler::Sampler;

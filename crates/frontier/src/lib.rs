//! Counts the Hamiltonian cycles of a graph without visiting them.
//!
//! This crate is internal to knights and promises no stable API; use `knights-census`.
//!
//! Vertices are *finished* one at a time by deciding their edges. The *frontier* is the unfinished
//! vertices that have a decided edge. Each is *bare* (degree 0), *outer* (degree 1: the loose end of
//! a path, whose other end is its *mate*) or *inner* (degree 2). A *state* is a degree *pattern* and
//! a *pairing* of the outer vertices, and a *layer* gives each state's count. On the ring
//! a-b-c-d, finishing a leaves one state: b and d outer and mates, with count 1. Finishing c from
//! the other side leaves the same. The two meet at the *cut* {b, d}, where their degrees add up to 2
//! and their pairings form one loop, so there is 1 x 1 cycle.
//!
//! ```
//! use knights_board::{Graph, Unwatched};
//! use knights_frontier::{Limits, Plan, Problem};
//!
//! let mut ring = Graph::new(4);
//! for vertex in 0..4 {
//!     ring.add_edge(vertex, (vertex + 1) % 4);
//! }
//! let plan = Plan::new(&Problem::new(ring), &Unwatched)?;
//! let limits = Limits::memory(1 << 30);
//! let tally = plan.count(&[0..plan.units()], limits, &mut (), &Unwatched)?;
//! assert_eq!(tally.count, 1u8.into());
//! # Ok::<(), knights_frontier::Error>(())
//! ```

// Callers pass lists of unit ranges, and a list of one is the usual case.
#![allow(clippy::single_range_in_vec_init)]

mod cost;
mod counts;
mod job;
mod labelled;
mod patterns;
mod plain;
mod plan;
mod problem;
mod run;
#[cfg(test)]
mod specimens;

pub use job::{Allowance, Error, Forecast, Journal, Limits, Part, PartFault, Shelf, Tally};
pub use labelled::Labelled;
pub use plain::{count_plainly, forecast_plainly};
pub use plan::scheme::Scheme;
pub use plan::strip::Strip;
pub use plan::whole::{Plan, Summary};
pub use problem::Problem;

//! Guarini's puzzle and its family: the shortest way from one arrangement of knights to another.
//!
//! ```
//! use knights_board::{Piece, Unwatched};
//! use knights_puzzle::swap::{Arrangement, Metric, Swap, SwapAnswer};
//!
//! let start = Arrangement::parse("B.B/.../W.W")?;
//! let swap = Swap::new(&start, &start.exchanged(), &Piece::knight())?;
//! let SwapAnswer::Found(solution) = swap.solve(Metric::Plays, 1 << 20, &Unwatched)? else { panic!() };
//! assert_eq!(solution.length(), 7);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod arrangement;
mod explain;
mod guided;
mod layers;
mod metric;
mod packed;
mod pairing;
mod problem;
mod region;
mod search;

pub use arrangement::{Arrangement, MAX_CELLS, Side};
pub use metric::{Metric, Unsolved};
pub use problem::{Solution, Swap, SwapAnswer, SwapError};
pub(crate) use region::{Region, Shape};

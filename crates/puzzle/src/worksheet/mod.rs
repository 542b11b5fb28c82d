//! The exercises of a worksheet, with their answers. [`crate::print`] sets them on pages.

mod blank;
mod ladder;
mod longest;
mod puzzles;
mod shares;
mod sheet;
mod variety;

pub use ladder::{RUNGS, Rung, RungKind};
pub use longest::longest_path;
pub use sheet::{Activity, Exercise, Hopeless, NoTour, Worksheet};

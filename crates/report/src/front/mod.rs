//! What every front end does before and after the work: it resolves what was typed, and gives advice.
//! A front end adds only its own spelling of each option.

mod advice;
mod family;
mod typed;

pub use advice::{Attempted, Spelling};
pub use family::{Extent, TypedFamily};
pub use typed::{ENGINES, Typed, TypedMove, TypedOptions, with_holes};

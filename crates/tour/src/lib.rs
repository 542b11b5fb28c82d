//! Decide, find, read and verify knight's tours.

mod tour;

pub use tour::Tour;

//! Arithmetic on the counts of one pattern: pairings, vectors, sums and the join.

mod cells;
mod compress;
pub(crate) mod join;
pub(crate) mod list;
pub(crate) mod needs;
pub(crate) mod one_limb;
pub(crate) mod packing;
pub(crate) mod pairing;
pub(crate) mod renumbering;
pub(crate) mod residue;
pub(crate) mod sums;
pub(crate) mod vector;

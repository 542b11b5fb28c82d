//! What to do, as data: orders, cuts, schemes, units and slices.

mod cut;
pub(crate) mod order;
mod proposals;
pub(crate) mod scheme;
pub(crate) mod slices;
pub(crate) mod units;
pub(crate) mod whole;

//! What to do, as data: orders, cuts, schemes, units, passes, slices and stages.

pub(crate) mod course;
pub(crate) mod cut;
pub(crate) mod layout;
mod memo;
pub(crate) mod method;
pub(crate) mod order;
pub(crate) mod passes;
mod proposals;
pub(crate) mod scheme;
pub(crate) mod slices;
pub(crate) mod staging;
pub(crate) mod strip;
pub(crate) mod units;
pub(crate) mod whole;

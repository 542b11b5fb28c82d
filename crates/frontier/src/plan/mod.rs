//! What to do, as data: orders, cuts, schemes, units, slices and stages.

pub(crate) mod course;
pub(crate) mod cut;
pub(crate) mod layout;
mod margin;
mod memo;
pub(crate) mod method;
pub(crate) mod order;
mod proposals;
pub(crate) mod scheme;
pub(crate) mod slices;
pub(crate) mod staging;
pub(crate) mod strip;
pub(crate) mod units;
pub(crate) mod whole;

//! Which degree patterns occur: steps, sets of patterns and the pattern pass.

mod builder;
pub(crate) mod pass;
pub(crate) mod position;
pub(crate) mod reading;
pub(crate) mod set;
pub(crate) mod step;
mod transducer;

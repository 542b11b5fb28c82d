//! Predictions. Nothing here can change a count.

pub(crate) mod growth;
pub(crate) mod model;

//! What many results are made of.

pub(crate) mod board;
pub(crate) mod grid;
pub(crate) mod place;
pub(crate) mod provenance;
pub(crate) mod values;

//! Files, the terminal and signals.

mod destination;
pub(crate) mod input;
pub(crate) mod messages;
pub(crate) mod output;
pub(crate) mod overlap;
pub(crate) mod picture;
pub(crate) mod progress;
pub(crate) mod provenance;

//! Files, the terminal and signals.

pub(crate) mod input;
pub(crate) mod output;
pub(crate) mod picture;
pub(crate) mod progress;
pub(crate) mod tour_advice;
pub(crate) mod tour_printer;

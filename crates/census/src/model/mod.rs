//! What is asked and what is answered. It uses nothing else in this crate.

mod arcs;
pub(crate) mod budget;
pub(crate) mod conditions;
pub(crate) mod engine;
pub(crate) mod error;
mod obstacle;
pub(crate) mod options;
pub(crate) mod place;
pub(crate) mod question;
pub(crate) mod refusal;
pub(crate) mod report;
pub(crate) mod rules;
pub(crate) mod source;
pub(crate) mod tour_graph;

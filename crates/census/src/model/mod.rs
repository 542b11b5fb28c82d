//! What is asked and what is answered, as plain data. It uses nothing else in this crate.

pub(crate) mod arcs;
pub(crate) mod budget;
pub(crate) mod engine;
pub(crate) mod error;
pub(crate) mod graph_question;
mod obstacle;
pub(crate) mod options;
pub(crate) mod question;
pub(crate) mod read_graph;
pub(crate) mod refusal;
pub(crate) mod report;
pub(crate) mod source;
pub(crate) mod statement;
pub(crate) mod tour_graph;

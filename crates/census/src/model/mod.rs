pub(crate) mod error;
pub(crate) mod options;
pub(crate) mod question;
pub(crate) mod refusal;
pub(crate) mod report;
pub(crate) mod tour_graph;

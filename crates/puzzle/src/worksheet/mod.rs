//! Pages to hand out: the rules, the exercises, and the answer key last.

mod flow;
mod ladder;
mod layout;
mod rules_panel;
mod sheet;

pub use layout::{DoesNotFit, check_fit};
pub use sheet::{Exercise, Worksheet};

//! The one way in which counting work is done: choose an engine, predict, refuse or run, save, and
//! check. Counts, symmetry terms, tables and samples differ only in their jobs.

mod answer;
mod chooser;
mod counting;
mod parts;
mod portion;
mod sampling;
mod scheduler;
mod sieving;
mod starts;
mod tabling;
mod task;
mod worker;

pub(crate) use chooser::Purpose;
pub(crate) use scheduler::Scheduler;

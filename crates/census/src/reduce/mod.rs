//! From a question to jobs, each a count of a graph's cycles, and from their counts to the answer.
//! Nothing here knows an engine, the clock or a file.

mod answer;
mod cycles;
mod end_sets;
mod job;
mod reduction;
mod sieve;
mod strip;
mod symmetric;
mod tallies;

pub(crate) use job::{Counted, Job};
pub(crate) use reduction::{Reduction, Totals};
pub(crate) use sieve::Sieve;
pub(crate) use strip::StripReduction;
pub(crate) use symmetric::Burnside;

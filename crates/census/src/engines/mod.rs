//! The only users of `knights-dfs` and `knights-frontier`. Each way of counting is a [`Plan`].

mod journal;
mod one_piece;
mod plan;
mod search;
mod strip;
mod sweep;
#[cfg(test)]
mod term_tests;

pub(crate) use knights_dfs::{Listing, Sampler, Step};
pub(crate) use plan::{PartEnd, Plan, Planning, Rows, Work, missing_parts};
pub(crate) use search::{glance_at_search, listing, path_sampler, with_hub};

use crate::reduce::Job;
use crate::{Engine, Error};

/// An engine's plan for a job.
pub(crate) fn plan(job: &Job, engine: Engine, planning: &Planning) -> Result<Box<dyn Plan>, Error> {
    match engine {
        Engine::Dfs => search::plan(job),
        _ if job.voltages.is_some() => one_piece::labelled(job, planning),
        Engine::Plain => one_piece::plain(job, planning),
        _ if job.prefixes.is_some() => strip::plan(job, planning),
        _ => sweep::plan(job, planning),
    }
}

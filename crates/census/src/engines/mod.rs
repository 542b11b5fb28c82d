//! The only users of `knights-dfs` and `knights-frontier`. Each way of counting is a [`Plan`].

mod journal;
mod numbering;
mod one_piece;
mod plan;
mod search;
mod strip;
mod sweep;
#[cfg(test)]
mod term_tests;

pub(crate) use knights_dfs::{Listing, Numberings, Step};
pub(crate) use numbering::numberings;
pub(crate) use plan::{Assignment, PartEnd, Plan, Planning, Rows, missing_parts};
pub(crate) use search::{glance_at_search, listing, path_sampler, with_hub};

use crate::reduce::Job;
use crate::{Engine, Error};

/// An engine's plan for a job.
pub(crate) fn plan(job: &Job, engine: Engine, planning: &Planning) -> Result<Box<dyn Plan>, Error> {
    if let Some(sieve) = &job.sieve {
        return numbering::plan(job, sieve);
    }
    match engine {
        Engine::Dfs => search::plan(job),
        _ if job.voltages.is_some() => one_piece::labelled(job, planning),
        Engine::Plain => one_piece::plain(job, planning),
        _ if job.prefixes.is_some() => strip::plan(job, planning),
        _ => sweep::plan(job, planning),
    }
}

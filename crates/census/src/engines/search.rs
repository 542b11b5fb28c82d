//! The depth-first search, which visits every tour.

use std::cell::OnceCell;
use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use knights_board::{Graph, Stopped, Watcher};
use knights_dfs as dfs;
use num_bigint::BigUint;
use serde_json::json;

use super::journal::UnitLog;
use super::plan::{Assignment, Plan, Planning, Rows};
use crate::model::budget::{Budget, Cost, PROGRAM_BYTES};
use crate::model::error::inconsistent;
use crate::reduce::{Counted, Job};
use crate::store::Scheme;
use crate::{Cause, Engine, Error, Kind, Receipt, Shard, TourGraph};

/// The most squares that the search takes on.
const MAX_SQUARES: usize = 1 << 12;
/// A search needs next to nothing, but for the opening moves of each unit.
const BYTES_A_UNIT_AND_VERTEX: u64 = 8;

struct Search {
    plan: dfs::Plan,
    /// The number that the search gives to each vertex of the job.
    numbers: Vec<usize>,
    hub: Option<usize>,
    seconds: OnceCell<f64>,
}

pub(super) fn check_size(job: &Job) -> Result<(), Error> {
    if job.graph.vertex_count() > MAX_SQUARES + 1 {
        let squares = job.graph.vertex_count() - usize::from(job.hub.is_some());
        return Err(Cause::Squares { squares, limit: MAX_SQUARES }.met_by(Engine::Dfs).into());
    }
    Ok(())
}

pub(super) fn plan(job: &Job) -> Result<Box<dyn Plan>, Error> {
    check_size(job)?;
    let plan = dfs::Plan::new(&problem(job));
    Ok(Box::new(Search { plan, numbers: numbers(job), hub: job.hub, seconds: OnceCell::new() }))
}

/// Very roughly, the seconds that a search would take.
pub(crate) fn glance_at_search(job: &Job) -> f64 {
    if job.graph.vertex_count() > MAX_SQUARES + 1 {
        return f64::INFINITY;
    }
    dfs::Plan::glance(&problem(job)).cpu_seconds
}

/// The tours of a question, one at a time; of `job`, if that is given, which must have the same.
pub(crate) fn listing(question: &TourGraph, job: Option<&Job>) -> dfs::Listing {
    let problem = job.map_or_else(|| tours(question), problem);
    dfs::Listing::new(&problem, question.from, question.to, question.is_directed())
}

/// Random paths, from which to estimate the undirected tours of a question.
pub(crate) fn path_sampler(question: &TourGraph) -> dfs::Sampler {
    dfs::Sampler::new(&tours(question))
}

/// The graph that those two work on.
pub(crate) fn with_hub(question: &TourGraph) -> Graph {
    tours(question).graph
}

fn tours(question: &TourGraph) -> dfs::Problem {
    match question.kind {
        Kind::Closed => dfs::Problem::cycles(question.graph.clone()),
        kind => dfs::Problem::paths(question.graph.clone(), question.from, question.to)
            .with_ends_apart(kind == Kind::StrictlyOpen),
    }
}

fn numbers(job: &Job) -> Vec<usize> {
    let mut numbers = Vec::from_iter(0..job.graph.vertex_count());
    if job.backwards {
        numbers[..job.hub.unwrap_or(job.graph.vertex_count())].reverse();
    }
    numbers
}

fn problem(job: &Job) -> dfs::Problem {
    let numbers = numbers(job);
    let renumber = |graph: &Graph| {
        let mut copy = Graph::new(graph.vertex_count());
        for edge in graph.edges() {
            let added = copy.add_edge(numbers[edge.ends[0]], numbers[edge.ends[1]]);
            if edge.required {
                copy.require(added);
            }
        }
        copy
    };
    let mut problem = dfs::Problem::cycles(renumber(&job.graph));
    problem.hub = job.hub;
    problem.apart = job.apart.as_ref().map(renumber);
    // Numbering backwards turns every edge about. That negates each sum, which stays as prime.
    let voltages = job.voltages.clone();
    let voltages = voltages.map(|it| dfs::Voltages { modulus: it.modulus, of_edge: it.of_edge });
    problem.voltages =
        voltages.or_else(|| Some(dfs::Voltages::odd(&problem.graph, job.odd_edges.as_ref()?)));
    if !job.backwards {
        problem.symmetries = job.symmetries.clone();
    }
    problem
}

/// Hears of each unit that is finished.
type Done<'a> = &'a (dyn Fn(u64, &dfs::Tally) -> Result<(), Stopped> + Sync);

/// The sums of a search, whose units a checkpoint saves as they are done.
pub(super) fn logged(
    work: &Assignment,
    receipt: &mut Receipt,
    search: impl FnOnce(Done) -> Result<dfs::Tally, Stopped>,
) -> Result<Vec<BigUint>, Error> {
    let tally = match work.folder {
        None => search(&|_, _| Ok(()))?,
        Some(folder) => {
            let log = Mutex::new(UnitLog::new(folder, work.split, work.watcher));
            let outcome = search(&|unit, tally| {
                log.lock().unwrap_or_else(PoisonError::into_inner).add(unit, tally)
            });
            match log.into_inner().unwrap_or_else(PoisonError::into_inner).finish() {
                Some(failure) if outcome.is_err() => return Err(failure),
                Some(failure) => work.watcher.warn(&failure.to_string()),
                None => {}
            }
            outcome?
        }
    };
    receipt.nodes = receipt.nodes.saturating_add(tally.nodes);
    Ok([vec![tally.directed], tally.ends].concat())
}

/// Its sums are twice the cycles, and then a raw tally of ends for each vertex.
impl Plan for Search {
    fn units(&self) -> u64 {
        self.plan.units()
    }

    fn scheme(&self) -> Scheme {
        Scheme::new(&json!({"version": dfs::SPLIT_VERSION}))
    }

    fn layout(&self) -> String {
        format!("a search in {} units", self.units())
    }

    fn shard(&self, shard: Shard) -> Range<u64> {
        self.plan.shard(shard.index(), shard.of())
    }

    fn cost(&self, units: &[Range<u64>], budget: &Budget, _: &dyn Watcher) -> Result<Cost, Error> {
        let whole = self.seconds.get_or_init(|| self.plan.forecast().cpu_seconds);
        let left: u64 = units.iter().map(|run| run.end - run.start).sum();
        let cpu_seconds = whole * left as f64 / self.units() as f64;
        let openings = self.units() * self.numbers.len() as u64 * BYTES_A_UNIT_AND_VERTEX;
        Ok(Cost { cpu_seconds, memory: PROGRAM_BYTES + budget.held + openings, ..Cost::default() })
    }

    fn run(
        &self,
        work: &Assignment,
        receipt: &mut Receipt,
        _: Rows,
    ) -> Result<Vec<BigUint>, Error> {
        logged(work, receipt, |done| self.plan.count_each(work.units, work.watcher, done))
    }

    fn counted(&self, sums: &[BigUint]) -> Result<Counted, Error> {
        let mut sums = sums.to_vec();
        sums.resize(1 + self.numbers.len(), BigUint::ZERO);
        if sums[0].bit(0) {
            return Err(inconsistent("the search found an odd number of directed cycles"));
        }
        let by_end = self.hub.map(|hub| {
            let counts = self.plan.by_start(&sums[1..]);
            let squares = self.numbers.iter().filter(|&&number| number != hub);
            squares.map(|&number| counts[number].clone()).collect()
        });
        Ok(Counted { cycles: &sums[0] >> 1, by_end, by_edge: Vec::new() })
    }

    fn alternative(&self, job: &mut Job, _: &Planning) -> Result<Box<dyn Plan>, Error> {
        job.backwards = true;
        plan(job)
    }
}

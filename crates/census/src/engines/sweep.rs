//! The frontier sweep, which counts tours without visiting them.

use std::ops::Range;
use std::rc::Rc;

use knights_board::{Unwatched, Watcher};
use knights_frontier::{self as frontier, Forecast, Limits, PartFault};
use num_bigint::BigUint;

use super::journal::Journal;
use super::plan::{Assignment, PartEnd, Plan, Planning, Rows};
use crate::model::budget::{Budget, Cost};
use crate::reduce::{Counted, Job};
use crate::store::{Scheme, add_sums};
use crate::{Engine, Error, Receipt, Shard, StagePart};

struct Sweep {
    problem: frontier::Problem,
    /// The edges whose uses a backward pass counts.
    tallied: Range<usize>,
    /// Unless it has been put away.
    plan: Option<Rc<frontier::Plan>>,
    /// As it was stored, if it was: a later release might write the same scheme differently.
    scheme: Scheme,
    allowance: frontier::Allowance,
    units: u64,
    layout: String,
}

impl Sweep {
    fn boxed(
        job: &Job,
        problem: frontier::Problem,
        plan: frontier::Plan,
        scheme: Scheme,
        planning: &Planning,
    ) -> Box<dyn Plan> {
        let tallied = job.tallied.clone();
        let back = if tallied.is_empty() { "" } else { ", and back" };
        let layout = format!("{}{back}", plan.summary());
        Box::new(Sweep {
            problem,
            tallied,
            units: plan.units(),
            plan: Some(plan.into()),
            scheme,
            allowance: planning.allowance(),
            layout,
        })
    }

    fn plan(&self) -> Rc<frontier::Plan> {
        let again = |scheme| {
            frontier::Plan::from_scheme(&self.problem, &scheme, self.allowance, &Unwatched).ok()
        };
        let again = || self.scheme.read().and_then(again).expect("it made a plan before");
        self.plan.clone().unwrap_or_else(|| again().into())
    }

    fn run_and_back(
        &self,
        work: &Assignment,
        journal: &Journal,
        receipt: &mut Receipt,
    ) -> Result<Vec<BigUint>, Error> {
        let mut all = Vec::new();
        let mut done = |units, sums: Vec<BigUint>| {
            add_sums(&mut all, &sums);
            journal.save_pass(units, sums)
        };
        let limits = work.budget.limits();
        let tally = journal.attend(receipt, |_, watcher| {
            self.plan().count_by_edge(work.units, self.tallied.clone(), limits, watcher, &mut done)
        })?;
        book(tally, receipt);
        Ok(all)
    }
}

pub(super) fn plan(job: &Job, planning: &Planning) -> Result<Box<dyn Plan>, Error> {
    resumed_or(job, planning, |problem| {
        frontier::Plan::within(problem, planning.allowance(), planning.watcher)
    })
}

/// A sweep by the scheme that the folder has work on, or else by a `fresh` plan.
fn resumed_or(
    job: &Job,
    planning: &Planning,
    fresh: impl FnOnce(&frontier::Problem) -> Result<frontier::Plan, frontier::Error>,
) -> Result<Box<dyn Plan>, Error> {
    let problem = problem(job);
    let graph = job.fingerprint();
    let saved = planning.folder().into_iter().flat_map(|it| it.saved(&job.label, Engine::Frontier));
    for split in saved.map(|saved| &saved.split).filter(|split| split.graph == graph) {
        let shelf = planning.storage.and_then(|storage| storage.kept_files(split));
        let (Some(scheme), Some(shelf)) = (split.scheme.read(), shelf) else { continue };
        let (allowance, watcher) = (planning.allowance(), planning.watcher);
        match frontier::Plan::from_shelf(&problem, &scheme, &shelf, allowance, watcher) {
            Ok(plan) if plan.units() == split.units => {
                return Ok(Sweep::boxed(job, problem, plan, split.scheme.clone(), planning));
            }
            Ok(_) | Err(frontier::Error::Unfit(_) | frontier::Error::TooWide { .. }) => {}
            Err(error) => return Err(planning.failure(error)),
        }
    }
    let plan = fresh(&problem).map_err(|error| planning.failure(error))?;
    let scheme = Scheme::new(plan.scheme());
    Ok(Sweep::boxed(job, problem, plan, scheme, planning))
}

pub(super) fn problem(job: &Job) -> frontier::Problem {
    let mut problem = frontier::Problem::new(job.graph.clone());
    problem.hub = job.hub;
    problem.odd_edges.clone_from(&job.odd_edges);
    problem.symmetries.clone_from(&job.symmetries);
    problem.orders.clone_from(&job.orders);
    problem.crossing_free = job.crossing_free;
    problem.modulus = job.modulus;
    problem
}

/// The cost of a sweep within a budget or, if it cannot fit, in the memory that it needs.
pub(super) fn cost(
    budget: &Budget,
    forecast: impl Fn(Limits) -> Result<Forecast, frontier::Error>,
) -> Result<Cost, Error> {
    let mut memory = budget.memory;
    loop {
        match forecast(Budget { memory, ..*budget }.limits()) {
            Ok(Forecast { cpu_seconds, memory: used, disk, slices, .. }) => {
                let used = used.saturating_add(budget.held);
                let memory = if memory > budget.memory { memory.max(used) } else { used };
                return Ok(Cost { cpu_seconds, memory, disk, slices });
            }
            // A larger budget buys larger buffers too, so the bare need would fall short again.
            Err(frontier::Error::Memory { needed }) if memory < Budget::AMPLE.memory => {
                memory = needed.saturating_add(budget.held).max(memory).min(Budget::AMPLE.memory)
                    / 4
                    * 5
                    + 4;
            }
            Err(error) => return Err(budget.failure(error)),
        }
    }
}

/// Puts a sweep's work on the receipt, and gives its one sum.
pub(super) fn book(tally: frontier::Tally, receipt: &mut Receipt) -> Vec<BigUint> {
    let frontier::Tally { states, slices, peak_disk, resumed, .. } = tally;
    receipt.add(&Receipt { states, slices, peak_disk, resumed, ..Receipt::default() });
    vec![tally.count]
}

/// Has a sweep do a part of a stage.
pub(super) fn run_part(
    StagePart { stage, part }: StagePart,
    work: &Assignment,
    receipt: &mut Receipt,
    count: impl FnOnce(frontier::Part, &dyn frontier::Shelf) -> Result<frontier::Tally, frontier::Error>,
) -> Result<PartEnd, Error> {
    let files = work.files.expect("parts have a checkpoint folder");
    match count(frontier::Part { stage, index: part.index(), of: part.of() }, files) {
        Ok(tally) => drop(book(tally, receipt)),
        Err(frontier::Error::Part(PartFault::Repeated)) => receipt.resumed = true,
        Err(frontier::Error::Part(PartFault::NoSuchStage { stages })) => {
            return Ok(PartEnd::NoSuchStage(stages));
        }
        Err(error) => return Err(work.failure(error)),
    }
    Ok(PartEnd::Done)
}

impl Plan for Sweep {
    fn units(&self) -> u64 {
        self.units
    }

    fn scheme(&self) -> Scheme {
        self.scheme.clone()
    }

    fn layout(&self) -> String {
        self.layout.clone()
    }

    fn shard(&self, shard: Shard) -> Range<u64> {
        self.plan().shard(shard.index(), shard.of())
    }

    fn put_away(&mut self) -> bool {
        self.plan.take().is_some()
    }

    fn cost(
        &self,
        units: &[Range<u64>],
        budget: &Budget,
        watcher: &dyn Watcher,
    ) -> Result<Cost, Error> {
        let plan = self.plan();
        cost(budget, |limits| match self.tallied.is_empty() {
            true => plan.forecast(units, limits, watcher),
            false => plan.forecast_by_edge(units, limits, watcher),
        })
    }

    fn run(
        &self,
        work: &Assignment,
        receipt: &mut Receipt,
        _: Rows,
    ) -> Result<Vec<BigUint>, Error> {
        let journal = Journal::new(work);
        if !self.tallied.is_empty() {
            return self.run_and_back(work, &journal, receipt);
        }
        let tally = journal.attend(receipt, |layers, watcher| {
            self.plan().count(work.units, work.budget.limits(), layers, watcher)
        })?;
        Ok(book(tally, receipt))
    }

    fn counted(&self, sums: &[BigUint]) -> Result<Counted, Error> {
        Ok(Counted::of_sums(sums, self.tallied.len()))
    }

    fn stages(&self, budget: &Budget) -> u64 {
        if self.tallied.is_empty() { self.plan().stages(budget.limits()) } else { 1 }
    }

    fn run_part(
        &self,
        part: StagePart,
        work: &Assignment,
        receipt: &mut Receipt,
    ) -> Result<PartEnd, Error> {
        if !self.tallied.is_empty() {
            return Ok(PartEnd::AsShard);
        }
        run_part(part, work, receipt, |part, shelf| {
            self.plan().count_part(part, work.budget.limits(), shelf, work.watcher)
        })
    }

    fn alternative(&self, job: &mut Job, planning: &Planning) -> Result<Box<dyn Plan>, Error> {
        resumed_or(job, planning, |_| self.plan().alternative(planning.watcher))
    }

    fn reordered(&self, job: &mut Job, planning: &Planning) -> Result<Box<dyn Plan>, Error> {
        resumed_or(job, planning, |_| self.plan().reordered(planning.watcher))
    }

    fn draw(
        &self,
        how_many: usize,
        seed: u64,
        work: &Assignment,
    ) -> Result<Vec<Vec<usize>>, Error> {
        let cycles = self.plan().sample(how_many, seed, work.budget.limits(), work.watcher);
        cycles.map_err(|error| work.budget.failure(error))
    }
}

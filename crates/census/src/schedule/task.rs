//! A job with an engine's plan for it.

use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use knights_board::Watcher;
use knights_dfs as dfs;
use knights_frontier as frontier;
use num_bigint::BigUint;
use serde_json::{Value, json};

use crate::engines::journal::{Journal, UnitLog};
use crate::reduce::job::{Counted, Job, add_sums};
use crate::schedule::budget::{Budget, Cost, TRY_ESTIMATE, sweep_error};
use crate::store::{Folder, Split};
use crate::{Engine, Error, Receipt, Shard};

/// The most vertices that the search takes on.
const MAX_SEARCHED: usize = 1 << 12;
/// What the process needs beside a search, which itself needs next to nothing.
const SEARCH_MEMORY: u64 = 8 << 20;
/// A state of the plain sweep in its hash map, with room for the map to grow.
const PLAIN_STATE_BYTES: u64 = 256;
/// The plain sweep has no model of its own. It is taken to be this much slower than the other.
const PLAIN_SLOWDOWN: f64 = 100.0;

enum Plan {
    Search(Box<dfs::Plan>),
    Sweep(Box<frontier::Plan>),
    Plain,
}

pub(crate) struct Task {
    pub(crate) job: Job,
    plan: Plan,
    pub(crate) split: Split,
    /// The units that this run answers for.
    pub(crate) units: Range<u64>,
    /// Those of them that no checkpoint has.
    unfinished: Vec<Range<u64>>,
    /// The cost of the unfinished units.
    pub(crate) cost: Cost,
    /// The time of the whole job, for engines that predict nothing else.
    whole_seconds: f64,
}

impl Task {
    pub(crate) fn search(job: Job) -> Result<Task, Error> {
        if job.problem.graph.vertex_count() > MAX_SEARCHED + 1 {
            return Err(Error::TooLarge(format!(
                "the dfs engine counts boards of up to {MAX_SEARCHED} squares; \
                 try --engine frontier; {TRY_ESTIMATE}"
            )));
        }
        let plan = Box::new(dfs::Plan::new(&job.search_problem()));
        let (units, seconds) = (plan.units(), plan.forecast().cpu_seconds);
        let split = search_split(&job, &plan);
        Ok(Task::new(job, Plan::Search(plan), split, units, seconds))
    }

    /// Very roughly, the seconds that a search would take.
    pub(crate) fn glance_at_search(job: &Job) -> f64 {
        if job.problem.graph.vertex_count() > MAX_SEARCHED + 1 {
            return f64::INFINITY;
        }
        dfs::Plan::glance(&job.search_problem()).cpu_seconds
    }

    /// A sweep by the scheme that the folder has work on, or else by a `fresh` plan.
    pub(crate) fn sweep(
        job: Job,
        folder: Option<&Folder>,
        fresh: impl FnOnce(&Job) -> Result<frontier::Plan, frontier::Error>,
    ) -> Result<Task, Error> {
        let graph = job.fingerprint();
        let saved =
            folder.into_iter().flat_map(|folder| folder.saved(&job.label, Engine::Frontier));
        let resumed = saved.filter(|saved| saved.split.graph == graph).find_map(|saved| {
            let scheme = serde_json::from_value(saved.split.scheme.clone()).ok()?;
            let plan = frontier::Plan::from_scheme(&job.problem, &scheme).ok()?;
            (plan.units() == saved.split.units).then(|| (plan, saved.split.scheme.clone()))
        });
        let (plan, scheme) = match resumed {
            Some(found) => found,
            None => {
                let plan = fresh(&job).map_err(sweep_error)?;
                let scheme = json!(plan.scheme());
                (plan, scheme)
            }
        };
        let units = plan.units();
        let split = split(&job, Engine::Frontier, units, scheme);
        Ok(Task::new(job, Plan::Sweep(Box::new(plan)), split, units, 0.0))
    }

    pub(crate) fn plain(job: Job, watcher: &dyn Watcher) -> Result<Task, Error> {
        let mut model = Task::sweep(job, None, |job| frontier::Plan::new(&job.problem, watcher))?;
        model.predict(&Budget::ample())?;
        let split = split(&model.job, Engine::Plain, 1, Value::Null);
        Ok(Task::new(model.job, Plan::Plain, split, 1, model.cost.cpu_seconds * PLAIN_SLOWDOWN))
    }

    fn new(job: Job, plan: Plan, split: Split, units: u64, whole_seconds: f64) -> Task {
        let unfinished = Vec::from_iter((units > 0).then_some(0..units));
        Task { job, plan, split, units: 0..units, unfinished, cost: Cost::default(), whole_seconds }
    }

    pub(crate) fn sweep_plan(&self) -> Option<&frontier::Plan> {
        if let Plan::Sweep(plan) = &self.plan { Some(plan) } else { None }
    }

    /// Keeps to one shard, and leaves out what the folder has. The cost must be predicted anew.
    pub(crate) fn narrow(&mut self, shard: Option<Shard>, folder: Option<&Folder>) {
        self.units = match (&self.plan, shard) {
            (Plan::Search(plan), Some(shard)) => plan.shard(shard.index(), shard.of()),
            (Plan::Sweep(plan), Some(shard)) => plan.shard(shard.index(), shard.of()),
            _ => 0..self.split.units,
        };
        self.unfinished = match folder.and_then(|folder| folder.saved_on(&self.split)) {
            Some(saved) => saved.unfinished(self.units.clone()),
            None => Vec::from_iter(Some(self.units.clone()).filter(|units| !units.is_empty())),
        };
    }

    pub(crate) fn predict(&mut self, budget: &Budget) -> Result<(), Error> {
        self.cost = match &self.plan {
            _ if self.unfinished.is_empty() => Cost::default(),
            Plan::Sweep(plan) => {
                budget.sweep_cost(|limits| plan.forecast(&self.unfinished, limits))?
            }
            Plan::Search(_) | Plan::Plain => {
                let left: u64 = self.unfinished.iter().map(|run| run.end - run.start).sum();
                let cpu_seconds = self.whole_seconds * left as f64 / self.split.units as f64;
                Cost { cpu_seconds, memory: SEARCH_MEMORY, slices: 0 }
            }
        };
        Ok(())
    }

    pub(crate) fn describe(&self) -> String {
        format!("{}: {}", self.job.label, self.layout())
    }

    pub(crate) fn layout(&self) -> String {
        match &self.plan {
            Plan::Search(plan) => format!("a search in {} units", plan.units()),
            Plan::Sweep(plan) => plan.summary().to_string(),
            Plan::Plain => "a sweep over a hash map".to_owned(),
        }
    }

    /// The sums over this run's units, saved ones included.
    pub(crate) fn run(
        &self,
        budget: &Budget,
        folder: Option<&Folder>,
        watcher: &dyn Watcher,
        receipt: &mut Receipt,
    ) -> Result<Vec<BigUint>, Error> {
        watcher.check()?;
        let mut sums = Vec::new();
        if let Some(saved) = folder.and_then(|folder| folder.saved_on(&self.split)) {
            sums.clone_from(&saved.sums);
            receipt.resumed |= !sums.is_empty();
            receipt.earlier_cpu_seconds += saved.cpu_seconds;
        }
        if self.unfinished.is_empty() {
            return Ok(sums);
        }
        let tally = match (&self.plan, folder) {
            (Plan::Search(plan), _) => {
                let tally = self.run_search(plan, folder, watcher)?;
                receipt.nodes = receipt.nodes.saturating_add(tally.nodes);
                add_sums(&mut sums, &[vec![tally.directed], tally.ends].concat());
                return Ok(sums);
            }
            (Plan::Sweep(plan), Some(folder)) => {
                let journal = Journal::new(folder, &self.split, watcher);
                let tally = journal.attend(|journal| {
                    plan.count(&self.unfinished, budget.limits(), journal, watcher)
                });
                receipt.resumed |= journal.resumed.get();
                tally?
            }
            (Plan::Sweep(plan), None) => plan
                .count(&self.unfinished, budget.limits(), &mut (), watcher)
                .map_err(sweep_error)?,
            (Plan::Plain, _) => {
                let states =
                    usize::try_from(budget.memory / PLAIN_STATE_BYTES).unwrap_or(usize::MAX);
                frontier::count_plainly(&self.job.problem, states, watcher).map_err(sweep_error)?
            }
        };
        receipt.add(&Receipt { states: tally.states, slices: tally.slices, ..Receipt::default() });
        add_sums(&mut sums, &[tally.count]);
        Ok(sums)
    }

    fn run_search(
        &self,
        plan: &dfs::Plan,
        folder: Option<&Folder>,
        watcher: &dyn Watcher,
    ) -> Result<dfs::Tally, Error> {
        let Some(folder) = folder else { return Ok(plan.count(&self.unfinished, watcher)?) };
        let log = Mutex::new(UnitLog::new(folder, &self.split, watcher));
        let outcome = plan.count_each(&self.unfinished, watcher, &|unit, tally| {
            log.lock().unwrap_or_else(PoisonError::into_inner).add(unit, tally)
        });
        match (outcome, log.into_inner().unwrap_or_else(PoisonError::into_inner).finish()) {
            (Err(_), Some(failure)) => Err(failure),
            (outcome, failure) => {
                failure.inspect(|failure| watcher.warn(&failure.to_string()));
                Ok(outcome?)
            }
        }
    }

    /// The job's result, from the sums over all its units.
    pub(crate) fn counted(&self, sums: &[BigUint]) -> Result<Counted, Error> {
        match &self.plan {
            Plan::Search(plan) => self.job.searched(sums, Some(plan)),
            _ => Ok(Counted { cycles: sums.iter().sum(), by_end: None }),
        }
    }
}

pub(crate) fn search_split(job: &Job, plan: &dfs::Plan) -> Split {
    split(job, Engine::Dfs, plan.units(), json!({"version": dfs::SPLIT_VERSION}))
}

pub(crate) fn split(job: &Job, engine: Engine, units: u64, scheme: Value) -> Split {
    let (graph, engine) = (job.fingerprint(), engine.to_string());
    Split { job: job.label.clone(), graph, engine, units, scheme }
}

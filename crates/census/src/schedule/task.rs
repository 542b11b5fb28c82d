//! A job with an engine's plan for it.

use std::ops::Range;

use knights_board::Watcher;

use crate::engines::{self, Plan, Planning};
use crate::model::budget::{Budget, Cost};
use crate::reduce::Job;
use crate::store::{Folder, Split};
use crate::{Engine, Error, Shard};

/// A plan holds its steps, and sets of patterns that are a small share of what its count needs.
const PLAN_BYTES_A_VERTEX: u64 = 800;
const PLAN_SHARE: u64 = 32;
const ALLOWED_FOR: u64 = 1 << 20;
/// Plans that wait their turn may take one part in this many of the budget.
pub(super) const WAITING_SHARE: u64 = 8;

pub(crate) struct PlannedJob {
    pub(crate) job: Job,
    pub(crate) plan: Box<dyn Plan>,
    pub(crate) split: Split,
    /// The units that this run answers for.
    pub(crate) units: Range<u64>,
    /// Those of them that no checkpoint has.
    pub(super) unfinished: Vec<Range<u64>>,
    /// The cost of the unfinished units.
    pub(super) cost: Cost,
    /// How many times as long as a count the work takes.
    pub(super) effort: f64,
    is_put_away: bool,
}

impl PlannedJob {
    pub(super) fn new(job: Job, engine: Engine, planning: &Planning) -> Result<PlannedJob, Error> {
        let plan = engines::plan(&job, engine, planning)?;
        Ok(PlannedJob::by(job, engine, plan))
    }

    pub(super) fn by(job: Job, engine: Engine, plan: Box<dyn Plan>) -> PlannedJob {
        let split = Split {
            job: job.label.clone(),
            graph: job.fingerprint(),
            engine: engine.to_string(),
            units: plan.units(),
            scheme: plan.scheme(),
        };
        let units = 0..split.units;
        let unfinished = Vec::from_iter(Some(units.clone()).filter(|units| !units.is_empty()));
        PlannedJob {
            job,
            plan,
            split,
            units,
            unfinished,
            cost: Cost::default(),
            effort: 1.0,
            is_put_away: false,
        }
    }

    /// Keeps to some units, and leaves out what the folder has. The cost must be predicted anew.
    pub(super) fn restrict(&mut self, units: Range<u64>, folder: Option<&Folder>) {
        self.units = units;
        self.unfinished = match folder.and_then(|folder| folder.saved_on(&self.split)) {
            Some(saved) => saved.unfinished(self.units.clone()),
            None => Vec::from_iter(Some(self.units.clone()).filter(|units| !units.is_empty())),
        };
    }

    pub(super) fn predict(&mut self, budget: &Budget, watcher: &dyn Watcher) -> Result<(), Error> {
        self.cost = Cost::default();
        if !self.unfinished.is_empty() {
            self.cost = self.plan.cost(&self.unfinished, budget, watcher)?;
            self.cost.cpu_seconds *= self.effort;
        }
        Ok(())
    }

    /// About the memory that it holds while another task runs.
    fn bytes(&self) -> u64 {
        self.job.bytes() + if self.is_put_away { 0 } else { self.plan_bytes() }
    }

    fn plan_bytes(&self) -> u64 {
        PLAN_BYTES_A_VERTEX * self.job.graph.vertex_count() as u64 + self.cost.memory / PLAN_SHARE
    }

    /// Keeps the plan if it fits in `spare`, which it then takes from, and else puts it away.
    pub(super) fn keep_within(&mut self, spare: &mut u64) {
        match spare.checked_sub(self.plan_bytes()) {
            Some(left) if !self.is_put_away => *spare = left,
            _ => self.is_put_away |= self.plan.put_away(),
        }
    }

    pub(super) fn describe(&self) -> String {
        format!("{}: {}", self.job.label, self.plan.layout())
    }
}

/// Jobs planned for one engine.
pub(super) struct Route {
    pub(super) engine: Engine,
    pub(super) tasks: Vec<PlannedJob>,
}

impl Route {
    pub(super) fn cost(&self) -> Cost {
        self.tasks.iter().map(|task| task.cost).sum()
    }
}

/// A route to some counts and, if they are to be checked, a second.
pub(super) struct Routes {
    pub(super) first: Route,
    pub(super) second: Option<Route>,
}

/// All the work for one answer.
pub(crate) struct Schedule {
    /// The symmetry terms, a job each.
    pub(super) terms: Vec<Routes>,
    pub(super) main: Routes,
    pub(super) budget: Budget,
}

impl Schedule {
    pub(super) fn engine(&self) -> Engine {
        self.main.first.engine
    }

    pub(super) fn routes(&self) -> impl Iterator<Item = &Route> {
        let all = self.terms.iter().chain([&self.main]);
        all.flat_map(|routes| [&routes.first].into_iter().chain(&routes.second))
    }

    pub(crate) fn tasks(&self) -> impl Iterator<Item = &PlannedJob> {
        self.routes().flat_map(|route| &route.tasks)
    }

    pub(super) fn tasks_mut(&mut self) -> impl Iterator<Item = &mut PlannedJob> {
        let all = self.terms.iter_mut().chain([&mut self.main]);
        let routes =
            all.flat_map(|routes| [&mut routes.first].into_iter().chain(&mut routes.second));
        routes.flat_map(|route| &mut route.tasks)
    }

    /// Each task of a first route, and the one that checks a shard of it.
    pub(crate) fn shard_tasks(&self) -> impl Iterator<Item = (&PlannedJob, Option<&PlannedJob>)> {
        self.terms.iter().chain([&self.main]).flat_map(|Routes { first, second }| {
            let check = |at: usize| second.as_ref().map(|second| &second.tasks[at]);
            first.tasks.iter().enumerate().map(move |(at, task)| (task, check(at)))
        })
    }

    /// Keeps to one shard, and leaves out what the folder has.
    pub(super) fn restrict(&mut self, shard: Option<Shard>, folder: Option<&Folder>) {
        let Some(shard) = shard else {
            return self.tasks_mut().for_each(|task| task.restrict(0..task.split.units, folder));
        };
        for Routes { first, second } in self.terms.iter_mut().chain([&mut self.main]) {
            first.tasks.iter_mut().for_each(|task| task.restrict(task.plan.shard(shard), folder));
            // Another order predicts other work, and so would end its own shards elsewhere.
            let checks = second.iter_mut().flat_map(|second| &mut second.tasks);
            checks.zip(&first.tasks).for_each(|(it, task)| it.restrict(task.units.clone(), folder));
        }
    }

    pub(super) fn cost(&self) -> Cost {
        self.routes().map(Route::cost).sum()
    }

    /// The cost under another budget.
    pub(super) fn cost_within(
        &self,
        budget: &Budget,
        watcher: &dyn Watcher,
    ) -> Result<Cost, Error> {
        let left = self.tasks().filter(|task| !task.unfinished.is_empty());
        left.map(|task| task.plan.cost(&task.unfinished, budget, watcher)).sum()
    }

    /// Jobs go through their stages side by side.
    pub(super) fn stages(&self) -> u64 {
        self.tasks().map(|task| task.plan.stages(&self.budget)).fold(1, u64::max)
    }

    /// Takes the memory of the tasks that wait, and `more`, out of the budget of the one that runs.
    pub(super) fn hold(&mut self, more: u64, watcher: &dyn Watcher) -> Result<(), Error> {
        let mut held = more;
        if self.tasks().nth(1).is_some() {
            // Plans can be made again, so keeping them must not be what passes the budget.
            let left = self.budget.memory.checked_sub(self.cost().memory).unwrap_or(u64::MAX);
            let mut spare = left.min(self.budget.memory / WAITING_SHARE);
            self.tasks_mut().for_each(|task| task.keep_within(&mut spare));
            held += self.tasks().map(PlannedJob::bytes).sum::<u64>();
        } else {
            held += self.tasks().map(|task| task.job.bytes()).sum::<u64>();
        }
        // Engines allow for a little, and a new prediction can take seconds.
        let held = held.saturating_sub(ALLOWED_FOR);
        self.budget.held += held;
        let budget = self.budget;
        self.tasks_mut().filter(|_| held > 0).try_for_each(|task| {
            task.cost.memory = task.cost.memory.saturating_add(held);
            if task.cost.memory <= budget.memory { Ok(()) } else { task.predict(&budget, watcher) }
        })
    }

    pub(super) fn predict(&mut self, budget: Budget, watcher: &dyn Watcher) -> Result<(), Error> {
        self.tasks_mut().try_for_each(|task| task.predict(&budget, watcher))
    }
}

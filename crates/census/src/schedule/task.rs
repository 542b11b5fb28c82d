//! A job with an engine's plan for it.

use std::ops::Range;

use crate::engines::{self, Plan, Planning};
use crate::model::budget::{Budget, Cost};
use crate::reduce::Job;
use crate::store::{Folder, Split};
use crate::{Engine, Error, Shard};

pub(crate) struct Task {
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
}

impl Task {
    pub(super) fn new(job: Job, engine: Engine, planning: &Planning) -> Result<Task, Error> {
        let plan = engines::plan(&job, engine, planning)?;
        Ok(Task::by(job, engine, plan))
    }

    pub(super) fn by(job: Job, engine: Engine, plan: Box<dyn Plan>) -> Task {
        let split = Split {
            job: job.label.clone(),
            graph: job.fingerprint(),
            engine: engine.to_string(),
            units: plan.units(),
            scheme: plan.scheme(),
        };
        let units = 0..split.units;
        let unfinished = Vec::from_iter(Some(units.clone()).filter(|units| !units.is_empty()));
        Task { job, plan, split, units, unfinished, cost: Cost::default(), effort: 1.0 }
    }

    /// Keeps to one shard, and leaves out what the folder has. The cost must be predicted anew.
    pub(super) fn restrict(&mut self, shard: Option<Shard>, folder: Option<&Folder>) {
        self.units = shard.map_or(0..self.split.units, |shard| self.plan.shard(shard));
        self.unfinished = match folder.and_then(|folder| folder.saved_on(&self.split)) {
            Some(saved) => saved.unfinished(self.units.clone()),
            None => Vec::from_iter(Some(self.units.clone()).filter(|units| !units.is_empty())),
        };
    }

    pub(super) fn predict(&mut self, budget: &Budget) -> Result<(), Error> {
        self.cost = Cost::default();
        if !self.unfinished.is_empty() {
            self.cost = self.plan.cost(&self.unfinished, budget)?;
            self.cost.cpu_seconds *= self.effort;
        }
        Ok(())
    }

    pub(super) fn describe(&self) -> String {
        format!("{}: {}", self.job.label, self.plan.layout())
    }
}

/// Jobs planned for one engine.
pub(super) struct Route {
    pub(super) engine: Engine,
    pub(super) tasks: Vec<Task>,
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

    pub(crate) fn tasks(&self) -> impl Iterator<Item = &Task> {
        self.routes().flat_map(|route| &route.tasks)
    }

    pub(super) fn tasks_mut(&mut self) -> impl Iterator<Item = &mut Task> {
        let all = self.terms.iter_mut().chain([&mut self.main]);
        let routes =
            all.flat_map(|routes| [&mut routes.first].into_iter().chain(&mut routes.second));
        routes.flat_map(|route| &mut route.tasks)
    }

    pub(super) fn cost(&self) -> Cost {
        self.routes().map(Route::cost).sum()
    }

    pub(super) fn predict(&mut self, budget: Budget) -> Result<(), Error> {
        self.tasks_mut().try_for_each(|task| task.predict(&budget))
    }
}

//! Chooses the engine for some jobs, and a second route to check it by.

use super::task::{PlannedJob, Route};
use crate::engines::{Plan, Planning, glance_at_search};
use crate::model::budget::Budget;
use crate::model::refusal::HOPELESS_SECONDS;
use crate::reduce::Job;
use crate::{Cause, Engine, Error, Refusal};

/// The search is asked first on up to this many squares, if at a glance it takes up to these
/// seconds. Dividing a longer search into units costs more than a whole sweep of so small a graph.
const FEW_SQUARES: usize = 26;
const BRIEF_SEARCH_SECONDS: f64 = 1e-4;
/// Work this short is done without asking the other engine, whose plan would cost as much.
const NEGLIGIBLE_SECONDS: f64 = 0.02;
/// The search is not planned in full if, at a glance, it takes this many times as long as the sweep.
const OUTRUN_RATIO: f64 = 100.0;
/// The search stands in for a sweep that does not fit in memory only if it takes up to this many
/// seconds, or this many times as long. Past that, the user is better told what the sweep needs.
const DETOUR_SECONDS: f64 = 60.0;
const DETOUR_RATIO: f64 = 10.0;
/// A sample is drawn by a sweep if that takes up to this long, whatever a search would take.
const NEGLIGIBLE_SAMPLING_SECONDS: f64 = 1.0;
/// How much longer than a count a sample takes: by sweeping, and by listing every tour.
const SWEEP_EFFORT: f64 = 3.0;
const LISTING_EFFORT: f64 = 50.0;
/// The other engine checks a count if it takes up to this many seconds, or this many times as long.
pub(crate) const CHECK_SECONDS: f64 = 20.0;
const CHECK_RATIO: f64 = 4.0;
/// Goes before the label of a job that is done again.
const CHECK: &str = "check of ";

/// The jobs that some question needs, which depend on the engine.
pub(crate) type Jobs<'a> = &'a dyn Fn(Engine) -> Result<Vec<Job>, Error>;

/// What plans are wanted for.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Purpose {
    Count,
    /// Even work that is plainly past the budget is planned in full.
    Predict,
    Sample,
}

#[derive(Clone, Copy)]
pub(super) struct Chooser<'a> {
    pub(super) engine: Engine,
    pub(super) purpose: Purpose,
    /// Goes before each job's label, where several counts share a folder.
    pub(super) scope: &'a str,
    /// The bytes that the plans of a route with several jobs may keep.
    pub(super) spare: u64,
    pub(super) planning: Planning<'a>,
}

impl Chooser<'_> {
    pub(super) fn first_route(&self, jobs: Jobs, squares: usize) -> Result<Route, Error> {
        if self.engine != Engine::Auto {
            return self.route(jobs, self.engine, "");
        }
        let sampling = self.purpose == Purpose::Sample;
        let negligible = if sampling { NEGLIGIBLE_SAMPLING_SECONDS } else { NEGLIGIBLE_SECONDS };
        let mut engines = [Engine::Frontier, Engine::Dfs];
        // Shards take no glance, so that they choose as those of other releases do.
        let is_brief = || self.planning.budget.durable || glance(jobs) <= BRIEF_SEARCH_SECONDS;
        if squares <= FEW_SQUARES && !sampling && is_brief() {
            engines.reverse();
        }
        if let Some(engine) = engines.into_iter().find(|&engine| self.has_begun(jobs, engine)) {
            return self.route(jobs, engine, "");
        }
        let mut routes = Vec::new();
        let mut sweep_refusal = None;
        for engine in engines {
            match self.route(jobs, engine, "") {
                Ok(route) if self.affords(&route, negligible) => return Ok(route),
                Ok(route) if self.outruns_search(&route, jobs) => return Ok(route),
                Ok(route) => routes.push(route),
                // Jobs too large to plan must not sway the choice, which all shards have to share.
                Err(Error::Refused(why)) if self.depends_on_memory(&why) => return Err(why.into()),
                Err(Error::Refused(why)) if engine == Engine::Frontier => sweep_refusal = Some(why),
                Err(Error::Refused(_)) => {}
                Err(error) => return Err(error),
            }
        }
        // That the board is too wide to sweep says more than how long a hopeless search would take.
        let longest = match sweep_refusal.as_ref().map(|why| why.cause) {
            None => f64::INFINITY,
            Some(Cause::Planning { .. }) => DETOUR_SECONDS,
            Some(Cause::Time { cpu_seconds, .. }) => cpu_seconds.min(HOPELESS_SECONDS),
            Some(_) => HOPELESS_SECONDS,
        };
        routes.retain(|route| route.cost().cpu_seconds <= longest);
        let seconds = |route: &Route| match route.cost() {
            cost if cost.memory <= self.planning.budget.memory => cost.cpu_seconds,
            cost => (cost.cpu_seconds * DETOUR_RATIO).max(DETOUR_SECONDS),
        };
        let best = routes.into_iter().min_by(|a, b| seconds(a).total_cmp(&seconds(b)));
        Ok(best.ok_or(sweep_refusal.unwrap_or(Cause::Unplannable.into()))?)
    }

    /// Whether a refusal came from the real memory, where the choice is not meant to heed that.
    fn depends_on_memory(&self, why: &Refusal) -> bool {
        match why.cause {
            Cause::Memory { .. } => why.engine.is_none(),
            Cause::Planning { .. } => self.planning.memory < self.planning.budget.memory,
            _ => false,
        }
    }

    /// The other engine where it reaches, and else the same one with other intermediate data.
    pub(super) fn second_route(&self, jobs: Jobs, first: &Route) -> Result<Route, Error> {
        let seconds = CHECK_SECONDS.max(CHECK_RATIO * first.cost().cpu_seconds);
        // Only a sweep passes the rows of a table.
        let is_table = first.tasks.iter().any(|task| task.job.prefixes.is_some());
        let others = [Engine::Dfs, Engine::Frontier].into_iter();
        for other in others.filter(|&other| other != first.engine && !is_table) {
            match self.route(jobs, other, CHECK) {
                Ok(route) if self.affords(&route, seconds) => return Ok(route),
                Ok(_) | Err(Error::Refused(_)) => {}
                Err(error) => return Err(error),
            }
        }
        if first.engine == Engine::Plain {
            return self.route(jobs, Engine::Frontier, CHECK);
        }
        self.again(first, |plan, job| plan.alternative(job, &self.planning))
    }

    /// A second route with the units of the first, so that one shard of each can be compared.
    pub(super) fn reordered_route(&self, first: &Route) -> Result<Route, Error> {
        self.again(first, |plan, job| plan.reordered(job, &self.planning))
    }

    fn again(
        &self,
        first: &Route,
        replan: impl Fn(&dyn Plan, &mut Job) -> Result<Box<dyn Plan>, Error>,
    ) -> Result<Route, Error> {
        let again = |task: &PlannedJob| {
            let mut job = Job { label: format!("{CHECK}{}", task.job.label), ..task.job.clone() };
            let plan = replan(&*task.plan, &mut job)?;
            self.predicted(PlannedJob::by(job, first.engine, plan), first.engine)
        };
        self.gather(first.engine, first.tasks.iter().map(again))
    }

    fn route(&self, jobs: Jobs, engine: Engine, role: &str) -> Result<Route, Error> {
        let plan = |job: Job| {
            self.planning.watcher.check()?;
            let job = Job { label: format!("{role}{}{}", self.scope, job.label), ..job };
            self.predicted(PlannedJob::new(job, engine, &self.planning)?, engine)
        };
        self.gather(engine, jobs(engine)?.into_iter().map(plan))
    }

    fn gather(
        &self,
        engine: Engine,
        planned: impl ExactSizeIterator<Item = Result<PlannedJob, Error>>,
    ) -> Result<Route, Error> {
        let mut spare = if planned.len() > 1 { self.spare } else { u64::MAX };
        let (jobs, mut route) = (planned.len(), Route { engine, tasks: Vec::new() });
        let mut seconds = 0.0;
        for task in planned {
            let mut task = task?;
            task.keep_within(&mut spare);
            // Where memory is short, that is the obstacle to name.
            if task.cost.memory <= self.planning.budget.memory {
                seconds += task.cost.cpu_seconds;
            }
            route.tasks.push(task);
            self.refuse_early(engine, seconds, route.tasks.len(), jobs)?;
        }
        Ok(route)
    }

    /// Each job can take a second to plan, so the rest are spared once the first are past the limit.
    fn refuse_early(
        &self,
        engine: Engine,
        seconds: f64,
        planned: usize,
        jobs: usize,
    ) -> Result<(), Refusal> {
        let Budget { cpu_seconds: limit, durable, .. } = self.planning.budget;
        // A checkpoint may have most of the work already.
        if planned == jobs || seconds <= limit || durable || self.purpose == Purpose::Predict {
            return Ok(());
        }
        let cpu_seconds = seconds * jobs as f64 / planned as f64;
        Err(Cause::Time { cpu_seconds, limit, rough: true }.met_by(engine))
    }

    fn predicted(&self, mut task: PlannedJob, engine: Engine) -> Result<PlannedJob, Error> {
        if self.purpose == Purpose::Sample && task.job.sieve.is_none() {
            task.effort = if engine == Engine::Dfs { LISTING_EFFORT } else { SWEEP_EFFORT };
        }
        task.predict(&self.planning.budget, self.planning.watcher).map(|()| task)
    }

    fn affords(&self, route: &Route, seconds: f64) -> bool {
        self.planning.budget.allows(route.cost()) && route.cost().cpu_seconds <= seconds
    }

    fn outruns_search(&self, route: &Route, jobs: Jobs) -> bool {
        route.engine == Engine::Frontier && self.affords(route, glance(jobs) / OUTRUN_RATIO)
    }

    /// A count goes on with the engine that began it, whichever this budget would favour.
    fn has_begun(&self, jobs: Jobs, engine: Engine) -> bool {
        self.planning.folder().is_some_and(|folder| {
            let label = |job: &Job| format!("{}{}", self.scope, job.label);
            let begun = |job: &Job| folder.saved(&label(job), engine).next().is_some();
            jobs(engine).unwrap_or_default().iter().any(begun)
        })
    }
}

/// Very roughly, the seconds that the search would take for all the jobs.
fn glance(jobs: Jobs) -> f64 {
    jobs(Engine::Dfs).map_or(0.0, |jobs| jobs.iter().map(glance_at_search).sum())
}

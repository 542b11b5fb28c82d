//! Chooses the engine for some jobs, and a second route to check it by.

use knights_board::Watcher;
use knights_frontier::Plan;

use crate::reduce::job::Job;
use crate::schedule::budget::{Budget, Cost, HOPELESS_SECONDS, TRY_ESTIMATE};
use crate::schedule::task::Task;
use crate::store::Folder;
use crate::{Engine, Error};

/// Up to this many squares the search is asked first: its plan is then the quicker to make.
const FEW_SQUARES: usize = 26;
/// Work this short is done without asking the other engine, whose plan would cost as much.
const NEGLIGIBLE_SECONDS: f64 = 0.02;
/// The search is not planned in full if, at a glance, it takes this many times as long as the sweep.
const OUTRUN_RATIO: f64 = 100.0;
/// The search stands in for a sweep that does not fit in memory only if it takes up to this many
/// seconds, or this many times as long. Past that, the user is better told what the sweep needs.
const DETOUR_SECONDS: f64 = 60.0;
const DETOUR_RATIO: f64 = 10.0;
/// The allowance for error in a sweep's first rough estimate.
const ROUGHNESS: f64 = 2.0;
/// The other engine checks a count if it takes up to this many seconds, or this many times as long.
pub(crate) const CHECK_SECONDS: f64 = 20.0;
const CHECK_RATIO: f64 = 4.0;

/// The jobs that some question needs, which depend on the engine.
pub(crate) type Jobs<'a> = &'a dyn Fn(Engine) -> Result<Vec<Job>, Error>;

/// Jobs planned for one engine.
pub(crate) struct Stage {
    pub(crate) engine: Engine,
    pub(crate) tasks: Vec<Task>,
}

impl Stage {
    pub(crate) fn cost(&self) -> Cost {
        self.tasks.iter().map(|task| task.cost).sum()
    }
}

pub(crate) struct Planner<'a> {
    pub(crate) engine: Engine,
    pub(crate) budget: Budget,
    /// Whether to plan work that is plainly past the budget, as a prediction must.
    pub(crate) patient: bool,
    pub(crate) folder: Option<&'a Folder>,
    /// Goes before each job's label, where several counts share a folder.
    pub(crate) scope: &'a str,
    pub(crate) watcher: &'a dyn Watcher,
}

impl Planner<'_> {
    pub(crate) fn first_route(&self, jobs: Jobs, squares: usize) -> Result<Stage, Error> {
        if self.engine != Engine::Auto {
            return self.stage(jobs, self.engine, "");
        }
        let mut engines = [Engine::Frontier, Engine::Dfs];
        if squares <= FEW_SQUARES {
            engines.reverse();
        }
        if let Some(engine) = engines.into_iter().find(|&engine| self.has_begun(jobs, engine)) {
            return self.stage(jobs, engine, "");
        }
        let (mut stages, mut sweep_refusal) = (Vec::new(), None);
        for engine in engines {
            match self.stage(jobs, engine, "") {
                Ok(stage) if self.affords(&stage, NEGLIGIBLE_SECONDS) => return Ok(stage),
                Ok(stage) if self.outruns_search(&stage, jobs) => return Ok(stage),
                Ok(stage) => stages.push(stage),
                Err(error @ Error::TooLarge(_)) if engine == Engine::Frontier => {
                    sweep_refusal = Some(error);
                }
                Err(Error::TooLarge(_)) => {}
                Err(error) => return Err(error),
            }
        }
        // That the board is too wide to sweep says more than how long a hopeless search would take.
        stages.retain(|stage| {
            sweep_refusal.is_none() || stage.cost().cpu_seconds <= HOPELESS_SECONDS
        });
        let seconds = |stage: &Stage| match stage.cost() {
            cost if cost.memory <= self.budget.memory => cost.cpu_seconds,
            cost => (cost.cpu_seconds * DETOUR_RATIO).max(DETOUR_SECONDS),
        };
        let best = stages.into_iter().min_by(|a, b| seconds(a).total_cmp(&seconds(b)));
        let hopeless =
            || Error::TooLarge(format!("the board is too large to count; {TRY_ESTIMATE}"));
        best.ok_or_else(|| sweep_refusal.unwrap_or_else(hopeless))
    }

    /// The other engine where it reaches, and else the same one with other intermediate data.
    pub(crate) fn second_route(&self, jobs: Jobs, first: &Stage) -> Result<Stage, Error> {
        const CHECK: &str = "check of ";
        let seconds = CHECK_SECONDS.max(CHECK_RATIO * first.cost().cpu_seconds);
        for other in [Engine::Dfs, Engine::Frontier].into_iter().filter(|&e| e != first.engine) {
            match self.stage(jobs, other, CHECK) {
                Ok(stage) if self.affords(&stage, seconds) => return Ok(stage),
                Ok(_) | Err(Error::TooLarge(_)) => {}
                Err(error) => return Err(error),
            }
        }
        if first.engine == Engine::Plain {
            return self.stage(jobs, Engine::Frontier, CHECK);
        }
        let again = |task: &Task| {
            let job = Job { label: format!("{CHECK}{}", task.job.label), ..task.job.clone() };
            self.predicted(match task.sweep_plan() {
                Some(plan) => Task::sweep(job, self.folder, |_| plan.alternative(self.watcher))?,
                None => Task::search(Job { backwards: true, ..job })?,
            })
        };
        let tasks = first.tasks.iter().map(again).collect::<Result<_, _>>()?;
        Ok(Stage { engine: first.engine, tasks })
    }

    pub(crate) fn stage(&self, jobs: Jobs, engine: Engine, role: &str) -> Result<Stage, Error> {
        let most = if self.patient { f64::INFINITY } else { self.budget.cpu_seconds * ROUGHNESS };
        let plan = |job: Job| {
            self.watcher.check()?;
            let job = Job { label: format!("{role}{}{}", self.scope, job.label), ..job };
            self.predicted(match engine {
                Engine::Dfs => Task::search(job)?,
                Engine::Plain => Task::plain(job, self.watcher)?,
                _ => Task::sweep(job, self.folder, |job| {
                    Plan::within(&job.problem, most, self.watcher)
                })?,
            })
        };
        let tasks = jobs(engine)?.into_iter().map(plan).collect::<Result<_, _>>()?;
        Ok(Stage { engine, tasks })
    }

    fn predicted(&self, mut task: Task) -> Result<Task, Error> {
        task.predict(&self.budget).map(|()| task)
    }

    fn affords(&self, stage: &Stage, seconds: f64) -> bool {
        self.budget.allows(stage.cost()) && stage.cost().cpu_seconds <= seconds
    }

    fn outruns_search(&self, stage: &Stage, jobs: Jobs) -> bool {
        let searching = |jobs: Vec<Job>| jobs.iter().map(Task::glance_at_search).sum::<f64>();
        stage.engine == Engine::Frontier
            && self.affords(stage, jobs(Engine::Dfs).map_or(0.0, searching) / OUTRUN_RATIO)
    }

    /// A count goes on with the engine that began it, whichever this budget would favour.
    fn has_begun(&self, jobs: Jobs, engine: Engine) -> bool {
        self.folder.is_some_and(|folder| {
            let label = |job: &Job| format!("{}{}", self.scope, job.label);
            let begun = |job: &Job| folder.saved(&label(job), engine).next().is_some();
            jobs(engine).unwrap_or_default().iter().any(begun)
        })
    }
}

//! From jobs to a schedule that is predicted to fit its budget.

use knights_board::{Position, Watcher};

use super::chooser::{Chooser, Jobs, Purpose};
use super::portion::Portion;
use super::task::{PlannedJob, Routes, Schedule, WAITING_SHARE};
use super::worker::Worker;
use crate::engines::Planning;
use crate::model::budget::{Budget, Cost, graph_bytes};
use crate::model::question::check_squares;
use crate::model::refusal::{HOUR, YEAR};
use crate::reduce::Job;
use crate::store::{Folder, Storage};
use crate::{
    Cause, Engine, Error, Options, Prediction, Question, Receipt, Refusal, Shard, StagePart,
    TourGraph, WithDisk, machine,
};

/// The longest work that may start with nothing to show if it is killed.
const MAX_UNSAVED_SECONDS: f64 = 6.0 * HOUR;
/// The allowance for error in a sweep's first rough estimate.
const ROUGHNESS: f64 = 2.0;
/// With a checkpoint, a count is cut into about this many slices, each between these seconds.
const SAVED_PASSES: f64 = 16.0;
const PASS_SECONDS: (f64, f64) = (5.0, 600.0);

/// The circumstances of some work.
#[derive(Clone)]
pub(crate) struct Scheduler<'a> {
    pub(super) engine: Engine,
    pub(super) check: bool,
    pub(super) cheap_by_start: bool,
    pub(super) budget: Budget,
    pub(super) shard: Option<Shard>,
    /// The part of a stage to which the work is confined.
    pub(super) part: Option<StagePart>,
    pub(super) storage: Option<&'a Storage>,
    /// Goes before each job's label, where several counts share a folder.
    pub(super) scope: String,
    /// Whether there is a folder for layers that do not fit in memory.
    has_disk: bool,
    pub(super) watcher: &'a dyn Watcher,
}

impl<'a> Scheduler<'a> {
    pub(crate) fn new(
        options: &Options,
        memory: u64,
        shard: Option<Shard>,
        storage: Option<&'a Storage>,
        watcher: &'a dyn Watcher,
    ) -> Scheduler<'a> {
        let saves = options.checkpoint.is_some();
        let durable = saves || shard.is_some();
        let longest = if durable { YEAR } else { MAX_UNSAVED_SECONDS };
        let place = options.scratch.as_ref().or(options.checkpoint.as_ref());
        let room = |place| {
            let free = machine::free_disk(place) + storage.map_or(0, Storage::kept_bytes);
            free / 10 * 9
        };
        let budget = Budget {
            disk: place.map_or(0, |place| options.disk.unwrap_or_else(|| room(place))),
            saves,
            memory,
            held: 0,
            cpu_seconds: options.max_cpu_seconds.unwrap_or(longest),
            durable,
            pass_seconds: None,
        };
        let &Options { engine, check, cheap_by_start, .. } = options;
        let scope = String::new();
        let has_disk = place.is_some();
        Scheduler {
            engine,
            check,
            cheap_by_start,
            budget,
            shard,
            part: None,
            storage,
            scope,
            has_disk,
            watcher,
        }
    }

    pub(super) fn folder(&self) -> Option<&'a Folder> {
        self.storage?.folder.as_ref()
    }

    /// The graph of a board, unless even that would pass the budget.
    pub(crate) fn on_graph(&self, question: &Question) -> Result<TourGraph, Error> {
        check_squares(question.place.square_count(), Question::MAX_SQUARES)?;
        self.budget.admit(board_bytes(question), 0).or_else(|_| self.admit_board(question))?;
        question.on_graph(Question::MAX_SQUARES)
    }

    /// Refuses a board on which planning one job would pass the budget.
    pub(super) fn admit_board(&self, question: &Question) -> Result<(), Cause> {
        self.budget.admit(2 * board_bytes(question), question.place.square_count())
    }

    /// The budget under which plans are chosen. All shards must choose alike, and a seed must mean
    /// the same tours, on every machine.
    fn choosing_budget(&self, purpose: Purpose) -> Budget {
        match (self.shard, purpose) {
            (Some(_), _) => Budget::AMPLE,
            (_, Purpose::Sample) => {
                Budget { cpu_seconds: self.budget.cpu_seconds, ..Budget::AMPLE }
            }
            _ => self.budget,
        }
    }

    /// Chooses and plans the engine for some jobs, and another route if they are to be checked.
    pub(super) fn routes(
        &self,
        jobs: Jobs,
        squares: usize,
        engine: Engine,
        purpose: Purpose,
    ) -> Result<Routes, Error> {
        if self.shard.is_some() && self.engine == Engine::Plain {
            return Err(Error::Invalid("a shard cannot be counted by the plain engine".to_owned()));
        }
        let budget = self.choosing_budget(purpose);
        let patience = if purpose == Purpose::Predict {
            f64::INFINITY
        } else {
            budget.cpu_seconds * ROUGHNESS
        };
        let watcher = &Portion::none(self.watcher);
        let planning = Planning {
            budget,
            memory: self.budget.memory,
            patience,
            storage: self.storage,
            watcher,
        };
        let spare = self.budget.memory / WAITING_SHARE;
        let chooser = Chooser { engine, purpose, scope: &self.scope, spare, planning };
        let first = chooser.first_route(jobs, squares)?;
        let second = match self.shard {
            _ if !self.check => None,
            Some(_) => Some(chooser.reordered_route(&first)?),
            None => Some(chooser.second_route(jobs, &first)?),
        };
        Ok(Routes { first, second })
    }

    /// The routes to a symmetry term. Labels make a sweep so much dearer that the choice of engine
    /// for the main count says nothing about a job with voltages.
    pub(super) fn term(&self, job: &Job, purpose: Purpose) -> Result<Routes, Error> {
        let engine = if job.voltages.is_some() { Engine::Auto } else { self.engine };
        self.routes(&|_| Ok(vec![job.clone()]), job.graph.vertex_count(), engine, purpose)
    }

    /// Leaves out the work of other shards and earlier runs, and predicts what is left, beside
    /// `held` bytes for the answer.
    pub(super) fn schedule(
        &self,
        terms: Vec<Routes>,
        main: Routes,
        held: u64,
        purpose: Purpose,
    ) -> Result<Schedule, Error> {
        let mut schedule = Schedule { terms, main, budget: self.budget };
        if self.budget.durable {
            let whole = schedule.cost().cpu_seconds;
            let share = whole / self.shard.map_or(1, Shard::of) as f64;
            let slice = (share / SAVED_PASSES).clamp(PASS_SECONDS.0, PASS_SECONDS.1);
            schedule.restrict(self.shard, self.folder());
            if self.shard.is_some() {
                // A shard is weighed against the whole under the budget that the whole was given.
                schedule.predict(self.choosing_budget(purpose), self.watcher)?;
            }
            self.warn_of_waste(&schedule, whole);
            schedule.budget.pass_seconds = self.budget.saves.then_some(slice);
        }
        if self.budget.durable || purpose == Purpose::Sample {
            schedule.predict(schedule.budget, self.watcher)?;
        }
        schedule.hold(held, self.watcher)?;
        Ok(schedule)
    }

    fn warn_of_waste(&self, schedule: &Schedule, whole_seconds: f64) {
        for task in schedule.tasks() {
            let Some(folder) = self.folder() else { break };
            let mut engines = [Engine::Dfs, Engine::Frontier].into_iter();
            if folder.saved_on(&task.split).is_none()
                && engines.any(|engine| folder.saved(&task.job.label, engine).next().is_some())
            {
                self.watcher.warn(&format!(
                    "the saved work on {} is by another engine or plan, and goes unused",
                    task.job.label
                ));
            }
        }
        let Some(shard) = self.shard.filter(|shard| shard.of() > 1) else { return };
        let units =
            schedule.main.first.tasks.iter().map(|task| task.split.units).max().unwrap_or(0);
        let gain = whole_seconds / schedule.cost().cpu_seconds;
        if units < shard.of() {
            self.watcher.warn(&format!(
                "sharding gains little here: the count has only {units} units to share out"
            ));
        } else if gain < (shard.of() as f64 / 8.0).max(1.25) {
            self.watcher.warn(&format!(
                "sharding gains little here: shard {shard} costs {:.0}% of the whole count",
                100.0 / gain
            ));
        }
    }

    pub(super) fn prediction(&self, schedule: &Schedule) -> Result<Prediction, Error> {
        let Cost { cpu_seconds, memory, disk, slices } = schedule.cost();
        Ok(Prediction {
            engine: Some(schedule.engine()),
            plan: schedule.tasks().map(PlannedJob::describe).collect(),
            slices,
            memory,
            disk,
            stages: schedule.stages(),
            cpu_seconds,
            refusal: self.refusal(schedule)?,
            ..self.no_work()
        })
    }

    pub(super) fn no_work(&self) -> Prediction {
        let Budget { memory, disk, .. } = self.budget;
        Prediction { budget: memory, disk_budget: disk, stages: 1, ..Prediction::default() }
    }

    /// The limit that a schedule passes, and what more disk would change.
    fn refusal(&self, schedule: &Schedule) -> Result<Option<Refusal>, Error> {
        let cost = schedule.cost();
        let Some(cause) = self.budget.excess(cost) else { return Ok(None) };
        let culprit = schedule.routes().find(|route| !self.budget.allows(route.cost()));
        let culprit = culprit.filter(|_| self.budget.allows(schedule.main.first.cost()));
        let mut refusal = cause.met_by(culprit.map_or(schedule.engine(), |route| route.engine));
        let is_cramped =
            cost.memory > self.budget.memory || schedule.tasks().any(|task| task.cost.slices > 1);
        if is_cramped
            && refusal.engine == Some(Engine::Frontier)
            && schedule.tasks().all(|task| task.effort == 1.0)
        {
            let roomy = Budget { disk: Budget::AMPLE.memory, ..schedule.budget };
            let better @ Cost { memory, disk, cpu_seconds, .. } =
                schedule.cost_within(&roomy, self.watcher)?;
            if disk > self.budget.disk && (memory < cost.memory || cpu_seconds < cost.cpu_seconds) {
                refusal.with_disk = Some(WithDisk { memory, disk, cpu_seconds });
                if self.has_disk && self.budget.allows(better) {
                    refusal.cause = Cause::Disk { needed: disk, budget: self.budget.disk };
                }
            }
        }
        Ok(Some(refusal))
    }

    /// Refuses the schedule, or makes ready to work through it.
    pub(crate) fn start(&self, schedule: &Schedule) -> Result<Worker<'a>, Error> {
        self.check_parts()?;
        self.refusal(schedule)?.map_or(Ok(()), Err)?;
        self.folder().map(|folder| folder.claim(self.watcher)).transpose()?;
        self.watcher.progress(0.0);
        let plan = schedule.tasks().map(PlannedJob::describe).collect();
        Ok(Worker {
            budget: schedule.budget,
            storage: self.storage,
            portion: Portion::none(self.watcher),
            total_seconds: schedule.cost().cpu_seconds,
            receipt: Receipt { engine: Some(schedule.engine()), plan, ..Receipt::default() },
        })
    }
}

/// About the memory of a move graph, judged by a square in the middle.
fn board_bytes(question: &Question) -> u64 {
    let Some((board, piece)) = question.place.as_board() else { return 0 };
    let [row, column, layer] = [board.rows(), board.columns(), board.layers()].map(|side| side / 2);
    let middle = board.square_at(Position { row, column, layer }).or(board.squares().next());
    let moves = middle.map_or(0, |square| board.moves(piece, square).len());
    graph_bytes(board.square_count(), board.square_count() * moves / 2)
}

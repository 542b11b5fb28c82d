//! From a question to its report.

use knights_board::Watcher;
use num_bigint::BigUint;

use crate::machine::Meter;
use crate::reduce::job::{Counted, Job};
use crate::reduce::reduction::{Recipe, Totals, fixed_tours, symmetry_jobs};
use crate::reduce::symmetric::Burnside;
use crate::schedule::budget::{Budget, Cost};
use crate::schedule::chooser::{CHECK_SECONDS, Jobs, Planner, Stage};
use crate::schedule::portion::Share;
use crate::schedule::task::Task;
use crate::store::{Folder, Owner};
use crate::{Engine, Error, Kind, Options, Prediction, Question, Receipt, Report, Shard};

/// A count by starting square is made unasked within these seconds, on up to this many squares.
const CHEAP_BY_START: (f64, usize) = (0.1, 64);
/// With a checkpoint, a count is cut into about this many slices, each between these seconds.
const SAVED_SLICES: f64 = 16.0;
const SLICE_SECONDS: (f64, f64) = (5.0, 600.0);

/// Counts tours exactly.
///
/// ```
/// use knights_board::{Piece, Unwatched};
/// use knights_census::{Kind, Options, Question, count};
///
/// let mut question = Question::new("6x6".parse()?, Piece::knight());
/// question.kind = Kind::Closed;
/// assert_eq!(count(&question, &Options::default(), &Unwatched)?.count, 9862u32.into());
/// # Ok::<(), knights_census::Error>(())
/// ```
pub fn count(
    question: &Question,
    options: &Options,
    watcher: &dyn Watcher,
) -> Result<Report, Error> {
    let meter = Meter::start();
    let recipe = Recipe::new(question)?;
    let folder = open_folder(options, || Owner::count(question, None), watcher)?;
    let mut report = Run::new(options, None, folder.as_ref(), watcher).count(recipe)?;
    meter.stamp(&mut report.receipt);
    Ok(report)
}

/// Plans a count, or one shard of it, and predicts its cost. It reads and writes no checkpoint.
pub fn predict(
    question: &Question,
    shard: Option<Shard>,
    options: &Options,
    watcher: &dyn Watcher,
) -> Result<Prediction, Error> {
    Run::new(options, shard, None, watcher).predict(Recipe::new(question)?)
}

pub(crate) fn open_folder(
    options: &Options,
    owner: impl FnOnce() -> Owner,
    watcher: &dyn Watcher,
) -> Result<Option<Folder>, Error> {
    let Some(path) = &options.checkpoint else { return Ok(None) };
    if options.engine == Engine::Plain {
        return Err(Error::Invalid("the plain engine keeps no checkpoints".to_owned()));
    }
    Folder::open(path, owner(), watcher).map(Some)
}

/// The circumstances of a count.
#[derive(Clone)]
pub(crate) struct Run<'a> {
    pub(crate) options: &'a Options,
    pub(crate) budget: Budget,
    shard: Option<Shard>,
    pub(crate) folder: Option<&'a Folder>,
    /// Goes before each job's label, where several counts share a folder.
    pub(crate) scope: String,
    pub(crate) watcher: &'a dyn Watcher,
}

/// A first route to some counts and, with `--check`, a second.
struct Routes(Stage, Option<Stage>);

/// All the work of a count. The symmetry terms come first, because the group may yet refuse.
pub(crate) struct Schedule {
    burnside: Option<Burnside>,
    terms: Vec<Routes>,
    main: Routes,
    pub(crate) budget: Budget,
}

impl Schedule {
    pub(crate) fn engine(&self) -> Engine {
        self.main.0.engine
    }

    pub(crate) fn tasks(&self) -> impl Iterator<Item = &Task> {
        let routes = self.terms.iter().chain([&self.main]);
        routes.flat_map(|Routes(a, b)| [a].into_iter().chain(b)).flat_map(|stage| &stage.tasks)
    }

    fn cost(&self) -> Cost {
        self.tasks().map(|task| task.cost).sum()
    }

    fn tasks_mut(&mut self) -> impl Iterator<Item = &mut Task> {
        let routes = self.terms.iter_mut().chain([&mut self.main]);
        routes.flat_map(|Routes(a, b)| [a].into_iter().chain(b)).flat_map(|stage| &mut stage.tasks)
    }

    fn predict(&mut self, budget: Budget) -> Result<(), Error> {
        self.tasks_mut().try_for_each(|task| task.predict(&budget))
    }
}

impl<'a> Run<'a> {
    pub(crate) fn new(
        options: &'a Options,
        shard: Option<Shard>,
        folder: Option<&'a Folder>,
        watcher: &'a dyn Watcher,
    ) -> Run<'a> {
        let budget = Budget::new(options, shard.is_some());
        Run { options, budget, shard, folder, scope: String::new(), watcher }
    }

    pub(crate) fn count(&self, mut recipe: Recipe) -> Result<Report, Error> {
        if let Some(totals) = recipe.evident() {
            let checked_by = self.check_evident(&recipe, &totals)?;
            return recipe.report(totals, None, Receipt { checked_by, ..Receipt::default() });
        }
        let mut schedule = self.schedule(&recipe)?;
        if self.offers_by_start(&recipe, &schedule) {
            recipe.by_start = true;
            schedule = self.schedule(&recipe)?;
        }
        let mut worker = self.start(&schedule)?;
        let mut counted = Vec::new();
        for Routes(first, second) in &schedule.terms {
            let found = worker.run_stage(first)?;
            if let Some(second) = second {
                let again = worker.run_stage(second)?;
                agree(&first.tasks[0].job.label, &found[0].cycles, &again[0].cycles)?;
            }
            counted.extend(found);
        }
        let aside = Share::none(self.watcher);
        let symmetry = match &schedule.burnside {
            Some(burnside) => Some((burnside, fixed_tours(burnside, counted, &aside)?)),
            None => None,
        };
        let Routes(first, second) = &schedule.main;
        let totals = recipe.totals(first.engine, &worker.run_stage(first)?)?;
        if let Some(second) = second {
            let again = recipe.totals(second.engine, &worker.run_stage(second)?)?;
            agree("undirected tours", &totals.undirected, &again.undirected)?;
            let ends = totals.by_end.iter().flatten().zip(again.by_end.iter().flatten());
            for (vertex, (found, again)) in ends.enumerate() {
                agree(&format!("tours from {}", recipe.tours.name(vertex)), found, again)?;
            }
            worker.receipt.checked_by = Some(match second.engine {
                other if other != first.engine => format!("the {other} engine"),
                Engine::Dfs => "a search in another order".to_owned(),
                _ => "a sweep in another order or with another cut".to_owned(),
            });
        }
        recipe.report(totals, symmetry, worker.receipt)
    }

    pub(crate) fn predict(&self, recipe: Recipe) -> Result<Prediction, Error> {
        if recipe.evident().is_some() {
            let plan = recipe.obstacle.iter().map(|why| format!("no tour exists: {why}")).collect();
            return Ok(Prediction { plan, budget: self.budget.memory, ..Prediction::default() });
        }
        Ok(self.prediction(&self.plan(&recipe, true)?))
    }

    fn prediction(&self, schedule: &Schedule) -> Prediction {
        let plan = schedule.tasks().map(Task::describe).collect();
        Prediction {
            plan,
            ..self.budget.prediction(schedule.cost(), schedule.engine(), self.options)
        }
    }

    pub(crate) fn schedule(&self, recipe: &Recipe) -> Result<Schedule, Error> {
        self.plan(recipe, false)
    }

    /// See [`Planner::patient`].
    fn plan(&self, recipe: &Recipe, patient: bool) -> Result<Schedule, Error> {
        if self.shard.is_some() && (self.options.check || self.options.engine == Engine::Plain) {
            let problem = "a shard cannot be checked by itself, nor counted by the plain engine";
            return Err(Error::Invalid(problem.to_owned()));
        }
        let aside = Share::none(self.watcher);
        let planner = Planner {
            engine: self.options.engine,
            budget: if self.shard.is_some() { Budget::ample() } else { self.budget },
            patient,
            folder: self.folder,
            scope: &self.scope,
            watcher: &aside,
        };
        let routes = |jobs: Jobs, squares: usize| -> Result<Routes, Error> {
            let first = planner.first_route(jobs, squares)?;
            let second = self.options.check.then(|| planner.second_route(jobs, &first));
            Ok(Routes(first, second.transpose()?))
        };
        let main = routes(&|engine| recipe.jobs(engine), recipe.squares())?;
        let burnside = recipe.burnside()?;
        let term = |job: &Job| routes(&|_| Ok(vec![job.clone()]), job.problem.graph.vertex_count());
        let terms = symmetry_jobs(burnside.as_ref()).iter().map(term).collect::<Result<_, _>>()?;
        let mut schedule = Schedule { burnside, terms, main, budget: self.budget };
        if self.budget.durable {
            let whole = schedule.cost().cpu_seconds;
            let share = whole / self.shard.map_or(1, Shard::of) as f64;
            let slice = (share / SAVED_SLICES).clamp(SLICE_SECONDS.0, SLICE_SECONDS.1);
            schedule.tasks_mut().for_each(|task| task.narrow(self.shard, self.folder));
            if self.shard.is_some() {
                // A shard is weighed against the whole under the budget that the whole was given.
                schedule.predict(planner.budget)?;
            }
            self.warn_of_waste(&schedule, whole);
            schedule.budget.slice_seconds = self.options.checkpoint.as_ref().map(|_| slice);
            schedule.predict(schedule.budget)?;
        }
        Ok(schedule)
    }

    fn warn_of_waste(&self, schedule: &Schedule, whole_seconds: f64) {
        for task in schedule.tasks() {
            let Some(folder) = self.folder else { break };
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
        let units = schedule.main.0.tasks.iter().map(|task| task.split.units).max().unwrap_or(0);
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

    /// Refuses the schedule, or makes ready to work through it.
    pub(crate) fn start(&self, schedule: &Schedule) -> Result<Worker<'a>, Error> {
        let prediction = self.prediction(schedule);
        prediction.accept()?;
        self.folder.map(|folder| folder.claim(self.watcher)).transpose()?;
        Ok(Worker {
            budget: schedule.budget,
            folder: self.folder,
            share: Share::none(self.watcher),
            total_seconds: prediction.cpu_seconds,
            receipt: Receipt {
                engine: prediction.engine,
                plan: prediction.plan,
                ..Receipt::default()
            },
        })
    }

    fn offers_by_start(&self, recipe: &Recipe, schedule: &Schedule) -> bool {
        let (seconds, squares) = CHEAP_BY_START;
        let cheap = |classes: Vec<_>| schedule.cost().cpu_seconds * classes.len() as f64 <= seconds;
        self.options.cheap_by_start
            && !(recipe.by_start || recipe.question.distinct || self.budget.durable)
            && (recipe.tours.kind != Kind::Closed && recipe.tours.from.is_none())
            && schedule.engine() != Engine::Dfs
            && recipe.squares() <= squares
            && recipe.start_classes().is_ok_and(cheap)
    }

    /// Has an engine confirm an answer that needed none, if one can soon enough.
    fn check_evident(&self, recipe: &Recipe, totals: &Totals) -> Result<Option<String>, Error> {
        if !self.options.check {
            return Ok(None);
        }
        let options = Options { engine: self.options.engine, ..Options::default() };
        let budget = Budget { cpu_seconds: CHECK_SECONDS, durable: false, ..self.budget };
        let run = Run { options: &options, budget, folder: None, ..self.clone() };
        let outcome = recipe.without_obstacle().map(|recipe| run.count(recipe));
        match outcome {
            Some(Ok(Report { count, receipt, .. })) => {
                agree("tours", &totals.undirected, &count)?;
                Ok(receipt.engine.map(|engine| format!("the {engine} engine")))
            }
            None | Some(Err(Error::TooLarge(_))) => {
                self.watcher.warn("this answer needs no counting, and no engine can check it");
                Ok(None)
            }
            Some(Err(error)) => Err(error),
        }
    }
}

/// Works through tasks, under one progress bar and onto one receipt.
pub(crate) struct Worker<'a> {
    budget: Budget,
    folder: Option<&'a Folder>,
    share: Share<'a>,
    total_seconds: f64,
    pub(crate) receipt: Receipt,
}

impl Worker<'_> {
    pub(crate) fn run(&mut self, task: &Task) -> Result<Vec<BigUint>, Error> {
        let watcher = self.share.next(task.cost.cpu_seconds, self.total_seconds);
        task.run(&self.budget, self.folder, watcher, &mut self.receipt)
    }

    fn run_stage(&mut self, stage: &Stage) -> Result<Vec<Counted>, Error> {
        stage.tasks.iter().map(|task| task.counted(&self.run(task)?)).collect()
    }
}

pub(crate) fn agree(what: &str, first: &BigUint, second: &BigUint) -> Result<(), Error> {
    if first == second {
        return Ok(());
    }
    Err(Error::Disagreement(format!(
        "the check failed: one route counts {first} {what} and the other {second}"
    )))
}

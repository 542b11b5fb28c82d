//! Exactly uniform random tours.

use bytesize::ByteSize;
use knights_board::{Square, Watcher};
use knights_dfs::{Listing, Step};
use knights_frontier::{Limits, Problem};
use num_traits::ToPrimitive;
use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::reduce::job::inconsistent;
use crate::reduce::reduction::Recipe;
use crate::schedule::budget::{Budget, Cost, HOPELESS_SECONDS, TRY_ESTIMATE, sweep_error};
use crate::schedule::chooser::Planner;
use crate::schedule::portion::Share;
use crate::schedule::scheduler::Run;
use crate::schedule::task::Task;
use crate::{Engine, Error, Kind, Options, Question, TourGraph};

/// What a sampled tour holds for each square, and once, on its way from the engine to the caller.
const BYTES_A_SQUARE: u64 = 32;
const BYTES_A_TOUR: u64 = 256;
/// How much longer than a count a sample takes: by sweeping, and by listing every tour.
const SWEEP_RATIO: f64 = 3.0;
const LISTING_RATIO: f64 = 50.0;
/// The most tours drawn at once beyond those asked for, to make up for the rejected.
const MAX_SPARE: usize = 1 << 14;

const TRY_FIND: &str = "`knights find --seed N` gives varied tours that are not uniform";

/// Draws tours independently, each with the same chance. The same seed gives the same tours at
/// any number of threads. None are returned only if none exist, or none were asked for.
///
/// Of the options, the engine and the limits on memory and time apply.
pub fn sample(
    question: &Question,
    how_many: usize,
    seed: u64,
    options: &Options,
    watcher: &dyn Watcher,
) -> Result<Vec<Vec<Square>>, Error> {
    if question.distinct || options.engine == Engine::Plain {
        let problem = "distinct tours cannot be sampled, and the plain engine cannot sample";
        return Err(Error::Invalid(problem.to_owned()));
    }
    let recipe = Recipe::new(&Question { by_start: false, ..question.clone() })?;
    if recipe.obstacle.is_some() || how_many == 0 {
        return Ok(Vec::new());
    }
    let options = Options { check: false, checkpoint: None, ..options.clone() };
    let mut run = Run::new(&options, None, None, watcher);
    let tour_bytes = BYTES_A_TOUR + BYTES_A_SQUARE * recipe.squares() as u64;
    let held = tour_bytes.saturating_mul(how_many as u64);
    if held > run.budget.memory / 2 {
        return Err(Error::TooLarge(format!(
            "{how_many} tours would need {} of memory, past half the budget of {}; \
             draw fewer at a time, with another --seed each time",
            ByteSize(held),
            ByteSize(run.budget.memory)
        )));
    }
    run.budget.memory -= held;
    let mut sampler = Sampler { recipe: &recipe, run, random: ChaCha8Rng::seed_from_u64(seed) };
    let tours =
        if recipe.squares() == 1 { vec![vec![0]; how_many] } else { sampler.draw(how_many)? };
    let square = |vertex| recipe.tours.moves.square(vertex);
    Ok(tours.into_iter().map(|tour| tour.into_iter().map(square).collect()).collect())
}

struct Sampler<'a> {
    recipe: &'a Recipe,
    run: Run<'a>,
    random: ChaCha8Rng,
}

impl Sampler<'_> {
    fn draw(&mut self, how_many: usize) -> Result<Vec<Vec<usize>>, Error> {
        let (engine, mut task) = self.choose().map_err(|error| match error {
            Error::TooLarge(why) => Error::TooLarge(why.replace(TRY_ESTIMATE, TRY_FIND)),
            error => error,
        })?;
        task.predict(&self.run.budget)?;
        let ratio = if engine == Engine::Dfs { LISTING_RATIO } else { SWEEP_RATIO };
        let cost = Cost { cpu_seconds: task.cost.cpu_seconds * ratio, ..task.cost };
        if !self.run.budget.allows(cost) {
            return Err(Error::TooLarge(format!(
                "sampling by the {engine} engine would {}; --memory and --max-hours set the limits, \
                 and {TRY_FIND}",
                self.run.budget.excess(cost)
            )));
        }
        if engine == Engine::Dfs {
            self.by_listing(&task, how_many)
        } else {
            self.by_sweep(&task, how_many)
        }
    }

    /// The choice ignores the memory, so that a seed means the same tours on every machine.
    fn choose(&self) -> Result<(Engine, Task), Error> {
        let watcher = &Share::none(self.run.watcher);
        let engine = self.run.options.engine;
        let planner = Planner {
            engine,
            budget: Budget { cpu_seconds: self.run.budget.cpu_seconds, ..Budget::ample() },
            patient: false,
            folder: None,
            scope: "",
            watcher,
        };
        let plan = |engine| {
            let jobs = |engine| Ok(self.recipe.jobs(engine)?.into_iter().take(1).collect());
            planner.stage(&jobs, engine, "").map(|mut stage| (engine, stage.tasks.remove(0)))
        };
        if engine != Engine::Auto {
            return plan(engine);
        }
        let sweep = plan(Engine::Frontier);
        let seconds = match &sweep {
            Ok((_, task)) => task.cost.cpu_seconds * SWEEP_RATIO,
            Err(Error::TooLarge(_)) => HOPELESS_SECONDS,
            Err(_) => return sweep,
        };
        let search = (seconds > 1.0).then(|| plan(Engine::Dfs).ok()).flatten();
        search.filter(|(_, task)| task.cost.cpu_seconds * LISTING_RATIO < seconds).map_or(sweep, Ok)
    }

    /// Tours that could close are rejected where they are not wanted, which keeps the rest uniform.
    fn by_sweep(&mut self, task: &Task, how_many: usize) -> Result<Vec<Vec<usize>>, Error> {
        let plan = task.sweep_plan().ok_or_else(|| inconsistent("a sweep has no plan"))?;
        let (tours, limits): (_, Limits) = (&self.recipe.tours, self.run.budget.limits());
        let strictly = tours.kind == Kind::StrictlyOpen;
        let mut batch = if strictly { how_many + (how_many + 16).min(MAX_SPARE) } else { how_many };
        let (mut kept, mut some_exist) = (Vec::new(), false);
        while kept.len() < how_many {
            let cycles = plan.sample(batch, self.random.random(), limits, self.run.watcher);
            let mut cycles = cycles.map_err(sweep_error)?;
            if cycles.is_empty() {
                break;
            }
            cycles.shuffle(&mut self.random);
            for cycle in cycles {
                let reversed = self.recipe.question.is_directed().then(|| self.random.random());
                let tour = walk(tours, &task.job.problem, &cycle, reversed);
                if !(strictly && tours.could_close(tour[0], tour[tour.len() - 1])) {
                    kept.push(tour);
                }
            }
            if kept.is_empty() && !some_exist {
                some_exist = self.run.count(Recipe::new(&self.recipe.question)?)?.count.bits() > 0;
                if !some_exist {
                    break;
                }
            }
            batch = (4 * batch).min(how_many + MAX_SPARE);
        }
        kept.truncate(how_many);
        Ok(kept)
    }

    /// Counts the tours, draws their places in the list, and goes through the list.
    fn by_listing(&mut self, task: &Task, how_many: usize) -> Result<Vec<Vec<usize>>, Error> {
        let (tours, watcher) = (&self.recipe.tours, self.run.watcher);
        let directed = self.recipe.question.is_directed();
        let sums =
            task.run(&self.run.budget, None, &Share::none(watcher), &mut Default::default())?;
        let total = tours.directed(&task.counted(&sums)?.cycles, directed).to_u64();
        let total = total.ok_or_else(|| Error::TooLarge("too many tours to list".to_owned()))?;
        if total == 0 {
            return Ok(Vec::new());
        }
        let mut places: Vec<(u64, usize)> =
            (0..how_many).map(|draw| (self.random.random_range(0..total), draw)).collect();
        places.sort_unstable();
        let (mut drawn, mut listed) = (vec![Vec::new(); how_many], 0);
        let mut places = places.into_iter().peekable();
        Listing::new(&task.job.search_problem(), tours.from, tours.to, directed).run(|step| {
            let Step::Tour(tour) = step else {
                watcher.progress(listed as f64 / total as f64);
                return watcher.check();
            };
            while let Some((_, draw)) = places.next_if(|&(place, _)| place == listed) {
                drawn[draw] = tour.to_vec();
            }
            listed += 1;
            Ok(())
        })?;
        if listed == total { Ok(drawn) } else { Err(inconsistent("the list and the count differ")) }
    }
}

/// A cycle's edges as a tour with the ends asked for. If that leaves the direction free, `reversed`
/// chooses it; an undirected tour is always written the same way.
fn walk(
    tours: &TourGraph,
    problem: &Problem,
    cycle: &[usize],
    reversed: Option<bool>,
) -> Vec<usize> {
    let mut beside = vec![Vec::with_capacity(2); problem.graph.vertex_count()];
    for [a, b] in cycle.iter().map(|&edge| problem.graph.edges()[edge].ends) {
        beside[a].push(b);
        beside[b].push(a);
    }
    let root = problem.hub.or(tours.from).or(tours.to).unwrap_or(0);
    let [low, high] = [beside[root][0].min(beside[root][1]), beside[root][0].max(beside[root][1])];
    let backwards = match (tours.is_reversible(), tours.to) {
        (true, _) => reversed == Some(true),
        (false, Some(to)) => to == low,
        (false, None) => tours.from == Some(high),
    };
    let (mut tour, mut next) = (vec![root], if backwards { high } else { low });
    while next != root {
        let before = tour[tour.len() - 1];
        tour.push(next);
        next = beside[next][0] + beside[next][1] - before;
    }
    if problem.hub.is_some() {
        tour.remove(0);
    } else if tours.from.is_none() && tours.to.is_some() {
        tour.rotate_left(1);
    }
    tour
}

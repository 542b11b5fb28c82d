//! The work of drawing exactly uniform tours.

use num_traits::ToPrimitive;
use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::chooser::Purpose;
use super::scheduler::Scheduler;
use super::task::PlannedJob;
use crate::engines::{Assignment, Step, listing};
use crate::model::error::inconsistent;
use crate::reduce::Reduction;
use crate::{Cause, Engine, Error, Kind};

/// What a sampled tour holds for each square, and once, on its way from the engine to the caller.
const BYTES_A_SQUARE: u64 = 32;
const BYTES_A_TOUR: u64 = 256;
/// The most tours drawn at once beyond those asked for, to make up for the rejected.
const MAX_SPARE: usize = 1 << 14;

type Tours = Vec<Vec<usize>>;

impl Scheduler<'_> {
    pub(crate) fn sample(
        mut self,
        reduction: &Reduction,
        how_many: usize,
        seed: u64,
    ) -> Result<Tours, Error> {
        if reduction.obstacle.is_some() || how_many == 0 {
            return Ok(Vec::new());
        }
        let tour_bytes = BYTES_A_TOUR + BYTES_A_SQUARE * reduction.squares() as u64;
        let needed = tour_bytes.saturating_mul(how_many as u64);
        if needed > self.budget.memory / 2 {
            return Err(
                Cause::SampleSize { tours: how_many, needed, budget: self.budget.memory }.into()
            );
        }
        self.budget.held = needed;
        if reduction.squares() == 1 {
            return Ok(vec![vec![0]; how_many]);
        }
        if !reduction.question.is_plain() {
            return self.sample_sieved(&reduction.question, how_many, seed);
        }
        self.budget.admit(reduction.job_bytes(Engine::Frontier)?, reduction.squares())?;
        let jobs = |engine| Ok(reduction.jobs(engine)?.into_iter().take(1).collect());
        let main = self.routes(&jobs, reduction.squares(), self.engine, Purpose::Sample)?;
        let schedule = self.schedule(Vec::new(), main, 0, Purpose::Sample)?;
        let mut worker = self.start(&schedule)?;
        let task = &schedule.main.first.tasks[0];
        let mut draw = Draw {
            scheduler: &self,
            reduction,
            task,
            how_many,
            random: ChaCha8Rng::seed_from_u64(seed),
        };
        if schedule.engine() != Engine::Dfs {
            return draw.by_sweep();
        }
        // The bar follows the listing, which takes far longer than the count before it.
        worker.total_seconds = f64::INFINITY;
        let cycles = worker.run_term(&schedule.main)?;
        let total = reduction.question.directed(&cycles, reduction.question.is_directed());
        draw.by_listing(total.to_u64().ok_or_else(|| inconsistent("a search counted past 2^64"))?)
    }

    pub(super) fn draw(
        &self,
        task: &PlannedJob,
        how_many: usize,
        seed: u64,
    ) -> Result<Tours, Error> {
        let work = Assignment {
            units: &task.unfinished,
            split: &task.split,
            budget: &self.budget,
            folder: None,
            files: None,
            watcher: self.watcher,
        };
        task.plan.draw(how_many, seed, &work)
    }
}

struct Draw<'a> {
    scheduler: &'a Scheduler<'a>,
    reduction: &'a Reduction,
    task: &'a PlannedJob,
    how_many: usize,
    random: ChaCha8Rng,
}

impl Draw<'_> {
    /// Tours that could close are rejected where they are not wanted, which keeps the rest uniform.
    fn by_sweep(&mut self) -> Result<Tours, Error> {
        let &mut Draw { scheduler, reduction, task, how_many, .. } = self;
        let question = &reduction.question;
        let strictly = question.kind == Kind::StrictlyOpen;
        let mut batch = if strictly { how_many + (how_many + 16).min(MAX_SPARE) } else { how_many };
        let mut kept = Vec::new();
        let mut some_exist = false;
        while kept.len() < how_many {
            let mut cycles = scheduler.draw(task, batch, self.random.random())?;
            if cycles.is_empty() {
                break;
            }
            cycles.shuffle(&mut self.random);
            for cycle in cycles {
                let reversed = question.is_directed().then(|| self.random.random());
                let tour = question.walk(&task.job, &cycle, reversed);
                if !(strictly && question.graph.could_close(tour[0], tour[tour.len() - 1])) {
                    kept.push(tour);
                }
            }
            if kept.is_empty() && !some_exist {
                some_exist = scheduler.count(reduction.clone())?.count.bits() > 0;
                if !some_exist {
                    break;
                }
            }
            batch = (4 * batch).min(how_many + MAX_SPARE);
        }
        kept.truncate(how_many);
        Ok(kept)
    }

    /// Draws the places of tours in the list of all `total` of them, and goes through the list.
    fn by_listing(&mut self, total: u64) -> Result<Tours, Error> {
        if total == 0 {
            return Ok(Vec::new());
        }
        let watcher = self.scheduler.watcher;
        let mut places: Vec<(u64, usize)> =
            (0..self.how_many).map(|draw| (self.random.random_range(0..total), draw)).collect();
        places.sort_unstable();
        let mut places = places.into_iter().peekable();
        let mut drawn = vec![Vec::new(); self.how_many];
        let mut listed = 0;
        listing(&self.reduction.question, Some(&self.task.job)).run(|step| {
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

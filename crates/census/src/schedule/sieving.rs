//! Exactly uniform tours under conditions that a sweep cannot sample by.
//!
//! The search can, but it visits every tour. Where that takes long, the sweep draws from all tours
//! and those that miss a condition are thrown away, which leaves the rest equally likely.

use rand::seq::IteratorRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::chooser::Purpose;
use super::scheduler::Scheduler;
use crate::reduce::{Reduction, Sieve};
use crate::{Engine, Error, TourGraph};

/// A search that takes up to this long is not compared with anything.
const NEGLIGIBLE_SECONDS: f64 = 2.0;
/// Each draw from all tours takes a sweep, and has from the first to the second of these squares.
const BATCH_SQUARES: (usize, usize) = (1 << 16, 1 << 21);
const GROWTH: usize = 32;
/// Throwing away is given up when so many draws in a row have left nothing.
const MOST_EMPTY_BATCHES: usize = 3;

impl Scheduler<'_> {
    pub(super) fn sample_sieved(
        &self,
        tours: &TourGraph,
        how_many: usize,
        seed: u64,
    ) -> Result<Vec<Vec<usize>>, Error> {
        let reduction = Reduction::by_numbering(tours.clone());
        let engine = reduction.engine_for(self.engine);
        let search = self.routes(&|it| reduction.jobs(it), 0, engine, Purpose::Sample);
        let is_quick =
            search.as_ref().is_ok_and(|it| it.first.cost().cpu_seconds <= NEGLIGIBLE_SECONDS);
        // Next to none of all tours are symmetric.
        if !is_quick && self.engine != Engine::Dfs && tours.rules.symmetries.is_empty() {
            match self.throw_away(&Sieve::new(tours)?, how_many, seed) {
                Ok(Some(drawn)) => return Ok(drawn),
                Ok(None) | Err(Error::Refused(_)) => {}
                Err(error) => return Err(error),
            }
        }
        let schedule = self.schedule(Vec::new(), search?, 0, Purpose::Sample)?;
        self.start(&schedule)?;
        self.draw(&schedule.main.first.tasks[0], how_many, seed)
    }

    fn throw_away(
        &self,
        sieve: &Sieve,
        how_many: usize,
        seed: u64,
    ) -> Result<Option<Vec<Vec<usize>>>, Error> {
        let all = Reduction::new(sieve.tours.relaxed());
        let [mut batch, most] = [BATCH_SQUARES.0, BATCH_SQUARES.1].map(|it| it / all.squares() + 1);
        let (mut random, mut kept, mut empty) = (ChaCha8Rng::seed_from_u64(seed), Vec::new(), 0);
        while kept.len() < how_many {
            let (drawn, before) = (self.clone().sample(&all, batch, random.random())?, kept.len());
            if drawn.is_empty() {
                break;
            }
            for path in drawn {
                let path = all.question.vertices_of(&all.question.tour(&path));
                // Every cycle has equally many starts that could suit it.
                let numbering = sieve.rules.rotations(path).choose(&mut random);
                kept.extend(numbering.filter(|path| sieve.keeps(path)));
            }
            empty = if kept.len() == before { empty + 1 } else { 0 };
            if empty == MOST_EMPTY_BATCHES {
                return Ok(None);
            }
            batch = (batch * GROWTH).min(most);
        }
        kept.truncate(how_many);
        Ok(Some(kept))
    }
}

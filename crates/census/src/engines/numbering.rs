//! The search that visits every numbering, and passes each through a [`Sieve`].

use std::cell::OnceCell;
use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};

use knights_board::{Stopped, Watcher};
use knights_dfs::{Demands, Numberings, Step, Tally};
use num_bigint::BigUint;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;
use serde_json::json;

use super::plan::{Assignment, Plan, Planning, Rows};
use super::search::{check_size, logged};
use crate::model::budget::{Budget, Cost, PROGRAM_BYTES};
use crate::model::rules::Rules;
use crate::reduce::{Counted, Job, Sieve};
use crate::store::Scheme;
use crate::{Error, Kind, Receipt, Shard};

const UNITS: usize = 1024;
/// Stored sums belong to the openings of this version of the search.
const SPLIT_VERSION: u32 = 1;
/// An opening, and a thread's path and the distances to the clues.
const BYTES_A_UNIT_AND_VERTEX: u64 = 16;

/// The search for the numberings that a sieve could keep.
pub(crate) fn numberings(Sieve { tours, rules, .. }: &Sieve) -> Numberings {
    let Rules { is_closed, is_halved, from, to, via, clues, lines, symmetries, direction: _ } =
        rules.clone();
    Numberings::new(Demands {
        graph: tours.graph.clone(),
        is_closed,
        has_ends_apart: tours.kind == Kind::StrictlyOpen,
        is_paired: is_halved,
        from,
        to,
        via,
        clues,
        lines,
        symmetries: symmetries.into_iter().filter_map(|(_, images)| images).collect(),
    })
}

struct Sieving {
    sieve: Arc<Sieve>,
    search: Numberings,
    openings: Vec<Vec<usize>>,
    seconds: OnceCell<f64>,
}

pub(super) fn plan(job: &Job, sieve: &Arc<Sieve>) -> Result<Box<dyn Plan>, Error> {
    check_size(job)?;
    let mut search = numberings(sieve);
    if job.backwards {
        search.break_ties(|vertex| !vertex as u64);
    }
    let openings = search.openings(UNITS);
    Ok(Box::new(Sieving { sieve: sieve.clone(), search, openings, seconds: OnceCell::new() }))
}

/// Hands `visit` the numberings below an opening, and gives the nodes searched.
fn below(
    search: &Numberings,
    opening: &[usize],
    watcher: &dyn Watcher,
    mut visit: impl FnMut(&[usize]),
) -> Result<u64, Stopped> {
    watcher.check()?;
    search.run(opening, |step| match step {
        Step::Tour(path) => {
            visit(path);
            Ok(())
        }
        Step::Searching => watcher.check(),
    })
}

impl Sieving {
    /// Does `work` on each of some units, in parallel.
    fn each<T: Send>(
        &self,
        units: &[Range<u64>],
        watcher: &dyn Watcher,
        work: impl Fn(u64) -> Result<T, Stopped> + Sync,
    ) -> Result<Vec<T>, Stopped> {
        let (units, done) = (Vec::from_iter(units.iter().cloned().flatten()), AtomicU64::new(0));
        let report = |_: &T| {
            watcher.progress((done.fetch_add(1, Relaxed) + 1) as f64 / units.len() as f64);
        };
        units.par_iter().with_max_len(1).map(|&unit| work(unit).inspect(report)).collect()
    }
}

/// Its sums are those of [`Sieve::tally`].
impl Plan for Sieving {
    fn units(&self) -> u64 {
        // A search with no opening still has a unit, whose sums say so.
        self.openings.len().max(1) as u64
    }

    fn scheme(&self) -> Scheme {
        Scheme::new(&json!({"numberings": SPLIT_VERSION}))
    }

    fn layout(&self) -> String {
        format!("a search step by step in {} units", self.units())
    }

    fn shard(&self, shard: Shard) -> Range<u64> {
        let border = |index: u64| self.units() * index / shard.of();
        border(shard.index())..border(shard.index() + 1)
    }

    fn cost(&self, units: &[Range<u64>], budget: &Budget, _: &dyn Watcher) -> Result<Cost, Error> {
        let whole = self.seconds.get_or_init(|| self.search.forecast());
        let left: u64 = units.iter().map(|run| run.end - run.start).sum();
        let own = self.units() * self.sieve.tours.vertices() as u64 * BYTES_A_UNIT_AND_VERTEX;
        Ok(Cost {
            cpu_seconds: whole * left as f64 / self.units() as f64,
            memory: PROGRAM_BYTES + budget.held + own,
            ..Cost::default()
        })
    }

    fn run(
        &self,
        work: &Assignment,
        receipt: &mut Receipt,
        _: Rows,
    ) -> Result<Vec<BigUint>, Error> {
        let Sieving { sieve, search, openings, .. } = self;
        let (units, watcher, total) = (work.units, work.watcher, Mutex::new(Tally::default()));
        logged(work, receipt, |done| {
            self.each(units, watcher, |unit| {
                // Tours come one at a time, so no sum can fill 64 bits.
                let (mut sums, mut tally) = (vec![0u64; sieve.sums()], Tally::default());
                if let Some(opening) = openings.get(unit as usize) {
                    tally.nodes = below(search, opening, watcher, |it| sieve.tally(it, &mut sums))?;
                }
                tally.directed = sums[0].into();
                tally.ends = sums[1..].iter().map(|&sum| sum.into()).collect();
                *total.lock().unwrap_or_else(PoisonError::into_inner) += &tally;
                done(unit, &tally)
            })?;
            Ok(total.into_inner().unwrap_or_else(PoisonError::into_inner))
        })
    }

    fn counted(&self, sums: &[BigUint]) -> Result<Counted, Error> {
        Ok(Counted::of_sums(sums, self.sieve.sums() - 1))
    }

    fn alternative(&self, job: &mut Job, _: &Planning) -> Result<Box<dyn Plan>, Error> {
        job.backwards = true;
        plan(job, &self.sieve)
    }

    /// Gives numberings, not edges. It counts each unit, and searches again those that the draws fall in.
    fn draw(
        &self,
        how_many: usize,
        seed: u64,
        work: &Assignment,
    ) -> Result<Vec<Vec<usize>>, Error> {
        let Sieving { sieve, search, openings, .. } = self;
        let (all, watcher) = (0..openings.len() as u64, work.watcher);
        let kept = |unit: u64, visit: &mut dyn FnMut(u64, &[usize])| {
            let mut count = 0;
            below(search, &openings[unit as usize], watcher, |path| {
                if sieve.keeps(path) {
                    visit(count, path);
                    count += 1;
                }
            })
            .map(|_| count)
        };
        let units = std::slice::from_ref(&all);
        let mut firsts = vec![0];
        for count in self.each(units, watcher, |unit| kept(unit, &mut |_, _| ()))? {
            firsts.push(firsts[firsts.len() - 1] + count);
        }
        let (total, mut random) = (firsts[openings.len()], ChaCha8Rng::seed_from_u64(seed));
        let draws = (0..how_many).filter(|_| total > 0);
        let mut places = Vec::from_iter(draws.map(|draw| (random.random_range(0..total), draw)));
        places.sort_unstable();
        let draw_in = |unit: u64| {
            let [first, end] = [unit, unit + 1].map(|unit| firsts[unit as usize]);
            let [start, end] = [first, end].map(|it| places.partition_point(|&(at, _)| at < it));
            let (mut due, mut drawn) = (places[start..end].iter().peekable(), Vec::new());
            if start < end {
                kept(unit, &mut |number, path| {
                    while let Some(&(_, draw)) = due.next_if(|(at, _)| *at == first + number) {
                        drawn.push((draw, path.to_vec()));
                    }
                })?;
            }
            Ok(drawn)
        };
        let mut drawn = self.each(units, watcher, draw_in)?.concat();
        drawn.sort_unstable();
        Ok(drawn.into_iter().map(|(_, path)| path).collect())
    }
}

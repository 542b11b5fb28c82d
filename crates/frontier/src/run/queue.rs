//! The slices that wait their turn, and what becomes of one that overflows.
//!
//! Predictions fall short: the layers of a dense graph can be twice their predicted size. A slice that
//! overflows is halved, and a single unit is counted in *pieces*, the units of a plan with a longer key.

use std::ops::Range;

use knights_board::Watcher;
use num_bigint::BigUint;

use crate::plan::slices::Pricing;
use crate::plan::whole::Slice;
use crate::{Error, Limits, Plan};

/// A checkpoint that outgrows its disk is given up for finer slices, unless it holds more work than this.
const REDONE_SECONDS: f64 = 600.0;

/// One slice, ready to be swept.
#[derive(Clone, Copy)]
pub(super) struct Turn<'a> {
    pub(super) plan: &'a Plan,
    pub(super) slice: &'a Slice,
    /// The units of a piece mean nothing to a checkpoint, so none of its work may be saved.
    pub(super) is_piece: bool,
    /// Whether an earlier slice overflowed, so that this one had better save memory than time.
    pub(super) is_sparing: bool,
    pub(super) limits: Limits,
    pub(super) watcher: &'a dyn Watcher,
    /// Hears the share of the slice that is done.
    pub(super) report: &'a (dyn Fn(f64) + Sync),
}

/// Gives some numbers that are sums over a slice's units.
type Work<'a> = &'a mut dyn FnMut(Turn) -> Result<Vec<BigUint>, Error>;

/// A slice's units, and their sums.
type Finished = (Range<u64>, Vec<BigUint>);

pub(super) struct Queue<'a> {
    plan: &'a Plan,
    /// The next is last.
    waiting: Vec<Range<u64>>,
    has_pieces: bool,
    has_overflowed: bool,
    limits: Limits,
    watcher: &'a dyn Watcher,
    /// The progress so far, and what each measure of work adds to it.
    progress: f64,
    pace: f64,
}

impl<'a> Queue<'a> {
    /// The slices of some runs of units. One that was `begun` earlier stays as it is, and goes first.
    pub(super) fn new(
        plan: &'a Plan,
        units: &[Range<u64>],
        begun: Option<&Range<u64>>,
        limits: Limits,
        pricing: Pricing,
        watcher: &'a dyn Watcher,
    ) -> Result<Queue<'a>, Error> {
        let mut waiting = Vec::from_iter(begun.cloned());
        for run in units {
            let rest = match begun {
                Some(begun) if is_within(begun, run) => {
                    vec![run.start..begun.start, begun.end..run.end]
                }
                _ => vec![run.clone()],
            };
            for run in rest.iter().filter(|run| !run.is_empty()) {
                waiting.extend(plan.slices(run, limits, pricing, watcher)?);
            }
        }
        waiting.reverse();
        let pace = 1.0 / units.iter().map(|run| plan.units.work(run)).sum::<f64>().max(1.0);
        Ok(Queue {
            plan,
            waiting,
            has_pieces: false,
            has_overflowed: false,
            limits,
            watcher,
            progress: 0.0,
            pace,
        })
    }

    /// Works until one more slice is finished, if any is left.
    pub(super) fn finish_next(&mut self, work: Work) -> Result<Option<Finished>, Error> {
        let Queue { plan, has_pieces: is_piece, limits, watcher, progress, pace, .. } = *self;
        while let Some(units) = self.waiting.pop() {
            let span = pace * plan.units.work(&units);
            let report = &|share: f64| watcher.progress(progress + share * span);
            let slice = plan.slice(units.clone(), watcher)?;
            let outcome = work(Turn {
                plan,
                slice: &slice,
                is_piece,
                is_sparing: self.has_overflowed,
                limits,
                watcher,
                report,
            });
            self.has_overflowed |= outcome.is_err();
            let is_short = slice.cost.seconds <= REDONE_SECONDS;
            drop(slice);
            let sums = match outcome {
                Err(error @ Error::Disk { .. }) if !is_short => return Err(error),
                Err(overflow @ (Error::Memory { .. } | Error::Disk { .. })) => match plan
                    .halved(&units)
                {
                    Some(halves) => {
                        self.waiting.extend(halves.into_iter().rev());
                        continue;
                    }
                    None => self.in_pieces(&units, work)?.ok_or_else(|| self.advised(overflow))?,
                },
                outcome => outcome?,
            };
            self.progress += span;
            return Ok(Some((units, sums)));
        }
        Ok(None)
    }

    /// A budget must pass the need at which the layers overflowed by far, since more were to come.
    fn advised(&self, overflow: Error) -> Error {
        let Error::Memory { needed } = overflow else { return overflow };
        let memory = self.limits.memory;
        Error::Memory { needed: needed.saturating_add(memory / 2).max(memory / 4 * 5) }
    }

    /// The sums of a slice with one unit to count, if that has pieces.
    fn in_pieces(&self, units: &Range<u64>, work: Work) -> Result<Option<Vec<BigUint>>, Error> {
        let Some(plan) = &(!self.has_pieces).then(|| self.plan.finer()).flatten() else {
            return Ok(None);
        };
        let all = self.plan.refined(units, plan);
        let Some(halves) = plan.halved(&all) else { return Ok(None) };
        let mut pieces = Queue {
            plan,
            waiting: halves.into(),
            has_pieces: true,
            limits: Limits {
                memory: self.limits.memory.saturating_sub(plan.units.bytes()),
                durable: false,
                ..self.limits
            },
            pace: self.pace * self.plan.units.work(units) / plan.units.work(&all).max(1.0),
            ..*self
        };
        let mut sums = Vec::new();
        while let Some((_, terms)) = pieces.finish_next(work)? {
            sums.resize(terms.len(), BigUint::ZERO);
            sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += term);
        }
        Ok(Some(sums))
    }
}

pub(super) fn is_within(slice: &Range<u64>, run: &Range<u64>) -> bool {
    run.start <= slice.start && slice.end <= run.end
}

#[cfg(test)]
mod tests {
    use std::sync::Mutex;

    use knights_board::Unwatched;
    use rand::{Rng, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    use super::*;
    use crate::specimens::random_plans;

    const ROOMY: Limits = Limits::memory(1 << 30);
    const OVERFLOW: Error = Error::Memory { needed: 1 << 30 };

    #[derive(Default)]
    struct Progress(Mutex<f64>);

    impl Watcher for Progress {
        fn progress(&self, done: f64) {
            *self.0.lock().unwrap() = done;
        }
    }

    fn queue<'a>(plan: &'a Plan, watcher: &'a dyn Watcher) -> Queue<'a> {
        let (limits, pricing) =
            (Limits { durable: true, ..ROOMY }, |_: &Slice, _| Default::default());
        Queue::new(plan, &[0..plan.units()], None, limits, &pricing, watcher).unwrap()
    }

    /// The cycles of some units, and then the uses of every edge.
    fn by_edge(plan: &Plan, units: &Range<u64>) -> Vec<BigUint> {
        let (edges, mut all) = (0..plan.problem.graph.edges().len(), Vec::new());
        let mut keep = |_, sums| {
            all = sums;
            Ok(())
        };
        let units = std::slice::from_ref(units);
        plan.count_by_edge(units, edges, ROOMY, &Unwatched, &mut keep).unwrap();
        all
    }

    #[test]
    fn the_pieces_of_a_unit_add_up_to_it() {
        let (mut random, mut pieces) = (ChaCha8Rng::seed_from_u64(1), [0; 3]);
        for _ in 0..40 {
            let (plans, expected) = random_plans(&mut random);
            for plan in plans {
                let mut work =
                    |Turn { plan: own, slice, is_piece, is_sparing, limits, report, .. }: Turn| {
                        assert_eq!(limits.durable, !is_piece);
                        assert!(is_sparing || !is_piece);
                        let finer = (!is_piece).then(|| plan.finer()).flatten();
                        let can_split = own.halved(&slice.units).is_some()
                            || finer.is_some_and(|finer| {
                                finer.halved(&plan.refined(&slice.units, &finer)).is_some()
                            });
                        if can_split && (!is_piece || random.random_ratio(1, 3)) {
                            return Err(if random.random() {
                                OVERFLOW
                            } else {
                                Error::Disk { needed: 1 }
                            });
                        }
                        pieces[plan.scheme.symmetry() / 2] += usize::from(is_piece);
                        report(1.0);
                        Ok(by_edge(own, &slice.units))
                    };
                let progress = Progress::default();
                let (mut queue, mut count) = (queue(&plan, &progress), BigUint::ZERO);
                while let Some((units, sums)) = queue.finish_next(&mut work).unwrap() {
                    assert_eq!(sums, by_edge(&plan, &units), "{:?}", plan.scheme);
                    count += &sums[0];
                }
                assert_eq!(count, expected);
                let done = *progress.0.lock().unwrap();
                assert!(count == BigUint::ZERO || (done - 1.0).abs() < 1e-9, "{done}");
            }
        }
        assert!(pieces.iter().all(|&pieces| pieces > 50), "{pieces:?}");
    }

    #[test]
    fn work_that_never_fits_is_soon_given_up() {
        let mut random = ChaCha8Rng::seed_from_u64(2);
        for plan in (0..10).flat_map(|_| random_plans(&mut random).0) {
            let mut turns = 0;
            let outcome = queue(&plan, &Unwatched).finish_next(&mut |_| {
                turns += 1;
                Err(OVERFLOW)
            });
            assert!(matches!(outcome, Err(Error::Memory { needed }) if needed > ROOMY.memory));
            assert!(turns < 25, "{turns}");
        }
    }
}

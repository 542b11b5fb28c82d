//! The passes that wait their turn, and what becomes of one that overflows.
//!
//! Predictions fall short: the layers of a dense graph can be twice their predicted size. After the
//! first overflow, passes are planned for such layers, and one that still does not fit is halved.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};

use knights_board::Watcher;
use num_bigint::BigUint;

use crate::plan::course::{Aim, Course};
use crate::plan::passes::Purpose;
use crate::{Error, Limits, Plan};

/// A pass that overflows is begun again, unless its checkpoint holds more work than this.
const REDONE_SECONDS: f64 = 600.0;

/// One pass, ready to be swept.
#[derive(Clone, Copy)]
pub(super) struct Turn<'a> {
    pub(super) course: &'a Course,
    /// Whether an earlier pass overflowed, so that this one had better save memory than time.
    pub(super) is_sparing: bool,
    /// Hears the share of the pass that is done.
    pub(super) report: &'a (dyn Fn(f64) + Sync),
}

/// Gives some numbers that are sums over a pass's units.
type Work<'a> = &'a mut dyn FnMut(Turn) -> Result<Vec<BigUint>, Error>;

/// A pass's units, and their sums.
type Finished = (Range<u64>, Vec<BigUint>);

pub(super) struct Queue<'a> {
    plan: &'a Plan,
    /// The next is last.
    waiting: Vec<Range<u64>>,
    has_overflowed: bool,
    limits: Limits,
    watcher: &'a dyn Watcher,
    /// The progress so far, and what each measure of work adds to it.
    progress: f64,
    pace: f64,
}

impl<'a> Queue<'a> {
    /// The passes over some runs of units. One that was `begun` earlier stays as it is, and goes first.
    pub(super) fn new(
        plan: &'a Plan,
        units: &[Range<u64>],
        begun: Option<&Range<u64>>,
        limits: Limits,
        purpose: Purpose,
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
                waiting.extend(plan.passes(run, limits, purpose, watcher)?);
            }
        }
        waiting.reverse();
        let pace = 1.0 / units.iter().map(|run| plan.units.work(run)).sum::<f64>().max(1.0);
        Ok(Queue { plan, waiting, has_overflowed: false, limits, watcher, progress: 0.0, pace })
    }

    /// Works until one more pass is finished, if any is left.
    pub(super) fn finish_next(&mut self, work: Work) -> Result<Option<Finished>, Error> {
        let Queue { plan, limits, watcher, progress, pace, .. } = *self;
        while let Some(units) = self.waiting.pop() {
            let (span, reached) = (pace * plan.units.work(&units), AtomicU64::new(0));
            let report = &|share: f64| {
                reached.store(share.to_bits(), Ordering::Relaxed);
                watcher.progress(progress + share * span);
            };
            let (course, is_sparing) =
                (&*plan.course(Aim::pass(&units), watcher)?, self.has_overflowed);
            let overflow = match work(Turn { course, is_sparing, report }) {
                Err(overflow @ (Error::Memory { .. } | Error::Disk { .. })) => overflow,
                outcome => {
                    self.progress += span;
                    return outcome.map(|sums| Some((units, sums)));
                }
            };
            let done = f64::from_bits(reached.into_inner()) * course.cost.seconds;
            match plan.halved(&units) {
                _ if limits.durable && done > REDONE_SECONDS => {
                    return Err(advised(overflow, limits));
                }
                // One that had not begun was only foreseen to be too large.
                Some(halves) if is_sparing || done == 0.0 => {
                    self.waiting.extend(halves.into_iter().rev())
                }
                _ if is_sparing => return Err(advised(overflow, limits)),
                _ => {
                    self.has_overflowed = true;
                    self.waiting.push(units);
                }
            }
        }
        Ok(None)
    }
}

/// A budget must pass the need at which the layers overflowed by far, since more were to come.
pub(super) fn advised(overflow: Error, Limits { memory, .. }: Limits) -> Error {
    let Error::Memory { needed } = overflow else { return overflow };
    Error::Memory { needed: needed.saturating_add(memory / 2).max(memory / 4 * 5) }
}

pub(super) fn is_within(pass: &Range<u64>, run: &Range<u64>) -> bool {
    run.start <= pass.start && pass.end <= run.end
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
        let free = Purpose::Other(|_, _| Default::default());
        Queue::new(plan, &[0..plan.units()], None, ROOMY, free, watcher).unwrap()
    }

    #[test]
    fn passes_that_overflow_are_halved_and_still_add_up() {
        let (mut random, mut passes) = (ChaCha8Rng::seed_from_u64(1), [0; 3]);
        for _ in 0..30 {
            let (plans, expected) = random_plans(&mut random);
            for plan in plans {
                let mut work = |Turn { course, report, .. }: Turn| {
                    let units = [course.aim.units.clone()];
                    report(random.random_range(0..2).into());
                    if plan.halved(&units[0]).is_some() && random.random_ratio(2, 3) {
                        return Err(if random.random() {
                            OVERFLOW
                        } else {
                            Error::Disk { needed: 1 }
                        });
                    }
                    report(1.0);
                    Ok(vec![plan.count(&units, ROOMY, &mut (), &Unwatched)?.count])
                };
                let progress = Progress::default();
                let (mut queue, mut count) = (queue(&plan, &progress), BigUint::ZERO);
                while let Some((_, sums)) = queue.finish_next(&mut work).unwrap() {
                    passes[plan.scheme.symmetry() / 2] += 1;
                    count += &sums[0];
                }
                assert_eq!(count, expected, "{:?}", plan.scheme);
                let done = *progress.0.lock().unwrap();
                assert!(count == BigUint::ZERO || (done - 1.0).abs() < 1e-9, "{done}");
            }
        }
        assert!(passes.iter().all(|&passes| passes > 50), "{passes:?}");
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

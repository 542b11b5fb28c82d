//! Runs a course in stages; `plan/layout.rs` says what they are. Threads take whole bins.
//!
//! Work is done on demand: a result needs its stage, and a stage needs the stages that feed it. That
//! one rule also resumes a checkpoint and repairs damage. A bin that finds its input damaged has the
//! input's maker struck from the ledger, and if the maker's own input is gone by then, so on back.

mod depot;
mod files;
mod ledger;
mod parcels;
mod parts;
#[cfg(test)]
mod tests;
mod worker;

use std::cmp::Reverse;
use std::ops::Range;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};

use knights_board::Watcher;
use num_bigint::BigUint;

use crate::plan::course::{Course, Ending};
use crate::plan::layout::Layout;
use crate::plan::method::Allotment;
use crate::plan::staging::outbox_bytes;
use crate::plan::units::Units;
use crate::run::layer::Meter;
use crate::run::workers;
use crate::{Error, Limits, Tally};
use depot::Depot;
pub(crate) use files::{Files, StoredLayout};
use files::{Kind, Name, Place};
use ledger::{Bin, Ledger, Parcel};
use worker::{Outcome, Shift, Worker};

/// A stage whose input is damaged this often is given up.
const MOST_REPAIRS: u8 = 4;

/// A course, and the circumstances of its run.
#[derive(Clone, Copy)]
pub(crate) struct Staged<'a> {
    pub(crate) course: &'a Course,
    /// For a course that ends in a join.
    pub(crate) units: Option<&'a Units>,
    pub(crate) slice: &'a Range<u64>,
    pub(crate) limits: Limits,
    pub(crate) files: Option<Files<'a>>,
    pub(crate) watcher: &'a dyn Watcher,
    /// Hears the share of the course that is done.
    pub(crate) report: &'a (dyn Fn(f64) + Sync),
}

impl Staged<'_> {
    /// The layout under which the shelf holds work on this course.
    pub(crate) fn stored(&self, layouts: &[StoredLayout]) -> Option<Layout> {
        let own = layouts.iter().filter(|stored| stored.units == *self.slice);
        own.into_iter().find_map(|stored| Layout::new(self.course, stored.stages.clone()))
    }

    /// Gives `result` the count of each leg that has one, in order. A checkpoint stays on the shelf.
    pub(crate) fn count(
        &self,
        layout: &Layout,
        is_stored: bool,
        tally: &mut Tally,
        result: &mut dyn FnMut(BigUint) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let mut run = Run::new(*self, layout, is_stored)?;
        (0..layout.stages.len()).try_for_each(|stage| run.check_parts(stage))?;
        tally.resumed |= !run.depot.ledger().is_empty();
        let has_result =
            |&stage: &usize| !matches!(layout.ending(self.course, stage), Ending::Onward);
        let outcome = (0..layout.stages.len())
            .filter(has_result)
            .try_for_each(|stage| result(run.result(stage)?));
        run.add_to(tally);
        if let Some(files) = self.files.filter(|_| !run.depot.durable) {
            files.clear();
        }
        outcome
    }
}

struct Run<'a> {
    staged: Staged<'a>,
    depot: Depot<'a>,
    /// The threads for each stage, and the fewest of them that the meter leaves room for.
    workers: Vec<usize>,
    fewest_workers: usize,
    thread_bytes: u64,
    /// For each stage, the predicted share of the time before it; last, 1.
    progress: Vec<f64>,
    states: AtomicU64,
}

impl<'a> Run<'a> {
    /// With `keeps_all`, every layer goes to the shelf whatever the limits predict.
    fn new(staged: Staged<'a>, layout: &'a Layout, keeps_all: bool) -> Result<Run<'a>, Error> {
        let Staged { course, limits, files, .. } = staged;
        let disk = if keeps_all { u64::MAX } else { limits.disk };
        let allotment = Allotment::new(
            course,
            layout,
            Limits { disk, durable: limits.durable || keeps_all, ..limits },
        );
        let stored = StoredLayout { units: staged.slice.clone(), stages: layout.stages.clone() };
        let (id, durable) = (stored.id(), allotment.durable && files.is_some());
        let ledger = Ledger::open(layout, id, files, durable)?;
        if let Some(files) = files.filter(|_| durable && (ledger.is_empty() || !keeps_all)) {
            files.save(Name { layout: id, kind: Kind::Layout }, &stored.numbers())?;
        }
        let depot = Depot {
            layout,
            id,
            ledger: Mutex::new(ledger),
            files,
            durable,
            disk: limits.disk.max(durable.into()),
            meter: Meter::new(allotment.bytes),
            waiting: Meter::new(allotment.waiting_bytes),
        };
        let (total, mut progress) = (allotment.seconds.iter().sum::<f64>(), vec![0.0]);
        for (stage, seconds) in allotment.seconds.iter().enumerate() {
            progress.push(progress[stage] + seconds / total);
        }
        let Allotment { workers, fewest_workers, thread_bytes, .. } = allotment;
        Ok(Run { staged, depot, workers, fewest_workers, thread_bytes, progress, states: 0.into() })
    }

    fn add_to(&self, tally: &mut Tally) {
        tally.states += self.states.load(Ordering::Relaxed);
        tally.peak_disk = tally.peak_disk.max(self.depot.ledger().peak_disk);
    }

    fn result(&mut self, wanted: usize) -> Result<BigUint, Error> {
        if let Some(sum) = self.depot.ledger().saved_sum(wanted) {
            return Ok(sum);
        }
        // Each stage that is needed, and how often its input has failed it.
        let mut needed = vec![(wanted, 0)];
        while let Some(&(stage, repairs)) = needed.last() {
            self.check_parts(stage)?;
            let undone = self.depot.ledger().undone(stage);
            let input = self.depot.ledger().unfinished_input(stage);
            if undone.is_empty() {
                self.depot.ledger().forget_before(stage);
                needed.pop();
            } else if let Some(input) = input {
                needed.push((input, 0));
            } else if let lacking @ [_, ..] = &self.work(stage, undone)?[..] {
                if repairs == MOST_REPAIRS {
                    return Err(Error::Shelf(
                        "the stage files keep coming back damaged".to_owned(),
                    ));
                }
                if needed.iter().all(|&(_, repairs)| repairs == 0) {
                    self.warn_of_damage(stage);
                }
                lacking.iter().for_each(|&maker| self.depot.ledger().strike(maker));
                needed.pop();
                needed.push((stage, repairs + 1));
            }
        }
        self.depot.ledger().close(wanted)
    }

    fn warn_of_damage(&self, stage: usize) {
        let warning = format!(
            "some input of stage {stage} is damaged or missing; the work behind it will be redone"
        );
        self.staged.watcher.warn(&warning);
    }

    /// Works through those of `bins` whose input is whole, and gives the makers of the input that is not.
    fn work(&mut self, stage: usize, mut bins: Vec<u32>) -> Result<Vec<Bin>, Error> {
        let Staged { course, units, slice, limits, watcher, report, .. } = self.staged;
        let (depot, layout) = (&self.depot, self.depot.layout);
        for done in layout.inputs[stage].into_iter().flatten().chain([stage]) {
            depot.ledger().free_stage(done);
        }
        let shift = Shift {
            course,
            depot,
            watcher,
            units: units.map(|units| (units, slice)),
            stage,
            outbox_bytes: outbox_bytes(limits.memory) as u64,
        };
        // Groups go in turn, so that their files can be freed, and the largest bins of each first.
        let own = &layout.stages[stage];
        let bytes = |bin: u32| depot.ledger().parcels((stage, bin)).iter().map(size).sum::<u64>();
        bins.sort_by_cached_key(|&bin| (own.group(bin), Reverse(bytes(bin))));
        let done = AtomicUsize::new(own.bins as usize - bins.len());
        let work = |worker: &mut Worker, bin: u32| match worker.work(&shift, bin)? {
            Outcome::Lacks(makers) => Ok(makers),
            Outcome::Done { states } => {
                self.states.fetch_add(states, Ordering::Relaxed);
                let share = (done.fetch_add(1, Ordering::Relaxed) + 1) as f64 / f64::from(own.bins);
                report(self.progress[stage] * (1.0 - share) + self.progress[stage + 1] * share);
                Ok(Vec::new())
            }
        };
        loop {
            let threads = self.workers[stage];
            let more = threads.saturating_sub(self.fewest_workers) as u64;
            let outcome = depot.meter.charge(more * self.thread_bytes).and_then(|_charge| {
                workers::run_in_order(bins.clone(), &mut workers::spaces(threads), work)
            });
            match outcome {
                // The tiles are heavier than predicted, so fewer must be in flight.
                Err(Error::Memory { .. }) if threads > 1 => self.workers[stage] /= 2,
                outcome => return Ok(outcome?.concat()),
            }
            let undone = depot.ledger().undone(stage);
            bins.retain(|bin| undone.contains(bin));
        }
    }
}

fn size(parcel: &Parcel) -> u64 {
    match &parcel.place {
        Place::Memory(_, range) => range.len() as u64,
        Place::File { len, .. } => *len,
        Place::Gone => 0,
    }
}

//! Runs a plan, slice by slice: sweeps the halves, and joins them.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};

use knights_board::{Unwatched, Watcher};
use num_bigint::BigUint;

use crate::counts::join::Joiner;
use crate::plan::whole::Slice;
use crate::run::layer::{Contents, Layer};
use crate::run::meeting::meetings;
use crate::run::snapshot::Snapshot;
use crate::run::sweep::Sweeper;
use crate::run::tiles::{Files, Staged, StoredLayout};
use crate::run::workers;
use crate::{Allowance, Error, Journal, Limits, Part, Plan, Problem, Scheme, Shelf, Tally};

/// A count under way.
struct Counting<'a> {
    plan: &'a Plan,
    limits: Limits,
    journal: &'a mut dyn Journal,
    files: Option<Files<'a>>,
    watcher: &'a dyn Watcher,
    /// What an earlier run saved of its last slice: stages, or else a whole layer.
    layouts: Vec<StoredLayout>,
    snapshot: Option<Snapshot>,
    tally: Tally,
}

impl Plan {
    /// As [`Plan::from_scheme`], but quicker if a part of the count has left a memo on its shelf.
    pub fn from_shelf(
        problem: &Problem,
        scheme: &Scheme,
        shelf: &dyn Shelf,
        allowance: Allowance,
        watcher: &dyn Watcher,
    ) -> Result<Plan, Error> {
        let recall = |memo: &[u64]| Plan::recalled(problem, scheme, memo, allowance, watcher);
        let recalled = Files { shelf, watcher }.recall(recall)?;
        recalled.map_or_else(|| Plan::from_scheme(problem, scheme, allowance, watcher), Ok)
    }

    /// The number of cycles in these units.
    pub fn count(
        &self,
        units: &[Range<u64>],
        limits: Limits,
        journal: &mut dyn Journal,
        watcher: &dyn Watcher,
    ) -> Result<Tally, Error> {
        let shelf = journal.shelf();
        let files = shelf.as_deref().map(|shelf| Files { shelf, watcher });
        let limits = limits.with_shelf(files.is_some());
        let within =
            |run: &Range<u64>, saved: &Range<u64>| run.start <= saved.start && saved.end <= run.end;
        let is_wanted =
            |saved: &Range<u64>| !saved.is_empty() && units.iter().any(|run| within(run, saved));
        let mut layouts =
            files.filter(|_| limits.durable).map_or(Ok(Vec::new()), |files| files.layouts())?;
        layouts.retain(|layout| is_wanted(&layout.units));
        let snapshot =
            Snapshot::open(journal)?.filter(|saved| layouts.is_empty() && is_wanted(&saved.units));
        let begun = layouts
            .first()
            .map(|layout| &layout.units)
            .or(snapshot.as_ref().map(|saved| &saved.units));

        let mut waiting = Vec::new();
        for run in units {
            let rest = match begun {
                Some(begun) if within(run, begun) => {
                    vec![run.start..begun.start, begun.end..run.end]
                }
                _ => vec![run.clone()],
            };
            for run in rest.iter().filter(|run| !run.is_empty()) {
                waiting.extend(self.slices(
                    run,
                    limits,
                    &|slice, limits| self.price(slice, limits),
                    watcher,
                )?);
            }
        }
        waiting.reverse();
        waiting.extend(begun.cloned());

        let total: f64 = units.iter().map(|run| self.units.work(run)).sum();
        let tally = Tally::default();
        let mut counting =
            Counting { plan: self, limits, journal, files, watcher, layouts, snapshot, tally };
        let mut done = 0.0;
        while let Some(units) = waiting.pop() {
            let work = self.units.work(&units);
            let report = |share: f64| watcher.progress((done + share * work) / total.max(1.0));
            let slice = self.slice(units, watcher)?;
            match counting.slice(&slice, &report) {
                Ok(count) => {
                    counting.journal.slice_done(slice.units.clone(), &count)?;
                    files.inspect(|files| files.clear());
                    counting.tally.count += count;
                    counting.tally.slices += 1;
                    done += work;
                }
                Err(Error::Memory { needed }) => {
                    let halves = self.halved_to_fit(&slice.units, needed, limits)?;
                    waiting.extend(halves.into_iter().rev());
                }
                Err(error) => return Err(error),
            }
        }
        Ok(counting.tally)
    }

    /// The number of stages in which [`Plan::count_part`] counts.
    pub fn stages(&self, limits: Limits) -> u64 {
        let slice = self.slice(0..self.units(), &Unwatched).expect("only a watcher stops it");
        self.staged(&slice, limits, None, &Unwatched, &|_| ()).layout_for_parts().stages.len()
            as u64
    }

    /// Does one part of one stage. When all are done, [`Plan::count`] finds the count on the shelf.
    pub fn count_part(
        &self,
        part: Part,
        limits: Limits,
        shelf: &dyn Shelf,
        watcher: &dyn Watcher,
    ) -> Result<Tally, Error> {
        let (slice, files) = (self.slice(0..self.units(), watcher)?, Files { shelf, watcher });
        self.staged(&slice, limits, Some(files), watcher, &|done| watcher.progress(done))
            .count_part(part, files, &|| self.memo(&slice))
    }

    pub(super) fn staged<'a>(
        &'a self,
        slice: &'a Slice,
        limits: Limits,
        files: Option<Files<'a>>,
        watcher: &'a dyn Watcher,
        report: &'a (dyn Fn(f64) + Sync),
    ) -> Staged<'a> {
        let (course, units) = (self.course(slice), Some(&self.units));
        Staged { course, units, slice: &slice.units, limits, files, watcher, report }
    }

    /// Joins the first of `layers` with the last.
    pub(crate) fn join(
        &self,
        slice: &Slice,
        layers: &[Layer],
        limits: Limits,
        watcher: &dyn Watcher,
        report: &(dyn Fn(f64) + Sync),
    ) -> Result<BigUint, Error> {
        let swept = 1.0 - slice.cost.join_seconds / slice.cost.seconds;
        let tasks: Vec<&Contents> = layers[0].chunks.iter().map(|chunk| &chunk.contents).collect();
        let (total, done) = (tasks.len() as f64, AtomicUsize::new(0));
        let mut joiners: Vec<Joiner> = workers::spaces(slice.cost.room(limits.memory).workers);
        workers::run_in_order(tasks, &mut joiners, |joiner, near| {
            let far = |pattern| layers[layers.len() - 1].vector(pattern);
            meetings(&self.units, &slice.units, near, far)
                .for_each(|meeting| meeting.add_to(joiner, &self.units));
            report(
                swept + (1.0 - swept) * (done.fetch_add(1, Ordering::Relaxed) + 1) as f64 / total,
            );
            Ok(watcher.check()?)
        })?;
        Ok(joiners.iter_mut().map(Joiner::finish).sum())
    }
}

impl Counting<'_> {
    fn slice(&mut self, slice: &Slice, report: &(dyn Fn(f64) + Sync)) -> Result<BigUint, Error> {
        let Counting { plan, limits, files, watcher, .. } = *self;
        let staged = || plan.staged(slice, limits, files, watcher, report);
        let layouts = std::mem::take(&mut self.layouts);
        let stored = if layouts.is_empty() { None } else { staged().stored(&layouts) };
        let is_stored = stored.is_some();
        let fresh = || self.snapshot.is_none().then(|| plan.method(slice, limits).layout)?;
        let Some(layout) = stored.or_else(fresh) else {
            let layers = self.sweep_whole(slice, report)?;
            return plan.join(slice, &layers, limits, watcher, report);
        };
        let mut count = BigUint::ZERO;
        staged().count(&layout, is_stored, &mut self.tally, &mut |result| {
            count = result;
            Ok(())
        })?;
        Ok(count)
    }

    /// The near half's last layer and then, unless that serves for both, the far half's.
    fn sweep_whole(
        &mut self,
        slice: &Slice,
        report: &(dyn Fn(f64) + Sync),
    ) -> Result<Vec<Layer>, Error> {
        let room = slice.cost.room(self.limits.memory);
        let mut sweeper = Sweeper::new(room, &self.plan.weights, self.watcher);
        let (resumed_at, mut layers) = match self.snapshot.take() {
            Some(saved) => (saved.steps, saved.layers(&sweeper.meter)?),
            None => (0, Vec::new()),
        };
        let (mut steps, mut seconds) = (0, 0.0);
        for (side, half) in self.plan.halves.iter().enumerate() {
            if layers.len() == side {
                layers.push(Layer::start(&sweeper.meter)?);
            }
            for (at, step) in half.steps.iter().enumerate() {
                let own_seconds = slice.sizes[side][at + 1].seconds();
                steps += 1;
                if steps > resumed_at {
                    layers.extend((at == half.shared).then(|| layers[side].clone()));
                    let report =
                        |share: f64| report((seconds + share * own_seconds) / slice.cost.seconds);
                    let source = std::mem::take(&mut layers[side]);
                    layers[side] =
                        sweeper.advance(source, step, &slice.live[side][at + 1], &report)?;
                    self.tally.states += layers[side].states();
                    Snapshot::offer(self.journal, &slice.units, steps, &layers)?;
                }
                seconds += own_seconds;
            }
        }
        Ok(layers)
    }
}

//! Runs a plan, slice by slice: sweeps the halves, and joins them.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};

use knights_board::{Unwatched, Watcher};
use num_bigint::BigUint;

use crate::counts::join::Joiner;
use crate::plan::whole::Slice;
use crate::run::layer::{Contents, Layer};
use crate::run::meeting::meetings;
use crate::run::queue::{Queue, Turn, is_within};
use crate::run::snapshot::Snapshot;
use crate::run::sweep::Sweeper;
use crate::run::tiles::{Files, Staged, StoredLayout};
use crate::run::workers;
use crate::{Allowance, Error, Journal, Limits, Part, Plan, Problem, Scheme, Shelf, Tally};

/// A count under way.
struct Counting<'a> {
    journal: &'a mut dyn Journal,
    files: Option<Files<'a>>,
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
        let is_wanted =
            |saved: &Range<u64>| !saved.is_empty() && units.iter().any(|run| is_within(saved, run));
        let mut layouts =
            files.filter(|_| limits.durable).map_or(Ok(Vec::new()), |files| files.layouts())?;
        layouts.retain(|layout| is_wanted(&layout.units));
        let snapshot =
            Snapshot::open(journal)?.filter(|saved| layouts.is_empty() && is_wanted(&saved.units));
        let begun = layouts
            .first()
            .map(|layout| &layout.units)
            .or(snapshot.as_ref().map(|saved| &saved.units));
        let pricing = |slice: &Slice, limits| self.price(slice, limits);
        let mut queue = Queue::new(self, units, begun, limits, &pricing, watcher)?;
        let mut counting = Counting { journal, files, layouts, snapshot, tally: Tally::default() };
        while let Some((units, sums)) =
            queue.finish_next(&mut |turn| Ok(vec![counting.slice(turn)?]))?
        {
            counting.journal.slice_done(units, &sums[0])?;
            files.inspect(|files| files.clear());
            counting.tally.count += &sums[0];
            counting.tally.slices += 1;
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
    fn slice(&mut self, turn: Turn) -> Result<BigUint, Error> {
        let (Turn { plan, slice, limits, watcher, report, .. }, files) = (turn, self.files);
        let staged = || plan.staged(slice, limits, files, watcher, report);
        let layouts = std::mem::take(&mut self.layouts);
        let stored = if layouts.is_empty() { None } else { staged().stored(&layouts) };
        let is_stored = stored.is_some();
        let fresh =
            || self.snapshot.is_none().then(|| plan.layout(slice, limits, turn.is_sparing))?;
        let Some(layout) = stored.or_else(fresh) else {
            let layers = self.sweep_whole(turn)?;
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
    fn sweep_whole(&mut self, turn: Turn) -> Result<Vec<Layer>, Error> {
        let Turn { plan, slice, is_piece, limits, watcher, report, .. } = turn;
        let mut sweeper = Sweeper::new(slice.cost.room(limits.memory), &plan.weights, watcher);
        let (resumed_at, mut layers) = match self.snapshot.take() {
            Some(saved) => (saved.steps, saved.layers(&sweeper.meter)?),
            None => (0, Vec::new()),
        };
        let (mut steps, mut seconds) = (0, 0.0);
        for (side, half) in plan.halves.iter().enumerate() {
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
                    if !is_piece {
                        Snapshot::offer(self.journal, &slice.units, steps, &layers)?;
                    }
                }
                seconds += own_seconds;
            }
        }
        Ok(layers)
    }
}

//! Runs a plan, slice by slice: sweeps the halves, and joins them.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};

use knights_board::Watcher;
use num_bigint::BigUint;

use crate::counts::join::{Joiner, Renumbering};
use crate::counts::pairing::MAX_PAIRS;
use crate::counts::vector::Vector;
use crate::patterns::step::{OUTER, bit, pairs_in};
use crate::plan::whole::Slice;
use crate::run::layer::{Contents, Layer};
use crate::run::snapshot::Snapshot;
use crate::run::sweep::Sweeper;
use crate::run::workers;
use crate::{Error, Journal, Limits, Plan, Tally};

/// A pattern of the near half, and the counts that complete it.
pub(crate) struct Meeting<'a> {
    pub(crate) patterns: [u64; 2],
    pub(crate) vectors: [Vector<'a>; 2],
    /// How many meetings, alike by symmetry, it stands for.
    pub(crate) weight: u8,
}

impl Plan {
    /// The number of cycles in these units.
    pub fn count(
        &self,
        units: &[Range<u64>],
        limits: Limits,
        journal: &mut dyn Journal,
        watcher: &dyn Watcher,
    ) -> Result<Tally, Error> {
        let within =
            |run: &Range<u64>, saved: &Range<u64>| run.start <= saved.start && saved.end <= run.end;
        let mut saved = Snapshot::open(journal)?
            .filter(|saved| units.iter().any(|run| within(run, &saved.units)));
        let (mut waiting, mut runs) = (Vec::new(), Vec::new());
        for run in units {
            match &saved {
                Some(Snapshot { units, .. }) if within(run, units) => {
                    runs.extend([run.start..units.start, units.end..run.end])
                }
                _ => runs.push(run.clone()),
            }
        }
        for run in runs.iter().filter(|run| !run.is_empty()) {
            waiting.extend(self.slices(run, limits, &|slice| slice.cost)?);
        }
        waiting.reverse();
        waiting.extend(saved.as_ref().map(|saved| saved.units.clone()));

        let total: f64 = units.iter().map(|run| self.units.work(run)).sum();
        let (mut tally, mut done) = (Tally::default(), 0.0);
        while let Some(units) = waiting.pop() {
            let work = self.units.work(&units);
            let report = |share: f64| watcher.progress((done + share * work) / total.max(1.0));
            let slice = self.slice(units);
            let counted = self.sweep_slice(
                &slice,
                saved.take(),
                limits,
                journal,
                watcher,
                &report,
                &mut tally,
            );
            match counted.and_then(|layers| self.join(&slice, &layers, limits, watcher, &report)) {
                Ok(count) => {
                    journal.slice_done(slice.units.clone(), &count)?;
                    tally.count += count;
                    tally.slices += 1;
                    done += work;
                }
                Err(Error::Memory { needed }) => {
                    let needed = slice
                        .cost
                        .memory(limits.memory)
                        .max(needed.saturating_add(limits.memory / 2));
                    waiting.extend(
                        self.halved(&slice.units)
                            .ok_or(Error::Memory { needed })?
                            .into_iter()
                            .rev(),
                    );
                }
                Err(error) => return Err(error),
            }
        }
        Ok(tally)
    }

    /// The last layer of each half that is swept.
    #[allow(clippy::too_many_arguments)]
    fn sweep_slice(
        &self,
        slice: &Slice,
        saved: Option<Snapshot>,
        limits: Limits,
        journal: &mut dyn Journal,
        watcher: &dyn Watcher,
        report: &(dyn Fn(f64) + Sync),
        tally: &mut Tally,
    ) -> Result<Vec<Layer>, Error> {
        let mut sweeper = Sweeper::new(slice.cost.room(limits.memory), &self.weights, watcher);
        let (resumed_at, mut layers) = match saved {
            Some(saved) => (saved.steps, saved.layers(&sweeper.meter)?),
            None => (0, Vec::new()),
        };
        let (mut steps, mut seconds) = (0, 0.0);
        for (at, half) in self.halves.iter().enumerate() {
            if layers.len() == at {
                layers.push(Layer::start(&sweeper.meter)?);
            }
            for (step, (live, size)) in
                half.route.steps.iter().zip(slice.live[at].iter().zip(&slice.sizes[at]).skip(1))
            {
                steps += 1;
                if steps > resumed_at {
                    let report = |share: f64| {
                        report((seconds + share * size.seconds()) / slice.cost.seconds)
                    };
                    layers[at] =
                        sweeper.advance(std::mem::take(&mut layers[at]), step, live, &report)?;
                    tally.note_layer(layers[at].states());
                    Snapshot::offer(journal, &slice.units, steps, &layers)?;
                }
                seconds += size.seconds();
            }
        }
        Ok(layers)
    }

    pub(crate) fn join(
        &self,
        slice: &Slice,
        layers: &[Layer],
        limits: Limits,
        watcher: &dyn Watcher,
        report: &(dyn Fn(f64) + Sync),
    ) -> Result<BigUint, Error> {
        let swept: f64 = slice.sizes.iter().flatten().map(|size| size.seconds()).sum::<f64>()
            / slice.cost.seconds;
        let chunks = layers[0].chunks.iter().map(|chunk| &chunk.contents);
        let tasks: Vec<&Contents> = chunks.collect();
        let (total, done) = (tasks.len() as f64, AtomicUsize::new(0));
        let mut joiners: Vec<Joiner> = workers::spaces(slice.cost.room(limits.memory).workers);
        workers::run_in_order(tasks, &mut joiners, |joiner, contents| {
            for meeting in self.meetings(&slice.units, contents, layers) {
                let [near, far] = meeting.vectors;
                joiner.join(near, far, &self.renumbering(meeting.patterns), meeting.weight);
            }
            report(
                swept + (1.0 - swept) * (done.fetch_add(1, Ordering::Relaxed) + 1) as f64 / total,
            );
            Ok(watcher.check()?)
        })?;
        Ok(joiners.into_iter().map(Joiner::finish).sum())
    }

    /// The meetings that a slice counts, among some of the near layer's patterns.
    pub(crate) fn meetings<'a>(
        &self,
        units: &Range<u64>,
        near: &'a Contents,
        layers: &'a [Layer],
    ) -> impl Iterator<Item = Meeting<'a>> {
        near.patterns.iter().enumerate().filter_map(move |(at, &pattern)| {
            let unit = self.units.unit(pattern);
            let mut weight = self.units.multiple(unit);
            if weight == 0 || !units.contains(&(unit as u64)) {
                return None;
            }
            let partner = self.units.partner(pattern);
            // Within a unit that is its own partner, the lower of two partners stands for both.
            if let Some(partner) =
                partner.filter(|&partner| partner != pattern && self.units.unit(partner) == unit)
            {
                weight = (pattern < partner).then_some(2 * weight)?;
            }
            let far = partner.unwrap_or_else(|| self.units.complement(pattern));
            let vectors = [near.vector(at), layers[layers.len() - 1].vector(far)?];
            Some(Meeting { patterns: [pattern, far], vectors, weight })
        })
    }

    pub(crate) fn renumbering(&self, patterns: [u64; 2]) -> Renumbering {
        let [near, far] = patterns.map(|pattern| pattern & OUTER);
        let mut ends = Renumbering { pairs: pairs_in(near), near: [0; 2 * MAX_PAIRS] };
        let mut left = far;
        for number in &mut ends.near[..2 * ends.pairs] {
            let slot = left.trailing_zeros() as usize / 2;
            let slot = self.units.swap.as_ref().map_or(slot, |swap| swap.0[slot]);
            *number = (near & (bit(slot) - 1)).count_ones() as u8;
            left &= left - 1;
        }
        ends
    }
}

//! What the threads of a stage share, and where their output goes.

use std::ops::Range;
use std::sync::atomic::{AtomicU32, AtomicU64, AtomicUsize, Ordering};

use super::fragment::FAR;
use super::outboxes::Outboxes;
use super::{Run, Saves};
use crate::Error;
use crate::plan::course::{Course, Ending, Leg};
use crate::plan::layout::{Link, Stage};
use crate::plan::staging::{fattest, outbox_bytes};
use crate::plan::units::Units;
use crate::run::account::Memory;
use crate::run::saved::files::{Fragment, Record};

/// No bin or tile is heavy below these bytes, where sharing it would cost more than it gains.
/// The graphs of the unit tests are tiny.
pub(super) const LEAST_HEAVY_BYTES: (f64, f64) = if cfg!(test) { (0.0, 0.0) } else { (0.5e6, 4e6) };
/// A larger tile than this is heavy in any budget.
const MOST_LIGHT_BYTES: f64 = if cfg!(test) { 200.0 } else { 48e6 };
/// The threads' inputs take at most this share of the account, and their light tiles that.
const LIGHT_SHARES: (f64, f64) = (1.0 / 8.0, 1.0 / 24.0);
/// A bin is heavy past this share of what falls to one thread.
const FAIR_SHARE: f64 = 0.7;

/// What all threads of a stage share.
pub(super) struct Work<'a, 'run> {
    pub(super) run: &'a Run<'run>,
    pub(super) course: &'a Course,
    pub(super) stage: usize,
    pub(super) outbox_bytes: u64,
    /// The bytes of each bin's input.
    pub(super) inputs: Vec<u64>,
    /// How many times its packed input a tile's largest layer is.
    pub(super) growth: f64,
    /// The packed bytes past which a bin and a tile are heavy.
    pub(super) heavy_bin: u64,
    pub(super) heavy_tile: usize,
    pub(super) done: AtomicUsize,
    pub(super) states: AtomicU64,
}

/// A bin in the works.
pub(super) struct Making {
    pub(super) bin: u32,
    /// How often its output has been stored.
    pub(super) batches: AtomicU32,
    /// What came of its light tiles, if one thread has done those beforehand.
    pub(super) light: Option<Record>,
}

impl<'a, 'run> Work<'a, 'run> {
    pub(super) fn new(
        run: &'a Run<'run>,
        course: &'a Course,
        stage: usize,
        threads: usize,
    ) -> Self {
        let (own, inputs) = (&run.layout.stages[stage], run.ledger().input_bytes(stage));
        let sizes = &course.legs[own.leg].sizes;
        let (first, fattest) = (&sizes[own.steps.start], &sizes[fattest(course, own)]);
        let growth = fattest.bytes().max(1.0) / first.packed_bytes().max(1.0);
        let all = inputs.iter().sum::<u64>() as f64;
        let fair = if threads > 1 { all * FAIR_SHARE / threads as f64 } else { f64::INFINITY };
        let limit = run.stock.account().limit() as f64;
        let roomy = largest_of_any(threads, &inputs, (limit * LIGHT_SHARES.0) as u64);
        let heavy_bin = fair.min((roomy as f64).max(2.0 * all / inputs.len() as f64));
        let heavy_tile = (fair * growth)
            .min(limit * LIGHT_SHARES.1 / threads as f64)
            .clamp(LEAST_HEAVY_BYTES.1, MOST_LIGHT_BYTES);
        Work {
            run,
            course,
            stage,
            outbox_bytes: outbox_bytes(run.executor.limits.memory) as u64,
            growth,
            heavy_bin: heavy_bin.max(LEAST_HEAVY_BYTES.0) as u64,
            heavy_tile: (heavy_tile / growth) as usize,
            done: (inputs.len() - run.ledger().undone(stage).len()).into(),
            inputs,
            states: 0.into(),
        }
    }

    pub(super) fn own(&self) -> &'a Stage {
        &self.run.layout.stages[self.stage]
    }

    pub(super) fn leg(&self) -> &'a Leg {
        &self.course.legs[self.own().leg]
    }

    pub(super) fn ending(&self, stage: usize) -> &'a Ending {
        self.run.layout.ending(self.course, stage)
    }

    /// Even a repair serves them all: a record that left one out would read as an empty input to it.
    pub(super) fn outlets(&self) -> &'a [Link] {
        &self.run.layout.outlets[self.stage]
    }

    pub(super) fn is_start(&self) -> bool {
        self.run.layout.inputs[self.stage].first().is_none_or(|link| link.side != 0)
    }

    pub(super) fn memory(&self) -> &'a dyn Memory {
        &self.run.stock
    }

    pub(super) fn units(&self) -> &'a Units {
        self.run.executor.planned.joined_units().expect("a course that ends in a join has units")
    }

    /// Names the tile of a pattern that enters `stage`. Patterns that will be joined get one name.
    pub(super) fn tile_namer(&self, stage: usize, mask: u64) -> impl Fn(u64) -> u64 + 'a {
        let units = matches!(self.ending(stage), Ending::Join { .. }).then(|| self.units());
        move |pattern| match units {
            Some(units) if pattern & FAR != 0 => units.opposite(pattern & mask) & mask,
            Some(units) if units.swap.is_some() => {
                (pattern & mask).min(units.opposite(pattern & mask) & mask)
            }
            _ => pattern & mask,
        }
    }

    /// Only what may pass through a file needs one.
    pub(super) fn checksum(&self, parts: &[&[u8]]) -> u32 {
        self.run.stock.files.map_or(0, |_| {
            let mut hasher = crc32fast::Hasher::new();
            parts.iter().for_each(|part| hasher.update(part));
            hasher.finalize()
        })
    }

    pub(super) fn is_saved(&self) -> bool {
        let Run { layout, saves, .. } = self.run;
        match saves {
            Saves::Nothing => false,
            Saves::Slices => {
                !layout.is_in_slice(self.stage) || layout.ends_slice(self.course, self.stage)
            }
            Saves::Parts => true,
        }
    }

    /// Makes fragments of `outboxes`, which have the bytes for each bin of each outlet.
    pub(super) fn store(
        &self,
        making: &Making,
        outboxes: &Outboxes,
        fragments: &mut Vec<Fragment>,
    ) -> Result<(), Error> {
        let (batch, mut outboxes) =
            (making.batches.fetch_add(1, Ordering::Relaxed), outboxes.contents());
        for &Link { stage, .. } in self.outlets() {
            let reader = &self.run.layout.stages[stage];
            for group in 0..reader.groups {
                let bins: Range<u32> = reader.part(group.into(), reader.groups.into());
                let (mut parts, mut offset) = (Vec::<&[u8]>::new(), 0);
                for (bin, pieces) in bins.zip(&mut outboxes) {
                    let first = parts.len();
                    parts.extend(pieces);
                    let len = parts[first..].iter().map(|part| part.len() as u64).sum();
                    if len == 0 {
                        continue;
                    }
                    let checksum = self.checksum(&parts[first..]);
                    fragments.push(Fragment {
                        stage: stage as u32,
                        bin,
                        batch,
                        checksum,
                        offset,
                        len,
                    });
                    offset += len;
                }
                let ledger = self.run.ledger();
                // Work that is redone after damage need not serve the bins that are already done.
                if parts.is_empty() || ledger.is_group_done((stage, group)) {
                    continue;
                }
                let file = ledger.file((self.stage, making.bin), (stage, group), batch);
                drop(ledger);
                match self.is_saved() {
                    true => self.run.stock.shelve(file, &parts)?,
                    false => self.run.stock.hold(file, reader.is_round(self.course), &parts)?,
                }
            }
        }
        Ok(())
    }
}

/// The largest size such that any `number` of the sizes up to it fit in `room`.
fn largest_of_any(number: usize, sizes: &[u64], room: u64) -> u64 {
    let mut sizes = sizes.to_vec();
    sizes.sort_unstable();
    let fits = |&size: &u64| {
        let allowed = &sizes[..sizes.partition_point(|&other| other <= size)];
        allowed.iter().rev().take(number).sum::<u64>() <= room
    };
    sizes[..sizes.partition_point(fits)].last().copied().unwrap_or(0)
}

#[test]
fn equal_sizes_are_allowed_together_or_not_at_all() {
    let largest = |number, room| largest_of_any(number, &[9, 1, 5, 2, 5], room);
    assert_eq!([0, 2, 9, 10, 13, 14].map(|room| largest(2, room)), [0, 1, 2, 5, 5, 9]);
    assert_eq!([8, 9].map(|room| largest(1, room)), [5, 9]);
}

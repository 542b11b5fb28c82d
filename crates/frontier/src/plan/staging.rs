//! Chooses the stages and their keys: a shortest path over each leg's steps.
//!
//! A longer stage packs fewer layers, but leaves fewer slots for its key, and so has heavier tiles.
//! Those fall out of the cache, keep threads waiting, and at last do not fit.

use std::mem::discriminant;
use std::ops::Range;

use hashbrown::HashMap;

use crate::Limits;
use crate::cost::model::USABLE;
use crate::patterns::pass::address;
use crate::plan::course::{Aim, Course, Ending};
use crate::plan::layout::{Layout, MOST_BINS, Stage, digits, slots_of};

/// A tile larger than this is split, while its key has digits left.
pub(crate) const TILE_BYTES: f64 = 1e6;
/// The hashed digits need not bring the heaviest tile below this: more would only shred the light ones.
const UNSPLIT_TILE_BYTES: f64 = 4e6;
/// Bins are about this large, within these numbers of them.
const BIN_BYTES: f64 = 12e6;
const BINS: (f64, f64) = (32.0, 512.0);
/// Files are at least about this large, and a layer is freed in at most so many instalments.
const FILE_BYTES: f64 = 2.5e5;
const MOST_GROUPS: f64 = 16.0;
/// Each thread has at least so many bins of a stage, so that all end together, and so many of a round.
const BINS_A_THREAD: f64 = 12.0;
const ROUND_BINS_A_THREAD: f64 = 4.0;
/// A bin, and the output that a thread gathers before it is stored, each get this share of the budget,
/// and those of all threads together at most that.
const BIN_SHARES: (f64, f64) = (1.0 / 48.0, 1.0 / 10.0);
/// Stages are weighed against this share of their room, since a little excess costs them little.
const LAID_OUT_SHARE: f64 = 0.92;
/// The ledger's entry for what one bin sends to another.
const FRAGMENT_BYTES: f64 = 60.0;
/// The tiles that a thread takes alone are seldom larger, and their patterns need less scratch space.
const LIGHT_BYTES: f64 = 8e6;
/// Legs that are alike get the same stages while their size stays in one of these classes.
const SIZES_PER_DOUBLING: f64 = 8.0;
const LONGEST_STAGE: usize = 32;
/// In a leg of so many steps, most stages that are too long to have a key are not worth weighing.
const LONG_LEG: usize = 500;
const STAGE_SECONDS: f64 = 1e-3;
/// How much slower the heaviest tile is taken to be, as threads must share it or wait for it.
const HEAVY_SLOWDOWN: f64 = 3.0;
/// How much slower a tile runs for each doubling past [`TILE_BYTES`].
const SLOWDOWN_PER_DOUBLING: f64 = 0.02;
/// Slots are not quite independent, so the heaviest tile is taken to be this much above their product.
const TILE_MARGIN: f64 = 1.25;
/// Threads are left idle where their working space would take over this share of the budget.
const THREADS_SHARE: f64 = 0.35;
/// Each thread is taken to need this much of the account, at the least.
const LEAST_THREAD_BYTES: f64 = 4e6;

/// The threads of the lightest stages.
pub(crate) fn most_threads(course: &Course, budget: u64) -> usize {
    threads_within(course, LEAST_THREAD_BYTES, budget)
}

/// How many threads a budget has room for, if each takes so many bytes of the account.
pub(crate) fn threads_within(course: &Course, each: f64, budget: u64) -> usize {
    let outside = (course.cost.overhead(1) - course.cost.overhead(0)) as f64;
    let room = budget.saturating_sub(course.cost.overhead(1)) as f64 * THREADS_SHARE;
    rayon::current_num_threads().min(((room / (each + outside)) as usize).saturating_add(1))
}

/// The bytes of output that a thread gathers before it stores them.
pub(crate) fn outbox_bytes(budget: u64) -> f64 {
    bin_bytes(budget).clamp(1e6, 256e6)
}

/// The most that the bins of a stage should hold on average.
fn bin_bytes(budget: u64) -> f64 {
    budget as f64 * BIN_SHARES.0.min(BIN_SHARES.1 / threads())
}

/// Past this many threads, finer bins would cost more in fragments than they gain.
fn threads() -> f64 {
    rayon::current_num_threads().min(64) as f64
}

/// The stages that are predicted to be quickest within the limits, or else to need least.
pub(crate) fn lay_out(course: &Course, limits: Limits) -> Layout {
    let (mut stages, mut known) = (Vec::new(), HashMap::new());
    for (number, leg) in course.legs.iter().enumerate() {
        // Along a strip the legs repeat, but for the slow growth of their counts.
        let likeness = (
            Vec::from_iter(leg.steps.iter().map(address).chain(leg.live.iter().map(address))),
            (libm::log2(leg.sizes[0].bytes()) * SIZES_PER_DOUBLING) as i64,
            leg.after.is_some(),
            discriminant(&leg.ending),
        );
        let own = known.entry(likeness).or_insert_with(|| stages_of(course, number, limits));
        stages.extend(own.iter().map(|stage| Stage { leg: number, ..stage.clone() }));
    }
    let aim = &course.aim;
    // A slice is connected as if it were the whole of its pass.
    stages.iter_mut().for_each(|stage| stage.aim = Aim::pass(&aim.units));
    let mut layout =
        Layout::new(course, &aim.units, stages).expect("the planner's stages are sound");
    layout.stages.iter_mut().for_each(|stage| stage.aim = aim.clone());
    layout
}

fn stages_of(course: &Course, number: usize, limits: Limits) -> Vec<Stage> {
    let leg = &course.legs[number];
    let len = leg.steps.len();
    // A long, thin sweep has no tiles to share out, and weighing its stages takes longer than it does.
    if course.cost.layer_bytes < TILE_BYTES && len > 2 * LONGEST_STAGE {
        let keyed = |steps, ending| keyed(course, number, steps, ending, limits.memory);
        return match leg.before_rounds() {
            Some(shared) => {
                vec![keyed(0..shared, &Ending::Onward), keyed(shared..len, &leg.ending)]
            }
            None => vec![keyed(0..len, &leg.ending)],
        };
    }
    let overhead = course.cost.overhead(most_threads(course, limits.memory));
    let room = limits.memory.saturating_sub(overhead).max(1 << 20) as f64 * USABLE * LAID_OUT_SHARE;
    let too_much = |bytes: f64, allowed: f64| {
        let excess = (bytes / allowed).max(1.0);
        course.cost.seconds * (libm::pow(excess.min(1e6), 8.0) - 1.0)
    };
    let price = |stage: &Stage, ending: &Ending| {
        let load = Load::of(course, stage, ending, limits.memory);
        let [read, written] =
            [stage.steps.start, stage.steps.end].map(|at| leg.sizes[at].packed_bytes());
        let packed = stage.both(read, if matches!(ending, Ending::Onward) { written } else { 0.0 });
        let working = load.working_bytes(threads_within(course, load.light_bytes, limits.memory));
        load.seconds * (1.0 + HEAVY_SLOWDOWN * load.heaviest_share)
            + too_much(working, room)
            + too_much(working + packed, room + limits.disk as f64)
    };
    let candidate = |steps: Range<usize>, ending: &Ending, before: f64| {
        let stage = keyed(course, number, steps, ending, limits.memory);
        (before + price(&stage, ending), stage)
    };
    // For each number of steps, the least cost of getting there, and the last stage on the way.
    let mut best: Vec<(f64, Option<Stage>)> = vec![(0.0, None)];
    let cheapest = |best: &[(f64, Option<Stage>)], last_start: usize, end: usize, ending| {
        let first_start = last_start.saturating_sub(LONGEST_STAGE);
        let (mut options, mut has_key) = (Vec::new(), true);
        for start in (first_start..=last_start).rev() {
            if has_key || len < LONG_LEG || start == first_start {
                let (cost, stage) = candidate(start..end, ending, best[start].0);
                has_key = !stage.digits.is_empty();
                options.push((cost, stage));
            }
        }
        let cheapest = options.into_iter().rev().min_by(|a, b| a.0.total_cmp(&b.0));
        cheapest.expect("the longest stage is weighed")
    };
    let last_start = match leg.ending {
        Ending::Join { shared, .. } => shared,
        _ => len.saturating_sub(1),
    };
    for end in 1..=last_start {
        let (cost, stage) = cheapest(&best, end - 1, end, &Ending::Onward);
        best.push((cost, Some(stage)));
    }
    let (_, last) = match leg.before_rounds() {
        Some(shared) => candidate(shared..len, &leg.ending, 0.0),
        None => cheapest(&best, last_start, len, &leg.ending),
    };
    let mut stages: Vec<Stage> =
        std::iter::successors(Some(last), |stage| best[stage.steps.start].1.clone()).collect();
    stages.reverse();
    stages
}

fn keyed(
    course: &Course,
    number: usize,
    steps: Range<usize>,
    ending: &Ending,
    budget: u64,
) -> Stage {
    let leg = &course.legs[number];
    let mut stage = Stage::whole(course, number, steps);
    if stage.steps.start == 0 && leg.after.is_none() {
        return stage;
    }
    let fattest = fattest(course, &stage);
    let share = |digit: u64| share(course, number, fattest, digit);
    let touched = leg.steps[stage.steps.clone()].iter().fold(0, |all, step| all | step.touched());
    stage.digits = digits(leg, touched, ending);
    stage.digits.retain(|&digit| share(digit) < 0.99);
    stage.digits.sort_by(|&a, &b| share(a).total_cmp(&share(b)));

    let packed = [stage.steps.start, stage.steps.end].map(|at| leg.sizes[at].packed_bytes());
    let packed = packed[0].max(packed[1]);
    let bins = (packed / BIN_BYTES).clamp(BINS.0, BINS.1).max(BINS_A_THREAD * threads());
    let bins = bins.max(packed / bin_bytes(budget)).min(MOST_BINS.into());
    let bytes = leg.sizes[fattest].bytes();
    let wanted = (0.5 / bins).max((UNSPLIT_TILE_BYTES / bytes).min(1.0 / (3.0 * threads())));
    let fine_enough = |&hashed: &usize| share(stage.mask(hashed)) <= wanted;
    stage.hashed = (0..stage.digits.len()).find(fine_enough).unwrap_or(stage.digits.len());
    stage.bins = bins.min(libm::pow(3.0, slots_of(stage.mask(stage.hashed)).count() as f64)) as u32;
    let groups = (packed / f64::from(stage.bins) / FILE_BYTES).clamp(1.0, MOST_GROUPS);
    stage.groups = stage.bins.min(groups as u32);
    stage
}

/// The round in which so many packed bytes meet, at the positions of a slice. Every bin of every
/// earlier slice sends a fragment to each of its bins, so it has few.
pub(crate) fn round(slice: &Course, bytes: f64, budget: u64) -> Stage {
    let leg = slice.half(0);
    let steps = leg.before_rounds().expect("only a leg with rounds has slices")..leg.steps.len();
    let bins = (bytes / bin_bytes(budget)).max(ROUND_BINS_A_THREAD * threads());
    let (digits, bins) = (digits(leg, 0, &leg.ending), bins.min(MOST_BINS.into()) as u32);
    Stage { hashed: digits.len(), digits, bins, ..Stage::whole(slice, 0, steps) }
}

/// The largest layer of a stage.
pub(crate) fn fattest(course: &Course, stage: &Stage) -> usize {
    let bytes = |at: &usize| course.legs[stage.leg].sizes[*at].bytes();
    let layers = stage.steps.start..=stage.steps.end;
    layers.max_by(|a, b| bytes(a).total_cmp(&bytes(b))).unwrap_or(stage.steps.start)
}

/// The share of a layer that its heaviest tile has, under a key of these slots.
fn share(course: &Course, leg: usize, layer: usize, mask: u64) -> f64 {
    let shares = course.shares(leg, layer);
    slots_of(mask).map(|slot| shares[slot]).product()
}

/// The predicted cost of one stage.
pub(crate) struct Load {
    pub(crate) seconds: f64,
    /// What the heaviest bin takes: its input, a tile's layers, their output and the scratch space.
    pub(crate) heaviest_bytes: f64,
    /// The like for an ordinary bin.
    pub(crate) light_bytes: f64,
    heaviest_share: f64,
}

impl Load {
    pub(crate) fn working_bytes(&self, threads: usize) -> f64 {
        self.heaviest_bytes + (threads - 1) as f64 * self.light_bytes
    }

    pub(crate) fn of(course: &Course, stage: &Stage, ending: &Ending, budget: u64) -> Load {
        let sizes = &course.legs[stage.leg].sizes;
        let (first, last) = (&sizes[stage.steps.start], &sizes[stage.steps.end]);
        let fattest = fattest(course, stage);
        let share = |layer: usize, digits: usize| {
            (share(course, stage.leg, layer, stage.mask(digits)) * TILE_MARGIN).min(1.0)
        };
        let bin_share = |layer| (share(layer, stage.hashed) + 1.0 / f64::from(stage.bins)).min(1.0);
        let bytes = sizes[fattest].bytes();
        let tile = (bytes * share(fattest, stage.digits.len())).max(TILE_BYTES.min(bytes));
        let bin = bin_share(stage.steps.start) * (first.packed_bytes() + first.index_bytes());
        let outbox = (bin_share(stage.steps.end) * last.packed_bytes()).min(outbox_bytes(budget));
        let sweeping: f64 = sizes[stage.steps.clone()]
            .iter()
            .chain([last])
            .skip(1)
            .map(|size| size.seconds())
            .sum();
        let slowdown = 1.0 + SLOWDOWN_PER_DOUBLING * libm::log2(tile / TILE_BYTES).max(0.0);
        let seconds = STAGE_SECONDS + first.dealing_seconds() + sweeping * slowdown;
        let heaviest_share = share(fattest, stage.hashed);
        let layers = sizes[stage.steps.start..=stage.steps.end].iter();
        let mut scratch_bytes = layers.map(|size| size.scratch_bytes).fold(0.0, f64::max);
        let mean_bin = (first.packed_bytes() + first.index_bytes()) / f64::from(stage.bins);
        let (bins, tiles, outbox, joining) = match ending {
            // Without steps there are no sums, whose scratch space is many times that of a join.
            Ending::Join { .. } if stage.steps.is_empty() => {
                scratch_bytes /= 4.0;
                (2.0, 2.0, 0.0, course.cost.join_seconds)
            }
            Ending::Join { shared, .. } => (
                2.0,
                if *shared < stage.steps.end { 4.0 } else { 3.0 },
                0.0,
                course.cost.join_seconds,
            ),
            _ => (1.0, 1.5, outbox, 0.0),
        };
        // The heaviest tile's input is given up before its steps.
        let layers =
            if bins > 1.0 { bins * bin + tiles * tile } else { (bin + tile).max(tiles * tile) };
        let ledger = f64::from(stage.bins) * f64::from(stage.bins) * FRAGMENT_BYTES;
        let heaviest_bytes = layers + outbox + scratch_bytes + ledger;
        let light = 2.0 * mean_bin + tiles * LIGHT_BYTES.min(tile) + outbox.min(3.0 * mean_bin);
        Load {
            seconds: seconds + joining,
            heaviest_bytes,
            light_bytes: heaviest_bytes.min(light + scratch_bytes.min(4.0 * LIGHT_BYTES)),
            heaviest_share: (bins * heaviest_share).min(1.0),
        }
    }
}

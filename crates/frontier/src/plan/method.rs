//! Whether a course goes layer by layer or in stages, and what it then needs.

use std::ops::Range;

use crate::cost::model::USABLE;
use crate::plan::course::Course;
use crate::plan::layout::{Layout, Link, Stage};
use crate::plan::staging::{Load, lay_out, most_threads, threads_within};
use crate::{Forecast, Limits};

/// Smaller layers than these are swept whole, if they fit and whether or not they do.
const QUICKER_WHOLE_BYTES: f64 = 100e6;
const ALWAYS_WHOLE_BYTES: f64 = 4e6;
/// The like for a strip, whose long counts are dear to pack and whose layers reuse their pages.
const QUICKER_WHOLE_STRIP_BYTES: f64 = 500e6;
/// Writing a byte to a file and reading it back.
const FILE_SECONDS: f64 = 1.2e-9;

#[derive(Clone)]
pub(crate) struct Method {
    /// None for whole layers.
    pub(crate) stages: Vec<Stage>,
    /// Whether the stage files are to be a checkpoint.
    pub(crate) is_durable: bool,
    /// Whether threads must idle to leave room for the layers.
    pub(crate) is_cramped: bool,
    pub(crate) forecast: Forecast,
}

/// Units, limits, effort and threads, and the method for them.
pub(super) type Remembered = ((Range<u64>, Limits, Effort, usize), Method);

/// How far slices are worked out.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Effort {
    /// A few of them, for a rough cost alone.
    Rough,
    /// All of them, unless one does not fit.
    Fitting,
    /// All of them, come what may.
    Insisting,
}

impl Method {
    /// The way to run a course in one slice.
    pub(crate) fn choose(course: &Course, limits: Limits) -> Method {
        let cost = &course.cost;
        let forecast = cost.forecast(limits.memory);
        let whole = Method { stages: Vec::new(), is_durable: false, is_cramped: false, forecast };
        let has_join = cost.join_seconds > 0.0;
        let quicker = if has_join { QUICKER_WHOLE_BYTES } else { QUICKER_WHOLE_STRIP_BYTES };
        if cost.layer_bytes < if whole.fits(limits) { quicker } else { ALWAYS_WHOLE_BYTES } {
            return whole;
        }
        let needs = Needs::of(course, limits);
        let is_durable = limits.durable && needs.peak() <= limits.disk as f64;
        let staged = needs.method(limits, if is_durable { Keep::All } else { Keep::Nothing }, 0.0);
        if staged.forecast.memory > limits.memory.max(forecast.memory) { whole } else { staged }
    }

    /// The way for parts to run it in one slice, with every layer on a disk of any size.
    pub(crate) fn for_parts(course: &Course, limits: Limits) -> Method {
        let limits = Limits { disk: u64::MAX, ..limits };
        Needs::of(course, limits).method(limits, Keep::All, 0.0)
    }

    pub(crate) fn fits(&self, limits: Limits) -> bool {
        self.forecast.memory <= limits.memory
    }
}

/// The price within the limits or, if that is past them, within about the least memory that would do.
/// A larger budget buys more threads and buffers, so the bare need may fall short again.
pub(crate) fn least_that_fits(mut limits: Limits, price: impl Fn(Limits) -> Forecast) -> Forecast {
    let asked = limits.memory;
    loop {
        let forecast = price(limits);
        if forecast.memory <= limits.memory {
            // The need wavers with the budget, and people round what they are told.
            let advised = limits.memory.saturating_add(limits.memory / 32);
            let memory = if limits.memory == asked { forecast.memory } else { advised };
            return Forecast { memory, ..forecast };
        }
        limits.memory = forecast.memory.saturating_add(forecast.memory / 64);
    }
}

/// Which packed layers must be in files. The others go there only when memory is full.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Keep {
    Nothing,
    /// Those that wait for a round.
    Waiting,
    All,
}

/// A course in stages, and the bytes that those are predicted to need.
pub(crate) struct Needs<'a> {
    course: &'a Course,
    stages: Vec<Stage>,
    loads: Vec<Load>,
    packed: Vec<Packed>,
}

/// The packed layers of a stage: the bytes that it writes, and the most that there are while it runs.
struct Packed {
    written: f64,
    peak: f64,
}

impl<'a> Needs<'a> {
    pub(crate) fn of(course: &'a Course, limits: Limits) -> Needs<'a> {
        let layout = lay_out(course, limits);
        let load = |(at, stage)| Load::of(course, stage, layout.ending(course, at), limits.memory);
        let loads = layout.stages.iter().enumerate().map(load).collect();
        Needs { course, packed: packed_layers(course, &layout), stages: layout.stages, loads }
    }

    /// The most bytes of packed layers at once.
    pub(crate) fn peak(&self) -> f64 {
        self.packed.iter().map(|packed| packed.peak).fold(0.0, f64::max)
    }

    /// The most, over the stages, of some measure of their working space and their packed layers.
    fn most(&self, limits: Limits, threads: usize, measure: impl Fn(f64, f64) -> f64) -> f64 {
        let stage = |(load, packed): (&Load, &Packed)| {
            let threads = threads.min(threads_within(self.course, load.light_bytes, limits.memory));
            measure(load.working_bytes(threads), packed.peak)
        };
        self.loads.iter().zip(&self.packed).map(stage).fold(0.0, f64::max)
    }

    /// The memory for working space and packed layers.
    fn room(&self, limits: Limits, threads: usize) -> f64 {
        limits.memory.saturating_sub(self.course.cost.overhead(threads)) as f64 * USABLE
    }

    /// The bytes of its own that go to files whatever the limit on disk, if so many do not fit in memory.
    fn kept(&self, keep: Keep, excess: f64) -> f64 {
        match keep {
            Keep::Nothing => 0.0,
            Keep::Waiting => self.peak().min(self.last_layer() + excess.max(0.0)),
            Keep::All => self.peak(),
        }
    }

    fn last_layer(&self) -> f64 {
        self.packed.iter().rev().nth(1).map_or(0.0, |packed| packed.written)
    }

    /// The share that it takes of the room that `waiting` bytes of earlier slices leave, on all threads.
    /// Stages are laid out to use any room, so the second share is without their heavy tiles.
    pub(crate) fn fullness(&self, limits: Limits, keep: Keep, waiting: f64) -> [f64; 2] {
        let threads = most_threads(self.course, limits.memory);
        let (room, disk) = (self.room(limits, threads), limits.disk as f64 - waiting);
        let share = |need: f64, of: f64| if need > 0.0 { need / of.max(1.0) } else { 0.0 };
        let least_working = self.loads.iter().map(|load| load.light_bytes).fold(0.0, f64::max);
        [f64::INFINITY, least_working * threads as f64].map(|most_working| {
            let most = |packed: f64| {
                let working = |working: f64, peak: f64| working.min(most_working + peak / 4.0);
                self.most(limits, threads, |own, peak| working(own, peak) + packed * peak)
            };
            let (working, all) = (most(0.0), most(1.0));
            share(working, room)
                .max(share(all, room + disk))
                .max(share(self.kept(keep, all - room), disk))
        })
    }

    /// Its cost beside `waiting` bytes of earlier slices.
    pub(crate) fn method(self, limits: Limits, keep: Keep, waiting: f64) -> Method {
        // The bytes in memory, if so many of the packed layers' may be in files.
        let held = |threads, filed: f64| {
            self.most(limits, threads, |working, peak| working + (peak + waiting - filed).max(0.0))
        };
        let fits =
            |&threads: &usize| held(threads, limits.disk as f64) <= self.room(limits, threads);
        let most = most_threads(self.course, limits.memory);
        let fitting = (1..=most).rev().find(fits);
        let threads = fitting.unwrap_or(1);
        let room = self.room(limits, threads).max(held(threads, limits.disk as f64));
        let excess = held(threads, 0.0) - room;
        let (disk, accounted) = match keep {
            Keep::Nothing => (excess.max(0.0), held(threads, 0.0)),
            Keep::Waiting => (waiting + self.kept(keep, excess - waiting), held(threads, waiting)),
            Keep::All => (waiting + self.peak(), held(threads, f64::INFINITY)),
        };
        // What waits is the first to go to files.
        let spare = if keep == Keep::All { 0.0 } else { room - held(threads, f64::INFINITY) };
        let spilled = self.packed.iter().map(|packed| (packed.written - spare).max(0.0)).sum();
        let filed =
            f64::max(spilled, if disk > 0.0 && waiting > 0.0 { self.last_layer() } else { 0.0 });
        let overhead = self.course.cost.overhead(threads);
        let memory = overhead.saturating_add((accounted.min(room) / USABLE) as u64);
        let forecast = Forecast {
            slices: 1,
            memory: match fitting {
                Some(_) => memory.min(limits.memory),
                None => memory.max(limits.memory + 1),
            },
            disk: (disk.ceil() as u64).min(if keep == Keep::Nothing {
                limits.disk
            } else {
                u64::MAX
            }),
            cpu_seconds: self.loads.iter().map(|load| load.seconds).sum::<f64>()
                + filed * FILE_SECONDS,
            states: self.course.cost.states,
        };
        let (is_durable, is_cramped) = (keep != Keep::Nothing, threads < most);
        Method { stages: self.stages, is_durable, is_cramped, forecast }
    }
}

fn packed_layers(course: &Course, layout: &Layout) -> Vec<Packed> {
    let bytes = |from: &Stage, to: &Link| match (&layout.stages[to.stage], to.side) {
        (reader, 0) => course.legs[reader.leg].sizes[reader.steps.start].packed_bytes(),
        _ => course.legs[from.leg].sizes[from.steps.end].packed_bytes(),
    };
    let mut arrived = vec![0.0; layout.stages.len()];
    let (mut all, mut layers) = (0.0, Vec::new());
    for (at, stage) in layout.stages.iter().enumerate() {
        let (read, mut written) = (arrived[at], 0.0);
        for outlet in &layout.outlets[at] {
            arrived[outlet.stage] += bytes(stage, outlet);
            written += bytes(stage, outlet);
        }
        layers.push(Packed { written, peak: all - read + stage.both(read, written) });
        all += written - read;
    }
    layers
}

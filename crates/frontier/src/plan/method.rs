//! Whether a sweep goes layer by layer or in stages, and how it then shares out its budget.

use crate::cost::model::{Cost, USABLE};
use crate::plan::course::Course;
use crate::plan::layout::{Layout, Outlet};
use crate::plan::staging::{Load, lay_out};
use crate::{Forecast, Limits};

/// Smaller layers than these are swept whole, if they fit and whether or not they do.
const QUICKER_WHOLE_BYTES: f64 = 100e6;
const ALWAYS_WHOLE_BYTES: f64 = 4e6;
/// The like for a strip, whose long counts are dear to pack and whose layers reuse their pages.
const QUICKER_WHOLE_STRIP_BYTES: f64 = 500e6;
/// Writing a byte to a file and reading it back.
const FILE_SECONDS: f64 = 1.2e-9;
/// Where files can take the rest, working space gets this much more than its prediction.
const WORKING_MARGIN: f64 = 1.5;
/// Only one thread has the heaviest tile, so working space grows as this power of the threads.
const WORKERS_POWER: f64 = 0.75;
/// Waiting layers in memory are little if they take up to this share of the working space.
const LITTLE_HELD_SHARE: f64 = 0.25;
/// The ledger's entry for what one bin sends to another.
const FRAGMENT_BYTES: f64 = 100.0;

pub(crate) struct Method {
    /// None for whole layers.
    pub(crate) layout: Option<Layout>,
    pub(crate) forecast: Forecast,
}

impl Method {
    pub(crate) fn choose<'a>(
        cost: &Cost,
        course: impl FnOnce() -> &'a Course,
        limits: Limits,
    ) -> Method {
        let whole = Method { layout: None, forecast: cost.forecast(limits.memory) };
        let fits = whole.forecast.memory <= limits.memory;
        let has_join = cost.join_seconds > 0.0;
        let quicker = if has_join { QUICKER_WHOLE_BYTES } else { QUICKER_WHOLE_STRIP_BYTES };
        if cost.layer_bytes < if fits { quicker } else { ALWAYS_WHOLE_BYTES } {
            return whole;
        }
        let course = course();
        let layout = lay_out(course, limits);
        let forecast = Allotment::new(course, &layout, limits).forecast;
        if forecast.memory > limits.memory.max(whole.forecast.memory) {
            return whole;
        }
        Method { layout: Some(layout), forecast }
    }
}

/// The price within the limits or, if that is past them, within about the least memory that would do.
/// A larger budget buys more threads and buffers, so the bare need may fall short again.
pub(crate) fn least_that_fits(mut limits: Limits, price: impl Fn(Limits) -> Forecast) -> Forecast {
    let asked = limits.memory;
    loop {
        let forecast = price(limits);
        if forecast.memory <= limits.memory {
            let memory = if limits.memory == asked { forecast.memory } else { limits.memory };
            return Forecast { memory, ..forecast };
        }
        limits.memory = forecast.memory.saturating_add(forecast.memory / 64);
    }
}

/// A budget shared out for a sweep in stages.
pub(crate) struct Allotment {
    /// The threads for each stage. The heaviest stage sets the fewest.
    pub(crate) workers: Vec<usize>,
    /// What each thread past those fewest takes of `bytes`, beside its tiles.
    pub(crate) thread_bytes: u64,
    /// For working space and waiting layers together.
    pub(crate) bytes: u64,
    /// For waiting layers alone; the rest of them goes to files.
    pub(crate) waiting_bytes: u64,
    /// Whether the disk can hold every waiting layer, as a checkpoint must.
    pub(crate) durable: bool,
    /// The predicted time of each stage.
    pub(crate) seconds: Vec<f64>,
    pub(crate) forecast: Forecast,
}

impl Allotment {
    pub(crate) fn new(course: &Course, layout: &Layout, limits: Limits) -> Allotment {
        let load = |(at, stage)| Load::of(course, stage, layout.ending(course, at), limits.memory);
        let loads: Vec<Load> = layout.stages.iter().enumerate().map(load).collect();
        let each = loads.iter().map(|load| load.worker_bytes).fold(0.0, f64::max);
        let bins = layout.stages.iter().map(|stage| f64::from(stage.bins)).fold(0.0, f64::max);
        let overhead =
            |workers| course.cost.overhead(workers) as f64 + bins * bins * FRAGMENT_BYTES;
        let usable = |workers| (limits.memory as f64 - overhead(workers)).max(0.0) * USABLE;

        let waiting = Waiting::of(course, layout);
        let durable = limits.durable && waiting.peak <= limits.disk as f64;
        let least_held = (waiting.peak - limits.disk as f64).max(0.0);
        let working = |workers: usize| each * libm::pow(workers as f64, WORKERS_POWER);
        let fits = |&workers: &usize| working(workers) + least_held <= usable(workers);
        let workers = (1..=rayon::current_num_threads()).rev().find(fits).unwrap_or(1);
        let working = working(workers);
        let may_hold = match limits.disk {
            _ if durable => 0.0,
            0 => usable(workers),
            _ => (usable(workers) - working * WORKING_MARGIN).max(least_held),
        };
        let held = waiting.peak.min(may_hold).max(least_held);
        let filed: f64 = waiting.layers.iter().map(|bytes| (bytes - held).max(0.0)).sum();
        let seconds: Vec<f64> = loads.iter().map(|load| load.seconds).collect();
        let memory = (overhead(workers) + (working + held) / USABLE) as u64;
        let forecast = Forecast {
            slices: 1,
            memory: if fits(&workers) {
                memory.min(limits.memory)
            } else {
                memory.max(limits.memory + 1)
            },
            disk: (waiting.peak - held).ceil() as u64,
            cpu_seconds: seconds.iter().sum::<f64>() + filed * FILE_SECONDS,
            states: course.cost.states,
        };
        let (bytes, waiting_bytes) = (usable(workers) as u64, may_hold as u64);
        let thread_bytes = course.cost.overhead(1) - course.cost.overhead(0);
        // A lighter stage gets the threads that fit in the working space of the heaviest. Not so where
        // much waits in memory: the allocator keeps what one thread frees from the others.
        let own_workers = |load: &Load| {
            let fits = |&threads: &usize| {
                let tiles = load.worker_bytes * libm::pow(threads as f64, WORKERS_POWER);
                held <= working * LITTLE_HELD_SHARE
                    && tiles + overhead(threads) <= working + overhead(workers)
            };
            (workers + 1..=rayon::current_num_threads()).rev().find(fits).unwrap_or(workers)
        };
        let workers = loads.iter().map(own_workers).collect();
        Allotment { workers, thread_bytes, bytes, waiting_bytes, durable, seconds, forecast }
    }
}

/// The packed layers between stages.
struct Waiting {
    layers: Vec<f64>,
    /// The most bytes at once. A layer is freed group by group as the next one grows.
    peak: f64,
}

impl Waiting {
    fn of(course: &Course, layout: &Layout) -> Waiting {
        let bytes = |from: usize, to: &Outlet| {
            let (from, stage) = (&layout.stages[from], &layout.stages[to.stage]);
            match to.side {
                0 => course.legs[stage.leg].sizes[stage.steps.start].packed_bytes(),
                _ => course.legs[from.leg].sizes[from.steps.end].packed_bytes(),
            }
        };
        let mut arrived = vec![0.0; layout.stages.len()];
        let (mut all, mut waiting) = (0.0, Waiting { layers: Vec::new(), peak: 0.0 });
        for (at, stage) in layout.stages.iter().enumerate() {
            let (read, mut written) = (arrived[at], 0.0);
            for outlet in &layout.outlets[at] {
                arrived[outlet.stage] += bytes(at, outlet);
                written += bytes(at, outlet);
            }
            let both = f64::max(read, written) + f64::min(read, written) / f64::from(stage.groups);
            waiting.peak = waiting.peak.max(all - read + both);
            waiting.layers.push(written);
            all += written - read;
        }
        waiting
    }
}

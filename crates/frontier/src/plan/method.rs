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
            // The need wavers with the budget, and people round what they are told.
            let advised = limits.memory.saturating_add(limits.memory / 32);
            let memory = if limits.memory == asked { forecast.memory } else { advised };
            return Forecast { memory, ..forecast };
        }
        limits.memory = forecast.memory.saturating_add(forecast.memory / 64);
    }
}

/// A budget shared out for a sweep in stages.
pub(crate) struct Allotment {
    /// The threads for each stage.
    pub(crate) workers: Vec<usize>,
    /// The threads of the heaviest stage, for which `bytes` leaves room.
    pub(crate) fewest_workers: usize,
    /// What each further thread takes of `bytes`, beside its tiles.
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
        let ledger = bins * bins * FRAGMENT_BYTES;
        let overhead = |workers| course.cost.overhead(workers) as f64 + ledger;
        let usable = |workers| (limits.memory as f64 - overhead(workers)).max(0.0) * USABLE;

        let waiting = Waiting::of(course, layout);
        let durable = limits.durable && waiting.peak <= limits.disk as f64;
        let least_held = (waiting.peak - limits.disk as f64).max(0.0);
        let fits = |&workers: &usize| working_bytes(each, workers) + least_held <= usable(workers);
        let workers = (1..=rayon::current_num_threads()).rev().find(fits).unwrap_or(1);
        let working = working_bytes(each, workers);
        let bytes = course.cost.metered_bytes(limits.memory.saturating_sub(ledger as u64), workers);
        let may_hold = match limits.disk {
            _ if durable => 0.0,
            0 => bytes as f64,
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
        let thread_bytes = course.cost.overhead(1) - course.cost.overhead(0);
        // A lighter stage gets the threads that fit in the working space of the heaviest.
        let own_workers = |load: &Load| {
            let fits = |&threads: &usize| {
                let tiles = working_bytes(load.worker_bytes, threads);
                tiles + overhead(threads) <= working + overhead(workers)
            };
            (workers + 1..=rayon::current_num_threads()).rev().find(fits).unwrap_or(workers)
        };
        Allotment {
            workers: loads.iter().map(own_workers).collect(),
            fewest_workers: workers,
            thread_bytes,
            bytes,
            waiting_bytes: may_hold as u64,
            durable,
            seconds,
            forecast,
        }
    }
}

/// The working space of some threads, if one holds at most `each`.
fn working_bytes(each: f64, workers: usize) -> f64 {
    each * libm::pow(workers as f64, WORKERS_POWER)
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

#[cfg(test)]
mod tests {
    use knights_board::{MoveGraph, Piece, Unwatched};

    use super::*;
    use crate::{Plan, Problem};

    #[test]
    fn light_stages_get_more_threads_than_the_heaviest_has_room_for() {
        let knight: Piece = "knight".parse().unwrap();
        let moves = MoveGraph::new(&"8x8".parse().unwrap(), &knight).unwrap();
        let problem =
            Problem { orders: moves.sweep_orders(), ..Problem::new(moves.graph().clone()) };
        let plan = Plan::new(&problem, &Unwatched).unwrap();
        let slice = plan.slice(0..plan.units(), &Unwatched).unwrap();
        let pool = rayon::ThreadPoolBuilder::new().num_threads(16).build().unwrap();
        let allot = |memory: u64| {
            let limits = Limits { disk: 1 << 40, ..Limits::memory(memory) };
            let course = plan.course(&slice);
            pool.install(|| Allotment::new(course, &lay_out(course, limits), limits))
        };
        let Allotment { workers, fewest_workers, forecast, .. } = allot(150 << 20);
        assert!(forecast.memory <= 150 << 20);
        assert_eq!(workers.iter().min(), Some(&fewest_workers));
        assert!(workers.iter().any(|&threads| threads > fewest_workers), "{workers:?}");
        assert!(allot(64 << 30).workers.iter().all(|&threads| threads == 16));
    }
}

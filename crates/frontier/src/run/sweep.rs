//! Makes the next layer. Each live pattern pulls from its few sources, so runs of patterns are
//! independent tasks that need no locks and give the same layer on any number of threads.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use knights_board::Watcher;
use rayon::prelude::*;

use crate::Error;
use crate::cost::model::Room;
use crate::cost::weights::Weights;
use crate::patterns::set::{Branch, PatternSet, Spread};
use crate::patterns::step::Step;
use crate::run::layer::{Chunk, Contents, Layer, Meter};
use crate::run::pull::Puller;
use crate::run::workers;

/// A chunk of about this size is built within the cache.
const CHUNK_BYTES: u64 = 256 << 10;
/// Below this size, handing out a task costs more than it saves.
const LEAST_TASK_BYTES: u64 = 16 << 10;
/// Small layers get smaller chunks, up to this many, so that threads finish together.
const ENOUGH_TASKS: u64 = 128;

#[derive(Default)]
struct Space {
    puller: Puller,
    targets: Vec<u64>,
    built: Contents,
}

struct Task {
    branches: Vec<Branch>,
    /// Every chunk that the task may read. The last task to drop a chunk frees it.
    sources: Vec<Arc<Chunk>>,
}

pub(crate) struct Sweeper<'a> {
    pub(crate) meter: Arc<Meter>,
    weights: &'a Weights,
    watcher: &'a dyn Watcher,
    spaces: Vec<Space>,
}

impl<'a> Sweeper<'a> {
    pub(crate) fn new(room: Room, weights: &'a Weights, watcher: &'a dyn Watcher) -> Self {
        Sweeper {
            meter: Meter::new(room.layer_bytes),
            weights,
            watcher,
            spaces: workers::spaces(room.workers),
        }
    }

    /// The layer after `step`, on the patterns of `live`. `report` hears the share that is done.
    pub(crate) fn advance(
        &mut self,
        source: Layer,
        step: &Step,
        live: &PatternSet,
        report: &(dyn Fn(f64) + Sync),
    ) -> Result<Layer, Error> {
        self.watcher.check()?;
        let bytes = source.bytes();
        let parts = (bytes / CHUNK_BYTES).max((bytes / LEAST_TASK_BYTES).min(ENOUGH_TASKS));
        let task = |branches: Vec<Branch>| Task {
            sources: sources_of(&branches, step, &source),
            branches,
        };
        let runs = divide(live, self.weights, parts).into_par_iter();
        let tasks: Vec<Task> = runs.with_min_len(ENOUGH_TASKS as usize / 2).map(task).collect();
        drop(source);

        let (total, done) = (tasks.len() as f64, AtomicUsize::new(0));
        let chunks = workers::run_in_order(tasks, &mut self.spaces, |space, task| {
            self.watcher.check()?;
            space.targets.clear();
            task.branches.iter().for_each(|&branch| live.append(branch, &mut space.targets));
            let sources: Vec<&Contents> =
                task.sources.iter().map(|chunk| &chunk.contents).collect();
            space.puller.pull(step, &sources, &space.targets, &mut space.built, &mut |_| Ok(()))?;
            drop(task);
            report((done.fetch_add(1, Ordering::Relaxed) + 1) as f64 / total);
            let empty = space.built.patterns.is_empty();
            (!empty).then(|| Chunk::new(space.built.clone(), &self.meter)).transpose()
        })?;
        Ok(Layer { chunks: chunks.into_iter().flatten().collect() })
    }
}

/// Cuts a set into about `parts` runs of equal weight.
fn divide(set: &PatternSet, weights: &Weights, parts: u64) -> Vec<Vec<Branch>> {
    if parts <= 1 {
        return vec![vec![set.root()]];
    }
    let spreads: Vec<Spread> = set.spreads();
    let share = weights.of(set.root(), &spreads) / parts as f64;
    let (mut runs, mut run, mut filled) = (Vec::new(), Vec::new(), 0.0);
    let mut waiting = vec![set.root()];
    while let Some(branch) = waiting.pop() {
        let weight = weights.of(branch, &spreads);
        if weight > share && branch.slots > 0 {
            let first = waiting.len();
            waiting.extend(set.children(branch));
            waiting[first..].reverse();
            continue;
        }
        run.push(branch);
        filled += weight;
        if filled >= 0.7 * share {
            runs.push(std::mem::take(&mut run));
            filled = 0.0;
        }
    }
    runs.extend((!run.is_empty()).then_some(run));
    runs
}

/// The chunks that may hold a source of some pattern of `branches`.
fn sources_of(branches: &[Branch], step: &Step, source: &Layer) -> Vec<Arc<Chunk>> {
    if source.chunks.len() <= 1 {
        return source.chunks.clone();
    }
    let mut needed = Vec::new();
    for branch in branches {
        for choice in step.choices.iter().map(|choice| choice.above(branch.slots)) {
            if let Some(low) = choice.source(branch.prefix) {
                let high = low + (branch.last() - branch.prefix);
                let first = source.chunks.partition_point(|chunk| chunk.last < low);
                needed.extend(first..source.chunks.partition_point(|chunk| chunk.first <= high));
            }
        }
    }
    needed.sort_unstable();
    needed.dedup();
    needed.into_iter().map(|at| source.chunks[at].clone()).collect()
}

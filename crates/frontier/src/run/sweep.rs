//! Makes the next layer. Each live pattern pulls from its few sources, so runs of patterns are
//! independent tasks that need no locks and give the same layer on any number of threads.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use knights_board::Watcher;
use rayon::prelude::*;

use crate::Error;
use crate::cost::weights::Weights;
use crate::patterns::set::{Branch, PatternSet, Spread};
use crate::patterns::step::Step;
use crate::run::account::{Charge, Memory, held};
use crate::run::layer::{Buffer, Chunk, Contents, Layer};
use crate::run::pull::Puller;
use crate::run::workers;

/// A chunk of about this size is built within the cache.
const CHUNK_BYTES: u64 = 256 << 10;
/// Below this size, handing out a task costs more than it saves.
const LEAST_TASK_BYTES: u64 = 16 << 10;
/// Small layers get smaller chunks, up to this many, so that threads finish together.
const ENOUGH_TASKS: u64 = 128;

/// One thread's working space.
#[derive(Default)]
pub(crate) struct Space {
    puller: Puller,
    pub(crate) targets: Vec<u64>,
    targets_charge: Charge,
    pub(crate) built: Buffer,
}

impl Space {
    /// Builds those of its targets that get a count from `sources`.
    #[inline]
    pub(crate) fn pull(
        &mut self,
        step: &Step,
        sources: &[Contents],
        memory: &dyn Memory,
    ) -> Result<(), Error> {
        memory.raise(&mut self.targets_charge, held(&self.targets))?;
        self.puller.pull(step, sources, &self.targets, &mut self.built, memory)
    }
}

impl AsMut<Space> for Space {
    fn as_mut(&mut self) -> &mut Space {
        self
    }
}

struct Task {
    branches: Vec<Branch>,
    /// Every chunk that the task may read. The last task to drop a chunk frees it.
    sources: Vec<Arc<Chunk>>,
}

pub(crate) struct Sweeper<'a, Worker = Space> {
    pub(crate) memory: &'a dyn Memory,
    pub(crate) weights: &'a Weights,
    pub(crate) watcher: &'a dyn Watcher,
    pub(crate) spaces: &'a mut [Worker],
}

impl<Worker: AsMut<Space> + Send> Sweeper<'_, Worker> {
    /// The layer after `step`, on the patterns of `live`. `report` hears the share that is done.
    pub(crate) fn advance(
        &mut self,
        source: Layer,
        step: &Step,
        live: &PatternSet,
        report: &(dyn Fn(f64) + Sync),
    ) -> Result<Layer, Error> {
        let Sweeper { memory, weights, watcher, .. } = *self;
        let bytes = source.bytes();
        let parts = (bytes / CHUNK_BYTES).max((bytes / LEAST_TASK_BYTES).min(ENOUGH_TASKS));
        let task = |branches: Vec<Branch>| Task {
            sources: sources_of(&branches, step, &source),
            branches,
        };
        let runs = divide(live, weights, parts).into_par_iter();
        let tasks: Vec<Task> = runs.with_min_len(ENOUGH_TASKS as usize / 2).map(task).collect();
        drop(source);

        let (total, done) = (tasks.len() as f64, AtomicUsize::new(0));
        let chunks = workers::run_in_order(tasks, self.spaces, watcher, |worker, task| {
            let space = worker.as_mut();
            space.targets.clear();
            task.branches.iter().for_each(|&branch| live.append(branch, &mut space.targets));
            let sources = Vec::from_iter(task.sources.iter().map(|chunk| chunk.contents()));
            space.pull(step, &sources, memory)?;
            drop(task);
            report((done.fetch_add(1, Ordering::Relaxed) + 1) as f64 / total);
            let built = Some(space.built.contents()).filter(|built| !built.patterns.is_empty());
            let chunk = built.map(|built| Chunk::new(built, memory)).transpose();
            space.built.shed();
            chunk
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

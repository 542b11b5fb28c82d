//! Breadth-first search from both ends.
//!
//! A hash set would cost twice the memory, and three times while it grows. Here a layer (the
//! positions at one distance) is a sorted vector. Every step can be taken back, so a position next
//! to one layer that is not new lies in that layer or the one before. No parent links are kept:
//! the way back is found by looking each neighbour up in the layer before.

use knights_board::Watcher;
use knights_board::words::plural;
use rayon::slice::ParallelSliceMut;

use super::Metric;
use super::metric::Halt;
use super::packed::{Mover, Packed, Routes};
use super::region::Region;

/// How many bytes of new positions are gathered before they are sorted into their layer.
const BATCH_BYTES: usize = 32 << 20;

/// The number of positions at each distance from the start, and from the goal.
#[derive(Clone, Debug)]
pub(super) struct Layers(pub(super) [Vec<usize>; 2]);

impl Layers {
    pub(super) fn positions(&self) -> usize {
        self.0.iter().flatten().sum()
    }

    /// The distances searched from the two ends, together.
    pub(super) fn depth(&self) -> usize {
        self.0[0].len() + self.0[1].len() - 2
    }

    /// The proof by a search that ran out of positions.
    pub(super) fn exhaustion(&self) -> String {
        let end = usize::from(self.0[0].last() != Some(&0));
        let positions = plural(self.0[end].iter().sum::<usize>(), "position");
        let (near, far) = if end == 0 { ("start", "goal") } else { ("goal", "start") };
        format!("a full search reaches only {positions} from the {near}, and never the {far}")
    }
}

pub(super) enum Meeting {
    Met(Routes),
    Never,
    NotYet,
}

pub(super) struct TwoEnds<'a, const WORDS: usize> {
    mover: Mover<'a>,
    /// The layers from the start, and from the goal.
    ends: [Vec<Vec<Packed<WORDS>>>; 2],
    /// Kept from layer to layer: the allocator may hold on to a freed one, outside the budget.
    batch: Vec<Packed<WORDS>>,
    batch_length: usize,
    /// The most positions that can follow one.
    fan_out: usize,
    /// How many more positions the layers may hold.
    room: usize,
    /// How many positions have been expanded, and the steps made from them.
    sources: usize,
    steps: usize,
}

impl<'a, const WORDS: usize> TwoEnds<'a, WORDS> {
    pub(super) fn new(region: &'a Region, metric: Metric, memory: usize) -> Self {
        let size = size_of::<Packed<WORDS>>();
        let capacity = memory / size;
        let knights = region.start.iter().flatten().count();
        let fan_out = match metric {
            Metric::Moves => region.graph.edges().len(),
            Metric::Plays => knights * (region.squares.len() - knights),
        };
        let batch_length = (BATCH_BYTES / size).min(capacity / 8).max(fan_out);
        TwoEnds {
            mover: Mover::new(region, metric),
            ends: [&region.start, &region.goal].map(|knights| vec![vec![Packed::new(knights)]]),
            batch: Vec::new(),
            batch_length,
            fan_out,
            room: capacity.saturating_sub(batch_length),
            sources: 0,
            steps: 0,
        }
    }

    pub(super) fn layers(&self) -> Layers {
        Layers(self.ends.each_ref().map(|layers| layers.iter().map(Vec::len).collect()))
    }

    fn last_layer(&self, end: usize) -> &[Packed<WORDS>] {
        &self.ends[end][self.ends[end].len() - 1]
    }

    /// The end whose last layer is smaller.
    fn narrow_end(&self) -> usize {
        usize::from(self.last_layer(1).len() < self.last_layer(0).len())
    }

    pub(super) fn meeting(&mut self) -> Meeting {
        let fewer = self.last_layer(self.narrow_end());
        let more = self.last_layer(1 - self.narrow_end());
        let Some(&meeting) = fewer.iter().find(|&one| more.binary_search(one).is_ok()) else {
            return if fewer.is_empty() { Meeting::Never } else { Meeting::NotYet };
        };
        let mut routes = self.way_back(0, meeting);
        routes.reverse();
        routes.iter_mut().for_each(|route| route.reverse());
        routes.extend(self.way_back(1, meeting));
        Meeting::Met(routes)
    }

    /// About how many steps it will have made after one more layer.
    pub(super) fn steps_after_growing(&self) -> usize {
        let each = self.steps / self.sources.max(1);
        self.last_layer(self.narrow_end()).len().saturating_mul(each).saturating_add(self.steps)
    }

    /// Adds a layer to the narrow end.
    pub(super) fn grow(&mut self, watcher: &dyn Watcher) -> Result<(), Halt> {
        let end = self.narrow_end();
        let known = &self.ends[end][self.ends[end].len().saturating_sub(2)..];
        let mut sources = known[known.len() - 1].iter();
        let batch = &mut self.batch;
        batch.clear();
        if self.room == 0 || batch.try_reserve_exact(self.batch_length).is_err() {
            return Err(Halt::OutOfMemory);
        }
        self.sources += sources.len();
        // A layer that moved as it grew would be held twice. If this much is refused, it must.
        let mut layer = Vec::new();
        layer.try_reserve_exact(sources.len().saturating_mul(self.fan_out).min(self.room)).ok();
        while sources.len() > 0 {
            if watcher.should_stop() {
                return Err(Halt::Stopped);
            }
            batch.clear();
            while batch.len() + self.fan_out <= self.batch_length
                && let Some(&source) = sources.next()
            {
                self.mover.for_each_next(source, |next, _, _| batch.push(next));
            }
            self.steps = self.steps.saturating_add(batch.len());
            batch.par_sort_unstable();
            batch.dedup();
            for old in known.iter().chain([&layer]) {
                subtract(batch, old);
            }
            if batch.len() > self.room || layer.try_reserve_exact(batch.len()).is_err() {
                return Err(Halt::OutOfMemory);
            }
            self.room -= batch.len();
            merge(&mut layer, batch);
        }
        layer.shrink_to_fit();
        self.ends[end].push(layer);
        Ok(())
    }

    /// The steps from a position in an end's last layer to that end.
    fn way_back(&mut self, end: usize, mut position: Packed<WORDS>) -> Routes {
        let mut routes = Vec::new();
        for layer in self.ends[end].iter().rev().skip(1) {
            let mut choices = Vec::new();
            self.mover.for_each_next(position, |next, from, to| {
                if layer.binary_search(&next).is_ok() {
                    choices.push((next, from, to));
                }
            });
            let routed = |(next, from, to)| (next, self.mover.route(position, from, to));
            let best = choices.into_iter().map(routed).min_by_key(|(_, route)| route.len());
            let (next, route) = best.expect("a position has a neighbour in the layer before");
            position = next;
            routes.push(route);
        }
        routes
    }
}

/// Takes the members of `old` out of `new`. Both are sorted.
fn subtract<T: Ord>(new: &mut Vec<T>, old: &[T]) {
    let mut at = 0;
    new.retain(|item| {
        while at < old.len() && old[at] < *item {
            at += 1;
        }
        old.get(at) != Some(item)
    });
}

/// Merges two sorted lists in place, from the back.
fn merge<T: Ord + Copy>(into: &mut Vec<T>, more: &[T]) {
    let mut kept = into.len();
    into.extend_from_slice(more);
    for (before, &item) in more.iter().enumerate().rev() {
        while kept > 0 && into[kept - 1] > item {
            into[kept + before] = into[kept - 1];
            kept -= 1;
        }
        into[kept + before] = item;
    }
}

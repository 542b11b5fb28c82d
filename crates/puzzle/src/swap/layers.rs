//! Breadth-first search from both ends.
//!
//! A hash set would cost twice the memory, and three times while it grows. Here a layer (the
//! positions at one distance) is a sorted vector. Every step can be taken back, so a position next
//! to one layer that is not new lies in that layer or the one before. No parent links are kept:
//! the way back is found by looking each neighbour up in the layer before.

use knights_board::Watcher;
use rayon::slice::ParallelSliceMut;

use super::packed::{Mover, Packed, SQUARES_PER_WORD};
use super::region::Region;
use super::{MAX_CELLS, Metric, Unsettled};
use crate::distance::distances;
use knights_board::words::plural;

/// How many bytes of new positions are gathered before they are sorted into their layer.
const BATCH_BYTES: usize = 32 << 20;

/// The number of positions at each distance from the start, and from the goal.
#[derive(Clone, Debug)]
pub(super) struct Layers(pub(super) [Vec<usize>; 2]);

impl Layers {
    pub(super) fn positions(&self) -> usize {
        self.0.iter().flatten().sum()
    }

    /// The proof by a search that ran out of positions.
    pub(super) fn exhaustion(&self) -> String {
        let end = usize::from(self.0[0].last() != Some(&0));
        let positions = plural(self.0[end].iter().sum::<usize>(), "position");
        let (near, far) = if end == 0 { ("start", "goal") } else { ("goal", "start") };
        format!("a full search reaches only {positions} from the {near}, and never the {far}")
    }
}

/// For each step, the vertices that its knight stands on.
type Routes = Vec<Vec<usize>>;

/// A shortest solution within one region, if there is any.
pub(super) fn shortest(
    region: &Region,
    metric: Metric,
    memory: u64,
    watcher: &dyn Watcher,
) -> Result<(Layers, Option<Routes>), Unsettled> {
    const MOST_WORDS: usize = MAX_CELLS / SQUARES_PER_WORD;
    match region.squares.len().div_ceil(SQUARES_PER_WORD) {
        1 => Search::<1>::new(region, metric, memory).run(watcher),
        2 => Search::<2>::new(region, metric, memory).run(watcher),
        3..=4 => Search::<4>::new(region, metric, memory).run(watcher),
        5..=8 => Search::<8>::new(region, metric, memory).run(watcher),
        _ => Search::<MOST_WORDS>::new(region, metric, memory).run(watcher),
    }
}

struct Search<'a, const WORDS: usize> {
    region: &'a Region,
    mover: Mover<'a>,
    /// The layers from the start, and from the goal.
    ends: [Vec<Vec<Packed<WORDS>>>; 2],
    batch_length: usize,
    /// The most positions that can follow one.
    fan_out: usize,
    /// How many more positions the layers may hold.
    room: usize,
}

impl<'a, const WORDS: usize> Search<'a, WORDS> {
    fn new(region: &'a Region, metric: Metric, memory: u64) -> Self {
        let size = size_of::<Packed<WORDS>>();
        let capacity = usize::try_from(memory).unwrap_or(usize::MAX) / size;
        let knights = region.start.iter().flatten().count();
        let fan_out = match metric {
            Metric::Moves => region.graph.edges().len(),
            Metric::Plays => knights * (region.squares.len() - knights),
        };
        let batch_length = (BATCH_BYTES / size).min(capacity / 8).max(fan_out);
        Search {
            region,
            mover: Mover::new(&region.graph, knights, metric),
            ends: [&region.start, &region.goal].map(|knights| vec![vec![Packed::new(knights)]]),
            batch_length,
            fan_out,
            room: capacity.saturating_sub(batch_length),
        }
    }

    fn run(mut self, watcher: &dyn Watcher) -> Result<(Layers, Option<Routes>), Unsettled> {
        loop {
            let [forward, backward] = [0, 1].map(|end| &self.ends[end][self.ends[end].len() - 1]);
            let end = usize::from(backward.len() < forward.len());
            let (fewer, more) = if end == 0 { (forward, backward) } else { (backward, forward) };
            if fewer.is_empty() {
                return Ok((self.layers(), None));
            }
            if let Some(&meeting) = fewer.iter().find(|&one| more.binary_search(one).is_ok()) {
                let mut routes = self.way_back(0, meeting);
                routes.reverse();
                routes.iter_mut().for_each(|route| route.reverse());
                routes.extend(self.way_back(1, meeting));
                return Ok((self.layers(), Some(routes)));
            }
            let layer = self.next_layer(end, watcher).map_err(|out_of_memory| Unsettled {
                out_of_memory,
                at_least: self.ends[0].len() + self.ends[1].len() - 1,
                positions: self.layers().positions(),
            })?;
            self.ends[end].push(layer);
        }
    }

    fn layers(&self) -> Layers {
        Layers(self.ends.each_ref().map(|layers| layers.iter().map(Vec::len).collect()))
    }

    /// The error says whether it was memory that ran out.
    fn next_layer(
        &mut self,
        end: usize,
        watcher: &dyn Watcher,
    ) -> Result<Vec<Packed<WORDS>>, bool> {
        let known = &self.ends[end][self.ends[end].len().saturating_sub(2)..];
        let mut sources = known[known.len() - 1].iter();
        let (mut layer, mut batch) = (Vec::new(), Vec::new());
        let most = sources.len().saturating_mul(self.fan_out).min(self.batch_length);
        if self.room == 0 || batch.try_reserve_exact(most).is_err() {
            return Err(true);
        }
        while sources.len() > 0 {
            if watcher.should_stop() {
                return Err(false);
            }
            batch.clear();
            while batch.len() + self.fan_out <= self.batch_length
                && let Some(&source) = sources.next()
            {
                self.mover.for_each_next(source, |next, _, _| batch.push(next));
            }
            batch.par_sort_unstable();
            batch.dedup();
            for old in known.iter().chain([&layer]) {
                subtract(&mut batch, old);
            }
            if batch.len() > self.room || layer.try_reserve_exact(batch.len()).is_err() {
                return Err(true);
            }
            self.room -= batch.len();
            merge(&mut layer, &batch);
        }
        Ok(layer)
    }

    /// The steps from a position in an end's last layer to that end.
    fn way_back(&mut self, end: usize, mut position: Packed<WORDS>) -> Routes {
        let mut routes = Vec::new();
        for layer in self.ends[end].iter().rev().skip(1) {
            let mut choices = Vec::new();
            self.mover.for_each_next(position, |next, from, to| {
                if layer.binary_search(&next).is_ok() {
                    choices.push((next, route(self.region, position, from, to)));
                }
            });
            let best = choices.into_iter().min_by_key(|(_, route)| route.len());
            let (next, route) = best.expect("a position has a neighbour in the layer before");
            position = next;
            routes.push(route);
        }
        routes
    }
}

/// A shortest run of one knight over empty squares.
fn route<const WORDS: usize>(
    region: &Region,
    position: Packed<WORDS>,
    from: usize,
    to: usize,
) -> Vec<usize> {
    let left = distances(&region.graph, [to], |at| position.is_empty(at));
    let nearer = |&at: &usize| {
        let onward = region.graph.neighbours(at).filter(|&next| at != to && left[next].is_some());
        onward.min_by_key(|&next| left[next])
    };
    std::iter::successors(Some(from), nearer).collect()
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

//! The pattern pass: which patterns of each layer lie on the way from the start to a goal.

use std::hash::Hash;
use std::sync::Arc;

use hashbrown::{HashMap, HashSet};
use knights_board::Watcher;

use crate::patterns::set::PatternSet;
use crate::patterns::step::Step;
use crate::{Allowance, Error};

/// A set with more nodes than this belongs to a layer far past any memory.
const MAX_NODES: usize = 1 << 18;
/// Sets from this size on belong to layers of many gigabytes. A pass gives up on a long run of them.
const LARGE_NODES: usize = 1 << 15;
const MAX_NODES_IN_LARGE_SETS: usize = 1 << 21;
/// The memory of planning: the program; for each node that a pass reaches, the like in the slices and
/// in a rival plan; and for each node of the largest set, the scraps of work on it.
const PROGRAM_BYTES: u64 = 12 << 20;
const KEPT_NODE_BYTES: u64 = 120;
pub(crate) const WORKED_NODE_BYTES: u64 = 1000;
/// Where no symmetry spares the far half, its sets are kept too.
const KEPT_NODE_BYTES_OF_TWO_HALVES: u64 = 210;
/// No budget is taken to be smaller than this.
const LEAST_MEMORY: u64 = 20 << 20;

/// Steps, and the patterns that they can reach: one set before each step and one after the last.
pub(crate) struct Route {
    pub(crate) steps: Vec<Arc<Step>>,
    pub(crate) reachable: Vec<Arc<PatternSet>>,
}

/// Keeps one copy of each step and set, and remembers work on them. Along a strip both repeat, so a
/// pass over ten thousand columns costs about as much as one over twenty.
#[derive(Default)]
pub(crate) struct Pruner {
    steps: HashSet<Arc<Step>>,
    sets: HashSet<Arc<PatternSet>>,
    results: HashMap<[usize; 3], Arc<PatternSet>>,
    /// In all the sets that it has worked out.
    pub(crate) nodes: u64,
    /// Whether the sets of another half will be kept beside its own.
    pub(crate) is_one_of_two: bool,
}

fn shared<T: Eq + Hash>(known: &mut HashSet<Arc<T>>, value: T) -> Arc<T> {
    known.get_or_insert(Arc::new(value)).clone()
}

/// Identifies a shared value for as long as it lives.
pub(crate) fn address<T>(value: &Arc<T>) -> usize {
    Arc::as_ptr(value).addr()
}

impl Pruner {
    pub(crate) fn step(&mut self, step: Step) -> Arc<Step> {
        shared(&mut self.steps, step)
    }

    pub(crate) fn set(&mut self, set: PatternSet) -> Arc<PatternSet> {
        shared(&mut self.sets, set)
    }

    fn remembered(
        &mut self,
        key: [usize; 3],
        work: impl FnOnce() -> PatternSet,
    ) -> Arc<PatternSet> {
        let fresh = || {
            let set = shared(&mut self.sets, work());
            self.nodes += set.size() as u64;
            set
        };
        self.results.entry(key).or_insert_with(fresh).clone()
    }

    pub(crate) fn forward(
        &mut self,
        start: Arc<PatternSet>,
        steps: Vec<Arc<Step>>,
        allowance: Allowance,
        watcher: &dyn Watcher,
    ) -> Result<Route, Error> {
        let (mut reachable, mut large_nodes) = (vec![start], 0);
        for (at, step) in steps.iter().enumerate() {
            watcher.check()?;
            let from = &reachable[at];
            let next = self.remembered([address(step), address(from), 0], || from.after(step));
            large_nodes += if next.size() >= LARGE_NODES { next.size() } else { 0 };
            if next.size() > MAX_NODES || large_nodes > MAX_NODES_IN_LARGE_SETS {
                return Err(Error::Unplannable);
            }
            let kept =
                if self.is_one_of_two { KEPT_NODE_BYTES_OF_TWO_HALVES } else { KEPT_NODE_BYTES };
            let bytes = self.nodes * kept + next.size() as u64 * WORKED_NODE_BYTES;
            if PROGRAM_BYTES + bytes > allowance.memory.max(LEAST_MEMORY) {
                return Err(Error::NoRoomToPlan);
            }
            reachable.push(next);
        }
        Ok(Route { steps, reachable })
    }

    /// The patterns before step `at` from which it leads into `later`.
    pub(crate) fn back(
        &mut self,
        route: &Route,
        at: usize,
        later: &Arc<PatternSet>,
    ) -> Arc<PatternSet> {
        let (step, among) = (&route.steps[at], &route.reachable[at]);
        self.remembered([address(step), address(among), address(later)], || {
            later.before(step, among)
        })
    }

    pub(crate) fn union(
        &mut self,
        one: &Arc<PatternSet>,
        other: &Arc<PatternSet>,
    ) -> Arc<PatternSet> {
        self.remembered([0, address(one), address(other)], || one.union(other))
    }

    /// For each layer, the reachable patterns that lead into `goal`.
    pub(crate) fn live(
        &mut self,
        route: &Route,
        goal: &PatternSet,
        watcher: &dyn Watcher,
    ) -> Result<Vec<Arc<PatternSet>>, Error> {
        let mut live = vec![self.set(goal.intersection(&route.reachable[route.steps.len()]))];
        for (later, at) in (0..route.steps.len()).rev().enumerate() {
            watcher.check()?;
            live.push(self.back(route, at, &live[later]));
        }
        live.reverse();
        Ok(live)
    }
}

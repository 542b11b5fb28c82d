//! Predicts the size and time of a sweep from its patterns.
//!
//! Plans must come out alike on every machine, so the model uses only the arithmetic that IEEE 754
//! fixes to the last bit: no logarithms or powers from a maths library.

use std::sync::Arc;

use hashbrown::HashMap;
use knights_board::Graph;

use crate::pairing::{MAX_PAIRS, PAIRINGS, TABLED_PAIRS};
use crate::patterns::{Branch, PatternSet, Spread};
use crate::route::address;
use crate::step::{OUTER, Star};
use crate::sums::MAX_DENSE_PAIRS;
use crate::Problem;

// Measured on one core of the machine described in docs/performance.md.
const PATTERN_SECONDS: f64 = 100e-9;
const LIMB_SECONDS: f64 = 4e-9;
const SCATTERED_SECONDS: f64 = 100e-9;
const JOIN_SECONDS: f64 = 8e-9;
const NODE_SECONDS: f64 = 1e-6;

const PATTERN_BYTES: f64 = 16.0;
/// The program itself, its plan and its stacks.
const PROGRAM_BYTES: u64 = 20 << 20;
const TABLE_BYTES: u64 = 14 << 20;
const WORKER_BYTES: u64 = 4 << 20;
/// The share of the memory for layers that is left after the allocator's waste.
const USABLE: f64 = 0.85;

/// How many pairings a pattern can have, by its number of pairs.
#[derive(Clone, Debug)]
pub(crate) struct Weights {
    pairings: [f64; MAX_PAIRS + 1],
}

impl Weights {
    pub(crate) fn new(problem: &Problem) -> Weights {
        let mut pairings = PAIRINGS.map(|count| count as f64);
        if problem.crossing_free {
            let mut catalan = 1.0;
            for (pairs, count) in pairings.iter_mut().enumerate().skip(1) {
                catalan *= (4 * pairs - 2) as f64 / (pairs + 1) as f64;
                // A path through the hub may cross any other. A sparse count also stores its rank.
                let crossings = if problem.hub.is_some() { pairs as f64 } else { 1.0 };
                *count = count.min(2.0 * catalan * crossings);
            }
        }
        Weights { pairings }
    }

    pub(crate) fn pairings(&self, ends: usize) -> f64 {
        if ends.is_multiple_of(2) { self.pairings[(ends / 2).min(MAX_PAIRS)] } else { 0.0 }
    }

    /// The work on one pattern, in states.
    pub(crate) fn work(&self, ends: usize) -> f64 {
        if ends.is_multiple_of(2) { self.pairings(ends) + PATTERN_SECONDS / LIMB_SECONDS } else { 0.0 }
    }

    /// The work on a branch, in states.
    pub(crate) fn of(&self, branch: Branch, spreads: &[Spread]) -> f64 {
        let above = (branch.prefix & OUTER).count_ones() as usize;
        let spread = &branch.spread(spreads)[..=branch.slots];
        spread.iter().enumerate().map(|(ends, patterns)| patterns * self.work(above + ends)).sum()
    }
}

/// How far a sweep has come, which decides how full its vectors are and how long its counts.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Depth {
    /// About the logarithm of the number of ways to have come so far.
    bits: f64,
}

impl Depth {
    /// The depth before each star and after the last.
    pub(crate) fn along(problem: &Problem, stars: &[Star]) -> Vec<Depth> {
        let mut depths = vec![Depth::default()];
        for (at, star) in stars.iter().enumerate() {
            depths.push(depths[at].after(star, &problem.graph, problem.hub));
        }
        depths
    }

    /// The depth after a star, by the Bethe estimate of a third of its degree in ways for each vertex.
    fn after(self, star: &Star, graph: &Graph, hub: Option<usize>) -> Depth {
        let share = |vertex: usize| {
            let degree = graph.neighbours(vertex).filter(|&other| Some(other) != hub).count() as u128;
            let sixteenths = (degree.clamp(3, 200).pow(16) / 3u128.pow(16)).ilog2();
            f64::from(sixteenths) / 16.0 / degree.max(1) as f64
        };
        let ordinary = star.links.iter().filter(|&&(other, _)| hub != Some(other) && hub != Some(star.centre));
        Depth { bits: self.bits + ordinary.map(|&(other, _)| share(other) + share(star.centre)).sum::<f64>() }
    }

    fn limbs(self, states: f64) -> f64 {
        let spread_over = f64::from((states as u64).max(1).ilog2());
        1.0 + ((self.bits - spread_over).max(0.0) / 32.0).floor()
    }
}

/// The predicted size of one layer.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Size {
    pub(crate) patterns: f64,
    pub(crate) states: f64,
    /// The states of patterns with too many pairs to be held by rank.
    scattered: f64,
    limbs: f64,
    most_pairs: usize,
    nodes: f64,
}

impl Size {
    fn of(set: &PatternSet, weights: &Weights) -> Size {
        let spreads = set.spreads();
        let mut size = Size { nodes: set.size() as f64, ..Size::default() };
        for (ends, &patterns) in set.root().spread(&spreads).iter().enumerate().filter(|&(_, &n)| n > 0.0) {
            size.patterns += patterns;
            size.states += patterns * weights.pairings(ends);
            size.most_pairs = ends / 2;
            if ends / 2 > MAX_DENSE_PAIRS {
                size.scattered += patterns * weights.pairings(ends);
            }
        }
        size
    }

    pub(crate) fn bytes(&self) -> f64 {
        self.patterns * PATTERN_BYTES + self.states * self.limbs * 4.0 + self.scattered * 8.0
    }

    pub(crate) fn seconds(&self) -> f64 {
        self.patterns * PATTERN_SECONDS + self.states * self.limbs * LIMB_SECONDS + self.scattered * SCATTERED_SECONDS
    }

    pub(crate) fn join_seconds(&self) -> f64 {
        self.seconds() + self.states * self.limbs * JOIN_SECONDS
    }

    /// What one thread needs for the largest pattern.
    fn scratch_bytes(&self) -> f64 {
        let ranks = PAIRINGS[self.most_pairs.min(MAX_DENSE_PAIRS)] as f64;
        self.limbs * 8.0 * (ranks + ranks.min(self.states))
    }
}

/// Sizes layers, each distinct set once.
pub(crate) struct Sizer<'a> {
    weights: &'a Weights,
    known: HashMap<usize, Size>,
}

impl<'a> Sizer<'a> {
    pub(crate) fn new(weights: &'a Weights) -> Self {
        Sizer { weights, known: HashMap::new() }
    }

    /// The sets must outlive the sizer's use.
    pub(crate) fn sizes(&mut self, live: &[Arc<PatternSet>], depths: &[Depth]) -> Vec<Size> {
        let size = |(set, depth): (&Arc<PatternSet>, &Depth)| {
            let first = !self.known.contains_key(&address(set));
            let size = *self.known.entry(address(set)).or_insert_with(|| Size::of(set, self.weights));
            Size { limbs: depth.limbs(size.states), nodes: if first { size.nodes } else { 0.0 }, ..size }
        };
        live.iter().zip(depths).map(size).collect()
    }
}

/// The predicted cost of one run of steps, or several.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Cost {
    pub(crate) seconds: f64,
    pub(crate) states: f64,
    pub(crate) layer_bytes: f64,
    scratch_bytes: f64,
    most_pairs: usize,
}

/// How a budget is shared out.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Room {
    pub(crate) workers: usize,
    pub(crate) layer_bytes: u64,
}

impl Cost {
    /// Adds a sweep through layers of these sizes, while `held` bytes of others stay in memory.
    pub(crate) fn add_sweep(&mut self, sizes: &[Size], held: f64) {
        for pair in sizes.windows(2) {
            let [from, to] = [pair[0], pair[1]];
            self.seconds += to.seconds() + to.nodes * NODE_SECONDS;
            self.states += to.states;
            self.layer_bytes = self.layer_bytes.max(held + from.bytes() + to.bytes());
            self.scratch_bytes = self.scratch_bytes.max(to.scratch_bytes());
            self.most_pairs = self.most_pairs.max(to.most_pairs);
        }
    }

    fn overhead(&self, workers: usize) -> u64 {
        let tables = if self.most_pairs >= TABLED_PAIRS { TABLE_BYTES } else { 0 };
        (PROGRAM_BYTES + tables).saturating_add((WORKER_BYTES as f64 + self.scratch_bytes) as u64 * workers as u64)
    }

    /// Threads are left idle where their working space would take over a quarter of the budget.
    pub(crate) fn room(&self, budget: u64) -> Room {
        let affordable = (budget / 4) as f64 / (WORKER_BYTES as f64 + self.scratch_bytes);
        let workers = (affordable as usize).clamp(1, rayon::current_num_threads());
        Room { workers, layer_bytes: (budget.saturating_sub(self.overhead(workers)) as f64 * USABLE) as u64 }
    }

    /// The process's peak under this budget, or what it would need if that is more.
    pub(crate) fn memory(&self, budget: u64) -> u64 {
        self.overhead(self.room(budget).workers).saturating_add((self.layer_bytes / USABLE) as u64)
    }
}

//! Predicts the size and time of a sweep from its patterns.
//!
//! Plans must come out alike on every machine, so all arithmetic here is either fixed to the last bit
//! by IEEE 754 or comes from `libm`, never from the platform's maths library.

use std::sync::Arc;

use hashbrown::HashMap;
use rayon::prelude::*;

use crate::cost::growth::{fill, mass_bits, words_each};
use crate::counts::pairing::{MAX_PAIRS, PAIRINGS, TABLED_PAIRS};
use crate::counts::vector::MAX_DENSE_PAIRS;
use crate::patterns::pass::address;
use crate::patterns::set::{Branch, PatternSet, Spread};
use crate::patterns::step::{OUTER, Step};
use crate::{Forecast, Problem};

// Measured on one core of the machine described in docs/performance.md.
const PATTERN_SECONDS: f64 = 100e-9;
pub(crate) const WORD_SECONDS: f64 = 5e-9;
const SCATTERED_SECONDS: f64 = 100e-9;
const JOIN_SECONDS: f64 = 8e-9;
const NODE_SECONDS: f64 = 1e-6;

/// The work on a pattern, in words.
pub(crate) const PATTERN_WORK: f64 = PATTERN_SECONDS / WORD_SECONDS;

const PATTERN_BYTES: f64 = 20.0;
/// A packed pattern with its lengths, and the bits that a packed state takes beyond its mean count's.
const PACKED_PATTERN_BYTES: f64 = 17.0;
const PACKED_STATE_BITS: f64 = 7.0;
const INDEX_BYTES: f64 = 40.0;
/// Packing, dealing and unpacking.
const DEALT_PATTERN_SECONDS: f64 = 300e-9;
const DEALT_WORD_SECONDS: f64 = 3e-9;
/// The program itself, its plan and its stacks.
const PROGRAM_BYTES: u64 = 20 << 20;
/// The graph and plan of a long strip, for each step.
const STEP_BYTES: u64 = 1536;
const TABLE_BYTES: u64 = 14 << 20;
const WORKER_BYTES: u64 = 4 << 20;
/// The share of the memory for layers that is left after the allocator's waste.
pub(crate) const USABLE: f64 = 0.85;
/// The share of the smaller of two layers that is held beside the larger. A source is freed as it is read.
const OVERLAP: f64 = 0.5;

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

    /// Only the pairings that are likely to occur, if `set` holds counts whose sum has `mass_bits` bits.
    pub(crate) fn filled(&self, set: &PatternSet, mass_bits: f64) -> Weights {
        let bits_each = mass_bits - libm::log2(Size::of(set, self).patterns.max(1.0));
        Weights {
            pairings: self
                .pairings
                .map(|room| room * words_each(fill(bits_each - libm::log2(room)), 1.0)),
        }
    }

    pub(crate) fn pairings(&self, ends: usize) -> f64 {
        if ends.is_multiple_of(2) { self.pairings[(ends / 2).min(MAX_PAIRS)] } else { 0.0 }
    }

    /// The work on one pattern, in states.
    pub(crate) fn work(&self, ends: usize) -> f64 {
        if ends.is_multiple_of(2) { self.pairings(ends) + PATTERN_WORK } else { 0.0 }
    }

    /// The work on a branch, in states.
    pub(crate) fn of(&self, branch: Branch, spreads: &[Spread]) -> f64 {
        let above = (branch.prefix & OUTER).count_ones() as usize;
        let spread = &branch.spread(spreads)[..=branch.slots];
        spread.iter().enumerate().map(|(ends, patterns)| patterns * self.work(above + ends)).sum()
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
    words: f64,
    most_pairs: usize,
    nodes: f64,
    /// The logarithm of the sum of the counts, and of that sum for each state that there is room for.
    mass_bits: f64,
    excess_bits: f64,
}

impl Size {
    /// The room that a set has.
    pub(crate) fn of(set: &PatternSet, weights: &Weights) -> Size {
        let spreads = set.spreads();
        let mut size = Size { nodes: set.size() as f64, ..Size::default() };
        for (ends, &patterns) in
            set.root().spread(&spreads).iter().enumerate().filter(|&(_, &n)| n > 0.0)
        {
            size.patterns += patterns;
            size.states += patterns * weights.pairings(ends);
            size.most_pairs = ends / 2;
            if ends / 2 > MAX_DENSE_PAIRS {
                size.scattered += patterns * weights.pairings(ends);
            }
        }
        size
    }

    /// This much room, filled by counts whose sum has `mass_bits` bits.
    fn filled(self, mass_bits: f64) -> Size {
        let excess = mass_bits - libm::log2(self.states.max(1.0));
        // The largest count of a vector sets the length of all.
        let limbs = 1.0 + ((excess + 4.0).max(0.0) / 32.0).floor();
        let share = fill(excess);
        let words = self.states * words_each(share, limbs);
        // The fullest patterns of a layer are those with few pairs.
        Size {
            states: self.states * share,
            scattered: self.scattered * share * share,
            limbs,
            words,
            mass_bits,
            excess_bits: excess,
            ..self
        }
    }

    /// This much room, filled by counts as large as those of `other`.
    pub(crate) fn filled_like(self, other: &Size) -> Size {
        self.filled(other.excess_bits + libm::log2(self.states.max(1.0)))
    }

    /// The work on a pattern of `set`, which has this size, by its number of outer vertices.
    pub(crate) fn work_by_ends(&self, set: &PatternSet, weights: &Weights) -> Spread {
        let filled = weights.filled(set, self.mass_bits);
        std::array::from_fn(|ends| filled.work(ends))
    }

    pub(crate) fn packed_bytes(&self) -> f64 {
        let mean_bits = self.mass_bits - libm::log2(self.states.max(1.0));
        self.patterns * PACKED_PATTERN_BYTES
            + self.states * (mean_bits.max(0.0) + PACKED_STATE_BITS) / 8.0
            + self.scattered * 4.0
    }

    /// What sorting the packed patterns into tiles takes.
    pub(crate) fn index_bytes(&self) -> f64 {
        self.patterns * INDEX_BYTES
    }

    /// The time to pass this layer from one stage to the next.
    pub(crate) fn dealing_seconds(&self) -> f64 {
        self.patterns * DEALT_PATTERN_SECONDS + self.words * DEALT_WORD_SECONDS
    }

    pub(crate) fn bytes(&self) -> f64 {
        self.patterns * PATTERN_BYTES + (self.words + self.scattered) * 4.0
    }

    pub(crate) fn seconds(&self) -> f64 {
        self.patterns * PATTERN_SECONDS
            + self.words * WORD_SECONDS
            + self.scattered * SCATTERED_SECONDS
    }

    pub(crate) fn join_seconds(&self) -> f64 {
        self.seconds() + self.words * JOIN_SECONDS
    }

    /// What one thread needs for the largest pattern.
    fn scratch_bytes(&self) -> f64 {
        let ranks = PAIRINGS[self.most_pairs.min(MAX_DENSE_PAIRS)] as f64;
        (self.limbs * 16.0 * ranks).min(self.words * 8.0)
    }
}

/// The size of each layer of a sweep through the `live` patterns.
pub(crate) fn sizes(steps: &[Arc<Step>], live: &[Arc<PatternSet>], weights: &Weights) -> Vec<Size> {
    let distinct: HashMap<usize, &PatternSet> =
        live.iter().map(|set| (address(set), &**set)).collect();
    let distinct = Vec::from_iter(distinct);
    let room = |&(address, set): &(usize, &PatternSet)| (address, Size::of(set, weights));
    let (rooms, bits): (Vec<_>, _) =
        rayon::join(|| distinct.par_iter().map(room).collect(), || mass_bits(steps, live));
    let mut rooms: HashMap<usize, Size> = rooms.into_iter().collect();
    let size = |(set, bits): (&Arc<PatternSet>, f64)| {
        let room = rooms.entry(address(set)).or_default();
        // A set that comes again costs nothing more to work out.
        std::mem::replace(room, Size { nodes: 0.0, ..*room }).filled(bits)
    };
    live.iter().zip(bits).map(size).collect()
}

/// The predicted cost of one run of steps, or several.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Cost {
    pub(crate) seconds: f64,
    /// The part of that time which the join takes.
    pub(crate) join_seconds: f64,
    pub(crate) states: f64,
    pub(crate) layer_bytes: f64,
    scratch_bytes: f64,
    most_pairs: usize,
    steps: u64,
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
            let both = from.bytes().max(to.bytes()) + OVERLAP * from.bytes().min(to.bytes());
            self.layer_bytes = self.layer_bytes.max(held + both);
            self.steps += 1;
            self.scratch_bytes = self.scratch_bytes.max(to.scratch_bytes());
            self.most_pairs = self.most_pairs.max(to.most_pairs);
        }
    }

    /// The bytes that the process needs beside its layers.
    pub(crate) fn overhead(&self, workers: usize) -> u64 {
        let tables = if self.most_pairs >= TABLED_PAIRS { TABLE_BYTES } else { 0 };
        (PROGRAM_BYTES + self.steps * STEP_BYTES + tables)
            .saturating_add((WORKER_BYTES as f64 + self.scratch_bytes) as u64 * workers as u64)
    }

    /// Threads are left idle where their working space would take over a quarter of the budget, or
    /// leave too little for the layers.
    pub(crate) fn room(&self, budget: u64) -> Room {
        let spare = budget as f64 - self.overhead(0) as f64 - self.layer_bytes / USABLE;
        let affordable =
            spare.min((budget / 4) as f64) / (WORKER_BYTES as f64 + self.scratch_bytes);
        let workers = (affordable as usize).clamp(1, rayon::current_num_threads());
        Room {
            workers,
            layer_bytes: (budget.saturating_sub(self.overhead(workers)) as f64 * USABLE) as u64,
        }
    }

    /// The cost of sweeping whole layers.
    pub(crate) fn forecast(&self, budget: u64) -> Forecast {
        let (memory, cpu_seconds) = (self.memory(budget), self.seconds);
        Forecast { slices: 1, memory, disk: 0, cpu_seconds, states: self.states }
    }

    /// The process's peak under this budget, or what it would need if that is more.
    pub(crate) fn memory(&self, budget: u64) -> u64 {
        self.overhead(self.room(budget).workers).saturating_add((self.layer_bytes / USABLE) as u64)
    }
}

//! The time and memory of a sweep through whole layers.

use crate::cost::size::Size;
use crate::counts::pairing::TABLED_PAIRS;
use crate::patterns::pass::WORKED_NODE_BYTES;
use crate::{Allowance, Error, Forecast};

/// The pattern pass, for each node of a layer's diagram.
const NODE_SECONDS: f64 = 1e-6;
/// A node of a course's sets or of the plan's, and the allocator's waste beside it.
const NODE_BYTES: u64 = 24;
/// What a word of a whole layer costs beyond one of a tile: fresh pages and cache misses.
const WHOLE_WORD_SECONDS: f64 = 1.5e-9;

/// The program itself, its plan and its stacks.
const PROGRAM_BYTES: u64 = 20 << 20;
/// So much of that is a reserve for layers that outgrow their prediction.
const RESERVE_BYTES: u64 = 4 << 20;
/// The graph and plan of a long strip, for each step.
const STEP_BYTES: u64 = 1536;
const TABLE_BYTES: u64 = 14 << 20;
const WORKER_BYTES: u64 = 4 << 20;
/// The shares of the memory for layers that predictions may fill, and that the account may. The rest
/// is the allocator's waste beside the threads' buffers.
pub(crate) const USABLE: f64 = 0.85;
const ACCOUNTED: f64 = 0.93;
/// The share of the smaller of two layers that is held beside the larger. A source is freed as it is read.
const OVERLAP: f64 = 0.5;

/// From this many states on, a pattern pass and a full prediction take seconds.
pub(crate) const DEAR_STATES: f64 = 1e12;
/// The time for each state of an order's rough cost, with packing and files.
pub(crate) const ROUGH_SECONDS: f64 = 5e-9;

/// Spares a sweep of roughly so many states a slow prediction that could only end in a refusal.
pub(crate) fn refuse_if_far_too_slow(states: f64, allowance: Allowance) -> Result<(), Error> {
    let seconds = states * ROUGH_SECONDS;
    if states >= DEAR_STATES && seconds > allowance.cpu_seconds {
        return Err(Error::TooSlow { seconds: seconds as u64 });
    }
    Ok(())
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
    plan_bytes: u64,
    most_nodes: u64,
}

/// How a budget is shared out.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Room {
    pub(crate) workers: usize,
    /// The limit of the account.
    pub(crate) layer_bytes: u64,
}

impl Cost {
    /// Adds a sweep through layers of these sizes, while `held` bytes of others stay in memory.
    pub(crate) fn add_sweep(&mut self, sizes: &[Size], held: f64) {
        for pair in sizes.windows(2) {
            let [from, to] = [pair[0], pair[1]];
            self.seconds += to.seconds() + to.words * WHOLE_WORD_SECONDS + to.nodes * NODE_SECONDS;
            self.states += to.states;
            let both = from.bytes().max(to.bytes()) + OVERLAP * from.bytes().min(to.bytes());
            self.layer_bytes = self.layer_bytes.max(held + both);
            self.plan_bytes += STEP_BYTES + to.nodes as u64 * NODE_BYTES;
            self.most_nodes = self.most_nodes.max(to.nodes as u64);
            self.scratch_bytes = self.scratch_bytes.max(to.scratch_bytes);
            self.most_pairs = self.most_pairs.max(to.most_pairs);
        }
    }

    /// Adds the sets of patterns that a plan keeps beside those of the layers.
    pub(crate) fn add_nodes(&mut self, nodes: u64) {
        self.add_bytes(nodes * NODE_BYTES);
    }

    pub(crate) fn add_bytes(&mut self, bytes: u64) {
        self.plan_bytes += bytes;
    }

    /// A part of a sweep has no larger pattern than the whole, whatever its own prediction says.
    pub(crate) fn cap_scratch(&mut self, whole: &Cost) {
        self.scratch_bytes = self.scratch_bytes.min(whole.scratch_bytes);
    }

    /// The bytes that the process needs beside its account.
    pub(crate) fn overhead(&self, workers: usize) -> u64 {
        let tables = if self.most_pairs >= TABLED_PAIRS { TABLE_BYTES } else { 0 };
        // The allocator may keep the scraps of the pattern pass.
        let scraps = self.most_nodes * WORKED_NODE_BYTES;
        PROGRAM_BYTES + self.plan_bytes + scraps + tables + WORKER_BYTES * workers as u64
    }

    /// The same on one thread, with its scratch space for the largest pattern.
    pub(crate) fn beside_layers(&self) -> u64 {
        self.overhead(1).saturating_add((self.scratch_bytes / USABLE) as u64)
    }

    /// Threads are left idle where their working space would take over a quarter of the budget, or
    /// leave too little for the layers.
    pub(crate) fn room(&self, budget: u64) -> Room {
        let spare = budget as f64 - self.overhead(0) as f64 - self.layer_bytes / USABLE;
        let affordable =
            spare.min((budget / 4) as f64) / (WORKER_BYTES as f64 + self.scratch_bytes / USABLE);
        let workers = (affordable as usize).clamp(1, rayon::current_num_threads());
        Room { workers, layer_bytes: self.account_bytes(budget, workers) }
    }

    /// The limit of the account.
    pub(crate) fn account_bytes(&self, budget: u64, workers: usize) -> u64 {
        (budget.saturating_sub(self.overhead(workers) - RESERVE_BYTES) as f64 * ACCOUNTED) as u64
    }

    /// The cost of sweeping whole layers.
    pub(crate) fn forecast(&self, budget: u64) -> Forecast {
        let (memory, cpu_seconds) = (self.memory(budget), self.seconds);
        Forecast { slices: 1, memory, disk: 0, cpu_seconds, states: self.states }
    }

    /// The process's peak under this budget, or what it would need if that is more.
    pub(crate) fn memory(&self, budget: u64) -> u64 {
        let workers = self.room(budget).workers;
        let accounted = self.layer_bytes + self.scratch_bytes * workers as f64;
        self.overhead(workers).saturating_add((accounted / USABLE) as u64)
    }
}

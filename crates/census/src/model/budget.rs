//! What work may cost, and what it is predicted to.

use std::iter::Sum;

use crate::Cause;

/// The program and its threads, before any work.
pub(crate) const PROGRAM_BYTES: u64 = 10 << 20;
/// What a sweep's orders and steps take while it is planned, and when it runs.
const PLANNING_BYTES_A_VERTEX: u64 = 1500;
const SWEEP_BYTES_A_VERTEX: u64 = 1800;
const SMALL_SWEEP_BYTES: u64 = 48 << 20;

/// The memory of a graph, whose lists may be half empty.
pub(crate) fn graph_bytes(vertices: usize, edges: usize) -> u64 {
    56 * vertices as u64 + 80 * edges as u64
}

/// A guess at the bits of a count of tours on so many squares.
pub(crate) fn guessed_bits(squares: usize) -> u64 {
    2 * squares as u64
}

pub(crate) fn count_bytes(bits: u64) -> u64 {
    48 + bits / 8
}

/// The predicted cost of some work.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Cost {
    pub(crate) cpu_seconds: f64,
    pub(crate) memory: u64,
    pub(crate) disk: u64,
    pub(crate) slices: u64,
}

/// The cost of doing one thing after another.
impl Sum for Cost {
    fn sum<I: Iterator<Item = Cost>>(costs: I) -> Cost {
        costs.fold(Cost::default(), |all, next| Cost {
            cpu_seconds: all.cpu_seconds + next.cpu_seconds,
            memory: all.memory.max(next.memory),
            disk: all.disk.max(next.disk),
            slices: all.slices.saturating_add(next.slices),
        })
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Budget {
    /// For the whole process.
    pub(crate) memory: u64,
    /// What is held outside the engine at work: other jobs, and the answer.
    pub(crate) held: u64,
    /// For layers in files.
    pub(crate) disk: u64,
    pub(crate) cpu_seconds: f64,
    /// Whether the work is saved as it goes, or is only a shard.
    pub(crate) durable: bool,
    /// Whether there is, or would be, a checkpoint folder.
    pub(crate) saves: bool,
    pub(crate) pass_seconds: Option<f64>,
}

impl Budget {
    /// A budget that is the same on every machine, for choices that all shards must share.
    pub(crate) const AMPLE: Budget = Budget {
        memory: 1 << 60,
        held: 0,
        disk: 0,
        saves: false,
        cpu_seconds: f64::INFINITY,
        durable: true,
        pass_seconds: None,
    };

    /// The memory that is left to an engine.
    pub(crate) fn room(&self) -> u64 {
        self.memory.saturating_sub(self.held)
    }

    /// Refuses work whose mere planning would pass the budget: jobs of `bytes` in all, on graphs of
    /// so many vertices. No budget is taken to be smaller than the program.
    pub(crate) fn admit(&self, bytes: u64, vertices: usize) -> Result<(), Cause> {
        let planning = PROGRAM_BYTES + bytes + vertices as u64 * PLANNING_BYTES_A_VERTEX;
        if planning <= self.room().max(2 * PROGRAM_BYTES) {
            return Ok(());
        }
        let needed = self.held + SMALL_SWEEP_BYTES + bytes + vertices as u64 * SWEEP_BYTES_A_VERTEX;
        Err(Cause::Memory { needed, budget: self.memory, cpu_seconds: None })
    }

    pub(crate) fn allows(&self, cost: Cost) -> bool {
        self.excess(cost).is_none()
    }

    /// The limit that a cost passes, if any.
    pub(crate) fn excess(&self, Cost { cpu_seconds, memory, .. }: Cost) -> Option<Cause> {
        if memory > self.memory {
            let cpu_seconds = Some(cpu_seconds);
            return Some(Cause::Memory { needed: memory, budget: self.memory, cpu_seconds });
        }
        let limit = self.cpu_seconds;
        (cpu_seconds > limit).then_some(Cause::Time { cpu_seconds, limit, rough: false })
    }
}

//! What work may cost, and what it is predicted to.

use std::iter::Sum;

use crate::Cause;

/// The predicted cost of some work.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Cost {
    pub(crate) cpu_seconds: f64,
    pub(crate) memory: u64,
    pub(crate) slices: u64,
}

/// The cost of doing one thing after another.
impl Sum for Cost {
    fn sum<I: Iterator<Item = Cost>>(costs: I) -> Cost {
        costs.fold(Cost::default(), |all, next| Cost {
            cpu_seconds: all.cpu_seconds + next.cpu_seconds,
            memory: all.memory.max(next.memory),
            slices: all.slices.saturating_add(next.slices),
        })
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Budget {
    pub(crate) memory: u64,
    pub(crate) cpu_seconds: f64,
    /// Whether the work is saved as it goes, or is only a shard.
    pub(crate) durable: bool,
    pub(crate) slice_seconds: Option<f64>,
}

impl Budget {
    /// A budget that is the same on every machine, for choices that all shards must share.
    pub(crate) const AMPLE: Budget =
        Budget { memory: 1 << 60, cpu_seconds: f64::INFINITY, durable: true, slice_seconds: None };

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

//! Room for layers to outgrow their prediction.

use crate::plan::whole::Slice;
use crate::{Forecast, Limits};

/// The layers of a dense graph can be twice their predicted size.
const WIDE: f64 = 2.0;
/// Pieces of units absorb most of that, but the unit with most work need not have the largest layers.
const NARROW: f64 = 1.25;
/// Small layers are predicted least well.
const SPARE_BYTES: u64 = 4 << 20;

/// Takes layers to be larger than predicted.
#[derive(Clone, Copy)]
pub(crate) struct Margin {
    factor: f64,
    /// What the prediction has beside its layers, and what the process needs beyond the prediction.
    overhead: u64,
    beside: u64,
}

impl Margin {
    pub(crate) fn wide(slice: &Slice) -> Margin {
        Margin { factor: WIDE, overhead: slice.cost.overhead(1), beside: 0 }
    }

    /// For the heaviest unit of `whole`. The pattern that needs most scratch space may be in another.
    pub(crate) fn narrow(unit: &Slice, whole: &Slice) -> Margin {
        let overhead = unit.cost.overhead(1);
        let beside = whole.cost.overhead(1).saturating_sub(overhead) + SPARE_BYTES;
        Margin { factor: NARROW, overhead, beside }
    }

    /// The limits that a prediction must keep to, for the larger layers to keep to `limits`.
    pub(crate) fn within(self, limits: Limits) -> Limits {
        let shrunk = |bytes: u64| (bytes as f64 / self.factor) as u64;
        let memory = limits.memory.saturating_sub(self.beside);
        let layers = memory.saturating_sub(self.overhead);
        Limits { memory: memory - layers + shrunk(layers), disk: shrunk(limits.disk), ..limits }
    }

    /// The cost of the larger layers.
    pub(crate) fn price(self, limits: Limits, price: impl Fn(Limits) -> Forecast) -> Forecast {
        let forecast = price(self.within(limits));
        let layers = forecast.memory.saturating_sub(self.overhead);
        let more = (layers as f64 * (self.factor - 1.0)) as u64 + self.beside;
        Forecast { memory: forecast.memory.saturating_add(more), ..forecast }
    }
}

//! What work may cost, and the words for refusing it.

use std::iter::Sum;

use bytesize::ByteSize;
use knights_frontier::{self as frontier, Forecast, Limits};

use crate::model::refusal::{core_time, span};
use crate::{Engine, Error, Options, Prediction, machine};

pub(crate) const HOUR: f64 = 3600.0;
pub(crate) const YEAR: f64 = 8766.0 * HOUR;
/// The longest work that may start with nothing to show if it is killed.
const MAX_UNSAVED_SECONDS: f64 = 6.0 * HOUR;
/// Work that no cluster will finish.
pub(crate) const HOPELESS_SECONDS: f64 = 1e6 * YEAR;
/// More memory than any machine has.
const AMPLE_MEMORY: u64 = 1 << 60;

pub(crate) const TRY_ESTIMATE: &str = "`knights estimate` gives an approximate count";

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
    pub(crate) fn new(options: &Options, sharded: bool) -> Budget {
        let durable = sharded || options.checkpoint.is_some();
        let longest = if durable { YEAR } else { MAX_UNSAVED_SECONDS };
        Budget {
            memory: options.memory.unwrap_or_else(machine::default_memory),
            cpu_seconds: options.max_cpu_seconds.unwrap_or(longest),
            durable,
            slice_seconds: None,
        }
    }

    /// A budget that is the same on every machine, for choices that all shards must share.
    pub(crate) fn ample() -> Budget {
        let (memory, cpu_seconds) = (AMPLE_MEMORY, f64::INFINITY);
        Budget { memory, cpu_seconds, durable: true, slice_seconds: None }
    }

    pub(crate) fn limits(&self) -> Limits {
        Limits { memory: self.memory, slice_seconds: self.slice_seconds }
    }

    pub(crate) fn allows(&self, cost: Cost) -> bool {
        cost.memory <= self.memory && cost.cpu_seconds <= self.cpu_seconds
    }

    /// The cost of a sweep within this budget or, if it cannot fit, in the memory that it needs.
    pub(crate) fn sweep_cost(
        &self,
        forecast: impl Fn(Limits) -> Result<Forecast, frontier::Error>,
    ) -> Result<Cost, Error> {
        let mut memory = self.memory;
        loop {
            match forecast(Limits { memory, ..self.limits() }) {
                Ok(Forecast { cpu_seconds, memory: used, slices, .. }) => {
                    let memory = if memory > self.memory { memory.max(used) } else { used };
                    return Ok(Cost { cpu_seconds, memory, slices });
                }
                // A larger budget buys larger buffers too, so the bare need would fall short again.
                Err(frontier::Error::Memory { needed }) if memory < AMPLE_MEMORY => {
                    memory = needed.max(memory).min(AMPLE_MEMORY) / 4 * 5 + 4;
                }
                Err(error) => return Err(sweep_error(error)),
            }
        }
    }

    /// Why work of this cost is refused, and what would help.
    pub(crate) fn refusal(&self, cost: Cost, engine: Engine, chosen: bool) -> Option<String> {
        if self.allows(cost) {
            return None;
        }
        let mut advice = vec![if cost.memory > self.memory {
            "--memory sets the budget"
        } else if self.durable || cost.cpu_seconds > YEAR {
            "--shard divides the work and --max-hours sets the limit"
        } else {
            "--checkpoint DIR or --max-hours lets it run"
        }];
        if cost.cpu_seconds > HOPELESS_SECONDS {
            advice.clear();
        }
        if chosen && engine != Engine::Frontier {
            advice.insert(0, "try --engine frontier");
        }
        advice.push(TRY_ESTIMATE);
        Some(format!("the {engine} engine would {}; {}", self.excess(cost), advice.join("; ")))
    }

    /// How a cost goes past the budget, in words that follow "would".
    pub(crate) fn excess(&self, cost: Cost) -> String {
        let time = core_time(cost.cpu_seconds);
        if cost.memory > self.memory {
            let (needed, budget) = (ByteSize(cost.memory), ByteSize(self.memory));
            format!("need {needed} of memory, past the budget of {budget}, and take {time}")
        } else {
            format!("take {time}, past the limit of {}", span(self.cpu_seconds))
        }
    }

    pub(crate) fn prediction(&self, cost: Cost, engine: Engine, options: &Options) -> Prediction {
        Prediction {
            engine: Some(engine),
            plan: Vec::new(),
            slices: cost.slices,
            memory: cost.memory,
            budget: self.memory,
            cpu_seconds: cost.cpu_seconds,
            refused: None,
            refusal: self.refusal(cost, engine, options.engine != Engine::Auto),
        }
    }
}

impl Prediction {
    /// The time on one core, in words: `about 3.5 core-hours`.
    pub fn core_time(&self) -> String {
        core_time(self.cpu_seconds)
    }

    pub(crate) fn accept(&self) -> Result<(), Error> {
        self.refusal.clone().map_or(Ok(()), |refusal| Err(Error::TooLarge(refusal)))
    }
}

/// An engine's failure, in the words of this crate. It is no `From`, which would be public.
pub(crate) fn sweep_error(error: frontier::Error) -> Error {
    match error {
        frontier::Error::Stopped => Error::Stopped,
        frontier::Error::Memory { needed } => Error::TooLarge(format!(
            "the sweep would need {} of memory; --memory sets the budget; {TRY_ESTIMATE}",
            ByteSize(needed)
        )),
        frontier::Error::TooWide { width, limit } => Error::TooLarge(format!(
            "the board is too wide to sweep: its frontier has {width} squares and the limit is \
             {limit}; {TRY_ESTIMATE}"
        )),
        frontier::Error::TooSlow { seconds } => Error::TooLarge(format!(
            "the sweep would take very roughly {} in ample memory, far past the limit on time; \
             --max-hours sets the limit and `count --dry-run` predicts the cost; {TRY_ESTIMATE}",
            span(seconds as f64)
        )),
        frontier::Error::Unplannable => Error::TooLarge(format!("{error}; {TRY_ESTIMATE}")),
        frontier::Error::Unfit(problem) => Error::Storage(problem),
    }
}

//! The memory of an answer with a count for each square or move.

use super::portion::Portion;
use super::scheduler::Scheduler;
use crate::model::budget::guessed_bits;
use crate::reduce::Reduction;
use crate::{Engine, Error, Options};

/// Where the digits are guessed to take more than this, the guess is worth a plain count of up to
/// these seconds. A long, thin graph may have a single tour, or a number of them with 30,000 digits.
const NEGLIGIBLE_BYTES: u64 = 64 << 20;
const MEASURING_SECONDS: f64 = 1.0;

impl Scheduler<'_> {
    pub(super) fn answer_bytes(&self, reduction: &Reduction) -> Result<u64, Error> {
        let guess = reduction.answer_bytes(guessed_bits(reduction.squares()));
        let is_worth_it = guess - reduction.answer_bytes(0) > NEGLIGIBLE_BYTES;
        let Some(total) = is_worth_it.then(|| reduction.without_obstacle()).flatten() else {
            return Ok(guess);
        };
        let max_cpu_seconds = Some(MEASURING_SECONDS);
        let options = Options { engine: Engine::Frontier, max_cpu_seconds, ..Options::default() };
        let watcher = &Portion::none(self.watcher);
        match Scheduler::new(&options, self.budget.memory, None, None, watcher).count(total) {
            // No part of the tours is more than all of them.
            Ok(report) => Ok(reduction.answer_bytes(report.count.bits())),
            Err(Error::Refused(_)) => Ok(guess),
            Err(error) => Err(error),
        }
    }
}

//! Cuts runs of units into slices that fit a budget.

use std::ops::Range;

use rayon::prelude::*;

use crate::model::Cost;
use crate::plan::Slice;
use crate::{Error, Forecast, Limits, Plan};

/// So many slices of a run are worked out in full, and the others are taken to be like them.
const SAMPLED_SLICES: u64 = 3;
/// Slices for the sake of checkpoints may make a count this many times as long.
const TOLERABLE_SLOWDOWN: f64 = 1.25;

/// What a slice costs in a given use.
pub(crate) type Pricing<'a> = &'a (dyn Fn(&Slice) -> Cost + Sync);

impl Plan {
    /// The predicted cost of [`Plan::count`].
    pub fn forecast(&self, units: &[Range<u64>], limits: Limits) -> Result<Forecast, Error> {
        let mut total = Forecast { slices: 0, memory: 0, cpu_seconds: 0.0, states: 0.0 };
        for run in units {
            let forecast = self.fit(run, limits, &|slice| slice.cost)?;
            total.slices += forecast.slices;
            total.memory = total.memory.max(forecast.memory);
            total.cpu_seconds += forecast.cpu_seconds;
            total.states += forecast.states;
        }
        Ok(total)
    }

    /// `run` in slices that are predicted to fit.
    pub(crate) fn slices(
        &self,
        run: &Range<u64>,
        limits: Limits,
        pricing: Pricing,
    ) -> Result<Vec<Range<u64>>, Error> {
        let parts = self.fit(run, limits, pricing)?.slices;
        Ok((0..parts)
            .map(|part| self.units.part(run, part, parts))
            .filter(|slice| !slice.is_empty())
            .collect())
    }

    /// Two slices that each hold part of the work of `slice`, if it has two units to count.
    pub(crate) fn halved(&self, slice: &Range<u64>) -> Option<[Range<u64>; 2]> {
        let counted: Vec<u64> = self.units.counted(slice).collect();
        let middle = self.units.part(slice, 0, 2).end.clamp(*counted.get(1)?, *counted.last()?);
        Some([slice.start..middle, middle..slice.end])
    }

    fn fit(&self, run: &Range<u64>, limits: Limits, pricing: Pricing) -> Result<Forecast, Error> {
        if run.end > self.units() || run.start > run.end {
            return Err(Error::Unfit(format!(
                "the plan has no units {} to {}",
                run.start, run.end
            )));
        }
        let most = self.units.counted(run).count().max(1) as u64;
        let mut fitted = self.in_parts(run, 1, limits, pricing);
        if fitted.memory > limits.memory {
            let heaviest = self.units.counted(run).map(|unit| unit..unit + 1);
            let heaviest =
                heaviest.max_by(|a, b| self.units.work(a).total_cmp(&self.units.work(b)));
            let needed =
                pricing(&self.slice(heaviest.unwrap_or(run.clone()))).memory(limits.memory);
            if needed > limits.memory {
                return Err(Error::Memory { needed });
            }
        }
        while fitted.memory > limits.memory && fitted.slices < most {
            let growth = (fitted.memory as f64 / limits.memory as f64).max(1.2);
            fitted = self.in_parts(
                run,
                ((fitted.slices as f64 * growth).ceil() as u64).min(most),
                limits,
                pricing,
            );
        }
        fitted.memory = fitted.memory.min(limits.memory);
        let tolerable = fitted.cpu_seconds * TOLERABLE_SLOWDOWN;
        let too_long = |fitted: &Forecast| {
            limits
                .slice_seconds
                .is_some_and(|most| fitted.cpu_seconds > most * fitted.slices as f64)
        };
        while too_long(&fitted) && 2 * fitted.slices <= most {
            let finer = self.in_parts(run, 2 * fitted.slices, limits, pricing);
            if finer.cpu_seconds > tolerable || finer.memory > limits.memory {
                break;
            }
            fitted = finer;
        }
        Ok(fitted)
    }

    fn in_parts(&self, run: &Range<u64>, parts: u64, limits: Limits, pricing: Pricing) -> Forecast {
        let mut forecast = Forecast { slices: parts, memory: 0, cpu_seconds: 0.0, states: 0.0 };
        let sampled = parts.min(SAMPLED_SLICES);
        let price = |sample: u64| {
            let part = (2 * sample + 1) * parts / (2 * sampled);
            pricing(&self.slice(self.units.part(run, part, parts)))
        };
        for cost in (0..sampled).into_par_iter().map(price).collect::<Vec<_>>() {
            forecast.memory = forecast.memory.max(cost.memory(limits.memory));
            forecast.cpu_seconds += cost.seconds * parts as f64 / sampled as f64;
            forecast.states += cost.states * parts as f64 / sampled as f64;
        }
        forecast
    }
}

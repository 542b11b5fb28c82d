//! Cuts runs of units into slices that fit a budget.

use std::ops::Range;

use knights_board::Watcher;

use crate::plan::layout::Layout;
use crate::plan::margin::Margin;
use crate::plan::method::{Method, least_that_fits};
use crate::plan::whole::Slice;
use crate::{Error, Forecast, Limits, Plan};

/// So many slices of a run are worked out in full, and the others are taken to be like them.
const SAMPLED_SLICES: u64 = 3;
/// Slices for the sake of checkpoints may make a count this many times as long.
const TOLERABLE_SLOWDOWN: f64 = 1.25;
/// The least and the most that the number of slices grows from one try to the next.
const GROWTH: (f64, f64) = (1.3, 8.0);
/// In the least memory, a slice has this share of the work of the heaviest unit.
const FINEST_SHARE: f64 = 1.0 / 16.0;

/// What a slice costs in a given use.
pub(crate) type Pricing<'a> = &'a (dyn Fn(&Slice, Limits) -> Forecast + Sync);

/// A run cut into `parts` of equal work, and its cost. Parts that a heavy unit leaves empty are no slices.
struct Division {
    parts: u64,
    cost: Forecast,
}

impl Plan {
    /// The predicted cost of [`Plan::count`]. If that cannot keep to the limit on memory, this is its
    /// cost in about the least memory that would do.
    pub fn forecast(
        &self,
        units: &[Range<u64>],
        limits: Limits,
        watcher: &dyn Watcher,
    ) -> Result<Forecast, Error> {
        self.forecast_as(units, limits, &|slice, limits| self.price(slice, limits), watcher)
    }

    pub(crate) fn forecast_as(
        &self,
        units: &[Range<u64>],
        limits: Limits,
        pricing: Pricing,
        watcher: &dyn Watcher,
    ) -> Result<Forecast, Error> {
        let mut total = Forecast::default();
        for run in units {
            total.add(self.fit(run, limits, pricing, watcher)?.cost, 1.0);
        }
        Ok(total)
    }

    fn method(&self, slice: &Slice, limits: Limits) -> Method {
        Method::choose(&slice.cost, || self.course(slice), limits)
    }

    /// The stages in which to count a slice; none for whole layers.
    pub(crate) fn layout(&self, slice: &Slice, limits: Limits, is_sparing: bool) -> Option<Layout> {
        // What cannot be sliced gets no second try.
        let margin = (is_sparing || !self.can_be_sliced()).then(|| Margin::wide(slice));
        self.method(slice, margin.map_or(limits, |margin| margin.within(limits))).layout
    }

    /// The cost of counting a slice.
    pub(crate) fn price(&self, slice: &Slice, limits: Limits) -> Forecast {
        self.method(slice, limits).forecast
    }

    fn can_be_sliced(&self) -> bool {
        self.units() > 1
    }

    /// `run` in slices that are predicted to fit.
    pub(crate) fn slices(
        &self,
        run: &Range<u64>,
        limits: Limits,
        pricing: Pricing,
        watcher: &dyn Watcher,
    ) -> Result<Vec<Range<u64>>, Error> {
        let Division { parts, cost } = self.fit(run, limits, pricing, watcher)?;
        if cost.memory > limits.memory {
            return Err(Error::Memory { needed: cost.memory });
        }
        Ok(self.parts(run, parts).collect())
    }

    fn parts(&self, run: &Range<u64>, parts: u64) -> impl Iterator<Item = Range<u64>> {
        (0..parts)
            .map(move |part| self.units.part(run, part, parts))
            .filter(|slice| !slice.is_empty())
    }

    /// Two slices that each hold part of the work of `slice`, if it has two units to count.
    pub(crate) fn halved(&self, slice: &Range<u64>) -> Option<[Range<u64>; 2]> {
        let counted: Vec<u64> = self.units.counted(slice).collect();
        let middle = self.units.part(slice, 0, 2).end.clamp(*counted.get(1)?, *counted.last()?);
        Some([slice.start..middle, middle..slice.end])
    }

    fn fit(
        &self,
        run: &Range<u64>,
        limits: Limits,
        pricing: Pricing,
        watcher: &dyn Watcher,
    ) -> Result<Division, Error> {
        if run.end > self.units() || run.start > run.end {
            return Err(Error::Unfit(format!(
                "the plan has no units {} to {}",
                run.start, run.end
            )));
        }
        let most = self.units.counted(run).count().max(1) as u64;
        let divided =
            |parts: u64| self.divided(run, parts.clamp(1, most), limits, pricing, watcher);
        let mut fitted = divided(1)?;
        let mut least_memory = 0;
        if fitted.cost.memory > limits.memory || !self.can_be_sliced() {
            let whole = self.slice(run.clone(), watcher)?;
            let heaviest = self.units.counted(run).map(|unit| unit..unit + 1);
            let heaviest =
                heaviest.max_by(|a, b| self.units.work(a).total_cmp(&self.units.work(b)));
            let heaviest = heaviest.unwrap_or(run.clone());
            let slice = self.slice(heaviest.clone(), watcher)?;
            let margin = match self.can_be_sliced() {
                true => Margin::narrow(&slice, &whole),
                false => Margin::wide(&slice),
            };
            let worst = |limits| margin.price(limits, |it| pricing(&slice, it));
            least_memory = worst(limits).memory;
            if least_memory > limits.memory {
                // On a long strip slices multiply the time, and save next to no memory.
                if slice.cost.layer_bytes < whole.cost.layer_bytes / 2.0 {
                    let work = self.units.work(&heaviest) * FINEST_SHARE;
                    fitted = divided((self.units.work(run) / work) as u64)?;
                }
                let least = least_that_fits(limits, worst);
                fitted.cost.memory = fitted.cost.memory.max(least.memory);
                return Ok(fitted);
            }
        }
        while fitted.cost.memory > limits.memory && fitted.parts < most {
            // A slice's memory falls about as the square root of its share.
            let excess = fitted.cost.memory as f64 / limits.memory as f64;
            let growth = (excess * excess).clamp(GROWTH.0, GROWTH.1);
            fitted = divided((fitted.parts as f64 * growth).ceil() as u64)?;
        }
        fitted.cost.memory = fitted.cost.memory.min(limits.memory);
        let tolerable = fitted.cost.cpu_seconds * TOLERABLE_SLOWDOWN;
        let too_long = |cost: &Forecast| {
            // Stage files are a finer checkpoint than slices.
            !(limits.durable && cost.disk > 0)
                && limits
                    .slice_seconds
                    .is_some_and(|most| cost.cpu_seconds > most * cost.slices as f64)
        };
        while too_long(&fitted.cost) && 2 * fitted.parts <= most {
            let finer = divided(2 * fitted.parts)?;
            if finer.cost.cpu_seconds > tolerable || finer.cost.memory > limits.memory {
                break;
            }
            fitted = finer;
        }
        // A caller may take the rest of the budget for other things.
        fitted.cost.memory = fitted.cost.memory.max(least_memory);
        Ok(fitted)
    }

    fn divided(
        &self,
        run: &Range<u64>,
        parts: u64,
        limits: Limits,
        pricing: Pricing,
        watcher: &dyn Watcher,
    ) -> Result<Division, Error> {
        let all: Vec<_> = self.parts(run, parts).collect();
        let slices = all.len() as u64;
        let samples = if slices > SAMPLED_SLICES {
            self.spread_by_work(run, &all)
        } else {
            all.into_iter().map(|slice| (slice, 1.0)).collect()
        };
        let price =
            |(slice, like_it)| Ok((pricing(&*self.slice(slice, watcher)?, limits), like_it));
        let mut cost = Forecast::default();
        for (sample, like_it) in
            self.allowance.map(samples, price).into_iter().collect::<Result<Vec<_>, Error>>()?
        {
            cost.add(sample, like_it);
        }
        cost.slices = slices;
        Ok(Division { parts, cost })
    }

    /// The slices at evenly spaced points of the work, each with the number of slices that it stands for.
    fn spread_by_work(&self, run: &Range<u64>, slices: &[Range<u64>]) -> Vec<(Range<u64>, f64)> {
        let share = self.units.work(run) / SAMPLED_SLICES as f64;
        let sample = |index: u64| {
            let point = share * (index as f64 + 0.5);
            let at =
                slices.partition_point(|slice| self.units.work(&(run.start..slice.end)) < point);
            let slice = slices[at].clone();
            let like_it = share / self.units.work(&slice);
            (slice, like_it)
        };
        (0..SAMPLED_SLICES).map(sample).collect()
    }
}

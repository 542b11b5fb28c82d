//! Cuts runs of units into passes that fit a budget.

use std::ops::Range;

use knights_board::Watcher;

use crate::cost::model::{Cost, DEAR_STATES};
use crate::plan::course::{Aim, Course};
use crate::plan::method::{Effort, Method, least_that_fits};
use crate::{Error, Forecast, Limits, Plan};

/// The layers of a dense graph can be this many times their predicted size. A budget is accepted only
/// if the finest division of the work would still fit.
pub(crate) const OUTGROWTH: f64 = 2.0;
/// The finest slice that is reckoned with has this share of the heaviest unit.
const FINEST_SLICE: f64 = 1.0 / 8.0;
/// So many passes of a run are worked out in full, and the others are taken to be like them.
const SAMPLED_PASSES: u64 = 3;
/// So many units are tried for the one that needs most memory.
const SAMPLED_UNITS: u64 = 4;
/// Passes for the sake of checkpoints may make a count this many times as long.
const TOLERABLE_SLOWDOWN: f64 = 1.25;
/// With more slices to a pass than this, more passes in wider slices may be quicker.
const MANY_SLICES: u64 = 10;
/// The least and the most that the number of passes grows from one try to the next.
const GROWTH: (f64, f64) = (1.3, 8.0);

/// What passes are for.
#[derive(Clone, Copy)]
pub(crate) enum Purpose {
    /// A count, whose passes may go in slices.
    Count,
    /// Work that needs both sides of each meeting at once, at this price.
    Other(fn(&Course, Limits) -> Forecast),
}

impl Purpose {
    fn price_of_one_slice(self, course: &Course, limits: Limits) -> Forecast {
        match self {
            Purpose::Count => Method::choose(course, limits).forecast,
            Purpose::Other(price) => price(course, limits),
        }
    }
}

/// A run cut into `parts` of equal work, and its cost. Parts that a heavy unit leaves empty are no passes.
struct Division {
    parts: u64,
    cost: Forecast,
}

/// The limits that a prediction must keep to, for layers so many times as large to keep to `limits`.
pub(crate) fn sparing(course: &Course, limits: Limits, outgrowth: f64) -> Limits {
    let shrunk = |bytes: u64| (bytes as f64 / outgrowth) as u64;
    let layers = limits.memory.saturating_sub(course.cost.beside_layers());
    Limits { memory: limits.memory - layers + shrunk(layers), disk: shrunk(limits.disk), ..limits }
}

/// A forecast under those limits, with the memory that such layers take.
pub(super) fn outgrown(course: &Course, forecast: Forecast, outgrowth: f64) -> Forecast {
    let layers = forecast.memory.saturating_sub(course.cost.beside_layers());
    let more = (layers as f64 * (outgrowth - 1.0)) as u64;
    Forecast { memory: forecast.memory.saturating_add(more), ..forecast }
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
        self.forecast_for(Purpose::Count, units, limits, watcher)
    }

    pub(crate) fn forecast_for(
        &self,
        purpose: Purpose,
        units: &[Range<u64>],
        limits: Limits,
        watcher: &dyn Watcher,
    ) -> Result<Forecast, Error> {
        let mut total = Forecast::default();
        for run in units {
            total.add(Dividing::new(self, run, purpose, watcher).fit(limits)?.cost, 1.0);
        }
        Ok(total)
    }

    /// `run` in passes that are predicted to fit.
    pub(crate) fn passes(
        &self,
        run: &Range<u64>,
        limits: Limits,
        purpose: Purpose,
        watcher: &dyn Watcher,
    ) -> Result<Vec<Range<u64>>, Error> {
        let Division { parts, cost } = Dividing::new(self, run, purpose, watcher).fit(limits)?;
        if cost.memory > limits.memory {
            return Err(Error::Memory { needed: cost.memory });
        }
        Ok(self.parts(run, parts))
    }

    pub(crate) fn parts(&self, run: &Range<u64>, parts: u64) -> Vec<Range<u64>> {
        let all = (0..parts).map(|part| self.units.part(run, part, parts));
        all.filter(|pass| !pass.is_empty()).collect()
    }

    /// Two passes that each hold part of the work of `pass`, if it has two units to count.
    pub(crate) fn halved(&self, pass: &Range<u64>) -> Option<[Range<u64>; 2]> {
        let counted = self.units.counted(pass);
        let [second, last] = [counted.get(1)?, counted.last()?].map(|&unit| u64::from(unit));
        let middle = self.units.part(pass, 0, 2).end.clamp(second, last);
        Some([pass.start..middle, middle..pass.end])
    }
}

#[derive(Clone, Copy)]
struct Dividing<'a> {
    plan: &'a Plan,
    run: &'a Range<u64>,
    purpose: Purpose,
    effort: Effort,
    watcher: &'a dyn Watcher,
}

impl<'a> Dividing<'a> {
    fn new(
        plan: &'a Plan,
        run: &'a Range<u64>,
        purpose: Purpose,
        watcher: &'a dyn Watcher,
    ) -> Self {
        // Slices take seconds each to work out here, and a count that needs many will be refused.
        let is_doomed = |whole: Cost| {
            whole.states > DEAR_STATES / 10.0 && whole.seconds * 10.0 > plan.allowance.cpu_seconds
        };
        let effort =
            if plan.whole_cost().is_some_and(is_doomed) { Effort::Rough } else { Effort::Fitting };
        Dividing { plan, run, purpose, effort, watcher }
    }

    fn fit(self, limits: Limits) -> Result<Division, Error> {
        let Dividing { plan, run, purpose, watcher, .. } = self;
        if run.end > plan.units() || run.start > run.end {
            let problem = format!("the plan has no units {} to {}", run.start, run.end);
            return Err(Error::Unfit(problem));
        }
        let most = plan.units.counted(run).len().max(1) as u64;
        let whole = plan.course(Aim::pass(run), watcher)?;
        let one = purpose.price_of_one_slice(&whole, limits);
        let mut least_memory = 0;
        if one.memory > limits.memory || plan.units() == 1 {
            let (least, is_leaner) = self.least(&whole, limits)?;
            least_memory = least.memory;
            if least_memory > limits.memory {
                // On a long strip passes multiply the time, and save next to no memory.
                let roomy = Limits { memory: least_memory, ..limits };
                let cost = if is_leaner { self.grown(most, roomy)?.cost } else { one };
                return Ok(Division { parts: 1, cost: Forecast { memory: least_memory, ..cost } });
            }
        }
        let mut fitted = self.grown(most, limits)?;
        let tolerable = fitted.cost.cpu_seconds * TOLERABLE_SLOWDOWN;
        let too_long = |cost: &Forecast| {
            // Stage files are a finer checkpoint than passes.
            !(limits.durable && cost.disk > 0)
                && limits
                    .pass_seconds
                    .is_some_and(|most| cost.cpu_seconds > most * cost.slices as f64)
        };
        while too_long(&fitted.cost) && 2 * fitted.parts <= most {
            let finer = self.divided(2 * fitted.parts, limits)?;
            if finer.cost.cpu_seconds > tolerable || finer.cost.memory > limits.memory {
                break;
            }
            fitted = finer;
        }
        // A caller may take the rest of the budget for other things.
        fitted.cost.memory = fitted.cost.memory.max(least_memory);
        Ok(fitted)
    }

    /// The cost of the finest piece of work, with outgrown layers, in the limits or else in the least
    /// memory that would do; and whether that piece is much leaner than `whole`.
    fn least(self, whole: &Course, limits: Limits) -> Result<(Forecast, bool), Error> {
        let Dividing { plan, run, purpose, watcher, .. } = self;
        let mut finest = plan.course(Aim::pass(&plan.units.heaviest(run)), watcher)?;
        // Work that has no slices is bound by a unit's early layers, of which its weight says little.
        if let Purpose::Other(price) = purpose {
            let need = |course: &Course| price(course, Limits::memory(0)).memory;
            for part in plan.parts(run, SAMPLED_UNITS) {
                let other = plan.course(Aim::pass(&plan.units.heaviest(&part)), watcher)?;
                finest = std::cmp::max_by_key(finest, other, |course| need(course));
            }
        }
        // The pattern that needs most scratch space may be in another unit.
        let mut beside = whole.cost.beside_layers();
        if let Some(meetings) = plan.meetings(&finest).filter(|_| matches!(purpose, Purpose::Count))
        {
            finest = plan.course(finest.aim.at(meetings.range_from(0, FINEST_SLICE)), watcher)?;
            beside += ((meetings.most_waiting() * OUTGROWTH) as u64).saturating_sub(limits.disk);
        }
        let beside = beside.saturating_sub(finest.cost.beside_layers());
        let price = |limits: Limits| {
            let limits = Limits { memory: limits.memory.saturating_sub(beside), ..limits };
            let forecast = purpose.price_of_one_slice(&finest, sparing(&finest, limits, OUTGROWTH));
            let forecast = outgrown(&finest, forecast, OUTGROWTH);
            Forecast { memory: forecast.memory.saturating_add(beside), ..forecast }
        };
        Ok((least_that_fits(limits, price), finest.cost.layer_bytes < whole.cost.layer_bytes / 2.0))
    }

    /// About the fewest passes that fit, or else `most`.
    fn grown(self, most: u64, limits: Limits) -> Result<Division, Error> {
        let in_thirds = self.plan.units.thirds.is_some() && *self.run == (0..self.plan.units());
        let finer = |parts: u64, growth: f64| {
            let parts = (parts as f64 * growth).ceil() as u64;
            self.divided(parts.next_multiple_of(if in_thirds { 3 } else { 1 }).min(most), limits)
        };
        let mut fitted = self.divided(1, limits)?;
        while fitted.cost.memory > limits.memory && fitted.parts < most {
            // What waits falls as the share of a pass, and its fattest layer as the square root of that.
            let excess = fitted.cost.memory as f64 / limits.memory as f64;
            fitted = finer(fitted.parts, libm::pow(excess, 1.5).clamp(GROWTH.0, GROWTH.1))?;
        }
        if fitted.cost.slices > MANY_SLICES * fitted.parts && self.effort != Effort::Rough {
            let other = finer(fitted.parts, 2.0)?;
            if other.cost.memory <= limits.memory
                && other.cost.cpu_seconds < fitted.cost.cpu_seconds
            {
                fitted = other;
            }
        }
        fitted.cost.memory = fitted.cost.memory.min(limits.memory);
        Ok(fitted)
    }

    fn divided(self, parts: u64, limits: Limits) -> Result<Division, Error> {
        let Dividing { plan, run, purpose, effort, watcher } = self;
        let all = plan.parts(run, parts);
        // Each pass in slices is itself several sweeps to work out.
        let in_slices = matches!(purpose, Purpose::Count) && plan.units.positions.is_some();
        let sampled = if in_slices && (effort == Effort::Rough || parts > SAMPLED_PASSES) {
            1
        } else {
            SAMPLED_PASSES
        };
        let samples = match all.len() as u64 > sampled {
            true => self.spread_by_work(&all, sampled),
            false => all.iter().map(|pass| (pass.clone(), 1.0)).collect(),
        };
        let price = |(units, like_it): (Range<u64>, f64)| {
            let pass = plan.course(Aim::pass(&units), watcher)?;
            let forecast = match purpose {
                Purpose::Count => plan.method(&pass, limits, effort, watcher)?.forecast,
                Purpose::Other(price) => price(&pass, limits),
            };
            Ok::<_, Error>((forecast, like_it))
        };
        let (mut cost, sampled) = (Forecast::default(), samples.len().max(1) as u64);
        for priced in plan.allowance.map(samples, price) {
            let (sample, like_it) = priced?;
            cost.add(sample, like_it);
        }
        cost.slices = cost.slices * all.len() as u64 / sampled;
        Ok(Division { parts, cost })
    }

    /// The passes at evenly spaced points of the work, each with the number of passes that it stands for.
    fn spread_by_work(self, passes: &[Range<u64>], points: u64) -> Vec<(Range<u64>, f64)> {
        let work = |units: &Range<u64>| self.plan.units.work(units);
        let share = work(self.run) / points as f64;
        let sample = |index: u64| {
            let point = share * (index as f64 + 0.5);
            let pass =
                &passes[passes.partition_point(|pass| work(&(self.run.start..pass.end)) < point)];
            (pass.clone(), share / work(pass))
        };
        (0..points).map(sample).collect()
    }
}

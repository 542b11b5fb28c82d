//! How many cycles use each edge, from one sweep forwards and one backwards.
//!
//! The cycles that make some choice at some step are the sum, over the states before it, of the
//! state's count times the completions of the state that the choice leads to. A pass counts only one
//! of each set of symmetric units, so each edge then gets the mean over its images.

use std::ops::Range;

use knights_board::{Stopped, Watcher};
use num_bigint::BigUint;

use crate::cost::size::Size;
use crate::patterns::step::Choice;
use crate::plan::course::Course;
use crate::plan::passes::Purpose;
use crate::run::back::completions::{Backward, Completions};
use crate::run::back::number::Number;
use crate::run::back::retrace::{Keeping, Retrace};
use crate::run::layer::Layer;
use crate::run::queue::{Queue, Turn};
use crate::run::{whole, workers};
use crate::{Error, Forecast, Limits, Plan, Tally};

/// How many times as long as a count both passes take.
const EFFORT: f64 = 4.0;
/// Two layers of completions are held at once, each twice as long as the counts beside it.
const COMPLETION_LAYERS: f64 = 4.0;
/// A big integer's header, and the allocator's.
const BIG_BYTES: u64 = 48;
/// What big integers add to that time: for each state, and for each product of two limbs.
const BIG_SECONDS: f64 = 200e-9;
const LIMB_SECONDS: f64 = 0.5e-9;

/// Takes a finished pass: its units, its cycles, and those among them that use each edge.
type PassDone<'a> = &'a mut dyn FnMut(Range<u64>, Vec<BigUint>) -> Result<(), Stopped>;

/// The work on one pass.
struct Tallying<'a> {
    plan: &'a Plan,
    turn: Turn<'a>,
    limits: Limits,
    watcher: &'a dyn Watcher,
    /// For each edge, whether it or one of its images is asked for.
    wanted: &'a [bool],
}

impl Plan {
    /// The predicted cost of [`Plan::count_by_edge`], as [`Plan::forecast`] gives that of a count.
    pub fn forecast_by_edge(
        &self,
        units: &[Range<u64>],
        limits: Limits,
        watcher: &dyn Watcher,
    ) -> Result<Forecast, Error> {
        self.forecast_for(Purpose::Other(price), units, limits, watcher)
    }

    /// Gives `done`, pass by pass, the number of cycles and then how many use each of `edges`.
    /// It keeps no layers in files.
    pub fn count_by_edge(
        &self,
        units: &[Range<u64>],
        edges: Range<usize>,
        limits: Limits,
        watcher: &dyn Watcher,
        done: PassDone,
    ) -> Result<Tally, Error> {
        let mut wanted = vec![false; self.problem.graph.edges().len()];
        edges.clone().flat_map(|edge| self.images(edge)).for_each(|edge| wanted[edge] = true);
        let mut queue = Queue::new(self, units, None, limits, Purpose::Other(price), watcher)?;
        let mut tally = Tally::default();
        let mut sums = |turn: Turn| {
            let (count, uses) = Tallying { plan: self, turn, limits, watcher, wanted: &wanted }
                .run(&mut tally.states)?;
            let mean = |edge| {
                let sum: BigUint = self.images(edge).iter().map(|&edge| &uses[edge]).sum();
                sum / self.scheme.symmetry()
            };
            Ok([count].into_iter().chain(edges.clone().map(mean)).collect())
        };
        while let Some((units, sums)) = queue.finish_next(&mut sums)? {
            tally.count += &sums[0];
            tally.slices += 1;
            done(units, sums)?;
        }
        Ok(tally)
    }

    /// Where each symmetry of the scheme sends an edge.
    fn images(&self, edge: usize) -> Vec<usize> {
        let mut edges = vec![edge];
        for images in [&self.scheme.swap, &self.scheme.mirror].into_iter().flatten() {
            for at in 0..edges.len() {
                edges.push(self.problem.edge_image(images, edges[at]));
            }
        }
        edges
    }
}

fn keeping(course: &Course) -> Keeping<'_> {
    let largest = course.sizes().map(|size| size.bytes()).fold(0.0, f64::max);
    Keeping {
        course,
        accounted_bytes: COMPLETION_LAYERS * largest,
        other_bytes: 0.0,
        goes_back: true,
        is_sparing: false,
    }
}

fn price(course: &Course, limits: Limits) -> Forecast {
    let forecast = keeping(course).within(limits.memory).forecast(limits.memory);
    let last = course.half(0).sizes[course.half(0).sizes.len() - 1];
    let limbs = last.words / last.states.max(1.0);
    let products = |size: &Size| size.states * BIG_SECONDS + size.words * limbs * LIMB_SECONDS;
    let long: f64 = course.sizes().filter(|_| limbs > 2.0).map(products).sum();
    Forecast { cpu_seconds: forecast.cpu_seconds * EFFORT + long, ..forecast }
}

impl<'a> Tallying<'a> {
    fn keeping(&self) -> Keeping<'a> {
        Keeping { is_sparing: self.turn.is_sparing, ..keeping(self.turn.course) }
    }

    /// The pass's cycles, and the uses of each edge by those of its counted units.
    fn run(&self, states: &mut u64) -> Result<(BigUint, Vec<BigUint>), Error> {
        let Tallying { plan, turn: Turn { course, report, .. }, limits, watcher, .. } = *self;
        let report = |share| report(share / EFFORT);
        let (retrace, last) =
            Retrace::sweep(plan, self.keeping(), limits.memory, watcher, &report)?;
        let threads = retrace.threads();
        let count =
            whole::join(&plan.units, course, &last, &retrace.account, threads, watcher, &|_| ())?;
        // Under a swap one layer is both halves, and so holds each cycle twice.
        let uses = match count.bits() + 1 {
            1 => vec![BigUint::ZERO; self.wanted.len()],
            2..=64 => self.back::<u64>(retrace, last, 0, states)?,
            65..=128 => self.back::<u128>(retrace, last, 0, states)?,
            bits => self.back::<BigUint>(retrace, last, BIG_BYTES + bits / 8, states)?,
        };
        Ok((count, uses))
    }

    fn back<N: Number>(
        &self,
        mut retrace: Retrace,
        last: [Layer; 2],
        number_bytes: u64,
        states: &mut u64,
    ) -> Result<Vec<BigUint>, Error> {
        let Tallying { plan, turn: Turn { course, report, .. }, watcher, .. } = *self;
        let spaces = workers::spaces(retrace.threads());
        let pass =
            &mut Backward { account: retrace.account.clone(), spaces, number_bytes, watcher };
        let units = &plan.units;
        let near_weight = |pattern| units.weight(pattern, &course.aim.units);
        let far_weight = |pattern| near_weight(units.opposite(pattern));

        let mut uses = vec![N::zero(); self.wanted.len()];
        let mut seconds = 0.0;
        for (side, half) in plan.halves.iter().enumerate() {
            let mut later = Completions::<N>::zeros(&last[side], pass)?;
            let weight = |pattern| match side {
                0 if units.meets_itself => near_weight(pattern) + far_weight(pattern),
                0 => near_weight(pattern),
                _ => far_weight(pattern),
            };
            later.meet(&last[1 - side], units, weight, pass)?;
            while let Some((first, layers)) = retrace.earlier(side)? {
                for (at, layer) in (first..first + layers.len()).zip(layers).rev() {
                    *states += layer.states();
                    let (step, star) = (&half.steps[at], &half.stars[at]);
                    let edges = |choice: &Choice| {
                        choice.taken.into_iter().flatten().map(|link| star.edge(link))
                    };
                    let is_wanted = |choice| edges(choice).any(|edge| self.wanted[edge]);
                    let wanted = Vec::from_iter(step.choices.iter().map(is_wanted));
                    let cycles;
                    (later, cycles) = later.before(layer, step, &wanted, pass)?;
                    for (choice, cycles) in step.choices.iter().zip(&cycles) {
                        edges(choice).for_each(|edge| uses[edge] += cycles);
                    }
                    // The layer before the joint edges is the far half too.
                    if at == half.shared {
                        later.meet(&last[0], units, far_weight, pass)?;
                    }
                    seconds += course.half(side).sizes[at + 1].seconds();
                    report((1.0 + (EFFORT - 1.0) * seconds / course.cost.seconds) / EFFORT);
                }
            }
        }
        Ok(uses.into_iter().map(Into::into).collect())
    }
}

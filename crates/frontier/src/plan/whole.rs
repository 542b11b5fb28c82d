//! A scheme made ready to run: its steps, the patterns that they reach, and its units.

use std::fmt;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use hashbrown::HashMap;
use knights_board::Watcher;
use rayon::prelude::*;
use serde::Serialize;

use crate::cost::growth::rough_mass_bits;
use crate::cost::model::Cost;
use crate::cost::size::{self, Size, Tallies};
use crate::cost::weights::Weights;
use crate::patterns::pass::{Pass, Route};
use crate::patterns::set::PatternSet;
use crate::patterns::step::{Star, Stepper, slots_ending_in};
use crate::plan::course::{Course, Ending, Leg};
use crate::plan::cut::Proposal;
use crate::plan::proposals::proposals;
use crate::plan::scheme::cut_stars;
use crate::plan::units::Units;
use crate::{Error, Problem, Scheme};

/// A proposal's pattern pass is worth one part in so many of the sweep that it might improve on.
const STATES_PER_FINALIST: f64 = 5e8;
const MOST_FINALISTS: usize = 6;
/// From this many states on a pattern pass takes seconds, so fewer proposals get one.
const DEAR_STATES: f64 = 1e12;
const DEAR_FINALISTS: usize = 2;
/// The time for each state of a proposal's rough cost, with packing and files.
const ROUGH_SECONDS: f64 = 5e-9;
/// Past this many states not even the patterns are worked out.
const UNTHINKABLE_STATES: f64 = 1e15;

/// How a problem is counted. It depends on the problem alone, never on the machine.
pub struct Plan {
    pub(crate) problem: Problem,
    pub(crate) scheme: Scheme,
    pub(crate) weights: Weights,
    /// The near half and, without a swap, the far one.
    pub(crate) halves: Vec<Half>,
    /// The near half's last patterns that the far half can complete.
    goal: PatternSet,
    slots: usize,
    pub(crate) units: Units,
    /// The slice last worked out, which a forecast and a count usually both want.
    latest: std::sync::Mutex<Option<Arc<Slice>>>,
}

pub(crate) struct Half {
    pub(crate) stars: Vec<Star>,
    pub(crate) route: Route,
    /// How many of the steps come before those of the joint edges.
    pub(crate) shared: usize,
}

/// A run of units, and for each half that is swept, its layers' live patterns and predicted sizes.
pub(crate) struct Slice {
    pub(crate) units: Range<u64>,
    pub(crate) live: Vec<Vec<Arc<PatternSet>>>,
    pub(crate) sizes: Vec<Vec<Size>>,
    /// The cost of sweeping whole layers.
    pub(crate) cost: Cost,
    course: OnceLock<Course>,
}

/// A plan in brief.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Summary {
    /// Where the order came from: `suggested`, `searched` or `reversed`.
    pub order: String,
    /// The most vertices on the frontier.
    pub width: usize,
    /// The vertices finished before the cut.
    pub cut_after: usize,
    /// The vertices in the cut; none for a one-way sweep.
    pub cut: usize,
    /// The number of symmetries used, the identity included.
    pub symmetry: usize,
}

impl fmt::Display for Summary {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{} order, frontier of up to {}, ", self.order, self.width)?;
        match (self.cut, self.symmetry) {
            (0, _) => write!(out, "swept one way"),
            (cut, 1) => write!(out, "halves meet on {cut} after {}", self.cut_after),
            (cut, symmetry) => write!(
                out,
                "halves meet on {cut} after {}, {symmetry}-fold symmetry",
                self.cut_after
            ),
        }
    }
}

impl Plan {
    /// The plan that is predicted to be quickest.
    pub fn new(problem: &Problem, watcher: &dyn Watcher) -> Result<Plan, Error> {
        Plan::within(problem, f64::INFINITY, watcher)
    }

    /// The same plan, unless a rough estimate is past `cpu_seconds`. That spares the pattern pass,
    /// which is slow for just such problems.
    pub fn within(
        problem: &Problem,
        cpu_seconds: f64,
        watcher: &dyn Watcher,
    ) -> Result<Plan, Error> {
        let proposals = proposals(problem, watcher)?;
        let (states, seconds) = (proposals[0].cost, proposals[0].cost * ROUGH_SECONDS);
        if seconds > cpu_seconds && (DEAR_STATES..UNTHINKABLE_STATES).contains(&states) {
            return Err(Error::TooSlow { seconds: seconds as u64 });
        }
        Plan::best_of(problem, proposals, watcher)
    }

    /// A plan with other layers than this one, for a second opinion.
    pub fn alternative(&self, watcher: &dyn Watcher) -> Result<Plan, Error> {
        let mut others = proposals(&self.problem, watcher)?;
        let last_resort = others.pop();
        // A mirror image of this plan costs the same, and would only repeat it.
        let own_cost = others.iter().find(|other| other.scheme == self.scheme).map(|own| own.cost);
        others.retain(|other| {
            other.scheme.halves != self.scheme.halves && Some(other.cost) != own_cost
        });
        others.extend(last_resort);
        Plan::best_of(&self.problem, others, watcher)
    }

    /// The plan that a stored scheme describes.
    pub fn from_scheme(problem: &Problem, scheme: &Scheme) -> Result<Plan, Error> {
        Plan::build(problem, scheme.clone(), &knights_board::Unwatched)
    }

    fn best_of(
        problem: &Problem,
        mut proposals: Vec<Proposal>,
        watcher: &dyn Watcher,
    ) -> Result<Plan, Error> {
        let least = proposals[0].cost;
        if least > UNTHINKABLE_STATES {
            return Err(Error::Unplannable);
        }
        proposals.dedup_by(|later, earlier| later.cost == earlier.cost);
        proposals.retain(|proposal| proposal.cost <= 2.0 * least);
        let most = if least > DEAR_STATES { DEAR_FINALISTS } else { MOST_FINALISTS };
        proposals.truncate(((least / STATES_PER_FINALIST) as usize).clamp(1, most));
        let judged = |proposal: Proposal| {
            let plan = Plan::build(problem, proposal.scheme, watcher)?;
            Ok((plan.slice(0..plan.units(), watcher)?.cost.seconds, plan))
        };
        let plans: Vec<Result<(f64, Plan), Error>> =
            proposals.into_par_iter().map(judged).collect();
        watcher.check()?;
        let seconds =
            |plan: &Result<(f64, Plan), Error>| plan.as_ref().map_or(f64::INFINITY, |plan| plan.0);
        let best = plans.into_iter().min_by(|a, b| seconds(a).total_cmp(&seconds(b)));
        Ok(best.expect("the first proposal is a finalist")?.1)
    }

    fn build(problem: &Problem, scheme: Scheme, watcher: &dyn Watcher) -> Result<Plan, Error> {
        scheme.validate(problem)?;
        let (odd, first_slot) = (problem.odd_flags(), usize::from(problem.odd_edges.is_some()));
        let used = first_slot + scheme.cut.len();
        let cut_slots: HashMap<usize, usize> =
            scheme.cut.iter().copied().zip(first_slot..).collect();
        let whole_size = scheme.halves[1].is_empty().then_some(problem.graph.vertex_count());
        let mut slots = used;
        let mut stepped = Vec::new();
        for half in 0..2 {
            let stars = scheme.stars(problem, half);
            let assigned = slots_ending_in(&stars, &cut_slots, first_slot)?;
            let (mut stepper, mut pass) = (Stepper::new(problem, &odd, &assigned), Pass::default());
            let steps = stars.iter().map(|star| Ok(pass.step(stepper.step(star, whole_size)?)));
            stepped.push((steps.collect::<Result<Vec<_>, Error>>()?, stars, pass));
            slots = slots.max(stepper.slots);
        }

        let explore = |(steps, stars, mut pass): (_, Vec<Star>, Pass)| {
            let start = pass.set(PatternSet::listing(slots, 0, &[0]));
            Ok(Half { route: pass.forward(start, steps, watcher)?, shared: stars.len(), stars })
        };
        let mut halves = stepped.into_par_iter().map(explore).collect::<Result<Vec<_>, Error>>()?;
        let last = |half: &Half| half.route.reachable[half.stars.len()].clone();
        let goal = match problem.graph.vertex_count() {
            0 => PatternSet::listing(slots, 0, &[]),
            _ => last(&halves[0]).intersection(&last(&halves[1]).complement(used)),
        };
        halves.truncate(scheme.sweeps());
        halves[0].shared -= cut_stars(problem, &scheme.joint_edges).len();
        let weights = Weights::new(problem);
        let units = Units::new(
            &scheme,
            first_slot,
            &goal,
            &weights.filled(&goal, rough_mass_bits(&problem.graph, &halves[0].stars)),
        );
        Ok(Plan {
            problem: problem.clone(),
            scheme,
            weights,
            halves,
            goal,
            slots,
            units,
            latest: None.into(),
        })
    }

    /// What to store in order to make this plan again.
    pub fn scheme(&self) -> &Scheme {
        &self.scheme
    }

    /// The plan in brief.
    pub fn summary(&self) -> Summary {
        Summary {
            order: self.scheme.order.clone(),
            width: self.slots,
            cut_after: self.scheme.halves[0].len(),
            cut: self.scheme.cut.len(),
            symmetry: self.scheme.symmetry(),
        }
    }

    /// The count is a sum over the units below this number.
    pub fn units(&self) -> u64 {
        self.units.len()
    }

    /// Part `index` of `of` runs of units with about equal work. It may be empty.
    pub fn shard(&self, index: u64, of: u64) -> Range<u64> {
        self.units.part(&(0..self.units()), index, of)
    }

    pub(crate) fn slice(
        &self,
        units: Range<u64>,
        watcher: &dyn Watcher,
    ) -> Result<Arc<Slice>, Error> {
        let latest = || self.latest.lock().unwrap_or_else(std::sync::PoisonError::into_inner);
        if let Some(slice) = latest().as_ref().filter(|slice| slice.units == units) {
            return Ok(slice.clone());
        }
        let near = self.goal.intersection(&self.units.patterns(&units, self.slots, true));
        let goals = [&near, &near.complement(self.units.used)];
        let pruned = self.halves.par_iter().zip(goals).map(|(half, goal)| {
            let mut live = Pass::default().live(&half.route, goal, watcher)?;
            let mut sizes = size::sizes(&half.route.steps, &live, &self.weights);
            // The partners of the counted units are read before the joint edges.
            for (live, size) in live.iter_mut().zip(&mut sizes).skip(half.shared + 1) {
                *live = live.intersection(&self.units.patterns(&units, self.slots, false)).into();
                *size = Tallies::of(live).filled_like(size, &self.weights);
            }
            Ok((live, sizes))
        });
        let (live, sizes): (Vec<_>, Vec<Vec<Size>>) = pruned.collect::<Result<_, Error>>()?;
        let (mut cost, mut held) = (Cost::default(), 0.0);
        for (half, sizes) in self.halves.iter().zip(&sizes) {
            cost.add_sweep(&sizes[..=half.shared], held);
            held = sizes[half.shared].bytes();
            cost.add_sweep(&sizes[half.shared..], held);
            for last in [sizes[half.shared], sizes[sizes.len() - 1]] {
                cost.join_seconds += last.join_seconds / 4.0;
            }
        }
        cost.seconds += cost.join_seconds;
        let slice = Slice { units, live, sizes, cost, course: OnceLock::new() };
        Ok(latest().insert(Arc::new(slice)).clone())
    }

    /// The slice as a course: the far half, if it is swept, and then the near one.
    pub(crate) fn course<'a>(&self, slice: &'a Slice) -> &'a Course {
        slice.course.get_or_init(|| {
            let leg = |at: usize| {
                let Half { route, shared, .. } = &self.halves[at];
                let ending = match at {
                    0 => Ending::Join {
                        far: (self.halves.len() > 1).then_some(0),
                        joint_steps: route.steps.len() - shared,
                        swap: self.units.swap.clone(),
                    },
                    _ => Ending::Onward,
                };
                let (live, sizes) = (slice.live[at].clone(), slice.sizes[at].clone());
                Leg { steps: route.steps.clone(), live, sizes, after: None, ending }
            };
            Course::new((0..self.halves.len()).rev().map(leg).collect(), slice.cost, &self.weights)
        })
    }
}

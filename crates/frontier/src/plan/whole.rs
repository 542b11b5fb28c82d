//! A scheme made ready to run: its steps, the patterns that they reach, and its units.

use std::cell::LazyCell;
use std::fmt;
use std::ops::Range;
use std::sync::{Arc, Mutex, OnceLock, PoisonError, Weak};

use hashbrown::HashMap;
use knights_board::Watcher;
use serde::Serialize;

use crate::cost::growth::rough_mass_bits;
use crate::cost::model::{Cost, DEAR_STATES, ROUGH_SECONDS, refuse_if_far_too_slow};
use crate::cost::size::{self, Size, Tallies};
use crate::cost::weights::Weights;
use crate::patterns::pass::{Pruner, Route};
use crate::patterns::position::EVERYWHERE;
use crate::patterns::set::PatternSet;
use crate::patterns::step::{Star, Step, Stepper, slots_ending_in};
use crate::plan::course::{Aim, Course, Ending, Far, Leg};
use crate::plan::cut::Proposal;
use crate::plan::method::Remembered;
use crate::plan::proposals::proposals;
use crate::plan::scheme::cut_stars;
use crate::plan::units::Units;
use crate::{Allowance, Error, Problem, Scheme};

/// A proposal's pattern pass is worth one part in so many of the sweep that it might improve on.
const STATES_PER_FINALIST: f64 = 2e9;
const MOST_FINALISTS: usize = 6;
/// Where a pattern pass takes seconds, fewer proposals get one.
const DEAR_FINALISTS: usize = 2;
/// Past this many states not even the patterns are worked out.
const UNTHINKABLE_STATES: f64 = 1e15;
/// A pattern pass takes well under a second in this much memory, on up to so many vertices.
const TRIAL_BYTES: u64 = 128 << 20;
const MOST_TRIED_VERTICES: usize = 2000;

/// How a problem is counted. It depends on the problem alone, never on the machine.
pub struct Plan {
    pub(crate) problem: Problem,
    pub(crate) scheme: Scheme,
    pub(crate) weights: Weights,
    /// The near half and, without a swap, the far one.
    pub(crate) halves: Vec<Half>,
    /// The near half's last patterns that the far half can complete.
    pub(super) goal: PatternSet,
    pub(crate) units: Units,
    pub(super) allowance: Allowance,
    /// The course of all units, the other one last worked out, and any more that are still in use. A
    /// forecast and a count both want them.
    pub(super) whole: OnceLock<Arc<Course>>,
    latest: Mutex<Latest>,
    pub(super) methods: Mutex<Vec<Remembered>>,
}

type Latest = (Option<Arc<Course>>, Vec<Weak<Course>>);

pub(crate) struct Half {
    pub(crate) stars: Vec<Star>,
    pub(crate) steps: Vec<Arc<Step>>,
    /// How many of the steps come before those of the joint edges.
    pub(crate) shared: usize,
    is_one_of_two: bool,
    /// With the nodes of its sets. A plan that is recalled from a memo seldom needs it.
    route: OnceLock<(Route, u64)>,
}

impl Half {
    fn route(
        &self,
        slots: usize,
        allowance: Allowance,
        watcher: &dyn Watcher,
    ) -> Result<&Route, Error> {
        if let Some((route, _)) = self.route.get() {
            return Ok(route);
        }
        let mut pass = Pruner::default();
        pass.is_one_of_two = self.is_one_of_two;
        let start = pass.set(PatternSet::listing(slots, 0, &[0]));
        let route = pass.forward(start, self.steps.clone(), allowance, watcher)?;
        Ok(&self.route.get_or_init(|| (route, pass.nodes)).0)
    }
}

/// A plan in brief.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Summary {
    /// Where the order came from: `suggested`, `searched`, `reversed` or `rearranged`.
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
        Plan::within(problem, Allowance::AMPLE, watcher)
    }

    /// The same plan, unless making it is past the allowance.
    pub fn within(
        problem: &Problem,
        allowance: Allowance,
        watcher: &dyn Watcher,
    ) -> Result<Plan, Error> {
        let proposals = proposals(problem, allowance, watcher)?;
        let rough = proposals[0].cost;
        if let Err(refusal) = refuse_if_far_too_slow(rough, allowance)
            && rough < UNTHINKABLE_STATES
            && !Plan::belies(problem, &proposals[0], allowance, watcher)?
        {
            return Err(refusal);
        }
        let plan = Plan::best_of(problem, proposals, allowance, watcher)?;
        // The rough cost knows nothing of long counts, and a long strip takes seconds to lay out.
        let seconds = plan.whole_cost().map_or(0.0, |cost| cost.seconds);
        refuse_if_far_too_slow(seconds / ROUGH_SECONDS, allowance).map(|()| plan)
    }

    /// Whether a cheap pattern pass finds a proposal quick enough, whatever its rough cost. That cost
    /// knows no forced moves, and can be a thousand times too high where a piece has few moves.
    fn belies(
        problem: &Problem,
        proposal: &Proposal,
        allowance: Allowance,
        watcher: &dyn Watcher,
    ) -> Result<bool, Error> {
        if problem.graph.vertex_count() > MOST_TRIED_VERTICES {
            return Ok(false);
        }
        let cheap = Allowance { memory: allowance.memory.min(TRIAL_BYTES), ..allowance };
        let plan = Plan::build(problem, proposal.scheme.clone(), None, cheap, watcher);
        match plan.and_then(|plan| plan.whole(watcher)) {
            Ok(whole) => Ok(whole.cost.seconds <= allowance.cpu_seconds),
            Err(Error::Stopped) => Err(Error::Stopped),
            Err(_) => Ok(false),
        }
    }

    /// A plan with other layers than this one, for a second opinion.
    pub fn alternative(&self, watcher: &dyn Watcher) -> Result<Plan, Error> {
        let mut others = proposals(&self.problem, self.allowance, watcher)?;
        let last_resort = others.pop();
        // A mirror image of this plan costs the same, and would only repeat it.
        let own = Scheme { thirds: None, ..self.scheme.clone() };
        let own_cost = others.iter().find(|other| other.scheme == own).map(|own| own.cost);
        others.retain(|other| {
            other.scheme.halves != self.scheme.halves && Some(other.cost) != own_cost
        });
        others.extend(last_resort);
        Plan::best_of(&self.problem, others, self.allowance, watcher)
    }

    /// A plan with other layers but the same units, for a second opinion on some of them.
    pub fn reordered(&self, watcher: &dyn Watcher) -> Result<Plan, Error> {
        let scheme = self.scheme.reordered(&self.problem);
        Plan::from_scheme(&self.problem, &scheme, self.allowance, watcher)
    }

    /// The plan that a stored scheme describes.
    pub fn from_scheme(
        problem: &Problem,
        scheme: &Scheme,
        allowance: Allowance,
        watcher: &dyn Watcher,
    ) -> Result<Plan, Error> {
        Plan::build(problem, scheme.clone(), None, allowance, watcher)
    }

    fn best_of(
        problem: &Problem,
        mut proposals: Vec<Proposal>,
        allowance: Allowance,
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
        // Only the leader is kept, with its seconds and its place among the finalists.
        let leader = Mutex::new(None::<((f64, usize), Plan)>);
        let judged = |(place, proposal): (usize, Proposal)| {
            let plan = Plan::build(problem, proposal.scheme, None, allowance, watcher)?;
            let rank = (plan.whole(watcher)?.cost.seconds, place);
            let mut leader = leader.lock().unwrap_or_else(PoisonError::into_inner);
            if leader.as_ref().is_none_or(|(best, _)| rank < *best) {
                *leader = Some((rank, plan));
            }
            Ok(())
        };
        let outcomes = allowance.map(proposals.into_iter().enumerate().collect(), judged);
        let failures: Vec<Error> = outcomes.into_iter().filter_map(Result::err).collect();
        watcher.check()?;
        match leader.into_inner().unwrap_or_else(PoisonError::into_inner) {
            // The plan must not depend on the memory.
            _ if failures.contains(&Error::NoRoomToPlan) => Err(Error::NoRoomToPlan),
            Some((_, plan)) => Ok(plan),
            None => Err(failures[0].clone()),
        }
    }

    /// With the `goal` known, no pattern pass is needed yet.
    pub(super) fn build(
        problem: &Problem,
        scheme: Scheme,
        goal: Option<PatternSet>,
        allowance: Allowance,
        watcher: &dyn Watcher,
    ) -> Result<Plan, Error> {
        scheme.validate(problem)?;
        let (odd, first_slot) = (problem.odd_flags(), usize::from(problem.odd_edges.is_some()));
        let used = first_slot + scheme.cut.len();
        let cut_slots: HashMap<usize, usize> =
            scheme.cut.iter().copied().zip(first_slot..).collect();
        let whole_size = scheme.halves[1].is_empty().then_some(problem.graph.vertex_count());
        let mut slots = used;
        let mut halves = Vec::new();
        for half in 0..2 {
            let stars = scheme.stars(problem, half);
            let assigned = slots_ending_in(&stars, &cut_slots, first_slot)?;
            let (mut stepper, mut pass) =
                (Stepper::new(problem, &odd, &assigned), Pruner::default());
            let steps = stars.iter().map(|star| Ok(pass.step(stepper.step(star, whole_size)?)));
            let steps = steps.collect::<Result<_, Error>>()?;
            let is_one_of_two = scheme.swap.is_none() && !scheme.cut.is_empty();
            halves.push(Half {
                steps,
                shared: stars.len(),
                stars,
                is_one_of_two,
                route: OnceLock::new(),
            });
            slots = slots.max(stepper.slots);
        }

        let last = |half: &Half| {
            half.route(slots, allowance, watcher)
                .map(|route| route.reachable[half.steps.len()].clone())
        };
        let goal = match goal {
            Some(goal) if goal.slots() == slots => goal,
            _ if problem.graph.vertex_count() == 0 => PatternSet::listing(slots, 0, &[]),
            _ => {
                let lasts = allowance.map(halves.iter().collect(), last);
                lasts[0].clone()?.intersection(&lasts[1].clone()?.complement(used))
            }
        };
        halves.truncate(scheme.sweeps());
        halves[0].shared -= cut_stars(problem, &scheme.joint_edges).len();
        let weights = Weights::new(problem);
        let filled = weights.filled(&goal, rough_mass_bits(&problem.graph, &halves[0].stars));
        let units = Units::new(&scheme, first_slot, &goal, &filled);
        Ok(Plan {
            problem: problem.clone(),
            scheme: Scheme { thirds: units.thirds, ..scheme },
            weights,
            halves,
            goal,
            units,
            allowance,
            whole: OnceLock::new(),
            latest: Mutex::default(),
            methods: Mutex::default(),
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
            width: self.goal.slots(),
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

    /// The course of all units.
    pub(crate) fn whole(&self, watcher: &dyn Watcher) -> Result<Arc<Course>, Error> {
        self.course(Aim::pass(&(0..self.units())), watcher)
    }

    /// The cost of all units, if it has been worked out.
    pub(super) fn whole_cost(&self) -> Option<Cost> {
        self.whole.get().map(|whole| whole.cost)
    }

    /// The sweep of just the patterns that lead to an aim.
    pub(crate) fn course(&self, aim: Aim, watcher: &dyn Watcher) -> Result<Arc<Course>, Error> {
        let latest = || self.latest.lock().unwrap_or_else(PoisonError::into_inner);
        let in_use = Vec::from_iter(latest().1.iter().filter_map(Weak::upgrade));
        if let Some(known) = self.whole.get().into_iter().chain(&in_use).find(|it| it.aim == aim) {
            return Ok(known.clone());
        }
        drop(in_use);
        latest().0 = None;
        let (slots, units) = (self.goal.slots(), &self.units);
        let mut near = self.goal.intersection(&units.patterns(&aim.units, slots, true));
        if let Some(positions) = units.positions.as_ref().filter(|_| aim.positions != EVERYWHERE) {
            near = near.intersection(&positions.patterns(&aim.positions, slots));
        }
        let goals = [&near, &near.complement(units.used)];
        let pruned = self.allowance.map(self.halves.iter().zip(goals).collect(), |(half, goal)| {
            let route = half.route(slots, self.allowance, watcher)?;
            let mut live = Pruner::default().live(route, goal, watcher)?;
            let mut sizes = size::sizes(&half.steps, &live, &self.weights, self.allowance);
            // The opposites of the counted patterns are read before the joint edges.
            let counted = LazyCell::new(|| units.patterns(&aim.units, slots, false));
            for (live, size) in live.iter_mut().zip(&mut sizes).skip(half.shared + 1) {
                *live = live.intersection(&counted).into();
                *size = Tallies::of(live).filled_like(size, &self.weights);
            }
            Ok((live, sizes))
        });
        let course =
            Arc::new(self.course_of(aim, pruned.into_iter().collect::<Result<_, Error>>()?));
        if course.aim == Aim::pass(&(0..self.units())) {
            return Ok(self.whole.get_or_init(|| course).clone());
        }
        let (last, in_use) = &mut *latest();
        in_use.retain(|course| course.strong_count() > 0);
        in_use.push(Arc::downgrade(&course));
        Ok(last.insert(course).clone())
    }

    /// Takes the live patterns and predicted sizes of each half that is swept. The far half's leg
    /// comes first.
    pub(super) fn course_of(
        &self,
        aim: Aim,
        halves: Vec<(Vec<Arc<PatternSet>>, Vec<Size>)>,
    ) -> Course {
        let (mut cost, mut held, mut legs) = (Cost::default(), 0.0, Vec::new());
        cost.add_bytes(self.units.bytes());
        for (Half { steps, shared, route, .. }, (live, sizes)) in self.halves.iter().zip(halves) {
            cost.add_nodes(route.get().map_or(0, |&(_, nodes)| nodes));
            cost.add_sweep(&sizes[..=*shared], held);
            held = sizes[*shared].bytes();
            cost.add_sweep(&sizes[*shared..], held);
            for last in [sizes[*shared], sizes[sizes.len() - 1]] {
                cost.join_seconds += last.join_seconds / 4.0;
            }
            let with = match (&self.units.positions, &self.units.swap) {
                (Some(positions), _) => Far::Positioned { slots: positions.mask() },
                (None, Some(swap)) => Far::Swapped(swap.clone()),
                (None, None) => Far::Leg(0),
            };
            let ending = if legs.is_empty() {
                Ending::Join { shared: *shared, with }
            } else {
                Ending::Onward
            };
            legs.insert(0, Leg { steps: steps.clone(), live, sizes, after: None, ending });
        }
        cost.seconds += cost.join_seconds;
        if let Some(whole) = self.whole_cost() {
            cost.cap_scratch(&whole);
        }
        let (weights, allowance) = (self.weights.clone(), self.allowance);
        Course { aim, legs, cost, weights, allowance, shares: OnceLock::new() }
    }
}

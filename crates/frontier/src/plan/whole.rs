//! A scheme made ready to run: its steps, the patterns that they reach, and its units.

use std::fmt;
use std::ops::Range;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use hashbrown::HashMap;
use knights_board::Watcher;
use serde::Serialize;

use crate::cost::growth::rough_mass_bits;
use crate::cost::model::{Cost, DEAR_STATES, ROUGH_SECONDS, refuse_if_far_too_slow};
use crate::cost::size::{self, Size, Tallies};
use crate::cost::weights::Weights;
use crate::patterns::pass::{Pass, Route};
use crate::patterns::set::PatternSet;
use crate::patterns::step::{Star, Step, Stepper, slots_ending_in};
use crate::plan::course::{Course, Ending, Leg};
use crate::plan::cut::Proposal;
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
    pub(crate) halves: Arc<[Half]>,
    /// The near half's last patterns that the far half can complete.
    pub(super) goal: PatternSet,
    pub(crate) units: Units,
    pub(super) allowance: Allowance,
    /// The slice of all units, and the other one last worked out. A forecast and a count both want them.
    pub(super) whole: OnceLock<Arc<Slice>>,
    latest: Mutex<Option<Arc<Slice>>>,
    /// For a `finer` plan, which has no use for the slice of all units, the cost of that slice.
    coarser_cost: Option<Cost>,
}

pub(crate) struct Half {
    pub(crate) stars: Vec<Star>,
    pub(crate) steps: Vec<Arc<Step>>,
    /// How many of the steps come before those of the joint edges.
    pub(crate) shared: usize,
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
        let mut pass = Pass::default();
        let start = pass.set(PatternSet::listing(slots, 0, &[0]));
        let route = pass.forward(start, self.steps.clone(), allowance, watcher)?;
        Ok(&self.route.get_or_init(|| (route, pass.nodes)).0)
    }
}

/// A run of units, and for each half that is swept, its layers' live patterns and predicted sizes.
pub(crate) struct Slice {
    pub(crate) units: Range<u64>,
    pub(crate) live: Vec<Vec<Arc<PatternSet>>>,
    pub(crate) sizes: Vec<Vec<Size>>,
    /// The cost of sweeping whole layers.
    pub(crate) cost: Cost,
    pub(super) course: OnceLock<Course>,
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
        Plan::within(problem, Allowance::AMPLE, watcher)
    }

    /// The same plan, unless making it is past the allowance.
    pub fn within(
        problem: &Problem,
        allowance: Allowance,
        watcher: &dyn Watcher,
    ) -> Result<Plan, Error> {
        let proposals = proposals(problem, watcher)?;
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
        match plan.and_then(|plan| plan.slice(0..plan.units(), watcher)) {
            Ok(whole) => Ok(whole.cost.seconds <= allowance.cpu_seconds),
            Err(Error::Stopped) => Err(Error::Stopped),
            Err(_) => Ok(false),
        }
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
        Plan::best_of(&self.problem, others, self.allowance, watcher)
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
            let rank = (plan.slice(0..plan.units(), watcher)?.cost.seconds, place);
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
            let (mut stepper, mut pass) = (Stepper::new(problem, &odd, &assigned), Pass::default());
            let steps = stars.iter().map(|star| Ok(pass.step(stepper.step(star, whole_size)?)));
            let steps = steps.collect::<Result<_, Error>>()?;
            halves.push(Half { steps, shared: stars.len(), stars, route: OnceLock::new() });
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
        Ok(Plan::assemble(problem, scheme, halves.into(), goal, allowance))
    }

    fn assemble(
        problem: &Problem,
        scheme: Scheme,
        halves: Arc<[Half]>,
        goal: PatternSet,
        allowance: Allowance,
    ) -> Plan {
        let weights = Weights::new(problem);
        let units = Units::new(
            &scheme,
            usize::from(problem.odd_edges.is_some()),
            &goal,
            &weights.filled(&goal, rough_mass_bits(&problem.graph, &halves[0].stars)),
        );
        Plan {
            problem: problem.clone(),
            scheme,
            weights,
            halves,
            goal,
            units,
            allowance,
            whole: OnceLock::new(),
            latest: None.into(),
            coarser_cost: None,
        }
    }

    /// The same sweep under a longer key, so that each unit becomes a run of units.
    pub(crate) fn finer(&self) -> Option<Plan> {
        let scheme = self.scheme.with_longer_key(&self.problem)?;
        let (halves, goal) = (self.halves.clone(), self.goal.clone());
        let finer = Plan::assemble(&self.problem, scheme, halves, goal, self.allowance);
        Some(Plan { coarser_cost: self.whole_cost(), ..finer })
    }

    /// The units of a `finer` plan that make up some of this one's.
    pub(crate) fn refined(&self, units: &Range<u64>, finer: &Plan) -> Range<u64> {
        let each = finer.units() / self.units();
        units.start * each..units.end * each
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

    pub(crate) fn slice(
        &self,
        units: Range<u64>,
        watcher: &dyn Watcher,
    ) -> Result<Arc<Slice>, Error> {
        let latest = || self.latest.lock().unwrap_or_else(PoisonError::into_inner);
        let mut known = self.whole.get().cloned().into_iter().chain(latest().clone());
        if let Some(slice) = known.find(|slice| slice.units == units) {
            return Ok(slice);
        }
        let slots = self.goal.slots();
        let near = self.goal.intersection(&self.units.patterns(&units, slots, true));
        let goals = [&near, &near.complement(self.units.used)];
        let pruned = self.allowance.map(self.halves.iter().zip(goals).collect(), |(half, goal)| {
            let route = half.route(slots, self.allowance, watcher)?;
            let mut live = Pass::default().live(route, goal, watcher)?;
            let mut sizes = size::sizes(&half.steps, &live, &self.weights, self.allowance);
            // The partners of the counted units are read before the joint edges.
            for (live, size) in live.iter_mut().zip(&mut sizes).skip(half.shared + 1) {
                *live = live.intersection(&self.units.patterns(&units, slots, false)).into();
                *size = Tallies::of(live).filled_like(size, &self.weights);
            }
            Ok((live, sizes))
        });
        let (live, sizes) = pruned.into_iter().collect::<Result<_, Error>>()?;
        let slice = Arc::new(self.costed(units, live, sizes));
        if slice.units == (0..self.units()) {
            return Ok(self.whole.get_or_init(|| slice).clone());
        }
        Ok(latest().insert(slice).clone())
    }

    pub(super) fn costed(
        &self,
        units: Range<u64>,
        live: Vec<Vec<Arc<PatternSet>>>,
        sizes: Vec<Vec<Size>>,
    ) -> Slice {
        let (mut cost, mut held) = (Cost::default(), 0.0);
        for (half, sizes) in self.halves.iter().zip(&sizes) {
            cost.add_nodes(half.route.get().map_or(0, |&(_, nodes)| nodes));
            cost.add_sweep(&sizes[..=half.shared], held);
            held = sizes[half.shared].bytes();
            cost.add_sweep(&sizes[half.shared..], held);
            for last in [sizes[half.shared], sizes[sizes.len() - 1]] {
                cost.join_seconds += last.join_seconds / 4.0;
            }
        }
        cost.seconds += cost.join_seconds;
        if let Some(whole) = self.whole_cost() {
            cost.cap_scratch(&whole);
        }
        Slice { units, live, sizes, cost, course: OnceLock::new() }
    }

    /// The cost of all units, if it has been worked out.
    fn whole_cost(&self) -> Option<Cost> {
        self.whole.get().map(|whole| whole.cost).or(self.coarser_cost)
    }

    pub(crate) fn course<'a>(&self, slice: &'a Slice) -> &'a Course {
        let course = || Course::new(self.legs(slice), slice.cost, &self.weights, self.allowance);
        slice.course.get_or_init(course)
    }

    /// The far half, if it is swept, and then the near one.
    pub(super) fn legs(&self, slice: &Slice) -> Vec<Leg> {
        let leg = |at: usize| {
            let Half { steps, shared, .. } = &self.halves[at];
            let ending = match at {
                0 => Ending::Join {
                    far: (self.halves.len() > 1).then_some(0),
                    joint_steps: steps.len() - shared,
                    swap: self.units.swap.clone(),
                },
                _ => Ending::Onward,
            };
            let (live, sizes) = (slice.live[at].clone(), slice.sizes[at].clone());
            Leg { steps: steps.clone(), live, sizes, after: None, ending }
        };
        (0..self.halves.len()).rev().map(leg).collect()
    }
}

//! Every length of a strip from one sweep. Where a shorter board ends, a few steps branch off and
//! close it; so few patterns can close that a branch costs next to nothing.

use std::sync::{Arc, OnceLock};

use hashbrown::HashMap;
use knights_board::Watcher;

use crate::cost::model::{Cost, refuse_if_far_too_slow};
use crate::cost::size::{self, Size, Tallies};
use crate::cost::weights::Weights;
use crate::patterns::pass::{Pruner, address};
use crate::patterns::set::PatternSet;
use crate::patterns::step::{MAX_SLOTS, PARITY_SLOT, Star, Stepper, bit};
use crate::plan::course::{Aim, Course, Ending, Leg};
use crate::plan::method::{Method, least_that_fits};
use crate::plan::order::{self, Judge};
use crate::plan::passes::{outgrown, sparing};
use crate::{Allowance, Error, Forecast, Limits, Problem};

/// A strip that overflows cannot be divided, so it leaves room for layers this much past their prediction.
const STRIP_OUTGROWTH: f64 = 1.25;

/// A trunk with more states than this in one layer is refused before its patterns are worked out.
const UNTHINKABLE_STATES: f64 = 1e15;
/// A strip that takes this long has so many rows that choosing its stages can take a minute.
const DEAR_SECONDS: f64 = 1e7;

/// The cycles of the subgraphs on the first so many vertices of an order, and the hub.
pub struct Strip {
    order: Vec<usize>,
    /// The trunk in legs, each followed by the branches that leave at its end.
    pub(crate) course: Arc<Course>,
}

impl Strip {
    /// Plans the counts for these ascending numbers of vertices, along the best suggested order.
    pub fn new(
        problem: &Problem,
        sizes: &[usize],
        allowance: Allowance,
        watcher: &dyn Watcher,
    ) -> Result<Strip, Error> {
        Strip::build(
            problem,
            sizes,
            order::cheapest(problem, problem.usable_orders()),
            allowance,
            watcher,
        )
    }

    /// Plans them along a stored order.
    pub fn from_order(
        problem: &Problem,
        sizes: &[usize],
        order: &[usize],
        allowance: Allowance,
        watcher: &dyn Watcher,
    ) -> Result<Strip, Error> {
        Strip::build(problem, sizes, order.to_vec(), allowance, watcher)
    }

    /// The order, to be stored with a checkpoint.
    pub fn order(&self) -> &[usize] {
        &self.order
    }

    fn build(
        problem: &Problem,
        sizes: &[usize],
        order: Vec<usize>,
        allowance: Allowance,
        watcher: &dyn Watcher,
    ) -> Result<Strip, Error> {
        if !problem.is_order(&order)
            || !sizes.is_sorted()
            || sizes.iter().any(|size| !(1..=order.len()).contains(size))
        {
            return Err(Error::Unfit("the order or the lengths do not fit the board".to_owned()));
        }
        let mut judge = Judge::new(problem);
        let progress = judge.sweep(&order);
        for shape in progress.shapes {
            if shape.width() > MAX_SLOTS {
                return Err(Error::TooWide { width: shape.width(), limit: MAX_SLOTS });
            } else if judge.cost(shape) > UNTHINKABLE_STATES {
                return Err(Error::Memory { needed: judge.cost(shape) as u64 });
            }
        }
        refuse_if_far_too_slow(progress.cost, allowance)?;
        let graph = &problem.graph;
        let mut places = vec![usize::MAX; graph.vertex_count()];
        order.iter().enumerate().for_each(|(at, &vertex)| places[vertex] = at);
        let is_hub = |vertex| Some(vertex) == problem.hub;
        let star = |at: usize, size| {
            Star::finishing(graph, order[at], |v| is_hub(v) || (at + 1..size).contains(&places[v]))
        };

        let (odd, unassigned, mut pass) = (problem.odd_flags(), HashMap::new(), Pruner::default());
        let mut stepper = Stepper::new(problem, &odd, &unassigned);
        let (mut steps, mut closings, mut slots) = (Vec::new(), Vec::new(), 0);
        let (mut met, mut last_arrival) = (0, 0);
        for &size in sizes {
            watcher.check()?;
            // The trunk knows no whole cycles, so a branch leaves it before its last vertex arrives.
            for &vertex in &order[std::mem::replace(&mut met, size)..size] {
                last_arrival = last_arrival.max(
                    graph.neighbours(vertex).map(|v| places[v]).fold(places[vertex], usize::min),
                );
            }
            while steps.len() < last_arrival
                && graph.neighbours(order[steps.len()]).all(|v| is_hub(v) || places[v] < size)
            {
                steps.push(pass.step(stepper.step(&star(steps.len(), order.len()), None)?));
            }
            let (mut closer, whole_size) =
                (stepper.clone(), size + usize::from(problem.hub.is_some()));
            let hub = problem.hub.map(|hub| Star::finishing(graph, hub, |_| false));
            let own = (steps.len()..size).map(|at| star(at, size)).chain(hub);
            let own = own.map(|star| Ok(pass.step(closer.step(&star, Some(whole_size))?)));
            closings.push((steps.len(), own.collect::<Result<Vec<_>, Error>>()?));
            slots = closer.slots.max(slots);
        }

        let whole = if problem.odd_edges.is_some() { 2 * bit(PARITY_SLOT) } else { 0 };
        let [start, goal, nothing] =
            [&[0][..], &[whole], &[]].map(|listed| pass.set(PatternSet::listing(slots, 0, listed)));
        let trunk = pass.forward(start, steps, allowance, watcher)?;
        let mut live = vec![nothing; trunk.reachable.len()];
        let mut branches = Vec::new();
        for (shared, steps) in closings {
            let route = pass.forward(trunk.reachable[shared].clone(), steps, allowance, watcher)?;
            let own = pass.live(&route, &goal, watcher)?;
            live[shared] = pass.union(&live[shared], &own[0]);
            branches.push((shared, route.steps, own));
        }
        for at in (0..trunk.steps.len()).rev() {
            watcher.check()?;
            let onward = pass.back(&trunk, at, &live[at + 1]);
            live[at] = pass.union(&live[at], &onward);
        }

        let (weights, mut cost) = (Weights::new(problem), Cost::default());
        let sizes = size::sizes(&trunk.steps, &live, &weights, allowance);
        cost.add_nodes(pass.nodes / 2);
        cost.add_sweep(&sizes, 0.0);
        // The rough cost above does not know how long the counts grow.
        if cost.seconds > allowance.cpu_seconds.max(DEAR_SECONDS) {
            return Err(Error::TooSlow { seconds: cost.seconds as u64 });
        }
        let (mut legs, mut after, mut done, mut rooms) = (Vec::new(), None, 0, HashMap::new());
        for (shared, steps, own) in branches {
            if shared > done {
                legs.push(Leg {
                    steps: trunk.steps[done..shared].to_vec(),
                    live: live[done..=shared].to_vec(),
                    sizes: sizes[done..=shared].to_vec(),
                    after,
                    ending: Ending::Onward,
                });
                (after, done) = (Some(legs.len() - 1), shared);
            }
            let size = |set: &Arc<PatternSet>| {
                let room = rooms.entry(address(set)).or_insert_with(|| Tallies::of(set));
                room.filled_like(&sizes[done], &weights)
            };
            let sizes: Vec<Size> = own.iter().map(size).collect();
            cost.states += sizes[1..].iter().map(|size| size.states).sum::<f64>();
            legs.push(Leg { steps, live: own, sizes, after, ending: Ending::Row { whole } });
        }
        let (aim, shares) = (Aim::pass(&(0..1)), OnceLock::new());
        Ok(Strip { order, course: Course { aim, legs, cost, weights, allowance, shares }.into() })
    }

    /// The predicted cost of [`Strip::count`]. If that cannot keep to the limit on memory, this is its
    /// cost in about the least memory that would do.
    pub fn forecast(&self, limits: Limits) -> Result<Forecast, Error> {
        let price = |limits| outgrown(&self.course, self.method(limits).forecast, STRIP_OUTGROWTH);
        Ok(least_that_fits(limits, price))
    }

    pub(crate) fn method(&self, limits: Limits) -> Method {
        Method::choose(&self.course, sparing(&self.course, limits, STRIP_OUTGROWTH))
    }
}

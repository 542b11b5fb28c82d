//! Every length of a strip from one sweep. Where a shorter board ends, a few steps branch off and
//! close it; so few patterns can close that a branch costs next to nothing.

use std::sync::Arc;

use hashbrown::HashMap;
use knights_board::{Stopped, Unwatched, Watcher};
use num_bigint::BigUint;

use crate::cost::model::{self, Cost, Size, Weights};
use crate::patterns::pass::Pass;
use crate::patterns::set::PatternSet;
use crate::patterns::step::{MAX_SLOTS, PARITY_SLOT, Star, Step, Stepper, bit};
use crate::plan::order::{self, Judge};
use crate::run::layer::Layer;
use crate::run::snapshot::Snapshot;
use crate::run::sweep::Sweeper;
use crate::{Error, Forecast, Journal, Limits, Problem, Tally};

/// A trunk with more states than this in one layer is refused before its patterns are worked out.
const UNTHINKABLE_STATES: f64 = 1e15;

/// Steps, each with the live patterns after it.
type Run = Vec<(Arc<Step>, Arc<PatternSet>)>;

/// The cycles of the subgraphs on the first so many vertices of an order, and the hub.
pub struct Strip {
    order: Vec<usize>,
    weights: Weights,
    trunk: Run,
    sizes: Vec<Size>,
    /// For each subgraph, the number of the trunk's steps that it shares, and its own steps.
    branches: Vec<(usize, Run)>,
    /// The last pattern of a whole cycle.
    whole: u64,
    cost: Cost,
}

impl Strip {
    /// Plans the counts for these ascending numbers of vertices, along the best suggested order.
    pub fn new(problem: &Problem, sizes: &[usize], watcher: &dyn Watcher) -> Result<Strip, Error> {
        Strip::build(problem, sizes, order::cheapest(problem, problem.usable_orders()), watcher)
    }

    /// Plans them along a stored order.
    pub fn from_order(problem: &Problem, sizes: &[usize], order: &[usize]) -> Result<Strip, Error> {
        Strip::build(problem, sizes, order.to_vec(), &Unwatched)
    }

    /// The order, to be stored with a checkpoint.
    pub fn order(&self) -> &[usize] {
        &self.order
    }

    fn build(
        problem: &Problem,
        sizes: &[usize],
        order: Vec<usize>,
        watcher: &dyn Watcher,
    ) -> Result<Strip, Error> {
        if !problem.is_order(&order)
            || !sizes.is_sorted()
            || sizes.iter().any(|size| !(1..=order.len()).contains(size))
        {
            return Err(Error::Unfit("the order or the lengths do not fit the board".to_owned()));
        }
        let mut judge = Judge::new(problem);
        for shape in judge.sweep(&order).shapes {
            if shape.width() > MAX_SLOTS {
                return Err(Error::TooWide { width: shape.width(), limit: MAX_SLOTS });
            } else if judge.cost(shape) > UNTHINKABLE_STATES {
                return Err(Error::Memory { needed: judge.cost(shape) as u64 });
            }
        }
        let graph = &problem.graph;
        let mut places = vec![usize::MAX; graph.vertex_count()];
        order.iter().enumerate().for_each(|(at, &vertex)| places[vertex] = at);
        let is_hub = |vertex| Some(vertex) == problem.hub;
        let star = |at: usize, size| {
            Star::finishing(graph, order[at], |v| is_hub(v) || (at + 1..size).contains(&places[v]))
        };

        let (odd, unassigned, mut pass) = (problem.odd_flags(), HashMap::new(), Pass::default());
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
        let trunk = pass.forward(start, steps, watcher)?;
        let mut live = vec![nothing; trunk.reachable.len()];
        let mut branches = Vec::new();
        for (shared, steps) in closings {
            let route = pass.forward(trunk.reachable[shared].clone(), steps, watcher)?;
            let own = pass.live(&route, &goal);
            live[shared] = pass.union(&live[shared], &own[0]);
            branches.push((shared, route.steps.into_iter().zip(own.into_iter().skip(1)).collect()));
        }
        for at in (0..trunk.steps.len()).rev() {
            let onward = pass.back(&trunk, at, &live[at + 1]);
            live[at] = pass.union(&live[at], &onward);
        }

        let (weights, mut cost) = (Weights::new(problem), Cost::default());
        let sizes = model::sizes(&trunk.steps, &live, &weights);
        cost.add_sweep(&sizes, 0.0);
        let trunk = trunk.steps.into_iter().zip(live.into_iter().skip(1)).collect();
        Ok(Strip { order, weights, trunk, sizes, branches, whole, cost })
    }

    /// The predicted cost of [`Strip::count`].
    pub fn forecast(&self, limits: Limits) -> Result<Forecast, Error> {
        let memory = self.cost.memory(limits.memory);
        if memory > limits.memory {
            return Err(Error::Memory { needed: memory });
        }
        Ok(Forecast { slices: 1, memory, cpu_seconds: self.cost.seconds, states: self.cost.states })
    }

    /// Gives `row` each subgraph's place and count as soon as it is known. A run that resumes from a
    /// saved layer gives only the rows that come after it. The tally holds the last count.
    pub fn count(
        &self,
        limits: Limits,
        journal: &mut dyn Journal,
        watcher: &dyn Watcher,
        row: &mut dyn FnMut(usize, BigUint) -> Result<(), Stopped>,
    ) -> Result<Tally, Error> {
        let mut sweeper = Sweeper::new(self.cost.room(limits.memory), &self.weights, watcher);
        let (mut done, mut layers) = match Snapshot::open(journal)? {
            Some(saved) => (saved.steps as usize, saved.layers(&sweeper.meter)?),
            None => (0, vec![Layer::start(&sweeper.meter)?]),
        };
        let mut tally = Tally { slices: 1, ..Tally::default() };
        let mut seconds: f64 = self.sizes.iter().take(done + 1).map(Size::seconds).sum();
        let first = self.branches.partition_point(|&(shared, _)| shared < done);
        for (place, (shared, own)) in self.branches.iter().enumerate().skip(first) {
            for (step, live) in &self.trunk[done..*shared] {
                done += 1;
                let size = self.sizes[done].seconds();
                let report = |share: f64| {
                    watcher.progress(((seconds + share * size) / self.cost.seconds).min(1.0))
                };
                layers[0] = sweeper.advance(std::mem::take(&mut layers[0]), step, live, &report)?;
                seconds += size;
                tally.note_layer(layers[0].states());
                Snapshot::offer(journal, &(0..1), done as u64, &layers)?;
            }
            let mut closing = layers[0].clone();
            for (step, live) in own {
                closing = sweeper.advance(closing, step, live, &|_| ())?;
                tally.note_layer(closing.states());
            }
            tally.count =
                closing.vector(self.whole).map_or(BigUint::ZERO, |vector| vector.count(0));
            row(place, tally.count.clone())?;
        }
        Ok(tally)
    }
}

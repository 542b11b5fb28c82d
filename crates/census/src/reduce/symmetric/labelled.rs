//! Counts the cycles of a quotient graph whose symmetry has an order with an odd prime factor.
//!
//! Parity is the same both ways along a path, but other residues are not, so the frontier engine
//! cannot carry them as a part of its counts. This small sweep labels each loose end with the sum
//! along its path instead. Such quotients have a third of the board's squares at most.

use std::collections::HashMap;

use knights_board::{Graph, Stopped, Watcher};
use knights_dfs::{Plan, Problem, Voltages};
use num_bigint::BigUint;

use super::Refusal;

const MOST_SLOTS: usize = 24;
const MOST_STATES: usize = 1 << 20;
/// A search predicted to be this short is not worth a sweep.
const QUICK_SECONDS: f64 = 0.2;
const LONGEST_SECONDS: f64 = 3600.0;

/// The cycles of a graph that its voltages admit.
#[derive(Debug)]
pub(super) struct Labelled {
    pub(super) graph: Graph,
    pub(super) voltages: Voltages,
    pub(super) orders: Vec<Vec<usize>>,
}

/// A vertex on the frontier.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Slot {
    Bare,
    /// A loose end, with the slot of its mate and the sum of the voltages on the way there.
    Outer {
        mate: u8,
        sum: u16,
    },
    Inner,
}

type State = [Slot; MOST_SLOTS];

/// The decision on one edge.
struct Decision {
    slots: [usize; 2],
    voltage: usize,
    required: bool,
    /// For each end, how many of its edges are still to come.
    edges_left: [usize; 2],
    /// The slots in use, if a cycle that closes here can have every vertex and required edge.
    closing: Option<u32>,
}

/// Passes on a request to stop, but not progress, which belongs to the main count.
struct Silent<'a>(&'a dyn Watcher);

impl Watcher for Silent<'_> {
    fn should_stop(&self) -> bool {
        self.0.should_stop()
    }
}

impl Labelled {
    pub(super) fn count<E: From<Refusal> + From<Stopped>>(
        &self,
        watcher: &dyn Watcher,
    ) -> Result<BigUint, E> {
        let voltages = Some(self.voltages.clone());
        let plan = Plan::new(&Problem { voltages, ..Problem::cycles(self.graph.clone()) });
        let seconds = plan.forecast().cpu_seconds;
        if seconds > QUICK_SECONDS
            && let Some(count) = self.sweep(watcher)?
        {
            return Ok(count);
        }
        if seconds > LONGEST_SECONDS {
            return Err(E::from(Refusal(format!(
                "the tours fixed by a symmetry of order {} are too many to count; the count of all \
                 tours may still be in reach",
                self.voltages.modulus
            ))));
        }
        Ok(plan.count(&[plan.shard(0, 1)], &Silent(watcher))?.cycles())
    }

    /// `None` if the sweep is too large.
    pub(super) fn sweep(&self, watcher: &dyn Watcher) -> Result<Option<BigUint>, Stopped> {
        let width = |decisions: &Vec<Decision>| decisions.iter().flat_map(|step| step.slots).max();
        let schedules = self.orders.iter().filter_map(|order| self.decisions(order));
        let Some(decisions) = schedules.min_by_key(width) else { return Ok(None) };
        let mut layer = HashMap::from([([Slot::Bare; MOST_SLOTS], BigUint::from(1u8))]);
        let mut cycles = BigUint::ZERO;
        for decision in &decisions {
            watcher.check()?;
            let mut next: HashMap<State, BigUint> = HashMap::new();
            for (state, ways) in layer {
                if self.closes(&state, decision) {
                    cycles += &ways;
                }
                let passed = Some(state).filter(|_| !decision.required);
                for state in [passed, self.with_edge(state, decision)] {
                    if let Some(state) = state.and_then(|state| retire(state, decision)) {
                        *next.entry(state).or_default() += &ways;
                    }
                }
                if next.len() > MOST_STATES {
                    return Ok(None);
                }
            }
            layer = next;
        }
        Ok(Some(cycles))
    }

    /// The edges as `order` finishes the vertices, unless that needs too many slots.
    fn decisions(&self, order: &[usize]) -> Option<Vec<Decision>> {
        u16::try_from(self.voltages.modulus).ok()?;
        let graph = &self.graph;
        let mut edges_left: Vec<usize> =
            (0..order.len()).map(|vertex| graph.degree(vertex)).collect();
        let mut required_left = graph.edges().iter().filter(|edge| edge.required).count();
        let (mut slot_of, mut unseen) = (vec![None; order.len()], order.len());
        let (mut in_use, mut decisions) = (0u32, Vec::new());
        for &vertex in order {
            for &(neighbour, edge) in graph.links(vertex) {
                if edges_left[neighbour] == 0 {
                    continue;
                }
                let (ends, required) = ([vertex, neighbour], graph.edges()[edge].required);
                let mut slots = [0; 2];
                for (slot, end) in slots.iter_mut().zip(ends) {
                    unseen -= usize::from(slot_of[end].is_none());
                    *slot = *slot_of[end].get_or_insert(in_use.trailing_ones() as usize);
                    in_use |= 1u32 << Some(*slot).filter(|&slot| slot < MOST_SLOTS)?;
                    edges_left[end] -= 1;
                }
                required_left -= usize::from(required);
                decisions.push(Decision {
                    slots,
                    voltage: self.voltages.along(graph, edge, vertex),
                    required,
                    edges_left: ends.map(|end| edges_left[end]),
                    closing: (unseen == 0 && required_left == 0).then_some(in_use),
                });
                for (slot, end) in slots.into_iter().zip(ends) {
                    in_use &= !(u32::from(edges_left[end] == 0) << slot);
                }
            }
        }
        Some(decisions)
    }

    fn closes(&self, state: &State, decision: &Decision) -> bool {
        let [from, to] = decision.slots;
        let (Some(in_use), Slot::Outer { mate, sum }) = (decision.closing, state[to]) else {
            return false;
        };
        let others = in_use & !(1 << from | 1 << to);
        usize::from(mate) == from
            && self.voltages.admits(decision.voltage + usize::from(sum))
            && (0..MOST_SLOTS).all(|slot| others >> slot & 1 == 0 || state[slot] == Slot::Inner)
    }

    /// The state with the edge added, unless that overfills a vertex or closes a loop.
    fn with_edge(&self, mut state: State, decision: &Decision) -> Option<State> {
        let far_end = |slot: usize| match state[slot] {
            Slot::Bare => Some((slot, 0)),
            Slot::Outer { mate, sum } => Some((usize::from(mate), usize::from(sum))),
            Slot::Inner => None,
        };
        let [from, to] = decision.slots;
        let ((first, back), (last, onward)) = (far_end(from)?, far_end(to)?);
        if first == to {
            return None;
        }
        let sum = (self.voltages.negate(back) + decision.voltage + onward) % self.voltages.modulus;
        (state[from], state[to]) = (Slot::Inner, Slot::Inner);
        state[first] = Slot::Outer { mate: last as u8, sum: sum as u16 };
        state[last] = Slot::Outer { mate: first as u8, sum: self.voltages.negate(sum) as u16 };
        Some(state)
    }
}

/// Frees the slots of finished vertices; `None` if a vertex can no longer get its two edges.
fn retire(mut state: State, decision: &Decision) -> Option<State> {
    for (slot, edges_left) in decision.slots.into_iter().zip(decision.edges_left) {
        match (state[slot], edges_left) {
            (Slot::Inner, 0) => state[slot] = Slot::Bare,
            (_, 0) | (Slot::Bare, 1) => return None,
            _ => {}
        }
    }
    Some(state)
}

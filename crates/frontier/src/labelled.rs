//! Counts the cycles along which some residues, the *voltages*, add up to a number prime to their
//! modulus. These are the tours that a rotation or shift of that order carries onto themselves.
//!
//! Parity is the same both ways along a path, but other residues are not, so the main sweep cannot
//! carry them as a part of its counts. This one labels each loose end with the sum along its path:
//! modulo 3, a path a-b-c with voltages 1 and 1 gives a the label 2, and c the label 1. Its graphs
//! have a third of a board's squares at most, so a hash map will do.

use std::fmt;

use hashbrown::HashMap;
use knights_board::Watcher;
use num_bigint::BigUint;

use crate::{Error, Forecast, Problem, Tally};

const MOST_SLOTS: usize = 24;
/// A forecast gives up past this many degree patterns in one layer.
const MOST_PATTERNS: usize = 1 << 17;
/// A state in a hash map that may be half empty and about to grow, with its count.
const STATE_BYTES: f64 = 200.0;
const STATE_SECONDS: f64 = 500e-9;
const PROGRAM_BYTES: f64 = 12e6;
/// States between two looks at the watcher.
const PATIENCE: usize = 1 << 14;

/// A planned sweep with labels.
#[derive(Debug)]
pub struct Labelled {
    modulus: usize,
    decisions: Vec<Decision>,
    forecast: Forecast,
}

/// A vertex on the frontier: bare, inner, or a loose end with the slot of its mate in the low bits
/// and the sum of the voltages on the way there in the others.
type Slot = u16;
const BARE: Slot = Slot::MAX;
const INNER: Slot = Slot::MAX - 1;
const MATE_BITS: u32 = 5;

type State = [Slot; MOST_SLOTS];

/// The decision on one edge.
#[derive(Debug)]
struct Decision {
    slots: [usize; 2],
    voltage: usize,
    required: bool,
    /// For each end, how many of its edges are still to come.
    edges_left: [usize; 2],
    /// The slots in use, if a cycle that closes here can have every vertex and required edge.
    closing: Option<u32>,
}

impl Labelled {
    /// Plans along the narrowest suggested order. Each edge has its voltage from its lower end to
    /// its higher. The problem may have no hub.
    pub fn new(
        problem: &Problem,
        modulus: usize,
        voltages: &[usize],
        watcher: &dyn Watcher,
    ) -> Result<Labelled, Error> {
        let orders = problem.usable_orders();
        let schedules =
            orders.iter().filter_map(|order| decisions(problem, order, modulus, voltages));
        let decisions = schedules.min_by_key(|decisions| width(decisions));
        let decisions = decisions.filter(|_| modulus <= 1 << (Slot::BITS - MATE_BITS));
        let decisions = decisions.ok_or(Error::Unplannable)?;
        Ok(Labelled { forecast: forecast(&decisions, modulus, watcher)?, modulus, decisions })
    }

    /// The cost of [`Labelled::count`].
    pub fn forecast(&self) -> Forecast {
        self.forecast
    }

    /// Counts on one thread, within so many bytes.
    pub fn count(&self, memory: u64, watcher: &dyn Watcher) -> Result<Tally, Error> {
        let mut layer = HashMap::from([([BARE; MOST_SLOTS], BigUint::from(1u8))]);
        let mut tally = Tally { slices: 1, ..Tally::default() };
        for (done, decision) in self.decisions.iter().enumerate() {
            let mut next: HashMap<State, BigUint> = HashMap::new();
            let sources = layer.len();
            for (at, (state, ways)) in layer.into_iter().enumerate() {
                if at % PATIENCE == 0 {
                    watcher.check()?;
                    if bytes((sources + next.len()) as f64) > memory {
                        return Err(Error::Memory { needed: memory.saturating_mul(2) });
                    }
                }
                if self.closes(&state, decision) {
                    tally.count += &ways;
                }
                let passed = Some(state).filter(|_| !decision.required);
                for state in [passed, self.with_edge(state, decision)] {
                    if let Some(state) = state.and_then(|state| retire(state, decision)) {
                        *next.entry(state).or_default() += &ways;
                    }
                }
            }
            layer = next;
            tally.states += layer.len() as u64;
            watcher.progress((done + 1) as f64 / self.decisions.len() as f64);
        }
        Ok(tally)
    }

    fn closes(&self, state: &State, decision: &Decision) -> bool {
        let [from, to] = decision.slots;
        let (Some(in_use), Some((mate, sum))) = (decision.closing, far_end(state, to)) else {
            return false;
        };
        let others = in_use & !(1 << from | 1 << to);
        mate == from
            && num_integer::gcd(self.modulus, decision.voltage + sum) == 1
            && (0..MOST_SLOTS).all(|slot| others >> slot & 1 == 0 || state[slot] == INNER)
    }

    /// The state with the edge added, unless that overfills a vertex or closes a loop.
    fn with_edge(&self, mut state: State, decision: &Decision) -> Option<State> {
        let [from, to] = decision.slots;
        let (first, back) = far_end(&state, from)?;
        let (last, onward) = far_end(&state, to).filter(|_| first != to)?;
        let sum = (self.modulus - back + decision.voltage + onward) % self.modulus;
        let loose_end =
            |mate: usize, sum: usize| ((sum % self.modulus) << MATE_BITS | mate) as Slot;
        (state[from], state[to]) = (INNER, INNER);
        state[first] = loose_end(last, sum);
        state[last] = loose_end(first, self.modulus - sum);
        Some(state)
    }
}

impl fmt::Display for Labelled {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let width = width(&self.decisions);
        write!(out, "a sweep with labels modulo {}, frontier of up to {width}", self.modulus)
    }
}

/// The other end of the path at a slot, and the sum on the way there. A bare vertex is its own.
fn far_end(state: &State, slot: usize) -> Option<(usize, usize)> {
    match state[slot] {
        BARE => Some((slot, 0)),
        INNER => None,
        end => Some(((end % (1 << MATE_BITS)).into(), (end >> MATE_BITS).into())),
    }
}

/// Frees the slots of finished vertices; `None` if a vertex can no longer get its two edges.
fn retire(mut state: State, decision: &Decision) -> Option<State> {
    for (slot, edges_left) in decision.slots.into_iter().zip(decision.edges_left) {
        match (state[slot], edges_left) {
            (INNER, 0) => state[slot] = BARE,
            (_, 0) | (BARE, 1) => return None,
            _ => {}
        }
    }
    Some(state)
}

fn bytes(states: f64) -> u64 {
    (PROGRAM_BYTES + states * STATE_BYTES) as u64
}

fn width(decisions: &[Decision]) -> usize {
    decisions.iter().flat_map(|decision| decision.slots).max().map_or(0, |last| last + 1)
}

/// Sweeps the degrees alone. A pattern has no more states than lead to it, nor than the ways to
/// pair and label its loose ends. Voltages lie along one seam, so a pairing has few labellings:
/// about as many as the modulus.
fn forecast(
    decisions: &[Decision],
    modulus: usize,
    watcher: &dyn Watcher,
) -> Result<Forecast, Error> {
    let mut capacities = [modulus as f64; MOST_SLOTS / 2 + 1];
    for pairs in 1..capacities.len() {
        capacities[pairs] = capacities[pairs - 1] * (2 * pairs - 1) as f64;
    }
    let mut layer: HashMap<u64, f64> = HashMap::from([(0, 1.0)]);
    let mut sizes = vec![1.0];
    for decision in decisions {
        watcher.check()?;
        let mut next: HashMap<u64, f64> = HashMap::new();
        for (pattern, states) in layer {
            for taken in u64::from(decision.required)..2 {
                if let Some(pattern) = next_pattern(pattern, taken, decision) {
                    let loose_ends = (pattern & 0x5555_5555_5555_5555).count_ones() as usize;
                    let bound = next.entry(pattern).or_default();
                    *bound = (*bound + states).min(capacities[loose_ends / 2]);
                }
            }
        }
        if next.len() > MOST_PATTERNS {
            return Err(Error::Unplannable);
        }
        layer = next;
        sizes.push(layer.values().sum());
    }
    let states: f64 = sizes.iter().sum();
    let held = sizes.windows(2).map(|pair| pair[0] + pair[1]).fold(0.0, f64::max);
    Ok(Forecast {
        slices: 1,
        memory: bytes(held),
        disk: 0,
        cpu_seconds: states * STATE_SECONDS,
        states,
    })
}

/// The degrees, two bits a slot, after a decision that adds `taken` edges; as [`retire`] has it.
fn next_pattern(mut pattern: u64, taken: u64, decision: &Decision) -> Option<u64> {
    for (slot, edges_left) in decision.slots.into_iter().zip(decision.edges_left) {
        let degree = (pattern >> (2 * slot) & 3) + taken;
        if degree > 2 || degree + (edges_left as u64) < 2 {
            return None;
        }
        let kept = if edges_left == 0 { 0 } else { degree };
        pattern = pattern & !(3 << (2 * slot)) | kept << (2 * slot);
    }
    Some(pattern)
}

/// The edges as `order` finishes the vertices, unless that needs too many slots.
fn decisions(
    problem: &Problem,
    order: &[usize],
    modulus: usize,
    voltages: &[usize],
) -> Option<Vec<Decision>> {
    let graph = &problem.graph;
    let mut edges_left: Vec<usize> = (0..order.len()).map(|vertex| graph.degree(vertex)).collect();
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
            let upwards = voltages[edge] % modulus;
            decisions.push(Decision {
                slots,
                voltage: if vertex < neighbour { upwards } else { modulus - upwards },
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

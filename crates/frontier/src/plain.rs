//! The slow, obvious sweep, which the fast one is tested against: one edge at a time, one hash map
//! of states, and nothing shared with the fast one but the choice of order.

use hashbrown::HashMap;
use knights_board::Watcher;
use num_bigint::BigUint;

use crate::plan::order;
use crate::{Error, Forecast, Problem, Tally};

/// A state's share of two hash maps, and what it holds for each vertex of the frontier.
const STATE_BYTES: f64 = 250.0;
const VERTEX_BYTES: f64 = 20.0;
const STATE_SECONDS: f64 = 0.6e-6;
const PROGRAM_BYTES: f64 = 12e6;
/// A forecast follows between so many degree patterns, as its memory allows.
const LEAST_PATTERNS: u64 = 1 << 15;
const MOST_PATTERNS: u64 = 1 << 20;
/// A pattern's share of a half-empty map, of its copy, and of the larger map that the copy grows into.
const PATTERN_BYTES: u64 = 240;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Degree {
    Bare,
    Outer { mate: u32 },
    Inner,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct State {
    /// One entry for each vertex of the frontier.
    degrees: Vec<Degree>,
    odd: bool,
    closed: bool,
}

impl State {
    /// This state with an edge between two vertices of the frontier, if that is allowed.
    fn with_edge(&self, frontier: &[usize], ends: [usize; 2], odd: bool) -> Option<State> {
        let place =
            |vertex| frontier.iter().position(|&v| v == vertex).expect("ends are on the frontier");
        let far_end = |vertex| match self.degrees[place(vertex)] {
            Degree::Bare => Some(vertex),
            Degree::Outer { mate } => Some(mate as usize),
            Degree::Inner => None,
        };
        let (far_a, far_b) = (far_end(ends[0])?, far_end(ends[1])?);
        if self.closed {
            return None;
        }
        let mut next =
            State { degrees: self.degrees.clone(), odd: self.odd != odd, closed: far_a == ends[1] };
        for end in ends {
            next.degrees[place(end)] = Degree::Inner;
        }
        if !next.closed {
            next.degrees[place(far_a)] = Degree::Outer { mate: far_b as u32 };
            next.degrees[place(far_b)] = Degree::Outer { mate: far_a as u32 };
        }
        Some(next)
    }
}

/// Counts with a plain hash-map sweep on one thread, giving up past `max_states` in a layer.
pub fn count_plainly(
    problem: &Problem,
    max_states: usize,
    watcher: &dyn Watcher,
) -> Result<Tally, Error> {
    let graph = &problem.graph;
    let odd = problem.odd_flags();
    let mut order = order::cheapest(problem, problem.usable_orders());
    order.extend(problem.hub);
    let mut finished = vec![false; graph.vertex_count()];
    let mut frontier: Vec<usize> = Vec::new();
    let mut layer = HashMap::from([(
        State { degrees: Vec::new(), odd: false, closed: false },
        BigUint::from(1u8),
    )]);
    let mut tally = Tally { slices: 1, ..Tally::default() };

    for (done, &vertex) in order.iter().enumerate() {
        let pending = || graph.links(vertex).iter().filter(|&&(other, _)| !finished[other]);
        for newcomer in pending().map(|&(other, _)| other).chain([vertex]) {
            if !frontier.contains(&newcomer) {
                frontier.push(newcomer);
            }
        }
        let widen = |(mut state, count): (State, BigUint)| {
            state.degrees.resize(frontier.len(), Degree::Bare);
            (state, count)
        };
        layer = layer.into_iter().map(widen).collect();

        for &(other, edge) in pending() {
            let mut next = HashMap::<State, BigUint>::new();
            for (state, count) in layer {
                if let Some(taken) = state.with_edge(&frontier, [vertex, other], odd[edge]) {
                    *next.entry(taken).or_default() += &count;
                }
                if !graph.edges()[edge].required {
                    *next.entry(state).or_default() += count;
                }
                if next.len() > max_states {
                    return Err(Error::Memory { needed: next.len() as u64 * 512 });
                }
                watcher.check()?;
            }
            layer = next;
        }

        let place = frontier.iter().position(|&v| v == vertex).expect("it was just added");
        frontier.remove(place);
        finished[vertex] = true;
        let leave = |(mut state, count): (State, BigUint)| {
            (state.degrees.remove(place) == Degree::Inner).then_some((state, count))
        };
        layer = layer.into_iter().filter_map(leave).collect();
        tally.states += layer.len() as u64;
        watcher.progress((done + 1) as f64 / order.len() as f64);
    }
    let wanted = State { degrees: Vec::new(), odd: problem.odd_edges.is_some(), closed: true };
    tally.count = layer.remove(&wanted).unwrap_or_default();
    Ok(tally)
}

/// The cost of [`count_plainly`], from an upper bound on its states: a pattern of degrees has no more
/// than lead to it, nor than the ways to pair its loose ends. Once the patterns are too many to
/// follow in `memory`, every pattern and pairing is taken to occur.
pub fn forecast_plainly(
    problem: &Problem,
    memory: u64,
    watcher: &dyn Watcher,
) -> Result<Forecast, Error> {
    let graph = &problem.graph;
    let mut order = order::cheapest(problem, problem.usable_orders());
    order.extend(problem.hub);
    let parities = if problem.odd_edges.is_some() { 2.0 } else { 1.0 };
    let pairings = |ends: usize| parities * (1..ends).step_by(2).map(|n| n as f64).product::<f64>();
    let affordable = memory.saturating_sub(PROGRAM_BYTES as u64) / PATTERN_BYTES;
    let most_patterns = affordable.clamp(LEAST_PATTERNS, MOST_PATTERNS) as usize;
    let mut finished = vec![false; graph.vertex_count()];
    // Each vertex of the frontier, with the number of its edges that are decided.
    let mut frontier: Vec<(usize, usize)> = Vec::new();
    // Two bits for each of those vertices.
    let mut layer: Option<HashMap<u64, f64>> = Some(HashMap::from([(0, 1.0)]));
    let mut forecast = Forecast { slices: 1, ..Forecast::default() };
    let place = |frontier: &mut Vec<(usize, usize)>, vertex| {
        frontier.iter().position(|&(known, _)| known == vertex).unwrap_or_else(|| {
            frontier.push((vertex, 0));
            frontier.len() - 1
        })
    };
    for &vertex in &order {
        let own = place(&mut frontier, vertex);
        for &(other, edge) in graph.links(vertex).iter().filter(|&&(other, _)| !finished[other]) {
            watcher.check()?;
            let ends = [own, place(&mut frontier, other)];
            ends.iter().for_each(|&end| frontier[end].1 += 1);
            layer = layer.filter(|layer| layer.len() <= most_patterns && frontier.len() <= 32).map(
                |layer| {
                    let mut next =
                        if graph.edges()[edge].required { HashMap::new() } else { layer.clone() };
                    for (pattern, states) in layer {
                        if ends.iter().all(|end| pattern >> (2 * end) & 3 < 2) {
                            let taken = pattern + (1 << (2 * ends[0])) + (1 << (2 * ends[1]));
                            let room =
                                pairings((taken & 0x5555_5555_5555_5555).count_ones() as usize);
                            let bound = next.entry(taken).or_default();
                            *bound = room.min(*bound + states);
                        }
                    }
                    next
                },
            );
            let every_state = || {
                (0..)
                    .zip(by_loose_ends(&frontier))
                    .step_by(2)
                    .map(|(ends, n)| n * pairings(ends))
                    .sum()
            };
            let states: f64 = layer.as_ref().map_or_else(every_state, |layer| layer.values().sum());
            let bytes =
                PROGRAM_BYTES + states * (STATE_BYTES + VERTEX_BYTES * frontier.len() as f64);
            forecast.memory = forecast.memory.max(bytes as u64);
            forecast.states += states;
        }
        finished[vertex] = true;
        frontier.remove(own);
        layer = layer.filter(|_| own < 31).map(|layer| {
            let inner = layer.into_iter().filter(|(pattern, _)| pattern >> (2 * own) & 3 == 2);
            let without = |pattern: u64| {
                pattern >> (2 * own + 2) << (2 * own) | pattern & ((1 << (2 * own)) - 1)
            };
            inner.map(|(pattern, states)| (without(pattern), states)).collect()
        });
    }
    Ok(Forecast { cpu_seconds: forecast.states * STATE_SECONDS, ..forecast })
}

/// The patterns that a frontier allows, by their number of loose ends.
fn by_loose_ends(frontier: &[(usize, usize)]) -> Vec<f64> {
    let mut patterns = vec![1.0];
    for &(_, decided) in frontier.iter().filter(|&&(_, decided)| decided > 0) {
        let even_degrees = if decided > 1 { 2.0 } else { 1.0 };
        patterns.push(0.0);
        for ends in (0..patterns.len()).rev() {
            patterns[ends] = even_degrees * patterns[ends]
                + ends.checked_sub(1).map_or(0.0, |fewer| patterns[fewer]);
        }
    }
    patterns
}

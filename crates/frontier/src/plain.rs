//! The slow, obvious sweep, which the fast one is tested against: one edge at a time, one hash map
//! of states, and nothing shared with the fast one but the choice of order.

use hashbrown::HashMap;
use knights_board::Watcher;
use num_bigint::BigUint;

use crate::plan::order;
use crate::{Error, Problem, Tally};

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

//! Settles a graph of small treewidth, however many vertices it has, by merging regions.
//!
//! A *region* is a set of edges, and its *border* is the vertices that also have edges outside it.
//! Its states are the ways in which paths that cover its other vertices can meet the border. Each
//! edge starts as a region, and eliminating a vertex merges the regions around it. Unlike a sweep,
//! this works on many branches of a tree-like graph apart, and so keeps every border short.

mod elimination;
mod state;

use knights_board::Graph;

use self::state::{Sieve, State};
use crate::Unsettled;
use crate::find::Random;
use crate::find::budget::Budget;

/// These two keep the memory to about 200 MB.
const MOST_STATES_OF_A_REGION: usize = 1 << 19;
const MOST_STATES: usize = 1 << 23;
const PAIRS_PER_STEP: usize = 4;

pub(super) enum Outcome {
    /// The edges of a cycle, if there is one.
    Settled(Option<Vec<usize>>),
    TooWide,
}

/// The graph must have a vertex, and two edges at each.
pub(super) fn settle(
    graph: &Graph,
    random: &mut Random,
    budget: &mut Budget,
) -> Result<Outcome, Unsettled> {
    let Some(order) = elimination::order(graph, random, budget)? else {
        return Ok(Outcome::TooWide);
    };
    let mut turns = vec![0; order.len()];
    order.iter().enumerate().for_each(|(turn, &vertex)| turns[vertex] = turn);
    let mut merger = Merger { graph, sieve: Sieve::default(), merges: Vec::new(), states: 0 };
    // A region waits for the first vertex of its border.
    let mut waiting: Vec<Vec<Region>> = order.iter().map(|_| Vec::new()).collect();
    for (turn, &vertex) in order.iter().enumerate() {
        let mut regions = std::mem::take(&mut waiting[turn]);
        let later = graph.links(vertex).iter().filter(|&&(other, _)| turns[other] > turn);
        regions.extend(later.map(|&(_, edge)| Region::of_edge(graph, edge)));
        regions.sort_by_key(|region| region.states.len());
        let Some(mut region) = regions.pop() else { continue };
        while let Some(next) = (0..regions.len()).min_by_key(|&at| region.widening(&regions[at])) {
            match merger.merge(&region, &regions.swap_remove(next), budget)? {
                None => return Ok(Outcome::TooWide),
                Some(merged) if merged.states.is_empty() => return Ok(Outcome::Settled(None)),
                Some(merged) => region = merged,
            }
        }
        match region.border.iter().map(|&(vertex, _)| turns[vertex]).min() {
            Some(next) => waiting[next].push(region),
            None => return Ok(Outcome::Settled(Some(merger.edges(region.origin)))),
        }
    }
    unreachable!("the last merge leaves no border")
}

#[derive(Clone, Copy)]
enum Origin {
    /// State 0 takes the edge, and state 1 leaves it.
    Edge(usize),
    Merge(usize),
}

struct Region {
    origin: Origin,
    /// The vertex in each slot, and how many of its edges are inside.
    border: Vec<(usize, usize)>,
    /// The number of vertices that have all their edges inside.
    enclosed: usize,
    states: Vec<State>,
}

impl Region {
    fn of_edge(graph: &Graph, number: usize) -> Region {
        let edge = graph.edges()[number];
        let mut states = vec![State::bare(); if edge.required { 1 } else { 2 }];
        states[0].link(0, 1);
        let border = edge.ends.map(|end| (end, 1)).into();
        Region { origin: Origin::Edge(number), border, enclosed: 0, states }
    }

    fn slot(&self, vertex: usize) -> Option<usize> {
        self.border.iter().position(|&(other, _)| other == vertex)
    }

    /// The number of vertices that the other region would add to the border.
    fn widening(&self, other: &Region) -> usize {
        other.border.iter().filter(|&&(vertex, _)| self.slot(vertex).is_none()).count()
    }

    /// The numbered states, in the slots of a wider border and sorted by the `shared` degrees.
    fn spread(&self, border: &[(usize, usize)], shared: &[Shared]) -> Vec<(State, u32)> {
        let place = |vertex| border.iter().position(|&(other, _)| other == vertex);
        let places: Vec<usize> = self.border.iter().filter_map(|&(at, _)| place(at)).collect();
        let mut states: Vec<_> = self.states.iter().map(|s| s.moved(&places)).zip(0..).collect();
        states.sort_by_cached_key(|(state, _)| {
            shared.iter().fold(0, |key, shared| 3 * key + state.degree(shared.slot))
        });
        states
    }
}

/// A vertex on the borders of both regions of a merge.
struct Shared {
    slot: usize,
    /// With a lower degree, its edges outside could not make up two.
    least_degree: usize,
}

/// Two regions, and for each state of their union the two states that it came from.
struct Merge {
    parts: [Origin; 2],
    sources: Vec<[u32; 2]>,
}

struct Merger<'g> {
    graph: &'g Graph,
    sieve: Sieve,
    merges: Vec<Merge>,
    states: usize,
}

impl Merger<'_> {
    /// `None` if the union has too many states.
    fn merge(
        &mut self,
        a: &Region,
        b: &Region,
        budget: &mut Budget,
    ) -> Result<Option<Region>, Unsettled> {
        let mut border = a.border.clone();
        for &(vertex, inside) in &b.border {
            match a.slot(vertex) {
                Some(slot) => border[slot].1 += inside,
                None => border.push((vertex, inside)),
            }
        }
        let outside = |&(vertex, inside): &(usize, usize)| self.graph.degree(vertex) - inside;
        border.sort_by_key(|entry| outside(entry) == 0);
        let (slots, kept) = (border.len(), border.partition_point(|entry| outside(entry) > 0));
        let shared: Vec<Shared> = (0..slots)
            .rev()
            .filter(|&slot| a.slot(border[slot].0).and(b.slot(border[slot].0)).is_some())
            .map(|slot| Shared {
                slot,
                least_degree: 2_usize.saturating_sub(outside(&border[slot])),
            })
            .collect();
        let is_whole = a.enclosed + b.enclosed + slots == self.graph.vertex_count();
        budget.spend(8 + (a.states.len() + b.states.len()) / PAIRS_PER_STEP)?;
        let sides = [a, b].map(|region| region.spread(&border, &shared));
        let (mut states, mut sources) = (Vec::new(), Vec::new());
        self.sieve.clear();
        let mut groups = vec![(0, &sides[0][..], &sides[1][..])];
        while let Some((depth, left, right)) = groups.pop() {
            if let Some(&Shared { slot, least_degree }) = shared.get(depth) {
                let [left, right] = [left, right].map(|side| by_degree(side, slot));
                for (i, j) in [(0, 0), (0, 1), (1, 0), (1, 1), (0, 2), (2, 0)] {
                    if i + j >= least_degree && !left[i].is_empty() && !right[j].is_empty() {
                        groups.push((depth + 1, left[i], right[j]));
                    }
                }
                continue;
            }
            for &(first, i) in left {
                budget.spend(right.len().div_ceil(PAIRS_PER_STEP))?;
                for (second, j) in right {
                    let (state, loops) = first.with(second, slots);
                    let is_cycle = || is_whole && (0..slots).all(|slot| state.degree(slot) == 2);
                    if (loops == 0 || loops == 1 && is_cycle()) && self.sieve.admits(&state, kept) {
                        states.push(state);
                        sources.push([i, *j]);
                    }
                }
                if states.len() > MOST_STATES_OF_A_REGION.min(MOST_STATES - self.states) {
                    return Ok(None);
                }
            }
        }
        self.states += states.len();
        sources.shrink_to_fit();
        let origin = Origin::Merge(self.merges.len());
        self.merges.push(Merge { parts: [a.origin, b.origin], sources });
        border.truncate(kept);
        Ok(Some(Region {
            origin,
            border,
            enclosed: a.enclosed + b.enclosed + slots - kept,
            states,
        }))
    }

    /// The edges that a region's first state takes.
    fn edges(&self, region: Origin) -> Vec<usize> {
        let (mut edges, mut waiting) = (Vec::new(), vec![(region, 0)]);
        while let Some((origin, state)) = waiting.pop() {
            match origin {
                Origin::Edge(edge) => edges.extend((state == 0).then_some(edge)),
                Origin::Merge(merge) => {
                    let Merge { parts, sources } = &self.merges[merge];
                    waiting.extend(parts.iter().copied().zip(sources[state as usize]));
                }
            }
        }
        edges
    }
}

/// Splits states that are sorted by their degree in a slot.
fn by_degree(states: &[(State, u32)], slot: usize) -> [&[(State, u32)]; 3] {
    let [one, two] = [1, 2].map(|least| states.partition_point(|(s, _)| s.degree(slot) < least));
    [&states[..one], &states[one..two], &states[two..]]
}

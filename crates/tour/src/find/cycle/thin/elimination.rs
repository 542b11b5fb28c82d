//! An order in which to eliminate the vertices, which amounts to a tree decomposition.
//!
//! Eliminating a vertex removes it and joins its neighbours to each other. The greedy rule takes
//! the vertex that adds the fewest edges, so one of high degree waits until little is left of it.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use hashbrown::HashSet;
use knights_board::Graph;
use rand::Rng;

use super::state::SLOTS;
use crate::Unsettled;
use crate::find::Random;
use crate::find::budget::Budget;

const LOOKUPS_PER_STEP: usize = 16;

/// `None` if every vertex that is left has too many neighbours to fit in a state with them.
pub(super) fn order(
    graph: &Graph,
    random: &mut Random,
    budget: &mut Budget,
) -> Result<Option<Vec<usize>>, Unsettled> {
    let size = graph.vertex_count();
    let mut rest = Rest {
        joined: HashSet::new(),
        neighbours: vec![Vec::new(); size],
        degrees: vec![0; size],
        is_gone: vec![false; size],
    };
    for edge in graph.edges() {
        budget.spend(1)?;
        rest.join(edge.ends[0], edge.ends[1]);
    }
    let mut costs = vec![None; size];
    let mut queue = BinaryHeap::new();
    let mut changed = Vec::from_iter(0..size);
    let mut order = Vec::new();
    loop {
        for vertex in changed {
            costs[vertex] = rest.cost(vertex);
            if let Some(cost @ (_, degree)) = costs[vertex] {
                budget.spend(1 + degree * degree / 2 / LOOKUPS_PER_STEP)?;
                queue.push(Reverse((cost, random.random::<u32>(), vertex)));
            }
        }
        let mut cheapest = std::iter::from_fn(|| queue.pop()).map(|Reverse(entry)| entry);
        let Some((.., vertex)) = cheapest.find(|&(cost, _, at)| costs[at] == Some(cost)) else {
            return Ok((order.len() == size).then_some(order));
        };
        costs[vertex] = None;
        order.push(vertex);
        changed = rest.eliminate(vertex);
    }
}

/// The graph after some eliminations.
struct Rest {
    joined: HashSet<[u32; 2]>,
    /// Vertices that are gone stay listed until the list is next read.
    neighbours: Vec<Vec<usize>>,
    degrees: Vec<usize>,
    is_gone: Vec<bool>,
}

impl Rest {
    fn join(&mut self, a: usize, b: usize) {
        if self.joined.insert(key(a, b)) {
            for (near, far) in [(a, b), (b, a)] {
                self.neighbours[near].push(far);
                self.degrees[near] += 1;
            }
        }
    }

    /// The edges that eliminating the vertex would add, and its degree.
    fn cost(&mut self, vertex: usize) -> Option<(usize, usize)> {
        (self.degrees[vertex] < SLOTS).then(|| {
            self.neighbours[vertex].retain(|&other| !self.is_gone[other]);
            let missing =
                pairs(&self.neighbours[vertex]).filter(|&(a, b)| !self.joined.contains(&key(a, b)));
            (missing.count(), self.degrees[vertex])
        })
    }

    /// Gives the neighbours. The vertex's cost must be up to date.
    fn eliminate(&mut self, vertex: usize) -> Vec<usize> {
        self.is_gone[vertex] = true;
        let around = std::mem::take(&mut self.neighbours[vertex]);
        for &other in &around {
            self.degrees[other] -= 1;
            self.joined.remove(&key(vertex, other));
        }
        pairs(&around).for_each(|(a, b)| self.join(a, b));
        around
    }
}

fn key(a: usize, b: usize) -> [u32; 2] {
    [a.min(b) as u32, a.max(b) as u32]
}

fn pairs(vertices: &[usize]) -> impl Iterator<Item = (usize, usize)> {
    (0..vertices.len()).flat_map(move |at| vertices[..at].iter().map(move |&a| (a, vertices[at])))
}

//! Orders in which to sweep a graph that has no geometry, whatever its numbering. They are only a
//! start: the planner judges them, and searches on from the best.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::Graph;

/// Rounds in which each vertex moves towards the mean place of its neighbours.
const SMOOTHINGS: usize = 40;

impl Graph {
    /// Some orders of all the vertices that are likely to keep a sweep's frontier narrow.
    pub fn sweep_orders(&self) -> Vec<Vec<usize>> {
        let numbered = Vec::from_iter(0..self.vertex_count());
        let mut orders = vec![numbered];
        if self.vertex_count() > 0 {
            let farthest = |start| self.breadth_first(start)[self.vertex_count() - 1];
            let first = farthest(farthest(0));
            for end in [first, farthest(first)] {
                let layered = self.breadth_first(end);
                let smooth = self.smoothed(layered.clone());
                orders.extend([self.thrifty(&layered), self.thrifty(&smooth), smooth, layered]);
            }
        }
        let is_new = |at: &usize| !orders[..*at].contains(&orders[*at]);
        (0..orders.len()).filter(is_new).map(|at| orders[at].clone()).collect()
    }

    /// Cuthill and McKee's order: by distance from `start`, and then any other components.
    fn breadth_first(&self, start: usize) -> Vec<usize> {
        let mut met = vec![false; self.vertex_count()];
        let mut meet = |vertex: &usize| !std::mem::replace(&mut met[*vertex], true);
        let mut roots = [start].into_iter().chain(0..self.vertex_count());
        let mut order = Vec::new();
        for at in 0..self.vertex_count() {
            if at == order.len() {
                order.extend(roots.find(&mut meet));
            }
            let known = order.len();
            order.extend(self.neighbours(order[at]).filter(&mut meet));
            order[known..].sort_by_key(|&vertex| self.degree(vertex));
        }
        order
    }

    /// Straightens the ragged fronts of an order, as the graph's lowest eigenvector would.
    fn smoothed(&self, mut order: Vec<usize>) -> Vec<usize> {
        for _ in 0..SMOOTHINGS {
            let places = places(&order);
            order.sort_by_cached_key(|&vertex| {
                let around = self.neighbours(vertex).chain([vertex]);
                let sum: u64 = around.map(|other| places[other] as u64).sum();
                (sum << 8) / (self.degree(vertex) as u64 + 1)
            });
        }
        order
    }

    /// Always takes the vertex that widens the frontier least, and of those the first in `guide`.
    /// It finishes one branch of a tree-like graph before it starts on the next.
    fn thrifty(&self, guide: &[usize]) -> Vec<usize> {
        let places = places(guide);
        let mut unmet_around = Vec::from_iter((0..guide.len()).map(|vertex| self.degree(vertex)));
        let mut met = vec![false; guide.len()];
        let mut finished = met.clone();
        let mut frontier = BinaryHeap::new();
        let mut elsewhere = guide.iter().copied();
        let mut order = Vec::new();
        while let Some(vertex) =
            frontier.pop().map(|Reverse((_, place))| guide[place]).or_else(|| elsewhere.next())
        {
            if std::mem::replace(&mut finished[vertex], true) {
                continue;
            }
            order.push(vertex);
            for arrival in self.neighbours(vertex).chain([vertex]) {
                if std::mem::replace(&mut met[arrival], true) {
                    continue;
                }
                self.neighbours(arrival).for_each(|other| unmet_around[other] -= 1);
                let changed = self.neighbours(arrival).chain([arrival]);
                let waiting = changed.filter(|&other| met[other] && !finished[other]);
                frontier.extend(waiting.map(|other| Reverse((unmet_around[other], places[other]))));
            }
        }
        order
    }
}

fn places(order: &[usize]) -> Vec<usize> {
    let mut places = vec![0; order.len()];
    order.iter().enumerate().for_each(|(place, &vertex)| places[vertex] = place);
    places
}

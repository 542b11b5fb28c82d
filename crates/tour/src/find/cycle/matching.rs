//! Finds the edges that counting alone rules in or out, such as those between the inner rows of a
//! closed 4xn tour.
//!
//! Each edge is two arcs. A cycle gives every vertex as many arcs out and in as it lacks edges,
//! which is a matching of tails (the nodes `2v`) to heads (`2v + 1`). An arc differs between two
//! such matchings only if it lies on an alternating cycle (Régin's filter).

use knights_board::Graph;

use super::choices::{Choices, Conflict, Status};
use crate::Unsettled;
use crate::find::budget::Budget;

const NONE: usize = usize::MAX;

/// Kept from call to call, because a few choices change little of it.
pub(super) struct Matching {
    matched: Vec<bool>,
    lacking: Vec<usize>,
    /// For each node of the current search, the node before it and the arc between them.
    came_by: Vec<(usize, usize)>,
}

impl Matching {
    pub(super) fn new(graph: &Graph) -> Matching {
        Matching {
            matched: vec![false; 2 * graph.edges().len()],
            lacking: vec![0; 2 * graph.vertex_count()],
            came_by: vec![(NONE, NONE); 2 * graph.vertex_count()],
        }
    }

    pub(super) fn filter(
        &mut self,
        choices: &mut Choices,
        budget: &mut Budget,
    ) -> Result<Result<(), Conflict>, Unsettled> {
        self.drop_stale_arcs(choices);
        for tail in (0..self.lacking.len()).step_by(2) {
            while self.lacking[tail] > 0 {
                if !self.augment(choices, tail, budget)? {
                    return Ok(Err(Conflict::Crowded));
                }
            }
        }
        let component = self.components(choices);
        budget.pause(choices.graph.vertex_count())?;
        let fixed: Vec<_> = free_arcs(choices)
            .filter(|&(_, tail, head)| component[tail] != component[head])
            .map(|(arc, ..)| (arc / 2, self.matched[arc]))
            .collect();
        Ok(fixed.into_iter().try_for_each(|(edge, take)| choices.decide(edge, take)))
    }

    fn drop_stale_arcs(&mut self, choices: &Choices) {
        for (node, lacking) in self.lacking.iter_mut().enumerate() {
            *lacking = 2 - choices.partners(node / 2).len();
        }
        for (arc, tail, head) in free_arcs(choices) {
            self.matched[arc] &= self.lacking[tail] > 0 && self.lacking[head] > 0;
            if self.matched[arc] {
                self.lacking[tail] -= 1;
                self.lacking[head] -= 1;
            }
        }
    }

    /// Where a link leads from a node: along an unmatched arc, or back along a matched one.
    fn step(
        &self,
        choices: &Choices,
        node: usize,
        (other, edge): (usize, usize),
    ) -> Option<(usize, usize)> {
        let at_head = node % 2 == 1;
        let arc = 2 * edge + usize::from((node / 2 > other) != at_head);
        (choices.status(edge) == Status::Free && self.matched[arc] == at_head)
            .then_some((2 * other + usize::from(!at_head), arc))
    }

    fn augment(
        &mut self,
        choices: &Choices,
        start: usize,
        budget: &mut Budget,
    ) -> Result<bool, Unsettled> {
        let (mut queue, mut done, mut goal) = (vec![start], 0, None);
        self.came_by[start].0 = start;
        'search: while let Some(&node) = queue.get(done) {
            done += 1;
            for &link in choices.graph.links(node / 2) {
                if let Some((next, arc)) = self.step(choices, node, link)
                    && self.came_by[next].0 == NONE
                {
                    self.came_by[next] = (node, arc);
                    queue.push(next);
                    if next % 2 == 1 && self.lacking[next] > 0 {
                        goal = Some(next);
                        break 'search;
                    }
                }
            }
        }
        if let Some(mut node) = goal {
            self.lacking[start] -= 1;
            self.lacking[node] -= 1;
            while node != start {
                let (before, arc) = self.came_by[node];
                self.matched[arc] ^= true;
                node = before;
            }
        }
        queue.iter().for_each(|&node| self.came_by[node].0 = NONE);
        budget.spend(queue.len() / 8)?;
        Ok(goal.is_some())
    }

    /// Tarjan's strongly connected components, each named by its first node.
    fn components(&self, choices: &Choices) -> Vec<usize> {
        let nodes = self.lacking.len();
        let (mut reached, mut component) = (vec![0; nodes], vec![NONE; nodes]);
        let (mut count, mut open, mut stack) = (0, Vec::new(), Vec::new());
        for root in (0..nodes).filter(|node| choices.free_count(node / 2) > 0) {
            let mut entering = (reached[root] == 0).then_some(root);
            loop {
                if let Some(node) = entering.take() {
                    count += 1;
                    reached[node] = count;
                    open.push(node);
                    stack.push((node, choices.graph.links(node / 2).iter(), count));
                }
                let Some((node, links, earliest)) = stack.last_mut() else { break };
                match links.find_map(|&link| self.step(choices, *node, link)) {
                    Some((next, _)) if reached[next] == 0 => entering = Some(next),
                    Some((next, _)) if component[next] != NONE => {}
                    Some((next, _)) => *earliest = reached[next].min(*earliest),
                    None => {
                        let (node, below) = (*node, *earliest);
                        stack.pop();
                        if let Some((_, _, earliest)) = stack.last_mut() {
                            *earliest = below.min(*earliest);
                        }
                        while below == reached[node] && component[node] == NONE {
                            component[open.pop().expect("the node itself is open")] = node;
                        }
                    }
                }
            }
        }
        component
    }
}

/// The arcs of the undecided edges, each with its tail and head.
fn free_arcs<'c>(choices: &'c Choices) -> impl Iterator<Item = (usize, usize, usize)> + 'c {
    let edges = choices.graph.edges().iter().enumerate();
    edges.filter(|&(edge, _)| choices.status(edge) == Status::Free).flat_map(|(number, edge)| {
        let [a, b] = edge.ends;
        [(2 * number, 2 * a, 2 * b + 1), (2 * number + 1, 2 * b, 2 * a + 1)]
    })
}

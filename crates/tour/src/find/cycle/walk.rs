//! Warnsdorff's rule, with Pósa's rotation to escape dead ends.
//!
//! When the path `a b c d e` is stuck and `e` is a move from `b`, the path `a b e d c` covers the
//! same vertices and ends elsewhere. Random rotations would take long to cross a large board, so
//! they are drawn towards the nearest vertex from which the path could go on.

use rand::Rng;

use super::Problem;
use super::choices::{Choices, Status};
use super::path::Path;
use crate::Unsettled;
use crate::find::Random;
use crate::find::budget::Budget;

const AIMLESS_ROTATIONS: usize = 40;
const ROTATIONS_PER_MOVE_OF_DISTANCE: usize = 30;
const SHUFFLING_ROTATIONS_PER_VERTEX: usize = 30;
const FAR: u32 = u32::MAX;

/// One attempt at a cycle through the taken edges. It is abandoned after a share of `turn` steps
/// without progress.
pub(super) fn walk(
    problem: &Problem,
    choices: &Choices,
    turn: u64,
    random: &mut Random,
    budget: &mut Budget,
) -> Result<Option<Vec<usize>>, Unsettled> {
    let size = choices.graph.vertex_count();
    let seed = problem.hub.unwrap_or_else(|| random.random_range(0..size));
    let Some(first) = (seed..size).chain(0..seed).find(|&v| choices.free_count(v) > 0) else {
        return Ok(choices.cycle());
    };
    let mut walk = Walk {
        choices,
        hub: problem.hub,
        random,
        path: Path::new(size, first),
        visited: vec![false; size],
        exits: (0..size).map(|vertex| choices.free_count(vertex)).collect(),
        distance: vec![FAR; size],
        measured: Vec::new(),
    };
    walk.enter(first);
    let mut shuffles = if problem.shuffle { SHUFFLING_ROTATIONS_PER_VERTEX * size } else { 0 };
    loop {
        while walk.extend() {
            budget.spend(1)?;
        }
        while walk.path.is_whole() && shuffles > 0 {
            shuffles -= 1;
            walk.rotate(1.0);
            budget.spend(1)?;
        }
        if !walk.escape(turn / 4, budget)? {
            return Ok(None);
        }
        if walk.path.is_whole() {
            return Ok(Some(walk.path.into_vertices()));
        }
    }
}

struct Walk<'a> {
    choices: &'a Choices<'a>,
    hub: Option<usize>,
    random: &'a mut Random,
    path: Path,
    visited: Vec<bool>,
    /// The free edges from each vertex to unvisited ones.
    exits: Vec<usize>,
    /// Moves from the current aim, for the vertices in `measured`.
    distance: Vec<u32>,
    measured: Vec<usize>,
}

impl Walk<'_> {
    /// Visits `end`, the path's last vertex, and goes on through the rest of its fragment.
    fn enter(&mut self, end: usize) {
        let choices = self.choices;
        self.visit(end);
        for vertex in choices.follow(end, choices.partners(end).first().copied()) {
            self.path.push(vertex);
            self.visit(vertex);
        }
    }

    fn visit(&mut self, vertex: usize) {
        self.visited[vertex] = true;
        self.choices.free_links(vertex).for_each(|(other, _)| self.exits[other] -= 1);
    }

    fn extend(&mut self) -> bool {
        let next = (self.choices.free_links(self.path.last()).map(|(next, _)| next))
            .filter(|&next| !self.visited[next])
            .min_by_key(|&next| (self.exits[next], self.random.random::<u16>()));
        let Some(next) = next else { return false };
        self.path.push(next);
        self.enter(next);
        true
    }

    /// Whether a path that ended at `vertex` could grow, or close once it is whole.
    fn leads_on(&self, vertex: usize) -> bool {
        if !self.path.is_whole() {
            return self.visited[vertex] && self.exits[vertex] > 0;
        }
        let closing = self.choices.graph.edge_between(vertex, self.path.first());
        closing.is_some_and(|edge| self.choices.status(edge) == Status::Free)
    }

    /// Rotates until the path leads on.
    fn escape(&mut self, patience: u64, budget: &mut Budget) -> Result<bool, Unsettled> {
        let deadline = budget.spent().saturating_add(patience);
        while budget.spent() < deadline {
            for aimed in [false, true] {
                let (rotations, uphill) = if aimed {
                    let distance = self.aim();
                    budget.spend(self.measured.len() / 4)?;
                    let uphill = 0.5_f64.powi(self.random.random_range(1..6));
                    (ROTATIONS_PER_MOVE_OF_DISTANCE * (distance + 2), uphill)
                } else {
                    (AIMLESS_ROTATIONS, 1.0)
                };
                for _ in 0..rotations {
                    if self.leads_on(self.path.last()) {
                        return Ok(true);
                    }
                    self.rotate(uphill);
                    budget.spend(1)?;
                }
            }
            // With the hub first, the path closes from any possible end. That is worth keeping.
            if self.hub != Some(self.path.first()) && self.random.random() {
                self.path.reverse();
            }
        }
        Ok(false)
    }

    /// Tries a random rotation. One that leads away from the aim is made with chance `uphill`.
    fn rotate(&mut self, uphill: f64) {
        let (choices, last) = (self.choices, self.path.last());
        let link = self.random.random_range(0..choices.free_count(last));
        if let Some((pivot, _)) = choices.free_links(last).nth(link)
            && self.visited[pivot]
        {
            self.path.rotate_if(pivot, |next| {
                !choices.partners(pivot).contains(&next)
                    && (self.distance[next] <= self.distance[last]
                        || self.random.random_bool(uphill))
            });
        }
    }

    /// Measures distances from the nearest vertex that leads on, and gives the end's. A rotation
    /// moves the end by two moves, so the aim is an even number away.
    fn aim(&mut self) -> usize {
        let last = self.path.last();
        let is_goal =
            |walk: &Self, v: usize| walk.distance[v].is_multiple_of(2) && walk.leads_on(v);
        let goal = self.measure(last, is_goal).unwrap_or(last);
        self.measure(goal, |walk, v| walk.distance[v] > walk.distance[last].saturating_add(2));
        if self.distance[last] == FAR { 0 } else { self.distance[last] as usize }
    }

    /// A breadth-first search, up to the first vertex that is `enough`. The hub is no short cut.
    fn measure(&mut self, from: usize, enough: impl Fn(&Self, usize) -> bool) -> Option<usize> {
        self.measured.drain(..).for_each(|vertex| self.distance[vertex] = FAR);
        self.distance[from] = 0;
        self.measured.push(from);
        let mut done = 0;
        while let Some(&vertex) = self.measured.get(done) {
            done += 1;
            if enough(self, vertex) {
                return Some(vertex);
            }
            for &(next, edge) in self.choices.graph.links(vertex) {
                let usable = self.choices.status(edge) != Status::Dropped && self.hub != Some(next);
                if usable && self.distance[next] == FAR {
                    self.distance[next] = self.distance[vertex] + 1;
                    self.measured.push(next);
                }
            }
        }
        None
    }
}

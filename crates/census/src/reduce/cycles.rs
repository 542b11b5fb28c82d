//! How tours of every kind correspond to the cycles that the engines count.

use knights_board::MoveGraph;
use num_bigint::BigUint;

use super::Job;
use crate::model::error::inconsistent;
use crate::{Error, Kind, TourGraph};

impl TourGraph {
    /// The cycles of the graph, with the orders in which a sweep might take it.
    pub(super) fn cycles(&self) -> Job {
        Job {
            label: "closed tours".to_owned(),
            graph: self.graph.clone(),
            orders: self.source.orders(&self.graph),
            crossing_free: self
                .source
                .moves()
                .map_or_else(|| self.graph.is_planar(), MoveGraph::is_crossing_free),
            modulus: self.working_modulus(),
            ..Job::default()
        }
    }

    /// The modulus of the jobs. Burnside's lemma divides, and so needs exact counts.
    pub(super) fn working_modulus(&self) -> Option<u32> {
        self.modulus.filter(|_| !self.distinct)
    }

    pub(crate) fn fixed_ends(&self) -> Vec<usize> {
        self.from.into_iter().chain(self.to).collect()
    }

    /// Whether each cycle of the jobs stands for a tour and for its reverse.
    pub(crate) fn is_reversible(&self) -> bool {
        let ends_that_orient = if self.kind == Kind::Closed { 2 } else { 1 };
        self.fixed_ends().len() < ends_that_orient
            && self.graph.vertex_count() > 1
            && !self.is_counted_as_asked()
    }

    pub(crate) fn directed(&self, undirected: &BigUint, directed: bool) -> BigUint {
        undirected << u8::from(directed && self.is_reversible())
    }

    /// A cycle's edges as a tour with the ends asked for. If that leaves the direction free, `reversed`
    /// chooses it; an undirected tour is always written the same way.
    pub(crate) fn walk(&self, job: &Job, cycle: &[usize], reversed: Option<bool>) -> Vec<usize> {
        let mut beside = vec![Vec::with_capacity(2); job.graph.vertex_count()];
        for [a, b] in cycle.iter().map(|&edge| job.graph.edges()[edge].ends) {
            beside[a].push(b);
            beside[b].push(a);
        }
        let root = job.hub.or(self.from).or(self.to).unwrap_or(0);
        let [low, high] =
            [beside[root][0].min(beside[root][1]), beside[root][0].max(beside[root][1])];
        let backwards = match (self.is_reversible(), self.to) {
            (true, _) => reversed == Some(true),
            (false, Some(to)) => to == low,
            (false, None) => self.from == Some(high),
        };
        let (mut tour, mut next) = (vec![root], if backwards { high } else { low });
        while next != root {
            let before = tour[tour.len() - 1];
            tour.push(next);
            next = beside[next][0] + beside[next][1] - before;
        }
        if job.hub.is_some() {
            tour.remove(0);
        } else if self.from.is_none() && self.to.is_some() {
            tour.rotate_left(1);
        }
        tour
    }

    /// The ways to open a closed tour of `squares` squares by leaving out a move, at `end` if
    /// there is one. A required move must stay.
    pub(crate) fn cuts(&self, squares: usize, end: Option<usize>) -> usize {
        match end {
            Some(end) => 2usize.saturating_sub(self.required_at(end)),
            None => {
                squares.saturating_sub(self.graph.edges().iter().filter(|e| e.required).count())
            }
        }
    }
}

/// The open tours that remain without those made by cutting a closed one.
pub(crate) fn less_closable(
    open: &BigUint,
    closed: &BigUint,
    cuts: usize,
    modulus: Option<u32>,
) -> Result<BigUint, Error> {
    let closable = closed * cuts;
    if let Some(modulus) = modulus {
        return Ok((open + modulus - closable % modulus) % modulus);
    }
    (closable <= *open)
        .then(|| open - closable)
        .ok_or_else(|| inconsistent("more tours could close than there are"))
}

pub(super) fn residue(count: BigUint, modulus: Option<u32>) -> BigUint {
    modulus.into_iter().fold(count, |count, modulus| count % modulus)
}

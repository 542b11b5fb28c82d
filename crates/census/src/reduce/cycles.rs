//! How tours of every kind correspond to the cycles that the engines count.

use knights_frontier::Problem;
use num_bigint::BigUint;

use crate::reduce::job::inconsistent;
use crate::{Error, Kind, TourGraph};

impl TourGraph {
    /// The cycles of the graph, with the orders in which a sweep might take it.
    pub(crate) fn problem(&self) -> Problem {
        let mut problem = Problem::new(self.graph.clone());
        problem.orders = self.moves.sweep_orders();
        problem.crossing_free = self.moves.is_crossing_free();
        problem
    }

    pub(crate) fn fixed_ends(&self) -> Vec<usize> {
        self.from.into_iter().chain(self.to).collect()
    }

    /// Whether the reverse of a tour that is asked for is another such tour.
    pub(crate) fn is_reversible(&self) -> bool {
        let ends_that_orient = if self.kind == Kind::Closed { 2 } else { 1 };
        self.fixed_ends().len() < ends_that_orient && self.graph.vertex_count() > 1
    }

    pub(crate) fn directed(&self, undirected: &BigUint, directed: bool) -> BigUint {
        undirected << u8::from(directed && self.is_reversible())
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
) -> Result<BigUint, Error> {
    let closable = closed * cuts;
    (closable <= *open)
        .then(|| open - closable)
        .ok_or_else(|| inconsistent("more tours could close than there are"))
}

/// Turns a problem's cycles into its paths that have the `fixed` ends, and others among the `free`.
pub(crate) fn with_hub(mut problem: Problem, fixed: &[usize], free: &[usize]) -> Problem {
    let free = free.iter().filter(|end| fixed.len() < 2 && !fixed.contains(end));
    let hub = problem.graph.add_hub(fixed.iter().chain(free).copied(), fixed);
    problem.symmetries.retain(|images| fixed.iter().all(|&end| fixed.contains(&images[end])));
    problem.symmetries.iter_mut().for_each(|images| images.push(hub));
    problem.hub = Some(hub);
    problem
}

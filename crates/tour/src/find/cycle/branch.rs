//! The exhaustive search: take an edge, and if that fails, drop it.

use knights_board::Graph;
use rand::Rng;

use super::choices::{Choices, Conflict};
use super::cut;
use super::matching::Matching;
use crate::Unsettled;
use crate::find::Random;
use crate::find::budget::Budget;

pub(super) struct Brancher {
    matching: Matching,
    /// How often a choice at each vertex has failed. Restarts go to the trouble first, so a
    /// hopeless corner is not refuted anew for each way of filling the rest of the board.
    failures: Vec<u64>,
}

impl Brancher {
    pub(super) fn new(graph: &Graph) -> Brancher {
        Brancher { matching: Matching::new(graph), failures: vec![1; graph.vertex_count()] }
    }

    /// Draws the conclusions that take a look at the whole graph.
    pub(super) fn prune(
        &mut self,
        choices: &mut Choices,
        budget: &mut Budget,
    ) -> Result<Result<(), Conflict>, Unsettled> {
        budget.spend(choices.graph.edges().len() / 4 + 1)?;
        Ok(self.matching.filter(choices, budget)?.and_then(|()| cut::check(choices)))
    }

    /// The first accepted cycle that extends the choices; `None` proves that there is none.
    pub(super) fn search<T>(
        &mut self,
        choices: &mut Choices,
        accept: &dyn Fn(&[usize]) -> Option<T>,
        random: &mut Random,
        budget: &mut Budget,
    ) -> Result<Option<T>, Unsettled> {
        let mut guesses = Vec::new();
        loop {
            let mut next = self.pick(choices, random).map(|edge| (edge, true));
            if next.is_none()
                && let Some(result) = choices.cycle().and_then(|cycle| accept(&cycle))
            {
                return Ok(Some(result));
            }
            loop {
                if let Some((edge, take)) = next {
                    if take {
                        guesses.push((edge, choices.checkpoint()));
                    }
                    budget.spend(4)?;
                    if choices.decide(edge, take).is_ok() && self.prune(choices, budget)?.is_ok() {
                        break;
                    }
                    choices.graph.edges()[edge].ends.iter().for_each(|&v| self.failures[v] += 1);
                }
                let Some((edge, checkpoint)) = guesses.pop() else { return Ok(None) };
                choices.undo_to(checkpoint);
                next = Some((edge, false));
            }
        }
    }

    /// At the most constrained vertex, the edge to the neighbour with the fewest exits.
    fn pick(&self, choices: &Choices, random: &mut Random) -> Option<usize> {
        let size = choices.graph.vertex_count();
        let ways = |vertex| {
            let free = choices.free_count(vertex) as u128;
            if choices.partners(vertex).is_empty() { free * (free - 1) / 2 } else { free }
        };
        let weighted = |a, b: usize| ways(a) * u128::from(self.failures[b]);
        let offset = random.random_range(0..size);
        let vertex = (offset..size)
            .chain(0..offset)
            .filter(|&vertex| choices.free_count(vertex) > 0)
            .min_by(|&a, &b| weighted(a, b).cmp(&weighted(b, a)))?;
        let links = choices.free_links(vertex);
        links.min_by_key(|&(other, _)| (ways(other), random.random::<u8>())).map(|(_, edge)| edge)
    }
}

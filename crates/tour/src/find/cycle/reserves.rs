//! The two searches for hard graphs: [`thin`] for small treewidth, and [`Learner`] for the rest.
//!
//! Both take a while to set up, and both give just one cycle. So they start late, and retire if
//! the caller turns that cycle down.

use super::Answer;
use super::choices::Choices;
use super::learn::Learner;
use super::remainder::Remainder;
use super::thin::{self, Outcome};
use crate::Unsettled;
use crate::find::Random;
use crate::find::budget::Budget;

/// Past this, they would need more memory than a search is thought to.
pub(super) const MOST_EDGES: usize = 1 << 19;
/// Each gets this many of the walk's turns. On a hard graph they are the better hope.
const TURNS: u64 = 8;

pub(super) struct Reserves<'r> {
    remainder: &'r Remainder,
    /// `None` once they have retired.
    learner: Option<Learner<'r>>,
    random: Random,
}

impl<'r> Reserves<'r> {
    pub(super) fn new(remainder: &'r Remainder, mut random: Random) -> Reserves<'r> {
        Reserves { remainder, learner: Some(Learner::new(&remainder.graph, &mut random)), random }
    }

    /// `None` if the turn settles nothing.
    pub(super) fn take_turn<T>(
        &mut self,
        turn: u64,
        choices: &mut Choices,
        accept: &dyn Fn(&[usize]) -> Option<T>,
        budget: &mut Budget,
    ) -> Result<Option<Answer<T>>, Unsettled> {
        let Reserves { remainder, learner: Some(learner), random } = self else { return Ok(None) };
        let steps = turn.saturating_mul(TURNS);
        let merge = |budget: &mut Budget| thin::settle(&remainder.graph, random, budget);
        let settled = match budget.within(steps, merge)? {
            Some(Outcome::Settled(edges)) => Some(edges),
            Some(Outcome::TooWide) | None => budget.within(steps, |it| learner.search(it))?,
        };
        Ok(match settled {
            None => None,
            Some(None) => Some(Answer::Exhausted),
            Some(Some(edges)) => {
                self.learner = None;
                let cycle = self.remainder.whole_cycle(&edges, choices);
                cycle.and_then(|cycle| accept(&cycle)).map(Answer::Found)
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use knights_board::text::graph::NamedGraph;
    use knights_board::{Graph, Unwatched};
    use knights_census::{Census, Options, Question};
    use rand::seq::SliceRandom;
    use rand::{Rng, SeedableRng};

    use super::*;

    /// A few random matchings, which leave the graph near the border between having cycles and not.
    fn sparse_graph(random: &mut Random) -> Graph {
        let size = 2 * random.random_range(3..13);
        let (mut graph, mut vertices) = (Graph::new(size), Vec::from_iter(0..size));
        for _ in 0..random.random_range(3..5) {
            vertices.shuffle(random);
            for pair in vertices.chunks(2) {
                if graph.edge_between(pair[0], pair[1]).is_none() {
                    let edge = graph.add_edge(pair[0], pair[1]);
                    if random.random_ratio(1, 12) {
                        graph.require(edge);
                    }
                }
            }
        }
        graph
    }

    fn has_cycles(graph: &Graph) -> bool {
        let (names, edges) = ((0..graph.vertex_count()).map(|at| at.to_string()), graph.edges());
        let mut named =
            NamedGraph::new(names.collect(), edges.iter().map(|it| it.ends).collect(), false);
        named.required.extend((0..edges.len()).filter(|&edge| edges[edge].required));
        let question = Question::on(named).closed(true);
        Census::new(&Options::default(), &Unwatched).count(&question).unwrap().count.bits() > 0
    }

    #[test]
    fn both_agree_with_the_exact_count() {
        let mut verdicts = [0; 2];
        for seed in 0..1500 {
            let random = &mut Random::seed_from_u64(seed);
            let budget = &mut Budget::new(None, &Unwatched);
            let graph = sparse_graph(random);
            let mut choices = Choices::new(&graph, &[]);
            if choices.start().is_err() || choices.cycle().is_some() {
                continue;
            }
            let (remainder, exists) = (Remainder::new(&choices), has_cycles(&graph));
            let Ok(Outcome::Settled(merged)) = thin::settle(&remainder.graph, random, budget)
            else {
                panic!("graph {seed} is too wide");
            };
            let learnt = Learner::new(&remainder.graph, random).search(budget).unwrap();
            for edges in [merged, learnt] {
                let cycle = edges.map(|edges| remainder.whole_cycle(&edges, &mut choices).unwrap());
                assert_eq!(cycle.is_some(), exists, "graph {seed}");
            }
            verdicts[usize::from(exists)] += 1;
        }
        assert!(verdicts.iter().all(|&graphs| graphs > 20), "{verdicts:?}");
    }

    /// The generalised Petersen graph GP(n, 2) has a cycle unless n is 5 modulo 6 (Robertson).
    #[test]
    fn both_know_the_generalised_petersen_graphs() {
        for n in 5..36 {
            let mut graph = Graph::new(2 * n);
            for at in 0..n {
                for [a, b] in [[at, (at + 1) % n], [at, n + at], [n + at, n + (at + 2) % n]] {
                    graph.add_edge(a, b);
                }
            }
            let random = &mut Random::seed_from_u64(0);
            let budget = &mut Budget::new(None, &Unwatched);
            let Ok(Outcome::Settled(merged)) = thin::settle(&graph, random, budget) else {
                panic!("GP({n}, 2) is too wide");
            };
            let learnt = Learner::new(&graph, random).search(budget).unwrap();
            assert_eq!([merged.is_some(), learnt.is_some()], [n % 6 != 5; 2], "GP({n}, 2)");
        }
    }
}

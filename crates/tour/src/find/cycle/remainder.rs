//! What is left to decide, as a smaller graph: each fragment shrinks to one required edge.

use knights_board::Graph;

use super::choices::{Choices, Status};

pub(super) struct Remainder {
    pub(super) graph: Graph,
    /// The free edges come first, and these are their numbers in the whole graph.
    origins: Vec<usize>,
}

impl Remainder {
    pub(super) fn new(choices: &Choices) -> Remainder {
        let mut graph = Graph::new(0);
        let numbers: Vec<Option<usize>> = (0..choices.graph.vertex_count())
            .map(|vertex| (choices.partners(vertex).len() < 2).then(|| graph.add_vertex()))
            .collect();
        let mut add = |ends: [usize; 2]| {
            let [a, b] = ends.map(|end| numbers[end].expect("the vertex lacks an edge"));
            graph.add_edge(a, b)
        };
        let edges = choices.graph.edges();
        let origins: Vec<usize> =
            (0..edges.len()).filter(|&edge| choices.status(edge) == Status::Free).collect();
        for &edge in &origins {
            add(edges[edge].ends);
        }
        let fragments: Vec<usize> = (0..numbers.len())
            .filter(|&end| choices.partners(end).len() == 1 && end < choices.mate(end))
            .map(|end| add([end, choices.mate(end)]))
            .collect();
        fragments.into_iter().for_each(|edge| graph.require(edge));
        Remainder { graph, origins }
    }

    /// The whole cycle that the edges of a cycle of this graph stand for, unless it has the
    /// landmarks out of order. The choices are left as they were.
    pub(super) fn whole_cycle(&self, edges: &[usize], choices: &mut Choices) -> Option<Vec<usize>> {
        let checkpoint = choices.checkpoint();
        let mut origins = edges.iter().filter_map(|&edge| self.origins.get(edge));
        let taken = origins.try_for_each(|&edge| choices.decide(edge, true));
        let cycle = taken.ok().and_then(|()| choices.cycle());
        choices.undo_to(checkpoint);
        cycle
    }
}

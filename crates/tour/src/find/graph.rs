//! One Hamiltonian path or cycle of a graph that comes from no board.

use knights_board::{Graph, Watcher};
use knights_census::{Census, GraphQuestion, Kind, Options};
use rand::SeedableRng;

use super::budget::Budget;
use super::{Random, cycle, narrow, search};
use crate::{Unsettled, Verdict};

/// On larger graphs, planning a count would take the time of the search.
const MOST_COUNTED_VERTICES: usize = 1000;

/// Asks for one of the tours that a [`GraphQuestion`] counts: of its kind, between its ends and
/// through its required edges.
///
/// ```
/// use knights_board::{Graph, Unwatched};
/// use knights_census::GraphQuestion;
/// use knights_tour::GraphRequest;
///
/// let mut path = Graph::new(3);
/// path.add_edge(0, 2);
/// path.add_edge(2, 1);
/// let mut question = GraphQuestion::new(path, ["a", "b", "c"].map(String::from).into());
/// question.from = Some(1);
/// let verdict = GraphRequest::new(&question).try_find(&Unwatched)?;
/// assert_eq!(verdict.into_tour(), Some(vec![1, 2, 0]));
/// # Ok::<(), knights_tour::Unsettled>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct GraphRequest<'a> {
    question: &'a GraphQuestion,
    seed: Option<u64>,
    effort: Option<u64>,
}

impl<'a> GraphRequest<'a> {
    /// Asks for any such tour.
    pub fn new(question: &'a GraphQuestion) -> GraphRequest<'a> {
        GraphRequest { question, seed: None, effort: None }
    }

    /// As [`Request::seed`](crate::Request::seed).
    pub fn seed(self, seed: u64) -> GraphRequest<'a> {
        GraphRequest { seed: Some(seed), ..self }
    }

    /// As [`Request::effort`](crate::Request::effort).
    pub fn effort(self, steps: u64) -> GraphRequest<'a> {
        GraphRequest { effort: Some(steps), ..self }
    }

    /// Finds a tour, as its vertices in order, or proves that there is none.
    pub fn try_find(&self, watcher: &dyn Watcher) -> Result<Verdict<Vec<usize>>, Unsettled> {
        let &GraphQuestion { ref graph, kind, from, to, .. } = self.question;
        let size = graph.vertex_count();
        let fixed: Vec<usize> = from.into_iter().chain(to).collect();
        if let Some(end) = fixed.iter().find(|&&end| end >= size) {
            return Ok(Verdict::Impossible { reason: format!("the graph has no vertex {end}") });
        }
        if let Some(halved) = self.question.halved() {
            if let Some(reason) = self.question.obstacle() {
                return Ok(Verdict::Impossible { reason });
            }
            return Ok(match (GraphRequest { question: &halved, ..*self }).try_find(watcher)? {
                Verdict::Found { tour, reason } => {
                    Verdict::Found { tour: self.question.whole_tour(&tour), reason }
                }
                other => other,
            });
        }
        super::check_memory(super::graph_bytes(size, graph.edges().len()))?;
        let mut question = self.question.clone();
        question.graph = self.simple_graph();
        if let Some(reason) = question.obstacle() {
            return Ok(Verdict::Impossible { reason });
        }
        if size == 1 {
            let reason = "the only vertex is a tour by itself".to_owned();
            return Ok(Verdict::Found { tour: vec![0], reason });
        }
        let problem = search::problem(&question.graph, kind == Kind::Closed, &fixed, self.seed);
        let accept =
            |cycle: &[usize]| self.oriented(cycle::without_hub(cycle, problem.hub).collect());
        let seed = self.seed.unwrap_or(0);
        let random = &mut Random::seed_from_u64(seed);
        let mut search = |budget: &mut Budget| {
            let answer = cycle::solve(&problem, &accept, random, budget)?;
            Ok(search::verdict(answer, |vertex| (vertex < size).then(|| question.name(vertex))))
        };
        let count = |seconds, watcher: &dyn Watcher| {
            let draw =
                |options: &Options| Census::new(options, watcher).sample_graph(&question, 1, seed);
            narrow::draw_one(seconds, draw, |tour| self.oriented(tour))
        };
        let budget = &mut Budget::new(self.effort, watcher);
        match size <= MOST_COUNTED_VERTICES {
            true => narrow::take_turns(size, budget, search, count),
            false => search(budget),
        }
    }

    /// The graph with one edge for any parallel ones. A closed tour requires the edge between its ends.
    fn simple_graph(&self) -> Graph {
        let GraphQuestion { graph, kind, from, to, .. } = self.question;
        let closing =
            from.zip(*to).filter(|_| *kind == Kind::Closed).map(|(a, b)| [a.min(b), a.max(b)]);
        let mut simple = Graph::new(graph.vertex_count());
        for edge in graph.edges() {
            let [a, b] = edge.ends;
            let kept = simple.edge_between(a, b).unwrap_or_else(|| simple.add_edge(a, b));
            if edge.required || Some(edge.ends) == closing {
                simple.require(kept);
            }
        }
        simple
    }

    /// Numbers a path or cycle from an end and in a direction that fit.
    fn oriented(&self, mut path: Vec<usize>) -> Option<Vec<usize>> {
        let &GraphQuestion { ref graph, kind, from, to, .. } = self.question;
        for _ in 0..2 {
            let place = |wanted| path.iter().position(|&vertex| Some(vertex) == wanted);
            let start = place(from).or(place(to).map(|last| last + 1));
            path.rotate_left(start.filter(|_| kind == Kind::Closed).unwrap_or(0));
            let [first, last] = [path[0], path[path.len() - 1]];
            if from.is_none_or(|from| from == first) && to.is_none_or(|to| to == last) {
                return (kind != Kind::StrictlyOpen || !graph.could_close(first, last))
                    .then_some(path);
            }
            path.reverse();
        }
        None
    }
}

//! Directed graphs. Each vertex becomes two halves with a required edge between them, one where its
//! arcs arrive and one where they leave, and each arc an edge from one half to another. A tour of
//! that undirected graph meets the two kinds by turns, so it is one tour that follows the arcs.
//!
//! Vertex `v` has the halves `2v` and `2v + 1`, so the arc from 0 to 1 is the edge from 1 to 2.

use std::collections::BTreeSet;

use knights_board::Graph;

use super::graph_question::Arcs;
use super::source::Source;
use crate::{Breakdown, Error, GraphQuestion, GraphReport, Kind};

impl GraphQuestion {
    /// Asks for all paths that follow these arcs, each from its first vertex to its second. Loops
    /// are left out. The field `graph` then has only the vertices.
    ///
    /// # Panics
    /// If an end of an arc has no name.
    pub fn of_arcs(
        arcs: impl IntoIterator<Item = [usize; 2]>,
        names: Vec<String>,
    ) -> GraphQuestion {
        let arcs: Arcs = arcs.into_iter().filter(|[a, b]| a != b).map(|arc| (arc, false)).collect();
        assert!(arcs.keys().flatten().all(|&end| end < names.len()), "an arc's end is no vertex");
        GraphQuestion { arcs: Some(arcs), ..GraphQuestion::new(Graph::new(names.len()), names) }
    }

    /// The number of allowed arcs, if the graph is directed.
    pub fn arc_count(&self) -> Option<usize> {
        self.arcs.as_ref().map(Arcs::len)
    }

    /// Whether an edge or an arc leads from the last vertex of a tour back to its first.
    pub fn could_close(&self, tour: &[usize]) -> bool {
        let [first, last] = [tour[0], tour[tour.len() - 1]];
        match &self.arcs {
            Some(arcs) => arcs.contains_key(&[last, first]),
            None => self.graph.could_close(first, last),
        }
    }

    /// The undirected question that has the same tours, if this one is about arcs.
    /// [`GraphQuestion::whole_tour`] turns its tours into those of this one.
    pub fn halved(&self) -> Option<GraphQuestion> {
        let arcs = self.arcs.as_ref()?;
        let mut graph = Graph::new(2 * self.vertices());
        let inner = (0..self.vertices()).map(|vertex| ([2 * vertex, 2 * vertex + 1], true));
        let outer = arcs.iter().map(|(&[a, b], &required)| ([2 * a + 1, 2 * b], required));
        for ([a, b], required) in inner.chain(outer) {
            let edge = graph.add_edge(a, b);
            if required {
                graph.require(edge);
            }
        }
        let halves = |name| [format!("the way into {name}"), format!("the way out of {name}")];
        let names = (0..self.vertices()).flat_map(|vertex| halves(self.name(vertex))).collect();
        let source = Source::Given { names, orders: Vec::new(), generators: Vec::new() };
        let &GraphQuestion { kind, by_start, breakdown, modulus, .. } = self;
        // The halves of one vertex are joined, but it cannot both begin and end a cycle.
        let is_absurd = kind == Kind::Closed && self.from.is_some() && self.from == self.to;
        Some(GraphQuestion {
            kind,
            by_start,
            breakdown,
            modulus,
            directed: Some(false),
            from: self.from.map(|vertex| 2 * vertex),
            to: self.to.map(|vertex| 2 * vertex + usize::from(!is_absurd)),
            is_halved: true,
            ..GraphQuestion::of(graph, source)
        })
    }

    /// The tour along the arcs that a tour of [`GraphQuestion::halved`] stands for.
    pub fn whole_tour(&self, halves: &[usize]) -> Vec<usize> {
        let mut tour: Vec<usize> = halves.iter().step_by(2).map(|half| half / 2).collect();
        // A cycle may be written from the middle of a vertex.
        if halves[0].is_multiple_of(2) != (halves[0] / 2 == halves[1] / 2) {
            tour.reverse();
        }
        if self.kind == Kind::Closed {
            let place = |wanted| tour.iter().position(|&vertex| Some(vertex) == wanted);
            let start = place(self.from).or(place(self.to).map(|last| last + 1)).or(place(Some(0)));
            tour.rotate_left(start.unwrap_or(0));
        }
        tour
    }

    pub(super) fn check_arcs(&self) -> Result<(), Error> {
        let problem = match self.arcs {
            Some(_) if self.directed == Some(false) => {
                "tours follow the arcs, so a tour and its reverse cannot count as one"
            }
            Some(_) if self.distinct => {
                "the tours of a directed graph are not counted up to symmetry"
            }
            Some(_) if !self.graph.edges().is_empty() => "a directed graph has arcs, and no edges",
            _ => return Ok(()),
        };
        Err(Error::Invalid(problem.to_owned()))
    }

    /// [`GraphQuestion::obstacle`] for arcs, in their own terms where that is possible.
    pub(super) fn arc_obstacle(&self) -> Option<String> {
        let (arcs, is_closed) = (self.arcs.as_ref()?, self.kind == Kind::Closed);
        let stranded = |side: usize, end: Option<usize>| {
            let served: BTreeSet<usize> = arcs.keys().map(|arc| arc[side]).collect();
            let is_stranded =
                |vertex: &usize| !served.contains(vertex) && (is_closed || Some(*vertex) != end);
            let spare = usize::from(!is_closed && end.is_none());
            (0..self.vertices()).filter(is_stranded).nth(spare).map(|vertex| self.name(vertex))
        };
        let but = |end| {
            if is_closed {
                String::new()
            } else {
                format!(", and another vertex must be the {end}")
            }
        };
        (stranded(1, self.from).map(|name| format!("no arc leads to {name}{}", but("first"))))
            .or_else(|| {
                stranded(0, self.to).map(|name| format!("no arc leaves {name}{}", but("last")))
            })
            .or_else(|| self.halved()?.obstacle())
    }

    /// The report on the arcs, given that on this question about their halves.
    pub(crate) fn whole_report(&self, mut report: GraphReport) -> GraphReport {
        let from_vertex = |into: &_| match self.kind {
            Kind::Closed => report.count.clone(),
            _ => Clone::clone(into),
        };
        let by_start =
            report.by_start.as_ref().map(|all| all.iter().step_by(2).map(from_vertex).collect());
        if let Some(pairs) = &mut report.pairs {
            let is_by_move = self.breakdown == Some(Breakdown::Moves);
            pairs.retain(|([a, b], _)| a / 2 != b / 2);
            for (ends, _) in pairs.iter_mut() {
                // An arc begins at a way out, and a tour at a way in.
                if ends[0].is_multiple_of(2) == is_by_move {
                    ends.reverse();
                }
                *ends = ends.map(|half| half / 2);
            }
            pairs.sort_unstable();
        }
        GraphReport { by_start, ..report }
    }
}

use std::collections::HashSet;

use knights_board::Graph;

use super::question::check_squares;
use super::source::Source;
use crate::{Error, Kind};

/// Which Hamiltonian paths or cycles of a graph are meant. Every [`Question`](crate::Question)
/// about a board is answered as one of these, and the fields of the same name mean the same.
///
/// ```
/// use knights_board::{Graph, Unwatched};
/// use knights_census::{Census, GraphQuestion, Kind, Options};
///
/// let mut complete = Graph::new(4);
/// for [a, b] in [[0, 1], [0, 2], [0, 3], [1, 2], [1, 3], [2, 3]] {
///     complete.add_edge(a, b);
/// }
/// let mut question = GraphQuestion::new(complete, ["a", "b", "c", "d"].map(String::from).into());
/// question.kind = Kind::Closed;
/// let report = Census::new(&Options::default(), &Unwatched).count_graph(&question)?;
/// assert_eq!(report.count, 3u8.into());
/// # Ok::<(), knights_census::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct GraphQuestion {
    /// The allowed edges, with the required ones marked. No two may be parallel.
    pub graph: Graph,
    /// Open or closed.
    pub kind: Kind,
    /// Whether a tour and its reverse are two. Unless told, open tours are and closed ones are not.
    pub directed: Option<bool>,
    /// The first vertex.
    pub from: Option<usize>,
    /// The last vertex.
    pub to: Option<usize>,
    /// Whether to count up to reversal and the symmetries that were given.
    pub distinct: bool,
    /// Whether to give the directed count from each vertex too.
    pub by_start: bool,
    pub(crate) source: Source,
}

impl GraphQuestion {
    /// Asks for all directed paths through a graph whose vertices have these names.
    pub fn new(graph: Graph, names: Vec<String>) -> GraphQuestion {
        GraphQuestion::of(
            graph,
            Source::Given { names, orders: Vec::new(), generators: Vec::new() },
        )
    }

    pub(super) fn of(graph: Graph, source: Source) -> GraphQuestion {
        GraphQuestion {
            graph,
            kind: Kind::Open,
            directed: None,
            from: None,
            to: None,
            distinct: false,
            by_start: false,
            source,
        }
    }

    /// Suggests an order of all the vertices that keeps a sweep's frontier narrow.
    pub fn add_order(&mut self, order: Vec<usize>) {
        if let Source::Given { orders, .. } = &mut self.source {
            orders.push(order);
        }
    }

    /// Adds a generator of the graph's symmetries, which sends each vertex `v` to `images[v]`.
    /// Symmetries that do not keep the allowed and required edges go unused.
    pub fn add_symmetry(&mut self, images: Vec<usize>) {
        if let Source::Given { generators, .. } = &mut self.source {
            generators.push(images);
        }
    }

    /// The group that those generate, as [`GraphReport::fixed`](crate::GraphReport) numbers it.
    pub fn symmetries(&self) -> Result<Vec<Vec<usize>>, Error> {
        self.checked(usize::MAX)?.source.group()
    }

    /// A vertex's name.
    pub fn name(&self, vertex: usize) -> String {
        self.source.name(vertex)
    }

    /// Whether a tour and its reverse count as two.
    pub fn is_directed(&self) -> bool {
        self.directed.unwrap_or(self.kind != Kind::Closed && !self.distinct)
    }

    pub(crate) fn vertices(&self) -> usize {
        self.graph.vertex_count()
    }

    /// This question ready for work, if it makes sense and has at most `limit` vertices. A closed
    /// tour with both ends given requires the edge between them.
    pub(crate) fn checked(&self, limit: usize) -> Result<GraphQuestion, Error> {
        check_squares(self.vertices(), limit)?;
        if let Some(fault) = self.fault() {
            return Err(Error::Invalid(fault.to_owned()));
        }
        let mut question = self.clone();
        if let (Kind::Closed, Some(from), Some(to)) = (self.kind, self.from, self.to) {
            self.graph.edge_between(from, to).inspect(|&edge| question.graph.require(edge));
        }
        Ok(question)
    }

    fn fault(&self) -> Option<&'static str> {
        let Source::Given { names, orders, generators } = &self.source else { return None };
        let is_permutation = |list: &Vec<usize>| {
            let mut sorted = list.clone();
            sorted.sort_unstable();
            sorted.into_iter().eq(0..self.vertices())
        };
        let mut pairs = HashSet::new();
        if names.len() != self.vertices()
            || HashSet::<&String>::from_iter(names).len() < names.len()
        {
            Some("each vertex needs a name of its own")
        } else if !self.graph.edges().iter().all(|edge| pairs.insert(edge.ends)) {
            Some("two edges join the same vertices")
        } else if self.from.max(self.to).is_some_and(|end| end >= self.vertices()) {
            Some("an end is no vertex of the graph")
        } else if !orders.iter().chain(generators).all(is_permutation) {
            Some("an order or a symmetry must list each vertex once")
        } else if self.distinct && self.is_directed() {
            Some("distinct tours are taken up to reversal, so not directed")
        } else {
            None
        }
    }
}

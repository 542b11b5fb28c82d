use std::collections::HashSet;

use knights_board::{Graph, Motion};

use super::question::check_squares;
use super::source::{Images, Source};
use crate::{Breakdown, Direction, Error, Kind, Statement};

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
    /// Whether to count up to the symmetries that were given.
    pub distinct: bool,
    /// Whether to give the directed count from each vertex too.
    pub by_start: bool,
    /// For a count: the pairs of vertices to break it down by.
    pub breakdown: Option<Breakdown>,
    /// For a count: the number, from 2 to 2^31, modulo which it is wanted.
    pub modulus: Option<u32>,
    pub(crate) source: Source,
    pub(crate) invariance: Option<Invariance>,
    /// The edges that were taken out of the graph.
    pub(crate) forbidden: Vec<[usize; 2]>,
}

/// The symmetry that every tour must have.
#[derive(Clone, Debug)]
pub(crate) struct Invariance {
    pub(crate) motion: Motion,
    /// None if the board itself lacks it.
    pub(crate) images: Option<Images>,
    pub(crate) direction: Option<Direction>,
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
            breakdown: None,
            modulus: None,
            source,
            invariance: None,
            forbidden: Vec::new(),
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
        self.validated()?.source.group()
    }

    /// A vertex's name.
    pub fn name(&self, vertex: usize) -> String {
        self.source.name(vertex)
    }

    /// The vertex with this name. Spaces within it may be left out.
    pub fn vertex(&self, name: &str) -> Result<usize, Error> {
        let vertices = || 0..self.vertices();
        let bare = |name: &str| name.replace(' ', "");
        let found = (vertices().find(|&vertex| self.name(vertex) == name))
            .or_else(|| vertices().find(|&vertex| bare(&self.name(vertex)) == bare(name)));
        found.ok_or_else(|| {
            let some =
                Vec::from_iter(vertices().take(3).map(|vertex| self.name(vertex))).join(", ");
            Error::Invalid(format!("{name:?} is no vertex of the graph, whose names begin {some}"))
        })
    }

    /// The two vertices of a text such as `3-7`. Their names may have hyphens too.
    pub fn pair(&self, text: &str) -> Result<[usize; 2], Error> {
        let split = |(at, dash): (usize, &str)| {
            Ok([self.vertex(&text[..at])?, self.vertex(&text[at + dash.len()..])?])
        };
        text.match_indices(['-', '–']).map(split).reduce(Result::or).unwrap_or_else(|| {
            Err(Error::Invalid(format!("{text:?} is no edge; join two vertices with a hyphen")))
        })
    }

    /// Makes every tour use the edge between two vertices.
    pub fn require(&mut self, ends: [usize; 2]) -> Result<(), Error> {
        let edge = self.edge(ends)?.ok_or_else(|| self.contradiction(ends))?;
        self.graph.require(edge);
        Ok(())
    }

    /// Takes the edge between two vertices out of the graph.
    pub fn forbid(&mut self, ends: [usize; 2]) -> Result<(), Error> {
        let Some(edge) = self.edge(ends)? else { return Ok(()) };
        let edge = self.graph.edges()[edge];
        if edge.required {
            return Err(self.contradiction(ends));
        }
        self.graph = self.graph.filter_edges(|other| *other != edge);
        self.forbidden.push(edge.ends);
        self.forbidden.sort_unstable();
        Ok(())
    }

    /// The number of an edge, or `None` for one that was forbidden.
    fn edge(&self, [a, b]: [usize; 2]) -> Result<Option<usize>, Error> {
        if a.max(b) >= self.vertices() {
            return Err(Error::Invalid(format!("the graph has no vertex {}", a.max(b))));
        }
        let edge = self.graph.edge_between(a, b);
        if edge.is_none() && !self.forbidden.contains(&[a.min(b), a.max(b)]) {
            return Err(Error::Invalid(format!(
                "{} is no edge of the graph",
                self.edge_name([a, b])
            )));
        }
        Ok(edge)
    }

    fn edge_name(&self, ends: [usize; 2]) -> String {
        ends.map(|end| self.name(end)).join("-")
    }

    fn contradiction(&self, ends: [usize; 2]) -> Error {
        Error::Invalid(format!("{} is both required and forbidden", self.edge_name(ends)))
    }

    /// The conditions on a tour, by name.
    pub fn statement(&self) -> Statement {
        let required = self.graph.edges().iter().filter(|edge| edge.required);
        Statement {
            kind: self.kind,
            directed: self.is_directed(),
            distinct: self.distinct,
            from: self.from.map(|vertex| self.name(vertex)),
            to: self.to.map(|vertex| self.name(vertex)),
            required: required.map(|edge| self.edge_name(edge.ends)).collect(),
            forbidden: self.forbidden.iter().map(|&ends| self.edge_name(ends)).collect(),
            breakdown: self.breakdown,
            modulus: self.modulus,
            ..Statement::default()
        }
    }

    /// This question if it makes sense. A closed tour with both ends given then requires the edge
    /// between them.
    pub fn validated(&self) -> Result<GraphQuestion, Error> {
        self.checked(usize::MAX)
    }

    /// Whether a tour and its reverse count as two.
    pub fn is_directed(&self) -> bool {
        self.directed.unwrap_or(self.kind != Kind::Closed && !self.distinct)
    }

    pub(crate) fn vertices(&self) -> usize {
        self.graph.vertex_count()
    }

    /// Whether only a count can answer it, because it speaks of symmetries.
    pub(crate) fn is_about_symmetry(&self) -> bool {
        self.distinct || self.invariance.is_some()
    }

    /// [`GraphQuestion::validated`], for work on at most `limit` vertices.
    pub(crate) fn checked(&self, limit: usize) -> Result<GraphQuestion, Error> {
        check_squares(self.vertices(), limit)?;
        if let Some(fault) = self.fault() {
            return Err(Error::Invalid(fault.to_owned()));
        }
        self.statement().check_sums(self.by_start)?;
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
        } else {
            None
        }
    }
}

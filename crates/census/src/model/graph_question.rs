use std::cell::OnceCell;
use std::collections::{BTreeMap, HashSet};

use knights_board::text::graph::normal_name;
use knights_board::{Graph, Motion, printable};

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
    /// In place of the edges, if the graph is directed.
    pub(crate) arcs: Option<Arcs>,
    /// Whether it stands for a question about arcs, in whose terms it is answered.
    pub(crate) is_halved: bool,
}

/// The allowed arcs, and whether each is required.
pub(crate) type Arcs = BTreeMap<[usize; 2], bool>;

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
            arcs: None,
            is_halved: false,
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

    /// The vertex with this name, in any Unicode form. It may be typed as it is printed, and spaces
    /// within it may be left out where that leaves no doubt.
    pub fn vertex(&self, name: &str) -> Result<usize, Error> {
        let vertices = || 0..self.vertices();
        let normal = normal_name(name);
        let bare = |name: &str| printable(&normal_name(name)).replace(' ', "");
        let only_like = |wanted: String| {
            let mut alike = vertices().filter(|&vertex| bare(&self.name(vertex)) == wanted);
            alike.next().filter(|_| alike.next().is_none())
        };
        let found = (vertices().find(|&vertex| self.name(vertex) == name))
            .or_else(|| vertices().find(|&vertex| self.name(vertex) == normal))
            .or_else(|| only_like(bare(name)));
        found.ok_or_else(|| {
            let some =
                Vec::from_iter(vertices().take(3).map(|vertex| self.name(vertex))).join(", ");
            let some = printable(&some);
            Error::Invalid(format!("{name:?} is no vertex of the graph, whose names begin {some}"))
        })
    }

    /// The two vertices of a text such as `3-7`. Their names may have hyphens too; where that gives
    /// two readings, quotes or brackets tell them apart: `"a-b"-c`, `[a-b]-c`.
    pub fn pair(&self, text: &str) -> Result<[usize; 2], Error> {
        let end = |name: &str| {
            let within = |[open, close]: [char; 2]| name.strip_prefix(open)?.strip_suffix(close);
            let inner = [['"'; 2], ['\''; 2], ['[', ']']].into_iter().find_map(within);
            self.vertex(name).or_else(|error| inner.map_or(Err(error), |inner| self.vertex(inner)))
        };
        let split =
            |(at, dash): (usize, &str)| Ok([end(&text[..at])?, end(&text[at + dash.len()..])?]);
        let readings: Vec<Result<_, Error>> = text.match_indices(['-', '–']).map(split).collect();
        let is_edge = |&&ends: &&[usize; 2]| self.is_required(ends).is_ok();
        match readings.iter().flatten().filter(is_edge).collect::<Vec<_>>()[..] {
            [&ends] => Ok(ends),
            [&one, &other, ..] => {
                let [one, other] = [one, other].map(self.edge_namer());
                Err(Error::Invalid(format!(
                    "{text:?} could be {one} or {other}; write one of those"
                )))
            }
            [] => readings.into_iter().reduce(Result::or).unwrap_or_else(|| {
                Err(Error::Invalid(format!("{text:?} is no edge; join two vertices with a hyphen")))
            }),
        }
    }

    /// Names pairs of vertices as [`GraphQuestion::pair`] reads them: `a-b`, or `"a-b"-"c"` where
    /// the hyphen could be in another place.
    pub fn edge_namer(&self) -> impl Fn([usize; 2]) -> String + '_ {
        let all = OnceCell::new();
        move |ends| {
            let [a, b] = ends.map(|end| self.name(end));
            let plain = format!("{a}-{b}");
            let names = || (0..self.vertices()).map(|at| self.name(at)).collect::<HashSet<_>>();
            let is_name = |name: &str| all.get_or_init(names).contains(name);
            let is_other_reading = |(at, dash): (usize, &str)| {
                at != a.len() && is_name(&plain[..at]) && is_name(&plain[at + dash.len()..])
            };
            match plain.match_indices(['-', '–']).any(is_other_reading) {
                true => format!("\"{a}\"-\"{b}\""),
                false => plain,
            }
        }
    }

    /// Makes every tour use the edge between two vertices, or the arc from the first to the second.
    pub fn require(&mut self, ends: [usize; 2]) -> Result<(), Error> {
        self.is_required(ends)?.ok_or_else(|| self.contradiction(ends))?;
        if let Some(arcs) = &mut self.arcs {
            arcs.insert(ends, true);
        } else if let Some(edge) = self.graph.edge_between(ends[0], ends[1]) {
            self.graph.require(edge);
        }
        Ok(())
    }

    /// Takes the edge between two vertices out of the graph, or the arc from the first to the second.
    pub fn forbid(&mut self, ends: [usize; 2]) -> Result<(), Error> {
        match self.is_required(ends)? {
            None => return Ok(()),
            Some(true) => return Err(self.contradiction(ends)),
            Some(false) => {}
        }
        let ends = self.as_stored(ends);
        match &mut self.arcs {
            Some(arcs) => drop(arcs.remove(&ends)),
            None => self.graph = self.graph.filter_edges(|edge| edge.ends != ends),
        }
        self.forbidden.push(ends);
        self.forbidden.sort_unstable();
        Ok(())
    }

    fn as_stored(&self, [a, b]: [usize; 2]) -> [usize; 2] {
        if self.arcs.is_some() { [a, b] } else { [a.min(b), a.max(b)] }
    }

    /// Whether an edge or an arc is required, or `None` for one that was forbidden.
    fn is_required(&self, [a, b]: [usize; 2]) -> Result<Option<bool>, Error> {
        if a.max(b) >= self.vertices() {
            return Err(Error::Invalid(format!("the graph has no vertex {}", a.max(b))));
        }
        let (found, noun) = match &self.arcs {
            Some(arcs) => (arcs.get(&[a, b]).copied(), "arc"),
            None => {
                (self.graph.edge_between(a, b).map(|at| self.graph.edges()[at].required), "edge")
            }
        };
        if found.is_none() && !self.forbidden.contains(&self.as_stored([a, b])) {
            let name = self.edge_name([a, b]);
            return Err(Error::Invalid(format!("{name} is no {noun} of the graph")));
        }
        Ok(found)
    }

    /// The ends of each edge or arc, and whether it is required.
    pub(crate) fn links(&self) -> impl Iterator<Item = ([usize; 2], bool)> + '_ {
        let arcs = self.arcs.iter().flatten().map(|(&ends, &required)| (ends, required));
        self.graph.edges().iter().map(|edge| (edge.ends, edge.required)).chain(arcs)
    }

    fn edge_name(&self, ends: [usize; 2]) -> String {
        self.edge_namer()(ends)
    }

    fn contradiction(&self, ends: [usize; 2]) -> Error {
        Error::Invalid(format!("{} is both required and forbidden", self.edge_name(ends)))
    }

    /// The conditions on a tour, by name.
    pub fn statement(&self) -> Statement {
        let required = self.links().filter(|&(_, required)| required);
        let edge_name = self.edge_namer();
        Statement {
            kind: self.kind,
            directed: self.is_directed(),
            distinct: self.distinct,
            follows_arcs: self.arcs.is_some(),
            from: self.from.map(|vertex| self.name(vertex)),
            to: self.to.map(|vertex| self.name(vertex)),
            required: required.map(|(ends, _)| edge_name(ends)).collect(),
            forbidden: self.forbidden.iter().map(|&ends| edge_name(ends)).collect(),
            breakdown: self.breakdown,
            modulus: self.modulus,
            ..Statement::default()
        }
    }

    /// This question if it makes sense. A closed tour with both ends given then requires the edge
    /// between them.
    pub fn validated(&self) -> Result<GraphQuestion, Error> {
        if let Some(fault) = self.fault() {
            return Err(Error::Invalid(fault.to_owned()));
        }
        self.check_arcs()?;
        self.statement().check_sums(self.by_start)?;
        let mut question = self.clone();
        if let (Kind::Closed, Some(from), Some(to)) = (self.kind, self.from, self.to) {
            self.graph.edge_between(from, to).inspect(|&edge| question.graph.require(edge));
        }
        Ok(question)
    }

    /// Whether a tour and its reverse count as two.
    pub fn is_directed(&self) -> bool {
        self.directed.unwrap_or(self.arcs.is_some() || self.kind != Kind::Closed && !self.distinct)
    }

    pub(crate) fn vertices(&self) -> usize {
        self.graph.vertex_count()
    }

    /// Whether only a count can answer it, because it speaks of symmetries.
    pub(crate) fn is_about_symmetry(&self) -> bool {
        self.distinct || self.invariance.is_some()
    }

    /// [`GraphQuestion::validated`] as the engines take it, without arcs, for work on at most
    /// `limit` vertices.
    pub(crate) fn checked(&self, limit: usize) -> Result<GraphQuestion, Error> {
        check_squares(self.vertices(), if self.arcs.is_some() { limit / 2 } else { limit })?;
        let question = self.validated()?;
        question.halved().map_or(Ok(question), |halved| halved.validated())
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

//! A question as the engines take it.

use std::collections::HashSet;

use knights_board::{Graph, MoveGraph, Square, Unwatched, Watcher};

use super::place::squares_of;
use super::question::{check_squares, only};
use super::rules::Rules;
use super::source::Source;
use crate::{Breakdown, Error, Kind, Place, Question};

/// A valid question as an undirected graph, whose Hamiltonian paths or cycles are the tours.
/// Its vertices are the squares in rising order, or where tours follow arcs, two for each square.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TourGraph {
    /// The allowed moves, with the required ones marked. A closed tour with both ends given
    /// requires the move between them.
    pub graph: Graph,
    /// Open or closed.
    pub kind: Kind,
    /// The first vertex, if there is only one that may be.
    pub from: Option<usize>,
    /// Likewise the last vertex.
    pub to: Option<usize>,
    pub(crate) asked: Question,
    pub(crate) source: Source,
    pub(crate) rules: Rules,
    pub(crate) directed: bool,
    pub(crate) distinct: bool,
    pub(crate) by_start: bool,
    pub(crate) breakdown: Option<Breakdown>,
    pub(crate) modulus: Option<u32>,
}

impl Question {
    /// Validates the question and builds its graph. The largest take seconds, unless the watcher
    /// stops them.
    pub fn graph(&self, watcher: &dyn Watcher) -> Result<TourGraph, Error> {
        self.validate()?;
        let source = match &self.place {
            Place::Board(board, piece) => {
                let check = || watcher.check().map_err(Error::from);
                Source::Board(MoveGraph::new_checking(board, piece, check)?.into())
            }
            Place::Graph(graph) if graph.directed => Source::Halves(graph.clone()),
            Place::Graph(graph) => Source::Given(graph.clone()),
        };
        let rules = Rules::new(self, &source);
        let (kind, from, to) = (self.conditions.kind, only(&rules.from), only(&rules.to));
        let mut graph = self.allowed_moves(&source);
        let closing = from.zip(to).filter(|_| kind == Kind::Closed).map(<[usize; 2]>::from);
        for [a, b] in self.required().into_iter().map(|ends| source.edge(ends)).chain(closing) {
            if let Some(edge) = graph.edge_between(a, b) {
                graph.require(edge);
            }
        }
        let &Question { distinct, by_start, breakdown, modulus, .. } = self;
        Ok(TourGraph {
            graph,
            kind,
            from,
            to,
            asked: self.clone(),
            // Of the two ways along a tour of the halves, only one follows the arcs.
            directed: self.is_directed() && !source.is_halved(),
            source,
            rules,
            distinct,
            by_start,
            breakdown,
            modulus,
        })
    }

    fn allowed_moves(&self, source: &Source) -> Graph {
        let mut graph = match source {
            Source::Board(moves) => moves.graph().clone(),
            Source::Given(given) | Source::Halves(given) => {
                let mut graph = source.without_moves();
                for [a, b] in given.edges.iter().map(|&edge| source.edge(squares_of(edge))) {
                    graph.add_edge(a, b);
                }
                graph
            }
        };
        let forbidden = self.conditions.forbidden.iter().map(|&ends| source.edge(ends));
        let forbidden: HashSet<_> = forbidden.map(|[a, b]| [a.min(b), a.max(b)]).collect();
        if !forbidden.is_empty() {
            graph = graph.filter_edges(|edge| !forbidden.contains(&edge.ends));
        }
        graph
    }

    /// [`Question::graph`], if that has at most `limit` vertices.
    pub(crate) fn on_graph(&self, limit: usize) -> Result<TourGraph, Error> {
        check_squares(self.place.square_count(), limit >> u8::from(self.place.has_arcs()))?;
        self.graph(&Unwatched)
    }
}

impl TourGraph {
    /// The question that it stands for.
    pub fn question(&self) -> &Question {
        &self.asked
    }

    /// All the piece's moves, if it comes from a board.
    pub fn moves(&self) -> Option<&MoveGraph> {
        self.source.moves()
    }

    /// A vertex's name.
    pub fn name(&self, vertex: usize) -> String {
        self.source.name(vertex)
    }

    /// The square that a vertex stands for.
    pub fn square(&self, vertex: usize) -> Square {
        self.source.square(vertex)
    }

    /// The vertex at which a tour arrives on a square of the place.
    pub fn vertex(&self, square: Square) -> usize {
        self.source.way_in(square)
    }

    /// The vertices that a path over some squares passes.
    pub fn vertices_of(&self, path: &[Square]) -> Vec<usize> {
        path.iter().flat_map(|&at| self.source.way_in(at)..=self.source.way_out(at)).collect()
    }

    /// The tour that a path through all the vertices stands for.
    pub fn tour(&self, path: &[usize]) -> Vec<Square> {
        match self.source.is_halved() {
            true => self.along_arcs(path),
            false => path.iter().map(|&vertex| self.square(vertex)).collect(),
        }
    }

    /// For magic tours, the rows, the columns and in a box the pillars: each a list of lines, and
    /// each line a list of vertices.
    pub fn magic_lines(&self) -> &[Vec<Vec<usize>>] {
        &self.rules.lines
    }

    /// Whether a path through all the vertices is a tour that meets every condition as it stands.
    pub fn admits(&self, path: &[usize]) -> bool {
        let graph = &self.graph;
        let (first, last) = (path[0], path[path.len() - 1]);
        let closing = (self.kind == Kind::Closed).then_some([last, first]);
        let moves = path.windows(2).map(|pair| [pair[0], pair[1]]).chain(closing);
        let required = moves.map(|[a, b]| Some(graph.edges()[graph.edge_between(a, b)?].required));
        let required: Option<usize> = required.map(|it| it.map(usize::from)).sum();
        (self.kind == Kind::Open || graph.could_close(first, last) == closing.is_some())
            && required == Some(graph.edges().iter().filter(|edge| edge.required).count())
            && self.rules.admit(path)
    }

    /// The ways to number a path or a cycle through all the vertices that meet every condition.
    pub fn numberings(&self, path: &[usize]) -> impl Iterator<Item = Vec<usize>> {
        let ways = [path.to_vec(), path.iter().rev().copied().collect()];
        ways.into_iter().flat_map(|way| self.rules.rotations(way)).filter(|it| self.admits(it))
    }

    /// Whether a tour and its reverse are two paths or cycles of this graph.
    pub(crate) fn is_directed(&self) -> bool {
        self.directed
    }

    pub(crate) fn vertices(&self) -> usize {
        self.graph.vertex_count()
    }

    /// Whether it speaks of symmetries.
    pub(crate) fn is_about_symmetry(&self) -> bool {
        self.distinct || !self.rules.symmetries.is_empty()
    }

    /// Whether a tour may start, or end, on any of several squares.
    pub(crate) fn has_sets_of_ends(&self) -> bool {
        self.rules.from.len().max(self.rules.to.len()) > 1
    }

    /// Whether the graph, its single ends and its kind say all that there is to say of a tour.
    pub(crate) fn is_plain(&self) -> bool {
        !(self.is_about_symmetry() || self.has_sets_of_ends() || self.rules.have_order())
    }

    /// Whether a count must visit each numbering, because no jobs for a sweep carry the question.
    pub(crate) fn needs_numbering(&self) -> bool {
        let is_broken_down = self.by_start || self.breakdown.is_some();
        let wants_more = self.distinct || is_broken_down;
        match (self.rules.symmetries.len(), self.has_sets_of_ends()) {
            _ if self.rules.have_order() => true,
            (0, false) => false,
            (1, false) => wants_more,
            (0, true) => self.distinct || self.kind == Kind::Closed,
            _ => true,
        }
    }

    /// Whether its jobs count by the question's own convention, and not undirected tours.
    pub(crate) fn is_counted_as_asked(&self) -> bool {
        self.needs_numbering() || self.has_sets_of_ends()
    }

    /// All directed tours of this graph that have its kind and its single ends.
    pub(crate) fn relaxed(&self) -> TourGraph {
        let &Rules { is_closed, is_halved, .. } = &self.rules;
        let (from, to) = (Vec::from_iter(self.from), Vec::from_iter(self.to));
        let mut asked = self.asked.clone();
        (asked.conditions.clues, asked.conditions.magic) = (Vec::new(), false);
        TourGraph {
            asked,
            rules: Rules { is_closed, is_halved, from, to, ..Rules::default() },
            directed: !is_halved,
            distinct: false,
            by_start: false,
            breakdown: None,
            ..self.clone()
        }
    }
}

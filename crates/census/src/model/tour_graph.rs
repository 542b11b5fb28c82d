use std::collections::HashSet;

use knights_board::{Graph, MoveGraph, Square, Unwatched, Watcher};

use super::graph_question::Invariance;
use super::question::check_squares;
use super::source::Source;
use crate::{Error, GraphQuestion, Kind, Question};

/// A question as a graph, whose Hamiltonian paths or cycles are the tours.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TourGraph {
    /// All the piece's moves, and the square of each vertex.
    pub moves: MoveGraph,
    /// The allowed moves, with the required ones marked. A closed tour with both ends given
    /// requires the move between them.
    pub graph: Graph,
    /// Open or closed.
    pub kind: Kind,
    /// The first vertex.
    pub from: Option<usize>,
    /// The last vertex.
    pub to: Option<usize>,
}

impl Question {
    /// Validates the question and builds its graph.
    pub fn graph(&self) -> Result<TourGraph, Error> {
        self.graph_watched(&Unwatched)
    }

    /// [`Question::graph`], unless the watcher stops it: the largest graphs take seconds to build.
    pub fn graph_watched(&self, watcher: &dyn Watcher) -> Result<TourGraph, Error> {
        self.validate()?;
        let moves = MoveGraph::new_checking(&self.board, &self.piece, || {
            watcher.check().map_err(Error::from)
        })?;
        let vertex = |square: Square| moves.vertex(square).expect("the squares were validated");
        let ends = |&[a, b]: &[Square; 2]| [a.min(b), a.max(b)].map(vertex);
        let forbidden: HashSet<_> = self.forbidden.iter().map(ends).collect();
        let mut graph = moves.graph().clone();
        if !forbidden.is_empty() {
            graph = graph.filter_edges(|edge| !forbidden.contains(&edge.ends));
        }
        let (from, to) = (self.from.map(vertex), self.to.map(vertex));
        let closing = from.zip(to).filter(|_| self.kind == Kind::Closed).map(<[usize; 2]>::from);
        for [a, b] in self.required.iter().map(ends).chain(closing) {
            if let Some(edge) = graph.edge_between(a, b) {
                graph.require(edge);
            }
        }
        Ok(TourGraph { moves, graph, kind: self.kind, from, to })
    }

    /// The same question about the move graph, if that has at most `limit` vertices.
    pub(crate) fn on_graph(&self, limit: usize) -> Result<GraphQuestion, Error> {
        check_squares(self.board.square_count(), limit)?;
        let &Question { directed, distinct, by_start, breakdown, modulus, .. } = self;
        let tours = self.graph()?;
        let invariance = self.symmetry.map(|motion| {
            let images = self.board.symmetry(motion).map(|it| tours.moves.permutation(&it));
            Invariance { motion, images, direction: self.direction }
        });
        Ok(GraphQuestion {
            directed,
            distinct,
            by_start,
            breakdown,
            modulus,
            invariance,
            ..tours.question()
        })
    }
}

impl TourGraph {
    /// Whether an open tour with these ends could close. A forbidden move closes nothing.
    pub fn could_close(&self, a: usize, b: usize) -> bool {
        self.graph.could_close(a, b)
    }

    /// A short reason why there is no tour, where a glance at the graph shows one.
    pub fn obstacle(&self) -> Option<String> {
        self.question().obstacle()
    }

    pub(crate) fn question(&self) -> GraphQuestion {
        let &TourGraph { kind, from, to, .. } = self;
        let source = Source::Board(self.moves.clone());
        GraphQuestion { kind, from, to, ..GraphQuestion::of(self.graph.clone(), source) }
    }
}

//! Where a graph came from, and so what is known of it beyond its edges.

use std::collections::HashSet;
use std::sync::Arc;

use knights_board::text::graph::NamedGraph;
use knights_board::{Board, Graph, MoveGraph, Square, Wrap};

use crate::{Cause, Error};

/// The most that the vertices times a board's shifts, or a graph's symmetries, may come to.
const MOST_IMAGES: usize = 1 << 21;
/// Past this many vertices, shifts are too many to serve as hints.
const MOST_SHIFTED_VERTICES: usize = 256;
const MOST_HINTS: usize = 8 * MOST_SHIFTED_VERTICES;

/// Where a symmetry sends each vertex.
pub(crate) type Images = Vec<usize>;

#[derive(Clone, Debug)]
pub(crate) enum Source {
    Board(Arc<MoveGraph>),
    Given(Arc<NamedGraph>),
    /// A directed graph, each of whose vertices has become two.
    Halves(Arc<NamedGraph>),
}

impl Source {
    pub(crate) fn name(&self, vertex: usize) -> String {
        match self {
            Source::Board(moves) => moves.board().name(moves.square(vertex)),
            Source::Given(graph) => graph.names[vertex].clone(),
            Source::Halves(graph) => {
                format!("the way {} {}", ["into", "out of"][vertex % 2], graph.names[vertex / 2])
            }
        }
    }

    pub(crate) fn is_halved(&self) -> bool {
        matches!(self, Source::Halves(_))
    }

    pub(crate) fn square(&self, vertex: usize) -> Square {
        match self {
            Source::Board(moves) => moves.square(vertex),
            _ => Square::new((vertex >> u8::from(self.is_halved())) as u32),
        }
    }

    /// The vertex at which a tour arrives on a square.
    pub(crate) fn way_in(&self, square: Square) -> usize {
        match self {
            Source::Board(moves) => moves.vertex(square).expect("the squares were validated"),
            _ => square.index() << u8::from(self.is_halved()),
        }
    }

    /// The vertex from which it leaves.
    pub(crate) fn way_out(&self, square: Square) -> usize {
        self.way_in(square) + usize::from(self.is_halved())
    }

    /// The ends of the edge that stands for a move.
    pub(crate) fn edge(&self, [from, to]: [Square; 2]) -> [usize; 2] {
        [self.way_out(from), self.way_in(to)]
    }

    /// The vertices, with only the edges that hold two halves together.
    pub(crate) fn without_moves(&self) -> Graph {
        let mut graph = Graph::new(self.vertices());
        for half in (0..self.vertices()).step_by(2).filter(|_| self.is_halved()) {
            let inner = graph.add_edge(half, half + 1);
            graph.require(inner);
        }
        graph
    }

    fn vertices(&self) -> usize {
        match self {
            Source::Board(moves) => moves.graph().vertex_count(),
            Source::Given(graph) => graph.names.len(),
            Source::Halves(graph) => 2 * graph.names.len(),
        }
    }

    /// Orders in which a sweep might take the vertices; at least one.
    pub(crate) fn orders(&self, graph: &Graph) -> Vec<Vec<usize>> {
        let halves =
            |order: &Vec<usize>| order.iter().flat_map(|at| [2 * at, 2 * at + 1]).collect();
        match self {
            Source::Board(moves) => moves.sweep_orders(),
            Source::Given(given) if !given.orders.is_empty() => given.orders.clone(),
            Source::Halves(given) if !given.orders.is_empty() => {
                given.orders.iter().map(halves).collect()
            }
            _ => graph.sweep_orders(),
        }
    }

    fn generators(&self) -> &[Images] {
        if let Source::Given(graph) = self { &graph.symmetries } else { &[] }
    }

    pub(crate) fn moves(&self) -> Option<&MoveGraph> {
        if let Source::Board(moves) = self { Some(moves) } else { None }
    }

    /// Every symmetry, the identity first, whatever moves are required or forbidden.
    pub(crate) fn group(&self) -> Result<Vec<Images>, Error> {
        let group = match self {
            Source::Board(moves) => {
                let board = moves.board();
                (shifts(board).saturating_mul(board.square_count()) <= MOST_IMAGES).then(|| {
                    board.symmetries_with_shifts().iter().map(|it| moves.permutation(it)).collect()
                })
            }
            _ => generate(self.generators(), self.vertices(), MOST_IMAGES / self.vertices().max(1)),
        };
        Ok(group.ok_or(Cause::Symmetries { limit: MOST_IMAGES })?)
    }

    /// A bound on the size of [`Source::group`].
    pub(crate) fn most_symmetries(&self) -> u64 {
        let Source::Board(moves) = self else {
            return self.group().map_or(0, |group| group.len() as u64);
        };
        let board = moves.board();
        let turns = match (board.layers(), board.wrap()) {
            (1, Wrap::Cylinder) => 4,
            (1, _) => 8,
            _ => 48,
        };
        (turns * shifts(board).min(MOST_IMAGES / board.square_count())) as u64
    }

    /// A subgroup that is cheap to list, the identity first.
    pub(crate) fn small_group(&self) -> Vec<Images> {
        match self {
            Source::Board(moves) => {
                let symmetries = match moves.board().square_count() {
                    ..=MOST_SHIFTED_VERTICES => moves.board().symmetries_with_shifts(),
                    _ => moves.board().symmetries(),
                };
                symmetries.iter().map(|symmetry| moves.permutation(symmetry)).collect()
            }
            _ => {
                let (generators, vertices) = (self.generators(), self.vertices());
                let most = MOST_HINTS.min(MOST_IMAGES / vertices.max(1));
                let subgroup = |used| generate(&generators[..used], vertices, most);
                (0..=generators.len()).map_while(subgroup).last().unwrap_or_default()
            }
        }
    }

    /// A test of whether one of these symmetries keeps the allowed and required edges of `graph`.
    pub(crate) fn keeps<'a>(&'a self, graph: &'a Graph) -> impl Fn(&[usize]) -> bool + 'a {
        let status =
            |[a, b]: [usize; 2]| graph.edge_between(a, b).map(|at| graph.edges()[at].required);
        // A board's symmetries keep its moves, so only the required and forbidden ones are in doubt.
        let edges = self.moves().map_or(graph, MoveGraph::graph).edges().iter();
        let in_doubt = |&pair: &[usize; 2]| self.moves().is_none() || status(pair) != Some(false);
        let doubtful: Vec<[usize; 2]> = edges.map(|edge| edge.ends).filter(in_doubt).collect();
        move |images| {
            doubtful.iter().all(|&pair| status(pair.map(|end| images[end])) == status(pair))
        }
    }
}

fn shifts(board: &Board) -> usize {
    match board.wrap() {
        Wrap::None => 1,
        Wrap::Cylinder => board.columns() as usize,
        _ => board.columns() as usize * board.rows() as usize,
    }
}

/// All products of the generators, the identity first, unless they are more than `most`.
fn generate(generators: &[Images], vertices: usize, most: usize) -> Option<Vec<Images>> {
    let mut group: Vec<Images> = vec![(0..vertices).collect()];
    let mut seen: HashSet<Images> = group.iter().cloned().collect();
    for at in 0..most {
        for generator in generators {
            let product: Images = group[at].iter().map(|&vertex| generator[vertex]).collect();
            if seen.insert(product.clone()) {
                group.push(product);
            }
        }
        if at + 1 == group.len() {
            return Some(group);
        }
    }
    None
}

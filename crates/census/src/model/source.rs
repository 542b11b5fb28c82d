//! Where a graph came from, and so what is known of it beyond its edges.

use std::collections::HashSet;

use knights_board::{Board, Graph, MoveGraph, Wrap};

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
    Board(MoveGraph),
    Given { names: Vec<String>, orders: Vec<Vec<usize>>, generators: Vec<Images> },
}

impl Source {
    pub(crate) fn name(&self, vertex: usize) -> String {
        match self {
            Source::Board(moves) => moves.board().name(moves.square(vertex)),
            Source::Given { names, .. } => names[vertex].clone(),
        }
    }

    /// Orders in which a sweep might take the vertices; at least one.
    pub(crate) fn orders(&self, graph: &Graph) -> Vec<Vec<usize>> {
        match self {
            Source::Board(moves) => moves.sweep_orders(),
            Source::Given { orders, .. } if !orders.is_empty() => orders.clone(),
            Source::Given { .. } => graph.sweep_orders(),
        }
    }

    pub(crate) fn generators(&self) -> &[Images] {
        if let Source::Given { generators, .. } = self { generators } else { &[] }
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
            Source::Given { names, generators, .. } => {
                generate(generators, names.len(), MOST_IMAGES / names.len().max(1))
            }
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
            Source::Given { names, generators, .. } => {
                let most = MOST_HINTS.min(MOST_IMAGES / names.len().max(1));
                let subgroup = |used| generate(&generators[..used], names.len(), most);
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

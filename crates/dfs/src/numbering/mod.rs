//! The search for conditions on the order of the visits, and for symmetric tours.
//!
//! A *numbering* is a path through all the vertices, with a start and a direction. It grows from its
//! first step, so each vertex is known by its step when it is reached. Every move also takes an edge,
//! and with it all that follows: the edge's images under the symmetries, and the last two edges of
//! any vertex that has no others left.

mod edges;
mod path;
mod survey;

use std::collections::VecDeque;

use knights_board::Graph;

use self::path::Path;
use crate::{Listing, Step};

/// What the search prunes by. It visits every numbering that meets these, and perhaps others.
#[derive(Clone, Debug, Default)]
pub struct Demands {
    /// A graph of two vertices or more, without parallel edges.
    pub graph: Graph,
    /// Whether an edge must lead from the last vertex to the first.
    pub is_closed: bool,
    /// Whether none may.
    pub has_ends_apart: bool,
    /// Whether the path starts on an even vertex, and goes on to the next higher.
    pub is_paired: bool,
    /// The vertices that may be first. If there are none, any may.
    pub from: Vec<usize>,
    /// Likewise those that may be last.
    pub to: Vec<usize>,
    /// Vertices to pass in this order.
    pub via: Vec<usize>,
    /// Places in the path, from 0, each with its vertex. No place and no vertex comes twice.
    pub clues: Vec<(usize, usize)>,
    /// Partitions of the vertices into lines, whose steps have one sum throughout a partition.
    pub lines: Vec<Vec<Vec<usize>>>,
    /// Permutations of the vertices that carry the path's edges onto themselves.
    pub symmetries: Vec<Vec<usize>>,
}

/// The numberings that meet some [`Demands`].
#[derive(Debug)]
pub struct Numberings {
    demands: Demands,
    /// The graph, with a hub unless the paths are closed.
    graph: Graph,
    /// For each symmetry, the image of each edge, if that is an edge.
    images: Vec<Vec<Option<usize>>>,
    may_end: Vec<bool>,
    /// For each vertex, its place in `via` and in the path, where those are fixed.
    via_ranks: Vec<Option<usize>>,
    clue_places: Vec<Option<usize>>,
    /// The clues in order of place, each with the moves that it lies from every vertex.
    clues: Vec<(usize, Vec<u16>)>,
    /// Each vertex's colour, if every edge joins two colours.
    colours: Option<Vec<bool>>,
    lines_of: Vec<Vec<usize>>,
    tie_breaks: Vec<u64>,
    guide: Vec<usize>,
}

impl Numberings {
    /// Prepares the search, on up to 65,535 vertices.
    pub fn new(mut demands: Demands) -> Numberings {
        let size = demands.graph.vertex_count();
        demands.clues.sort_unstable();
        let mut graph = demands.graph.clone();
        if !demands.is_closed {
            graph.add_hub(0..size, &[]);
        }
        let edge_images = |images: &Vec<usize>| {
            let image = |end: usize| images.get(end).copied().unwrap_or(size);
            let edges = graph.edges().iter().map(|edge| edge.ends.map(image));
            edges.map(|[a, b]| graph.edge_between(a, b)).collect()
        };
        let (mut via_ranks, mut clue_places) = (vec![None; size], vec![None; size]);
        demands.via.iter().enumerate().for_each(|(rank, &vertex)| via_ranks[vertex] = Some(rank));
        demands.clues.iter().for_each(|&(place, vertex)| clue_places[vertex] = Some(place));
        let may_end = |vertex: usize| {
            (demands.to.is_empty() || demands.to.contains(&vertex))
                && via_ranks[vertex].is_none_or(|rank| rank + 1 == demands.via.len())
                && clue_places[vertex].is_none_or(|place| place + 1 == size)
        };
        let mut lines_of = vec![Vec::new(); size];
        for (number, line) in demands.lines.iter().flatten().enumerate() {
            line.iter().for_each(|&vertex| lines_of[vertex].push(number));
        }
        let with_distances = |&(place, vertex): &_| (place, distances(&demands.graph, vertex));
        Numberings {
            images: demands.symmetries.iter().map(edge_images).collect(),
            may_end: (0..size).map(may_end).collect(),
            clues: demands.clues.iter().map(with_distances).collect(),
            colours: demands.graph.two_colouring(),
            tie_breaks: vec![0; size],
            guide: Vec::new(),
            graph,
            via_ranks,
            clue_places,
            lines_of,
            demands,
        }
    }

    /// Ranks the vertices that have equally many edges left, the lowest first.
    pub fn break_ties(&mut self, rank: impl FnMut(usize) -> u64) {
        self.tie_breaks = (0..self.size()).map(rank).collect();
    }

    /// Tries the steps of a known numbering first, so that the search begins with it.
    pub fn follow(&mut self, path: &[usize]) {
        self.guide = path.to_vec();
    }

    /// Hands `visit` each numbering that begins with `opening`, until it gives an error. The result
    /// is the number of nodes searched.
    pub fn run<E>(
        &self,
        opening: &[usize],
        mut visit: impl FnMut(Step) -> Result<(), E>,
    ) -> Result<u64, E> {
        let Some(mut path) = self.path(opening) else { return Ok(0) };
        let (mut waiting, mut choices, mut nodes) = (Vec::new(), Vec::new(), 0u64);
        loop {
            let length = path.vertices().len();
            if length == self.size() {
                visit(Step::Tour(path.vertices()))?;
            }
            path.choices(&mut choices);
            waiting.extend(choices.drain(..).rev().map(|next| (length, next)));
            loop {
                let Some((length, next)) = waiting.pop() else { return Ok(nodes) };
                nodes += 1;
                if nodes.is_multiple_of(Listing::NODES_A_STEP) {
                    visit(Step::Searching)?;
                }
                path.truncate(length);
                if path.push(next) {
                    break;
                }
            }
        }
    }

    /// Openings that share the search out among them: about as many as `wanted`, where it has so many.
    pub fn openings(&self, wanted: usize) -> Vec<Vec<usize>> {
        let (mut openings, mut choices) = (VecDeque::from([Vec::new()]), Vec::new());
        while openings.len() < wanted
            && let Some(opening) = openings.pop_front_if(|it| it.len() < self.size())
            && let Some(mut path) = self.path(&opening)
        {
            path.choices(&mut choices);
            for next in choices.drain(..) {
                openings.extend(path.push(next).then(|| path.vertices().to_vec()));
                path.truncate(opening.len());
            }
        }
        openings.into()
    }

    fn path(&self, opening: &[usize]) -> Option<Path<'_>> {
        let mut path = Path::new(self)?;
        opening.iter().all(|&next| path.push(next)).then_some(path)
    }

    /// The vertices of a whole path.
    fn size(&self) -> usize {
        self.may_end.len()
    }
}

/// The fewest edges from a vertex to each other; the largest number where there is no way.
fn distances(graph: &Graph, from: usize) -> Vec<u16> {
    let mut distances = vec![u16::MAX; graph.vertex_count()];
    distances[from] = 0;
    let mut waiting = VecDeque::from([from]);
    while let Some(vertex) = waiting.pop_front() {
        for next in graph.neighbours(vertex) {
            if distances[next] == u16::MAX {
                distances[next] = distances[vertex] + 1;
                waiting.push_back(next);
            }
        }
    }
    distances
}

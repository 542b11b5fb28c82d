//! The graph as the searches see it: simple, and without its root.

use knights_board::Graph;

use crate::Problem;

/// A problem's graph with parallel edges merged and the root cut off. Vertices keep their numbers.
#[derive(Debug)]
pub(crate) struct Maze {
    pub(crate) root: usize,
    /// The root's neighbours, ascending: where a path may start or end. Empty if the graph plainly
    /// has no cycle.
    pub(crate) doors: Vec<usize>,
    /// The doors that every path starts or ends at.
    pub(crate) required_doors: Vec<usize>,
    neighbours: Vec<Vec<usize>>,
    partners: Vec<Vec<usize>>,
    /// If the maze has two colours, +1 or -1 for each vertex; otherwise 0.
    colours: Vec<i8>,
    colour_sum: i64,
    apart: Option<Graph>,
}

impl Maze {
    pub(crate) fn new(problem: &Problem, root: usize) -> Maze {
        let graph = &problem.graph;
        let size = graph.vertex_count().max(1);
        let (mut neighbours, mut partners) = (vec![Vec::new(); size], vec![Vec::new(); size]);
        let mut possible = true;
        for edge in graph.edges() {
            for [near, far] in [edge.ends, [edge.ends[1], edge.ends[0]]] {
                neighbours[near].push(far);
                if edge.required {
                    partners[near].push(far);
                }
            }
        }
        neighbours.iter_mut().for_each(sort_uniquely);
        for (vertex, around) in neighbours.iter().enumerate() {
            possible &= around.len() >= 2 || size == 2;
            if let [a, b] = around[..] {
                partners[vertex].extend([a, b]);
                partners[a].push(vertex);
                partners[b].push(vertex);
            }
        }
        partners.iter_mut().for_each(sort_uniquely);
        possible &= partners.iter().all(|partners| partners.len() <= 2);

        let mut doors = std::mem::take(&mut neighbours[root]);
        let required_doors = std::mem::take(&mut partners[root]);
        for &door in &doors {
            neighbours[door].retain(|&vertex| vertex != root);
            partners[door].retain(|&vertex| vertex != root);
        }
        let mut colours = alternate(&neighbours, usize::from(root == 0));
        if !possible || (0..size).any(|vertex| vertex != root && colours[vertex] == 0) {
            doors.clear();
        }
        let clashes = |at: usize| neighbours[at].iter().any(|&next| colours[next] == colours[at]);
        if (0..size).any(clashes) {
            colours.fill(0);
        }
        let colour_sum = colours.iter().copied().map(i64::from).sum();
        let apart = problem.apart.clone();
        Maze { root, doors, required_doors, neighbours, partners, colours, colour_sum, apart }
    }

    /// The number of vertices on a whole path: all but the root.
    pub(crate) fn length(&self) -> usize {
        self.neighbours.len() - 1
    }

    /// The vertex numbers, the root's among them.
    pub(crate) fn vertices(&self) -> std::ops::Range<usize> {
        0..self.neighbours.len()
    }

    #[inline]
    pub(crate) fn neighbours(&self, vertex: usize) -> &[usize] {
        &self.neighbours[vertex]
    }

    /// The neighbours that every path has next to `vertex`.
    #[inline]
    pub(crate) fn partners(&self, vertex: usize) -> &[usize] {
        &self.partners[vertex]
    }

    /// A quick test that [`Maze::may_join`] can hold for a door.
    pub(crate) fn may_start(&self, start: usize) -> bool {
        (self.required_doors.len() < 2 || self.required_doors.contains(&start))
            && (self.colour_sum == 0 || self.colour_sum == i64::from(self.colours[start]))
    }

    /// Whether colours and constraints let two doors be the ends of a path.
    pub(crate) fn may_join(&self, start: usize, end: usize) -> bool {
        let adjacent = |apart: &Graph| {
            start.max(end) < apart.vertex_count() && apart.edge_between(start, end).is_some()
        };
        (start == end) == (self.length() == 1)
            && i64::from(self.colours[start] + self.colours[end]) == 2 * self.colour_sum
            && self.required_doors.iter().all(|&door| door == start || door == end)
            && !self.apart.as_ref().is_some_and(adjacent)
    }
}

/// Colours -1 and +1 by turns along a tree from `first`, and 0 where that does not reach.
fn alternate(neighbours: &[Vec<usize>], first: usize) -> Vec<i8> {
    let mut colours = vec![0; neighbours.len()];
    let mut waiting = Vec::new();
    if first < colours.len() {
        colours[first] = -1;
        waiting.push(first);
    }
    while let Some(vertex) = waiting.pop() {
        for &next in &neighbours[vertex] {
            if colours[next] == 0 {
                colours[next] = -colours[vertex];
                waiting.push(next);
            }
        }
    }
    colours
}

fn sort_uniquely(vertices: &mut Vec<usize>) {
    vertices.sort_unstable();
    vertices.dedup();
}

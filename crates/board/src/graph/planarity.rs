//! Whether a graph can be drawn without crossings, by the left-right test of de Fraysseix and
//! Rosenstiehl.
//!
//! In a depth-first tree every other edge returns to an ancestor, round the left or the right of the
//! tree. Where the tree forks, some returns must share a side and some must not. The graph is planar
//! unless those demands contradict each other.

use std::collections::LinkedList;
use std::mem;

use crate::Graph;

/// The depths that some edges return to on one side, the deepest first.
type Side = LinkedList<usize>;

/// An edge that leads away from a vertex: down the tree, or back up it.
#[derive(Clone, Copy)]
struct Arc {
    to: usize,
    is_tree: bool,
    /// The two least depths that it leads back to, or the depth of its own start.
    lows: [usize; 2],
}

struct Forest {
    depths: Vec<usize>,
    roots: Vec<usize>,
    /// The arcs from each vertex, the outermost first.
    arcs: Vec<Vec<Arc>>,
}

impl Graph {
    /// Whether it can be drawn in the plane without crossings. It takes about linear time.
    pub fn is_planar(&self) -> bool {
        let forest = Forest::of(self);
        forest.roots.iter().all(|&root| forest.has_sides(root))
    }
}

impl Forest {
    fn of(graph: &Graph) -> Forest {
        let vertices = graph.vertex_count();
        let mut depths = vec![usize::MAX; vertices];
        let mut arcs = vec![Vec::<Arc>::new(); vertices];
        let mut roots = Vec::new();
        for root in 0..vertices {
            if depths[root] != usize::MAX {
                continue;
            }
            roots.push(root);
            depths[root] = 0;
            let mut path = vec![(root, graph.neighbours(root))];
            while let Some((vertex, neighbours)) = path.last_mut() {
                let vertex = *vertex;
                let depth = depths[vertex];
                match neighbours.next() {
                    Some(next) if depths[next] == usize::MAX => {
                        depths[next] = depth + 1;
                        path.push((next, graph.neighbours(next)));
                    }
                    Some(to) if depths[to] + 1 < depth => {
                        arcs[vertex].push(Arc { to, is_tree: false, lows: [depths[to], depth] });
                    }
                    Some(_) => {}
                    None => {
                        path.pop();
                        arcs[vertex].sort_by_key(|arc| (arc.lows[0], arc.lows[1] < depth));
                        let Some(&(parent, _)) = path.last() else { break };
                        let lows = two_least(&arcs[vertex], depth - 1);
                        arcs[parent].push(Arc { to: vertex, is_tree: true, lows });
                    }
                }
            }
        }
        Forest { depths, roots, arcs }
    }

    /// Whether the returns in one tree can all be given sides.
    fn has_sides(&self, root: usize) -> bool {
        // Each pair holds returns that must be on opposite sides.
        let mut pairs: Vec<[Side; 2]> = Vec::new();
        // A vertex, how many of its arcs are begun, and how many pairs there were before the last.
        let mut path = vec![(root, 0usize, 0)];
        while let Some(&(vertex, begun, earlier)) = path.last() {
            let arcs = &self.arcs[vertex];
            if let Some(ended) = begun.checked_sub(1).map(|at| arcs[at]) {
                drop_returns_to(self.depths[vertex], &mut pairs);
                let forks = begun > 1 && ended.lows[0] < self.depths[vertex];
                if forks && !merge(&mut pairs, earlier, ended.lows[0], arcs[0].lows[0]) {
                    return false;
                }
            }
            path.pop();
            let Some(arc) = arcs.get(begun) else { continue };
            path.push((vertex, begun + 1, pairs.len()));
            if arc.is_tree {
                path.push((arc.to, 0, 0));
            } else {
                pairs.push([Side::new(), Side::from([arc.lows[0]])]);
            }
        }
        true
    }
}

fn two_least(arcs: &[Arc], limit: usize) -> [usize; 2] {
    let lows = || arcs.iter().flat_map(|arc| arc.lows);
    let least = lows().fold(limit, usize::min);
    [least, lows().filter(|&low| low > least).fold(limit, usize::min)]
}

fn drop_returns_to(depth: usize, pairs: &mut Vec<[Side; 2]>) {
    while let Some(pair) = pairs.last_mut() {
        for side in &mut *pair {
            while side.front() == Some(&depth) {
                side.pop_front();
            }
        }
        if pair.iter().any(|side| !side.is_empty()) {
            return;
        }
        pairs.pop();
    }
}

/// Puts the returns of an arc, which follow the `earlier` pairs and reach `low`, on one side, and
/// those that they would cross on the other. The arc's first sibling reaches `lowest`.
fn merge(pairs: &mut Vec<[Side; 2]>, earlier: usize, low: usize, lowest: usize) -> bool {
    let [mut crossed, mut own] = [Side::new(), Side::new()];
    for [mut left, mut right] in pairs.drain(earlier..).rev() {
        if !left.is_empty() && !right.is_empty() {
            return false;
        }
        right.append(&mut left);
        if right.back().is_some_and(|&depth| depth > lowest) {
            own.append(&mut right);
        }
    }
    let crosses = |side: &Side| side.front().is_some_and(|&depth| depth > low);
    while let Some([mut left, mut right]) = pairs.pop_if(|pair| pair.iter().any(crosses)) {
        if crosses(&right) {
            mem::swap(&mut left, &mut right);
        }
        if crosses(&right) {
            return false;
        }
        own.append(&mut right);
        crossed.append(&mut left);
    }
    if !(crossed.is_empty() && own.is_empty()) {
        pairs.push([crossed, own]);
    }
    true
}

#[cfg(test)]
mod tests {
    use crate::{Board, Graph, MoveGraph};

    /// OEIS A066537 counts the labelled planar graphs.
    #[test]
    fn the_planar_graphs_on_six_vertices_number_32071() {
        let pairs = Vec::from_iter((0..6).flat_map(|b| (0..b).map(move |a| [a, b])));
        let is_planar = |subset: &u32| {
            let mut graph = Graph::new(6);
            for (_, &[a, b]) in pairs.iter().enumerate().filter(|(at, _)| subset >> at & 1 == 1) {
                graph.add_edge(a, b);
            }
            graph.is_planar()
        };
        assert_eq!((0..1 << pairs.len()).filter(is_planar).count(), 32071);
    }

    #[test]
    fn a_large_grid_is_planar_and_most_knight_graphs_are_not() {
        for (size, piece, planar) in [
            ("200x200", "wazir", true),
            ("3x4", "knight", true),
            ("2x30", "king", true),
            ("6x6", "knight", false),
            ("3x3x3", "wazir", false),
        ] {
            let board: Board = size.parse().unwrap();
            let moves = MoveGraph::new(&board, &piece.parse().unwrap()).unwrap();
            assert_eq!(moves.graph().is_planar(), planar, "{piece} on {size}");
        }
    }
}

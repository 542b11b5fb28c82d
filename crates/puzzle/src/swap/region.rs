//! The connected parts of the move graph, and what can be seen in them without a search.

use knights_board::{Board, Graph, MoveGraph, Square};

use super::{Arrangement, Side};
use knights_board::words::plural;

/// What a region looks like once it is untangled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shape {
    /// A single square counts as a line.
    Line,
    Ring,
    Branching,
}

/// Squares joined by moves. Those of a line or a ring are numbered along it.
#[derive(Clone, Debug)]
pub(crate) struct Region {
    pub(crate) shape: Shape,
    pub(crate) squares: Vec<Square>,
    pub(crate) graph: Graph,
    pub(crate) start: Vec<Option<Side>>,
    pub(crate) goal: Vec<Option<Side>>,
}

impl Region {
    /// The regions, the largest first.
    pub(super) fn all(moves: &MoveGraph, start: &Arrangement, goal: &Arrangement) -> Vec<Region> {
        let (whole, roots) = (moves.graph(), moves.graph().components());
        let mut regions = Vec::new();
        for root in (0..roots.len()).filter(|&vertex| roots[vertex] == vertex) {
            let members = (0..roots.len()).filter(|&vertex| roots[vertex] == root).collect();
            let (shape, members) = untangle(whole, members);
            let mut graph = Graph::new(members.len());
            let mut places = vec![None; roots.len()];
            for (at, &vertex) in members.iter().enumerate() {
                for earlier in whole.neighbours(vertex).filter_map(|next| places[next]) {
                    graph.add_edge(earlier, at);
                }
                places[vertex] = Some(at);
            }
            let squares: Vec<Square> = members.iter().map(|&vertex| moves.square(vertex)).collect();
            let knights = |of: &Arrangement| squares.iter().map(|&at| of.knight(at)).collect();
            let (start, goal) = (knights(start), knights(goal));
            regions.push(Region { shape, squares, graph, start, goal });
        }
        regions.sort_by_key(|region| std::cmp::Reverse(region.squares.len()));
        regions
    }

    pub(super) fn is_solved(&self) -> bool {
        self.start == self.goal
    }

    /// Why the goal is out of reach, if that is plain to see.
    pub(super) fn obstacle(&self, board: &Board) -> Option<String> {
        if self.is_solved() {
            return None;
        }
        let (size, first) = (plural(self.squares.len(), "square"), board.name(self.squares[0]));
        if self.squares.len() == 1 {
            return Some(format!("no move leads to or from {first}, and the goal differs there"));
        }
        for side in [Side::White, Side::Black] {
            let [start, goal] = [&self.start, &self.goal].map(|at| Region::holding(at, side).len());
            if start != goal {
                return Some(format!(
                    "no move enters or leaves the {size} connected to {first}, which hold {start} \
                     {} at the start and {goal} in the goal",
                    side.name()
                ));
            }
        }
        if !self.start.contains(&None) {
            return Some(format!("the {size} connected to {first} are full, so nothing can move"));
        }
        if self.shape == Shape::Branching || self.moves_in_file().is_some() {
            return None;
        }
        let order = |knights| -> String {
            in_order(knights).iter().map(|&(_, side)| Side::symbol(Some(side))).collect()
        };
        let (start, goal) = (order(&self.start), order(&self.goal));
        let (shape, way) =
            if self.shape == Shape::Ring { ("ring", "round") } else { ("line", "along") };
        Some(format!(
            "the moves form a {shape} of {size}, on which no piece can pass another, and the \
             order {way} it from {first} is {start} at the start but {goal} in the goal"
        ))
    }

    /// On a line or a ring, the least distance that the knights cover while keeping their order.
    /// `None` if the goal has another order, or the region branches.
    pub(super) fn moves_in_file(&self) -> Option<usize> {
        let (start, goal) = (in_order(&self.start), in_order(&self.goal));
        let (knights, length) = (start.len() as isize, self.squares.len() as isize);
        // The first knight's goal settles all the others'. A whole extra lap never helps.
        let shifts = match self.shape {
            Shape::Line => 0..=0,
            Shape::Ring => -2 * knights..=2 * knights,
            Shape::Branching => return None,
        };
        let cost = |shift: isize| {
            let distance = |(turn, &(from, side)): (isize, &(usize, Side))| {
                let (to, wanted) = *goal.get(turn.rem_euclid(knights) as usize)?;
                let to = to as isize + turn.div_euclid(knights) * length;
                (side == wanted).then(|| to.abs_diff(from as isize))
            };
            (shift..).zip(&start).map(distance).sum::<Option<usize>>()
        };
        shifts.filter_map(cost).min()
    }

    /// The vertices with one side's knights.
    pub(super) fn holding(knights: &[Option<Side>], side: Side) -> Vec<usize> {
        (0..knights.len()).filter(|&at| knights[at] == Some(side)).collect()
    }
}

fn in_order(knights: &[Option<Side>]) -> Vec<(usize, Side)> {
    knights.iter().enumerate().filter_map(|(at, knight)| Some((at, (*knight)?))).collect()
}

/// The shape of a connected set of vertices, and the order to show them in.
fn untangle(graph: &Graph, members: Vec<usize>) -> (Shape, Vec<usize>) {
    if members.iter().any(|&vertex| graph.degree(vertex) > 2) {
        return (Shape::Branching, members);
    }
    let end = members.iter().copied().find(|&vertex| graph.degree(vertex) < 2);
    let mut walk = vec![end.unwrap_or(members[0])];
    while let Some(next) = graph.neighbours(walk[walk.len() - 1]).find(|next| !walk.contains(next))
    {
        walk.push(next);
    }
    (if end.is_some() { Shape::Line } else { Shape::Ring }, walk)
}

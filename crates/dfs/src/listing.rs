//! Streams tours one at a time, in a fixed order.

use crate::Problem;
use crate::maze::Maze;
use crate::trail::{Trail, Walk};

/// The tours of a graph, as sequences of vertices. Parallel edges make no further tours here, and
/// voltages and symmetries are ignored.
///
/// The order is depth first. Paths take their starts in ascending order. Each later step tries the
/// guide's move, then the vertices with the fewest unvisited neighbours (Warnsdorff's rule), then
/// those with the lowest tie-break, then the lowest.
#[derive(Debug)]
pub struct Listing {
    maze: Maze,
    closed: bool,
    /// Whether a cycle is written to end at the root, and not to start there.
    root_last: bool,
    /// The first vertex after the root, if only one may be.
    first: Option<usize>,
    /// The last vertex before the root, if only one may be.
    last: Option<usize>,
    both_ways: bool,
    tie_breaks: Vec<u64>,
    /// For each vertex, the one after it in the guide.
    guide: Vec<Option<usize>>,
}

/// What a listing has to report.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step<'a> {
    /// The next tour.
    Tour(&'a [usize]),
    /// [`Listing::NODES_A_STEP`] more nodes have been visited.
    Searching,
}

impl Listing {
    /// The nodes between two [`Step::Searching`] reports.
    pub const NODES_A_STEP: u64 = 1 << 16;

    /// The tours that `problem` asks for, written from `from` and up to `to`. These choose only how
    /// a tour is written: the problem must require any ends itself. A cycle starts at vertex 0 if
    /// neither is given. `both_ways` lists the reverse of each tour too, where the ends allow it.
    pub fn new(
        problem: &Problem,
        from: Option<usize>,
        to: Option<usize>,
        both_ways: bool,
    ) -> Listing {
        let root = problem.hub.or(from).or(to).unwrap_or(0);
        let (first, last) = match problem.hub {
            Some(_) => (from, to),
            None => (None, from.and(to)),
        };
        let maze = Maze::new(problem, root);
        Listing {
            closed: problem.hub.is_none(),
            root_last: problem.hub.is_none() && from.is_none() && to.is_some(),
            first,
            last,
            both_ways: both_ways || first.is_some() || last.is_some(),
            tie_breaks: vec![0; maze.vertices().len()],
            guide: vec![None; maze.vertices().len()],
            maze,
        }
    }

    /// Ranks the vertices that Warnsdorff's rule leaves level, the lowest first.
    pub fn break_ties(&mut self, mut rank: impl FnMut(usize) -> u64) {
        let hub = (!self.closed).then_some(self.maze.root);
        for vertex in self.maze.vertices().filter(|&vertex| Some(vertex) != hub) {
            self.tie_breaks[vertex] = rank(vertex);
        }
    }

    /// Tries the moves of a known tour first, so that the listing begins with it.
    pub fn follow(&mut self, tour: &[usize]) {
        let hub = (!self.closed).then_some(self.maze.root);
        let cycle: Vec<usize> = tour.iter().copied().chain(hub).collect();
        for (&from, &to) in cycle.iter().zip(cycle.iter().cycle().skip(1)) {
            self.guide[from] = Some(to);
        }
    }

    /// Hands each tour to `visit`, until it gives an error.
    pub fn run<E>(&self, mut visit: impl FnMut(Step) -> Result<(), E>) -> Result<(), E> {
        if self.closed && self.maze.length() < 2 {
            return Ok(());
        }
        let mut taken = vec![false; self.maze.vertices().len()];
        let (mut nodes, mut tour) = (0u64, Vec::new());
        for start in self.starts() {
            let may_end = |end: usize| self.last.is_none_or(|last| last == end) && !taken[end];
            let mut walk = Walk::new(Trail::new(&self.maze, start, may_end));
            taken[start] = !self.both_ways;
            loop {
                if walk.trail.is_whole() {
                    tour.clear();
                    tour.extend(self.closed.then_some(self.maze.root));
                    tour.extend(walk.trail.path());
                    tour.rotate_left(self.root_last.into());
                    visit(Step::Tour(&tour))?;
                }
                nodes += 1;
                if nodes.is_multiple_of(Listing::NODES_A_STEP) {
                    visit(Step::Searching)?;
                }
                let more = walk.advance(|trail, moves| {
                    moves.sort_unstable_by_key(|step| {
                        self.rank(trail.head(), step.to, trail.free_neighbours(step.to))
                    });
                });
                if !more {
                    break;
                }
            }
        }
        Ok(())
    }

    fn rank(&self, from: usize, to: usize, onward: u32) -> (bool, u32, u64, usize) {
        (self.guide[from] != Some(to), onward, self.tie_breaks[to], to)
    }

    fn starts(&self) -> Vec<usize> {
        let (root, mut starts) = (self.maze.root, self.maze.doors.clone());
        starts.retain(|&door| self.maze.may_start(door) && self.first.is_none_or(|at| at == door));
        if self.closed {
            starts.sort_by_key(|&to| self.rank(root, to, self.maze.neighbours(to).len() as u32));
        } else {
            starts.sort_by_key(|&door| self.guide[root] != Some(door));
        }
        starts
    }
}

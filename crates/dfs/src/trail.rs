//! The search for graphs of any size: one path that grows and shrinks at its head.
//!
//! A free neighbour of the head with only one other free neighbour is *tight*: unless it is the
//! next vertex it can only be the last. So two tight vertices settle the end, three are a dead
//! end, and once the end is settled a tight vertex is a forced move.

use crate::maze::Maze;

/// A way to lengthen a trail.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Move {
    pub(crate) to: usize,
    /// The vertex that must be last after this move, if that is known.
    end: Option<usize>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Cell {
    free_neighbours: u32,
    visited: bool,
    may_end: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Trail<'a> {
    maze: &'a Maze,
    moves: Vec<Move>,
    cells: Vec<Cell>,
    free_ends: usize,
    /// The exclusive or of the free ends, which names the last one left.
    free_ends_xor: usize,
}

impl<'a> Trail<'a> {
    /// A trail of one vertex, bound for any door that `may_end` accepts.
    pub(crate) fn new(maze: &'a Maze, start: usize, may_end: impl Fn(usize) -> bool) -> Trail<'a> {
        let cell = |vertex| Cell {
            free_neighbours: maze.neighbours(vertex).len() as u32,
            visited: vertex == maze.root,
            may_end: false,
        };
        let cells = maze.vertices().map(cell).collect();
        let mut trail = Trail { maze, moves: Vec::new(), cells, free_ends: 0, free_ends_xor: 0 };
        for &door in maze.doors.iter().filter(|&&door| may_end(door) && maze.may_join(start, door))
        {
            trail.cells[door].may_end = true;
            trail.free_ends += 1;
            trail.free_ends_xor ^= door;
        }
        trail.push(Move { to: start, end: None });
        trail
    }

    pub(crate) fn len(&self) -> usize {
        self.moves.len()
    }

    pub(crate) fn moves_made(&self) -> &[Move] {
        &self.moves
    }

    pub(crate) fn path(&self) -> impl Iterator<Item = usize> + '_ {
        self.moves.iter().map(|step| step.to)
    }

    pub(crate) fn head(&self) -> usize {
        self.moves[self.len() - 1].to
    }

    pub(crate) fn is_whole(&self) -> bool {
        self.len() == self.maze.length() && self.cells[self.head()].may_end
    }

    pub(crate) fn free_neighbours(&self, vertex: usize) -> u32 {
        self.cells[vertex].free_neighbours
    }

    /// The free vertices that the path may still end at.
    pub(crate) fn ends(&self) -> impl Iterator<Item = usize> + '_ {
        let settled = self.settled_end();
        self.maze.doors.iter().copied().filter(move |&door| {
            let cell = self.cells[door];
            cell.may_end && !cell.visited && settled.is_none_or(|end| end == door)
        })
    }

    fn settled_end(&self) -> Option<usize> {
        self.moves[self.len() - 1].end.or((self.free_ends == 1).then_some(self.free_ends_xor))
    }

    /// Appends the moves that are not plainly dead ends.
    pub(crate) fn moves(&self, moves: &mut Vec<Move>) {
        if self.free_ends == 0 {
            return;
        }
        let end = self.settled_end();
        let is_free = |vertex: &usize| !self.cells[*vertex].visited;
        let around = || self.maze.neighbours(self.head()).iter().copied().filter(is_free);
        if self.len() + 1 == self.maze.length() {
            moves.extend(around().map(|to| Move { to, end }));
            return;
        }
        let (mut tight, mut tight_count) = ([0; 2], 0);
        for vertex in around() {
            match self.free_neighbours(vertex) {
                0 => return,
                1 if Some(vertex) == end => {}
                1 if tight_count == 2 => return,
                1 => (tight[tight_count], tight_count) = (vertex, tight_count + 1),
                _ => {}
            }
        }
        let partners = self.maze.partners(self.head());
        for to in around().filter(|&to| Some(to) != end) {
            if partners.iter().any(|partner| is_free(partner) && *partner != to) {
                continue;
            }
            let mut passed = tight[..tight_count].iter().copied().filter(|&vertex| vertex != to);
            match (passed.next(), passed.next()) {
                (None, _) => moves.push(Move { to, end }),
                (Some(last), None) if end.is_none() && self.cells[last].may_end => {
                    moves.push(Move { to, end: Some(last) });
                }
                _ => {}
            }
        }
    }

    pub(crate) fn push(&mut self, step: Move) {
        self.moves.push(step);
        self.cells[step.to].visited = true;
        for &neighbour in self.maze.neighbours(step.to) {
            self.cells[neighbour].free_neighbours -= 1;
        }
        if self.cells[step.to].may_end {
            self.free_ends -= 1;
            self.free_ends_xor ^= step.to;
        }
    }

    fn truncate(&mut self, length: usize) {
        for Move { to, .. } in self.moves.drain(length..) {
            self.cells[to].visited = false;
            for &neighbour in self.maze.neighbours(to) {
                self.cells[neighbour].free_neighbours += 1;
            }
            if self.cells[to].may_end {
                self.free_ends += 1;
                self.free_ends_xor ^= to;
            }
        }
    }
}

/// A depth-first walk over the extensions of a trail. Its stack is on the heap, so a path may be
/// as long as memory allows.
#[derive(Debug)]
pub(crate) struct Walk<'a> {
    pub(crate) trail: Trail<'a>,
    /// Moves not yet tried, each with the length of the trail that it extends.
    waiting: Vec<(usize, Move)>,
    scratch: Vec<Move>,
}

impl<'a> Walk<'a> {
    pub(crate) fn new(trail: Trail<'a>) -> Walk<'a> {
        Walk { trail, waiting: Vec::new(), scratch: Vec::new() }
    }

    /// Goes to the next trail, if any is left. `arrange` orders the moves from each.
    pub(crate) fn advance(&mut self, arrange: impl FnOnce(&Trail, &mut [Move])) -> bool {
        self.trail.moves(&mut self.scratch);
        arrange(&self.trail, &mut self.scratch);
        let length = self.trail.len();
        self.waiting.extend(self.scratch.drain(..).rev().map(|step| (length, step)));
        let Some((length, step)) = self.waiting.pop() else { return false };
        self.trail.truncate(length);
        self.trail.push(step);
        true
    }
}

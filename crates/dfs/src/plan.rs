//! Splits a search into numbered units, and leaves out those that a symmetry repeats.

use std::collections::VecDeque;
use std::ops::Range;

use num_bigint::BigUint;

use crate::Problem;
use crate::bitboard::Bitboard;
use crate::bundles::{Bundles, two_vertex_cycles};
use crate::maze::Maze;
use crate::trail::{Move, Trail};

/// Changes whenever the numbering of units does, so that saved partial counts are never mixed.
pub const SPLIT_VERSION: u32 = 1;

const UNITS_WANTED: usize = 4096;
/// A unit costs time and memory for each vertex, so a large graph gets fewer.
const MOST_UNIT_VERTICES: usize = 1 << 21;

/// The paths that begin alike.
#[derive(Clone, Debug)]
pub(crate) struct Unit {
    pub(crate) start: usize,
    moves: Vec<Move>,
    /// How many beginnings this one stands for, by symmetry.
    pub(crate) copies: BigUint,
}

/// A search, split into units whose counts add up. It depends on the problem alone.
#[derive(Debug)]
pub struct Plan {
    pub(crate) maze: Maze,
    pub(crate) bitboard: Option<Bitboard>,
    pub(crate) bundles: Option<Bundles>,
    /// The whole count, if the graph has only two vertices.
    pub(crate) two_vertex_cycles: Option<u64>,
    pub(crate) has_hub: bool,
    pub(crate) units: Vec<Unit>,
    /// For each vertex, the lowest one that the symmetries carry it to.
    classes: Vec<usize>,
}

impl Plan {
    /// Plans the search.
    pub fn new(problem: &Problem) -> Plan {
        let affordable = MOST_UNIT_VERTICES / problem.graph.vertex_count().max(1);
        Plan::tuned(problem, UNITS_WANTED.min(affordable), true)
    }

    /// Plans with settings that change the cost and never the count.
    pub fn tuned(problem: &Problem, units_wanted: usize, use_bitboards: bool) -> Plan {
        let maze = Maze::new(problem, problem.root());
        let symmetries = problem.symmetries_about(maze.root);
        let mut plan = Plan {
            bitboard: Bitboard::new(&maze).filter(|_| use_bitboards),
            bundles: Bundles::new(problem),
            two_vertex_cycles: (maze.length() == 1).then(|| two_vertex_cycles(problem)),
            has_hub: problem.hub.is_some(),
            units: Vec::new(),
            classes: classes(maze.vertices(), &symmetries),
            maze,
        };
        plan.units = plan.split(&symmetries, units_wanted);
        plan
    }

    /// The number of units.
    pub fn units(&self) -> u64 {
        self.units.len() as u64
    }

    /// The units of part `index` of `of`, from 0.
    pub fn shard(&self, index: u64, of: u64) -> Range<u64> {
        let bound = |index| (u128::from(self.units()) * index / u128::from(of)) as u64;
        bound(u128::from(index))..bound(u128::from(index) + 1)
    }

    /// For each vertex, the cycles that join it to the hub, from [`crate::Tally::ends`] summed over
    /// all the units.
    pub fn by_start(&self, ends: &[BigUint]) -> Vec<BigUint> {
        let mut totals = vec![(BigUint::ZERO, 0u64); self.classes.len()];
        for (&class, count) in self.classes.iter().zip(ends) {
            totals[class].0 += count;
            totals[class].1 += 1;
        }
        let share = |&class: &usize| &totals[class].0 / totals[class].1;
        self.classes[..ends.len()].iter().map(share).collect()
    }

    /// A path is sought only from the end that ranks lower. Poorly connected vertices rank first,
    /// because barring them as ends afterwards forces the most moves.
    fn rank(&self, door: usize) -> (usize, usize) {
        (self.maze.neighbours(door).len(), self.classes[door])
    }

    /// Whether the paths between two doors are found from both ends.
    pub(crate) fn meets_twice(&self, start: usize, end: usize) -> bool {
        self.maze.required_doors.is_empty() && self.rank(start) == self.rank(end)
    }

    pub(crate) fn trail(&self, unit: &Unit) -> Trail<'_> {
        let any_end = !self.maze.required_doors.is_empty();
        let may_end = |end| any_end || self.rank(end) >= self.rank(unit.start);
        let mut trail = Trail::new(&self.maze, unit.start, may_end);
        unit.moves.iter().for_each(|&step| trail.push(step));
        trail
    }

    /// One unit for each class of start.
    pub(crate) fn starts(&self) -> Vec<Unit> {
        let unit = |start, copies: usize| Unit { start, moves: Vec::new(), copies: copies.into() };
        let mut doors = self.maze.doors.clone();
        doors.retain(|&door| self.maze.may_start(door));
        if let Some(required) = self.maze.required_doors.first() {
            return doors.contains(required).then(|| unit(*required, 1)).into_iter().collect();
        }
        doors.sort_by_key(|&door| self.rank(door));
        let alike = doors.chunk_by(|&a, &b| self.classes[a] == self.classes[b]);
        alike.map(|class| unit(class[0], class.len())).collect()
    }

    fn split(&self, symmetries: &[&[usize]], wanted: usize) -> Vec<Unit> {
        let mut open = VecDeque::from(self.starts());
        let mut units = Vec::new();
        // A search that is all dead ends would otherwise be done here, on one thread.
        for _ in 0..4 * wanted {
            if open.len() + units.len() >= wanted {
                break;
            }
            let Some(unit) = open.pop_front() else { break };
            match self.branches(&unit, symmetries) {
                Some(branches) => open.extend(branches),
                None => units.push(unit),
            }
        }
        units.extend(open);
        // Neighbouring units cost alike, so scattering them makes equal ranges cost alike.
        let mut scattered: Vec<(u64, Unit)> = (1..).zip(units).collect();
        scattered.sort_by_key(|&(number, _)| number.wrapping_mul(0x9e37_79b9_7f4a_7c15));
        scattered.into_iter().map(|(_, unit)| unit).collect()
    }

    /// The units that replace `unit` at its next choice; `None` if it holds just one path.
    fn branches(&self, unit: &Unit, symmetries: &[&[usize]]) -> Option<Vec<Unit>> {
        let (mut trail, mut moves) = (self.trail(unit), Vec::new());
        loop {
            if trail.len() == self.maze.length() {
                return None;
            }
            trail.moves(&mut moves);
            let [forced] = moves[..] else { break };
            trail.push(forced);
            moves.clear();
        }
        let fixes_trail = |images: &&[usize]| trail.path().all(|vertex| images[vertex] == vertex);
        let remaining: Vec<&[usize]> = symmetries.iter().copied().filter(fixes_trail).collect();
        let classes = classes(self.maze.vertices(), &remaining);
        moves.sort_by_key(|step| classes[step.to]);
        let branch = |alike: &[Move]| Unit {
            start: unit.start,
            moves: [&trail.moves_made()[1..], &alike[..1]].concat(),
            copies: &unit.copies * alike.len(),
        };
        Some(moves.chunk_by(|a, b| classes[a.to] == classes[b.to]).map(branch).collect())
    }
}

/// For each vertex, the lowest of its orbit under the group that the permutations generate.
fn classes(vertices: Range<usize>, permutations: &[&[usize]]) -> Vec<usize> {
    let (mut lowest, mut waiting) = (vec![usize::MAX; vertices.len()], Vec::new());
    for first in vertices {
        waiting.push(first);
        while let Some(vertex) = waiting.pop() {
            if lowest[vertex] == usize::MAX {
                lowest[vertex] = first;
                waiting.extend(permutations.iter().map(|images| images[vertex]));
            }
        }
    }
    lowest
}

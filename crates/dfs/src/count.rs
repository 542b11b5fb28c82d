//! Counts a plan's units in parallel.

use std::collections::BTreeMap;
use std::ops::{AddAssign, Range};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use knights_board::{Stopped, Watcher};
use num_bigint::BigUint;
use rayon::prelude::*;

use crate::Plan;
use crate::bitboard::{Bitboard, Search};
use crate::plan::Unit;
use crate::trail::{Trail, Walk};

/// Nodes of a walk between two looks at the watcher.
const PATIENCE: u64 = 1 << 16;

/// What some units hold. Every field adds up over units.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    /// Twice the number of cycles. Only the sum over all the units need be even.
    pub directed: BigUint,
    /// If there is a hub, a figure for each vertex that [`Plan::by_start`] interprets.
    pub ends: Vec<BigUint>,
    /// The partial paths visited.
    pub nodes: u64,
}

impl Tally {
    /// The number of undirected cycles, if this is the tally of all the units.
    pub fn cycles(&self) -> BigUint {
        &self.directed / 2u32
    }
}

impl AddAssign<&Tally> for Tally {
    fn add_assign(&mut self, other: &Tally) {
        self.directed += &other.directed;
        self.nodes += other.nodes;
        self.ends.resize(self.ends.len().max(other.ends.len()), BigUint::ZERO);
        self.ends.iter_mut().zip(&other.ends).for_each(|(sum, count)| *sum += count);
    }
}

/// The cycles below one trail, by their last vertex.
#[derive(Default)]
struct Found {
    by_end: BTreeMap<usize, BigUint>,
    nodes: u64,
}

/// Stops every thread as soon as one of them has to.
struct Team<'a> {
    watcher: &'a dyn Watcher,
    stopped: AtomicBool,
}

impl Watcher for Team<'_> {
    fn should_stop(&self) -> bool {
        self.stopped.load(Relaxed) || self.watcher.should_stop()
    }
}

impl Plan {
    /// Counts some ranges of units on rayon's current pool.
    pub fn count(&self, units: &[Range<u64>], watcher: &dyn Watcher) -> Result<Tally, Stopped> {
        self.count_each(units, watcher, &|_, _| Ok(()))
    }

    /// [`Plan::count`], telling `done` each unit's number and tally from the thread that ends it.
    pub fn count_each(
        &self,
        units: &[Range<u64>],
        watcher: &dyn Watcher,
        done: &(dyn Fn(u64, &Tally) -> Result<(), Stopped> + Sync),
    ) -> Result<Tally, Stopped> {
        let numbers: Vec<u64> =
            units.iter().flat_map(|range| range.start..range.end.min(self.units())).collect();
        let team = Team { watcher, stopped: AtomicBool::new(false) };
        let finished = AtomicU64::new(0);
        let count_one = |number: u64| {
            team.check()?;
            let tally = self.count_unit(&self.units[number as usize], &team)?;
            done(number, &tally)?;
            watcher.progress((finished.fetch_add(1, Relaxed) + 1) as f64 / numbers.len() as f64);
            Ok(tally)
        };
        // Taken one at a time and in order, units keep every thread busy and end in long runs.
        let tallies = numbers
            .iter()
            .par_bridge()
            .map(|&number| count_one(number).inspect_err(|_| team.stopped.store(true, Relaxed)));
        tallies.try_reduce(
            || self.empty_tally(),
            |mut sum, tally| {
                sum += &tally;
                Ok(sum)
            },
        )
    }

    fn empty_tally(&self) -> Tally {
        let vertices = if self.has_hub { self.maze.vertices().len() } else { 0 };
        Tally { ends: vec![BigUint::ZERO; vertices], ..Tally::default() }
    }

    fn count_unit(&self, unit: &Unit, watcher: &dyn Watcher) -> Result<Tally, Stopped> {
        let trail = self.trail(unit);
        let found = match (self.two_vertex_cycles, &self.bitboard) {
            (Some(cycles), _) => Found { by_end: [(unit.start, cycles.into())].into(), nodes: 1 },
            (None, Some(board)) if trail.len() < self.maze.length() => {
                if board.is_sparse() {
                    self.close_gaps::<{ Bitboard::FEW_DIGITS }>(board, &trail, watcher)?
                } else {
                    self.close_gaps::<{ Bitboard::MOST_DIGITS }>(board, &trail, watcher)?
                }
            }
            _ => self.walk(trail, watcher)?,
        };
        let mut tally = Tally { nodes: found.nodes, ..self.empty_tally() };
        for (end, cycles) in found.by_end {
            let cycles = cycles * &unit.copies;
            let once = !self.meets_twice(unit.start, end) || end == unit.start;
            tally.directed += &cycles << u8::from(once);
            if self.has_hub {
                tally.ends[unit.start] += &cycles;
                if once && end != unit.start {
                    tally.ends[end] += &cycles;
                }
            }
        }
        Ok(tally)
    }

    /// The steps of a cycle from `end` through the root to the head of `trail`.
    fn steps(&self, trail: &Trail, end: usize) -> Vec<[usize; 2]> {
        let vertices: Vec<usize> = [end, self.maze.root].into_iter().chain(trail.path()).collect();
        vertices.windows(2).map(|step| [step[0], step[1]]).collect()
    }

    fn close_gaps<const DIGITS: usize>(
        &self,
        board: &Bitboard,
        trail: &Trail,
        watcher: &dyn Watcher,
    ) -> Result<Found, Stopped> {
        let mut found = Found::default();
        for end in trail.ends() {
            let Some(gap) = board.gap::<DIGITS>(&self.maze, trail, end) else { continue };
            let cycles = found.by_end.entry(end).or_default();
            found.nodes += if let Some(bundles) = &self.bundles {
                let outside = self.steps(trail, end);
                let mut weigh = |across: &[[usize; 2]]| {
                    bundles.add_ways(outside.iter().chain(across).copied(), cycles);
                };
                Search::run(board, gap, watcher, Some(&mut weigh))?.1
            } else {
                let (paths, nodes) = Search::run(board, gap, watcher, None)?;
                *cycles += paths;
                nodes
            };
        }
        Ok(found)
    }

    fn walk(&self, trail: Trail, watcher: &dyn Watcher) -> Result<Found, Stopped> {
        let (mut walk, mut found) = (Walk::new(trail), Found::default());
        loop {
            found.nodes += 1;
            if found.nodes.is_multiple_of(PATIENCE) {
                watcher.check()?;
            }
            if walk.trail.is_whole() {
                let end = walk.trail.head();
                let cycles = found.by_end.entry(end).or_default();
                match &self.bundles {
                    Some(bundles) => {
                        bundles.add_ways(self.steps(&walk.trail, end).into_iter(), cycles);
                    }
                    None => *cycles += 1u32,
                }
            }
            if !walk.advance(|_, _| {}) {
                return Ok(found);
            }
        }
    }
}

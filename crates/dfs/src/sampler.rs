//! An unbiased estimate of the number of cycles, by sequential Monte Carlo.
//!
//! Plain importance sampling grows random paths one by one, and weighs each by the inverse of its
//! probability. The spread of those weights grows exponentially with the board, until a few paths
//! carry the whole estimate. Here a group of paths grows in step. Whenever its weights drift apart
//! it is drawn again in proportion to them, so effort moves to the paths that matter.
//!
//! A path's weight includes its *promise*, a guess at how many ways there are to finish it: a
//! product over the free vertices of the pairs of moves left to each. Choosing moves by promise
//! is a soft form of Warnsdorff's rule. A whole path has promise 1, so a poor guess adds variance
//! and never bias.

use knights_board::{Stopped, Watcher};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::Problem;
use crate::maze::Maze;

/// A group is drawn again when its effective size falls below this share.
const LEAST_EFFECTIVE_SHARE: f64 = 0.7;

/// Estimates the undirected cycles of a simple graph without voltages, of three vertices or more.
#[derive(Debug)]
pub struct Sampler {
    maze: Maze,
    /// Each two ends that a path may have, with the running total of their promise.
    pairs: Vec<(f64, [usize; 2])>,
    /// The promise of a free vertex, and of a growing end, by its number of usable neighbours.
    inner_promise: Vec<f64>,
    end_promise: Vec<f64>,
    /// The logarithm of the factor that `pairs` leaves out of each promise.
    log_common: f64,
}

/// A path that grows from both ends.
#[derive(Clone, Copy)]
struct Walker {
    ends: [usize; 2],
    /// The part of the promise that comes from the ends.
    ends_promise: f64,
    weight: f64,
}

impl Sampler {
    /// Prepares to sample. It takes time and memory for each two vertices that may be the ends.
    pub fn new(problem: &Problem) -> Sampler {
        let maze = Maze::new(problem, problem.root());
        let degree = |vertex| maze.neighbours(vertex).len();
        let degrees = 0..=maze.vertices().map(degree).max().unwrap_or(0);
        let (power, discount, end_power) = (0.7, 0.85f64, 0.5);
        let promise = |ways: usize, moves: usize, power: f64| {
            (ways.max(1) as f64).powf(power) * discount.powi(moves.min(64) as i32)
        };
        let inner_promise: Vec<f64> = degrees
            .clone()
            .map(|moves| promise(moves * moves.saturating_sub(1) / 2, moves, power))
            .collect();
        let end_promise: Vec<f64> = degrees.map(|moves| promise(moves, moves, end_power)).collect();
        let as_end = |door| end_promise[degree(door)] / inner_promise[degree(door)];
        let (mut pairs, mut total) = (Vec::new(), 0.0);
        for (at, &start) in maze.doors.iter().enumerate() {
            for &end in maze.doors[at + 1..].iter().filter(|&&end| maze.may_join(start, end)) {
                total += as_end(start) * as_end(end);
                pairs.push((total, [start, end]));
            }
        }
        let inside = maze.vertices().filter(|&vertex| vertex != maze.root);
        let log_common = inside.map(|vertex| inner_promise[degree(vertex)].ln()).sum();
        Sampler { maze, pairs, inner_promise, end_promise, log_common }
    }

    /// Whether it is already certain that there is no cycle.
    pub fn is_hopeless(&self) -> bool {
        self.pairs.is_empty()
    }

    /// The natural logarithm of one unbiased estimate, from a group of `size` paths: minus infinity
    /// if none of them became whole. Groups with different numbers are independent.
    pub fn log_estimate(
        &self,
        size: usize,
        seed: u64,
        group: u64,
        watcher: &dyn Watcher,
    ) -> Result<f64, Stopped> {
        let Some(&(total, _)) = self.pairs.last() else { return Ok(f64::NEG_INFINITY) };
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        random.set_stream(group);
        // A walker's row holds the usable neighbours of each free vertex, and 0 for the others.
        let untouched: Vec<u16> =
            self.maze.vertices().map(|vertex| self.maze.neighbours(vertex).len() as u16).collect();
        let (width, mut rows) = (untouched.len(), untouched.repeat(size));
        let start = |row: &mut [u16]| {
            let target = random.random::<f64>() * total;
            let at = self.pairs.partition_point(|&(running, _)| running <= target);
            let ends = self.pairs[at.min(self.pairs.len() - 1)].1;
            let promise = |end: usize| self.end_promise[usize::from(std::mem::take(&mut row[end]))];
            Walker { ends, ends_promise: ends.map(promise).iter().product(), weight: 1.0 }
        };
        let mut walkers: Vec<Walker> = rows.chunks_mut(width).map(start).collect();

        let mut log_estimate = self.log_common + total.ln();
        for free in (0..self.maze.length() - 1).rev() {
            watcher.check()?;
            for (walker, row) in walkers.iter_mut().zip(rows.chunks_mut(width)) {
                if walker.weight > 0.0 {
                    walker.weight *= if free > 0 {
                        self.grow(walker, row, &mut random)
                    } else {
                        self.join(walker)
                    };
                }
            }
            // Keeping the mean weight at 1 is what stops any float from overflowing.
            let mean = walkers.iter().map(|walker| walker.weight).sum::<f64>() / size as f64;
            if mean == 0.0 {
                return Ok(f64::NEG_INFINITY);
            }
            log_estimate += mean.ln();
            walkers.iter_mut().for_each(|walker| walker.weight /= mean);
            let squares: f64 = walkers.iter().map(|walker| walker.weight * walker.weight).sum();
            if squares * LEAST_EFFECTIVE_SHARE > size as f64 {
                draw_again(&mut walkers, &mut rows, random.random());
            }
        }
        Ok(log_estimate)
    }

    /// The factor on the weight of a walker that has no free vertex left.
    fn join(&self, walker: &Walker) -> f64 {
        let meet = self.maze.neighbours(walker.ends[0]).contains(&walker.ends[1]);
        if meet { 1.0 / walker.ends_promise } else { 0.0 }
    }

    /// How many moves an end has, and the one that it must make if there is such.
    #[inline]
    fn options(&self, end: usize, row: &[u16]) -> (usize, Option<usize>) {
        let (mut free, mut needy, mut forced) = (0, 0, 0);
        for &vertex in self.maze.neighbours(end) {
            let tight = row[vertex].wrapping_sub(1) < 2;
            free += usize::from(row[vertex] != 0);
            needy += usize::from(tight);
            forced = if tight { vertex } else { forced };
        }
        for &partner in self.maze.partners(end).iter().filter(|&&partner| row[partner] > 2) {
            (needy, forced) = (needy + 1, partner);
        }
        match needy {
            0 => (free, None),
            1 => (1, Some(forced)),
            _ => (0, None),
        }
    }

    /// Makes one random move, and gives the factor on the walker's weight: 0 at a dead end.
    fn grow(&self, walker: &mut Walker, row: &mut [u16], random: &mut ChaCha8Rng) -> f64 {
        let options = walker.ends.map(|end| self.options(end, row));
        let side = usize::from(options[1].0 < options[0].0);
        let (from, other) = (walker.ends[side], walker.ends[1 - side]);
        if options[side].0 == 0 || self.maze.partners(from).contains(&other) {
            return 0.0;
        }
        let (to, odds) =
            options[side].1.map_or_else(|| self.choose(from, row, random), |to| (to, 1.0));
        let moves = usize::from(std::mem::take(&mut row[to]));
        let mut factor = odds / self.inner_promise[moves] / walker.ends_promise;
        for &vertex in self.maze.neighbours(from) {
            let before = usize::from(row[vertex]);
            row[vertex] = row[vertex].saturating_sub(1);
            factor *= self.inner_promise[usize::from(row[vertex])] / self.inner_promise[before];
        }
        walker.ends[side] = to;
        let free = self.maze.neighbours(other).iter().filter(|&&vertex| row[vertex] != 0).count();
        walker.ends_promise = self.end_promise[moves - 1] * self.end_promise[free];
        factor * walker.ends_promise
    }

    /// A free neighbour of `from`, drawn by promise, and the inverse of its probability.
    fn choose(&self, from: usize, row: &[u16], random: &mut ChaCha8Rng) -> (usize, f64) {
        let appeal = |vertex: usize| match usize::from(row[vertex]) {
            0 => 0.0,
            moves => self.end_promise[moves - 1] / self.inner_promise[moves - 1],
        };
        let around = self.maze.neighbours(from);
        let total: f64 = around.iter().map(|&vertex| appeal(vertex)).sum();
        let (mut left, mut chosen) = (random.random::<f64>() * total, from);
        for &vertex in around.iter().filter(|&&vertex| row[vertex] != 0) {
            chosen = vertex;
            left -= appeal(vertex);
            if left < 0.0 {
                break;
            }
        }
        (chosen, total / appeal(chosen))
    }
}

/// Systematic resampling: gives each walker as many copies as its weight, on average. The weights
/// have mean 1, and `offset` is uniform below 1.
fn draw_again(walkers: &mut [Walker], rows: &mut [u16], offset: f64) {
    let width = rows.len() / walkers.len();
    let (mut vacant, mut repeated) = (Vec::new(), Vec::new());
    let mut running = offset;
    for (at, walker) in walkers.iter_mut().enumerate() {
        running += walker.weight;
        let copies = running as usize;
        running -= copies as f64;
        walker.weight = if copies == 0 { 0.0 } else { 1.0 };
        match copies {
            0 => vacant.push(at),
            _ => repeated.extend(std::iter::repeat_n(at, copies - 1)),
        }
    }
    for (to, from) in vacant.into_iter().zip(repeated) {
        walkers[to] = walkers[from];
        rows.copy_within(from * width..(from + 1) * width, to * width);
    }
}

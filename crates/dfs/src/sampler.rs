//! An unbiased estimate of the number of cycles, by sequential Monte Carlo.
//!
//! Plain importance sampling grows random paths one by one, and weighs each by the inverse of its
//! probability. The spread of those weights grows exponentially with the board, until a few paths
//! carry the whole estimate. Here a group of paths grows in step. Whenever its weights drift apart
//! it is drawn again in proportion to them, so effort moves to the paths that matter.
//!
//! A path's weight includes a guess at how many ways there are to finish it. The guess is exact for
//! a whole path, so a poor one adds variance and never bias.

mod walker;

use knights_board::{Stopped, Watcher};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::Problem;
use crate::maze::Maze;
use walker::{Cell, Terrain, Walker};

/// A group is drawn again when its effective size falls below this share.
pub(crate) const LEAST_EFFECTIVE_SHARE: f64 = 0.7;

/// Estimates the undirected cycles of a simple graph without voltages, of 3 to 65,536 vertices.
#[derive(Debug)]
pub struct Sampler {
    terrain: Terrain,
    /// Each two ends that a path may have, with the running total of their odds.
    pairs: Vec<(f64, [u16; 2])>,
    untouched: Vec<Cell>,
}

impl Sampler {
    /// Prepares to sample. It takes time and memory for each two vertices that may be the ends.
    pub fn new(problem: &Problem) -> Sampler {
        let terrain = Terrain::new(Maze::new(problem, problem.root()));
        let maze = &terrain.maze;
        let (mut pairs, mut total) = (Vec::new(), 0.0);
        for (at, &start) in maze.doors.iter().enumerate() {
            for &end in maze.doors[at + 1..].iter().filter(|&&end| maze.may_join(start, end)) {
                total += terrain.as_end(start) * terrain.as_end(end);
                pairs.push((total, [start as u16, end as u16]));
            }
        }
        let untouched = maze.vertices().map(|vertex| terrain.untouched(vertex)).collect();
        Sampler { terrain, pairs, untouched }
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
        let (width, mut rows) = (self.untouched.len(), self.untouched.repeat(size));
        let begin = |row: &mut [Cell]| {
            let target = random.random::<f64>() * total;
            let at = self.pairs.partition_point(|&(running, _)| running <= target);
            self.terrain.begin(self.pairs[at.min(self.pairs.len() - 1)].1.map(usize::from), row)
        };
        let mut walkers: Vec<Walker> = rows.chunks_mut(width).map(begin).collect();

        let promises = self.untouched.iter().map(|&cell| self.terrain.promise(cell).ln());
        let mut log_estimate = promises.sum::<f64>() + total.ln();
        for free in (0..self.terrain.maze.length() - 1).rev() {
            watcher.check()?;
            let all = walkers.iter_mut().zip(rows.chunks_mut(width));
            for (walker, row) in all.filter(|(walker, _)| walker.weight > 0.0) {
                match free {
                    0 => self.terrain.finish(walker),
                    _ => self.terrain.grow(walker, row, &mut random),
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
                let weights = walkers.iter_mut().map(|walker| &mut walker.weight);
                for (to, from) in replacements(weights, random.random()) {
                    walkers[to] = walkers[from];
                    rows.copy_within(from * width..(from + 1) * width, to * width);
                }
            }
        }
        Ok(log_estimate)
    }
}

/// Systematic resampling: gives each path as many copies as its weight, on average. The weights have
/// mean 1, and `offset` is uniform below 1. Each weight becomes 1, or 0 if its path is given up, and
/// the result says which path to copy into the place of each of those.
pub(crate) fn replacements<'a>(
    weights: impl Iterator<Item = &'a mut f64>,
    offset: f64,
) -> Vec<(usize, usize)> {
    let (mut vacant, mut repeated) = (Vec::new(), Vec::new());
    let mut running = offset;
    for (at, weight) in weights.enumerate() {
        running += *weight;
        let copies = running as usize;
        running -= copies as f64;
        *weight = if copies == 0 { 0.0 } else { 1.0 };
        match copies {
            0 => vacant.push(at),
            _ => repeated.extend(std::iter::repeat_n(at, copies - 1)),
        }
    }
    vacant.into_iter().zip(repeated).collect()
}

//! Estimates of the numberings, and of the search for them, from a group of random paths that grow
//! in step. The method is that of [`Sampler`](crate::Sampler).

use knights_board::{Stopped, Unwatched, Watcher};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::Numberings;
use super::edges::{Degree, Fate};
use super::path::Path;
use crate::sampler::{LEAST_EFFECTIVE_SHARE, replacements};

const SECONDS_A_NODE: f64 = 250e-9;
/// A forecast's group has this many vertices in all its paths.
const FORECAST_VERTICES: usize = 1 << 15;

/// What each path of a group draws.
#[derive(Clone, Copy, PartialEq)]
enum Draw {
    Step,
    /// The last vertex of an open path. Until that is known, the guess at the rest is poor.
    End,
}

/// A group of paths of one length.
struct Group<'a> {
    paths: Vec<Path<'a>>,
    /// Their mean is 1.
    weights: Vec<f64>,
    /// The logarithm of what that mean stands for.
    log_scale: f64,
    /// By a vertex's open and taken edges, its part in the logarithm of a guess at the ways to finish.
    /// The guess is exact for a whole path, so a poor one adds variance and never bias.
    promises: Vec<[f64; 3]>,
    random: ChaCha8Rng,
}

impl Numberings {
    /// The natural logarithm of one unbiased estimate of the sum of `worth` over the numberings, from
    /// a group of `size` paths. Groups with different numbers are independent.
    pub fn log_estimate(
        &self,
        size: usize,
        (seed, number): (u64, u64),
        worth: &dyn Fn(&[usize]) -> f64,
        watcher: &dyn Watcher,
    ) -> Result<f64, Stopped> {
        let Some(mut group) = Group::new(self, size, seed, log_ways) else {
            return Ok(f64::NEG_INFINITY);
        };
        group.random.set_stream(number);
        let end = (!self.demands.is_closed).then_some(Draw::End);
        for draw in [Draw::Step].into_iter().chain(end).chain((1..self.size()).map(|_| Draw::Step))
        {
            if !group.grow(draw, watcher)? {
                return Ok(f64::NEG_INFINITY);
            }
        }
        let whole = group.paths.iter().zip(&group.weights).filter(|(_, weight)| **weight > 0.0);
        let sum: f64 = whole.map(|(path, weight)| weight * worth(path.vertices())).sum();
        Ok(group.log_scale + (sum / size as f64).ln())
    }

    /// About the time that the whole search takes on one core. It may be infinite.
    pub fn forecast(&self) -> f64 {
        // Without a guess at the rest, the scale is the number of paths of each length.
        let mut group = Group::new(self, (FORECAST_VERTICES / self.size()).min(512), 0, |_, _| 0.0);
        let level = |_| {
            let group = group.as_mut()?;
            group.grow(Draw::Step, &Unwatched).ok()?.then(|| group.log_scale.exp())
        };
        (0..self.size()).map_while(level).sum::<f64>() * SECONDS_A_NODE
    }
}

impl<'a> Group<'a> {
    fn new(
        search: &'a Numberings,
        size: usize,
        seed: u64,
        promise: fn(usize, usize) -> f64,
    ) -> Option<Group<'a>> {
        let (path, vertices) = (Path::new(search)?, 0..search.graph.vertex_count());
        let row = |open| [2, 1, 0].map(|lacking| promise(open, lacking));
        let mut group = Group {
            paths: vec![path; size],
            weights: vec![1.0; size],
            log_scale: 0.0,
            promises: vertices.clone().map(row).collect(),
            random: ChaCha8Rng::seed_from_u64(seed),
        };
        group.log_scale = promise_of(&group.promises, &group.paths[0], vertices);
        Some(group)
    }

    /// Lets each path draw once more, and tells whether any could.
    fn grow(&mut self, draw: Draw, watcher: &dyn Watcher) -> Result<bool, Stopped> {
        watcher.check()?;
        let take = |path: &mut Path, choice| match draw {
            Draw::Step => path.push(choice),
            Draw::End => path.edges.decide(choice, Fate::Taken),
        };
        let (mut odds, mut choices, mut touched) = (Vec::new(), Vec::new(), Vec::new());
        let all = self.paths.iter_mut().zip(&mut self.weights);
        for (path, weight) in all.filter(|(_, weight)| **weight > 0.0) {
            // An end is dear to try, and a step too cheap to ask for each.
            if draw == Draw::End {
                watcher.check()?;
            }
            let length = path.vertices().len();
            // All the empty paths have the same choices.
            if length > 0 || odds.is_empty() {
                odds.clear();
                match draw {
                    Draw::Step => path.choices(&mut choices),
                    Draw::End => path.endings(&mut choices),
                }
            }
            for next in choices.drain(..) {
                let mark = path.edges.mark();
                let is_viable = take(path, next);
                touched.clear();
                touched.extend(path.edges.touched_since(mark).filter(|_| is_viable));
                touched.sort_unstable();
                touched.dedup();
                let after = promise_of(&self.promises, path, touched.iter().copied());
                path.truncate(length);
                path.edges.undo_to(mark);
                let gain = after - promise_of(&self.promises, path, touched.iter().copied());
                odds.extend(is_viable.then(|| (next, gain.exp())));
            }
            let total: f64 = odds.iter().map(|(_, odds)| odds).sum();
            let mut left = self.random.random::<f64>() * total;
            let chosen = odds.iter().find(|(_, odds)| {
                left -= odds;
                left < 0.0
            });
            *weight *= total;
            if let Some(&(next, _)) = chosen.or(odds.last()) {
                take(path, next);
                path.forget();
            }
        }
        let size = self.weights.len() as f64;
        let mean = self.weights.iter().sum::<f64>() / size;
        if mean == 0.0 {
            return Ok(false);
        }
        self.log_scale += mean.ln();
        self.weights.iter_mut().for_each(|weight| *weight /= mean);
        if self.weights.iter().map(|it| it * it).sum::<f64>() * LEAST_EFFECTIVE_SHARE > size {
            for (to, from) in replacements(self.weights.iter_mut(), self.random.random()) {
                (self.paths[to], self.weights[to]) = (self.paths[from].clone(), 1.0);
            }
        }
        Ok(true)
    }
}

fn promise_of(promises: &[[f64; 3]], path: &Path, vertices: impl Iterator<Item = usize>) -> f64 {
    let of = |Degree { open, taken }| promises[usize::from(open)][usize::from(taken)];
    vertices.map(|vertex| of(path.edges.degrees[vertex])).sum()
}

/// Bethe's approximation: the ways to pick the lacking edges, less half the entropy of each open
/// edge, since its other end must agree.
fn log_ways(open: usize, lacking: usize) -> f64 {
    if lacking == 0 || open <= lacking {
        return 0.0;
    }
    let ways = if lacking == 1 { open } else { open * (open - 1) / 2 };
    let share = lacking as f64 / open as f64;
    let entropy = -(share * share.ln() + (1.0 - share) * (1.0 - share).ln());
    (ways as f64).ln() - open as f64 * entropy / 2.0
}

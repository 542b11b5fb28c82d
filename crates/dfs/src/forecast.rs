//! Predicts the size of a search from a sample of it.
//!
//! Single random probes (Knuth's estimator) nearly all die early on a narrow board, and miss the
//! bulk of the tree. So a *beam* of nodes goes down together, level by level, and is thinned at
//! random whenever it grows too large: a stochastic beam search.

use rand::seq::index;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::bitboard::{Bitboard, Gap};
use crate::plan::Unit;
use crate::trail::Trail;
use crate::{Plan, Problem};

const BEAM: usize = 2048;
const GLANCE_BEAM: usize = 96;
const SECONDS_A_BITBOARD_NODE: f64 = 15e-9;
const SECONDS_A_WEIGHED_NODE: f64 = 60e-9;
const SECONDS_A_WALK_NODE: f64 = 60e-9;
/// A beam of trails holds about this many vertices in all.
const BEAM_VERTICES: usize = 1 << 16;
/// The most vertices copied before the rest of a walk is extrapolated.
const MOST_COPIED: usize = 1 << 28;

/// The predicted cost of a whole count. Either figure may be infinite.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Forecast {
    /// The partial paths that it will visit.
    pub nodes: f64,
    /// The time that it will take on one core.
    pub cpu_seconds: f64,
}

/// A uniform sample of one level of the search tree.
struct Beam<T> {
    members: Vec<T>,
    /// How many nodes each member stands for.
    weight: f64,
    limit: usize,
    random: ChaCha8Rng,
}

impl<T> Beam<T> {
    /// A sample of at most `limit` of `total` nodes, which `node` makes from their numbers.
    fn new(total: usize, limit: usize, node: impl FnMut(usize) -> T) -> Beam<T> {
        let mut random = ChaCha8Rng::seed_from_u64(0);
        let members: Vec<T> =
            index::sample(&mut random, total, total.min(limit)).into_iter().map(node).collect();
        Beam { weight: total as f64 / members.len().max(1) as f64, members, limit, random }
    }

    fn level_size(&self) -> f64 {
        if self.members.is_empty() { 0.0 } else { self.weight * self.members.len() as f64 }
    }

    fn descend(&mut self, mut expand: impl FnMut(T, &mut Vec<T>)) {
        let mut children = Vec::new();
        self.members.drain(..).for_each(|member| expand(member, &mut children));
        self.weight *= (children.len() as f64 / self.limit as f64).max(1.0);
        while children.len() > self.limit {
            children.swap_remove(self.random.random_range(0..children.len()));
        }
        self.members = children;
    }
}

impl Plan {
    /// The cost of counting all the units. The same plan always gives the same forecast.
    pub fn forecast(&self) -> Forecast {
        self.forecast_from(BEAM)
    }

    /// A forecast from a far smaller sample, and without a full plan. It may be out by a large factor.
    pub fn glance(problem: &Problem) -> Forecast {
        Plan::tuned(problem, GLANCE_BEAM, true).forecast_from(GLANCE_BEAM)
    }

    fn forecast_from(&self, beam: usize) -> Forecast {
        let (nodes, seconds_a_node) = match (&self.bitboard, &self.bundles) {
            (Some(board), None) => (self.bitboard_nodes(board, beam), SECONDS_A_BITBOARD_NODE),
            (Some(board), Some(_)) => (self.bitboard_nodes(board, beam), SECONDS_A_WEIGHED_NODE),
            (None, _) => (self.walk_nodes(beam / 4), SECONDS_A_WALK_NODE),
        };
        Forecast { nodes, cpu_seconds: nodes * seconds_a_node }
    }

    fn bitboard_nodes(&self, board: &Bitboard, limit: usize) -> f64 {
        let gaps_of = |unit: &Unit| -> Vec<Gap<{ Bitboard::MOST_DIGITS }>> {
            let trail = self.trail(unit);
            trail.ends().filter_map(|end| board.gap(&self.maze, &trail, end)).collect()
        };
        let units = Beam::new(self.units.len(), limit / 2, |at| gaps_of(&self.units[at]));
        let gaps = units.members.concat();
        let mut beam = Beam::new(gaps.len(), limit, |at| gaps[at]);
        let mut nodes = 0.0;
        while !beam.members.is_empty() {
            nodes += units.weight * beam.level_size();
            beam.descend(|gap, children| children.extend(board.children(gap)));
        }
        nodes
    }

    fn walk_nodes(&self, most: usize) -> f64 {
        let length = self.maze.length().max(1);
        let limit = (BEAM_VERTICES / length).clamp(8, most);
        let mut beam = Beam::new(self.units.len(), limit, |at| self.trail(&self.units[at]));
        let (mut sizes, mut moves, mut copied) = (Vec::new(), Vec::new(), 0);
        while beam.level_size() > 0.0 && beam.weight.is_finite() && copied < MOST_COPIED {
            sizes.push(beam.level_size());
            beam.descend(|mut trail: Trail, children| {
                trail.moves(&mut moves);
                let Some(last) = moves.pop() else { return };
                for step in moves.drain(..) {
                    let mut child = trail.clone();
                    child.push(step);
                    children.push(child);
                    copied += length;
                }
                trail.push(last);
                children.push(trail);
            });
        }
        let (seen, last) = (sizes.iter().sum::<f64>(), beam.level_size());
        if last == 0.0 || !last.is_finite() {
            return seen + last;
        }
        let (half, levels_left) = (sizes.len() / 2, length.saturating_sub(sizes.len()) as f64);
        let growth = (last / sizes[half]).max(1.0).powf(levels_left / (sizes.len() - half) as f64);
        seen + last * growth * levels_left
    }
}

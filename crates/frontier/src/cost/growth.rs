//! How full a layer is.
//!
//! A pattern has room for D states, one for each pairing, but in early layers it uses a thousandth of
//! that. The other bound is the sum M of its counts, the number of partial solutions. On knight boards
//! the true number S of states obeys 1/cbrt(S) = 1/cbrt(D) + 1/cbrt(M) to within a factor of about 1.5,
//! from M = D/1000 to M = 2^17 D.

use std::sync::Arc;

use knights_board::Graph;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::patterns::set::PatternSet;
use crate::patterns::step::{Star, Step};

/// A population of random walkers costs about as much as the pattern pass if it is a tenth the size of the largest set.
const NODES_PER_WALKER: usize = 10;
const WALKERS: std::ops::RangeInclusive<usize> = 32..=2000;
/// Further along a strip than this, the counts are taken to grow as they did just before.
const WALKED_STEPS: usize = 400;
/// The walkers know no pairings, so they also find the solutions that hold a loop.
const LOOPLESS_SHARE_OF_BITS: f64 = 0.97;

/// Within a layer, each further pair adds about this much to the logarithm of a pattern's M.
pub(crate) const BITS_PER_PAIR: f64 = 0.85;

/// S/D, where M/D is 2 to the power `excess_bits`.
pub(crate) fn fill(excess_bits: f64) -> f64 {
    let root = 1.0 + libm::exp2(-excess_bits / 3.0);
    1.0 / (root * root * root)
}

/// The words stored for each state that there is room for: a sparse count comes with its rank.
pub(crate) fn words_each(fill: f64, limbs: f64) -> f64 {
    fill * (limbs + 1.0 - fill) / (1.0 + fill * (1.0 - fill) / 2.0)
}

/// For each layer, the logarithm of its whole M, by sequential Monte Carlo over partial solutions.
pub(crate) fn mass_bits(steps: &[Arc<Step>], live: &[Arc<PatternSet>]) -> Vec<f64> {
    let nodes = live.iter().map(|set| set.size()).max().unwrap_or(0);
    let walkers = (nodes / NODES_PER_WALKER).clamp(*WALKERS.start(), *WALKERS.end());
    let mut random = ChaCha8Rng::seed_from_u64(0);
    let (mut population, mut children, mut bits) = (vec![0], Vec::new(), vec![0.0]);
    for (at, (step, live)) in steps.iter().zip(&live[1..]).enumerate() {
        if at >= WALKED_STEPS {
            let lag = WALKED_STEPS / 2;
            bits.push(bits[at + 1 - lag] + bits[WALKED_STEPS] - bits[WALKED_STEPS - lag]);
            continue;
        }
        for &pattern in &population {
            children.extend(
                step.choices
                    .iter()
                    .filter_map(|choice| choice.target(pattern))
                    .filter(|&next| live.contains(next)),
            );
        }
        // In order, evenly spaced survivors are spread over the patterns.
        children.sort_unstable();
        let growth = children.len().max(1) as f64 / population.len().max(1) as f64;
        bits.push(bits[at] + LOOPLESS_SHARE_OF_BITS * libm::log2(growth));
        let (kept, phase) = (
            children.len().min(walkers),
            random.random_range(0..children.len().max(1) as u32) as usize,
        );
        population =
            (0..kept).map(|walker| children[(walker * children.len() + phase) / kept]).collect();
        children.clear();
    }
    bits
}

/// The logarithm of M after `stars`, from the degrees alone: quicker than walking, and rougher.
pub(crate) fn rough_mass_bits(graph: &Graph, stars: &[Star]) -> f64 {
    let mut decided = vec![0; graph.vertex_count()];
    for star in stars {
        star.links.iter().for_each(|&(other, _)| decided[other] += 1);
        decided[star.centre] += star.links.len() as u32;
    }
    decided
        .into_iter()
        .enumerate()
        .map(|(vertex, decided)| vertex_bits(graph.degree(vertex) as u32, decided))
        .sum()
}

/// What a vertex of this degree adds to the logarithm of M once so many of its edges are decided:
/// the Bethe estimate, scaled to fit the measured sums of knight boards.
pub(crate) fn vertex_bits(degree: u32, decided: u32) -> f64 {
    const SCALE: f64 = 0.78;
    if degree <= 2 {
        return 0.0;
    }
    let (used, edges) = (2.0 / f64::from(degree), f64::from(decided));
    let entropy = -used * libm::log2(used) - (1.0 - used) * libm::log2(1.0 - used);
    let ways = [1.0, edges, edges * (edges - 1.0) / 2.0];
    let allowed = 2u32.saturating_sub(degree - decided)..=decided.min(2);
    let chance = |taken: u32| {
        ways[taken as usize]
            * libm::pow(used, taken.into())
            * libm::pow(1.0 - used, (decided - taken).into())
    };
    SCALE * (edges * entropy / 2.0 + libm::log2(allowed.map(chance).sum()))
}

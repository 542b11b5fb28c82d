//! How full a layer is.
//!
//! Its patterns give the number D of states that a layer has room for, but early layers use a
//! thousandth of that. The other bound is the sum M of its counts, the number of partial solutions.
//! On knight and king boards the true number S of states obeys 1/cbrt(S) = 1/cbrt(D) + 1/cbrt(M) to
//! within a factor of about 1.5, from M = D/2000 to M = 2^40 D.

use std::sync::Arc;

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::patterns::PatternSet;
use crate::step::Step;

const WALKERS: usize = 200;
/// Further along a strip than this, the counts are taken to grow as they did just before.
const WALKED_STEPS: usize = 400;

/// S/D, where M/D is 2 to the power `excess_bits`.
pub(crate) fn fill(excess_bits: f64) -> f64 {
    let root = 1.0 + libm::exp2(-excess_bits / 3.0);
    1.0 / (root * root * root)
}

/// The words stored for each state that there is room for: a sparse count comes with its rank.
pub(crate) fn words_each(fill: f64, limbs: f64) -> f64 {
    fill * (limbs + 1.0 - fill) / (1.0 + fill * (1.0 - fill) / 2.0)
}

/// For each layer, the logarithm of M, from a crowd of random partial solutions.
pub(crate) fn mass_bits(steps: &[Arc<Step>], live: &[Arc<PatternSet>]) -> Vec<f64> {
    let mut random = ChaCha8Rng::seed_from_u64(0);
    let (mut crowd, mut children, mut bits) = (vec![0], Vec::new(), vec![0.0]);
    for (at, (step, live)) in steps.iter().zip(&live[1..]).enumerate() {
        if at >= WALKED_STEPS {
            let lag = WALKED_STEPS / 2;
            bits.push(bits[at + 1 - lag] + bits[WALKED_STEPS] - bits[WALKED_STEPS - lag]);
            continue;
        }
        for &pattern in &crowd {
            children.extend(
                step.choices
                    .iter()
                    .filter_map(|choice| choice.target(pattern))
                    .filter(|&next| live.contains(next)),
            );
        }
        let growth = children.len().max(1) as f64 / crowd.len().max(1) as f64;
        bits.push(bits[at] + libm::log2(growth));
        // Evenly spaced survivors keep more variety than independent ones.
        let (kept, phase) = (
            children.len().min(WALKERS),
            random.random_range(0..children.len().max(1) as u32) as usize,
        );
        crowd =
            (0..kept).map(|walker| children[(walker * children.len() + phase) / kept]).collect();
        children.clear();
    }
    bits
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

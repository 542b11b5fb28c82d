//! The weight of a pattern: how much work it is, by its number of loose ends.

use crate::Problem;
use crate::cost::growth::{fill, words_each};
use crate::counts::pairing::{MAX_PAIRS, PAIRINGS};
use crate::patterns::set::{Branch, PatternSet, Spread};
use crate::patterns::step::OUTER;

/// The work on a pattern apart from its counts, in words. Orders and shards depend on it.
pub(crate) const PATTERN_WORK: f64 = 20.0;
/// A mean count of this length is predicted to fit one limb, as every residue does.
const RESIDUE_BITS: f64 = 26.0;

/// How many pairings a pattern can have, by its number of pairs.
#[derive(Clone, Debug)]
pub(crate) struct Weights {
    pairings: [f64; MAX_PAIRS + 1],
    /// What to add to the random walkers' logarithm of a layer's mass, to fit measured layers.
    pub(crate) mass_bias: f64,
    /// The most bits that a mean count is taken to have.
    pub(crate) most_bits: f64,
}

impl Weights {
    pub(crate) fn new(problem: &Problem) -> Weights {
        let mut pairings = PAIRINGS.map(|count| count as f64);
        if problem.crossing_free {
            let mut catalan = 1.0;
            for (pairs, count) in pairings.iter_mut().enumerate().skip(1) {
                catalan *= (4 * pairs - 2) as f64 / (pairs + 1) as f64;
                // A path through the hub may cross any other. A sparse count also stores its rank.
                let crossings = if problem.hub.is_some() { pairs as f64 } else { 1.0 };
                *count = count.min(2.0 * catalan * crossings);
            }
        }
        let most_bits = problem.modulus.map_or(f64::INFINITY, |_| RESIDUE_BITS);
        Weights { pairings, most_bits, mass_bias: if problem.hub.is_some() { 0.2 } else { 0.8 } }
    }

    /// Only the pairings that are likely to occur, if `set` holds counts whose sum has `mass_bits` bits.
    pub(crate) fn filled(&self, set: &PatternSet, mass_bits: f64) -> Weights {
        let patterns: f64 = set.root().spread(&set.spreads()).map(f64::from).iter().sum();
        let bits_each = mass_bits - libm::log2(patterns.max(1.0));
        Weights {
            pairings: self
                .pairings
                .map(|room| room * words_each(fill(bits_each - libm::log2(room)), 1.0)),
            ..*self
        }
    }

    pub(crate) fn pairings(&self, ends: usize) -> f64 {
        if ends.is_multiple_of(2) { self.pairings[(ends / 2).min(MAX_PAIRS)] } else { 0.0 }
    }

    /// The work on one pattern, in states.
    pub(crate) fn work(&self, ends: usize) -> f64 {
        if ends.is_multiple_of(2) { self.pairings(ends) + PATTERN_WORK } else { 0.0 }
    }

    /// The work on a branch, in states.
    pub(crate) fn of(&self, branch: Branch, spreads: &[Spread]) -> f64 {
        let above = (branch.prefix & OUTER).count_ones() as usize;
        let spread = &branch.spread(spreads)[..=branch.slots];
        (above..).zip(spread).map(|(ends, &patterns)| f64::from(patterns) * self.work(ends)).sum()
    }
}

//! Predicts the size of a layer, and the time that it takes, from its patterns.

use std::sync::Arc;

use hashbrown::HashMap;

use crate::Allowance;
use crate::cost::growth::{BITS_PER_PAIR, fill, mass_bits, words_each};
use crate::cost::weights::{PATTERN_WORK, Weights};
use crate::counts::pairing::{MAX_PAIRS, PAIRINGS, TABLED_PAIRS};
use crate::counts::sums::are_scattered;
use crate::counts::vector::MAX_DENSE_PAIRS;
use crate::patterns::pass::address;
use crate::patterns::set::{PatternSet, Spread};
use crate::patterns::step::Step;

// Measured on one core of the machine described in docs/performance.md.
const PATTERN_SECONDS: f64 = 150e-9;
const WORD_SECONDS: f64 = 2.3e-9;
/// What each pair past the tabled ones adds to that, as sums outgrow one cache after another.
const UNTABLED_WORD_SECONDS: f64 = 1e-9;
/// What counts of several limbs add to it.
const LONG_WORD_SECONDS: f64 = 1.5e-9;
const SCATTERED_SECONDS: f64 = 100e-9;
const JOIN_PATTERN_SECONDS: f64 = 150e-9;
const JOIN_CELL_SECONDS: f64 = 2e-9;
/// Packing, dealing and unpacking.
const DEALT_PATTERN_SECONDS: f64 = 330e-9;
const DEALT_WORD_SECONDS: f64 = 2e-9;

const PATTERN_BYTES: f64 = 20.0;
/// A packed pattern with its lengths, and the bits that a packed state takes beyond its mean count's.
const PACKED_PATTERN_BYTES: f64 = 24.0;
const PACKED_STATE_BITS: f64 = 7.0;
const INDEX_BYTES: f64 = 40.0;
/// The largest count of a vector, which sets the length of all, is about this far above the mean.
const LARGEST_COUNT_BITS: f64 = 5.0;

/// Long vectors are filled less evenly: each pair past six is like losing so many bits of mass.
const UNEVEN_BITS: f64 = 1.0;

/// A set's patterns, by their number of pairs.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Tallies([f64; MAX_PAIRS + 1]);

impl Tallies {
    pub(crate) fn of(set: &PatternSet) -> Tallies {
        let spreads = set.spreads();
        let spread = set.root().spread(&spreads);
        Tallies(std::array::from_fn(|pairs| spread.get(2 * pairs).map_or(0.0, |&it| it.into())))
    }

    fn classes(&self) -> impl Iterator<Item = (usize, f64)> {
        self.0.iter().copied().enumerate().filter(|&(_, patterns)| patterns > 0.0)
    }

    /// The size if all counts together have `mass_bits` bits.
    fn with_mass(&self, mass_bits: f64, weights: &Weights) -> Size {
        let share = |(pairs, patterns)| patterns * libm::exp2(BITS_PER_PAIR * pairs as f64);
        let shares: f64 = self.classes().map(share).sum();
        self.with_base(mass_bits + weights.mass_bias - libm::log2(shares.max(1.0)), weights)
    }

    /// The size if the counts are as large as those of `other`.
    pub(crate) fn filled_like(&self, other: &Size, weights: &Weights) -> Size {
        self.with_base(other.base_bits, weights)
    }

    fn with_base(&self, base_bits: f64, weights: &Weights) -> Size {
        let mut size = Size { base_bits, ..Size::default() };
        for (pairs, patterns) in self.classes() {
            let each = Class::new(pairs, base_bits, weights);
            size.patterns += patterns;
            size.states += patterns * each.states;
            size.words += patterns * each.words;
            size.seconds += patterns * each.seconds;
            size.join_seconds += patterns * each.join_seconds;
            size.packed_bytes += patterns * each.packed_bytes;
            size.scratch_bytes = size.scratch_bytes.max(each.scratch_bytes);
            size.most_pairs = pairs;
        }
        size
    }
}

/// One pattern with so many pairs.
struct Class {
    states: f64,
    words: f64,
    seconds: f64,
    join_seconds: f64,
    packed_bytes: f64,
    scratch_bytes: f64,
}

impl Class {
    fn new(pairs: usize, base_bits: f64, weights: &Weights) -> Class {
        let (room, ranks) = (weights.pairings(2 * pairs), PAIRINGS[pairs] as f64);
        let excess = base_bits + BITS_PER_PAIR * pairs as f64 - libm::log2(room);
        let filled = fill(excess - UNEVEN_BITS * pairs.saturating_sub(TABLED_PAIRS) as f64);
        let mean_bits = (excess - libm::log2(filled)).min(weights.most_bits);
        let limbs = 1.0 + ((mean_bits + LARGEST_COUNT_BITS) / 32.0).floor();
        let (states, words) = (room * filled, room * words_each(filled, limbs));
        let packed_bytes = PACKED_PATTERN_BYTES + states * (mean_bits + PACKED_STATE_BITS) / 8.0;
        if are_scattered(states as usize, pairs) && pairs > TABLED_PAIRS {
            let seconds = PATTERN_SECONDS + states * SCATTERED_SECONDS;
            return Class {
                states,
                words: words + states,
                seconds,
                join_seconds: seconds * pairs as f64,
                packed_bytes: packed_bytes + 4.0 * states,
                scratch_bytes: 32.0 * states + 8.0 * words,
            };
        }
        let word_seconds = WORD_SECONDS
            + UNTABLED_WORD_SECONDS * pairs.saturating_sub(TABLED_PAIRS) as f64
            + if limbs > 1.0 { LONG_WORD_SECONDS } else { 0.0 };
        let joined = ranks.min(32.0 * states) * limbs * limbs;
        Class {
            states,
            words,
            seconds: PATTERN_SECONDS + words * word_seconds,
            join_seconds: JOIN_PATTERN_SECONDS + joined * JOIN_CELL_SECONDS,
            packed_bytes,
            scratch_bytes: limbs
                * if pairs > MAX_DENSE_PAIRS { 4.0 * ranks + 8.0 * states } else { 12.0 * ranks },
        }
    }
}

/// The predicted size of one layer.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Size {
    pub(crate) patterns: f64,
    pub(crate) states: f64,
    pub(crate) words: f64,
    seconds: f64,
    pub(crate) join_seconds: f64,
    packed_bytes: f64,
    /// What one thread needs for the largest pattern.
    pub(crate) scratch_bytes: f64,
    pub(crate) most_pairs: usize,
    /// The nodes of its diagram, or none if an earlier layer has the same.
    pub(crate) nodes: f64,
    /// The logarithm of the sum of a pattern's counts, less what its pairs add.
    base_bits: f64,
}

impl Size {
    pub(crate) const NUMBERS: usize = 10;

    pub(crate) fn numbers(&self) -> [u64; Size::NUMBERS] {
        let Size {
            patterns,
            states,
            words,
            seconds,
            join_seconds,
            packed_bytes,
            scratch_bytes,
            most_pairs,
            nodes,
            base_bits,
        } = *self;
        [
            patterns,
            states,
            words,
            seconds,
            join_seconds,
            packed_bytes,
            scratch_bytes,
            most_pairs as f64,
            nodes,
            base_bits,
        ]
        .map(f64::to_bits)
    }

    pub(crate) fn from_numbers(numbers: [u64; Size::NUMBERS]) -> Size {
        let [
            patterns,
            states,
            words,
            seconds,
            join_seconds,
            packed_bytes,
            scratch_bytes,
            most_pairs,
            nodes,
            base_bits,
        ] = numbers.map(f64::from_bits);
        let most_pairs = most_pairs as usize;
        Size {
            patterns,
            states,
            words,
            seconds,
            join_seconds,
            packed_bytes,
            scratch_bytes,
            most_pairs,
            nodes,
            base_bits,
        }
    }

    /// The work on one of its patterns, by the number of outer vertices.
    pub(crate) fn work_by_ends(&self, weights: &Weights) -> Spread {
        let work = |pairs| Class::new(pairs, self.base_bits, weights).words + PATTERN_WORK;
        std::array::from_fn(|ends| if ends % 2 == 0 { work(ends / 2) as f32 } else { 0.0 })
    }

    pub(crate) fn bytes(&self) -> f64 {
        self.patterns * PATTERN_BYTES + self.words * 4.0
    }

    pub(crate) fn packed_bytes(&self) -> f64 {
        self.packed_bytes
    }

    /// What sorting the packed patterns into tiles takes.
    pub(crate) fn index_bytes(&self) -> f64 {
        self.patterns * INDEX_BYTES
    }

    /// The time to make this layer from the one before.
    pub(crate) fn seconds(&self) -> f64 {
        self.seconds
    }

    /// The time to pass this layer from one stage to the next.
    pub(crate) fn dealing_seconds(&self) -> f64 {
        self.patterns * DEALT_PATTERN_SECONDS + self.words * DEALT_WORD_SECONDS
    }
}

/// The size of each layer of a sweep through the `live` patterns.
pub(crate) fn sizes(
    steps: &[Arc<Step>],
    live: &[Arc<PatternSet>],
    weights: &Weights,
    allowance: Allowance,
) -> Vec<Size> {
    let distinct: HashMap<usize, &PatternSet> =
        live.iter().map(|set| (address(set), &**set)).collect();
    let distinct = Vec::from_iter(distinct);
    let tally = |(address, set): (usize, &PatternSet)| (address, (Tallies::of(set), set.size()));
    let (tallies, bits): (Vec<_>, _) =
        allowance.join(|| allowance.map(distinct, tally), || mass_bits(steps, live));
    let mut tallies: HashMap<usize, (Tallies, usize)> = tallies.into_iter().collect();
    let size = |(set, bits): (&Arc<PatternSet>, f64)| {
        let (tallies, nodes) = tallies.entry(address(set)).or_default();
        Size { nodes: std::mem::take(nodes) as f64, ..tallies.with_mass(bits, weights) }
    };
    live.iter().zip(bits).map(size).collect()
}

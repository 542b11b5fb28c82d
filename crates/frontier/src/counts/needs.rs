//! The most memory that a sum or a join of large vectors can take, so that it is charged beforehand.

use crate::counts::join::is_linked_by_sorting;
use crate::counts::one_limb::RANKS_PER_MARKED_COUNT;
use crate::counts::pairing::{Op, PAIRINGS};
use crate::counts::sums::are_scattered;
use crate::counts::vector::{MAX_DENSE_PAIRS, Vector, rank_words};

/// So much may be taken first and charged afterwards.
pub(crate) const UNCHARGED_BYTES: u64 = 1 << 20;
/// A count while it is sorted into place.
const ARRIVAL_BYTES: u64 = size_of::<(u64, &[u32])>() as u64;

/// What a sum needs.
pub(crate) struct Needs {
    /// The stored form of the result.
    pub(crate) words: u64,
    pub(crate) scratch_bytes: u64,
    /// Whether the scratch space is worth keeping for the next sum.
    pub(crate) is_kept: bool,
}

/// The needs of the sum of `sources`, unless they are slight. No sum is above `bound`.
#[inline(always)]
pub(crate) fn of_sum(sources: &[(Op, Vector)], bound: u64, pairs: usize) -> Option<Needs> {
    if pairs < MAX_DENSE_PAIRS {
        return None;
    }
    let incoming: usize = sources.iter().map(|(_, source)| source.len).sum();
    let limbs = sources.iter().map(|(_, source)| source.limbs as u64).max()?;
    let (size, is_short) = (PAIRINGS[pairs], bound < u32::MAX.into());
    let (states, is_sorted) = (size.min(incoming as u64), are_scattered(incoming, pairs));
    let gathered = states * gathered_bytes(pairs, limbs);
    let scratch_bytes = if is_sorted {
        incoming as u64 * ARRIVAL_BYTES + gathered
    } else if is_short && (incoming * RANKS_PER_MARKED_COUNT) as u64 >= size {
        4 * size
    } else {
        8 * limbs * size + size / 8 + gathered
    };
    let words = states * (rank_words(pairs) as u64 + limbs + u64::from(!is_short));
    let is_kept = pairs == MAX_DENSE_PAIRS && !is_sorted;
    (scratch_bytes > UNCHARGED_BYTES).then_some(Needs { words, scratch_bytes, is_kept })
}

/// The scratch space in which a far vector of `len` counts is linked, pair after pair.
pub(crate) fn of_join(pairs: usize, len: u64, limbs: u64) -> u64 {
    if pairs < MAX_DENSE_PAIRS {
        return 0;
    }
    let size = PAIRINGS[pairs - 1];
    if is_linked_by_sorting(pairs, len as usize) {
        let beside = (len * ARRIVAL_BYTES).max(of_join(pairs - 1, len.min(size), limbs));
        len * gathered_bytes(pairs - 1, limbs) + beside
    } else {
        8 * limbs * size + of_join(pairs - 1, size, limbs)
    }
}

/// A rank, and its sums before their carries.
fn gathered_bytes(pairs: usize, limbs: u64) -> u64 {
    4 * rank_words(pairs) as u64 + 8 * limbs
}

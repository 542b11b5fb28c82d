//! The counts of one pattern, by the rank of the pairing.
//!
//! A count is a row of 32-bit limbs, the lowest first. All counts of a vector have as many limbs.

use num_bigint::BigUint;

use crate::counts::list::List;
use crate::counts::pairing::{PAIRINGS, TABLED_PAIRS};

/// The ranks of more pairs than this take two words, the high one first.
pub(crate) const ONE_WORD_PAIRS: usize = 10;

#[inline]
pub(crate) fn rank_words(pairs: usize) -> usize {
    1 + usize::from(pairs > ONE_WORD_PAIRS)
}

#[inline]
pub(crate) fn push_rank(words: &mut List<u32>, pairs: usize, rank: u64) {
    if rank_words(pairs) == 2 {
        words.push((rank >> 32) as u32);
    }
    words.push(rank as u32);
}

/// The most pairs of a vector that is stored with a count for every rank.
pub(crate) const MAX_DENSE_PAIRS: usize = 9;

/// What a rank costs a sparse vector, in tenths of a limb.
const SPARSE_TENTHS: usize = 15;

/// Whether `len` counts are better held with their ranks than among zeros. The bound leans towards
/// dense vectors, which are quicker to add, and keeps a sparse one smaller than its dense form.
#[inline]
pub(crate) fn is_sparse(len: usize, pairs: usize, limbs: usize) -> bool {
    pairs > MAX_DENSE_PAIRS
        || len * (10 * limbs + SPARSE_TENTHS) < PAIRINGS[pairs] as usize * 10 * limbs
}

/// What was appended for one pattern.
pub(crate) struct Packed {
    /// Counts held, zeros included.
    pub(crate) len: usize,
    pub(crate) states: usize,
    /// No count is above this; `u32::MAX` if counts have several limbs.
    pub(crate) bound: u32,
}

/// Dense, with a count for every rank, or sparse, with `ranks`. Past the tabled number of pairs the
/// ranks ascend, so that a vector splits into blocks.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Vector<'a, Limb = u32> {
    pub(crate) pairs: usize,
    pub(crate) limbs: usize,
    /// The number of counts held.
    pub(crate) len: usize,
    pub(crate) counts: &'a [Limb],
    ranks: Option<&'a [u32]>,
    rank_words: usize,
    /// What to take from each stored rank, in a block of a longer vector.
    pub(crate) base: u64,
}

impl<'a> Vector<'a> {
    /// Reads a stored vector: its ranks, unless it holds every count, and then its counts.
    #[inline]
    pub(crate) fn stored(pairs: usize, len: usize, words: &'a [u32]) -> Vector<'a> {
        if len as u64 == PAIRINGS[pairs] {
            Vector::dense(pairs, words)
        } else {
            let (ranks, counts) = words.split_at(len * rank_words(pairs));
            Vector::sparse(pairs, ranks, counts)
        }
    }

    pub(crate) fn count(&self, rank: u64) -> BigUint {
        let at = match self.ranks {
            Some(ranks) if self.pairs <= TABLED_PAIRS => {
                ranks.iter().position(|&held| u64::from(held) == rank)
            }
            _ => Some(self.first_from(rank)).filter(|&at| at < self.len && self.rank(at) == rank),
        };
        at.map_or(BigUint::ZERO, |at| BigUint::from_slice(self.limbs_at(at)))
    }
}

/// `words / len`, without the division in the usual case.
#[inline]
fn limbs_each(words: usize, len: usize) -> usize {
    if words == len { 1 } else { words / len }
}

impl<'a, Limb: Copy + Into<u64>> Vector<'a, Limb> {
    #[inline]
    pub(crate) fn dense(pairs: usize, counts: &'a [Limb]) -> Self {
        let len = PAIRINGS[pairs] as usize;
        Vector {
            pairs,
            limbs: limbs_each(counts.len(), len),
            len,
            counts,
            ranks: None,
            rank_words: 0,
            base: 0,
        }
    }

    #[inline]
    pub(crate) fn sparse(pairs: usize, ranks: &'a [u32], counts: &'a [Limb]) -> Self {
        let rank_words = rank_words(pairs);
        let len = ranks.len() >> (rank_words - 1);
        Vector {
            pairs,
            limbs: limbs_each(counts.len(), len),
            len,
            counts,
            ranks: Some(ranks),
            rank_words,
            base: 0,
        }
    }

    #[inline]
    pub(crate) fn is_dense(&self) -> bool {
        self.ranks.is_none()
    }

    /// The words that hold the ranks, as stored.
    #[inline]
    pub(crate) fn stored_ranks(&self) -> &'a [u32] {
        self.ranks.unwrap_or_default()
    }

    #[inline]
    pub(crate) fn rank(&self, at: usize) -> u64 {
        match self.ranks {
            None => at as u64,
            Some(ranks) if self.rank_words == 1 => u64::from(ranks[at]) - self.base,
            Some(ranks) => {
                (u64::from(ranks[2 * at]) << 32 | u64::from(ranks[2 * at + 1])) - self.base
            }
        }
    }

    #[inline]
    pub(crate) fn limbs_at(&self, at: usize) -> &'a [Limb] {
        &self.counts[at * self.limbs..][..self.limbs]
    }

    /// The ranks and limbs of the counts that are not zero.
    pub(crate) fn entries(self) -> impl Iterator<Item = (u64, &'a [Limb])> {
        let all = (0..self.len).map(move |at| (self.rank(at), self.limbs_at(at)));
        all.filter(|(_, limbs)| limbs.iter().any(|&limb| limb.into() != 0))
    }

    /// The place of the first count whose rank is `rank` or more.
    pub(crate) fn first_from(&self, rank: u64) -> usize {
        if self.is_dense() {
            return rank as usize;
        }
        let (mut low, mut high) = (0, self.len);
        while low < high {
            let middle = low.midpoint(high);
            if self.rank(middle) < rank { low = middle + 1 } else { high = middle }
        }
        low
    }

    /// For each mate of the first end that occurs, the counts by the pairing of the other ends.
    pub(crate) fn blocks(self) -> impl Iterator<Item = (u8, Self)> {
        let size = PAIRINGS[self.pairs - 1];
        let mut end = 0;
        (1..2 * self.pairs as u8).filter_map(move |mate| {
            let start = std::mem::replace(&mut end, self.first_from(u64::from(mate) * size));
            let block = Vector {
                pairs: self.pairs - 1,
                len: end - start,
                counts: &self.counts[start * self.limbs..end * self.limbs],
                ranks: self
                    .ranks
                    .map(|ranks| &ranks[start * self.rank_words..end * self.rank_words]),
                base: self.base + u64::from(mate - 1) * size,
                ..self
            };
            (start < end).then_some((mate, block))
        })
    }
}

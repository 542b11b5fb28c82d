//! Counts modulo a number, in one limb each.
//!
//! Sums are reduced only when they outgrow a limb. A positive sum becomes a residue from 1 to the
//! modulus, never 0, so a layer has just the states that it has in an exact count.

use crate::counts::list::List;
use crate::counts::pairing::PAIRINGS;
use crate::counts::vector::{Packed, rank_words};

/// The limb that stands for `sum`.
#[inline(always)]
pub(crate) fn residue(sum: u64, modulus: u32) -> u32 {
    if sum == 0 { 0 } else { ((sum - 1) % u64::from(modulus)) as u32 + 1 }
}

/// Shortens the counts of the vector that fills `words` from `start` on. None has over two limbs.
pub(crate) fn reduce(
    words: &mut List<u32>,
    start: usize,
    pairs: usize,
    packed: Packed,
    modulus: u32,
) -> Packed {
    let is_dense = packed.len as u64 == PAIRINGS[pairs];
    let first = start + if is_dense { 0 } else { packed.len * rank_words(pairs) };
    let counts = &mut words[first..];
    let is_long = counts.len() > packed.len;
    for at in 0..packed.len {
        let sum = match is_long {
            true => u64::from(counts[2 * at + 1]) << 32 | u64::from(counts[2 * at]),
            false => counts[at].into(),
        };
        counts[at] = residue(sum, modulus);
    }
    words.truncate(first + packed.len);
    Packed { bound: modulus, ..packed }
}

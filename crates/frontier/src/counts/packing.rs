//! Vectors in few bytes, for the layers that wait between stages.
//!
//! A packed vector is its length and its number of limbs, each a varint; then its ranks, unless it is
//! dense; then each limb of its counts as a column. Ranks that ascend in one word are stored as their
//! gaps, which the low bit of the second varint tells. A column is cut into blocks of 128 numbers. Each
//! is a byte with the bits of its largest number, and then the numbers in that many bits: a whole block
//! in the four-lane layout of SIMD-BP128 (Lemire and Boytsov), and a shorter last one in plain
//! little-endian order.

use bitpacking::{BitPacker, BitPacker4x};

use crate::counts::pairing::PAIRINGS;
use crate::counts::vector::{Packed, Vector, rank_words};

const BLOCK: usize = BitPacker4x::BLOCK_LEN;

/// One thread's working space.
pub(crate) struct Packer {
    blocks: BitPacker4x,
    column: Vec<u32>,
    /// One block's bytes, and a word to spare.
    bytes: [u8; 4 * BLOCK + 8],
}

impl Default for Packer {
    fn default() -> Packer {
        Packer { blocks: BitPacker4x::new(), column: Vec::new(), bytes: [0; 4 * BLOCK + 8] }
    }
}

impl Packer {
    #[inline(always)]
    pub(crate) fn pack(&mut self, vector: Vector, out: &mut Vec<u8>) {
        let mut column = std::mem::take(&mut self.column);
        let ranks = vector.stored_ranks();
        let by_gaps = ranks.len() == vector.len && ranks.is_sorted();
        push_varint(out, vector.len);
        push_varint(out, 2 * vector.limbs + usize::from(by_gaps));
        if by_gaps {
            column.clear();
            column.push(ranks[0]);
            column.extend(ranks[1..].iter().zip(ranks).map(|(rank, before)| rank - before - 1));
            self.pack_column(&column, out);
        } else {
            self.pack_column(ranks, out);
        }
        if vector.limbs == 1 {
            self.pack_column(vector.counts, out);
        } else {
            for limb in 0..vector.limbs {
                column.clear();
                column.extend(vector.counts.chunks_exact(vector.limbs).map(|count| count[limb]));
                self.pack_column(&column, out);
            }
        }
        self.column = column;
    }

    /// Appends the stored form of a packed vector. Its states are not counted.
    #[inline(always)]
    pub(crate) fn unpack(
        &mut self,
        mut bytes: &[u8],
        pairs: usize,
        words: &mut Vec<u32>,
    ) -> Packed {
        let len = take_varint(&mut bytes);
        let form = take_varint(&mut bytes);
        let (limbs, by_gaps) = (form / 2, form % 2 == 1);
        let ranks = if len as u64 == PAIRINGS[pairs] { 0 } else { len * rank_words(pairs) };
        let start = words.len();
        words.resize(start + ranks + len * limbs, 0);
        let (ranks, counts) = words[start..].split_at_mut(ranks);
        self.unpack_column(&mut bytes, ranks);
        if by_gaps {
            let mut next = 0;
            for rank in ranks {
                *rank += next;
                next = *rank + 1;
            }
        }
        if limbs == 1 {
            return Packed { len, states: 0, bound: self.unpack_column(&mut bytes, counts) };
        }
        let mut column = std::mem::take(&mut self.column);
        column.resize(len, 0);
        for limb in 0..limbs {
            self.unpack_column(&mut bytes, &mut column);
            counts
                .chunks_exact_mut(limbs)
                .zip(&column)
                .for_each(|(count, &word)| count[limb] = word);
        }
        self.column = column;
        Packed { len, states: 0, bound: u32::MAX }
    }

    #[inline(always)]
    fn pack_column(&mut self, numbers: &[u32], out: &mut Vec<u8>) {
        for block in numbers.chunks(BLOCK) {
            let bits = 32 - block.iter().fold(0, |any, number| any | number).leading_zeros();
            if block.len() == BLOCK {
                self.blocks.compress(block, &mut self.bytes, bits as u8);
            } else {
                let (mut pending, mut held, mut at) = (0u64, 0, 0);
                for &number in block {
                    pending |= u64::from(number) << held;
                    self.bytes[at..at + 8].copy_from_slice(&pending.to_le_bytes());
                    held += bits;
                    at += held as usize / 8;
                    pending >>= held & !7;
                    held %= 8;
                }
            }
            out.push(bits as u8);
            out.extend_from_slice(&self.bytes[..(block.len() * bits as usize).div_ceil(8)]);
        }
    }

    /// Gives a bound on the numbers.
    #[inline(always)]
    fn unpack_column(&mut self, bytes: &mut &[u8], numbers: &mut [u32]) -> u32 {
        let mut bound = 0;
        for block in numbers.chunks_mut(BLOCK) {
            let bits = usize::from(bytes[0]);
            let packed;
            (packed, *bytes) = bytes[1..].split_at((block.len() * bits).div_ceil(8));
            let largest = ((1u64 << bits) - 1) as u32;
            bound |= largest;
            if block.len() == BLOCK {
                self.blocks.decompress(packed, block, bits as u8);
                continue;
            }
            self.bytes[..packed.len()].copy_from_slice(packed);
            for (at, number) in block.iter_mut().enumerate() {
                let word = self.bytes[at * bits / 8..].first_chunk().expect("a word is spare");
                *number = (u64::from_le_bytes(*word) >> (at * bits % 8)) as u32 & largest;
            }
        }
        bound
    }
}

#[inline(always)]
fn push_varint(out: &mut Vec<u8>, mut number: usize) {
    while number >= 0x80 {
        out.push(number as u8 | 0x80);
        number >>= 7;
    }
    out.push(number as u8);
}

#[inline(always)]
fn take_varint(bytes: &mut &[u8]) -> usize {
    let (mut number, mut shift) = (0, 0);
    loop {
        let byte = bytes[0];
        *bytes = &bytes[1..];
        number |= usize::from(byte & 0x7f) << shift;
        if byte < 0x80 {
            return number;
        }
        shift += 7;
    }
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    use super::*;
    use crate::counts::sums::tests::random_vector;

    #[test]
    fn a_packed_vector_reads_back() {
        let (mut random, mut packer) = (ChaCha8Rng::seed_from_u64(6), Packer::default());
        for pairs in (0..=12).flat_map(|pairs| [pairs; 60]) {
            let (len, mut words) = random_vector(pairs, 11_000, &mut random);
            if pairs <= 6 && len as u64 != PAIRINGS[pairs] && random.random() {
                words[..len].reverse();
            }
            let vector = Vector::stored(pairs, len, &words);
            let (mut bytes, mut again) = (Vec::new(), Vec::new());
            packer.pack(vector, &mut bytes);
            let packed = packer.unpack(&bytes, pairs, &mut again);
            assert_eq!((packed.len, &again), (len, &words));
            assert!(vector.counts.iter().all(|&count| count <= packed.bound));
            assert!(vector.limbs == 1 || packed.bound == u32::MAX);
        }
    }
}

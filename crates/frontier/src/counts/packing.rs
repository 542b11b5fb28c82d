//! Vectors in few bytes, for the layers that wait between stages.
//!
//! A packed vector is its length and its number of limbs, each a varint; then its ranks, unless it is
//! dense; then each limb of its counts as a column. Ranks that ascend in one word are stored as their
//! gaps, which the low bit of the second varint tells. A column is cut into blocks of 128 numbers. Each
//! is a byte with the bits of its largest number, and then the numbers: a whole block in that many bits,
//! in the four-lane layout of SIMD-BP128 (Lemire and Boytsov), and a shorter last one in 1, 2 or 4
//! little-endian bytes each.

use bitpacking::{BitPacker, BitPacker4x};

use crate::counts::list::List;
use crate::counts::pairing::PAIRINGS;
use crate::counts::vector::{Packed, Vector, rank_words};

const BLOCK: usize = BitPacker4x::BLOCK_LEN;

/// One thread's working space.
pub(crate) struct Packer {
    blocks: BitPacker4x,
    bytes: [u8; 4 * BLOCK],
}

impl Default for Packer {
    fn default() -> Packer {
        Packer { blocks: BitPacker4x::new(), bytes: [0; 4 * BLOCK] }
    }
}

impl Packer {
    #[inline(always)]
    pub(crate) fn pack(&mut self, vector: Vector, out: &mut List<u8>) {
        let ranks = vector.stored_ranks();
        let by_gaps = ranks.len() == vector.len && ranks.is_sorted();
        push_varint(out, vector.len);
        push_varint(out, 2 * vector.limbs + usize::from(by_gaps));
        if by_gaps {
            let (mut gaps, mut next) = ([0; BLOCK], 0);
            for ranks in ranks.chunks(BLOCK) {
                gaps[0] = ranks[0] - next;
                let later = ranks[1..].iter().zip(ranks).map(|(rank, before)| rank - before - 1);
                gaps[1..].iter_mut().zip(later).for_each(|(place, gap)| *place = gap);
                next = ranks[ranks.len() - 1] + 1;
                self.pack_column(&gaps[..ranks.len()], out);
            }
        } else {
            self.pack_column(ranks, out);
        }
        if vector.limbs == 1 {
            self.pack_column(vector.counts, out);
        } else {
            let (mut column, limbs) = ([0; BLOCK], vector.limbs);
            for limb in 0..limbs {
                for counts in vector.counts.chunks(BLOCK * limbs) {
                    let places = column.iter_mut().zip(counts.chunks_exact(limbs));
                    let len = places.map(|(place, count)| *place = count[limb]).count();
                    self.pack_column(&column[..len], out);
                }
            }
        }
    }

    /// The length of a packed vector's stored form.
    pub(crate) fn unpacked_words(mut bytes: &[u8], pairs: usize) -> u64 {
        let (len, limbs) = (take_varint(&mut bytes), take_varint(&mut bytes) / 2);
        (rank_column(len, pairs) + len * limbs) as u64
    }

    /// Appends the stored form of a packed vector. Its states are not counted.
    #[inline(always)]
    pub(crate) fn unpack(
        &mut self,
        mut bytes: &[u8],
        pairs: usize,
        words: &mut List<u32>,
    ) -> Packed {
        let len = take_varint(&mut bytes);
        let form = take_varint(&mut bytes);
        let (limbs, by_gaps) = (form / 2, form % 2 == 1);
        let ranks = rank_column(len, pairs);
        let (ranks, counts) = words.lengthen(ranks + len * limbs).split_at_mut(ranks);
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
        let mut column = [0; BLOCK];
        for limb in 0..limbs {
            for counts in counts.chunks_mut(BLOCK * limbs) {
                let counts = counts.chunks_exact_mut(limbs);
                self.unpack_column(&mut bytes, &mut column[..counts.len()]);
                counts.zip(&column).for_each(|(count, &word)| count[limb] = word);
            }
        }
        Packed { len, states: 0, bound: u32::MAX }
    }

    #[inline(always)]
    fn pack_column(&mut self, numbers: &[u32], out: &mut List<u8>) {
        for block in numbers.chunks(BLOCK) {
            let bits = 32 - block.iter().fold(0, |any, number| any | number).leading_zeros();
            out.push(bits as u8);
            match bits {
                _ if block.len() == BLOCK => {
                    let len = self.blocks.compress(block, &mut self.bytes, bits as u8);
                    out.extend_from_slice(&self.bytes[..len]);
                }
                0..=8 => narrow(block, out, |number| [number as u8]),
                9..=16 => narrow(block, out, |number| (number as u16).to_le_bytes()),
                _ => narrow(block, out, u32::to_le_bytes),
            }
        }
    }

    /// Gives a bound on the numbers.
    #[inline(always)]
    fn unpack_column(&mut self, bytes: &mut &[u8], numbers: &mut [u32]) -> u32 {
        let mut bound = 0;
        for block in numbers.chunks_mut(BLOCK) {
            let (bits, packed) = (bytes[0], &bytes[1..]);
            bound |= ((1u64 << bits) - 1) as u32;
            let len = match bits {
                _ if block.len() == BLOCK => self.blocks.decompress(packed, block, bits),
                0..=8 => widen(packed, block, |[byte]| byte.into()),
                9..=16 => widen(packed, block, |bytes| u16::from_le_bytes(bytes).into()),
                _ => widen(packed, block, u32::from_le_bytes),
            };
            *bytes = &packed[len..];
        }
        bound
    }
}

/// The words that the ranks of `len` counts take.
#[inline(always)]
fn rank_column(len: usize, pairs: usize) -> usize {
    if len as u64 == PAIRINGS[pairs] { 0 } else { len * rank_words(pairs) }
}

/// Appends numbers in `N` bytes each.
#[inline(always)]
fn narrow<const N: usize>(numbers: &[u32], out: &mut List<u8>, write: impl Fn(u32) -> [u8; N]) {
    let places = out.lengthen(numbers.len() * N).as_chunks_mut().0;
    places.iter_mut().zip(numbers).for_each(|(place, &number)| *place = write(number));
}

/// Reads numbers of `N` bytes each, and gives the bytes read.
#[inline(always)]
fn widen<const N: usize>(
    bytes: &[u8],
    numbers: &mut [u32],
    read: impl Fn([u8; N]) -> u32,
) -> usize {
    numbers.iter_mut().zip(bytes.as_chunks().0).for_each(|(number, &bytes)| *number = read(bytes));
    numbers.len() * N
}

#[inline(always)]
fn push_varint(out: &mut List<u8>, mut number: usize) {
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
            let (mut bytes, mut again) = (List::default(), List::default());
            packer.pack(vector, &mut bytes);
            let packed = packer.unpack(&bytes, pairs, &mut again);
            assert_eq!((packed.len, &*again), (len, &*words));
            assert_eq!(Packer::unpacked_words(&bytes, pairs), words.len() as u64);
            assert!(vector.counts.iter().all(|&count| count <= packed.bound));
            assert!(vector.limbs == 1 || packed.bound == u32::MAX);
        }
    }
}

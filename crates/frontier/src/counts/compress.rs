//! Moves the cells that are not zero out of an array, with their ranks.
//!
//! In a profile of closed 8x9, the AVX2 permutation takes under half the time of the best safe loop.

/// Clears `cells`, which come in eights, and gives the number of ranks and counts written. Both outputs
/// need eight places to spare.
pub(crate) fn compress(cells: &mut [u32], ranks: &mut [u32], counts: &mut [u32]) -> usize {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") && is_x86_feature_detected!("popcnt") {
        // SAFETY: the function is safe code that needs only the two features just detected.
        #[expect(unsafe_code, reason = "the compiler does not find this permutation by itself")]
        return unsafe { by_eights(cells, ranks, counts) };
    }
    one_by_one(cells, ranks, counts)
}

fn one_by_one(cells: &mut [u32], ranks: &mut [u32], counts: &mut [u32]) -> usize {
    let mut found = 0;
    for (rank, cell) in (0..).zip(cells) {
        (ranks[found], counts[found]) = (rank, *cell);
        found += usize::from(std::mem::take(cell) != 0);
    }
    found
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2,popcnt")]
fn by_eights(cells: &mut [u32], ranks: &mut [u32], counts: &mut [u32]) -> usize {
    use std::arch::x86_64::*;

    use bytemuck::cast;

    /// For each byte, the places of its clear bits.
    static CLEAR_BITS: [u64; 256] = {
        let mut places = [0; 256];
        let mut byte = 255usize;
        while byte > 0 {
            byte -= 1;
            places[byte] = places[byte | (byte + 1)] << 8 | byte.trailing_ones() as u64;
        }
        places
    };
    let room = ranks.len().min(counts.len());
    let (ranks, counts) = (&mut ranks[..room], &mut counts[..room]);
    let (mut found, mut first) = (0, _mm256_setzero_si256());
    for group in cells.as_chunks_mut::<8>().0 {
        let values: __m256i = cast(std::mem::take(group));
        let zeros = _mm256_cmpeq_epi32(values, _mm256_setzero_si256());
        let zeros = _mm256_movemask_ps(_mm256_castsi256_ps(zeros)) as u8;
        let places = _mm256_cvtepu8_epi32(_mm_cvtsi64_si128(CLEAR_BITS[usize::from(zeros)] as i64));
        let kept: [[u32; 8]; 2] = [
            cast(_mm256_add_epi32(first, places)),
            cast(_mm256_permutevar8x32_epi32(values, places)),
        ];
        ranks[found..found + 8].copy_from_slice(&kept[0]);
        counts[found..found + 8].copy_from_slice(&kept[1]);
        found += zeros.count_zeros() as usize;
        first = _mm256_add_epi32(first, _mm256_set1_epi32(8));
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_group_of_eight_keeps_just_its_counts() {
        let cells = Vec::from_iter((0..2048).map(|at| ((at / 8) >> (at % 8) & 1) * (at + 7)));
        let expected = Vec::from_iter((0..2048).filter(|&at| cells[at as usize] != 0));
        for way in [compress, one_by_one] {
            let (mut cells, mut ranks, mut counts) = (cells.clone(), vec![0; 1032], vec![0; 1032]);
            assert_eq!(way(&mut cells, &mut ranks, &mut counts), 1024);
            assert_eq!(ranks[..1024], expected);
            assert!(expected.iter().zip(counts).all(|(rank, count)| count == rank + 7));
            assert!(cells.iter().all(|&cell| cell == 0));
        }
    }
}

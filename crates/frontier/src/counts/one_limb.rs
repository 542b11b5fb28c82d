//! Adds up sources whose sums are sure to fit one limb, as nearly all do on near-square boards.

use std::hint::select_unpredictable;

use crate::counts::cells::Cells;
use crate::counts::pairing::{Op, PAIRINGS, TABLED_PAIRS};
use crate::counts::vector::{Packed, Vector, is_sparse};

/// With fewer counts than one to so many ranks, noting each beats looking at every rank.
const RANKS_PER_NOTED_COUNT: usize = 16;
/// Likewise for marking each in a bitmap, which keeps them in order.
const RANKS_PER_MARKED_COUNT: usize = 40;

/// What a source can add to one sum at most, if no count of it is above `bound`.
#[inline(always)]
pub(crate) fn most_added(op: Op, pairs: usize, bound: u32) -> u64 {
    u64::from(bound) * if matches!(op, Op::Link(..)) { 2 * pairs as u64 } else { 1 }
}

/// One thread's working space. `cells` is all zero between patterns.
#[derive(Default)]
pub(crate) struct OneLimbSums {
    cells: Vec<u32>,
    ranks: Vec<u32>,
}

impl OneLimbSums {
    /// Appends the stored form of the sum, unless a few counts of many pairs need to be kept in order.
    #[inline(always)]
    pub(crate) fn pack(
        &mut self,
        sources: &[(Op, Vector)],
        incoming: usize,
        pairs: usize,
        words: &mut Vec<u32>,
    ) -> Option<Packed> {
        let size = PAIRINGS[pairs] as usize;
        if incoming >= size {
            return Some(self.pack_many(sources, pairs, words));
        }
        let tabled =
            pairs <= TABLED_PAIRS && sources.iter().all(|(_, source)| source.pairs <= TABLED_PAIRS);
        if tabled && incoming * RANKS_PER_NOTED_COUNT < size {
            return Some(self.pack_few(sources, incoming, size, words));
        }
        // No closure here: it would not be compiled for the caller's instruction set.
        if incoming * RANKS_PER_MARKED_COUNT < size {
            return None;
        }
        Some(self.pack_some(sources, incoming, size, words))
    }

    /// Adds straight into the stored vector.
    #[inline(always)]
    fn pack_many(
        &mut self,
        mut sources: &[(Op, Vector)],
        pairs: usize,
        words: &mut Vec<u32>,
    ) -> Packed {
        let (start, size) = (words.len(), PAIRINGS[pairs] as usize);
        if let [(Op::Keep, first), rest @ ..] = sources
            && first.is_dense()
        {
            words.extend_from_slice(first.counts);
            sources = rest;
        }
        words.resize(start + size.next_multiple_of(8), 0);
        let sums = &mut words[start..];
        let mut cells = Cells { sums, limbs: 1, spare: size, marks: () };
        for (op, source) in sources {
            source.add_to(*op, &mut cells);
        }
        sums[size] = 0;
        let (mut states, mut bound) = (0u32, 0);
        for &count in &*sums {
            states += u32::from(count != 0);
            bound |= count;
        }
        let states = states as usize;
        if !is_sparse(states, pairs, 1) {
            words.truncate(start + size);
            return Packed { len: size, states, bound };
        }
        let ranks = occupied(sums, room(&mut self.ranks, states + 8));
        for (at, &rank) in ranks.iter().enumerate() {
            sums[at] = sums[rank as usize];
        }
        sums.copy_within(..states, states);
        sums[..states].copy_from_slice(ranks);
        words.truncate(start + 2 * states);
        Packed { len: states, states, bound }
    }

    /// Adds into cells, and looks at eight of them at a time for those that got a count.
    #[inline(always)]
    fn pack_some(
        &mut self,
        sources: &[(Op, Vector)],
        incoming: usize,
        size: usize,
        words: &mut Vec<u32>,
    ) -> Packed {
        let sums = room(&mut self.cells, size.next_multiple_of(8));
        let mut cells = Cells { sums, limbs: 1, spare: size, marks: () };
        for (op, source) in sources {
            source.add_to(*op, &mut cells);
        }
        sums[size] = 0;
        let ranks = occupied(sums, room(&mut self.ranks, incoming + 8));
        take_sparse(sums, ranks, words)
    }

    /// Notes each rank when it first gets a count, and so never looks at the others.
    #[inline(never)]
    fn pack_few(
        &mut self,
        sources: &[(Op, Vector)],
        incoming: usize,
        size: usize,
        words: &mut Vec<u32>,
    ) -> Packed {
        let (cells, ranks) = (room(&mut self.cells, size + 1), room(&mut self.ranks, incoming + 1));
        let mut found = 0;
        let mut add = |image: u32, count: u32| {
            let rank = select_unpredictable((image as usize) < size, image as usize, size);
            ranks[found] = rank as u32;
            found += usize::from((cells[rank] == 0) & (count != 0) & (rank != size));
            cells[rank] = cells[rank].wrapping_add(count);
        };
        for (op, source) in sources {
            let table = op.table(source.pairs);
            if source.is_dense() {
                table.iter().zip(source.counts).for_each(|(&image, &count)| add(image, count));
            } else {
                source
                    .stored_ranks()
                    .iter()
                    .zip(source.counts)
                    .for_each(|(&rank, &count)| add(table[rank as usize], count));
            }
        }
        cells[size] = 0;
        take_sparse(cells, &ranks[..found], words)
    }
}

/// The ranks whose cells are not zero. There are eight cells to each group, and eight places to spare.
#[inline(always)]
fn occupied<'a>(cells: &[u32], ranks: &'a mut [u32]) -> &'a [u32] {
    /// For each byte, the places of its set bits.
    static SET_BITS: [[u8; 8]; 256] = {
        let mut places = [[0; 8]; 256];
        let mut byte = 1usize;
        while byte < 256 {
            let lowest = byte.trailing_zeros() as u64;
            places[byte] =
                (u64::from_le_bytes(places[byte & (byte - 1)]) << 8 | lowest).to_le_bytes();
            byte += 1;
        }
        places
    };
    let mut found = 0;
    for (group, first) in cells.as_chunks::<8>().0.iter().zip((0u32..).step_by(8)) {
        let used = (0..8).fold(0u8, |used, at| used | u8::from(group[at] != 0) << at);
        let places = &SET_BITS[usize::from(used)];
        let group_ranks: [u32; 8] = std::array::from_fn(|at| first + u32::from(places[at]));
        ranks[found..found + 8].copy_from_slice(&group_ranks);
        found += used.count_ones() as usize;
    }
    &ranks[..found]
}

/// Appends the sparse vector of these ranks, and clears their cells.
#[inline(always)]
fn take_sparse(cells: &mut [u32], ranks: &[u32], words: &mut Vec<u32>) -> Packed {
    words.extend_from_slice(ranks);
    let start = words.len();
    words.extend(ranks.iter().map(|&rank| std::mem::take(&mut cells[rank as usize])));
    let bound = words[start..].iter().fold(0, |bound, count| bound | count);
    Packed { len: ranks.len(), states: ranks.len(), bound }
}

#[inline(always)]
fn room(space: &mut Vec<u32>, len: usize) -> &mut [u32] {
    if space.len() < len {
        space.resize(len, 0);
    }
    &mut space[..len]
}

//! Adds up sources whose sums are sure to fit one limb, as nearly all do on near-square boards.

use std::hint::select_unpredictable;

use crate::counts::cells::Cells;
use crate::counts::pairing::{Op, PAIRINGS, TABLED_PAIRS};
use crate::counts::vector::{Packed, Vector, is_sparse};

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
        if incoming * 3 >= size {
            return Some(self.pack_many(sources, pairs, words));
        }
        let tabled =
            pairs <= TABLED_PAIRS && sources.iter().all(|(_, source)| source.pairs <= TABLED_PAIRS);
        tabled.then(|| self.pack_few(sources, incoming, size, words))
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
        words.resize(start + size + 1, 0);
        let mut cells = Cells { sums: &mut words[start..], limbs: 1, spare: size, marks: () };
        for (op, source) in sources {
            source.add_to(*op, &mut cells);
        }
        words.pop();
        let (mut states, mut bound) = (0u32, 0);
        for &count in &words[start..] {
            states += u32::from(count != 0);
            bound |= count;
        }
        let states = states as usize;
        if !is_sparse(states, pairs, 1) {
            return Packed { len: size, states, bound };
        }
        let (ranks, counts) = (room(&mut self.ranks, states + 1), &mut words[start..]);
        let mut found = 0;
        for rank in 0..counts.len() {
            let count = counts[rank];
            (ranks[found], counts[found]) = (rank as u32, count);
            found += usize::from(count != 0);
        }
        counts.copy_within(..states, states);
        counts[..states].copy_from_slice(&ranks[..states]);
        words.truncate(start + 2 * states);
        Packed { len: states, states, bound }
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
        words.extend_from_slice(&ranks[..found]);
        let mut bound = 0;
        for entry in &mut ranks[..found] {
            *entry = std::mem::take(&mut cells[*entry as usize]);
            bound |= *entry;
        }
        words.extend_from_slice(&ranks[..found]);
        Packed { len: found, states: found, bound }
    }
}

#[inline(always)]
fn room(space: &mut Vec<u32>, len: usize) -> &mut [u32] {
    if space.len() < len {
        space.resize(len, 0);
    }
    &mut space[..len]
}

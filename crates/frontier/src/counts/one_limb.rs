//! Adds up sources whose sums are sure to fit one limb, as nearly all do on near-square boards.

use std::hint::select_unpredictable;

use crate::counts::cells::{Cells, WINDOW};
use crate::counts::compress::compress;
use crate::counts::list::List;
use crate::counts::pairing::{Op, PAIRINGS, TABLED_PAIRS};
use crate::counts::vector::{MAX_DENSE_PAIRS, Packed, Vector, is_sparse};

/// With fewer counts than one to so many ranks, noting each beats looking at every rank.
const RANKS_PER_NOTED_COUNT: usize = 32;
/// Likewise for marking each in a bitmap, which keeps them in order.
pub(crate) const RANKS_PER_MARKED_COUNT: usize = 100;

/// What a source can add to one sum at most, if no count of it is above `bound`.
#[inline(always)]
pub(crate) fn most_added(op: Op, pairs: usize, bound: u32) -> u64 {
    u64::from(bound) * if matches!(op, Op::Link(..)) { 2 * pairs as u64 } else { 1 }
}

/// One thread's working space. `cells` is all zero between patterns.
#[derive(Default)]
pub(crate) struct OneLimbSums {
    cells: List<u32>,
    ranks: List<u32>,
}

impl OneLimbSums {
    pub(crate) fn bytes(&self) -> u64 {
        self.cells.bytes() + self.ranks.bytes()
    }

    /// Appends the stored form of the sum, unless a few counts of many pairs need to be kept in order.
    #[inline(always)]
    pub(crate) fn pack(
        &mut self,
        sources: &[(Op, Vector)],
        incoming: usize,
        pairs: usize,
        words: &mut List<u32>,
    ) -> Option<Packed> {
        let size = PAIRINGS[pairs] as usize;
        let tabled =
            pairs <= TABLED_PAIRS && sources.iter().all(|(_, source)| source.pairs <= TABLED_PAIRS);
        if tabled && incoming * RANKS_PER_NOTED_COUNT < size {
            return Some(self.pack_few(sources, incoming, size, words));
        }
        if incoming * RANKS_PER_MARKED_COUNT < size {
            return None;
        }
        let sums = self.cells.first_zeroed(size + WINDOW);
        let mut cells = Cells { sums, limbs: 1, spare: size, marks: () };
        for (op, source) in sources {
            source.add_to(*op, &mut cells);
        }
        let sums = &mut sums[..size.next_multiple_of(8)];
        sums[size] = 0;
        if !is_sparse(incoming, pairs, 1) {
            let (mut states, mut bound) = (0u32, 0);
            for &count in &*sums {
                states += u32::from(count != 0);
                bound |= count;
            }
            if !is_sparse(states as usize, pairs, 1) {
                words.extend(sums[..size].iter_mut().map(std::mem::take));
                return Some(Packed { len: size, states: states as usize, bound });
            }
        }
        // Room to spare would take gigabytes with so many pairs.
        let states = || sums.iter().map(|&sum| usize::from(sum != 0)).sum();
        let most = 8 + if pairs >= MAX_DENSE_PAIRS { states() } else { incoming.min(size) };
        let start = words.len();
        let room = words.lengthen(2 * most);
        let (ranks, counts) = room.split_at_mut(most);
        let len = compress(sums, ranks, counts);
        let bound = counts[..len].iter().fold(0, |bound, count| bound | count);
        room.copy_within(most..most + len, len);
        words.truncate(start + 2 * len);
        Some(Packed { len, states: len, bound })
    }

    /// Notes each rank when it first gets a count, and so never looks at the others.
    #[inline(never)]
    fn pack_few(
        &mut self,
        sources: &[(Op, Vector)],
        incoming: usize,
        size: usize,
        words: &mut List<u32>,
    ) -> Packed {
        let (cells, ranks) =
            (self.cells.first_zeroed(size + 1), self.ranks.first_zeroed(incoming + 1));
        let mut found = 0;
        let mut add = |image: u32, count: u32| {
            let rank = select_unpredictable((image as usize) < size, image as usize, size);
            ranks[found] = rank as u32;
            found += usize::from((cells[rank] == 0) & (count != 0) & (rank != size));
            cells[rank] = cells[rank].wrapping_add(count);
        };
        for (op, source) in sources {
            // Of such scattered reads, more find the smaller table in the cache.
            match op.short_table(source.pairs) {
                Some(table) => each_image(source, table, &mut add),
                None => each_image(source, op.table(source.pairs), &mut add),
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
fn each_image(source: &Vector, table: &[impl Copy + Into<u32>], add: &mut impl FnMut(u32, u32)) {
    if source.is_dense() {
        table.iter().zip(source.counts).for_each(|(&image, &count)| add(image.into(), count));
    } else {
        let entries = source.stored_ranks().iter().zip(source.counts);
        entries.for_each(|(&rank, &count)| add(table[rank as usize].into(), count));
    }
}

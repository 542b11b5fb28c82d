//! Adds a vector, under an operation, to a cell for every rank.
//!
//! Sums of 32-bit limbs go into 64-bit cells. No cell receives anything near 2^32 limbs before its
//! carry is passed on, so none can overflow. 32-bit cells serve only under a proven bound.

use std::hint::select_unpredictable;

use crate::counts::pairing::{LOOP, Op, PAIRINGS, TABLED_PAIRS, in_rest, offset_at_front};
use crate::counts::vector::{ONE_WORD_PAIRS, Vector};

/// With this many cells to spare, no 16-bit rank is out of bounds, so none is checked.
pub(crate) const WINDOW: usize = 1 << 16;

/// A running sum of limbs. Only the spare rank, which nobody reads, can wrap.
pub(crate) trait Cell<Limb>: Copy {
    fn plus(self, limb: Limb) -> Self;
}

impl<Limb: Into<u64>> Cell<Limb> for u64 {
    #[inline(always)]
    fn plus(self, limb: Limb) -> u64 {
        self.wrapping_add(limb.into())
    }
}

impl Cell<u32> for u32 {
    #[inline(always)]
    fn plus(self, limb: u32) -> u32 {
        self.wrapping_add(limb)
    }
}

impl<Limb: Copy + Into<u64>> Vector<'_, Limb> {
    /// Adds each count to the cells of its rank under `op`, which has at most ten pairs.
    #[inline(always)]
    pub(crate) fn add_to(&self, op: Op, cells: &mut Cells<impl Cell<Limb>, impl Marks>) {
        if self.pairs <= TABLED_PAIRS {
            self.add_tabled(op, 0, cells)
        } else if self.pairs <= ONE_WORD_PAIRS {
            self.add_by_blocks(op, 0, cells)
        } else {
            self.add_one_by_one(op, 0, cells)
        }
    }

    fn add_one_by_one(
        &self,
        op: Op,
        offset: usize,
        cells: &mut Cells<impl Cell<Limb>, impl Marks>,
    ) {
        let image = |at| op.image(self.pairs, self.rank(at)).unwrap_or(LOOP.into()) as usize;
        cells.add(offset, (0..self.len).map(image), self);
    }

    fn add_by_blocks(&self, op: Op, offset: usize, cells: &mut Cells<impl Cell<Limb>, impl Marks>) {
        if self.pairs <= TABLED_PAIRS {
            return self.add_tabled(op, offset, cells);
        }
        match (op, op.as_offset(self.pairs)) {
            (_, Some(shift)) if self.is_dense() => cells.add_run(offset + shift as usize, self),
            (_, Some(shift)) => cells.add(
                offset + shift as usize,
                (0..self.len).map(|at| self.rank(at) as usize),
                self,
            ),
            (Op::Move(from, 0), _) if self.is_dense() => {
                self.pull(Op::Move(0, from), self.pairs, 0, offset, cells)
            }
            (Op::Move(from, 0), _) if self.pairs == TABLED_PAIRS + 1 => self
                .blocks()
                .for_each(|(mate, block)| block.add_at_front(from, mate, offset, cells)),
            (Op::Move(_, 0), _) => self.add_one_by_one(op, offset, cells),
            _ => {
                for (mate, block) in self.blocks() {
                    if let Some((shift, op)) = op.on_block(self.pairs, mate) {
                        block.add_by_blocks(op, offset + shift as usize, cells);
                    }
                }
            }
        }
    }

    /// A sparse block of the most pairs that are tabled, under a move to the front of its whole vector.
    fn add_at_front(
        &self,
        from: u8,
        mate: u8,
        offset: usize,
        cells: &mut Cells<impl Cell<Limb>, impl Marks>,
    ) {
        const TAILS: u32 = PAIRINGS[TABLED_PAIRS - 1] as u32;
        if from == mate {
            return self.add_tabled(Op::Keep, offset, cells);
        }
        let table = Op::moving(in_rest(from, mate), 0).table(TABLED_PAIRS);
        let leads: [u32; 16] = std::array::from_fn(|digit| {
            offset_at_front(TABLED_PAIRS + 1, from, mate, digit as u64) as u32
        });
        let image = |&rank: &u32| {
            let moved = table[(rank - self.base as u32) as usize];
            (leads[(moved / TAILS) as usize % 16] + moved % TAILS) as usize
        };
        cells.add(offset, self.stored_ranks().iter().map(image), self);
    }

    /// A move to the front does not split into blocks, but its inverse does: each target rank from
    /// `offset` on takes the count at `from` plus its image under `inverse`.
    fn pull(
        &self,
        inverse: Op,
        pairs: usize,
        from: usize,
        offset: usize,
        cells: &mut Cells<impl Cell<Limb>, impl Marks>,
    ) {
        let size = PAIRINGS[pairs] as usize;
        if let Some(shift) = inverse.as_offset(pairs) {
            let run = &self.counts[(from + shift as usize) * self.limbs..][..size * self.limbs];
            cells.add_run(offset, &Vector::dense(pairs, run));
        } else if pairs <= TABLED_PAIRS {
            cells.marks.mark_run(offset, size);
            let (counts, table) = (&self.counts[from * self.limbs..], inverse.table(pairs));
            let sums = &mut cells.sums[offset * cells.limbs..];
            if cells.limbs == 1 {
                sums.iter_mut()
                    .zip(table)
                    .for_each(|(sum, &at)| *sum = sum.plus(counts[at as usize]));
            } else {
                for (sums, &at) in sums.chunks_exact_mut(cells.limbs).zip(table) {
                    add_limbs(sums, &counts[at as usize * self.limbs..][..self.limbs]);
                }
            }
        } else {
            for (mate, offset) in
                (1..2 * pairs as u8).zip((offset..).step_by(PAIRINGS[pairs - 1] as usize))
            {
                let (shift, op) = inverse.on_block(pairs, mate).expect("only links close loops");
                self.pull(op, pairs - 1, from + shift as usize, offset, cells);
            }
        }
    }

    #[inline(always)]
    fn add_tabled<M: Marks>(&self, op: Op, offset: usize, cells: &mut Cells<impl Cell<Limb>, M>) {
        if self.is_dense()
            && let Some(shift) = op.as_offset(self.pairs)
        {
            return cells.add_run(offset + shift as usize, self);
        }
        if cells.limbs == 1
            && M::ARE_IGNORED
            && let Some(window) = cells.sums[offset..].first_chunk_mut()
            && let Some(table) = op.short_table(self.pairs)
        {
            // Loops fall on a cell that may belong to the next block.
            let spare = PAIRINGS[self.pairs.saturating_sub(1)] as usize;
            let kept = window[spare];
            self.scatter(table, window);
            if matches!(op, Op::Link(..)) {
                window[spare] = kept;
            }
            return;
        }
        let (table, base) = (op.table(self.pairs), self.base as u32);
        if self.is_dense() {
            cells.add(offset, table.iter().map(|&image| image as usize), self);
        } else {
            let image = |&rank: &u32| table[(rank - base) as usize] as usize;
            cells.add(offset, self.stored_ranks().iter().map(image), self);
        }
    }

    /// The hottest loops of all. In a function of their own, they keep everything in registers.
    #[inline(never)]
    fn scatter<Sum: Cell<Limb>>(&self, table: &[u16], window: &mut [Sum; WINDOW]) {
        const BATCH: usize = 4;
        let mut add = |image: u16, count: Limb| {
            window[usize::from(image)] = window[usize::from(image)].plus(count);
        };
        let (counts, last_counts) = self.counts.as_chunks::<BATCH>();
        if self.is_dense() {
            let (images, last_images) = table.as_chunks::<BATCH>();
            for (images, counts) in images.iter().zip(counts) {
                (0..BATCH).for_each(|at| add(images[at], counts[at]));
            }
            last_images.iter().zip(last_counts).for_each(|(&image, &count)| add(image, count));
        } else {
            let (ranks, last_ranks) = self.stored_ranks().as_chunks::<BATCH>();
            let image = |rank: u32| table[(rank - self.base as u32) as usize];
            for (ranks, counts) in ranks.iter().zip(counts) {
                let images: [u16; BATCH] = std::array::from_fn(|at| image(ranks[at]));
                (0..BATCH).for_each(|at| add(images[at], counts[at]));
            }
            last_ranks.iter().zip(last_counts).for_each(|(&rank, &count)| add(image(rank), count));
        }
    }
}

/// Notes which ranks have been added to.
pub(crate) trait Marks {
    const ARE_IGNORED: bool = false;

    fn mark(&mut self, rank: usize);

    fn mark_run(&mut self, first: usize, len: usize) {
        (first..first + len).for_each(|rank| self.mark(rank));
    }
}

impl Marks for () {
    const ARE_IGNORED: bool = true;

    #[inline(always)]
    fn mark(&mut self, _: usize) {}
}

impl Marks for &mut [u64] {
    #[inline(always)]
    fn mark(&mut self, rank: usize) {
        self[rank / 64] |= 1 << (rank % 64);
    }
}

/// Sums by rank. One more rank at the end swallows closed loops, which spares a branch.
pub(crate) struct Cells<'a, Sum, M> {
    pub(crate) sums: &'a mut [Sum],
    pub(crate) limbs: usize,
    pub(crate) spare: usize,
    pub(crate) marks: M,
}

#[inline(always)]
fn add_limbs<Limb: Copy>(sums: &mut [impl Cell<Limb>], limbs: &[Limb]) {
    for (sum, &limb) in sums.iter_mut().zip(limbs) {
        *sum = sum.plus(limb);
    }
}

impl<Sum, M: Marks> Cells<'_, Sum, M> {
    #[inline(always)]
    fn add_run<Limb: Copy + Into<u64>>(&mut self, offset: usize, vector: &Vector<Limb>)
    where
        Sum: Cell<Limb>,
    {
        if vector.limbs == self.limbs {
            self.marks.mark_run(offset, vector.len);
            add_limbs(&mut self.sums[offset * self.limbs..], vector.counts);
        } else {
            self.add(offset, 0..vector.len, vector);
        }
    }

    #[inline(always)]
    fn add<Limb: Copy + Into<u64>>(
        &mut self,
        offset: usize,
        ranks: impl Iterator<Item = usize>,
        vector: &Vector<Limb>,
    ) where
        Sum: Cell<Limb>,
    {
        if self.limbs == 1 {
            let (sums, last) = (&mut self.sums[offset..=self.spare], self.spare - offset);
            for (rank, &count) in ranks.zip(vector.counts) {
                let rank = select_unpredictable(rank < last, rank, last);
                self.marks.mark(offset + rank);
                sums[rank] = sums[rank].plus(count);
            }
            return;
        }
        // A length known to the compiler turns each count into one vector addition.
        match vector.limbs {
            1 => self.add_rows(offset, ranks, vector.counts, 1),
            2 => self.add_rows(offset, ranks, vector.counts, 2),
            3 => self.add_rows(offset, ranks, vector.counts, 3),
            4 => self.add_rows(offset, ranks, vector.counts, 4),
            limbs => self.add_rows(offset, ranks, vector.counts, limbs),
        }
    }

    #[inline(always)]
    fn add_rows<Limb: Copy + Into<u64>>(
        &mut self,
        offset: usize,
        ranks: impl Iterator<Item = usize>,
        counts: &[Limb],
        limbs: usize,
    ) where
        Sum: Cell<Limb>,
    {
        for (rank, count) in ranks.zip(counts.chunks_exact(limbs)) {
            let rank = select_unpredictable(offset + rank < self.spare, offset + rank, self.spare);
            self.marks.mark(rank);
            add_limbs(&mut self.sums[rank * self.limbs..][..limbs], count);
        }
    }
}

//! The counts of one pattern, by the rank of the pairing.
//!
//! A count is a row of 32-bit limbs, the lowest first, and sums of limbs are kept in 64-bit cells.
//! No cell receives anything near 2^32 limbs before its carry is passed on, so none can overflow.

use num_bigint::BigUint;

use crate::pairing::{LOOP, Op, PAIRINGS, TABLED_PAIRS};

/// The ranks of more pairs than this take two words, the high one first.
const NARROW_PAIRS: usize = 10;

#[inline]
pub(crate) fn rank_words(pairs: usize) -> usize {
    1 + usize::from(pairs > NARROW_PAIRS)
}

#[inline]
pub(crate) fn push_rank(words: &mut Vec<u32>, pairs: usize, rank: u64) {
    if rank_words(pairs) == 2 {
        words.push((rank >> 32) as u32);
    }
    words.push(rank as u32);
}

/// Dense, with a count for every rank, or sparse, with ascending `ranks`.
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
    base: u64,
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
        let at = self.first_from(rank);
        let found = at < self.len && self.rank(at) == rank;
        if found { BigUint::from_slice(self.limbs_at(at)) } else { BigUint::ZERO }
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
        Vector { pairs, limbs: limbs_each(counts.len(), len), len, counts, ranks: None, rank_words: 0, base: 0 }
    }

    #[inline]
    pub(crate) fn sparse(pairs: usize, ranks: &'a [u32], counts: &'a [Limb]) -> Self {
        let rank_words = rank_words(pairs);
        let len = ranks.len() >> (rank_words - 1);
        Vector { pairs, limbs: limbs_each(counts.len(), len), len, counts, ranks: Some(ranks), rank_words, base: 0 }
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
            Some(ranks) => (u64::from(ranks[2 * at]) << 32 | u64::from(ranks[2 * at + 1])) - self.base,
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
    fn first_from(&self, rank: u64) -> usize {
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
                ranks: self.ranks.map(|ranks| &ranks[start * self.rank_words..end * self.rank_words]),
                base: self.base + u64::from(mate - 1) * size,
                ..self
            };
            (start < end).then_some((mate, block))
        })
    }

    /// Adds each count to the cells of its rank under `op`, which has at most nine pairs.
    #[inline(always)]
    pub(crate) fn add_to(&self, op: Op, cells: &mut Cells<impl Marks>) {
        if self.pairs <= TABLED_PAIRS { self.add_tabled(op, 0, cells) } else { self.add_by_blocks(op, 0, cells) }
    }

    fn add_by_blocks(&self, op: Op, offset: usize, cells: &mut Cells<impl Marks>) {
        if self.pairs <= TABLED_PAIRS {
            return self.add_tabled(op, offset, cells);
        }
        match (op, op.as_offset(self.pairs)) {
            (_, Some(shift)) if self.is_dense() => cells.add_run(offset + shift as usize, self),
            (_, Some(shift)) => cells.add(offset + shift as usize, (0..self.len).map(|at| self.rank(at) as usize), self),
            (Op::Move(from, 0), _) if self.is_dense() => self.pull(Op::Move(0, from), self.pairs, 0, offset, cells),
            (Op::Move(_, 0), _) => {
                let image = |at| op.image(self.pairs, self.rank(at)).unwrap_or(LOOP.into()) as usize;
                cells.add(offset, (0..self.len).map(image), self);
            }
            _ => {
                for (mate, block) in self.blocks() {
                    if let Some((shift, op)) = op.on_block(self.pairs, mate) {
                        block.add_by_blocks(op, offset + shift as usize, cells);
                    }
                }
            }
        }
    }

    /// A move to the front does not split into blocks, but its inverse does: each target rank from
    /// `offset` on takes the count at `from` plus its image under `inverse`.
    fn pull(&self, inverse: Op, pairs: usize, from: usize, offset: usize, cells: &mut Cells<impl Marks>) {
        let size = PAIRINGS[pairs] as usize;
        if let Some(shift) = inverse.as_offset(pairs) {
            let run = &self.counts[(from + shift as usize) * self.limbs..][..size * self.limbs];
            cells.add_run(offset, &Vector::dense(pairs, run));
        } else if pairs <= TABLED_PAIRS {
            cells.marks.mark_run(offset, size);
            let (counts, table) = (&self.counts[from * self.limbs..], inverse.table(pairs));
            let sums = &mut cells.sums[offset * cells.limbs..];
            if cells.limbs == 1 {
                sums.iter_mut().zip(table).for_each(|(sum, &at)| *sum += counts[at as usize].into());
            } else {
                for (sums, &at) in sums.chunks_exact_mut(cells.limbs).zip(table) {
                    add_limbs(sums, &counts[at as usize * self.limbs..][..self.limbs]);
                }
            }
        } else {
            for (mate, offset) in (1..2 * pairs as u8).zip((offset..).step_by(PAIRINGS[pairs - 1] as usize)) {
                let (shift, op) = inverse.on_block(pairs, mate).expect("only links close loops");
                self.pull(op, pairs - 1, from + shift as usize, offset, cells);
            }
        }
    }

    #[inline(always)]
    fn add_tabled(&self, op: Op, offset: usize, cells: &mut Cells<impl Marks>) {
        match (self.ranks, op.as_offset(self.pairs)) {
            (None, Some(shift)) => cells.add_run(offset + shift as usize, self),
            (None, None) => cells.add(offset, op.table(self.pairs).iter().map(|&image| image as usize), self),
            (Some(ranks), _) => {
                debug_assert_eq!(self.rank_words, 1);
                let (table, base) = (op.table(self.pairs), self.base as u32);
                cells.add(offset, ranks.iter().map(|&rank| table[(rank - base) as usize] as usize), self);
            }
        }
    }
}

/// Notes which ranks have been added to.
pub(crate) trait Marks {
    fn mark(&mut self, rank: usize);

    fn mark_run(&mut self, first: usize, len: usize) {
        (first..first + len).for_each(|rank| self.mark(rank));
    }
}

impl Marks for () {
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
pub(crate) struct Cells<'a, M> {
    pub(crate) sums: &'a mut [u64],
    pub(crate) limbs: usize,
    pub(crate) spare: usize,
    pub(crate) marks: M,
}

#[inline(always)]
fn add_limbs<Limb: Copy + Into<u64>>(sums: &mut [u64], limbs: &[Limb]) {
    // Only the spare rank, which nobody reads, can wrap.
    sums.iter_mut().zip(limbs).for_each(|(sum, &limb)| *sum = sum.wrapping_add(limb.into()));
}

impl<M: Marks> Cells<'_, M> {
    #[inline(always)]
    fn add_run<Limb: Copy + Into<u64>>(&mut self, offset: usize, vector: &Vector<Limb>) {
        if vector.limbs == self.limbs {
            self.marks.mark_run(offset, vector.len);
            add_limbs(&mut self.sums[offset * self.limbs..], vector.counts);
        } else {
            self.add(offset, 0..vector.len, vector);
        }
    }

    #[inline(always)]
    fn add<Limb: Copy + Into<u64>>(&mut self, offset: usize, ranks: impl Iterator<Item = usize>, vector: &Vector<Limb>) {
        if self.limbs == 1 {
            let (sums, last) = (&mut self.sums[offset..=self.spare], self.spare - offset);
            for (rank, &count) in ranks.zip(vector.counts) {
                let rank = rank.min(last);
                self.marks.mark(offset + rank);
                sums[rank] = sums[rank].wrapping_add(count.into());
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
    ) {
        for (rank, count) in ranks.zip(counts.chunks_exact(limbs)) {
            let rank = (offset + rank).min(self.spare);
            self.marks.mark(rank);
            add_limbs(&mut self.sums[rank * self.limbs..][..limbs], count);
        }
    }
}

//! Adds up the sources of one pattern and packs the result.

use crate::counts::cells::Cells;
use crate::counts::list::List;
use crate::counts::one_limb::OneLimbSums;
use crate::counts::pairing::{Op, PAIRINGS};
use crate::counts::vector::{
    MAX_DENSE_PAIRS, ONE_WORD_PAIRS, Packed, Vector, is_sparse, push_rank, rank_words,
};

/// Whether so few counts arrive that sorting them beats a cell for every rank.
#[inline]
pub(crate) fn are_scattered(incoming: usize, pairs: usize) -> bool {
    let ranks_each = if pairs < MAX_DENSE_PAIRS { 1024 } else { 16 };
    pairs > ONE_WORD_PAIRS || incoming.saturating_mul(ranks_each) < PAIRINGS[pairs] as usize
}

/// The ranks that occur among the images of `sources`, in order, and `limbs` sums for each.
pub(crate) fn sort_and_add<Limb: Copy + Into<u64>>(
    sources: &[(Op, Vector<Limb>)],
    pairs: usize,
    limbs: usize,
    ranks: &mut List<u32>,
    sums: &mut List<u64>,
) {
    let mut arrivals = Vec::with_capacity(sources.iter().map(|(_, source)| source.len).sum());
    for (op, source) in sources {
        arrivals.extend(
            source
                .entries()
                .filter_map(|(rank, count)| Some((op.image(source.pairs, rank)?, count))),
        );
    }
    arrivals.sort_unstable_by_key(|&(rank, _)| rank);
    for alike in arrivals.chunk_by(|a, b| a.0 == b.0) {
        push_rank(ranks, pairs, alike[0].0);
        let column = |limb| {
            alike
                .iter()
                .filter_map(|(_, count)| count.get(limb))
                .map(|&l: &Limb| l.into())
                .sum::<u64>()
        };
        sums.extend((0..limbs).map(column));
    }
}

/// One thread's working space. `cells` and `marks` are all zero between patterns.
#[derive(Default)]
pub(crate) struct Sums {
    cells: List<u64>,
    marks: List<u64>,
    ranks: List<u32>,
    gathered: List<u64>,
    one_limb: OneLimbSums,
}

impl Sums {
    pub(crate) fn bytes(&self) -> u64 {
        let wide = self.cells.bytes() + self.marks.bytes() + self.gathered.bytes();
        wide + self.ranks.bytes() + self.one_limb.bytes()
    }

    /// As [`Sums::pack`], for a sum whose working space is not worth keeping.
    #[inline(never)]
    pub(crate) fn pack_alone(
        mut self,
        sources: &[(Op, Vector)],
        bound: u64,
        pairs: usize,
        words: &mut List<u32>,
    ) -> Packed {
        self.pack(sources, bound, pairs, words)
    }

    /// Appends to `words` the stored form of the sum of `sources`, each under its operation. No sum is
    /// above `bound`, unless that is `u32::MAX` or more.
    #[inline(always)]
    pub(crate) fn pack(
        &mut self,
        sources: &[(Op, Vector)],
        bound: u64,
        pairs: usize,
        words: &mut List<u32>,
    ) -> Packed {
        if let [(Op::Keep, source)] = sources
            && !source.is_dense()
        {
            words.extend_from_slice(source.stored_ranks());
            words.extend_from_slice(source.counts);
            return Packed {
                len: source.len,
                states: source.len,
                bound: bound.try_into().unwrap_or(u32::MAX),
            };
        }
        let incoming: usize = sources.iter().map(|(_, source)| source.len).sum();
        if bound < u32::MAX.into()
            && (pairs <= MAX_DENSE_PAIRS || !are_scattered(incoming, pairs))
            && let Some(packed) = self.one_limb.pack(sources, incoming, pairs, words)
        {
            return packed;
        }
        let limbs = sources.iter().map(|(_, source)| source.limbs).max().unwrap_or(1);
        self.ranks.clear();
        self.gathered.clear();
        if are_scattered(incoming, pairs) {
            sort_and_add(sources, pairs, limbs, &mut self.ranks, &mut self.gathered);
            return self.pack_gathered(pairs, limbs, words);
        }

        let size = PAIRINGS[pairs] as usize;
        let sums = self.cells.first_zeroed((size + 1) * limbs);
        if incoming * 3 < size {
            let mut cells =
                Cells { sums, limbs, spare: size, marks: self.marks.first_zeroed(size / 64 + 1) };
            for (op, source) in sources {
                source.add_to(*op, &mut cells);
            }
            self.gather_marked(size, limbs, incoming);
            return self.pack_gathered(pairs, limbs, words);
        }

        let mut cells = Cells { sums, limbs, spare: size, marks: () };
        for (op, source) in sources {
            source.add_to(*op, &mut cells);
        }
        let (sums, spare) = cells.sums.split_at_mut(size * limbs);
        spare.fill(0);
        let states = match limbs {
            1 => sums.iter().filter(|&&sum| sum != 0).count(),
            2 => count_rows(sums, 2),
            3 => count_rows(sums, 3),
            4 => count_rows(sums, 4),
            _ => count_rows(sums, limbs),
        };
        if is_sparse(states, pairs, limbs) {
            self.gather_all(size, limbs);
            return self.pack_gathered(pairs, limbs, words);
        }
        let bound = append_limbs(sums, limbs, words);
        sums.fill(0);
        Packed { len: size, states, bound }
    }

    /// Moves the sums that are not zero out of the cells.
    #[inline(always)]
    fn gather_all(&mut self, size: usize, limbs: usize) {
        let rows = (0..).zip(self.cells[..size * limbs].chunks_exact(limbs));
        for (rank, _) in rows.filter(|(_, row)| row.iter().any(|&sum| sum != 0)) {
            self.ranks.push(rank);
        }
        self.take_ranked(limbs);
    }

    #[inline(always)]
    fn gather_marked(&mut self, size: usize, limbs: usize, most: usize) {
        self.marks[size / 64] &= !(1 << (size % 64));
        self.cells[size * limbs..][..limbs].fill(0);
        let (ranks, cells, mut found) = (self.ranks.lengthen(most), &*self.cells, 0);
        for (first, word) in (0..).step_by(64).zip(&mut self.marks[..=size / 64]) {
            let mut marks = std::mem::take(word);
            while marks != 0 {
                let rank = first + marks.trailing_zeros();
                marks &= marks - 1;
                // A dense source marks its zeros too.
                let row = &cells[rank as usize * limbs..];
                ranks[found] = rank;
                found += usize::from(if limbs == 1 {
                    row[0] != 0
                } else {
                    row[..limbs].iter().any(|&sum| sum != 0)
                });
            }
        }
        self.ranks.truncate(found);
        self.take_ranked(limbs);
    }

    #[inline(always)]
    fn take_ranked(&mut self, limbs: usize) {
        let (cells, gathered) =
            (&mut *self.cells, self.gathered.lengthen(self.ranks.len() * limbs));
        if limbs == 1 {
            for (sum, &rank) in gathered.iter_mut().zip(&*self.ranks) {
                *sum = std::mem::take(&mut cells[rank as usize]);
            }
        } else {
            for (sums, &rank) in gathered.chunks_exact_mut(limbs).zip(&*self.ranks) {
                let row = sums.iter_mut().zip(&mut cells[rank as usize * limbs..]);
                row.for_each(|(sum, cell)| *sum = std::mem::take(cell));
            }
        }
    }

    #[inline(always)]
    fn pack_gathered(&mut self, pairs: usize, limbs: usize, words: &mut List<u32>) -> Packed {
        let len = self.ranks.len() / rank_words(pairs);
        words.extend_from_slice(&self.ranks);
        Packed { len, states: len, bound: append_limbs(&mut self.gathered, limbs, words) }
    }
}

#[inline(always)]
fn count_rows(sums: &[u64], limbs: usize) -> usize {
    // A plain loop, since `Filter::count` is not inlined and so gets no vector instructions.
    let mut rows = 0;
    for row in sums.chunks_exact(limbs) {
        rows += usize::from(row.iter().fold(0, |any, sum| any | sum) != 0);
    }
    rows
}

/// Passes carries on and appends the counts, all one limb longer if any needs it. Gives their bound.
#[inline(always)]
fn append_limbs(sums: &mut [u64], limbs: usize, words: &mut List<u32>) -> u32 {
    let tops = match limbs {
        1 => sums.iter().fold(0, |tops, sum| tops | sum),
        2 => carry(sums, 2),
        3 => carry(sums, 3),
        4 => carry(sums, 4),
        _ => carry(sums, limbs),
    };
    if tops >> 32 == 0 {
        for (word, &sum) in words.lengthen(sums.len()).iter_mut().zip(&*sums) {
            *word = sum as u32;
        }
    } else {
        for row in sums.chunks_exact(limbs) {
            words.extend(row.iter().map(|&sum| sum as u32));
            words.push((row[limbs - 1] >> 32) as u32);
        }
    }
    tops.try_into().ok().filter(|_| limbs == 1).unwrap_or(u32::MAX)
}

/// Adds the high half of each cell to the next, and gives the bits set in any row's last cell.
#[inline(always)]
fn carry(sums: &mut [u64], limbs: usize) -> u64 {
    sums.chunks_exact_mut(limbs).fold(0, |tops, row| {
        tops | row.iter_mut().fold(0, |below, sum| {
            *sum += below >> 32;
            *sum
        })
    })
}

#[cfg(test)]
pub(crate) mod tests {
    use std::collections::BTreeMap;

    use num_bigint::BigUint;
    use rand::{Rng, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    use super::*;
    use crate::counts::one_limb::most_added;
    use crate::counts::pairing::TABLED_PAIRS;
    use crate::counts::pairing::tests::random_op;

    /// The length and words of a stored vector, with limbs that are often all ones.
    pub(crate) fn random_vector(
        pairs: usize,
        most: u64,
        random: &mut ChaCha8Rng,
    ) -> (usize, List<u32>) {
        let size = PAIRINGS[pairs];
        let mut ranks: Vec<u64> = if size <= most && random.random() {
            (0..size).collect()
        } else {
            let len = 1 + (most.min(size) >> random.random_range(1..12));
            (0..len).map(|_| random.random_range(0..size)).collect()
        };
        ranks.sort_unstable();
        ranks.dedup();
        let mut words = List::default();
        let dense = ranks.len() as u64 == size;
        if !dense {
            ranks.iter().for_each(|&rank| push_rank(&mut words, pairs, rank));
        }
        let (limbs, small) =
            ([1, 1, 1, 1, 1, 1, 2, 3, 4, 6][random.random_range(0..10)], random.random_ratio(2, 3));
        let mut limb = || match random.random_range(0..4) {
            0 | 1 if dense => 0,
            _ if small => random.random_range(1..1 << 28),
            2 => u32::MAX,
            _ => random.random_range(1..u32::MAX),
        };
        words.extend((0..ranks.len() * limbs).map(|_| limb()));
        (ranks.len(), words)
    }

    #[test]
    #[ignore = "takes 8 GB"]
    fn ten_pairs_add_up_in_cells_as_they_do_sorted() {
        let mut random = ChaCha8Rng::seed_from_u64(3);
        let mut stored = |pairs: usize, len: u64, most: u32| {
            let (gap, mut words) = (PAIRINGS[pairs] / len, List::default());
            (0..len).for_each(|at| {
                push_rank(&mut words, pairs, at * gap + random.random_range(0..gap))
            });
            words.extend((0..len as usize).map(|_| random.random_range(1..most)));
            (pairs, len as usize, words)
        };
        for most in [1 << 20, u32::MAX] {
            let stored = [
                stored(10, 21_000_000, most),
                stored(11, 1_000_000, most),
                stored(9, 10_000_000, most),
            ];
            let [ten, eleven, nine] =
                stored.each_ref().map(|(pairs, len, words)| Vector::stored(*pairs, *len, words));
            let sources = [
                (Op::Move(7, 0), ten),
                (Op::Move(0, 12), ten),
                (Op::Link(3, 9), eleven),
                (Op::Start(2, 5), nine),
            ];
            assert!(!are_scattered(sources.iter().map(|(_, source)| source.len).sum(), 10));
            let bound =
                sources.iter().map(|(op, source)| most_added(*op, source.pairs, most)).sum();
            let (mut words, mut sorted, mut expected) =
                (List::default(), Sums::default(), List::default());
            let packed = Sums::default().pack_alone(&sources, bound, 10, &mut words);
            sort_and_add(&sources, 10, 1, &mut sorted.ranks, &mut sorted.gathered);
            assert_eq!(sorted.pack_gathered(10, 1, &mut expected).len, packed.len);
            assert!(*words == *expected);
        }
    }

    #[test]
    fn every_way_of_adding_matches_a_map_of_big_integers() {
        let mut random = ChaCha8Rng::seed_from_u64(2);
        let mut sums = Sums::default();
        for (pairs, rounds) in [
            (1, 50),
            (2, 200),
            (3, 200),
            (4, 200),
            (5, 200),
            (6, 40),
            (7, 30),
            (8, 12),
            (10, 9),
            (11, 9),
        ] {
            for _ in 0..rounds {
                let mut stored = Vec::new();
                while stored.is_empty() || (stored.len() < 4 && random.random()) {
                    let from = random.random_range(pairs.max(2) - 1..=pairs + 1);
                    let op = if random.random_ratio(1, 9) {
                        Op::Keep
                    } else {
                        random_op(from, &mut random)
                    };
                    if pairs
                        == from + usize::from(matches!(op, Op::Start(..)))
                            - usize::from(matches!(op, Op::Link(..)))
                    {
                        stored.push((
                            op,
                            from,
                            random_vector(from, if pairs < 9 { 140_000 } else { 999 }, &mut random),
                        ));
                    }
                }
                let sources: Vec<_> = stored
                    .iter()
                    .map(|(op, from, (len, words))| (*op, Vector::stored(*from, *len, words)))
                    .collect();
                let mut expected = BTreeMap::<u64, BigUint>::new();
                for (op, source) in &sources {
                    for (rank, count) in source.entries() {
                        if let Some(image) = op.image(source.pairs, rank) {
                            *expected.entry(image).or_default() += BigUint::from_slice(count);
                        }
                    }
                }
                let mut words = List::default();
                let bound = |(op, source): &(Op, Vector)| {
                    let largest = if source.limbs == 1 { source.counts.iter().max() } else { None };
                    most_added(*op, source.pairs, *largest.unwrap_or(&u32::MAX))
                };
                let packed =
                    sums.pack(&sources, sources.iter().map(bound).sum(), pairs, &mut words);
                assert!(
                    packed.bound == u32::MAX
                        || expected.values().all(|count| *count <= packed.bound.into())
                );
                assert_eq!(packed.states, expected.len());
                let found = Vector::stored(pairs, packed.len, &words).entries();
                let found: Vec<_> =
                    found.map(|(rank, count)| (rank, BigUint::from_slice(count))).collect();
                assert!(pairs <= TABLED_PAIRS || found.is_sorted());
                assert!(BTreeMap::from_iter(found) == expected, "{pairs} pairs");
            }
        }
    }
}

//! Where two halves meet: the sum of count x count over the pairings that form one loop.
//!
//! Trying each two pairings takes the square of their number. Instead, fix the mate of the first end
//! on one side, link those two ends on the other, and go on with one pair fewer. From six pairs down
//! that work is the same for every pattern, so eight patterns go through it side by side.

use std::sync::{Arc, OnceLock};

use bytemuck::{Pod, Zeroable};
use hashbrown::HashMap;
use multiversion::multiversion;
use num_bigint::BigUint;

use crate::counts::cells::{Cells, WINDOW};
use crate::counts::list::List;
use crate::counts::pairing::{LOOP, MAX_PAIRS, Op, PAIRINGS, TABLED_PAIRS, form_one_loop, unrank};
use crate::counts::renumbering::Renumbering;
use crate::counts::sums::sort_and_add;
use crate::counts::vector::{MAX_DENSE_PAIRS, ONE_WORD_PAIRS, Vector};

const LANES: usize = 8;

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C, align(32))]
struct Lanes([u32; LANES]);

/// A sum of products of limbs, kept by the limb that they start at.
#[derive(Default)]
struct Total(Vec<u128>);

impl Total {
    #[inline]
    fn add(&mut self, limb: usize, amount: u128) {
        if self.0.len() <= limb {
            self.0.resize(limb + 1, 0);
        }
        let overflowed;
        (self.0[limb], overflowed) = self.0[limb].overflowing_add(amount);
        if overflowed {
            self.add(limb + 4, 1);
        }
    }
}

/// For each near count in turn, the weighted sum of the far counts that form one loop with it.
#[derive(Default)]
struct Record {
    /// The place of the next near count.
    next: usize,
    /// By the limb that they start at, and then by place.
    ways: Vec<List<u128>>,
}

impl Record {
    /// The place of the first of the next `len` near counts.
    fn claim(&mut self, len: usize) -> usize {
        self.next += len;
        self.next - len
    }

    fn add(&mut self, place: usize, limb: usize, amounts: impl ExactSizeIterator<Item = u128>) {
        self.ways.resize_with(self.ways.len().max(limb + 1), List::default);
        let ways = self.ways[limb].first_zeroed(place + amounts.len());
        ways[place..].iter_mut().zip(amounts).for_each(|(ways, amount)| *ways += amount);
    }
}

/// Some bits of a far vector in a lane, waiting for its product with a near vector. That is copied, so
/// that lanes can fill across tiles.
#[derive(Default)]
struct Waiting {
    /// None if the near vector is dense.
    ranks: Vec<u16>,
    counts: Vec<u32>,
    near_limbs: usize,
    /// The lowest of those bits.
    bit: usize,
    weight: u8,
    /// Where its ways go in the record, if there is one.
    place: usize,
}

impl Waiting {
    fn hold(&mut self, near: Vector, bit: usize, weight: u8) {
        (self.near_limbs, self.bit, self.weight) = (near.limbs, bit, weight);
        near.counts.clone_into(&mut self.counts);
        self.ranks.clear();
        let ranks = near.stored_ranks();
        if ranks.len() > near.len {
            self.ranks.extend((0..near.len).map(|at| near.rank(at) as u16));
        } else {
            self.ranks.extend(ranks.iter().map(|rank| (rank - near.base as u32) as u16));
        }
    }
}

#[derive(Default)]
struct Batch {
    far: List<Lanes>,
    waiting: [Waiting; LANES],
    filled: usize,
}

/// One thread's share of a join.
///
/// Cells cannot overflow. Linking never raises the sum of a vector's cells, which starts below 2^32
/// counts times 2^32. A lane is given counts whose sum fits 32 bits, or else 16 bits of each of under
/// 2^14 counts; and a cell of [`partners`] is a sum of some of them.
#[derive(Default)]
pub(crate) struct Joiner {
    batches: [Batch; TABLED_PAIRS + 1],
    partners: List<Lanes>,
    linked: List<Lanes>,
    /// By pairs, where a longer far vector is linked. Those that need a charge are not kept.
    cells: [List<u64>; MAX_PAIRS + 1],
    /// A renumbering only exchanges neighbours, so a few hundred occur.
    renumbered: HashMap<Renumbering, Arc<[u16]>>,
    total: Total,
    record: Option<Record>,
}

impl Joiner {
    /// Adds `weight` times the number of ways in which `near` and `far` form one loop.
    pub(crate) fn join<Limb: Copy + Into<u64>>(
        &mut self,
        near: Vector,
        far: Vector<Limb>,
        ends: &Renumbering,
        weight: u8,
    ) {
        let pairs = near.pairs;
        if (near.len as u64).saturating_mul(far.len as u64) <= PAIRINGS[pairs].min(1 << 14) / 32 {
            return self.try_each(near, far, ends, weight);
        }
        if pairs <= TABLED_PAIRS {
            return self.enqueue(near, far, ends, weight);
        }
        let mut sums = std::mem::take(&mut self.cells[pairs]);
        let size = PAIRINGS[pairs - 1] as usize;
        for (mate, block) in near.blocks() {
            let (link, rest) = (Op::link(ends.far(0), ends.far(mate)), ends.without(0, mate));
            if is_linked_by_sorting(pairs, far.len) {
                let (mut ranks, mut sums) = (List::default(), List::default());
                sort_and_add(&[(link, far)], pairs - 1, far.limbs, &mut ranks, &mut sums);
                self.join(block, Vector::sparse(pairs - 1, &ranks, &sums), &rest, weight);
            } else {
                sums.first_zeroed((size + 1) * far.limbs + WINDOW)[..(size + 1) * far.limbs]
                    .fill(0);
                far.add_to(
                    link,
                    &mut Cells { sums: &mut sums, limbs: far.limbs, spare: size, marks: () },
                );
                self.join(
                    block,
                    Vector::dense(pairs - 1, &sums[..size * far.limbs]),
                    &rest,
                    weight,
                );
            }
        }
        if pairs < MAX_DENSE_PAIRS {
            self.cells[pairs] = sums;
        }
    }

    /// Has the next join record, from `place` on, the ways to complete each near count.
    pub(crate) fn record_from(&mut self, place: usize) {
        self.record.get_or_insert_default().next = place;
    }

    /// The recorded ways, by the limb that they start at and then by place. Zeros may be cut off.
    pub(crate) fn take_record(&mut self) -> Vec<List<u128>> {
        self.finish();
        self.record.take().unwrap_or_default().ways
    }

    /// The sum so far; the joiner then starts again from zero.
    pub(crate) fn finish(&mut self) -> BigUint {
        (0..=TABLED_PAIRS).for_each(|pairs| self.flush(pairs));
        self.total.0.drain(..).rev().fold(BigUint::ZERO, |high, amount| (high << 32) + amount)
    }

    fn try_each<Limb: Copy + Into<u64>>(
        &mut self,
        near: Vector,
        far: Vector<Limb>,
        ends: &Renumbering,
        weight: u8,
    ) {
        let place = self.record.as_mut().map_or(0, |record| record.claim(near.len));
        for (rank, far_count) in far.entries() {
            let far_mates = ends.mates(rank);
            let closes = |&at: &usize| {
                form_one_loop(near.pairs, &unrank(near.pairs, near.rank(at)), &far_mates)
            };
            for at in (0..near.len).filter(closes) {
                if let Some(record) = &mut self.record {
                    for (limb, &b) in far_count.iter().enumerate() {
                        let ways = u128::from(b.into()) * u128::from(weight);
                        record.add(place + at, limb, [ways].into_iter());
                    }
                }
                for (i, &a) in near.limbs_at(at).iter().enumerate() {
                    for (j, &b) in far_count.iter().enumerate() {
                        self.total
                            .add(i + j, u128::from(a) * u128::from(b.into()) * u128::from(weight));
                    }
                }
            }
        }
    }

    fn enqueue<Limb: Copy + Into<u64>>(
        &mut self,
        near: Vector,
        far: Vector<Limb>,
        ends: &Renumbering,
        weight: u8,
    ) {
        let near_ranks = self.near_ranks(ends);
        let recorded_at = self.record.as_mut().map_or(0, |record| record.claim(near.len));
        for limb in 0..far.limbs {
            let sum: u64 = match far.limbs {
                1 => far.counts.iter().map(|&count| count.into()).sum(),
                _ => far.counts[limb..].iter().step_by(far.limbs).map(|&count| count.into()).sum(),
            };
            let width = if sum >> 32 == 0 { 32 } else { 16 };
            for low in (0..sum.checked_ilog2().map_or(0, |top| top + 1)).step_by(width) {
                let bits = |count: Limb| (count.into() >> low & ((1 << width) - 1)) as u32;
                let batch = &mut self.batches[near.pairs];
                let (lanes, lane) =
                    (batch.far.first_zeroed(near_ranks.len()), batch.filled % LANES);
                let mut place =
                    |rank: u16, count: Limb| lanes[usize::from(rank)].0[lane] = bits(count);
                if far.is_dense() && far.limbs == 1 {
                    near_ranks
                        .iter()
                        .zip(far.counts)
                        .for_each(|(&rank, &count)| place(rank, count));
                } else {
                    for at in 0..far.len {
                        place(near_ranks[far.rank(at) as usize], far.counts[at * far.limbs + limb]);
                    }
                }
                batch.waiting[lane].hold(near, 32 * limb + low as usize, weight);
                batch.waiting[lane].place = recorded_at;
                batch.filled += 1;
                if batch.filled == LANES {
                    self.flush(near.pairs);
                }
            }
        }
    }

    /// The near rank of each far rank.
    fn near_ranks(&mut self, ends: &Renumbering) -> Arc<[u16]> {
        if let Some(known) = self.renumbered.get(ends) {
            return known.clone();
        }
        let mut ranks = if ends.pairs == 0 { vec![0] } else { Vec::new() };
        for mate in 1..2 * ends.pairs {
            let (a, b) = (ends.near[0], ends.near[mate]);
            let with_pair = Op::start(a, b).table(ends.pairs - 1);
            ranks.extend(
                self.near_ranks(&ends.without(a, b))
                    .iter()
                    .map(|&rest| with_pair[usize::from(rest)] as u16),
            );
        }
        self.renumbered.entry(*ends).or_insert(ranks.into()).clone()
    }

    fn flush(&mut self, pairs: usize) {
        let batch = &mut self.batches[pairs];
        if batch.filled == 0 {
            return;
        }
        let size = batch.far.len();
        let ways = self.partners.first_zeroed(size);
        partners(pairs, &batch.far, ways, self.linked.first_zeroed(size));
        let filled = std::mem::take(&mut batch.filled);
        for (lane, waiting) in (0..LANES).zip(&batch.waiting[..filled]) {
            let Waiting { ranks, counts, near_limbs, bit, weight, place } = waiting;
            let product = |(&count, ways): (&u32, &Lanes)| {
                u128::from(u64::from(count) * u64::from(ways.0[lane]))
            };
            let ranked = || ranks.iter().map(|&rank| &ways[usize::from(rank)]);
            if let Some(record) = &mut self.record {
                let amount = |ways: &Lanes| {
                    u128::from(u64::from(ways.0[lane]) * u64::from(*weight)) << (bit % 32)
                };
                match ranks.is_empty() {
                    true => record.add(*place, bit / 32, ways.iter().map(amount)),
                    false => record.add(*place, bit / 32, ranked().map(amount)),
                }
                continue;
            }
            for near_limb in 0..*near_limbs {
                let column = || counts[near_limb..].iter().step_by(*near_limbs);
                let sum: u128 = match (ranks.is_empty(), near_limbs) {
                    (true, 1) => counts.iter().zip(&*ways).map(product).sum(),
                    (false, 1) => counts.iter().zip(ranked()).map(product).sum(),
                    (true, _) => column().zip(&*ways).map(product).sum(),
                    (false, _) => column().zip(ranked()).map(product).sum(),
                };
                self.total.add(bit / 32 + near_limb, (sum * u128::from(*weight)) << (bit % 32));
            }
        }
        batch.far.fill(Lanes::default());
    }
}

/// Whether a far vector has so few counts that sorting them beats a cell for every rank.
pub(crate) fn is_linked_by_sorting(pairs: usize, len: usize) -> bool {
    pairs > ONE_WORD_PAIRS || (len as u64) * 32 < PAIRINGS[pairs - 1]
}

/// For each mate of the first end and each pairing of the rest, the 2k - 2 pairings that linking
/// those two ends turns into it.
fn link_sources(pairs: usize) -> &'static [u16] {
    static SOURCES: [OnceLock<Box<[u16]>>; TABLED_PAIRS + 1] =
        [const { OnceLock::new() }; TABLED_PAIRS + 1];
    SOURCES[pairs].get_or_init(|| {
        let for_mate = |mate| {
            let mut sources: Vec<_> = Op::Link(0, mate).table(pairs).iter().zip(0u16..).collect();
            sources.sort_unstable();
            sources.into_iter().filter(|&(&image, _)| image < LOOP).map(|(_, source)| source)
        };
        (1..2 * pairs as u8).flat_map(for_mate).collect()
    })
}

#[inline(always)]
fn sum_of(rows: &[Lanes], places: &[u16]) -> Lanes {
    let mut sum = Lanes::default();
    for &place in places {
        let row = &rows[usize::from(place)];
        (0..LANES).for_each(|lane| sum.0[lane] += row.0[lane]);
    }
    sum
}

/// For each pairing, the sum of the `far` counts that form one loop with it.
#[multiversion(targets("x86_64+avx2"))]
fn partners(pairs: usize, far: &[Lanes], ways: &mut [Lanes], spare: &mut [Lanes]) {
    if pairs <= 1 {
        return ways.copy_from_slice(far);
    }
    let (size, each) = (PAIRINGS[pairs - 1] as usize, 2 * pairs - 2);
    let by_mate = ways.chunks_exact_mut(size).zip(link_sources(pairs).chunks_exact(size * each));
    for (ways, sources) in by_mate {
        if pairs == 3 {
            // Of three pairings of four ends, each forms one loop with the other two.
            let linked = [
                sum_of(far, &sources[..4]),
                sum_of(far, &sources[4..8]),
                sum_of(far, &sources[8..12]),
            ];
            ways.copy_from_slice(&[
                sum_of(&linked, &[1, 2]),
                sum_of(&linked, &[0, 2]),
                sum_of(&linked, &[0, 1]),
            ]);
            continue;
        }
        let (linked, spare) = spare.split_at_mut(size);
        for (linked, sources) in linked.iter_mut().zip(sources.chunks_exact(each)) {
            *linked = sum_of(far, sources);
        }
        partners(pairs - 1, linked, ways, spare);
    }
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;
    use rand::seq::SliceRandom;
    use rand_chacha::ChaCha8Rng;

    use super::*;
    use crate::counts::sums::tests::random_vector;

    #[test]
    fn a_join_matches_trying_each_two_pairings() {
        let mut random = ChaCha8Rng::seed_from_u64(3);
        for pairs in (0..=11).flat_map(|pairs| [pairs; 12]) {
            let mut ends = Renumbering { pairs, near: [0; 2 * MAX_PAIRS] };
            (0..2 * pairs).for_each(|end| ends.near[end] = end as u8);
            ends.near[..2 * pairs].shuffle(&mut random);
            let far = random_vector(pairs, if pairs < 9 { 140_000 } else { 400 }, &mut random);
            let near = random_vector(pairs, (400_000 / far.0 as u64).min(11_000), &mut random);
            let [near, far] = [&near, &far].map(|(len, words)| Vector::stored(pairs, *len, words));
            let near_entries: Vec<_> = near
                .entries()
                .map(|(rank, n)| (unrank(pairs, rank), BigUint::from_slice(n)))
                .collect();
            let mut expected = BigUint::ZERO;
            for (rank, count) in far.entries() {
                let mates = ends.mates(rank);
                let closing =
                    near_entries.iter().filter(|(near, _)| form_one_loop(pairs, near, &mates));
                expected += closing.map(|(_, count)| count).sum::<BigUint>()
                    * BigUint::from_slice(count)
                    * 3u8;
            }
            let mut joiner = Joiner::default();
            joiner.join(near, far, &ends, 3);
            assert_eq!(joiner.finish(), expected, "{pairs} pairs");
        }
    }

    #[test]
    fn a_total_carries_past_128_bits() {
        let mut joiner = Joiner::default();
        (0..5).for_each(|_| joiner.total.add(1, u128::MAX));
        assert_eq!(joiner.finish(), (BigUint::from(u128::MAX) * 5u8) << 32);
    }
}

//! Pairings of loose ends, ranked, and the operations of a step on those ranks.
//!
//! The (2k-1)!! pairings of 2k ends are ranked with the first end's mate as the leading digit, so a
//! *block* of ranks shares that mate. Decoding, changing and encoding a pairing is slow, and tables
//! for many pairs outgrow every cache. But an operation sends each block to a block by an operation
//! on one pair fewer, so tables for a few pairs serve for any number.
//!
//! Four ends have three pairings: rank 0 is 01|23, rank 1 is 02|13 and rank 2 is 03|12. Linking ends
//! 0 and 1 closes a loop in rank 0, and turns each of the others into the one pairing of two ends.

use std::sync::OnceLock;

/// The most pairs that a state may have.
pub(crate) const MAX_PAIRS: usize = 16;
/// Operations on this many pairs or fewer are tabled.
pub(crate) const TABLED_PAIRS: usize = 6;
/// In a table, the image of a pairing in which a link closes a loop. It is past every tabled rank,
/// whatever offset is added.
pub(crate) const LOOP: u32 = 1 << 31;

/// The number of pairings of each number of pairs.
pub(crate) const PAIRINGS: [u64; MAX_PAIRS + 1] = {
    let mut counts = [1; MAX_PAIRS + 1];
    let mut pairs = 1;
    while pairs <= MAX_PAIRS {
        counts[pairs] = counts[pairs - 1] * (2 * pairs as u64 - 1);
        pairs += 1;
    }
    counts
};

type Tables = (OnceLock<Box<[u32]>>, OnceLock<Box<[u16]>>);

/// Each end's mate.
pub(crate) type Mates = [u8; 2 * MAX_PAIRS];

pub(crate) fn unrank(pairs: usize, mut rank: u64) -> Mates {
    let mut mates = [0; 2 * MAX_PAIRS];
    let mut free = (1u64 << (2 * pairs)) - 1;
    for size in PAIRINGS[..pairs].iter().rev() {
        let first = free.trailing_zeros();
        free &= free - 1;
        let mate = (0..rank / size).fold(free, |rest, _| rest & (rest - 1)).trailing_zeros();
        free &= !(1 << mate);
        rank %= size;
        (mates[first as usize], mates[mate as usize]) = (mate as u8, first as u8);
    }
    mates
}

/// Whether two pairings of the same ends form a single loop.
pub(crate) fn form_one_loop(pairs: usize, one: &Mates, other: &Mates) -> bool {
    let mut at = 0;
    (1..pairs).all(|_| {
        at = other[usize::from(one[at])].into();
        at != 0
    })
}

/// What a step does to the loose ends, which are numbered in slot order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Op {
    Keep,
    /// A new pair, whose ends get these numbers, the lower first.
    Start(u8, u8),
    /// The end with the first number gets the second, which differs.
    Move(u8, u8),
    /// These two ends, the lower first, are joined and vanish.
    Link(u8, u8),
}

/// A vertex that a step connects to another.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tip {
    pub(crate) was_loose: bool,
    /// Its number among the loose ends: before the step if it was one, and otherwise after.
    pub(crate) number: u8,
}

/// The number of `end` once the first end and its mate are gone.
#[inline]
pub(crate) fn in_rest(end: u8, mate: u8) -> u8 {
    end - 1 - u8::from(end > mate)
}

impl Op {
    #[inline]
    pub(crate) fn joining([a, b]: [Tip; 2]) -> Op {
        match (a.was_loose, b.was_loose) {
            (true, true) => Op::link(a.number, b.number),
            _ if a.number == b.number => Op::Keep,
            (true, false) => Op::Move(a.number, b.number),
            (false, true) => Op::Move(b.number, a.number),
            (false, false) => Op::start(a.number, b.number),
        }
    }

    #[inline]
    pub(crate) fn start(a: u8, b: u8) -> Op {
        Op::Start(a.min(b), a.max(b))
    }

    #[inline]
    pub(crate) fn moving(from: u8, to: u8) -> Op {
        if from == to { Op::Keep } else { Op::Move(from, to) }
    }

    #[inline]
    pub(crate) fn link(a: u8, b: u8) -> Op {
        Op::Link(a.min(b), a.max(b))
    }

    /// The offset, if the operation only adds one to every rank.
    #[inline]
    pub(crate) fn as_offset(self, pairs: usize) -> Option<u64> {
        match self {
            Op::Keep => Some(0),
            Op::Start(0, mate) => Some(u64::from(mate - 1) * PAIRINGS[pairs]),
            _ => None,
        }
    }

    /// What happens where the first end has this mate: an operation on the other pairs, and an offset
    /// to add to its result; nothing, if a loop closes. Offsets and moves to the front are not split.
    #[inline]
    pub(crate) fn on_block(self, pairs: usize, mate: u8) -> Option<(u64, Op)> {
        let block = |mate: u8, rest: usize| u64::from(mate - 1) * PAIRINGS[rest];
        Some(match self {
            Op::Start(i, j) => {
                let new = mate + u8::from(mate >= i);
                let new = new + u8::from(new >= j);
                (block(new, pairs), Op::Start(in_rest(i, new), in_rest(j, new)))
            }
            Op::Move(from, to) if from == mate => (block(to, pairs - 1), Op::Keep),
            Op::Move(from, to) => {
                let new = mate - u8::from(mate > from);
                let new = new + u8::from(new >= to);
                if from == 0 {
                    (0, Op::start(to, new))
                } else {
                    (block(new, pairs - 1), Op::moving(in_rest(from, mate), in_rest(to, new)))
                }
            }
            Op::Link(0, j) if j == mate => return None,
            Op::Link(i, j) if i == mate || j == mate => {
                (0, Op::moving(in_rest(i + j - mate, mate), 0))
            }
            Op::Link(i, j) => {
                let new = mate - u8::from(mate > i) - u8::from(mate > j);
                if i == 0 {
                    (0, Op::moving(in_rest(j, mate), new))
                } else {
                    (block(new, pairs - 2), Op::Link(in_rest(i, mate), in_rest(j, mate)))
                }
            }
            Op::Keep => (block(mate, pairs - 1), Op::Keep),
        })
    }

    /// The rank after the operation, unless it closes a loop.
    pub(crate) fn image(self, pairs: usize, rank: u64) -> Option<u64> {
        if let Some(offset) = self.as_offset(pairs) {
            return Some(offset + rank);
        }
        if pairs <= TABLED_PAIRS {
            return Some(self.table(pairs)[rank as usize])
                .filter(|&image| image < LOOP)
                .map(u64::from);
        }
        let (mate, rest) = ((rank / PAIRINGS[pairs - 1]) as u8 + 1, rank % PAIRINGS[pairs - 1]);
        match self {
            Op::Move(from, 0) if from == mate => Some(rest),
            Op::Move(from, 0) => {
                // The moved end's pair leads, and the pair that led comes second.
                let moved = Op::moving(in_rest(from, mate), 0).image(pairs - 1, rest)?;
                let (digit, tail) = (moved / PAIRINGS[pairs - 2], moved % PAIRINGS[pairs - 2]);
                Some(offset_at_front(pairs, from, mate, digit) + tail)
            }
            _ => {
                let (offset, op) = self.on_block(pairs, mate)?;
                Some(offset + op.image(pairs - 1, rest)?)
            }
        }
    }

    /// The image of every rank, or at least [`LOOP`] where there is none.
    #[inline]
    pub(crate) fn table(self, pairs: usize) -> &'static [u32] {
        self.tables(pairs).0.get_or_init(|| self.build_table(pairs))
    }

    /// The same in 16 bits, if the images fit them, with the first unused rank for a loop.
    #[inline(always)]
    pub(crate) fn short_table(self, pairs: usize) -> Option<&'static [u16]> {
        match self.tables(pairs).1.get() {
            Some(table) => Some(table),
            None if pairs == TABLED_PAIRS && matches!(self, Op::Start(..)) => None,
            None => Some(self.build_short_table(pairs)),
        }
    }

    #[cold]
    fn build_short_table(self, pairs: usize) -> &'static [u16] {
        let spare = PAIRINGS[pairs.saturating_sub(1)] as u16;
        let short = |&image: &u32| image.try_into().unwrap_or(spare);
        self.tables(pairs).1.get_or_init(|| self.build_table(pairs).iter().map(short).collect())
    }

    #[inline(always)]
    fn tables(self, pairs: usize) -> &'static Tables {
        const ENDS: usize = 2 * TABLED_PAIRS + 2;
        type ByEnds = [[Tables; ENDS]; ENDS];
        static TABLES: [[ByEnds; 4]; TABLED_PAIRS + 1] = [const {
            [const { [const { [const { (OnceLock::new(), OnceLock::new()) }; ENDS] }; ENDS] }; 4]
        }; TABLED_PAIRS + 1];
        let (kind, i, j) = match self {
            Op::Keep => (0, 0, 0),
            Op::Start(i, j) => (1, i, j),
            Op::Move(i, j) => (2, i, j),
            Op::Link(i, j) => (3, i, j),
        };
        &TABLES[pairs][kind][usize::from(i)][usize::from(j)]
    }

    #[cold]
    fn build_table(self, pairs: usize) -> Box<[u32]> {
        let mut table = vec![LOOP; PAIRINGS[pairs] as usize];
        if let Some(offset) = self.as_offset(pairs) {
            table.iter_mut().zip(offset as u32..).for_each(|(image, rank)| *image = rank);
        } else if let Op::Move(from, 0) = self {
            for (rank, &source) in (0..).zip(Op::Move(0, from).table(pairs)) {
                table[source as usize] = rank;
            }
        } else {
            for (mate, block) in (1..).zip(table.chunks_mut(PAIRINGS[pairs - 1] as usize)) {
                if let Some((offset, op)) = self.on_block(pairs, mate) {
                    let images = block.iter_mut().zip(op.table(pairs - 1));
                    images.for_each(|(image, rest)| *image = offset as u32 + rest);
                }
            }
        }
        table.into()
    }

    /// The ranks of `pairs` pairs that the operation sends to `image`.
    pub(crate) fn sources(self, pairs: usize, image: u64) -> Vec<u64> {
        match self {
            Op::Keep => vec![image],
            Op::Move(from, to) => Op::Move(to, from).image(pairs, image).into_iter().collect(),
            Op::Start(i, j) => {
                let mates = unrank(pairs + 1, image);
                let ends = (0..2 * pairs as u8 + 2).filter(|&end| end != i && end != j);
                let down = |end: u8| end - u8::from(end > i) - u8::from(end > j);
                let rest = ends.map(|end| down(mates[usize::from(end)]));
                if mates[usize::from(i)] == j {
                    vec![rank(&rest.collect::<Vec<_>>())]
                } else {
                    Vec::new()
                }
            }
            Op::Link(i, j) => {
                // Any path may have been the two that were linked, either way round.
                let up = |end: u8| end + u8::from(end >= i) + u8::from(end + 1 >= j);
                let after = unrank(pairs - 1, image);
                let mut whole = vec![0; 2 * pairs];
                for end in 0..2 * pairs as u8 - 2 {
                    whole[usize::from(up(end))] = up(after[usize::from(end)]);
                }
                let cut_at = |end: u8| {
                    let (mut mates, other) = (whole.clone(), whole[usize::from(end)]);
                    for (a, b) in [(end, i), (i, end), (other, j), (j, other)] {
                        mates[usize::from(a)] = b;
                    }
                    rank(&mates)
                };
                (0..2 * pairs as u8 - 2).map(up).map(cut_at).collect()
            }
        }
    }
}

/// The two leading digits of a rank after end `from` moves to the front, where the first end had this
/// mate, and `digit` leads the other pairs' rank once that end is at their front.
#[inline]
pub(crate) fn offset_at_front(pairs: usize, from: u8, mate: u8, digit: u64) -> u64 {
    let old = u64::from(in_rest(mate, from));
    let new = digit + u64::from(digit >= old);
    (new + 1) * PAIRINGS[pairs - 1] + (old - u64::from(old > new)) * PAIRINGS[pairs - 2]
}

fn rank(mates: &[u8]) -> u64 {
    let mut free = (1u64 << mates.len()) - 1;
    let place_value = PAIRINGS[..mates.len() / 2].iter().rev();
    place_value.fold(0, |rank, size| {
        let mate = mates[free.trailing_zeros() as usize];
        free &= (free - 1) & !(1 << mate);
        rank + u64::from((free & ((1 << mate) - 1)).count_ones()) * size
    })
}

#[cfg(test)]
pub(crate) mod tests {
    use rand::{Rng, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    use super::*;

    /// Labels each path, edits the list of labels, and reads the pairing off again.
    fn slow_image(op: Op, pairs: usize, from: u64) -> Option<u64> {
        let mates = unrank(pairs, from);
        let mut paths: Vec<u8> = (0..2 * pairs).map(|end| mates[end].min(end as u8)).collect();
        match op {
            Op::Keep => {}
            Op::Start(i, j) => [i, j].into_iter().for_each(|end| paths.insert(end.into(), 99)),
            Op::Move(i, j) => {
                let path = paths.remove(i.into());
                paths.insert(j.into(), path);
            }
            Op::Link(i, j) => {
                let (one, other) = (paths.remove(j.into()), paths.remove(i.into()));
                *paths.iter_mut().find(|path| **path == one)? = other;
            }
        }
        let mate =
            |end| (0..paths.len()).find(|&e| e != end && paths[e] == paths[end]).unwrap() as u8;
        Some(rank(&(0..paths.len()).map(mate).collect::<Vec<_>>()))
    }

    pub(crate) fn random_op(pairs: usize, random: &mut ChaCha8Rng) -> Op {
        let kind = random.random_range(0..3);
        let ends = 2 * pairs as u8 + if kind == 0 { 2 } else { 0 };
        let i = random.random_range(0..ends);
        let j = (i + random.random_range(1..ends)) % ends;
        [Op::start(i, j), Op::moving(i, j), Op::link(i, j)][kind]
    }

    #[test]
    fn images_and_sources_match_editing_the_pairing() {
        let mut random = ChaCha8Rng::seed_from_u64(1);
        for pairs in (1..MAX_PAIRS).flat_map(|pairs| [pairs; 600]) {
            let (op, from) =
                (random_op(pairs, &mut random), random.random_range(0..PAIRINGS[pairs]));
            let image = op.image(pairs, from);
            assert_eq!(image, slow_image(op, pairs, from), "{op:?} on {from} of {pairs} pairs");
            if let Some(image) = image {
                let sources = op.sources(pairs, image);
                assert!(sources.contains(&from));
                assert!(sources.iter().all(|&source| op.image(pairs, source) == Some(image)));
            }
        }
    }
}

//! Positions: the cut's patterns in the order in which the near half settles their degrees.
//!
//! Say that the half decides the last edge of x long before that of y. A pattern's position then has
//! x's degree as its first digit and y's as its second. A range of positions fixes x's degree before it
//! fixes y's, and so prunes the sweep as early as any set of that size can.

use std::ops::Range;

use crate::patterns::reading::Reading;
use crate::patterns::set::PatternSet;
use crate::patterns::step::{MAX_SLOTS, bit};

/// Every position. Digits take two bits each, from the top down.
pub(crate) const EVERYWHERE: Range<u64> = 0..1 << (2 * MAX_SLOTS);

/// The digit of each degree. Outer vertices make the heaviest patterns, which so come first, while
/// nothing waits yet. Stored schemes and layouts depend on this.
const DIGITS: [u64; 3] = [2, 0, 1];

pub(crate) struct Positions {
    /// The slot of each digit.
    slots: Vec<usize>,
    reading: Reading,
}

/// What a digit at this depth is worth.
fn place_value(depth: usize) -> u64 {
    bit(MAX_SLOTS - 1 - depth)
}

impl Positions {
    pub(crate) fn new(slots: Vec<usize>) -> Positions {
        let term = |slot, degree: usize| {
            let depth = slots.iter().position(|&other| other == slot);
            depth.map_or(0, |depth| DIGITS[degree] * place_value(depth))
        };
        let reading = Reading::new(slots.iter().max().map_or(0, |top| top + 1), term);
        Positions { slots, reading }
    }

    #[inline]
    pub(crate) fn of(&self, pattern: u64) -> u64 {
        self.reading.of(pattern)
    }

    /// Both bits of every slot that a position depends on.
    pub(crate) fn mask(&self) -> u64 {
        self.slots.iter().map(|&slot| 3 * bit(slot)).sum()
    }

    /// The patterns of so many slots whose positions are in `range`.
    pub(crate) fn patterns(&self, range: &Range<u64>, slots: usize) -> PatternSet {
        let mut set = PatternSet::listing(slots, 0, &[]);
        // Each is a number of leading digits, the first position that has them, and their degrees.
        let mut waiting = vec![(0, 0, 0)];
        while let Some((depth, first, degrees)) = waiting.pop() {
            let next = self.slots.get(depth);
            let end = first + next.map_or(1, |_| 3 * place_value(depth));
            if range.start <= first && end <= range.end {
                let mask = self.slots[..depth].iter().map(|&slot| 3 * bit(slot)).sum();
                set = set.union(&PatternSet::matching(slots, mask, degrees));
            } else if let Some(&slot) = next.filter(|_| first < range.end && range.start < end) {
                waiting.extend((0..).zip(DIGITS).map(|(degree, digit)| {
                    (depth + 1, first + digit * place_value(depth), degrees + degree * bit(slot))
                }));
            }
        }
        set
    }
}

/// The position with the fewest digits that is above `low` and not above `high`, which must be higher.
pub(crate) fn roundest(low: u64, high: u64) -> u64 {
    let differing = (low ^ high).ilog2() & !1;
    high >> differing << differing
}

/// So many leading digits of a position.
pub(crate) fn digits(position: u64, count: usize) -> impl Iterator<Item = u32> {
    (0..count).map(move |depth| (position / place_value(depth) % 4) as u32)
}

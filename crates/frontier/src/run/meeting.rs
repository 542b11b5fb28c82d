//! Which patterns of the two halves meet, and how their loose ends correspond.

use std::ops::Range;

use crate::counts::join::{Joiner, Renumbering};
use crate::counts::pairing::MAX_PAIRS;
use crate::counts::vector::Vector;
use crate::patterns::step::{OUTER, bit, pairs_in};
use crate::plan::units::Units;
use crate::run::layer::Contents;

/// A pattern of the near half, and the counts that complete it.
pub(crate) struct Meeting<'a> {
    pub(crate) patterns: [u64; 2],
    pub(crate) vectors: [Vector<'a>; 2],
    /// How many meetings, alike by symmetry, it stands for.
    pub(crate) weight: u8,
}

impl Meeting<'_> {
    pub(crate) fn add_to(&self, joiner: &mut Joiner, units: &Units) {
        let [near, far] = self.vectors;
        joiner.join(near, far, &renumbering(units, self.patterns), self.weight);
    }
}

/// The meetings that a slice counts, among some of the near layer's patterns.
pub(crate) fn meetings<'a>(
    units: &Units,
    slice: &Range<u64>,
    near: &'a Contents,
    far: impl Fn(u64) -> Option<Vector<'a>>,
) -> impl Iterator<Item = Meeting<'a>> {
    near.patterns.iter().enumerate().filter_map(move |(at, &pattern)| {
        let unit = units.unit(pattern);
        let mut weight = units.multiple(unit);
        if weight == 0 || !slice.contains(&(unit as u64)) {
            return None;
        }
        let opposite = units.opposite(pattern);
        // Within a unit that is its own partner, the lower of two partners stands for both.
        if units.meets_itself && opposite != pattern && units.unit(opposite) == unit {
            weight = (pattern < opposite).then_some(2 * weight)?;
        }
        let vectors = [near.vector(at), far(opposite)?];
        Some(Meeting { patterns: [pattern, opposite], vectors, weight })
    })
}

pub(crate) fn renumbering(units: &Units, patterns: [u64; 2]) -> Renumbering {
    let [near, far] = patterns.map(|pattern| pattern & OUTER);
    let mut ends = Renumbering { pairs: pairs_in(near), near: [0; 2 * MAX_PAIRS] };
    let mut left = far;
    for number in &mut ends.near[..2 * ends.pairs] {
        let slot = left.trailing_zeros() as usize / 2;
        let slot = units.swap.as_ref().map_or(slot, |swap| swap.images[slot]);
        *number = (near & (bit(slot) - 1)).count_ones() as u8;
        left &= left - 1;
    }
    ends
}

//! Which patterns of the two halves meet, and how their loose ends correspond.

use std::ops::Range;

use crate::Error;
use crate::counts::join::Joiner;
use crate::counts::needs::{self, UNCHARGED_BYTES};
use crate::counts::pairing::MAX_PAIRS;
use crate::counts::renumbering::Renumbering;
use crate::counts::vector::Vector;
use crate::patterns::step::{OUTER, bit, pairs_in};
use crate::plan::units::Units;
use crate::run::account::{Charge, Memory};
use crate::run::layer::Contents;

/// A pattern of the near half, and the counts that complete it.
pub(crate) struct Meeting<'a> {
    pub(crate) patterns: [u64; 2],
    pub(crate) vectors: [Vector<'a>; 2],
    /// How many meetings, alike by symmetry, it stands for.
    pub(crate) weight: u8,
}

impl Meeting<'_> {
    /// Charges the space in which a far vector of very many pairs is linked, for as long as that takes.
    #[inline]
    pub(crate) fn scratch(&self, memory: &dyn Memory) -> Result<Option<Charge>, Error> {
        let far = &self.vectors[1];
        let bytes = needs::of_join(far.pairs, far.len as u64, far.limbs as u64);
        (bytes > UNCHARGED_BYTES).then(|| memory.charge(bytes)).transpose()
    }

    pub(crate) fn add_to(&self, joiner: &mut Joiner, units: &Units) {
        let [near, far] = self.vectors;
        joiner.join(near, far, &renumbering(units, self.patterns), self.weight);
    }
}

/// The meetings that some units count, among some of the near layer's patterns.
pub(crate) fn meetings<'a>(
    units: &Units,
    counted: &Range<u64>,
    near: Contents<'a>,
    far: impl Fn(u64) -> Option<Vector<'a>>,
) -> impl Iterator<Item = Meeting<'a>> {
    near.patterns.iter().enumerate().filter_map(move |(at, &pattern)| {
        let mut weight = Some(units.weight(pattern, counted)).filter(|&weight| weight > 0)?;
        let opposite = units.opposite(pattern);
        // Where a value of the key is its own opposite, the lower of two patterns stands for both.
        if units.meets_itself && opposite != pattern && units.agree_on_key(pattern, opposite) {
            weight = (pattern < opposite).then_some(2 * weight)?;
        }
        let vectors = [near.vector(at), far(opposite)?];
        Some(Meeting { patterns: [pattern, opposite], vectors, weight })
    })
}

pub(crate) fn renumbering(units: &Units, patterns: [u64; 2]) -> Renumbering {
    let [near, far] = patterns.map(|pattern| pattern & OUTER);
    let mut ends = Renumbering { pairs: pairs_in(near), near: [0; 2 * MAX_PAIRS] };
    let (mut left, carrier) = (far, units.carrier(patterns[0]));
    for number in &mut ends.near[..2 * ends.pairs] {
        let slot = left.trailing_zeros() as usize / 2;
        let slot = carrier.map_or(slot, |carrier| carrier.images[slot]);
        *number = (near & (bit(slot) - 1)).count_ones() as u8;
        left &= left - 1;
    }
    ends
}

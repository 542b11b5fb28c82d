//! Numbers that are read off a pattern slot by slot, by table.

use crate::patterns::step::{bit, degree};

/// A sum with one term for each slot's degree.
#[derive(Clone, Debug)]
pub(crate) struct Reading {
    /// For each byte of a pattern, and each value of it, the sum over those four slots.
    by_byte: Vec<[u64; 256]>,
}

impl Reading {
    /// `term` takes a slot below `slots`, and its degree.
    pub(crate) fn new(slots: usize, term: impl Fn(usize, usize) -> u64) -> Reading {
        let table = |first: usize| {
            let mut sums = [0; 256];
            for (at, slot) in (first..slots.min(first + 4)).enumerate() {
                let terms = [term(slot, 0), term(slot, 1), term(slot, 2), 0];
                (0..).zip(&mut sums).for_each(|(byte, sum)| *sum += terms[degree(byte, at)]);
            }
            sums
        };
        Reading { by_byte: (0..slots).step_by(4).map(table).collect() }
    }

    #[inline]
    pub(crate) fn of(&self, pattern: u64) -> u64 {
        let bytes = self.by_byte.iter().zip(pattern.to_le_bytes());
        bytes.map(|(table, byte)| table[usize::from(byte)]).sum()
    }
}

/// A symmetry of the cut, as the image of each slot.
#[derive(Clone, Debug)]
pub(crate) struct SlotMap {
    pub(crate) images: Vec<usize>,
    reading: Reading,
}

impl SlotMap {
    pub(crate) fn new(images: Vec<usize>) -> SlotMap {
        let reading = Reading::new(images.len(), |slot, degree| degree as u64 * bit(images[slot]));
        SlotMap { images, reading }
    }

    #[inline]
    pub(crate) fn apply(&self, pattern: u64) -> u64 {
        self.reading.of(pattern)
    }
}

//! How the loose ends of two vectors that meet correspond.

use crate::counts::pairing::{MAX_PAIRS, Mates, unrank};

/// For each end of the far vector, the number of the same end in the near one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Renumbering {
    pub(crate) pairs: usize,
    pub(crate) near: [u8; 2 * MAX_PAIRS],
}

impl Renumbering {
    pub(super) fn far(&self, near: u8) -> u8 {
        self.near.iter().position(|&end| end == near).expect("every end has a number") as u8
    }

    /// Without the two ends that have these near numbers.
    pub(super) fn without(&self, a: u8, b: u8) -> Renumbering {
        let mut near = [0; 2 * MAX_PAIRS];
        let kept = self.near[..2 * self.pairs].iter().filter(|&&end| end != a && end != b);
        for (place, &end) in near.iter_mut().zip(kept) {
            *place = end - u8::from(end > a) - u8::from(end > b);
        }
        Renumbering { pairs: self.pairs - 1, near }
    }

    /// A far pairing in near numbers.
    pub(crate) fn mates(&self, rank: u64) -> Mates {
        let (far, mut near) = (unrank(self.pairs, rank), [0; 2 * MAX_PAIRS]);
        for end in 0..2 * self.pairs {
            near[usize::from(self.near[end])] = self.near[usize::from(far[end])];
        }
        near
    }
}

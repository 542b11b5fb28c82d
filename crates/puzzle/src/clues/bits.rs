use std::ops::{BitAnd, BitOr, BitOrAssign, Not};

/// A set of small numbers: steps, or squares.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Bits<const WORDS: usize>([u64; WORDS]);

impl<const WORDS: usize> Bits<WORDS> {
    pub(super) const NONE: Self = Bits([0; WORDS]);

    #[inline]
    pub(super) fn only(member: usize) -> Self {
        let mut bits = Self::NONE;
        bits.0[member / 64] = 1 << (member % 64);
        bits
    }

    pub(super) fn of(members: impl IntoIterator<Item = usize>) -> Self {
        members.into_iter().fold(Self::NONE, |bits, member| bits | Self::only(member))
    }

    #[inline]
    pub(super) fn any(self) -> bool {
        self != Self::NONE
    }

    #[inline]
    pub(super) fn has(self, member: usize) -> bool {
        self.0[member / 64] >> (member % 64) & 1 == 1
    }

    #[inline]
    pub(super) fn has_several(self) -> bool {
        self.0.iter().any(|&word| word & word.wrapping_sub(1) != 0)
            || self.0.iter().filter(|&&word| word != 0).count() > 1
    }

    #[inline]
    pub(super) fn count(self) -> u64 {
        self.0.iter().map(|word| u64::from(word.count_ones())).sum()
    }

    #[inline]
    pub(super) fn lowest(self) -> Option<usize> {
        let index = self.0.iter().position(|&word| word != 0)?;
        Some(index * 64 + self.0[index].trailing_zeros() as usize)
    }

    /// The members, from the lowest.
    #[inline]
    pub(super) fn members(mut self) -> impl Iterator<Item = usize> {
        std::iter::from_fn(move || {
            let member = self.lowest()?;
            self.0[member / 64] ^= 1 << (member % 64);
            Some(member)
        })
    }

    /// Every member plus one.
    #[inline]
    pub(super) fn raised(self) -> Self {
        let carry = |at: usize| if at > 0 { self.0[at - 1] >> 63 } else { 0 };
        Bits(std::array::from_fn(|at| self.0[at] << 1 | carry(at)))
    }

    /// Every member but 0, minus one.
    #[inline]
    pub(super) fn lowered(self) -> Self {
        let carry = |at: usize| self.0.get(at + 1).map_or(0, |word| word << 63);
        Bits(std::array::from_fn(|at| self.0[at] >> 1 | carry(at)))
    }
}

impl<const WORDS: usize> BitAnd for Bits<WORDS> {
    type Output = Self;

    #[inline]
    fn bitand(self, other: Self) -> Self {
        Bits(std::array::from_fn(|at| self.0[at] & other.0[at]))
    }
}

impl<const WORDS: usize> BitOr for Bits<WORDS> {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        Bits(std::array::from_fn(|at| self.0[at] | other.0[at]))
    }
}

impl<const WORDS: usize> BitOrAssign for Bits<WORDS> {
    #[inline]
    fn bitor_assign(&mut self, other: Self) {
        *self = *self | other;
    }
}

impl<const WORDS: usize> Not for Bits<WORDS> {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        Bits(self.0.map(|word| !word))
    }
}

//! The sizes of a recurrence's terms, and how many terms make it believed or proven.
//!
//! Between the squares that a question names at either end, each line of a strip acts on the D
//! states of the frontier by one matrix M. A count is u M^n v, and so obeys a recurrence of length D.
//! Whatever is asked of the two ends, a corner that moves or a set of squares, changes only u and v.

use std::ops::Range;

use knights_board::Wrap;
use num_integer::gcd;

use crate::{Conditions, Error, Family, Growth, Kind, Sizes};

/// Any 2L terms fit a recurrence of length L. One is believed when it has foretold this many more.
const SPARE_TERMS: usize = 64;
/// And enough to span this many of the piece's longest moves: its first tour may need several.
const SPARE_REACHES: usize = 8;

/// The members of a family, from its first in equal steps.
pub(super) struct Lengths<'a> {
    pub(super) family: &'a Family,
    pub(super) step: u32,
}

impl Lengths<'_> {
    /// The terms whose members are small enough to count.
    pub(super) fn most(&self) -> usize {
        let Family { growth, first_size, .. } = self.family;
        let largest = growth.most_squares() / growth.square_count(1);
        (largest - *first_size as usize) / self.step as usize + 1
    }

    /// The sizes of some terms, which count from 0.
    pub(super) fn sizes(&self, terms: Range<usize>) -> Result<Vec<u32>, Error> {
        let Family { growth, first_size, .. } = self.family;
        let size = |term: usize| {
            let added = u32::try_from(term).unwrap_or(u32::MAX).saturating_mul(self.step);
            let size = first_size.saturating_add(added);
            growth.admit(size).map(|()| size)
        };
        terms.map(size).collect()
    }

    /// The terms past twice its length that a recurrence must fit.
    pub(super) fn spare_terms(&self) -> usize {
        let spanning = self.terms_over(self.reach().saturating_mul(SPARE_REACHES));
        SPARE_TERMS.max(spanning).saturating_add(self.irregular_terms())
    }

    /// The terms that prove a recurrence of this length, if a bound on the states is known.
    pub(super) fn terms_to_prove(&self, length: usize) -> Option<u64> {
        let Family { growth, first, .. } = self.family;
        let vertices = (self.breadth() as u64) << u8::from(first.place.has_arcs());
        // Where the last lines touch the first, those stay on the frontier.
        let width = vertices.checked_mul(self.reach() as u64)? << u8::from(!growth.is_nested());
        let bound = match first.conditions.kind {
            Kind::Closed => states(width)?,
            Kind::Open => states(width + 1)?,
            // The closed tours are taken away, times a number that grows with the board.
            Kind::StrictlyOpen => states(width + 1)?.checked_add(states(width)?.checked_mul(2)?)?,
        };
        bound.checked_mul(self.multiple()?)?.checked_add((self.irregular_terms() + length) as u64)
    }

    /// How many times D a recurrence's length can be. `None` where the argument does not hold.
    fn multiple(&self) -> Option<u64> {
        let Family { growth, first, .. } = self.family;
        let is_symmetric = !first.conditions.symmetries.is_empty();
        let step = u64::from(self.step);
        // A tour that a symmetry turns end for end is half a strip, with a v for the even lengths and
        // another for the odd. A mirror along the strip only changes M.
        let folded = 2 / gcd(step, 2);
        match (growth, is_symmetric, first.distinct) {
            _ if first.conditions.have_order() => None,
            (Growth::Boards(_, piece, _), ..) if !piece.rides().is_empty() => None,
            // There is a v for each length of the last column.
            (&Growth::Boards(Sizes::Cells(rows), ..), false, false) => {
                Some(u64::from(rows) / gcd(step, rows.into()))
            }
            (_, false, false) => Some(1),
            (Growth::Boards(Sizes::Cells(_), ..), ..) => None,
            (_, true, false) if growth.is_nested() => Some(folded),
            // Burnside's sum: all tours, those with the mirror along the strip, and the folded ones.
            (Growth::Boards(.., Wrap::None), false, true) => Some(2 + folded),
            _ => None,
        }
    }

    fn breadth(&self) -> usize {
        self.family.growth.breadth(self.family.first_size)
    }

    /// The most lines that a leap spans.
    fn reach(&self) -> usize {
        let Growth::Boards(sizes, piece, wrap) = &self.family.growth else { return 1 };
        let is_ring = matches!((sizes, wrap), (_, Wrap::Torus) | (Sizes::Rows(_), Wrap::Cylinder));
        let fits = |&&(short, _): &&(u32, u32)| is_ring || (short as usize) < self.breadth();
        piece.leaps().iter().filter(fits).map(|&(_, long)| long as usize).max().unwrap_or(0)
    }

    /// The terms that add so many lines.
    fn terms_over(&self, lines: usize) -> usize {
        let sizes_a_line = self.breadth() / self.family.growth.square_count(1);
        lines.saturating_mul(sizes_a_line).div_ceil(self.step as usize)
    }

    /// After this many terms, the squares that the question names are behind the frontier, and the
    /// board is too large for the rules of one or two squares.
    fn irregular_terms(&self) -> usize {
        let Family { growth, first, .. } = self.family;
        let Conditions { from, to, via, required, forbidden, clues, symmetries, .. } =
            &first.conditions;
        let moves = required.iter().chain(forbidden).flatten();
        let named = moves.chain(from).chain(to).chain(via).chain(clues.iter().map(|(_, at)| at));
        let last = named.map(|&square| growth.line(&first.place, square)).max().unwrap_or(0);
        let lines = last + 3 + self.reach();
        // A symmetry or a wrap brings the same to the far end, and a square board has more symmetries.
        let is_two_ended = first.distinct || !symmetries.is_empty() || !growth.is_nested();
        self.terms_over(if is_two_ended { 2 * lines + self.breadth() } else { lines })
    }
}

/// The states of a frontier: each vertex is bare, inner, or the mate of another.
fn states(width: u64) -> Option<u64> {
    let wider = |[before, last]: [u64; 2], others: u64| {
        Some([last, last.checked_mul(2)?.checked_add(before.checked_mul(others)?)?])
    };
    (0..width).try_fold([0, 1], wider).map(|[_, last]| last)
}

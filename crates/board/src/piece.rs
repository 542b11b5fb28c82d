use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use crate::BoardError;

type Leaps = &'static [(u32, u32)];

const NAMED: [(&str, Leaps); 7] = [
    ("knight", &[(1, 2)]),
    ("wazir", &[(0, 1)]),
    ("king", &[(0, 1), (1, 1)]),
    ("camel", &[(1, 3)]),
    ("zebra", &[(2, 3)]),
    ("giraffe", &[(1, 4)]),
    ("fiveleaper", &[(0, 5), (3, 4)]),
];

/// A leaper, or a compound of leapers. An (a, b) leap goes a along one axis and b along another.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Piece {
    leaps: Vec<(u32, u32)>,
    /// Every move as (row, column, layer) steps, those within a layer first.
    offsets: Arc<[[i64; 3]]>,
    flat_offsets: usize,
}

impl Piece {
    /// The (1, 2) leaper.
    pub fn knight() -> Piece {
        Piece::from_leaps(vec![(1, 2)])
    }

    /// Whether this is the plain knight.
    pub fn is_knight(&self) -> bool {
        self.leaps == [(1, 2)]
    }

    /// The leaps, sorted, each with its shorter step first.
    pub fn leaps(&self) -> &[(u32, u32)] {
        &self.leaps
    }

    fn from_leaps(mut leaps: Vec<(u32, u32)>) -> Piece {
        leaps.sort_unstable();
        leaps.dedup();
        let mut offsets = Vec::new();
        for &(a, b) in &leaps {
            for (first, second) in [(0, 1), (1, 0), (0, 2), (2, 0), (1, 2), (2, 1)] {
                for (sign_a, sign_b) in [(1, 1), (1, -1), (-1, 1), (-1, -1)] {
                    let mut offset = [0; 3];
                    (offset[first], offset[second]) =
                        (sign_a * i64::from(a), sign_b * i64::from(b));
                    offsets.push(offset);
                }
            }
        }
        offsets.sort_unstable_by_key(|&offset| (offset[2] != 0, offset));
        offsets.dedup();
        let flat_offsets = offsets.partition_point(|offset| offset[2] == 0);
        Piece { leaps, offsets: offsets.into(), flat_offsets }
    }

    pub(crate) fn offsets(&self, in_box: bool) -> &[[i64; 3]] {
        if in_box { &self.offsets } else { &self.offsets[..self.flat_offsets] }
    }
}

/// The piece's name if it has one, and otherwise its leaps, as they are read.
impl fmt::Display for Piece {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some((name, _)) = NAMED.iter().find(|(_, leaps)| *leaps == self.leaps) {
            return out.write_str(name);
        }
        let leaps: Vec<_> = self.leaps.iter().map(|(a, b)| format!("{a},{b}")).collect();
        out.write_str(&leaps.join("+"))
    }
}

/// Reads a name, a leap such as `1,4`, or several of either joined by `+`.
impl FromStr for Piece {
    type Err = BoardError;

    fn from_str(text: &str) -> Result<Piece, BoardError> {
        let leap = |part: &str| {
            let (a, b) = part.trim_matches(['(', ')']).split_once(',')?;
            let (a, b): (u32, u32) = (a.trim().parse().ok()?, b.trim().parse().ok()?);
            ((a, b) != (0, 0)).then_some((a.min(b), a.max(b)))
        };
        let mut leaps = Vec::new();
        for part in text.split('+').map(str::trim) {
            match NAMED.iter().find(|(name, _)| name.eq_ignore_ascii_case(part)) {
                Some((_, named)) => leaps.extend_from_slice(named),
                None => leaps.push(leap(part).ok_or_else(|| BoardError::Piece(text.to_owned()))?),
            }
        }
        Ok(Piece::from_leaps(leaps))
    }
}

use std::fmt;
use std::hash::{Hash, Hasher};
use std::str::FromStr;
use std::sync::Arc;

use crate::BoardError;

type Leap = (u32, u32);
/// Each name, with its leaps.
type Names = &'static [(&'static str, &'static [Leap])];

const LEAPERS: Names = &[
    ("knight", &[(1, 2)]),
    ("wazir", &[(0, 1)]),
    ("king", &[(0, 1), (1, 1)]),
    ("camel", &[(1, 3)]),
    ("zebra", &[(2, 3)]),
    ("giraffe", &[(1, 4)]),
    ("fiveleaper", &[(0, 5), (3, 4)]),
];
/// Results and stored files show these as their leaps, so they have a name only if given by it.
const ALIASES: Names =
    &[("ferz", &[(1, 1)]), ("alfil", &[(2, 2)]), ("dabbaba", &[(0, 2)]), ("antelope", &[(3, 4)])];
const RIDERS: Names = &[("rook", &[(0, 1)]), ("bishop", &[(1, 1)]), ("queen", &[(0, 1), (1, 1)])];

/// A leaper, a rider, or a compound of them. An (a, b) leap goes a along one axis and b along
/// another. A rider, such as the rook, goes any distance along a line, and nothing blocks it.
#[derive(Clone, Debug)]
pub struct Piece {
    leaps: Vec<Leap>,
    /// The single step of each line that it rides.
    rides: Vec<Leap>,
    leap_offsets: Offsets,
    ride_offsets: Offsets,
    alias: Option<&'static str>,
}

/// Every way of making some leaps as (row, column, layer) steps, those within a layer first.
#[derive(Clone, Debug)]
struct Offsets {
    all: Arc<[[i64; 3]]>,
    flat: usize,
}

impl Offsets {
    fn new(leaps: &[Leap]) -> Offsets {
        let mut all = Vec::new();
        for &(a, b) in leaps {
            for (first, second) in [(0, 1), (1, 0), (0, 2), (2, 0), (1, 2), (2, 1)] {
                for (sign_a, sign_b) in [(1, 1), (1, -1), (-1, 1), (-1, -1)] {
                    let mut offset = [0; 3];
                    (offset[first], offset[second]) =
                        (sign_a * i64::from(a), sign_b * i64::from(b));
                    all.push(offset);
                }
            }
        }
        all.sort_unstable_by_key(|&offset| (offset[2] != 0, offset));
        all.dedup();
        Offsets { flat: all.partition_point(|offset| offset[2] == 0), all: all.into() }
    }

    fn on(&self, in_box: bool) -> &[[i64; 3]] {
        if in_box { &self.all } else { &self.all[..self.flat] }
    }
}

impl Piece {
    /// The (1, 2) leaper.
    pub fn knight() -> Piece {
        Piece::new(vec![(1, 2)], Vec::new())
    }

    /// Whether this is the plain knight.
    pub fn is_knight(&self) -> bool {
        self.leaps == [(1, 2)]
    }

    /// The leaps, sorted, each with its shorter step first. Of a rider's endless leaps along a line,
    /// only the first two are here.
    pub fn leaps(&self) -> &[(u32, u32)] {
        &self.leaps
    }

    /// The single step of each line along which it goes any distance: (0, 1) for the rook.
    pub fn rides(&self) -> &[(u32, u32)] {
        &self.rides
    }

    fn new(mut leaps: Vec<Leap>, mut rides: Vec<Leap>) -> Piece {
        leaps.retain(|&leap| !is_ridden(&rides, leap));
        leaps.extend(rides.iter().flat_map(|&(a, b)| [(a, b), (2 * a, 2 * b)]));
        for list in [&mut leaps, &mut rides] {
            list.sort_unstable();
            list.dedup();
        }
        let [leap_offsets, ride_offsets] = [&leaps, &rides].map(|list| Offsets::new(list));
        Piece { leaps, rides, leap_offsets, ride_offsets, alias: None }
    }

    /// The offsets of the leaps, and those of the lines.
    pub(crate) fn offsets(&self, in_box: bool) -> (&[[i64; 3]], &[[i64; 3]]) {
        (self.leap_offsets.on(in_box), self.ride_offsets.on(in_box))
    }
}

fn is_ridden(rides: &[Leap], (a, b): Leap) -> bool {
    rides.iter().any(|&(short, long)| (a, b) == (short * b, long * b))
}

fn named(names: Names, wanted: &str) -> Option<(&'static str, &'static [Leap])> {
    names.iter().copied().find(|(name, _)| name.eq_ignore_ascii_case(wanted))
}

fn name_of(names: Names, leaps: &[Leap]) -> Option<String> {
    names.iter().find(|(_, known)| *known == leaps).map(|(name, _)| (*name).to_owned())
}

impl PartialEq for Piece {
    fn eq(&self, other: &Piece) -> bool {
        self.leaps == other.leaps && self.rides == other.rides
    }
}

impl Eq for Piece {}

impl Hash for Piece {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (&self.leaps, &self.rides).hash(state);
    }
}

/// The piece's name if it has one, and otherwise its leaps, as they are read. With `{:#}`, equal
/// pieces have the same text however they were given.
impl fmt::Display for Piece {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(alias) = self.alias.filter(|_| !out.alternate()) {
            return out.write_str(alias);
        }
        let mut leaps = self.leaps.clone();
        leaps.retain(|&leap| !is_ridden(&self.rides, leap));
        let mut parts = Vec::from_iter(name_of(RIDERS, &self.rides));
        match name_of(LEAPERS, &leaps) {
            Some(name) => parts.push(name),
            None => parts.extend(leaps.iter().map(|(a, b)| format!("{a},{b}"))),
        }
        out.write_str(&parts.join("+"))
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
        let (mut leaps, mut rides) = (Vec::new(), Vec::new());
        for part in text.split('+').map(str::trim) {
            match (named(LEAPERS, part).or(named(ALIASES, part)), named(RIDERS, part)) {
                (Some((_, more)), _) => leaps.extend_from_slice(more),
                (_, Some((_, more))) => rides.extend_from_slice(more),
                _ => leaps.push(leap(part).ok_or_else(|| BoardError::Piece(text.to_owned()))?),
            }
        }
        let alias = named(ALIASES, text.trim()).map(|(name, _)| name);
        Ok(Piece { alias, ..Piece::new(leaps, rides) })
    }
}

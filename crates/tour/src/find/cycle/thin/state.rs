//! How the paths inside a region meet its border, and which of those ways are worth keeping.

use hashbrown::HashMap;

/// The most vertices on a border.
pub(super) const SLOTS: usize = 16;
const INNER: u8 = u8::MAX;

/// For each slot: itself if its vertex has no edge, [`INNER`] if it has two, or else its mate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct State([u8; SLOTS]);

impl State {
    pub(super) fn bare() -> State {
        State(std::array::from_fn(|slot| slot as u8))
    }

    pub(super) fn degree(&self, slot: usize) -> usize {
        match self.0[slot] {
            INNER => 2,
            mate => usize::from(usize::from(mate) != slot),
        }
    }

    /// Adds a path between two slots of degree under 2; `false` if it closes a loop.
    pub(super) fn link(&mut self, a: usize, b: usize) -> bool {
        let [x, y] = [self.0[a], self.0[b]];
        (self.0[a], self.0[b]) = (INNER, INNER);
        let is_open = usize::from(x) != b;
        if is_open {
            (self.0[usize::from(x)], self.0[usize::from(y)]) = (y, x);
        }
        is_open
    }

    /// The same paths, with each slot moved to its place.
    pub(super) fn moved(&self, places: &[usize]) -> State {
        let mut moved = State::bare();
        for (&mate, &place) in self.0.iter().zip(places) {
            moved.0[place] = places.get(usize::from(mate)).map_or(INNER, |&mate| mate as u8);
        }
        moved
    }

    /// The paths of both states, whose degrees add up to 2 at most, and the loops that they close.
    pub(super) fn with(mut self, other: &State, slots: usize) -> (State, usize) {
        let mut loops = 0;
        for (slot, &mate) in other.0[..slots].iter().enumerate() {
            if mate == INNER {
                self.0[slot] = INNER;
            } else if usize::from(mate) > slot {
                loops += usize::from(!self.link(slot, mate.into()));
            }
        }
        (self, loops)
    }

    /// The degrees, two bits each.
    fn pattern(&self, slots: usize) -> u32 {
        (0..slots).fold(0, |pattern, slot| pattern << 2 | self.degree(slot) as u32)
    }

    /// The paths alone, with their ends in the first slots, and the number of those ends.
    fn pairing(&self, slots: usize) -> (State, usize) {
        let (mut pairing, mut ends) = (State::bare(), 0);
        let mut places = [0; SLOTS];
        for slot in (0..slots).filter(|&slot| self.degree(slot) == 1) {
            places[slot] = ends;
            if usize::from(self.0[slot]) < slot {
                pairing.link(places[usize::from(self.0[slot])], ends);
            }
            ends += 1;
        }
        (pairing, ends)
    }

    /// A bit for each pairing of the basis: whether it and this one make a single loop.
    ///
    /// The basis links end 0 to end 1 or 2, the other of those to end 3 or 4, and so on to the last
    /// end. It has got as far as linking `loose` to `next` or the one after.
    fn fits(self, loose: usize, next: usize, ends: usize) -> u128 {
        if next + 1 >= ends {
            return 1;
        }
        let after = |linked, loose_next| {
            let mut state = self;
            if state.link(loose, linked) { state.fits(loose_next, next + 2, ends) } else { 0 }
        };
        after(next, next + 1) << (1 << ((ends - next) / 2 - 1)) | after(next + 1, next)
    }
}

/// Keeps, of the states with the same degrees and 2k ends, at most 2^(k-1).
///
/// Write for each pairing a row that says which pairings complete it to one loop. If a row is a sum
/// of others modulo 2, whatever completes it completes one of those, so it can go. The basis of
/// Cygan, Kratsch and Nederlof spans the columns, so only its columns are written.
#[derive(Default)]
pub(super) struct Sieve {
    /// For each pattern, the rows kept, each without the lowest bits of those before it.
    kept: HashMap<u32, Vec<u128>>,
    rows: HashMap<[u8; SLOTS], u128>,
}

impl Sieve {
    /// Starts on another region.
    pub(super) fn clear(&mut self) {
        self.kept = HashMap::new();
    }

    /// Whether the state may have a completion that none of the admitted ones has.
    pub(super) fn admits(&mut self, state: &State, slots: usize) -> bool {
        let (pairing, ends) = state.pairing(slots);
        let mut row = match ends {
            0..=4 => pairing.fits(0, 1, ends),
            _ => *self.rows.entry(pairing.0).or_insert_with(|| pairing.fits(0, 1, ends)),
        };
        let kept = self.kept.entry(state.pattern(slots)).or_default();
        for &earlier in kept.iter() {
            if row >> earlier.trailing_zeros() & 1 == 1 {
                row ^= earlier;
            }
        }
        kept.extend((row != 0).then_some(row));
        row != 0
    }
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;
    use rand::seq::SliceRandom;

    use super::*;
    use crate::find::Random;

    #[test]
    fn the_sieve_loses_no_completion() {
        let mut random = Random::seed_from_u64(1);
        for ends in (2..=SLOTS).step_by(2) {
            let mut pairing = || {
                let (mut state, mut slots) = (State::bare(), Vec::from_iter(0..ends));
                slots.shuffle(&mut random);
                assert!(slots.chunks(2).all(|pair| state.link(pair[0], pair[1])));
                state
            };
            for offered in [3, 6, 12, 40, 400] {
                let offered: Vec<State> = (0..offered).map(|_| pairing()).collect();
                let mut sieve = Sieve::default();
                let mut kept = offered.clone();
                kept.retain(|state| sieve.admits(state, ends));
                assert!(kept.len() <= 1 << (ends / 2 - 1));
                for rest in (0..200).map(|_| pairing()) {
                    let completes = |state: &State| state.with(&rest, ends).1 == 1;
                    assert_eq!(kept.iter().any(completes), offered.iter().any(completes));
                }
            }
        }
    }
}

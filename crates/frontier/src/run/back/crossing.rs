//! Numbers the cycles of some meetings, and finds the two states in which each crosses the cut.
//!
//! The cycles go by meeting, then by near state, then by far state. Two states that form one loop
//! have as many numbers as the product of their counts, so a uniform number gives the states of a
//! uniform cycle, however few of all the pairs of states do form one.

use num_bigint::BigUint;
use num_traits::Zero;

use crate::counts::join::Joiner;
use crate::counts::pairing::{form_one_loop, unrank};
use crate::plan::units::Units;
use crate::run::back::number::Number;
use crate::run::layer::Layer;
use crate::run::meeting::{Meeting, renumbering};

/// A [`Meeting`] without its counts.
pub(super) struct Entry {
    pub(super) lot: u64,
    pub(super) patterns: [u64; 2],
    pub(super) weight: u8,
}

/// The number of a cycle, and the place for the pattern and rank of each of its states.
pub(super) type Sought<'a> = (BigUint, &'a mut [(u64, u64); 2]);

/// The last layers of the two halves.
#[derive(Clone, Copy)]
pub(super) struct Crossing<'a> {
    pub(super) layers: [&'a Layer; 2],
    pub(super) units: &'a Units,
}

impl<'a> Crossing<'a> {
    fn meeting(self, &Entry { patterns, weight, .. }: &Entry) -> Meeting<'a> {
        let vector =
            |side: usize| self.layers[side].vector(patterns[side]).expect("a meeting has counts");
        Meeting { patterns, vectors: [vector(0), vector(1)], weight }
    }

    pub(super) fn cycles(self, entries: &[Entry], joiner: &mut Joiner) -> BigUint {
        entries.iter().for_each(|entry| self.meeting(entry).add_to(joiner, self.units));
        joiner.finish()
    }

    /// The numbers of `sought` ascend, and are below the [cycles](Crossing::cycles) of `entries`.
    pub(super) fn find(self, entries: &[Entry], sought: &mut [Sought], joiner: &mut Joiner) {
        match entries {
            _ if sought.is_empty() => {}
            [entry] => self.find_in(self.meeting(entry), sought, joiner),
            _ => {
                let (first, second) = entries.split_at(entries.len() / 2);
                let cycles = self.cycles(first, joiner);
                let (early, late) = sought.split_at_mut(sought.partition_point(|it| it.0 < cycles));
                late.iter_mut().for_each(|(number, _)| *number -= &cycles);
                self.find(first, early, joiner);
                self.find(second, late, joiner);
            }
        }
    }

    fn find_in(self, meeting: Meeting, sought: &mut [Sought], joiner: &mut Joiner) {
        let Meeting { patterns, vectors: [near, far], weight } = meeting;
        let ends = renumbering(self.units, patterns);
        joiner.record_from(0);
        joiner.join(near, far, &ends, 1);
        let record = joiner.take_record();
        // The sum of the far counts that form one loop with a near state.
        let ways = |at: usize| {
            let mut ways = BigUint::ZERO;
            for (limb, amounts) in record.iter().enumerate() {
                ways.add_at(amounts.get(at).copied().unwrap_or(0), limb);
            }
            ways
        };
        let has_cycles = |&at: &usize| {
            near.limbs_at(at).iter().any(|&limb| limb != 0)
                && record.iter().any(|amounts| amounts.get(at).is_some_and(|it| !it.is_zero()))
        };
        let mut places = (0..near.len).filter(has_cycles);
        let (mut at, mut passed) = (0, BigUint::ZERO);
        for (number, states) in sought {
            *number /= weight;
            while passed <= *number {
                at = places.next().expect("the number is below the meeting's cycles");
                passed.add_product(near.limbs_at(at), &ways(at));
            }
            // This near state's numbers are a multiple of its ways, so they leave each residue alike.
            let mut left = &*number % ways(at);
            let (mates, mut count) = (unrank(near.pairs, near.rank(at)), BigUint::ZERO);
            for (rank, limbs) in far.entries() {
                if form_one_loop(near.pairs, &mates, &ends.mates(rank)) {
                    count.assign_from_slice(limbs);
                    if left < count {
                        **states = [(patterns[0], near.rank(at)), (patterns[1], rank)];
                        break;
                    }
                    left -= &count;
                }
            }
        }
    }
}

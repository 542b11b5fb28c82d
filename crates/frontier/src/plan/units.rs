//! Units: the classes of the cut's patterns by the degrees of the key vertices.
//!
//! Units that a symmetry exchanges have equal sums, so only the lowest of them is counted, times
//! their number.
//!
//! A key of two vertices makes nine units, and degrees (1, 2) are unit 5. If a mirror exchanges the
//! two, unit 5 is counted twice and unit 7, which is (2, 1), not at all.

use std::ops::Range;

use crate::Scheme;
use crate::cost::weights::Weights;
use crate::patterns::set::PatternSet;
use crate::patterns::step::{OUTER, bit, degree};

/// A symmetry of the cut, as the image of each slot.
#[derive(Clone, Debug)]
pub(crate) struct SlotMap {
    pub(crate) images: Vec<usize>,
    /// For each byte of a pattern, and each value of it, the image of those four slots.
    by_byte: Vec<[u64; 256]>,
}

impl SlotMap {
    fn new(images: Vec<usize>) -> SlotMap {
        let table = |images: &[usize]| {
            let moved = |byte, (slot, &image)| degree(byte, slot) as u64 * bit(image);
            std::array::from_fn(|byte| {
                images.iter().enumerate().map(|at| moved(byte as u64, at)).sum()
            })
        };
        SlotMap { by_byte: images.chunks(4).map(table).collect(), images }
    }

    #[inline]
    pub(crate) fn apply(&self, pattern: u64) -> u64 {
        let bytes = self.by_byte.iter().zip(pattern.to_le_bytes());
        bytes.map(|(table, byte)| table[usize::from(byte)]).sum()
    }
}

pub(crate) struct Units {
    /// The slots of the key, the leading digit first.
    key: Vec<usize>,
    /// The slots in use at the cut.
    pub(crate) used: usize,
    pub(crate) swap: Option<SlotMap>,
    /// Whether the two sides of the join are one layer, so that a meeting and its partner are equal.
    pub(crate) meets_itself: bool,
    /// For each unit, how many units it stands for; 0 if another stands for it.
    multiples: Vec<u8>,
    /// For each unit, the predicted work on the units before it; last, that on all.
    work_before: Vec<f64>,
}

impl Units {
    /// `goal` holds the near half's patterns that the far half can complete.
    pub(crate) fn new(
        scheme: &Scheme,
        first_slot: usize,
        goal: &PatternSet,
        weights: &Weights,
    ) -> Units {
        let slot = |vertex: usize| {
            first_slot + scheme.cut.iter().take_while(|&&other| other != vertex).count()
        };
        let slot_map = |images: &Vec<usize>| {
            SlotMap::new(scheme.cut.iter().map(|&vertex| slot(images[vertex])).collect())
        };
        let mut units = Units {
            key: scheme.key.iter().map(|&vertex| slot(vertex)).collect(),
            used: first_slot + scheme.cut.len(),
            swap: scheme.swap.as_ref().map(slot_map),
            meets_itself: scheme.swap.is_some() && scheme.joint_edges.is_empty(),
            multiples: vec![0; 3usize.pow(scheme.key.len() as u32)],
            work_before: vec![0.0],
        };

        let (mirror, spreads) = (scheme.mirror.as_ref().map(slot_map), goal.spreads());
        let mut work = vec![0.0; units.multiples.len()];
        let mut waiting = if goal.is_empty() { Vec::new() } else { vec![goal.root()] };
        while let Some(branch) = waiting.pop() {
            if branch.slots > units.used - units.key.len() {
                waiting.extend(goal.children(branch));
                continue;
            }
            let mirrored =
                mirror.as_ref().map_or(branch.prefix, |mirror| mirror.apply(branch.prefix));
            let mut orbit: Vec<usize> = [branch.prefix, mirrored]
                .into_iter()
                .flat_map(|pattern| [pattern, units.partner(pattern).unwrap_or(pattern)])
                .map(|pattern| units.unit(pattern))
                .collect();
            orbit.sort_unstable();
            orbit.dedup();
            if orbit[0] == units.unit(branch.prefix) {
                units.multiples[orbit[0]] = orbit.len() as u8;
                let alone = units.meets_itself
                    && units
                        .partner(branch.prefix)
                        .is_some_and(|partner| units.unit(partner) == orbit[0]);
                work[orbit[0]] = weights.of(branch, &spreads) * if alone { 0.5 } else { 1.0 };
            }
        }
        units.work_before.reserve_exact(work.len());
        for (unit, work) in work.into_iter().enumerate() {
            units.work_before.push(units.work_before[unit] + work);
        }
        units
    }

    pub(crate) fn len(&self) -> u64 {
        self.multiples.len() as u64
    }

    pub(crate) fn bytes(&self) -> u64 {
        (size_of_val(&*self.multiples) + size_of_val(&*self.work_before)) as u64
    }

    #[inline]
    pub(crate) fn unit(&self, pattern: u64) -> usize {
        self.key.iter().fold(0, |unit, &slot| 3 * unit + degree(pattern, slot))
    }

    #[inline]
    pub(crate) fn multiple(&self, unit: usize) -> u8 {
        self.multiples[unit]
    }

    /// The pattern that the other half needs.
    #[inline]
    pub(crate) fn complement(&self, pattern: u64) -> u64 {
        2 * (OUTER & (bit(self.used) - 1)) - pattern
    }

    /// With a swap, the near half's pattern that stands for the complement.
    #[inline]
    pub(crate) fn partner(&self, pattern: u64) -> Option<u64> {
        self.swap.as_ref().map(|swap| swap.apply(self.complement(pattern)))
    }

    /// The pattern that a near one is joined with, in the layer that serves as the far half.
    #[inline]
    pub(crate) fn opposite(&self, pattern: u64) -> u64 {
        self.partner(pattern).unwrap_or_else(|| self.complement(pattern))
    }

    /// The patterns of a slice's counted units, live or not, and perhaps those of their partners.
    pub(crate) fn patterns(&self, slice: &Range<u64>, slots: usize, partners: bool) -> PatternSet {
        let free = self.used - self.key.len();
        let mut listed = Vec::new();
        for unit in self.counted(slice) {
            let digits =
                self.key.iter().rev().scan(unit, |rest, &slot| {
                    Some(std::mem::replace(rest, *rest / 3) % 3 * bit(slot))
                });
            let pattern: u64 = digits.sum();
            let partner = self.partner(pattern).filter(|_| partners);
            listed.push(pattern);
            listed.extend(partner.map(|partner| partner & !(bit(free) - 1)));
        }
        listed.sort_unstable();
        PatternSet::listing(slots, free, &listed)
    }

    pub(crate) fn work(&self, slice: &Range<u64>) -> f64 {
        self.work_before[slice.end as usize] - self.work_before[slice.start as usize]
    }

    /// The units of a slice that are counted.
    pub(crate) fn counted(&self, slice: &Range<u64>) -> impl Iterator<Item = u64> {
        slice.clone().filter(|&unit| self.multiples[unit as usize] > 0)
    }

    /// Part `index` of `of` runs of about equal work.
    pub(crate) fn part(&self, slice: &Range<u64>, index: u64, of: u64) -> Range<u64> {
        let before = &self.work_before[slice.start as usize..=slice.end as usize];
        let boundary = |index: u64| {
            let wanted = before[0] + self.work(slice) * (index as f64 / of as f64);
            let above = before.partition_point(|&work| work < wanted).min(before.len() - 1);
            let nearer_below = above > 0 && wanted - before[above - 1] < before[above] - wanted;
            if index >= of {
                slice.end
            } else {
                slice.start + (above - usize::from(nearer_below)) as u64
            }
        };
        boundary(index)..boundary(index + 1)
    }
}

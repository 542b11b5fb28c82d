//! A course cut into stages, as plain data.
//!
//! A *stage* is a run of steps, and its *key* is some slots that none of them touches. The patterns
//! that agree on the key are a *tile*, which goes through the whole stage alone. If steps 5 to 8 never
//! touch slots 0 and 3, the layer before step 5 falls into nine tiles, and each yields just the
//! patterns after step 8 that have its two degrees. No state is computed twice.
//!
//! Between stages a layer waits, packed, in *bins*. A hash of the key's leading digits picks the bin,
//! so that a bin is a batch of light tiles; the other digits split a tile that turns out heavy.

use std::ops::Range;

use crate::patterns::step::{OUTER, bit};
use crate::plan::course::{Course, Ending, Leg};

pub(crate) const MOST_BINS: u32 = 4096;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Stage {
    pub(crate) leg: usize,
    pub(crate) steps: Range<usize>,
    /// Each digit is the bits of one slot or, before a join, of two that the swap exchanges.
    pub(crate) digits: Vec<u64>,
    /// How many digits pick the bin.
    pub(crate) hashed: usize,
    pub(crate) bins: u32,
    /// Runs of bins share files, which are deleted when the whole run is done.
    pub(crate) groups: u32,
}

impl Stage {
    /// The slots of the leading digits.
    pub(crate) fn mask(&self, digits: usize) -> u64 {
        self.digits[..digits].iter().sum()
    }

    /// The bin of a tile. Stage files depend on this.
    #[inline]
    pub(crate) fn bin(&self, key: u64) -> u32 {
        let stirred = (key ^ key >> 29).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let stirred = (stirred ^ stirred >> 32).wrapping_mul(0xd6e8_feb8_6659_fd93);
        (((stirred >> 32) * u64::from(self.bins)) >> 32) as u32
    }

    pub(crate) fn group(&self, bin: u32) -> u32 {
        bin * self.groups / self.bins
    }

    /// Part `index` of `of` runs of bins. It may be empty.
    pub(crate) fn part(&self, index: u64, of: u64) -> Range<u32> {
        let boundary = |index: u64| (index * u64::from(self.bins)).div_ceil(of) as u32;
        boundary(index)..boundary(index + 1)
    }
}

/// Where a stage's output goes: to the near (0) or far (1) side of a later stage.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Outlet {
    pub(crate) stage: usize,
    pub(crate) side: usize,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Layout {
    pub(crate) stages: Vec<Stage>,
    /// For each stage, the stages that make its near and its far side.
    pub(crate) inputs: Vec<[Option<usize>; 2]>,
    pub(crate) outlets: Vec<Vec<Outlet>>,
}

impl Layout {
    /// Connects the stages, if they do the work of `course` and their keys are sound.
    pub(crate) fn new(course: &Course, stages: Vec<Stage>) -> Option<Layout> {
        let (mut inputs, mut last_of_leg) = (Vec::new(), Vec::new());
        for (number, own) in stages.chunk_by(|a, b| a.leg == b.leg).enumerate() {
            let leg = course.legs.get(number).filter(|_| own[0].leg == number)?;
            let (mut near, mut next_step) = (leg.after.map(|leg| last_of_leg[leg]), 0);
            for (at, stage) in own.iter().enumerate() {
                let is_last = at + 1 == own.len();
                let far = match leg.ending {
                    Ending::Join { far, .. } if is_last => far.map(|leg| last_of_leg[leg]),
                    _ => None,
                };
                let whole_start = near.is_some() || (stage.digits.is_empty() && stage.bins == 1);
                if stage.steps.start != next_step || !whole_start || !is_sound(leg, stage, is_last)
                {
                    return None;
                }
                inputs.push([near, far]);
                (near, next_step) = (Some(inputs.len() - 1), stage.steps.end);
            }
            last_of_leg.push(inputs.len() - 1);
        }
        let mut outlets = vec![Vec::new(); stages.len()];
        for (stage, sides) in inputs.iter().enumerate() {
            for (side, input) in sides.iter().enumerate() {
                input.inspect(|&input| outlets[input].push(Outlet { stage, side }));
            }
        }
        (last_of_leg.len() == course.legs.len()).then_some(Layout { stages, inputs, outlets })
    }

    /// What follows the steps of a stage.
    pub(crate) fn ending<'a>(&self, course: &'a Course, stage: usize) -> &'a Ending {
        let leg = self.stages[stage].leg;
        let is_last = self.stages.get(stage + 1).is_none_or(|next| next.leg != leg);
        if is_last { &course.legs[leg].ending } else { &Ending::Onward }
    }
}

fn is_sound(leg: &Leg, stage: &Stage, is_last: bool) -> bool {
    let Some(steps) = leg.steps.get(stage.steps.clone()) else { return false };
    let ending = if is_last { &leg.ending } else { &Ending::Onward };
    let joint_steps = if let Ending::Join { joint_steps, .. } = ending { *joint_steps } else { 0 };
    let touched = steps.iter().fold(0, |slots, step| slots | step.touched());
    let allowed = digits(leg, touched, ending);
    let distinct = |(at, digit)| allowed.contains(digit) && !stage.digits[..at].contains(digit);
    stage.digits.iter().enumerate().all(distinct)
        && (!is_last || stage.steps.end == leg.steps.len())
        && steps.len() >= joint_steps
        && stage.hashed <= stage.digits.len()
        && (1..=MOST_BINS).contains(&stage.bins)
        && (1..=stage.bins).contains(&stage.groups)
}

/// The digits that a key may have, if its steps touch these slots and then meet this ending.
pub(crate) fn digits(leg: &Leg, touched: u64, ending: &Ending) -> Vec<u64> {
    let orbit = |slot: usize| match ending {
        Ending::Join { swap: Some(swap), .. } => swap
            .images
            .get(slot)
            .filter(|&&image| image >= slot)
            .map(|&image| bit(slot) | bit(image)),
        _ => Some(bit(slot)),
    };
    let orbits = (0..leg.live[0].slots()).filter_map(orbit);
    orbits.filter(|orbit| orbit & touched == 0).map(|orbit| 3 * orbit).collect()
}

/// The slots whose bits are in `mask`.
pub(crate) fn slots_of(mask: u64) -> impl Iterator<Item = usize> {
    let rest = std::iter::successors(Some(mask & OUTER), |rest| Some(rest & rest.wrapping_sub(1)));
    rest.take_while(|&rest| rest != 0).map(|rest| rest.trailing_zeros() as usize / 2)
}

//! A course cut into stages, as plain data.
//!
//! A *stage* is a run of steps, and its *key* is some slots that none of them touches. The patterns
//! that agree on the key are a *tile*, which goes through the whole stage alone. If steps 5 to 8 never
//! touch slots 0 and 3, the layer before step 5 falls into nine tiles, and each yields just the
//! patterns after step 8 that have its two degrees. No state is computed twice.
//!
//! Between stages a layer waits, packed, in *bins*. A hash of the key's leading digits picks the bin,
//! so that a bin is a batch of light tiles; the other digits split a tile that turns out heavy.
//!
//! Where patterns have positions, the stages before the join may be there several times, once for each
//! *slice* of the positions, and so may the join, whose stages are the *rounds*. Two patterns meet in
//! the round that has the later of their positions, and the earlier one waits until then.

use std::ops::Range;

use crate::patterns::position::EVERYWHERE;
use crate::patterns::step::{OUTER, bit};
use crate::plan::course::{Aim, Course, Ending, Far, Leg};

pub(crate) const MOST_BINS: u32 = 4096;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Stage {
    /// A slice that was split has no positions left.
    pub(crate) aim: Aim,
    pub(crate) leg: usize,
    pub(crate) steps: Range<usize>,
    /// Each digit is the bits of one slot or, before a join, of those that its symmetries exchange.
    pub(crate) digits: Vec<u64>,
    /// How many digits pick the bin.
    pub(crate) hashed: usize,
    pub(crate) bins: u32,
    /// Runs of bins share files, which are deleted when the whole run is done.
    pub(crate) groups: u32,
}

impl Stage {
    /// A stage whose layer is one tile.
    pub(crate) fn whole(course: &Course, leg: usize, steps: Range<usize>) -> Stage {
        let aim = course.aim.clone();
        Stage { aim, leg, steps, digits: Vec::new(), hashed: 0, bins: 1, groups: 1 }
    }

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

    /// The most of its packed input and output at once. The one is freed group by group as the other grows.
    pub(crate) fn both(&self, read: f64, written: f64) -> f64 {
        read.max(written) + read.min(written) / f64::from(self.groups)
    }

    pub(crate) fn is_round(&self, course: &Course) -> bool {
        course.legs[self.leg].before_rounds() == Some(self.steps.start)
    }

    fn leads_to(&self, next: &Stage) -> bool {
        (&self.aim, self.leg, self.steps.end) == (&next.aim, next.leg, next.steps.start)
    }
}

/// A stage that makes a layer or reads it, and the near (0) or far (1) side that it is to the reader.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Link {
    pub(crate) stage: usize,
    pub(crate) side: usize,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Layout {
    pub(crate) stages: Vec<Stage>,
    /// For each stage, the near side first.
    pub(crate) inputs: Vec<Vec<Link>>,
    /// For each stage, in order.
    pub(crate) outlets: Vec<Vec<Link>>,
    /// For each stage, whether the ending of its leg follows its steps.
    ends_leg: Vec<bool>,
}

impl Layout {
    /// Connects the stages, if their keys are sound and they count `units` exactly once. `course` may
    /// have any aim.
    pub(crate) fn new(course: &Course, units: &Range<u64>, stages: Vec<Stage>) -> Option<Layout> {
        stages.iter().all(|stage| stage.leg < course.legs.len()).then_some(())?;
        let ends_leg = |(at, stage): (usize, &Stage)| match course.legs[stage.leg].before_rounds() {
            Some(_) => stage.is_round(course),
            None => stages.get(at + 1).is_none_or(|next| !stage.leads_to(next)),
        };
        let ends_leg = Vec::from_iter(stages.iter().enumerate().map(ends_leg));
        let (inputs, outlets) = (vec![Vec::new(); stages.len()], vec![Vec::new(); stages.len()]);
        let mut layout = Layout { stages: stages.clone(), inputs, outlets, ends_leg };
        // The halves of a slice that was split come after all passes.
        let mut by_pass = Vec::from_iter(0..stages.len());
        by_pass.sort_by_key(|&at| stages[at].aim.units.start);
        let mut passes = Vec::new();
        for pass in by_pass.chunk_by(|&a, &b| stages[a].aim.units == stages[b].aim.units) {
            layout.connect(course, pass)?;
            passes.push(stages[pass[0]].aim.units.clone());
        }
        layout.outlets.iter_mut().for_each(|links| links.sort_by_key(|link| link.stage));
        make_up(&passes, units).then_some(layout)
    }

    /// Connects the stages of one pass.
    fn connect(&mut self, course: &Course, pass: &[usize]) -> Option<()> {
        let (mut last_of_leg, mut slices, mut rounds) = (Vec::new(), Vec::new(), Vec::new());
        for &at in pass {
            let (stage, ends_leg) = (self.stages[at].clone(), self.ends_leg[at]);
            let leg = &course.legs[stage.leg];
            is_sound(leg, &stage, ends_leg).then_some(())?;
            if stage.aim.positions.is_empty() {
                continue;
            } else if stage.is_round(course) {
                rounds.push(at);
                continue;
            } else if stage.steps.start > 0 {
                (at > 0 && self.stages[at - 1].leads_to(&stage)).then_some(())?;
                self.link(at - 1, at, 0);
            } else if let Some(earlier) = leg.after {
                self.link(*last_of_leg.get(earlier)?, at, 0);
            } else {
                (stage.digits.is_empty() && stage.bins == 1).then_some(())?;
            }
            if leg.before_rounds() == Some(stage.steps.end) {
                slices.push(at);
            } else if ends_leg {
                (stage.leg == last_of_leg.len() && stage.aim.positions == EVERYWHERE)
                    .then_some(())?;
                if let Ending::Join { with: Far::Leg(far), .. } = leg.ending {
                    self.link(*last_of_leg.get(far)?, at, 1);
                }
                last_of_leg.push(at);
            }
        }
        if rounds.is_empty() {
            return (last_of_leg.len() == course.legs.len()).then_some(());
        }
        let positions = |&at: &usize| self.stages[at].aim.positions.clone();
        let [mut swept, joined] =
            [&slices, &rounds].map(|all| Vec::from_iter(all.iter().map(positions)));
        for (&round, joined) in rounds.iter().zip(&joined) {
            let earlier = slices.iter().zip(&swept).filter(|(_, own)| own.start < joined.end);
            earlier.for_each(|(&slice, _)| self.link(slice, round, 0));
        }
        swept.sort_by_key(|own| own.start);
        (make_up(&swept, &EVERYWHERE) && make_up(&joined, &EVERYWHERE)).then_some(())
    }

    fn link(&mut self, maker: usize, reader: usize, side: usize) {
        self.inputs[reader].push(Link { stage: maker, side });
        self.outlets[maker].push(Link { stage: reader, side });
    }

    /// What follows the steps of a stage.
    pub(crate) fn ending<'a>(&self, course: &'a Course, stage: usize) -> &'a Ending {
        let leg = &course.legs[self.stages[stage].leg];
        if self.ends_leg[stage] { &leg.ending } else { &Ending::Onward }
    }

    /// The stages that have a result, in order.
    pub(crate) fn results(&self, course: &Course) -> Vec<usize> {
        let has_result = |&stage: &usize| !matches!(self.ending(course, stage), Ending::Onward);
        (0..self.stages.len()).filter(has_result).collect()
    }

    pub(crate) fn slices(&self) -> u64 {
        let is_start = |stage: &&Stage| stage.leg == 0 && stage.steps.start == 0;
        let starts = self.stages.iter().filter(is_start).filter(|it| !it.aim.positions.is_empty());
        starts.count() as u64
    }

    /// Whether the stage is one of a slice that is not the whole of its pass.
    pub(crate) fn is_in_slice(&self, stage: usize) -> bool {
        !self.ends_leg[stage] && self.stages[stage].aim.positions != EVERYWHERE
    }

    /// Whether the stage's output goes to rounds.
    pub(crate) fn ends_slice(&self, course: &Course, stage: usize) -> bool {
        self.outlets[stage].first().is_some_and(|link| self.stages[link.stage].is_round(course))
    }
}

/// Whether these ranges, end to end, are `whole`.
fn make_up(ranges: &[Range<u64>], whole: &Range<u64>) -> bool {
    let end = ranges.iter().try_fold(whole.start, |end, own| (own.start == end).then_some(own.end));
    end == Some(whole.end) && !ranges.iter().any(Range::is_empty)
}

fn is_sound(leg: &Leg, stage: &Stage, ends_leg: bool) -> bool {
    let Some(steps) = leg.steps.get(stage.steps.clone()) else { return false };
    let ending = if ends_leg { &leg.ending } else { &Ending::Onward };
    let shared =
        if let Ending::Join { shared, .. } = leg.ending { shared } else { leg.steps.len() };
    let touched = steps.iter().fold(0, |slots, step| slots | step.touched());
    let allowed = digits(leg, touched, ending);
    let distinct = |(at, digit)| allowed.contains(digit) && !stage.digits[..at].contains(digit);
    let Range { start, end } = stage.steps;
    stage.digits.iter().enumerate().all(distinct)
        && if ends_leg {
            start <= shared && end == leg.steps.len()
        } else {
            start < end && end <= shared
        }
        && stage.hashed <= stage.digits.len()
        && (1..=MOST_BINS).contains(&stage.bins)
        && (1..=stage.bins).contains(&stage.groups)
}

/// The digits that a key may have, if its steps touch these slots and then meet this ending.
pub(crate) fn digits(leg: &Leg, touched: u64, ending: &Ending) -> Vec<u64> {
    let orbit = |slot: usize| match ending {
        // Only all of these together tell whether a pattern is turned.
        Ending::Join { with: Far::Positioned { slots }, .. } => {
            (slot == 0).then_some(slots & OUTER)
        }
        Ending::Join { with: Far::Swapped(swap), .. } => swap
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

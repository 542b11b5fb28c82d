//! Cuts a pass that does not fit into slices: ranges of positions, swept one after another.
//!
//! When a share t of the last layer has been swept, t(1 - t) of it waits for patterns that are still to
//! come. Each slice is as wide as the room that this leaves. A few thousand patterns, spaced evenly by
//! weight, tell where the shares end and how much waits there.

use std::ops::Range;
use std::sync::PoisonError;

use knights_board::Watcher;

use crate::cost::model::USABLE;
use crate::patterns::position::{EVERYWHERE, roundest};
use crate::plan::course::{Aim, Course};
use crate::plan::layout::Stage;
use crate::plan::method::{Effort, Keep, Method, Needs};
use crate::plan::staging::round;
use crate::{Error, Forecast, Limits, Plan};

const SAMPLED_PATTERNS: usize = 4096;
/// If more of the room than this would wait, more passes are quicker than the thin slices that fit.
const MOST_WAITING: f64 = 0.8;
/// A slice has between these shares of its pass.
const SHARES: (f64, f64) = (1.0 / 64.0, 0.5);
/// It aims at the first of these shares of its room. One that does overflow costs little, so the
/// second is past the usual margin.
const FULLNESS: (f64, f64) = (0.95, 1.08);
/// A slice's layers grow about as this power of its share.
const GROWTH: f64 = 0.7;
/// A rough forecast works out the slices that begin at these shares, and takes the next to be like them.
const SAMPLED_SHARES: [f64; 4] = [0.1, 0.4, 0.7, 1.0];
/// A checkpoint does not let a longer pass than this go unsaved.
const UNSAVED_SECONDS: f64 = 1800.0;
/// The numbers of passes that are tried for a count in parts. More would make thousands of stages.
const PASSES_IN_PARTS: [u64; 4] = [1, 3, 6, 12];
/// A count is predicted, divided and run, and each time asks for the same methods.
const REMEMBERED_METHODS: usize = 6;

/// The last layer of a pass, by some of its patterns.
pub(crate) struct Meetings {
    /// A pattern's position and that of its opposite, in order.
    positions: Vec<[u64; 2]>,
    /// The packed bytes that each stands for.
    each: f64,
}

impl Meetings {
    /// The share of the layer that comes before a position.
    fn share_before(&self, position: u64) -> f64 {
        let before = self.positions.partition_point(|&[own, _]| own < position);
        before as f64 / self.positions.len() as f64
    }

    /// The bytes that wait when all before a position has been swept and joined.
    fn waiting_at(&self, position: u64) -> f64 {
        let waits = |&&[own, other]: &&[u64; 2]| own < position && position <= other;
        self.positions.iter().filter(waits).count() as f64 * self.each
    }

    pub(crate) fn most_waiting(&self) -> f64 {
        let spaced = self.positions.iter().step_by(SAMPLED_PATTERNS / 64);
        spaced.map(|&[own, _]| self.waiting_at(own)).fold(0.0, f64::max)
    }

    /// The bytes that meet in a round.
    fn joined_in(&self, round: &Range<u64>) -> f64 {
        let meets = |&&[own, other]: &&[u64; 2]| round.contains(&own.max(other));
        self.positions.iter().filter(meets).count() as f64 * self.each
    }

    /// About so large a share of the layer from `start` on. The fewer digits its end has, the sooner
    /// a sweep can tell what does not lead there.
    pub(crate) fn range_from(&self, start: u64, share: f64) -> Range<u64> {
        let later = &self.positions[self.positions.partition_point(|&[own, _]| own < start)..];
        let at = |scale: f64| (share * scale * self.positions.len() as f64) as usize;
        let Some(&[low, _]) = later.get(at(0.7)) else { return start..EVERYWHERE.end };
        let high = later.iter().skip(at(1.1)).find(|&&[own, _]| own > low);
        start..high.map_or(EVERYWHERE.end, |&[high, _]| roundest(low, high))
    }
}

impl Plan {
    /// The last layer of a pass, if its patterns have positions.
    pub(crate) fn meetings(&self, pass: &Course) -> Option<Meetings> {
        let (leg, positions) = (pass.half(0), self.units.positions.as_ref()?);
        let last = leg.before_rounds()?;
        let by_ends = leg.sizes[last].work_by_ends(&self.weights);
        let both = |pattern| [pattern, self.units.opposite(pattern)].map(|it| positions.of(it));
        let mut positions =
            Vec::from_iter(leg.live[last].spaced(&by_ends, SAMPLED_PATTERNS).into_iter().map(both));
        positions.sort_unstable();
        let each = leg.sizes[last].packed_bytes() / positions.len() as f64;
        (!positions.is_empty()).then_some(Meetings { positions, each })
    }

    /// The way to count a pass: in one slice if that fits, and else in several.
    pub(crate) fn method(
        &self,
        pass: &Course,
        limits: Limits,
        effort: Effort,
        watcher: &dyn Watcher,
    ) -> Result<Method, Error> {
        let methods = || self.methods.lock().unwrap_or_else(PoisonError::into_inner);
        let asked = (pass.aim.units.clone(), limits, effort, rayon::current_num_threads());
        if let Some((_, known)) = methods().iter().find(|(known, _)| *known == asked) {
            return Ok(known.clone());
        }
        let method = self.method_afresh(pass, limits, effort, watcher)?;
        let mut methods = methods();
        methods.truncate(REMEMBERED_METHODS);
        methods.insert(0, (asked, method.clone()));
        Ok(method)
    }

    fn method_afresh(
        &self,
        pass: &Course,
        limits: Limits,
        effort: Effort,
        watcher: &dyn Watcher,
    ) -> Result<Method, Error> {
        let one = Method::choose(pass, limits);
        let wants_saving = limits.durable && limits.disk > 0;
        let must_save = wants_saving && pass.cost.seconds > UNSAVED_SECONDS;
        let will_do = one.fits(limits) && (one.is_durable || !must_save);
        let meetings = (!will_do || one.is_cramped).then(|| self.meetings(pass)).flatten();
        let Some(meetings) = meetings else { return Ok(one) };
        let can_save = meetings.most_waiting() <= limits.disk as f64 * MOST_WAITING;
        let keep = match must_save && effort != Effort::Insisting || wants_saving && can_save {
            true => Keep::Waiting,
            false => Keep::Nothing,
        };
        let effort =
            if one.fits(limits) && effort == Effort::Insisting { Effort::Fitting } else { effort };
        let sliced = self.sliced(pass, &meetings, limits, keep, effort, watcher)?;
        Ok(if one.fits(limits) && !sliced.fits(limits) { one } else { sliced })
    }

    /// The stages of all passes, for parts that have only the disk between them. If no slices fit that,
    /// they are those of one slice.
    pub(crate) fn stages_for_parts(
        &self,
        limits: Limits,
        watcher: &dyn Watcher,
    ) -> Result<Method, Error> {
        let one = Method::for_parts(&*self.whole(watcher)?, limits);
        let suits = |it: &Method| it.fits(limits) && it.forecast.disk <= limits.disk;
        if suits(&one) || !limits.durable || limits.disk == 0 {
            return Ok(one);
        }
        'tries: for passes in PASSES_IN_PARTS {
            let mut all = Method { stages: Vec::new(), forecast: Forecast::default(), ..one };
            for units in self.parts(&(0..self.units()), passes) {
                let pass = self.course(Aim::pass(&units), watcher)?;
                let mut own = Method::for_parts(&pass, limits);
                if let Some(meetings) = (!suits(&own)).then(|| self.meetings(&pass)).flatten() {
                    own =
                        self.sliced(&pass, &meetings, limits, Keep::All, Effort::Fitting, watcher)?;
                }
                if !suits(&own) {
                    continue 'tries;
                }
                all.stages.extend(own.stages);
                all.forecast.add(own.forecast, 1.0);
            }
            return Ok(all);
        }
        Ok(one)
    }

    /// A pass in slices. Unless it insists, one that cannot fit has no stages.
    fn sliced(
        &self,
        pass: &Course,
        meetings: &Meetings,
        limits: Limits,
        keep: Keep,
        effort: Effort,
        watcher: &dyn Watcher,
    ) -> Result<Method, Error> {
        let (stages, forecast) = (Vec::new(), Forecast::default());
        let mut all =
            Method { stages, is_durable: keep != Keep::Nothing, is_cramped: false, forecast };
        let too_full = |fullness: f64, all: Method| {
            let memory = ((limits.memory as f64 * fullness) as u64).max(limits.memory + 1);
            let forecast = Forecast { memory, ..pass.cost.forecast(limits.memory) };
            Ok(Method { stages: Vec::new(), forecast, ..all })
        };
        let memory = limits.memory.saturating_sub(pass.cost.overhead(1)) as f64 * USABLE;
        let room = limits.disk as f64 + if keep == Keep::Nothing { memory } else { 0.0 };
        let crowding = meetings.most_waiting() / (room * MOST_WAITING).max(1.0);
        if crowding > 1.0 && effort != Effort::Insisting {
            return too_full(crowding, all);
        }

        let scaled = |fullness: f64| libm::pow(FULLNESS.0 / fullness, 1.0 / GROWTH);
        let mut share = scaled(Needs::of(pass, limits).fullness(limits, keep, 0.0)[1]);
        let mut start = 0;
        while start < EVERYWHERE.end {
            let (before, waiting) = (meetings.share_before(start), meetings.waiting_at(start));
            let positions = meetings.range_from(start, share.clamp(SHARES.0, SHARES.1));
            let width = (meetings.share_before(positions.end) - before).max(SHARES.0 / 4.0);
            let slice = self.course(pass.aim.at(positions.clone()), watcher)?;
            let needs = Needs::of(&slice, beside(limits, waiting));
            let [fullness, leanest] = needs.fullness(limits, keep, waiting);
            if fullness > FULLNESS.1 && share > SHARES.0 {
                share = share.min(width) * scaled(fullness).clamp(0.3, 0.8);
                continue;
            } else if fullness > FULLNESS.1 && effort != Effort::Insisting {
                return too_full(fullness, all);
            }
            let Method { mut stages, mut forecast, .. } = needs.method(limits, keep, waiting);
            if fullness <= FULLNESS.1 {
                (forecast.memory, forecast.disk) =
                    (forecast.memory.min(limits.memory), forecast.disk.min(limits.disk));
            }
            stages.pop();
            all.stages.extend(stages);
            all.stages.push(round(&slice, meetings.joined_in(&positions), limits.memory));

            let next = SAMPLED_SHARES.into_iter().find(|&next| next > before + width / 2.0);
            let span = next.filter(|_| effort == Effort::Rough).map(|next| next - before);
            start = match span.filter(|&span| span > 1.5 * width) {
                Some(span) if before + span < 1.0 => meetings.range_from(start, span).end,
                Some(_) => EVERYWHERE.end,
                None => positions.end,
            };
            let like_it = ((meetings.share_before(start) - before) / width).max(1.0);
            all.forecast.add(Forecast { slices: like_it.round() as u64, ..forecast }, like_it);
            let left = |waiting: f64| (memory + limits.disk as f64 - waiting).max(1.0);
            share =
                width * scaled(leanest * left(waiting) / left(meetings.waiting_at(start))).min(2.0);
        }
        Ok(all)
    }

    /// The stages of two slices that make up one which has outgrown its room, unless it is thin already.
    pub(crate) fn split(
        &self,
        Aim { units, positions }: &Aim,
        limits: Limits,
        watcher: &dyn Watcher,
    ) -> Result<Option<Vec<Stage>>, Error> {
        let pass = self.course(Aim::pass(units), watcher)?;
        let Some(meetings) = self.meetings(&pass) else { return Ok(None) };
        let width = meetings.share_before(positions.end) - meetings.share_before(positions.start);
        let middle = meetings.range_from(positions.start, width * 0.55).end;
        if width < SHARES.0 / 4.0 || middle >= positions.end {
            return Ok(None);
        }
        let (mut stages, waiting) = (Vec::new(), meetings.waiting_at(positions.start));
        for half in [positions.start..middle, middle..positions.end] {
            let slice = self.course(pass.aim.at(half), watcher)?;
            let own = Needs::of(&slice, beside(limits, waiting)).method(limits, Keep::Nothing, 0.0);
            stages.extend(own.stages.into_iter().filter(|stage| !stage.is_round(&slice)));
        }
        Ok(Some(stages))
    }
}

/// The limits for a slice's stages, while so many bytes wait. Those go to the disk first.
fn beside(limits: Limits, waiting: f64) -> Limits {
    let in_memory = (waiting as u64).saturating_sub(limits.disk).min(limits.memory / 2);
    let disk = limits.disk.saturating_sub(waiting as u64);
    Limits { memory: limits.memory - in_memory, disk, ..limits }
}

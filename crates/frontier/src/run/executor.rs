//! Runs a course, for a count or for a strip: on from what an earlier run saved, or else afresh, on
//! whole layers or in stages.

use std::ops::Range;
use std::sync::Arc;

use knights_board::Watcher;
use num_bigint::BigUint;

use crate::plan::course::{Aim, Course};
use crate::plan::layout::{Layout, Stage};
use crate::plan::method::Method;
use crate::plan::units::Units;
use crate::run::saved::files::{Files, StoredLayout};
use crate::run::saved::snapshot::Snapshot;
use crate::{Error, Journal, Limits, Tally};

/// Takes each result of a course, with its place among them.
pub(crate) type Results<'a> = &'a mut dyn FnMut(usize, BigUint) -> Result<(), Error>;

/// What the executor asks of a count's plan, or of a strip.
pub(crate) trait Planned: Sync {
    fn course_to(&self, aim: &Aim, watcher: &dyn Watcher) -> Result<Arc<Course>, Error>;

    /// For courses that end in a join.
    fn joined_units(&self) -> Option<&Units> {
        None
    }

    /// The stages of two slices in place of one that has outgrown its room, if it can be split.
    fn halves_of(&self, _: &Aim, _: Limits, _: &dyn Watcher) -> Result<Option<Vec<Stage>>, Error> {
        Ok(None)
    }
}

/// A course, and the circumstances of its run.
#[derive(Clone, Copy)]
pub(crate) struct Executor<'a> {
    pub(crate) planned: &'a dyn Planned,
    pub(crate) course: &'a Course,
    pub(crate) limits: Limits,
    pub(crate) files: Option<Files<'a>>,
    pub(crate) watcher: &'a dyn Watcher,
    /// Hears the share of the course that is done.
    pub(crate) report: &'a (dyn Fn(f64) + Sync),
}

/// What an earlier run saved of its last pass: stages, or else a whole layer.
#[derive(Default)]
pub(crate) struct Saved {
    layouts: Vec<StoredLayout>,
    snapshot: Option<Snapshot>,
}

impl Saved {
    /// Whatever is saved on units that are wanted.
    pub(crate) fn open(
        journal: &mut dyn Journal,
        files: Option<Files>,
        is_wanted: impl Fn(&Range<u64>) -> bool,
    ) -> Result<Saved, Error> {
        let mut layouts = files.map_or(Ok(Vec::new()), |files| files.layouts())?;
        layouts.retain(|layout| is_wanted(&layout.units));
        let snapshot = if layouts.is_empty() { Snapshot::open(journal)? } else { None };
        Ok(Saved { layouts, snapshot: snapshot.filter(|saved| is_wanted(&saved.units)) })
    }

    pub(crate) fn units(&self) -> Option<&Range<u64>> {
        let of_stages = self.layouts.first().map(|layout| &layout.units);
        of_stages.or(self.snapshot.as_ref().map(|saved| &saved.units))
    }
}

impl Executor<'_> {
    /// The layout under which the shelf holds work on this course, and its name there.
    pub(crate) fn stored(&self, layouts: &[StoredLayout]) -> Option<(Layout, u32)> {
        let units = &self.course.aim.units;
        let mut own = layouts.iter().filter(|stored| stored.units == *units);
        own.find_map(|it| Some((Layout::new(self.course, units, it.stages.clone())?, it.id)))
    }

    /// Gives `results` those that come after what is `saved`. A checkpoint stays on the shelf.
    pub(super) fn run(
        &self,
        saved: Saved,
        afresh: impl FnOnce() -> Result<Method, Error>,
        journal: &mut dyn Journal,
        tally: &mut Tally,
        results: Results,
    ) -> Result<(), Error> {
        if let Some((layout, id)) = self.stored(&saved.layouts) {
            return self.in_stages(layout, Some(id), true, tally, results);
        }
        let method = saved.snapshot.is_none().then(afresh).transpose()?;
        let Some(Method { stages, is_durable, .. }) = method.filter(|it| !it.stages.is_empty())
        else {
            tally.slices += 1;
            return self.on_whole_layers(saved.snapshot, journal, tally, results);
        };
        let layout = Layout::new(self.course, &self.course.aim.units, stages);
        self.in_stages(
            layout.expect("the planner's stages are sound"),
            None,
            is_durable,
            tally,
            results,
        )
    }
}

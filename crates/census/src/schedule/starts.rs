//! The two ways in which a sweep counts by start: one backward pass, or a count for each class of
//! squares. Only the second can use files for its layers.

use super::chooser::Purpose;
use super::scheduler::Scheduler;
use super::task::Schedule;
use crate::reduce::{Burnside, Reduction};
use crate::{Engine, Error};

/// A backward pass that fits and takes up to this long is not compared with the other way, whose many
/// plans take half a minute to make for the chessboard.
const NEGLIGIBLE_SECONDS: f64 = 3600.0;

impl Scheduler<'_> {
    /// Plans a count, and notes in `reduction` which way it goes.
    pub(super) fn plan_either_way(
        &self,
        reduction: &mut Reduction,
        purpose: Purpose,
    ) -> Result<(Schedule, Option<Burnside>), Error> {
        // Shards and parts must all agree, whatever their budgets.
        let is_shared =
            self.shard.is_some() || self.folder().is_some_and(|it| !it.parts.is_empty());
        let in_one_pass = Reduction::in_one_pass(reduction);
        let Some(in_one_pass) = in_one_pass.filter(|_| !is_shared && !self.has_swept(reduction))
        else {
            return self.plan(reduction, purpose);
        };
        let price = |planned: &Result<(Schedule, _), Error>| {
            let cost = planned.as_ref().ok().map(|(schedule, _)| schedule.cost());
            cost.filter(|&cost| self.budget.allows(cost)).map_or(f64::INFINITY, |it| it.cpu_seconds)
        };
        let passing = self.plan(&in_one_pass, purpose);
        if price(&passing) > NEGLIGIBLE_SECONDS && !self.has_swept(&in_one_pass) {
            self.watcher.check()?;
            let by_classes = self.plan(reduction, purpose);
            if price(&by_classes) < price(&passing) {
                return by_classes;
            }
        }
        *reduction = in_one_pass;
        passing
    }

    /// Whether the checkpoint has work on the sweeps of open tours that this way needs.
    fn has_swept(&self, reduction: &Reduction) -> bool {
        self.folder().is_some_and(|folder| {
            let jobs = reduction.jobs(Engine::Frontier).unwrap_or_default();
            let mut open = jobs.iter().filter(|job| job.hub.is_some());
            open.any(|job| folder.saved(&job.label, Engine::Frontier).next().is_some())
        })
    }
}

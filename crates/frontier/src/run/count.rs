//! Counts the cycles of a plan, pass by pass.

use std::ops::Range;
use std::sync::Arc;

use knights_board::{Unwatched, Watcher};
use num_bigint::BigUint;

use crate::plan::course::{Aim, Course};
use crate::plan::layout::Stage;
use crate::plan::method::Effort;
use crate::plan::passes::{OUTGROWTH, Purpose, sparing};
use crate::plan::units::Units;
use crate::run::executor::{Executor, Planned, Saved};
use crate::run::queue::{Queue, Turn, is_within};
use crate::run::saved::files::Files;
use crate::{Allowance, Error, Journal, Limits, Part, Plan, Problem, Scheme, Shelf, Tally};

impl Planned for Plan {
    fn course_to(&self, aim: &Aim, watcher: &dyn Watcher) -> Result<Arc<Course>, Error> {
        self.course(aim.clone(), watcher)
    }

    fn joined_units(&self) -> Option<&Units> {
        Some(&self.units)
    }

    fn halves_of(
        &self,
        aim: &Aim,
        limits: Limits,
        watcher: &dyn Watcher,
    ) -> Result<Option<Vec<Stage>>, Error> {
        self.split(aim, limits, watcher)
    }
}

impl Plan {
    /// As [`Plan::from_scheme`], but quicker if a part of the count has left a memo on its shelf.
    pub fn from_shelf(
        problem: &Problem,
        scheme: &Scheme,
        shelf: &dyn Shelf,
        allowance: Allowance,
        watcher: &dyn Watcher,
    ) -> Result<Plan, Error> {
        let recall = |memo: &[u64]| Plan::recalled(problem, scheme, memo, allowance, watcher);
        let recalled = Files { shelf, watcher }.recall(recall)?;
        recalled.map_or_else(|| Plan::from_scheme(problem, scheme, allowance, watcher), Ok)
    }

    /// The number of cycles in these units.
    pub fn count(
        &self,
        units: &[Range<u64>],
        limits: Limits,
        journal: &mut dyn Journal,
        watcher: &dyn Watcher,
    ) -> Result<Tally, Error> {
        let shelf = journal.shelf();
        let files = shelf.as_deref().map(|shelf| Files { shelf, watcher });
        let limits = limits.with_shelf(files.is_some());
        let is_wanted =
            |saved: &Range<u64>| !saved.is_empty() && units.iter().any(|run| is_within(saved, run));
        let mut saved = Saved::open(journal, files.filter(|_| limits.durable), is_wanted)?;
        let mut queue = Queue::new(self, units, saved.units(), limits, Purpose::Count, watcher)?;
        let mut tally = Tally::default();
        loop {
            let mut work = |Turn { course, is_sparing, report, .. }: Turn| {
                let afresh = || {
                    let limits =
                        if is_sparing { sparing(course, limits, OUTGROWTH) } else { limits };
                    let can_halve = self.halved(&course.aim.units).is_some();
                    let effort = if can_halve { Effort::Fitting } else { Effort::Insisting };
                    let method = self.method(course, limits, effort, watcher)?;
                    let needed = method.forecast.memory;
                    if can_halve && !method.fits(limits) {
                        Err(Error::Memory { needed })
                    } else {
                        Ok(method)
                    }
                };
                let mut count = BigUint::ZERO;
                let executor = Executor { planned: self, course, limits, files, watcher, report };
                executor.run(
                    std::mem::take(&mut saved),
                    afresh,
                    journal,
                    &mut tally,
                    &mut |_, sum| {
                        count += sum;
                        Ok(())
                    },
                )?;
                Ok(vec![count])
            };
            let Some((units, sums)) = queue.finish_next(&mut work)? else { return Ok(tally) };
            journal.pass_done(units, &sums[0])?;
            files.inspect(|files| files.clear());
            tally.count += &sums[0];
        }
    }

    /// The number of stages in which [`Plan::count_part`] counts.
    pub fn stages(&self, limits: Limits) -> u64 {
        self.stages_for_parts(limits, &Unwatched).expect("only a watcher stops it").stages.len()
            as u64
    }

    /// Does one part of one stage. When all are done, [`Plan::count`] finds the count on the shelf.
    pub fn count_part(
        &self,
        part: Part,
        limits: Limits,
        shelf: &dyn Shelf,
        watcher: &dyn Watcher,
    ) -> Result<Tally, Error> {
        let (course, files) = (&*self.whole(watcher)?, Some(Files { shelf, watcher }));
        let report = &|done| watcher.progress(done);
        let executor = Executor { planned: self, course, limits, files, watcher, report };
        executor.count_part(part, || self.stages_for_parts(limits, watcher), || self.memo(course))
    }
}

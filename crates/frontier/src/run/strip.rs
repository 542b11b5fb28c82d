//! Counts every length of a strip.

use std::sync::Arc;

use knights_board::{Stopped, Watcher};
use num_bigint::BigUint;

use crate::plan::course::{Aim, Course};
use crate::plan::method::Method;
use crate::run::executor::{Executor, Planned, Saved};
use crate::run::queue::advised;
use crate::run::saved::files::Files;
use crate::{Error, Journal, Limits, Part, Shelf, Strip, Tally};

type Rows<'a> = &'a mut dyn FnMut(usize, BigUint) -> Result<(), Stopped>;

impl Planned for Strip {
    fn course_to(&self, _: &Aim, _: &dyn Watcher) -> Result<Arc<Course>, Error> {
        Ok(self.course.clone())
    }
}

impl Strip {
    /// Gives `row` each subgraph's place and count as soon as it is known. A run that resumes from a
    /// saved layer gives only the rows that come after it. The tally holds the last count.
    pub fn count(
        &self,
        limits: Limits,
        journal: &mut dyn Journal,
        watcher: &dyn Watcher,
        row: Rows,
    ) -> Result<Tally, Error> {
        let shelf = journal.shelf();
        let files = shelf.as_deref().map(|shelf| Files { shelf, watcher });
        let (course, limits) = (&*self.course, limits.with_shelf(files.is_some()));
        let saved = Saved::open(journal, files.filter(|_| limits.durable), |_| true)?;
        let report = &|done| watcher.progress(done);
        let (mut tally, mut last) = (Tally::default(), BigUint::ZERO);
        let afresh = || Ok(self.method(limits));
        let executor = Executor { planned: self, course, limits, files, watcher, report };
        let outcome = executor.run(saved, afresh, journal, &mut tally, &mut |place, count| {
            last.clone_from(&count);
            Ok(row(place, count)?)
        });
        outcome.map_err(|error| advised(error, limits))?;
        files.inspect(|files| files.clear());
        Ok(Tally { count: last, ..tally })
    }

    /// The number of stages in which [`Strip::count_part`] counts.
    pub fn stages(&self, limits: Limits) -> u64 {
        Method::for_parts(&self.course, limits).stages.len() as u64
    }

    /// Does one part of one stage. When all are done, [`Strip::count`] finds the rows on the shelf.
    pub fn count_part(
        &self,
        part: Part,
        limits: Limits,
        shelf: &dyn Shelf,
        watcher: &dyn Watcher,
    ) -> Result<Tally, Error> {
        let (course, files) = (&*self.course, Some(Files { shelf, watcher }));
        let report = &|done| watcher.progress(done);
        let executor = Executor { planned: self, course, limits, files, watcher, report };
        executor.count_part(part, || Ok(Method::for_parts(course, limits)), || None)
    }
}

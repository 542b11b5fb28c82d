//! Counts every length of a strip.

use knights_board::{Stopped, Unwatched, Watcher};
use num_bigint::BigUint;

use crate::cost::size::Size;
use crate::plan::strip::Branch;
use crate::run::layer::Layer;
use crate::run::snapshot::Snapshot;
use crate::run::sweep::Sweeper;
use crate::run::tiles::{Files, Staged};
use crate::{Error, Journal, Limits, Part, Shelf, Strip, Tally};

type Rows<'a> = &'a mut dyn FnMut(usize, BigUint) -> Result<(), Stopped>;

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
        let limits = limits.with_shelf(files.is_some());
        let report = |done| watcher.progress(done);
        let staged = || self.staged(limits, files, watcher, &report);
        let layouts =
            files.filter(|_| limits.durable).map_or(Ok(Vec::new()), |files| files.layouts())?;
        let stored = if layouts.is_empty() { None } else { staged().stored(&layouts) };
        let is_stored = stored.is_some();
        let snapshot = if is_stored { None } else { Snapshot::open(journal)? };
        let fresh = || snapshot.is_none().then(|| self.method(limits).layout)?;
        let Some(layout) = stored.or_else(fresh) else {
            return self.count_whole(snapshot, limits, journal, watcher, row);
        };
        let (mut tally, mut last, mut place) =
            (Tally { slices: 1, ..Tally::default() }, BigUint::ZERO, 0);
        staged().count(&layout, is_stored, &mut tally, &mut |count| {
            last.clone_from(&count);
            place += 1;
            Ok(row(place - 1, count)?)
        })?;
        files.inspect(|files| files.clear());
        Ok(Tally { count: last, ..tally })
    }

    /// The number of stages in which [`Strip::count_part`] counts.
    pub fn stages(&self, limits: Limits) -> u64 {
        self.staged(limits, None, &Unwatched, &|_| ()).layout_for_parts().stages.len() as u64
    }

    /// Does one part of one stage. When all are done, [`Strip::count`] finds the rows on the shelf.
    pub fn count_part(
        &self,
        part: Part,
        limits: Limits,
        shelf: &dyn Shelf,
        watcher: &dyn Watcher,
    ) -> Result<Tally, Error> {
        let files = Files { shelf, watcher };
        self.staged(limits, Some(files), watcher, &|done| watcher.progress(done)).count_part(
            part,
            files,
            &|| None,
        )
    }

    pub(super) fn staged<'a>(
        &'a self,
        limits: Limits,
        files: Option<Files<'a>>,
        watcher: &'a dyn Watcher,
        report: &'a (dyn Fn(f64) + Sync),
    ) -> Staged<'a> {
        Staged {
            course: self.course(),
            units: None,
            slice: &(0..1),
            limits,
            files,
            watcher,
            report,
        }
    }

    fn count_whole(
        &self,
        snapshot: Option<Snapshot>,
        limits: Limits,
        journal: &mut dyn Journal,
        watcher: &dyn Watcher,
        row: Rows,
    ) -> Result<Tally, Error> {
        let mut sweeper = Sweeper::new(self.cost.room(limits.memory), &self.weights, watcher);
        let (mut done, mut layers) = match snapshot {
            Some(saved) => (saved.steps as usize, saved.layers(&sweeper.meter)?),
            None => (0, vec![Layer::start(&sweeper.meter)?]),
        };
        let mut tally = Tally { slices: 1, ..Tally::default() };
        let mut seconds: f64 = self.sizes.iter().take(done + 1).map(Size::seconds).sum();
        let first = self.branches.partition_point(|branch| branch.shared < done);
        for (place, Branch { shared, steps: own, .. }) in
            self.branches.iter().enumerate().skip(first)
        {
            for (step, live) in &self.trunk[done..*shared] {
                done += 1;
                let size = self.sizes[done].seconds();
                let report = |share: f64| {
                    watcher.progress(((seconds + share * size) / self.cost.seconds).min(1.0))
                };
                layers[0] = sweeper.advance(std::mem::take(&mut layers[0]), step, live, &report)?;
                seconds += size;
                tally.states += layers[0].states();
                Snapshot::offer(journal, &(0..1), done as u64, &layers)?;
            }
            let mut closing = layers[0].clone();
            for (step, live) in own {
                closing = sweeper.advance(closing, step, live, &|_| ())?;
                tally.states += closing.states();
            }
            tally.count =
                closing.vector(self.whole).map_or(BigUint::ZERO, |vector| vector.count(0));
            row(place, tally.count.clone())?;
        }
        Ok(tally)
    }
}

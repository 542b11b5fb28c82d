//! Saves an engine's work as it goes.

use std::cell::{Cell, RefCell};
use std::io::{self, Read, Write};
use std::mem;
use std::ops::Range;
use std::time::Instant;

use knights_board::{Stopped, Watcher};
use knights_dfs::Tally;
use num_bigint::BigUint;

use crate::Error;
use crate::machine::Meter;
use crate::store::sealed::{self, PROMPT_BYTES};
use crate::store::{Content, Decimal, Folder, Split};

/// A slow disk, for guessing how long a layer takes to save.
const BYTES_PER_SECOND: f64 = 100e6;
/// Layers are saved seldom enough that this is the most of the time they take.
const SAVING_SHARE: f64 = 0.05;
/// The least time between layers grows with the run, from the first of these seconds to the second.
const LAYER_INTERVAL: (f64, f64) = (0.1, 300.0);
/// Search units are saved in batches of at least this many nodes, some hundredths of a second.
const BATCH_NODES: u64 = 1 << 20;

/// The journal of a sweep. The engine and a table's rows both reach it, through shared references.
pub(crate) struct Journal<'a> {
    folder: &'a Folder,
    split: &'a Split,
    watcher: &'a dyn Watcher,
    meter: RefCell<Meter>,
    started: Instant,
    last_saved: Cell<Instant>,
    offers_layer: Cell<bool>,
    saves_layers: Cell<bool>,
    unsaved_rows: RefCell<Vec<(usize, Decimal)>>,
    /// How many of a table's rows the sweep has passed.
    rows_passed: Cell<usize>,
    failure: RefCell<Option<Error>>,
    pub(crate) resumed: Cell<bool>,
}

impl<'a> Journal<'a> {
    pub(crate) fn new(folder: &'a Folder, split: &'a Split, watcher: &'a dyn Watcher) -> Self {
        Journal {
            folder,
            split,
            watcher,
            meter: RefCell::new(Meter::start()),
            started: Instant::now(),
            last_saved: Cell::new(Instant::now()),
            offers_layer: Cell::new(true),
            saves_layers: Cell::new(true),
            unsaved_rows: RefCell::default(),
            rows_passed: Cell::new(0),
            failure: RefCell::default(),
            resumed: Cell::new(false),
        }
    }

    /// Runs a sweep, and again from its start if it finds that the saved layer does not fit.
    pub(crate) fn attend<T>(
        &self,
        mut sweep: impl FnMut(&mut &Self) -> Result<T, knights_frontier::Error>,
    ) -> Result<T, Error> {
        let mut outcome = sweep(&mut &*self);
        if let (Err(knights_frontier::Error::Unfit(problem)), true) = (&outcome, self.resumed.get())
        {
            self.watcher
                .warn(&format!("the saved layer is of no use ({problem}); redoing its work"));
            self.offers_layer.set(false);
            self.resumed.set(false);
            outcome = sweep(&mut &*self);
        }
        if self.save_rows().is_ok() && outcome.is_ok() {
            self.folder.drop_layer(self.split);
        }
        match (outcome, self.failure.take()) {
            (Ok(result), Some(failure)) => {
                self.watcher.warn(&failure.to_string());
                Ok(result)
            }
            (Err(_), Some(failure)) => Err(failure),
            (outcome, None) => outcome.map_err(crate::schedule::budget::sweep_error),
        }
    }

    /// Notes that the sweep has passed a row of a table; `count` is there unless it is saved already.
    pub(crate) fn row(&self, index: usize, count: Option<&BigUint>) {
        self.rows_passed.set(index + 1);
        self.unsaved_rows.borrow_mut().extend(count.map(|count| (index, Decimal(count.clone()))));
    }

    pub(crate) fn save_rows(&self) -> Result<(), Stopped> {
        let rows = self.unsaved_rows.take();
        if rows.is_empty() {
            return Ok(());
        }
        let cpu_seconds = self.meter.borrow_mut().lap();
        self.save(Content::Rows { rows, cpu_seconds })
    }

    fn save(&self, content: Content) -> Result<(), Stopped> {
        self.folder.save(self.split, content, &|_| Ok(()), self.watcher).map_err(|error| {
            self.failure.replace(Some(error));
            Stopped
        })
    }
}

impl knights_frontier::Journal for &Journal<'_> {
    fn slice_done(&mut self, units: Range<u64>, count: &BigUint) -> Result<(), Stopped> {
        let (sums, cpu_seconds) = (vec![Decimal(count.clone())], self.meter.borrow_mut().lap());
        self.save(Content::Units { units: vec![units], sums, cpu_seconds })?;
        self.folder.drop_layer(self.split);
        self.last_saved.set(Instant::now());
        Ok(())
    }

    fn wants_layer(&mut self, bytes: u64) -> bool {
        let (shortest, longest) = LAYER_INTERVAL;
        let interval =
            (self.started.elapsed().as_secs_f64() * SAVING_SHARE).clamp(shortest, longest);
        let interval = interval.max(bytes as f64 / BYTES_PER_SECOND / SAVING_SHARE);
        self.last_saved.get().elapsed().as_secs_f64() >= interval
            || bytes <= PROMPT_BYTES && self.watcher.should_stop()
    }

    fn save_layer(
        &mut self,
        write: &dyn Fn(&mut dyn Write) -> io::Result<()>,
    ) -> Result<(), Stopped> {
        // A sweep that resumes from this layer will not pass these rows again.
        self.save_rows()?;
        if self.saves_layers.get() {
            let content = Content::Layer { rows: self.rows_passed.get() };
            if let Err(error) = self.folder.save(self.split, content, write, self.watcher) {
                self.watcher.check()?;
                // A disk too small for a layer may still hold the finished slices.
                self.watcher.warn(&format!("{error}; going on without saving layers"));
                self.saves_layers.set(false);
            }
        }
        self.last_saved.set(Instant::now());
        Ok(())
    }

    fn saved_layer(&mut self) -> Option<Box<dyn Read>> {
        self.rows_passed.set(0);
        let layer = self.folder.saved_on(self.split)?.layer.as_ref();
        let layer = layer.filter(|_| self.offers_layer.get())?;
        let payload = sealed::payload(&layer.path, &layer.place).ok()?;
        self.resumed.set(true);
        self.rows_passed.set(layer.rows);
        Some(payload)
    }
}

/// The journal of a search, whose threads finish units in any order.
pub(crate) struct UnitLog<'a> {
    folder: &'a Folder,
    split: &'a Split,
    watcher: &'a dyn Watcher,
    meter: Meter,
    units: Vec<u64>,
    tally: Tally,
    failure: Option<Error>,
}

impl<'a> UnitLog<'a> {
    pub(crate) fn new(folder: &'a Folder, split: &'a Split, watcher: &'a dyn Watcher) -> Self {
        let (meter, tally) = (Meter::start(), Tally::default());
        UnitLog { folder, split, watcher, meter, units: Vec::new(), tally, failure: None }
    }

    pub(crate) fn add(&mut self, unit: u64, tally: &Tally) -> Result<(), Stopped> {
        self.units.push(unit);
        self.tally += tally;
        if self.tally.nodes >= BATCH_NODES {
            self.save();
        }
        if self.failure.is_some() { Err(Stopped) } else { Ok(()) }
    }

    /// Saves the last batch, and tells whether any could not be saved.
    pub(crate) fn finish(mut self) -> Option<Error> {
        self.save();
        self.failure
    }

    fn save(&mut self) {
        self.units.sort_unstable();
        let runs = self.units.chunk_by(|&unit, &next| unit + 1 == next);
        let units: Vec<_> = runs.map(|run| run[0]..run[0] + run.len() as u64).collect();
        if units.is_empty() {
            return;
        }
        self.units.clear();
        let Tally { directed, ends, .. } = mem::take(&mut self.tally);
        let sums = Decimal::wrap([vec![directed], ends].concat());
        let content = Content::Units { units, sums, cpu_seconds: self.meter.lap() };
        if let Err(error) = self.folder.save(self.split, content, &|_| Ok(()), self.watcher) {
            self.failure = Some(error);
        }
    }
}

//! Saves an engine's work as it goes.

use std::cell::{Cell, RefCell};
use std::io::{self, Read, Write};
use std::mem;
use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use knights_board::{Instant, Schedule, Stopped, Watcher};
use knights_dfs::Tally;
use knights_frontier as frontier;
use num_bigint::BigUint;

use super::plan::Assignment;
use crate::machine::Meter;
use crate::store::{Content, Decimal, Folder, Split, StageFiles};
use crate::{Error, Receipt};

/// A slow disk, for guessing how long a layer takes to save.
const BYTES_PER_SECOND: f64 = 100e6;
/// Layers are saved seldom enough that this is the most of the time they take.
const SAVING_SHARE: f64 = 0.05;
/// The least time between layers grows with the run, from the first of these seconds to the second.
const LAYER_INTERVAL: (f64, f64) = (0.1, 300.0);
/// After a request to stop, a layer of up to these bytes is finished and saved, within this time.
/// Slurm allows 30 seconds.
const LAST_LAYER_BYTES: u64 = 1 << 30;
const LAST_LAYER_SECONDS: f64 = 20.0;
/// Search units are saved in batches of at least this many nodes, some hundredths of a second.
const BATCH_NODES: u64 = 1 << 20;

/// Holds a request to stop back from a sweep, which would drop its layer in the middle of a step.
struct Lingering<'a> {
    watcher: &'a dyn Watcher,
    /// Whether a layer can be saved when this step ends.
    has_layer: AtomicBool,
    asked: OnceLock<Instant>,
}

impl Watcher for Lingering<'_> {
    fn progress(&self, done: f64) {
        self.watcher.progress(done);
    }

    fn warn(&self, message: &str) {
        self.watcher.warn(message);
    }

    fn schedule(&self, event: Schedule) {
        self.watcher.schedule(event);
    }

    fn should_stop(&self) -> bool {
        let waited = || self.asked.get_or_init(Instant::now).elapsed().as_secs_f64();
        self.watcher.should_stop()
            && (!self.has_layer.load(Relaxed) || waited() > LAST_LAYER_SECONDS)
    }
}

/// The journal of a sweep. The engine and a table's rows both reach it, through shared references.
/// Without a folder it keeps nothing.
pub(super) struct Journal<'a> {
    work: &'a Assignment<'a>,
    lingering: Lingering<'a>,
    meter: RefCell<Option<Meter>>,
    started: Instant,
    last_saved: Cell<Instant>,
    offers_layer: Cell<bool>,
    saves_layers: Cell<bool>,
    unsaved_rows: RefCell<Vec<(usize, Decimal)>>,
    /// How many of a table's rows the sweep has passed.
    rows_passed: Cell<usize>,
    failure: RefCell<Option<Error>>,
    resumed: Cell<bool>,
}

impl<'a> Journal<'a> {
    pub(super) fn new(work: &'a Assignment<'a>) -> Self {
        Journal {
            work,
            lingering: Lingering {
                watcher: work.watcher,
                has_layer: false.into(),
                asked: OnceLock::new(),
            },
            meter: RefCell::new(work.folder.map(|_| Meter::start())),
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
    pub(super) fn attend<T>(
        &self,
        receipt: &mut Receipt,
        mut sweep: impl FnMut(&mut dyn frontier::Journal, &dyn Watcher) -> Result<T, frontier::Error>,
    ) -> Result<T, Error> {
        let failed = |error| self.work.failure(error);
        if self.work.folder.is_none() {
            return sweep(&mut Unsaved(self.work.files), self.work.watcher).map_err(failed);
        }
        let mut outcome = sweep(&mut &*self, &self.lingering);
        if let (Err(frontier::Error::Unfit(problem)), true) = (&outcome, self.resumed.get()) {
            self.work
                .watcher
                .warn(&format!("the saved layer is of no use ({problem}); redoing its work"));
            self.offers_layer.set(false);
            self.resumed.set(false);
            outcome = sweep(&mut &*self, &self.lingering);
        }
        receipt.resumed |= self.resumed.get();
        if self.save_rows().is_ok() && outcome.is_ok() {
            self.folder().drop_layer(self.work.split);
        }
        match (outcome, self.failure.take()) {
            (Ok(result), Some(failure)) => {
                self.work.watcher.warn(&failure.to_string());
                Ok(result)
            }
            (Err(_), Some(failure)) => Err(failure),
            (outcome, None) => outcome.map_err(failed),
        }
    }

    /// Notes that the sweep has passed a row of a table; `count` is there unless it is saved already.
    pub(super) fn row(&self, index: usize, count: Option<&BigUint>) {
        self.rows_passed.set(index + 1);
        let count = count.filter(|_| self.work.folder.is_some());
        self.unsaved_rows.borrow_mut().extend(count.map(|count| (index, Decimal(count.clone()))));
    }

    pub(super) fn save_rows(&self) -> Result<(), Stopped> {
        let rows = self.unsaved_rows.take();
        if rows.is_empty() {
            return Ok(());
        }
        let cpu_seconds = self.lap();
        self.save(Content::Rows { rows, cpu_seconds })
    }

    pub(super) fn save_pass(&self, units: Range<u64>, sums: Vec<BigUint>) -> Result<(), Stopped> {
        if self.work.folder.is_none() {
            return Ok(());
        }
        let cpu_seconds = self.lap();
        self.save(Content::Units { units: vec![units], sums: Decimal::wrap(sums), cpu_seconds })
    }

    fn folder(&self) -> &Folder {
        self.work.folder.expect("only a sweep with a folder is given the journal")
    }

    fn lap(&self) -> f64 {
        self.meter.borrow_mut().as_mut().map_or(0.0, Meter::lap)
    }

    fn save(&self, content: Content) -> Result<(), Stopped> {
        self.folder().save(self.work.split, content, &|_| Ok(()), self.work.watcher).map_err(
            |error| {
                self.failure.replace(Some(error));
                Stopped
            },
        )
    }
}

impl frontier::Journal for &Journal<'_> {
    fn pass_done(&mut self, units: Range<u64>, count: &BigUint) -> Result<(), Stopped> {
        self.save_pass(units, vec![count.clone()])?;
        self.folder().drop_layer(self.work.split);
        self.lingering.has_layer.store(false, Relaxed);
        self.last_saved.set(Instant::now());
        Ok(())
    }

    fn wants_layer(&mut self, bytes: u64) -> bool {
        let (shortest, longest) = LAYER_INTERVAL;
        let interval =
            (self.started.elapsed().as_secs_f64() * SAVING_SHARE).clamp(shortest, longest);
        let interval = interval.max(bytes as f64 / BYTES_PER_SECOND / SAVING_SHARE);
        let is_small = bytes <= LAST_LAYER_BYTES && self.saves_layers.get();
        self.lingering.has_layer.store(is_small, Relaxed);
        self.last_saved.get().elapsed().as_secs_f64() >= interval
            || is_small && self.work.watcher.should_stop()
    }

    fn save_layer(
        &mut self,
        write: &dyn Fn(&mut dyn Write) -> io::Result<()>,
    ) -> Result<(), Stopped> {
        // A sweep that resumes from this layer will not pass these rows again.
        self.save_rows()?;
        if self.saves_layers.get() {
            let content = Content::Layer { rows: self.rows_passed.get() };
            if let Err(error) = self.folder().save(self.work.split, content, write, &self.lingering)
            {
                self.work.watcher.check()?;
                // A disk too small for a layer may still hold the finished slices.
                self.work.watcher.warn(&format!("{error}; going on without saving layers"));
                self.saves_layers.set(false);
            }
        }
        self.last_saved.set(Instant::now());
        self.work.watcher.check()
    }

    fn shelf(&self) -> Option<Arc<dyn frontier::Shelf>> {
        Unsaved(self.work.files).shelf()
    }

    fn saved_layer(&mut self) -> Option<Box<dyn Read>> {
        self.rows_passed.set(0);
        let saved = self.folder().saved_on(self.work.split).filter(|_| self.offers_layer.get())?;
        let payload = saved.layer()?;
        self.resumed.set(true);
        self.rows_passed.set(saved.rows_before_layer());
        Some(payload)
    }
}

/// The journal of a sweep that saves nothing, though it may have scratch files.
struct Unsaved<'a>(Option<&'a StageFiles>);

impl frontier::Journal for Unsaved<'_> {
    fn shelf(&self) -> Option<Arc<dyn frontier::Shelf>> {
        Some(Arc::new(self.0?.clone()))
    }
}

impl frontier::Shelf for StageFiles {
    fn names(&self) -> io::Result<Vec<String>> {
        self.names()
    }

    fn put(&self, name: &str, parts: &[&[u8]]) -> io::Result<()> {
        self.put(name, parts)
    }

    fn read(&self, name: &str, offset: u64, into: &mut [u8]) -> io::Result<usize> {
        self.read(name, offset, into)
    }

    fn remove(&self, name: &str) {
        self.remove(name);
    }
}

/// The journal of a search, whose threads finish units in any order.
pub(super) struct UnitLog<'a> {
    folder: &'a Folder,
    split: &'a Split,
    watcher: &'a dyn Watcher,
    meter: Meter,
    units: Vec<u64>,
    tally: Tally,
    failure: Option<Error>,
}

impl<'a> UnitLog<'a> {
    pub(super) fn new(folder: &'a Folder, split: &'a Split, watcher: &'a dyn Watcher) -> Self {
        let (meter, tally) = (Meter::start(), Tally::default());
        UnitLog { folder, split, watcher, meter, units: Vec::new(), tally, failure: None }
    }

    pub(super) fn add(&mut self, unit: u64, tally: &Tally) -> Result<(), Stopped> {
        self.units.push(unit);
        self.tally += tally;
        if self.tally.nodes >= BATCH_NODES {
            self.save();
        }
        if self.failure.is_some() { Err(Stopped) } else { Ok(()) }
    }

    /// Saves the last batch, and tells whether any could not be saved.
    pub(super) fn finish(mut self) -> Option<Error> {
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

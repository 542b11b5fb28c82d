//! What a count is given, and what it gives back.

use std::io;
use std::ops::Range;
use std::sync::Arc;

use knights_board::Stopped;
use knights_board::words::listed;
use num_bigint::BigUint;
use rayon::prelude::*;

/// Why there is no count.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// The watcher or the journal ended the work.
    #[error("stopped before the end")]
    Stopped,
    /// No order was found that keeps the frontier narrow enough.
    #[error("the frontier would hold {width} squares, and the limit is {limit}")]
    TooWide {
        /// The narrowest frontier found.
        width: usize,
        /// The widest that can be held.
        limit: usize,
    },
    /// The degree patterns alone are too many to plan with.
    #[error("the frontier has too many degree patterns to plan a sweep")]
    Unplannable,
    /// The degree patterns would pass the memory of the [`Allowance`].
    #[error("the frontier has too many degree patterns to plan a sweep in this memory")]
    NoRoomToPlan,
    /// A first rough estimate is past the time of the [`Allowance`].
    #[error("the sweep would take very roughly {seconds} seconds")]
    TooSlow {
        /// The time on one core, in ample memory.
        seconds: u64,
    },
    /// Even the smallest slice does not fit.
    #[error("the count needs about {needed} bytes of memory")]
    Memory {
        /// Predicted bytes.
        needed: u64,
    },
    /// The layers that wait between stages do not fit the limit on files.
    #[error("the count needs at least {needed} bytes of disk")]
    Disk {
        /// The bytes that the files would have taken at that moment.
        needed: u64,
    },
    /// The shelf failed, perhaps because its disk is full. What it holds is intact.
    #[error("{0}")]
    Shelf(String),
    /// A part of a stage cannot run, or the count cannot be finished without some.
    #[error(transparent)]
    Part(#[from] PartFault),
    /// A stored scheme, order or layer does not belong to the problem.
    #[error("{0}")]
    Unfit(String),
}

/// One of the parts into which separate processes divide a stage. All numbers start at 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Part {
    /// The stage.
    pub stage: u64,
    /// Which part this is.
    pub index: u64,
    /// How many parts the stage has.
    pub of: u64,
}

/// What is wrong with the parts of a count.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum PartFault {
    /// The stage is past the last.
    #[error("the stages of this count run from 0 to {}", stages - 1)]
    NoSuchStage {
        /// How many stages there are.
        stages: u64,
    },
    /// The part is finished already.
    #[error("this part is already finished")]
    Repeated,
    /// These parts have not finished, or their files were damaged.
    #[error("stage {stage} lacks {}", named_parts(parts, *of))]
    Missing {
        /// Their stage.
        stage: u64,
        /// Their numbers.
        parts: Vec<u64>,
        /// How many parts that stage has.
        of: u64,
    },
    /// The stage was begun in another number of parts.
    #[error("this stage was begun in {of} parts")]
    OtherSplit {
        /// That number.
        of: u64,
    },
    /// Parts that began together chose different stages.
    #[error("the first parts had different budgets, and so chose different stages; start afresh")]
    OtherLayout,
    /// A run without parts has changed the stages.
    #[error("this count was begun without parts and has split its stages; finish it without parts")]
    Rearranged,
}

fn named_parts(parts: &[u64], of: u64) -> String {
    const SHOWN: usize = 12;
    let mut names: Vec<_> = parts.iter().take(SHOWN).map(|part| format!("{part}/{of}")).collect();
    names.extend((parts.len() > SHOWN).then(|| format!("{} more", parts.len() - SHOWN)));
    format!("{} {}", if parts.len() == 1 { "part" } else { "parts" }, listed(names, "and"))
}

impl From<Stopped> for Error {
    fn from(_: Stopped) -> Error {
        Error::Stopped
    }
}

/// What the making of a plan may use. It can refuse a plan, but never changes one.
#[derive(Clone, Copy, Debug)]
pub struct Allowance {
    /// Bytes for the whole process.
    pub memory: u64,
    /// A large sweep whose first rough estimate is past this time gets only a cheap pattern pass.
    pub cpu_seconds: f64,
}

impl Allowance {
    /// No limits.
    pub const AMPLE: Allowance = Allowance { memory: u64::MAX, cpu_seconds: f64::INFINITY };

    /// Whether planning may go on side by side. An allocator keeps each thread's scraps apart.
    fn suits_threads(self) -> bool {
        const THREAD_BYTES: u64 = 192 << 20;
        const MOST_THREADS: usize = 16;
        self.memory / THREAD_BYTES >= rayon::current_num_threads().min(MOST_THREADS) as u64
    }

    pub(crate) fn map<T: Send, R: Send>(
        self,
        items: Vec<T>,
        work: impl Fn(T) -> R + Send + Sync,
    ) -> Vec<R> {
        match self.suits_threads() {
            true => items.into_par_iter().map(work).collect(),
            false => items.into_iter().map(work).collect(),
        }
    }

    pub(crate) fn join<A: Send, B: Send>(
        self,
        one: impl FnOnce() -> A + Send,
        other: impl FnOnce() -> B + Send,
    ) -> (A, B) {
        if self.suits_threads() { rayon::join(one, other) } else { (one(), other()) }
    }
}

/// What a count may use.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Limits {
    /// Bytes for the whole process.
    pub memory: u64,
    /// Passes should take no longer than this, where that costs little.
    pub pass_seconds: Option<f64>,
    /// Bytes for the files on the journal's [`Shelf`].
    pub disk: u64,
    /// Whether those files should be a checkpoint.
    pub durable: bool,
}

impl Limits {
    /// This much memory, and no files.
    pub const fn memory(memory: u64) -> Limits {
        Limits { memory, pass_seconds: None, disk: 0, durable: false }
    }

    /// These limits, but with no files unless there is a shelf for them.
    pub(crate) fn with_shelf(self, has_shelf: bool) -> Limits {
        if has_shelf { self } else { Limits { disk: 0, durable: false, ..self } }
    }
}

/// The predicted cost of a count.
#[derive(Clone, Copy, Debug, Default)]
pub struct Forecast {
    /// How many slices it takes to fit the limits.
    pub slices: u64,
    /// Peak bytes.
    pub memory: u64,
    /// Peak bytes in files.
    pub disk: u64,
    /// Time on one core.
    pub cpu_seconds: f64,
    /// States in all layers together.
    pub states: f64,
}

impl Forecast {
    /// Takes in `times` more pieces of work like `next`, to be done one after another.
    pub(crate) fn add(&mut self, next: Forecast, times: f64) {
        self.slices += next.slices;
        self.memory = self.memory.max(next.memory);
        self.disk = self.disk.max(next.disk);
        self.cpu_seconds += next.cpu_seconds * times;
        self.states += next.states * times;
    }
}

/// A count and what it took.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    /// The number of cycles.
    pub count: BigUint,
    /// States in all layers together.
    pub states: u64,
    /// Slices finished.
    pub slices: u64,
    /// The most bytes that were in files at once.
    pub peak_disk: u64,
    /// Whether the shelf supplied some of the work.
    pub resumed: bool,
}

/// Named files, for the layers that wait between stages. The engine checks all that it reads back.
///
/// Names use lower-case letters, digits, `-` and `.`. Bulk files end in `.tiles`, and the small ones
/// that say what is done in `.stage`.
pub trait Shelf: Send + Sync {
    /// The names of all its files.
    fn names(&self) -> io::Result<Vec<String>>;

    /// Writes a file, in place of any of that name. It is then whole or, on failure, unchanged.
    fn put(&self, name: &str, parts: &[&[u8]]) -> io::Result<()>;

    /// Fills `into` from `offset` on, as far as the file goes, and gives the number of bytes. A missing
    /// file is `NotFound`.
    fn read(&self, name: &str, offset: u64, into: &mut [u8]) -> io::Result<usize>;

    /// Removes a file, if it is there.
    fn remove(&self, name: &str);
}

/// Where a count saves its progress. By default nothing is saved.
pub trait Journal {
    /// A pass is finished, and any saved layer is obsolete.
    fn pass_done(&mut self, _units: Range<u64>, _count: &BigUint) -> Result<(), Stopped> {
        Ok(())
    }

    /// Whether to save a layer of about this size now. Asked after every step.
    fn wants_layer(&mut self, _bytes: u64) -> bool {
        false
    }

    /// Saves what `write` writes, in place of any earlier layer.
    fn save_layer(
        &mut self,
        _write: &dyn Fn(&mut dyn io::Write) -> io::Result<()>,
    ) -> Result<(), Stopped> {
        Ok(())
    }

    /// The layer that an earlier run saved, already checked for damage. Asked once, at the start.
    fn saved_layer(&mut self) -> Option<Box<dyn io::Read>> {
        None
    }

    /// Where a sweep in stages may keep its files.
    fn shelf(&self) -> Option<Arc<dyn Shelf>> {
        None
    }
}

impl Journal for () {}

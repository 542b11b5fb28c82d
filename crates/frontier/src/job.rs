//! What a count is given, and what it gives back.

use std::io;
use std::ops::Range;

use knights_board::Stopped;
use num_bigint::BigUint;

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
    /// A first rough estimate is past the time that [`crate::Plan::within`] was given.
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
    /// A stored scheme, order or layer does not belong to the problem.
    #[error("{0}")]
    Unfit(String),
}

impl From<Stopped> for Error {
    fn from(_: Stopped) -> Error {
        Error::Stopped
    }
}

/// What a count may use.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// Bytes for the whole process.
    pub memory: u64,
    /// Slices should take no longer than this, where that costs little.
    pub slice_seconds: Option<f64>,
}

/// The predicted cost of a count.
#[derive(Clone, Copy, Debug)]
pub struct Forecast {
    /// How many slices it takes to fit the limits.
    pub slices: u64,
    /// Peak bytes.
    pub memory: u64,
    /// Time on one core.
    pub cpu_seconds: f64,
    /// States in all layers together.
    pub states: f64,
}

/// A count and what it took.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    /// The number of cycles.
    pub count: BigUint,
    /// States in all layers together.
    pub states: u64,
    /// States in the largest layer.
    pub peak_states: u64,
    /// Slices finished.
    pub slices: u64,
}

impl Tally {
    pub(crate) fn note_layer(&mut self, states: u64) {
        self.states += states;
        self.peak_states = self.peak_states.max(states);
    }
}

/// Where a count saves its progress. By default nothing is saved.
pub trait Journal {
    /// A slice is finished, and any saved layer is obsolete.
    fn slice_done(&mut self, _units: Range<u64>, _count: &BigUint) -> Result<(), Stopped> {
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
}

impl Journal for () {}

/// How long work reports progress and learns that it should stop. Any thread may call it, often.
pub trait Watcher: Sync {
    /// The share of the whole work that is done, from 0 to 1.
    fn progress(&self, _done: f64) {}

    /// Something that the user should know, though the work goes on.
    fn warn(&self, _message: &str) {}

    /// How a sweep shares out its work, for a benchmark to replay on more threads than it has.
    #[doc(hidden)]
    fn schedule(&self, _event: Schedule) {}

    /// Whether to give up now.
    fn should_stop(&self) -> bool {
        false
    }

    /// [`Watcher::should_stop`], for use with `?`.
    fn check(&self) -> Result<(), Stopped> {
        if self.should_stop() { Err(Stopped) } else { Ok(()) }
    }
}

/// An event in a sweep's work. Its threads take the tasks of a batch in order, and wait for the last.
#[doc(hidden)]
#[derive(Clone, Copy, Debug)]
pub enum Schedule {
    Batch { threads: usize },
    Begun,
    Ended { task: usize },
}

/// A watcher that ignores everything and never stops the work.
#[derive(Clone, Copy, Debug, Default)]
pub struct Unwatched;

impl Watcher for Unwatched {}

/// The work ended early because its watcher asked it to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("stopped before the end")]
pub struct Stopped;

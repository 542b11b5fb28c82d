//! One measure of progress for several tasks that run side by side.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use knights_board::Watcher;

/// The furthest that each task has got, in millionths.
pub(super) struct Shares<'a> {
    watcher: &'a dyn Watcher,
    done: Vec<AtomicU64>,
}

const WHOLE: f64 = 1e6;

impl<'a> Shares<'a> {
    pub(super) fn new(tasks: usize, watcher: &'a dyn Watcher) -> Shares<'a> {
        Shares { watcher, done: (0..tasks).map(|_| AtomicU64::new(0)).collect() }
    }

    /// The watcher of one task.
    pub(super) fn of(&self, task: usize) -> impl Watcher {
        Share { all: self, task }
    }
}

struct Share<'a> {
    all: &'a Shares<'a>,
    task: usize,
}

impl Watcher for Share<'_> {
    fn progress(&self, done: f64) {
        let Shares { watcher, done: tasks } = self.all;
        tasks[self.task].fetch_max((done * WHOLE) as u64, Relaxed);
        let sum: u64 = tasks.iter().map(|task| task.load(Relaxed)).sum();
        watcher.progress(sum as f64 / WHOLE / tasks.len() as f64);
    }

    fn warn(&self, message: &str) {
        self.all.watcher.warn(message);
    }

    fn should_stop(&self) -> bool {
        self.all.watcher.should_stop()
    }
}

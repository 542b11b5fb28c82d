use knights_board::{Schedule, Watcher};

/// A watcher for a portion of the work, which reports its progress as that of the whole.
pub(crate) struct Portion<'a> {
    whole: &'a dyn Watcher,
    start: f64,
    size: f64,
}

impl<'a> Portion<'a> {
    /// For work that moves no bar, such as planning.
    pub(crate) fn none(whole: &'a dyn Watcher) -> Portion<'a> {
        Portion { whole, start: 0.0, size: 0.0 }
    }

    /// Moves on to the next portion: `cost` out of `total`.
    pub(crate) fn next(&mut self, cost: f64, total: f64) -> &Portion<'a> {
        self.start += self.size;
        self.size = Some(cost / total).filter(|size| size.is_finite()).unwrap_or(0.0);
        self
    }
}

impl Watcher for Portion<'_> {
    fn progress(&self, done: f64) {
        if self.size > 0.0 && done.is_finite() {
            self.whole.progress((self.start + self.size * done).min(1.0));
        }
    }

    fn warn(&self, message: &str) {
        self.whole.warn(message);
    }

    fn schedule(&self, event: Schedule) {
        self.whole.schedule(event);
    }

    fn should_stop(&self) -> bool {
        self.whole.should_stop()
    }
}

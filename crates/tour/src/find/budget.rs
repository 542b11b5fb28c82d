use knights_board::Watcher;

use crate::Unsettled;

/// The watcher may read a clock, so it is asked only this often.
const STEPS_BETWEEN_CHECKS: u64 = 4096;

/// Counts search steps. Strategies take turns by steps and not by a clock, so results repeat.
pub(super) struct Budget<'w> {
    pub(super) watcher: &'w dyn Watcher,
    spent: u64,
    limit: u64,
    next_check: u64,
}

impl<'w> Budget<'w> {
    pub(super) fn new(limit: Option<u64>, watcher: &'w dyn Watcher) -> Budget<'w> {
        let limit = limit.unwrap_or(u64::MAX);
        Budget { watcher, spent: 0, limit, next_check: STEPS_BETWEEN_CHECKS }
    }

    pub(super) fn spent(&self) -> u64 {
        self.spent
    }

    #[inline]
    pub(super) fn spend(&mut self, steps: usize) -> Result<(), Unsettled> {
        self.spent = self.spent.saturating_add(steps as u64);
        if self.spent >= self.next_check {
            self.watcher.check().map_err(|_| Unsettled::Stopped)?;
            self.next_check = self.spent.saturating_add(STEPS_BETWEEN_CHECKS);
        }
        if self.spent > self.limit { Err(Unsettled::Spent) } else { Ok(()) }
    }

    /// Asks the watcher between two passes over a graph, unless so small a pass takes no time.
    pub(super) fn pause(&self, vertices: usize) -> Result<(), Unsettled> {
        let is_large = vertices as u64 > STEPS_BETWEEN_CHECKS;
        if is_large && self.watcher.should_stop() { Err(Unsettled::Stopped) } else { Ok(()) }
    }

    /// Gives `work` a share of the steps; `None` if that was not enough.
    pub(super) fn within<T>(
        &mut self,
        steps: u64,
        work: impl FnOnce(&mut Budget<'w>) -> Result<T, Unsettled>,
    ) -> Result<Option<T>, Unsettled> {
        let limit = self.limit;
        self.limit = limit.min(self.spent.saturating_add(steps));
        let result = work(self);
        self.limit = limit;
        match result {
            Err(Unsettled::Spent) if self.spent <= limit => Ok(None),
            _ => result.map(Some),
        }
    }
}

//! How long a player is kept waiting.

use knights_board::{Instant, Watcher};

/// Stops work after some seconds.
pub(crate) struct Patience {
    started: Instant,
    seconds: f64,
}

impl Patience {
    pub(crate) fn new(seconds: f64) -> Patience {
        Patience { started: Instant::now(), seconds }
    }
}

impl Watcher for Patience {
    fn should_stop(&self) -> bool {
        self.started.elapsed().as_secs_f64() > self.seconds
    }
}

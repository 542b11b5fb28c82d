//! A request to stop loses no finished step.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use knights_board::{Unwatched, Watcher};
use knights_census::{Census, Engine, Error, Kind};

use crate::{by, knight};

/// Asks for a stop, in the middle of a step, after so many reports of progress.
struct StopAt(u64, AtomicU64);

impl Watcher for StopAt {
    fn progress(&self, _: f64) {
        self.1.fetch_add(1, Relaxed);
    }

    fn should_stop(&self) -> bool {
        self.1.load(Relaxed) >= self.0
    }
}

#[test]
fn the_layer_in_hand_is_saved() {
    let question = knight("3x100", Kind::Closed);
    let mut options = by(Engine::Frontier);
    let never = StopAt(u64::MAX, 0.into());
    let whole = Census::new(&options, &never).count(&question).unwrap();
    let folder = tempfile::tempdir().unwrap();
    options.checkpoint = Some(folder.path().to_owned());
    let late = StopAt(never.1.into_inner() * 7 / 10, 0.into());
    let stopped = Census::new(&options, &late).count(&question);
    assert_eq!(stopped.unwrap_err(), Error::Stopped);
    let resumed = Census::new(&options, &Unwatched).count(&question).unwrap();
    assert_eq!(resumed.count, whole.count);
    assert!(2 * resumed.receipt.states < whole.receipt.states, "{resumed:?}");
}

//! A request to stop loses no finished step.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use knights_board::{Unwatched, Watcher};
use knights_census::{Census, Engine, Error, Kind};

use crate::{by, knight};

/// Asks for a stop, in the middle of a step, once a share of the work is done.
struct StopAt(f64, AtomicBool);

impl Watcher for StopAt {
    fn progress(&self, done: f64) {
        self.1.fetch_or(done >= self.0, Relaxed);
    }

    fn should_stop(&self) -> bool {
        self.1.load(Relaxed)
    }
}

#[test]
fn the_layer_in_hand_is_saved() {
    let question = knight("3x100", Kind::Closed);
    let mut options = by(Engine::Frontier);
    let whole = Census::new(&options, &Unwatched).count(&question).unwrap();
    let folder = tempfile::tempdir().unwrap();
    options.checkpoint = Some(folder.path().to_owned());
    let stopped = Census::new(&options, &StopAt(0.7, false.into())).count(&question);
    assert_eq!(stopped.unwrap_err(), Error::Stopped);
    let resumed = Census::new(&options, &Unwatched).count(&question).unwrap();
    assert_eq!(resumed.count, whole.count);
    assert!(2 * resumed.receipt.states < whole.receipt.states, "{resumed:?}");
}

//! Stops during the set-up of large boards.

use std::sync::atomic::{AtomicUsize, Ordering};

use knights_board::Watcher;
use knights_tour::{Request, Unsettled, Walk};

#[test]
fn a_stop_is_heard_before_the_graph_is_built() {
    struct Impatient(AtomicUsize);
    impl Watcher for Impatient {
        fn should_stop(&self) -> bool {
            self.0.fetch_add(1, Ordering::Relaxed);
            true
        }
    }
    // Once built, this graph shows at a glance that it has no tour.
    let request = Request::new(&"300".parse().unwrap(), &"camel".parse().unwrap());
    let watcher = Impatient(AtomicUsize::new(0));
    assert_eq!(request.exists(&watcher), Unsettled::Stopped.into());
    assert_eq!(Walk::new(&request, &watcher).err(), Some(Unsettled::Stopped));
    assert_eq!(watcher.0.into_inner(), 2);
}

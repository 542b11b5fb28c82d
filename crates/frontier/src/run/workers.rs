//! Shares a list of tasks among the threads, in order. All parallel counting goes through here.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use knights_board::{Schedule, Watcher};
use rayon::prelude::*;

use crate::Error;

/// One working space for each worker.
pub(crate) fn spaces<Space: Default>(workers: usize) -> Vec<Space> {
    (0..workers).map(|_| Space::default()).collect()
}

/// The results of `work` on every task. Rayon's own splitting would start in the middle of the list
/// too; taking tasks strictly in turn lets a sweep free its source from front to back.
pub(crate) fn run_in_order<Task: Send, Space: Send, Done: Send>(
    tasks: Vec<Task>,
    spaces: &mut [Space],
    watcher: &dyn Watcher,
    work: impl Fn(&mut Space, Task) -> Result<Done, Error> + Sync,
) -> Result<Vec<Done>, Error> {
    watcher.check()?;
    if tasks.len() <= 1 {
        return tasks.into_iter().map(|task| work(&mut spaces[0], task)).collect();
    }
    watcher.schedule(Schedule::Batch { threads: spaces.len() });
    let (queue, failed) = (Mutex::new(tasks.into_iter().enumerate()), AtomicBool::new(false));
    let next = || queue.lock().ok().filter(|_| !failed.load(Ordering::Relaxed))?.next();
    let work_through = |space: &mut Space| -> Result<Vec<_>, Error> {
        let results = std::iter::from_fn(next).map(|(task, input)| {
            watcher.check()?;
            watcher.schedule(Schedule::Begun);
            let done = work(space, input)?;
            watcher.schedule(Schedule::Ended { task });
            Ok((task, done))
        });
        results.collect::<Result<_, _>>().inspect_err(|_| failed.store(true, Ordering::Relaxed))
    };
    let by_thread: Vec<_> =
        spaces.par_iter_mut().with_max_len(1).map(work_through).collect::<Result<_, _>>()?;
    let mut results: Vec<_> = by_thread.into_iter().flatten().collect();
    results.sort_unstable_by_key(|&(at, _)| at);
    Ok(results.into_iter().map(|(_, done)| done).collect())
}

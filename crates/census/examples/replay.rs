//! Tells how much faster a count of open tours would be on more cores than this machine has.
//!
//! The count runs on that many threads, and the processor time of each task is recorded. Then each
//! batch of tasks is dealt, in its order, to the thread that is free first. Between batches the real
//! clock counts, so planning gains nothing. The replay knows nothing of memory bandwidth or caches.
//!
//! Usage: `replay BOARD THREADS GIB`. It prints a row of `cargo xtask bench --replay`'s table.

#![expect(clippy::print_stdout, reason = "the row is its result")]

use std::cell::Cell;
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::error::Error;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use cpu_time::ThreadTime;
use knights_board::{Piece, Schedule, Watcher};
use knights_census::{Census, Options, Question};

struct Batch {
    threads: usize,
    /// Each task's place in the order, and its time.
    tasks: Vec<(usize, Duration)>,
}

impl Batch {
    fn makespan(mut self) -> Duration {
        self.tasks.sort_unstable();
        let mut free_at = BinaryHeap::from(vec![Reverse(Duration::ZERO); self.threads]);
        for (_, time) in self.tasks {
            free_at.peek_mut().expect("a batch has a thread").0 += time;
        }
        free_at.into_iter().map(|Reverse(end)| end).max().unwrap_or_default()
    }
}

struct Recording {
    batches: Vec<Batch>,
    /// When the last task ended, and the time between batches until then.
    last_end: Instant,
    serial: Duration,
}

struct Recorder(Mutex<Recording>);

impl Watcher for Recorder {
    fn schedule(&self, event: Schedule) {
        thread_local!(static BEGUN: Cell<Duration> = const { Cell::new(Duration::ZERO) });
        let now = ThreadTime::now().as_duration();
        let Recording { batches, last_end, serial } = &mut *self.0.lock().unwrap();
        match event {
            Schedule::Batch { threads } => {
                *serial += last_end.elapsed();
                batches.push(Batch { threads, tasks: Vec::new() });
            }
            Schedule::Begun => BEGUN.set(now),
            Schedule::Ended { task } => {
                batches.last_mut().expect("a batch began").tasks.push((task, now - BEGUN.get()));
                *last_end = Instant::now();
            }
        }
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let arguments = Vec::from_iter(std::env::args().skip(1));
    let [board, threads, gib] = &arguments[..] else { Err("usage: replay BOARD THREADS GIB")? };
    rayon::ThreadPoolBuilder::new().num_threads(threads.parse()?).build_global()?;
    let (scratch, mut options) = (tempfile::tempdir()?, Options::default());
    options.memory = Some(gib.parse::<u64>()? << 30);
    options.scratch = Some(scratch.path().to_owned());

    let recording =
        Recording { batches: Vec::new(), last_end: Instant::now(), serial: Duration::ZERO };
    let recorder = Recorder(recording.into());
    let question = Question::new(board.parse()?, Piece::knight());
    let count = Census::new(&options, &recorder).count(&question)?.count;
    let Recording { batches, last_end, serial } = recorder.0.into_inner()?;
    let serial = serial + last_end.elapsed();
    let shared: Duration = batches.iter().flat_map(|it| &it.tasks).map(|&(_, time)| time).sum();
    let all = serial + shared;
    let wall = serial + batches.into_iter().map(Batch::makespan).sum::<Duration>();
    let speed_up = all.div_duration_f64(wall);
    println!(
        "| {board} | {threads} | {count} | {all:.1?} | {serial:.2?} | {wall:.2?} | {speed_up:.1} |"
    );
    Ok(())
}

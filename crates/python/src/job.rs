//! Runs a task on threads of its own, and carries its messages to whoever polls.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::mpsc::{Receiver, RecvTimeoutError, SyncSender, sync_channel};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};
use std::{io, mem, process, thread};

use knights_board::{Stopped, Watcher, printable};
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::fault::{Fault, Outcome};
use crate::keywords::Keywords;
use crate::value::Value;

/// How many results a task may be ahead of its reader.
const LEAD: usize = 64;
const MAX_THREADS: usize = 1024;
/// As much as a program's main thread has.
const STACK_BYTES: usize = 8 << 20;

/// The pool of the last job that ended, since starting threads costs more than a small count. No two
/// jobs share a pool: one that waits for its reader would hold up the other.
static IDLE: Mutex<Option<Pool>> = Mutex::new(None);

struct Pool {
    process: u32,
    wanted: Option<usize>,
    threads: ThreadPool,
}

impl Pool {
    fn take(wanted: Option<usize>) -> Outcome<Pool> {
        let process = process::id();
        match IDLE.try_lock().ok().and_then(|mut idle| idle.take()) {
            // After a fork its threads exist only in the parent.
            Some(pool) if pool.process != process => mem::forget(pool),
            Some(pool) if pool.wanted == wanted => return Ok(pool),
            _ => {}
        }
        let builder = ThreadPoolBuilder::new().num_threads(wanted.unwrap_or(0));
        let threads = builder.stack_size(STACK_BYTES).build();
        let threads = threads.map_err(|error| Fault::system(format!("threads: {error}")))?;
        Ok(Pool { process, wanted, threads })
    }

    fn give_back(self) {
        if let Ok(mut idle) = IDLE.try_lock() {
            *idle = Some(self);
        }
    }
}

pub(crate) type Routine = fn(&Keywords, &Running) -> Outcome;

#[derive(Default)]
struct Shared {
    stop: AtomicBool,
    /// The bits of a float.
    done: AtomicU64,
}

/// The reader's end of a job. A message is a kind, `result`, `warning` or `fault`, and a value.
pub(crate) struct Job {
    shared: Arc<Shared>,
    messages: Mutex<Receiver<Value>>,
    process: u32,
}

impl Job {
    pub(crate) fn start(task: Routine, keywords: Keywords) -> io::Result<Job> {
        let (sender, messages) = sync_channel(LEAD);
        let shared = Arc::<Shared>::default();
        let mut work = Running { shared: shared.clone(), sender, deadline: None };
        thread::Builder::new().spawn(move || {
            let outcome = catch_unwind(AssertUnwindSafe(|| work.run(task, &keywords)));
            if let Err(fault) = outcome.unwrap_or_else(|panic| Err(Fault::of_panic(&*panic))) {
                work.post("fault", fault.into()).ok();
            }
        })?;
        Ok(Job { shared, messages: Mutex::new(messages), process: process::id() })
    }

    /// The messages so far, or the first to come in this time; `None` once the job has ended.
    pub(crate) fn wait(&self, patience: Duration) -> Option<Vec<Value>> {
        let messages = self.messages.lock().ok()?;
        match messages.recv_timeout(patience) {
            Ok(first) => Some([first].into_iter().chain(messages.try_iter().take(LEAD)).collect()),
            Err(RecvTimeoutError::Timeout) => Some(Vec::new()),
            Err(RecvTimeoutError::Disconnected) => None,
        }
    }

    pub(crate) fn done(&self) -> f64 {
        f64::from_bits(self.shared.done.load(Ordering::Relaxed))
    }

    pub(crate) fn stop(&self) {
        self.shared.stop.store(true, Ordering::Relaxed);
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        self.stop();
        // After a fork, a thread that exists only in the parent may hold the channel's lock.
        if self.process != process::id() {
            mem::forget(mem::replace(&mut self.messages, Mutex::new(sync_channel(0).1)));
        }
    }
}

/// The task's end of a job.
pub(crate) struct Running {
    shared: Arc<Shared>,
    sender: SyncSender<Value>,
    deadline: Option<Instant>,
}

impl Running {
    fn run(&mut self, task: Routine, keywords: &Keywords) -> Outcome {
        let limit = keywords.seconds("time_limit")?;
        self.deadline = limit.and_then(|limit| Instant::now().checked_add(limit));
        let threads = keywords.get("threads")?;
        if threads.is_some_and(|threads| !(1..=MAX_THREADS).contains(&threads)) {
            return Err(Fault::invalid(format!("threads: give a number from 1 to {MAX_THREADS}")));
        }
        let pool = Pool::take(threads)?;
        let work = &*self;
        let outcome = pool.threads.install(|| task(keywords, work));
        pool.give_back();
        outcome
    }

    /// Hands over a result, and waits if the reader is far behind.
    pub(crate) fn send(&self, result: impl Into<Value>) -> Result<(), Stopped> {
        self.post("result", result.into())
    }

    /// Hands over the last result.
    pub(crate) fn answer(&self, result: impl Into<Value>) -> Outcome {
        Ok(self.send(result)?)
    }

    fn post(&self, kind: &str, value: Value) -> Result<(), Stopped> {
        self.sender.send(Value::List(vec![kind.into(), value])).map_err(|_| Stopped)
    }
}

impl Watcher for Running {
    fn progress(&self, done: f64) {
        self.shared.done.store(done.to_bits(), Ordering::Relaxed);
    }

    fn warn(&self, message: &str) {
        self.post("warning", printable(message).as_ref().into()).ok();
    }

    fn should_stop(&self) -> bool {
        self.shared.stop.load(Ordering::Relaxed)
            || self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }
}

//! The watcher that commands hand to the libraries: a progress bar, a time limit and signals.

use std::io::{self, IsTerminal};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::{Duration, Instant};

use indicatif::{HumanDuration, ProgressBar, ProgressStyle};
use knights_board::Watcher;
use signal_hook::consts::{SIGINT, SIGTERM};

use super::messages;
use crate::failure::Failure;

/// Work shorter than this shows no bar.
const PATIENCE: Duration = Duration::from_secs(1);
const BAR_LENGTH: u64 = 1000;
/// A fall in progress of more than this means new work, such as the next row of a table.
const SETBACK: f64 = 0.25;

pub(crate) struct Progress {
    started: Instant,
    limit: Option<Duration>,
    visible: bool,
    bar: OnceLock<ProgressBar>,
    pace: Mutex<Option<Pace>>,
    signalled: Arc<AtomicBool>,
    /// Whether work that might be saved has begun.
    begun: Arc<AtomicBool>,
}

/// What the time left is judged by.
#[derive(Clone, Copy)]
struct Pace {
    /// When progress was first reported, and how much: a resumed run does not start from nothing.
    since: Instant,
    done_then: f64,
    done_now: f64,
}

impl Progress {
    pub(crate) fn new(quiet: bool) -> Progress {
        Progress {
            started: Instant::now(),
            limit: None,
            visible: !quiet && io::stderr().is_terminal(),
            bar: OnceLock::new(),
            pace: Mutex::new(None),
            signalled: Arc::default(),
            begun: Arc::default(),
        }
    }

    pub(crate) fn with_time_limit(mut self, limit: Duration) -> Progress {
        self.limit = Some(limit);
        self
    }

    /// Turns SIGINT and SIGTERM into a request to stop. A later signal ends the program at once.
    pub(crate) fn catching_signals(self) -> Progress {
        for signal in [SIGINT, SIGTERM] {
            // Where registering fails the signal keeps its default, which also ends the run.
            signal_hook::flag::register(signal, self.signalled.clone()).ok();
        }
        #[cfg(unix)]
        exit_on_insistence(self.begun.clone());
        self
    }

    pub(crate) fn interrupted(&self) -> bool {
        self.signalled.load(Ordering::Relaxed)
    }

    /// An interruption with how far the work had come; any other failure as it is.
    pub(crate) fn explain(&self, failure: Failure) -> Failure {
        match (failure, self.pace.lock().ok().and_then(|pace| *pace)) {
            (Failure::Interrupted(message), Some(Pace { done_now, .. })) => Failure::Interrupted(
                format!("{message} (about {:.0}% was done)", (100.0 * done_now).floor()),
            ),
            (failure, _) => failure,
        }
    }

    /// Runs `print` with the bar out of its way.
    pub(crate) fn suspend<T>(&self, print: impl FnOnce() -> T) -> T {
        match self.bar.get() {
            Some(bar) => bar.suspend(print),
            None => print(),
        }
    }
}

/// Tools such as `timeout` send each signal twice in a moment, which is no reason to lose work.
/// Set-up has nothing to lose, so it is cut short if it does not hear the first signal soon.
#[cfg(unix)]
fn exit_on_insistence(begun: Arc<AtomicBool>) {
    use signal_hook::{iterator::Signals, low_level::exit};

    let Ok(mut signals) = Signals::new([SIGINT, SIGTERM]) else { return };
    let listen = move || {
        let mut first = None;
        for _ in signals.forever() {
            if first.get_or_insert_with(Instant::now).elapsed() > PATIENCE / 2 {
                exit(130);
            }
            if !begun.load(Ordering::Relaxed) {
                std::thread::sleep(PATIENCE / 4);
                if !begun.load(Ordering::Relaxed) {
                    messages::error("interrupted");
                    exit(130);
                }
            }
        }
    };
    std::thread::Builder::new().spawn(listen).ok();
}

impl Watcher for Progress {
    fn progress(&self, done: f64) {
        self.begun.store(true, Ordering::Relaxed);
        if done == 0.0 {
            return;
        }
        // A thread that finds another reporting has nothing to add.
        let Ok(mut pace) = self.pace.try_lock() else { return };
        let fresh = Pace { since: Instant::now(), done_then: done, done_now: done };
        let going_on = pace.filter(|pace| done > pace.done_now - SETBACK);
        let pace = pace.insert(going_on.unwrap_or(fresh));
        pace.done_now = pace.done_now.max(done);
        let Pace { since, done_then, done_now: done } = *pace;
        if !self.visible || self.started.elapsed() < PATIENCE {
            return;
        }
        let bar = self.bar.get_or_init(|| {
            let style = ProgressStyle::with_template("{bar:40} {percent:>3}%  {elapsed}{msg}");
            let bar =
                ProgressBar::new(BAR_LENGTH).with_style(style.expect("the template is valid"));
            bar.enable_steady_tick(PATIENCE / 2);
            bar.with_elapsed(self.started.elapsed())
        });
        let left = since.elapsed().as_secs_f64() * (1.0 - done) / (done - done_then);
        if let Ok(left) = Duration::try_from_secs_f64(left) {
            bar.set_message(format!(", about {} left", HumanDuration(left)));
        }
        bar.set_position((done * BAR_LENGTH as f64) as u64);
    }

    fn warn(&self, message: &str) {
        self.suspend(|| messages::warning(message));
    }

    fn should_stop(&self) -> bool {
        self.interrupted() || self.limit.is_some_and(|limit| self.started.elapsed() >= limit)
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if let Some(bar) = self.bar.get() {
            bar.finish_and_clear();
        }
    }
}

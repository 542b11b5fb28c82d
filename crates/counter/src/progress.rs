//! The watcher that commands hand to the libraries: a progress bar, a time limit and signals.

use std::io::{self, IsTerminal, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use indicatif::{HumanDuration, ProgressBar, ProgressStyle};
use knights_board::Watcher;
use signal_hook::consts::{SIGINT, SIGTERM};

/// Work shorter than this shows no bar.
const PATIENCE: Duration = Duration::from_secs(1);
const BAR_LENGTH: u64 = 1000;

pub(crate) struct Progress {
    started: Instant,
    limit: Option<Duration>,
    visible: bool,
    bar: OnceLock<ProgressBar>,
    /// When progress was first reported, and how much: a resumed run does not start from nothing.
    first_report: OnceLock<(Instant, f64)>,
    signalled: Arc<AtomicBool>,
}

impl Progress {
    pub(crate) fn new(quiet: bool) -> Progress {
        Progress {
            started: Instant::now(),
            limit: None,
            visible: !quiet && io::stderr().is_terminal(),
            bar: OnceLock::new(),
            first_report: OnceLock::new(),
            signalled: Arc::default(),
        }
    }

    pub(crate) fn with_time_limit(mut self, limit: Duration) -> Progress {
        self.limit = Some(limit);
        self
    }

    /// Turns SIGINT and SIGTERM into a request to stop. A second signal ends the program at once.
    pub(crate) fn catching_signals(self) -> Progress {
        for signal in [SIGINT, SIGTERM] {
            // Where registering fails the signal keeps its default, which also ends the run.
            signal_hook::flag::register_conditional_shutdown(signal, 130, self.signalled.clone())
                .ok();
            signal_hook::flag::register(signal, self.signalled.clone()).ok();
        }
        self
    }

    pub(crate) fn interrupted(&self) -> bool {
        self.signalled.load(Ordering::Relaxed)
    }

    /// Runs `print` with the bar out of its way.
    pub(crate) fn suspend<T>(&self, print: impl FnOnce() -> T) -> T {
        match self.bar.get() {
            Some(bar) => bar.suspend(print),
            None => print(),
        }
    }
}

impl Watcher for Progress {
    fn progress(&self, done: f64) {
        if !self.visible {
            return;
        }
        let &(since, done_then) = self.first_report.get_or_init(|| (Instant::now(), done));
        if self.started.elapsed() < PATIENCE {
            return;
        }
        let bar = self.bar.get_or_init(|| {
            let style = ProgressStyle::with_template("{bar:40} {percent:>3}%  {elapsed}{msg}");
            ProgressBar::new(BAR_LENGTH).with_style(style.expect("the template is valid"))
        });
        let left = since.elapsed().as_secs_f64() * (1.0 - done) / (done - done_then);
        if let Ok(left) = Duration::try_from_secs_f64(left) {
            bar.set_message(format!(", about {} left", HumanDuration(left)));
        }
        bar.set_position((done * BAR_LENGTH as f64) as u64);
    }

    fn warn(&self, message: &str) {
        self.suspend(|| writeln!(io::stderr(), "warning: {message}").ok());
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

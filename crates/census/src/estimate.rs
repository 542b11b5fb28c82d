//! Estimates of counts that are out of exact reach.

mod interval;

use std::f64::consts::{LN_2, LN_10};
use std::ops::Range;
use std::time::Duration;

use knights_board::{Instant, Stopped, Watcher};
use rayon::prelude::*;

use crate::engines::{numberings, path_sampler};
use crate::reduce::Sieve;
use crate::{Cause, Census, Error, Question};
use interval::{Batch, Interval, log_mean};

const MOST_SQUARES: usize = 4096;
const FEWEST_SAMPLES: u64 = 100;

/// How much sampling to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Effort {
    /// This many random paths, at least 100.
    Samples(u64),
    /// As many as fit in this time. Asking for that many samples repeats the result.
    Time(Duration),
}

/// An unbiased estimate of a count. Counts outgrow floats, so it holds their logarithms to base 10;
/// that of 0 is minus infinity.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Estimate {
    /// The estimate.
    pub log10: f64,
    /// The lower end of a 95% confidence interval.
    pub log10_low: f64,
    /// The upper end of that interval.
    pub log10_high: f64,
    /// False if so few samples carry the estimate that the interval may be too low.
    pub reliable: bool,
    /// The number of random paths tried.
    pub samples: u64,
    /// Why the figure is exact, if it needed no sampling.
    pub reason: Option<String>,
}

impl Estimate {
    fn exact(count: u8, reason: String) -> Estimate {
        let (log10, reason) = (f64::from(count).log10(), Some(reason));
        Estimate { log10, log10_low: log10, log10_high: log10, reliable: true, samples: 0, reason }
    }
}

impl Census<'_> {
    /// Estimates a count by sampling, on rayon's current pool. With [`Effort::Samples`] the result
    /// depends on the seed and not on the threads. The board may have up to 4,096 squares.
    ///
    /// ```
    /// use knights_board::{Piece, Unwatched};
    /// use knights_census::{Census, Effort, Options, Question};
    ///
    /// let question = Question::new("5x5".parse()?, Piece::knight());
    /// let options = Options::default();
    /// let estimate = Census::new(&options, &Unwatched).estimate(&question, Effort::Samples(20_000), 1)?;
    /// let about = 10f64.powf(estimate.log10);
    /// assert!((1600.0..1850.0).contains(&about));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn estimate(
        &self,
        question: &Question,
        effort: Effort,
        seed: u64,
    ) -> Result<Estimate, Error> {
        let started = Instant::now();
        check_request(question, effort)?;
        let question = question.on_graph(MOST_SQUARES)?;
        if let Some(reason) = question.obstacle() {
            return Ok(Estimate::exact(0, reason));
        }
        let squares = question.vertices();
        if squares == 1 {
            return Ok(Estimate::exact(1, "a single square is a tour by itself".to_owned()));
        }
        // Past this size a group gains little more, or no longer fits the cache.
        let group_size = (16 * squares as u64).max(1024).min((1 << 23) / squares as u64);
        let survey = |group_size, sampler: Estimator| {
            Survey { sampler, group_size, effort, started, watcher: self.watcher }.batches()
        };
        let batches = if question.is_plain() {
            let sampler = path_sampler(&question);
            if sampler.is_hopeless() {
                let reason = "the forced moves and ends cannot all be met";
                return Ok(Estimate::exact(0, reason.to_owned()));
            }
            survey(group_size, &|size, group, it| sampler.log_estimate(size, seed, group, it))?
        } else {
            let sieve = Sieve::new(&question)?;
            let (search, share) = (numberings(&sieve), |path: &[usize]| sieve.share(path));
            // Each of these paths holds all the edges too.
            let fitting = (1 << 22) / (8 * squares + question.graph.edges().len()) as u64;
            survey(group_size.min(fitting).max(1), &|size, group, watcher| {
                search.log_estimate(size, (seed, group), &share, watcher)
            })?
        };
        let samples = batches.iter().map(|batch| batch.samples).sum();
        let Some(Interval { log_mean, low, high, reliable }) = Interval::new(&batches) else {
            return Err(Cause::NoTourReached { samples }.into());
        };
        let either_way = question.is_plain() && question.is_directed() && question.is_reversible();
        let log10 = (log_mean + if either_way { LN_2 } else { 0.0 }) / LN_10;
        let [log10_low, log10_high] = [low, high].map(|share| log10 + share.log10());
        Ok(Estimate { log10, log10_low, log10_high, reliable, samples, reason: None })
    }
}

fn check_request(question: &Question, effort: Effort) -> Result<(), Error> {
    if question.by_start || question.breakdown.is_some() || question.modulus.is_some() {
        return Err(Error::Invalid("an estimate has no breakdown and no residue".to_owned()));
    }
    if let Effort::Samples(few @ ..FEWEST_SAMPLES) = effort {
        let problem = format!("an interval needs at least {FEWEST_SAMPLES} samples, not {few}");
        return Err(Error::Invalid(problem));
    }
    Ok(())
}

/// The logarithm of one unbiased estimate, from the group of this size that has this number.
type Estimator<'a> = &'a (dyn Fn(usize, u64, &dyn Watcher) -> Result<f64, Stopped> + Sync);

struct Survey<'a> {
    sampler: Estimator<'a>,
    group_size: u64,
    effort: Effort,
    started: Instant,
    watcher: &'a dyn Watcher,
}

impl Watcher for Survey<'_> {
    fn should_stop(&self) -> bool {
        let late = matches!(self.effort, Effort::Time(time) if self.started.elapsed() >= time);
        late || self.watcher.should_stop()
    }
}

impl Survey<'_> {
    /// The samples of each batch. Batches grow with the work done and not with the work planned, so
    /// a run cut short by the clock equals a shorter run, and has enough of them for an interval.
    fn schedule(&self) -> impl Iterator<Item = Range<u64>> + Send {
        let total = if let Effort::Samples(total) = self.effort { total } else { u64::MAX };
        let (mut done, group_size) = (0u64, self.group_size);
        std::iter::from_fn(move || {
            let size = (done / 48).clamp(4, group_size) * (1 + done / group_size / 1024);
            let batch = done..total.min(done.saturating_add(size));
            done = batch.end;
            (!batch.is_empty()).then_some(batch)
        })
    }

    fn batches(&self) -> Result<Vec<Batch>, Stopped> {
        let is_due = |samples: &Range<u64>| samples.start < FEWEST_SAMPLES || !self.should_stop();
        let run = |samples: Range<u64>| (samples.start, self.batch(samples).ok());
        let mut batches: Vec<_> =
            self.schedule().take_while(is_due).par_bridge().map(run).collect();
        self.watcher.check()?;
        batches.sort_by_key(|&(first, _)| first);
        Ok(batches.into_iter().map_while(|(_, batch)| batch).collect())
    }

    fn batch(&self, samples: Range<u64>) -> Result<Batch, Stopped> {
        let watcher = if samples.start < FEWEST_SAMPLES { self.watcher } else { self };
        let group = |first: u64| {
            let size = self.group_size.min(samples.end - first);
            let log_estimate = (self.sampler)(size as usize, first, watcher)?;
            Ok(Batch { samples: size, log_estimate })
        };
        let firsts = samples.clone().step_by(self.group_size as usize);
        let groups: Vec<Batch> = firsts.map(group).collect::<Result<_, Stopped>>()?;
        self.watcher.progress(match self.effort {
            Effort::Samples(total) => samples.end as f64 / total as f64,
            Effort::Time(time) => self.started.elapsed().div_duration_f64(time).min(1.0),
        });
        Ok(Batch { samples: samples.end - samples.start, log_estimate: log_mean(&groups) })
    }
}

//! Runs a course in stages; `plan/layout.rs` says what they are.
//!
//! Work is done on demand: a result needs its stage, and a stage needs the stages that feed it. That
//! one rule also resumes a checkpoint and repairs damage. A bin that finds its input damaged has the
//! input's maker struck from the ledger, and if the maker's own input is gone by then, so on back.
//!
//! When the account is full, layers spill to the shelf. When that is full too, fewer threads work, and
//! at last the slice is split.

mod bins;
#[cfg(test)]
mod drawer;
mod fetched;
mod fragment;
mod ledger;
mod outboxes;
mod parts;
mod stock;
#[cfg(test)]
mod tests;
mod work;
mod worker;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use num_bigint::BigUint;

use crate::plan::course::{Aim, Course};
use crate::plan::layout::Layout;
use crate::plan::staging::{Load, most_threads, threads_within};
use crate::run::account::Account;
use crate::run::executor::{Executor, Results};
use crate::run::saved::files::{Kind, layout_id, layout_numbers};
use crate::{Error, Tally};
use ledger::{Bin, Ledger};
use stock::Stock;
use work::Work;
use worker::Worker;

/// A stage whose input is damaged this often is given up.
const MOST_REPAIRS: u8 = 4;

impl Executor<'_> {
    /// `stored` names the layout's files, if it has any yet.
    pub(super) fn in_stages(
        &self,
        layout: Layout,
        stored: Option<u32>,
        is_durable: bool,
        tally: &mut Tally,
        results: Results,
    ) -> Result<(), Error> {
        let mut run = Run::new(
            *self,
            layout,
            stored,
            if is_durable { Saves::Slices } else { Saves::Nothing },
        )?;
        (0..run.layout.stages.len()).try_for_each(|stage| run.check_parts(stage))?;
        tally.resumed |= !run.ledger().is_empty();
        let mut wanted = run.layout.results(self.course).into_iter().enumerate();
        let outcome = wanted.try_for_each(|(place, stage)| results(place, run.result(stage)?));
        run.add_to(tally);
        if outcome.is_ok() {
            tally.slices += run.layout.slices();
        }
        if let Some(files) = self.files.filter(|_| !is_durable) {
            files.clear();
        }
        outcome
    }
}

/// What a run saves as it goes.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Saves {
    Nothing,
    /// Of a slice only what waits for its rounds, and of any other stage everything.
    Slices,
    /// Everything, for other processes to go on with.
    Parts,
}

struct Run<'a> {
    executor: Executor<'a>,
    layout: Arc<Layout>,
    saves: Saves,
    ledger: Mutex<Ledger<'a>>,
    stock: Stock<'a>,
    /// They keep their buffers from stage to stage.
    workers: Vec<Worker>,
    most_threads: usize,
    /// For each stage as first laid out, the predicted share of the time before it; last, 1.
    progress: Vec<f64>,
    states: u64,
}

impl<'a> Run<'a> {
    fn new(
        executor: Executor<'a>,
        layout: Layout,
        stored: Option<u32>,
        saves: Saves,
    ) -> Result<Run<'a>, Error> {
        let Executor { course, limits, files, .. } = executor;
        let checkpoint = files.filter(|_| saves != Saves::Nothing);
        let id = stored.unwrap_or_else(|| layout_id(&course.aim.units, &layout.stages));
        let layout = Arc::new(layout);
        let mut ledger = Ledger::new(layout.clone(), id, checkpoint);
        let shelved = files.map(|files| ledger.load(files)).transpose()?.unwrap_or_default();
        let most_threads = most_threads(course, limits.memory);
        let account = Account::new(course.cost.account_bytes(limits.memory, most_threads));
        let stock = Stock::new(account, files, limits.disk, shelved);
        // Other parts may be writing theirs.
        if saves != Saves::Parts {
            stock.discard(|file| !ledger.is_done((file.writer, file.bin)));
        }
        let done = stock.shelved_groups().into_iter().filter(|&group| ledger.is_group_done(group));
        done.for_each(|group| stock.free(group));

        let is_one_slice = layout.slices() == 1;
        let mut progress = vec![0.0];
        for (at, stage) in layout.stages.iter().enumerate() {
            let seconds =
                || Load::of(course, stage, layout.ending(course, at), limits.memory).seconds;
            progress.push(progress[at] + if is_one_slice { seconds() } else { stage.bins.into() });
        }
        let total = progress[layout.stages.len()];
        progress.iter_mut().for_each(|before| *before /= total);
        let (ledger, workers) = (ledger.into(), Vec::new());
        let run = Run {
            executor,
            layout,
            saves,
            ledger,
            stock,
            workers,
            most_threads,
            progress,
            states: 0,
        };
        if stored.is_none() {
            run.save_layout()?;
        }
        Ok(run)
    }

    fn save_layout(&self) -> Result<(), Error> {
        let Some(files) = self.executor.files.filter(|_| self.saves != Saves::Nothing) else {
            return Ok(());
        };
        let numbers = layout_numbers(&self.executor.course.aim.units, &self.layout.stages);
        files.save(self.ledger().name(Kind::Layout), &numbers)
    }

    fn ledger(&self) -> MutexGuard<'_, Ledger<'a>> {
        self.ledger.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn add_to(&self, tally: &mut Tally) {
        tally.states += self.states;
        tally.peak_disk = tally.peak_disk.max(self.stock.peak_disk());
    }

    fn result(&mut self, wanted: usize) -> Result<BigUint, Error> {
        if let Some(sum) = self.ledger().saved_sum(wanted) {
            return Ok(sum);
        }
        // Each stage that is needed, and how often its input has failed it.
        let mut needed = vec![(wanted, 0)];
        while let Some(&(stage, repairs)) = needed.last() {
            self.check_parts(stage)?;
            let undone = self.ledger().undone(stage);
            if undone.is_empty() {
                self.ledger().forget_before(stage);
                needed.pop();
                continue;
            }
            if let Some(input) = self.ledger().unfinished_input(stage) {
                needed.push((input, 0));
                continue;
            }
            match self.work(stage, undone) {
                Ok(lacking) if lacking.is_empty() => {}
                Ok(_) if repairs == MOST_REPAIRS => {
                    return Err(Error::Shelf(
                        "the stage files keep coming back damaged".to_owned(),
                    ));
                }
                Ok(lacking) => {
                    if needed.iter().all(|&(_, repairs)| repairs == 0) {
                        self.warn_of_damage(stage);
                    }
                    lacking.iter().for_each(|&maker| self.ledger().strike(maker));
                    needed.pop();
                    needed.push((stage, repairs + 1));
                }
                Err(Error::Memory { .. } | Error::Disk { .. }) if self.split(stage)? => {
                    needed.truncate(1)
                }
                Err(error) => return Err(error),
            }
        }
        self.ledger().close(wanted)
    }

    /// Puts two slices in place of the one that has this stage, if it can.
    fn split(&mut self, stage: usize) -> Result<bool, Error> {
        let Executor { planned, course, limits, watcher, .. } = self.executor;
        let (mut stages, aim) = (self.layout.stages.clone(), &self.layout.stages[stage].aim);
        if !self.layout.is_in_slice(stage) || !self.ledger().parts.is_empty() {
            return Ok(false);
        }
        let Some(halves) = planned.halves_of(aim, limits, watcher)? else { return Ok(false) };
        let is_given_up =
            |at: usize| self.layout.is_in_slice(at) && self.layout.stages[at].aim == *aim;
        for (at, stage) in stages.iter_mut().enumerate().filter(|&(at, _)| is_given_up(at)) {
            stage.aim.positions = 0..0;
            self.ledger().strike_stage(at);
        }
        self.stock.discard(|file| is_given_up(file.writer));
        stages.extend(halves);
        let layout = Layout::new(course, &course.aim.units, stages);
        self.layout = layout.expect("two slices make up the one that they replace").into();
        self.ledger().follow(self.layout.clone());
        self.save_layout().map(|()| true)
    }

    fn warn_of_damage(&self, stage: usize) {
        let warning = format!(
            "some input of stage {stage} is damaged or missing; the work behind it will be redone"
        );
        self.executor.watcher.warn(&warning);
    }

    /// The sweep that a stage belongs to. A round joins the patterns of several slices.
    fn course_of(&self, stage: usize) -> Result<Arc<Course>, Error> {
        let (Executor { planned, course, watcher, .. }, own) =
            (self.executor, &self.layout.stages[stage]);
        let pass = own.is_round(course).then(|| Aim::pass(&own.aim.units));
        planned.course_to(pass.as_ref().unwrap_or(&own.aim), watcher)
    }

    /// Works through those of `bins` whose input is whole, and gives the makers of the input that is not.
    fn work(&mut self, stage: usize, mut bins: Vec<u32>) -> Result<Vec<Bin>, Error> {
        let (course, budget) = (&*self.course_of(stage)?, self.executor.limits.memory);
        let (own, ending) = (&self.layout.stages[stage], self.layout.ending(course, stage));
        let each = Load::of(course, own, ending, budget).light_bytes;
        let mut threads = if own.is_round(course) {
            self.most_threads
        } else {
            threads_within(course, each, budget)
        };
        let mut workers = std::mem::take(&mut self.workers);
        loop {
            workers.resize_with(threads.min(self.most_threads), Worker::default);
            let work = Work::new(self, course, stage, workers.len());
            let outcome = work.on(&bins, &mut workers);
            self.states += work.states.into_inner();
            match outcome {
                // The tiles are heavier than predicted, so fewer must be in flight.
                Err(Error::Memory { .. }) if workers.len() > 1 => threads = workers.len() / 2,
                Err(error) => return Err(error),
                Ok(lacking) => {
                    self.workers = workers;
                    return Ok(lacking);
                }
            }
            workers.clear();
            let ledger = self.ledger();
            bins.retain(|&bin| !ledger.is_done((stage, bin)));
            self.stock.discard(|file| file.writer == stage && bins.contains(&file.bin));
        }
    }
}

//! The entry point of this crate, and its plain counts.

use knights_board::{Board, Watcher};

use crate::machine::{Meter, default_memory};
use crate::model::question::check_squares;
use crate::reduce::Reduction;
use crate::schedule::Scheduler;
use crate::store::{Asked, Owner, Storage};
use crate::{Engine, Error, Options, Prediction, Question, Report, Shard, StagePart, TourGraph};

/// Answers questions under some options. Work past a limit gives [`Error::Refused`].
#[derive(Clone, Copy)]
pub struct Census<'a> {
    pub(crate) options: &'a Options,
    /// The budget, found once: asking the system takes longer than a small count.
    pub(crate) memory: u64,
    pub(crate) watcher: &'a dyn Watcher,
}

impl<'a> Census<'a> {
    /// The watcher hears of progress, and may stop the work.
    pub fn new(options: &'a Options, watcher: &'a dyn Watcher) -> Census<'a> {
        Census { options, memory: options.memory.unwrap_or_else(default_memory), watcher }
    }

    /// Refuses a board past [`Question::MAX_SQUARES`].
    pub fn check_size(board: &Board) -> Result<(), Error> {
        check_squares(board.square_count(), Question::MAX_SQUARES)
    }

    /// Counts tours exactly.
    pub fn count(&self, question: &Question) -> Result<Report, Error> {
        let meter = Meter::start();
        let tours = self.on_graph(question)?;
        let storage = self.open_storage(|| Owner::count(Asked::new(question), None), None)?;
        let scheduler = self.scheduler(None, Some(&storage));
        let mut report = scheduler.count(Reduction::new(tours))?;
        scheduler.book_parts(&mut report.receipt);
        meter.stamp(&mut report.receipt);
        Ok(report)
    }

    /// Plans a count, or one shard of it, and predicts its cost. It reads and writes no checkpoint.
    pub fn predict(&self, question: &Question, shard: Option<Shard>) -> Result<Prediction, Error> {
        self.scheduler(shard, None).predict(&Reduction::new(self.on_graph(question)?))
    }

    pub(crate) fn on_graph(&self, question: &Question) -> Result<TourGraph, Error> {
        self.scheduler(None, None).on_graph(question)
    }

    pub(crate) fn scheduler(
        &self,
        shard: Option<Shard>,
        storage: Option<&'a Storage>,
    ) -> Scheduler<'a> {
        Scheduler::new(self.options, self.memory, shard, storage, self.watcher)
    }

    pub(crate) fn open_storage(
        &self,
        owner: impl FnOnce() -> Owner,
        part: Option<StagePart>,
    ) -> Result<Storage, Error> {
        if self.options.checkpoint.is_some() && self.options.engine == Engine::Plain {
            return Err(Error::Invalid("the plain engine keeps no checkpoints".to_owned()));
        }
        Storage::open(self.options, owner, part, self.watcher)
    }
}

//! The entry point of this crate, and its plain counts.

use knights_board::{Board, Watcher};

use crate::machine::Meter;
use crate::model::question::check_squares;
use crate::reduce::Reduction;
use crate::schedule::Scheduler;
use crate::store::{Asked, Folder, Owner};
use crate::{
    Engine, Error, GraphQuestion, GraphReport, Options, Prediction, Question, Report, Shard,
};

/// Answers questions under some options. Work past a limit gives [`Error::Refused`].
#[derive(Clone, Copy)]
pub struct Census<'a> {
    pub(crate) options: &'a Options,
    pub(crate) watcher: &'a dyn Watcher,
}

impl<'a> Census<'a> {
    /// The watcher hears of progress, and may stop the work.
    pub fn new(options: &'a Options, watcher: &'a dyn Watcher) -> Census<'a> {
        Census { options, watcher }
    }

    /// Refuses a board past [`Question::MAX_SQUARES`].
    pub fn check_size(board: &Board) -> Result<(), Error> {
        check_squares(board.square_count(), Question::MAX_SQUARES)
    }

    /// Counts tours exactly.
    pub fn count(&self, question: &Question) -> Result<Report, Error> {
        let meter = Meter::start();
        let on_graph = self.on_graph(question)?;
        Ok(self.count_as(on_graph, || Asked::new(question), meter)?.on_board(question))
    }

    /// [`Census::count`] for any graph.
    pub fn count_graph(&self, question: &GraphQuestion) -> Result<GraphReport, Error> {
        let meter = Meter::start();
        self.count_as(question.checked(Question::MAX_SQUARES)?, || Asked::of_graph(question), meter)
    }

    /// Plans a count, or one shard of it, and predicts its cost. It reads and writes no checkpoint.
    pub fn predict(&self, question: &Question, shard: Option<Shard>) -> Result<Prediction, Error> {
        self.predict_graph(&self.on_graph(question)?, shard)
    }

    /// [`Census::predict`] for any graph.
    pub fn predict_graph(
        &self,
        question: &GraphQuestion,
        shard: Option<Shard>,
    ) -> Result<Prediction, Error> {
        let reduction = Reduction::new(question.checked(Question::MAX_SQUARES)?);
        self.scheduler(shard, None).predict(&reduction)
    }

    fn count_as(
        &self,
        question: GraphQuestion,
        asked: impl FnOnce() -> Asked,
        meter: Meter,
    ) -> Result<GraphReport, Error> {
        let folder = self.open_folder(|| Owner::count(asked(), None))?;
        let mut report = self.scheduler(None, folder.as_ref()).count(Reduction::new(question))?;
        meter.stamp(&mut report.receipt);
        Ok(report)
    }

    pub(crate) fn on_graph(&self, question: &Question) -> Result<GraphQuestion, Error> {
        self.scheduler(None, None).on_graph(question)
    }

    pub(crate) fn scheduler(
        &self,
        shard: Option<Shard>,
        folder: Option<&'a Folder>,
    ) -> Scheduler<'a> {
        Scheduler::new(self.options, shard, folder, self.watcher)
    }

    pub(crate) fn open_folder(
        &self,
        owner: impl FnOnce() -> Owner,
    ) -> Result<Option<Folder>, Error> {
        let Some(path) = &self.options.checkpoint else { return Ok(None) };
        if self.options.engine == Engine::Plain {
            return Err(Error::Invalid("the plain engine keeps no checkpoints".to_owned()));
        }
        Folder::open(path, owner(), self.watcher).map(Some)
    }
}

use knights_board::{Square, Stopped, Watcher};
use num_bigint::BigUint;

use crate::{Effort, Error, Estimate, Options, Prediction, Question, Receipt, Report, Shard};

/// Answers questions under some options. Work past a limit gives [`Error::Refused`].
#[derive(Clone, Copy)]
pub struct Census<'a> {
    options: &'a Options,
    watcher: &'a dyn Watcher,
}

impl<'a> Census<'a> {
    /// The watcher hears of progress, and may stop the work.
    pub fn new(options: &'a Options, watcher: &'a dyn Watcher) -> Census<'a> {
        Census { options, watcher }
    }

    /// See [`crate::count`].
    pub fn count(&self, question: &Question) -> Result<Report, Error> {
        crate::count(question, self.options, self.watcher)
    }

    /// See [`crate::predict`].
    pub fn predict(&self, question: &Question, shard: Option<Shard>) -> Result<Prediction, Error> {
        crate::predict(question, shard, self.options, self.watcher)
    }

    /// See [`crate::count_shard`].
    pub fn count_shard(&self, question: &Question, shard: Shard) -> Result<String, Error> {
        crate::count_shard(question, shard, self.options, self.watcher)
    }

    /// See [`crate::merge`].
    pub fn merge(&self, files: &[(String, String)]) -> Result<Report, Error> {
        crate::merge(files, self.watcher)
    }

    /// See [`crate::table`].
    pub fn table(
        &self,
        questions: &[Question],
        row: &mut dyn FnMut(usize, &BigUint) -> Result<(), Stopped>,
    ) -> Result<Receipt, Error> {
        crate::table(questions, self.options, self.watcher, row)
    }

    /// See [`crate::predict_table`].
    pub fn predict_table(&self, questions: &[Question]) -> Result<Prediction, Error> {
        crate::predict_table(questions, self.options, self.watcher)
    }

    /// See [`crate::sample`].
    pub fn sample(
        &self,
        question: &Question,
        how_many: usize,
        seed: u64,
    ) -> Result<Vec<Vec<Square>>, Error> {
        crate::sample(question, how_many, seed, self.options, self.watcher)
    }

    /// See [`crate::estimate`].
    pub fn estimate(
        &self,
        question: &Question,
        effort: Effort,
        seed: u64,
    ) -> Result<Estimate, Error> {
        crate::estimate(question, effort, seed, self.watcher)
    }
}

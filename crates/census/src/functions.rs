//! The methods of [`Census`] as free functions, which give a refusal as [`Error::TooLarge`].

use knights_board::{Square, Stopped, Watcher};
use num_bigint::BigUint;

use crate::{
    Census, Effort, Error, Estimate, Options, Prediction, Question, Receipt, Report, Shard,
};

/// [`Census::count`], with a refusal in words alone.
pub fn count(
    question: &Question,
    options: &Options,
    watcher: &dyn Watcher,
) -> Result<Report, Error> {
    Census::new(options, watcher).count(question).map_err(Error::in_words)
}

/// [`Census::predict`], with a refusal in words alone.
pub fn predict(
    question: &Question,
    shard: Option<Shard>,
    options: &Options,
    watcher: &dyn Watcher,
) -> Result<Prediction, Error> {
    Census::new(options, watcher).predict(question, shard).map_err(Error::in_words)
}

/// [`Census::count_shard`], with a refusal in words alone.
pub fn count_shard(
    question: &Question,
    shard: Shard,
    options: &Options,
    watcher: &dyn Watcher,
) -> Result<String, Error> {
    Census::new(options, watcher).count_shard(question, shard).map_err(Error::in_words)
}

/// [`Census::merge`], with a refusal in words alone.
pub fn merge(files: &[(String, String)], watcher: &dyn Watcher) -> Result<Report, Error> {
    Census::new(&Options::default(), watcher).merge(files).map_err(Error::in_words)
}

/// [`Census::table`], with a refusal in words alone.
pub fn table(
    questions: &[Question],
    options: &Options,
    watcher: &dyn Watcher,
    row: &mut dyn FnMut(usize, &BigUint) -> Result<(), Stopped>,
) -> Result<Receipt, Error> {
    Census::new(options, watcher).table(questions, row).map_err(Error::in_words)
}

/// [`Census::predict_table`], with a refusal in words alone.
pub fn predict_table(
    questions: &[Question],
    options: &Options,
    watcher: &dyn Watcher,
) -> Result<Prediction, Error> {
    Census::new(options, watcher).predict_table(questions).map_err(Error::in_words)
}

/// [`Census::sample`], with a refusal in words alone.
pub fn sample(
    question: &Question,
    how_many: usize,
    seed: u64,
    options: &Options,
    watcher: &dyn Watcher,
) -> Result<Vec<Vec<Square>>, Error> {
    Census::new(options, watcher).sample(question, how_many, seed).map_err(Error::in_words)
}

/// [`Census::estimate`], with a refusal in words alone.
pub fn estimate(
    question: &Question,
    effort: Effort,
    seed: u64,
    watcher: &dyn Watcher,
) -> Result<Estimate, Error> {
    Census::new(&Options::default(), watcher)
        .estimate(question, effort, seed)
        .map_err(Error::in_words)
}

//! Counts for a list of boards.

use knights_board::Stopped;
use num_bigint::BigUint;

use crate::machine::Meter;
use crate::store::Owner;
use crate::{Census, Error, PartReport, Prediction, Question, Receipt, StagePart};

impl Census<'_> {
    /// Counts each question, and hands `row` its index and count as soon as that is known, in order.
    ///
    /// Questions that differ only in a rising number of columns share one sweep. Others are counted
    /// one by one, and the limit on time applies to each.
    pub fn table(
        &self,
        questions: &[Question],
        row: &mut dyn FnMut(usize, &BigUint) -> Result<(), Stopped>,
    ) -> Result<Receipt, Error> {
        let meter = Meter::start();
        validate(questions)?;
        let storage = self.open_storage(|| Owner::table(questions), None)?;
        let scheduler = self.scheduler(None, Some(&storage));
        let mut receipt = scheduler.table(questions, &mut |index, count| Ok(row(index, count)?))?;
        scheduler.book_parts(&mut receipt);
        meter.stamp(&mut receipt);
        Ok(receipt)
    }

    /// [`Census::count_part`] for a table.
    pub fn table_part(&self, questions: &[Question], part: StagePart) -> Result<PartReport, Error> {
        let meter = Meter::start();
        validate(questions)?;
        let storage = self.open_storage(|| Owner::table(questions), Some(part))?;
        self.scheduler(None, Some(&storage)).table_part(questions, part, meter)
    }

    /// Plans a [table](Census::table) and predicts its cost. It reads and writes no checkpoint.
    pub fn predict_table(&self, questions: &[Question]) -> Result<Prediction, Error> {
        validate(questions)?;
        self.scheduler(None, None).predict_table(questions)
    }
}

fn validate(questions: &[Question]) -> Result<(), Error> {
    if questions.is_empty()
        || questions.iter().any(|question| question.by_start || question.breakdown.is_some())
    {
        return Err(Error::Invalid(
            "a table needs rows, and has no counts by start, move or ends".to_owned(),
        ));
    }
    questions.iter().try_for_each(Question::validate)
}

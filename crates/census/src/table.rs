//! Counts for a list of boards.

use knights_board::Stopped;
use num_bigint::BigUint;

use crate::machine::Meter;
use crate::model::budget::PROGRAM_BYTES;
use crate::store::{Owner, Storage};
use crate::{Cause, Census, Error, PartReport, Prediction, Question, Receipt, StagePart};

/// A checkpoint knows a question by the names of its holes, and holds a few copies of them.
const BYTES_A_STORED_HOLE: u64 = 200;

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
        let storage = self.table_storage(questions, None)?;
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
        let storage = self.table_storage(questions, Some(part))?;
        self.scheduler(None, Some(&storage)).table_part(questions, part, meter)
    }

    /// Plans a [table](Census::table) and predicts its cost. It reads and writes no checkpoint.
    pub fn predict_table(&self, questions: &[Question]) -> Result<Prediction, Error> {
        validate(questions)?;
        self.scheduler(None, None).predict_table(questions)
    }

    fn table_storage(&self, rows: &[Question], part: Option<StagePart>) -> Result<Storage, Error> {
        let holes = rows
            .iter()
            .filter_map(|row| Some(row.place.as_board()?.0.hole_count() as u64))
            .max()
            .unwrap_or(0);
        let (needed, budget) = (PROGRAM_BYTES + holes * BYTES_A_STORED_HOLE, self.memory);
        if self.options.checkpoint.is_some() && needed > budget.max(2 * PROGRAM_BYTES) {
            return Err(Cause::Memory { needed, budget, cpu_seconds: None }.into());
        }
        self.open_storage(|| Owner::table(rows), part)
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

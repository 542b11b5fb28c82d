//! Counts for many boards or graphs.

use knights_board::Stopped;
use num_bigint::BigUint;

use crate::machine::Meter;
use crate::model::budget::PROGRAM_BYTES;
use crate::store::{Owner, Storage};
use crate::{Cause, Census, Error, PartReport, Prediction, Question, Receipt, Series, StagePart};

/// A checkpoint knows a question by the names of its holes, and holds a few copies of them.
const BYTES_A_STORED_HOLE: u64 = 200;

impl Census<'_> {
    /// Counts each question, and hands `row` its index and count as soon as that is known, in order.
    ///
    /// Members of a family that differ only in a rising number of columns, rows or layers share one
    /// sweep. Others are counted one by one, and the limit on time applies to each.
    pub fn table<'s>(
        &self,
        series: impl Into<Series<'s>>,
        row: &mut dyn FnMut(usize, &BigUint) -> Result<(), Stopped>,
    ) -> Result<Receipt, Error> {
        let (meter, series) = (Meter::start(), series.into());
        let storage = self.table_storage(series, None)?;
        let scheduler = self.scheduler(None, Some(&storage));
        let mut receipt = scheduler.table(series, &mut |index, count| Ok(row(index, count)?))?;
        scheduler.book_parts(&mut receipt);
        meter.stamp(&mut receipt);
        Ok(receipt)
    }

    /// [`Census::count_part`] for a table.
    pub fn table_part<'s>(
        &self,
        series: impl Into<Series<'s>>,
        part: StagePart,
    ) -> Result<PartReport, Error> {
        let (meter, series) = (Meter::start(), series.into());
        let storage = self.table_storage(series, Some(part))?;
        self.scheduler(None, Some(&storage)).table_part(series, part, meter)
    }

    /// Plans a [table](Census::table) and predicts its cost. It reads and writes no checkpoint.
    pub fn predict_table<'s>(&self, series: impl Into<Series<'s>>) -> Result<Prediction, Error> {
        let series = series.into();
        validate(&series.witnesses()?)?;
        self.scheduler(None, None).predict_table(series)
    }

    /// The storage of a table that is valid.
    fn table_storage(&self, series: Series, part: Option<StagePart>) -> Result<Storage, Error> {
        let rows = series.witnesses()?;
        validate(&rows)?;
        let holes = rows.iter().filter_map(|row| Some(row.place.as_board()?.0.hole_count() as u64));
        let needed = PROGRAM_BYTES + holes.max().unwrap_or(0) * BYTES_A_STORED_HOLE;
        let budget = self.memory;
        if self.options.checkpoint.is_some() && needed > budget.max(2 * PROGRAM_BYTES) {
            return Err(Cause::Memory { needed, budget, cpu_seconds: None }.into());
        }
        self.open_storage(|| Owner::table(series, &rows), part)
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

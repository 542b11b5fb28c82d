//! The counts of many lengths of a strip, from one sweep of the longest.

use num_bigint::BigUint;

use super::Job;
use super::cycles::less_closable;
use crate::model::budget::count_bytes;
use crate::{Error, GraphQuestion, Kind, Question};

pub(crate) struct StripReduction {
    longest: GraphQuestion,
    /// The squares of each row's board.
    sizes: Vec<usize>,
    orders: Vec<Vec<usize>>,
}

impl StripReduction {
    /// Whether each question is the one before it on a board with more columns.
    pub(crate) fn lengthen(questions: &[Question]) -> bool {
        let Some(first) = questions.first().filter(|_| questions.len() > 1) else { return false };
        let convention = first.convention();
        let alike = |row: &Question| {
            row.board.is_rectangle()
                && !row.distinct
                && (row.board.rows(), &row.piece) == (first.board.rows(), &first.piece)
                && row.convention() == convention
        };
        questions.iter().all(alike)
            && questions.is_sorted_by(|a, b| a.board.columns() < b.board.columns())
    }

    /// `None` unless the rows, which [`StripReduction::lengthen`] must accept, can share a sweep
    /// in at least this many different orders.
    pub(crate) fn new(
        rows: &[Question],
        fewest_orders: usize,
    ) -> Result<Option<StripReduction>, Error> {
        let longest = rows[rows.len() - 1].on_graph(Question::MAX_SQUARES)?;
        let orders = longest.source.moves().map_or(Vec::new(), |moves| moves.column_orders());
        let sizes = rows.iter().map(|row| row.board.square_count()).collect();
        let possible = longest.has_fit_ends() && orders.len() >= fewest_orders;
        Ok(possible.then_some(StripReduction { longest, sizes, orders }))
    }

    /// About the memory of a list of all the rows' counts.
    pub(crate) fn row_bytes(&self) -> u64 {
        self.sizes.iter().map(|&squares| count_bytes(squares)).sum()
    }

    /// The main job, after that of the closed tours if those have to be subtracted.
    pub(crate) fn jobs(&self) -> Vec<Job> {
        let closed = Job {
            label: "table of closed tours".to_owned(),
            prefixes: Some(self.sizes.clone()),
            orders: self.orders.clone(),
            ..self.longest.cycles()
        };
        let ends = self.longest.fixed_ends();
        let all = Vec::from_iter(0..self.longest.vertices());
        let open = |job: Job| job.with_hub("table of open tours".to_owned(), &ends, &all);
        match self.longest.kind {
            Kind::Closed => vec![closed],
            Kind::StrictlyOpen if ends.len() < 2 => vec![closed.clone(), open(closed)],
            _ => vec![open(closed)],
        }
    }

    /// A row's count, from those of the main job and of the one before it.
    pub(crate) fn row(
        &self,
        index: usize,
        cycles: &BigUint,
        closed: Option<&BigUint>,
    ) -> Result<BigUint, Error> {
        let longest = &self.longest;
        let cuts = || longest.cuts(self.sizes[index], longest.from.or(longest.to));
        let strictly = closed.map(|closed| less_closable(cycles, closed, cuts())).transpose()?;
        Ok(longest.directed(strictly.as_ref().unwrap_or(cycles), longest.is_directed()))
    }
}

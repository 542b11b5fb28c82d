//! The counts of many lengths of a strip, from one sweep of the longest.

use knights_board::{Board, MoveGraph};
use num_bigint::BigUint;

use super::Job;
use super::cycles::{less_closable, residue};
use crate::model::budget::{count_bytes, guessed_bits};
use crate::{Error, Kind, Question, TourGraph};

pub(crate) struct StripReduction {
    longest: TourGraph,
    /// The squares of each row's board.
    sizes: Vec<usize>,
    orders: Vec<Vec<usize>>,
}

impl StripReduction {
    /// Whether each question is the one before it on more cells of the same strip.
    pub(crate) fn lengthen(questions: &[Question]) -> bool {
        let Some(first) = questions.first().filter(|_| questions.len() > 1) else { return false };
        let Some((board, piece)) = first.place.as_board() else { return false };
        let sense = |row: &Question| (row.named(), row.is_directed(), row.distinct, row.modulus);
        let (asked, size) = (sense(first), |row: &Question| row.place.square_count());
        let alike = |row: &Question| {
            let prefix = Board::strip_prefix(board.rows(), size(row) as u32);
            prefix.is_ok_and(|prefix| row.place.as_board() == Some((&prefix, piece)))
                && sense(row) == asked
        };
        !first.distinct
            && first.conditions.are_plain()
            && questions.iter().all(alike)
            && questions.is_sorted_by(|a, b| size(a) < size(b))
    }

    /// `None` unless the rows, which [`StripReduction::lengthen`] must accept, can share a sweep
    /// in at least this many different orders.
    pub(crate) fn new(
        rows: &[Question],
        fewest_orders: usize,
    ) -> Result<Option<StripReduction>, Error> {
        let longest = rows[rows.len() - 1].on_graph(Question::MAX_SQUARES)?;
        let sizes: Vec<usize> = rows.iter().map(|row| row.place.square_count()).collect();
        let orders =
            longest.source.moves().map_or(Vec::new(), |moves| orders_through(moves, &sizes));
        let possible = longest.has_fit_ends() && orders.len() >= fewest_orders;
        Ok(possible.then_some(StripReduction { longest, sizes, orders }))
    }

    /// About the memory of a list of all the rows' counts.
    pub(crate) fn row_bytes(&self) -> u64 {
        self.sizes.iter().map(|&squares| count_bytes(guessed_bits(squares))).sum()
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
        let strictly = closed
            .map(|closed| less_closable(cycles, closed, cuts(), longest.modulus))
            .transpose()?;
        let count = longest.directed(strictly.as_ref().unwrap_or(cycles), longest.is_directed());
        Ok(residue(count, longest.modulus))
    }
}

/// The orders whose first vertices are, at each of these sizes, the first cells of the strip.
fn orders_through(moves: &MoveGraph, sizes: &[usize]) -> Vec<Vec<usize>> {
    let board = moves.board();
    let place = |&vertex: &usize| {
        let at = board.position(moves.square(vertex));
        (at.column * board.rows() + at.row) as usize
    };
    let mut orders = moves.column_orders();
    orders.retain(|order| {
        let last_column = |size: usize| &order[size - size % board.rows() as usize..size];
        sizes.iter().all(|&size| last_column(size).iter().all(|vertex| place(vertex) < size))
    });
    orders
}

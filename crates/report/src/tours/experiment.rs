use std::collections::HashMap;
use std::fmt;

use knights_board::words::{grouped, plural};
use knights_board::{Board, Piece};
use knights_tour::Experiment;
use serde::Serialize;

use crate::{BoardFields, Grid, describe_board};

/// How Warnsdorff's rule did from every square under every tie-break order.
#[derive(Serialize)]
pub struct RuleExperiment<'a> {
    #[serde(flatten)]
    fields: BoardFields,
    orders: u64,
    runs: u64,
    failures: u64,
    failing_orders: u64,
    failures_by_start: Grid<'a, u64>,
    #[serde(skip)]
    setting: String,
    #[serde(skip)]
    grouped_by_start: Grid<'a, String>,
}

impl<'a> RuleExperiment<'a> {
    /// The result for this piece on this board.
    pub fn new(board: &'a Board, piece: &Piece, result: &Experiment) -> RuleExperiment<'a> {
        let by_start: HashMap<_, _> = result.failures_by_start.iter().copied().collect();
        let failures_from = move |square| by_start[&square];
        RuleExperiment {
            fields: BoardFields::new(board, piece),
            orders: result.orders,
            runs: result.runs,
            failures: result.failures,
            failing_orders: result.failing_orders,
            failures_by_start: Grid::new(board, failures_from.clone()),
            setting: format!("{}; {piece}", describe_board(board)),
            grouped_by_start: Grid::new(board, move |square| grouped(failures_from(square))),
        }
    }
}

impl fmt::Display for RuleExperiment<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let orders = plural(self.orders, "tie-break order");
        writeln!(out, "{}; Warnsdorff's rule from every square under {orders}", self.setting)?;
        let share = 100.0 * self.failures as f64 / self.runs as f64;
        let failures = plural(self.failures, "failure");
        writeln!(out, "{failures} in {} ({share:.2}%)", plural(self.runs, "run"))?;
        let failing = grouped(self.failing_orders);
        writeln!(out, "{failing} of the orders failed from at least one square")?;
        write!(out, "Failures from each square:\n{}", self.grouped_by_start)
    }
}

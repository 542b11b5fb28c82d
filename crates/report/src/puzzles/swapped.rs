//! The answer to a knight swap.

use std::fmt::{self, Display};

use bytesize::ByteSize;
use knights_board::words::{grouped, plural};
use knights_board::{Board, Square};
use knights_puzzle::swap::{Arrangement, Metric, Side, Solution, Swap, SwapAnswer, Unsolved};
use serde::Serialize;

use super::parts::{LimitNames, Settled};
use crate::{BoardFields, Grid, describe_board};

/// Larger positions are not shown after each step.
const MAX_SHOWN_CELLS: usize = 49;

/// A shortest swap, or why none is given.
#[derive(Clone, Debug, Serialize)]
pub struct SwapReport<'a> {
    #[serde(flatten)]
    board: BoardFields,
    start: Vec<String>,
    goal: Vec<String>,
    metric: String,
    /// Whether the goal can be reached.
    pub verdict: Settled,
    reason: String,
    length: Option<usize>,
    moves: Option<Vec<String>>,
    /// Left out unless plays are counted.
    #[serde(skip_serializing_if = "Option::is_none")]
    plays: Option<Option<Vec<String>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    explanation: Option<String>,
    #[serde(skip)]
    swap: &'a Swap,
    #[serde(skip)]
    solution: Option<&'a Solution>,
}

impl<'a> SwapReport<'a> {
    /// The `result` of solving `swap` within `memory` bytes.
    pub fn new(
        swap: &'a Swap,
        metric: Metric,
        result: &'a Result<SwapAnswer, Unsolved>,
        memory: u64,
        names: LimitNames,
    ) -> SwapReport<'a> {
        let (verdict, reason, solution) = match result {
            Ok(SwapAnswer::Found(found)) => (Settled::Found, summary(found, metric), Some(found)),
            Ok(SwapAnswer::Impossible(reason)) => (Settled::Impossible, reason.clone(), None),
            Err(unsettled) => (Settled::Unknown, advice(unsettled, metric, memory, names), None),
        };
        let board = swap.start().board();
        let moves = |found: &Solution| found.moves().map(|(a, b)| route(board, &[a, b])).collect();
        let plays = |found: &Solution| found.steps().iter().map(|at| route(board, at)).collect();
        SwapReport {
            board: BoardFields::new(board, swap.piece()),
            start: swap.start().rows(),
            goal: swap.goal().rows(),
            metric: format!("{}s", metric.unit()),
            verdict,
            reason,
            length: solution.map(Solution::length),
            moves: solution.map(moves),
            plays: (metric == Metric::Plays).then(|| solution.map(plays)),
            explanation: None,
            swap,
            solution,
        }
    }

    /// With the move graph untangled, and the proof that nothing is shorter.
    #[must_use]
    pub fn explained(self) -> SwapReport<'a> {
        let mut text = format!("The move graph, untangled.\n{}", self.swap.untangled());
        text.extend(self.solution.map(|found| format!("\n{}", self.swap.why_shortest(found))));
        SwapReport { explanation: Some(text), ..self }
    }
}

impl Display for SwapReport<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let SwapReport { swap, reason, .. } = self;
        writeln!(out, "{}; {}; swap\n", describe_board(swap.start().board()), swap.piece())?;
        writeln!(out, "{}", side_by_side(swap.start(), swap.goal()))?;
        match self.solution {
            Some(solution) => write!(out, "{reason}:\n{}", steps(swap.start(), solution))?,
            None if self.verdict == Settled::Impossible => writeln!(out, "Impossible: {reason}.")?,
            None => writeln!(out, "Unknown: {reason}.")?,
        }
        self.explanation.iter().try_for_each(|explanation| write!(out, "\n{explanation}"))
    }
}

fn summary(solution: &Solution, metric: Metric) -> String {
    let length = plural(solution.length(), metric.unit());
    match metric {
        Metric::Moves => format!("{length}, the fewest possible"),
        Metric::Plays => {
            let moves = plural(solution.moves().count(), "move");
            format!("{length}, the fewest possible ({moves} in all)")
        }
    }
}

fn advice(unsettled: &Unsolved, metric: Metric, memory: u64, names: LimitNames) -> String {
    let (limit, name) = if unsettled.out_of_memory {
        (format!("the memory budget of {}", ByteSize(memory)), names.memory)
    } else {
        ("the time limit".to_owned(), names.time)
    };
    format!(
        "the search reached {limit} after {} positions, and any solution takes at least {}; \
         raise {name}, or use fewer pieces or squares",
        grouped(unsettled.positions),
        plural(unsettled.at_least, metric.unit())
    )
}

fn route(board: &Board, squares: &[Square]) -> String {
    squares.iter().map(|&square| board.name(square)).collect::<Vec<_>>().join("-")
}

fn side_by_side(start: &Arrangement, goal: &Arrangement) -> String {
    let [left, right] = [("Start", start), ("Goal", goal)].map(|(heading, position)| {
        let symbol = |square| Side::symbol(position.knight(square));
        format!("{heading}\n{}", Grid::new(position.board(), symbol))
    });
    let width = left.lines().map(str::len).max().unwrap_or(0) + 6;
    left.lines().zip(right.lines()).map(|(left, right)| format!("{left:width$}{right}\n")).collect()
}

/// A line a step, with the position that it leaves.
fn steps(start: &Arrangement, solution: &Solution) -> String {
    let board = start.board();
    let width = solution.steps().iter().map(|step| route(board, step).len()).max().unwrap_or(0);
    let mut position = start.clone();
    let mut text = String::new();
    for (number, squares) in (1..).zip(solution.steps()) {
        let side = Side::symbol(position.knight(squares[0]));
        position.play(squares[0], squares[squares.len() - 1]);
        let shown = (board.cell_count() <= MAX_SHOWN_CELLS).then(|| position.rows().join("/"));
        let route = route(board, squares);
        let shown = shown.unwrap_or_default();
        text += format!("{number:3}. {side} {route:width$}   {shown}").trim_end();
        text.push('\n');
    }
    text
}

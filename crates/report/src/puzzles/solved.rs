//! A clue grid's solutions, its next step, or the reason that it has none.

use std::fmt::{self, Display};

use knights_board::Stopped;
use knights_board::printable;
use knights_board::words::{grouped, plural};
use knights_puzzle::clues::{Hint, Puzzle, Rule, Solutions};
use serde::Serialize;

use super::parts::{Clues, LimitNames, Settled};
use crate::{AsText, BoardFields};

/// What solving a clue grid found.
#[derive(Clone, Debug, Serialize)]
pub struct SolvedPuzzle {
    #[serde(flatten)]
    board: BoardFields,
    closed: bool,
    /// Whether there is a solution.
    pub verdict: Settled,
    solutions: AsText<u64>,
    capped: bool,
    limit: AsText<u64>,
    /// The clues with the hinted number, or else with a whole solution.
    grid: Option<Clues>,
    reason: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    forced: Option<Vec<String>>,
    /// Left out unless a hint was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    hint: Option<Option<HintFields>>,
    notes: Vec<String>,
    nodes: AsText<u64>,
    #[serde(skip)]
    headline: String,
    /// The lines just above the grid.
    #[serde(skip)]
    caption: String,
}

#[derive(Clone, Debug, Serialize)]
struct HintFields {
    number: usize,
    square: String,
    rule: &'static str,
    reason: String,
}

impl SolvedPuzzle {
    /// The solutions that were counted up to `limit`, with the notes of the grid's reader.
    pub fn new(
        puzzle: &Puzzle,
        found: &Solutions,
        limit: u64,
        notes: &[String],
        names: LimitNames,
    ) -> SolvedPuzzle {
        let summary = summary(found, names);
        let contradiction = found.contradiction.as_ref();
        let several = found.count > 1 || found.capped;
        SolvedPuzzle {
            board: BoardFields::new(puzzle.board(), puzzle.piece()),
            closed: puzzle.is_closed(),
            verdict: match found.count {
                _ if found.stopped => Settled::Unknown,
                0 => Settled::Impossible,
                _ => Settled::Found,
            },
            solutions: AsText(found.count),
            capped: found.capped || found.stopped,
            limit: AsText(limit),
            grid: found.examples.first().map(|solution| Clues(puzzle.completed(solution))),
            headline: format!("{}; {summary}", Clues(puzzle.clone()).title()),
            reason: contradiction.map_or(summary, |proof| proof.reason.clone()),
            forced: contradiction.map(|proof| proof.forced.clone()),
            hint: None,
            notes: notes.to_vec(),
            nodes: AsText(found.nodes),
            caption: if several { "One of them:\n" } else { "" }.to_owned(),
        }
    }

    /// With a hint in place of a solution. `hint` is `None` where no solution was found to lead to.
    #[must_use]
    pub fn with_hint(
        mut self,
        puzzle: &Puzzle,
        hint: Option<Result<Option<Hint>, Stopped>>,
        names: LimitNames,
    ) -> SolvedPuzzle {
        self.hint = Some(None);
        let Some(hint) = hint else { return self };
        self.verdict = if hint.is_ok() { Settled::Found } else { Settled::Unknown };
        let mut grid = puzzle.clone();
        self.caption = match hint {
            Ok(Some(Hint { number, square, rule, reason })) => {
                grid.add_clue(number - grid.number(0), square).expect("a hint is new");
                let square = puzzle.board().name(square);
                let rule = rule.map_or("trial", Rule::name);
                let words = format!("Hint: {number} goes on {square} ({rule}).\nWhy: {reason}.\n");
                self.hint = Some(Some(HintFields { number, square, rule, reason }));
                words
            }
            Ok(None) if puzzle.clue_count() == puzzle.board().square_count() => {
                "No hint: the grid is complete.\n".to_owned()
            }
            Ok(None) => "No hint: the solutions agree on no further number.\n".to_owned(),
            Err(Stopped) => format!("No hint within the time limit; raise {}.\n", names.time),
        };
        SolvedPuzzle { grid: Some(Clues(grid)), ..self }
    }
}

fn summary(found: &Solutions, names: LimitNames) -> String {
    let Solutions { count, capped, stopped, .. } = *found;
    let solutions = plural(count, "solution");
    match count {
        0 if stopped => format!("unknown: the time limit came first; raise {}", names.time),
        0 => "no solution".to_owned(),
        _ if stopped => format!("at least {solutions}; raise {} to count on", names.time),
        _ if capped => {
            format!("more than {solutions}; counting stops at {} {count}", names.solutions)
        }
        1 => "exactly 1 solution".to_owned(),
        _ => format!("exactly {} solutions", grouped(count)),
    }
}

impl Display for SolvedPuzzle {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(out, "{}", self.headline)?;
        self.notes.iter().try_for_each(|note| writeln!(out, "Note: {}", printable(note)))?;
        if let Some(forced) = &self.forced {
            forced.iter().try_for_each(|step| writeln!(out, "Forced: {step}."))?;
            writeln!(out, "Contradiction: {}.", self.reason)?;
        }
        out.write_str(&self.caption)?;
        self.grid.iter().try_for_each(|grid| grid.fmt(out))
    }
}

//! `knights solve`

use std::path::PathBuf;

use clap::Args;
use knights_board::Stopped;
use knights_puzzle::clues::{Hint, Puzzle, Rule, Solutions};
use serde_json::{Value, json};

use crate::args::puzzles::{SOLUTION_LIMIT, TimeLimit, clues_json, clues_text, completed, title};
use crate::args::tour_file::read_clues;
use crate::args::{BoardArgs, Format, General};
use crate::failure::{Ending, Failure, Outcome};
use crate::io::output::{self, board_json, grouped, plural};

#[derive(Args, Debug)]
pub(crate) struct Arguments {
    /// A grid of step numbers; a blank is . or _ or an empty cell
    #[arg(value_name = "FILE")]
    file: PathBuf,
    #[command(flatten)]
    board: BoardArgs,
    /// The last square must be a move from the first
    #[arg(long, conflicts_with = "open")]
    closed: bool,
    /// The tour may end anywhere [default, unless the output of `puzzle` says closed]
    #[arg(long)]
    open: bool,
    /// Give only the next forced step, and why
    #[arg(long)]
    hint: bool,
    /// Stop counting solutions here
    #[arg(long, value_name = "N", default_value_t = SOLUTION_LIMIT)]
    #[arg(value_parser = clap::value_parser!(u64).range(1..))]
    limit: u64,
    #[command(flatten)]
    time_limit: TimeLimit,
    /// The form of the output
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

/// Everything that is printed.
struct Report {
    puzzle: Puzzle,
    notes: Vec<String>,
    solutions: Solutions,
    /// Present if a hint was asked for and there is a solution to lead to.
    hint: Option<Result<Option<Hint>, Stopped>>,
}

pub(crate) fn run(arguments: &Arguments, general: &General) -> Outcome {
    let grid = read_clues(&arguments.file, &arguments.board)?;
    let closed = arguments.closed || (!arguments.open && grid.says_closed() == Some(true));
    let mut puzzle = Puzzle::blank(grid.board(), grid.piece(), closed)?
        .numbered_from(grid.first_number() as usize);
    let watcher = arguments.time_limit.watcher(general);
    let mut visits = grid.visits().iter();
    let solutions = match visits.try_for_each(|at| puzzle.add_clue(at.step as usize, at.square)) {
        Ok(()) => puzzle.solve(arguments.limit, &watcher),
        Err(contradiction) => contradiction.into(),
    };
    let lead = solutions.examples.first().filter(|_| arguments.hint);
    let hint = lead.map(|solution| puzzle.hint(solution, &watcher));
    let report = Report { puzzle, notes: grid.notes().to_vec(), solutions, hint };
    match arguments.format {
        Format::Text => output::write(general.output.as_deref(), report.text()?)?,
        Format::Json => output::write_json(general.output.as_deref(), &report.json(arguments)?)?,
    }
    Ok(report.ending())
}

impl Report {
    fn ending(&self) -> Ending {
        match self.hint {
            Some(Ok(_)) => Ending::Answer,
            Some(Err(Stopped)) => Ending::Unsettled,
            None if self.solutions.stopped => Ending::Unsettled,
            None if self.solutions.count == 0 => Ending::ProvenNo,
            None => Ending::Answer,
        }
    }

    fn summary(&self) -> String {
        let Solutions { count, capped, stopped, .. } = self.solutions;
        let solutions = plural(count, "solution");
        match count {
            0 if stopped => "unknown: the time limit came first; raise --time-limit".to_owned(),
            0 => "no solution".to_owned(),
            _ if stopped => format!("at least {solutions}; raise --time-limit to count on"),
            _ if capped => format!("more than {solutions}; counting stops at --limit {count}"),
            1 => "exactly 1 solution".to_owned(),
            _ => format!("exactly {} solutions", grouped(count)),
        }
    }

    /// The clues with the hinted number, or else with a whole solution.
    fn grid(&self) -> Result<Option<Puzzle>, Failure> {
        let Some(hint) = &self.hint else {
            let first = self.solutions.examples.first();
            return first.map(|solution| completed(&self.puzzle, solution)).transpose();
        };
        let mut grid = self.puzzle.clone();
        if let Ok(Some(hint)) = hint {
            grid.add_clue(hint.number - grid.number(0), hint.square).expect("a hint is new");
        }
        Ok(Some(grid))
    }

    fn text(&self) -> Result<String, Failure> {
        let mut text = format!("{}; {}\n", title(&self.puzzle), self.summary());
        text.extend(self.notes.iter().map(|note| format!("Note: {note}\n")));
        if let Some(contradiction) = &self.solutions.contradiction {
            text.extend(contradiction.forced.iter().map(|step| format!("Forced: {step}.\n")));
            text += &format!("Contradiction: {}.\n", contradiction.reason);
        }
        let board = self.puzzle.board();
        text += &match &self.hint {
            Some(Ok(Some(hint))) => {
                let (number, square, rule) =
                    (hint.number, board.name(hint.square), rule_name(hint));
                format!("Hint: {number} goes on {square} ({rule}).\nWhy: {}.\n", hint.reason)
            }
            Some(Ok(None)) if self.puzzle.clue_count() == board.square_count() => {
                "No hint: the grid is complete.\n".to_owned()
            }
            Some(Ok(None)) => "No hint: the solutions agree on no further number.\n".to_owned(),
            Some(Err(Stopped)) => "No hint within the time limit; raise --time-limit.\n".to_owned(),
            None if self.solutions.count > 1 || self.solutions.capped => {
                "One of them:\n".to_owned()
            }
            None => String::new(),
        };
        text.extend(self.grid()?.as_ref().map(clues_text));
        Ok(text)
    }

    fn json(&self, arguments: &Arguments) -> Result<Value, Failure> {
        let (board, found) = (self.puzzle.board(), &self.solutions);
        let mut json = board_json(board, self.puzzle.piece());
        json["closed"] = self.puzzle.is_closed().into();
        json["verdict"] = match self.ending() {
            Ending::Answer => "found",
            Ending::ProvenNo => "impossible",
            Ending::Unsettled => "unknown",
        }
        .into();
        json["solutions"] = found.count.to_string().into();
        json["capped"] = (found.capped || found.stopped).into();
        json["limit"] = arguments.limit.to_string().into();
        json["grid"] = json!(self.grid()?.as_ref().map(clues_json));
        json["reason"] = self.summary().into();
        if let Some(contradiction) = &found.contradiction {
            json["reason"] = contradiction.reason.clone().into();
            json["forced"] = contradiction.forced.clone().into();
        }
        if arguments.hint {
            let hint = self.hint.clone().and_then(Result::ok).flatten();
            json["hint"] = json!(hint.map(|hint| json!({
                "number": hint.number, "square": board.name(hint.square),
                "rule": rule_name(&hint), "reason": hint.reason,
            })));
        }
        json["notes"] = self.notes.clone().into();
        json["nodes"] = found.nodes.to_string().into();
        Ok(json)
    }
}

fn rule_name(hint: &Hint) -> &'static str {
    hint.rule.map_or("trial", Rule::name)
}

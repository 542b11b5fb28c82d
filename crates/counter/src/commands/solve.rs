//! `knights solve`

use std::path::PathBuf;

use clap::Args;
use knights_puzzle::clues::Puzzle;
use knights_report::puzzles::SolvedPuzzle;

use crate::args::puzzles::{LIMIT_NAMES, SOLUTION_LIMIT, TimeLimit};
use crate::args::tour_file::read_clues;
use crate::args::{BoardArgs, Format, General};
use crate::failure::Outcome;
use crate::io::output;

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
    let notes = Vec::from_iter(grid.notes().iter().map(|note| note.text.clone()));
    let mut report = SolvedPuzzle::new(&puzzle, &solutions, arguments.limit, &notes, LIMIT_NAMES);
    if arguments.hint {
        let hint = solutions.examples.first().map(|solution| puzzle.hint(solution, &watcher));
        report = report.with_hint(&puzzle, hint, LIMIT_NAMES);
    }
    output::show(general.output.as_deref(), arguments.format, &report)?;
    Ok(report.verdict.into())
}

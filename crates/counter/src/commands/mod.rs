//! One module a command.

mod count;
mod degrees;
mod draw;
mod estimate;
mod exists;
mod find;
mod graph;
mod list;
mod manuals;
mod merge;
mod puzzle;
mod recurrence;
mod sample;
mod solve;
mod swap;
mod table;
mod verify;
mod warnsdorff;
mod worksheet;

use clap::Subcommand;

use crate::args::General;
use crate::failure::Outcome;

#[derive(Debug, Subcommand)]
pub(crate) enum Command {
    /// Count tours exactly [default]
    Count(count::Arguments),
    /// Count tours for each length of a strip, size of square, or number of layers of a graph
    Table(table::Arguments),
    /// Find the linear recurrence and the generating function of a table's counts
    Recurrence(recurrence::Arguments),
    /// Add up the shards of a count
    Merge(merge::Arguments),
    /// Draw exactly uniform random tours
    Sample(sample::Arguments),
    /// Print every tour, one after another
    List(list::Arguments),
    /// Estimate a count by sampling, with a 95% interval
    Estimate(estimate::Arguments),
    /// Export the move graph, for checking a count with other programs
    Graph(graph::Arguments),
    /// Show how many moves there are from each square
    Degrees(degrees::Arguments),
    /// Say whether a tour exists, and why
    Exists(exists::Arguments),
    /// Find one tour
    Find(find::Arguments),
    /// Try Warnsdorff's rule from every square under every tie-break order
    Warnsdorff(warnsdorff::Arguments),
    /// Print a shell's completion script
    Completions(manuals::Completions),
    /// Write the man pages into a folder
    ManPages(manuals::ManPages),
    /// Check a tour, or say whether an unfinished one can be completed
    Verify(verify::Arguments),
    /// Draw a tour in the terminal, or as SVG, PNG or PDF
    Draw(draw::Arguments),
    /// Make a clue puzzle with exactly one solution
    Puzzle(puzzle::Arguments),
    /// Complete a clue grid, count its solutions or give a hint
    Solve(solve::Arguments),
    /// Make printable pages of puzzles, with an answer key
    Worksheet(worksheet::Arguments),
    /// Exchange white and black knights in the fewest moves (Guarini's puzzle)
    Swap(swap::Arguments),
}

impl Command {
    /// Whether some of its results are pictures.
    pub(crate) fn can_draw(&self) -> bool {
        use Command::{Count, Draw, Find, Merge, Puzzle, Swap, Worksheet};
        matches!(self, Count(_) | Merge(_) | Find(_) | Draw(_) | Puzzle(_) | Worksheet(_) | Swap(_))
    }

    /// `program` defines the whole command line, for the commands that describe it.
    pub(crate) fn run(self, general: &General, program: fn() -> clap::Command) -> Outcome {
        match self {
            Command::Count(arguments) => count::run(&arguments, general),
            Command::Table(arguments) => table::run(&arguments, general),
            Command::Recurrence(arguments) => recurrence::run(&arguments, general),
            Command::Merge(arguments) => merge::run(&arguments, general),
            Command::Sample(arguments) => sample::run(&arguments, general),
            Command::List(arguments) => list::run(&arguments, general),
            Command::Estimate(arguments) => estimate::run(&arguments, general),
            Command::Graph(arguments) => graph::run(&arguments, general),
            Command::Verify(arguments) => verify::run(&arguments, general),
            Command::Draw(arguments) => draw::run(&arguments, general),
            Command::Degrees(arguments) => degrees::run(&arguments, general),
            Command::Exists(arguments) => exists::run(&arguments, general),
            Command::Find(arguments) => find::run(&arguments, general),
            Command::Warnsdorff(arguments) => warnsdorff::run(&arguments, general),
            Command::Completions(arguments) => manuals::completions(&arguments, general, program()),
            Command::ManPages(arguments) => manuals::man_pages(&arguments, program()),
            Command::Puzzle(arguments) => puzzle::run(&arguments, general),
            Command::Solve(arguments) => solve::run(&arguments, general),
            Command::Worksheet(arguments) => worksheet::run(&arguments, general),
            Command::Swap(arguments) => swap::run(&arguments, general),
        }
    }
}

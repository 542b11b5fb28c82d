//! One module a command.

mod degrees;
mod draw;
mod estimate;
mod exists;
mod find;
mod graph;
mod list;
mod manuals;
mod verify;
mod warnsdorff;
mod count;
mod merge;
mod sample;
mod table;

use clap::Subcommand;

use crate::arguments::General;
use crate::failure::Outcome;

#[derive(Debug, Subcommand)]
pub(crate) enum Command {
    /// Count tours exactly [default]
    Count(count::Arguments),
    /// Count tours for each length of a strip, or each size of square
    Table(table::Arguments),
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
}

impl Command {
    pub(crate) fn run(self, general: &General) -> Outcome {
        match self {
            Command::Count(arguments) => count::run(&arguments, general),
            Command::Table(arguments) => table::run(&arguments, general),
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
            Command::Completions(arguments) => manuals::completions(&arguments, general),
            Command::ManPages(arguments) => manuals::man_pages(&arguments),
        }
    }
}

//! One module a command.

mod degrees;

use clap::Subcommand;

use crate::arguments::General;
use crate::failure::Outcome;

#[derive(Debug, Subcommand)]
pub(crate) enum Command {
    /// Show how many moves there are from each square
    Degrees(degrees::Arguments),
}

impl Command {
    pub(crate) fn run(self, general: &General) -> Outcome {
        match self {
            Command::Degrees(arguments) => degrees::run(&arguments, general),
        }
    }
}

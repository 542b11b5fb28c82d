//! Parses the command line, runs the command and turns its outcome into an exit code.

use std::io::{self, Write};
use std::process::ExitCode;

use clap::{CommandFactory, Parser};

use crate::arguments::General;
use crate::commands::Command;
use crate::failure::{Failure, Outcome};

/// Count, list, sample, find, verify and draw knight's tours.
#[derive(Debug, Parser)]
#[command(name = "knights", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    general: General,
}

/// The command line's definition, for man pages and shell completions.
pub fn command() -> clap::Command {
    Cli::command()
}

/// Runs the program on the process's arguments.
pub fn run() -> ExitCode {
    match execute(Cli::parse()) {
        Ok(ending) => ExitCode::from(ending as u8),
        Err(failure) => {
            let (code, message) = failure.code_and_message();
            if let Some(message) = message {
                writeln!(io::stderr(), "error: {message}").ok();
            }
            ExitCode::from(code)
        }
    }
}

fn execute(cli: Cli) -> Outcome {
    rayon::ThreadPoolBuilder::new()
        .num_threads(cli.general.threads.unwrap_or(0))
        .build_global()
        .map_err(|error| Failure::Unsettled(format!("cannot start the threads: {error}")))?;
    cli.command.run(&cli.general)
}

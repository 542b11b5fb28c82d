//! Parses the command line, runs the command and turns its outcome into an exit code.

use std::env;
use std::process::ExitCode;
use std::sync::Arc;

use clap::error::{ContextKind, ErrorKind};
use clap::{CommandFactory, FromArgMatches, Parser};
use signal_hook::consts::SIGABRT;

use crate::args::{General, words};
use crate::commands::Command;
use crate::failure::{Ending, Failure, Outcome};
use crate::io::{messages, output, overlap};

/// A section for each command. The end-to-end tests run them.
const EXAMPLES: &str = include_str!("args/examples.txt");
const WITHOUT_COMMAND: &str = "With no command, knights counts: knights 6x6 --closed\n\
                               For a command's own options: knights COMMAND --help";

/// Count, list, sample, find, verify and draw knight's tours.
#[derive(Debug, Parser)]
#[command(name = "knights", bin_name = "knights", version, after_help = WITHOUT_COMMAND)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    general: General,
}

/// The command line's definition, for man pages and shell completions.
pub fn command() -> clap::Command {
    Cli::command().mut_subcommands(with_examples)
}

fn with_examples(command: clap::Command) -> clap::Command {
    let heading = format!("[{}]", command.get_name());
    let section = EXAMPLES.lines().skip_while(|&line| line != heading).skip(1);
    let mut help = command.get_after_help().map_or(String::new(), |notes| format!("{notes}\n\n"));
    help += "Examples:";
    help.extend(section.take_while(|line| !line.starts_with('[')).flat_map(|line| ["\n  ", line]));
    command.after_help(help)
}

/// Runs the program on the process's arguments.
pub fn run() -> ExitCode {
    match execute() {
        Ok(ending) => ExitCode::from(ending as u8),
        Err(failure) => {
            let (code, message) = failure.code_and_message();
            message.into_iter().for_each(messages::error);
            ExitCode::from(code)
        }
    }
}

fn execute() -> Outcome {
    let words = words::arrange(env::args_os().skip(1).collect(), &command())?;
    let matches = command().try_get_matches_from(["knights".into()].into_iter().chain(words));
    let parse = |matches| Ok((Cli::from_arg_matches(&matches)?, matches));
    let (cli, matches) = match matches.and_then(parse) {
        Ok(parsed) => parsed,
        Err(error) if error.use_stderr() => return Err(Failure::BadInput(one_line(error))),
        Err(help) => return Ok(help.print().map(|()| Ending::Answer)?),
    };
    // Past a process limit an allocation fails, says so and aborts. That is a question left unsettled.
    if knights_census::has_process_limit() {
        let code = Ending::Unsettled as i32;
        signal_hook::flag::register_conditional_shutdown(SIGABRT, code, Arc::new(true.into())).ok();
    }
    matches.subcommand().map_or(Ok(()), |(_, command)| overlap::check(command))?;
    output::check(cli.general.output.as_deref(), cli.command.can_draw())?;
    rayon::ThreadPoolBuilder::new()
        .num_threads(cli.general.threads.unwrap_or(0))
        .build_global()
        .map_err(|error| Failure::Unsettled(format!("cannot start the threads: {error}")))?;
    cli.command.run(&cli.general, command)
}

/// Clap's message and its suggestions, without the usage that it prints beneath them.
fn one_line(mut error: clap::Error) -> String {
    error.remove(ContextKind::Usage);
    let text = error.render().to_string();
    let lines = text.trim_start_matches("error: ").lines().map(str::trim);
    let mut message = String::new();
    for line in lines.filter(|line| !line.is_empty() && !line.starts_with("For more information")) {
        match line.strip_prefix("tip: ") {
            // No value that this program takes needs to follow `--`.
            Some(tip) if tip.starts_with("to pass") => {}
            Some(tip) => message += &format!("; {tip}"),
            None => message += &format!(" {line}"),
        }
    }
    match error.kind() {
        ErrorKind::InvalidSubcommand => message += "; see knights --help for the commands",
        ErrorKind::UnknownArgument => message += "; see --help",
        _ => {}
    }
    message.trim_start().to_owned()
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_command_is_well_defined() {
        super::command().debug_assert();
    }
}

//! `knights verify`

use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Args;
use knights_report::tours::{Verification, Verifications};
use knights_tour::{Attempt, Reader};

use crate::args::tour_file::{FormArgs, read_tours};
use crate::args::{BoardArgs, General, parse_seconds};
use crate::failure::{Ending, Failure, Outcome};
use crate::io::input::file_label;
use crate::io::messages;
use crate::io::output::{Format, Output};
use crate::io::progress::Progress;
use crate::io::tour_advice::Flags;

#[derive(Args, Debug)]
pub(crate) struct Arguments {
    /// Files of one or more tours: numbered grids, move lists or JSON; - is standard input
    #[arg(value_name = "FILE", default_value = "-")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    board: BoardArgs,
    #[command(flatten)]
    form: FormArgs,
    /// Demand a closed tour
    #[arg(long, conflicts_with = "open")]
    closed: bool,
    /// Accept any ends, even if the file says that the tour is closed
    #[arg(long)]
    open: bool,
    /// Demand this first square
    #[arg(long, value_name = "SQ")]
    from: Option<String>,
    /// Demand this last square
    #[arg(long, value_name = "SQ")]
    to: Option<String>,
    /// Demand these squares in this order, such as a1,h8,a8,h1
    #[arg(long, value_name = "SQ,SQ", value_delimiter = ',')]
    via: Vec<String>,
    /// How long to search for ways to finish unfinished attempts
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds, default_value = "10")]
    time_limit: Duration,
    /// The form of the output; JSON has a line for each tour
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub(crate) fn run(arguments: &Arguments, general: &General) -> Outcome {
    let mut reader = arguments.form.reader(&arguments.files, &arguments.board)?;
    if arguments.closed || arguments.open {
        reader = reader.with_closed(arguments.closed);
    }
    let advice = Flags { time_limit: arguments.time_limit };
    let clock = || Progress::new(true).with_time_limit(arguments.time_limit);
    let mut verdicts = Verifications::default();
    let mut problems = Vec::new();
    for path in &arguments.files {
        match read(arguments, path, &reader) {
            Ok(attempts) if arguments.files.len() == 1 => {
                verdicts = Verifications::new(&attempts, &clock(), &advice);
            }
            Ok(attempts) => verdicts.add_file(&file_label(path), &attempts, &clock(), &advice),
            // One pupil's file must not hide the verdicts on the rest of the class.
            Err(Failure::BadInput(problem)) => problems.push(problem),
            Err(failure) => return Err(failure),
        }
    }
    let text = match arguments.format {
        Format::Text => verdicts.to_string(),
        Format::Json => verdicts.json_lines(),
    };
    let mut out = Output::keeping(general.output.as_deref())?;
    if !verdicts.each().is_empty() {
        out.push(&text)?;
    }
    let outcome = match problems.pop() {
        Some(last) => Err(Failure::BadInput(last)),
        None if verdicts.each().iter().all(Verification::is_valid) => Ok(Ending::Answer),
        None => Ok(Ending::ProvenNo),
    };
    let outcome = out.finish("", outcome);
    problems.iter().for_each(messages::error);
    outcome
}

/// The attempts in a file, each with the squares that are demanded of it.
fn read(arguments: &Arguments, path: &Path, reader: &Reader) -> Result<Vec<Attempt>, Failure> {
    let with_route = |attempt: Attempt| {
        let squares = |option: &str, names: &[String]| {
            let squares: Result<Vec<_>, _> =
                names.iter().map(|name| attempt.parse_square(name)).collect();
            squares.map_err(|error| {
                Failure::BadInput(format!("{}: {option}: {error}", file_label(path)))
            })
        };
        let from = squares("--from", arguments.from.as_slice())?.pop();
        let to = squares("--to", arguments.to.as_slice())?.pop();
        let via = squares("--via", &arguments.via)?;
        Ok(attempt.with_route(from, &via, to))
    };
    read_tours(path, reader)?.into_iter().map(with_route).collect()
}

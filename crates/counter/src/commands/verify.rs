//! `knights verify`

use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use knights_report::tours::{Verification, Verifications};

use crate::args::tour_file::read_with;
use crate::args::{BoardArgs, General, parse_seconds};
use crate::failure::{Ending, Outcome};
use crate::io::output::{self, Format};
use crate::io::progress::Progress;
use crate::io::tour_advice::Flags;

#[derive(Args, Debug)]
pub(crate) struct Arguments {
    /// One or more tours: numbered grids, move lists or JSON; - is standard input
    #[arg(value_name = "FILE", default_value = "-")]
    file: PathBuf,
    #[command(flatten)]
    board: BoardArgs,
    /// Demand a closed tour
    #[arg(long, conflicts_with = "open")]
    closed: bool,
    /// Accept any ends, even if the file says that the tour is closed
    #[arg(long)]
    open: bool,
    /// How long to search for ways to finish unfinished attempts
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds, default_value = "10")]
    time_limit: Duration,
    /// The form of the output; JSON has a line for each tour
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub(crate) fn run(arguments: &Arguments, general: &General) -> Outcome {
    let attempts = read_with(&arguments.file, &arguments.board, |reader, text| {
        match arguments.closed || arguments.open {
            true => reader.with_closed(arguments.closed).tours(text),
            false => reader.tours(text),
        }
    })?;
    let clock = Progress::new(true).with_time_limit(arguments.time_limit);
    let verdicts =
        Verifications::new(&attempts, &clock, &Flags { time_limit: arguments.time_limit });
    let text = match arguments.format {
        Format::Text => verdicts.to_string(),
        Format::Json => verdicts.json_lines(),
    };
    output::write(general.output.as_deref(), text)?;
    let all_valid = verdicts.each().iter().all(Verification::is_valid);
    Ok(if all_valid { Ending::Answer } else { Ending::ProvenNo })
}

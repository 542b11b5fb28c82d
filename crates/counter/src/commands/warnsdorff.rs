//! `knights warnsdorff`

use std::time::Duration;

use clap::Args;
use knights_report::tours::RuleExperiment;
use knights_tour::{ExperimentError, Warnsdorff};

use crate::args::{BareBoardArgs, General, parse_seconds};
use crate::failure::{Ending, Failure, Outcome};
use crate::io::output::{self, Format};
use crate::io::progress::Progress;

#[derive(Args, Debug)]
pub(crate) struct Arguments {
    #[command(flatten)]
    board: BareBoardArgs,
    /// Give up after this long
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds, default_value = "600")]
    time_limit: Duration,
    /// The form of the output
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub(crate) fn run(arguments: &Arguments, general: &General) -> Outcome {
    let (board, piece) = arguments.board.resolve()?;
    let progress = Progress::new(general.quiet).with_time_limit(arguments.time_limit);
    let result = Warnsdorff::new(&board, &piece)?.experiment(&progress).map_err(|error| {
        let seconds = arguments.time_limit.as_secs_f64();
        Failure::Unsettled(match error {
            ExperimentError::Stopped(_) => {
                format!("out of time; raise --time-limit above {seconds}")
            }
            _ => format!("{error}; for a single run use knights find --method warnsdorff"),
        })
    })?;
    drop(progress);
    let experiment = RuleExperiment::new(&board, &piece, &result);
    output::show(general.output.as_deref(), arguments.format, &experiment)?;
    Ok(Ending::Answer)
}

//! `knights warnsdorff`

use std::collections::HashMap;
use std::time::Duration;

use clap::Args;
use knights_tour::{ExperimentError, Warnsdorff};

use crate::args::{BareBoardArgs, Format, General, parse_seconds};
use crate::failure::{Ending, Failure, Outcome};
use crate::io::output::{self, board_json, describe_board, grouped, json_grid, plural, text_grid};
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
    let by_start: HashMap<_, _> = result.failures_by_start.iter().copied().collect();
    let path = general.output.as_deref();
    match arguments.format {
        Format::Text => {
            let text = format!(
                "{}; {piece}; Warnsdorff's rule from every square under {}\n\
                 {} in {} ({:.2}%)\n\
                 {} of the orders failed from at least one square\n\
                 Failures from each square:\n{}",
                describe_board(&board),
                plural(result.orders, "tie-break order"),
                plural(result.failures, "failure"),
                plural(result.runs, "run"),
                100.0 * result.failures as f64 / result.runs as f64,
                grouped(result.failing_orders),
                text_grid(&board, |square| grouped(by_start[&square])),
            );
            output::write(path, text)?;
        }
        Format::Json => {
            let mut json = board_json(&board, &piece);
            json["orders"] = result.orders.into();
            json["runs"] = result.runs.into();
            json["failures"] = result.failures.into();
            json["failing_orders"] = result.failing_orders.into();
            json["failures_by_start"] = json_grid(&board, |square| by_start[&square].into());
            output::write_json(path, &json)?;
        }
    }
    Ok(Ending::Answer)
}

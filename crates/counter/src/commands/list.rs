//! `knights list`

use std::time::Duration;

use clap::Args;
use knights_board::Stopped;
use knights_board::words::plural;
use knights_census::Error;

use crate::args::question::QuestionArgs;
use crate::args::{General, parse_seconds};
use crate::failure::{Ending, Failure, Outcome};
use crate::io::progress::Progress;
use crate::io::tour_printer::{TourFormat, TourPrinter};

#[derive(Args, Debug)]
#[command(after_help = "\
Tours come depth first, by starting square from the top left. Each step tries the squares with the \
fewest onward moves first, then those farthest from the centre, then reading order. Where that \
rule gets lost, the list begins instead with the tour that `knights find` gives.")]
pub(crate) struct Arguments {
    #[command(flatten)]
    question: QuestionArgs,
    /// Stop after N tours
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    limit: Option<u64>,
    /// Stop after this long, with exit code 3
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds)]
    time_limit: Option<Duration>,
    /// The form of the output
    #[arg(long, value_enum, default_value_t)]
    format: TourFormat,
}

pub(crate) fn run(arguments: &Arguments, general: &General) -> Outcome {
    let question = arguments.question.resolve()?;
    let clock = Progress::new(true).with_time_limit(arguments.time_limit.unwrap_or(Duration::MAX));
    let list = match knights_tour::list(&question, &clock) {
        Err(Error::Stopped) => return Err(out_of_time(0)),
        list => list?.map_err(|reason| no_tour(&reason))?,
    };
    let mut printer = TourPrinter::new(&question, arguments.format, general.output.as_deref());
    let mut written = Ok(());
    let end = list.run(&clock, &mut |tour| {
        written = printer.print(tour);
        let enough = Some(printer.printed()) == arguments.limit;
        if enough || written.is_err() { Err(Stopped) } else { Ok(()) }
    });
    let printed = printer.printed();
    written.and_then(|()| printer.finish())?;
    match end {
        Err(Stopped) if Some(printed) != arguments.limit => Err(out_of_time(printed)),
        _ if printed == 0 => Err(no_tour("a complete search found none")),
        _ => Ok(Ending::Answer),
    }
}

fn out_of_time(printed: u64) -> Failure {
    let printed = plural(printed, "tour");
    Failure::Unsettled(format!("the time ran out after {printed}; raise --time-limit for more"))
}

pub(super) fn no_tour(reason: &str) -> Failure {
    Failure::ProvenNo(format!("there is no tour: {reason}"))
}

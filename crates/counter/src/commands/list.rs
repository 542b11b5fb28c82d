//! `knights list`

use std::cell::LazyCell;
use std::time::Duration;

use clap::Args;
use knights_board::words::plural;
use knights_board::{Square, Stopped};
use knights_census::{Error, TourList};
use knights_report::counts::{TourStream, TourWriter};

use crate::args::question::QuestionArgs;
use crate::args::tour_format::TourFormat;
use crate::args::{General, parse_seconds};
use crate::failure::{Ending, Failure, Outcome};
use crate::io::output::Output;
use crate::io::progress::Progress;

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
    let clock = Progress::new(true).with_time_limit(arguments.time_limit.unwrap_or(Duration::MAX));
    let mut printer = Printer {
        out: Output::new(general.output.as_deref())?,
        limit: arguments.limit,
        clock: &clock,
    };
    let questions = arguments.question.read(None)?;
    let mut stream = TourStream::new(arguments.format.into());
    let outcome = questions.each(general, |question| {
        let (list, writer) =
            (knights_tour::list(question, &clock), LazyCell::new(|| TourWriter::new(question)));
        questions.allowing_none(printer.print(list, |tour| stream.push(&writer, tour)))
    });
    printer.out.finish(stream.end(), outcome)
}

struct Printer<'a> {
    out: Output<'a>,
    limit: Option<u64>,
    clock: &'a Progress,
}

impl Printer<'_> {
    fn print(
        &mut self,
        list: Result<Result<TourList, String>, Error>,
        mut text: impl FnMut(&[Square]) -> String,
    ) -> Outcome {
        let list = match list {
            Err(Error::Stopped) => return Err(out_of_time(0)),
            list => list?.map_err(|reason| no_tour(&reason))?,
        };
        let (mut written, mut printed) = (Ok(()), 0);
        let end = list.run(self.clock, &mut |tour| {
            printed += u64::from(tour.is_some());
            written = match tour {
                Some(tour) => self.out.push(&text(tour)),
                None => self.out.flush(),
            };
            if Some(printed) == self.limit || written.is_err() { Err(Stopped) } else { Ok(()) }
        });
        written?;
        match end {
            Err(Stopped) if Some(printed) != self.limit => Err(out_of_time(printed)),
            _ if printed == 0 => Err(no_tour("a complete search found none")),
            _ => Ok(Ending::Answer),
        }
    }
}

fn out_of_time(printed: u64) -> Failure {
    let printed = plural(printed, "tour");
    Failure::Unsettled(format!("the time ran out after {printed}; raise --time-limit for more"))
}

pub(super) fn no_tour(reason: &str) -> Failure {
    Failure::ProvenNo(format!("there is no tour: {reason}"))
}

//! `knights sample`

use std::num::NonZeroUsize;

use clap::Args;
use knights_census::Census;

use super::list::no_tour;
use crate::advice::Work;
use crate::args::General;
use crate::args::counting::{EngineArgs, check_writable};
use crate::args::question::QuestionArgs;
use crate::failure::{Ending, Outcome};
use crate::io::progress::Progress;
use crate::io::tour_printer::{TourFormat, TourPrinter};

#[derive(Args, Debug)]
#[command(after_help = "\
Every tour has the same chance in every draw, so a tour may come twice. The seed is 0 unless \
--seed gives another.")]
pub(crate) struct Arguments {
    #[command(flatten)]
    question: QuestionArgs,
    /// How many tours to draw
    #[arg(short = 'n', long, value_name = "N", default_value = "1", value_parser = parse_number)]
    number: NonZeroUsize,
    #[command(flatten)]
    engine: EngineArgs,
    /// The form of the output
    #[arg(long, value_enum, default_value_t)]
    format: TourFormat,
}

fn parse_number(text: &str) -> Result<NonZeroUsize, &'static str> {
    text.parse().map_err(|_| "give a positive whole number")
}

pub(crate) fn run(arguments: &Arguments, general: &General) -> Outcome {
    let question = arguments.question.resolve()?;
    let (path, seed) = (general.output.as_deref(), general.seed.unwrap_or(0));
    check_writable(path)?;
    let (number, options) = (arguments.number.get(), arguments.engine.options());
    let tours = Census::new(&options, &Progress::new(general.quiet))
        .sample(&question, number, seed)
        .map_err(|error| Work::Sample.failure(error))?;
    if tours.is_empty() {
        let reason = question.graph()?.obstacle().unwrap_or_else(|| "the count is 0".to_owned());
        return Err(no_tour(&reason));
    }
    let mut printer = TourPrinter::new(&question, arguments.format, path);
    tours.iter().try_for_each(|tour| printer.print(Some(tour)))?;
    printer.finish()?;
    Ok(Ending::Answer)
}

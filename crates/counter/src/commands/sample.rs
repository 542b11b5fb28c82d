//! `knights sample`

use std::num::NonZeroUsize;

use clap::Args;
use knights_board::Unwatched;
use knights_census::Census;
use knights_report::counts::{TourStream, TourWriter};
use knights_report::front::Attempted;

use super::list::no_tour;
use crate::advice::{FLAGS, failure};
use crate::args::General;
use crate::args::counting::EngineArgs;
use crate::args::question::QuestionArgs;
use crate::args::tour_format::TourFormat;
use crate::failure::{Ending, Outcome};
use crate::io::output::Output;
use crate::io::progress::Progress;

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
    let (number, seed) = (arguments.number.get(), general.seed.unwrap_or(0));
    let options = arguments.engine.typed().options(&FLAGS)?;
    let mut out = Output::keeping(general.output.as_deref())?;
    let questions = arguments.question.read(options.memory)?;
    let mut stream = TourStream::new(arguments.format.into());
    let outcome = questions.each(general, |question| {
        let tours =
            Census::new(&options, &Progress::new(general.quiet)).sample(question, number, seed);
        let tours = tours.map_err(|error| failure(error, Attempted::Sample))?;
        if tours.is_empty() {
            let reason = question.graph(&Unwatched)?.obstacle();
            return questions
                .allowing_none(Err(no_tour(reason.as_deref().unwrap_or("the count is 0"))));
        }
        let writer = TourWriter::new(question);
        tours.iter().try_for_each(|tour| out.push(&stream.push(&writer, tour)))?;
        Ok(Ending::Answer)
    });
    out.finish(stream.end(), outcome)
}

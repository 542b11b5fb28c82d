//! `knights sample`

use std::num::NonZeroUsize;

use clap::Args;
use knights_census::Census;
use knights_report::counts::{GraphTourStream, TourStream};

use super::list::no_tour;
use crate::advice::Work;
use crate::args::General;
use crate::args::counting::EngineArgs;
use crate::args::graph::GraphOrBoardArgs;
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
    #[command(flatten)]
    graph: GraphOrBoardArgs,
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
    let options = arguments.engine.options();
    let progress = || Progress::new(general.quiet);
    let failure = |error| Work::Sample.failure(error);
    let none = |reason: Option<String>| Err(no_tour(reason.as_deref().unwrap_or("the count is 0")));
    let mut out = Output::keeping(general.output.as_deref())?;
    let Some(graphs) = arguments.graph.file.read_within(options.memory)? else {
        let question = arguments.question.resolve()?;
        let tours =
            Census::new(&options, &progress()).sample(&question, number, seed).map_err(failure)?;
        if tours.is_empty() {
            return none(question.graph()?.obstacle());
        }
        let mut stream = TourStream::new(&question, arguments.format.into());
        tours.iter().try_for_each(|tour| out.push(&stream.push(tour)))?;
        return out.finish(stream.end(), Ok(Ending::Answer));
    };
    let mut stream = GraphTourStream::new(arguments.format.into());
    let outcome = graphs.each(
        general,
        |it| arguments.question.tours.pose(it),
        |graph| {
            let tours = Census::new(&options, &progress())
                .sample_graph(&graph.question, number, seed)
                .map_err(failure)?;
            if tours.is_empty() {
                return graphs.allowing_none(none(graph.question.obstacle()));
            }
            tours.iter().try_for_each(|tour| out.push(&stream.push(graph, tour)))?;
            Ok(Ending::Answer)
        },
    );
    out.finish(stream.end(), outcome)
}

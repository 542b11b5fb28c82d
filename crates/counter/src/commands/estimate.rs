//! `knights estimate`

use std::time::{Duration, Instant};

use clap::Args;
use knights_board::Watcher;
use knights_census::{Census, Effort, Options};
use knights_report::counts::Estimation;

use crate::args::question::QuestionArgs;
use crate::args::{Format, General, parse_seconds};
use crate::failure::{Ending, Outcome};
use crate::io::output;
use crate::io::progress::Progress;

#[derive(Args, Debug)]
pub(crate) struct Arguments {
    #[command(flatten)]
    question: QuestionArgs,
    /// Sample for this long
    #[arg(long, alias = "time-limit", value_name = "S", default_value = "10", value_parser = parse_seconds)]
    seconds: Duration,
    /// Try this many random paths; the same seed then gives the same result
    #[arg(long, value_name = "N", conflicts_with = "seconds")]
    samples: Option<u64>,
    /// The form of the output
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub(crate) fn run(arguments: &Arguments, general: &General) -> Outcome {
    let question = arguments.question.resolve()?;
    let effort = arguments.samples.map_or(Effort::Time(arguments.seconds), Effort::Samples);
    let (seed, started) = (general.seed.unwrap_or(0), Instant::now());
    let progress = Progress::new(general.quiet);
    let result = Census::new(&Options::default(), &progress).estimate(&question, effort, seed)?;
    if !result.reliable {
        progress.warn("a few samples carry this estimate, so the count may well lie above the interval; sample for longer");
    }
    drop(progress);
    let result = Estimation::new(&question, &result, seed, started.elapsed().as_secs_f64());
    output::show(general.output.as_deref(), arguments.format, &result)?;
    Ok(Ending::Answer)
}

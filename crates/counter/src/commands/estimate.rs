//! `knights estimate`

use std::time::{Duration, Instant};

use clap::Args;
use knights_board::Watcher;
use knights_census::{Census, Effort, Options};
use knights_report::counts::{Estimation, Subject};

use crate::args::question::QuestionArgs;
use crate::args::{Format, General, parse_seconds};
use crate::failure::{Ending, Outcome};
use crate::io::output::Output;
use crate::io::progress::Progress;
use crate::io::provenance;

const UNRELIABLE: &str = "a few samples carry this estimate, so the count may well lie above the \
                          interval; sample for longer";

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
    let effort = arguments.samples.map_or(Effort::Time(arguments.seconds), Effort::Samples);
    let seed = general.seed.unwrap_or(0);
    let mut out = Output::keeping(general.output.as_deref())?;
    let outcome = arguments.question.read(None)?.each(general, |question| {
        let (started, progress) = (Instant::now(), Progress::new(general.quiet));
        let found = Census::new(&Options::default(), &progress).estimate(question, effort, seed)?;
        if !found.reliable {
            progress.warn(UNRELIABLE);
        }
        drop(progress);
        let seconds = started.elapsed().as_secs_f64();
        let result = Estimation::new(Subject::new(question), &found, seed, seconds);
        out.show(arguments.format, &provenance::now().sign(result)).map(|()| Ending::Answer)
    });
    out.finish("", outcome)
}

//! `knights exists`

use std::time::Duration;

use clap::Args;
use knights_report::tours::Existence;
use knights_tour::{Request, Verdict};

use crate::advice::Flags;
use crate::args::question::QuestionArgs;
use crate::args::{General, parse_seconds};
use crate::failure::{Ending, Outcome};
use crate::io::output::{Format, Results};
use crate::io::progress::Progress;

/// What `exists` and `find` share.
#[derive(Args, Debug)]
pub(super) struct RequestArgs {
    #[command(flatten)]
    pub(super) question: QuestionArgs,
    /// Give up the search after this long, with the verdict unknown
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds, default_value = "60")]
    time_limit: Duration,
}

impl RequestArgs {
    /// Each graph of a file has the whole time limit.
    pub(super) fn watcher(&self, general: &General) -> Progress {
        Progress::new(general.quiet).with_time_limit(self.time_limit)
    }

    pub(super) fn flags(&self) -> Flags {
        Flags { time_limit: Some(self.time_limit) }
    }
}

#[derive(Args, Debug)]
pub(crate) struct Arguments {
    #[command(flatten)]
    request: RequestArgs,
    /// The form of the output
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub(crate) fn run(arguments: &Arguments, general: &General) -> Outcome {
    let questions = arguments.request.question.read(None)?;
    let mut results = Results::new(general.output.as_deref(), questions.graphs().is_some())?;
    let outcome = questions.each(general, |question| {
        let request = Request::from_question(question.clone());
        let verdict = request.exists(&arguments.request.watcher(general));
        let existence = Existence::new(&request, &verdict, &arguments.request.flags());
        results.show(arguments.format, &existence).map(|()| ending(&verdict))
    });
    results.finish(outcome)
}

pub(super) fn ending<T>(verdict: &Verdict<T>) -> Ending {
    match verdict {
        Verdict::Found { .. } => Ending::Answer,
        Verdict::Impossible { .. } => Ending::ProvenNo,
        Verdict::Unknown { .. } => Ending::Unsettled,
    }
}

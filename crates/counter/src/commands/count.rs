//! `knights count`

use clap::Args;
use knights_census::{Census, Report, Shard};
use knights_report::counts::{Count, DryRun, FinishedPart, Subject, count_at};

use crate::advice::Work;
use crate::args::counting::{CountArgs, check_writable};
use crate::args::question::QuestionArgs;
use crate::args::{Format, General};
use crate::failure::{Ending, Failure, Outcome};
use crate::io::progress::Progress;
use crate::io::{output, picture};

#[derive(Args, Debug)]
pub(crate) struct Arguments {
    #[command(flatten)]
    question: QuestionArgs,
    /// Show the directed count from each square; with -o map.svg, .png or .pdf, as a heat map
    #[arg(long)]
    by_start: bool,
    #[command(flatten)]
    counting: CountArgs,
    /// Count part I of N, from 0, and write JSON for `knights merge`
    #[arg(long, value_name = "I/N", conflicts_with_all = ["check", "stage"])]
    shard: Option<Shard>,
    /// The form of the output
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub(crate) fn run(arguments: &Arguments, general: &General) -> Outcome {
    let mut question = arguments.question.resolve()?;
    (question.distinct, question.by_start) = (arguments.counting.distinct, arguments.by_start);
    let path = general.output.as_deref();
    check_writable(path)?;
    if picture::format_of(path).is_some() {
        let is_plain = arguments.format == Format::Text
            && arguments.shard.is_none()
            && arguments.counting.part().is_none();
        if !arguments.by_start || !is_plain || arguments.counting.dry_run {
            let problem = "-o names a picture, which needs --by-start, \
                           and no --format, --shard, --stage or --dry-run";
            return Err(Failure::BadInput(problem.to_owned()));
        }
        picture::check_size(&question.board)?;
    }
    let mut options = arguments.counting.options();
    options.cheap_by_start = arguments.format == Format::Text;
    let work = Work::Count { options: &options, sharded: arguments.shard.is_some() };
    let progress = Progress::new(general.quiet).catching_signals();
    let failure = |error| progress.explain(work.failure(error));
    let census = Census::new(&options, &progress);
    if arguments.counting.dry_run {
        let prediction = census.predict(&question, arguments.shard).map_err(failure)?;
        drop(progress);
        let result = DryRun::new(Subject::new(&question), &prediction, |why| work.advised(why));
        output::show(path, arguments.format, &result)?;
    } else if let Some(part) = arguments.counting.part() {
        let report = census.count_part(&question, part).map_err(failure)?;
        drop(progress);
        output::show(
            path,
            arguments.format,
            &FinishedPart::new(Subject::new(&question), part, &report),
        )?;
    } else if let Some(shard) = arguments.shard {
        let file = census.count_shard(&question, shard).map_err(failure)?;
        drop(progress);
        output::write(path, file)?;
    } else {
        let report = census.count(&question).map_err(failure)?;
        drop(progress);
        show(&report, arguments.format, general)?;
    }
    Ok(Ending::Answer)
}

pub(super) fn show(report: &Report, format: Format, general: &General) -> Result<(), Failure> {
    let path = general.output.as_deref();
    let Some((path, kind)) = path.zip(picture::format_of(path)) else {
        return output::show(path, format, &Count::new(report));
    };
    let counts = report.by_start.as_ref().ok_or_else(|| {
        Failure::BadInput("-o names a picture, which needs a count made with --by-start".to_owned())
    })?;
    let (board, title) = (&report.question.board, Count::new(report).heat_map_title());
    picture::write_heat_map(path, kind, board, &title, |square| count_at(counts, square).clone())
}

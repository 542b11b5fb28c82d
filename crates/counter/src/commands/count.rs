//! `knights count`

use clap::Args;
use knights_board::Watcher;
use knights_census::{Breakdown, Census, Question, Report, Shard};
use knights_report::counts::{Count, DryRun, FinishedPart, Subject, count_at};
use knights_report::front::{Attempted, Spelling};

use crate::advice::{FLAGS, failure};
use crate::args::counting::CountArgs;
use crate::args::question::QuestionArgs;
use crate::args::{Format, General};
use crate::failure::{Ending, Failure, Outcome};
use crate::io::output::{self, Results};
use crate::io::progress::Progress;
use crate::io::{picture, provenance};

#[derive(Args, Debug)]
pub(crate) struct Arguments {
    #[command(flatten)]
    question: QuestionArgs,
    /// Show the directed count from each square; with -o map.svg, .png or .pdf, as a heat map
    #[arg(long)]
    by_start: bool,
    /// Show how many tours use each move; with -o map.svg, .png or .pdf, as a heat map
    #[arg(long)]
    by_move: bool,
    /// Show how many open tours run between each two squares
    #[arg(long, conflicts_with = "by_move")]
    by_ends: bool,
    #[command(flatten)]
    counting: CountArgs,
    /// Count part I of N, from 0, and write JSON for `knights merge`
    #[arg(long, value_name = "I/N", conflicts_with = "stage")]
    shard: Option<Shard>,
    /// The form of the output
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub(crate) fn run(arguments: &Arguments, general: &General) -> Outcome {
    let &Arguments { by_start, by_move, by_ends, ref counting, shard, format, .. } = arguments;
    let mut options = counting.options()?;
    let mut questions = arguments.question.read(options.memory)?;
    let typed = &mut questions.typed;
    (typed.by_start, typed.by_move, typed.by_ends) = (by_start, by_move, by_ends);
    typed.modulus = counting.modulus;
    match questions.graphs() {
        Some(graphs) if shard.is_some() || options.checkpoint.is_some() => {
            graphs.need_one("--checkpoint and --shard take")?;
        }
        graphs => options.cheap_by_start = graphs.is_none() && format == Format::Text,
    }
    let work = Attempted::Count { options: &options, sharded: shard.is_some() };
    let mut results = Results::new(general.output.as_deref(), questions.graphs().is_some())?;
    let progress = Progress::new(general.quiet).catching_signals();
    let failure = |error| progress.explain(failure(error, work));
    let census = Census::new(&options, &progress);
    let outcome = questions.each(general, |question| {
        check_picture(arguments, question, general)?;
        progress.check().map_err(|stopped| failure(stopped.into()))?;
        let subject = || Subject::new(question);
        if counting.dry_run {
            let prediction = census.predict(question, shard).map_err(failure)?;
            let result = DryRun::new(subject(), &prediction, |why| FLAGS.advised(why, work));
            progress.suspend(|| results.show(format, &result))?;
        } else if let Some(part) = counting.part() {
            let report = census.count_part(question, part).map_err(failure)?;
            progress
                .suspend(|| results.show(format, &FinishedPart::new(subject(), part, &report)))?;
        } else if let Some(shard) = shard {
            let file = census.count_shard(question, shard).map_err(failure)?;
            progress.suspend(|| results.show(Format::Text, &file))?;
        } else {
            let report = census.count(question).map_err(failure)?;
            progress.suspend(|| show(&report, format, &mut results, general))?;
        }
        Ok(Ending::Answer)
    });
    results.finish(outcome)
}

fn check_picture(
    arguments: &Arguments,
    question: &Question,
    general: &General,
) -> Result<(), Failure> {
    let Arguments { by_start, by_move, by_ends, counting, shard, format, .. } = arguments;
    if picture::format_of(general.output.as_deref()).is_none() {
        return Ok(());
    }
    let is_plain = *format == Format::Text && shard.is_none() && counting.part().is_none();
    if by_start == by_move || *by_ends || !is_plain || counting.dry_run {
        let problem = "-o names a picture, which needs either --by-start or --by-move, \
                       and no --by-ends, --format, --shard, --stage or --dry-run";
        return Err(Failure::BadInput(problem.to_owned()));
    }
    picture::check_size(question.board())
}

pub(super) fn show(
    report: &Report,
    format: Format,
    results: &mut Results,
    general: &General,
) -> Result<(), Failure> {
    let (path, question, result) =
        (general.output.as_deref(), &report.question, Count::new(report));
    let Some((path, kind)) = path.zip(picture::format_of(path)) else {
        return results.show(format, &provenance::now().sign(result));
    };
    let title = result.heat_map_title();
    let written = match (question.breakdown, &report.pairs, &report.by_start) {
        (Some(Breakdown::Moves), Some(moves), _) => {
            picture::write_move_map(path, kind, question, &title, moves)
        }
        (_, _, Some(counts)) => {
            let count = |square| count_at(counts, square).clone();
            picture::write_heat_map(path, kind, question.board(), &title, count)
        }
        _ => {
            let problem =
                "-o names a picture, which needs a count made with --by-start or --by-move";
            return Err(Failure::BadInput(problem.to_owned()));
        }
    };
    output::or_text(written, &result)
}

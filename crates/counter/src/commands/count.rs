//! `knights count`

use clap::Args;
use knights_census::{Prediction, Question, Report, Shard, count, count_shard, predict};

use crate::args::counting::{CountArgs, check_writable};
use crate::args::question::{QuestionArgs, heading, question_json};
use crate::args::{Format, General};
use crate::failure::{Ending, Failure, Outcome};
use crate::io::output::{self, describe_board};
use crate::io::picture;
use crate::io::progress::Progress;
use crate::report::{count_at, prediction_json, prediction_text, write_report};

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
    #[arg(long, value_name = "I/N", conflicts_with = "check")]
    shard: Option<Shard>,
    /// The form of the output
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

enum Finding {
    Prediction(Prediction),
    Shard(String),
    Report(Box<Report>),
}

pub(crate) fn run(arguments: &Arguments, general: &General) -> Outcome {
    let mut question = arguments.question.resolve()?;
    (question.distinct, question.by_start) = (arguments.counting.distinct, arguments.by_start);
    let path = general.output.as_deref();
    check_writable(path)?;
    if picture::format_of(path).is_some() {
        let is_plain = arguments.format == Format::Text && arguments.shard.is_none();
        if !arguments.by_start || !is_plain || arguments.counting.dry_run {
            let problem = "-o names a picture, which needs --by-start, \
                           and no --format, --shard or --dry-run";
            return Err(Failure::BadInput(problem.to_owned()));
        }
        picture::check_size(&question.board)?;
    }
    match (work(&question, arguments, general)?, arguments.format) {
        (Finding::Prediction(prediction), Format::Text) => {
            output::write(path, heading(&question) + &prediction_text(&prediction))?;
        }
        (Finding::Prediction(prediction), Format::Json) => {
            let mut fields = question_json(&question);
            fields.extend(prediction_json(&prediction));
            output::write_json(path, &fields.into())?;
        }
        (Finding::Shard(json), _) => output::write(path, json)?,
        (Finding::Report(report), format) => show(&report, format, general)?,
    }
    Ok(Ending::Answer)
}

fn work(question: &Question, arguments: &Arguments, general: &General) -> Result<Finding, Failure> {
    let mut options = arguments.counting.options();
    options.cheap_by_start = arguments.format == Format::Text;
    let progress = &Progress::new(general.quiet).catching_signals();
    match (arguments.counting.dry_run, arguments.shard) {
        (true, shard) => predict(question, shard, &options, progress).map(Finding::Prediction),
        (false, Some(shard)) => {
            count_shard(question, shard, &options, progress).map(Finding::Shard)
        }
        (false, None) => count(question, &options, progress).map(Box::new).map(Finding::Report),
    }
    .map_err(|error| arguments.counting.failure(error))
}

pub(super) fn show(report: &Report, format: Format, general: &General) -> Result<(), Failure> {
    let path = general.output.as_deref();
    let Some((path, kind)) = path.zip(picture::format_of(path)) else {
        return write_report(report, format, path);
    };
    let counts = report.by_start.as_ref().ok_or_else(|| {
        Failure::BadInput("-o names a picture, which needs a count made with --by-start".to_owned())
    })?;
    let Question { board, piece, .. } = &report.question;
    let convention = report.question.convention();
    let tours = convention.split(';').next().unwrap_or("tours");
    let title = format!("Directed {tours}, by start\n{}; {piece}", describe_board(board));
    picture::write_heat_map(path, kind, board, &title, |square| count_at(counts, square).clone())
}

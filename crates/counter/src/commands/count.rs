//! `knights count`

use clap::Args;
use knights_board::Watcher;
use knights_census::{Breakdown, Census, GraphQuestion, Report, Shard};
use knights_report::counts::{Count, DryRun, FinishedPart, GraphCount, Subject, count_at};

use crate::advice::Work;
use crate::args::counting::CountArgs;
use crate::args::graph::{GraphOrBoardArgs, Graphs};
use crate::args::question::QuestionArgs;
use crate::args::{Format, General};
use crate::failure::{Ending, Failure, Outcome};
use crate::io::output::{self, Output};
use crate::io::progress::Progress;
use crate::io::{picture, provenance};

#[derive(Args, Debug)]
#[command(mut_arg("graph", |graph| graph.conflicts_with_all(["distinct", "symmetry", "direction"])))]
pub(crate) struct Arguments {
    #[command(flatten)]
    question: QuestionArgs,
    #[command(flatten)]
    graph: GraphOrBoardArgs,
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
    #[arg(long, value_name = "I/N", conflicts_with_all = ["check", "stage"])]
    shard: Option<Shard>,
    /// The form of the output
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

impl Arguments {
    fn breakdown(&self) -> Option<Breakdown> {
        self.by_move.then_some(Breakdown::Moves).or(self.by_ends.then_some(Breakdown::Ends))
    }
}

pub(crate) fn run(arguments: &Arguments, general: &General) -> Outcome {
    if let Some(graphs) = arguments.graph.file.read_within(arguments.counting.options().memory)? {
        return on_graphs(arguments, &graphs, general);
    }
    let (board, piece) = arguments.question.board.resolve()?;
    let mut question = arguments.counting.question(&arguments.question.tours, board, piece)?;
    question.by_start = arguments.by_start;
    question.breakdown = arguments.breakdown();
    let path = general.output.as_deref();
    if picture::format_of(path).is_some() {
        let is_plain = arguments.format == Format::Text
            && arguments.shard.is_none()
            && arguments.counting.part().is_none();
        if arguments.by_start == arguments.by_move
            || arguments.by_ends
            || !is_plain
            || arguments.counting.dry_run
        {
            let problem = "-o names a picture, which needs either --by-start or --by-move, \
                           and no --by-ends, --format, --shard, --stage or --dry-run";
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

fn on_graphs(arguments: &Arguments, graphs: &Graphs, general: &General) -> Outcome {
    let Arguments { counting, shard, format, .. } = arguments;
    let options = counting.options();
    if shard.is_some() || options.checkpoint.is_some() {
        graphs.need_one("--checkpoint and --shard take")?;
    }
    let work = Work::Count { options: &options, sharded: shard.is_some() };
    let mut out = Output::keeping(general.output.as_deref())?;
    let progress = Progress::new(general.quiet).catching_signals();
    let failure = |error| progress.explain(work.failure(error));
    let census = Census::new(&options, &progress);
    let pose = |question: &mut GraphQuestion| {
        question.by_start = arguments.by_start;
        question.breakdown = arguments.breakdown();
        question.modulus = counting.modulus;
        arguments.question.tours.pose(question)
    };
    let outcome = graphs.each(general, pose, |graph| {
        let (question, subject) = (&graph.question, Subject::of_graph(graph));
        progress.check()?;
        if counting.dry_run {
            let prediction = census.predict_graph(question, *shard).map_err(failure)?;
            let result = DryRun::new(subject, &prediction, |why| work.advised(why));
            progress.suspend(|| out.show(*format, &result))?;
        } else if let Some(part) = counting.part() {
            let report = census.count_graph_part(question, part).map_err(failure)?;
            progress.suspend(|| out.show(*format, &FinishedPart::new(subject, part, &report)))?;
        } else if let Some(shard) = *shard {
            let file = census.count_graph_shard(question, shard).map_err(failure)?;
            progress.suspend(|| out.push(&file).and_then(|()| out.flush()))?;
        } else {
            let report = census.count_graph(question).map_err(failure)?;
            let result = provenance::now().sign(GraphCount::new(graph, &report));
            progress.suspend(|| out.show(*format, &result))?;
        }
        Ok(Ending::Answer)
    });
    out.finish("", outcome)
}

pub(super) fn show(report: &Report, format: Format, general: &General) -> Result<(), Failure> {
    let path = general.output.as_deref();
    let Some((path, kind)) = path.zip(picture::format_of(path)) else {
        return output::show(path, format, &provenance::now().sign(Count::new(report)));
    };
    let (question, result) = (&report.question, Count::new(report));
    let title = result.heat_map_title();
    let written = match (question.breakdown, &report.pairs, &report.by_start) {
        (Some(Breakdown::Moves), Some(moves), _) => {
            picture::write_move_map(path, kind, question, &title, moves)
        }
        (_, _, Some(counts)) => {
            let count = |square| count_at(counts, square).clone();
            picture::write_heat_map(path, kind, &question.board, &title, count)
        }
        _ => {
            let problem =
                "-o names a picture, which needs a count made with --by-start or --by-move";
            return Err(Failure::BadInput(problem.to_owned()));
        }
    };
    output::or_text(written, &result)
}

//! `knights verify`

use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Args;
use knights_report::front::Typed;
use knights_report::tours::{Verification, Verifications};
use knights_tour::{Attempt, Place, Reader, read_paths};

use crate::advice::{FLAGS, Flags};
use crate::args::graph::{FOR_BOARDS, GraphArgs};
use crate::args::tour_file::{FormArgs, read_tours, read_with};
use crate::args::{BoardArgs, General, parse_seconds};
use crate::failure::{Ending, Failure, Outcome};
use crate::io::input::file_label;
use crate::io::messages;
use crate::io::output::{Format, Output};
use crate::io::progress::Progress;

#[derive(Args, Debug)]
#[command(mut_arg("graph", |graph| graph.conflicts_with_all(&FOR_BOARDS[1..]).conflicts_with("form")))]
pub(crate) struct Arguments {
    /// Files of one or more tours: numbered grids, move lists, JSON or a graph's vertices; - is standard input
    #[arg(value_name = "FILE", default_value = "-")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    board: BoardArgs,
    #[command(flatten)]
    graph: GraphArgs,
    #[command(flatten)]
    form: FormArgs,
    /// Demand a closed tour
    #[arg(long, conflicts_with = "open")]
    closed: bool,
    /// Accept any ends, even if the file says that the tour is closed
    #[arg(long)]
    open: bool,
    /// Demand this first square
    #[arg(long, value_name = "SQ")]
    from: Option<String>,
    /// Demand this last square
    #[arg(long, value_name = "SQ")]
    to: Option<String>,
    /// Demand these squares in this order, such as a1,h8,a8,h1
    #[arg(long, value_name = "SQ,SQ")]
    via: Vec<String>,
    /// How long to search for ways to finish unfinished attempts
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds, default_value = "10")]
    time_limit: Duration,
    /// The form of the output; JSON has a line for each tour
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub(crate) fn run(arguments: &Arguments, general: &General) -> Outcome {
    let mut reader = arguments.form.reader(&arguments.files, &arguments.board)?;
    if arguments.closed || arguments.open {
        reader = reader.with_closed(arguments.closed);
    }
    let advice = Flags { time_limit: Some(arguments.time_limit) };
    let clock = || Progress::new(true).with_time_limit(arguments.time_limit);
    let mut verdicts = Verifications::default();
    let mut problems = Vec::new();
    let graph = arguments.graph.read(None)?.map(|it| it.only("a tour is of")).transpose()?;
    for path in &arguments.files {
        let file = (arguments.files.len() > 1).then(|| file_label(path));
        let judged = match &graph {
            Some(graph) => on_graph(arguments, path, graph, &clock()).map(|all| {
                all.into_iter().for_each(|verdict| verdicts.add(file.clone(), verdict));
            }),
            None => read(arguments, path, &reader).map(|attempts| match &file {
                Some(file) => verdicts.add_file(file, &attempts, &clock(), &advice),
                None => verdicts = Verifications::new(&attempts, &clock(), &advice),
            }),
        };
        match judged {
            Ok(()) => {}
            // One pupil's file must not hide the verdicts on the rest of the class.
            Err(Failure::BadInput(problem)) => problems.push(problem),
            Err(failure) => return Err(failure),
        }
    }
    let text = match arguments.format {
        Format::Text => verdicts.to_string(),
        Format::Json => verdicts.json_lines(),
    };
    let mut out = Output::keeping(general.output.as_deref())?;
    if !verdicts.each().is_empty() {
        out.push(&text)?;
    }
    let outcome = match problems.pop() {
        Some(last) => Err(Failure::BadInput(last)),
        None if verdicts.each().iter().all(Verification::is_valid) => Ok(Ending::Answer),
        None => Ok(Ending::ProvenNo),
    };
    let outcome = out.finish("", outcome);
    problems.iter().for_each(messages::error);
    outcome
}

/// The verdicts on the lists of vertices in a file.
fn on_graph(
    arguments: &Arguments,
    path: &Path,
    graph: &Place,
    clock: &Progress,
) -> Result<Vec<Verification>, Failure> {
    let [from, to] = [&arguments.from, &arguments.to].map(|end| Vec::from_iter(end.clone()));
    let typed = Typed { from, to, via: arguments.via.clone(), ..Typed::default() };
    let question = typed.question(graph.clone(), &FLAGS)?;
    let judge = |(steps, says_closed): (Vec<_>, bool)| {
        let closed = arguments.closed || says_closed && !arguments.open;
        Verification::of_path(&question.clone().closed(closed), &steps, clock)
    };
    Ok(read_with(path, |text| read_paths(text, graph))?.into_iter().map(judge).collect())
}

/// The attempts in a file, each with the squares that are demanded of it.
fn read(arguments: &Arguments, path: &Path, reader: &Reader) -> Result<Vec<Attempt>, Failure> {
    let with_route = |attempt: Attempt| {
        let squares = |option: &str, names: &[String]| {
            let squares: Result<Vec<_>, _> =
                names.iter().map(|name| attempt.parse_square(name)).collect();
            squares.map_err(|error| {
                Failure::BadInput(format!("{}: {option}: {error}", file_label(path)))
            })
        };
        let from = squares("--from", arguments.from.as_slice())?.pop();
        let to = squares("--to", arguments.to.as_slice())?.pop();
        let via = arguments.via.iter().flat_map(|list| list.split(',')).map(str::to_owned);
        let via = squares("--via", &Vec::from_iter(via))?;
        Ok(attempt.with_route(from, &via, to))
    };
    read_tours(path, reader)?.into_iter().map(with_route).collect()
}

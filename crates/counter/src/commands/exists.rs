//! `knights exists`

use clap::Args;
use knights_report::counts::GraphFinding;
use knights_report::tours::{Advice, Existence};
use knights_tour::{GraphRequest, Verdict};

use crate::args::General;
use crate::args::graph::Graphs;
use crate::args::request::{RequestArgs, ending};
use crate::failure::{Failure, Outcome};
use crate::io::output::{self, Format, Output};

#[derive(Args, Debug)]
pub(crate) struct Arguments {
    #[command(flatten)]
    request: RequestArgs,
    /// The form of the output
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub(crate) fn run(arguments: &Arguments, general: &General) -> Outcome {
    if let Some(graphs) = arguments.request.graph.file.read()? {
        return on_graphs(&arguments.request, &graphs, general, Shown::Verdict, arguments.format);
    }
    let request = arguments.request.resolve(None)?;
    let result = request.try_exists(&arguments.request.watcher(general));
    let existence = Existence::new(&request, &result, &arguments.request.advice());
    output::show(general.output.as_deref(), arguments.format, &existence)?;
    Ok(ending(&result))
}

/// What a search shows of each graph.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Shown {
    Verdict,
    VerdictAndTour,
    Tour,
}

/// The time limit is for each graph.
pub(super) fn on_graphs(
    request: &RequestArgs,
    graphs: &Graphs,
    general: &General,
    shown: Shown,
    format: Format,
) -> Outcome {
    let path = general.output.as_deref();
    let advice = request.advice();
    // A script expects a tour in a line of moves, and a file may hold an earlier one.
    let replaces_tour =
        shown != Shown::Verdict && format == Format::Text && output::file(path).is_some();
    let needs_tour = (shown == Shown::Tour || replaces_tour) && !graphs.are_many();
    let mut out = Output::keeping(path)?;
    let outcome = graphs.each(
        general,
        |question| request.pose(question),
        |graph| {
            let search = general
                .seed
                .into_iter()
                .fold(GraphRequest::new(&graph.question), GraphRequest::seed);
            let result = search.try_find(&request.watcher(general));
            let finding = GraphFinding::new(graph, &result, shown != Shown::Verdict, &advice);
            match &result {
                Ok(Verdict::Impossible { reason }) if needs_tour => {
                    return Err(Failure::ProvenNo(format!("there is no such tour: {reason}")));
                }
                Err(cause) if needs_tour => return Err(Failure::Unsettled(advice.explain(cause))),
                _ if shown == Shown::Tour => out.push(&finding.moves_line())?,
                _ => out.show(format, &finding)?,
            }
            Ok(ending(&result))
        },
    );
    out.finish("", outcome)
}

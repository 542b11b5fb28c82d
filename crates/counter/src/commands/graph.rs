//! `knights graph`

use clap::{Args, ValueEnum};
use knights_board::Unwatched;
use knights_report::counts::{GraphExport, GraphForm};

use crate::advice::FLAGS;
use crate::args::question::ConventionArgs;
use crate::args::{BareBoardArgs, Format, General};
use crate::failure::{Ending, Failure, Outcome};
use crate::io::output;

#[derive(Args, Debug)]
pub(crate) struct Arguments {
    #[command(flatten)]
    board: BareBoardArgs,
    #[command(flatten)]
    tours: ConventionArgs,
    /// Add a vertex joined to every possible end, so that open tours become Hamiltonian cycles
    #[arg(long, conflicts_with_all = ["closed", "strictly_open"])]
    hub: bool,
    /// The form of the output
    #[arg(long, value_enum, default_value_t)]
    format: ExportFormat,
}

#[derive(Clone, Copy, Debug, Default, ValueEnum)]
enum ExportFormat {
    /// A move a line: a1 b3
    #[default]
    #[value(alias = "text")]
    Edges,
    /// The DIMACS edge format, with vertices numbered from 1 in reading order
    Dimacs,
    /// Graphviz, with each square in its place for neato
    Dot,
    /// One JSON object
    Json,
}

pub(crate) fn run(arguments: &Arguments, general: &General) -> Outcome {
    let question = arguments.tours.typed().question(arguments.board.place()?, &FLAGS)?;
    if !question.conditions.are_plain() {
        return Err(Failure::BadInput("a graph shows only one square for each end".to_owned()));
    }
    let tours = question.graph(&Unwatched)?;
    if !question.is_closed() && tours.from.or(tours.to).is_some() && !arguments.hub {
        let advice =
            "the ends of an open tour are no part of the move graph; add --hub to show them";
        return Err(Failure::BadInput(advice.to_owned()));
    }
    let graph = if arguments.hub { tours.with_hub() } else { tours.graph };
    let (format, form) = match arguments.format {
        ExportFormat::Edges => (Format::Text, GraphForm::Edges),
        ExportFormat::Dimacs => (Format::Text, GraphForm::Dimacs),
        ExportFormat::Dot => (Format::Text, GraphForm::Dot),
        ExportFormat::Json => (Format::Json, GraphForm::Edges),
    };
    output::show(general.output.as_deref(), format, &GraphExport::new(&question, &graph, form))?;
    Ok(Ending::Answer)
}

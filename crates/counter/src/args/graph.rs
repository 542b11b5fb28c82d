//! A file of graphs in place of a board.

use std::io::{self, Write};
use std::path::PathBuf;

use clap::{Args, ValueEnum};
use knights_census::{GraphFormat, GraphQuestion, ReadGraph};

use super::General;
use crate::failure::{Ending, Failure, Outcome};
use crate::io::input::{file_label, read_text};

/// The options that only a board can have, by their names in the code.
const FOR_BOARDS: [&str; 6] = ["size", "board", "board_file", "hole", "piece", "wrap"];

#[derive(Clone, Copy, Debug, ValueEnum)]
pub(crate) enum FormatName {
    /// Two vertices a line
    Edges,
    /// The DIMACS edge format
    Dimacs,
    /// graph6 or sparse6, a graph a line
    #[value(alias = "sparse6")]
    Graph6,
    /// TSPLIB's Hamiltonian cycle problems
    Hcp,
    /// Graphviz
    Dot,
    /// What `knights graph --format json` writes
    Json,
}

#[derive(Args, Debug)]
pub(crate) struct GraphArgs {
    /// Any graph in place of a board; - is standard input
    #[arg(long, value_name = "FILE")]
    graph: Option<PathBuf>,
    /// The graph's format [default: by the file's ending or first lines]
    #[arg(long, value_name = "FORMAT", requires = "graph")]
    graph_format: Option<FormatName>,
}

/// [`GraphArgs`] for commands that take a board too.
#[derive(Args, Debug)]
#[command(mut_arg("graph", |graph| graph.conflicts_with_all(FOR_BOARDS)))]
#[command(mut_arg("graph_format", |format| format.conflicts_with_all(FOR_BOARDS)))]
pub(crate) struct GraphOrBoardArgs {
    #[command(flatten)]
    pub(crate) file: GraphArgs,
}

/// The text of a file of graphs.
pub(crate) struct Graphs {
    label: String,
    text: String,
    format: GraphFormat,
}

impl GraphArgs {
    pub(crate) fn read(&self) -> Result<Option<Graphs>, Failure> {
        let Some(path) = &self.graph else { return Ok(None) };
        let text = read_text(path, ReadGraph::MAX_BYTES)?;
        let format = match self.graph_format {
            Some(FormatName::Edges) => GraphFormat::Edges,
            Some(FormatName::Dimacs) => GraphFormat::Dimacs,
            Some(FormatName::Graph6) => GraphFormat::Graph6,
            Some(FormatName::Hcp) => GraphFormat::Hcp,
            Some(FormatName::Dot) => GraphFormat::Dot,
            Some(FormatName::Json) => GraphFormat::Json,
            None => (path.extension().and_then(|it| GraphFormat::of_ending(it.to_str()?)))
                .unwrap_or_else(|| GraphFormat::of_text(&text)),
        };
        Ok(Some(Graphs { label: file_label(path), text, format }))
    }
}

impl Graphs {
    pub(crate) fn are_many(&self) -> bool {
        self.format == GraphFormat::Graph6 && self.text.split_whitespace().nth(1).is_some()
    }

    /// Refuses a file of several graphs, where one of `options` needs a single one.
    pub(crate) fn need_one(&self, options: &str) -> Result<(), Failure> {
        let problem = format!("{} holds several graphs, and {options} only one", self.label);
        if self.are_many() { Err(Failure::BadInput(problem)) } else { Ok(()) }
    }

    /// Among many graphs, one without a tour is no failure.
    pub(crate) fn allowing_none(&self, outcome: Outcome) -> Outcome {
        match outcome {
            Err(Failure::ProvenNo(_)) if self.are_many() => Ok(Ending::Answer),
            other => other,
        }
    }

    /// Lets `pose` turn each graph into a question and `answer` answer it, up to the first failure.
    /// The least settled ending is that of the whole.
    pub(crate) fn each(
        &self,
        general: &General,
        pose: impl Fn(&mut GraphQuestion) -> Result<(), Failure>,
        mut answer: impl FnMut(&ReadGraph) -> Outcome,
    ) -> Outcome {
        let (label, mut worst) = (&self.label, None);
        for (number, graph) in (1..).zip(self.format.read(&self.text)) {
            let mut graph =
                graph.map_err(|error| Failure::BadInput(format!("{label}: {error}")))?;
            let place =
                if self.are_many() { format!("{label}, graph {number}") } else { label.clone() };
            for note in &graph.notes {
                writeln!(io::stderr(), "note: {place}: {note}").ok();
            }
            let outcome = pose(&mut graph.question).and_then(|()| {
                // A line for each graph has no room for a heading.
                if graph.code.is_some() && number == 1 && !general.quiet {
                    writeln!(io::stderr(), "note: {}", graph.question.statement()).ok();
                }
                answer(&graph)
            });
            worst = worst.max(Some(outcome.map_err(|failure| match failure {
                Failure::BadInput(why) if self.are_many() => {
                    Failure::BadInput(format!("{place}: {why}"))
                }
                Failure::Unsettled(why) if self.are_many() => {
                    Failure::Unsettled(format!("{place}: {why}"))
                }
                other => other,
            })?));
        }
        worst.ok_or_else(|| Failure::BadInput(format!("{label}: there is no graph in it")))
    }
}

/// Puts the ends and the edges to use or avoid, as typed, into a question.
pub(crate) fn constrain(
    question: &mut GraphQuestion,
    tour: &super::TourArgs,
    [required, forbidden]: [&[String]; 2],
) -> Result<(), Failure> {
    let about = |option: &'static str| move |error| Failure::BadInput(format!("{option}: {error}"));
    let vertex = |name: &Option<String>| name.as_deref().map(|it| question.vertex(it)).transpose();
    let ends =
        (vertex(&tour.from).map_err(about("--from"))?, vertex(&tour.to).map_err(about("--to"))?);
    (question.from, question.to) = ends;
    for edge in required {
        question.pair(edge).and_then(|ends| question.require(ends)).map_err(about("--require"))?;
    }
    for edge in forbidden {
        question.pair(edge).and_then(|ends| question.forbid(ends)).map_err(about("--forbid"))?;
    }
    Ok(())
}

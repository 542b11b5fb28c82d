//! A file of graphs in place of a board.

use std::path::PathBuf;

use bytesize::ByteSize;
use clap::{Args, ValueEnum};
use knights_board::text::graph::{FirstLine, GraphFormat, GraphReader};
use knights_board::text::{ReadError, Remedy};
use knights_census::{Place, Question, default_memory};

use crate::advice::unreadable;
use crate::failure::{Failure, Outcome};
use crate::io::input::{file_label, read_text};
use crate::io::messages;

/// The options that only a board can have, by their names in the code.
pub(crate) const FOR_BOARDS: [&str; 7] =
    ["size", "board", "board_file", "hole", "holes", "piece", "wrap"];
/// Decoding holds a file's bytes, its text, and copies of that with other ends of lines.
const COPIES_OF_A_FILE: u64 = 5;
/// A file of this size is read under any budget.
const SMALL_FILE_BYTES: u64 = 1 << 20;

#[derive(Clone, Copy, Debug, ValueEnum)]
pub(crate) enum FormatName {
    /// Two vertices a line
    Edges,
    /// An adjacency matrix
    Matrix,
    /// A vertex and its neighbours on each line
    #[value(alias = "neighbors")]
    Neighbours,
    /// The DIMACS edge format
    Dimacs,
    /// graph6, sparse6 or digraph6, a graph a line
    #[value(aliases = ["sparse6", "digraph6"])]
    Graph6,
    /// TSPLIB's Hamiltonian cycle problems
    Hcp,
    /// Matrix Market
    Mtx,
    /// Graphviz
    Dot,
    /// GraphML
    Graphml,
    /// The Graph Modelling Language
    Gml,
    /// What `knights graph --format json` writes, or networkx's node-link form
    Json,
}

impl From<FormatName> for GraphFormat {
    fn from(name: FormatName) -> GraphFormat {
        match name {
            FormatName::Edges => GraphFormat::Edges,
            FormatName::Matrix => GraphFormat::Matrix,
            FormatName::Neighbours => GraphFormat::Neighbours,
            FormatName::Dimacs => GraphFormat::Dimacs,
            FormatName::Graph6 => GraphFormat::Graph6,
            FormatName::Hcp => GraphFormat::Hcp,
            FormatName::Mtx => GraphFormat::Mtx,
            FormatName::Dot => GraphFormat::Dot,
            FormatName::Graphml => GraphFormat::GraphMl,
            FormatName::Gml => GraphFormat::Gml,
            FormatName::Json => GraphFormat::Json,
        }
    }
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum FirstLineName {
    /// An edge like the others
    Edge,
    /// A title, or the names of the columns
    Heading,
    /// The numbers of vertices and edges
    Sizes,
}

#[derive(Args, Debug)]
pub(crate) struct GraphArgs {
    /// Any graph in place of a board; - is standard input
    #[arg(long, value_name = "FILE")]
    graph: Option<PathBuf>,
    /// The graph's format [default: by the file's ending or first lines]
    #[arg(long, value_name = "FORMAT", requires = "graph")]
    graph_format: Option<FormatName>,
    /// What the first line of a list of edges is [default: what the other lines show]
    #[arg(long, value_name = "WHAT", requires = "graph")]
    first_line: Option<FirstLineName>,
    /// Each edge runs from its first vertex to its second, and tours follow it
    #[arg(long, requires = "graph")]
    arcs: bool,
}

/// [`GraphArgs`] for commands that take a board too.
#[derive(Args, Debug)]
#[command(mut_arg("graph", |graph| graph.conflicts_with_all(FOR_BOARDS)))]
#[command(mut_arg("graph_format", |format| format.conflicts_with_all(FOR_BOARDS)))]
#[command(mut_arg("first_line", |line| line.conflicts_with_all(FOR_BOARDS)))]
#[command(mut_arg("arcs", |arcs| arcs.conflicts_with_all(FOR_BOARDS)))]
pub(crate) struct GraphOrBoardArgs {
    #[command(flatten)]
    pub(crate) file: GraphArgs,
}

/// The text of a file of graphs.
pub(crate) struct Graphs {
    label: String,
    text: String,
    reader: GraphReader,
    are_many: bool,
}

impl GraphArgs {
    /// The text of the file, if one was named. The budget of memory has its default.
    pub(crate) fn read(&self, memory: Option<u64>) -> Result<Option<Graphs>, Failure> {
        let Some(path) = &self.graph else { return Ok(None) };
        let (label, memory) = (file_label(path), memory.unwrap_or_else(default_memory));
        let most = (memory / COPIES_OF_A_FILE).clamp(SMALL_FILE_BYTES, GraphReader::MAX_BYTES);
        let size = path.metadata().map_or(0, |file| file.len());
        if most < size && size <= GraphReader::MAX_BYTES {
            let needed = ByteSize(size * COPIES_OF_A_FILE);
            let problem = format!("{label}: reading it may take {needed}; raise --memory");
            return Err(Failure::Unsettled(problem));
        }
        let text = read_text(path, most)?;
        let by_ending = || GraphFormat::of_ending(path.extension()?.to_str()?);
        let mut reader = GraphReader::default();
        reader.format = self.graph_format.map(GraphFormat::from).or_else(by_ending);
        reader.first_line = self.first_line.map(|name| match name {
            FirstLineName::Edge => FirstLine::Edge,
            FirstLineName::Heading => FirstLine::Heading,
            FirstLineName::Sizes => FirstLine::Sizes,
        });
        (reader.arcs, reader.memory) = (self.arcs, Some(memory));
        Ok(Some(Graphs { label, are_many: reader.finds_many(&text), text, reader }))
    }
}

impl Graphs {
    pub(crate) fn are_many(&self) -> bool {
        self.are_many
    }

    /// Whether the format leaves it open if the edges have a direction.
    fn could_be_arcs(&self) -> bool {
        let format = self.reader.format.or_else(|| GraphFormat::of_text(&self.text));
        !matches!(format, Some(GraphFormat::Graph6 | GraphFormat::Hcp))
    }

    fn unreadable(&self, error: &ReadError) -> Failure {
        match unreadable(&self.label, error) {
            Failure::BadInput(why) if error.remedy() == Some(Remedy::GiveMemory) => {
                Failure::Unsettled(why)
            }
            failure => failure,
        }
    }

    /// Refuses a file of several graphs, where one of `options` needs a single one.
    pub(crate) fn need_one(&self, options: &str) -> Result<(), Failure> {
        let problem = format!("{} holds several graphs, and {options} only one", self.label);
        if self.are_many() { Err(Failure::BadInput(problem)) } else { Ok(()) }
    }

    /// The graph of a file that [must have one](Graphs::need_one).
    pub(crate) fn only(&self, options: &str) -> Result<Place, Failure> {
        self.need_one(options)?;
        let graph = self.reader.read(&self.text).next().ok_or_else(|| self.no_graph())?;
        let graph = graph.map_err(|error| self.unreadable(&error))?;
        messages::notes(&self.label, &graph.notes);
        Ok(graph.into())
    }

    fn no_graph(&self) -> Failure {
        Failure::BadInput(format!("{}: there is no graph in it", self.label))
    }

    /// Says on standard error what the results about this file will not.
    pub(crate) fn introduce(&self, first: &Question) {
        if first.directed == Some(true) && !first.place.has_arcs() && self.could_be_arcs() {
            let note = "--directed counts each tour both ways along the edges; \
                        for edges that run one way, give --arcs";
            messages::notes(&self.label, &[note.to_owned()]);
        }
        // A line for each graph has no room for a heading.
        if first.place.as_graph().is_some_and(|graph| graph.code.is_some()) {
            messages::note(first.convention());
        }
    }

    /// Lets `answer` work on each graph, up to the first failure. The least settled ending is that
    /// of the whole.
    pub(crate) fn each(&self, mut answer: impl FnMut(Place) -> Outcome) -> Outcome {
        let (label, mut worst) = (&self.label, None);
        for (number, graph) in (1..).zip(self.reader.read(&self.text)) {
            let graph = graph.map_err(|error| self.unreadable(&error))?;
            let place =
                if self.are_many() { format!("{label}, graph {number}") } else { label.clone() };
            messages::notes(&place, &graph.notes);
            worst = worst.max(Some(answer(graph.into()).map_err(|failure| match failure {
                Failure::BadInput(why) if self.are_many() => {
                    Failure::BadInput(format!("{place}: {why}"))
                }
                Failure::Unsettled(why) if self.are_many() => {
                    Failure::Unsettled(format!("{place}: {why}"))
                }
                other => other,
            })?));
        }
        worst.ok_or_else(|| self.no_graph())
    }
}

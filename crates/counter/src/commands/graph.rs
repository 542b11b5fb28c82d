//! `knights graph`

use std::io::{self, Write};

use clap::{Args, ValueEnum};
use knights_board::{Edge, Graph};
use knights_census::{Kind, Question, TourGraph};
use knights_dfs::Problem;
use serde_json::{Value, json};

use crate::args::General;
use crate::args::question::{QuestionArgs, question_json};
use crate::failure::{Ending, Failure, Outcome};
use crate::io::output::{self, describe_board};

#[derive(Args, Debug)]
pub(crate) struct Arguments {
    #[command(flatten)]
    question: QuestionArgs,
    /// Add a vertex joined to every possible end, so that open tours become Hamiltonian cycles
    #[arg(long, conflicts_with_all = ["closed", "strictly_open"])]
    hub: bool,
    /// The form of the output
    #[arg(long, value_enum, default_value_t)]
    format: GraphFormat,
}

#[derive(Clone, Copy, Debug, Default, ValueEnum)]
enum GraphFormat {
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

struct Export<'a> {
    question: &'a Question,
    tours: &'a TourGraph,
    graph: &'a Graph,
    names: Vec<String>,
}

pub(crate) fn run(arguments: &Arguments, general: &General) -> Outcome {
    let question = arguments.question.resolve()?;
    let tours = question.graph()?;
    if question.kind != Kind::Closed && tours.from.or(tours.to).is_some() && !arguments.hub {
        let advice =
            "the ends of an open tour are no part of the move graph; add --hub to show them";
        return Err(Failure::BadInput(advice.to_owned()));
    }
    let with_hub = arguments.hub.then(|| Problem::paths(tours.graph.clone(), tours.from, tours.to));
    let graph = with_hub.as_ref().map_or(&tours.graph, |problem| &problem.graph);
    let names = question.board.squares().map(|square| question.board.name(square));
    let names = names.chain(arguments.hub.then(|| "hub".to_owned())).collect();
    let export = Export { question: &question, tours: &tours, graph, names };
    let mut out = output::open(general.output.as_deref())?;
    match arguments.format {
        GraphFormat::Edges => export.edges(&mut out),
        GraphFormat::Dimacs => export.dimacs(&mut out),
        GraphFormat::Dot => export.dot(&mut out),
        GraphFormat::Json => export.json(&mut out),
    }?;
    out.flush()?;
    Ok(Ending::Answer)
}

impl Export<'_> {
    fn ends(&self, edge: &Edge) -> [&str; 2] {
        edge.ends.map(|end| self.names[end].as_str())
    }

    fn required(&self) -> impl Iterator<Item = &Edge> {
        self.graph.edges().iter().filter(|edge| edge.required)
    }

    fn title(&self) -> String {
        format!("{}; {}", describe_board(&self.question.board), self.question.piece)
    }

    fn edges(&self, out: &mut impl Write) -> io::Result<()> {
        for edge in self.graph.edges() {
            let [a, b] = self.ends(edge);
            writeln!(out, "{a} {b}{}", if edge.required { " # required" } else { "" })?;
        }
        // A list of edges would lose these squares without a word, and with them change the count.
        let mut lonely = (0..self.names.len()).filter(|&vertex| self.graph.degree(vertex) == 0);
        lonely.try_for_each(|vertex| writeln!(out, "# {} has no move", self.names[vertex]))
    }

    fn dimacs(&self, out: &mut impl Write) -> io::Result<()> {
        writeln!(out, "c {}", self.title())?;
        for (number, name) in (1..).zip(&self.names) {
            writeln!(out, "c vertex {number} {name}")?;
        }
        for edge in self.required() {
            writeln!(out, "c required {} {}", edge.ends[0] + 1, edge.ends[1] + 1)?;
        }
        writeln!(out, "p edge {} {}", self.names.len(), self.graph.edges().len())?;
        let mut edges = self.graph.edges().iter();
        edges.try_for_each(|edge| writeln!(out, "e {} {}", edge.ends[0] + 1, edge.ends[1] + 1))
    }

    fn dot(&self, out: &mut impl Write) -> io::Result<()> {
        let board = &self.question.board;
        writeln!(out, "graph moves {{\n  label=\"{}\";", self.title())?;
        for vertex in 0..self.tours.graph.vertex_count() {
            let at = board.position(self.tours.moves.square(vertex));
            let across =
                u64::from(at.layer) * (u64::from(board.columns()) + 1) + u64::from(at.column);
            let up = board.rows() - 1 - at.row;
            writeln!(out, "  \"{}\" [pos=\"{across},{up}!\"];", self.names[vertex])?;
        }
        for edge in self.graph.edges() {
            let [a, b] = self.ends(edge);
            let style = if edge.required { " [required=true, style=bold]" } else { "" };
            writeln!(out, "  \"{a}\" -- \"{b}\"{style};")?;
        }
        writeln!(out, "}}")
    }

    /// Streams the lists: as JSON values, the edges of the largest graphs would take gigabytes.
    fn json(&self, out: &mut impl Write) -> io::Result<()> {
        let mut fields = question_json(self.question);
        fields.insert("vertices".to_owned(), json!(self.names));
        let head = Value::from(fields).to_string();
        write!(out, "{}", &head[..head.len() - 1])?;
        for (field, only_required) in [("edges", false), ("required", true)] {
            write!(out, ",\"{field}\":[")?;
            let edges = self.graph.edges().iter().filter(|edge| edge.required || !only_required);
            for (at, edge) in edges.enumerate() {
                write!(out, "{}{}", if at == 0 { "" } else { "," }, json!(self.ends(edge)))?;
            }
            write!(out, "]")?;
        }
        writeln!(out, "}}")
    }
}

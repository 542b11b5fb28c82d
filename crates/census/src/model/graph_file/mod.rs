//! Reads graphs as people and other programs write them.

mod builder;
mod dot;
mod edge_list;
mod graph6;
mod numbered;

use knights_board::text::ReadError;
use serde::Deserialize;

use self::builder::Builder;
use crate::GraphQuestion;

/// A way of writing a graph down.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum GraphFormat {
    /// Two names a line.
    Edges,
    /// The DIMACS edge format.
    Dimacs,
    /// nauty's graph6 or sparse6: a graph a line.
    Graph6,
    /// TSPLIB's Hamiltonian cycle problems.
    Hcp,
    /// An undirected Graphviz graph without subgraphs.
    Dot,
    /// An object with `edges`, and perhaps `vertices` and `required`.
    Json,
}

impl GraphFormat {
    /// The format that a file's ending stands for, if it is telling.
    pub fn of_ending(ending: &str) -> Option<GraphFormat> {
        Some(match ending.to_ascii_lowercase().as_str() {
            "dimacs" | "col" | "clq" => GraphFormat::Dimacs,
            "g6" | "s6" | "d6" | "graph6" | "sparse6" => GraphFormat::Graph6,
            "hcp" => GraphFormat::Hcp,
            "dot" | "gv" => GraphFormat::Dot,
            "json" => GraphFormat::Json,
            _ => return None,
        })
    }

    /// The format that a text's first lines show.
    pub fn of_text(text: &str) -> GraphFormat {
        let first = lines(text).next().map_or("", |(_, line)| line);
        if dot::begins(text) {
            GraphFormat::Dot
        } else if first == "{" || first.starts_with('{') && first.contains("\":") {
            GraphFormat::Json
        } else if graph6::begins(first) {
            GraphFormat::Graph6
        } else if numbered::begins_hcp(first) {
            GraphFormat::Hcp
        } else if numbered::begins_dimacs(text) {
            GraphFormat::Dimacs
        } else {
            GraphFormat::Edges
        }
    }

    /// The graphs in a text, each read when it is asked for. Only graph6 holds more than one.
    ///
    /// ```
    /// use knights_board::Unwatched;
    /// use knights_census::{Census, GraphFormat, Options};
    ///
    /// let text = "tea milk\nmilk sugar\nsugar tea\n";
    /// let mut question = GraphFormat::of_text(text).read(text).next().unwrap()?.question;
    /// question.from = Some(question.vertex("tea")?);
    /// let report = Census::new(&Options::default(), &Unwatched).count_graph(&question)?;
    /// assert_eq!(report.count, 2u8.into());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn read(self, text: &str) -> Box<dyn Iterator<Item = Result<ReadGraph, ReadError>> + '_> {
        let one = match self {
            GraphFormat::Graph6 => {
                let codes = lines(text).map(|(at, line)| (at, graph6::without_header(line)));
                return Box::new(codes.filter(|(_, code)| !code.is_empty()).map(|(at, code)| {
                    ReadGraph::new(graph6::read(code, at)?, Some(code.to_owned()))
                }));
            }
            GraphFormat::Edges => edge_list::read(text),
            GraphFormat::Dimacs => numbered::read_dimacs(text),
            GraphFormat::Hcp => numbered::read_hcp(text),
            GraphFormat::Dot => dot::read(text),
            GraphFormat::Json => read_json(text),
        };
        Box::new([one.and_then(|builder| ReadGraph::new(builder, None))].into_iter())
    }
}

/// A graph as it was read. Its vertices are sorted by name, numbers by their value, so that the
/// order of a file's lines changes nothing.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ReadGraph {
    /// Asks for all directed paths that use the edges which the text marks as required.
    pub question: GraphQuestion,
    /// What was left out or assumed.
    pub notes: Vec<String>,
    /// Its line of graph6 or sparse6, which tells it from others in the same text.
    pub code: Option<String>,
    /// Eight hexadecimal digits that tell its names and edges from those of another graph.
    pub checksum: String,
}

impl ReadGraph {
    /// The most bytes of text that a front end should read.
    pub const MAX_BYTES: u64 = 256 << 20;

    /// The graph with these edges, and with these vertices even if they have none. Loops and
    /// repeated edges are left out, with a note.
    pub fn from_edges(
        vertices: &[impl AsRef<str>],
        edges: &[[impl AsRef<str>; 2]],
    ) -> Result<ReadGraph, ReadError> {
        ReadGraph::new(Builder::from_edges(vertices, edges)?, None)
    }

    fn new(builder: Builder, code: Option<String>) -> Result<ReadGraph, ReadError> {
        let (question, notes) = builder.finish()?;
        let mut hasher = crc32fast::Hasher::new();
        for vertex in 0..question.vertices() {
            hasher.update((question.name(vertex) + "\n").as_bytes());
        }
        for end in question.graph.edges().iter().flat_map(|edge| edge.ends) {
            hasher.update(&(end as u64).to_le_bytes());
        }
        Ok(ReadGraph { question, notes, code, checksum: format!("{:08x}", hasher.finalize()) })
    }
}

/// The lines that are not blank, trimmed, with their numbers.
fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> + Clone {
    let lines = text.trim_start_matches('\u{feff}').lines().map(str::trim);
    (1..).zip(lines).filter(|(_, line)| !line.is_empty())
}

fn read_json(text: &str) -> Result<Builder, ReadError> {
    #[derive(Deserialize)]
    struct Listed {
        #[serde(default)]
        vertices: Vec<serde_json::Value>,
        edges: Vec<[serde_json::Value; 2]>,
        #[serde(default)]
        required: Vec<[serde_json::Value; 2]>,
    }
    let listed: Listed = serde_json::from_str(text)
        .map_err(|error| ReadError::whole(format!("no object with pairs as its edges: {error}")))?;
    let name = |value: &serde_json::Value| value.as_str().map_or(value.to_string(), str::to_owned);
    let vertices: Vec<_> = listed.vertices.iter().map(name).collect();
    let edges: Vec<_> = listed.edges.iter().map(|ends| ends.each_ref().map(name)).collect();
    let mut builder = Builder::from_edges(&vertices, &edges)?;
    for [a, b] in &listed.required {
        builder.require([&name(a), &name(b)], None)?;
    }
    Ok(builder)
}

//! Reads graphs as people and other programs write them. A reader accounts for every line of its
//! text or refuses it, and a text with two readings is refused too.
//!
//! ```
//! use knights_board::text::graph::GraphReader;
//!
//! let text = "from,to\ntea,milk\nmilk,sugar\n";
//! let graph = GraphReader::default().read(text).next().unwrap()?;
//! assert_eq!(graph.names, ["milk", "sugar", "tea"]);
//! assert_eq!(graph.edges, [[0, 1], [0, 2]]);
//! # Ok::<(), knights_board::text::ReadError>(())
//! ```

mod bare;
mod builder;
mod dimacs;
mod dot;
mod gml;
mod graph6;
mod graphml;
mod hcp;
mod json;
mod mtx;
mod remark;

use std::borrow::Cow;

use unicode_normalization::{UnicodeNormalization, is_nfc};

use self::builder::Builder;
use super::{NOT_UTF8, ReadError, UNDECODED};

/// A way of writing a graph down.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum GraphFormat {
    /// Two vertices a line.
    Edges,
    /// An adjacency matrix.
    Matrix,
    /// A vertex and its neighbours on each line.
    Neighbours,
    /// The DIMACS edge format.
    Dimacs,
    /// nauty's graph6, sparse6 or digraph6: a graph a line.
    Graph6,
    /// TSPLIB's Hamiltonian cycle problems.
    Hcp,
    /// Matrix Market.
    Mtx,
    /// Graphviz's language.
    Dot,
    /// GraphML.
    GraphMl,
    /// The Graph Modelling Language.
    Gml,
    /// Lists of vertices and edges, or networkx's node-link and adjacency forms.
    Json,
}

impl GraphFormat {
    /// The format that a file's ending stands for, if it is telling.
    pub fn of_ending(ending: &str) -> Option<GraphFormat> {
        Some(match ending.to_ascii_lowercase().as_str() {
            "dimacs" | "col" | "clq" => GraphFormat::Dimacs,
            "g6" | "s6" | "d6" | "graph6" | "sparse6" | "digraph6" => GraphFormat::Graph6,
            "hcp" => GraphFormat::Hcp,
            "mtx" => GraphFormat::Mtx,
            "dot" | "gv" => GraphFormat::Dot,
            "graphml" => GraphFormat::GraphMl,
            "gml" => GraphFormat::Gml,
            "json" => GraphFormat::Json,
            _ => return None,
        })
    }

    /// The format that a text's first lines show. Edges, matrices and neighbours have no such sign.
    pub fn of_text(text: &str) -> Option<GraphFormat> {
        type Sign = fn(&str) -> bool;
        let signs: [(GraphFormat, Sign); 8] = [
            (GraphFormat::Mtx, mtx::begins),
            (GraphFormat::GraphMl, graphml::begins),
            (GraphFormat::Dot, dot::begins),
            (GraphFormat::Gml, gml::begins),
            (GraphFormat::Json, json::begins),
            (GraphFormat::Graph6, graph6::begins),
            (GraphFormat::Hcp, hcp::begins),
            (GraphFormat::Dimacs, dimacs::begins),
        ];
        signs.into_iter().find(|(_, begins)| begins(text)).map(|(format, _)| format)
    }
}

/// What the first line of a list of edges is, below any title.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FirstLine {
    /// An edge like the others.
    Edge,
    /// A title, or the names of the columns.
    Heading,
    /// The number of vertices, and perhaps that of the edges.
    Sizes,
}

/// What is known of a text before it is read.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct GraphReader {
    /// Unless told, the text shows it.
    pub format: Option<GraphFormat>,
    /// Settles the first line of a list of edges.
    pub first_line: Option<FirstLine>,
    /// Whether each edge runs from its first vertex to its second, though the text does not say so.
    pub arcs: bool,
    /// The bytes that the text and its graph may take together.
    pub memory: Option<u64>,
}

impl GraphReader {
    /// The most bytes of text that a front end should read.
    pub const MAX_BYTES: u64 = 256 << 20;

    /// The graphs in a text, each read when it is asked for. Only graph6 holds more than one.
    pub fn read(self, text: &str) -> Box<dyn Iterator<Item = Result<NamedGraph, ReadError>> + '_> {
        let format = self.format.or_else(|| GraphFormat::of_text(text));
        let empty = Builder::new(self.arcs, self.memory, text.len());
        let one = match format {
            Some(GraphFormat::Graph6) => {
                return Box::new(graph6::codes(text).map(move |(line, code)| {
                    let graph = graph6::read(code, line, empty.clone())?.finish()?;
                    Ok(NamedGraph { code: Some(code.to_owned()), ..graph })
                }));
            }
            None | Some(GraphFormat::Edges | GraphFormat::Matrix | GraphFormat::Neighbours) => {
                return Box::new([bare::read(text, format, self.first_line, empty)].into_iter());
            }
            Some(GraphFormat::Json) if json::is_table(text) => {
                return Box::new([bare::read(text, None, None, empty)].into_iter());
            }
            Some(GraphFormat::Dimacs) => dimacs::read(text, empty),
            Some(GraphFormat::Hcp) => hcp::read(text, empty),
            Some(GraphFormat::Mtx) => mtx::read(text, empty),
            Some(GraphFormat::Dot) => dot::read(text, empty),
            Some(GraphFormat::GraphMl) => graphml::read(text, empty),
            Some(GraphFormat::Gml) => gml::read(text, empty),
            Some(GraphFormat::Json) => json::read(text, empty),
        };
        Box::new([one.and_then(Builder::finish)].into_iter())
    }

    /// Whether [`GraphReader::read`] has more than one graph to give.
    pub fn finds_many(self, text: &str) -> bool {
        self.format.or_else(|| GraphFormat::of_text(text)) == Some(GraphFormat::Graph6)
            && graph6::codes(text).nth(1).is_some()
    }
}

/// A graph as it was read, without loops or repeated edges. Its vertices are sorted by name, and
/// numbers by their value, so that the order of a file's lines changes nothing.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct NamedGraph {
    /// The name of each vertex.
    pub names: Vec<String>,
    /// The edges in order, each with its lower end first; or the arcs, each with its tail first.
    pub edges: Vec<[usize; 2]>,
    /// The places in `edges` of those that every tour must use.
    pub required: Vec<usize>,
    /// Whether the edges are arcs.
    pub directed: bool,
    /// What was left out or assumed.
    pub notes: Vec<String>,
    /// Its line of graph6, sparse6 or digraph6, which tells it from others in the same text.
    pub code: Option<String>,
    /// Orders of all the vertices that keep a sweep's frontier narrow, if a caller knows any.
    pub orders: Vec<Vec<usize>>,
    /// Generators of its symmetries, if a caller knows any. Each sends vertex `v` to `images[v]`.
    pub symmetries: Vec<Vec<usize>>,
}

impl NamedGraph {
    /// The graph whose vertices and edges, or arcs, are in the order given.
    pub fn new(names: Vec<String>, edges: Vec<[usize; 2]>, directed: bool) -> NamedGraph {
        NamedGraph { names, edges, directed, ..NamedGraph::default() }
    }

    /// The graph with these edges or arcs, and with these vertices even if they have none. The
    /// names are taken as they are.
    pub fn from_edges(
        vertices: &[impl AsRef<str>],
        edges: &[[impl AsRef<str>; 2]],
        directed: bool,
    ) -> Result<NamedGraph, ReadError> {
        let mut graph = Builder::new(directed, None, 0);
        for name in vertices {
            graph.exact_vertex(name.as_ref(), None)?;
        }
        for [a, b] in edges {
            let ends =
                [graph.exact_vertex(a.as_ref(), None)?, graph.exact_vertex(b.as_ref(), None)?];
            graph.join(ends, None)?;
        }
        graph.finish()
    }
}

/// A name in the one form that the readers give it, Unicode's NFC.
pub fn normal_name(name: &str) -> Cow<'_, str> {
    if name.is_ascii() || is_nfc(name) { name.into() } else { Cow::Owned(name.nfc().collect()) }
}

/// A line of the text, where it has lines.
type Line = Option<usize>;

/// The lines that are not blank, trimmed, with their numbers.
fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> + Clone {
    (1..).zip(text.lines().map(str::trim)).filter(|(_, line)| !line.is_empty())
}

/// The first few words of a line: enough to tell that it has too many, however long it is.
fn words(line: &str) -> Vec<&str> {
    line.split_whitespace().take(8).collect()
}

fn fault(line: impl Into<Line>, problem: impl Into<String>) -> ReadError {
    match line.into() {
        Some(line) => ReadError::at(line, 1, problem),
        None => ReadError::whole(problem),
    }
}

fn cut_short(why: impl std::fmt::Display) -> ReadError {
    ReadError::whole(format!("the file is cut short: {why}"))
}

/// A piece of the text, as a message shows it.
fn quoted(text: &str) -> String {
    match text.char_indices().nth(40) {
        Some((end, _)) => format!("{:?}...", &text[..end]),
        None => format!("{text:?}"),
    }
}

/// Refuses a name or a cell whose bytes could not be decoded.
fn check_decoded(text: &str, line: Line) -> Result<(), ReadError> {
    let problem = || format!("{}: {NOT_UTF8}", quoted(text));
    if text.contains(UNDECODED) { Err(fault(line, problem())) } else { Ok(()) }
}

fn whole_number(text: &str, line: usize) -> Result<usize, ReadError> {
    check_decoded(text, Some(line))?;
    text.parse().map_err(|_| fault(line, format!("{} is no whole number", quoted(text))))
}

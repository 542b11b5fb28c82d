//! A graph from a file or a caller's lists, as a question.

use knights_board::Graph;
use knights_board::text::graph::NamedGraph;

use crate::GraphQuestion;

/// A graph that was read, with what tells it from others.
///
/// ```
/// use knights_board::Unwatched;
/// use knights_board::text::graph::GraphReader;
/// use knights_census::{Census, Options, ReadGraph};
///
/// let text = "tea milk\nmilk sugar\nsugar tea\n";
/// let mut question = ReadGraph::new(GraphReader::default().read(text).next().unwrap()?).question;
/// question.from = Some(question.vertex("tea")?);
/// let report = Census::new(&Options::default(), &Unwatched).count_graph(&question)?;
/// assert_eq!(report.count, 2u8.into());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ReadGraph {
    /// Asks for all directed paths that use the edges which the text marks as required.
    pub question: GraphQuestion,
    /// What was left out or assumed.
    pub notes: Vec<String>,
    /// Its line of graph6, sparse6 or digraph6, which tells it from others in the same text.
    pub code: Option<String>,
    /// Eight hexadecimal digits that tell its names and edges from those of another graph.
    pub checksum: String,
}

impl ReadGraph {
    /// The question about all of a graph's paths.
    pub fn new(graph: NamedGraph) -> ReadGraph {
        let NamedGraph { names, edges, required, directed, notes, code, .. } = graph;
        let mut hasher = crc32fast::Hasher::new();
        for name in &names {
            hasher.update(name.as_bytes());
            hasher.update(b"\n");
        }
        edges.iter().flatten().for_each(|&end| hasher.update(&(end as u64).to_le_bytes()));
        hasher.update(if directed { b"arcs" } else { b"" });
        let question = if directed {
            let mut question = GraphQuestion::of_arcs(edges.iter().copied(), names);
            question
                .arcs
                .iter_mut()
                .for_each(|arcs| arcs.extend(required.iter().map(|&at| (edges[at], true))));
            question
        } else {
            let mut graph = Graph::new(names.len());
            for [a, b] in edges {
                graph.add_edge(a, b);
            }
            required.into_iter().for_each(|edge| graph.require(edge));
            GraphQuestion::new(graph, names)
        };
        ReadGraph { question, notes, code, checksum: format!("{:08x}", hasher.finalize()) }
    }
}

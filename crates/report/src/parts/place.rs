use std::fmt::{self, Display};
use std::sync::Arc;

use knights_board::text::graph::NamedGraph;
use knights_board::words::{grouped, plural};
use knights_census::Place;
use serde::Serialize;

use crate::BoardFields;

/// Which board or graph a result is for. Flatten it into the result.
#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
pub(crate) enum PlaceFields {
    Board(BoardFields),
    Graph(GraphFields),
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct GraphFields {
    vertices: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    edges: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    arcs: Option<usize>,
    graph_checksum: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    graph6: Option<String>,
}

impl PlaceFields {
    pub(crate) fn new(place: &Place) -> PlaceFields {
        match place {
            Place::Board(board, piece) => PlaceFields::Board(BoardFields::new(board, piece)),
            Place::Graph(graph) => PlaceFields::Graph(GraphFields::new(graph)),
        }
    }

    /// The line of graph6 that a graph came from. Such a graph may be one of many, so a result's
    /// text is one line that begins with it.
    pub(crate) fn code(&self) -> Option<&str> {
        if let PlaceFields::Graph(graph) = self { graph.graph6.as_deref() } else { None }
    }
}

impl GraphFields {
    pub(crate) fn new(graph: &Arc<NamedGraph>) -> GraphFields {
        GraphFields {
            vertices: graph.names.len(),
            edges: (!graph.directed).then_some(graph.edges.len()),
            arcs: graph.directed.then_some(graph.edges.len()),
            graph_checksum: Place::Graph(graph.clone()).checksum(),
            graph6: graph.code.clone(),
        }
    }

    /// For a result that is never one line among many.
    pub(crate) fn without_code(self) -> GraphFields {
        GraphFields { graph6: None, ..self }
    }
}

impl Display for GraphFields {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let noun = if self.vertices == 1 { "vertex" } else { "vertices" };
        let links = match self.arcs {
            Some(arcs) => plural(arcs, "arc"),
            None => plural(self.edges.unwrap_or(0), "edge"),
        };
        write!(out, "{} {noun}, {links}", grouped(self.vertices))
    }
}

use std::fmt::{self, Display};
use std::ops::Not;

use knights_board::Piece;
use knights_board::words::{grouped, plural};
use knights_census::{Direction, Kind, Question, ReadGraph, Statement};
use serde::Serialize;

use crate::{AsText, BoardFields, describe_board};

/// What a result is about. As text it is the result's heading.
#[derive(Clone, Debug, Serialize)]
pub struct Subject {
    #[serde(skip)]
    heading: String,
    #[serde(flatten)]
    board: Option<BoardFields>,
    #[serde(flatten)]
    pub(super) graph: Option<GraphFields>,
    kind: &'static str,
    directed: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    drawing: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    from: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    to: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    require: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    forbid: Vec<String>,
    #[serde(skip_serializing_if = "Not::not")]
    strictly_open: bool,
    #[serde(skip_serializing_if = "Not::not")]
    distinct: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    with_symmetry: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    direction: Option<AsText<Direction>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    modulus: Option<u32>,
    /// Only a table says it here; a count has it after the number.
    #[serde(skip_serializing_if = "Option::is_none")]
    convention: Option<String>,
}

/// Which graph a result is for.
#[derive(Clone, Debug, Serialize)]
pub(super) struct GraphFields {
    vertices: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    edges: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) arcs: Option<usize>,
    graph_checksum: String,
    /// A graph with a code may be one of many, so its text is a line that begins with the code.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) graph6: Option<String>,
}

impl GraphFields {
    pub(super) fn new(graph: &ReadGraph) -> GraphFields {
        let question = &graph.question;
        let forbidden = question.statement().forbidden.len();
        let arcs = question.arc_count().map(|arcs| arcs + forbidden);
        GraphFields {
            vertices: question.graph.vertex_count(),
            edges: arcs.is_none().then(|| question.graph.edges().len() + forbidden),
            arcs,
            graph_checksum: graph.checksum.clone(),
            graph6: graph.code.clone(),
        }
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

impl Subject {
    /// One question. A board with holes is shown as it was read.
    pub fn new(question: &Question) -> Subject {
        let Question { board, piece, .. } = question;
        Subject {
            board: Some(BoardFields::new(board, piece)),
            drawing: if board.holes().is_empty() { Vec::new() } else { board.drawing() },
            ..Subject::stating(with_piece(describe_board(board), piece), question.statement())
        }
    }

    /// The question about a graph.
    pub fn of_graph(graph: &ReadGraph) -> Subject {
        let fields = GraphFields::new(graph);
        let subject = Subject::stating(fields.to_string(), graph.question.statement());
        Subject { graph: Some(fields), ..subject }
    }

    /// Questions that differ from `first` only in their `boards`.
    pub(super) fn of_table(first: &Question, boards: String, statement: Statement) -> Subject {
        Subject {
            board: Some(BoardFields::without_size(&first.board, &first.piece)),
            convention: Some(statement.to_string()),
            ..Subject::stating(with_piece(boards, &first.piece), statement)
        }
    }

    /// With one more clause in its convention.
    pub(super) fn adding(mut self, clause: &str) -> Subject {
        for text in self.convention.iter_mut().chain([&mut self.heading]) {
            *text += &format!("; {clause}");
        }
        self
    }

    /// The line of graph6 or sparse6 that the graph came from.
    pub(super) fn code(&self) -> Option<&str> {
        self.graph.as_ref()?.graph6.as_deref()
    }

    fn stating(place: String, statement: Statement) -> Subject {
        Subject {
            heading: format!("{place}; {statement}"),
            board: None,
            graph: None,
            kind: if statement.kind == Kind::Closed { "closed" } else { "open" },
            directed: statement.directed,
            drawing: Vec::new(),
            from: statement.from,
            to: statement.to,
            require: statement.required,
            forbid: statement.forbidden,
            strictly_open: statement.kind == Kind::StrictlyOpen,
            distinct: statement.distinct,
            with_symmetry: statement.symmetry.map(|motion| motion.to_string()),
            direction: statement.direction.map(AsText),
            modulus: statement.modulus,
            convention: None,
        }
    }
}

fn with_piece(boards: String, piece: &Piece) -> String {
    if piece.is_knight() { boards } else { format!("{boards}; {piece}") }
}

impl Display for Subject {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.drawing.iter().chain([&self.heading]).try_for_each(|line| writeln!(out, "{line}"))
    }
}

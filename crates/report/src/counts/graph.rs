//! The move graph, for people and for other programs.

use std::fmt::{self, Display};

use knights_board::words::plural;
use knights_board::{Edge, Graph};
use knights_census::{Question, TourGraph};
use serde::{Serialize, Serializer};

use super::Subject;
use crate::{Grid, List, describe_board};

/// The number of allowed moves from each square.
#[derive(Serialize)]
pub struct Degrees<'a> {
    #[serde(skip)]
    description: String,
    board: String,
    piece: String,
    moves: usize,
    grid: Grid<'a, usize>,
}

impl<'a> Degrees<'a> {
    /// The degrees in the graph of a question about a board.
    pub fn new(tours: &'a TourGraph) -> Degrees<'a> {
        let question = tours.question();
        let degree = |square| tours.graph.degree(tours.vertex(square));
        Degrees {
            description: describe_board(question.board()),
            board: question.board().to_string(),
            piece: question.piece().to_string(),
            moves: tours.graph.edges().len(),
            grid: Grid::new(question.board(), degree),
        }
    }
}

impl Display for Degrees<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Degrees { description, piece, grid, .. } = self;
        let moves = plural(self.moves, "move");
        write!(out, "{description}; {piece}; {moves} in all, and from each square:\n{grid}")
    }
}

/// The forms of a graph as text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GraphForm {
    /// A move a line: `a1 b3`.
    Edges,
    /// The DIMACS edge format.
    Dimacs,
    /// Graphviz, with each square in its place.
    Dot,
}

/// A question's graph, for checking a count with another program.
pub struct GraphExport<'a> {
    question: &'a Question,
    graph: &'a Graph,
    names: Vec<String>,
    form: GraphForm,
}

#[derive(Serialize)]
struct ExportFields<'a> {
    #[serde(flatten)]
    subject: Subject,
    vertices: &'a [String],
    edges: List<'a, [&'a str; 2]>,
    required: List<'a, [&'a str; 2]>,
}

impl<'a> GraphExport<'a> {
    /// The vertices of `graph` are the board's squares, and perhaps then the hub.
    pub fn new(question: &'a Question, graph: &'a Graph, form: GraphForm) -> GraphExport<'a> {
        let board = question.board();
        let mut names: Vec<_> = board.squares().map(|square| board.name(square)).collect();
        names.resize(graph.vertex_count(), "hub".to_owned());
        GraphExport { question, graph, names, form }
    }

    fn ends(&self, edge: &Edge) -> [&str; 2] {
        edge.ends.map(|end| self.names[end].as_str())
    }

    fn required(&self) -> impl Iterator<Item = &Edge> {
        self.graph.edges().iter().filter(|edge| edge.required)
    }

    fn title(&self) -> String {
        format!("{}; {}", describe_board(self.question.board()), self.question.piece())
    }

    fn edges(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        for edge in self.graph.edges() {
            let [a, b] = self.ends(edge);
            writeln!(out, "{a} {b}{}", if edge.required { " # required" } else { "" })?;
        }
        // A list of edges would lose these squares without a word, and with them change the count.
        let mut lonely = (0..self.names.len()).filter(|&vertex| self.graph.degree(vertex) == 0);
        lonely.try_for_each(|vertex| writeln!(out, "# {} has no move", self.names[vertex]))
    }

    fn dimacs(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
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

    fn dot(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let board = self.question.board();
        writeln!(out, "graph moves {{\n  label=\"{}\";", self.title())?;
        for (square, name) in board.squares().zip(&self.names) {
            let at = board.position(square);
            let across =
                u64::from(at.layer) * (u64::from(board.columns()) + 1) + u64::from(at.column);
            let up = board.rows() - 1 - at.row;
            writeln!(out, "  \"{name}\" [pos=\"{across},{up}!\"];")?;
        }
        for edge in self.graph.edges() {
            let [a, b] = self.ends(edge);
            let style = if edge.required { " [required=true, style=bold]" } else { "" };
            writeln!(out, "  \"{a}\" -- \"{b}\"{style};")?;
        }
        writeln!(out, "}}")
    }
}

impl Display for GraphExport<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.form {
            GraphForm::Edges => self.edges(out),
            GraphForm::Dimacs => self.dimacs(out),
            GraphForm::Dot => self.dot(out),
        }
    }
}

impl Serialize for GraphExport<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let fields = ExportFields {
            subject: Subject::new(self.question),
            vertices: &self.names,
            edges: List::new(|| self.graph.edges().iter().map(|edge| self.ends(edge))),
            required: List::new(|| self.required().map(|edge| self.ends(edge))),
        };
        fields.serialize(out)
    }
}

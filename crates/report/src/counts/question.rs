use std::fmt::{self, Display};
use std::ops::Not;

use knights_board::Square;
use knights_board::words::plural;
use knights_census::{Kind, Question};
use serde::Serialize;

use crate::parts::board::wrap_name;
use crate::{BoardFields, describe_board};

/// What a result is about. As text it is the result's heading.
#[derive(Clone, Debug, Serialize)]
pub struct Subject {
    #[serde(skip)]
    heading: String,
    #[serde(flatten)]
    board: BoardFields,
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
    /// Only a table says it here; a count has it after the number.
    #[serde(skip_serializing_if = "Option::is_none")]
    convention: Option<String>,
}

impl Subject {
    /// One question. A board with holes is shown as it was read.
    pub fn new(question: &Question) -> Subject {
        let board = &question.board;
        let name = |square: Square| board.name(square);
        Subject {
            heading: heading(describe_board(board), question),
            board: BoardFields::new(board, &question.piece),
            kind: if question.kind == Kind::Closed { "closed" } else { "open" },
            directed: question.is_directed(),
            drawing: if board.holes().is_empty() { Vec::new() } else { board.drawing() },
            from: question.from.map(name),
            to: question.to.map(name),
            require: question.move_names(&question.required),
            forbid: question.move_names(&question.forbidden),
            strictly_open: question.kind == Kind::StrictlyOpen,
            distinct: question.distinct,
            convention: None,
        }
    }

    /// The questions that differ from `first` only in their size: strips of some `rows`, or squares.
    pub(super) fn of_table(first: &Question, rows: Option<u32>) -> Subject {
        let mut boards = rows.map_or("Square boards".to_owned(), |rows| plural(rows, "row"));
        boards.extend(wrap_name(first.board.wrap()).map(|name| format!("; wrapped as a {name}")));
        let one = Subject::new(first);
        Subject {
            heading: heading(boards, first),
            board: one.board.without_size(),
            convention: Some(first.convention()),
            ..one
        }
    }
}

fn heading(boards: String, question: &Question) -> String {
    match question.piece.is_knight() {
        true => format!("{boards}; {}", question.convention()),
        false => format!("{boards}; {}; {}", question.piece, question.convention()),
    }
}

impl Display for Subject {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.drawing.iter().chain([&self.heading]).try_for_each(|line| writeln!(out, "{line}"))
    }
}

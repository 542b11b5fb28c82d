use knights_board::words::plural;
use knights_board::{Board, Piece, Wrap};
use serde::Serialize;

/// Which board and piece a result is for, as the readers take them. Flatten it into the result.
#[derive(Clone, Debug, Serialize)]
pub struct BoardFields {
    #[serde(skip_serializing_if = "Option::is_none")]
    board: Option<String>,
    piece: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    holes: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    wrap: Option<&'static str>,
}

impl BoardFields {
    /// The fields for a piece on a board.
    pub fn new(board: &Board, piece: &Piece) -> BoardFields {
        BoardFields {
            board: Some(board.to_string()),
            holes: board.holes().iter().map(|&hole| board.name(hole)).collect(),
            ..BoardFields::without_size(board, piece)
        }
    }

    /// What boards of many sizes have in common.
    pub(crate) fn without_size(board: &Board, piece: &Piece) -> BoardFields {
        let wrap = wrap_name(board.wrap());
        BoardFields { board: None, piece: piece.to_string(), holes: Vec::new(), wrap }
    }
}

/// A board in words: `5 rows, 6 columns, 2 holes`.
pub fn describe_board(board: &Board) -> String {
    let mut parts = vec![plural(board.rows(), "row"), plural(board.columns(), "column")];
    if board.layers() > 1 {
        parts.push(plural(board.layers(), "layer"));
    }
    if !board.holes().is_empty() {
        parts.push(plural(board.holes().len(), "hole"));
    }
    parts.extend(wrap_name(board.wrap()).map(|name| format!("wrapped as a {name}")));
    parts.join(", ")
}

pub(crate) fn wrap_name(wrap: Wrap) -> Option<&'static str> {
    match wrap {
        Wrap::Cylinder => Some("cylinder"),
        Wrap::Torus => Some("torus"),
        _ => None,
    }
}

//! Drawings in text, each under a line that says what it is.

use knights_board::{Board, Piece, printable};
use knights_draw::{DrawError, Marked, terminal, terminal_attempt, terminal_path};
use knights_tour::Tour;

use crate::{Grid, describe_board};

/// A tour, or its first steps, with or without its numbers.
pub fn text_drawing(tour: &Tour, title: Option<&str>, numbered: bool) -> Result<String, DrawError> {
    let kind = match (tour.squares().len() < tour.board().square_count(), tour.is_closed()) {
        (true, _) => "an unfinished tour",
        (false, true) => "a closed tour, its closing move dotted",
        (false, false) => "an open tour",
    };
    let picture = if numbered { terminal(tour) } else { terminal_path(tour) }?;
    Ok(format!("{}; {kind}; (start) and [end]\n{picture}", head(tour.board(), tour.piece(), title)))
}

/// A clue grid, or a faulty attempt with its faults below.
pub fn attempt_drawing(marked: &Marked<'_>, title: Option<&str>) -> Result<String, DrawError> {
    let board = marked.attempt().board();
    let head = head(board, marked.attempt().piece(), title);
    if marked.is_clue_grid() {
        let grid = Grid::new(board, |square| marked.label(square).unwrap_or(".".to_owned()));
        let kind = if marked.attempt().says_closed() == Some(true) { "closed tour; " } else { "" };
        return Ok(format!("{head}; {kind}a clue grid\n{grid}"));
    }
    let picture = terminal_attempt(marked)?;
    let faults: String = marked.faults().iter().map(|fault| format!("Fault: {fault}.\n")).collect();
    Ok(format!("{head}; a faulty attempt; ! marks a fault\n{picture}\n{faults}"))
}

fn head(board: &Board, piece: &Piece, title: Option<&str>) -> String {
    // A label keeps a title such as "3 4" from being read back as a row.
    let title = title.filter(|title| !title.is_empty());
    let title = title
        .map(|title| format!("Title: {}\n", printable(&title.replace(['\n', '\r', '\t'], " "))));
    format!("{}{}; {piece}", title.unwrap_or_default(), describe_board(board))
}

//! Reads tours and clue grids from a file, under the board options.

use std::path::Path;

use knights_tour::{Attempt, ReadError, Reader, Tour, verify};

use super::BoardArgs;
use crate::failure::Failure;
use crate::io::input::{file_label, read_text};
use crate::io::tour_advice::unreadable;

/// Every tour in a file.
pub(crate) fn read_tours(path: &Path, board: &BoardArgs) -> Result<Vec<Attempt>, Failure> {
    read_with(path, board, |reader, text| reader.tours(text))
}

/// The clue grid in a file.
pub(crate) fn read_clues(path: &Path, board: &BoardArgs) -> Result<Attempt, Failure> {
    read_with(path, board, |reader, text| reader.clues(text))
}

/// The one whole and legal tour that a file must hold.
pub(crate) fn read_one_tour(path: &Path, board: &BoardArgs) -> Result<Tour, Failure> {
    let refuse = |problem: String| Failure::BadInput(format!("{}: {problem}", file_label(path)));
    let attempts = read_tours(path, board)?;
    let [attempt] = &attempts[..] else {
        return Err(refuse(format!("{} tours, where one is needed", attempts.len())));
    };
    let report = verify(attempt);
    report.tour().cloned().ok_or_else(|| match report.faults().first() {
        Some(fault) => refuse(format!("not a valid tour: {fault}")),
        None => {
            let (length, squares) = (report.length(), attempt.board().square_count());
            refuse(format!("not a whole tour: it visits {length} of {squares} squares"))
        }
    })
}

/// Hands `read` the text of a file, and a reader that knows the board options.
pub(crate) fn read_with<T>(
    path: &Path,
    board: &BoardArgs,
    read: impl FnOnce(Reader, &str) -> Result<T, ReadError>,
) -> Result<T, Failure> {
    if path == Path::new("-") && board.board_file.as_deref() == Some(path) {
        return Err(Failure::BadInput("only one file can be standard input".to_owned()));
    }
    let mut reader = board.board()?.map_or_else(Reader::new, |own| Reader::new().with_board(own));
    if board.piece.is_some() {
        reader = reader.with_piece(board.piece()?);
    }
    if board.wrap.is_some() {
        reader = reader.with_wrap(board.wrap());
    }
    read(reader, &read_text(path, Reader::MAX_BYTES as u64)?)
        .map_err(|error| unreadable(&file_label(path), &error))
}

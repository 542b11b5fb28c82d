//! Reads tours and clue grids from a file, under the board options.

use std::path::Path;

use clap::{Args, ValueEnum};
use knights_tour::{Attempt, Form, ReadError, Reader, Tour, verify};

use super::BoardArgs;
use crate::advice::unreadable;
use crate::failure::Failure;
use crate::io::input::{file_label, read_text};
use crate::io::messages;

#[derive(Clone, Copy, Debug, ValueEnum)]
enum FormName {
    /// The step on each square
    Grid,
    /// Square names, such as a1 c2
    Moves,
    /// A row and a column for each square
    Pairs,
    /// A number for each square, counted along the rows from the top left
    Numbers,
}

#[derive(Args, Debug, Default)]
pub(crate) struct FormArgs {
    /// How the tour is written, where its text could mean two things
    #[arg(long)]
    form: Option<FormName>,
}

impl FormArgs {
    /// A reader for these files that knows the form and the board options.
    pub(crate) fn reader(
        &self,
        paths: &[impl AsRef<Path>],
        board: &BoardArgs,
    ) -> Result<Reader, Failure> {
        let all = paths.iter().map(AsRef::as_ref).chain(board.board_file.as_deref());
        if all.filter(|&path| path == Path::new("-")).count() > 1 {
            return Err(Failure::BadInput("only one file can be standard input".to_owned()));
        }
        let mut reader = board.board()?.into_iter().fold(Reader::new(), Reader::with_board);
        if board.piece.is_some() {
            reader = reader.with_piece(board.piece()?);
        }
        if board.wrap.is_some() {
            reader = reader.with_wrap(board.wrap());
        }
        Ok(match self.form {
            Some(FormName::Grid) => reader.with_form(Form::Grid),
            Some(FormName::Moves) => reader.with_form(Form::Moves),
            Some(FormName::Pairs) => reader.with_form(Form::Pairs),
            Some(FormName::Numbers) => reader.with_form(Form::Numbers),
            None => reader,
        })
    }
}

/// Every tour in a file.
pub(crate) fn read_tours(path: &Path, reader: &Reader) -> Result<Vec<Attempt>, Failure> {
    read_with(path, |text| reader.tours(text))
}

/// The clue grid in a file.
pub(crate) fn read_clues(path: &Path, board: &BoardArgs) -> Result<Attempt, Failure> {
    let reader = FormArgs::default().reader(&[path], board)?;
    read_with(path, |text| reader.clues(text))
}

/// The one whole and legal tour that a file must hold.
pub(crate) fn read_one_tour(path: &Path, board: &BoardArgs) -> Result<Tour, Failure> {
    let refuse = |problem: String| Failure::BadInput(format!("{}: {problem}", file_label(path)));
    let attempts = read_tours(path, &FormArgs::default().reader(&[path], board)?)?;
    let [attempt] = &attempts[..] else {
        return Err(refuse(format!("{} tours, where one is needed", attempts.len())));
    };
    let notes = Vec::from_iter(attempt.notes().iter().map(|note| note.text.clone()));
    messages::notes(&file_label(path), &notes);
    let report = verify(attempt);
    report.tour().cloned().ok_or_else(|| match report.faults().first() {
        Some(fault) => refuse(format!("not a valid tour: {fault}")),
        None => {
            let (length, squares) = (report.length(), attempt.board().square_count());
            refuse(format!("not a whole tour: it visits {length} of {squares} squares"))
        }
    })
}

/// Hands `read` the text of a file.
pub(crate) fn read_with<T>(
    path: &Path,
    read: impl FnOnce(&str) -> Result<T, ReadError>,
) -> Result<T, Failure> {
    let text = read_text(path, Reader::MAX_BYTES as u64)?;
    read(&text).map_err(|error| unreadable(&file_label(path), &error))
}

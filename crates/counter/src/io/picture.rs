//! Writes a result as a picture, in the format that the file's name asks for.

use std::path::Path;

use knights_board::{Board, Square};
pub(crate) use knights_draw::Format as PictureFormat;
use knights_draw::{DrawError, Limit, Picture};
use knights_tour::{Question, Tour};
use num_bigint::BigUint;

use crate::failure::Failure;
use crate::io::output;

impl From<DrawError> for Failure {
    fn from(error: DrawError) -> Failure {
        match error {
            DrawError::MissingCharacter { .. } => Failure::BadInput(error.to_string()),
            DrawError::TooLarge { limit: Limit::Terminal { .. }, .. } => {
                Failure::Unsettled(format!("{error}; draw it to a file with -o tour.png"))
            }
            DrawError::TooLarge { .. } | DrawError::OutOfMemory { .. } => {
                Failure::Unsettled(error.to_string())
            }
        }
    }
}

/// The format that `-o` names, if it names a picture.
pub(crate) fn format_of(path: Option<&Path>) -> Option<PictureFormat> {
    PictureFormat::from_ending(path?.extension()?.to_str()?)
}

/// The picture that `-o` names, or else its file for text. With a picture, text goes to standard output.
pub(crate) fn or_text(path: Option<&Path>) -> (Option<(&Path, PictureFormat)>, Option<&Path>) {
    let picture = path.zip(format_of(path));
    (picture, path.filter(|_| picture.is_none()))
}

/// The refusal of an option that only a picture has.
pub(crate) fn needed_for(option: &str) -> Failure {
    Failure::BadInput(format!("{option} is for a picture; add -o with a .pdf, .svg or .png file"))
}

/// Refuses a picture that the memory at hand could not hold.
pub(crate) fn check_memory(
    board: &Board,
    filled: bool,
    format: PictureFormat,
) -> Result<(), Failure> {
    check_size(board)?;
    Ok(knights_draw::check_memory(board, filled, format, knights_census::default_memory())?)
}

/// Refuses a board too large to draw. Call it before any long work.
pub(crate) fn check_size(board: &Board) -> Result<(), Failure> {
    Ok(knights_draw::check_size(board)?)
}

/// Draws a tour, or its first steps, under `title` or a title that describes it.
pub(crate) fn write_tour(
    path: &Path,
    format: PictureFormat,
    tour: &Tour,
    title: Option<&str>,
) -> Result<(), Failure> {
    check_memory(tour.board(), false, format)?;
    output::write(Some(path), Picture::tour(tour, title)?.render(format)?)
}

/// Draws a count in each square.
pub(crate) fn write_heat_map(
    path: &Path,
    format: PictureFormat,
    board: &Board,
    title: &str,
    count: impl Fn(Square) -> BigUint,
) -> Result<(), Failure> {
    check_memory(board, true, format)?;
    output::write(Some(path), Picture::heat_map(board, title, count)?.render(format)?)
}

/// Draws a count on each move.
pub(crate) fn write_move_map(
    path: &Path,
    format: PictureFormat,
    question: &Question,
    title: &str,
    counts: &[([Square; 2], BigUint)],
) -> Result<(), Failure> {
    let (board, piece) = (question.board(), question.piece());
    check_memory(board, true, format)?;
    output::write(Some(path), Picture::move_map(board, piece, title, counts)?.render(format)?)
}

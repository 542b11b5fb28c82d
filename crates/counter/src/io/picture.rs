//! Writes a result as a picture, in the format that the file's name asks for.

use std::path::Path;

use knights_board::{Board, Square, Wrap};
use knights_draw::{DrawError, Heat, Page};
use knights_tour::Tour;
use num_bigint::BigUint;

use crate::failure::Failure;
use crate::io::output::{self, grouped};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum PictureFormat {
    Svg,
    Png,
    Pdf,
}

impl From<DrawError> for Failure {
    fn from(error: DrawError) -> Failure {
        match error {
            DrawError::MissingCharacter { .. } => Failure::BadInput(error.to_string()),
            DrawError::TooLarge { .. } => Failure::Unsettled(error.to_string()),
        }
    }
}

/// The format that `-o` names, if it names a picture.
pub(crate) fn format_of(path: Option<&Path>) -> Option<PictureFormat> {
    match path?.extension()?.to_str()?.to_ascii_lowercase().as_str() {
        "svg" => Some(PictureFormat::Svg),
        "png" => Some(PictureFormat::Png),
        "pdf" => Some(PictureFormat::Pdf),
        _ => None,
    }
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
    let title = title.map_or_else(|| default_title(tour), str::to_owned);
    write(path, format, knights_draw::tour_page(tour, &title)?, &title)
}

/// Draws a count in each square.
pub(crate) fn write_heat_map(
    path: &Path,
    format: PictureFormat,
    board: &Board,
    title: &str,
    count: impl Fn(Square) -> BigUint,
) -> Result<(), Failure> {
    const SHADES: u16 = 1000;
    let largest = board.squares().map(&count).max().unwrap_or_default().max(1u8.into());
    let heat = |square| {
        let count = count(square);
        // Rounded up, so that only a count of 0 is white.
        let shade = (&count * SHADES + &largest - 1u8) / &largest;
        let share = f32::from(u16::try_from(shade).unwrap_or(SHADES)) / f32::from(SHADES);
        Heat { label: grouped(count), share }
    };
    write(path, format, knights_draw::heat_map_page(board, title, heat)?, title)
}

fn default_title(tour: &Tour) -> String {
    let kind = match (tour.squares().len() < tour.board().square_count(), tour.is_closed()) {
        (true, _) => "An unfinished",
        (false, true) => "A closed",
        (false, false) => "An open",
    };
    let (piece, size) = (tour.piece().to_string(), tour.board().to_string().replace('x', "×"));
    let size = match tour.board().wrap() {
        Wrap::Cylinder => format!("the {size} cylinder"),
        Wrap::Torus => format!("the {size} torus"),
        _ => size,
    };
    if piece.contains(',') {
        format!("{kind} tour of {size} by the {piece} leaper")
    } else {
        format!("{kind} {piece}’s tour of {size}")
    }
}

fn write(path: &Path, format: PictureFormat, page: Page, title: &str) -> Result<(), Failure> {
    let file = match format {
        PictureFormat::Svg => knights_draw::svg(&page, title),
        PictureFormat::Png => knights_draw::png(&page, title),
        PictureFormat::Pdf => knights_draw::pdf(&[page], title),
    };
    output::write(Some(path), file?)
}

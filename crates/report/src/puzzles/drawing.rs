use knights_draw::DrawError;
use knights_tour::Tour;

use crate::describe_board;

/// A tour, or its first steps, drawn in text under a line that says what it is.
pub fn text_drawing(tour: &Tour, title: Option<&str>) -> Result<String, DrawError> {
    let kind = match (tour.squares().len() < tour.board().square_count(), tour.is_closed()) {
        (true, _) => "an unfinished tour",
        (false, true) => "a closed tour, its closing move dotted",
        (false, false) => "an open tour",
    };
    // A label keeps a title such as "3 4" from being read back as a row.
    let title = title.filter(|title| !title.is_empty());
    let title = title.map(|title| format!("Title: {}\n", title.replace(char::is_control, " ")));
    Ok(format!(
        "{}{}; {}; {kind}; (start) and [end]\n{}",
        title.unwrap_or_default(),
        describe_board(tour.board()),
        tour.piece(),
        knights_draw::terminal(tour)?
    ))
}

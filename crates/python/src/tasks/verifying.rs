//! Verdicts on what somebody wrote down as tours.

use knights_census::Kind;
use knights_report::tours::Verification;
use knights_tour::{Form, Reader};

use crate::advice::InKeywords;
use crate::fault::Outcome;
use crate::job::Work;
use crate::keywords::Keywords;
use crate::question::{board, kind, packed_squares, piece, place, wrap};
use crate::value::Value;

/// A reader that knows what the keywords say of the board, the piece, the kind and the form.
pub(super) fn reader(keywords: &Keywords, work: &Work) -> Outcome<Reader> {
    let forms = [
        ("grid", Form::Grid),
        ("moves", Form::Moves),
        ("pairs", Form::Pairs),
        ("numbers", Form::Numbers),
    ];
    let mut reader = board(keywords, work)?.into_iter().fold(Reader::new(), Reader::with_board);
    if keywords.has("piece") {
        reader = reader.with_piece(piece(keywords)?);
    }
    if let Some(kind) = kind(keywords)? {
        reader = reader.with_closed(kind == Kind::Closed);
    }
    reader = wrap(keywords)?.into_iter().fold(reader, Reader::with_wrap);
    Ok(keywords.choice("form", &forms)?.into_iter().fold(reader, Reader::with_form))
}

pub(super) fn verify(keywords: &Keywords, work: &Work) -> Outcome {
    for attempt in reader(keywords, work)?.tours(&keywords.need::<String>("tour")?)? {
        let start = keywords.parsed("start", |name| attempt.parse_square(name))?;
        let end = keywords.parsed("end", |name| attempt.parse_square(name))?;
        let via = keywords.each("via", |name| attempt.parse_square(name))?;
        let attempt = attempt.with_route(start, &via, end);
        let report = knights_tour::verify(&attempt);
        let tour = report.tour().map(|tour| packed_squares(tour.squares(), tour.is_closed()));
        let verdict = Value::shown(&Verification::new(&attempt, work, &InKeywords));
        work.send(
            verdict.with("place", place(attempt.board(), attempt.piece())).with("tour", tour),
        )?;
    }
    Ok(())
}

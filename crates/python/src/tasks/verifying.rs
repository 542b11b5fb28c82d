//! Verdicts on what somebody wrote down as tours.

use std::collections::HashMap;

use knights_report::tours::Verification;
use knights_tour::Mention;

use crate::advice::InKeywords;
use crate::fault::Outcome;
use crate::job::Running;
use crate::keywords::Keywords;
use crate::question::{described, of_board, packed, question, reader};
use crate::value::Value;

pub(super) fn verify(keywords: &Keywords, work: &Running) -> Outcome {
    for attempt in reader(keywords, work)?.tours(&keywords.need::<String>("tour")?)? {
        let start = keywords.parsed("start", |name| attempt.parse_square(name))?;
        let end = keywords.parsed("end", |name| attempt.parse_square(name))?;
        let via = keywords.each("via", |name| attempt.parse_square(name))?;
        let attempt = attempt.with_route(start, &via, end);
        let report = knights_tour::verify(&attempt);
        let tour = report.tour().map(|tour| packed(tour.squares(), tour.is_closed()));
        let verdict = Value::shown(&Verification::new(&attempt, work, &InKeywords));
        work.send(
            verdict.with("place", of_board(attempt.board(), attempt.piece())).with("tour", tour),
        )?;
    }
    Ok(())
}

/// Each of `steps` is a vertex as Python shows it, and then its name, if it has one.
pub(super) fn verify_path(keywords: &Keywords, work: &Running) -> Outcome {
    let question = question(keywords, work)?;
    let named = |square| (question.place.name(square), square);
    let squares = HashMap::<_, _>::from_iter(question.place.squares().into_iter().map(named));
    let mention = |mut step: Vec<String>| Mention {
        square: step.get(1).and_then(|name| squares.get(name)).copied(),
        written: step.swap_remove(0),
    };
    let steps = Vec::from_iter(keywords.list("steps")?.into_iter().map(mention));
    let path = Vec::from_iter(steps.iter().filter_map(|step| step.square));
    let verdict = Value::shown(&Verification::of_path(&question, &steps, work));
    let tour = packed(&path, question.closing_test()(&path));
    work.answer(verdict.with("place", described(&question.place)).with("tour", tour))
}

//! Samples, lists and single tours. The first result of each is the place, and the rest are tours.

use knights_census::{Census, Question};
use knights_report::front::Attempted;
use knights_report::tours::Existence;
use knights_tour::{Request, Verdict, Walk};

use crate::advice::InKeywords;
use crate::fault::{Fault, Outcome};
use crate::job::Running;
use crate::keywords::{Keywords, about};
use crate::question::{described, options, packed, question};
use crate::value::Value;

fn announced(keywords: &Keywords, work: &Running) -> Outcome<Question> {
    let question = question(keywords, work)?;
    work.send(described(&question.place))?;
    Ok(question)
}

pub(super) fn sample(keywords: &Keywords, work: &Running) -> Outcome {
    let (number, seed) = (keywords.need("number")?, keywords.get("seed")?.unwrap_or(0));
    let (options, question) = (options(keywords)?, announced(keywords, work)?);
    let tours = Census::new(&options, work).sample(&question, number, seed);
    let tours = tours.map_err(|error| Fault::of_census(error, Attempted::Sample))?;
    let closes = question.closing_test();
    tours.into_iter().try_for_each(|tour| work.answer(packed(&tour, closes(&tour))))
}

pub(super) fn list(keywords: &Keywords, work: &Running) -> Outcome {
    let question = announced(keywords, work)?;
    let Ok(list) = knights_tour::list(&question, work)? else { return Ok(()) };
    let closes = question.closing_test();
    Ok(list.run(work, &mut |tour| tour.map_or(Ok(()), |it| work.send(packed(it, closes(it)))))?)
}

pub(super) fn exists(keywords: &Keywords, work: &Running) -> Outcome {
    let request = Request::from_question(question(keywords, work)?);
    let verdict = settled(request.exists(work))?;
    work.answer(Value::shown(&Existence::new(&request, &verdict, &InKeywords)))
}

pub(super) fn find(keywords: &Keywords, work: &Running) -> Outcome {
    let by_rule = keywords.choice("method", &[("auto", false), ("warnsdorff", true)])?;
    let request = Request::from_question(announced(keywords, work)?);
    let request = keywords.get("seed")?.into_iter().fold(request, Request::seed);
    let verdict = match by_rule {
        Some(true) if request.question().place.as_board().is_none() => {
            return Err(about("method", "Warnsdorff's rule is only for boards"));
        }
        Some(true) if !request.is_plain() => {
            let problem = "Warnsdorff's rule leaves no room for any condition but closed and \
                           one square for each end";
            return Err(Fault::invalid(problem));
        }
        Some(true) => Walk::new(&request, work)?.verdict(work),
        _ => request.find(work),
    };
    let Some(tour) = settled(verdict)?.into_tour() else { return Ok(()) };
    work.answer(packed(tour.squares(), request.question().closing_test()(tour.squares())))
}

/// Python takes the lack of a tour for a proof, so no other verdict may pass.
fn settled<T>(verdict: Verdict<T>) -> Outcome<Verdict<T>> {
    if let Verdict::Unknown { cause } = verdict { Err(cause.into()) } else { Ok(verdict) }
}

//! Samples, lists and single tours. The first result of each is the place, and the rest are tours.

use knights_board::{Motion, Square};
use knights_census::{Census, GraphQuestion, Question, TourList};
use knights_report::counts::GraphFinding;
use knights_report::tours::Existence;
use knights_tour::{GraphRequest, Request, Turn, Verdict, Walk};

use crate::advice::{Asked, InKeywords};
use crate::fault::{Fault, Outcome};
use crate::job::Work;
use crate::keywords::{Keywords, about};
use crate::question::{Posed, options, packed, packed_squares};
use crate::value::Value;

fn of_board(question: &Question, tour: &[Square]) -> Value {
    packed_squares(tour, question.is_closed() || question.could_close(tour))
}

fn of_graph(question: &GraphQuestion, tour: &[usize]) -> Value {
    packed(tour.iter().copied(), question.could_close(tour))
}

fn announced(keywords: &Keywords, work: &Work) -> Outcome<Posed> {
    let posed = Posed::new(keywords, work)?;
    work.send(posed.place())?;
    Ok(posed)
}

pub(super) fn sample(keywords: &Keywords, work: &Work) -> Outcome {
    let number = keywords.need("number")?;
    let seed = keywords.get("seed")?.unwrap_or(0);
    let options = options(keywords)?;
    let census = Census::new(&options, work);
    let refused = |error| Fault::of_census(error, Asked::Sample);
    match announced(keywords, work)? {
        Posed::Board(question) => {
            let tours = census.sample(&question, number, seed).map_err(refused)?;
            tours.into_iter().try_for_each(|tour| work.answer(of_board(&question, &tour)))
        }
        Posed::Graph(graph) => {
            let tours = census.sample_graph(&graph.question, number, seed).map_err(refused)?;
            tours.into_iter().try_for_each(|tour| work.answer(of_graph(&graph.question, &tour)))
        }
    }
}

pub(super) fn list(keywords: &Keywords, work: &Work) -> Outcome {
    match announced(keywords, work)? {
        Posed::Board(question) => {
            let list = knights_tour::list(&question, work)?;
            send_all(list.ok(), work, |tour| of_board(&question, tour))
        }
        Posed::Graph(graph) => {
            let list = knights_tour::list_graph(&graph.question, work)?;
            send_all(list.ok(), work, |tour| of_graph(&graph.question, tour))
        }
    }
}

fn send_all<T: Copy + Ord>(
    list: Option<TourList<T>>,
    work: &Work,
    value: impl Fn(&[T]) -> Value,
) -> Outcome {
    let Some(list) = list else { return Ok(()) };
    Ok(list.run(work, &mut |tour| tour.map_or(Ok(()), |tour| work.send(value(tour))))?)
}

pub(super) fn exists(keywords: &Keywords, work: &Work) -> Outcome {
    work.answer(match Posed::new(keywords, work)? {
        Posed::Board(question) => {
            let request = request(keywords, question)?;
            let verdict = settled(request.try_exists(work)?)?;
            Value::shown(&Existence::new(&request, &Ok(verdict), &InKeywords))
        }
        Posed::Graph(graph) => {
            let verdict = settled(GraphRequest::new(&graph.question).try_find(work)?)?;
            Value::shown(&GraphFinding::new(&graph, &Ok(verdict), false, &InKeywords))
        }
    })
}

pub(super) fn find(keywords: &Keywords, work: &Work) -> Outcome {
    let seed = keywords.get::<u64>("seed")?;
    let by_rule = keywords.choice("method", &[("auto", false), ("warnsdorff", true)])?;
    let tour = match announced(keywords, work)? {
        Posed::Board(question) => {
            let request = seed.into_iter().fold(request(keywords, question)?, Request::seed);
            let verdict = match by_rule {
                Some(true) if !request.is_plain() => {
                    let problem = "Warnsdorff's rule leaves no room for via, require, forbid, \
                                   symmetry or magic";
                    return Err(Fault::invalid(problem));
                }
                Some(true) => Walk::new(&request, work)?.try_verdict(work)?,
                _ => request.try_find(work)?,
            };
            settled(verdict)?.into_tour().map(|tour| of_board(request.question(), tour.squares()))
        }
        Posed::Graph(_) if by_rule == Some(true) => {
            return Err(about("method", "Warnsdorff's rule is only for boards"));
        }
        Posed::Graph(graph) => {
            let question = &graph.question;
            let request = seed.into_iter().fold(GraphRequest::new(question), GraphRequest::seed);
            settled(request.try_find(work)?)?.into_tour().map(|tour| of_graph(question, &tour))
        }
    };
    tour.map_or(Ok(()), |tour| work.answer(tour))
}

/// Python takes the lack of a tour for a proof, so no other verdict may pass.
fn settled<T>(verdict: Verdict<T>) -> Outcome<Verdict<T>> {
    match verdict {
        Verdict::Unknown { reason } => Err(Fault::unknown("method", reason)),
        verdict => Ok(verdict),
    }
}

fn request(keywords: &Keywords, mut question: Question) -> Outcome<Request> {
    let via = keywords.each("via", |name| question.board.parse_square(name))?;
    let mut sorted = via.clone();
    sorted.sort_unstable();
    if let Some(pair) = sorted.windows(2).find(|pair| pair[0] == pair[1]) {
        return Err(about("via", format!("{} is given twice", question.board.name(pair[0]))));
    }
    let turn = match (question.symmetry.take(), question.is_closed()) {
        (None, _) => None,
        (Some(Motion::HalfTurn), true) => Some(Turn::Half),
        (Some(Motion::QuarterTurn), true) => Some(Turn::Quarter),
        _ => return Err(about("symmetry", "only closed tours with a turn can be searched for")),
    };
    let request = Request::from_question(question).via(&via).magic(keywords.flag("magic")?);
    Ok(turn.into_iter().fold(request, Request::symmetry))
}

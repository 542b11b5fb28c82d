//! Counts for a list of boards.

use knights_board::{Stopped, Watcher};
use num_bigint::BigUint;

use crate::machine::Meter;
use crate::reduce::reduction::Recipe;
use crate::schedule::budget::Cost;
use crate::schedule::scheduler::{Run, open_folder};
use crate::schedule::strips::Strips;
use crate::store::Owner;
use crate::{Error, Options, Prediction, Question, Receipt};

/// A sweep of the strip that is predicted to take less than this is not compared with anything.
const NEGLIGIBLE_SECONDS: f64 = 0.5;

/// Counts each question, and hands `row` its index and count as soon as that is known, in order.
///
/// Questions that differ only in a rising number of columns share one sweep. Others are counted
/// one by one, and the limit on time applies to each.
pub fn table(
    questions: &[Question],
    options: &Options,
    watcher: &dyn Watcher,
    row: &mut dyn FnMut(usize, &BigUint) -> Result<(), Stopped>,
) -> Result<Receipt, Error> {
    let meter = Meter::start();
    validate(questions)?;
    let folder = open_folder(options, || Owner::table(questions), watcher)?;
    let mut run = Run::new(options, None, folder.as_ref(), watcher);
    let (alone, strips) = divide(questions, &run)?;
    let mut receipt = Receipt::default();
    let mut routes = Vec::new();
    for (index, question) in questions[..alone].iter().enumerate() {
        run.scope = format!("row {} ({}): ", index + 1, question.board);
        let report = run.count(Recipe::new(question)?).map_err(|error| about(question, error))?;
        row(index, &report.count)?;
        receipt.add(&report.receipt);
        if report.receipt.engine.is_some() {
            receipt.plan.extend(report.receipt.plan);
            routes.extend(report.receipt.checked_by);
        }
    }
    if let Some(strips) = strips {
        strips.count(&run, &mut receipt, &mut |index, count| row(alone + index, count))?;
        routes.extend(options.check.then(|| "a sweep in another order".to_owned()));
    }
    routes.sort();
    routes.dedup();
    receipt.checked_by = (!routes.is_empty()).then(|| routes.join(" or "));
    meter.stamp(&mut receipt);
    Ok(receipt)
}

/// Plans a [`table`] and predicts its cost. It reads and writes no checkpoint.
pub fn predict_table(
    questions: &[Question],
    options: &Options,
    watcher: &dyn Watcher,
) -> Result<Prediction, Error> {
    validate(questions)?;
    let mut run = Run::new(options, None, None, watcher);
    let (alone, strips) = divide(questions, &run)?;
    let mut parts = Vec::new();
    for question in &questions[..alone] {
        run.scope = format!("{}: ", question.board);
        let mut part =
            run.predict(Recipe::new(question)?).map_err(|error| about(question, error))?;
        part.refusal = part.refusal.map(|refusal| format!("{}: {refusal}", question.board));
        parts.extend(Some(part).filter(|part| part.engine.is_some()));
    }
    parts.extend(strips.map(|strips| strips.prediction(&run)));
    let Cost { cpu_seconds, memory, slices } = parts.iter().map(cost).sum();
    Ok(Prediction {
        engine: parts.last().and_then(|part| part.engine),
        refused: None,
        refusal: parts.iter().find_map(|part| part.refusal.clone()),
        plan: parts.into_iter().flat_map(|part| part.plan).collect(),
        budget: run.budget.memory,
        cpu_seconds,
        memory,
        slices,
    })
}

fn validate(questions: &[Question]) -> Result<(), Error> {
    if questions.is_empty() || questions.iter().any(|question| question.by_start) {
        return Err(Error::Invalid("a table needs rows, and has no counts by start".to_owned()));
    }
    questions.iter().try_for_each(Question::validate)
}

/// How many rows at the start are counted alone, and the sweeps for the rest.
fn divide<'a>(questions: &'a [Question], run: &Run) -> Result<(usize, Option<Strips<'a>>), Error> {
    // Boards of one or two squares follow rules of their own.
    let tiny = questions.iter().take_while(|question| question.board.square_count() < 3).count();
    let rest = &questions[tiny..];
    let strips = match Strips::new(rest, run) {
        Err(Error::TooLarge(_)) => None,
        other => other?,
    };
    match strips.filter(|strips| strips.has_begun(run) || !are_cheaper_alone(rest, strips, run)) {
        Some(strips) => Ok((tiny, Some(strips))),
        None => Ok((questions.len(), None)),
    }
}

/// A board by itself is swept along its longer side, in slices, and only to its middle. That can
/// beat one sweep for all while the boards are nearly square.
fn are_cheaper_alone(questions: &[Question], strips: &Strips, run: &Run) -> bool {
    let longest = &questions[questions.len() - 1].board;
    if !run.budget.allows(strips.cost()) {
        return longest.columns() <= 4 * longest.rows();
    }
    let mut left = strips.cost().cpu_seconds;
    if left < NEGLIGIBLE_SECONDS || longest.columns() > 2 * longest.rows() {
        return false;
    }
    questions.iter().rev().all(|question| {
        let alone = Recipe::new(question).and_then(|recipe| run.predict(recipe));
        left -= alone.map_or(f64::INFINITY, |alone| alone.cpu_seconds);
        left > 0.0
    })
}

fn cost(prediction: &Prediction) -> Cost {
    let Prediction { cpu_seconds, memory, slices, .. } = *prediction;
    Cost { cpu_seconds, memory, slices }
}

fn about(question: &Question, error: Error) -> Error {
    match error {
        Error::TooLarge(problem) => Error::TooLarge(format!("{}: {problem}", question.board)),
        Error::Disagreement(fault) => Error::Disagreement(format!("{}: {fault}", question.board)),
        other => other,
    }
}

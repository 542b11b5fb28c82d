//! Counts for many boards: tables and recurrences.

use knights_census::{Census, Place, Question};
use knights_report::counts::{Sizes, StripRecurrence, Table};
use knights_report::front::{Attempted, Typed};

use super::counts::{counting, predicted, receipt};
use crate::advice::InKeywords;
use crate::fault::{Fault, Outcome};
use crate::job::Running;
use crate::keywords::{Keywords, about};
use crate::question::{options, piece, typed, wrap};
use crate::value::Value;

/// Each board of a table by cells lists the holes of its last column.
const MAX_HOLES: u64 = 1 << 24;

fn question(keywords: &Keywords, typed: &Typed, sizes: Sizes, size: u32) -> Outcome<Question> {
    let board = sizes.board(size)?.with_wrap(wrap(keywords)?.unwrap_or_default());
    Census::check_size(&board)?;
    Ok(typed.question(Place::Board(board, piece(keywords)?), &InKeywords)?)
}

fn rows(keywords: &Keywords, typed: &Typed) -> Outcome<(Sizes, Vec<Question>)> {
    let given = ["columns", "cells", "squares"].map(|name| keywords.has(name));
    let (name, sizes) = match (keywords.positive("rows")?, given) {
        (Some(rows), [true, false, false]) => ("columns", Sizes::Columns(rows)),
        (Some(rows), [false, true, false]) => ("cells", Sizes::Cells(rows)),
        (None, [false, false, true]) => ("squares", Sizes::Squares),
        _ => return Err(Fault::invalid("give rows with columns or with cells, or else squares")),
    };
    if name == "cells" && keywords.has("wrap") {
        return Err(about("wrap", "a table by cells cannot wrap"));
    }
    let numbers: Vec<u32> = keywords.need(name)?;
    if numbers.is_empty() || numbers.contains(&0) {
        return Err(about(name, "give one or more positive numbers"));
    }
    if matches!(sizes, Sizes::Cells(rows) if u64::from(rows) * numbers.len() as u64 > MAX_HOLES) {
        let problem = format!("rows times the number of sizes may come to {MAX_HOLES} at most");
        return Err(about(name, problem));
    }
    let questions = numbers.into_iter().map(|size| question(keywords, typed, sizes, size));
    Ok((sizes, questions.collect::<Outcome<_>>()?))
}

/// Its first result says only that the keywords are sound.
pub(super) fn table(keywords: &Keywords, work: &Running) -> Outcome {
    let typed = typed(keywords, work)?;
    let (sizes, questions) = rows(keywords, &typed)?;
    let offset = keywords.get("offset")?;
    let table = Table { questions: &questions, sizes, offset, ends: [&[]; 2] };
    let options = options(keywords)?;
    work.send(Value::None)?;
    let counted = Census::new(&options, work).table(&questions, &mut |at, count| {
        let board = questions[at].board();
        let row = Value::record()
            .with("index", table.row(at, count).index)
            .with("board", board.to_string())
            .with("rows", board.rows())
            .with("columns", board.columns())
            .with("cells", board.square_count());
        work.send(row.with("count", count.clone()))
    });
    counted.map(drop).map_err(|error| Fault::of_census(error, counting(&options)))
}

pub(super) fn predict_table(keywords: &Keywords, work: &Running) -> Outcome {
    let typed = typed(keywords, work)?;
    let (sizes, questions) = rows(keywords, &typed)?;
    let (ends, options) = ([&typed.from[..], &typed.to], options(keywords)?);
    let table = Table { questions: &questions, sizes, offset: None, ends };
    let prediction = Census::new(&options, work).predict_table(&questions);
    let prediction = prediction.map_err(|error| Fault::of_census(error, counting(&options)))?;
    work.answer(predicted(table.subject(), &prediction, counting(&options)))
}

pub(super) fn recurrence(keywords: &Keywords, work: &Running) -> Outcome {
    let rows = keywords.positive("rows")?.ok_or_else(|| about("rows", "give a number"))?;
    let step = keywords.positive("step")?.unwrap_or(1);
    let columns = keywords.positive("first")?.unwrap_or(step);
    let typed = typed(keywords, work)?;
    let first = question(keywords, &typed, Sizes::Columns(rows), columns)?;
    if question(keywords, &typed, Sizes::Columns(rows), columns + 1)?.named() != first.named() {
        let problem = "a recurrence needs squares that stay put, which the right corners do not";
        return Err(Fault::invalid(problem));
    }
    let terms = keywords.get("terms")?.unwrap_or(0);
    let asked = Attempted::Recurrence { is_exact: first.modulus.is_none() };
    let found = Census::new(&options(keywords)?, work).recurrence(&first, step, terms);
    let found = found.map_err(|error| Fault::of_census(error, asked))?;
    let result = Value::record()
        .with("text", StripRecurrence::new(&found).to_string())
        .with("convention", first.convention())
        .with("modulus", first.modulus)
        .with("first_columns", columns)
        .with("step", step)
        .with("proven", found.is_proven())
        .with("terms", found.terms)
        .with("terms_to_prove", found.terms_to_prove)
        .with("receipt", receipt(&found.receipt))
        .with("coefficients", Value::list(found.coefficients))
        .with("first_terms", Value::list(found.first_terms))
        .with("numerator", Value::list(found.numerator));
    work.answer(result)
}

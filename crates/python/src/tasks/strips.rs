//! Counts for many boards or graphs: tables and recurrences.

use knights_census::{Census, Family, Growth, Sizes};
use knights_report::counts::{StripRecurrence, Table};
use knights_report::front::{Attempted, Extent, TypedFamily};

use super::counts::{counting, predicted, receipt};
use crate::advice::InKeywords;
use crate::fault::{Fault, Outcome};
use crate::job::Running;
use crate::keywords::{Keywords, about};
use crate::question::{graph, options, piece, typed, wrap};
use crate::value::Value;

/// Each board of a table by cells lists the holes of its last column.
const MAX_HOLES: u64 = 1 << 24;

fn extent(keywords: &Keywords, name: &str) -> Outcome<Option<Extent>> {
    if !matches!(keywords.named.get(name), Some(Value::List(_))) {
        return Ok(keywords.positive(name)?.map(Extent::One));
    }
    let sizes: Vec<u32> = keywords.need(name)?;
    if sizes.is_empty() || sizes.contains(&0) {
        return Err(about(name, "give one or more positive numbers"));
    }
    Ok(Some(Extent::Many(sizes)))
}

/// All but the sizes.
fn members(keywords: &Keywords, work: &Running) -> Outcome<TypedFamily> {
    Ok(TypedFamily {
        graph: graph(keywords, work)?,
        piece: Some(piece(keywords)?),
        wrap: wrap(keywords)?.unwrap_or_default(),
        ..TypedFamily::default()
    })
}

fn rows(keywords: &Keywords, work: &Running) -> Outcome<(Family, Vec<u32>)> {
    let given = TypedFamily {
        rows: extent(keywords, "rows")?,
        columns: extent(keywords, "columns")?,
        cells: extent(keywords, "cells")?,
        squares: extent(keywords, "squares")?,
        layers: extent(keywords, "layers")?,
        ..members(keywords, work)?
    };
    let (family, sizes) = given.table(&typed(keywords, work)?, &InKeywords)?;
    if let Growth::Boards(Sizes::Cells(rows), ..) = family.growth
        && u64::from(rows) * sizes.len() as u64 > MAX_HOLES
    {
        let problem = format!("rows times the number of sizes may come to {MAX_HOLES} at most");
        return Err(about("cells", problem));
    }
    Ok((family, sizes))
}

/// Its first result says only that the keywords are sound.
pub(super) fn table(keywords: &Keywords, work: &Running) -> Outcome {
    let (family, sizes) = rows(keywords, work)?;
    let table = Table { family: &family, sizes: &sizes, offset: keywords.get("offset")? };
    let options = options(keywords)?;
    work.send(Value::None)?;
    let counted = Census::new(&options, work).table(table.series(), &mut |at, count| {
        let (line, board) = (table.row(at, count), table.board(at));
        let row = Value::record()
            .with("index", line.index)
            .with("board", line.board)
            .with("rows", board.as_ref().map(|board| board.rows()))
            .with("columns", board.as_ref().map(|board| board.columns()))
            .with("layers", line.layers)
            .with("cells", family.growth.square_count(sizes[at]));
        work.send(row.with("count", count.clone()))
    });
    counted.map(drop).map_err(|error| Fault::of_census(error, counting(&options)))
}

pub(super) fn predict_table(keywords: &Keywords, work: &Running) -> Outcome {
    let ((family, sizes), options) = (rows(keywords, work)?, options(keywords)?);
    let table = Table { family: &family, sizes: &sizes, offset: None };
    let prediction = Census::new(&options, work).predict_table(table.series());
    let prediction = prediction.map_err(|error| Fault::of_census(error, counting(&options)))?;
    work.answer(predicted(table.subject(), &prediction, counting(&options)))
}

pub(super) fn recurrence(keywords: &Keywords, work: &Running) -> Outcome {
    let step = keywords.positive("step")?.unwrap_or(1);
    let size = keywords.positive("first")?.unwrap_or(step);
    let given = TypedFamily {
        rows: keywords.positive("rows")?.map(Extent::One),
        columns: keywords.positive("columns")?.map(Extent::One),
        ..members(keywords, work)?
    };
    let (by_cells, tours) = (keywords.flag("cells")?, typed(keywords, work)?);
    let family = given.endless(size, by_cells, &tours, &InKeywords)?;
    let first = &family.first;
    let by_columns = matches!(family.growth, Growth::Boards(Sizes::Columns(_), ..));
    let terms = keywords.get("terms")?.unwrap_or(0);
    let asked = Attempted::Recurrence { is_exact: first.modulus.is_none() };
    let found = Census::new(&options(keywords)?, work).recurrence(&family, step, terms);
    let found = found.map_err(|error| Fault::of_census(error, asked))?;
    let result = Value::record()
        .with("text", StripRecurrence::new(&found).to_string())
        .with("convention", format!("{}; {}", family.named.tours(), first.sameness()))
        .with("modulus", first.modulus)
        .with("first", size)
        .with("first_columns", by_columns.then_some(size))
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

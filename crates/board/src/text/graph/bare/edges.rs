//! An edge a row, below any titles, heading and sizes.

use super::super::builder::Builder;
use super::super::{FirstLine, fault};
use super::columns::{self, Columns};
use super::table::{EMPTY, Joint, Row, Table, Tail};
use super::{Reading, Told, doubts, sizes, split, top};
use crate::text::{ReadError, Remedy, UNDECODED};

pub(super) fn read(table: &Table, told: Told, mut graph: Builder) -> Reading {
    let all = without_repeated_heading(table);
    if matches!(&all[..], [only] if columns::named_ends(table, only).is_some())
        && told.first_line.is_none()
    {
        return Err(fault(None, "the graph has no vertices, only a heading"));
    }
    let top = top::find(table, &all, told.first_line)?;
    let (above, rows) = all.split_at(top.rows);
    table.skip(above, &mut graph);
    let heading = above.last().filter(|_| top.has_heading);
    let is_skipped = told.first_line == Some(FirstLine::Heading)
        && above.len() == 1
        && !table.wholes(&above[0]).is_empty();
    // Sizes may follow a title of two words, but not the names of columns.
    let is_named = heading.is_some() && top::named_heading(table, &all).is_some()
        || heading.is_some_and(|row| table.cell(row, 0) == EMPTY);
    let sizes =
        if is_named || is_skipped { None } else { sizes::find(table, rows, told.first_line)? };
    let rows = &rows[sizes.map_or(0, |sizes| sizes.rows)..];
    let heading = heading.filter(|_| sizes.is_none());

    let width = check_shape(table, rows)?;
    let columns = match heading {
        Some(heading) => Columns::under(table, heading, rows, width)?,
        None if width > 2 && !told.form => unnamed_columns(table, rows, width, sizes.is_some())?,
        None => Columns::FIRST_TWO,
    };
    let all_arcs = graph.directed;
    let has_arrows = rows.iter().any(|row| row.joint == Joint::Arrow);
    for row in rows {
        let words = columns.ends.map(|column| table.cell(row, column));
        if words.contains(&EMPTY) {
            return Err(fault(row.line, "the cell for an end of the edge is empty"));
        } else if words.iter().any(|&word| table.spelling(word).contains('\n')) {
            return Err(fault(row.line, "a quote is not closed on its line"));
        } else if has_arrows && row.joint == Joint::None {
            return Err(fault(row.line, "other lines have arrows, and this has none"));
        }
        let ends =
            [table.vertex(words[0], row, &mut graph)?, table.vertex(words[1], row, &mut graph)?];
        match columns.is_arc(table, row)?.or(has_arrows.then_some(row.joint == Joint::Arrow)) {
            Some(is_arc) => graph.join_as(ends, is_arc, all_arcs && !has_arrows, row.line)?,
            None => graph.join(ends, row.line)?,
        }
        if row.tail == Tail::Required {
            graph.require(ends, row.line)?;
        }
    }
    for (line, remark) in split::remarks(table.text) {
        // A spreadsheet pads a comment to the width of its table.
        let remark = remark.trim_end_matches([',', ';']).trim();
        remark.strip_suffix(" has no move").map(|lone| graph.vertex(lone, line)).transpose()?;
    }
    sizes.map(|sizes| sizes.apply(table, rows, &mut graph)).transpose()?;
    if !told.form {
        doubts::check(table, above, rows, columns.ends, &graph)?;
    }
    match columns.ends {
        [0, 1] if width == 2 => {}
        [0, 1] => {
            graph.notes.push("what follows each line's two vertices was taken for a weight".into())
        }
        [a, b] => {
            graph.notes.push(format!("columns {} and {} were taken for the ends", a + 1, b + 1))
        }
    }
    Ok((graph.vertex_count() > 0).then_some(graph))
}

/// Files that were joined end to end have their heading again.
fn without_repeated_heading(table: &Table) -> Vec<Row> {
    let mut rows = table.rows.clone();
    if let Some(heading) = top::named_heading(table, &rows).map(|at| rows[at]) {
        rows.retain(|row| row.line <= heading.line || table.filled(row) != table.filled(&heading));
    }
    rows
}

/// The number of cells that each row has. Some may be empty.
fn check_shape(table: &Table, rows: &[Row]) -> Result<usize, ReadError> {
    let cells = |row: &Row| table.filled(row).len();
    let Some(widest) = rows.iter().rev().max_by_key(|row| cells(row)) else { return Ok(2) };
    for row in rows {
        let problem = if row.joint == Joint::Colon {
            "this is a list of neighbours, and other lines are not".to_owned()
        } else if row.width < 2 {
            "expected the two vertices of an edge, not 1; a vertex without edges is \"# NAME has no move\"".to_owned()
        } else if row.tail == Tail::Data && cells(row) > 2 {
            "expected two vertices before the braces; a name with a space needs quotes".to_owned()
        } else if row.joint != Joint::None
            && table.filled(row).iter().skip(2).any(|&it| table.is_text(it))
        {
            "expected one edge, not a chain or a list".to_owned()
        } else if (row.width as usize) < cells(widest) {
            let (line, more, own) = (widest.line, cells(widest), row.width);
            format!("this line has {own} fields and line {line} has {more}; write one edge a line")
        } else {
            continue;
        };
        return Err(fault(row.line, problem));
    }
    Ok(cells(widest).max(2))
}

/// Without a heading, a third column is a weight, unless the first numbers the rows.
fn unnamed_columns(
    table: &Table,
    rows: &[Row],
    width: usize,
    has_sizes: bool,
) -> Result<Columns, ReadError> {
    let column = |at: usize| rows.iter().map(move |row| table.cell(row, at));
    let is_weight = |word| {
        let cell = table.spelling(word);
        let is_missing = ["", "na", "nan", "inf"].iter().any(|it| it.eq_ignore_ascii_case(cell));
        let is_amount = cell.contains(|c: char| c.is_ascii_digit())
            && !cell.contains(|c: char| c.is_alphabetic() || c == UNDECODED);
        table.is_number(word)
            || is_missing
            || is_amount
                && !cell.starts_with(['(', '['])
                && cell.split('-').filter(|it| !it.is_empty()).count() != 2
    };
    let is_counted = table.count_up(column(0)) && rows.iter().all(|row| row.joint == Joint::None);
    let has_names = |at| column(at).all(|word| table.is_text(word) && !is_weight(word));
    if is_counted && has_names(1) && has_names(2) && (3..width).all(|at| column(at).all(is_weight))
    {
        return Ok(Columns { ends: [1, 2], direction: None });
    }
    let doubt = |line, doubt: String| Err(fault(line, doubt).with_remedy(Remedy::GiveGraphFormat));
    if let Some(row) = rows.iter().find(|row| width > 3 || !is_weight(table.cell(row, 2))) {
        let form = "these lines are no square matrix and no lists of neighbours that agree";
        return doubt(
            row.line,
            format!(
                "expected the two vertices of an edge and perhaps a weight, not these {width} fields; {form}"
            ),
        );
    }
    let wholes = |at| column(at).map(|word| table.whole(word));
    if is_counted
        && !has_sizes
        && rows.len() > 2
        && wholes(1).chain(wholes(2)).all(|it| it.is_some())
    {
        // A ring or a path with weights counts up too, in both its columns.
        let [first, last] = [table.cell(&rows[0], 0), table.cell(&rows[rows.len() - 1], 1)];
        let is_ring = wholes(1).zip(wholes(0).skip(1)).all(|(end, next)| end == next)
            && (last == first || table.whole(last) == table.whole(first).map(|it| it + rows.len()));
        let is_unfit = wholes(2).any(|it| it > Some(rows.len() + 1))
            || wholes(1).zip(wholes(2)).any(|(a, b)| a == b);
        let is_constant = column(2).all(|word| word == table.cell(&rows[0], 2));
        if !(is_ring && (is_unfit || is_constant)) {
            let readings = "these are edges with weights, or else rows that are numbered and need a heading such as \",source,target\"";
            return doubt(rows[0].line, readings.to_owned());
        }
    }
    Ok(Columns::FIRST_TWO)
}

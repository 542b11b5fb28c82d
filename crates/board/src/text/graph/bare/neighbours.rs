//! A vertex and its neighbours on each row: `1: 2 3`, or networkx's `1 2 3`.

use super::super::builder::{Builder, Vertex};
use super::super::{FirstLine, cut_short, fault, quoted};
use super::table::{EMPTY, Joint, Row, Table, Word};
use super::{MOST_TOP_ROWS, Reading, Told};
use crate::text::Remedy;

pub(super) fn read(table: &Table, told: Told, mut graph: Builder) -> Reading {
    let has_colons = table.rows.iter().any(|row| row.joint == Joint::Colon);
    let is_sure = has_colons || told.form;
    let (above, rows) = table.rows.split_at(top_rows(table, told, has_colons));
    let Some(first) = rows.first() else { return Ok(None) };
    let neighbours =
        |row: &Row| table.filled(row)[1..].iter().copied().filter(|&word| word != EMPTY);
    let has_loop = |row: &Row| table.filled(row)[1..].contains(&table.cell(row, 0));
    let are_all = |cells: usize| rows.iter().all(|row| table.filled(row).len() == cells);
    if !is_sure
        && (are_all(1) || are_all(2) || rows.iter().any(has_loop) || !is_complete(table, rows))
    {
        return Ok(None);
    }
    // A word by itself could be a title, and a number could count the vertices.
    let head = table.cell(first, 0);
    let is_alone = neighbours(first).count() == 0 && !table.words_in(&rows[1..])[head];
    let is_count = !has_colons && table.whole(head) == Some(rows.len() - 1);
    if is_alone && above.is_empty() && !told.form && (table.is_text(head) || is_count) {
        let doubt = format!(
            "{} could be a title or a vertex without neighbours",
            quoted(table.spelling(head))
        );
        return if is_sure {
            Err(fault(first.line, doubt).with_remedy(Remedy::GiveGraphFormat))
        } else {
            Ok(None)
        };
    }
    table.skip(above, &mut graph);
    for row in rows {
        table.vertex(table.cell(row, 0), row, &mut graph)?;
    }
    let mut runs_forward = true;
    for row in rows {
        if has_colons && row.joint != Joint::Colon {
            return Err(fault(row.line, "expected a vertex, a colon and its neighbours"));
        }
        graph.directed |= row.joint == Joint::Arrow;
        let near = table.vertex(table.cell(row, 0), row, &mut graph)?;
        for word in neighbours(row) {
            let far = table.vertex(word, row, &mut graph)?;
            runs_forward &= near <= far;
            graph.join([near, far], row.line)?;
        }
    }
    let stated = above.iter().find_map(|row| table.wholes(row).first().copied());
    if let Some(stated) =
        stated.filter(|&it| it != graph.vertex_count() && told.first_line.is_none())
    {
        let problem = format!("it counts {stated} vertices, and lists {}", graph.vertex_count());
        return if is_sure { Err(cut_short(problem)) } else { Ok(None) };
    }
    graph.mirrored = true;
    match graph.check_mutual() {
        Err(doubt) if has_colons && !told.form => Err(doubt),
        // networkx gives each edge once, on the earlier of its two lines.
        Err(_) if !told.form && !runs_forward => Ok(None),
        _ => Ok(Some(graph)),
    }
}

/// The rows at the top that are titles, or count the vertices.
fn top_rows(table: &Table, told: Told, has_colons: bool) -> usize {
    let rows = &table.rows;
    let is_top = |at: usize| {
        let (row, below) = (&rows[at], &rows[at + 1..]);
        let cells = table.filled(row);
        let is_used = table.words_in(below);
        let is_new = |&word: &Word| table.is_text(word) && !is_used[word];
        let is_above_numbers = table.is_number(table.cell(&rows[rows.len() - 1], 0));
        let heads_a_row = below.iter().any(|row| table.cell(row, 0) == cells[0]);
        let is_phrase = !told.form
            && !has_colons
            && match cells {
                [only] => table.spelling(*only).split_whitespace().count() > 2,
                _ => row.joint == Joint::None && is_new(&cells[1]),
            };
        at == 0 && told.first_line == Some(FirstLine::Heading)
            || has_colons && row.joint != Joint::Colon
            || is_new(&cells[0]) && (is_above_numbers || is_phrase)
            || table.wholes(row) == [below.len()] && heads_a_row
    };
    (0..rows.len().saturating_sub(1).min(MOST_TOP_ROWS)).take_while(|&at| is_top(at)).count()
}

/// Whether each vertex has one row of its own.
fn is_complete(table: &Table, rows: &[Row]) -> bool {
    let mut is_head = vec![false; table.word_count()];
    is_head[EMPTY] = true;
    rows.iter().all(|row| {
        row.joint != Joint::Dash && !std::mem::replace(&mut is_head[table.cell(row, 0)], true)
    }) && rows.iter().flat_map(|row| table.filled(row)).all(|&word| is_head[word])
}

/// Rows that leave out their own vertex, as METIS writes them. They are known by giving every edge
/// from both ends. Two numbers a row would be edges.
pub(super) fn read_in_turn(table: &Table, told: Told, mut graph: Builder) -> Reading {
    let counts_rest = |row: &Row| matches!(table.wholes(row)[..], [size] | [size, _] if size == table.rows.len() - 1);
    let is_wide = table.rows.iter().any(|row| table.filled(row).len() > 2);
    if told.form || !is_wide || table.rows.iter().any(|row| row.joint != Joint::None) {
        return Ok(None);
    }
    for top in 0..=usize::from(counts_rest(&table.rows[0])) {
        let rows = &table.rows[top..];
        let numbers = |row: &Row| table.filled(row).iter().map(|&word| table.whole(word));
        let first = usize::from(!rows.iter().flat_map(numbers).any(|it| it == Some(0)));
        let is_other = |(near, row): (usize, &Row)| {
            numbers(row)
                .all(|far| far.is_some_and(|far| far - first < rows.len() && far - first != near))
        };
        if !rows.iter().enumerate().all(is_other) {
            continue;
        }
        let mut tried = graph.clone();
        tried.number(first, rows.len(), rows[0].line)?;
        for (near, row) in (0..).zip(rows) {
            numbers(row)
                .flatten()
                .try_for_each(|far| tried.join([near, (far - first) as Vertex], row.line))?;
        }
        if tried.one_way().is_none() {
            graph = tried;
            graph.mirrored = true;
            graph
                .notes
                .push("each line was taken for the neighbours of one vertex, in turn".into());
            return Ok(Some(graph));
        }
    }
    Ok(None)
}

//! Text with no sign of its format. It is split into a table once, and each of [`FORMS`] tries to
//! account for every row. If one does, or all that do agree, that is the graph.

mod columns;
mod doubts;
mod edges;
mod matrix;
mod neighbours;
mod scan;
mod sizes;
mod split;
mod table;
mod top;

use self::table::{Joint, Table};
use super::builder::Builder;
use super::{FirstLine, GraphFormat, NamedGraph, remark};
use crate::text::{ReadError, Remedy};
use crate::words::listed;

/// The most rows that titles, headings and sizes may take.
const MOST_TOP_ROWS: usize = 12;

/// What the caller said about the text.
#[derive(Clone, Copy)]
struct Told {
    /// Whether the form in hand was asked for, which settles the doubts about it.
    form: bool,
    first_line: Option<FirstLine>,
}

/// None if the table is not of the form, and an error if it is but cannot be trusted.
type Reading = Result<Option<Builder>, ReadError>;

struct Form {
    format: GraphFormat,
    name: &'static str,
    read: fn(&Table, Told, Builder) -> Reading,
}

/// A list of edges comes last, and is what a text of no form is taken to have meant.
const FORMS: [Form; 4] = [
    Form { format: GraphFormat::Matrix, name: "an adjacency matrix", read: matrix::read },
    Form { format: GraphFormat::Neighbours, name: "lists of neighbours", read: neighbours::read },
    Form {
        format: GraphFormat::Neighbours,
        name: "the neighbours of each vertex in turn",
        read: neighbours::read_in_turn,
    },
    Form { format: GraphFormat::Edges, name: "a list of edges", read: edges::read },
];

pub(super) fn read(
    text: &str,
    format: Option<GraphFormat>,
    first_line: Option<FirstLine>,
    mut empty: Builder,
) -> Result<NamedGraph, ReadError> {
    let table = split::table(text, format, &mut empty)?;
    for (line, remark) in split::remarks(text) {
        remark::heed(remark, line, &mut empty);
    }
    let told = Told { form: format.is_some(), first_line };
    // Damaged bytes make a cell unfit for any form, so they are the cause to name.
    choose(&table, format, told, &empty).map_err(|error| table.undecoded(&error).unwrap_or(error))
}

fn choose(
    table: &Table,
    format: Option<GraphFormat>,
    told: Told,
    empty: &Builder,
) -> Result<NamedGraph, ReadError> {
    let mut readings: Vec<(&Form, NamedGraph, usize)> = Vec::new();
    // Lists of arcs need not agree with each other, so they are too easily met to settle a doubt.
    let outweighs = |(form, graph, _): &(&Form, NamedGraph, usize), error: &ReadError| {
        let has_colons = table.rows.iter().any(|row| row.joint == Joint::Colon);
        let is_weak = graph.directed && form.format == GraphFormat::Neighbours && !has_colons;
        !is_weak || error.remedy().is_none()
    };
    for form in FORMS.iter().filter(|form| format.is_none_or(|format| format == form.format)) {
        match (form.read)(table, told, empty.clone()) {
            Ok(Some(graph)) => {
                let (graph, omitted) = graph.finish_counting()?;
                readings.push((form, graph, omitted));
                if told.form {
                    break;
                }
            }
            Ok(None) => {}
            Err(error) if error.remedy() == Some(Remedy::GiveMemory) => return Err(error),
            Err(error)
                if form.format == GraphFormat::Edges
                    && readings.iter().any(|it| outweighs(it, &error)) => {}
            Err(error) => return Err(error),
        }
    }
    // A symmetric matrix or list, read as edges, repeats them. A reading that must leave out loops
    // or repeats does not account for those rows, and yields to one that leaves out none.
    if readings.iter().any(|&(_, _, omitted)| omitted == 0) {
        readings.retain(|&(_, _, omitted)| omitted == 0);
    }
    let is_alike = |a: &NamedGraph, b: &NamedGraph| (&a.names, &a.edges) == (&b.names, &b.edges);
    if readings.windows(2).any(|pair| !is_alike(&pair[0].1, &pair[1].1)) {
        let forms = listed(readings.iter().map(|(form, ..)| form.name), "or");
        let doubt = format!("the text can be read as {forms}, which give different graphs");
        return Err(ReadError::whole(doubt).with_remedy(Remedy::GiveGraphFormat));
    }
    readings.pop().map(|(_, graph, _)| graph).ok_or_else(|| {
        ReadError::whole(match format {
            Some(GraphFormat::Matrix) => "the rows are no square matrix of numbers",
            _ => "the graph has no vertices",
        })
    })
}

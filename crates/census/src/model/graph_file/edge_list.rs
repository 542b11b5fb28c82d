//! An edge a line: `a b`, `a,b`, `a-b`, `(1, 2)`, or networkx's `(0, 0) (0, 1) {'weight': 3}`.

use std::collections::HashSet;

use knights_board::text::ReadError;

use super::builder::{Builder, check_vertices, directed, fault};
use super::lines;

/// What the first column of a table of edges is called, in lower case and without a number.
const COLUMN_NAMES: [&str; 9] =
    ["source", "src", "from", "start", "node", "vertex", "nodea", "fromnode", "fromnodeid"];

/// A line that is more than a comment.
struct Row<'a> {
    line: usize,
    fields: Vec<&'a str>,
    comment: &'a str,
}

pub(super) fn read(text: &str) -> Result<Builder, ReadError> {
    let mut builder = Builder::default();
    let mut rows = Vec::new();
    for (line, content) in lines(text).filter(|(_, line)| !line.starts_with("```")) {
        let (content, comment) = without_comment(content);
        if ["->", "<-", "→"].iter().any(|arrow| content.replace("<->", "").contains(arrow)) {
            return Err(directed(Some(line), "an arrow"));
        }
        let fields = fields(content);
        if !fields.is_empty() {
            rows.push(Row { line, fields, comment });
        } else if let Some(lonely) = comment.strip_suffix(" has no move") {
            builder.vertex(lonely, Some(line))?;
        }
    }
    let headings = headings(&rows);
    for row in &rows[..headings] {
        builder.notes.push(format!("line {} was taken for a heading", row.line));
    }
    let rows = without_sizes(&rows[headings..], &mut builder)?;
    for Row { line, fields, comment } in rows {
        let at = Some(*line);
        let is_weighted = fields.len() == rows[0].fields.len()
            && (headings > 0 || fields.len() == 3 && is_number(fields[2]));
        let ends = match fields[..] {
            [a, b] => [a, b],
            [a, b, ..] if is_weighted => [a, b],
            _ => {
                let problem = format!("expected the two vertices of an edge, not {}", fields.len());
                return Err(fault(at, problem));
            }
        };
        if fields.len() != rows[0].fields.len() {
            let problem = format!("line {} has more fields; write one edge a line", rows[0].line);
            return Err(fault(at, problem));
        }
        builder.edge(ends, at)?;
        if *comment == "required" {
            builder.require(ends, at)?;
        }
    }
    if rows.first().is_some_and(|row| row.fields.len() > 2) {
        builder.notes.push("what follows each line's two vertices was taken for a weight".into());
    }
    Ok(builder)
}

fn is_number(field: &str) -> bool {
    field.ends_with(|c: char| c.is_ascii_digit()) && field.parse::<f64>().is_ok()
}

fn without_comment(line: &str) -> (&str, &str) {
    let marks = ["#", "%", "//"].into_iter().flat_map(|mark| line.match_indices(mark));
    let is_free = |&(at, _): &(usize, &str)| {
        let before = &line[..at];
        before.matches('"').count().is_multiple_of(2) && !before.ends_with(char::is_alphabetic)
    };
    match marks.filter(is_free).min() {
        Some((at, mark)) => (line[..at].trim_end(), line[at + mark.len()..].trim()),
        None => (line, ""),
    }
}

fn fields(line: &str) -> Vec<&str> {
    // networkx ends each line with a dictionary of the edge's data.
    let line = match line.find('{').filter(|&at| at > 0 && line.ends_with('}')) {
        Some(at) => &line[..at],
        None => line,
    };
    // Names may have spaces where something else parts them.
    let mut fields = split(line, |c| ",;\t|".contains(c));
    if let [only] = fields[..] {
        fields = split(only, char::is_whitespace);
    }
    let dash = |field: &str| ["<->", "--", "-", "–", "—"].into_iter().find(|it| field.contains(it));
    fields.retain(|&field| dash(field) != Some(field));
    if let [only] = fields[..] {
        let pair =
            only.strip_prefix(['(', '[', '{']).and_then(|it| it.strip_suffix([')', ']', '}']));
        match (pair, dash(only)) {
            (Some(pair), _) => fields = split(pair, |c| c == ',' || c.is_whitespace()),
            (None, Some(dash)) => fields = only.split(dash).filter(|it| !it.is_empty()).collect(),
            (None, None) => {}
        }
    }
    fields
        .into_iter()
        .map(|field| field.trim_matches(['"', '\'']))
        .filter(|it| !it.is_empty())
        .collect()
}

/// The pieces between the separators that lie outside quotes and brackets, trimmed, if not empty.
fn split(line: &str, is_separator: impl Fn(char) -> bool) -> Vec<&str> {
    let (mut depth, mut quoted) = (0, false);
    let parts = line.split(|c| {
        quoted ^= c == '"';
        depth += i32::from("([{".contains(c)) - i32::from(")]}".contains(c));
        depth == 0 && !quoted && is_separator(c)
    });
    parts.map(str::trim).filter(|part| !part.is_empty()).collect()
}

/// How many rows at the top are titles or the names of columns.
fn headings(rows: &[Row]) -> usize {
    let is_numeric = |row: &Row| row.fields.iter().take(2).all(|field| is_number(field));
    let words = rows.iter().take_while(|row| !is_number(row.fields[0]) && !is_numeric(row)).count();
    let (top, rest) = rows.split_at(words);
    // Words that share no vertex with the numbers below them are no part of their graph.
    let is_apart = |row: &Row| row.fields.len() != 2 || !is_number(row.fields[1]);
    if words <= 3 && rest.len() > words && top.iter().all(is_apart) && rest.iter().all(is_numeric) {
        return words;
    }
    let names_columns = |&at: &usize| {
        let [first, second, ..] = rows[at].fields[..] else { return false };
        let stem = first.to_lowercase().replace(|c: char| !c.is_alphabetic(), "");
        let is_used = |row: &Row| row.fields.iter().any(|field| [first, second].contains(field));
        COLUMN_NAMES.contains(&stem.as_str()) && !rows[at + 1..].iter().any(is_used)
    };
    (0..rows.len().saturating_sub(1).min(3)).find(names_columns).map_or(0, |at| at + 1)
}

/// Takes a first row that gives the number of vertices, or that and the number of edges.
fn without_sizes<'a>(rows: &'a [Row], builder: &mut Builder) -> Result<&'a [Row<'a>], ReadError> {
    let numbers = |row: &Row| -> Option<Vec<usize>> {
        row.fields.iter().take(2).map(|field| field.parse().ok()).collect()
    };
    let Some((first, rest)) = rows.split_first() else { return Ok(rows) };
    let (vertices, edges) = match numbers(first).as_deref() {
        Some(&[vertices]) => (vertices, None),
        Some(&[vertices, edges]) if edges == rest.len() && first.fields.len() == 2 => {
            (vertices, Some(edges))
        }
        _ => return Ok(rows),
    };
    let Some(used) = rest.iter().map(numbers).collect::<Option<Vec<_>>>() else { return Ok(rows) };
    let used: HashSet<usize> = used.into_iter().flatten().collect();
    let lowest = usize::from(!used.contains(&0));
    if used.iter().any(|&number| number - lowest >= vertices) {
        return Ok(rows);
    }
    // As an edge, "5 4" would suit a graph of about five vertices, but "5 9" would not.
    if edges.is_some_and(|edges| edges != vertices && edges <= vertices.saturating_add(1)) {
        let doubt = "was taken for an edge; if it counts the vertices and edges, put # before it";
        builder
            .notes
            .extend((used.len() == vertices).then(|| format!("line {} {doubt}", first.line)));
        return Ok(rows);
    }
    check_vertices(vertices, Some(first.line))?;
    for number in lowest..lowest + vertices {
        builder.vertex(&number.to_string(), Some(first.line))?;
    }
    builder.notes.push(format!("line {} was taken for the size of the graph", first.line));
    Ok(rest)
}

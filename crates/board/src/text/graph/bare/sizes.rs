//! The numbers of vertices and edges that may stand above a list of edges.

use super::super::builder::Builder;
use super::super::{FirstLine, cut_short, fault, quoted};
use super::table::{Row, Table};
use crate::text::{ReadError, Remedy};
use crate::words::plural;

#[derive(Clone, Copy)]
pub(super) struct Sizes {
    /// The rows that they take.
    pub(super) rows: usize,
    line: usize,
    vertices: Option<usize>,
    edges: Option<usize>,
}

/// The vertices that some rows name in their first two cells.
struct NamedVertices {
    count: usize,
    /// The least and the greatest, if all are whole numbers.
    range: Option<[usize; 2]>,
}

impl NamedVertices {
    fn new(table: &Table, rows: &[Row]) -> NamedVertices {
        let mut is_named = vec![false; table.word_count()];
        let ends = rows.iter().flat_map(|row| table.filled(row).iter().take(2));
        ends.for_each(|&word| is_named[word] = true);
        let words = || (1..is_named.len()).filter(|&word| is_named[word]);
        let widen = |[low, high]: [usize; 2], word| {
            table.whole(word).map(|number| [low.min(number), high.max(number)])
        };
        NamedVertices { count: words().count(), range: words().try_fold([usize::MAX, 0], widen) }
    }

    /// The number of the first of so many numbered vertices, if these can be among them.
    fn first_of(&self, vertices: usize) -> Option<usize> {
        let [low, high] = self.range?;
        let first = low.min(1);
        (high < vertices.saturating_add(first)).then_some(first)
    }

    fn suits(&self, vertices: usize) -> bool {
        self.count == vertices || self.first_of(vertices).is_some()
    }
}

/// The sizes with which the rows begin, if they do.
pub(super) fn find(
    table: &Table,
    rows: &[Row],
    told: Option<FirstLine>,
) -> Result<Option<Sizes>, ReadError> {
    let Some((first, rest)) = rows.split_first() else { return Ok(None) };
    let line = first.line;
    let sizes = |rows, vertices, edges| Ok(Some(Sizes { rows, line, vertices, edges }));
    let doubt = |readings: String| match told {
        // Only a title was taken for the heading that the caller meant.
        Some(FirstLine::Heading) => sizes(1, None, None),
        _ => {
            let doubt = format!("{} could be {readings}", quoted(&table.joined(first)));
            Err(fault(line, doubt).with_remedy(Remedy::GiveFirstLine))
        }
    };
    let is_told = told == Some(FirstLine::Sizes);
    let second = rest.first().map_or(Vec::new(), |row| table.wholes(row));
    let is_narrower = rest.last().is_some_and(|last| table.filled(last).len() > 2);
    let wholes = table.wholes(first);
    if wholes.is_empty() || told == Some(FirstLine::Edge) {
        let problem =
            || fault(line, "expected the number of vertices, and perhaps that of the edges");
        return if is_told { Err(problem()) } else { Ok(None) };
    }
    let named = NamedVertices::new(table, rest);
    match (&wholes[..], &second[..]) {
        (&[graphs], &[_, _]) if graphs > 1 && count_graphs(table, rest) == Some(graphs) => {
            Err(fault(line, format!("this file holds {graphs} graphs; give one at a time")))
        }
        (&[1], &[vertices, edges]) if edges + 1 == rest.len() => {
            sizes(2, Some(vertices), Some(edges))
        }
        (&[vertices], &[edges]) => sizes(2, Some(vertices), Some(edges)),
        (&[count], _) if count == rest.len() && count != named.count && !is_told => {
            match named.suits(count) {
                true => doubt("the number of vertices, or a heading that counts the edges".into()),
                false => sizes(1, None, Some(count)),
            }
        }
        (&[vertices], _) => sizes(1, Some(vertices), None),
        // Matrix Market without its banner.
        (&[rows, columns, edges], _)
            if rows == columns && (edges == rest.len() && named.suits(rows) || is_told) =>
        {
            sizes(1, Some(rows), Some(edges))
        }
        (&[vertices, edges], _) if is_told || is_narrower => sizes(1, Some(vertices), Some(edges)),
        (&[vertices, edges], _) if !rest.is_empty() => {
            let counts_rows = edges == rest.len() || edges.checked_mul(2) == Some(rest.len());
            if named.range.is_none() {
                let is_used = table.words_in(rest);
                return match table.filled(first).iter().any(|&word| is_used[word]) {
                    true => Ok(None),
                    false if counts_rows && vertices >= named.count => {
                        sizes(1, Some(vertices), Some(edges))
                    }
                    false => doubt("an edge, or sizes that do not fit the lines below".into()),
                };
            }
            // As an edge, "5 4" would suit a graph of about five vertices, but "5 9" would not.
            let is_far = |number: usize, size: usize| number > size.saturating_add(1);
            let is_stray = |number| named.range.is_some_and(|[_, high]| is_far(number, high));
            let no_edge = edges == vertices || is_far(edges, vertices);
            if counts_rows && named.suits(vertices) && no_edge {
                sizes(1, Some(vertices), Some(edges))
            } else if counts_rows && named.suits(vertices) {
                doubt("an edge, or the sizes: the numbers of vertices and edges".into())
            } else if count_graphs(table, rows).is_some_and(|graphs| graphs > 1) {
                doubt("an edge, or the sizes of the first of several graphs".into())
            } else if is_stray(edges)
                && named.suits(vertices)
                && (edges > rest.len() || vertices == named.count)
            {
                let follow = rest.len();
                doubt(format!("an edge, or sizes that promise {edges} edges where {follow} follow"))
            } else if vertices == rest.len() && is_stray(vertices) && named.suits(edges) {
                doubt("an edge, or a heading that counts the edges and then the vertices".into())
            } else {
                Ok(None)
            }
        }
        _ if is_told => Err(fault(line, "expected only the numbers of vertices and edges")),
        _ => Ok(None),
    }
}

/// How many graphs the rows are, if each has its sizes and then that many edges within them.
fn count_graphs(table: &Table, mut rows: &[Row]) -> Option<usize> {
    let mut graphs = 0;
    while let Some((first, rest)) = rows.split_first() {
        let &[vertices, edges] = &table.wholes(first)[..] else { return None };
        let (own, later) =
            rest.split_at_checked(edges).filter(|_| edges + 1 >= vertices && edges > 2)?;
        let is_within = |&word| table.whole(word).is_some_and(|it| it <= vertices);
        own.iter().all(|row| table.filled(row).iter().take(2).all(is_within)).then_some(())?;
        (rows, graphs) = (later, graphs + 1);
    }
    Some(graphs)
}

impl Sizes {
    /// Holds the rows below to these sizes, and adds the vertices that they do not name.
    pub(super) fn apply(
        self,
        table: &Table,
        rows: &[Row],
        graph: &mut Builder,
    ) -> Result<(), ReadError> {
        let Sizes { line, vertices, edges, .. } = self;
        if let Some(edges) = edges.filter(|&edges| edges != rows.len()) {
            let mismatch = format!(
                "line {line} promises {}, and {} follow",
                plural(edges, "edge"),
                rows.len()
            );
            if edges > rows.len() {
                return Err(cut_short(mismatch));
            } else if 2 * edges != rows.len() || graph.one_way().is_some() {
                return Err(fault(None, mismatch));
            }
        }
        let taken =
            if vertices.or(edges).is_some() { "the size of the graph" } else { "a heading" };
        graph.notes.push(format!("line {line} was taken for {taken}"));
        let named = NamedVertices::new(table, rows);
        let Some(vertices) = vertices.filter(|&it| it != graph.vertex_count()) else {
            return Ok(());
        };
        if let Some(first) = named.first_of(vertices) {
            graph.number(first, vertices, line)?;
        }
        if graph.vertex_count() != vertices {
            let problem =
                format!("this counts {vertices} vertices, which are not the {} below", named.count);
            return Err(fault(line, problem).with_remedy(Remedy::GiveFirstLine));
        }
        Ok(())
    }
}

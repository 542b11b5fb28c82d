//! A square of numbers, perhaps with names along its top or its side. Each entry but a zero is an
//! edge. Vertices without names are numbered from 1.

use std::collections::{HashMap, HashSet};

use super::super::builder::{Builder, Vertex};
use super::super::{fault, quoted};
use super::table::{EMPTY, Row, Table, Word};
use super::{MOST_TOP_ROWS, Reading, Told};

/// How a row holds its entries.
#[derive(Clone, Copy, PartialEq)]
enum Layout {
    Named,
    Plain,
    /// One word, such as `0110`.
    Packed,
}

struct Matrix<'t> {
    table: &'t Table<'t>,
    above: &'t [Row],
    rows: &'t [Row],
    layout: Layout,
    /// The names along the top or the side, if there are any.
    names: Vec<Word>,
    /// The cell of each vertex's entry in a row.
    columns: Vec<usize>,
}

pub(super) fn read(table: &Table, told: Told, mut graph: Builder) -> Reading {
    let tries = [Layout::Named, Layout::Plain, Layout::Packed].into_iter();
    let mut tries = tries
        .flat_map(|layout| (0..table.rows.len().min(MOST_TOP_ROWS)).map(move |top| (layout, top)));
    let fit =
        |(layout, top)| Matrix::new(table, top, layout).filter(|it| told.form || it.is_likely());
    let Some(square) = tries.find_map(fit) else { return Ok(None) };
    let Matrix { above, rows, names, .. } = &square;
    table.skip(above, &mut graph);
    match names.is_empty() {
        true => graph.number(1, rows.len(), rows[0].line)?,
        false => {
            names.iter().try_for_each(|&name| table.vertex(name, &rows[0], &mut graph).map(drop))?
        }
    }
    let mut triangles = [false; 2];
    for (a, b) in square.places() {
        let cell = || quoted(table.spelling(table.cell(&rows[a], square.columns[b])));
        let unread = || fault(rows[a].line, format!("{} in the matrix is no number", cell()));
        let entry = square.entry(a, b).ok_or_else(unread)?;
        if entry < 0.0 {
            return Err(fault(
                rows[a].line,
                "an entry below zero may or may not be an edge; write 0 for none",
            ));
        } else if entry > 0.0 {
            triangles[usize::from(a < b)] |= a != b;
            graph.join([a as Vertex, b as Vertex], rows[a].line)?;
        }
    }
    graph.mirrored = true;
    if !told.form || triangles == [true; 2] {
        graph.check_mutual()?;
    }
    Ok(Some(graph))
}

impl<'t> Matrix<'t> {
    /// The square that is left below `top` rows, if there is one.
    fn new(table: &'t Table, top: usize, layout: Layout) -> Option<Matrix<'t>> {
        let (above, rows) = table.rows.split_at(top);
        let size = rows.len();
        let width = size + usize::from(layout == Layout::Named);
        let fits = |row: &Row| match (layout, table.filled(row)) {
            (Layout::Packed, &[word]) => table.spelling(word).len() == size,
            (Layout::Packed, _) => false,
            (_, cells) => cells.len() <= width && width <= row.width as usize,
        };
        rows.iter().all(fits).then_some(())?;

        let side: Vec<Word> =
            rows.iter().filter(|_| layout == Layout::Named).map(|row| table.cell(row, 0)).collect();
        let along = above.last().map_or(&[][..], |row| table.filled(row));
        let along = match along.split_first() {
            Some((&corner, names))
                if names.len() == size && layout == Layout::Named && !table.is_number(corner) =>
            {
                names
            }
            _ if along.len() == size => along,
            _ => &[],
        };
        let are_distinct = |names: &[Word]| {
            !names.contains(&EMPTY) && HashSet::<&Word>::from_iter(names).len() == size
        };
        let are_names = |names: &[Word]| {
            are_distinct(names)
                && (names.iter().any(|&it| table.is_text(it))
                    || table.count_up(names.iter().copied()))
        };
        // R writes `X1` or `[,1]` above `1` or `[1,]`.
        let digits = |&word: &Word| table.spelling(word).replace(|c: char| !c.is_ascii_digit(), "");
        let agree =
            |(a, b): (&Word, &Word)| a == b || !digits(a).is_empty() && digits(a) == digits(b);
        let first = usize::from(layout == Layout::Named);
        let places: HashMap<&Word, usize> = along.iter().zip(first..).collect();
        let by_name: Vec<usize> =
            side.iter().filter_map(|name| places.get(name).copied()).collect();
        let is_reordered = by_name.len() == size;
        let columns = if is_reordered { by_name } else { (first..first + size).collect() };
        let (names, is_headed) = match layout {
            Layout::Named
                if is_reordered || !along.is_empty() && along.iter().zip(&side).all(agree) =>
            {
                (are_distinct(&side).then_some(side)?, true)
            }
            Layout::Named if side.iter().any(|name| places.contains_key(name)) => return None,
            Layout::Named => ((size > 2 && are_names(&side)).then_some(side)?, false),
            _ if are_names(along) && !reads_as_a_title(table, along) => (along.to_vec(), true),
            _ => (Vec::new(), false),
        };
        let is_preface = |row: &Row| match table.wholes(row)[..] {
            [vertices] | [vertices, _] => vertices == size,
            _ => {
                table.filled(row).iter().any(|&word| table.is_text(word))
                    && row.width != rows[0].width
                    || table.filled(row).iter().all(|&word| !table.is_number(word))
                    || table.filled(row).len() < 3
            }
        };
        let square = Matrix { table, above, rows, layout, names, columns };
        // A slip or two in a large square is to be named.
        let slips = if size > 3 && layout != Layout::Packed { 2 } else { 0 };
        (above[..top - usize::from(is_headed)].iter().all(is_preface)
            && square.places().filter(|&(a, b)| square.entry(a, b).is_none()).nth(slips).is_none())
        .then_some(square)
    }

    fn places(&self) -> impl Iterator<Item = (usize, usize)> + use<> {
        let size = self.rows.len();
        (0..size).flat_map(move |a| (0..size).map(move |b| (a, b)))
    }

    fn entry(&self, a: usize, b: usize) -> Option<f64> {
        let (table, row) = (self.table, &self.rows[a]);
        if self.layout == Layout::Packed {
            let digit = table.spelling(table.cell(row, 0)).as_bytes()[b];
            return matches!(digit, b'0' | b'1').then(|| (digit - b'0').into());
        }
        let word = table.cell(row, self.columns[b]);
        table.number(word).or_else(|| match table.spelling(word) {
            "" | "-" | "." | "false" | "False" | "FALSE" => Some(0.0),
            "true" | "True" | "TRUE" => Some(1.0),
            _ => None,
        })
    }

    /// Whether it is more than a few edges with weights that happen to make a square.
    fn is_likely(&self) -> bool {
        let size = self.rows.len();
        let is_symmetric = || self.places().all(|(a, b)| self.entry(a, b) == self.entry(b, a));
        let is_binary =
            || self.places().all(|(a, b)| matches!(self.entry(a, b), None | Some(0.0 | 1.0)));
        let is_hollow = (0..size).all(|at| self.entry(at, at) == Some(0.0));
        let is_large = size > 2 || size == 2 && self.layout == Layout::Named;
        is_large && (is_hollow || is_binary() || size > 3 && is_symmetric())
    }
}

/// Words such as `Who meets whom`, of which only the first has a capital.
fn reads_as_a_title(table: &Table, words: &[Word]) -> bool {
    let capitals =
        || words.iter().map(|&word| table.spelling(word).starts_with(char::is_uppercase));
    capitals().next() == Some(true) && capitals().skip(1).any(|capital| !capital)
}

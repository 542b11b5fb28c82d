//! Signs that rows which can be read as edges were meant as something else.

use std::collections::{HashMap, HashSet};

use unicode_normalization::UnicodeNormalization;

use super::super::builder::Builder;
use super::super::{fault, quoted, remark};
use super::table::{Row, Table, Tail, Word};
use super::{scan, split};
use crate::text::{ReadError, Remedy};

/// A line, and what is doubtful about it.
type Doubt = Option<(usize, String)>;

struct List<'t> {
    table: &'t Table<'t>,
    above: &'t [Row],
    rows: &'t [Row],
    columns: [usize; 2],
    graph: &'t Builder,
    /// Each name, with the first line that has it.
    names: Vec<(Word, usize)>,
}

pub(super) fn check(
    table: &Table,
    above: &[Row],
    rows: &[Row],
    columns: [usize; 2],
    graph: &Builder,
) -> Result<(), ReadError> {
    let mut is_seen = vec![false; table.word_count()];
    let ends = rows.iter().flat_map(|row| columns.map(|at| (table.cell(row, at), row.line)));
    let names = ends.filter(|&(word, _)| !std::mem::replace(&mut is_seen[word], true)).collect();
    let list = List { table, above, rows, columns, graph, names };
    let checks = [
        List::names_are_edges,
        List::name_is_a_list,
        List::has_a_keyword,
        List::begins_with_labels,
        List::is_part_of_a_matrix,
        List::last_row_is_no_edge,
        List::name_has_two_spellings,
        List::name_marks_a_gap,
        List::mark_in_a_name,
        List::comment_is_a_name,
        List::comment_is_an_edge,
        List::vertices_are_missing,
    ];
    match checks.iter().filter(|_| !rows.is_empty()).find_map(|check| check(&list)) {
        Some((line, doubt)) => Err(fault(line, doubt).with_remedy(Remedy::GiveGraphFormat)),
        None => Ok(()),
    }
}

impl List<'_> {
    fn end(&self, row: &Row, end: usize) -> Word {
        self.table.cell(row, self.columns[end])
    }

    fn shown(&self, word: Word) -> String {
        quoted(self.table.spelling(word))
    }

    /// `1-2 2-3` may be two edges, and `(1, 2) 5` an edge with a weight.
    fn names_are_edges(&self) -> Doubt {
        let halves = |word: Word| {
            let name = self.table.spelling(word);
            let mut parts = scan::inside(name)
                .unwrap_or(name)
                .split(['-', '–', ',', ' ', '>'])
                .filter(|it| !it.is_empty());
            Some([parts.next()?, parts.next()?]).filter(|_| parts.next().is_none())
        };
        let are_numbers = |&&(word, _): &&(Word, usize)| {
            let name = self.table.spelling(word);
            name.contains(' ') && name.split(' ').all(|part| scan::number(part).is_some())
        };
        let name_or_edge =
            |word, line| (line, format!("{} could be one vertex or two", self.shown(word)));
        if let Some(&(word, line)) = self.names.iter().find(are_numbers) {
            return Some(name_or_edge(word, line));
        }
        let mut sides = [HashSet::new(), HashSet::new()];
        for row in self.rows {
            let [first, second] = [0, 1].map(|end| self.end(row, end));
            let [left, right] = halves(first)?;
            // networkx writes a grid's vertices as tuples, and quotes make any name one.
            let is_tuple = self.table.spelling(second).starts_with(scan::OPENERS);
            let is_pair = halves(second).is_some() && !is_tuple;
            (is_pair || self.table.is_number(second)).then_some(())?;
            for [left, right] in
                [[left, right]].into_iter().chain(halves(second).filter(|_| is_pair))
            {
                sides[0].insert(left);
                sides[1].insert(right);
            }
        }
        let is_quoted =
            self.table.text.contains(&format!("\"{}\"", self.table.spelling(self.names[0].0)));
        let is_chained = !sides[0].is_disjoint(&sides[1]);
        (is_chained && !is_quoted).then(|| name_or_edge(self.names[0].0, self.names[0].1))
    }

    /// `b,c` in one cell, beside the vertices `b` and `c`.
    fn name_is_a_list(&self) -> Doubt {
        let is_list = |name: &str| {
            let mut parts = scan::inside(name)
                .unwrap_or(name)
                .split([',', ';', ' '])
                .filter(|it| !it.is_empty());
            parts.clone().nth(1).is_some() && parts.all(|part| self.graph.find(part).is_some())
        };
        let &(word, line) = self.names.iter().find(|it| is_list(self.table.spelling(it.0)))?;
        Some((line, format!("{} could be one vertex or a list of them", self.shown(word))))
    }

    /// `e 1 2`, `1 to 2` or `1) 1 2`, whose last number is no weight.
    fn has_a_keyword(&self) -> Doubt {
        let (table, first) = (self.table, &self.rows[0]);
        let is_mixed = |row: &Row| matches!(*table.filled(row), [a, b, c] if table.is_text(a) != table.is_text(b) && table.whole(c).is_some());
        let is_named = self.above.last().is_some_and(|row| table.filled(row).len() == 3);
        (self.columns == [0, 1] && !is_named && self.rows.iter().all(is_mixed)).then(|| {
            (
                first.line,
                "this could be an edge with a weight, or a word and an edge between two numbers"
                    .into(),
            )
        })
    }

    /// The Trivial Graph Format: numbers with their labels, a `#`, and then the edges.
    fn begins_with_labels(&self) -> Doubt {
        let is_parting =
            |&(line, remark): &(usize, &str)| remark.is_empty() && line > self.rows[0].line;
        let (line, _) = split::remarks(self.table.text).find(is_parting)?;
        let (labels, edges) = self.rows.split_at(self.rows.partition_point(|row| row.line < line));
        let is_used = self.table.words_in(edges);
        let is_label = |row: &Row| is_used[self.end(row, 0)] && !is_used[self.end(row, 1)];
        (labels.len() > 1 && labels.iter().all(is_label))
            .then(|| (line, "the lines above could be edges, or vertices with their labels".into()))
    }

    fn is_part_of_a_matrix(&self) -> Doubt {
        let is_entry =
            |&(word, _): &(Word, usize)| matches!(self.table.number(word), Some(0.0 | 1.0));
        let is_wide = self.rows.len() > 2
            || self.rows.len() > 1 && self.table.filled(&self.rows[0]).len() > 2;
        (is_wide && self.names.iter().all(is_entry)).then(|| {
            (self.rows[0].line, "these could be edges, or a matrix that is not square".into())
        })
    }

    /// A sum below a table, or the `0 0` that ends a contest's input.
    fn last_row_is_no_edge(&self) -> Doubt {
        let last = self.rows.last().filter(|_| self.rows.len() > 2)?;
        let [a, b] = [0, 1].map(|end| self.end(last, end));
        self.names.contains(&(a, last.line)).then_some(())?;
        let name = self.table.spelling(a).trim_end_matches(':').to_lowercase();
        let mut others = self.names.iter().filter(|&&(_, line)| line != last.line);
        let is_odd = self.table.is_text(a) && others.all(|&(word, _)| self.table.is_number(word));
        (is_odd
            || ["total", "sum", "count", "-1"].contains(&name.as_str())
            || a == b && name == "0")
            .then(|| {
                (
                    last.line,
                    format!(
                        "{} could be an edge, or the end of the list",
                        quoted(&self.table.joined(last))
                    ),
                )
            })
    }

    /// `2` and `2.0`, or `Nice` and `NICE`. Where many names differ only so, that is meant.
    fn name_has_two_spellings(&self) -> Doubt {
        let folded = |word: Word| match (self.table.number(word), self.table.spelling(word)) {
            (Some(it), _) => (it.fract() == 0.0 && it.abs() < 1e15).then(|| it.to_string()),
            (None, name) => (name.chars().count() > 2)
                .then(|| name.trim_end_matches('.').nfkc().collect::<String>().to_lowercase()),
        };
        let mut spellings = HashMap::new();
        let twin = |&(word, line): &(Word, usize)| {
            Some((spellings.insert(folded(word)?, word)?, word, line))
        };
        let twins: Vec<_> = self.names.iter().filter_map(twin).collect();
        let &(other, word, line) = twins.first()?;
        (self.table.is_number(word) || 3 * twins.len() <= self.names.len()).then(|| {
            (
                line,
                format!(
                    "{} and {} could be one vertex or two",
                    self.shown(other),
                    self.shown(word)
                ),
            )
        })
    }

    fn name_marks_a_gap(&self) -> Doubt {
        const GAPS: [&str; 9] = ["-", "?", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL"];
        let is_gap =
            |name: &str| GAPS.contains(&name) || name.starts_with('#') && name.ends_with('!');
        let &(word, line) = self.names.iter().find(|it| is_gap(self.table.spelling(it.0)))?;
        Some((line, format!("{} could be a vertex, or stand for a missing one", self.shown(word))))
    }

    /// `b #note` beside a vertex `b`.
    fn mark_in_a_name(&self) -> Doubt {
        self.names.iter().find_map(|&(word, line)| {
            let name = self.table.spelling(word);
            self.graph.find(name.split_once('#')?.0.trim_end())?;
            (name.contains(" #")).then(|| {
                (line, format!("{} could be a name, or a name and a comment", quoted(name)))
            })
        })
    }

    /// `Room # 2` where no other line has a vertex `Room`.
    fn comment_is_a_name(&self) -> Doubt {
        let last_cell = |row: &Row| self.table.filled(row).len() - 1;
        let is_cut = |row: &Row, end: usize| {
            row.tail == Tail::Doubtful && self.columns[end] == last_cell(row)
        };
        let ends = || self.rows.iter().flat_map(|row| [(row, 0), (row, 1)]);
        let mut is_whole = vec![false; self.table.word_count()];
        ends()
            .filter(|&(row, end)| !is_cut(row, end))
            .for_each(|(row, end)| is_whole[self.end(row, end)] = true);
        let is_doubtful = |word: Word| !is_whole[word] && self.table.is_text(word);
        let (row, end) = ends().find(|&(row, end)| is_doubtful(self.end(row, end)))?;
        let name = self.shown(self.end(row, end));
        Some((
            row.line,
            format!("what follows {name} could be a comment, or part of a name that needs quotes"),
        ))
    }

    /// `#1,hall` where `hall` is a vertex and `1` is none.
    fn comment_is_an_edge(&self) -> Doubt {
        let has_words = self.names.iter().any(|&(word, _)| self.table.is_text(word));
        let width = self.table.filled(&self.rows[0]).len();
        split::remarks(self.table.text).find_map(|(line, remark)| {
            let is_name = remark.starts_with(char::is_alphanumeric);
            let separator = [',', ';', '\t', '|', ' ']
                .into_iter()
                .find(|&it| is_name && remark.contains(it))?;
            let cells: Vec<&str> =
                scan::pieces(remark, |c| c == separator).take(width + 1).collect();
            let is_marked = self.table.find(&format!("#{}", cells.first()?)).is_some();
            let is_edge = (has_words || separator != ' ')
                && cells.len() == width
                && self.graph.find(cells[0]).is_none()
                && self.graph.find(cells.get(1)?).is_some();
            (is_marked || is_edge).then(|| {
                (
                    line,
                    "this could be a comment, or an edge whose first name needs quotes".to_owned(),
                )
            })
        })
    }

    /// A title that counts more vertices than the edges name.
    fn vertices_are_missing(&self) -> Doubt {
        let comments =
            split::remarks(self.table.text).take_while(|&(line, _)| line < self.rows[0].line);
        let titles = self.above.iter().map(|row| (row.line, self.table.joined(row)));
        let named = self.graph.vertex_count();
        comments.map(|(line, text)| (line, text.to_owned())).chain(titles).find_map(
            |(line, text)| {
                let stated = remark::stated_vertices(&text).filter(|&stated| stated > named)?;
                Some((
                    line,
                    format!("this counts {stated} vertices, and the edges name only {named}"),
                ))
            },
        )
    }
}

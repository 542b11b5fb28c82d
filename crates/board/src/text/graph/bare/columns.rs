//! Which columns of a list of edges are the ends, as its heading names them.

use super::super::fault;
use super::table::{EMPTY, Row, Table, Word};
use crate::text::{ReadError, Remedy};

/// What the two ends are called, in lower case and without a word for "vertex".
const SOURCES: [&str; 11] =
    ["source", "src", "from", "start", "origin", "tail", "parent", "sender", "von", "quelle", "de"];
const TARGETS: [&str; 14] = [
    "target",
    "tgt",
    "dst",
    "dest",
    "destination",
    "to",
    "end",
    "head",
    "child",
    "receiver",
    "nach",
    "ziel",
    "vers",
    "sink",
];
const VERTICES: [&str; 5] = ["nodeid", "node", "vertex", "name", "id"];
const LETTERS: [[&str; 2]; 6] =
    [["u", "v"], ["v", "w"], ["i", "j"], ["a", "b"], ["x", "y"], ["s", "t"]];
const WEIGHTS: [&str; 12] = [
    "weight", "w", "cost", "distance", "dist", "length", "km", "miles", "value", "time",
    "capacity", "key",
];
const INDICES: [&str; 8] = ["", "id", "index", "no", "nr", "row", "edge", "unnamed0"];

#[derive(Clone, Copy)]
pub(super) struct Columns {
    pub(super) ends: [usize; 2],
    /// One that says whether its row is an arc.
    pub(super) direction: Option<usize>,
}

fn key(table: &Table, word: Word) -> String {
    table
        .spelling(word)
        .chars()
        .take(40)
        .filter(|c| c.is_alphanumeric())
        .collect::<String>()
        .to_lowercase()
}

fn keys(table: &Table, heading: &Row) -> Vec<String> {
    table.filled(heading).iter().map(|&word| key(table, word)).collect()
}

/// The columns that are called source and target, or the like.
pub(super) fn named_ends(table: &Table, heading: &Row) -> Option<[usize; 2]> {
    let keys = keys(table, heading);
    let stem =
        |key: &'_ str| VERTICES.iter().fold(key.to_owned(), |key, word| key.replace(word, ""));
    let stems: Vec<String> = keys.iter().map(|key| stem(key)).collect();
    // The commonest names come first, so that from and to beat start and end, which may be times.
    let find =
        |names: &[&str]| names.iter().find_map(|name| stems.iter().position(|it| it == name));
    Some([find(&SOURCES)?, find(&TARGETS)?])
}

/// Whether two words are a pair such as `u v` or `node1 node2`, and no vertex is named like them.
pub(super) fn are_placeholders(table: &Table, pair: [Word; 2], is_vertex: &[bool]) -> bool {
    let [a, b] = pair.map(|word| key(table, word));
    let stem =
        |key: &str| key.char_indices().last().map_or(String::new(), |(at, _)| key[..at].to_owned());
    let is_numbered = [["1", "2"], ["a", "b"], ["0", "1"], ["u", "v"]]
        .iter()
        .any(|[first, second]| a.ends_with(first) && b.ends_with(second) && stem(&a) == stem(&b));
    let is_alike = |word: Word| {
        let name = key(table, word);
        let common = stem(&a);
        name.strip_prefix(&common).is_some_and(|rest| {
            rest.chars().count() == 1 || !common.is_empty() && rest.parse::<u64>().is_ok()
        })
    };
    (is_numbered || LETTERS.contains(&[&a, &b]) || LETTERS.contains(&[&b, &a]))
        && !(1..table.word_count())
            .any(|word| is_vertex[word] && table.is_text(word) && is_alike(word))
}

impl Columns {
    pub(super) const FIRST_TWO: Columns = Columns { ends: [0, 1], direction: None };

    /// The columns of rows that are `width` wide, under a heading.
    pub(super) fn under(
        table: &Table,
        heading: &Row,
        rows: &[Row],
        width: usize,
    ) -> Result<Columns, ReadError> {
        let mut keys = keys(table, heading);
        keys.resize(keys.len().max(width.min(heading.width as usize)), String::new());
        let column = |at: usize| rows.iter().map(move |row| table.cell(row, at));
        let is_numeric = |at: usize| column(at).all(|word| !table.is_text(word));
        let is_distinct = |at: usize| {
            let mut seen = vec![false; table.word_count()];
            column(at).all(|word| !std::mem::replace(&mut seen[word], true))
        };
        // R leaves the corner above its rows' names out, and so does a table aligned by spaces.
        let shift = usize::from(
            keys.len() + 1 == width && heading.width as usize + 1 == rows[0].width as usize,
        );
        let is_shifted = shift == 1 && keys.len() >= 2 && is_numeric(0) && is_distinct(0);
        if is_shifted {
            keys.insert(0, String::new());
        }
        let unclear = |why: &str| {
            fault(
                heading.line,
                format!("{why}; call the columns of the two ends source and target"),
            )
        };
        if keys.len() < width
            && (named_ends(table, heading) != Some([0, 1]) || !(2..width).all(is_numeric))
        {
            return Err(unclear("the heading names fewer columns than the lines below it have"));
        }
        let is_direction = |&at: &usize| {
            let says = |word| ["directed", "undirected"].contains(&key(table, word).as_str());
            ["directed", "isdirected"].contains(&keys[at].as_str())
                || column(at).take(100).any(says)
        };
        let ends = match named_ends(table, heading) {
            Some(ends) => ends.map(|at| at + usize::from(is_shifted)),
            None if width == 2
                && table.cell(heading, 0) != EMPTY
                && !keys.iter().any(|key| key.len() > 1 && WEIGHTS.contains(&key.as_str())) =>
            {
                [0, 1]
            }
            None if width > 3 && rows.len() <= width + 1 && {
                let is_above = table.words_in([heading]);
                2 * column(0).filter(|&word| is_above[word]).count() > width
            } =>
            {
                let problem = "this looks like a matrix, but its rows and columns do not have the same names, with only numbers between them";
                return Err(fault(heading.line, problem).with_remedy(Remedy::GiveGraphFormat));
            }
            None => {
                let is_index = |at: usize| {
                    at < 2 && INDICES.contains(&keys[at].as_str()) && is_distinct(at)
                        || at == 0 && width > 2 && keys[0].is_empty()
                };
                let rest =
                    (0..width).filter(|&at| !is_index(at) && !WEIGHTS.contains(&keys[at].as_str()));
                match rest.take(3).collect::<Vec<_>>()[..] {
                    [a, b] => [a, b],
                    // Ends are alike, share names, and do not just count the rows.
                    [a, b, c] if is_numeric(a) == is_numeric(b) && !table.count_up(column(a)) => {
                        let shares = |one, other| {
                            let mut is_in = vec![false; table.word_count()];
                            column(one).for_each(|word| is_in[word] = true);
                            column(other).any(|word| is_in[word])
                        };
                        if !shares(a, b) && (shares(b, c) || shares(a, c)) {
                            return Err(unclear("the first two columns share no vertex"));
                        }
                        [a, b]
                    }
                    [a, b, c] if is_numeric(a) && !is_numeric(b) && !is_numeric(c) => [b, c],
                    [a, b, c] if is_numeric(a) && is_numeric(b) && !is_numeric(c) => [a, b],
                    _ => return Err(unclear("it is not clear which columns are the ends")),
                }
            }
        };
        let direction =
            (0..keys.len().min(width)).filter(|at| !ends.contains(at)).take(64).find(is_direction);
        Ok(Columns { ends, direction })
    }

    /// Whether a row says that it is an arc.
    pub(super) fn is_arc(&self, table: &Table, row: &Row) -> Result<Option<bool>, ReadError> {
        let Some(column) = self.direction else { return Ok(None) };
        match key(table, table.cell(row, column)).as_str() {
            "directed" | "true" | "yes" | "1" => Ok(Some(true)),
            "undirected" | "mutual" | "false" | "no" | "0" => Ok(Some(false)),
            _ => Err(fault(row.line, "this line does not say whether it is directed")),
        }
    }
}

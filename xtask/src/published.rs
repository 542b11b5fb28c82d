//! The rows of `data/published-counts.tsv` and `data/published-questions.tsv`.

use std::{fmt, fs};

use anyhow::{Context, Result, bail, ensure};
use num_bigint::BigUint;
use serde_json::Value;

use crate::project;

const HEADER: &str = "piece\tboard\twrap\tkind\tcount\tcredit\tsource";
const QUESTIONS_HEADER: &str = "arguments\tcount\tsource";

/// Each kind of row, the options that count it, and the symmetry whose fixed tours it gives.
const KINDS: [(&str, &str, Option<&str>); 6] = [
    ("closed", "--closed", None),
    ("open-undirected", "--undirected", None),
    ("closed-distinct", "--closed --distinct", None),
    ("open-distinct", "--distinct", None),
    ("closed-fixed-by-half-turn", "--closed --distinct", Some("half-turn")),
    ("closed-fixed-by-quarter-turn", "--closed --distinct", Some("quarter-turn clockwise")),
];

pub(crate) struct Row {
    name: String,
    /// The arguments of `knights count`.
    pub(crate) arguments: String,
    /// The arguments but for the board's length, which ranks the rows that share them by cost.
    pub(crate) series: String,
    pub(crate) length: u32,
    fixed_by: Option<&'static str>,
    count: BigUint,
}

pub(crate) fn rows() -> Result<Vec<Row>> {
    let mut rows = read("published-counts.tsv", HEADER, Row::parse)?;
    rows.extend(read("published-questions.tsv", QUESTIONS_HEADER, Row::parse_question)?);
    Ok(rows)
}

pub(crate) fn read<T>(file: &str, header: &str, parse: fn(&str) -> Result<T>) -> Result<Vec<T>> {
    let path = project::root().join("data").join(file);
    let text = fs::read_to_string(&path).with_context(|| path.display().to_string())?;
    ensure!(text.lines().next() == Some(header), "{}: the header has changed", path.display());
    let lines = (1..).zip(text.lines()).skip(1).filter(|(_, line)| !line.is_empty());
    lines
        .map(|(at, line)| parse(line).with_context(|| format!("{}:{at}", path.display())))
        .collect()
}

impl Row {
    fn parse(line: &str) -> Result<Row> {
        let [piece, board, wrap, kind, count, _, _] = line.split('\t').collect::<Vec<_>>()[..]
        else {
            bail!("a row has seven fields with tabs between them");
        };
        let &(_, options, fixed_by) =
            KINDS.iter().find(|known| known.0 == kind).context("unknown kind")?;
        let (name, wrap) = match wrap {
            "none" => (format!("{piece} {board} {kind}"), String::new()),
            _ => (format!("{piece} {board} {wrap} {kind}"), format!(" --wrap {wrap}")),
        };
        let arguments = format!("{board} --piece {piece}{wrap} {options}");
        let (width, length) = board.rsplit_once('x').context("a board is ROWSxCOLUMNS")?;
        let series = arguments.replacen(board, width, 1);
        Ok(Row {
            name,
            arguments,
            series,
            length: length.parse()?,
            fixed_by,
            count: count.parse()?,
        })
    }

    fn parse_question(line: &str) -> Result<Row> {
        let [arguments, count, source] = line.split('\t').collect::<Vec<_>>()[..] else {
            bail!("a row has three fields with tabs between them");
        };
        // The square boards of one source are a series; a graph stands alone.
        let side = arguments.split_once('x').and_then(|(side, rest)| {
            side.parse().ok().filter(|_| rest.starts_with(&format!("{side} --piece")))
        });
        Ok(Row {
            name: arguments.to_owned(),
            arguments: arguments.to_owned(),
            series: if side.is_some() { source } else { arguments }.to_owned(),
            length: side.unwrap_or(0),
            fixed_by: None,
            count: count.parse()?,
        })
    }

    /// Compares this row with the JSON of a count made with its arguments.
    pub(crate) fn check(&self, receipt: &Value) -> Result<()> {
        let holder = match self.fixed_by {
            None => receipt,
            Some(name) => {
                let mut fixed = receipt["symmetry"]["fixed"].as_array().into_iter().flatten();
                fixed.find(|entry| entry["symmetry"] == name).context("no such symmetry")?
            }
        };
        self.compare(&count_in(holder)?, 1)
    }

    fn compare(&self, count: &BigUint, directions: u8) -> Result<()> {
        let published = &self.count * directions;
        ensure!(*count == published, "{self}: counted {count}, but {published} is published");
        Ok(())
    }
}

/// `wazir 4x4 torus closed`
impl fmt::Display for Row {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.name)
    }
}

pub(crate) fn count_in(json: &Value) -> Result<BigUint> {
    Ok(json["count"].as_str().context("the JSON has no count")?.parse()?)
}

/// Compares the JSON of `count` or `table` on a graph or on whole flat boards with the rows that cover it, and
/// gives their number.
pub(crate) fn check_any(rows: &[Row], receipt: &Value) -> Result<usize> {
    let text = |value: &Value| value.as_str().map(str::to_owned).context("the JSON lacks a field");
    let is_asked =
        |row: &&Row| receipt["command"] == format!("knights count {} --format json", row.name);
    if let Some(row) = rows.iter().find(is_asked) {
        return row.check(receipt).map(|()| 1);
    }
    let kind = match (text(&receipt["kind"])?, receipt["distinct"] == true) {
        (kind, true) => format!("{kind}-distinct"),
        (kind, false) if kind == "open" => "open-undirected".to_owned(),
        (kind, false) => kind,
    };
    let results = receipt["rows"].as_array().map_or(std::slice::from_ref(receipt), Vec::as_slice);
    let mut checked = 0;
    for result in results {
        let board = text(&result["board"])?;
        let transposed = board.rsplit('x').collect::<Vec<_>>().join("x");
        let piece = text(&receipt["piece"])?;
        let names = [board, transposed].map(|board| format!("{piece} {board} {kind}"));
        if let Some(row) = rows.iter().find(|row| names.contains(&row.name)) {
            row.compare(&count_in(result)?, if receipt["directed"] == true { 2 } else { 1 })?;
            checked += 1;
        }
    }
    Ok(checked)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_row_accepts_only_its_own_count() {
        let row = Row::parse("wazir\t4x4\ttorus\tclosed-fixed-by-half-turn\t5\tA\tB").unwrap();
        assert_eq!(row.arguments, "4x4 --piece wazir --wrap torus --closed --distinct");
        let receipt = |symmetry, count| json!({"count": "5", "symmetry": {"fixed": [{"symmetry": symmetry, "count": count}]}});
        assert!(row.check(&receipt("half-turn", "5")).is_ok());
        assert!(row.check(&receipt("half-turn", "6")).is_err());
        assert!(row.check(&receipt("identity", "5")).is_err());
    }

    #[test]
    fn any_receipt_finds_its_row() {
        let rows = rows().unwrap();
        let check = |board, count| {
            let table = json!([{"board": board, "count": count}]);
            let receipt =
                json!({"piece": "knight", "kind": "open", "directed": true, "rows": table});
            check_any(&rows, &receipt).ok()
        };
        assert_eq!(
            [check("4x3", "16"), check("4x3", "8"), check("1x9", "0")],
            [Some(1), None, Some(0)]
        );
    }
}

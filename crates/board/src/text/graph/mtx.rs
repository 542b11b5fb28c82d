//! Matrix Market: a banner, the sizes, then entries. Each entry but a zero is an edge.

use super::builder::Builder;
use super::{cut_short, fault, lines, quoted, whole_number, words};
use crate::text::ReadError;

const BANNER: &str = "%%MatrixMarket matrix coordinate pattern symmetric";

pub(super) fn begins(text: &str) -> bool {
    let start = text.trim_start().strip_prefix('%').map(|it| it.trim_start_matches('%'));
    start.and_then(|it| it.get(..12)).is_some_and(|it| it.eq_ignore_ascii_case("MatrixMarket"))
}

pub(super) fn read(text: &str, mut graph: Builder) -> Result<Builder, ReadError> {
    let (first, banner) = lines(text).next().unwrap_or((1, ""));
    let banner = banner.to_ascii_lowercase();
    let unknown = || fault(first, format!("expected a banner such as {BANNER:?}"));
    let (&[_, "matrix", layout @ ("coordinate" | "array"), field, symmetry], true) =
        (&words(&banner)[..], begins(text))
    else {
        return Err(unknown());
    };
    let values = match field {
        "pattern" if layout == "coordinate" => 0,
        "real" | "double" | "integer" | "unsigned-integer" => 1,
        "complex" => 2,
        _ => return Err(unknown()),
    };
    // How far below the diagonal an array's columns start, if only a triangle is given.
    let below = match symmetry {
        "general" => None,
        "symmetric" | "hermitian" => Some(0),
        "skew-symmetric" => Some(1),
        _ => return Err(unknown()),
    };

    let mut rows = lines(text).filter(|(_, line)| !line.starts_with('%'));
    let (line, sizes) = rows.next().ok_or_else(|| cut_short("it has no sizes"))?;
    let sizes = words(sizes).into_iter().map(|it| whole_number(it, line));
    let (size, listed) = match (layout, &sizes.collect::<Result<Vec<_>, _>>()?[..]) {
        (_, &[rows, columns, ..]) if rows != columns => {
            return Err(fault(line, format!("a matrix of {rows} by {columns} is not square")));
        }
        ("coordinate", &[size, _, entries]) => (size, Some(entries)),
        ("array", &[size, _]) => (size, None),
        _ => return Err(fault(line, "expected the sizes of the matrix")),
    };
    graph.number(1, size, line)?;
    let size = size as u32;
    let mut places = (0..size).flat_map(|column| {
        (below.map_or(0, |below| column + below)..size).map(move |row| [row, column])
    });

    let mut found = 0;
    for (line, content) in rows {
        let words = words(content);
        let wanted = values + listed.map_or(0, |_| 2);
        if words.len() != wanted {
            return Err(fault(line, format!("expected an entry of {wanted} numbers")));
        }
        found += 1;
        let ends = match listed {
            Some(entries) if found > entries => None,
            Some(_) => Some([graph.numbered(words[0], line)?, graph.numbered(words[1], line)?]),
            None => places.next(),
        };
        let ends = ends.ok_or_else(|| fault(line, "there are more entries than the sizes say"))?;
        let mut is_edge = values == 0;
        for value in &words[wanted - values..] {
            let problem = |_| fault(line, format!("{} is no number", quoted(value)));
            is_edge |= value.parse::<f64>().map_err(problem)? != 0.0;
        }
        match (is_edge, below) {
            (false, _) => {}
            (true, Some(_)) => graph.join_both_ways(ends, line)?,
            (true, None) => graph.join(ends, line)?,
        }
    }
    if listed.map_or_else(|| places.next().is_some(), |entries| found < entries) {
        return Err(cut_short(format!("it has {found} entries, fewer than its sizes say")));
    }
    graph.mirrored = below.is_none();
    if graph.mirrored && !graph.directed && graph.one_way().is_some() {
        graph.directed = true;
        graph.notes.push("the matrix is general and not symmetric, so its entries are arcs".into());
    }
    Ok(graph)
}

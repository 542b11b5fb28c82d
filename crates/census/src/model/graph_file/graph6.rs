//! graph6 and sparse6, as nauty's `formats.txt` defines them. Each character from `?` to `~` holds
//! six bits. Vertices are named by their numbers, from 0.

use knights_board::text::ReadError;

use super::builder::{Builder, check_vertices, directed, fault};

const HEADERS: [&str; 3] = [">>graph6<<", ">>sparse6<<", ">>digraph6<<"];

pub(super) fn without_header(line: &str) -> &str {
    HEADERS.iter().find_map(|header| line.strip_prefix(header)).unwrap_or(line)
}

/// A single word is a title more often than a graph, unless it has just the right length.
pub(super) fn begins(line: &str) -> bool {
    let (is_marked, body) = line.strip_prefix([':', '&']).map_or((false, line), |it| (true, it));
    let fits = |(vertices, rest): (usize, &[u8])| is_marked || rest.len() == dense_length(vertices);
    without_header(line) != line || body.bytes().all(is_digit) && size(body).is_some_and(fits)
}

pub(super) fn read(code: &str, line: usize) -> Result<Builder, ReadError> {
    let at = Some(line);
    let body = match code.as_bytes()[0] {
        b'&' => return Err(directed(at, "digraph6")),
        b';' => return Err(fault(at, "incremental sparse6 is not read; write whole graphs")),
        _ => code.strip_prefix(':').unwrap_or(code),
    };
    if let Some(bad) = body.chars().find(|&c| !u8::try_from(c).is_ok_and(is_digit)) {
        return Err(fault(at, format!("{bad:?} is no character of graph6 or sparse6")));
    }
    let (vertices, rest) = size(body).ok_or_else(|| fault(at, "the line is cut short"))?;
    check_vertices(vertices, at)?;
    let names: Vec<String> = (0..vertices).map(|vertex| vertex.to_string()).collect();
    let mut builder = Builder::default();
    names.iter().try_for_each(|name| builder.vertex(name, at).map(drop))?;
    let mut join = |a: usize, b: usize| builder.edge([&names[a], &names[b]], at);
    let mut bits = bits(rest);
    if code.starts_with(':') {
        // Each record is a bit that moves on to the next vertex, then a neighbour or a later vertex.
        let width = vertices.next_power_of_two().trailing_zeros() as usize;
        let mut current = 0;
        for _ in 0..6 * rest.len() / (width + 1) {
            current += number(bits.by_ref().take(1));
            match number(bits.by_ref().take(width)) {
                other if other.max(current) >= vertices => break,
                later if later > current => current = later,
                neighbour => join(neighbour, current)?,
            }
        }
    } else if rest.len() == dense_length(vertices) {
        let pairs = (1..vertices).flat_map(|b| (0..b).map(move |a| (a, b)));
        pairs.zip(bits).filter(|&(_, bit)| bit).try_for_each(|((a, b), _)| join(a, b))?;
    } else {
        let (needed, found) = (dense_length(vertices), rest.len());
        let problem =
            format!("graph6 for {vertices} vertices has {needed} characters of edges, not {found}");
        return Err(fault(at, problem));
    }
    Ok(builder)
}

fn is_digit(byte: u8) -> bool {
    (b'?'..=b'~').contains(&byte)
}

fn bits(digits: &[u8]) -> impl Iterator<Item = bool> {
    digits.iter().flat_map(|digit| (0..6).rev().map(move |bit| (digit - b'?') >> bit & 1 == 1))
}

fn number(bits: impl Iterator<Item = bool>) -> usize {
    bits.fold(0, |sum: usize, bit| sum.saturating_mul(2).saturating_add(bit.into()))
}

/// The number of vertices, and the digits after it.
fn size(body: &str) -> Option<(usize, &[u8])> {
    let (digits, rest) = match body.as_bytes() {
        [b'~', b'~', rest @ ..] => rest.split_at_checked(6)?,
        [b'~', rest @ ..] => rest.split_at_checked(3)?,
        all => all.split_at_checked(1)?,
    };
    Some((number(bits(digits)), rest))
}

fn dense_length(vertices: usize) -> usize {
    (vertices.saturating_mul(vertices.saturating_sub(1)) / 2).div_ceil(6)
}

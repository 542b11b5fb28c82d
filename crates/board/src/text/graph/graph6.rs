//! graph6, sparse6 and digraph6, as nauty's `formats.txt` defines them. Each character from `?` to
//! `~` holds six bits. Vertices are named by their numbers, from 0.

use super::builder::{Builder, Vertex};
use super::{fault, lines};
use crate::text::ReadError;

const HEADERS: [&str; 3] = [">>graph6<<", ">>sparse6<<", ">>digraph6<<"];

fn without_header(line: &str) -> &str {
    HEADERS.iter().find_map(|header| line.strip_prefix(header)).unwrap_or(line)
}

/// The code of each graph, with its line.
pub(super) fn codes(text: &str) -> impl Iterator<Item = (usize, &str)> {
    lines(text).map(|(at, line)| (at, without_header(line))).filter(|(_, code)| !code.is_empty())
}

/// A single word is a title more often than a graph, unless it has just the right length, and no
/// edge below it.
pub(super) fn begins(text: &str) -> bool {
    let mut lines = lines(text).map(|(_, line)| line);
    let line = lines.next().unwrap_or_default();
    let (is_marked, body) = line.strip_prefix([':', '&']).map_or((false, line), |it| (true, it));
    let fits = |(vertices, rest): (usize, &[u8])| is_marked || rest.len() == dense_length(vertices);
    let is_word = |next: &str| without_header(next).bytes().skip(1).all(is_digit);
    without_header(line) != line
        || body.bytes().all(is_digit)
            && size(body).is_some_and(fits)
            && lines.next().is_none_or(is_word)
}

pub(super) fn read(code: &str, line: usize, mut graph: Builder) -> Result<Builder, ReadError> {
    if code.starts_with(';') {
        return Err(fault(line, "incremental sparse6 is not read; write whole graphs"));
    }
    let body = code.strip_prefix([':', '&']).unwrap_or(code);
    if let Some(bad) = body.chars().find(|&c| !u8::try_from(c).is_ok_and(is_digit)) {
        return Err(fault(line, format!("{bad:?} is no character of graph6, sparse6 or digraph6")));
    }
    let (vertices, rest) = size(body).ok_or_else(|| fault(line, "the line is cut short"))?;
    graph.number(0, vertices, line)?;
    let check_length = |name: &str, needed: usize| {
        let found = rest.len();
        let problem = || {
            format!("{name} for {vertices} vertices has {needed} characters of edges, not {found}")
        };
        if found == needed { Ok(()) } else { Err(fault(line, problem())) }
    };
    let (mut bits, all) = (bits(rest), 0..vertices as Vertex);
    if code.starts_with(':') {
        // Each record is a bit that moves on to the next vertex, then a neighbour or a later vertex.
        let width = vertices.next_power_of_two().trailing_zeros() as usize;
        let mut current = 0;
        for _ in 0..6 * rest.len() / (width + 1) {
            current += number(bits.by_ref().take(1));
            match number(bits.by_ref().take(width)) {
                other if other.max(current) >= vertices => break,
                later if later > current => current = later,
                near => graph.join_both_ways([near as Vertex, current as Vertex], line)?,
            }
        }
    } else if code.starts_with('&') {
        check_length("digraph6", vertices.saturating_mul(vertices).div_ceil(6))?;
        graph.directed = true;
        let pairs = all.clone().flat_map(|a| all.clone().map(move |b| [a, b]));
        pairs.zip(bits).filter(|&(_, bit)| bit).try_for_each(|(ends, _)| graph.join(ends, line))?;
    } else {
        check_length("graph6", dense_length(vertices))?;
        let pairs = all.flat_map(|b| (0..b).map(move |a| [a, b]));
        let mut edges = pairs.zip(bits).filter(|&(_, bit)| bit);
        edges.try_for_each(|(ends, _)| graph.join_both_ways(ends, line))?;
    }
    Ok(graph)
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

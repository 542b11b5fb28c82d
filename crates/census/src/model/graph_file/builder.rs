//! Gathers the vertices and edges that any format gives.

use std::collections::{HashMap, HashSet};

use knights_board::text::ReadError;
use knights_board::words::{grouped, plural};
use knights_board::{Graph, MoveGraph};

use crate::GraphQuestion;

/// A line of the text, where it has lines.
pub(super) type Line = Option<usize>;

#[derive(Default)]
pub(super) struct Builder {
    numbers: HashMap<String, usize>,
    edges: HashSet<[usize; 2]>,
    required: HashSet<[usize; 2]>,
    loops: Omitted,
    repeats: Omitted,
    pub(super) notes: Vec<String>,
}

/// Edges that were left out for one reason: how many, and the first.
#[derive(Default)]
struct Omitted(usize, String);

impl Omitted {
    fn add(&mut self, [a, b]: [&str; 2], line: Line) {
        if self.0 == 0 {
            self.1 =
                format!("{a}-{b}{}", line.map_or(String::new(), |at| format!(" on line {at}")));
        }
        self.0 += 1;
    }

    fn note(&self, noun: &str, why: &str) -> Option<String> {
        let first = if self.0 > 1 { "the first is " } else { "" };
        (self.0 > 0)
            .then(|| format!("{} left out ({first}{}); {why}", plural(self.0, noun), self.1))
    }
}

pub(super) fn fault(line: Line, problem: impl Into<String>) -> ReadError {
    match line {
        Some(line) => ReadError::at(line, 1, problem),
        None => ReadError::whole(problem),
    }
}

pub(super) fn directed(line: Line, what: &str) -> ReadError {
    fault(line, format!("{what} belongs to a directed graph, and only undirected ones are read"))
}

pub(super) fn check_vertices(count: usize, line: Line) -> Result<(), ReadError> {
    check_limit(count, MoveGraph::MAX_SQUARES, "vertices", line)
}

fn check_limit(count: usize, limit: usize, what: &str, line: Line) -> Result<(), ReadError> {
    let past = || fault(line, format!("the graph is past the limit of {} {what}", grouped(limit)));
    if count > limit { Err(past()) } else { Ok(()) }
}

impl Builder {
    pub(super) fn from_edges(
        vertices: &[impl AsRef<str>],
        edges: &[[impl AsRef<str>; 2]],
    ) -> Result<Builder, ReadError> {
        let mut builder = Builder::default();
        for name in vertices {
            builder.vertex(name.as_ref(), None)?;
        }
        for [a, b] in edges {
            builder.edge([a.as_ref(), b.as_ref()], None)?;
        }
        Ok(builder)
    }

    pub(super) fn vertex(&mut self, name: &str, line: Line) -> Result<usize, ReadError> {
        if let Some(&number) = self.numbers.get(name) {
            return Ok(number);
        }
        let number = self.numbers.len();
        check_vertices(number + 1, line)?;
        self.numbers.insert(name.to_owned(), number);
        Ok(number)
    }

    pub(super) fn edge(&mut self, names: [&str; 2], line: Line) -> Result<(), ReadError> {
        let [a, b] = self.ends(names, line)?;
        if a == b {
            self.loops.add(names, line);
        } else if !self.edges.insert([a, b]) {
            self.repeats.add(names, line);
        }
        check_limit(self.edges.len(), MoveGraph::MAX_MOVES, "edges", line)
    }

    /// Marks an edge that was given before.
    pub(super) fn require(&mut self, names: [&str; 2], line: Line) -> Result<(), ReadError> {
        let ends = self.ends(names, line)?;
        if !self.edges.contains(&ends) {
            return Err(fault(line, format!("{} is required, but is no edge", names.join("-"))));
        }
        self.required.insert(ends);
        Ok(())
    }

    fn ends(&mut self, [a, b]: [&str; 2], line: Line) -> Result<[usize; 2], ReadError> {
        let [a, b] = [self.vertex(a, line)?, self.vertex(b, line)?];
        Ok([a.min(b), a.max(b)])
    }

    /// The graph, with the notes on it.
    pub(super) fn finish(mut self) -> Result<(GraphQuestion, Vec<String>), ReadError> {
        if self.numbers.is_empty() {
            return Err(ReadError::whole("the graph has no vertices"));
        }
        let mut vertices: Vec<(String, usize)> = self.numbers.into_iter().collect();
        vertices.sort_by_cached_key(|(name, _)| (natural_key(name), name.clone()));
        let mut places = vec![0; vertices.len()];
        vertices.iter().enumerate().for_each(|(place, &(_, number))| places[number] = place);
        let placed = |ends: &[usize; 2]| {
            let [a, b] = ends.map(|end| places[end]);
            (a.min(b), a.max(b), self.required.contains(ends))
        };
        let mut edges: Vec<_> = self.edges.iter().map(placed).collect();
        edges.sort_unstable();
        let mut graph = Graph::new(vertices.len());
        for (a, b, required) in edges {
            let edge = graph.add_edge(a, b);
            if required {
                graph.require(edge);
            }
        }
        self.notes.extend(self.loops.note("loop", "no tour can use a loop"));
        self.notes
            .extend(self.repeats.note("repeated edge", "an edge counts once, in either direction"));
        let names = vertices.into_iter().map(|(name, _)| name).collect();
        Ok((GraphQuestion::new(graph, names), self.notes))
    }
}

/// Sorts `v2` before `v10`.
fn natural_key(name: &str) -> (String, Option<u64>) {
    let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
    (stem.to_owned(), name[stem.len()..].parse().ok())
}

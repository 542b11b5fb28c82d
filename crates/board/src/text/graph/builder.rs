//! Gathers the vertices and edges that any format gives, within the limits.

use indexmap::IndexSet;

use super::{Line, NamedGraph, check_decoded, fault, normal_name, quoted, whole_number};
use crate::text::{ReadError, Remedy};
use crate::words::{grouped, plural};
use crate::{MoveGraph, printable};

/// What the program takes by itself. No budget is taken to be less than twice that.
const PROGRAM_BYTES: u64 = 10 << 20;
/// What a vertex and an edge take from here until the plan of a count can be refused.
const VERTEX_BYTES: usize = 200;
const EDGE_BYTES: usize = 160;

/// A vertex, numbered in the order of first mention.
pub(super) type Vertex = u32;

/// An edge as the text gives it.
#[derive(Clone, Copy)]
struct Link {
    ends: [Vertex; 2],
    /// From 1, or 0 for none.
    line: u32,
    /// Whether it runs both ways even among arcs.
    two_way: bool,
}

impl Link {
    fn new(ends: [Vertex; 2], line: Line, two_way: bool) -> Link {
        Link { ends, line: line.and_then(|it| it.try_into().ok()).unwrap_or(0), two_way }
    }

    fn line(&self) -> Line {
        (self.line > 0).then_some(self.line as usize)
    }
}

#[derive(Clone)]
pub(super) struct Builder {
    names: IndexSet<String>,
    links: Vec<Link>,
    required: Vec<Link>,
    /// The bytes that are left.
    room: u64,
    /// Whether the edges are arcs, on the word of the caller or of the text.
    pub(super) directed: bool,
    /// Whether the format gives an edge from both its ends, so that this is no repeat.
    pub(super) mirrored: bool,
    pub(super) notes: Vec<String>,
}

pub(super) fn check_vertices(count: usize, line: Line) -> Result<(), ReadError> {
    check_limit(count, MoveGraph::MAX_SQUARES, "vertices", line)
}

/// Refuses a list that is too long for the most edges, though it gave each from both ends.
pub(super) fn check_listed(edges: usize, line: Line) -> Result<(), ReadError> {
    check_limit(edges / 2, MoveGraph::MAX_MOVES, "edges", line)
}

fn check_limit(count: usize, limit: usize, what: &str, line: Line) -> Result<(), ReadError> {
    let past = || fault(line, format!("the graph is past the limit of {} {what}", grouped(limit)));
    if count > limit { Err(past()) } else { Ok(()) }
}

impl Builder {
    pub(super) fn new(directed: bool, memory: Option<u64>, text_bytes: usize) -> Builder {
        let budget = memory.unwrap_or(u64::MAX).max(2 * PROGRAM_BYTES);
        Builder {
            names: IndexSet::new(),
            links: Vec::new(),
            required: Vec::new(),
            room: budget.saturating_sub(PROGRAM_BYTES + text_bytes as u64),
            directed,
            mirrored: false,
            notes: Vec::new(),
        }
    }

    /// Takes bytes out of the budget.
    pub(super) fn spend(&mut self, bytes: usize) -> Result<(), ReadError> {
        let full = || ReadError::whole("the graph does not fit in the memory allowed");
        let left = self.room.checked_sub(bytes as u64);
        self.room = left.ok_or_else(|| full().with_remedy(Remedy::GiveMemory))?;
        Ok(())
    }

    pub(super) fn vertex_count(&self) -> usize {
        self.names.len()
    }

    pub(super) fn name(&self, vertex: Vertex) -> &str {
        &self.names[vertex as usize]
    }

    pub(super) fn find(&self, name: &str) -> Option<Vertex> {
        self.names.get_index_of(&*normal_name(name)).map(|at| at as Vertex)
    }

    /// The vertex with a name from the text, which is added if it is new.
    pub(super) fn vertex(
        &mut self,
        name: &str,
        line: impl Into<Line>,
    ) -> Result<Vertex, ReadError> {
        let line = line.into();
        check_decoded(name, line)?;
        if name.is_empty() {
            return Err(fault(line, "the name of a vertex is empty"));
        }
        self.exact_vertex(&normal_name(name), line)
    }

    pub(super) fn exact_vertex(&mut self, name: &str, line: Line) -> Result<Vertex, ReadError> {
        if let Some(at) = self.names.get_index_of(name) {
            return Ok(at as Vertex);
        }
        check_vertices(self.names.len() + 1, line)?;
        self.spend(VERTEX_BYTES + 3 * name.len())?;
        Ok(self.names.insert_full(name.to_owned()).0 as Vertex)
    }

    /// Adds so many vertices, named by their numbers from `first`.
    pub(super) fn number(
        &mut self,
        first: usize,
        count: usize,
        line: usize,
    ) -> Result<(), ReadError> {
        check_vertices(count, Some(line))?;
        (first..first + count).try_for_each(|it| self.vertex(&it.to_string(), line).map(drop))
    }

    /// The vertex that a format which numbers them from 1 means by `text`.
    pub(super) fn numbered(&self, text: &str, line: usize) -> Result<Vertex, ReadError> {
        let (number, last) = (whole_number(text, line)?, self.names.len());
        match (1..=last).contains(&number) {
            true => Ok(number as Vertex - 1),
            false => Err(fault(line, format!("the vertices are 1 to {last}, not {number}"))),
        }
    }

    /// Gives the vertices these names, in order, if each has one of its own.
    pub(super) fn rename(&mut self, names: &[impl AsRef<str>]) {
        let fit = names.iter().map(AsRef::as_ref).filter(|name| !name.is_empty());
        let fit = fit.filter(|name| check_decoded(name, None).is_ok());
        let names: IndexSet<String> = fit.map(|name| normal_name(name).into_owned()).collect();
        if names.len() == self.names.len() {
            self.names = names;
        }
    }

    /// Adds an edge, which in a directed graph runs from the first vertex to the second.
    pub(super) fn join(
        &mut self,
        ends: [Vertex; 2],
        line: impl Into<Line>,
    ) -> Result<(), ReadError> {
        self.add(Link::new(ends, line.into(), false))
    }

    /// Adds an edge that runs both ways in any graph.
    pub(super) fn join_both_ways(
        &mut self,
        ends: [Vertex; 2],
        line: impl Into<Line>,
    ) -> Result<(), ReadError> {
        self.add(Link::new(ends, line.into(), true))
    }

    /// Adds an edge of a format in which each says whether it is an arc. Beside an arc, any other
    /// edge runs both ways, unless the caller said that all are arcs.
    pub(super) fn join_as(
        &mut self,
        ends: [Vertex; 2],
        is_arc: bool,
        all_arcs: bool,
        line: impl Into<Line>,
    ) -> Result<(), ReadError> {
        self.directed |= is_arc;
        self.add(Link::new(ends, line.into(), !is_arc && !all_arcs))
    }

    fn add(&mut self, link: Link) -> Result<(), ReadError> {
        check_listed(self.links.len() + 1, link.line())?;
        self.spend(2 * size_of::<Link>())?;
        self.links.push(link);
        Ok(())
    }

    /// Makes every tour use an edge, which the text gives before or after.
    pub(super) fn require(
        &mut self,
        ends: [Vertex; 2],
        line: impl Into<Line>,
    ) -> Result<(), ReadError> {
        self.spend(2 * size_of::<Link>())?;
        self.required.push(Link::new(ends, line.into(), false));
        Ok(())
    }

    /// The first edge that is given from only one of its ends, and its line.
    pub(super) fn one_way(&self) -> Option<([Vertex; 2], Line)> {
        let mut all: Vec<[Vertex; 2]> = self.links.iter().map(|link| link.ends).collect();
        all.sort_unstable();
        let is_single = |link: &&Link| all.binary_search(&[link.ends[1], link.ends[0]]).is_err();
        self.links.iter().find(is_single).map(|link| (link.ends, link.line()))
    }

    /// Refuses a matrix or lists of neighbours that may be directed, but do not say so.
    pub(super) fn check_mutual(&self) -> Result<(), ReadError> {
        let Some((ends, line)) = self.one_way().filter(|_| !self.directed) else { return Ok(()) };
        let [a, b] = ends.map(|end| quoted(self.name(end)));
        let doubt = format!(
            "{a} leads to {b} but not {b} to {a}, so the graph is directed, or gives each edge \
             from only one end"
        );
        Err(fault(line, doubt).with_remedy(Remedy::GiveArcs))
    }

    pub(super) fn finish(self) -> Result<NamedGraph, ReadError> {
        self.finish_counting().map(|(graph, _)| graph)
    }

    /// The graph, and how many loops and repeats were left out of it.
    pub(super) fn finish_counting(mut self) -> Result<(NamedGraph, usize), ReadError> {
        if self.names.is_empty() {
            return Err(ReadError::whole("the graph has no vertices"));
        }
        let mut order: Vec<usize> = (0..self.names.len()).collect();
        order.sort_by_cached_key(|&vertex| natural_key(&self.names[vertex]));
        let mut places = vec![0; order.len()];
        order.iter().enumerate().for_each(|(place, &vertex)| places[vertex] = place);
        let directed = self.directed;
        let placed = |link: &Link| match link.ends.map(|end| places[end as usize]) {
            [a, b] if directed => [a, b],
            [a, b] => [a.min(b), a.max(b)],
        };

        let mut links = std::mem::take(&mut self.links);
        let loops = self.omit(&mut links, "loop", "no tour can use a loop", |link| {
            link.ends[0] == link.ends[1]
        });
        let mirrored = self.mirrored;
        let key = |link: &Link| (placed(link), mirrored && link.ends[0] > link.ends[1]);
        links.sort_unstable_by_key(|link| (key(link), link.line));
        let (noun, why) = match directed {
            true => ("repeated arc", "an arc counts once"),
            false => ("repeated edge", "an edge counts once, in either direction"),
        };
        let mut last = None;
        let repeats = self.omit(&mut links, noun, why, |link| {
            let key = (key(link), directed && link.two_way);
            last.replace(key) == Some(key)
        });
        links.dedup_by_key(|link| (placed(link), link.two_way));

        let backs = links.iter().filter(|link| directed && link.two_way);
        self.spend((links.len() + backs.clone().count()).saturating_mul(EDGE_BYTES))?;
        let backs = backs.map(placed).map(|[a, b]| [b, a]);
        let mut edges: Vec<[usize; 2]> = links.iter().map(placed).chain(backs).collect();
        edges.sort_unstable();
        edges.dedup();
        check_limit(edges.len(), MoveGraph::MAX_MOVES, "edges", None)?;

        let place = |link: &Link| {
            let problem = || format!("{} is required, but is no edge", self.edge_name(link));
            edges.binary_search(&placed(link)).map_err(|_| fault(link.line(), problem()))
        };
        let mut required = self.required.iter().map(place).collect::<Result<Vec<_>, _>>()?;
        required.sort_unstable();
        required.dedup();
        let names = order.iter().map(|&vertex| self.names[vertex].clone()).collect();
        let graph =
            NamedGraph { required, notes: self.notes, ..NamedGraph::new(names, edges, directed) };
        Ok((graph, loops + repeats))
    }

    /// Takes out the links that `unwanted` picks, with a note, and gives their number.
    fn omit(
        &mut self,
        links: &mut Vec<Link>,
        noun: &str,
        why: &str,
        mut unwanted: impl FnMut(&Link) -> bool,
    ) -> usize {
        let (before, mut first) = (links.len(), None::<Link>);
        links.retain(|link| {
            let goes = unwanted(link);
            if goes && first.is_none_or(|first| link.line < first.line) {
                first = Some(*link);
            }
            !goes
        });
        let count = before - links.len();
        if let Some(link) = first {
            let which = if count > 1 { "the first is " } else { "" };
            let place = link.line().map_or(String::new(), |line| format!(" on line {line}"));
            let (count, name) = (plural(count, noun), self.edge_name(&link));
            self.notes.push(format!("{count} left out ({which}{name}{place}); {why}"));
        }
        count
    }

    fn edge_name(&self, link: &Link) -> String {
        link.ends.map(|end| printable(self.name(end))).join("-")
    }
}

/// Sorts `v2` before `v10`. Checkpoints and shards know a graph by its vertices in this order.
fn natural_key(name: &str) -> (&str, Option<u64>, &str) {
    let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
    (stem, name[stem.len()..].parse().ok(), name)
}

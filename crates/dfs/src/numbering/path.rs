//! A numbering that grows and shrinks at its head.

use super::Numberings;
use super::edges::{Edges, Fate};

/// What a line still lacks.
#[derive(Clone, Copy, Debug)]
struct Line {
    vertices: i64,
    sum: i64,
}

#[derive(Clone, Debug)]
pub(super) struct Path<'a> {
    search: &'a Numberings,
    pub(super) edges: Edges<'a>,
    vertices: Vec<usize>,
    /// For each step that can be taken back, the mark of the edges before it.
    marks: Vec<usize>,
    is_visited: Vec<bool>,
    via_passed: usize,
    lines: Vec<Line>,
}

impl<'a> Path<'a> {
    /// The empty path, unless it is plain that it cannot be finished.
    pub(super) fn new(search: &'a Numberings) -> Option<Path<'a>> {
        let size = search.size();
        let (total, mut lines) = (size * (size + 1) / 2, Vec::new());
        for family in &search.demands.lines {
            let sum =
                total.is_multiple_of(family.len()).then_some((total / family.len()) as i64)?;
            lines.extend(family.iter().map(|line| Line { vertices: line.len() as i64, sum }));
        }
        let mut edges = Edges::new(&search.graph, &search.images)?;
        for pair in search.demands.clues.windows(2).filter(|pair| pair[0].0 + 1 == pair[1].0) {
            let edge = search.graph.edge_between(pair[0].1, pair[1].1)?;
            edges.decide(edge, Fate::Taken).then_some(())?;
        }
        let (vertices, marks, is_visited) = (Vec::new(), Vec::new(), vec![false; size]);
        Some(Path { search, edges, vertices, marks, is_visited, via_passed: 0, lines })
    }

    pub(super) fn vertices(&self) -> &[usize] {
        &self.vertices
    }

    /// Appends the vertices that might come next: the guide's, then those with the fewest edges left.
    pub(super) fn choices(&self, choices: &mut Vec<usize>) {
        let Numberings { graph, demands, tie_breaks, guide, .. } = self.search;
        match self.vertices.last() {
            None if demands.from.is_empty() => choices.extend(0..self.search.size()),
            None => choices.extend(&demands.from),
            Some(&head) => {
                let links = graph.links(head).iter();
                let usable = links.filter(|&&(_, edge)| self.edges.fates[edge] != Fate::Dropped);
                choices.extend(usable.map(|&(next, _)| next));
            }
        }
        choices.retain(|&next| self.suits(next));
        let guided = guide.get(self.vertices.len());
        choices.sort_unstable_by_key(|next| {
            (guided != Some(next), self.edges.degrees[*next].open, tie_breaks[*next], *next)
        });
    }

    /// Appends the edges from the hub to the vertices that might be last, once there is a first.
    pub(super) fn endings(&self, edges: &mut Vec<usize>) {
        let links = self.search.graph.links(self.search.size()).iter();
        let others = links.filter(|&&(last, _)| last != self.vertices[0]).map(|&(_, edge)| edge);
        edges.extend(others.filter(|&edge| self.edges.fates[edge] != Fate::Dropped));
    }

    /// Whether the order of the visits lets this vertex come next.
    fn suits(&self, next: usize) -> bool {
        let Numberings { demands, via_ranks, clue_places, clues, colours, .. } = self.search;
        let place = self.vertices.len();
        let reaches = |(due, distances): &(usize, Vec<u16>)| {
            let slack = (due - place).checked_sub(distances[next].into());
            slack.is_some_and(|slack| colours.is_none() || slack.is_multiple_of(2))
        };
        let keeps_pairs = || match self.vertices[..] {
            [] => next.is_multiple_of(2),
            [first] => next == first + 1,
            _ => true,
        };
        // The hub has no entry.
        self.is_visited.get(next) == Some(&false)
            && via_ranks[next].is_none_or(|rank| rank == self.via_passed)
            && clue_places[next].is_none_or(|due| due == place)
            && clues.get(clues.partition_point(|(due, _)| *due < place)).is_none_or(reaches)
            && (!demands.is_paired || keeps_pairs())
    }

    /// Goes on to one of the [`Path::choices`]. After `false` that step must be taken back.
    pub(super) fn push(&mut self, next: usize) -> bool {
        let Numberings { graph, demands, may_end, colours, .. } = self.search;
        let hub = (!demands.is_closed).then_some(self.search.size());
        let before = self.vertices.last().copied().or(hub);
        self.marks.push(self.edges.mark());
        self.vertices.push(next);
        self.book(next, self.vertices.len(), true);
        let Some(before) = before else { return self.sums_are_in_reach() };
        let edge = graph.edge_between(before, next).expect("a choice is a neighbour");
        if !(self.sums_are_in_reach() && self.edges.decide(edge, Fate::Taken)) {
            return false;
        }
        if self.vertices.len() != 1 + usize::from(demands.is_closed) {
            return true;
        }
        // The cycle has left its root, whose other edge must come from a vertex that may be last.
        let is_beside = |last| demands.has_ends_apart && demands.graph.could_close(next, last);
        let (first, is_odd) = (self.vertices[0], self.search.size() % 2 == 1);
        let is_on_colour =
            |last: usize| colours.as_ref().is_none_or(|it| (it[last] == it[first]) == is_odd);
        let mut barred = graph.links(before).iter().filter(|&&(last, _)| last != next);
        barred.all(|&(last, edge)| {
            may_end[last] && is_on_colour(last) && !is_beside(last)
                || self.edges.decide(edge, Fate::Dropped)
        })
    }

    pub(super) fn truncate(&mut self, length: usize) {
        while self.vertices.len() > length {
            let step = self.vertices.len();
            let (vertex, mark) = self.vertices.pop().zip(self.marks.pop()).expect("it has a mark");
            self.book(vertex, step, false);
            self.edges.undo_to(mark);
        }
    }

    /// Makes the steps so far final, so that the path is cheap to copy.
    pub(super) fn forget(&mut self) {
        self.marks.clear();
        self.edges.forget();
    }

    /// Enters the visit of a vertex at a step from 1, or strikes it out.
    fn book(&mut self, vertex: usize, step: usize, is_visited: bool) {
        self.is_visited[vertex] = is_visited;
        if let Some(rank) = self.search.via_ranks[vertex] {
            self.via_passed = rank + usize::from(is_visited);
        }
        let sign = if is_visited { 1 } else { -1 };
        for &line in &self.search.lines_of[vertex] {
            self.lines[line].vertices -= sign;
            self.lines[line].sum -= sign * step as i64;
        }
    }

    /// Whether every line's sum lies between those of the earliest and the latest steps to come.
    fn sums_are_in_reach(&self) -> bool {
        let (next, last) = (self.vertices.len() as i64 + 1, self.search.size() as i64);
        self.lines.iter().all(|&Line { vertices, sum }| {
            let spread = vertices * (vertices - 1) / 2;
            (vertices * next + spread..=vertices * last - spread).contains(&sum)
        })
    }
}

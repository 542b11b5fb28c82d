//! Tours whose step numbers have one sum in all rows and one sum in all columns.
//!
//! A 4x4 block splits into two squares and two diamonds of knight's moves (Roget's method):
//!
//! ```text
//!   a b c d      Each of these quartets has one cell in every row and column of the block.
//!   c d a b      A tour that finishes each quartet before the next spreads its numbers evenly,
//!   b a d c      so such tours are few and often magic, and they are tried first.
//!   d c b a
//! ```
//!
//! Next come all quartets with one cell in every row and column, as in Beverley's tour, and last
//! all tours.

use knights_board::Square;
use knights_census::TourGraph;
use rand::seq::SliceRandom;

use super::budget::Budget;
use super::{Random, search};
use crate::{Request, Unsettled, Verdict};

/// Far beyond what the search can finish; it bounds the depth of the recursion.
const MAX_SQUARES: usize = 1024;

pub(super) fn search(
    request: &Request,
    tours: &TourGraph,
    random: &mut Random,
    budget: &mut Budget,
) -> Result<Verdict<Vec<Square>>, Unsettled> {
    let size = tours.graph.vertex_count();
    if size > MAX_SQUARES {
        return Err(Unsettled::TooLargeForMagic(MAX_SQUARES));
    }
    let singles: Vec<_> = (0..size).map(|vertex| vec![vertex]).collect();
    let quartets = quartets(tours);
    let closes = |run: &&Vec<usize>| tours.graph.edge_between(run[3], run[0]).is_some();
    let rogets = quartets.iter().filter(closes).cloned().collect();
    let kinds = [
        (rogets, "a search among tours made of squares and diamonds found one"),
        (quartets, "a search among tours made of quartets of squares found one"),
        (singles, search::FOUND),
    ];
    for (runs, reason) in kinds.into_iter().filter(|(runs, _)| !runs.is_empty()) {
        let Some(mut search) = MagicSearch::new(request, tours, runs, random) else {
            let reason = "the steps' total cannot be shared equally among the rows and among the \
                          columns";
            return Ok(Verdict::Impossible { reason: reason.to_owned() });
        };
        if let Some(tour) = search.extend(budget)? {
            return Ok(Verdict::Found { tour, reason: reason.to_owned() });
        }
    }
    Ok(Verdict::Impossible { reason: search::EXHAUSTED.to_owned() })
}

/// The paths with one cell in each row and column of a 4x4 block, if the board is made of those.
fn quartets(tours: &TourGraph) -> Vec<Vec<usize>> {
    let board = tours.question().board();
    let is_whole = board.layers() == 1 && board.holes().is_empty();
    if !is_whole || !(board.rows() | board.columns()).is_multiple_of(4) {
        return Vec::new();
    }
    let fit = |a: usize, b: usize| {
        let [a, b] = [a, b].map(|vertex| board.position(tours.square(vertex)));
        [a.row ^ b.row, a.column ^ b.column].iter().all(|difference| (1..4).contains(difference))
    };
    let mut runs: Vec<_> = (0..tours.graph.vertex_count()).map(|vertex| vec![vertex]).collect();
    for last in 0..3 {
        for run in std::mem::take(&mut runs) {
            let onward = tours.graph.neighbours(run[last]);
            let fitting = onward.filter(|&next| run.iter().all(|&earlier| fit(earlier, next)));
            runs.extend(fitting.map(|next| [&run[..], &[next]].concat()));
        }
    }
    runs
}

/// What a row or column still lacks. A step is a number of whole runs and a place in its run.
/// Lines through the same quartets differ only in the places, so the two parts add up separately.
#[derive(Clone, Copy)]
struct Line {
    cells: i64,
    runs: i64,
    places: i64,
}

/// The lines with their targets, and those through each vertex. A box has pillars too.
fn lines(tours: &TourGraph, run_length: i64) -> Option<(Vec<Line>, Vec<Vec<usize>>)> {
    let size = tours.graph.vertex_count() as i64;
    let total = size * (size + 1) / 2;
    let (mut lines, mut lines_of) = (Vec::new(), vec![Vec::new(); size as usize]);
    for family in tours.magic_lines() {
        let count = family.len() as i64;
        if total % count != 0 {
            return None;
        }
        for vertices in family {
            vertices.iter().for_each(|&vertex| lines_of[vertex].push(lines.len()));
            let cells = vertices.len() as i64;
            let places = cells * (run_length - 1) / 2;
            lines.push(Line { cells, runs: (total / count - cells - places) / run_length, places });
        }
    }
    Some((lines, lines_of))
}

/// A depth-first search that adds a run of squares at a time.
struct MagicSearch<'a> {
    request: &'a Request,
    tours: &'a TourGraph,
    runs: Vec<Vec<usize>>,
    run_length: usize,
    /// The runs that may follow each vertex, and last those that may begin the tour.
    onward: Vec<Vec<usize>>,
    lines: Vec<Line>,
    lines_of: Vec<Vec<usize>>,
    visited: Vec<bool>,
    path: Vec<usize>,
}

impl<'a> MagicSearch<'a> {
    fn new(
        request: &'a Request,
        tours: &'a TourGraph,
        mut runs: Vec<Vec<usize>>,
        random: &mut Random,
    ) -> Option<MagicSearch<'a>> {
        let size = tours.graph.vertex_count();
        let run_length = runs.first().map_or(1, Vec::len);
        let (lines, lines_of) = lines(tours, run_length as i64)?;
        runs.shuffle(random);
        let mut onward = vec![Vec::new(); size + 1];
        for (number, run) in runs.iter().enumerate() {
            let before = tours.graph.neighbours(run[0]).chain([size]);
            before.for_each(|vertex| onward[vertex].push(number));
        }
        let (visited, path) = (vec![false; size], Vec::new());
        Some(MagicSearch {
            request,
            tours,
            runs,
            run_length,
            onward,
            lines,
            lines_of,
            visited,
            path,
        })
    }

    fn extend(&mut self, budget: &mut Budget) -> Result<Option<Vec<Square>>, Unsettled> {
        budget.spend(1)?;
        let size = self.visited.len();
        if self.path.len() == size {
            return Ok(self.tours.admits(&self.path).then(|| self.tours.tour(&self.path)));
        }
        let last = self.path.last().copied().unwrap_or(size);
        for choice in 0..self.onward[last].len() {
            let run = self.onward[last][choice];
            if self.runs[run].iter().any(|&vertex| self.visited[vertex]) || !self.keeps_ends(run) {
                continue;
            }
            self.record(run, true);
            if self.sums_are_in_reach()
                && let Some(tour) = self.extend(budget)?
            {
                return Ok(Some(tour));
            }
            self.record(run, false);
        }
        Ok(None)
    }

    fn keeps_ends(&self, run: usize) -> bool {
        self.runs[run].iter().zip(self.path.len()..).all(|(&vertex, step)| {
            let square = self.tours.square(vertex);
            self.request.prefix.get(step).is_none_or(|&wanted| wanted == square)
                && (self.tours.to != Some(vertex) || step + 1 == self.visited.len())
        })
    }

    /// Adds a run to the path, or takes it off again.
    fn record(&mut self, run: usize, add: bool) {
        let start = self.path.len() - if add { 0 } else { self.run_length };
        self.path.truncate(start);
        let (sign, runs) = (if add { 1 } else { -1 }, (start / self.run_length) as i64);
        for (&vertex, place) in self.runs[run].iter().zip(0..) {
            self.visited[vertex] = add;
            self.path.extend(add.then_some(vertex));
            for &line in &self.lines_of[vertex] {
                let line = &mut self.lines[line];
                line.cells -= sign;
                line.runs -= sign * runs;
                line.places -= sign * place;
            }
        }
    }

    /// Whether every line's target lies between the earliest and the latest runs still to come.
    fn sums_are_in_reach(&self) -> bool {
        let next = (self.path.len() / self.run_length) as i64;
        let last = (self.visited.len() / self.run_length) as i64 - 1;
        self.lines.iter().all(|&Line { cells, runs, places }| {
            let spread = cells * (cells - 1) / 2;
            (cells * next + spread..=cells * last - spread).contains(&runs)
                && (0..=cells * (self.run_length as i64 - 1)).contains(&places)
        })
    }
}

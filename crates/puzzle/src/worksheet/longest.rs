//! The longest path on a board that has no tour.
//!
//! A full search settles small boards and sparse ones. A large, open board that lacks a tour mostly
//! misses it by a square or two, so there the tour finder is asked for the board without those.

use knights_board::{Graph, MoveGraph, Square, Stopped, Watcher};
use knights_tour::{Place, Question, Request, Tour, Verdict};

use crate::clues::{MakeError, TooLarge};
use crate::distance::distances;

/// The nodes of the full search, times the squares.
const SEARCH_EFFORT: usize = 4_000_000;
/// How many sets of squares are left out in turn, and the search steps for each.
const MOST_TRIALS: usize = 5_000;
const TRIAL_EFFORT: u64 = 20_000;

/// The longest path found with the question's ends, and whether it is proven that none is longer.
/// `None` if not even one move meets them. The board must have no whole tour with those ends.
pub fn longest_path(
    question: &Question,
    watcher: &dyn Watcher,
) -> Result<Option<(Tour, bool)>, MakeError> {
    let (board, piece) = (question.board(), question.piece());
    let (from, to) = (question.first(), question.last());
    let moves = MoveGraph::new(board, piece).map_err(TooLarge::from)?;
    let graph = moves.graph();
    // With only its last square fixed, the path is grown backwards.
    let [first, last] = if from.is_some() { [from, to] } else { [to, from] };
    let [first, last] = [first, last].map(|end| end.and_then(|square| moves.vertex(square)));
    let mut search = PathSearch {
        graph,
        colours: graph.two_colouring(),
        last,
        closed: question.is_closed(),
        path: Vec::new(),
        visited: vec![false; graph.vertex_count()],
        best: Vec::new(),
        nodes_left: SEARCH_EFFORT / graph.vertex_count(),
    };
    let mut by_degree: Vec<usize> = (0..graph.vertex_count()).collect();
    by_degree.sort_by_key(|&vertex| graph.degree(vertex));
    for &start in by_degree.iter().filter(|&&start| first.is_none_or(|first| first == start)) {
        search.visit(start);
        // Every cycle through this start has now been seen.
        search.visited[start] = search.closed;
    }
    let mut best: Vec<Square> = search.best.iter().map(|&vertex| moves.square(vertex)).collect();
    if from.is_none() && to.is_some() {
        best.reverse();
    }
    let mut is_proven = search.nodes_left > 0;
    if !is_proven {
        let mut spare: Vec<Square> = by_degree.iter().map(|&vertex| moves.square(vertex)).collect();
        spare.retain(|&square| ![from, to].contains(&Some(square)));
        is_proven = lengthen(question, &spare, &mut best, watcher)?;
    }
    let path = Tour::new(board.clone(), piece.clone(), best, question.is_closed());
    Ok((path.squares().len() > 1).then_some((path, is_proven)))
}

/// Looks for a tour without one of the `spare` squares, then without two, if that beats `best`.
/// Says whether `best` is then proven longest.
fn lengthen(
    question: &Question,
    spare: &[Square],
    best: &mut Vec<Square>,
    watcher: &dyn Watcher,
) -> Result<bool, Stopped> {
    let singles = spare.iter().map(|&square| vec![square]);
    let pairs = (0..spare.len()).flat_map(|b| (0..b).map(move |a| vec![spare[a], spare[b]]));
    let squares = question.board().square_count();
    // No path is longer than this, but for those that the trials still to come may find.
    let mut unrefuted = squares.saturating_sub(3);
    for (trial, left_out) in singles.chain(pairs).enumerate() {
        watcher.check()?;
        let length = squares - left_out.len();
        if length <= best.len() {
            break;
        }
        if trial == MOST_TRIALS {
            return Ok(false);
        }
        let mut smaller = question.clone();
        let Ok(board) = question.board().clone().with_holes(left_out) else { break };
        smaller.place = Place::Board(board, question.piece().clone());
        match Request::from_question(smaller).effort(TRIAL_EFFORT).find(watcher) {
            Verdict::Found { tour, .. } => *best = tour.into_squares(),
            Verdict::Unknown { .. } => unrefuted = unrefuted.max(length),
            Verdict::Impossible { .. } => {}
        }
    }
    Ok(best.len() >= unrefuted)
}

/// Branch and bound, in Warnsdorff's order.
struct PathSearch<'a> {
    graph: &'a Graph,
    colours: Option<Vec<bool>>,
    last: Option<usize>,
    closed: bool,
    path: Vec<usize>,
    visited: Vec<bool>,
    best: Vec<usize>,
    nodes_left: usize,
}

impl PathSearch<'_> {
    fn visit(&mut self, vertex: usize) {
        if self.nodes_left == 0 {
            return;
        }
        self.nodes_left -= 1;
        self.path.push(vertex);
        self.visited[vertex] = true;
        let to_beat = self.best.len().max(if self.closed { 2 } else { 1 });
        if self.path.len() > to_beat && self.may_end_on(vertex) {
            self.best.clone_from(&self.path);
        }
        let most = if self.last == Some(vertex) { 0 } else { self.most_squares(vertex) };
        let exits = |from| self.graph.neighbours(from).filter(|&to| !self.visited[to]);
        let mut onward: Vec<usize> = exits(vertex).collect();
        onward.sort_by_key(|&next| exits(next).count());
        for next in onward {
            if most > self.best.len() {
                self.visit(next);
            }
        }
        self.visited[vertex] = false;
        self.path.pop();
    }

    fn may_end_on(&self, vertex: usize) -> bool {
        self.last.is_none_or(|last| last == vertex)
            && (!self.closed || self.graph.edge_between(vertex, self.path[0]).is_some())
    }

    /// A length that no continuation beats: by the squares still in reach, and by their colours.
    fn most_squares(&self, from: usize) -> usize {
        let reach = distances(self.graph, [from], |vertex| !self.visited[vertex]);
        let in_reach = || (0..reach.len()).filter(|&at| at != from && reach[at].is_some());
        if !in_reach().any(|vertex| self.may_end_on(vertex)) {
            return 0;
        }
        let most = (self.path.len() + in_reach().count()).min(reach.len() - 1);
        let Some(colours) = &self.colours else { return most };
        let alike = in_reach().filter(|&vertex| colours[vertex] == colours[from]).count();
        let unlike = in_reach().count() - alike;
        let most = most.min(self.path.len() + (2 * unlike).min(2 * alike + 1));
        let ends_alike = self.last.map(|last| colours[last] == colours[self.path[0]]);
        let is_odd = if self.closed { Some(false) } else { ends_alike };
        most - usize::from(is_odd == Some(most.is_multiple_of(2)))
    }
}

//! The exhaustive search behind every count of solutions.

use std::cmp::Ordering;

use knights_board::{Graph, Watcher};

use super::bits::Bits;
use super::narrow::{Conflict, Narrower, Possibilities};
use super::{MAX_SQUARES, Puzzle};

/// Steps with more possible squares than this are taken to be equally open.
const MOST_CHOICES: usize = 8;
/// A square is guessed at in place of a step only if it is this many times as pressing.
const SQUARE_HANDICAP: u64 = 4;

/// What to look for.
#[derive(Clone, Copy)]
pub(super) struct Query<'a> {
    /// Stop at this many solutions.
    pub(super) wanted: u64,
    /// Give up after this many nodes.
    pub(super) effort: u64,
    /// A solution, and a step that must not be where it has it. Others mostly lie close to it.
    pub(super) unlike: Option<(&'a [usize], usize)>,
}

impl Query<'_> {
    pub(super) fn up_to(wanted: u64) -> Self {
        Query { wanted, effort: u64::MAX, unlike: None }
    }
}

/// What was found.
#[derive(Debug, Default)]
pub(super) struct Tally {
    pub(super) count: u64,
    /// The first two solutions, each as the vertex of every step.
    pub(super) solutions: Vec<Vec<usize>>,
    /// Whether the effort or the watcher ended the search.
    pub(super) cut_short: bool,
    pub(super) nodes: u64,
}

impl Tally {
    pub(super) fn proves_none(&self) -> bool {
        self.count == 0 && !self.cut_short
    }
}

pub(super) fn search(puzzle: &Puzzle, query: Query<'_>, watcher: &dyn Watcher) -> Tally {
    const MOST_WORDS: usize = MAX_SQUARES / 64;
    match puzzle.size().div_ceil(64) {
        1 => Search::<1>::run(puzzle, query, watcher),
        2 => Search::<2>::run(puzzle, query, watcher),
        3 => Search::<3>::run(puzzle, query, watcher),
        4 => Search::<4>::run(puzzle, query, watcher),
        5..=8 => Search::<8>::run(puzzle, query, watcher),
        _ => Search::<MOST_WORDS>::run(puzzle, query, watcher),
    }
}

/// A step or a vertex that is not settled.
#[derive(Clone, Copy)]
struct Doubt {
    at: usize,
    choices: u64,
    trouble: u64,
}

impl Doubt {
    /// The most pressing comes first: the one with the fewest choices for the trouble it has been.
    fn order(&self, other: &Doubt) -> Ordering {
        (self.choices * other.trouble).cmp(&(other.choices * self.trouble))
    }
}

struct Search<'a, const WORDS: usize> {
    graph: &'a Graph,
    narrower: Narrower<'a, WORDS>,
    query: Query<'a>,
    /// One more than the times that each step was left without a square.
    step_trouble: Vec<u64>,
    /// One more than the conflicts at each vertex.
    vertex_trouble: Vec<u64>,
    tally: Tally,
}

impl<'a, const WORDS: usize> Search<'a, WORDS> {
    fn run(puzzle: &'a Puzzle, query: Query<'a>, watcher: &dyn Watcher) -> Tally {
        let narrower = Narrower::<WORDS>::new(puzzle.graph(), puzzle.closed);
        let mut root = narrower.blank();
        for (step, vertex) in puzzle.given() {
            narrower.restrict(&mut root, vertex, Bits::only(step));
        }
        if let Some((solution, step)) = query.unlike {
            narrower.restrict(&mut root, solution[step], !Bits::only(step));
        }
        let mut search = Search {
            graph: puzzle.graph(),
            narrower,
            query,
            step_trouble: vec![1; puzzle.size()],
            vertex_trouble: vec![1; puzzle.size()],
            tally: Tally::default(),
        };
        // An unlucky early guess can hide every solution for a very long time. Starting again
        // with what the conflicts have taught cures that, and costs a fixed factor at most.
        // Guesses that follow a known solution are seldom unlucky, so they get longer.
        let mut patience = puzzle.size() as u64 * if query.unlike.is_some() { 32 } else { 4 };
        while !search.explore(root.clone(), patience, watcher) {
            patience += patience / 2;
        }
        search.tally
    }

    /// Counts from nothing. Says false if `patience` nodes went by before a first solution.
    fn explore(
        &mut self,
        root: Possibilities<WORDS>,
        patience: u64,
        watcher: &dyn Watcher,
    ) -> bool {
        let restart_at = self.tally.nodes + patience;
        let mut waiting = vec![root];
        while let Some(mut options) = waiting.pop() {
            let Tally { nodes, count, .. } = self.tally;
            if nodes >= self.query.effort || (nodes % 16 == 15 && watcher.should_stop()) {
                self.tally.cut_short = true;
                break;
            }
            if nodes >= restart_at && count == 0 {
                return false;
            }
            self.tally.nodes += 1;
            match self.narrower.settle(&mut options).map(|()| self.guess(&options)) {
                Err(Conflict::NoSquareFor(step)) => self.step_trouble[step] += 1,
                Err(Conflict::AtVertex(vertex)) => self.vertex_trouble[vertex] += 1,
                Ok(Some((vertex, step))) => {
                    let mut otherwise = options.clone();
                    self.narrower.restrict(&mut otherwise, vertex, !Bits::only(step));
                    self.narrower.restrict(&mut options, vertex, Bits::only(step));
                    waiting.extend([otherwise, options]);
                }
                Ok(None) => {
                    self.record(&options);
                    if self.tally.count >= self.query.wanted {
                        break;
                    }
                }
            }
        }
        true
    }

    fn record(&mut self, options: &Possibilities<WORDS>) {
        self.tally.count += 1;
        if self.tally.solutions.len() < 2 {
            let mut solution: Vec<usize> = (0..options.steps.len()).collect();
            solution.sort_by_key(|&vertex| options.steps[vertex].lowest());
            self.tally.solutions.push(solution);
        }
    }

    /// A vertex and a step to try together, unless all are settled. The known solution's choice
    /// comes first, and then a step goes on the square with the fewest ways on.
    ///
    /// Guessing at steps alone meets the same crowded corner again under every guess elsewhere.
    fn guess(&self, options: &Possibilities<WORDS>) -> Option<(usize, usize)> {
        let (step, vertex) = (self.pressing_step(options)?, self.pressing_vertex(options)?);
        let is_new =
            |vertex, step: usize| self.query.unlike.is_none_or(|(known, _)| known[step] != vertex);
        if vertex.order(&step).is_lt() {
            let steps = options.steps[vertex.at].members();
            return Some((vertex.at, steps.min_by_key(|&step| is_new(vertex.at, step))?));
        }
        let vertices = (0..options.steps.len()).filter(|&at| options.steps[at].has(step.at));
        let vertex = vertices.min_by_key(|&at| (is_new(at, step.at), options.ways(self.graph, at)));
        Some((vertex?, step.at))
    }

    fn pressing_step(&self, options: &Possibilities<WORDS>) -> Option<Doubt> {
        // `more_than[k]` holds the unsettled steps with more than k possible squares.
        let mut more_than = [Bits::NONE; MOST_CHOICES];
        for &steps in options.steps.iter().filter(|steps| steps.has_several()) {
            for level in (1..MOST_CHOICES).rev() {
                more_than[level] |= more_than[level - 1] & steps;
            }
            more_than[0] |= steps;
        }
        let doubts = more_than[0].members().map(|at| {
            let choices = more_than.iter().filter(|level| level.has(at)).count() as u64;
            Doubt { at, choices, trouble: self.step_trouble[at] }
        });
        doubts.min_by(Doubt::order)
    }

    fn pressing_vertex(&self, options: &Possibilities<WORDS>) -> Option<Doubt> {
        let unsettled = options.steps.iter().enumerate().filter(|(_, steps)| steps.has_several());
        let doubts = unsettled.map(|(at, steps)| Doubt {
            at,
            choices: SQUARE_HANDICAP * steps.count(),
            trouble: self.vertex_trouble[at],
        });
        doubts.min_by(Doubt::order)
    }
}

//! The exhaustive search behind every count of solutions.

use knights_board::{Graph, Watcher};

use super::bits::Bits;
use super::narrow::{Conflict, Narrower, Possibilities};
use super::{MAX_SQUARES, Puzzle};

/// Steps with more possible squares than this are taken to be equally open.
const MOST_CHOICES: usize = 8;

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
        3..=4 => Search::<4>::run(puzzle, query, watcher),
        5..=8 => Search::<8>::run(puzzle, query, watcher),
        _ => Search::<MOST_WORDS>::run(puzzle, query, watcher),
    }
}

struct Search<'a, const WORDS: usize> {
    graph: &'a Graph,
    narrower: Narrower<'a, WORDS>,
    query: Query<'a>,
    /// One more than the times that each step was left without a square.
    trouble: Vec<u64>,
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
            trouble: vec![1; puzzle.size()],
            tally: Tally::default(),
        };
        // An unlucky early guess can hide every solution for a very long time. Starting again
        // with what the conflicts have taught cures that, and costs a fixed factor at most.
        let mut patience = 4 * puzzle.size() as u64;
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
                Err(Conflict::NoSquareFor(step)) => self.trouble[step] += 1,
                Err(Conflict::AtSquare) => {}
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

    /// A vertex and a step to try together, unless all are settled: the step with the fewest
    /// squares for the trouble it has been, on the square with the fewest ways on.
    fn guess(&self, options: &Possibilities<WORDS>) -> Option<(usize, usize)> {
        // `more_than[k]` holds the unsettled steps with more than k possible squares.
        let mut more_than = [Bits::NONE; MOST_CHOICES];
        for &steps in options.steps.iter().filter(|steps| steps.has_several()) {
            for level in (1..MOST_CHOICES).rev() {
                more_than[level] |= more_than[level - 1] & steps;
            }
            more_than[0] |= steps;
        }
        let choices = |step| more_than.iter().filter(|level| level.has(step)).count() as u64;
        let steps = more_than[0].members().map(|step| (step, choices(step), self.trouble[step]));
        let (step, ..) = steps.min_by(|a, b| (a.1 * b.2).cmp(&(b.1 * a.2)))?;
        let known = self.query.unlike.map(|(solution, _)| solution[step]);
        let vertices = (0..options.steps.len()).filter(|&vertex| options.steps[vertex].has(step));
        let vertex =
            vertices.min_by_key(|&at| (known != Some(at), options.ways(self.graph, at)))?;
        Some((vertex, step))
    }
}

//! Warnsdorff's rule on its own: always move to the square with the fewest exits.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use knights_board::{Board, BoardError, Graph, MoveGraph, Piece, Square, Stopped, Watcher};
use rand::{Rng, SeedableRng};
use rayon::prelude::*;

use crate::find::Random;

const MAX_DIRECTIONS: usize = 8;

/// For each direction, its place in a tie-break order.
type Ranks = [u8; MAX_DIRECTIONS];

/// The rule on one board. It never goes back, so it may get stuck where a tour exists.
#[derive(Clone, Debug)]
pub struct Warnsdorff {
    pub(crate) moves: MoveGraph,
}

/// How the rule did from every square under every tie-break order.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Experiment {
    /// The number of orders of the piece's directions.
    pub orders: u64,
    /// Orders times squares.
    pub runs: u64,
    /// The runs that got stuck.
    pub failures: u64,
    /// The orders that got stuck from at least one square.
    pub failing_orders: u64,
    /// For each square, in reading order, the runs from it that got stuck.
    pub failures_by_start: Vec<(Square, u64)>,
}

/// Why an [`Experiment`] has no result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ExperimentError {
    /// The piece has this many directions, and too many orders of them.
    #[error(
        "the piece moves in {0} directions; all orders can be tried for up to {MAX_DIRECTIONS}"
    )]
    TooManyDirections(usize),
    /// The watcher asked for a stop.
    #[error(transparent)]
    Stopped(#[from] Stopped),
}

impl Warnsdorff {
    /// Refuses a board too large for its [`MoveGraph`].
    pub fn new(board: &Board, piece: &Piece) -> Result<Warnsdorff, BoardError> {
        Ok(Warnsdorff { moves: MoveGraph::new(board, piece)? })
    }

    /// Follows the rule as far as it goes. Ties go to the first square in reading order, or with
    /// a seed to a random one.
    pub fn walk(&self, from: Square, seed: Option<u64>) -> Vec<Square> {
        let mut random = seed.map(Random::seed_from_u64);
        let (mut trail, mut next) = (Trail::new(self.moves.graph()), self.moves.vertex(from));
        while let Some(vertex) = next {
            trail.push(vertex);
            let mut luck = || random.as_mut().map(|random| random.random::<u32>());
            next = trail.candidates().min_by_key(|&next| (trail.exits[next], luck(), next));
        }
        trail.path.into_iter().map(|vertex| self.moves.square(vertex)).collect()
    }

    /// For each square of a path, the unvisited squares a move away, each with its exits: the
    /// unvisited squares a move further. It ends at a square that is repeated or not on the board.
    pub fn candidates(&self, path: &[Square]) -> impl Iterator<Item = Vec<(Square, usize)>> {
        let mut trail = Trail::new(self.moves.graph());
        path.iter().map_while(move |&square| {
            trail.push(self.moves.vertex(square).filter(|&vertex| !trail.visited[vertex])?);
            let with_exits = |next| (self.moves.square(next), trail.exits[next]);
            Some(trail.candidates().map(with_exits).collect())
        })
    }

    /// Marateck's experiment: ties go to the first in a fixed order of the piece's directions, and
    /// every order is tried from every square.
    pub fn experiment(&self, watcher: &dyn Watcher) -> Result<Experiment, ExperimentError> {
        let size = self.moves.graph().vertex_count();
        let directions = self.landings(0).count();
        if directions > MAX_DIRECTIONS {
            return Err(ExperimentError::TooManyDirections(directions));
        }
        let orders = all_orders(directions);
        let failed: Vec<AtomicBool> = orders.iter().map(|_| AtomicBool::new(false)).collect();
        let landings: Vec<Vec<_>> =
            (0..size).map(|vertex| self.landings(vertex).collect()).collect();
        let done = AtomicUsize::new(0);
        let from = |start| {
            let failures = self.failures_from(start, &landings, &orders, &failed, watcher)?;
            watcher.progress((done.fetch_add(1, Ordering::Relaxed) + 1) as f64 / size as f64);
            Ok((self.moves.square(start), failures))
        };
        let by_start = (0..size).into_par_iter().map(from).collect::<Result<Vec<_>, Stopped>>()?;
        Ok(Experiment {
            orders: orders.len() as u64,
            runs: orders.len() as u64 * size as u64,
            failures: by_start.iter().map(|&(_, failures)| failures).sum(),
            failing_orders: failed.into_iter().map(|flag| u64::from(flag.into_inner())).sum(),
            failures_by_start: by_start,
        })
    }

    fn landings(&self, vertex: usize) -> impl Iterator<Item = Option<usize>> {
        let (board, piece) = (self.moves.board(), self.moves.piece());
        let squares = board.moves_by_direction(piece, self.moves.square(vertex));
        squares.map(|square| self.moves.vertex(square?))
    }

    /// All orders walk together, and part only where a tie makes them differ.
    fn failures_from(
        &self,
        start: usize,
        landings: &[Vec<Option<usize>>],
        orders: &[Ranks],
        failed: &[AtomicBool],
        watcher: &dyn Watcher,
    ) -> Result<u64, Stopped> {
        let (mut trail, mut failures, mut tied) = (Trail::new(self.moves.graph()), 0, Vec::new());
        let mut waiting = vec![(0, start, (0..orders.len()).collect::<Vec<_>>())];
        while let Some((length, vertex, party)) = waiting.pop() {
            trail.truncate(length);
            trail.push(vertex);
            let Some(fewest) = trail.candidates().map(|next| trail.exits[next]).min() else {
                watcher.check()?;
                if length + 1 < landings.len() {
                    failures += party.len() as u64;
                    party.iter().for_each(|&order| failed[order].store(true, Ordering::Relaxed));
                }
                continue;
            };
            tied.clear();
            tied.extend(landings[vertex].iter().enumerate().filter_map(|(direction, &next)| {
                let next = next.filter(|&next| !trail.visited[next] && trail.exits[next] == fewest);
                next.map(|next| (direction, next, Vec::new()))
            }));
            if let [(_, next, _)] = tied[..] {
                waiting.push((length + 1, next, party));
                continue;
            }
            for order in party {
                let first = tied.iter_mut().min_by_key(|(direction, ..)| orders[order][*direction]);
                first.expect("some candidate has the fewest exits").2.push(order);
            }
            let parties = tied.drain(..).filter(|(.., party)| !party.is_empty());
            waiting.extend(parties.map(|(_, next, party)| (length + 1, next, party)));
        }
        Ok(failures)
    }
}

fn all_orders(directions: usize) -> Vec<Ranks> {
    (0..directions).fold(vec![Ranks::default()], |orders, newest| {
        let inserted = |mut ranks: Ranks, place: usize| {
            ranks[newest] = newest as u8;
            ranks.swap(place, newest);
            ranks
        };
        orders.iter().flat_map(|&ranks| (0..=newest).map(move |at| inserted(ranks, at))).collect()
    })
}

/// A path, and the exits that it leaves to each vertex.
struct Trail<'g> {
    graph: &'g Graph,
    path: Vec<usize>,
    visited: Vec<bool>,
    exits: Vec<usize>,
}

impl<'g> Trail<'g> {
    fn new(graph: &'g Graph) -> Trail<'g> {
        let exits: Vec<_> = (0..graph.vertex_count()).map(|vertex| graph.degree(vertex)).collect();
        Trail { graph, path: Vec::new(), visited: vec![false; exits.len()], exits }
    }

    fn push(&mut self, vertex: usize) {
        self.path.push(vertex);
        self.visited[vertex] = true;
        self.graph.neighbours(vertex).for_each(|next| self.exits[next] -= 1);
    }

    fn truncate(&mut self, length: usize) {
        for vertex in self.path.drain(length..) {
            self.visited[vertex] = false;
            self.graph.neighbours(vertex).for_each(|next| self.exits[next] += 1);
        }
    }

    fn candidates(&self) -> impl Iterator<Item = usize> {
        let last = self.path[self.path.len() - 1];
        self.graph.neighbours(last).filter(|&next| !self.visited[next])
    }
}

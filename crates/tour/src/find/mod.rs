//! Chooses how to answer a [`Request`]: by theorem, by construction, by search or by counting.

mod blocks;
mod budget;
mod construct;
mod cycle;
mod graph;
mod magic;
mod narrow;
mod search;
mod symmetric;
mod theorems;

use knights_board::{MoveGraph, Square, Watcher};
use knights_census::{Error, Question};
use rand::SeedableRng;

use self::budget::Budget;
use self::construct::Construction;
pub use self::graph::GraphRequest;
use crate::{Request, Unsettled, Verdict};

/// A generator whose output is the same on every platform.
pub(crate) type Random = rand_chacha::ChaCha8Rng;

/// How long a search for a shuffled tour may take before a constructed one will do.
const SHUFFLING_STEPS_PER_SQUARE: u64 = 2000;
/// The tour, and the grid of its steps that a caller is likely to want.
const BUILT_BYTES_PER_SQUARE: u64 = 8;
const SEARCH_BYTES_PER_SQUARE: u64 = 300;
const SEARCH_BYTES_PER_MOVE: u64 = 170;
/// Asking the system costs more than a small search does.
const BYTES_TAKEN_FOR_GRANTED: u64 = 32 << 20;
const BUILT: &str = "one was built by joining tours of small blocks";

impl Request {
    /// Finds a tour or proves that there is none, unless the watcher or a limit ends the work.
    pub fn find(&self, watcher: &dyn Watcher) -> Verdict {
        self.try_find(watcher).unwrap_or_else(Verdict::from)
    }

    /// [`Request::find`] without the tour, which takes no time where a theorem applies.
    pub fn exists(&self, watcher: &dyn Watcher) -> Verdict<()> {
        self.try_exists(watcher).unwrap_or_else(Verdict::from)
    }

    /// [`Request::find`], with a typed cause in place of [`Verdict::Unknown`].
    pub fn try_find(&self, watcher: &dyn Watcher) -> Result<Verdict, Unsettled> {
        match at_a_glance(self) {
            Some(Verdict::Impossible { reason }) => Ok(Verdict::Impossible { reason }),
            _ => Ok(Finder::new(self, watcher).find()?.map(|squares| self.tour(squares))),
        }
    }

    /// [`Request::exists`], with a typed cause in place of [`Verdict::Unknown`].
    pub fn try_exists(&self, watcher: &dyn Watcher) -> Result<Verdict<()>, Unsettled> {
        match at_a_glance(self) {
            Some(verdict) => Ok(verdict),
            None => Finder::new(&Request { seed: None, ..self.clone() }, watcher).exists(),
        }
    }
}

/// What can be said without the graph of moves.
fn at_a_glance(request: &Request) -> Option<Verdict<()>> {
    let impossible = |reason| Verdict::Impossible { reason };
    (request.contradiction().map(impossible))
        .or_else(|| theorems::decide(request))
        .or_else(|| request.magic.then(|| magic::obstacle(request))?.map(impossible))
}

struct Finder<'a> {
    request: &'a Request,
    random: Random,
    budget: Budget<'a>,
}

impl<'a> Finder<'a> {
    fn new(request: &'a Request, watcher: &'a dyn Watcher) -> Finder<'a> {
        let random = Random::seed_from_u64(request.seed.unwrap_or(0));
        Finder { request, random, budget: Budget::new(request.effort, watcher) }
    }

    fn exists(&mut self) -> Result<Verdict<()>, Unsettled> {
        if let Some(construction) = Construction::new(self.request)
            && construction
                .shrunk()
                .build(Vec::new(), &mut self.random, &mut self.budget)?
                .is_some()
        {
            let reason = "one can be built by joining tours of small blocks".to_owned();
            return Ok(Verdict::Found { tour: (), reason });
        }
        Ok(search_any(self.request, &mut self.random, &mut self.budget)?.map(drop))
    }

    fn find(&mut self) -> Result<Verdict<Vec<Square>>, Unsettled> {
        let Finder { request, random, budget } = self;
        let Some(construction) = Construction::new(request) else {
            return search_any(request, random, budget);
        };
        let size = request.question.board.square_count();
        if search::wants_shuffle(request) {
            let steps = SHUFFLING_STEPS_PER_SQUARE * size as u64;
            if let Some(verdict) = budget.within(steps, |b| search_any(request, random, b))? {
                return Ok(verdict);
            }
        }
        if size > Request::MAX_SQUARES {
            return Err(Unsettled::TooLargeToBuild(Request::MAX_SQUARES));
        }
        check_memory(BUILT_BYTES_PER_SQUARE * size as u64)?;
        match construction.build(Vec::with_capacity(size), random, budget)? {
            Some(tour) => Ok(Verdict::Found { tour, reason: BUILT.to_owned() }),
            None => search_any(request, random, budget),
        }
    }
}

fn search_any(
    request: &Request,
    random: &mut Random,
    budget: &mut Budget,
) -> Result<Verdict<Vec<Square>>, Unsettled> {
    search_bytes(request).map_or(Ok(()), check_memory)?;
    let tours = match request.with_prefix_required().graph_watched(budget.watcher) {
        Ok(tours) => tours,
        Err(Error::Stopped) => return Err(Unsettled::Stopped),
        Err(Error::Board(too_large)) => return Err(Unsettled::TooLargeToSearch(too_large)),
        Err(contradiction) => return Ok(Verdict::Impossible { reason: contradiction.to_string() }),
    };
    if let Some(reason) = tours.obstacle() {
        return Ok(Verdict::Impossible { reason });
    }
    budget.pause(tours.graph.vertex_count())?;
    if request.magic {
        // The search for magic would be slow to see that there is no tour of any kind.
        let any = Request { magic: false, seed: None, ..request.clone() };
        return match search_any(&any, random, budget)? {
            Verdict::Found { .. } => magic::search(request, &tours, random, budget),
            none => Ok(none),
        };
    }
    match request.symmetry {
        Some(motion) => symmetric::search(request, &tours, motion, random, budget),
        None if narrow::applies(request) => {
            narrow::search_or_count(request, &tours, random, budget)
        }
        None => search::search(request, &tours, random, budget),
    }
}

/// About what a search needs; `None` for a board that has too many squares in any case.
fn search_bytes(request: &Request) -> Option<u64> {
    let Question { board, piece, .. } = &request.question;
    let squares = Some(board.square_count()).filter(|&count| count <= MoveGraph::MAX_SQUARES)?;
    let directions = board.moves_by_direction(piece, Square::new(0)).count();
    let moves = (squares.saturating_mul(directions.min(squares)) / 2).min(MoveGraph::MAX_MOVES);
    Some(graph_bytes(squares, moves))
}

fn graph_bytes(vertices: usize, edges: usize) -> u64 {
    SEARCH_BYTES_PER_SQUARE * vertices as u64 + SEARCH_BYTES_PER_MOVE * edges as u64
}

fn check_memory(needed: u64) -> Result<(), Unsettled> {
    match (needed > BYTES_TAKEN_FOR_GRANTED).then(knights_census::default_memory) {
        Some(free) if needed > free => Err(Unsettled::Memory { needed, free }),
        _ => Ok(()),
    }
}

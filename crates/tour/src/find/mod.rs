//! Chooses how to answer a [`Request`]: by theorem, by construction, by search or by counting.

mod blocks;
mod budget;
mod construct;
mod cycle;
mod ends;
mod listed;
mod magic;
mod narrow;
mod search;
mod symmetric;
mod theorems;

use knights_board::{MoveGraph, Square, Watcher};
use knights_census::{Conditions, Error, Place};
use rand::SeedableRng;

use self::budget::Budget;
use self::construct::Construction;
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
        let find = |request: &Request, budget: &mut Budget| match at_a_glance(request) {
            Some(Verdict::Impossible { reason }) => Ok(Verdict::Impossible { reason }),
            _ => Ok(find(request, &mut request.random(), budget)?.map(|it| self.tour(it))),
        };
        let budget = &mut Budget::new(self.effort, watcher);
        ends::for_each_choice(self, budget, find).unwrap_or_else(Verdict::from)
    }

    /// [`Request::find`] without the tour, which takes no time where a theorem applies.
    pub fn exists(&self, watcher: &dyn Watcher) -> Verdict<()> {
        let exists = |request: &Request, budget: &mut Budget| match at_a_glance(request) {
            Some(verdict) => Ok(verdict),
            None => exists(request, &mut request.random(), budget),
        };
        let (unseeded, budget) =
            (Request { seed: None, ..self.clone() }, &mut Budget::new(self.effort, watcher));
        ends::for_each_choice(&unseeded, budget, exists).unwrap_or_else(Verdict::from)
    }

    fn random(&self) -> Random {
        Random::seed_from_u64(self.seed.unwrap_or(0))
    }
}

/// What can be said without the graph of moves.
fn at_a_glance(request: &Request) -> Option<Verdict<()>> {
    let impossible = |reason| Verdict::Impossible { reason };
    (request.contradiction().map(impossible))
        .or_else(|| theorems::decide(request))
        .or_else(|| request.question.magic_obstacle().map(impossible))
}

fn exists(
    request: &Request,
    random: &mut Random,
    budget: &mut Budget,
) -> Result<Verdict<()>, Unsettled> {
    if let Some(construction) = Construction::new(request)
        && construction.shrunk().build(Vec::new(), random, budget)?.is_some()
    {
        let reason = "one can be built by joining tours of small blocks".to_owned();
        return Ok(Verdict::Found { tour: (), reason });
    }
    Ok(search_any(request, random, budget)?.map(drop))
}

fn find(
    request: &Request,
    random: &mut Random,
    budget: &mut Budget,
) -> Result<Verdict<Vec<Square>>, Unsettled> {
    let Some(construction) = Construction::new(request) else {
        return search_any(request, random, budget);
    };
    let size = request.question.place.square_count();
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

fn search_any(
    request: &Request,
    random: &mut Random,
    budget: &mut Budget,
) -> Result<Verdict<Vec<Square>>, Unsettled> {
    search_bytes(&request.question.place).map_or(Ok(()), check_memory)?;
    let tours = match request.with_prefix_required().graph(budget.watcher) {
        Ok(tours) => tours,
        Err(Error::Stopped) => return Err(Unsettled::Stopped),
        Err(Error::Board(too_large)) => return Err(Unsettled::TooLargeToSearch(too_large)),
        Err(contradiction) => return Ok(Verdict::Impossible { reason: contradiction.to_string() }),
    };
    if let Some(reason) = tours.obstacle() {
        return Ok(Verdict::Impossible { reason });
    }
    budget.pause(tours.graph.vertex_count())?;
    let Conditions { clues, magic, symmetries, .. } = request.conditions();
    match (&symmetries[..], magic) {
        _ if !clues.is_empty() => listed::search(request, &tours, random, budget),
        (_, true) => {
            // The search for magic would be slow to see that there is no tour of any kind.
            let any = Request { seed: None, ..request.clone().magic(false) };
            match search_any(&any, random, budget)? {
                Verdict::Found { .. } => magic::search(request, &tours, random, budget),
                none => Ok(none),
            }
        }
        (&[motion], _) => symmetric::search(request, &tours, motion, random, budget),
        ([_, _, ..], _) => listed::search(request, &tours, random, budget),
        _ if narrow::applies(request) => narrow::search_or_count(request, &tours, random, budget),
        _ => search::search(request, &tours, random, budget),
    }
}

/// About what a search needs; `None` for a board that has too many squares in any case.
fn search_bytes(place: &Place) -> Option<u64> {
    let squares = place.square_count();
    let (vertices, moves) = match place {
        Place::Board(..) if squares > MoveGraph::MAX_SQUARES => return None,
        Place::Board(board, piece) => {
            let directions = board.moves_by_direction(piece, Square::new(0)).count();
            let moves = squares.saturating_mul(directions.min(squares)) / 2;
            (squares, moves.min(MoveGraph::MAX_MOVES))
        }
        Place::Graph(graph) if graph.directed => (2 * squares, graph.edges.len() + squares),
        Place::Graph(graph) => (squares, graph.edges.len()),
    };
    Some(SEARCH_BYTES_PER_SQUARE * vertices as u64 + SEARCH_BYTES_PER_MOVE * moves as u64)
}

fn check_memory(needed: u64) -> Result<(), Unsettled> {
    match (needed > BYTES_TAKEN_FOR_GRANTED).then(knights_census::default_memory) {
        Some(free) if needed > free => Err(Unsettled::Memory { needed, free }),
        _ => Ok(()),
    }
}

//! Chooses how to answer a [`Request`]: by theorem, by construction, by search or by counting.

mod blocks;
mod budget;
mod construct;
mod cycle;
mod magic;
mod narrow;
mod search;
mod symmetric;
mod theorems;

use knights_board::{MoveGraph, Square, Watcher};
use rand::SeedableRng;

use self::budget::{Budget, Halt};
use self::construct::Construction;
pub(crate) use self::symmetric::rotation;
use crate::{Request, Verdict};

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

pub(crate) fn find(request: &Request, watcher: &dyn Watcher) -> Verdict<Vec<Square>> {
    match at_a_glance(request) {
        Some(Verdict::Impossible { reason }) => Verdict::Impossible { reason },
        _ => Finder::new(request, watcher).find().unwrap_or_else(Verdict::from),
    }
}

pub(crate) fn exists(request: &Request, watcher: &dyn Watcher) -> Verdict<()> {
    at_a_glance(request).unwrap_or_else(|| {
        let request = Request { seed: None, ..request.clone() };
        Finder::new(&request, watcher).exists().unwrap_or_else(Verdict::from)
    })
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

    fn exists(&mut self) -> Result<Verdict<()>, Halt> {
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

    fn find(&mut self) -> Result<Verdict<Vec<Square>>, Halt> {
        let Finder { request, random, budget } = self;
        let Some(construction) = Construction::new(request) else {
            return search_any(request, random, budget);
        };
        let size = request.board.square_count();
        if search::wants_shuffle(request) {
            let steps = SHUFFLING_STEPS_PER_SQUARE * size as u64;
            if let Some(verdict) = budget.within(steps, |b| search_any(request, random, b))? {
                return Ok(verdict);
            }
        }
        if size > Request::MAX_SQUARES {
            let reason = format!("tours are built of up to {} squares", Request::MAX_SQUARES);
            return Ok(Verdict::Unknown { reason });
        }
        if let Some(reason) = memory_shortage(BUILT_BYTES_PER_SQUARE * size as u64) {
            return Ok(Verdict::Unknown { reason });
        }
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
) -> Result<Verdict<Vec<Square>>, Halt> {
    if let Some(reason) = search_bytes(request).and_then(memory_shortage) {
        return Ok(Verdict::Unknown { reason });
    }
    let tours = match request.question().graph() {
        Ok(tours) => tours,
        Err(too_large) => return Ok(Verdict::Unknown { reason: too_large.to_string() }),
    };
    if let Some(reason) = tours.obstacle() {
        return Ok(Verdict::Impossible { reason });
    }
    if request.magic {
        // The search for magic would be slow to see that there is no tour of any kind.
        let any = Request { magic: false, seed: None, ..request.clone() };
        return match search_any(&any, random, budget)? {
            Verdict::Found { .. } => magic::search(request, &tours, random, budget),
            none => Ok(none),
        };
    }
    match request.symmetry {
        Some(turn) => symmetric::search(request, &tours, turn, random, budget),
        None if narrow::applies(request) => {
            narrow::search_or_count(request, &tours, random, budget)
        }
        None => search::search(request, &tours, random, budget),
    }
}

/// About what a search needs; `None` for a board that has too many squares in any case.
fn search_bytes(request: &Request) -> Option<u64> {
    let Request { board, piece, .. } = request;
    let squares = Some(board.square_count()).filter(|&count| count <= MoveGraph::MAX_SQUARES)?;
    let directions = board.moves_by_direction(piece, Square::new(0)).count();
    let moves = (squares.saturating_mul(directions.min(squares)) / 2).min(MoveGraph::MAX_MOVES);
    Some(SEARCH_BYTES_PER_SQUARE * squares as u64 + SEARCH_BYTES_PER_MOVE * moves as u64)
}

fn memory_shortage(bytes: u64) -> Option<String> {
    let free = (bytes > BYTES_TAKEN_FOR_GRANTED).then(knights_census::default_memory)?;
    let (needed, spare) = (bytes.div_ceil(1 << 20), free >> 20);
    (bytes > free)
        .then(|| format!("this needs about {needed} MiB of memory, and {spare} MiB are free"))
}

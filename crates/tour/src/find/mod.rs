//! Chooses how to answer a [`Request`]: by theorem, by construction, by search or by counting.

mod blocks;
mod budget;
mod construct;
mod cycle;
mod magic;
mod search;
mod symmetric;
mod theorems;

use knights_board::{Square, Watcher};
use rand::SeedableRng;

use self::budget::{Budget, Halt};
use self::construct::Construction;
pub(crate) use self::symmetric::rotation;
use crate::{Request, Verdict};

/// A generator whose output is the same on every platform.
pub(crate) type Random = rand_chacha::ChaCha8Rng;

/// How long a search for a shuffled tour may take before a constructed one will do.
const SHUFFLING_STEPS_PER_SQUARE: u64 = 2000;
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
        let mut tour = Vec::new();
        if tour.try_reserve_exact(size).is_err() {
            let reason = format!("there is no memory for a tour of {size} squares");
            return Ok(Verdict::Unknown { reason });
        }
        match construction.build(tour, random, budget)? {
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
        None => search::search(request, &tours, random, budget),
    }
}

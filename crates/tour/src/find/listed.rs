//! The first tour of the census's list, which prunes by every condition. It starts afresh with other
//! ties now and then, since a wrong early step can hold it up for ever.

use knights_board::{Square, Stopped};
use knights_census::{TourGraph, TourList};
use rand::Rng;

use super::budget::Budget;
use super::{Random, search};
use crate::{Request, Unsettled, Verdict};

pub(super) fn search(
    request: &Request,
    tours: &TourGraph,
    random: &mut Random,
    budget: &mut Budget,
) -> Result<Verdict<Vec<Square>>, Unsettled> {
    let mut list = TourList::new(tours.clone()).map_err(Unsettled::Refused)?;
    let mut steps = TourList::NODES_A_PAUSE;
    loop {
        list.break_ties(|_| random.random());
        let first = |budget: &mut Budget| {
            let (watcher, mut outcome) = (budget.watcher, Ok(None));
            let end = list.run(watcher, &mut |tour| {
                outcome = match tour {
                    Some(tour) => Ok(request.oriented(tours, &tours.vertices_of(tour))),
                    None => budget.spend(TourList::NODES_A_PAUSE as usize).map(|()| None),
                };
                if outcome == Ok(None) { Ok(()) } else { Err(Stopped) }
            });
            if end.is_err() && outcome == Ok(None) { Err(Unsettled::Stopped) } else { outcome }
        };
        match budget.within(steps, first)? {
            Some(Some(tour)) => {
                return Ok(Verdict::Found { tour, reason: search::FOUND.to_owned() });
            }
            Some(None) => return Ok(Verdict::Impossible { reason: search::EXHAUSTED.to_owned() }),
            None => steps = steps.saturating_add(steps / 2),
        }
    }
}

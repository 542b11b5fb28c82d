//! On a narrow board the counting engines settle in linear time what a search may never finish.

use knights_board::{Square, Watcher};
use knights_census::{Error, Options, TourGraph, sample};

use super::budget::Budget;
use super::{Random, search};
use crate::{Request, Unsettled, Verdict};

/// Across wider boards than this, even planning a count is a waste.
const MAX_CROSS_SECTION: usize = 16;
const FIRST_TURN_STEPS: u64 = 2_000_000;
const FIRST_TURN_STEPS_PER_SQUARE: u64 = 1000;
const STEPS_PER_SECOND: f64 = 3e6;

pub(super) fn applies(request: &Request) -> bool {
    let board = &request.question.board;
    let longest = board.rows().max(board.columns()).max(board.layers());
    request.is_countable() && board.cell_count() / longest as usize <= MAX_CROSS_SECTION
}

/// Searches until the search has cost as much as a count is predicted to, and then counts.
pub(super) fn search_or_count(
    request: &Request,
    tours: &TourGraph,
    random: &mut Random,
    budget: &mut Budget,
) -> Result<Verdict<Vec<Square>>, Unsettled> {
    let search = |budget: &mut Budget| search::search(request, tours, random, budget);
    let count = |seconds, watcher: &dyn Watcher| count(request, seconds, watcher);
    take_turns(tours.graph.vertex_count(), budget, search, count)
}

/// `count` gives `None` if it would take more than its seconds, or more memory than there is.
pub(super) fn take_turns<T>(
    vertices: usize,
    budget: &mut Budget,
    mut search: impl FnMut(&mut Budget) -> Result<T, Unsettled>,
    count: impl Fn(f64, &dyn Watcher) -> Result<Option<T>, Unsettled>,
) -> Result<T, Unsettled> {
    let mut steps = FIRST_TURN_STEPS + FIRST_TURN_STEPS_PER_SQUARE * vertices as u64;
    loop {
        if let Some(verdict) = budget.within(steps, &mut search)? {
            return Ok(verdict);
        }
        if let Some(verdict) = count(steps as f64 / STEPS_PER_SECOND, budget.watcher)? {
            return Ok(verdict);
        }
        steps = steps.saturating_mul(4);
    }
}

fn count(
    request: &Request,
    seconds: f64,
    watcher: &dyn Watcher,
) -> Result<Option<Verdict<Vec<Square>>>, Unsettled> {
    let question = request.with_prefix_required();
    let draw =
        |options: &Options| sample(&question, 1, request.seed.unwrap_or(0), options, watcher);
    draw_one(seconds, draw, |tour| request.oriented(tour))
}

/// The verdict that a sample of one tour gives, unless it is refused within these seconds.
pub(super) fn draw_one<T>(
    seconds: f64,
    draw: impl FnOnce(&Options) -> Result<Vec<T>, Error>,
    oriented: impl FnOnce(T) -> Option<T>,
) -> Result<Option<Verdict<T>>, Unsettled> {
    let mut options = Options::default();
    options.max_cpu_seconds = Some(seconds);
    Ok(match draw(&options).map(|mut tours| tours.pop()) {
        Ok(Some(tour)) => oriented(tour).map(|tour| Verdict::Found {
            tour,
            reason: "one was drawn from a count of all such tours".to_owned(),
        }),
        Ok(None) => Some(Verdict::Impossible { reason: "an exact count finds none".to_owned() }),
        Err(Error::Stopped) => return Err(Unsettled::Stopped),
        Err(_) => None,
    })
}

#[cfg(test)]
mod tests {
    use knights_board::{Board, Piece, Unwatched};

    use super::*;
    use crate::{Attempt, verify};

    #[test]
    fn counting_and_searching_agree_on_openings() {
        let (board, knight) = ("3x10".parse::<Board>().unwrap(), Piece::knight());
        let mut verdicts = Vec::new();
        for first in board.squares().step_by(3) {
            for second in board.moves(&knight, first) {
                let request = Request::new(&board, &knight).closed(true).prefix(&[first, second]);
                let counted = count(&request, 10.0, &Unwatched).unwrap().unwrap();
                assert_eq!(counted.name(), request.exists(&Unwatched).name(), "{request:?}");
                verdicts.push(counted.name());
                if let Some(tour) = counted.into_tour() {
                    assert!(tour.starts_with(&[first, second]));
                    assert!(verify(&Attempt::from(&request.tour(tour))).tour().is_some());
                }
            }
        }
        assert!(verdicts.contains(&"found") && verdicts.contains(&"impossible"));
    }
}

//! On a narrow board the counting engines settle in linear time what a search may never finish.

use knights_board::{Square, Watcher};
use knights_census::{Census, Error, Options, Question, TourGraph};

use super::budget::Budget;
use super::{Random, search};
use crate::{Request, Unsettled, Verdict};

/// Across wider boards than this, even planning a count is a waste.
const MAX_CROSS_SECTION: usize = 16;
/// On larger graphs, planning a count would take the time of the search.
const MOST_COUNTED_VERTICES: usize = 1000;
const FIRST_TURN_STEPS: u64 = 2_000_000;
const FIRST_TURN_STEPS_PER_SQUARE: u64 = 1000;
const STEPS_PER_SECOND: f64 = 3e6;

pub(super) fn applies(request: &Request) -> bool {
    let Question { place, conditions, .. } = &request.question;
    let is_narrow = match place.as_board() {
        Some((board, _)) => {
            let longest = board.rows().max(board.columns()).max(board.layers());
            board.cell_count() / longest as usize <= MAX_CROSS_SECTION
        }
        None => place.square_count() << u8::from(place.has_arcs()) <= MOST_COUNTED_VERTICES,
    };
    conditions.are_plain() && is_narrow
}

/// Searches until the search has cost as much as a count is predicted to, and then counts.
pub(super) fn search_or_count(
    request: &Request,
    tours: &TourGraph,
    random: &mut Random,
    budget: &mut Budget,
) -> Result<Verdict<Vec<Square>>, Unsettled> {
    let vertices = tours.graph.vertex_count() as u64;
    let mut steps = FIRST_TURN_STEPS + FIRST_TURN_STEPS_PER_SQUARE * vertices;
    loop {
        let search = |budget: &mut Budget| search::search(request, tours, random, budget);
        if let Some(verdict) = budget.within(steps, search)? {
            return Ok(verdict);
        }
        let seconds = steps as f64 / STEPS_PER_SECOND;
        if let Some(verdict) = count(request, tours, seconds, budget.watcher)? {
            return Ok(verdict);
        }
        steps = steps.saturating_mul(4);
    }
}

/// The verdict that a sample of one tour gives, unless it is refused within these seconds.
fn count(
    request: &Request,
    tours: &TourGraph,
    seconds: f64,
    watcher: &dyn Watcher,
) -> Result<Option<Verdict<Vec<Square>>>, Unsettled> {
    let mut options = Options::default();
    options.max_cpu_seconds = Some(seconds);
    let seed = request.seed.unwrap_or(0);
    let drawn = Census::new(&options, watcher).sample(tours.question(), 1, seed);
    Ok(match drawn.map(|mut tours| tours.pop()) {
        Ok(Some(tour)) => request.oriented(tours, &tours.vertices_of(&tour)).map(|tour| {
            let reason = "one was drawn from a count of all such tours".to_owned();
            Verdict::Found { tour, reason }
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
                let tours = request.with_prefix_required().graph(&Unwatched).unwrap();
                let counted = count(&request, &tours, 10.0, &Unwatched).unwrap().unwrap();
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

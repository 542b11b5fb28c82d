//! Runs the two searches by turns. The guided one wins on open boards, where positions are countless
//! but the bound is close; the breadth-first one on crowded boards, where it is the other way round.

use knights_board::Watcher;

use super::guided::Guided;
use super::layers::{Layers, Meeting, TwoEnds};
use super::metric::Halt;
use super::packed::{Routes, SQUARES_PER_WORD};
use super::region::Region;
use super::{MAX_CELLS, Metric, Unsolved};

/// The breadth-first search runs alone until it has made so many steps, which takes no time.
const HEAD_START: usize = 1 << 17;
/// The guided search's first effort.
const FIRST_EFFORT: usize = 1 << 16;
/// After that it looks at one position for so many steps of the other, which are far cheaper.
const STEPS_PER_LOOK: usize = 64;
/// While both run, the guided search has one part in so many of the memory.
const GUIDED_SHARE: usize = 16;

/// How it is known that nothing is shorter, or that there is no solution.
#[derive(Clone, Debug)]
pub(super) enum Proof {
    Layers(Layers),
    Guided {
        looked_at: usize,
        /// The positions in the search that ruled out every shorter length; 0 if the bound does.
        ruled_out: usize,
    },
}

impl Proof {
    pub(super) fn positions(&self) -> usize {
        match self {
            Proof::Layers(layers) => layers.positions(),
            Proof::Guided { looked_at, .. } => *looked_at,
        }
    }
}

pub(super) enum Outcome {
    Found(Routes, Proof),
    Exhausted(Layers),
}

/// A shortest solution within one region, if there is any.
pub(super) fn shortest(
    region: &Region,
    metric: Metric,
    memory: u64,
    watcher: &dyn Watcher,
) -> Result<Outcome, Unsolved> {
    const MOST_WORDS: usize = MAX_CELLS / SQUARES_PER_WORD;
    let by_turns = match region.squares.len().div_ceil(SQUARES_PER_WORD) {
        1 => by_turns::<1>,
        2 => by_turns::<2>,
        3..=4 => by_turns::<4>,
        5..=8 => by_turns::<8>,
        _ => by_turns::<MOST_WORDS>,
    };
    by_turns(region, metric, usize::try_from(memory).unwrap_or(usize::MAX), watcher)
}

fn by_turns<const WORDS: usize>(
    region: &Region,
    metric: Metric,
    memory: usize,
    watcher: &dyn Watcher,
) -> Result<Outcome, Unsolved> {
    let share = memory / GUIDED_SHARE;
    let mut ends = TwoEnds::<WORDS>::new(region, metric, memory - share);
    let mut guided = Guided::<WORDS>::new(region, metric);
    let found = |routes, guided: &Guided<'_, WORDS>| {
        let Guided { looked_at, ruled_out, .. } = *guided;
        Ok(Outcome::Found(routes, Proof::Guided { looked_at, ruled_out }))
    };
    let mut effort = FIRST_EFFORT;
    let mut next_turn = HEAD_START;
    let mut halt = loop {
        match ends.meeting() {
            Meeting::Met(routes) => {
                return Ok(Outcome::Found(routes, Proof::Layers(ends.layers())));
            }
            Meeting::Never => return Ok(Outcome::Exhausted(ends.layers())),
            Meeting::NotYet => {}
        }
        while ends.steps_after_growing() >= next_turn {
            if let Ok(Some(routes)) = guided.advance(effort, share, watcher) {
                return found(routes, &guided);
            }
            effort = effort.saturating_mul(2);
            next_turn = effort.saturating_mul(2 * STEPS_PER_LOOK);
        }
        if let Err(halt) = ends.grow(watcher) {
            break halt;
        }
    };
    let layers = ends.layers();
    drop(ends);
    // The guided search goes on alone. More effort than bytes would only go over old ground.
    while halt == Halt::OutOfMemory && effort <= memory {
        match guided.advance(effort, memory - 2 * share, watcher) {
            Ok(Some(routes)) => return found(routes, &guided),
            Ok(None) => effort = effort.saturating_mul(4),
            Err(cause) => {
                halt = cause;
                break;
            }
        }
    }
    Err(Unsolved {
        out_of_memory: halt == Halt::OutOfMemory,
        at_least: guided.at_least.max(layers.depth() + 1),
        positions: layers.positions() + guided.looked_at,
    })
}

#[cfg(test)]
mod tests {
    use knights_board::{MoveGraph, Unwatched};
    use rand::SeedableRng;
    use rand::seq::SliceRandom;
    use rand_chacha::ChaCha8Rng;

    use super::super::Arrangement;
    use super::*;

    #[test]
    fn the_guided_search_agrees_with_the_breadth_first_one() {
        let mut random = ChaCha8Rng::seed_from_u64(2);
        let mut past_the_bound = 0;
        let cases =
            [("WWBB........", 4, "knight"), ("WWWBB...", 4, "king"), ("WWBB..", 3, "wazir")];
        for (cells, columns, piece) in cases.into_iter().cycle().take(60) {
            let mut cells: Vec<char> = cells.chars().collect();
            let [start, goal] = [(); 2].map(|()| {
                cells.shuffle(&mut random);
                let rows: Vec<String> = cells.chunks(columns).map(String::from_iter).collect();
                Arrangement::parse(&rows.join("/")).unwrap()
            });
            let moves = MoveGraph::new(start.board(), &piece.parse().unwrap()).unwrap();
            let region = &Region::all(&moves, &start, &goal)[0];
            for metric in [Metric::Moves, Metric::Plays] {
                let Ok(Outcome::Found(wanted, Proof::Layers(_))) =
                    shortest(region, metric, 1 << 22, &Unwatched)
                else {
                    panic!("these are small and can be solved")
                };
                let mut guided = Guided::<1>::new(region, metric);
                past_the_bound += usize::from(guided.at_least < wanted.len());
                let routes = (8..30)
                    .find_map(|power| guided.advance(1 << power, 1 << 22, &Unwatched).unwrap());
                let routes = routes.unwrap();
                assert_eq!(routes.len(), wanted.len(), "{:?} {:?}", start.rows(), goal.rows());
                let mut position = region.start.clone();
                for pair in routes.iter().flat_map(|route| route.windows(2)) {
                    assert!(region.graph.edge_between(pair[0], pair[1]).is_some());
                    assert!(position[pair[0]].is_some() && position[pair[1]].is_none());
                    position.swap(pair[0], pair[1]);
                }
                assert_eq!(position, region.goal);
            }
        }
        assert!(past_the_bound > 20, "{past_the_bound}");
    }
}

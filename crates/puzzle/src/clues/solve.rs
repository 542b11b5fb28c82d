//! Counts a puzzle's solutions.

use knights_board::Watcher;
use knights_tour::Tour;

use super::search::{Query, search};
use super::{Contradiction, Puzzle};

/// The outcome of [`Puzzle::solve`].
#[derive(Clone, Debug)]
pub struct Solutions {
    /// How many were found, up to the limit.
    pub count: u64,
    /// Whether there are more than the limit.
    pub capped: bool,
    /// Whether the watcher ended the search, so that there may be more.
    pub stopped: bool,
    /// The first two found.
    pub examples: Vec<Tour>,
    /// Why there is none, if that is proven.
    pub contradiction: Option<Contradiction>,
    /// The size of the search.
    pub nodes: u64,
}

impl Solutions {
    /// Whether it is proven that there is exactly one.
    pub fn is_unique(&self) -> bool {
        self.count == 1 && !self.capped && !self.stopped
    }
}

impl From<Contradiction> for Solutions {
    fn from(contradiction: Contradiction) -> Solutions {
        let (examples, contradiction) = (Vec::new(), Some(contradiction));
        Solutions { count: 0, capped: false, stopped: false, examples, contradiction, nodes: 0 }
    }
}

impl Puzzle {
    /// Counts the numberings of the board that agree with the clues, up to `limit`.
    pub fn solve(&self, limit: u64, watcher: &dyn Watcher) -> Solutions {
        if let Some(contradiction) = self.evident_contradiction(watcher) {
            return contradiction.into();
        }
        let tally = search(self, Query::up_to(limit.saturating_add(1)), watcher);
        Solutions {
            count: tally.count.min(limit),
            capped: tally.count > limit,
            stopped: tally.cut_short,
            examples: tally.solutions.iter().map(|solution| self.tour(solution)).collect(),
            contradiction: tally.proves_none().then(|| self.conflicting_clues(watcher)),
            nodes: tally.nodes,
        }
    }
}

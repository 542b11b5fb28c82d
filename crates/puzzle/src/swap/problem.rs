//! A start and a goal, solved region by region.

use knights_board::{BoardError, MoveGraph, Piece, Square, Watcher};

use super::region::Region;
use super::search::{self, Outcome, Proof};
use super::{Arrangement, Metric, Side, Unsolved};

/// Why a start and a goal make no puzzle.
#[derive(Debug, thiserror::Error)]
pub enum SwapError {
    /// The boards differ in size.
    #[error("the goal is on a {goal} board and the start on {start}")]
    Size {
        /// The size of the start's board.
        start: String,
        /// The size of the goal's board.
        goal: String,
    },
    /// The boards differ at this square.
    #[error("{0} is a hole in only one of the start and the goal")]
    Hole(String),
    /// The move graph cannot be built.
    #[error(transparent)]
    Board(#[from] BoardError),
}

/// A proven answer.
#[derive(Clone, Debug)]
pub enum SwapAnswer {
    /// A shortest solution.
    Found(Solution),
    /// Why there is none.
    Impossible(String),
}

/// A shortest solution.
#[derive(Clone, Debug)]
pub struct Solution {
    pub(super) metric: Metric,
    steps: Vec<Vec<Square>>,
    /// The length and its proof for each region, in their order.
    pub(super) searches: Vec<(usize, Proof)>,
}

impl Solution {
    /// The number of moves or plays.
    pub fn length(&self) -> usize {
        self.steps.len()
    }

    /// For each move or play, the squares that the knight stands on, from first to last.
    pub fn steps(&self) -> &[Vec<Square>] {
        &self.steps
    }

    /// Every single move, in order.
    pub fn moves(&self) -> impl Iterator<Item = (Square, Square)> {
        self.steps.iter().flat_map(|route| route.windows(2).map(|pair| (pair[0], pair[1])))
    }

    /// How many positions the search looked at.
    pub fn positions(&self) -> usize {
        self.searches.iter().map(|(_, proof)| proof.positions()).sum()
    }
}

/// A start and a goal.
#[derive(Clone, Debug)]
pub struct Swap {
    pub(super) start: Arrangement,
    pub(super) goal: Arrangement,
    piece: Piece,
    pub(crate) regions: Vec<Region>,
}

impl Swap {
    /// The puzzle of reaching `goal` from `start`, with every knight moving as `piece`.
    pub fn new(start: &Arrangement, goal: &Arrangement, piece: &Piece) -> Result<Swap, SwapError> {
        let (board, other) = (start.board(), goal.board());
        if (board.rows(), board.columns()) != (other.rows(), other.columns()) {
            return Err(SwapError::Size { start: board.to_string(), goal: other.to_string() });
        }
        let mut holes = board.holes().iter().chain(other.holes());
        if let Some(&hole) = holes.find(|&&hole| board.contains(hole) != other.contains(hole)) {
            return Err(SwapError::Hole(board.name(hole)));
        }
        let regions = Region::all(&MoveGraph::new(board, piece)?, start, goal);
        Ok(Swap { start: start.clone(), goal: goal.clone(), piece: piece.clone(), regions })
    }

    /// Where the knights start.
    pub fn start(&self) -> &Arrangement {
        &self.start
    }

    /// Where they must end.
    pub fn goal(&self) -> &Arrangement {
        &self.goal
    }

    /// How they move.
    pub fn piece(&self) -> &Piece {
        &self.piece
    }

    /// Finds a shortest solution or proves that there is none, holding at most `memory` bytes.
    pub fn solve(
        &self,
        metric: Metric,
        memory: u64,
        watcher: &dyn Watcher,
    ) -> Result<SwapAnswer, Unsolved> {
        if let Some(reason) = self.obstacle() {
            return Ok(SwapAnswer::Impossible(reason));
        }
        // Knights in different regions never meet, so the regions' shortest lengths add up.
        let mut solution = Solution { metric, steps: Vec::new(), searches: Vec::new() };
        for region in &self.regions {
            let outcome =
                search::shortest(region, metric, memory, watcher).map_err(|unsettled| {
                    Unsolved { at_least: solution.length() + unsettled.at_least, ..unsettled }
                })?;
            let (steps, proof) = match outcome {
                Outcome::Found(steps, proof) => (steps, proof),
                Outcome::Exhausted(layers) => {
                    return Ok(SwapAnswer::Impossible(layers.exhaustion()));
                }
            };
            solution.searches.push((steps.len(), proof));
            let on_board = |route: Vec<usize>| route.iter().map(|&at| region.squares[at]).collect();
            solution.steps.extend(steps.into_iter().map(on_board));
        }
        Ok(SwapAnswer::Found(solution))
    }

    /// A reason against any solution that needs no search.
    fn obstacle(&self) -> Option<String> {
        let counts = |of: &Arrangement| [Side::White, Side::Black].map(|side| of.count(side));
        let (start, goal) = (counts(&self.start), counts(&self.goal));
        if start != goal {
            return Some(format!(
                "the start has {} white and {} black, and the goal has {} white and {} black",
                start[0], start[1], goal[0], goal[1]
            ));
        }
        self.regions.iter().find_map(|region| region.obstacle(self.start.board()))
    }
}

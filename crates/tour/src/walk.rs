//! Warnsdorff's rule as an answer to a request, with its reasoning at each step.

use knights_board::words::grouped;
use knights_board::{MoveGraph, Square, Watcher};

use crate::{Request, Tour, Unsettled, Verdict, Warnsdorff};

/// After a failure of the rule, how hard to look for a proof that it never had a chance.
const PROOF_STEPS: u64 = 1_000_000;

/// As far as Warnsdorff's rule got.
#[derive(Clone, Debug)]
pub struct Walk {
    request: Request,
    rule: Warnsdorff,
    path: Tour,
}

/// What the rule saw on one square of a [`Walk`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Choice {
    /// Where the piece stood.
    pub square: Square,
    /// The unvisited squares a move away, each with its exits.
    pub candidates: Vec<(Square, usize)>,
    /// The one that it took; `None` at the end.
    pub chosen: Option<Square>,
}

impl Walk {
    /// Follows the rule from the request's first square, or else from a1. Its seed breaks ties.
    pub fn new(request: &Request, watcher: &dyn Watcher) -> Result<Walk, Unsettled> {
        let needs_board = || Unsettled::RuleFailed("needs a board".to_owned());
        let (board, piece) = request.question.place.as_board().ok_or_else(needs_board)?;
        let from = request.conditions().from.first().copied();
        let check = || watcher.check().map_err(|_| Unsettled::Stopped);
        let rule = Warnsdorff { moves: MoveGraph::new_checking(board, piece, check)? };
        let from = from.or(board.parse_square("a1").ok()).or(board.squares().next());
        let squares = from.map_or(Vec::new(), |from| rule.walk(from, request.seed));
        Ok(Walk { request: request.clone(), rule, path: request.tour(squares) })
    }

    /// The squares visited, which may not be all.
    pub fn path(&self) -> &Tour {
        &self.path
    }

    /// Whether ties went to a random candidate, and not to the first.
    pub fn has_random_ties(&self) -> bool {
        self.request.seed.is_some()
    }

    /// The choice on each square of the path.
    pub fn choices(&self) -> impl Iterator<Item = Choice> {
        let squares = self.path.squares();
        self.rule.candidates(squares).enumerate().map(|(step, candidates)| Choice {
            square: squares[step],
            candidates,
            chosen: squares.get(step + 1).copied(),
        })
    }

    /// The walk, if it meets the request; otherwise a proof, if one is near, that no tour does.
    pub fn verdict(&self, watcher: &dyn Watcher) -> Verdict {
        let (question, squares) = (&self.request.question, self.path.squares());
        let name = question.place.name(squares[squares.len() - 1]);
        let size = question.place.square_count();
        let miss = if squares.len() < size {
            let length = grouped(squares.len());
            format!("got stuck on {name} after {length} of {} squares", grouped(size))
        } else if question.is_closed() && !question.closing_test()(squares) {
            format!("ended on {name}, which does not lead back to the start")
        } else if !self.meets_request(watcher) {
            format!("ended on {name}")
        } else {
            let reason = "Warnsdorff's rule led through every square".to_owned();
            return Verdict::Found { tour: self.path.clone(), reason };
        };
        match self.request.clone().effort(PROOF_STEPS).exists(watcher) {
            Verdict::Impossible { reason } => Verdict::Impossible { reason },
            _ => Unsettled::RuleFailed(miss).into(),
        }
    }

    fn meets_request(&self, watcher: &dyn Watcher) -> bool {
        let (request, squares) = (&self.request, self.path.squares());
        // A second graph of a large board takes seconds.
        if request.is_plain() {
            return request.question.last().is_none_or(|last| squares.ends_with(&[last]));
        }
        let tours = request.with_prefix_required().graph(watcher);
        squares.starts_with(&request.prefix)
            && tours.is_ok_and(|tours| tours.admits(&tours.vertices_of(squares)))
    }
}

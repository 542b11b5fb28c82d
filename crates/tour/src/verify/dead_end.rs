//! The reasons why an attempt cannot be finished that anybody can see on the board.

use knights_board::words::listed;
use knights_board::{MoveGraph, Square};

use super::Report;

impl Report {
    /// Whether the legal steps stop short of a tour, on a square with no move left.
    pub fn is_stuck(&self) -> bool {
        let (board, path) = (self.legal_part.board(), self.legal_part.squares());
        let Some(&last) = path.last().filter(|_| path.len() < board.square_count()) else {
            return false;
        };
        board.moves(self.legal_part.piece(), last).iter().all(|next| path.contains(next))
    }

    /// The plainest reason, if there is a plain one.
    pub(super) fn dead_end(&self) -> Option<String> {
        let (board, path) = (self.legal_part.board(), self.legal_part.squares());
        let name = |square| self.naming.name(board, square);
        let (&first, &last) = path.first().zip(path.last())?;
        if self.is_stuck() {
            return Some(format!("no move from {} leads to an unvisited square", name(last)));
        }
        // The look takes a pass over the board, which the watcher cannot interrupt.
        if board.cell_count() > MoveGraph::MAX_SQUARES / 16 {
            return None;
        }
        let mut is_free = vec![true; board.cell_count()];
        path.iter().for_each(|square| is_free[square.index()] = false);
        let moves = |square| board.moves(self.legal_part.piece(), square).into_iter();
        let free = || board.squares().filter(|square| is_free[square.index()]);

        let mut is_unreached = is_free.clone();
        let mut waiting = vec![last];
        while let Some(square) = waiting.pop() {
            waiting.extend(
                moves(square).filter(|next| std::mem::take(&mut is_unreached[next.index()])),
            );
        }
        if let Some(lost) = free().find(|square| is_unreached[square.index()]) {
            return Some(format!("{} is cut off, and can no longer be reached", name(lost)));
        }
        if self.must_close && free().next().is_some() && !moves(first).any(|at| is_free[at.index()])
        {
            return Some(format!("no unvisited square leads back to {}", name(first)));
        }
        let is_usable =
            |&at: &Square| is_free[at.index()] || at == last || (self.must_close && at == first);
        let traps: Vec<Square> =
            free().filter(|&at| moves(at).filter(is_usable).count() < 2).take(2).collect();
        let names = listed(traps.iter().map(|&trap| name(trap)), "and");
        match traps[..] {
            [_, _] => Some(format!(
                "{names} each have a way in but none out, and only one square can be last"
            )),
            [trap] if self.must_close || self.route.to.is_some_and(|to| to != trap) => {
                Some(format!("{names} has a way in but none out"))
            }
            _ => None,
        }
    }
}

//! What is known about the knight on whole rectangles and boxes, whatever their size.

use knights_board::{Board, Square, Wrap};

use crate::{Request, Verdict};

/// The rows and columns of a whole flat board, or of a box with a side of 1, whose squares are
/// numbered in the same way.
pub(super) fn flat_sides(board: &Board) -> Option<[u32; 2]> {
    match [board.layers(), board.rows(), board.columns()] {
        [1, rows, columns] | [rows, 1, columns] | [rows, columns, 1] => Some([rows, columns]),
        _ => None,
    }
    .filter(|_| board.holes().is_empty())
}

/// A verdict, if one is known. Finding a tour is left to the caller.
pub(super) fn decide(request: &Request) -> Option<Verdict<()>> {
    let (board, piece) = request.question.place.as_board()?;
    if !piece.is_knight() || !board.holes().is_empty() || board.wrap() != Wrap::None {
        return None;
    }
    let mut sides = [board.rows(), board.columns(), board.layers()];
    sides.sort_unstable();
    let obstacle =
        size_obstacle(sides, request.question.is_closed()).or_else(|| end_obstacle(request));
    if let Some(reason) = obstacle {
        return Some(Verdict::Impossible { reason });
    }
    let ends = request.prefix.len() + usize::from(request.question.last().is_some());
    let cycles = size_obstacle(sides, true).is_none();
    let reason = match sides {
        _ if !request.is_plain() || ends == 2 => return None,
        [1, ..] if !request.question.is_closed() && ends == 0 => {
            "every rectangle has an open tour except 1xn with n > 1, 2xn, 3x3, 3x5, 3x6 and 4x4 \
             (Cull and De Curtins, and the small cases)"
        }
        _ if !cycles => return None,
        [1, ..] => {
            "a rectangle has a closed tour unless both sides are odd, the shorter is 1, 2 or 4, \
             or it is 3x4, 3x6 or 3x8 (Schwenk's theorem)"
        }
        _ => {
            "a box has a closed tour unless all sides are odd, two are 2, or it is 2x3x3 \
             (DeMaio and Mathew's theorem)"
        }
    };
    let anywhere = if ends > 0 { ", and a closed tour can be begun anywhere" } else { "" };
    Some(Verdict::Found { tour: (), reason: format!("{reason}{anywhere}") })
}

fn size_obstacle(sorted_sides: [u32; 3], closed: bool) -> Option<String> {
    let reason = match sorted_sides {
        [1, 1, 1] if closed => "a closed tour needs at least 3 squares",
        [1, 1, 1] => return None,
        [1, 1, _] | [1, 2, 2] | [2, 2, 2] => "the knight has no move on this board",
        [1, 2, _] | [2, 2, _] => {
            "on a board only 2 wide every move goes two squares along it, so the knight never \
             reaches the squares between"
        }
        [1, 3, 3] | [3, 3, 3] => "no move reaches the centre",
        sides if closed && sides.iter().all(|side| side % 2 == 1) => {
            "every move changes colour, so a closed tour has an even number of squares, and this \
             board has an odd number"
        }
        [1, 3, 4] | [1, 4, _] if closed => {
            "on a board 4 wide the two outer lines hold half the squares and no move joins two of \
             them, so a closed tour would be on them at every other step, and so on one colour, \
             but they have both"
        }
        [1, 3, 6 | 8] if closed => {
            "this board is too small for a closed tour (an exception in Schwenk's theorem)"
        }
        [2, 3, 3] => "no move reaches the centre of either 3x3 face",
        [1, 3, 5 | 6] | [1, 4, 4] => {
            "this board is too small for a tour, as trying every path shows"
        }
        _ => return None,
    };
    Some(reason.to_owned())
}

fn end_obstacle(request: &Request) -> Option<String> {
    let board = request.question.board();
    let both = request.question.first().zip(request.question.last());
    let names = |(from, to)| format!("{} and {}", board.name(from), board.name(to));
    if request.question.is_closed() {
        let apart =
            both.filter(|&(from, to)| !board.is_move(request.question.piece(), to, from))?;
        return Some(format!(
            "a closed tour ends a move from its start, and {} are no move apart",
            names(apart)
        ));
    }
    let ends = || request.question.first().into_iter().chain(request.question.last());
    if board.square_count() % 2 == 1 {
        let light = board.name(ends().find(|&end| !board.is_dark(end))?);
        return Some(format!(
            "every move changes colour and the corners' colour has one square more, so both ends \
             have that colour, and {light} does not"
        ));
    }
    if let Some(alike) = both.filter(|&(from, to)| board.is_dark(from) == board.is_dark(to)) {
        return Some(format!(
            "every move changes colour and the number of squares is even, so the ends have unlike \
             colours, and {} do not",
            names(alike)
        ));
    }
    let [rows, columns] = flat_sides(board)?;
    let is_inner = |end: &Square| {
        let (row, column) = (end.index() / columns as usize, end.index() % columns as usize);
        rows == 4 && matches!(row, 1 | 2) || columns == 4 && matches!(column, 1 | 2)
    };
    let inner = board.name(ends().find(is_inner)?);
    Some(format!(
        "on a board 4 wide the two outer lines hold half the squares, of both colours, and no \
         move joins two of them, so a tour has both ends there, and {inner} is on an inner line"
    ))
}

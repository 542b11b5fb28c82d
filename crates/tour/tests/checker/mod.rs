//! A check of found tours that shares no code with the finder or with the board's moves.

use knights_board::{Board, Square, Unwatched, Wrap};
use knights_tour::{Request, Tour, Verdict};

/// Enough for every case in these tests; a search that needs more has regressed.
pub(crate) const EFFORT: u64 = 10_000_000;

fn is_leap(tour: &Tour, from: Square, to: Square) -> bool {
    let board = tour.board();
    let (a, b) = (board.position(from), board.position(to));
    let ways = |a: u32, b: u32, side: u32, wraps: bool| {
        let direct = a.abs_diff(b);
        move |leap: u32| match wraps {
            true => leap % side == direct || (leap + direct).is_multiple_of(side),
            false => leap == direct,
        }
    };
    let row = ways(a.row, b.row, board.rows(), board.wrap() == Wrap::Torus);
    let column = ways(a.column, b.column, board.columns(), board.wrap() != Wrap::None);
    let layer = a.layer.abs_diff(b.layer);
    tour.piece().leaps().iter().flat_map(|&(p, q)| [(p, q), (q, p)]).any(|(p, q)| {
        layer == 0 && row(p) && column(q)
            || layer == p && (row(q) && column(0) || row(0) && column(q))
    })
}

#[track_caller]
fn assert_legal(tour: &Tour) {
    let (board, squares) = (tour.board(), tour.squares());
    let mut seen = vec![false; board.cell_count()];
    board.holes().iter().for_each(|hole| seen[hole.index()] = true);
    assert!(squares.iter().all(|at| !std::mem::replace(&mut seen[at.index()], true)), "{board}");
    assert!(seen.iter().all(|&seen| seen), "{board}: a square is left out");
    assert!(squares.windows(2).all(|two| is_leap(tour, two[0], two[1])), "{board}: no move");
    assert!(!tour.is_closed() || is_leap(tour, squares[squares.len() - 1], squares[0]), "{board}");
}

/// The checked tour, or `None` if it is impossible. `find` and `exists` must agree, and know.
#[track_caller]
pub(crate) fn settle(request: Request) -> Option<Tour> {
    let request = request.effort(EFFORT);
    let verdict = request.find(&Unwatched);
    assert!(!matches!(verdict, Verdict::Unknown { .. }), "{request:?}");
    assert_eq!(verdict.name(), request.exists(&Unwatched).name(), "{request:?}");
    verdict.into_tour().inspect(assert_legal)
}

pub(crate) fn board(size: &str) -> Board {
    size.parse().unwrap()
}

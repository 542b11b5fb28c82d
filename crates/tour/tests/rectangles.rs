//! The knight on whole rectangles: theorems, construction and their agreement.

mod checker;

use checker::{board, settle};
use knights_board::{Board, Piece, Square, Unwatched};
use knights_tour::{Request, Tour};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

fn rectangles(up_to: u32) -> impl Iterator<Item = Board> {
    (1..=up_to).flat_map(move |m| (1..=up_to).map(move |n| Board::rectangle(m, n).unwrap()))
}

fn knight(board: &Board) -> Request {
    Request::new(board, &Piece::knight())
}

#[track_caller]
fn between(board: &Board, closed: bool, from: Option<Square>, to: Option<Square>) -> Option<Tour> {
    let request = from.into_iter().fold(knight(board).closed(closed), Request::from);
    settle(to.into_iter().fold(request, Request::to)).inspect(|tour| {
        assert_eq!(tour.is_closed(), closed);
        assert!(from.is_none_or(|from| tour.squares()[0] == from), "{board} from {from:?}");
        assert!(to.is_none_or(|to| tour.squares().last() == Some(&to)), "{board} to {to:?}");
    })
}

fn barred_starts(board: &Board) -> Vec<String> {
    let barred = board.squares().filter(|&from| between(board, false, Some(from), None).is_none());
    barred.map(|square| board.name(square)).collect()
}

/// What colours and the rule for boards 4 wide allow; the truth on all but the smallest boards.
fn may_start(board: &Board, square: Square) -> bool {
    let at = board.position(square);
    let inner = |side, along| side == 4 && (along == 1 || along == 2);
    (board.square_count().is_multiple_of(2) || (at.row + at.column).is_multiple_of(2))
        && !inner(board.rows(), at.row)
        && !inner(board.columns(), at.column)
}

fn every_start_works(board: &Board) {
    let sides = (board.rows().min(board.columns()), board.rows().max(board.columns()));
    let [open, closed] = [false, true].map(|closed| between(board, closed, None, None).is_some());
    for from in board.squares() {
        assert_eq!(between(board, true, Some(from), None).is_some(), closed);
        let found = between(board, false, Some(from), None).is_some();
        if ![(3, 7), (3, 8)].contains(&sides) {
            assert_eq!(found, open && may_start(board, from), "{board} {}", board.name(from));
        }
    }
}

#[test]
fn find_agrees_with_the_theorems_up_to_30x30() {
    for board in rectangles(30) {
        let (m, n) = (board.rows().min(board.columns()), board.rows().max(board.columns()));
        let no_closed = m * n % 2 == 1 || matches!((m, n), (1 | 2 | 4, _) | (3, 4 | 6 | 8));
        let no_open = matches!((m, n), (1, 2..) | (2, _) | (3, 3 | 5 | 6) | (4, 4));
        assert_eq!(between(&board, true, None, None).is_none(), no_closed, "{board}");
        assert_eq!(between(&board, false, None, None).is_none(), no_open, "{board}");
    }
}

#[test]
fn every_start_up_to_12x12() {
    rectangles(12).for_each(|board| every_start_works(&board));
}

#[test]
#[ignore = "minutes: every start on boards that have every shape of core"]
fn every_start_up_to_24x24_and_on_strips() {
    let strips = (3..=6).flat_map(|m| (25..=60).map(move |n| Board::rectangle(m, n).unwrap()));
    rectangles(24).chain(strips).for_each(|board| every_start_works(&board));
}

#[test]
fn starts_that_are_barred_for_deeper_reasons() {
    let barred = barred_starts(&board("3x7"));
    assert!(barred.len() == 11 && barred.contains(&"d2".to_owned()), "{barred:?}");
    assert_eq!(barred_starts(&board("3x8")), ["c2", "f2"]);
    for (size, starts) in [("6x6", 36), ("5x6", 30), ("4x6", 12)] {
        assert_eq!(board(size).square_count() - barred_starts(&board(size)).len(), starts);
    }
}

#[test]
fn sizes_and_ends_up_to_200x200() {
    let mut random = ChaCha8Rng::seed_from_u64(6);
    for case in 0..240 {
        let short = [3, 4, 5, random.random_range(6..=200)][case % 4];
        let long = random.random_range(13..=200);
        let (rows, columns) = if random.random() { (short, long) } else { (long, short) };
        let board = Board::rectangle(rows, columns).unwrap();
        let [from, to] = [(); 2].map(|()| Square::new(random.random_range(0..rows * columns)));
        assert_eq!(between(&board, false, Some(from), None).is_some(), may_start(&board, from));
        assert_eq!(between(&board, false, None, Some(to)).is_some(), may_start(&board, to));
        let cycles = between(&board, true, None, Some(to)).is_some();
        assert_eq!(cycles, short != 4 && rows * columns % 2 == 0, "{board}");
        let paths = between(&board, false, Some(from), Some(to)).is_some();
        let closing =
            between(&board, true, Some(from), Some(board.moves(&Piece::knight(), from)[0]));
        if short > 5 {
            let unlike = board.is_dark(from) != board.is_dark(to);
            let odd_fit = from != to && may_start(&board, from) && may_start(&board, to);
            assert_eq!(paths, if cycles { unlike } else { odd_fit }, "{board}");
            assert_eq!(closing.is_some(), cycles, "{board}");
        }
    }
}

#[test]
fn boards_that_defeat_heuristic_solvers() {
    let fifty = board("50x50");
    assert!(between(&fifty, true, Some(fifty.parse_square("a30").unwrap()), None).is_some());
    assert!(between(&fifty, true, Some(Square::new(30 * 50 + 1)), None).is_some());
    for size in ["41x41", "52x52", "59x59", "1000x1000", "3x100001", "100000x4", "1x30x40"] {
        assert!(between(&board(size), false, None, None).is_some(), "{size}");
    }
}

#[test]
fn exists_needs_few_steps_on_the_largest_boards() {
    let huge = board("65535x65535");
    let [from, to] = ["c3", "bbb40000"].map(|name| huge.parse_square(name).unwrap());
    let request = knight(&huge).from(from).to(to).effort(200_000);
    assert_eq!(request.exists(&Unwatched).name(), "found");
    assert_eq!(request.find(&Unwatched).reason(), "tours are built of up to 400000000 squares");
}

#[test]
fn a_seed_fixes_the_tour_and_other_seeds_change_it() {
    for size in ["8x8", "3x60", "4x60", "100x100"] {
        let tour = |seed| settle(knight(&board(size)).seed(seed)).unwrap();
        assert_eq!(tour(1), tour(1), "{size}");
        assert_ne!(tour(1), tour(2), "{size}");
    }
}

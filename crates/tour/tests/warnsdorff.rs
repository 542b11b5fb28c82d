//! Warnsdorff's rule, against the rule as it is worked by hand.

use std::collections::HashSet;

use knights_board::{Board, Piece, Square, Unwatched, Wrap};
use knights_tour::{ExperimentError, Warnsdorff};

/// The rule, with `moves` giving the squares in their tie-break order.
fn by_hand(
    board: &Board,
    piece: &Piece,
    from: Square,
    moves: impl Fn(Square) -> Vec<Square>,
) -> Vec<Square> {
    let mut path = vec![from];
    loop {
        let is_new = |square: &Square| !path.contains(square);
        let exits =
            |&square: &Square| board.moves(piece, square).into_iter().filter(is_new).count();
        match moves(path[path.len() - 1]).into_iter().filter(is_new).min_by_key(exits) {
            Some(next) => path.push(next),
            None => return path,
        }
    }
}

#[test]
fn marateck_s_figures() {
    let rule = Warnsdorff::new(&"8x8".parse().unwrap(), &Piece::knight()).unwrap();
    let result = rule.experiment(&Unwatched).unwrap();
    assert_eq!((result.runs, result.failures, result.failing_orders), (2_580_480, 78_832, 32_944));
}

#[test]
fn the_experiment_agrees_with_one_run_at_a_time() {
    let digits = |code: usize| [code % 4, code / 4 % 4, code / 16 % 4, code / 64];
    let orders: Vec<_> = (0..256).map(digits).filter(|o| (0..4).all(|d| o.contains(&d))).collect();
    let wazir: Piece = "wazir".parse().unwrap();
    for (size, wrap) in [("5x6", Wrap::None), ("5x5", Wrap::None), ("5x2", Wrap::Cylinder)] {
        let board = size.parse::<Board>().unwrap().with_wrap(wrap);
        let (mut failing, mut by_start) = (HashSet::<&[usize; 4]>::new(), Vec::new());
        for from in board.squares() {
            let fails = |order: &&[usize; 4]| {
                let moves = |square| {
                    let landings: Vec<_> = board.moves_by_direction(&wazir, square).collect();
                    order.iter().filter_map(|&direction| landings[direction]).collect()
                };
                by_hand(&board, &wazir, from, moves).len() < board.square_count()
            };
            let failed: Vec<_> = orders.iter().filter(fails).collect();
            by_start.push((from, failed.len() as u64));
            failing.extend(failed);
        }
        let result = Warnsdorff::new(&board, &wazir).unwrap().experiment(&Unwatched).unwrap();
        assert_eq!(result.failures_by_start, by_start, "{size}");
        assert_eq!((result.orders, result.failing_orders), (24, failing.len() as u64), "{size}");
    }
}

#[test]
fn a_walk_takes_the_first_candidate_with_the_fewest_exits() {
    let (board, knight) = ("6x7".parse::<Board>().unwrap(), Piece::knight());
    let rule = Warnsdorff::new(&board, &knight).unwrap();
    for from in board.squares() {
        let path = rule.walk(from, None);
        assert_eq!(path, by_hand(&board, &knight, from, |square| board.moves(&knight, square)));
        let choices = rule.candidates(&path).filter_map(|all| all.into_iter().min_by_key(|c| c.1));
        assert!(choices.map(|(square, _)| square).eq(path[1..].iter().copied()));
    }
}

#[test]
fn too_many_orders_are_refused() {
    let rule = Warnsdorff::new(&"4x4x4".parse().unwrap(), &Piece::knight()).unwrap();
    assert_eq!(rule.experiment(&Unwatched), Err(ExperimentError::TooManyDirections(24)));
}

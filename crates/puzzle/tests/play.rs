//! A game's moves and counts, against a plain search.

use knights_board::{Board, Piece, Square, Unwatched};
use knights_census::{BigUint, Census, Options};
use knights_puzzle::play::{Game, GameError, Stage};
use knights_tour::Tour;

fn game(board: &Board, path: &[Square], closed: bool) -> Game {
    Game::new(Tour::new(board.clone(), Piece::knight(), path.to_vec(), closed), &[]).unwrap()
}

fn ways_to_finish(board: &Board, path: &[Square], closed: bool) -> u32 {
    let knight = Piece::knight();
    if path.len() == board.square_count() {
        return u32::from(!closed || board.could_close(&knight, path));
    }
    let free = board.moves(&knight, path[path.len() - 1]).into_iter();
    free.filter(|next| !path.contains(next))
        .map(|next| ways_to_finish(board, &[path, &[next]].concat(), closed))
        .sum()
}

#[test]
fn the_tours_behind_each_move_are_those_that_a_search_finds() {
    let options = Options::default();
    let census = Census::new(&options, &Unwatched);
    let ring = "3x3".parse::<Board>().unwrap().with_holes([Square::new(4)]).unwrap();
    let boards = [("3x4", false), ("4x5", false), ("3x10", true)];
    let boards = boards.map(|(size, closed)| (size.parse().unwrap(), closed));
    for (board, closed) in boards.into_iter().chain([(ring, true)]) {
        // The plain search is too slow for the first moves of the longest board.
        let unchecked = board.square_count().saturating_sub(22);
        let mut path = Vec::new();
        while game(&board, &path, closed).stage() == Stage::Playing {
            let now = game(&board, &path, closed);
            let counts = now.tours_left(&census);
            assert_eq!(counts.len(), now.moves().len());
            for (next, count) in counts.iter().filter(|_| path.len() >= unchecked) {
                let expected = ways_to_finish(&board, &[&path[..], &[*next]].concat(), closed);
                assert_eq!(*count, BigUint::from(expected), "{board} {path:?} {next:?}");
            }
            path.push(counts.iter().max_by_key(|(_, count)| count).unwrap().0);
        }
        assert_eq!(game(&board, &path, closed).stage(), Stage::Finished, "{board}");
    }
}

#[test]
fn a_game_knows_where_it_left_the_rule_of_fewest_exits() {
    let board: Board = "8x8".parse().unwrap();
    // From b3, a5 and c1 have 3 exits, and d4 has 7.
    for (path, by_the_rule) in [("", 0), ("a1", 1), ("a1 b3 a5", 3), ("a1 b3 d4 c2", 2)] {
        let path: Vec<_> =
            path.split_whitespace().map(|it| board.parse_square(it).unwrap()).collect();
        assert_eq!(game(&board, &path, false).steps_by_the_rule(), by_the_rule);
    }
}

#[test]
fn a_waypoint_is_no_move_before_its_turn_and_nothing_is_counted_until_then() {
    let board: Board = "5x5".parse().unwrap();
    let squares = |names: &str| -> Vec<Square> {
        names.split(' ').map(|name| board.parse_square(name).unwrap()).collect()
    };
    let play = |path| {
        let so_far = Tour::new(board.clone(), Piece::knight(), squares(path), false);
        Game::new(so_far, &squares("a1 e5 b3"))
    };
    let opening = play("a1").unwrap();
    assert_eq!(opening.moves(), [(squares("c2")[0], 5)]);
    assert_eq!(opening.tours_left(&Census::new(&Options::default(), &Unwatched)), []);
    for broken in ["a1 b3", "c2", "a1 a2", "a1 c2 a1"] {
        assert!(matches!(play(broken), Err(GameError::Fault(_))), "{broken}");
    }
}

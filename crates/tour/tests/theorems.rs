//! The three existence theorems, and the search, against the counting engines.

mod checker;

use checker::{board, settle};
use knights_board::{Board, Piece, Square, Unwatched};
use knights_census::{Census, Engine, Error, Kind, Options, Question};
use knights_tour::Request;

/// Whether the engines count any tour; `None` if they are predicted to need more than `seconds`.
fn counted(question: &Question, engine: Engine, seconds: f64) -> Option<bool> {
    let mut options = Options::default();
    (options.engine, options.max_cpu_seconds) = (engine, Some(seconds));
    match Census::new(&options, &Unwatched).count(question) {
        Err(Error::Refused(_)) => None,
        report => Some(report.unwrap().count != 0u8.into()),
    }
}

/// Compares `exists` with the count for each length until the engines give up, and gives the
/// longest that they reached.
fn agrees_along(sides: [u32; 2], kind: Kind, longest: u32, seconds: f64) -> u32 {
    let reached = |&length: &u32| {
        let board = Board::cuboid(sides[1], length, sides[0]).unwrap();
        let mut question = Question::new(board.clone(), Piece::knight());
        question.conditions.kind = kind;
        let Some(any) = counted(&question, Engine::Auto, seconds) else { return false };
        let request = Request::new(&board, &Piece::knight()).closed(kind == Kind::Closed);
        assert_eq!(settle(request).is_some(), any, "{board} {kind:?}");
        true
    };
    (sides[1]..=longest).take_while(reached).last().unwrap_or(0)
}

#[test]
fn the_theorems_agree_with_the_counts_past_every_exception() {
    let closed = [(1, 1, 4), (1, 2, 5), (1, 3, 12), (1, 4, 6), (1, 5, 6), (2, 2, 4), (2, 3, 4)];
    let open = [(1, 1, 4), (1, 2, 5), (1, 3, 8), (1, 4, 5), (1, 5, 5)];
    for (kind, sizes) in [(Kind::Closed, &closed[..]), (Kind::Open, &open[..])] {
        for &(layers, rows, longest) in sizes {
            assert_eq!(agrees_along([layers, rows], kind, longest, 10.0), longest);
        }
    }
}

#[test]
#[ignore = "many minutes: every size up to 20 long that the engines count in two seconds"]
fn the_theorems_agree_with_every_count_in_reach() {
    for sides in (1..=8).map(|rows| [1, rows]).chain([[2, 2], [2, 3], [2, 4], [3, 3], [3, 4]]) {
        let reached = [Kind::Closed, Kind::Open].map(|kind| agrees_along(sides, kind, 20, 2.0));
        assert!(sides[0] * sides[1] > 6 || reached[0] >= 6, "{sides:?} reached {reached:?}");
    }
}

#[test]
fn every_pair_of_ends_agrees_with_the_count() {
    for board in ["3x4", "3x7", "3x8"].map(board) {
        let pairs = board.squares().flat_map(|from| board.squares().map(move |to| (from, to)));
        for (from, to) in pairs.filter(|(from, to): &(Square, Square)| from <= to) {
            let mut question = Question::new(board.clone(), Piece::knight());
            (question.conditions.from, question.conditions.to) = (vec![from], vec![to]);
            let found = settle(Request::new(&board, &Piece::knight()).from(from).to(to)).is_some();
            assert_eq!(
                Some(found),
                counted(&question, Engine::Dfs, 10.0),
                "{board} {from:?} {to:?}"
            );
        }
    }
}

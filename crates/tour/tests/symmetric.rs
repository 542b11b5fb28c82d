//! A request made from a question finds a tour exactly where the question's count is not 0.

use std::collections::HashSet;

use knights_board::{Board, Motion, Square, Unwatched};
use knights_census::{Census, Direction, Kind, Options, Question};
use knights_tour::{Request, Tour};

fn moves(tour: &Tour, image: impl Fn(Square) -> Square) -> HashSet<[Square; 2]> {
    let squares = tour.squares();
    let closing = tour.is_closed().then(|| [squares[squares.len() - 1], squares[0]]);
    let moves = squares.windows(2).map(|pair| [pair[0], pair[1]]).chain(closing);
    moves.map(|ends| ends.map(&image)).collect()
}

fn check(question: &Question, motion: Motion) -> bool {
    let count = Census::new(&Options::default(), &Unwatched).count(question).unwrap().count;
    let verdict = Request::from_question(question.clone()).find(&Unwatched);
    let expected = if count == 0u32.into() { "impossible" } else { "found" };
    assert_eq!(verdict.name(), expected, "{question:?}");
    let Some(tour) = verdict.into_tour() else { return false };
    let symmetry = question.board().symmetry(motion).unwrap();
    let image = moves(&tour, |square| symmetry.apply(question.board(), square));
    let forwards = moves(&tour, |square| square);
    let backwards = forwards.iter().map(|&[a, b]| [b, a]).collect();
    let (kept, reversed) = (image == forwards, image == backwards);
    let fits = match question.conditions.direction {
        None => kept || reversed,
        Some(direction) => [reversed, kept][usize::from(direction == Direction::Kept)],
    };
    assert!(fits && tour.is_closed() == question.is_closed(), "{tour:?} for {question:?}");
    true
}

#[test]
fn a_symmetric_question_gives_a_symmetric_tour() {
    let knight = ["3x4", "3x7", "3x10", "5x5", "5x6", "6x6"].map(|size| (size, "knight"));
    let others = [("2x3", "king"), ("3x3", "king"), ("3x4", "king"), ("4x4", "wazir")];
    let mut found = HashSet::new();
    for (size, piece) in knight.into_iter().chain(others) {
        let board: Board = size.parse().unwrap();
        for kind in [Kind::Closed, Kind::Open, Kind::StrictlyOpen] {
            for motion in Motion::ALL {
                for direction in [None, Some(Direction::Kept), Some(Direction::Reversed)] {
                    for from in [None, Some(Square::new(1))] {
                        let mut question = Question::new(board.clone(), piece.parse().unwrap());
                        (question.conditions.kind, question.conditions.from) =
                            (kind, Vec::from_iter(from));
                        (question.conditions.symmetries, question.conditions.direction) =
                            (vec![motion], direction);
                        found.extend(check(&question, motion).then_some((kind, motion)));
                    }
                }
            }
        }
    }
    // No open tour has quarter-turn symmetry.
    assert_eq!(found.len(), 10);
}

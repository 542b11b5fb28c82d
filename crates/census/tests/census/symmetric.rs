//! Symmetric tours, directed classes and the prefixes of a strip, against the brute force.

use std::collections::BTreeSet;

use knights_board::{Board, Motion, Square, Symmetry, Unwatched};
use knights_census::{Census, Direction, Engine, Kind, Question};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use crate::{brute_force, by, counted, random_question};

/// A symmetry's image of a directed tour; a closed one from the same square as the tour.
fn image(question: &Question, symmetry: &Symmetry, tour: &[Square], reversed: bool) -> Vec<Square> {
    let mut image = Vec::from_iter(tour.iter().map(|&at| symmetry.apply(question.board(), at)));
    if reversed {
        image.reverse();
    }
    let start = image.iter().position(|&square| square == tour[0]).unwrap();
    image.rotate_left(if question.is_closed() { start } else { 0 });
    image
}

#[test]
fn symmetric_tours_are_those_that_equal_their_image() {
    let mut random = ChaCha8Rng::seed_from_u64(13);
    let mut positive = 0;
    for round in 0..240 {
        let mut question = random_question(&mut random);
        let tours = brute_force::tours(&question);
        let motion = Motion::ALL[round % 4];
        let symmetry = question.board().symmetry(motion);
        for direction in [None, Some(Direction::Kept), Some(Direction::Reversed)] {
            (question.conditions.symmetries, question.conditions.direction) =
                (vec![motion], direction);
            let ways = [(false, Direction::Kept), (true, Direction::Reversed)];
            let is_fixed = |tour: &&Vec<Square>| {
                let mut ways = ways.iter().filter(|(_, way)| direction.is_none_or(|it| it == *way));
                symmetry
                    .is_some_and(|it| ways.any(|way| image(&question, &it, tour, way.0) == **tour))
            };
            let fixed = Vec::from_iter(tours.iter().filter(is_fixed).cloned());
            let expected = brute_force::count(&question, &fixed);
            positive += usize::from(expected > 0);
            let engine = [Engine::Dfs, Engine::Frontier, Engine::Plain][round % 3];
            assert_eq!(counted(&question, &by(engine)).count, expected.into(), "{question:?}");
        }
    }
    assert!(positive > 30, "{positive}");
}

#[test]
fn directed_classes_are_the_orbits_of_directed_tours() {
    let mut random = ChaCha8Rng::seed_from_u64(14);
    let mut merged = 0;
    for _ in 0..150 {
        let mut question = random_question(&mut random);
        (question.distinct, question.directed) = (true, Some(true));
        let mut left = BTreeSet::from_iter(brute_force::tours(&question));
        let all = left.len();
        let ends = Vec::from_iter(question.first().into_iter().chain(question.last()));
        let mut group = brute_force::group(&question);
        if !question.is_closed() || ends.len() == 2 {
            group.retain(|it| ends.iter().all(|&end| it.apply(question.board(), end) == end));
        }
        let mut classes = 0usize;
        while let Some(tour) = left.pop_first() {
            classes += 1;
            for symmetry in &group {
                let mut image = image(&question, symmetry, &tour, false);
                if let (true, None, Some(to)) =
                    (question.is_closed(), question.first(), question.last())
                {
                    let last = image.iter().position(|&square| square == to).unwrap();
                    image.rotate_left(last + 1);
                }
                left.remove(&image);
            }
        }
        merged += usize::from(classes < all);
        assert_eq!(counted(&question, &by(Engine::Dfs)).count, classes.into(), "{question:?}");
    }
    assert!(merged > 15, "{merged}");
}

#[test]
fn one_sweep_gives_every_prefix_of_a_strip() {
    for (piece, rows, most) in
        [("knight", 3, 22), ("knight", 4, 19), ("wazir", 3, 14), ("king", 2, 9)]
    {
        for kind in [Kind::Closed, Kind::Open, Kind::StrictlyOpen] {
            let question = |cells| {
                let board = Board::strip_prefix(rows, cells).unwrap();
                let mut question = Question::new(board, piece.parse().unwrap());
                question.conditions.kind = kind;
                question
            };
            let questions = Vec::from_iter((1..=most).map(question));
            let options = by(Engine::Frontier);
            let receipt = Census::new(&options, &Unwatched).table(&questions, &mut |at, count| {
                let question = &questions[at];
                let expected = brute_force::count(question, &brute_force::tours(question));
                assert_eq!(*count, expected.into(), "{question:?}");
                Ok(())
            });
            assert!(receipt.unwrap().plan.iter().any(|job| job.contains("one sweep")));
        }
    }
}

//! A table's rows are the counts of its boards.

use knights_board::{Board, Square, Unwatched};
use knights_census::{BigUint, Census, Engine, Kind, Options, Place, Question, Receipt};
use num_bigint::BigInt;
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::{by, constrain, counted, knight};

fn tabled(questions: &[Question], options: &Options) -> (Vec<BigUint>, Receipt) {
    let mut rows = Vec::new();
    let receipt = Census::new(options, &Unwatched).table(questions, &mut |index, count| {
        assert_eq!(index, rows.len());
        rows.push(count.clone());
        Ok(())
    });
    (rows, receipt.unwrap_or_else(|error| panic!("{error}: {questions:?}")))
}

fn lengthened(question: &Question, columns: u32) -> Question {
    let (board, mut longer) =
        (Board::rectangle(question.board().rows(), columns).unwrap(), question.clone());
    let image = |square: Square| board.square_at(question.board().position(square)).unwrap();
    longer.conditions = question.conditions.map(|&at| image(at), |ends| ends.map(image));
    longer.place = Place::Board(board, question.piece().clone());
    longer
}

#[test]
fn one_sweep_agrees_with_a_search_of_each_length() {
    let mut swept = 0;
    for seed in 0..80 {
        let random = &mut ChaCha8Rng::seed_from_u64(seed);
        let &(piece, room) = [("knight", 30), ("wazir", 24), ("king", 14)].choose(random).unwrap();
        let rows = random.random_range(if piece == "knight" { 3..=4 } else { 1..=3 });
        let shortest = random.random_range(1..=3);
        let mut first =
            Question::new(Board::rectangle(rows, shortest).unwrap(), piece.parse().unwrap());
        first.conditions.kind =
            *[Kind::Open, Kind::StrictlyOpen, Kind::Closed].choose(random).unwrap();
        constrain(&mut first, random);
        let lengths = (shortest..=room / rows).step_by(random.random_range(1..=2));
        let questions: Vec<_> = lengths.map(|columns| lengthened(&first, columns)).collect();
        let mut options = by(Engine::Auto);
        options.check = random.random_ratio(1, 4);
        let (rows, receipt) = tabled(&questions, &options);
        let searched = questions.iter().map(|question| counted(question, &by(Engine::Dfs)).count);
        assert_eq!(rows, searched.collect::<Vec<_>>(), "seed {seed}: {first:?}");
        swept += usize::from(receipt.plan.iter().any(|job| job.contains("one sweep")));
    }
    assert!(swept > 40, "only {swept} tables came from one sweep");
}

/// Knuth and Elkies's recurrence, OEIS A070030.
#[test]
fn closed_tours_of_three_rows_obey_their_recurrence() {
    const COEFFICIENTS: [i32; 21] = [
        6, 64, -200, -1000, 3016, 3488, -24256, 23776, 104168, -203408, -184704, 443392, 14336,
        -151296, 145920, -263424, 317440, 36864, -966656, 573440, 131072,
    ];
    let questions: Vec<_> =
        (1..=300).map(|n| knight(&format!("3x{}", 2 * n), Kind::Closed)).collect();
    let (rows, _) = tabled(&questions, &by(Engine::Auto));
    assert_eq!(rows[299], counted(&questions[299], &by(Engine::Auto)).count);
    let rows: Vec<BigInt> = rows.into_iter().map(BigInt::from).collect();
    assert_eq!(rows[4], 16.into());
    for at in 22..rows.len() {
        let terms = rows[..at].iter().rev().zip(COEFFICIENTS).map(|(count, times)| count * times);
        assert_eq!(rows[at], terms.sum(), "3x{}", 2 * at + 2);
    }
}

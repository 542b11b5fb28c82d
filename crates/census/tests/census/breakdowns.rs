//! Counts by move, ends and start, and residues, against listed tours.

use std::collections::BTreeMap;

use knights_board::{Square, Unwatched};
use knights_census::{BigUint, Breakdown, Census, Engine, Kind, Question, Shard, TourList};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::{by, counted, knight, random_question};

type ByPair = BTreeMap<[Square; 2], BigUint>;

fn listed(question: &Question, directed: bool) -> Vec<Vec<Square>> {
    let mut tours = Vec::new();
    if counted(question, &by(Engine::Dfs)).count.bits() > 0 {
        let mut keep = |tour: Option<&[Square]>| {
            tours.extend(tour.map(<[Square]>::to_vec));
            Ok(())
        };
        let mut question = question.clone();
        question.directed = Some(directed);
        TourList::new(question.graph(&Unwatched).unwrap())
            .unwrap()
            .run(&Unwatched, &mut keep)
            .unwrap();
    }
    tours
}

fn tally(pairs: impl Iterator<Item = [Square; 2]>) -> ByPair {
    let mut counts = ByPair::new();
    pairs.for_each(|[a, b]| *counts.entry([a.min(b), a.max(b)]).or_default() += 1u8);
    counts
}

fn expected(question: &Question, breakdown: Breakdown) -> ByPair {
    if breakdown == Breakdown::Ends {
        let tours = listed(question, false).into_iter().filter(|tour| tour.len() > 1);
        return tally(tours.map(|tour| [tour[0], tour[tour.len() - 1]]));
    }
    let moves = |tour: Vec<Square>| {
        let len = tour.len() - usize::from(!question.is_closed());
        (0..len).map(move |at| [tour[at], tour[(at + 1) % tour.len()]])
    };
    tally(listed(question, question.is_directed()).into_iter().flat_map(moves))
}

#[test]
fn every_engine_breaks_a_count_down_as_the_listed_tours_do() {
    let mut random = ChaCha8Rng::seed_from_u64(13);
    let mut with_tours = 0;
    for round in 0..150 {
        let mut question = random_question(&mut random);
        question.by_start = random.random();
        let whole = counted(&question, &by(Engine::Dfs));
        let by_ends = !question.is_closed() && random.random();
        let breakdown = if by_ends { Breakdown::Ends } else { Breakdown::Moves };
        let expected = expected(&question, breakdown);
        with_tours += usize::from(!expected.is_empty());
        question.breakdown = Some(breakdown);
        let other = [Engine::Dfs, Engine::Plain].get(round % 6).copied();
        for engine in [Engine::Frontier].into_iter().chain(other) {
            let report = counted(&question, &by(engine));
            let used = report.pairs.unwrap().into_iter().filter(|(_, count)| count.bits() > 0);
            let found = used.map(|([a, b], count)| ([a.min(b), a.max(b)], count));
            assert_eq!(ByPair::from_iter(found), expected, "{engine} {question:?}");
            assert_eq!(report.count, whole.count, "{engine} {question:?}");
            assert!(!question.by_start || report.by_start == whole.by_start, "{question:?}");
        }
    }
    assert!(with_tours > 35, "{with_tours}");
}

#[test]
fn one_pass_gives_the_starts_that_a_count_for_each_class_gives() {
    let options = by(Engine::Frontier);
    let census = Census::new(&options, &Unwatched);
    for (board, kind) in [("3x20", Kind::StrictlyOpen), ("4x9", Kind::Open)] {
        let mut question = knight(board, kind);
        question.by_start = true;
        let in_one_pass = census.count(&question).unwrap();
        assert!(in_one_pass.receipt.plan[0].starts_with("open tours by end"));
        let shard = census.count_shard(&question, Shard::new(0, 1).unwrap()).unwrap();
        assert!(shard.contains("open tours from"));
        assert_eq!(
            census.merge(&[(String::new(), shard)], None).unwrap().by_start,
            in_one_pass.by_start
        );
    }
}

#[test]
fn residues_are_those_of_the_exact_count() {
    let mut random = ChaCha8Rng::seed_from_u64(14);
    let long = [Kind::Open, Kind::StrictlyOpen, Kind::Closed].map(|kind| knight("3x60", kind));
    let small = Vec::from_iter((0..30).map(|_| random_question(&mut random)));
    for (round, mut question) in long.into_iter().chain(small).enumerate() {
        question.distinct = round % 5 == 4;
        let exact = counted(&question, &by(Engine::Auto)).count;
        for modulus in [7, 1 << 31] {
            question.modulus = Some(modulus);
            let mut options = by(Engine::Frontier);
            options.check = true;
            assert_eq!(counted(&question, &options).count, &exact % modulus, "{question:?}");
        }
    }
}

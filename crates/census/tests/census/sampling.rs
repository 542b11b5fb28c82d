//! Samples are tours of the kind asked for, and uniform.

use std::collections::{BTreeSet, HashMap};

use knights_board::{Square, Unwatched};
use knights_census::{Census, Engine, Kind, Question};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use crate::{brute_force, by, counted, knight, random_question};

fn drawn(question: &Question, how_many: usize, seed: u64, engine: Engine) -> Vec<Vec<Square>> {
    Census::new(&by(engine), &Unwatched)
        .sample(question, how_many, seed)
        .unwrap_or_else(|error| panic!("{error}: {question:?}"))
}

/// Pearson's statistic must lie within four standard deviations of its mean, on either side: draws
/// that are too even are not independent.
fn assert_uniform(question: &Question, tours: usize, engine: Engine) {
    const EACH: usize = 10;
    let mut seen: HashMap<Vec<Square>, f64> = HashMap::new();
    for tour in drawn(question, EACH * tours, 1, engine) {
        *seen.entry(tour).or_default() += 1.0;
    }
    assert!(seen.len() <= tours, "{} different tours of {tours}", seen.len());
    let (each, freedom) = (EACH as f64, tours as f64 - 1.0);
    let missed = (tours - seen.len()) as f64 * each;
    let statistic = missed + seen.values().map(|times| (times - each).powi(2) / each).sum::<f64>();
    let deviations = (statistic - freedom) / (2.0 * freedom).sqrt();
    assert!(deviations.abs() < 4.0, "{engine}: {statistic} with {freedom} degrees of freedom");
}

#[test]
fn closed_6x6_tours_are_equally_likely() {
    assert_uniform(&knight("6x6", Kind::Closed), 9862, Engine::Frontier);
}

#[test]
fn open_5x5_tours_are_equally_likely() {
    assert_uniform(&knight("5x5", Kind::Open), 1728, Engine::Frontier);
    assert_uniform(&knight("5x5", Kind::Open), 1728, Engine::Dfs);
}

#[test]
fn rejecting_tours_that_could_close_leaves_the_rest_equally_likely() {
    let mut question = Question::new("4x4".parse().unwrap(), "wazir".parse().unwrap());
    question.conditions.kind = Kind::StrictlyOpen;
    assert_uniform(&question, brute_force::tours(&question).len(), Engine::Frontier);
}

#[test]
fn conditions_that_a_sweep_cannot_see_leave_the_rest_equally_likely() {
    let mut question = Question::new("4x4".parse().unwrap(), "wazir".parse().unwrap());
    question.conditions.from = [0, 1, 5].map(Square::new).into();
    question.conditions.via = [3, 12].map(Square::new).into();
    for distinct in [false, true] {
        question.distinct = distinct;
        let tours = counted(&question, &by(Engine::Auto)).count.try_into().unwrap();
        assert_uniform(&question, tours, Engine::Frontier);
        assert_uniform(&question, tours, Engine::Dfs);
    }
}

#[test]
fn samples_keep_to_the_question() {
    for seed in 0..50 {
        let question = random_question(&mut ChaCha8Rng::seed_from_u64(seed));
        let tours = brute_force::tours(&question);
        let expected = brute_force::count(&question, &tours);
        let tours: BTreeSet<_> = tours.into_iter().collect();
        for engine in [Engine::Dfs, Engine::Frontier] {
            let samples = drawn(&question, 200, seed, engine);
            assert_eq!(samples.len(), if expected == 0 { 0 } else { 200 }, "seed {seed}, {engine}");
            let samples: BTreeSet<_> = samples.into_iter().collect();
            assert!(samples.is_subset(&tours), "seed {seed}, {engine}");
            assert!(samples.len() == expected || expected > 12, "seed {seed}, {engine}");
        }
    }
}

#[test]
fn the_seed_alone_decides_the_samples() {
    let question = knight("6x6", Kind::Closed);
    let on = |threads, seed| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| drawn(&question, 50, seed, Engine::Auto))
    };
    assert_eq!(on(1, 7), on(3, 7));
    assert_ne!(on(1, 7), on(1, 8));
}

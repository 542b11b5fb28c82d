//! `knights estimate`

use knights_tests::{assert_refused, knights};
use serde_json::Value;

#[track_caller]
fn estimate(options: &str) -> Value {
    let run = knights(&format!("estimate --format json {options}"));
    assert_eq!(run.code, 0, "{options}: {}", run.stderr);
    run.json()
}

fn figures(result: &Value) -> [f64; 3] {
    ["low", "estimate", "high"].map(|field| result[field].as_f64().unwrap())
}

#[test]
fn the_chessboard_is_within_three_percent() {
    for (kind, truth) in [("--closed", 13_267_364_410_532.0), ("--open", 19_591_828_170_979_904.0)]
    {
        let [low, middle, high] = figures(&estimate(&format!("8x8 {kind} --samples 100000")));
        assert!(low < middle && middle < high && (middle / truth - 1.0).abs() < 0.03, "{middle}");
    }
}

#[test]
fn every_convention_matches_the_number_of_tours_listed() {
    for options in [
        "5x5",
        "5x5 --undirected",
        "5x5 --from a1 --undirected",
        "5x5 --to c3",
        "5x5 --from a1 --to e5",
        "5x5 --require c3-d5 --forbid a3-b1",
        "3x10 --strictly-open",
        "3x10 --closed",
        "3x10 --closed --directed --from b2",
        "3x10 --closed --directed --from a1 --to b3",
        "3x4 --piece king --closed",
        "3x4 --wrap torus --closed",
        "2x2x3 --piece wazir",
        "1x1",
        "1x2 --piece wazir --strictly-open",
    ] {
        let listed = knights(&format!("list --format moves {options}")).stdout.lines().count();
        let [_, middle, _] = figures(&estimate(&format!("{options} --samples 30000")));
        assert!((middle / listed as f64 - 1.0).abs() < 0.08, "{options}: {middle} for {listed}");
    }
}

/// How many of `seeds` intervals hold the truth.
fn covered(options: &str, truth: f64, seeds: u64) -> usize {
    let covers = |seed: &u64| {
        let [low, _, high] = figures(&estimate(&format!("{options} --seed {seed}")));
        (low..=high).contains(&truth)
    };
    (0..seeds).filter(covers).count()
}

#[test]
fn the_interval_covers_the_truth_about_as_often_as_it_says() {
    let hits = covered("6x6 --samples 1500", 6_637_920.0, 200);
    assert!((181..=197).contains(&hits), "{hits} of 200");
}

#[test]
#[ignore = "takes minutes"]
fn the_interval_covers_the_truth_on_larger_boards() {
    for (options, truth) in [
        ("8x8 --closed", 13_267_364_410_532.0),
        ("8x8", 19_591_828_170_979_904.0),
        ("8x12 --closed", 1_105_420_672_289_849_239_070_962.0),
    ] {
        let hits = covered(&format!("{options} --samples 20000"), truth, 400);
        assert!((366..=392).contains(&hits), "{options}: {hits} of 400");
    }
}

#[test]
fn a_seed_and_a_number_of_samples_repeat_a_timed_run_on_other_threads() {
    let timed = estimate("7x7 --seconds 0.2 --seed 5 --threads 3");
    let again =
        |seed| estimate(&format!("7x7 --samples {} --seed {seed} --threads 1", timed["samples"]));
    assert_eq!(figures(&again(5)), figures(&timed));
    assert_ne!(figures(&again(6)), figures(&timed));
}

#[test]
fn counts_past_the_range_of_floats_keep_their_logarithm() {
    let options = "16x16 --piece 0,1+1,1+1,2+0,2+2,2+1,3+2,3+0,3+3,3+1,4+2,4+3,4+0,4+1,5+2,5+0,5+3,5+4,5 \
                   --closed --samples 400";
    let result = estimate(options);
    let log = result["log10_estimate"].as_f64().unwrap();
    assert!(result["estimate"].is_null() && (309.0..400.0).contains(&log), "{result}");
    assert!(
        knights(&format!("estimate {options}")).stdout.contains(&format!("e{}\n", log.floor()))
    );
}

#[test]
fn a_proven_zero_is_an_answer_and_an_unproven_one_is_not() {
    let zero = estimate("7x7 --closed");
    assert_eq!(figures(&zero), [0.0; 3]);
    assert!(zero["reason"].as_str().unwrap().contains("colour"));
    assert_refused("estimate 4x8 --closed --samples 500", 3, "none of 500 samples");
}

#[test]
fn an_estimate_that_rests_on_few_samples_says_so() {
    let run = knights("estimate 16x16 --closed --samples 2000 --format json");
    assert!(run.json()["reliable"] == false && run.stderr.starts_with("warning:"), "{run:?}");
}

#[test]
fn bad_requests_are_refused() {
    assert_refused("estimate 8x8 --samples 5", 2, "100 samples");
    assert_refused("estimate 8x8 --samples 500 --seconds 1", 2, "--seconds");
    assert_refused("estimate 8x8 --seconds 0", 2, "--seconds");
    assert_refused("estimate 100x100", 3, "4096 squares");
}

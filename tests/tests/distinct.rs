//! `knights count --distinct`

use knights_tests::knights;
use serde_json::Value;

#[track_caller]
fn distinct(options: &str) -> Value {
    let run = knights(&format!("count --distinct --format json {options}"));
    assert_eq!(run.code, 0, "{options}: {}", run.stderr);
    run.json()
}

#[test]
fn published_counts_match_on_boards_too_long_to_search() {
    for (options, count) in [
        ("3x40 --closed", "2752516325518516"),
        ("4x20", "5060326202622"),
        ("8x8 --piece wazir --closed", "580717"),
    ] {
        assert_eq!(distinct(options)["count"], count, "{options}");
    }
}

#[test]
fn the_engines_agree_on_every_term() {
    for options in [
        "6x6 --closed",
        "5x5",
        "5x6 --strictly-open",
        "5x5 --from a1 --to e5",
        "4x4 --piece king --require b2-c3",
        "3x9 --wrap cylinder --closed",
        "4x4 --wrap torus --closed",
        "2x3x3 --piece wazir",
    ] {
        let [searched, swept] =
            ["dfs", "frontier"].map(|engine| distinct(&format!("{options} --engine {engine}")));
        assert_eq!(searched["symmetry"], swept["symmetry"], "{options}");
        assert_eq!(searched["count"], swept["count"], "{options}");
        assert_ne!(searched["count"], "0", "{options}");
    }
}

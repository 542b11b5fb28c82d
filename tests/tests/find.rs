//! `exists`, `find` and `warnsdorff`.

use std::fs;

use knights_tests::{assert_refused, knights, knights_with};
use serde_json::{Value, json};

fn grid(json: &Value) -> Vec<Vec<u64>> {
    serde_json::from_value(json["grid"].clone()).unwrap()
}

#[test]
fn exists_gives_a_verdict_a_reason_and_an_exit_code() {
    for (options, code, verdict, reason) in [
        ("8x8 --closed", 0, "found", "Schwenk"),
        ("60001x60001", 0, "found", "Cull and De Curtins"),
        ("900x900x900 --closed", 0, "found", "DeMaio and Mathew"),
        ("60001x60001 --closed", 1, "impossible", "odd number"),
        ("4x1000000 --closed", 1, "impossible", "outer lines"),
        ("4x1000000 --from a2", 1, "impossible", "a2 is on an inner line"),
        ("5x5 --from b1", 1, "impossible", "b1 does not"),
        ("3x7 --from d2", 1, "impossible", "exhaustive"),
        ("8x8 --piece camel", 1, "impossible", "cannot be reached"),
        ("8x8 --closed --forbid a1-b3", 1, "impossible", "a1 has only one move"),
        ("8x8 --symmetry quarter-turn", 1, "impossible", "16 moves"),
        ("24x24 --magic --time-limit 0.05", 3, "unknown", "raise --time-limit"),
        ("2000x2000 --piece king", 3, "unknown", "limit of 1048576 squares"),
    ] {
        let run = knights(&format!("exists {options} --format json"));
        assert_eq!((run.code, &run.json()["verdict"]), (code, &json!(verdict)), "{run:?}");
        assert!(run.json()["reason"].as_str().unwrap().contains(reason), "{run:?}");
    }
}

#[test]
fn verify_accepts_what_find_prints() {
    for (options, formats) in [
        ("7x9 --from c3 --to i7", "text json moves"),
        ("40x40 --closed", "text json moves"),
        ("1x1", "text json moves"),
        ("2x3x4 --closed", "text json moves"),
        ("4x4 --wrap torus --closed", "text json"),
        ("4x5 --piece king --symmetry half-turn --via a1,e4", "text json"),
        ("8x8 --explain", "text json"),
    ] {
        for format in formats.split(' ') {
            let found = knights(&format!("find {options} --format {format}"));
            assert_eq!(found.code, 0, "{found:?}");
            let checked = knights_with(&["verify", "-"], found.stdout.as_bytes());
            assert_eq!(checked.code, 0, "{found:?} {checked:?}");
        }
    }
}

#[test]
fn the_ends_and_the_squares_between_are_as_asked() {
    let run = knights("find 8x8 --from D4 --via a1,h8,a8,h1 --to e4 --format moves");
    let moves: Vec<_> = run.stdout.split_whitespace().collect();
    let wanted = ["d4", "a1", "h8", "a8", "h1", "e4"];
    assert_eq!((moves.len(), moves[0], moves[63]), (64, "d4", "e4"));
    assert!(moves.into_iter().filter(|name| wanted.contains(name)).eq(wanted));
}

#[test]
fn a_magic_tour_of_the_chessboard_has_sums_of_260() {
    let grid = grid(&knights("find --board 8x8 --magic --format json").json());
    for line in 0..8 {
        assert_eq!(grid[line].iter().sum::<u64>(), 260);
        assert_eq!(grid.iter().map(|row| row[line]).sum::<u64>(), 260);
    }
}

#[test]
fn a_half_turn_shifts_the_numbers_by_half_the_board() {
    let json = knights("find 8x8 --symmetry half-turn --format json").json();
    let steps = grid(&json).concat();
    assert_eq!(json["closed"], true);
    assert!(steps.iter().zip(steps.iter().rev()).all(|(&a, &b)| a.abs_diff(b) == 32));
}

#[test]
fn holes_are_null() {
    let arguments = ["find", "--board-file", "-", "--closed", "--from", "a3", "--format", "json"];
    let json = knights_with(&arguments, b"...\n.#.\n...\n").json();
    assert_eq!((&json["grid"][0][0], &json["grid"][1][1]), (&json!(1), &Value::Null));
}

#[test]
fn the_seed_alone_decides_the_tour() {
    let tour = |options: &str| knights(&format!("find 8x8 {options}")).stdout;
    assert_eq!(tour("--seed 5 --threads 1"), tour("--seed 5 --threads 3"));
    assert_ne!(tour("--seed 5"), tour("--seed 6"));
}

#[test]
fn a_stuck_rule_is_unknown_unless_there_is_a_proof() {
    let stuck = knights("find 3x8 --from a2 --closed --method warnsdorff --format json");
    assert_eq!((stuck.code, &stuck.json()["verdict"]), (1, &json!("impossible")));
    let starts = ["a1", "b1", "c1", "d1", "a2", "b2", "d2"];
    let runs = starts.map(|from| knights(&format!("find 3x8 --from {from} --method warnsdorff")));
    assert!(runs.iter().all(|run| run.code == 0 || run.code == 3), "{runs:?}");
    assert!(runs.iter().any(|run| run.stdout.contains("Unknown: Warnsdorff's rule got stuck")));
}

#[test]
fn explain_lists_the_candidates_and_their_exits() {
    let json = knights("find 3x4 --method warnsdorff --explain --format json").json();
    let candidates = json!([{"square": "b3", "exits": 2}, {"square": "c2", "exits": 1}]);
    assert_eq!(json["steps"][0], json!({"square": "a1", "candidates": candidates, "chosen": "c2"}));
    assert_eq!(json["steps"][11], json!({"square": "a2", "candidates": [], "chosen": null}));
}

#[test]
fn only_a_tour_replaces_a_file() {
    let folder = tempfile::tempdir().unwrap();
    for (name, start) in [("tour.txt", "6 rows"), ("tour.svg", "<"), ("tour.pdf", "%PDF")] {
        let path = folder.path().join(name);
        let find = |size| knights_with(&["find", size, "-o", path.to_str().unwrap()], b"");
        assert_eq!(find("6x6").code, 0);
        let written = fs::read(&path).unwrap();
        assert!(written.starts_with(start.as_bytes()), "{name}");
        assert_eq!(find("4x4").code, 1);
        assert_eq!(fs::read(&path).unwrap(), written);
    }
}

#[test]
fn marateck_s_experiment() {
    let json = knights("warnsdorff --board 8x8 --format json").json();
    let figures = ["runs", "failures", "failing_orders"].map(|name| json[name].as_u64().unwrap());
    assert_eq!(figures, [2_580_480, 78_832, 32_944]);
}

#[test]
fn refusals() {
    assert_refused("find 8x8 --via a1,i9", 2, "--via");
    assert_refused("find 8x8 --via a1,A1", 2, "a1 is given twice");
    assert_refused("find 8x8 --require a1-a2", 2, "no knight move");
    assert_refused("find 8x8 --method warnsdorff --magic", 2, "--magic");
    assert_refused("find 8x8 --method auto --explain", 2, "--explain");
    assert_refused("find 8x8 --time-limit 0", 2, "positive");
    assert_refused("find 5x5 --closed --format moves", 1, "odd number");
    assert_refused("find 60000x60000 --format moves", 3, "400000000 squares");
    assert_refused("warnsdorff 4x4x4", 3, "24 directions");
    assert_refused("warnsdorff 60x60 --time-limit 0.05", 3, "raise --time-limit");
}

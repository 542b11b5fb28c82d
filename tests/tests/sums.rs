//! `--by-move`, `--by-ends`, `--mod` and `recurrence`, as a user runs them.

use knights_tests::{assert_refused, knights};
use num_bigint::BigInt;
use serde_json::{Value, json};
use tempfile::tempdir;

#[track_caller]
fn answer(line: &str) -> Value {
    let run = knights(&format!("{line} --format json"));
    assert_eq!(run.code, 0, "{line}: {}", run.stderr);
    run.json()
}

fn numbers(list: &Value) -> Vec<BigInt> {
    let number =
        |item: &Value| item.get("count").unwrap_or(item).as_str().unwrap().parse().unwrap();
    list.as_array().unwrap().iter().map(number).collect()
}

#[test]
fn moves_and_ends_have_their_names_and_survive_a_check() {
    let moves = answer("count 5x6 --closed --by-move --check");
    assert!(moves["by_move"].as_array().unwrap().contains(&json!({"move": "a1-b3", "count": "8"})));
    assert_eq!(moves["checked_by"], "the dfs engine");
    let ends = answer("count 5x5 --by-ends --check");
    let between = answer("count 5x5 --from a1 --to e5")["count"].clone();
    let pair = json!({"ends": ["a1", "e5"], "count": between});
    assert!(ends["by_ends"].as_array().unwrap().contains(&pair));
    assert_eq!(numbers(&ends["by_ends"]).iter().sum::<BigInt>(), 864.into());
}

#[test]
fn breakdowns_and_residues_resume_and_merge() {
    for (line, field) in [
        ("count 6x6 --closed --by-move", "by_move"),
        ("count 3x10 --by-ends --engine frontier", "by_ends"),
        ("count 3x40 --strictly-open --mod 1009", "count"),
    ] {
        let folder = tempdir().unwrap();
        let path = folder.path().display();
        let whole = answer(line);
        for resumed in [false, true] {
            let saved = answer(&format!("{line} --checkpoint {path}/saved"));
            assert_eq!(
                (&saved[field], &saved["resumed"]),
                (&whole[field], &json!(resumed)),
                "{line}"
            );
        }
        assert_ne!(knights(&format!("count 6x6 --closed --checkpoint {path}/saved")).code, 0);
        for shard in 0..2 {
            assert_eq!(knights(&format!("{line} --shard {shard}/2 -o {path}/{shard}")).code, 0);
        }
        assert_eq!(answer(&format!("merge {path}/0 {path}/1"))[field], whole[field], "{line}");
    }
}

#[test]
fn the_picture_has_a_line_for_each_move_that_is_used() {
    let folder = tempdir().unwrap();
    let lines = |question: &str| {
        let path = folder.path().join("moves.svg");
        assert_eq!(knights(&format!("count {question} --by-move -o {}", path.display())).code, 0);
        std::fs::read_to_string(path).unwrap().matches("stroke=").count()
    };
    let counts = numbers(&answer("count 3x4 --by-move")["by_move"]);
    let used = counts.iter().filter(|count| count.bits() > 0).count();
    assert_eq!(lines("3x4") - lines("3x4 --closed"), used);
}

#[test]
fn a_table_of_residues_matches_the_exact_one() {
    let line = "table --rows 3 --columns 1..50 --strictly-open";
    let reduced = answer(&format!("{line} --mod 2147483647 --check"));
    let exact = numbers(&answer(line)["rows"]).into_iter().map(|count| count % 2147483647);
    assert_eq!(numbers(&reduced["rows"]), Vec::from_iter(exact));
    assert_eq!(reduced["modulus"], 2147483647);
}

#[test]
fn closed_tours_of_three_rows_have_the_order_of_knuth_and_elkies() {
    let found = answer("recurrence --rows 3 --step 2 --closed");
    assert_eq!((&found["order"], &found["proven"]), (&json!(21), &json!(true)));
    assert_eq!(numbers(&found["coefficients"])[..4], [6, 64, -200, -1000].map(BigInt::from));
    let modular = answer("recurrence --rows 3 --step 2 --closed --mod 1000000007 --check");
    let prime = BigInt::from(1_000_000_007);
    for field in ["coefficients", "numerator", "denominator"] {
        let reduced = numbers(&found[field]).into_iter().map(|it| (it % &prime + &prime) % &prime);
        assert_eq!(numbers(&modular[field]), Vec::from_iter(reduced), "{field}");
    }
}

#[test]
fn a_generating_function_gives_back_the_table() {
    for question in ["--piece wazir --strictly-open", "--piece king --from b1 --forbid a1-a2"] {
        let found = answer(&format!("recurrence --rows 2 --first 2 {question}"));
        let table = answer(&format!("table --rows 2 --columns 2..300 {question}"));
        let terms = [vec![BigInt::ZERO], numbers(&table["rows"])].concat();
        let [numerator, denominator] = ["numerator", "denominator"].map(|it| numbers(&found[it]));
        for n in 0..terms.len() {
            let product: BigInt =
                denominator.iter().zip(terms[..=n].iter().rev()).map(|(a, b)| a * b).sum();
            assert_eq!(product, numerator.get(n).cloned().unwrap_or_default(), "{question}");
        }
    }
}

#[test]
fn what_cannot_be_done_is_refused_with_its_cause() {
    for (line, cause) in [
        ("count 6x6 --closed --by-ends", "no ends"),
        ("count 6x6 --by-move --by-ends", "--by-ends"),
        ("count 6x6 --by-move --distinct", "symmetr"),
        ("count 6x6 --by-start --mod 7", "modulo"),
        ("count 6x6 --mod 1", "from 2"),
        ("table --rows 3 --columns 1..4 --mod 2147483649", "from 2"),
        ("recurrence --rows 3 --mod 10", "prime"),
    ] {
        assert_refused(line, 2, cause);
    }
    assert_refused("recurrence --rows 3 --piece rook", 3, "too wide");
    assert_refused("recurrence --rows 20 --closed --first 20", 3, "too wide");
    assert_refused("count 3x100 --by-move --engine dfs", 3, "128 squares");
}

#[test]
fn no_recurrence_is_fitted_before_a_long_move_can_show() {
    assert_eq!(answer("count 1x141 --piece 0,70+0,71 --closed")["count"], "1");
    assert_refused("recurrence --rows 1 --piece 0,70+0,71 --closed", 3, "frontier");
    // A move that never fits the strip has no say.
    let [plain, compound] = ["0,1", "0,1+70,71"]
        .map(|piece| answer(&format!("recurrence --rows 3 --closed --piece {piece}")));
    assert_eq!((&compound["terms"], &compound["proven"]), (&plain["terms"], &json!(true)));
}

#[test]
fn a_wide_strip_is_refused_for_its_long_boards_before_the_short_ones_are_counted() {
    assert_refused("recurrence --rows 12 --closed", 3, "error: the frontier has too many");
}

#[test]
fn a_table_of_distinct_tours_names_the_symmetries_as_a_count_does() {
    let question = "--piece wazir --from a1 --distinct";
    let count = answer(&format!("count 3x3 {question}"));
    let group = count["symmetry"]["group"].as_str().unwrap();
    assert!(group.ends_with("that keep the constraints"));
    let table = format!("table --squares 1..3 {question}");
    assert!(knights(&table).stdout.lines().next().unwrap().ends_with(group));
    assert!(answer(&table)["convention"].as_str().unwrap().ends_with(group));
    assert!(!knights("table --squares 1..3 --distinct").stdout.contains("constraints"));
}

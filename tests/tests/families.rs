//! Tables and recurrences of growing rows and of a graph's layers, as a user runs them.

use knights_tests::{assert_refused, knights, shell, workspace};
use serde_json::{Value, json};
use tempfile::tempdir;

const K5: &str = "--graph ../data/graphs/k5.txt";

#[track_caller]
fn answer(line: &str) -> Value {
    let run = knights(&format!("{line} --format json"));
    assert_eq!(run.code, 0, "{line}: {}", run.stderr);
    run.json()
}

#[test]
fn growing_rows_are_the_boards_of_their_sizes() {
    for question in
        ["--wrap cylinder --from b1", "--wrap torus --closed", "--from a1 --to top-right"]
    {
        let table = answer(&format!("table --rows 2..5 --columns 3 --piece king {question}"));
        let rows = table["rows"].as_array().unwrap();
        assert_eq!(rows.len(), 4);
        for (size, row) in (2..).zip(rows) {
            let count = &answer(&format!("count {size}x3 --piece king {question}"))["count"];
            assert_eq!(*row, json!({"index": size, "board": format!("{size}x3"), "count": count}));
        }
    }
}

#[test]
fn layers_come_from_one_sweep_in_every_format() {
    let line = format!("table {K5} --layers 1..2 --closed");
    let table = answer(&line);
    assert_eq!(table["rows"][1], json!({"index": 2, "layers": 2, "count": "480"}));
    assert_eq!((&table["vertices"], &table["edges"]), (&json!(5), &json!(10)));
    assert!(table["plan"][0].as_str().unwrap().contains("one sweep"));
    assert_eq!(
        knights(&format!("{line} --format csv")).stdout,
        "n,layers,count\n1,1,12\n2,2,480\n"
    );
    assert!(
        knights(&format!("{line} --format bfile --header")).stdout.ends_with("\n1 12\n2 480\n")
    );
}

#[test]
fn a_checkpoint_knows_its_layers() {
    let (folder, graph) = (tempdir().unwrap(), workspace().join("data/graphs/k5.txt"));
    let run = |layers: &str| {
        let line =
            format!("knights table --graph {graph:?} --checkpoint run --format json {layers}");
        shell(&line, folder.path())
    };
    let [first, again] = [(); 2].map(|()| run("--layers 1..9 --step 2").json());
    assert_eq!((&again["rows"], &again["resumed"]), (&first["rows"], &json!(true)));
    assert_eq!(run("--layers 1..9 --step 4").code, 2);
}

#[test]
fn a_recurrence_without_a_bound_says_that_it_only_fits() {
    let line = "recurrence --rows 2 --piece 0,1 --from a1 --to top-right";
    assert_eq!(answer(line)["proven"], true);
    let line = "recurrence --columns 3 --piece wazir --wrap cylinder --closed --distinct";
    let found = answer(line);
    assert_eq!((&found["proven"], &found["terms_to_prove"]), (&json!(false), &Value::Null));
    assert_eq!(found["first_rows"], 1);
}

#[test]
fn sizes_that_make_no_family_are_refused() {
    for (line, cause) in [
        ("table --rows 1..4 --columns 1..4", "only one may grow"),
        ("table --rows 1..4 --cells 9", "only one may grow"),
        ("table --layers 1..4", "--graph"),
        ("table --rows 3 --layers 1..4", "--graph"),
        ("table --rows 1..4 --columns 3 --from a2", "a2"),
        (&format!("table {K5} --layers 1..4 --piece king"), "--piece"),
        (&format!("table {K5} --layers 1..4 --from 1:2"), "no vertex"),
        ("recurrence", "--rows"),
        ("recurrence --rows 3 --columns 3", "--columns"),
        ("recurrence --columns 3 --cells", "--cells"),
    ] {
        assert_refused(line, 2, cause);
    }
    assert_refused(&format!("table {K5} --layers 1..4000000000"), 3, "limit");
}

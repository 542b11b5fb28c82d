//! `count`, `table` and `sample`, as a user runs them.

use knights_tests::{assert_refused, knights, knights_with};
use serde_json::{Value, json};

#[track_caller]
fn text(line: &str) -> String {
    let run = knights(line);
    assert_eq!((run.code, run.stderr.as_str()), (0, ""), "{line}");
    run.stdout
}

#[track_caller]
fn receipt(line: &str) -> Value {
    serde_json::from_str(&text(&format!("{line} --format json"))).unwrap()
}

#[test]
fn the_grid_of_5x5_comes_unasked_by_either_engine() {
    for engine in ["auto", "dfs", "frontier"] {
        assert_eq!(
            text(&format!("count 5x5 --engine {engine}")),
            "5 rows, 5 columns; open tours; a tour and its reverse count as two\n\
             1,728\n\n\
             Directed tours from each square:\n\
             5  304    0   56    0  304\n\
             4    0   56    0   56    0\n\
             3   56    0   64    0   56\n\
             2    0   56    0   56    0\n\
             1  304    0   56    0  304\n     \
                  a    b    c    d    e\n"
        );
    }
}

#[test]
fn the_conventions_hold_for_both_engines() {
    for (question, count) in [
        ("1x1", "1"),
        ("1x1 --undirected", "1"),
        ("1x1 --closed", "0"),
        ("3x4", "16"),
        ("3x4 --undirected", "8"),
        ("3x4 --distinct", "3"),
        ("3x8", "792"),
        ("5x5 --undirected --from A1", "304"),
        ("5x5 --to c3", "64"),
        ("6x6 --closed", "9862"),
        ("6x6 --closed --directed --from c3", "19724"),
        ("6x6 --closed --from a1 --to b3", "9862"),
        ("6x6 --closed --forbid b3-a1", "0"),
        ("6x6 --closed --distinct", "1245"),
        ("6x6 --strictly-open", "5927856"),
    ] {
        for engine in ["dfs", "frontier"] {
            let line = format!("count {question} --engine {engine}");
            assert_eq!(receipt(&line)["count"], count, "{line}");
        }
    }
}

#[test]
fn a_zero_has_its_reason() {
    for (question, reason) in [
        ("3x3", "no move reaches b2"),
        ("9x9 --closed", "41 and 40"),
        ("101x101 --from b1", "b1 does not"),
        ("8x8 --from a1 --to h8", "unlike colours"),
        ("8x8 --closed --from a1 --to a2", "no allowed move"),
        ("2x9", "cannot be reached"),
    ] {
        assert!(text(&format!("count {question}")).contains(reason), "{question}");
        assert_eq!(receipt(&format!("count {question}"))["count"], "0");
    }
}

#[test]
fn a_drawn_board_is_echoed_and_its_holes_are_null() {
    let drawing = "#..#\n....\n....\n#..#\n";
    let count = |more: &[&str]| {
        knights_with(&[&["count", "--board-file", "-"], more].concat(), drawing.as_bytes())
    };
    let shown = count(&[]).stdout;
    assert!(shown.starts_with(drawing) && shown.contains("\n96\n"), "{shown}");
    let closed = count(&["--closed", "--by-start", "--format", "json"]).json();
    assert_eq!(
        (&closed["count"], &closed["by_start"][0]),
        (&json!("2"), &json!([null, "4", "4", null]))
    );
}

#[test]
fn distinct_tours_come_with_their_group() {
    let symmetry = &receipt("count 6x6 --closed --distinct")["symmetry"];
    assert_eq!(symmetry["order"], 8);
    for (name, count) in
        [("identity", "9862"), ("half-turn", "78"), ("quarter-turn clockwise", "10")]
    {
        let term = json!({"symmetry": name, "count": count});
        assert!(symmetry["fixed"].as_array().unwrap().contains(&term), "{symmetry}");
    }
    assert!(text("count 3x4 --wrap torus --closed --distinct").contains("and shifts"));
}

#[test]
fn a_check_takes_the_other_engine_or_another_sweep() {
    let near = receipt("count 6x6 --closed --engine frontier --check");
    assert_eq!((&near["checked"], &near["checked_by"]), (&json!(true), &json!("the dfs engine")));
    let far = receipt("count 5x20 --closed --check");
    assert!(far["checked_by"].as_str().unwrap().starts_with("a sweep"), "{far}");
    let unchecked = receipt("count 5x20 --closed");
    assert_eq!((&unchecked["checked"], &unchecked["count"]), (&json!(false), &far["count"]));
    assert_ne!(far["plan"][0], far["plan"][1]);
}

#[test]
fn a_dry_run_predicts_what_a_count_would_refuse() {
    let plan = receipt("count 8x8 --closed --engine dfs --dry-run");
    assert!(plan["predicted_cpu_seconds"].as_f64().unwrap() > 6.0 * 3600.0, "{plan}");
    assert!(plan["refusal"].is_string() && plan.get("count").is_none(), "{plan}");
    let plan = receipt("count 7x8 --closed --memory 1MiB --dry-run");
    assert!(plan["predicted_memory"].as_u64().unwrap() > 1 << 20, "{plan}");
    assert!(receipt("count 7x8 --closed --dry-run")["refusal"].is_null());
}

#[test]
fn what_is_out_of_reach_is_refused() {
    assert_refused("count 8x8 --engine dfs", 3, "--engine frontier");
    assert_refused("count 30x30", 3, "its frontier has 62 squares");
    assert_refused("count 10x10", 3, "very roughly");
    assert_refused("count 12x12 --closed --dry-run", 3, "too many degree patterns");
    assert_refused("count 60000x60000", 3, "limit");
    assert_refused("count 7x8 --closed --memory 1MiB", 3, "of memory");
    assert_refused("count 3x700 --by-ends", 3, "--by-ends");
    assert_refused("table --rows 3 --columns 1..4000000000", 3, "limit");
    assert_refused("sample 30x30", 3, "find");
    assert_refused("sample 5x5 -n 99999999999999", 3, "memory");
}

#[test]
fn bad_input_is_refused() {
    for (line, cause) in [
        ("count", "no board"),
        ("count 0x5", "0x5"),
        ("count 99999999999x2", "99999999999x2"),
        ("count 5x5 --from z9", "z9"),
        ("count 5x5 --closed --strictly-open", "--strictly-open"),
        ("count 5x5 --require a1-a2", "a1-a2 is no knight move"),
        ("count 5x5 --forbid a1", "a1-b3"),
        ("count 5x5 --require a1-b3 --forbid B3-A1", "both required and forbidden"),
        ("count 5x5 --shard 2/2", "0/2 to 1/2"),
        ("count 5x5 --shard 0/0", "shards"),
        ("count 5x5 --shard 1", "I/N"),
        ("count 5x5 --shard 0/2 --check --engine dfs", "a shard of a search cannot be checked"),
        ("count 5x5 --memory lots", "--memory"),
        ("count 5x5 --max-hours nan", "--max-hours"),
        ("count 8x8 -o no/such/folder/file", "cannot write"),
        ("table --rows 3", "--columns"),
        ("table --rows 3 --columns 5..4", "5..4"),
        ("table --rows 3 --columns 0..4", "0..4"),
        ("table --rows 3 --columns 1..4 --step 0", "--step"),
        ("table --rows 3 --squares 1..4", "--squares"),
        ("table --rows 3 --columns 1..9 --from c1", "c1"),
        ("sample 5x5 -n 0", "positive"),
    ] {
        assert_refused(line, 2, cause);
    }
}

#[test]
fn tables_come_in_every_format() {
    let closed = "table --rows 3 --columns 8..12 --step 2 --closed";
    assert_eq!(knights(&format!("{closed} --format bfile")).stdout, "8 0\n10 16\n12 176\n");
    assert_eq!(text(&format!("{closed} --format bfile --offset 4")), "4 0\n5 16\n6 176\n");
    assert_eq!(
        text(&format!("{closed} --format csv")),
        "n,rows,columns,count\n8,3,8,0\n10,3,10,16\n12,3,12,176\n"
    );
    assert_eq!(receipt(closed)["rows"][2], json!({"index": 12, "board": "3x12", "count": "176"}));
    assert!(text("table --rows 3 --columns 1..16").ends_with("16   3x16  17,273,760\n"));
    assert_eq!(text("table --squares 1..5 --format bfile"), "1 1\n2 0\n3 0\n4 0\n5 1728\n");
    assert_eq!(text("table --rows 3 --columns 4 --distinct --format bfile"), "4 3\n");
}

#[test]
fn a_table_keeps_its_rows_when_a_later_one_is_refused() {
    let run = knights("table --squares 5..30 --step 25 --format json");
    assert!(run.code == 3 && run.stderr.contains("30x30"), "{run:?}");
    assert_eq!(
        (&run.json()["rows"][0]["count"], &run.json()["complete"]),
        (&json!("1728"), &json!(false))
    );
}

#[test]
fn samples_are_valid_tours() {
    let tours = text("sample 6x6 --closed --from c3 -n 20 --seed 3 --format moves");
    assert_eq!(tours.lines().filter(|tour| tour.starts_with("c3 ")).count(), 20);
    assert_eq!(knights_with(&["verify", "-"], tours.as_bytes()).code, 0);
    assert_refused("sample 4x4", 1, "no tour");
    assert_refused("sample 5x5 --closed", 1, "13 and 12");
}

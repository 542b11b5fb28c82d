//! Budgets and process limits, measured on the whole process.
#![cfg(target_os = "linux")]

use std::process::Command;

use knights_tests::{assert_refused, binary, knights};

#[test]
fn many_jobs_keep_to_one_budget() {
    for line in [
        "count 3x60 --by-start",
        "count 3x30 --by-ends",
        "count 5x6 --by-start --check",
        "count 3x24 --closed --distinct",
    ] {
        let ample = knights(&format!("{line} --format json")).json();
        let tight = knights(&format!("{line} --memory 48MiB --threads 3 --format json")).json();
        assert_eq!([&tight["count"], &tight["by_start"]], [&ample["count"], &ample["by_start"]]);
        assert!(tight["peak_memory"].as_u64().unwrap() <= 48 << 20, "{line}: {tight}");
    }
}

#[test]
fn threads_that_take_turns_hoard_no_freed_memory() {
    let line = "table --rows 7 --columns 1..10 --closed --memory 67MiB --threads 8 --format json";
    let receipt = knights(line).json();
    assert!(receipt["peak_memory"].as_u64().unwrap() <= 67 << 20, "{receipt}");
}

#[test]
fn the_output_that_many_threads_gather_stays_in_the_budget() {
    let receipt = knights("count 8x9 --closed --memory 250MiB --threads 16 --format json").json();
    assert_eq!(receipt["count"], "7112881119092574");
    assert!(receipt["peak_memory"].as_u64().unwrap() <= 250 << 20, "{receipt}");
}

/// Their layers are about twice as large as predicted.
#[test]
fn a_dense_graph_finishes_in_about_the_least_memory_that_its_dry_run_accepts() {
    for (question, mib, disk) in [
        ("5x5 --wrap torus --from a5", 128, "1KiB"),
        ("3x3x4 --closed", 80, "60MiB"),
        ("5x6 --wrap torus --closed", 47, "1KiB"),
        ("5x5 --wrap torus --closed --by-move", 76, "1KiB"),
    ] {
        let folder = tempfile::tempdir().unwrap();
        let files = format!("--disk {disk} --checkpoint {}", folder.path().display());
        let ample = format!("count {question} --format json");
        let tight = format!("{ample} --threads 4 --memory {mib}MiB {files}");
        assert!(knights(&format!("{tight} --dry-run")).json()["refusal"].is_null(), "{tight}");
        let [ample, tight] = [ample, tight].map(|line| knights(&line).json());
        assert_eq!([&tight["count"], &tight["by_move"]], [&ample["count"], &ample["by_move"]]);
        assert!(tight["peak_memory"].as_u64().unwrap() <= mib << 20, "{question}: {tight}");
    }
}

#[test]
fn the_memory_that_a_dry_run_asks_for_is_enough() {
    for question in [
        // A light unit has the widest pattern.
        "4x8 --wrap torus --closed",
        // The unit with most work has not the largest layers.
        "6x10 --piece 0,1+0,2 --mod 1000003",
        // A second job waits its turn.
        "3x8 --wrap torus --closed --check",
        // A one-way sweep cannot be sliced.
        "3x7 --wrap torus --strictly-open --mod 1000003",
        // A backward pass keeps the early layers, which a light unit has too.
        "6x10 --by-start",
    ] {
        let line = format!("count {question} --engine frontier --threads 4 --format json");
        let plan = knights(&format!("{line} --memory 36MiB --dry-run")).json();
        let memory = plan["predicted_memory"].as_u64().unwrap();
        let receipt = knights(&format!("{line} --memory {memory}")).json();
        assert_eq!(receipt["count"], knights(&line).json()["count"]);
        assert!(receipt["peak_memory"].as_u64().unwrap() <= memory, "{question}: {receipt}");
    }
}

/// Its packed layers are a quarter larger than predicted, and a strip cannot be sliced.
#[test]
fn a_table_that_its_dry_run_accepts_comes_to_its_end() {
    let line = "table --rows 7 --columns 1..10 --from a1 --memory 466MiB --threads 4 --format json";
    assert!(knights(&format!("{line} --dry-run")).json()["refusal"].is_null());
    let table = knights(line).json();
    assert_eq!(table["rows"][5]["count"], "57968982");
    assert!(table["peak_memory"].as_u64().unwrap() <= 466 << 20, "{table}");
}

#[test]
fn work_that_could_not_even_be_planned_in_the_budget_is_refused() {
    for line in [
        "count 3x200 --by-ends --memory 40MiB",
        "count 3x40000 --closed --memory 115MiB",
        "count 3x40000 --closed --by-start --memory 1GiB",
        "sample 3x40000 --closed --memory 60MiB",
        "table --rows 8 --columns 1..16000 --closed --memory 20MiB",
        "count 3x45 --wrap cylinder --closed --distinct --memory 50MiB",
        "count 3x800 --wrap cylinder --closed --distinct --memory 50MiB",
    ] {
        assert_refused(line, 3, "of memory, past the budget");
    }
}

/// In GP(n, 2) with n = 3 (mod 6) there are three cycles, and nearly all states close too early.
#[test]
fn a_tour_is_drawn_however_few_of_the_states_at_the_cut_meet() {
    let n = 297;
    let edges = |at| format!("u{at} u{}\nu{at} v{at}\nv{at} v{}\n", (at + 1) % n, (at + 2) % n);
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("petersen.txt");
    std::fs::write(&file, String::from_iter((0..n).map(edges))).unwrap();
    let run = knights(&format!("sample --closed -n 60 --graph {}", file.display()));
    let tours = std::collections::BTreeSet::from_iter(run.stdout.lines());
    assert_eq!((run.code, tours.len()), (0, 3), "{}", run.stderr);
}

#[test]
fn the_holes_of_a_part_column_take_no_memory() {
    let line = "table --rows 10000000 --cells 1..5 --piece wazir --memory 50MiB --format json";
    let table = knights(line).json();
    assert_eq!(table["rows"][4]["count"], "2");
    assert!(table["peak_memory"].as_u64().unwrap() <= 50 << 20, "{table}");
    let folder = tempfile::tempdir().unwrap();
    let saving = format!("{line} --checkpoint {}", folder.path().display());
    assert_eq!(knights(&saving).code, 3);
}

#[test]
fn an_answer_by_move_is_priced_by_the_digits_that_it_will_have() {
    let line = "count 2x10000 --piece wazir --closed --by-move --memory 150MiB --format json";
    let ladder = knights(line).json();
    assert_eq!(ladder["count"], "1");
    assert!(ladder["peak_memory"].as_u64().unwrap() <= 150 << 20, "{}", ladder["peak_memory"]);
}

#[test]
fn a_wide_board_is_planned_within_the_budget_or_not_at_all() {
    for line in ["count 8x8", "count 8x8 --dry-run", "sample 8x8", "count 8x8 --shard 0/2"] {
        assert_refused(&format!("{line} --memory 20MiB"), 3, "budget of 20.0 MiB just to plan");
    }
    let plan = |memory: &str| {
        knights(&format!("count 8x8 --closed --dry-run --format json --memory {memory}")).json()
    };
    assert_eq!(plan("32MiB")["plan"], plan("8GiB")["plan"]);
}

#[test]
fn a_table_is_predicted_only_as_far_as_its_first_refused_row() {
    let line = "table --squares 1..40 --closed --max-hours 0.0001 --dry-run --format json";
    let prediction = knights(line).json();
    assert!(prediction["refusal"].as_str().unwrap().starts_with("8x8: "), "{prediction}");
}

#[test]
fn a_table_far_past_the_limit_on_time_is_refused_on_a_rough_estimate() {
    assert_refused("table --rows 8 --columns 1..500 --memory 1GiB", 3, "very roughly");
    // Few states, but counts of thousands of digits.
    assert_refused("table --rows 8 --columns 1..4000 --closed --memory 1GiB", 3, "very roughly");
}

#[test]
fn a_strip_whose_counts_are_too_long_is_refused_before_it_is_laid_out() {
    assert_refused("count 7x2000 --memory 4GiB", 3, "very roughly");
}

/// Forced moves make this count a thousand times quicker than its rough estimate.
#[test]
fn a_rough_estimate_refuses_nothing_that_the_dry_run_finds_quick() {
    let line = "count 10x10 --piece zebra --max-hours 1 --format json";
    assert!(knights(&format!("{line} --dry-run")).json()["refusal"].is_null());
    assert_eq!(knights(line).json()["count"], "719540592");
}

#[test]
fn many_jobs_are_refused_as_soon_as_the_first_pass_the_limit_on_time() {
    assert_refused("count 7x7 --by-ends --engine frontier --max-hours 0.00001", 3, "very roughly");
}

#[test]
fn a_process_limit_gives_an_answer_or_exit_code_3() {
    for limit in ["-v 200000", "-d 100000"] {
        for line in ["count 3x40000 --closed", "list 500x500 --limit 1", "graph 1000x1000"] {
            let mut limited = Command::new("sh");
            limited.args(["-c", &format!("ulimit {limit}; exec \"$@\" >/dev/null"), "sh"]);
            let output = limited.arg(binary()).args(line.split_whitespace()).output().unwrap();
            let says_why = String::from_utf8_lossy(&output.stderr).contains("memory");
            let code = output.status.code();
            assert!(code == Some(0) || code == Some(3) && says_why, "{limit} {line}: {output:?}");
        }
    }
}

#[test]
fn a_list_hears_its_time_limit_while_it_sets_up() {
    assert_refused("list 1000x1000 --limit 1 --time-limit 0.01", 3, "after 0 tours");
}

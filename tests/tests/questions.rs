//! Symmetric tours, prefixes, corners and named pieces, against published values.

use knights_tests::{assert_refused, knights, shell};

fn count(line: &str) -> String {
    let json = knights(&format!("count {line} --format json")).json();
    json["count"].as_str().unwrap().to_owned()
}

fn terms(line: &str) -> Vec<String> {
    let json = knights(&format!("table {line} --format json")).json();
    json["rows"]
        .as_array()
        .unwrap()
        .iter()
        .map(|row| row["count"].as_str().unwrap().into())
        .collect()
}

#[test]
fn the_half_turn_keeps_some_tours_and_reverses_others() {
    // OEIS A169767 and A169766.
    assert_eq!(count("3x14 --symmetry half-turn --direction kept --check"), "16");
    assert_eq!(count("3x14 --symmetry half-turn --direction reversed --check"), "8");
    assert_eq!(terms("--rows 3 --columns 13..14 --symmetry half-turn"), ["0", "24"]);
    assert_eq!(count("3x4 --symmetry quarter-turn --open"), "0");
    assert_refused("count 6x6 --direction kept", 2, "--symmetry");
}

#[test]
fn a_symmetry_is_part_of_a_stored_question() {
    let script = "ask() { knights count 6x6 -q --symmetry \"$@\"; }
        ask half-turn --shard 0/2 -o 0; ask half-turn --shard 1/2 -o 1; knights merge 0 1 | head -2
        ask half-turn --checkpoint c -o 2; ask quarter-turn --checkpoint c; echo $?";
    let run = shell(script, tempfile::tempdir().unwrap().path());
    assert!(run.stdout.contains("half-turn") && run.stdout.ends_with("\n78\n2\n"), "{run:?}");
}

#[test]
fn a_torus_has_a_line_for_each_class_of_symmetries() {
    let line = "count 4x4 --piece wazir --wrap torus --closed --distinct";
    let text = knights(line).stdout;
    let listed = text.lines().filter(|line| line.starts_with("  "));
    let others = |line: &str| line.split("(and ").nth(1)?.split(' ').next()?.parse::<usize>().ok();
    let sizes = Vec::from_iter(listed.map(|line| 1 + others(line).unwrap_or(0)));
    assert!(sizes.len() <= 20 && sizes.iter().sum::<usize>() == 128, "{text}");
}

#[test]
fn prefixes_of_five_rows() {
    // OEIS A383661.
    let first = terms("--rows 5 --cells 18..28 --step 2 --closed");
    assert_eq!(first, ["1", "0", "1", "30", "0", "148"]);
}

#[test]
fn a_corner_moves_with_the_board() {
    // OEIS A000532.
    let line = "--squares 1..5 --piece wazir --from bottom-left --to top-left";
    assert_eq!(terms(line), ["1", "1", "2", "8", "86"]);
    assert!(knights(&format!("table {line}")).stdout.contains("from bottom-left to top-left"));
    let across = terms("--rows 3 --columns 2..5 --piece wazir --from top-left --to bottom-right");
    assert_eq!(across, ["1", "2", "4", "8"]);
}

#[test]
fn named_pieces_are_their_leaps() {
    for (name, leaps) in [
        ("ferz", "1,1"),
        ("alfil", "2,2"),
        ("dabbaba", "0,2"),
        ("antelope", "3,4"),
        ("rook", "0,1+0,2+0,3+0,4+0,5"),
        ("bishop", "1,1+2,2+3,3+4,4+5,5"),
        ("queen+knight", "1,2+0,1+0,2+0,3+0,4+0,5+1,1+2,2+3,3+4,4+5,5"),
    ] {
        for board in ["5x6", "2x3x6", "6x4 --wrap cylinder", "3x4 --wrap torus"] {
            let edges = |piece| knights(&format!("graph {board} --piece {piece}")).stdout;
            let further =
                if leaps.contains("5,5") && board.contains("torus") { "+6,6" } else { "" };
            assert_eq!(
                edges(name.to_owned()),
                edges(format!("{leaps}{further}")),
                "{name} {board}"
            );
        }
        assert_eq!(
            knights(&format!("degrees 1 --piece {name} --format json")).json()["piece"],
            name
        );
    }
    // OEIS A158663.
    assert_eq!(count("3x3 --piece queen --closed --directed"), "3920");
}

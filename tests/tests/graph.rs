//! `knights graph` and `knights degrees`

use knights_tests::{assert_refused, knights, knights_with};
use serde_json::json;

#[track_caller]
fn check(options: &str, expected: &str) {
    let run = knights(&format!("graph {options}"));
    assert_eq!((run.code, run.stdout.as_str()), (0, expected), "{}", run.stderr);
}

#[test]
fn edges_show_constraints_and_squares_without_moves() {
    check("2x3", "a2 c1\nc2 a1\n# b2 has no move\n# b1 has no move\n");
    check("2x2 --piece wazir --require a1-b1 --forbid a2-b2", "a2 a1\nb2 b1\na1 b1 # required\n");
    check("1x3 --piece wazir --wrap cylinder", "a1 b1\na1 c1\nb1 c1\n");
}

#[test]
fn the_hub_turns_ends_into_edges() {
    check("1x2 --piece wazir --hub --from b1", "a1 b1\nb1 hub # required\na1 hub\n");
    assert_refused("graph 5x5 --from a1", 2, "--hub");
    assert_refused("graph 5x5 --closed --hub", 2, "--hub");
}

#[test]
fn dimacs_numbers_the_squares_from_one() {
    check(
        "1x3 --piece wazir --require b1-c1 --format dimacs",
        "c 1 row, 3 columns; wazir\nc vertex 1 a1\nc vertex 2 b1\nc vertex 3 c1\nc required 2 3\n\
         p edge 3 2\ne 1 2\ne 2 3\n",
    );
    assert!(knights("graph 8x8 --format dimacs").stdout.contains("\np edge 64 168\n"));
}

#[test]
fn dot_places_the_layers_of_a_box_side_by_side() {
    check(
        "1x1x2 --piece wazir --format dot",
        "graph moves {\n  label=\"1 row, 1 column, 2 layers; wazir\";\n  \"a1:1\" [pos=\"0,0!\"];\n  \
         \"a1:2\" [pos=\"2,0!\"];\n  \"a1:1\" -- \"a1:2\";\n}\n",
    );
}

#[test]
fn json_lists_vertices_and_edges() {
    let graph = knights("graph 1x3 --piece wazir --require b1-c1 --format json").json();
    assert_eq!(graph["vertices"], json!(["a1", "b1", "c1"]));
    assert_eq!(graph["edges"], json!([["a1", "b1"], ["b1", "c1"]]));
    assert_eq!(graph["required"], json!([["b1", "c1"]]));
}

#[test]
fn degrees_count_the_moves_from_each_square() {
    let grid = &knights("degrees 3x4 --format json").json()["grid"];
    assert_eq!(grid, &json!([[2, 3, 3, 2], [2, 2, 2, 2], [2, 3, 3, 2]]));
    let holed = knights_with(&["degrees", "--board-file", "-", "--format", "json"], b"#..\n...\n");
    assert_eq!(holed.json()["grid"], json!([[null, 0, 1], [1, 0, 0]]));
    let fewer = knights("degrees 2x2 --piece king --forbid a1-b2 --format json").json();
    assert_eq!((&fewer["grid"], &fewer["moves"]), (&json!([[3, 2], [2, 3]]), &json!(5)));
}

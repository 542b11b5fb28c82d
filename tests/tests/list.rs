//! `knights list`

use std::collections::HashSet;
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use knights_tests::{assert_refused, binary, knights, knights_with};
use serde_json::{Value, json};

/// The (column, row) of a square such as `ab12`.
fn place(name: &str) -> (i32, i32) {
    let (letters, digits) = name.split_at(name.find(|c: char| c.is_ascii_digit()).unwrap());
    let column = letters.bytes().fold(0, |sum, letter| sum * 26 + i32::from(letter - b'a' + 1));
    (column, digits.parse().unwrap())
}

fn is_move(a: &str, b: &str) -> bool {
    let (a, b) = (place(a), place(b));
    ((a.0 - b.0) * (a.1 - b.1)).abs() == 2
}

/// The listed knight's tours, checked to be different, legal and of `squares` squares.
#[track_caller]
fn tours(options: &str, squares: usize) -> Vec<Vec<String>> {
    let run = knights(&format!("list --format moves {options}"));
    assert_eq!((run.code, run.stderr.as_str()), (0, ""), "{options}");
    let tours: Vec<Vec<String>> =
        run.stdout.lines().map(|line| line.split(' ').map(str::to_owned).collect()).collect();
    for tour in &tours {
        assert_eq!([tour.len(), tour.iter().collect::<HashSet<_>>().len()], [squares; 2]);
        assert!(tour.windows(2).all(|step| is_move(&step[0], &step[1])), "{tour:?}");
        assert!(!options.contains("--closed") || is_move(&tour[0], &tour[squares - 1]));
    }
    assert_eq!(tours.iter().collect::<HashSet<_>>().len(), tours.len(), "{options}");
    tours
}

#[test]
fn lists_as_many_tours_as_the_convention_counts() {
    for (options, squares, count) in [
        ("--board 5x5", 25, 1728),
        ("5x5 --undirected", 25, 864),
        ("5x5 --undirected --from a1", 25, 304),
        ("5x6 --closed", 30, 8),
        ("5x6 --closed --directed", 30, 16),
        ("5x6 --closed --from c3", 30, 8),
        ("3x10 --strictly-open", 30, 6096 - 16 * 60),
        ("1x1", 1, 1),
        ("5x5 --limit 7", 25, 7),
    ] {
        assert_eq!(tours(options, squares).len(), count, "{options}");
    }
}

#[test]
fn ends_and_constraints_select_from_the_whole_list() {
    let all = tours("5x5", 25);
    let uses =
        |tour: &[String], a: &str, b: &str| tour.windows(2).any(|s| s == [a, b] || s == [b, a]);
    let check = |options: &str, keep: &dyn Fn(&[String]) -> bool| {
        let expected: HashSet<_> = all.iter().filter(|tour| keep(tour)).cloned().collect();
        assert_eq!(HashSet::from_iter(tours(&format!("5x5 {options}"), 25)), expected, "{options}");
    };
    check("--to c3", &|tour| tour[24] == "c3");
    check("--from a1 --to e5", &|tour| tour[0] == "a1" && tour[24] == "e5");
    check("--require c3-d5 --forbid a3-b1", &|tour| {
        uses(tour, "c3", "d5") && !uses(tour, "a3", "b1")
    });
}

#[test]
fn closed_tours_are_written_between_the_given_ends() {
    assert!(tours("5x6 --closed --to c3", 30).iter().all(|tour| tour[29] == "c3"));
    let both = tours("5x6 --closed --from b3 --to a1", 30);
    assert_eq!(both.len(), 8);
    assert!(both.iter().all(|tour| tour[0] == "b3" && tour[29] == "a1"));
}

#[test]
fn the_order_is_the_documented_one() {
    let all = tours("5x5", 25);
    let key = |tour: &Vec<String>| -> Vec<(usize, i32, i32, i32)> {
        let rank = |(step, name): (usize, &String)| {
            let (column, row) = place(name);
            let onward = tour[step..].iter().filter(|later| is_move(name, later)).count();
            let centrality = -(column - 3).pow(2) - (row - 3).pow(2);
            if step == 0 { (0, 0, -row, column) } else { (onward, centrality, -row, column) }
        };
        tour.iter().enumerate().map(rank).collect()
    };
    assert!(all.is_sorted_by_key(key));
}

#[test]
fn the_first_tours_of_large_boards_come_without_a_long_search() {
    for (rows, columns) in [(8, 8), (12, 12), (50, 50), (3, 50), (200, 200)] {
        for kind in ["--open", "--closed", "--strictly-open", "--closed --from c3"] {
            assert_eq!(
                tours(&format!("{rows}x{columns} {kind} --limit 10"), rows * columns).len(),
                10
            );
        }
    }
    assert_eq!(tours("4x30 --limit 10", 120).len(), 10);
}

#[test]
fn a_closed_pipe_ends_an_endless_list_quietly() {
    let mut child = (Command::new(binary()).args(["list", "--board", "8x8"]))
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let first = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let end = child.wait_with_output().unwrap();
    assert_eq!((first.as_str(), end.status.code(), &end.stderr[..]), ("Tour 1", Some(0), &b""[..]));
}

#[test]
fn json_forms_agree_and_show_holes() {
    let run = |format| {
        knights_with(
            &["list", "--board-file", "-", "--closed", "--format", format],
            b"...\n.#.\n...\n",
        )
    };
    let tour: Value = run("jsonl").json();
    assert_eq!(tour["closed"], true);
    assert_eq!(tour["grid"], json!([[1, 4, 7], [6, null, 2], [3, 8, 5]]));
    assert_eq!(tour["moves"], json!(["a3", "c2", "a1", "b3", "c1", "a2", "c3", "b1"]));
    assert_eq!(run("json").json(), json!([tour]));
}

#[test]
fn other_pieces_wraps_and_boxes_are_listed() {
    for (options, count) in [
        ("3x3 --piece king", 16),
        ("3x3 --piece wazir --wrap torus", 48),
        ("2x2x2 --piece wazir", 6),
    ] {
        let run = knights(&format!("list {options} --closed --format moves"));
        assert_eq!(run.stdout.lines().collect::<HashSet<_>>().len(), count, "{options}");
    }
}

#[test]
fn no_tour_is_a_proven_no_that_keeps_an_old_file() {
    assert_refused("list 4x4", 1, "no tour");
    assert_refused("list 5x5 --closed", 1, "colour");
    assert_refused("list 4x40 --closed", 1, "no tour");
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, "old").unwrap();
    assert_eq!(knights_with(&["list", "4x4", "-o", file.path().to_str().unwrap()], b"").code, 1);
    assert_eq!(std::fs::read_to_string(&file).unwrap(), "old");
}

#[test]
fn limits_and_bad_options_are_reported() {
    assert_refused("list 5x5 --limit 0", 2, "--limit");
    assert_refused("list 5x5 --require a1-a2", 2, "a1-a2");
    assert_refused("list 2000x2000", 3, "limit");
    let run = knights("list 8x8 --time-limit 0.01 --format moves");
    assert!(run.code == 3 && run.stderr.contains("time ran out"), "{}", run.stderr);
}

#[test]
fn listed_tours_read_back_on_their_own_board() {
    for format in ["text", "jsonl", "json"] {
        let listed =
            knights(&format!("list 3x4 --piece 1,2+1,1 --wrap torus --limit 3 --format {format}"));
        let verified = knights_with(&["verify", "-"], listed.stdout.as_bytes());
        assert_eq!(verified.code, 0, "{listed:?} {verified:?}");
    }
}

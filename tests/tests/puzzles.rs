//! `knights puzzle`, `solve` and `worksheet`

use knights_tests::{Run, assert_refused, knights, knights_with};
use serde_json::{Value, json};

const TOUR: &str = "3 6 11 8\n12 9 2 5\n1 4 7 10\n";

fn piped(line: &str, input: &str) -> Run {
    knights_with(&line.split_whitespace().collect::<Vec<_>>(), input.as_bytes())
}

fn solve(options: &str, grid: &str) -> Run {
    piped(&format!("solve - --format json {options}"), &grid.replace('/', "\n"))
}

#[test]
fn solve_reads_back_what_puzzle_prints() {
    let kinds = [
        "5x5",
        "6x6 --closed",
        "4x5 --piece king",
        "3x5 --wrap cylinder",
        "2x3x4",
        "3x4 --from a1",
    ];
    for (kind, level) in kinds.into_iter().zip(["easy", "hard", "medium"].into_iter().cycle()) {
        let line = format!("puzzle {kind} --difficulty {level} --seed 4");
        let made = knights(&format!("{line} --format json"));
        for printed in [&made, &knights(&line), &knights(&format!("{line} --solution"))] {
            let solved = piped("solve - --format json", &printed.stdout).json();
            assert_eq!(
                (&solved["solutions"], &solved["capped"]),
                (&json!("1"), &json!(false)),
                "{line}"
            );
            assert_eq!(solved["grid"], made.json()["solution"], "{line}");
        }
    }
}

#[test]
fn the_seed_decides_the_puzzle() {
    let first = knights("puzzle --difficulty hard --format json").json();
    let again = |seed: &str| {
        knights(&format!("puzzle --difficulty hard --format json --threads 1 --seed {seed}"))
    };
    assert_eq!(again(first["seed"].as_str().unwrap()).json(), first);
    assert_ne!(again("1").json()["solution"], again("2").json()["solution"]);
}

#[test]
fn a_given_tour_keeps_the_chosen_clues() {
    let made = piped("puzzle --tour - --difficulty hard --seed 1 --format json", TOUR).json();
    assert_eq!(made["solution"], json!([[3, 6, 11, 8], [12, 9, 2, 5], [1, 4, 7, 10]]));
    let loose = piped("puzzle --tour - --clues 1 --format json", TOUR).json();
    assert_eq!((&loose["unique"], &loose["solutions"]), (&json!(false), &json!("2")));
    let tight = piped("puzzle --tour - --clues 1,12 --format json", TOUR).json();
    assert_eq!(tight["unique"], true);
    assert_eq!(
        tight["clues"],
        json!([[null, null, null, null], [12, null, null, null], [1, null, null, null]])
    );
    for (options, cause) in
        [("--clues 1,13", "13 is past"), ("--clues 0", "from 1"), ("--closed", "a2 to a1")]
    {
        let run = piped(&format!("puzzle --tour - {options}"), TOUR);
        assert!(run.code == 2 && run.stderr.contains(cause), "{run:?}");
    }
}

#[test]
fn blanks_are_written_in_many_ways() {
    let forms = [
        ". . . ./12 . . ./1 . . .",
        "_ _ _ _/12 _ _ _/1 _ _ _",
        ",,,/12,,,/1,,,",
        "|  | | | |/|12| | | |/| 1| | | |",
    ];
    for form in forms {
        assert_eq!(
            solve("", form).json()["grid"],
            json!([[3, 6, 11, 8], [12, 9, 2, 5], [1, 4, 7, 10]]),
            "{form}"
        );
    }
    assert_eq!(solve("", ". . . ./11 . . ./0 . . .").json()["grid"][0], json!([2, 5, 10, 7]));
}

#[test]
fn solutions_are_counted_up_to_the_limit() {
    let corner = ". . . . ./. . . . ./. . . . ./. . . . ./1 . . . .";
    for (limit, count, capped) in
        [(1000, "304", false), (304, "304", false), (303, "303", true), (1, "1", true)]
    {
        let answer = solve(&format!("--limit {limit}"), corner).json();
        assert_eq!((&answer["solutions"], &answer["capped"]), (&json!(count), &json!(capped)));
    }
    let open = format!("1 . . . . . . .{}", "/. . . . . . . .".repeat(7));
    let run = solve("--limit 1000000000000 --time-limit 0.05", &open);
    assert_eq!(
        (run.code, &run.json()["verdict"], &run.json()["capped"]),
        (3, &json!("unknown"), &json!(true))
    );
}

#[test]
fn each_contradiction_is_explained() {
    let cases = [
        ("3 . . ./. . . 3/1 . . .", "3 stands twice, on a3 and d2"),
        ("13 . . ./. . . ./1 . . .", "13 on a3 is past the last step, 12"),
        (
            ". . . ./2 . . ./1 . . .",
            "1 on a1 and 2 on a2 must be 1 move apart, but no move joins them",
        ),
        (". . . ./. 3 . ./1 . . .", "the shortest route over empty squares takes 4"),
        ("8 . . ./. . . ./1 . . .", "takes an even number of moves"),
        (
            ". . . . ./. . . . ./. . . . ./. . . . ./. 7 . . .",
            "13 numbers on a colour that has 12 squares",
        ),
        (". . . . ./. . 8 . ./. . . . ./. . . . ./1 . . . 17", "finds no tour with 17 on e1"),
        (". . . . ./. . . . ./. . 9 . ./. . 4 . ./1 . . . 25", "3 on a5 and 4 on c2 must be"),
        // A misplaced 9 also blocks the way from 5 to 8.
        (
            "5 . . . ./. . 9 25 ./. 4 . 8 ./. . 2 . 10/3 . . . 1",
            "8 on d3 and 9 on c4 must be 1 move",
        ),
        ("5 . . . ./. . 11 25 ./. 4 . 8 ./. . 2 . 10/3 . . . 1", "10 on e2 and 11 on c4"),
    ];
    for (grid, reason) in cases {
        let run = solve("", grid);
        assert_eq!((run.code, &run.json()["solutions"]), (1, &json!("0")), "{grid}");
        assert!(run.json()["reason"].as_str().unwrap().contains(reason), "{run:?}");
    }
}

#[test]
fn a_hint_adds_one_number_and_only_a_forced_one() {
    let answer = solve("--hint", ". . . ./12 . 2 ./1 . . .").json();
    assert_eq!(
        (&answer["hint"]["number"], &answer["hint"]["square"]),
        (&json!(3), &json!("a3")),
        "{answer}"
    );
    assert_eq!(answer["grid"][0], json!([3, null, null, null]));
    assert_eq!(solve("--hint", ". . . ./. . . ./. . . .").json()["hint"], Value::Null);
}

#[test]
fn what_cannot_be_made_or_read_is_refused() {
    assert_refused("puzzle 4x4", 1, "no such tour");
    assert_refused("puzzle 5x5 --closed", 1, "no such tour");
    assert_refused("puzzle 33x33", 3, "limit of 1024");
    assert_refused("puzzle 20x20 --difficulty hard --time-limit 0.05", 3, "--time-limit");
    assert_refused("puzzle --clues 1,2", 2, "--tour");
    assert_refused("worksheet", 2, "-o puzzles.pdf");
    let run = solve("", "1 . . ./. ?! . ./. . . .");
    assert!(run.code == 2 && run.stderr.contains("line 2, column 3"), "{run:?}");
}

/// The report and the bytes of a worksheet.
fn worksheet(options: &str) -> (Run, Option<Vec<u8>>) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("sheet.pdf");
    let mut arguments = vec!["worksheet", "--format", "json", "-o", path.to_str().unwrap()];
    arguments.extend(options.split_whitespace());
    (knights_with(&arguments, b""), std::fs::read(&path).ok())
}

#[test]
fn a_worksheet_has_different_puzzles_and_a_true_key() {
    let options = "5x5 -n 9 --difficulty medium --seed 3 --title Rösselsprünge";
    let (run, bytes) = worksheet(options);
    assert!(bytes.as_ref().unwrap().starts_with(b"%PDF-"));
    assert_eq!(bytes, worksheet(&format!("{options} --threads 1")).1);
    assert_ne!(bytes, worksheet(&format!("{options} --paper letter")).1);
    let exercises = run.json()["exercises"].as_array().unwrap().clone();
    assert_eq!(exercises.len(), 9);
    for (at, exercise) in exercises.iter().enumerate() {
        let solved = piped("solve - --format json", &exercise.to_string()).json();
        assert_eq!((&solved["solutions"], &solved["grid"]), (&json!("1"), &exercise["solution"]));
        assert!(exercises[..at].iter().all(|other| other["clues"] != exercise["clues"]));
    }
}

/// The (row, column) of each step of a full grid, checked to be a knight's path.
fn path(grid: &Value) -> Vec<(usize, usize)> {
    let rows: Vec<Vec<usize>> = serde_json::from_value(grid.clone()).unwrap();
    let mut cells: Vec<_> = (0..rows.len())
        .flat_map(|row| (0..rows[0].len()).map(move |column| (row, column)))
        .collect();
    cells.sort_by_key(|&(row, column)| rows[row][column]);
    assert!(cells.iter().map(|&(row, column)| rows[row][column]).eq(1..=cells.len()));
    assert!(cells.windows(2).all(|pair| is_move(pair[0], pair[1])));
    cells
}

fn is_move(a: (usize, usize), b: (usize, usize)) -> bool {
    a.0.abs_diff(b.0) * a.1.abs_diff(b.1) == 2
}

#[test]
fn the_ladder_key_meets_every_task() {
    for seed in 0..5 {
        let report = worksheet(&format!("--ladder --seed {seed}")).0.json();
        let tours: Vec<_> = report["exercises"]
            .as_array()
            .unwrap()
            .iter()
            .map(|task| path(&task["solution"]))
            .collect();
        let starts: Vec<_> = tours.iter().map(|tour| (tour.len(), tour[0])).collect();
        let corner = (64, (7, 0));
        assert_eq!(
            starts,
            [(12, (2, 0)), (25, (4, 0)), (25, (2, 2)), (36, (5, 0)), corner, corner, corner]
        );
        assert!([3, 5, 6].into_iter().all(|at| is_move(tours[at][0], *tours[at].last().unwrap())));
        let corners = tours[6].iter().filter(|(row, column)| row % 7 == 0 && column % 7 == 0);
        assert!(corners.eq(&[(7, 0), (7, 7), (0, 7), (0, 0)]));
        for step in 1..64 {
            let (here, rest) = (tours[4][step - 1], &tours[4][step..]);
            let onward = |from| rest.iter().filter(move |&&to| is_move(from, to));
            let fewest = onward(here).map(|&next| onward(next).count()).min();
            assert_eq!(Some(onward(rest[0]).count()), fewest, "Warnsdorff's rule at step {step}");
        }
    }
}

#[test]
fn blank_boards_show_only_the_ends_asked_for() {
    let report = worksheet("3x4 --blank --from a1 -n 2").0.json();
    let blank = [(); 4];
    assert_eq!(report["exercises"][1]["clues"], json!([blank, blank, [1, null, null, null]]));
}

#[test]
fn a_refused_worksheet_writes_no_file() {
    let cases = [
        ("--title 騎士", 2, "騎"),
        ("30x30", 2, "does not fit"),
        ("4x4", 1, "no such tour"),
        ("12x12 --per-page 9", 2, "lower --per-page"),
        ("--key key.txt", 2, "--key"),
        ("2x5 --blank --closed", 1, "no such tour"),
        ("-n 0", 2, "1..=200"),
        ("--ladder --board 5x5", 2, "--ladder"),
    ];
    for (options, code, cause) in cases {
        let (run, bytes) = worksheet(options);
        assert!(run.code == code && run.stderr.contains(cause) && bytes.is_none(), "{run:?}");
    }
}

#[test]
fn a_blank_board_need_not_have_a_tour() {
    let (run, bytes) = worksheet("4x4 --blank");
    let report = run.json();
    assert!(run.code == 0 && bytes.is_some() && run.stderr.contains("no such tour"), "{run:?}");
    assert_eq!(
        (&report["no_tour"]["longest"], &report["no_tour"]["proven"]),
        (&json!(15), &json!(true))
    );
    let starts = worksheet("3x4 --blank").0.json()["hopeless_starts"].clone();
    assert_eq!(starts, json!(["b3", "c3", "b2", "c2", "b1", "c1"]));
}

#[test]
fn each_level_has_solutions_of_its_own() {
    let first = |level: &str| {
        let report = worksheet(&format!("5x5 -n 1 --seed 1 --difficulty {level}")).0.json();
        assert_eq!(report["exercises"][0]["rating"], level);
        report["exercises"][0]["solution"].clone()
    };
    let [easy, medium, hard] = ["easy", "medium", "hard"].map(first);
    assert!(easy != medium && medium != hard && hard != easy);
}

#[test]
fn the_key_may_go_to_a_file_of_its_own() {
    let folder = tempfile::tempdir().unwrap();
    let key = folder.path().join("key.pdf");
    let (run, bytes) = worksheet(&format!("5x5 -n 2 --seed 1 --key {}", key.display()));
    assert_eq!(run.json()["pages"], 1);
    assert_eq!(bytes, worksheet("5x5 -n 2 --seed 1 --no-key").1);
    assert!(std::fs::read(key).unwrap().starts_with(b"%PDF-"));
}

#[test]
fn a_puzzle_or_a_clue_grid_is_drawn_as_a_picture() {
    let folder = tempfile::tempdir().unwrap();
    let picture = |line: &str, ending: &str, input: &str| {
        let path = folder.path().join(format!("picture.{ending}"));
        let run = piped(&format!("{line} -o {}", path.display()), input);
        assert_eq!(run.code, 0, "{run:?}");
        String::from_utf8_lossy(&std::fs::read(path).unwrap()).into_owned()
    };
    assert!(picture("puzzle 5x5", "png", "").contains("PNG"));
    assert!(picture("puzzle --tour - --solution", "pdf", TOUR).contains("/Count 2"));
    let tight = picture("puzzle --tour - --clues 1,12 --title <A&B>", "svg", TOUR);
    assert!(tight.contains(">12<") && !tight.contains(">11<") && tight.contains("&lt;A&amp;B&gt;"));
    assert!(
        tight.contains("Level")
            && !picture("puzzle --tour - --clues 1", "svg", TOUR).contains("Level")
    );
    let grid = picture("draw -", "svg", &knights("puzzle 5x5 --seed 2").stdout);
    assert!(grid.contains(">25<") && !grid.contains(">24<"));
    assert_refused("puzzle --title Mine", 2, "-o");
}

#[test]
#[cfg(target_os = "linux")]
fn a_picture_too_large_for_a_process_limit_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let run = std::process::Command::new("sh")
        .args(["-c", "ulimit -v 150000; exec \"$0\" find 1000x1000 --threads 1 -o tour.png"])
        .arg(knights_tests::binary())
        .current_dir(&folder)
        .output()
        .unwrap();
    let names_memory = String::from_utf8_lossy(&run.stderr).contains("of memory");
    assert!(run.status.code() == Some(3) && names_memory, "{run:?}");
    assert!(!folder.path().join("tour.png").exists());
}

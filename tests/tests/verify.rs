//! `knights verify` and `knights draw`.

use std::fs;

use knights_tests::{Run, assert_refused, knights, knights_with};
use serde_json::{Value, json};

const GRID: &str = "3 6 11 8\n12 9 2 5\n1 4 7 10\n";

fn fed(line: &str, input: impl AsRef<[u8]>) -> Run {
    knights_with(&line.split_whitespace().collect::<Vec<_>>(), input.as_ref())
}

fn fields(run: &Run, names: &[&str]) -> Value {
    let json = run.json();
    names.iter().map(|&name| json[name].clone()).collect()
}

#[test]
fn a_valid_tour_is_described() {
    let run = fed("verify - --format json", GRID);
    let names = ["valid", "completable", "closed", "length", "magic", "symmetries", "faults"];
    assert_eq!(
        (run.code, fields(&run, &names)),
        (0, json!([true, "yes", false, 12, false, [], []]))
    );
    assert_eq!(fed("verify --closed", GRID).code, 1);
}

#[test]
fn an_invalid_tour_exits_1_with_its_faults() {
    let run = fed("verify - --format json", "[[0,3,6],[5,8,1],[2,7,4]]");
    let message = "step 7 to 8 (b1 to b2) is no knight's move";
    let fault = json!({"kind": "illegal-move", "step": 8, "square": "b2", "message": message});
    let found = fields(&run, &["valid", "completable", "length", "faults"]);
    assert_eq!((run.code, found), (1, json!([false, "no", 8, [fault]])));
}

#[test]
fn an_unfinished_attempt_exits_1_with_advice() {
    for (options, moves, advice) in [
        ("--board 3x4", "a1 c2 a3", "It can still be completed"),
        ("--board 8 --closed", "a1 b3 c1 d3 b4 c2", "Go back to step 5 (b4)"),
        ("--board 5", "b1 c3", "No tour starts on b1"),
        ("--board 4", "a1 b3", "This board has no tour at all"),
        ("", "a1 b3 c1", "on their bounding rectangle, 3x3"),
    ] {
        let run = fed(&format!("verify - {options}"), moves);
        assert!(run.code == 1 && run.stdout.contains(advice), "{run:?}");
    }
    let run = fed("verify --board 8 --closed --format json", "0. a1 1. b3 2. c1 3. d3 4. b4 5. c2");
    assert_eq!(fields(&run, &["completable", "length", "go_back_to"]), json!(["no", 6, 4]));
}

#[test]
fn a_class_is_judged_by_file_and_by_name() {
    let folder = tempfile::tempdir().unwrap();
    let save = |name: &str, text: &str| {
        fs::write(folder.path().join(name), text).unwrap();
        folder.path().join(name).display().to_string()
    };
    let first = save("first.txt", GRID);
    let second = save("second.txt", "Red team: b3 d2 b1 a3 c2 a1\nBlue team: a1 b2");
    let run = knights(&format!("verify --board 3x4 {first} {second}"));
    assert!(run.code == 1 && run.stdout.ends_with("1 of 3 tours valid.\n"), "{run:?}");
    assert!(run.stdout.contains("second.txt: Red team: Stuck on a1 after 6 of 12"), "{run:?}");

    let run = knights(&format!("verify --board 3x4 --format json no-such-file {second}"));
    let verdicts = run.stdout.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    let found: Vec<_> = verdicts.map(|one| json!([one["name"], one["stuck"]])).collect();
    assert_eq!(found, [json!(["Red team", true]), json!(["Blue team", false])]);
    assert!(run.code == 2 && run.stderr.contains("no-such-file"), "{run:?}");
}

#[test]
fn a_route_and_a_form_may_be_demanded() {
    for (options, code) in [
        ("--from a1 --via a3,d3 --to a2 --form grid", 0),
        ("--from a2", 1),
        ("--to a1", 1),
        ("--via d3,a3", 1),
        ("--to h8", 2),
        ("--form moves", 2),
    ] {
        assert_eq!(fed(&format!("verify {options}"), GRID).code, code, "{options}");
    }
}

#[test]
fn files_read_alike_in_every_encoding() {
    let text = format!("Zoë's tour\r\n{}", GRID.replace('\n', "\r\n").replace(' ', "\u{a0}"));
    let marked = format!("\u{feff}{text}");
    let expected = fed("verify", GRID).stdout;
    assert!(expected.starts_with("Valid open tour from a1 to a2"), "{expected}");
    for bytes in [
        marked.clone().into_bytes(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        latin_1(&text.replace('\u{a0}', " ")),
    ] {
        assert_eq!(fed("verify", bytes).stdout, expected);
    }
}

fn latin_1(text: &str) -> Vec<u8> {
    text.chars().map(|symbol| symbol as u8).collect()
}

#[test]
fn bytes_that_are_not_utf_8_are_an_error_only_in_cells() {
    for (command, body, garbled) in [
        ("verify", GRID, "3\u{a0}6\u{a0}11\u{a0}8\n12 9 2 5\n1 4 7 10"),
        ("verify", "1 4 7\n6 # 2\n3 8 5", "1 4 7\n6 × 2\n3 8 5"),
        ("solve -", ". . . .\n. 9 . .\n1 . . .", "· · · ·\n. 9 . .\n1 . . ."),
        ("degrees --board-file -", "...\n.#.\n...", "···\n·#·\n···"),
        ("degrees --hole X --board-file -", "...\n.X.\n...", "...\n.Xé\n..."),
        ("swap -", "B.B\n...\nW.W", "B·B\n...\nW·W"),
    ] {
        let expected = fed(command, body);
        assert_eq!(expected.code, 0, "{expected:?}");
        // The last is Russian in Windows-1251.
        for title in ["Zoë", "Übung für März", "Õîä êîí\u{ff}"] {
            let titled = fed(command, latin_1(&format!("{title}\n{body}")));
            assert_eq!(titled.stdout, expected.stdout, "{command}: {title}: {titled:?}");
        }
        let run = fed(command, latin_1(garbled));
        assert!(
            run.code == 2 && run.stderr.contains("save the file as UTF-8"),
            "{garbled}: {run:?}"
        );
    }
}

#[test]
fn bad_input_exits_2_and_names_its_place() {
    let run = fed("verify", GRID.replace('9', "g"));
    assert!(run.code == 2 && run.stderr.contains("standard input: line 2, column 4"), "{run:?}");
    let run = fed("verify", b"PK\x03\x04\x14\0\0\0");
    assert!(run.code == 2 && run.stderr.contains("save a spreadsheet as CSV"), "{run:?}");
    assert_refused("verify no-such-file", 2, "no-such-file");
    assert_refused("verify - --board-file -", 2, "only one file");
    assert_refused("draw - -o tour.jpg", 2, ".svg, .png, .pdf");
}

#[test]
fn what_the_commands_print_reads_back() {
    let folder = tempfile::tempdir().unwrap();
    let holed = folder.path().join("board.txt");
    fs::write(&holed, "#..#\n....\n....\n#..#\n").unwrap();
    let holed = format!("--board-file {}", holed.display());
    for board in [
        "--board 1",
        "--board 3x4",
        "--board 2x3x4",
        "--board 3x3 --piece king",
        "--board 3x4 --wrap torus",
        &holed,
    ] {
        let mut printed = Vec::new();
        for (command, formats, tours) in [
            ("find", ["text", "json"], 1),
            ("list --limit 3", ["text", "jsonl"], 3),
            ("sample -n 3 --seed 1", ["text", "jsonl"], 3),
        ] {
            let print = |format| knights(&format!("{command} {board} --format {format}")).stdout;
            // A move list alone does not say what its board and piece are.
            let expected = fed(&format!("verify --format json {board}"), print("moves")).stdout;
            let tours = if board == "--board 1" && command.starts_with("list") { 1 } else { tours };
            assert_eq!(expected.matches("\"valid\":true").count(), tours, "{command} {board}");
            printed.extend(formats.map(|format| (print(format), expected.clone())));
        }
        printed.push((fed("draw --title 3", &printed[0].0).stdout, printed[0].1.clone()));
        for (text, expected) in printed {
            let run = fed("verify --format json", &text);
            assert_eq!((run.code, run.stdout), (0, expected), "{} for\n{text}", run.stderr);
        }
    }
    for command in ["find 6 --explain", "find 3x30", "find 8 --via a1,b3,c5,d7,f8,h7,g5,h3,g1,e2"] {
        let run = fed("verify", knights(command).stdout);
        assert!(run.code == 0 && run.stdout.starts_with("Valid"), "{command}: {run:?}");
    }
}

#[test]
fn a_puzzles_solution_reads_back() {
    let puzzle = knights("puzzle --board 5x5 --seed 1 --format json");
    assert_eq!(
        fields(&fed("verify --format json", puzzle.stdout), &["valid", "length"]),
        json!([true, 25])
    );
    let solved = fed("solve -", knights("puzzle --board 5x5 --seed 1").stdout);
    assert_eq!(fed("verify", solved.stdout).code, 0);
}

#[test]
fn pictures_are_written_only_when_they_can_be() {
    let folder = tempfile::tempdir().unwrap();
    for (name, start) in [("a.svg", &b"<svg"[..]), ("a.PNG", b"\x89PNG"), ("a.pdf", b"%PDF")] {
        let path = folder.path().join(name);
        let draw =
            |options: &str, tour: &str| fed(&format!("draw {options} -o {}", path.display()), tour);
        assert_eq!(draw("--title Zoë", GRID).code, 0);
        let picture = fs::read(&path).unwrap();
        assert!(picture.starts_with(start));
        assert_eq!(draw("", "[[0,3,6],[5,8,1],[2,7,4]]").code, 1);
        assert_eq!(draw("", &format!("{GRID}\n{GRID}")).code, 2);
        assert_eq!(draw("--board 3x3000", "a1 c2").code, 3);
        if name != "a.svg" {
            let run = draw("--title 馬", GRID);
            assert!(run.code == 2 && run.stderr.contains("U+99AC"), "{run:?}");
        }
        assert_eq!(draw("--title Zoë --number 2", &format!("1\nnext one\n{GRID}")).code, 0);
        assert_eq!(fs::read(&path).unwrap(), picture);
    }
}

#[test]
fn a_heat_map_holds_the_exact_counts() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("map.svg");
    assert_refused(&format!("count 5 -o {}", path.display()), 2, "--by-start");
    assert_eq!(knights(&format!("count 5 --by-start -o {}", path.display())).code, 0);
    let map = fs::read_to_string(path).unwrap();
    // The key shows the least and the greatest once more.
    assert_eq!(
        [">304<", ">56<", ">64<", ">0<"].map(|text| map.matches(text).count()),
        [5, 8, 1, 13]
    );
}

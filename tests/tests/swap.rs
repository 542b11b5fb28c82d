//! `knights swap`

use knights_tests::{assert_refused, knights, knights_with};
use serde_json::Value;

fn grid(rows: &Value) -> Vec<Vec<u8>> {
    rows.as_array().unwrap().iter().map(|row| row.as_str().unwrap().into()).collect()
}

/// Plays the printed moves from the start to the goal, and gives the numbers of moves and plays.
#[track_caller]
fn replay(answer: &Value) -> (u64, u64) {
    let mut position = grid(&answer["start"]);
    let ranks = position.len();
    let place = |name: &str| {
        (ranks - name[1..].parse::<usize>().unwrap(), usize::from(name.as_bytes()[0] - b'a'))
    };
    let (mut moves, mut plays, mut last) = (0, 0, None);
    for step in answer["moves"].as_array().unwrap() {
        let (from, to) = step.as_str().unwrap().split_once('-').unwrap();
        let (from, to) = (place(from), place(to));
        assert_eq!(from.0.abs_diff(to.0) * from.1.abs_diff(to.1), 2, "{step}");
        assert!(b"WB".contains(&position[from.0][from.1]) && position[to.0][to.1] == b'.');
        position[to.0][to.1] = std::mem::replace(&mut position[from.0][from.1], b'.');
        (moves, plays) = (moves + 1, plays + u64::from(last.replace(to) != Some(from)));
    }
    assert_eq!(position, grid(&answer["goal"]));
    (moves, plays)
}

#[track_caller]
fn solve(arguments: &str) -> (u64, u64) {
    let run = knights(&format!("swap {arguments} --format json"));
    let answer = run.json();
    assert_eq!((run.code, answer["verdict"].as_str()), (0, Some("found")));
    let (moves, plays) = replay(&answer);
    assert_eq!(answer["length"], if arguments.contains("plays") { plays } else { moves });
    (moves, plays)
}

#[track_caller]
fn impossible(arguments: &str, reason: &str) {
    let run = knights(&format!("swap {arguments} --format json"));
    assert_eq!((run.code, run.json()["verdict"].as_str()), (1, Some("impossible")));
    assert!(run.json()["reason"].as_str().unwrap().contains(reason), "{run:?}");
}

#[test]
fn the_classics() {
    assert_eq!(
        knights("swap --format json").json()["goal"],
        serde_json::json!(["W.W", "...", "B.B"])
    );
    assert_eq!(solve("").0, 16);
    assert_eq!(solve("--metric plays"), (16, 7));
    assert_eq!(solve("BBB/.../.../WWW").0, 16);
    assert_eq!(solve("W.W/.../B.B --goal W.W/.../B.B"), (0, 0));
}

#[test]
fn twelve_knights_a_side() {
    assert_eq!(solve("WWWWW/BWWWW/BB.WW/BBBBW/BBBBB --memory 256MiB").0, 36);
}

#[test]
fn each_proof_of_impossibility() {
    impossible("W.W/.../B.B --goal W.B/.../B.W", "a ring of 8 squares");
    impossible("W.W/.../B..", "2 white and 1 black");
    impossible("W../.B./...", "connected to a3");
    impossible("WB/..", "no move leads to or from a2");
    impossible("BBBB/BWWB/WWWW", "are full");
    impossible("W.B --piece wazir", "a line of 3 squares");
    impossible("WBW/#.#/#B# --piece wazir", "a full search");
}

#[test]
fn positions_come_from_files_and_pipes() {
    let folder = tempfile::tempdir().unwrap();
    let goal = folder.path().join("goal.txt");
    std::fs::write(&goal, "\u{feff}. . .\r\n. . W\r\n. . .\r\n").unwrap();
    let arguments = ["swap", "-", "--goal", goal.to_str().unwrap(), "--format", "json"];
    assert_eq!(replay(&knights_with(&arguments, b"W../.../...\n").json()), (1, 1));
}

#[test]
fn a_search_past_its_limit_is_unsettled() {
    for (limit, option) in [("--memory 1MiB", "--memory"), ("--time-limit 0.001", "--time-limit")] {
        let run = knights(&format!("swap WWWWW/BWWWW/BB.WW/BBBBW/BBBBB {limit} --format json"));
        assert_eq!((run.code, run.json()["verdict"].as_str()), (3, Some("unknown")));
        assert!(run.json()["reason"].as_str().unwrap().contains(option));
    }
}

#[test]
fn bad_positions_are_refused() {
    assert_refused("swap B.B/.X./W.W", 2, "line 1, column 6: 'X'");
    assert_refused("swap B.B/../W.W", 2, "line 1, column 6");
    assert_refused("swap --goal W.W/B.B", 2, "2x3");
    assert_refused("swap --goal W.W/.#./B.B", 2, "b2 is a hole");
    assert_refused("swap missing.txt", 2, "missing.txt: No such file");
    assert_refused("swap - --goal -", 2, "standard input");
}

#[test]
fn an_open_board_is_solved_by_the_assignment_bound() {
    assert_eq!(solve("BBBBBB/....../....../....../....../WWWWWW --memory 100MiB").0, 36);
}

#[test]
fn a_picture_is_a_handout() {
    let folder = tempfile::tempdir().unwrap();
    let [sheet, key] = ["sheet.svg", "key.svg"].map(|name| folder.path().join(name));
    assert_eq!(solve(&format!("-o {} --key {}", sheet.display(), key.display())).0, 16);
    let [sheet, key] = [sheet, key].map(|path| std::fs::read_to_string(path).unwrap());
    assert!(sheet.contains("Untangle") && !sheet.contains("16 moves") && key.contains("16 moves"));
    assert_refused("swap --no-name", 2, "--no-name is for a picture");
}

/// Runs a swap that is too hard, showing `watch` its process and that process's status until it ends.
#[cfg(target_os = "linux")]
fn watched(
    options: &str,
    mut watch: impl FnMut(u32, &dyn Fn(&str) -> Option<String>),
) -> Option<i32> {
    let mut child = std::process::Command::new(knights_tests::binary())
        .args(["swap", "WWWWW/BWWWW/BB.WW/BBBBW/BBBBB"])
        .args(options.split_whitespace())
        .stdout(std::process::Stdio::null())
        .stderr(std::process::Stdio::null())
        .spawn()
        .unwrap();
    loop {
        let status = std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
        watch(child.id(), &|name| {
            let line = status.lines().find_map(|line| line.strip_prefix(name))?;
            line.split_whitespace().next().map(str::to_owned)
        });
        if let Some(ending) = child.try_wait().unwrap() {
            return ending.code();
        }
        std::thread::sleep(std::time::Duration::from_millis(2));
    }
}

#[test]
#[cfg(target_os = "linux")]
fn the_whole_process_keeps_the_memory_budget() {
    let mut peak = 0;
    let code = watched("--memory 24MiB --metric plays", |_, field| {
        peak = field("VmHWM:").map_or(peak, |kibibytes| kibibytes.parse().unwrap());
    });
    assert!(code == Some(3) && (1..=24 << 10).contains(&peak), "{code:?} {peak} KiB");
}

#[test]
#[cfg(target_os = "linux")]
fn an_interrupted_search_ends_with_130() {
    let mut sent = false;
    let code = watched("", |id, field| {
        let caught = u64::from_str_radix(&field("SigCgt:").unwrap(), 16).unwrap();
        if caught & 2 != 0 && !std::mem::replace(&mut sent, true) {
            let kill = format!("kill -INT {id}");
            assert!(
                std::process::Command::new("sh").args(["-c", &kill]).status().unwrap().success()
            );
        }
    });
    assert_eq!(code, Some(130));
}

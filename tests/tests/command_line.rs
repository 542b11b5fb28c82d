//! The command line as a whole: the default command, help, and argument errors.

use knights_tests::{assert_refused, knights, knights_with};

#[test]
fn with_no_command_it_counts() {
    for (line, count) in [
        ("5x5", "1728"),
        ("5", "1728"),
        ("3 x 4", "16"),
        ("--board 3 X 4", "16"),
        ("--board 6x6 --closed", "9862"),
        ("--threads 1 --closed 5x6", "8"),
        ("--piece king -q 2x2 --closed", "3"),
        ("--threads=1 count 3x4", "16"),
    ] {
        assert_eq!(knights(&format!("{line} --format json")).json()["count"], count, "{line}");
    }
}

#[test]
fn options_may_stand_before_the_command() {
    let usual = knights("degrees --board 3x3 --format json").json();
    assert_eq!(usual["moves"], 8);
    assert_eq!(knights("--threads 1 --board 3x3 --format json degrees").json(), usual);
}

#[test]
fn help_and_version_are_answers() {
    for (line, text) in [
        ("--help", "With no command"),
        ("-h", "degrees"),
        ("help degrees", "--board-file"),
        ("5x5 --help", "--by-start"),
        ("--version", "knights 0."),
    ] {
        let run = knights(line);
        assert!(run.code == 0 && run.stderr.is_empty() && run.stdout.contains(text), "{run:?}");
    }
}

#[test]
fn a_bad_size_is_one_line_wherever_it_stands() {
    for size in ["0x5", "5x", "x5", "-3x4", "3x-4", "2.5x4", "2x2x2x2", "99999999999x2"] {
        for before in ["", "count", "--board", "--closed", "degrees", "degrees --board"] {
            assert_refused(&format!("{before} {size}"), 2, size);
        }
    }
}

#[test]
fn a_mistyped_word_gets_a_suggestion() {
    assert_refused("cuont 5x5", 2, "'count'");
    assert_refused("--quiet degres 5x5", 2, "'degrees'");
    assert_refused("frobnicate", 2, "knights --help");
    assert_refused("5x5 --colsed", 2, "'--closed'");
    assert_refused("5x5 --format yaml", 2, "text, json");
}

#[test]
fn a_bad_value_is_one_line() {
    for (line, cause) in [
        ("", "knights --help"),
        ("--closed", "no board"),
        ("--board", "--board"),
        ("5x5 6x6", "6x6"),
        ("5x5 --threads 0", "from 1 to"),
        ("5x5 --threads -1", "from 1 to"),
        ("5x5 --threads", "--threads"),
        ("5x5 --seed x", "--seed"),
        ("5x5 --from z9", "z9"),
        ("5x5 --piece -1,2", "not a piece"),
        ("5x5 --memory lots", "--memory"),
        ("--board-file no-such-file", "no-such-file"),
    ] {
        assert_refused(line, 2, cause);
    }
    let run = knights_with(&["5x5", "--threads", "1\n\n2"], b"");
    assert_eq!((run.code, run.stderr.lines().count()), (2, 1), "{run:?}");
}

#[test]
fn contradictions_name_both_sides() {
    for (line, sides) in [
        ("5x5 --open --closed", ["--open", "--closed"]),
        ("5x5 --directed --undirected", ["--directed", "--undirected"]),
        ("6x6 --closed --strictly-open", ["--closed", "--strictly-open"]),
        ("5x5 --board 6x6", ["SIZE", "--board"]),
        ("--board 5x5 --board-file f", ["--board ", "--board-file"]),
        ("5x5 --hole X", ["--hole", "SIZE"]),
        ("--board 5x5 --hole X", ["--hole", "--board "]),
    ] {
        for side in sides {
            assert_refused(line, 2, side);
        }
    }
}

#[test]
fn man_pages_and_completions_cover_the_commands() {
    for shell in ["bash", "zsh", "fish", "elvish", "powershell"] {
        let script = knights(&format!("completions {shell}")).stdout;
        assert!(script.contains("degrees") && script.contains("board-file"), "{shell}");
    }
    let folder = tempfile::tempdir().unwrap();
    assert_eq!(knights_with(&["man-pages", folder.path().to_str().unwrap()], b"").code, 0);
    let page = |name| std::fs::read_to_string(folder.path().join(name)).unwrap();
    assert!(page("knights.1").contains("degrees"));
    assert!(page("knights-degrees.1").contains("fiveleaper"));
}

//! What every command promises about `-o`.

#![cfg(target_os = "linux")]

use knights_tests::{Run, assert_refused, knights, shell};

fn in_new_folder(script: &str) -> Run {
    shell(script, tempfile::tempdir().unwrap().path())
}

#[test]
fn a_failed_write_leaves_the_old_file_and_no_other() {
    for (command, file) in [
        ("worksheet 5x5 -n 1", "old.pdf"),
        ("find 40x40", "old.txt"),
        ("list 5x5", "old.txt"),
        ("table --rows 3 --columns 1..90", "old.txt"),
    ] {
        let script = format!(
            "echo keep > {file}; (ulimit -f 1; knights {command} -o {file}); echo $?; cat *"
        );
        assert_eq!(in_new_folder(&script).stdout, "3\nkeep\n", "{command}");
    }
}

#[test]
fn an_answer_that_cannot_be_written_is_still_shown() {
    for (line, answer) in [
        ("knights count 5x5 -o /dev/full", "1,728"),
        ("knights count 5x5 --format json > /dev/full", "\"1728\""),
        ("knights table --squares 5 -o /dev/full", "1,728"),
        ("ln -s /dev/full map.svg; knights count 5x5 --by-start -o map.svg", "1,728"),
    ] {
        let run = in_new_folder(line);
        assert!(run.code == 3 && run.stderr.contains(answer), "{line}: {run:?}");
    }
}

#[test]
fn a_bad_destination_is_refused_before_the_work() {
    for command in ["count 9x9", "estimate 9x9 --seconds 999", "list 8x8", "warnsdorff 8x8"] {
        assert_refused(&format!("{command} -o no-such-folder/"), 2, "names a folder");
        assert_refused(&format!("{command} -o no-such-folder/file"), 2, "cannot write");
        assert_refused(&format!("{command} -o picture.jpg"), 2, "picture.jpg");
    }
}

#[test]
fn no_text_goes_into_a_picture_file() {
    let commands = "degrees 5,list 5,sample 5,graph 5,exists 5,table --squares 5,count 5,\
                    estimate 5,warnsdorff 5,solve -,verify -,completions bash,count --graph -";
    for command in commands.split(',') {
        let run = in_new_folder(&format!(
            "echo keep > a.PDF; knights {command} -o a.PDF; echo $?; cat *"
        ));
        assert_eq!(run.stdout, "2\nkeep\n", "{command}");
    }
}

#[test]
fn links_pipes_streams_and_permissions_are_kept() {
    let script = "echo old > real; chmod 640 real; ln -s real link; knights degrees 1 -o link
        readlink link; stat -c %a real; grep -c knight real
        umask 022; knights degrees 1 -o new; stat -c %a new
        mkfifo pipe; knights degrees 1 -o pipe & grep -c knight pipe
        exec 3> held; knights degrees 1 -o /dev/stdout >&3; grep -c knight /dev/fd/3";
    assert_eq!(in_new_folder(script).stdout, "real\n640\n1\n644\n1\n1\n");
}

#[test]
fn a_receipt_has_a_command_that_repeats_it() {
    let run = in_new_folder("knights count '3 x 4' --from a1 --format json").json();
    assert_eq!(run["command"], "knights count '3 x 4' --from a1 --format json");
    let date = run["date"].as_str().unwrap();
    assert!(date.len() == "2026-01-31T09:30:00Z".len() && date.ends_with('Z'), "{date}");
    let commit = run.get("commit").expect("the field is there even when it is unknown").as_str();
    assert!(commit.is_none_or(|commit| commit[..40].bytes().all(|it| it.is_ascii_hexdigit())));
}

#[test]
fn a_bfile_rises_by_one_and_may_have_a_header() {
    let table = "table --rows 3 --columns 10..12 --step 2 --closed --format bfile";
    assert!(knights(table).stderr.contains("--offset"));
    let run = knights(&format!("{table} --offset 5 --header"));
    let (comments, terms): (Vec<_>, Vec<_>) =
        run.stdout.lines().partition(|it| it.starts_with('#'));
    assert_eq!((terms, run.stderr.as_str()), (vec!["5 16", "6 176"], ""));
    assert!(comments[0].contains("closed tours") && comments[3].contains(table), "{comments:?}");
}

#[test]
fn a_forbidden_move_closes_no_tour() {
    let board = "2x2 --piece wazir --forbid a1-b1";
    for command in ["list --limit 1 --format jsonl", "sample --format jsonl", "find --format json"]
    {
        assert_eq!(knights(&format!("{command} {board}")).json()["closed"], false, "{command}");
    }
}

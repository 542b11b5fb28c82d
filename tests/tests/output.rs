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

/// Makes `in.txt`, which is also called by other names, and says afterwards whether it is unchanged.
fn with_input(make: &str, line: &str) -> Run {
    in_new_folder(&format!(
        "{make} > in.txt; cp in.txt copy; mkdir sub; ln in.txt hard.txt
        for name in soft.txt soft.pdf; do ln -s in.txt $name; done
        knights {line}; echo $?; cmp in.txt copy && cmp hard.txt copy"
    ))
}

#[test]
fn no_command_writes_over_an_input() {
    let (graph, board, tour) =
        ("knights graph 3x4", r"printf '....\n%.0s' 1 2 3", "knights find 5");
    let position = r"printf 'B.B\n...\nW.W\n'";
    let mut cases = vec![
        (graph, "count --graph in.txt -o ./in.txt".to_owned()),
        (tour, "verify copy in.txt -o sub/../in.txt".to_owned()),
        (tour, "verify soft.txt -o in.txt".to_owned()),
        (tour, "verify in.txt -o hard.txt".to_owned()),
        (tour, "verify -o in.txt < in.txt".to_owned()),
        (tour, "verify /dev/stdin -o in.txt < in.txt".to_owned()),
        (tour, "verify in.txt -o /dev/fd/3 3>> in.txt".to_owned()),
        (graph, "count --graph - -o in.txt < in.txt".to_owned()),
        (board, "worksheet --blank --board-file in.txt -o soft.pdf".to_owned()),
        (position, "swap in.txt -o new.pdf --key soft.pdf".to_owned()),
    ];
    for (make, commands) in [
        (graph, "count --graph,list --graph,sample --graph,find --graph,exists --graph"),
        (board, "count --board-file,degrees --board-file,graph --board-file"),
        (tour, "verify,draw,solve,puzzle --tour"),
        (position, "swap,swap --goal"),
        ("knights count 5 --shard 0/1", "merge"),
    ] {
        cases.extend(commands.split(',').map(|it| (make, format!("{it} in.txt -o soft.txt"))));
    }
    for (make, line) in cases {
        let run = with_input(make, &line);
        assert!(run.code == 0 && run.stdout == "2\n", "{line}: {run:?}");
        assert!(run.stderr.contains("would replace an input"), "{line}: {run:?}");
    }
    for line in ["verify -o copy.txt < in.txt", "verify in.txt -o /dev/null < /dev/null"] {
        assert_eq!(with_input(tour, line).stdout, "0\n", "{line}");
    }
}

#[test]
fn a_key_never_replaces_its_worksheet() {
    for key in ["a.pdf", "sub/../a.pdf", "link.pdf"] {
        let run = in_new_folder(&format!(
            "mkdir sub; ln -s a.pdf link.pdf; knights worksheet 5 -o a.pdf --key {key}"
        ));
        assert!(run.code == 2 && run.stderr.contains("--key names it too"), "{key}: {run:?}");
    }
}

#[test]
fn output_may_join_a_checkpoint_but_replaces_none_of_its_files() {
    let run = in_new_folder(
        r#"count="knights count 6x6 --closed --engine frontier --checkpoint ck"
        $count -o ck; $count --stage 0 --part 0/1 > /dev/null; ln -s ck link
        for file in $(find link/ -type f); do $count -o $file; done
        echo $((1 + $(find ck -type f | wc -l))); $count -o ck/result.txt; sed -n 2p ck/result.txt"#,
    );
    let refusals = run.stderr.matches("--checkpoint keeps its work there").count();
    assert!(refusals > 3 && run.stdout == format!("{refusals}\n9,862\n"), "{run:?}");
}

#[test]
fn bad_input_leaves_the_old_file() {
    for (line, answer) in [
        ("count --graph bad.g6", "C~ 24"),
        ("exists --graph bad.g6", "C~"),
        ("find --graph bad.g6", "C~"),
        ("sample --graph bad.g6", ""),
        ("list --graph bad.g6", ""),
        ("verify tour absent", "Valid"),
    ] {
        let run = in_new_folder(&format!(
            r"printf 'C~\nE~\n' > bad.g6; knights find 5 > tour; mkdir out; echo keep > out/old
            knights {line} -o out/old; echo $?; cat out/*"
        ));
        assert!(run.stdout == "2\nkeep\n" && run.stderr.contains(answer), "{line}: {run:?}");
    }
}

#[test]
fn an_interrupted_table_leaves_the_old_file() {
    let run = in_new_folder(
        "set -m; echo keep > old; knights table --rows 6 --columns 1..200 --closed -o old &
        until find . -name '*.partial' -size +0 | grep -q .; do kill -0 $! || exit; sleep 0.05; done
        kill -INT $!; wait $!; echo $?; cat old",
    );
    assert!(run.stdout == "130\nkeep\n" && run.stderr.contains("6x1"), "{run:?}");
}

#[test]
fn a_stream_that_appends_keeps_what_it_had() {
    let script = "echo keep > log; knights degrees 1 -o /dev/stdout >> log; head -n 1 log";
    assert_eq!(in_new_folder(script).stdout, "keep\n");
}

#[test]
fn no_title_file_name_or_quotation_steers_the_terminal() {
    let prepare = r#"odd=$'odd\e[2J\a\xc2\x9b\xe2\x80\xae\x7f'; knights find 5 > tour; cp tour "$odd"
        { echo "Title: $odd"; tail -n +2 tour; } > titled"#;
    for line in [
        r#"verify tour "$odd" "$odd.absent""#,
        r#"verify tour "$odd" --format json"#,
        "verify tour titled",
        "verify titled --format json",
        r#"verify tour --from "$odd""#,
        r#"draw tour --title "$odd""#,
        r#"count 5 --piece "$odd""#,
        r#"count 5 -o "$odd/file""#,
        r#"count 5 --checkpoint "$odd""#,
        r#"count 5 --engine "$odd""#,
        r#"count 5 --format json --scratch "$odd.d""#,
        r#"count --graph "$odd""#,
        r#"table --squares 3 --format bfile --header --scratch "$odd.d""#,
        r#"worksheet 5 -n 1 -o "$odd.pdf" --key "$odd-key.pdf""#,
    ] {
        let run = in_new_folder(&format!("{prepare}\nknights {line} 2>&1"));
        let is_raw = |it: char| it.is_control() && it != '\n' || it == '\u{202e}';
        assert!(run.stdout.contains("odd") && !run.stdout.contains(is_raw), "{line}: {run:?}");
    }
    let run = in_new_folder(&format!(
        r#"{prepare}; knights verify "$odd" "$odd" --format json | head -n 1"#
    ));
    assert_eq!(run.json()["file"], "odd\x1b[2J\x07\u{9b}\u{202e}\x7f");
}

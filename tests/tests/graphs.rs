//! `--graph`. The fixtures were written by networkx 3.6 (`.edgelist`, and those with a header) and
//! by nauty's `geng`, `copyg` and `genspecialg`. Each file in `written/` names the program that wrote
//! it: networkx 3.6, pandas 3.1, NumPy 2.4, SciPy 1.17, nauty 2.8 or Graphviz 2.43.

use std::fs;

use knights_tests::{Run, assert_refused, knights, knights_with, shell, workspace};
use serde_json::Value;

fn fixture(name: &str) -> String {
    workspace().join("tests/fixtures/graphs").join(name).display().to_string()
}

fn on(text: &str, line: &str) -> Run {
    let words = line.split_whitespace().chain(["--graph", "-"]);
    knights_with(&words.collect::<Vec<_>>(), text.as_bytes())
}

fn each_json(run: &Run) -> Vec<Value> {
    run.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// A square with one diagonal: 1 cycle and 12 directed paths.
const KITE: &str = "1 2\n2 3\n3 4\n4 1\n1 3\n";

#[test]
fn files_of_other_programs_give_the_published_counts() {
    for (name, count) in [
        ("dodecahedron.edgelist", "30"),
        ("dodecahedron.g6", "30"),
        ("dodecahedron.s6", "30"),
        ("grid.edgelist", "6"),
        ("prism.g6", "35"),
        ("q4.s6", "1344"),
    ] {
        let by_name = knights(&format!("count --graph {} --closed --format json", fixture(name)));
        let by_text =
            on(&fs::read_to_string(fixture(name)).unwrap(), "count --closed --format json");
        assert_eq!([&by_name.json()["count"], &by_text.json()["count"]], [count; 2], "{name}");
    }
}

#[test]
fn other_programs_files_of_one_graph_read_alike() {
    let files =
        Vec::from_iter(fs::read_dir(fixture("written")).unwrap().map(|it| it.unwrap().path()));
    assert!(files.len() > 20);
    for path in files {
        let is_wheel = path.file_name().unwrap().to_str().unwrap().starts_with("wheel");
        let (links, count) = if is_wheel { ("edges", "5") } else { ("arcs", "1") };
        let line = "count --closed --format json";
        let by_name = knights(&format!("{line} --graph {}", path.display()));
        for json in [by_name.json(), on(&fs::read_to_string(&path).unwrap(), line).json()] {
            assert!(
                json["vertices"] == 6 && json[links] == 10 && json["count"] == count,
                "{path:?} {json}"
            );
        }
    }
}

#[test]
fn options_settle_what_a_text_leaves_open() {
    for (text, options, count) in [
        ("5 3\n1 2\n2 4\n3 4\n", "--first-line sizes", "0"),
        ("5 3\n1 2\n2 4\n3 4\n", "--first-line edge", "2"),
        ("Stadt,Nachbar\na,b\nb,c\n", "--first-line heading", "2"),
        ("1: 2\n2: 3\n3: 1\n", "--graph-format neighbours", "6"),
        ("1: 2\n2: 3\n3: 1\n", "--arcs", "3"),
        ("0 1 1\n0 0 1\n0 0 0\n", "--graph-format matrix", "6"),
    ] {
        assert_eq!(
            on(text, &format!("count {options} --format json")).json()["count"],
            count,
            "{text}"
        );
    }
    assert!(on(KITE, "count --directed").stderr.contains("--arcs"));
    assert_refused("count 5x5 --arcs", 2, "--arcs");
}

#[test]
fn every_command_follows_the_arcs() {
    let ask = |command: &str| on(KITE, &format!("{command} --arcs --closed --from 3"));
    for command in ["list", "sample", "find --format moves"] {
        assert_eq!(ask(command).stdout, "3 4 1 2\n", "{command}");
    }
    let json = ask("count --by-move --check --format json").json();
    assert!(json["arcs"] == 5 && json["edges"].is_null() && json["count"] == "1", "{json}");
    assert_eq!(json["by_move"][4], serde_json::json!({"move": "4-1", "count": "1"}));
    assert_eq!(ask("estimate --samples 200 --format json").json()["estimate"], 1.0);
    assert!(ask("exists --forbid 1-2").stdout.contains("no arc leads to 2"));
    assert!(ask("count --require 2-1").stderr.contains("2-1 is no arc"));
    assert_eq!(ask("count --undirected").code, 2);
    // OEIS A027362
    let doubling: String = (0..152).map(|it| format!("{} {}\n", it / 2, it % 76)).collect();
    assert_eq!(on(&doubling, "count --arcs --closed --format json").json()["count"], "3616800768");

    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("g"), KITE).unwrap();
    let script =
        "for i in 0 1; do knights count --graph g --arcs --require 4-1 --shard $i/2 -o $i; done
        knights merge 0 1 --graph g --arcs | sed -n 2p; knights merge 0 1 --graph g; echo $?";
    assert_eq!(shell(script, folder.path()).stdout, "3\n2\n");
}

#[test]
fn edges_with_hyphens_in_their_ends_are_told_apart() {
    let text = "a-b,c\na,b-c\nc,a\nb-c,a-b\n";
    let moves = on(text, "count --by-move").stdout;
    assert!(moves.contains(r#""a"-"b-c""#) && moves.contains(r#""a-b"-"c""#), "{moves}");
    assert!(on(text, "count --forbid a-b-c").stderr.contains("could be"));
    assert_eq!(on(text, "list --from c --forbid \"a-b\"-c").stdout, "c a b-c a-b\n");
    assert_eq!(on(text, "list --from a --forbid a-[b-c]").stdout, "a c a-b b-c\n");
}

#[test]
fn control_characters_in_names_are_escaped() {
    let text = r#"{"edges": [["a\u001b[2J", "b\nValid"], ["b\nValid", "c"], ["a\u001b[2J", "a\u001b[2J"]]}"#;
    for command in [
        "list",
        "sample",
        "find",
        "exists --closed",
        "count --closed",
        "count --by-start",
        "count --by-move",
        "count --by-ends",
        "count --from a\x1b[2J",
        "count --from x",
    ] {
        let run = on(text, command);
        let all = run.stdout + &run.stderr;
        assert!(
            all.contains(r"a\u{1b}[2J") && !all.contains('\x1b') && !all.contains("\nValid"),
            "{command} {all}"
        );
    }
    assert_eq!(on(text, "find --to c --format json").json()["moves"][1], "b\nValid");
}

#[test]
fn a_file_past_the_budget_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    for (name, lines) in [("long", 2_000_000), ("short", 200_000)] {
        let path = folder.path().join(name);
        fs::write(&path, "1 2\n".repeat(lines)).unwrap();
        assert_refused(
            &format!("count --graph {} --memory 20MiB", path.display()),
            3,
            "raise --memory",
        );
    }
}

#[test]
fn a_stream_gets_a_line_for_each_graph() {
    let ask = |command: &str, name| knights(&format!("{command} --graph {}", fixture(name)));
    // Of the 34 graphs on five vertices, 8 have a cycle and 18 a path (OEIS A003216, A057864).
    for (kind, graphs) in [("--closed", 8), ("--open", 18)] {
        let counts = ask(&format!("count {kind}"), "five.g6").stdout;
        let verdicts = ask(&format!("exists {kind}"), "five.g6").stdout;
        assert_eq!((counts.lines().count(), verdicts.matches(" found").count()), (34, graphs));
        let mut pairs = counts.lines().zip(verdicts.lines());
        assert!(
            pairs.all(|(count, verdict)| count.ends_with(" 0") == verdict.ends_with("impossible"))
        );
    }
    assert!(ask("count --closed", "five.g6").stdout.ends_with("\nD~{ 12\n"));
    assert_eq!(ask("list --closed", "four.g6").stdout.lines().count(), 1 + 1 + 3);
    let [dense, sparse] = ["four.g6", "four.s6"].map(|name| {
        let results = each_json(&ask("count --by-start --format json", name));
        Vec::from_iter(results.iter().map(|it| (it["edges"].clone(), it["by_start"].clone())))
    });
    assert!(dense.len() == 6 && dense == sparse, "{dense:?} {sparse:?}");
    assert_refused(
        &format!("count --graph {} --shard 0/2", fixture("five.g6")),
        2,
        "several graphs",
    );
}

#[test]
fn a_graph_reads_alike_however_it_is_written() {
    for text in [
        KITE,
        "\u{feff}# a kite\r\n1\t2\r\n2\t3\r\n\r\n3\t4\r\n4\t1 # last side\r\n1\t3",
        "Source,Target,Weight\n1,2,a\n2,3,b\n3,4,c\n4,1,d\n1,3,e\n",
        "My kite graph;;\n;;\n1;2;\n2;3;\n3;4;\n4;1;\n1;3;\n",
        "from,to\n\"Le Mans\",Paris\nParis,Lyon\nLyon,Nice\nNice,Le Mans\nLe Mans,Lyon\n",
        "a-b\nb - c\nc -- d\nd–a\na<->c\n",
        "(1, 2),\n(2, 3),\n(3, 4),\n[4, 1],\n{1, 3}\n",
        "1 2 0.5\n2 3 1\n3 4 2e3\n4 1 -1\n1 3 7\n",
        "4\n0 1\n1 2\n2 3\n3 0\n0 2\n",
        "1 2\n2 1\n2 3\n3 3\n3 4\n4 1\n1 3\n",
        "c kite\np edge 4 5\ne 1 2\ne 2 3\ne 3 4\ne 4 1\ne 1 3\n",
        "NAME : kite\nTYPE : HCP\nDIMENSION : 4\nEDGE_DATA_FORMAT : EDGE_LIST\nEDGE_DATA_SECTION\n 1 2\n 2 3\n 3 4\n 4 1\n 1 3\n-1\nEOF\n",
        "NAME: kite\nDIMENSION: 4\nEDGE_DATA_FORMAT: ADJ_LIST\nEDGE_DATA_SECTION\n1 2 3\n4 -1\n3 2 4 -1\n-1\n",
        "strict graph {\n node [shape=box]; a -- b -- \"c c\" -- d -- a /* rim */\n a -- \"c c\" [color=red] }",
        "{\"edges\": [[1, 2], [2, 3], [3, 4], [4, 1], [1, 3]]}",
        "C^\n",
    ] {
        let json = on(text, "count --format json").json();
        let read = (json["vertices"].as_u64(), json["edges"].as_u64(), json["count"].as_str());
        assert_eq!(read, (Some(4), Some(5), Some("12")), "{text}");
    }
    let sized = on("4 6\n1 2\n1 3\n1 4\n2 3\n2 4\n3 4\n", "count --closed --format json");
    assert!(sized.json()["count"] == "3" && sized.stderr.contains("line 1 was taken for the size"));
    let notes = on("1 2\n2 1\n2 2\n", "count").stderr;
    assert!(notes.contains("2-1 on line 2") && notes.contains("2-2 on line 3"), "{notes}");
}

#[test]
fn a_bad_graph_is_refused_with_its_line() {
    for (text, cause) in [
        ("1 2\n3\n", "line 2"),
        ("0 1 2\n1 2\n", "line 2"),
        ("1 2\n2 -> 3\n", "line 1, column 1: other lines have arrows"),
        ("5 3\n1 2\n2 4\n3 4\n", "--first-line"),
        ("1: 2\n2: 3\n3: 1\n", "--arcs"),
        ("0,1,2\n1,2,3\n2,3,1\n", "--graph-format"),
        (">>graph6<<D~\n", "line 1"),
        (":~~~~~~~~\n", "limit"),
        ("p edge 2 1\ne 1 3\n", "line 2"),
        ("p edge 3 3\ne 1 2\n", "promises 3"),
        ("p edge 99999999999 0\n", "limit"),
        ("TYPE : ATSP\n", "not HCP"),
        ("DIMENSION : 3\nEDGE_DATA_SECTION\n1 2\n", "cut short"),
        ("", "no vertices"),
    ] {
        let run = on(text, "count");
        assert!(
            run.code == 2 && run.stdout.is_empty() && run.stderr.contains(cause),
            "{text}{run:?}"
        );
    }
    for (options, cause) in [
        ("--from 9", "--from: \"9\" is no vertex"),
        ("--require 2-4", "2-4 is no edge"),
        ("--require 1-2 --forbid 2-1", "both required and forbidden"),
        ("--piece king", "--piece"),
        ("--distinct", "--distinct"),
        ("--graph-format dimacs", "p edge"),
    ] {
        let run = on(KITE, &format!("count {options}"));
        assert!(run.code == 2 && run.stderr.contains(cause), "{options}{run:?}");
    }
}

#[test]
fn what_the_graph_command_writes_reads_back() {
    for board in ["5x5 --require a1-b3 --forbid c3-a2", "3x3", "2x3x2 --piece wazir"] {
        let count = |run: Run| run.json()["count"].clone();
        let expected = count(knights(&format!("count {board} --from a1 --format json")));
        let start = if board.starts_with("2x3x2") { "a1:1" } else { "a1" };
        for format in ["edges", "dimacs", "dot", "json"] {
            let text = knights(&format!("graph {board} --format {format}")).stdout;
            assert_eq!(
                count(on(&text, &format!("count --from {start} --format json"))),
                expected,
                "{text}"
            );
        }
    }
}

#[test]
fn every_command_keeps_the_conditions() {
    let conditions = "--from 2 --require 1-3 --forbid 1-4";
    let ask = |command: &str| on(KITE, &format!("{command} {conditions}"));
    assert_eq!(ask("count --check --format json").json()["count"], "1");
    for command in ["list", "sample", "find --format moves"] {
        assert_eq!(ask(command).stdout, "2 1 3 4\n", "{command}");
        assert_eq!(ask(&format!("{command} --closed")).code, 1, "{command}");
    }
    assert_eq!(ask("estimate --samples 200 --format json").json()["estimate"], 1.0);
    assert_eq!(ask("exists --format json").json()["verdict"], "found");
    assert!(ask("count --dry-run --format json").json()["refusal"].is_null());
}

#[test]
fn checkpoints_and_shards_know_the_graph_and_not_its_file() {
    let folder = tempfile::tempdir().unwrap();
    let script = "knights graph 5x6 > g; sort -r g > same; sed 1d g > other
        ask() { knights count --closed --require a1-b3 --forbid c3-d5 --engine dfs -q --graph \"$@\"; }
        ask g --checkpoint c | sed 1d; ask same --checkpoint c | sed 1d
        ask other --checkpoint c; echo $?
        ask g --shard 0/2 -o 0; ask same --shard 1/2 -o 1
        knights merge 0 1 --graph g | sed 1d; knights merge 0 1 --graph other; echo $?";
    let count = &knights("count 5x6 --closed --forbid c3-d5 --format json").json()["count"];
    let count = count.as_str().unwrap();
    let expected = format!(
        "{count}\n{count}\nResumed from a checkpoint.\n2\n{count}\nMerged from 2 shards.\n2\n"
    );
    assert_eq!(shell(script, folder.path()).stdout, expected);
}

//! `--graph`. The fixtures were written by networkx 3.6 (`.edgelist`, and those with a header) and
//! by nauty's `geng`, `copyg` and `genspecialg`.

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
        ("1 2\n2\n", "line 2"),
        ("0 1 2\n1 2\n", "line 2"),
        ("1 2\n2 -> 3\n", "line 2, column 1: an arrow belongs to a directed"),
        ("digraph { a -> b }", "directed"),
        ("&BP_\n", "directed"),
        (">>graph6<<D~\n", "line 1"),
        (":~~~~~~~~\n", "limit"),
        ("p sp 2 1\na 1 2 3\n", "line 2, column 1: an arc"),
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

//! Texts that were misread, or that come close to another form.

use knights_board::text::Remedy;
use knights_board::text::graph::{FirstLine, GraphFormat, GraphReader, NamedGraph};

use super::{read, read_by};

/// Such as `a-b! b-c d`: the edges, with a mark on the required, and then the lone vertices.
fn spelled(graph: &NamedGraph) -> String {
    let joint = if graph.directed { ">" } else { "-" };
    let edges = graph.edges.iter().enumerate().map(|(at, ends)| {
        let mark = if graph.required.contains(&at) { "!" } else { "" };
        ends.map(|end| graph.names[end].as_str()).join(joint) + mark
    });
    let lone = (0..graph.names.len()).filter(|it| !graph.edges.as_flattened().contains(it));
    Vec::from_iter(edges.chain(lone.map(|it| graph.names[it].clone()))).join(" ")
}

#[track_caller]
fn assert_read(cases: &[(&str, &str)]) {
    let got = |text| read(text).map_or_else(|error| error.to_string(), |graph| spelled(&graph));
    let wrong = cases.iter().filter(|(text, graph)| got(text) != *graph);
    let wrong = Vec::from_iter(wrong.map(|(text, _)| format!("{text:?} gave {}", got(text))));
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

const ABC: &str = "a-b a-c b-c";
const TRIANGLE: &str = "1-2 1-3 2-3";

#[test]
fn headings_name_the_columns() {
    assert_read(&[
        ("u,v\noak,elm\nelm,ash\n", "ash-elm elm-oak"),
        ("u v\nw x\nx u\nv w\n", "u-v u-x v-w w-x"),
        ("Node 1;Node 2\na;b\nb;c\nc;a\n", ABC),
        (",source,target\n0,1,2\n1,2,3\n2,3,1\n", TRIANGLE),
        ("\"\",\"V1\",\"V2\"\n\"1\",\"a\",\"b\"\n\"2\",\"b\",\"c\"\n\"3\",\"c\",\"a\"\n", ABC),
        ("\"from\" \"to\"\n\"1\" 1 2\n\"2\" 2 3\n\"3\" 3 1\n", TRIANGLE),
        ("km,to,from\n5,a,b\n6,b,c\n7,c,a\n", ABC),
        ("km,here,there\n5,1,2\n6,2,3\n7,3,1\n", TRIANGLE),
        ("Roads\n\nfrom,to,note\na,b,\"wet,\nslow\"\nb,c,\nfrom,to,note\nc,a,\n", ABC),
        ("| from | to |\n|---|---|\n| a | b |\n| b | c |\n| c | a |\n", ABC),
        ("sep=;\n;from;to\n;a;b\n;b;c\n;c;a\n", ABC),
        ("source a\na target\nsource target\n", "a-source a-target source-target"),
        ("0,a,b\n1,b,c\n2,c,a\n", ABC),
        ("0,1\na,b\nb,c\nc,a\n", ABC),
        ("My graph\n3 3\n1 2\n2 3\n3 1\n", TRIANGLE),
        ("Graphs\n1 2\n2 3\n3 1\n", TRIANGLE),
        ("# caf\u{fffd}\nCaf\u{fffd} roads, 2020\nfrom,to\na,b\nb,c\nc,a\n", ABC),
    ]);
}

#[test]
fn names_are_kept_as_written() {
    assert_read(&[
        ("a,Room #2\na,Room #3\n", "Room #2-a Room #3-a"),
        ("a a'\na' a''\n", "a-a' a'-a''"),
        ("C# F#\nF# 50%\n", "50%-F# C#-F#"),
        ("e\u{301},a\n\u{e9},b\n", "a-é b-é"),
        ("'Le Mans' Nice\nNice \"St. John's\"\n", "Le Mans-Nice Nice-St. John's"),
        ("a, \"b, c\"\n\"b, c\", d\n", "a-b, c b, c-d"),
        ("Le Mans - Nice\nNice - Le Havre\n", "Le Havre-Nice Le Mans-Nice"),
        ("a1:1 b1:2\nb1:2 hub\n", "a1:1-b1:2 b1:2-hub"),
        ("-1 2\n2 -3\n", "2--1 2--3"),
        ("(0, 0) (0, 1) {}\n(0, 1) (1, 1) {}\n", "(0, 0)-(0, 1) (0, 1)-(1, 1)"),
    ]);
}

#[test]
fn weights_data_and_comments_are_no_vertices() {
    assert_read(&[
        ("1 2 0,5\n2 3 1,5\n3 1 2\n", TRIANGLE),
        ("a;b;0,5\nb;c;1,5\nc;a;2,5\n", ABC),
        ("1 2 10\n2 3 20\n3 1 30\n", TRIANGLE),
        ("1 2 {'color': '#aa3311'}\n2 3 {}\n3 1 {'a': 1, 'b': 2}\n", TRIANGLE),
        ("a,b,{'x': 1, 'y': 2}\nb,c,{}\nc,a,{}\n", ABC),
        ("a,b # required\n#c,b\nb,c # slow, wet\nc,a\n", "a-b! a-c b-c"),
        ("1\t2\n2 3#last but one\n3\t\t1 // last\n", TRIANGLE),
        ("[(1, 2, {'w': 1}), (2, 3, {}), # rim\n (3, 1, {})]", TRIANGLE),
        ("4 3\n1 2 9\n2 3 9\n3 1 9\n", "1-2 1-3 2-3 4"),
        ("# not a directed graph\n# directed: false\na b\nb c\nc a\n", ABC),
    ]);
}

#[test]
fn matrices_and_lists_are_told_from_edges() {
    assert_read(&[
        ("3\n0 0 1\n0 0 1\n1 1 0\n", "1-3 2-3"),
        ("Who meets whom\n0 1 1\n1 0 1\n1 1 0\n", TRIANGLE),
        ("A = np.array([[0, 1, 1], [1, 0, 1], [1, 1, 0]])", TRIANGLE),
        (",a,b,c\na,,1,1\nb,1,,1\nc,1,1,\n", ABC),
        (",c,a,b\na,0,0,1\nb,1,1,0\nc,0,0,1\n", "a-b b-c"),
        ("1: 3 4\n2: 4 5\n3: 1 5\n4: 1 2\n5: 2 3\n", "1-3 1-4 2-4 2-5 3-5"),
        ("1 3 4\n2 4 5\n3 1 5\n4 1 2\n5 2 3\n", "1-3 1-4 2-4 2-5 3-5"),
        ("{1: [2, 3],\n 2: [1, 3],\n 3: [1, 2]}", TRIANGLE),
        ("a b c\nb c\nc\nd\n", "a-b a-c b-c d"),
        ("4 6\n2 3 4\n1 3 4\n1 2 4\n1 2 3\n", "1-2 1-3 1-4 2-3 2-4 3-4"),
    ]);
}

#[test]
fn each_format_has_its_whole_grammar() {
    let hcp = "DIMENSION : 3\nDISPLAY_DATA_TYPE : NO_DISPLAY\n";
    assert_read(&[
        ("Graph { Node [shape=box]; a -- b, c; b:s:n -- \"\\\nc\" }", ABC),
        ("graph { subgraph s { a } subgraph s { b } c -- subgraph s {} a -- {<b>} }", ABC),
        ("graph { x = y; {a -- b} -- \"\" + \"c\" [label=<<b>]</b>>][k=v] }", ABC),
        (
            &format!(
                "{hcp}FIXED_EDGES_SECTION\n1 2\n-1\nEDGE_DATA_SECTION\n1 2\n2 3\n-1\nEOF\n1 3\n"
            ),
            "1-2! 2-3",
        ),
        ("p 3 2\nc after\ne 1 2\ne 2 3\n", "1-2 2-3"),
        ("%%MatrixMarket matrix coordinate integer symmetric\n3 3 2\n2 1 1\n3 1 0\n", "1-2 3"),
        ("{\"nodes\": [1, 2, 3], \"edges\": [[1, 2]]}", "1-2 3"),
        (
            "{\"nodes\": [{\"name\": \"a\"}, {\"name\": \"b\"}], \"links\": [{\"source\": 0, \"target\": 1}]}",
            "a-b",
        ),
        ("{\"a\": [\"b\", \"c\"], \"b\": [\"a\", \"c\"], \"c\": [\"a\", \"b\"]}", ABC),
        (
            "Creator \"x\"\ngraph [ node [ id 1 graphics [ id 7 ] ] node [ id 2 ] edge [ source 1 target 2 ] ]",
            "1-2",
        ),
        (
            "<graphml><graph><node id='a&amp;b'><data><node id='c'/></data></node></graph></graphml>",
            "a&b",
        ),
    ]);
}

#[test]
fn a_text_that_says_so_is_directed() {
    for text in [
        "# Directed graph: sample\n1\t2\n3\t2\n",
        "# The edges are directed from left to right\n1 2\n3 2\n",
        "{\"graph\": {\"directed\": true}, \"edges\": [[1, 2], [3, 2]]}",
        "{\"type\": \"Directed\", \"edges\": [[1, 2], [3, 2]]}",
        "% asym unweighted\n1 2\n3 2\n",
        "Source,Target,Type\n1,2,Directed\n3,2,Directed\n",
        "1 -> 2\n2 <- 3\n",
        "digraph { {1 3} -> 2 }",
        "p sp 3 2\na 1 2 5\na 3 2 5\n",
        "{\"edges\": [[1, 2], [3, 2]], \"directed\": true}",
        "{\"arcs\": [[1, 2], [3, 2]]}",
    ] {
        assert_read(&[(text, "1>2 3>2")]);
    }
    assert_read(&[("from,to,type\na,b,directed\nb,c,undirected\n", "a>b b>c c>b")]);
}

#[test]
fn a_fault_is_named() {
    let hcp = "DIMENSION : 3\nEDGE_DATA_FORMAT : ADJ_LIST\nEDGE_DATA_SECTION\n1 2 3 -1\n";
    let cases = [
        ("p edge 3 2\ne 1 2\n", "cut short"),
        (hcp, "cut short"),
        ("3\n3\n1 2\n2 3\n", "cut short"),
        ("[(1, 2), (2, 3), (3,", "cut short"),
        ("graph { a -- b", "cut short"),
        ("graph [ node [ id 1 ]", "cut short"),
        ("<graphml><graph><node id='a'/>", "cut short"),
        ("{\"edges\": [[1, 2]", "cut short"),
        ("%%MatrixMarket matrix coordinate pattern general\n3 3 2\n1 2\n", "cut short"),
        ("edge(1,2). edge(2,3).\n", "logic program"),
        ("from,to,w\na,b,\nb,,1\n", "line 3, column 1: the cell for an end of the edge is empty"),
        ("2\n3 3\n1 2\n2 3\n3 1\n3 3\n1 2\n2 3\n3 1\n", "2 graphs"),
        ("graph { a } graph { b }", "second graph"),
        ("graph { 1a -- b }", "quotes"),
        ("graph { a -> b }", "digraph"),
        ("0 1 1 1\n1 0 1 1\n1 1 0 l\n1 1 1 0\n", "line 3, column 1: \"l\" in the matrix"),
        (",a,b,c\na,0,2,3\nb,2,0,4\nc,3,4,0\nTotal,5,6,7\n", "looks like a matrix"),
        ("{\"n\": 3, \"edges\": [[1, 2]]}", "counts 3 vertices"),
        ("source,target\n", "only a heading"),
        ("a-b-c\nc-d-a\n", "chain"),
        ("{\"nodes\": [{\"id\": 1}], \"links\": [{\"source\": 1, \"target\": 2}]}", "no node"),
        ("a,b\nb,Z\u{fffd}rich\n", "UTF-8"),
        ("0 1 1 1\n1 0 1 1\n1 1 0 \u{fffd}\n1 1 1 0\n", "UTF-8"),
        ("graph { a -- \"Z\u{fffd}rich\" }", "UTF-8"),
    ];
    let says = |text| read(text).map_or_else(|error| error.to_string(), |graph| spelled(&graph));
    let wrong = cases.iter().filter(|(text, cause)| !says(text).contains(cause));
    assert_eq!(Vec::from_iter(wrong.map(|(text, _)| (text, says(text)))), []);
}

#[test]
fn a_doubt_is_refused_until_it_is_settled() {
    let told = |format, first_line, arcs| {
        let mut reader = GraphReader::default();
        (reader.format, reader.first_line, reader.arcs) = (format, first_line, arcs);
        reader
    };
    let line = |line| (told(None, Some(line), false), Remedy::GiveFirstLine);
    let edges = (told(Some(GraphFormat::Edges), None, false), Remedy::GiveGraphFormat);
    let arcs = (told(None, None, true), Remedy::GiveArcs);
    let form = |format| (told(Some(format), None, false), Remedy::GiveArcs);
    let mut wrong = Vec::new();
    for (text, (reader, remedy), graph) in [
        ("5 3\n1 2\n2 4\n3 4\n", line(FirstLine::Sizes), "1-2 2-4 3-4 5"),
        ("5 3\n1 2\n2 4\n3 4\n", line(FirstLine::Edge), "1-2 2-4 3-4 3-5"),
        ("3 9\n1 2\n2 3\n3 1\n", line(FirstLine::Heading), TRIANGLE),
        ("Stadt,Nachbar\na,b\nb,c\nc,a\n", line(FirstLine::Heading), ABC),
        ("d,e\na,b\nb,c\nc,a\n", line(FirstLine::Edge), "a-b a-c b-c d-e"),
        ("Friends\na,b\nb,c\nc,a\n", line(FirstLine::Heading), ABC),
        ("0,1,2\n1,2,3\n2,3,1\n", edges, "0-1 1-2 2-3"),
        ("1-2 2-3\n2-3 3-1\n", edges, "1-2-2-3 2-3-3-1"),
        ("1 2\n2 3\n3 1\n0 0\n", edges, "1-2 1-3 2-3 0"),
        ("1 2\n2.0 1\n", edges, "1-2 1-2.0"),
        ("oak elm\nelm OAK\n", edges, "OAK-elm elm-oak"),
        ("e 1 2\ne 2 3\n", edges, "1-e 2-e"),
        ("1-2, 2-3, 3-1\n", edges, "1-2-2-3"),
        ("1 a\n2 b\n#\n1 2\n", edges, "1-2 1-a 2-b"),
        ("a,b\nb,c\nc,\"a,b\"\n", edges, "a-b a,b-c b-c"),
        ("n=4\n1 2\n2 3\n3 1\n", edges, TRIANGLE),
        ("a,b\nb,NA\n", edges, "NA-b a-b"),
        ("a,b\nb,c\nc,a #x\n", edges, "a-b a #x-c b-c"),
        ("# Nodes: 4 Edges: 3\n1 2\n2 3\n3 1\n", edges, TRIANGLE),
        ("1: 2\n2: 3\n3: 1\n", arcs, "1>2 2>3 3>1"),
        ("1: 2\n2: 3\n3: 1\n", form(GraphFormat::Neighbours), TRIANGLE),
        ("0 1 0\n0 0 1\n1 0 0\n", arcs, "1>2 2>3 3>1"),
        ("0 1 1\n0 0 1\n0 0 0\n", form(GraphFormat::Matrix), TRIANGLE),
    ] {
        let unaided = read(text).map(|it| spelled(&it)).map_err(|error| error.remedy());
        let aided = read_by(reader, text).map(|it| spelled(&it));
        if unaided != Err(Some(remedy)) || aided.as_deref() != Ok(graph) {
            wrong.push(format!("{text:?} {unaided:?} {aided:?}"));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn a_graph_past_the_budget_is_refused() {
    let mut reader = GraphReader::default();
    reader.memory = Some(20 << 20);
    let path = |edges| (0..edges).map(|at| format!("{at} {}\n", at + 1)).collect::<String>();
    let crowd = (0..2000).map(|at| format!("{at} ")).collect::<String>();
    assert!(read_by(reader, &path(1000)).is_ok());
    for text in
        [path(100_000), "1 2\n".repeat(500_000), format!("graph {{ {{{crowd}}} -- {{{crowd}}} }}")]
    {
        assert_eq!(read_by(reader, &text).unwrap_err().remedy(), Some(Remedy::GiveMemory));
    }
}

/// Each of these would take minutes if a line were searched again for each of its marks.
#[test]
fn a_long_line_of_marks_is_read() {
    for mark in ["#", "# ", "'a ", "(", "-", "a-"] {
        let marks = mark.repeat(200_000);
        assert_read(&[(&format!("a b #{marks}"), "a-b")]);
        assert!(read(&format!("a b\na b c {marks}\n")).is_err());
    }
}

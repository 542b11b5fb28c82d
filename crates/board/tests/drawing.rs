//! Drawn boards, as people save them.

use knights_board::text::{Drawing, Legend};

#[track_caller]
fn check(text: &str, holes: Option<&str>, expected: &str) {
    let read = Drawing::read(text, &Legend::board(holes))
        .map_or_else(|error| error.to_string(), |read| read.board.drawing().join("/"));
    let refused = expected.contains(' ');
    assert!(
        if refused { read.starts_with(expected) } else { read == expected },
        "{text:?}: {read}"
    );
}

#[test]
fn every_way_of_saving_a_board_reads_alike() {
    for text in [
        "#...\n..#.",
        "#...\r\n..#.\r\n",
        "\u{feff}#...\n..#.\n\u{1a}",
        "\n  # . . .  \n\n  . . # .\n\n",
        "#\u{a0}.\u{200b} . .\n.\t.\t#\t.",
        "#…\n..#.",
        "＃．．．\n..#.",
        "```text\n#...\n..#.\n```",
        "#,.,.,.\n.,.,#,.\n,,,\n",
        ";#;.;.;.;\n;.;.;#;.;",
        "\"#\",\".\",\".\",\".\"\n\".\",\".\",\"#\",\".\"",
        "| # | . | . | . |\n| . | . | # | . |",
        "#...\n..#.\nThe end",
        "2 # . . .\n1 . . # .\n  a b c d",
        "  abcd\n2 #... 2\n1 ..#. 1",
        "#,,,\n,,#,",
        "Mine,,,,\n,,,,\nRank,a,b,c,d,Remarks\n2,#,,,,checked\n1,,,#,,",
        "#... top row\n..#.",
        "#.../..#.",
        "// Mine\n// #...\n// ..#.",
        "//#...\n//..#.",
        "# #...\n# ..#.",
        "/*\n * # . . .\n * . . # .\n */",
        "[12:00:01] INFO #...\n[12:00:02] INFO ..#.",
        "  a b c d\n _________\n2|# . . .|\n1|. . # .|\n '-------'",
        "********\n* #... *\n* ..#. *\n********",
        "2\n4\n#...\n..#.",
        "V1,V2,V3,V4\n#,.,.,.\n.,.,#,.",
        "2 x 4\n#...\n..#.",
        "#,,,,seen\n,,#,,seen",
        "2.0,#,.,.,.\n1.0,.,.,#,.",
        "My board\n\n# drawn on Monday.\n#...\n..#.",
    ] {
        check(text, None, "#.../..#.");
    }
}

#[test]
fn named_holes_make_every_other_symbol_a_square() {
    check("X.o\n#.X", Some("X"), "#../..#");
    check(".XX\nXX.", Some("."), "#../..#");
    check("0,1,1\n1,1,0", Some("0"), "#../..#");
    check("0.0,1.0,1.0\n1.0,1.0,0.0", Some("0"), "#../..#");
    check("0.00e+00 1.00e+00\n1.00e+00 1.00e+00", Some("0"), "#./..");
    check(".,.\n.,.", Some(","), ".#./.#.");
    check("⬛\u{fe0f}⬜\n⬜⬛", Some("⬛"), "#./.#");
    check("abc\ndef", Some("af"), "#../..#");
    check("  o o\no o o\no   o", Some(" "), "#../.../.#.");
    check("\to\to\no\to\t", Some(" "), "#../..#");
    check("Our garden\n2 X o o\n1 o o X\n  a b c", Some("X"), "#../..#");
    check("\n oo\n\no o\no\n\n", Some(" "), "#../###/.#./.##");
}

#[test]
fn faults_are_refused_with_their_place() {
    check("...\n.X.", None, "line 2, column 2: 'X' is neither");
    check("XOOX\n....", None, "line 1, column 1: 'X' is neither");
    check("\nxyz\ndef", None, "line 2, column 1: 'x' is neither");
    check("...\nThe end\n...", None, "line 2, column 1: these words stand between rows");
    check("\n...\n....", None, "line 3, column 4: this row is 4 wide and the first is 3 wide");
    check("...\n..", None, "line 2, column 2: this row is 2 wide");
    check("X,,X\nX,o,X", Some("X"), "line 1, column 4: an empty cell comes before this");
    check("top,#,,\n,,,#", None, "line 1, column 1: this word stands among the cells");
    check("3 #..\n1 ...", None, "line 2, column 1: this rank does not follow the last");
    check(",X,o\no,o,", Some("X"), "line 1, column 2: an empty cell");
    check("1.5,0.0\n1.0,1.0", Some("0"), "line 1, column 1: every cell");
    check("inf,0,0\n0,1,0", Some("1"), "line 1, column 1: this word stands among the cells");
    check("###\n\u{fffd}\u{fffd}\u{fffd}\n...", None, "line 2, column 1: this is not UTF-8");
    for empty in ["", " \n\n", "##\n##", ",,\n,,"] {
        check(empty, None, "the board has no squares");
    }
    let corner = "o".repeat(60_000) + &"\no".repeat(60_000);
    check(&corner, Some(" "), "line 1, column 1: the rows are too uneven");
}

#[test]
fn a_size_or_a_prefix_is_told_from_cells() {
    for size in ["3 2", "2 3", "2x3", "2,3", "2\n3", "Mine\n2 3\n"] {
        for rows in ["1 0 0\n0 0 1", "100\n001", "1,0,0\n0,0,1"] {
            check(&format!("{size}\n{rows}"), Some("1"), "#../..#");
        }
    }
    check("2\n1 0\n0 0", Some("1"), "#./..");
    check("2 2\n1 0\n0 0", Some("1"), "#./..");
    check("1 2\n1 0\n0 0", Some("1"), "#./#./..");
    check("10\n00\n01", Some("1"), "#./../.#");
    check("5 3\n1 0 0\n0 0 1", Some("1"), "line 2, column 5: this row is 3 wide");
    check("// 1 0 0\n// 0 0 1", Some("1"), "#../..#");
    check("# . .\n# . #", None, "#../#.#");
    check("# # #\n# . #\n# # #", None, "###/#.#/###");
    check("+ o X\n+ o o", Some("X"), "..#/...");
    check("# # .\n# . #", Some("."), "..#/.#.");
    check("* o o\n* o o", Some("*"), "#../#..");
}

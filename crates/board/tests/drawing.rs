//! Drawn boards, as people save them.

use knights_board::Board;

#[track_caller]
fn check(text: &str, holes: Option<&str>, expected: &str) {
    let read = Board::from_drawing(text, holes)
        .map_or_else(|error| error.to_string(), |board| board.drawing().join("/"));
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
    check("1.0,0.0\n1.0,1.0", Some("0"), "line 1, column 1: every cell");
    for empty in ["", " \n\n", "##\n##", ",,\n,,"] {
        check(empty, None, "the board has no squares");
    }
    let corner = "o".repeat(60_000) + &"\no".repeat(60_000);
    check(&corner, Some(" "), "line 1, column 1: the rows are too uneven");
}

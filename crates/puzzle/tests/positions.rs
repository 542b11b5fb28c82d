//! Positions of knights, as people write them.

use knights_puzzle::swap::Arrangement;

fn read(text: &str) -> String {
    Arrangement::parse(text).map_or_else(|error| error.to_string(), |it| it.rows().join("/"))
}

#[test]
fn every_way_of_writing_a_position_reads_alike() {
    for text in [
        "n1n/3/N1N",
        "n1n/3/N1N w - - 0 1\n",
        "[Event \"Guarini\"]\n[FEN \"n1n/3/N1N w - - 0 1\"]",
        "FEN: n1n/3/N1N",
        "B1B/3/W1W",
        "n.n/.../N.N",
        "Due 1/2/2024\nB.B\n...\nW.W",
        "B_B\n___\nW_W",
        "3 3\nB.B\n...\nW.W",
        "3\nB.B\n...\nW.W",
        "// B . B\n// . . .\n// W . W",
        "# B.B\n# ...\n# W.W",
        " ___________\n| B |   | B |\n|___|___|___|\n|   |   |   |\n|___|___|___|\n| W |   | W |",
    ] {
        assert_eq!(read(text), "B.B/.../W.W", "{text}");
    }
    assert_eq!(read("n10/#9N"), "B........../#.........W");
    assert_eq!(read("nnn/NNN"), "BBB/WWW");
}

#[test]
fn doubtful_positions_are_refused() {
    for (text, problem) in [
        ("b1b/3/B1B", "is no knight in FEN"),
        ("n1n/1p1/N1N", "is no knight in FEN"),
        ("n1n/4/N1N", "wide"),
        ("n1n/3/N1N\nN1N/3/n1n", "several positions"),
        ("b.b/.../N.N", "either as W and B"),
    ] {
        assert!(read(text).contains(problem), "{text}: {}", read(text));
    }
}

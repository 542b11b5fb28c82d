//! The ways that people write a tour, and what must be refused.

use knights_board::Square;
use knights_board::text::{Drawing, Legend};
use knights_tour::{Attempt, Reader, verify};

const MOVES: &str = "a1 c2 a3 b1 d2 b3 c1 d3 b2 d1 c3 a2";
const GRID: &str = "3  6 11  8\n12 9  2  5\n1  4  7 10\n";
const RING: &str = "a3 c2 a1 b3 c1 a2 c3 b1";

fn names(attempt: &Attempt) -> String {
    let names = attempt.visits().iter().map(|visit| attempt.board().name(visit.square));
    names.collect::<Vec<_>>().join(" ")
}

/// Demands that `text` holds just these valid tours.
#[track_caller]
fn check(text: &str, expected: &[&str]) {
    let attempts = Reader::new().tours(text).unwrap_or_else(|error| panic!("{error} in\n{text}"));
    assert_eq!(attempts.iter().map(names).collect::<Vec<_>>(), expected, "in\n{text}");
    assert!(attempts.iter().all(|attempt| verify(attempt).tour().is_some()), "in\n{text}");
}

#[track_caller]
fn refused(reader: &Reader, text: &str, expected: &str) {
    let error = reader.tours(text).expect_err(text).to_string();
    assert!(error.contains(expected), "{error:?} for\n{text}");
}

fn on(board: &str) -> Reader {
    Reader::new().with_board(board.parse().unwrap())
}

const GRIDS: &[&str] = &[
    GRID,
    "2 5 10 7\n11 8 1 4\n0 3 6 9",
    "03;06;11;08\n12;09;02;05\n01;04;07;10",
    "3,6,11,8\n12,9,2,5\n1,4,7,10",
    "3, 6, 11, 8,\n12, 9, 2, 5,\n1, 4, 7, 10",
    "3\t6\t11\t8\n12\t9\t2\t5\n1\t4\t7\t10",
    "3\t\t6\t11\t8\n12\t9\t2\t5\n\t1\t4\t7\t10",
    "\"3\",\"6\",\"11\",\"8\"\n\"12\",\"9\",\"2\",\"5\"\n\"1\",\"4\",\"7\",\"10\"",
    "sep=;\n3.0;6.0;11.0;8.0\n12.0;9.0;2.0;5.0\n1.0;4.0;7.0;10.0",
    "My tour,,,,\n,,,,\n,3,6,11,8\n,12,9,2,5\n,1,4,7,10\n,,,,",
    "3\u{a0}6\u{a0}11\u{202f}8\n12\u{a0}9 2 5\n１ ４ ７ １０",
    "3 6 11 8 / 12 9 2 5 / 1 4 7 10",
    "3 4\n3 6 11 8\n12 9 2 5\n1 4 7 10",
    "3 x 4\n3 6 11 8\n12 9 2 5\n1 4 7 10",
    "Row 1: 3 6 11 8\nRow 2: 12 9 2 5\nRow 3: 1 4 7 10\nRow sums: 28 28 22",
    "3 6 11 8\n**12** 9 2 5\n(1) 4 7 10",
    "[ 3][ 6][11][ 8]\n[12][ 9][ 2][ 5]\n[ 1][ 4][ 7][10]",
    "grid = [[2,5,10,7],[11,8,1,4],[0,3,6,9]]",
    "int grid[3][4] = {\n  {2, 5, 10, 7},\n  {11, 8, 1, 4},\n  {0, 3, 6, 9},\n};",
    "array([[ 2,  5, 10,  7],\n       [11,  8,  1,  4],\n       [ 0,  3,  6,  9]])",
    "[[ 2  5 10  7]\n [11  8  1  4]\n [ 0  3  6  9]]",
    "[2, 5, 10, 7]\n[11, 8, 1, 4]\n[0, 3, 6, 9]",
    "A = [3 6 11 8; 12 9 2 5; 1 4 7 10]",
    "+----+----+----+----+\n|  3 |  6 | 11 |  8 |\n+----+----+----+----+\n| 12 |  9 |  2 |  5 |\n\
     +----+----+----+----+\n|  1 |  4 |  7 | 10 |\n+----+----+----+----+",
    "┌──┬──┬──┬──┐\n│ 3│ 6│11│ 8│\n├──┼──┼──┼──┤\n│12│ 9│ 2│ 5│\n├──┼──┼──┼──┤\n│ 1│ 4│ 7│10│\n└──┴──┴──┴──┘",
    "|   | a  | b | c  | d  |\n|---|----|---|----|----|\n| 3 | 3  | 6 | 11 | 8  |\n\
     | 2 | 12 | 9 | 2  | 5  |\n| 1 | 1  | 4 | 7  | 10 |",
    "Rank  a   b  c   d\n3     3   6  11  8\n2     12  9  2   5\n1     1   4  7   10",
    "3 | 3 6 11 8\n2 | 12 9 2 5\n1 | 1 4 7 10\n  +---------\n    A B C D",
    "  a b c d\n3 3 6 11 8 3\n2 12 9 2 5 2\n1 1 4 7 10 1\n  a b c d",
    "d c b a\n1 10 7 4 1\n2 5 2 9 12\n3 8 11 6 3",
    "3.0e+00 6.0e+00 1.1e+01 8.0e+00\n1.2E+01 9 2 5\n1E+00 4 7 10",
    "a b c d\n3 6 11 8\n12 9 2 5\n1 4 7 10",
    "3 3 6 11 8\n2 12 9 2 5\n1 1 4 7 10",
    ",0,1,2,3\n0,3,6,11,8\n1,12,9,2,5\n2,1,4,7,10",
    "   1 2 3 4\n1  3 6 11 8\n2  12 9 2 5\n3  1 4 7 10",
];

const MOVE_LISTS: &[&str] = &[
    MOVES,
    "a1 -> c2 -> a3 -> b1 -> d2 -> b3 -> c1 -> d3 -> b2 -> d1 -> c3 -> a2",
    "a1→c2→a3→b1→d2→b3→c1→d3→b2→d1→c3→a2",
    "a1-c2-a3-b1-d2-b3-\nc1-d3-b2-d1-c3-a2.",
    "A1 – C2 – A3 – B1 – D2 – B3 – C1 – D3 – B2 – D1 – C3 – A2",
    "A1C2A3B1D2B3C1D3B2D1C3A2",
    "1. Na1 2. Nc2 3. Na3 4. Nb1 5. Nd2 6. Nb3 7. Nc1 8. Nd3 9. Nb2 10. Nd1 11. Nc3 12. Na2",
    "1.Na1 Nc2 2.Na3 Nb1 3.Nd2 Nb3 4.Nc1 Nd3 5.Nb2 Nd1 6.Nc3 Na2",
    "Sa1 Sc2 Sa3 Sb1 Sd2 Sb3 Sc1 Sd3 Sb2 Sd1 Sc3 Sa2",
    "♘a1 ♘c2 ♘a3 ♘b1 ♘d2 ♘b3 ♘c1 ♘d3 ♘b2 ♘d1 ♘c3 ♘a2",
    "a1-c2 c2-a3 a3-b1 b1-d2 d2-b3 b3-c1\nc1-d3 d3-b2 b2-d1 d1-c3 c3-a2",
    "Moves: a1, c2, a3, b1, d2, b3, c1, d3, b2, d1, c3, a2",
    "a1\nc2\na3\nb1\nd2\nb3\nc1\nd3\nb2\nd1\nc3\na2",
    "Step 1: a1\nStep 2: c2\nStep 3: a3\nStep 4: b1\nStep 5: d2 b3 c1 d3 b2 d1 c3 a2",
    "step,square\n0,a1\n1,c2\n2,a3\n3,b1\n4,d2\n5,b3\n6,c1\n7,d3\n8,b2\n9,d1\n10,c3\n11,a2",
    "['a1', 'c2', 'a3', 'b1', 'd2', 'b3', 'c1', 'd3', 'b2', 'd1', 'c3', 'a2']",
    "(2,0)->(1,2)->(0,0)->(2,1)->(1,3)->(0,1)->(2,2)->(0,3)->(1,1)->(2,3)->(0,2)->(1,0)",
    "[(3, 1), (2, 3), (1, 1), (3, 2), (2, 4), (1, 2), (3, 3), (1, 4), (2, 2), (3, 4), (1, 3), (2, 1)]",
    "[[2,0],[1,2],[0,0],[2,1],[1,3],[0,1],[2,2],[0,3],[1,1],[2,3],[0,2],[1,0]]",
    "2,0\n1,2\n0,0\n2,1\n1,3\n0,1\n2,2\n0,3\n1,1\n2,3\n0,2\n1,0",
];

fn forms() -> impl Iterator<Item = &'static str> {
    GRIDS.iter().chain(MOVE_LISTS).copied()
}

#[test]
fn every_form_reads_alike() {
    forms().for_each(|form| check(form, &[MOVES]));
}

#[test]
fn line_endings_marks_and_blank_lines_change_nothing() {
    for form in forms() {
        check(&format!("\u{feff}{}\r\n", form.replace('\n', "\r\n")), &[MOVES]);
        check(&form.replace('\n', "\r"), &[MOVES]);
        check(&format!("\n \n{}\n\n", form.replace('\n', " \n\n")), &[MOVES]);
    }
}

#[test]
fn a_title_may_stand_above() {
    let titles = [
        "My tour",
        "Tour 1",
        "Tour1",
        "# Knight's tour, 3x4 (open)",
        "Board 3 x 4",
        "From a1 to a2",
        "Start: a1",
        "Solution #2 of 16",
        "2024-03-01",
        "Día 3: Übung (12 Felder)",
        "A tour\n======",
        "-- Tour --",
        ">>> solve(3, 4)",
        "x=3, y=4",
        "Step 1 of 2",
        "Tour(1)",
        "12:30",
    ];
    for (title, form) in titles.iter().flat_map(|title| forms().map(move |form| (title, form))) {
        check(&format!("{title}\n{form}"), &[MOVES]);
        check(&format!("{title}\n\n{form}\n\nThat is all."), &[MOVES]);
    }
}

#[test]
fn a_blank_line_or_dashes_start_the_next_tour() {
    // A line that gives the size is understood only at the top of a file.
    for form in forms().filter(|form| !form.starts_with("3 4\n") && !form.starts_with("3 x")) {
        for between in ["\n\n", "\n---\n", "\n\nAnother\n"] {
            check(&[form.trim_end(); 3].join(between), &[MOVES; 3]);
        }
    }
    check(&format!("{MOVES}\n{MOVES}\n{GRID}\n1 4 7\n6 # 2\n3 8 5"), &[MOVES, MOVES, MOVES, RING]);
    check("[[[2,5,10,7],[11,8,1,4],[0,3,6,9]], [[2,5,10,7],[11,8,1,4],[0,3,6,9]]]", &[MOVES; 2]);
}

#[test]
fn a_faulty_tour_does_not_swallow_the_next() {
    for (good, bad) in [(GRID, GRID.replace("11", "7")), (MOVES, MOVES.replace("d1", "a1"))] {
        let attempts = Reader::new().tours(&format!("{bad}\n\n{good}")).unwrap();
        let valid: Vec<_> = attempts.iter().map(|one| verify(one).tour().is_some()).collect();
        assert_eq!(valid, [false, true]);
    }
}

#[test]
fn holes_have_four_marks() {
    for hole in ["#", "**", "X", "-"] {
        check(&format!("1 4 7\n6 {hole} 2\n3 8 5"), &[RING]);
        check(&format!("|1|4|7|\n|6|{hole}|2|\n|3|8|5|"), &[RING]);
        check(
            &format!("1 4 7\n6 {hole} 2\n3 8 5\n{hole} {hole} {hole}"),
            &["a4 c3 a2 b4 c2 a3 c4 b2"],
        );
    }
}

#[test]
fn a_closed_list_may_repeat_its_first_square() {
    let ring = Reader::new()
        .with_board(Drawing::read("...\n.#.\n...", &Legend::board(None)).unwrap().board);
    let attempts = ring.tours(&format!("{RING} a3")).unwrap();
    assert_eq!((names(&attempts[0]).as_str(), attempts[0].says_closed()), (RING, Some(true)));
    assert!(verify(&attempts[0]).tour().unwrap().is_closed());
}

#[test]
fn json_names_its_own_board() {
    let grid = r#""grid": [[1,4,7],[6,null,2],[3,8,5]]"#;
    for board in [
        r#""board": "3x3", "holes": ["b2"]"#,
        r#""board": "3x3", "drawing": ["...", ".#.", "..."]"#,
        r#""verdict": "found""#,
    ] {
        let object = format!("{{{board}, {grid}}}");
        check(&object, &[RING]);
        check(&object.replace(',', ",\n  "), &[RING]);
        check(&format!("{object}\n{object}\n"), &[RING; 2]);
        check(&format!("```json\n// Mine\n{object}\n```\n"), &[RING]);
        check(&format!("[{object}, {object}]"), &[RING; 2]);
    }
    check(&format!(r#"{{"moves": "{MOVES}"}}"#), &[MOVES]);
}

#[test]
fn doubts_are_named() {
    let reader = Reader::new();
    refused(&reader, "3 6 1 8 12 9 2 5 11 4 7", "could be a grid without its line breaks or");
    refused(&on("8"), "(2,2) (3,4) (5,5)", "could count from 0 or from 1");
    refused(&reader, "Title,,,\n,,,\n,1,,\n,,,2", "line 2, column 1: this empty row could be");
}

#[test]
fn slips_are_placed() {
    let reader = Reader::new();
    refused(&reader, &GRID.replace("11", "1l"), "line 1, column 6: \"1l\" is not a step number");
    refused(&reader, &GRID.replace('9', "g"), "line 2, column 4: \"g\"");
    refused(&reader, &GRID.replace("10", "l0"), "line 3, column 9: \"l0\"");
    refused(&reader, &GRID.replace("10", "99999999999"), "line 3, column 9");
    refused(
        &reader,
        &GRID.replace(" 9", ""),
        "line 2, column 1: this row has 3 cells where others have 4",
    );
    refused(&reader, &GRID.replace("11", ""), "line 1, column 1: this row has 3 cells");
    refused(&reader, &MOVES.replace("d2", "dd"), "line 1, column 13: \"dd\" is not a square");
    refused(&reader, "a1\nc2\na\nb1", "line 3, column 1: \"a\" is not a square");
    refused(&reader, "a1 c2 (0,0)", "mixes square names and (row, column) pairs");
    refused(&reader, "a b c d\n3 3 6 11 8\n1 1 4 7 10", "is a row missing?");
    refused(
        &reader,
        "\ngrid = [[2,5,10,7],[11,8",
        "line 2, column 8: this bracket is never closed",
    );
    refused(&reader, "{\"grid\": [[1,2],\n[3,]]}", "line 2, column 4: bad JSON");
    refused(&reader, r#"{"verdict": "impossible", "grid": null}"#, "the verdict is \"impossible\"");
    refused(&reader, ",6,,\n12,,,\nreport,,,\n1,,,10", "line 3, column 1: \"report\"");
    refused(&reader, ",6,,\n12,,,\n1,,,l0", "line 3, column 5");
    refused(&reader, "Nothing to see", "no tour found");
    refused(&reader, "", "no tour found");
    refused(&on("4x3"), GRID, "this grid is 3x4, but the board is 4x3");
}

#[test]
fn limits_are_kept() {
    refused(&Reader::new(), "a1 zzz99999", "past the limit of 16777216 cells");
    refused(&on("60000x60000"), "a1 c2", "past the limit of 16777216 cells");
    refused(&Reader::new(), &" ".repeat(Reader::MAX_BYTES + 1), "past the limit of 128 MiB");
    refused(&Reader::new(), &"1\nnext one\n".repeat(Reader::MAX_TOURS + 1), "250000 tours");
}

#[test]
fn clue_grids_read_alike() {
    for text in [
        ". . . .\n. 9 . #\n1 . . .",
        "_ _ _ _\n_ 9 _ X\n1 __ _ _",
        ",,,\n,9,,#\n1,,,",
        "\t\t\t\n\t9\t\t#\n1\t\t\t",
        "0 0 0 0\n0 9 0 #\n1 0 0 0",
        "-1 -1 -1 -1\n-1 9 -1 #\n1 -1 -1 -1",
        "+--+--+--+--+\n|  |  |  |  |\n|  | 9|  | #|\n| 1|  |  |  |\n+--+--+--+--+",
        "| | a | b | c | d |\n|-|---|---|---|---|\n|3| | | | |\n|2| |9| |#|\n|1|1| | | |",
        "Rank\ta\tb\tc\td\n3\n2\t\t9\t\t#\n\t\t\t\t\n1\t1",
        "3 . . . .\n2 . 9 . #\n1 1 . . .",
        "Puzzle\n3 . . . .\n2 . 9 . #\n1 1 . . .\n  a b c d\n\nSolution\n3 6 11 8\n12 9 2 5\n1 4 7 10",
        r#"{"board":"3x4","holes":["d2"],"clues":[[null,null,null,null],[null,9,null,null],[1,null,null,null]]}"#,
    ] {
        let clues = Reader::new().clues(text).unwrap_or_else(|error| panic!("{error} in\n{text}"));
        let steps: Vec<_> = clues.visits().iter().map(|visit| visit.step).collect();
        assert_eq!((names(&clues).as_str(), &steps[..]), ("a1 b2", &[0, 8][..]), "in\n{text}");
        assert_eq!(clues.board().to_string(), "3x4", "in\n{text}");
        assert_eq!(clues.board().holes(), [Square::new(7)], "in\n{text}");
    }
}

#[test]
fn empty_cells_are_padding_only_around_a_full_grid() {
    for text in
        [",6,11,8\n12,9,2,5\n1,4,7,10", "3,6,,8\n,9,2,5\n1,4,7,", "3,6,11,\n12,9,2,\n1,4,7,"]
    {
        assert_eq!(Reader::new().tours(text).unwrap()[0].board().to_string(), "3x4", "{text}");
    }
}

#[test]
fn a_table_of_clues_says_how_its_doubtful_edges_were_read() {
    let notes = |reader: Reader, text: &str| {
        let grid = reader.clues(text).unwrap();
        Vec::from_iter(grid.notes().iter().map(|note| note.text.as_str())).join("\n")
    };
    assert_eq!(notes(Reader::new(), "3,,,8\n,9,,\n1,,,10"), "");
    for text in ["3,,,8,\n,9,,,\n1,,,10,", "3,,,8\n,9,,\n1,,,10\n,,,", ",3,,8\n,9,,\n,1,,10"] {
        assert!(notes(Reader::new(), text).contains("at the edge"), "{text}");
    }
    assert!(notes(Reader::new(), "n/a,,,\n12,9,,\n1,,,10").contains("read as a title"));
    assert_eq!(notes(Reader::new(), "Clues\n3 . . .\n. 9 . .\n1 . . ."), "");
    assert_eq!(notes(on("3x4"), "Clues\n3,,,\n,9,,\n1,,,"), "");
    assert_eq!(notes(Reader::new(), "3 . . .\n. 9 . .\n1 . . .\n\nGood luck"), "");
}

#[test]
fn text_among_the_rows_does_not_end_a_grid() {
    for rest in [",,about 5,\n1,,,10", ",,,about 10"] {
        let error = Reader::new().clues(&format!("3,,,8\n,9,,\n{rest}")).unwrap_err();
        assert!(error.to_string().starts_with("line 3, column"), "{error}");
    }
    assert!(Reader::new().clues("n/a,,,8\n,9,,\n1,,,10").is_err());
    let unfinished = Reader::new().tours("Rank,a,b,c\n3,1,4,\n2,6,9,\n1,3,8,").unwrap();
    assert_eq!(unfinished[0].visits().len(), 6);
    for text in [
        "3,,,8\n,9,,\n# a remark\n1,,,10",
        "3 . . 8\nNow think\n. 9 . .\n1 . . 10",
        "3 . . 8\n. 9 . .\n\nThe bottom row\n\n1 . . 10",
        "3 . . 8\n. 9 . .\nThe bottom row\n. . . .",
    ] {
        let clues = Reader::new().clues(text).unwrap();
        assert_eq!(clues.board().to_string(), "3x4", "{text}");
        assert!(clues.notes().iter().any(|note| note.text.contains("read as a remark")), "{text}");
    }
    check("3 6 11 8\nThe middle\n12 9 2 5\n1 4 7 10", &[MOVES]);
}

/// `prefix` and `suffix` round each line; `@` in the prefix is a digit that changes.
fn margined(text: &str, prefix: &str, suffix: &str) -> String {
    let line = |(line, at): (&str, u32)| {
        format!("{}{line}{suffix}\n", prefix.replace('@', &(at % 10).to_string()))
    };
    text.lines().zip(0..).map(line).collect()
}

#[test]
fn a_prefix_that_every_line_shares_is_no_cell() {
    let marks = ["# ", "// ", "/// ", "% ", "-- ", ";; ", "> ", " * ", "! ", "## ", "//", "• "];
    let logs = [
        "[INFO] ",
        "REM ",
        "main.py:12: ",
        "2024-03-01 12:00:0@,1@3 INFO solver: ",
        "[12:00:0@] ",
        "DEBUG:root: ",
    ];
    for form in forms().filter(|form| !form.contains("**")) {
        let logs = logs.iter().filter(|_| form.lines().count() > 2);
        for prefix in marks.iter().chain(logs) {
            check(&margined(form, prefix, ""), &[MOVES]);
            check(&margined(&format!("Mine\n\n{form}"), prefix, ""), &[MOVES]);
            check(&format!("Mine\n{}", margined(form, prefix, "")), &[MOVES]);
        }
    }
    check("# 1 4 7\n# 6 # 2\n# 3 8 5", &[RING]);
    check("#3 6 11 8\n#12 9 2 5\n#1 4 7 10", &[MOVES]);
    check(&format!("/*\n{} */", margined(GRID, " * ", "")), &[MOVES]);
    check(&format!("/* {} */", GRID.trim_end()), &[MOVES]);
    check(&margined(GRID, "/* ", " */"), &[MOVES]);
    check(&margined(GRID, "- ", ""), &[MOVES]);
}

#[test]
fn a_broken_rule_beside_file_letters_is_no_row() {
    let size = |reader: Reader, text: &str| reader.clues(text).unwrap().board().to_string();
    for rule in ["-- -- -- --", "- - - -", "--- --- --- ---", "— — — —"] {
        for text in [
            format!("a b c d\n{rule}\n{GRID}"),
            format!("{GRID}{rule}\na b c d"),
            format!("a b c d\n{rule}\n{GRID}{rule}\na b c d"),
        ] {
            check(&text, &[MOVES]);
            assert_eq!([size(Reader::new(), &text), size(on("3x4"), &text)], ["3x4"; 2], "{text}");
        }
    }
    for (rows, expected) in [
        ("-- -- -- --\n. . . 8\n. 9 . .\n1 . . .", "3x4"),
        ("-- -- -- --\n- - - 8\n- 9 - -\n1 - - -", "3x4"),
        ("- - - -\n- 7 - -\n1 - - -", "3x4"),
        ("- - - -\n12 9 2 5\n1 4 7 10", "3x4"),
    ] {
        assert_eq!(size(Reader::new(), &format!("a b c d\n{rows}")), expected, "{rows}");
    }
}

#[test]
fn marks_that_are_cells_stay() {
    let size = |reader: Reader, text: &str| reader.clues(text).unwrap().board().to_string();
    for text in ["- - - 8\n- 9 - -\n- - - 10", ";;;8\n;9;;\n;;;10", "-1 3 4 5\n-1 6 7 8\n-1 9 1 2"]
    {
        assert_eq!(size(on("3x4"), text), "3x4", "{text}");
        assert_eq!(size(Reader::new(), text), "3x4", "{text}");
    }
    assert_eq!(size(on("3x5"), &margined(GRID, "# ", "")), "3x5");
    assert_eq!(size(Reader::new(), &format!("a b c d e\n{}", margined(GRID, "# ", ""))), "3x5");
}

#[test]
fn rules_and_frames_are_no_cells() {
    let ranked = "3| 3 6 11 8 |\n2| 12 9 2 5 |\n1| 1 4 7 10 |";
    let rules = [
        "---------",
        "_________",
        " ___ ___ ___",
        "|___|___|",
        "~~~~~~",
        "¯¯¯¯¯¯",
        "=========",
        ".-------.",
        "'---'---'",
        "*********",
        "#########",
        "/-------\\",
        "╔═══╦═══╗",
    ];
    for rule in rules {
        for labels in ["a b c d", "1 2 3 4", "0 1 2 3", "A | B | C | D"] {
            check(&format!("{labels}\n{rule}\n{ranked}"), &[MOVES]);
            check(&format!("{rule}\n{ranked}\n{rule}\n{labels}"), &[MOVES]);
            check(&format!("{labels}\n{rule}\n{ranked}\n{rule}\n{labels}"), &[MOVES]);
        }
        check(&ranked.replace('\n', &format!("\n{rule}\n")), &[MOVES]);
    }
    for (edge, side) in
        [("*********", "*"), ("# # # # # #", "#"), ("+-----+", "!"), ("+-----+", ":")]
    {
        let rows = margined(GRID, &format!("{side} "), &format!(" {side}"));
        check(&format!("{edge}\n{rows}{edge}"), &[MOVES]);
    }
    check(" ___________\n|_3|_6|11|_8|\n|12|_9|_2|_5|\n|_1|_4|_7|10|", &[MOVES]);
    check(&format!("a b c d\n- - - -\n{ranked}"), &[MOVES]);
    check(&format!("<!--\n{GRID}-->"), &[MOVES]);
    check(&margined(GRID, "[1] \"", "\""), &[MOVES]);
    check(&format!("{GRID}1 2 3 4"), &[MOVES]);
}

#[test]
fn a_row_of_steps_that_counts_is_no_row_of_labels() {
    let wazir = Reader::new().with_piece("wazir".parse().unwrap());
    for labels in ["", "1 2 3\n", "a b c\n"] {
        let attempts = wazir.tours(&format!("{labels}7 8 9\n6 5 4\n1 2 3")).unwrap();
        assert_eq!(names(&attempts[0]), "a1 b1 c1 c2 b2 a2 a3 b3 c3", "{labels}");
    }
    assert_eq!(Reader::new().clues(",9,,,\n,,,7,\n1,,2,,3").unwrap().board().to_string(), "3x5");
}

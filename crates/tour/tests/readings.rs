//! Texts that could be read in several ways, and the words that people write around a tour.

use knights_board::text::Remedy;
use knights_board::{Board, Piece, Unwatched};
use knights_tour::{Attempt, Completion, FaultKind, Form, Reader, Request, verify};

const MOVES: &str = "a1 c2 a3 b1 d2 b3 c1 d3 b2 d1 c3 a2";
const RING: &str = "a3 c2 a1 b3 c1 a2 c3 b1";
const PAIRS: [[u32; 2]; 12] = [
    [2, 0],
    [1, 2],
    [0, 0],
    [2, 1],
    [1, 3],
    [0, 1],
    [2, 2],
    [0, 3],
    [1, 1],
    [2, 3],
    [0, 2],
    [1, 0],
];

fn on(board: &str) -> Reader {
    Reader::new().with_board(board.parse().unwrap())
}

#[track_caller]
fn only(reader: &Reader, text: &str) -> Attempt {
    let mut attempts = reader.tours(text).unwrap_or_else(|error| panic!("{error} in\n{text}"));
    assert_eq!(attempts.len(), 1, "in\n{text}");
    attempts.remove(0)
}

fn names(attempt: &Attempt) -> String {
    let names = attempt.visits().iter().map(|visit| attempt.board().name(visit.square));
    names.collect::<Vec<_>>().join(" ")
}

/// Demands a valid tour with these squares, and `note` among its notes.
#[track_caller]
fn check(reader: &Reader, text: &str, squares: &str, note: &str) {
    let attempt = only(reader, text);
    let notes = Vec::from_iter(attempt.notes().iter().map(|note| note.text.as_str())).join("\n");
    assert!(verify(&attempt).tour().is_some(), "{attempt:?} in\n{text}");
    assert_eq!(names(&attempt), squares, "in\n{text}");
    assert!(notes.contains(note), "{notes:?} in\n{text}");
}

fn each_pair(write: impl Fn(usize, u32, u32) -> String) -> String {
    PAIRS.iter().zip(1..).map(|(&[row, column], step)| write(step, row, column)).collect()
}

#[test]
fn the_rules_choose_how_numbers_are_read() {
    let row_end = |step: usize| if step.is_multiple_of(4) { "\n" } else { " " };
    for (text, note) in [
        (each_pair(|step, r, c| format!("{r},{c}{}", row_end(step))), "(row, column) pairs"),
        (each_pair(|_, r, c| format!("{},{}; ", r + 1, c + 1)), "(row, column) pairs"),
        (each_pair(|step, r, c| format!("{step}. {r} {c}\n")), "(row, column) pairs"),
        (format!("r,c,step\n{}", each_pair(|step, r, c| format!("{r},{c},{step}\n"))), "pairs"),
        (each_pair(|step, r, c| format!("{step},{r},{c},fine\n")), "pairs"),
        (format!("col,step,row\n{}", each_pair(|n, r, c| format!("{c},{n},{r}\n"))), ""),
        (each_pair(|_, r, c| format!("{r}/{c} ")), ""),
        (each_pair(|_, r, c| format!("{r}-{c} ")), ""),
        (each_pair(|step, r, c| format!("Step {step}: {r},{c}\n")), ""),
        ("Path: 8-6-0-9-7-1-10-3-5-11-2-4".to_owned(), "squares of 3x4"),
        (each_pair(|_, r, c| format!("{}{} ", r + 1, c + 1)), "two digits"),
        (each_pair(|_, r, c| format!("{} ", 4 * r + c)), "squares of 3x4, counted from 0"),
        (each_pair(|step, r, c| format!("{step},{}\n", 4 * r + c + 1)), "counted from 1"),
        ("[3, 6, 11, 8, 12, 9, 2, 5, 1, 4, 7, 10]".to_owned(), "the rows of a 3x4 grid"),
    ] {
        check(&Reader::new(), &text, MOVES, note);
        check(&on("3x4"), &text, MOVES, note);
    }
    check(&on("3x4"), &each_pair(|_, r, c| format!("({c},{r}) ")), MOVES, "(column, row)");
}

#[test]
fn a_faulty_text_is_reported_in_its_likeliest_reading() {
    let attempt = only(&Reader::new(), "1,1 2,3 3,1 1,2\n2,4 3,2 1,3 2,1\n3,3 1,4 3,4 2,2");
    let faults: Vec<_> = verify(&attempt).faults().iter().map(ToString::to_string).collect();
    assert_eq!(faults, ["step 10 to 11 ((1,4) to (3,4)) is no knight's move"]);
    assert!(
        attempt.notes().iter().any(|note| note.remedy == Some(Remedy::GiveForm)),
        "{attempt:?}"
    );
    assert_eq!(names(&only(&on("5x5"), "0 7 14 23")), "a5 c4 e3 d1");
}

#[test]
fn a_stated_form_is_kept() {
    let text = "2,0 1,2 0,0 2,1\n1,3 0,1 2,2 0,3\n1,1 2,3 0,2 1,0";
    check(&Reader::new().with_form(Form::Pairs), text, MOVES, "");
    assert_eq!(only(&Reader::new().with_form(Form::Grid), text).board().to_string(), "3x8");
    assert!(Reader::new().with_form(Form::Moves).tours(text).is_err());
    assert!(Reader::new().with_form(Form::Grid).tours(MOVES).is_err());
}

#[test]
fn what_surrounds_a_grid_is_set_aside() {
    for text in [
        "0 0 0 0\n0 0 0 0\n0 0 0 0\n\n3 6 11 8\n12 9 2 5\n1 4 7 10",
        "-1 -1 -1 -1\n-1 -1 -1 -1\n-1 -1 -1 -1\nSolved\n2 5 10 7\n11 8 1 4\n0 3 6 9",
        "7\n3 6 11 8\n12 9 2 5\n1 4 7 10",
        "3 6 11 8\n12 9 2 5\n1 4 7 10\n57",
        "Before:\n0 0 0 0\n0 0 0 0\n0 0 0 0\nAfter:\n3 6 11 8\n12 9 2 5\n1 4 7 10",
        "0 0 0 0\n0 0 0 0\n1 0 0 0\n\n3 6 11 8\n12 9 2 5\n1 4 7 10",
        "A: 3 6 11 8\nB: 12 9 2 5\nC: 1 4 7 10",
        "C1 C2 C3 C4\nR1 3 6 11 8\nR2 12 9 2 5\nR3 1 4 7 10",
        r"\begin{pmatrix} 3 & 6 & 11 & 8 \\ 12 & 9 & 2 & 5 \\ 1 & 4 & 7 & 10 \end{pmatrix}",
        "1. Na1 {a corner} Nc2 2. Na3 Nb1 3. Nd2 Nb3 4. Nc1 Nd3 5. Nb2 Nd1 6. Nc3 Na2 1-0",
        "2024,,,\n3,6,11,8\n12,9,2,5\n1,4,7,10",
        "3 4\na1 c2 a3 b1 d2 b3 c1 d3 b2 d1 c3 a2",
        "     [,1] [,2] [,3] [,4]\n[1,]  3 6 11 8\n[2,] 12 9 2 5\n[3,]  1 4 7 10",
        "\"\",\"V1\",\"V2\",\"V3\",\"V4\"\n\"1\",3,6,11,8\n\"2\",12,9,2,5\n\"3\",1,4,7,10",
        "  1 2 3 4\nA 3 6 11 8\nB 12 9 2 5\nC 1 4 7 10",
        "Row 1,3,6,11,8\nRow 2,12,9,2,5\nRow 3,1,4,7,10",
        "\\begin{tabular}{|c|c|c|c|}\n\\hline\n3 & 6 & 11 & 8 \\\\ \\hline\n\
         12 & 9 & 2 & 5 \\\\\n\\textbf{1} & 4 & 7 & 10\n\\end{tabular}",
        "Rank,a,b,c,d,Notes\n3,3,6,11,8,\n2,12,9,2,5,ends on a2\n1,1,4,7,10,ok",
        "3 6 11 8\n12 9 2 5  (the end)\n1 4 7 10  well done",
    ] {
        check(&Reader::new(), text, MOVES, "");
    }
    let table: String =
        MOVES.split(' ').zip(1..).map(|(at, n)| format!("{n};{at};seen\n")).collect();
    check(&Reader::new(), &format!("Step;Square;Comment\n{table}"), MOVES, "");
}

#[test]
fn layers_need_no_particular_titles() {
    let board: Board = "3x4x2".parse().unwrap();
    let tour = Request::new(&board, &Piece::knight()).find(&Unwatched).into_tour().unwrap();
    let row = |row: &[u32]| row.iter().map(|step| format!("{step} ")).collect::<String>() + "\n";
    let layers: Vec<String> =
        tour.steps().chunks(12).map(|l| l.chunks(4).map(row).collect()).collect();
    let abreast = layers[0].lines().zip(layers[1].lines()).map(|(a, b)| format!("{a}  {b}\n"));
    check(
        &Reader::new(),
        &abreast.collect::<String>(),
        &names(&Attempt::from(&tour)),
        "side by side",
    );
    for [first, second] in [["Floor 1\n", "Floor 2\n"], ["Top\n", "\nBottom\n"], ["", "\n"]] {
        let text = format!("{first}{}{second}{}", layers[0], layers[1]);
        check(&Reader::new(), &text, &names(&Attempt::from(&tour)), "");
    }
}

#[test]
fn a_game_starts_where_its_position_has_the_knight() {
    let eight = Request::new(&"8".parse().unwrap(), &Piece::knight());
    let start = eight.question().board().parse_square("c2").unwrap();
    let squares = names(&Attempt::from(&eight.from(start).find(&Unwatched).into_tour().unwrap()));
    let moves: String =
        squares.split(' ').skip(1).zip(1..).map(|(at, n)| format!("{n}. N{at} -- ")).collect();
    let game = format!("[Event \"?\"]\n[FEN \"8/8/8/8/8/8/2N5/8 w - - 0 1\"]\n\n{moves}*");
    check(&Reader::new(), &game, &squares, "is step 1");
    check(&Reader::new(), &format!("Start: a1\n{}", &MOVES[3..]), MOVES, "is step 1");
}

#[test]
fn unmarked_holes_are_taken_with_a_note() {
    check(&Reader::new(), "1 4 7\n6   2\n3 8 5", RING, "each gap in a row is read as a hole");
    check(&Reader::new(), "[[1,4,7],[6,null,2],[3,8,5]]", RING, "each null is read as a hole");
    check(&Reader::new(), "1 4 7\n6 - 2\n3 8 5", RING, "each - is read as a hole");
    check(&Reader::new(), "1 4 7 10\n8 11 2 5\n3 6 9", "a3 c2 a1 b3 d2 b1 c3 a2 c1 d3 b2", "gap");
}

#[test]
fn blanks_never_turn_into_holes() {
    for mark in ["-", "--", "X", "*", ".", "null", " "] {
        let attempt = only(&on("3x3"), &format!("1 4 7\n6 {mark} 2\n3 8 5"));
        assert!(attempt.board().holes().is_empty() && verify(&attempt).tour().is_none(), "{mark}");
    }
    let sparse = only(&Reader::new(), "- - - -\n- - - -\n1 - - -");
    assert_eq!((sparse.board().square_count(), verify(&sparse).length()), (12, 1));
    let dotted = only(&Reader::new(), "1 4 7\n6 . 2\n3 8 5");
    assert!(verify(&dotted).tour().is_none());
    let [note] = dotted.notes() else { panic!("{dotted:?}") };
    assert!(note.text.starts_with("it is a whole tour if the blank squares are holes"));
    assert_eq!(note.remedy, Some(Remedy::DrawBoard));
}

#[test]
fn among_clues_the_faintest_mark_is_the_blank() {
    for text in
        ["- - - -\n- 9 - #\n1 - - -", "- - - -\n- 9 - X\n1 - - -", "4\n. . . .\n. 9 . -\n1 . . ."]
    {
        let clues = Reader::new().clues(text).unwrap();
        assert_eq!((names(&clues).as_str(), clues.board().square_count()), ("a1 b2", 11), "{text}");
    }
    assert_eq!(Reader::new().clues("x x x\nx x 2\n1 x x").unwrap().board().square_count(), 9);
}

#[test]
fn labels_or_the_last_step_show_where_a_table_of_clues_ends() {
    for text in
        ["Mine,,,,\n,,,,\n,,,8,\n12,,,,\n1,,,,\n,,,,", ",a,b,c,d,\n3,,,,8,\n2,12,,,,\n1,1,,,,"]
    {
        let clues = Reader::new().clues(text).unwrap();
        assert_eq!((names(&clues).as_str(), clues.board().square_count()), ("a1 d3 a2", 12));
    }
}

#[test]
fn tours_keep_their_names() {
    for text in [
        "Red team: a1 b3 d2\nBlue team: a1 c2\nGreen team: e5",
        "Red team,a1,b3,d2\nBlue team,a1,c2,\nGreen team,e5,,",
        "Red team\na1 b3 d2\n\nBlue team\nMoves: a1 c2\n\n## Green team\ne5",
        "Red team\n. . .\n. . 2\n1 . .\nBlue team:\n. 2 .\n. . .\n1 . .\n\nGreen team\n1 . .\n. . .\n. . .",
    ] {
        let attempts = Reader::new().tours(text).unwrap();
        let titles: Vec<_> = attempts.iter().map(Attempt::title).collect();
        assert_eq!(titles, ["Red team", "Blue team", "Green team"].map(Some), "{text}");
    }
    assert_eq!(only(&Reader::new(), "Red team - a1 b3 d2").title(), Some("Red team"));
    assert!(Reader::new().tours("Red team: a1 b3\nBlue team: a1 c2 e1 dd").is_err());
    let parts = format!("Part 1: {}\nPart 2: {}", &MOVES[..17], &MOVES[18..]);
    check(&Reader::new(), &parts, MOVES, "parts of one tour");
}

#[test]
fn the_plainest_reason_comes_first() {
    for (reader, moves, expected) in [
        (on("5"), "b3 d4 c2 a1", "no move from a1 leads to an unvisited square"),
        (on("5"), "b3 d4 c2 e1", "a1 is cut off, and can no longer be reached"),
        (on("8").with_closed(true), "a1 b3 d4 c2", "no unvisited square leads back to a1"),
        (on("8").with_closed(true), "d4 b3 c5", "a1 has a way in but none out"),
    ] {
        let report = verify(&only(&reader, moves));
        let Completion::Impossible { reason, .. } = report.completion(&Unwatched) else { panic!() };
        assert_eq!((reason.as_str(), report.is_stuck()), (expected, moves.ends_with("a1")));
    }
}

#[test]
fn a_route_is_checked_and_searched_for() {
    let routed = |moves: &str, from: &str, via: &[&str], to: &str| {
        let attempt = only(&on("3x4"), moves);
        let square = |name: &str| attempt.parse_square(name).ok();
        let via: Vec<_> = via.iter().filter_map(|name| square(name)).collect();
        verify(&attempt.clone().with_route(square(from), &via, square(to)))
    };
    assert!(routed(MOVES, "a1", &["a3", "d3"], "a2").tour().is_some());
    let report = routed(MOVES, "b1", &["d3", "a3"], "c3");
    let faults: Vec<_> = report.faults().iter().map(|fault| (fault.kind, fault.step)).collect();
    assert_eq!(
        faults,
        [(FaultKind::WrongStart, 1), (FaultKind::WrongOrder, 3), (FaultKind::WrongEnd, 11)]
    );
    assert_eq!(routed("a1 c2", "", &[], "a2").completion(&Unwatched), Completion::Possible);
    assert_ne!(routed("a1 c2", "", &[], "b2").completion(&Unwatched), Completion::Possible);
}

#[test]
fn a_pair_may_have_any_punctuation_and_labels() {
    let pairs = [
        "(R . C)",
        "(R C)",
        "(R;C)",
        "(R|C)",
        "(R/C)",
        "(R-C)",
        "( R , C )",
        "<R,C>",
        "⟨R, C⟩",
        "（R，C）",
        "[R,C]",
        "[R;C]",
        "{R, C}",
        "[R][C]",
        "R:C",
        "R_C",
        "\"R,C\"",
        "('R', 'C')",
        "pos(R, C)",
        "at(R,C).",
        "Square[R, C]",
        "board[R][C]",
        "rRcC",
        "RRCC",
        "row R col C",
        "Row: R, Column: C",
        "row=R col=C",
        "(col C, row R)",
        "x=C, y=R",
        "(x: C, y: R)",
        "Point(x=C, y=R)",
        "Pos { row: R, col: C }",
        "{x: C, y: R}",
        "{'row': R, 'col': C}",
        "{\"y\": R, \"x\": C}",
        "java.awt.Point[x=C,y=R]",
        "(zeile=R, spalte=C)",
    ];
    for pattern in pairs {
        let written = |[row, column]: [u32; 2]| match pattern {
            "RRCC" => format!("R{row}C{column}"),
            "Row: R, Column: C" => format!("Row: {row}, Column: {column}"),
            _ => pattern.replace('R', &row.to_string()).replace('C', &column.to_string()),
        };
        let all = PAIRS.map(written);
        for text in [
            all.join(" "),
            all.join("\n"),
            all.join(" -> "),
            format!("[{}]", all.join(", ")),
            format!("path = [\n  {}\n]", all.join(",\n  ")),
            format!("Tour: {}", all.join(", ")),
            each_pair(|step, row, column| format!("{step}. {}\n", written([row, column]))),
            each_pair(|step, row, column| format!("Move {step}: {}\n", written([row, column]))),
        ] {
            check(&Reader::new(), &text, MOVES, "");
            check(&on("3x4"), &text, MOVES, "");
        }
    }
    for text in [
        each_pair(|_, r, c| format!("The knight goes to ({r}, {c})\n")),
        each_pair(|_, r, c| format!("<move row=\"{r}\" col=\"{c}\"/>\n")),
        each_pair(|step, r, c| format!("{step}: [{r}, {c}]\n")),
        each_pair(|step, r, c| format!("visit({step},{r},{c}).\n")),
        MOVES.split(' ').map(|square| format!("Knight to {square}\n")).collect(),
    ] {
        check(&Reader::new(), &text, MOVES, "");
    }
    let objects = each_pair(|step, r, c| {
        format!(",\n{{\n \"step\": {step},\n \"row\": {r},\n \"col\": {c}\n}}")
    });
    check(&Reader::new(), &format!("[{}]", &objects[1..]), MOVES, "");
    check(&Reader::new(), &format!("{{\"path\": [{}]}}", &objects[1..]), MOVES, "");
    check(&Reader::new(), &format!("({})", each_pair(|_, r, c| format!("({r} . {c})"))), MOVES, "");
    assert!(Reader::new().tours("(0,0) (1,-2) (0,4)").is_err());
}

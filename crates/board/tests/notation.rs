//! Reading and writing sizes, squares and pieces.

use knights_board::text::{Drawing, Legend};
use knights_board::{Board, BoardError, Piece, Position, Square, column_index, column_name};

fn board(size: &str) -> Board {
    size.parse().unwrap()
}

#[test]
fn sizes_are_rows_then_columns_then_layers() {
    for text in ["5x6", "5X6", "5×6", " 5 x 6 ", "05x06", "5x6x1"] {
        assert_eq!(board(text), Board::rectangle(5, 6).unwrap());
    }
    assert_eq!(board("8").to_string(), "8x8");
    let cuboid = board("2x3x4");
    assert_eq!([cuboid.rows(), cuboid.columns(), cuboid.layers()], [2, 3, 4]);
    assert_eq!(cuboid.to_string(), "2x3x4");
}

#[test]
fn bad_sizes_are_refused() {
    for text in ["", "0", "0x5", "5x", "x5", "-3x4", "+3x4", "2.5x4", "5 5", "2x2x2x2", "٥x٥"] {
        assert_eq!(text.parse::<Board>(), Err(BoardError::Size(text.to_owned())));
    }
    for text in ["99999999999x2", "65536x65536", "4294967295x4294967295x4294967295"] {
        assert_eq!(text.parse::<Board>(), Err(BoardError::TooManyCells(text.to_owned())));
    }
}

#[test]
fn columns_are_lettered_as_in_a_spreadsheet() {
    for (column, name) in [(0, "a"), (25, "z"), (26, "aa"), (701, "zz"), (702, "aaa")] {
        assert_eq!(column_name(column), name);
        assert_eq!(column_index(&name.to_uppercase()), Some(column));
    }
    assert_eq!(["", "a1", "é", "zzzzzzzz"].map(column_index), [None; 4]);
}

#[test]
fn a1_is_the_dark_bottom_left_square() {
    let board = board("4x5");
    let [a1, b1, e4] = ["a1", "B1", " e4 "].map(|name| board.parse_square(name).unwrap());
    assert_eq!([a1, e4].map(|at| board.position(at)), [Position::new(3, 0), Position::new(0, 4)]);
    assert_eq!([a1, b1, e4].map(|square| board.is_dark(square)), [true, false, false]);
}

#[test]
fn every_name_reads_back() {
    for board in ["1x1", "12x30", "2x3x4"].map(board) {
        for square in board.squares() {
            assert_eq!(board.parse_square(&board.name(square)), Ok(square));
        }
    }
    assert_eq!(board("2x3x4").name(Square::new(23)), "c1:4");
    assert_eq!(board("2x3x4").parse_square("a2"), Ok(Square::new(0)));
    for board in ["1x4294967295", "4294967295x1", "1x1x4294967295", "65535x65537"].map(board) {
        let last = Square::new(u32::MAX - 1);
        assert_eq!(board.parse_square(&board.name(last)), Ok(last));
        assert!(board.parse_square("a0").is_err());
    }
}

#[test]
fn bad_squares_are_refused_with_the_reason() {
    let ring = Drawing::read("...\n.#.\n...", &Legend::board(None)).unwrap().board;
    for (names, reason) in [
        (&["z9", "a0", "a4", "d1", "a1:2", "a1:0"][..], "runs from a1 to c3"),
        (&["", "a", "1", "1a", "a1b", "a-1", "é1", "a1:"], "a column letter and a row number"),
        (&["b2"], "it is a hole"),
    ] {
        for name in names {
            let message = ring.parse_square(name).unwrap_err().to_string();
            assert!(message.contains(reason), "{message}");
        }
    }
}

#[test]
fn pieces_have_one_spelling_however_they_are_typed() {
    for (typed, shown) in [
        ("Knight", "knight"),
        ("(2, 1)", "knight"),
        ("1,2+2,1", "knight"),
        ("1,0", "wazir"),
        ("wazir + 1,1", "king"),
        ("1,3", "camel"),
        ("2,3", "zebra"),
        ("1,4", "giraffe"),
        ("3,4+5,0", "fiveleaper"),
        ("1,2+0,1", "0,1+1,2"),
    ] {
        let piece: Piece = typed.parse().unwrap();
        assert_eq!(piece.to_string(), shown);
        assert_eq!(piece.is_knight(), shown == "knight");
        assert_eq!(shown.parse(), Ok(piece));
    }
    for text in ["", "dragon", "0,0", "1", "1,2,3", "-1,2", "1,2+", "1,99999999999"] {
        assert_eq!(text.parse::<Piece>(), Err(BoardError::Piece(text.to_owned())));
    }
}

//! What `verify` says of valid, faulty and unfinished tours.

use knights_board::text::{Drawing, Legend};
use knights_board::{Board, Motion, Piece, Square, Unwatched, Watcher};
use knights_tour::{Attempt, Completion, Reader, Report, Request, Tour, verify};
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

fn report(reader: Reader, text: &str) -> Report {
    verify(&reader.tours(text).unwrap()[0])
}

fn on(board: &str) -> Reader {
    Reader::new().with_board(board.parse().unwrap())
}

#[track_caller]
fn check_faults(reader: Reader, text: &str, expected: &[&str]) {
    let report = report(reader, text);
    assert_eq!(report.faults().iter().map(ToString::to_string).collect::<Vec<_>>(), expected);
    assert!(report.tour().is_none());
}

#[test]
fn sample_tours_are_valid() {
    for (text, length, closed) in [
        (include_str!("data/3x4-open.txt"), 12, false),
        (include_str!("data/5x5-open.txt"), 25, false),
        (include_str!("data/6x6-closed.txt"), 36, true),
        (include_str!("data/8x8-open.txt"), 64, false),
        (include_str!("data/8x8-closed.txt"), 64, true),
    ] {
        let report = report(Reader::new(), text);
        assert_eq!((report.length(), report.tour().map(Tour::is_closed)), (length, Some(closed)));
        assert!(!report.sums().unwrap().is_magic());
    }
}

#[test]
fn faults_use_the_writers_numbers_and_notation() {
    let check = |text, expected| check_faults(Reader::new(), text, expected);
    check("[[11,8,5,0],[0,3,10,7],[9,6,1,4]]", &["0 stands twice, on d3 and a2", "2 is missing"]);
    check("[[0,3,6],[5,8,1],[2,7,4]]", &["step 7 to 8 (b1 to b2) is no knight's move"]);
    check("[[1,4,7],[6,9,2],[3,8,5]]", &["step 8 to 9 (b1 to b2) is no knight's move"]);
    check("3 6 11 8\n99 9 2 5\n1 4 7 10", &["12 is missing", "99 on a2 is past the last step, 12"]);
    check("1 . .\n. . 2\n. 5 .", &["3 to 4 are missing"]);
    check("(1,1) (2,3) (3,3)", &["step 2 to 3 ((2,3) to (3,3)) is no knight's move"]);
    check("c3 e4 g5 e4", &["step 4 returns to e4, visited at step 2"]);
    check(
        "a1 c2 e1 c2 a1",
        &["step 4 returns to c2, visited at step 2", "step 5 returns to a1, visited at step 1"],
    );
    check("0. a1 1. c2 3. e3", &["2 is missing"]);
    check_faults(on("3x4"), "a1 c2 e1", &["step 3 is on e1, which is no square of the board"]);
    check(
        "a1 c2 a3 b1 d2 b3 c1 d3 b2 d1 c3 a2 a1",
        &["the tour does not close: step 12 to 1 (a2 to a1) is no knight's move"],
    );
    let wazir = Reader::new().with_piece("wazir".parse().unwrap()).with_closed(true);
    check_faults(wazir, "1 2", &["a closed tour needs at least three squares"]);
}

#[test]
fn magic_sums_follow_the_numbering() {
    // William Beverley's tour of 1848.
    let beverley = "1 30 47 52 5 28 43 54\n48 51 2 29 44 53 6 27\n31 46 49 4 25 8 55 42\n\
        50 3 32 45 56 41 26 7\n33 62 15 20 9 24 39 58\n16 19 34 61 40 57 10 23\n\
        63 14 17 36 21 12 59 38\n18 35 64 13 60 37 22 11";
    let from_one = report(Reader::new(), beverley);
    let sums = from_one.sums().unwrap();
    assert!(sums.is_magic());
    assert_eq!((sums.rows, sums.columns), (vec![260; 8], vec![260; 8]));
    assert_eq!(sums.diagonals, Some([282, 210]));

    let tour = from_one.tour().unwrap();
    let moves = tour.squares().iter().enumerate();
    let moves: String =
        moves.map(|(step, &at)| format!("{step}. {} ", tour.board().name(at))).collect();
    assert_eq!(report(Reader::new(), &moves).sums().unwrap().rows, [252; 8]);
}

#[test]
fn symmetries_are_those_of_the_moves() {
    let names = |report: Report| -> Vec<String> {
        report.symmetries().iter().map(ToString::to_string).collect()
    };
    assert_eq!(names(report(Reader::new(), "1 4 7 10\n8 11 2 5\n3 6 9 12")), ["half-turn"]);
    assert_eq!(names(report(Reader::new(), "1 4 7 10\n12 9 2 5\n3 6 11 8")), [""; 0]);
    assert_eq!(names(report(Reader::new(), "1 4 7\n6 # 2\n3 8 5")).len(), 7);
    let wazir = Reader::new().with_piece("wazir".parse().unwrap());
    assert_eq!(names(report(wazir.clone(), "1 2 3\n6 5 4\n7 8 9")), ["half-turn"]);
    assert_eq!(names(report(wazir, "1 6 7 12\n2 5 8 11\n3 4 9 10")), ["left-right mirror"]);

    let board: Board = "6".parse().unwrap();
    let piece = Piece::knight();
    let found =
        Request::new(&board, &piece).closed(true).symmetry(Motion::QuarterTurn).find(&Unwatched);
    assert_eq!(names(verify(&Attempt::from(&found.into_tour().unwrap()))).len(), 3);
}

/// Tries every continuation.
fn can_finish(board: &Board, path: &mut Vec<Square>, closed: bool) -> bool {
    let knight = Piece::knight();
    if path.len() == board.square_count() {
        return !closed || board.is_move(&knight, path[path.len() - 1], path[0]);
    }
    let next = path.last().map_or(board.squares().collect(), |&last| board.moves(&knight, last));
    next.into_iter().any(|square| {
        !path.contains(&square) && {
            path.push(square);
            let finished = can_finish(board, path, closed);
            path.pop();
            finished
        }
    })
}

#[test]
fn the_step_to_go_back_to_agrees_with_brute_force() {
    let mut random = ChaCha8Rng::seed_from_u64(41);
    let mut outcomes = [0; 3];
    for (drawing, closed) in [
        ("....\n....\n....", false),
        ("....\n....\n....\n....", false),
        (".....\n.....\n.....\n.....", false),
        ("#..#\n....\n....\n#..#", false),
        ("#..#\n....\n....\n#..#", true),
    ] {
        let board = Drawing::read(drawing, &Legend::board(None)).unwrap().board;
        for _ in 0..15 {
            let mut path = vec![*board.squares().collect::<Vec<_>>().choose(&mut random).unwrap()];
            for _ in 0..random.random_range(0..board.square_count() - 1) {
                let mut next = board.moves(&Piece::knight(), path[path.len() - 1]);
                next.retain(|square| !path.contains(square));
                path.extend(next.choose(&mut random));
            }
            let finishes =
                |&length: &usize| can_finish(&board, &mut path[..length].to_vec(), closed);
            let expected = (0..=path.len()).rev().find(finishes);
            let attempt =
                Attempt::from(&Tour::new(board.clone(), Piece::knight(), path.clone(), closed));
            match verify(&attempt).completion(&Unwatched) {
                Completion::Possible => assert_eq!(expected, Some(path.len())),
                Completion::Impossible { keep, hopeless, .. } => {
                    assert_eq!((keep, hopeless), (expected, expected.map_or(0, |keep| keep + 1)));
                }
                other => panic!("{other:?}"),
            }
            outcomes[expected.map_or(0, |keep| 1 + usize::from(keep == path.len()))] += 1;
        }
    }
    assert!(outcomes.iter().all(|&count| count > 0), "{outcomes:?}");
}

#[test]
fn a_stopped_search_proves_nothing() {
    struct Impatient;
    impl Watcher for Impatient {
        fn should_stop(&self) -> bool {
            true
        }
    }
    let completion = report(on("100"), "a1 c2 e3").completion(&Impatient);
    assert!(matches!(completion, Completion::Unknown { .. }), "{completion:?}");
}

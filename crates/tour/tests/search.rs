//! The search, against trying every path.

mod checker;

use checker::{board, settle};
use knights_board::{Board, Motion, Piece, Position, Square, Unwatched, Watcher, Wrap};
use knights_tour::{Question, Request, Tour};
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

fn request(size: &str, piece: &str) -> Request {
    Request::new(&board(size), &piece.parse().unwrap())
}

/// Whether any path through all the squares is `wanted`.
fn any_path(board: &Board, piece: &Piece, wanted: &dyn Fn(&[Square]) -> bool) -> bool {
    fn extend(
        moves: &[Vec<Square>],
        path: &mut Vec<Square>,
        left: usize,
        wanted: &dyn Fn(&[Square]) -> bool,
    ) -> bool {
        if left == 0 {
            return wanted(path);
        }
        moves[path.last().map_or(moves.len() - 1, |last| last.index())].iter().any(|&next| {
            !path.contains(&next) && {
                path.push(next);
                let found = extend(moves, path, left - 1, wanted);
                path.pop();
                found
            }
        })
    }
    let cells = (0..board.cell_count() as u32).map(Square::new);
    let mut moves: Vec<_> = cells.map(|cell| board.moves(piece, cell)).collect();
    moves.push(board.squares().collect());
    extend(&moves, &mut Vec::new(), board.square_count(), wanted)
}

fn uses(path: &[Square], closed: bool, [a, b]: [Square; 2]) -> bool {
    let mut moves =
        path.iter().zip(path.iter().cycle().skip(1)).take(path.len() - usize::from(!closed));
    moves.any(|(&from, &to)| [from, to] == [a, b] || [from, to] == [b, a])
}

fn in_order(path: &[Square], via: &[Square]) -> bool {
    path.iter().filter(|square| via.contains(square)).eq(via)
}

fn turned(board: &Board, turn: Motion, square: Square) -> Square {
    let Position { row, column, .. } = board.position(square);
    let (up, left) = (board.rows() - 1 - row, board.columns() - 1 - column);
    let (row, column) = if turn == Motion::HalfTurn { (up, left) } else { (column, up) };
    Square::new(row * board.columns() + column)
}

fn is_symmetric(board: &Board, turn: Motion, path: &[Square]) -> bool {
    let image = |step: usize| turned(board, turn, path[step % path.len()]);
    (0..path.len()).all(|step| uses(path, true, [image(step), image(step + 1)]))
}

fn is_magic(board: &Board, path: &[Square]) -> bool {
    let (mut rows, mut columns) =
        (vec![0; board.rows() as usize], vec![0; board.columns() as usize]);
    for (&square, step) in path.iter().zip(1..) {
        rows[board.position(square).row as usize] += step;
        columns[board.position(square).column as usize] += step;
    }
    [rows, columns].iter().all(|sums| sums.iter().all(|&sum| sum == sums[0]))
}

#[test]
fn random_requests_agree_with_trying_every_path() {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let kinds = [
        ("3x4", "knight", Wrap::None),
        ("4x5", "knight", Wrap::None),
        ("3x7", "knight", Wrap::None),
        ("2x5", "knight", Wrap::Cylinder),
        ("3x3", "knight", Wrap::Torus),
        ("4x4", "wazir", Wrap::None),
        ("3x5", "wazir", Wrap::None),
        ("2x2x3", "wazir", Wrap::None),
        ("3x3", "king", Wrap::None),
        ("2x5", "king", Wrap::None),
        ("1x3", "0,1+0,2", Wrap::None),
    ];
    let mut found = 0;
    for case in 0..1500 {
        let (size, piece, wrap) = kinds[case % kinds.len()];
        let (whole, piece) = (board(size).with_wrap(wrap), piece.parse::<Piece>().unwrap());
        let mut squares: Vec<_> = whole.squares().collect();
        squares.shuffle(&mut random);
        let board = whole.with_holes(squares.drain(..[0, 0, 1, 2][case % 4])).unwrap();
        let some_walk = |most: usize, random: &mut ChaCha8Rng| {
            let length = random.random_range(0..=most) * usize::from(random.random::<bool>());
            let first = squares.choose(random).copied();
            let onward = |&from: &Square| board.moves(&piece, from).choose(random).copied();
            std::iter::successors(first, onward).take(length).collect::<Vec<_>>()
        };
        let [prefix, to, required, forbidden] =
            [3, 1, 2, 2].map(|most| some_walk(most, &mut random));
        let [required, forbidden] =
            [required, forbidden].map(|two| <[Square; 2]>::try_from(two).ok());
        let count = random.random_range(0..7) * usize::from(random.random::<bool>());
        let via: Vec<_> = squares.choose_multiple(&mut random, count).copied().collect();
        let closed = random.random_ratio(1, 3);

        let mut question = Question::new(board.clone(), piece.clone()).closed(closed);
        question.conditions.required.extend(required);
        question.conditions.forbidden.extend(forbidden);
        let mut request = Request::from_question(question).prefix(&prefix).via(&via);
        request = to.iter().copied().fold(request, Request::to).seed(case as u64);
        let wanted = |path: &[Square]| {
            path.starts_with(&prefix)
                && path.ends_with(&to)
                && in_order(path, &via)
                && required.is_none_or(|ends| uses(path, closed, ends))
                && forbidden.is_none_or(|ends| !uses(path, closed, ends))
                && (!closed
                    || path.len() > 2 && board.is_move(&piece, path[0], path[path.len() - 1]))
        };
        match settle(request.clone()) {
            Some(tour) => {
                assert!(wanted(tour.squares()), "{request:?}");
                found += 1;
            }
            None => assert!(!any_path(&board, &piece, &wanted), "{request:?}"),
        }
    }
    assert!((300..1200).contains(&found), "{found} tours: one verdict is hardly tested");
}

#[test]
fn symmetric_tours_agree_with_trying_every_path() {
    let mut random = ChaCha8Rng::seed_from_u64(2);
    let kinds = [
        ("2x2", "wazir"),
        ("3x3", "king"),
        ("3x3", "knight"),
        ("2x5", "king"),
        ("2x7", "wazir"),
        ("4x4", "wazir"),
        ("5x5", "wazir"),
        ("4x5", "wazir"),
        ("4x4", "knight"),
        ("3x7", "knight"),
        ("3x3", "1,2+0,1"),
        ("1x10", "0,1+0,3"),
    ];
    let mut found = 0;
    for case in 0..240 {
        let (size, piece) = kinds[case % kinds.len()];
        let (whole, piece) = (board(size), piece.parse::<Piece>().unwrap());
        let quarter = whole.rows() == whole.columns() && random.random();
        let turn = if quarter { Motion::QuarterTurn } else { Motion::HalfTurn };
        let cells = whole.cell_count() as u32;
        let inner = |hole: &u32| cells > 4 && *hole < cells;
        let hole = Some(random.random_range(0..2 * cells)).filter(inner).map(Square::new);
        let holes = std::iter::successors(hole, |&hole| Some(turned(&whole, turn, hole))).take(4);
        let board = whole.clone().with_holes(holes).unwrap();
        let wanted = |path: &[Square]| {
            board.is_move(&piece, path[0], path[path.len() - 1]) && is_symmetric(&board, turn, path)
        };
        match settle(Request::new(&board, &piece).closed(true).symmetry(turn).seed(case as u64)) {
            Some(tour) => {
                assert!(wanted(tour.squares()), "{board:?} {piece} {turn}");
                found += 1;
            }
            None => assert!(!any_path(&board, &piece, &wanted), "{board:?} {piece} {turn}"),
        }
    }
    assert!((40..200).contains(&found), "{found} tours: one verdict is hardly tested");
}

#[test]
fn symmetric_knights_tours() {
    let halves = ["6x6", "8x8", "3x10", "5x8", "6x7", "40x40"].map(|size| (size, Motion::HalfTurn));
    let quarters = ["6x6", "10x10", "14x14", "50x50"].map(|size| (size, Motion::QuarterTurn));
    for (size, turn) in halves.into_iter().chain(quarters) {
        let tour = settle(request(size, "knight").closed(true).symmetry(turn)).unwrap();
        assert!(tour.is_closed() && is_symmetric(tour.board(), turn, tour.squares()), "{size}");
    }
    let verdict =
        request("8x8", "knight").closed(true).symmetry(Motion::QuarterTurn).find(&Unwatched);
    assert_eq!(verdict.name(), "impossible");
    assert!(verdict.reason().contains("by 16 moves, which keep a square's colour"));
    assert!(settle(request("6x8", "knight").closed(true).symmetry(Motion::QuarterTurn)).is_none());
    // Its 176 closed tours make 44 distinct ones, so none has any symmetry.
    assert!(settle(request("3x12", "knight").closed(true).symmetry(Motion::HalfTurn)).is_none());
}

#[test]
fn magic_tours() {
    let chessboard = board("8x8");
    for closed in [false, true] {
        let tour = settle(request("8x8", "knight").magic(true).closed(closed)).unwrap();
        assert!(is_magic(&chessboard, tour.squares()));
    }
    let corner = chessboard.parse_square("a1").unwrap();
    let tour = settle(request("8x8", "knight").magic(true).from(corner)).unwrap();
    assert!(tour.squares()[0] == corner && is_magic(&chessboard, tour.squares()));
    for size in ["1x1", "1x3", "2x2", "2x3", "2x4", "3x3", "3x4", "4x4", "2x6", "4x5"] {
        for piece in ["knight", "wazir", "king"] {
            let (board, moves) = (board(size), piece.parse().unwrap());
            if piece != "king" || board.square_count() <= 12 {
                let exists = any_path(&board, &moves, &|path| is_magic(&board, path));
                let tour = settle(request(size, piece).magic(true));
                let magic = tour.map(|tour| is_magic(&board, tour.squares()));
                assert_eq!(magic, exists.then_some(true), "{size} {piece}");
            }
        }
    }
    for size in ["5x5", "6x6", "8x9", "10x10"] {
        assert!(settle(request(size, "knight").magic(true)).is_none(), "{size}");
    }
}

#[test]
fn squares_are_visited_in_the_given_order() {
    let long = "a1 h8 a8 h1 d4 e5 b2 g7 c6 f3";
    for (size, names) in [("8x8", "a1 h8 a8 h1"), ("8x8", long), ("26x26", "a1 z26 m13 a26 z1")] {
        let via: Vec<_> =
            names.split(' ').map(|at| board(size).parse_square(at).unwrap()).collect();
        for closed in [false, true] {
            let tour = settle(request(size, "knight").closed(closed).via(&via)).unwrap();
            assert!(in_order(tour.squares(), &via), "{size} {names}");
        }
    }
}

#[test]
fn other_pieces_boxes_and_holes() {
    for (size, piece) in [
        ("10x10", "zebra"),
        ("10x10", "giraffe"),
        ("8x8", "fiveleaper"),
        ("31x31", "king"),
        ("40x41", "wazir"),
        ("2x3x4", "knight"),
        ("10x10x10", "knight"),
    ] {
        assert!(settle(request(size, piece).closed(true)).is_some(), "{size} {piece}");
    }
    for (size, piece) in [("8x8", "camel"), ("8x8", "zebra"), ("8x8", "giraffe")] {
        assert!(settle(request(size, piece)).is_none(), "{size} {piece}");
    }
    let pillars = (0..100 * 100).filter(|at| at / 100 % 9 == 4 && matches!(at % 100 % 9, 4 | 5));
    let hall = board("100x100").with_holes(pillars.map(Square::new)).unwrap();
    assert!(settle(Request::new(&hall, &Piece::knight()).closed(true)).is_some());
}

#[test]
fn every_prefix_of_a_tour_can_be_completed() {
    let tour: Tour = settle(request("8x8", "knight").seed(3)).unwrap();
    for length in 0..=64 {
        let prefix = &tour.squares()[..length];
        let completed = settle(request("8x8", "knight").prefix(prefix)).unwrap();
        assert!(completed.squares().starts_with(prefix));
    }
}

#[test]
fn a_search_that_is_cut_short_says_unknown() {
    struct Impatient;
    impl Watcher for Impatient {
        fn should_stop(&self) -> bool {
            true
        }
    }
    for request in [request("80x80", "zebra"), request("12x12", "knight").magic(true)] {
        assert_eq!(request.find(&Impatient).name(), "unknown");
        assert_eq!(request.effort(1000).exists(&Unwatched).name(), "unknown");
    }
}

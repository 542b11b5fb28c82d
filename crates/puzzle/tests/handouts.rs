//! What worksheets hold, and how handouts are set.

use std::collections::{BTreeSet, HashSet};

use knights_board::{Board, Piece, Square, Unwatched};
use knights_draw::{Format, Page, Paper, Picture, svg};
use knights_puzzle::clues::Difficulty;
use knights_puzzle::print::{Handout, Style};
use knights_puzzle::swap::{Arrangement, Metric, Swap};
use knights_puzzle::worksheet::{Activity, Worksheet};
use knights_tour::{Question, Request, Tour, Verdict};

fn question(size: &str) -> Question {
    Question::new(size.parse().unwrap(), Piece::knight())
}

fn between(size: &str, closed: bool, from: Option<&str>, to: Option<&str>) -> Question {
    let mut question = question(size).closed(closed);
    [question.conditions.from, question.conditions.to] = [from, to]
        .map(|name| Vec::from_iter(name.map(|it| question.board().parse_square(it).unwrap())));
    question
}

fn puzzles(size: &str, levels: &[Difficulty], count: usize) -> Worksheet {
    Worksheet::puzzles(&question(size), levels, count, 1, &Unwatched).unwrap()
}

fn blank(question: &Question, count: usize) -> Worksheet {
    Worksheet::blank_boards(question, count, 1, &Unwatched).unwrap()
}

/// A tour of a square board, with its reverse and their eight images.
fn likenesses(tour: &Tour) -> BTreeSet<Vec<(u32, u32)>> {
    let last = tour.board().rows() - 1;
    let places = tour.squares().iter().map(|&square| tour.board().position(square));
    let mut path: Vec<_> = places.map(|at| (at.row, at.column)).collect();
    let mut all = BTreeSet::new();
    for turn in 0..8 {
        let turned = |&(row, column)| if turn == 4 { (column, row) } else { (column, last - row) };
        path = path.iter().map(turned).collect();
        all.extend([path.clone(), path.iter().rev().copied().collect()]);
    }
    all
}

fn different_solutions(sheets: &[Worksheet]) -> usize {
    let exercises = sheets.iter().flat_map(Worksheet::exercises);
    exercises.map(|exercise| likenesses(&exercise.answer)).collect::<HashSet<_>>().len()
}

#[test]
fn no_two_solutions_are_alike_on_a_sheet_or_across_levels() {
    let sheet = puzzles("5x5", &[Difficulty::Easy], 30);
    assert_eq!(sheet.notes(), [""; 0]);
    assert_eq!(different_solutions(&[sheet]), 30);
    assert_eq!(different_solutions(&Difficulty::ALL.map(|level| puzzles("5x5", &[level], 8))), 24);
    let large = [Difficulty::Easy, Difficulty::Medium].map(|level| puzzles("8x8", &[level], 3));
    assert_eq!(different_solutions(&large), 6);
}

#[test]
fn a_board_with_too_few_tours_gets_a_note() {
    for (count, outcome) in [(2, "another level"), (6, "share a solution"), (150, "repeated")] {
        let sheet = puzzles("3x4", &[Difficulty::Easy], count);
        let note = &sheet.notes()[0];
        assert!(note.contains("only 3 different") && note.contains(outcome), "{note}");
    }
}

#[test]
fn mixed_levels_rise_and_each_puzzle_shows_its_own() {
    let sheet = puzzles("5x5", &[Difficulty::Hard, Difficulty::Easy, Difficulty::Medium], 6);
    let ratings: Vec<_> = sheet.exercises().iter().map(|it| it.puzzle.rating()).collect();
    assert_eq!(ratings, Difficulty::ALL.map(|level| [level; 2]).concat());
    let text = words(&sheet.handout(&Style::default()).unwrap().exercises);
    for level in Difficulty::ALL {
        assert_eq!(text.matches(&level.stars()).count(), 2, "{text}");
    }
}

fn meets(question: &Question, path: &[Square]) -> bool {
    question.first().is_none_or(|from| from == path[0])
        && question.last().is_none_or(|to| to == path[path.len() - 1])
        && (!question.is_closed() || question.closing_test()(path))
}

fn longest_by_trial(question: &Question, path: &mut Vec<Square>) -> usize {
    let (board, piece) = (question.board(), question.piece());
    let onward = path.last().map_or(board.squares().collect(), |&last| board.moves(piece, last));
    let mut longest = if path.len() > 1 && meets(question, path) { path.len() } else { 0 };
    for next in onward {
        if !path.contains(&next) {
            path.push(next);
            longest = longest.max(longest_by_trial(question, path));
            path.pop();
        }
    }
    longest
}

/// The squares of the key's path, which is checked to be legal and called the longest.
#[track_caller]
fn longest(question: &Question) -> usize {
    let Ok(sheet) = Worksheet::blank_boards(question, 1, 1, &Unwatched) else { return 0 };
    let path = sheet.exercises()[0].answer.squares();
    assert!(path.windows(2).all(|pair| question.board().is_move(
        question.piece(),
        pair[0],
        pair[1]
    )));
    assert!(meets(question, path) && path.iter().collect::<HashSet<_>>().len() == path.len());
    match sheet.activity() {
        Activity::NoTour(none) => assert!(none.is_proven_longest && none.longest == path.len()),
        _ => assert_eq!(path.len(), question.board().square_count()),
    }
    path.len()
}

#[test]
fn the_longest_path_agrees_with_trying_every_path() {
    let ends = [(None, None), (Some("b1"), None), (None, Some("a2")), (Some("a1"), Some("c2"))];
    for size in ["2x6", "3x3", "3x4", "3x5"] {
        for (closed, (from, to)) in [false, true].into_iter().flat_map(|it| ends.map(|e| (it, e))) {
            let question = between(size, closed, from, to);
            assert_eq!(
                longest(&question),
                longest_by_trial(&question, &mut Vec::new()),
                "{question:?}"
            );
        }
    }
}

#[test]
fn larger_boards_miss_a_tour_by_a_square_or_two() {
    assert_eq!(longest(&question("4x4")), 15);
    assert_eq!(longest(&between("4x4", true, None, None)), 14);
    assert_eq!(longest(&between("4x9", true, None, None)), 34);
    assert_eq!(longest(&between("9x9", true, None, None)), 80);
    assert_eq!(longest(&between("8x8", false, Some("a1"), Some("h8"))), 63);
}

#[test]
fn hopeless_starts_are_warned_of_and_shown_in_the_key() {
    let sheet = blank(&question("5x5"), 2);
    let Activity::Blank(Some(hopeless)) = sheet.activity() else { panic!("{sheet:?}") };
    let board: Board = "5x5".parse().unwrap();
    assert_eq!(hopeless.squares, Vec::from_iter(board.squares().filter(|&at| !board.is_dark(at))));
    let handout = sheet.handout(&Style::default()).unwrap();
    assert!(words(&handout.exercises).contains("no tour can start on 12 of the 25"));
    assert_eq!(words(&handout.exercises).matches("My best").count(), 2);
    assert_eq!(handout.key.pages[0].texts().filter(|(text, _)| *text == "×").count(), 12);
    assert!(matches!(blank(&question("6x6"), 1).activity(), Activity::Blank(None)));
}

#[test]
fn what_the_ladder_key_claims_is_true() {
    let is_impossible =
        |request: Request| matches!(request.exists(&Unwatched), Verdict::Impossible { .. });
    let small = between("3x4", false, Some("a1"), Some("b3"));
    let opening = [small.first().unwrap(), small.last().unwrap()];
    assert!(is_impossible(Request::from_question(question("3x4")).prefix(&opening)));
    let five = question("5x5");
    let inner =
        || five.board().squares().filter(|&at| five.board().moves(five.piece(), at).len() > 2);
    for (from, to) in inner().flat_map(|from| inner().map(move |to| (from, to))) {
        assert!(
            from >= to || is_impossible(Request::from_question(five.clone()).from(from).to(to))
        );
    }
    let key =
        words(&Worksheet::ladder(1, &Unwatched).unwrap().handout(&Style::default()).unwrap().key);
    assert!(
        ["must end in a corner.", "must be 36", "64 goes on b3 or c2"]
            .iter()
            .all(|it| key.contains(it))
    );
}

fn words_on(page: &Page) -> String {
    page.texts().map(|(text, _)| format!("{text} ")).collect()
}

fn words(picture: &Picture) -> String {
    picture.pages.iter().map(words_on).collect()
}

/// The corners of every rectangle on a page.
fn corners(page: &Page) -> Vec<(f32, f32)> {
    let picture = String::from_utf8(svg(page, "").unwrap()).unwrap();
    let lists = picture.split("<polygon points=\"").skip(1).map(|it| it.split('"').next().unwrap());
    let points = lists.flat_map(|list| list.split(' ')).map(|point| point.split_once(',').unwrap());
    points.map(|(x, y)| (x.parse().unwrap(), y.parse().unwrap())).collect()
}

#[track_caller]
fn assert_well_set(handout: &Handout) {
    for page in handout.exercises.pages.iter().chain(&handout.key.pages) {
        let within = |&(x, y): &(f32, f32)| {
            (39.0..page.width() - 39.0).contains(&x) && (39.0..page.height() - 54.0).contains(&y)
        };
        assert!(corners(page).iter().all(within), "{}", words_on(page));
    }
    let whole = handout.with_key(Format::Pdf);
    let key = whole.pages.iter().position(|page| words_on(page).starts_with("Answer key"));
    assert_eq!(key.map(|pages_before| pages_before % 2), Some(0));
    whole.render(Format::Svg).unwrap();
}

#[test]
fn every_board_is_set_once_and_within_the_margins() {
    let styles = [
        Style::default(),
        Style { paper: Paper::Letter, title: Some("long ".repeat(40)), ..Style::default() },
        Style { per_page: Some(2), chequered: true, ..Style::default() },
        Style { for_counters: true, rules: false, ..Style::default() },
    ];
    for (size, count) in [("3x4", 23), ("4x4", 1), ("3x20", 3), ("14x6", 3), ("2x3x4", 5)] {
        let sheet = blank(&question(size), count);
        for style in &styles {
            let handout = sheet.handout(style).unwrap();
            assert_well_set(&handout);
            assert_eq!(words(&handout.exercises).matches("My best").count(), count, "{size}");
        }
    }
    assert_well_set(&Worksheet::ladder(1, &Unwatched).unwrap().handout(&styles[1]).unwrap());
}

#[test]
fn a_sheet_of_closed_tours_has_a_closed_example() {
    for (size, closed) in [("6x6", true), ("5x6", true), ("6x6", false)] {
        let sheet = blank(&question(size).closed(closed), 1);
        let text = words(&sheet.handout(&Style::default()).unwrap().exercises);
        assert_eq!(text.contains("and end one"), closed, "{text}");
    }
}

#[test]
fn the_style_is_followed() {
    let sheet = puzzles("5x5", &[Difficulty::Easy], 9);
    let style =
        Style { per_page: Some(4), name_line: false, shows_seed: false, ..Style::default() };
    let handout = sheet.handout(&style).unwrap();
    let on_pages = handout.exercises.pages.iter().map(|it| words_on(it).matches("Puzzle ").count());
    assert_eq!(on_pages.collect::<Vec<_>>(), [4, 4, 1]);
    let crowded = Style { per_page: Some(12), rules: false, ..Style::default() };
    assert_eq!(blank(&question("5x5"), 12).handout(&crowded).unwrap().exercises.pages.len(), 1);
    for (style, expected) in [(style, false), (Style::default(), true)] {
        let text = words(&sheet.handout(&style).unwrap().with_key(Format::Pdf));
        assert_eq!([text.contains("Name"), text.contains("seed 1")], [expected; 2]);
    }
    assert!(
        blank(&question("12x12"), 1)
            .handout(&Style { per_page: Some(9), ..Style::default() })
            .is_err()
    );
}

#[test]
fn a_board_for_counters_is_centred_with_squares_of_20_mm() {
    let style = Style { for_counters: true, ..Style::default() };
    for (size, columns) in [("8x8", 8.0), ("3x10", 10.0)] {
        let handout = blank(&question(size), 1).handout(&style).unwrap();
        let page = handout.exercises.pages.last().unwrap();
        let [(left, _), (right, _)] = corners(page)[..2] else { unreachable!() };
        assert!((right - left) / columns > 56.7 && (left + right - page.width()).abs() < 0.1);
    }
    let notes = blank(&question("12x12"), 1).handout(&style).unwrap().notes;
    assert_eq!(notes, ["squares of 14 mm may be too small for counters"]);
}

#[test]
fn the_swap_handout_has_the_board_the_ring_and_the_key() {
    let handout = |start: &str, goal: &str, metric| {
        let [start, goal] = [start, goal].map(|text| Arrangement::parse(text).unwrap());
        let swap = Swap::new(&start, &goal, &Piece::knight()).unwrap();
        let verdict = swap.solve(metric, 1 << 24, &Unwatched).unwrap();
        let handout = swap.handout(metric, &verdict, &Style::default()).unwrap();
        assert_well_set(&handout);
        handout
    };
    let four = handout("B.B/.../W.W", "W.W/.../B.B", Metric::Moves);
    assert!(words_on(&four.exercises.pages[1]).contains("♞ a3 c2 ♘ a1 b3 ♘ c1 a2 ♞ c3 b1"));
    assert!(
        words(&four.key).contains("It takes 16 moves") && words(&four.key).contains("16.\u{a0}")
    );
    assert!(!words(&four.exercises).contains("16"));
    let crossed = handout("W.W/.../B.B", "W.B/.../B.W", Metric::Plays);
    assert!(words(&crossed.key).contains("It cannot be done"));
    assert!(words(&handout("W.B", "W.B", Metric::Moves).key).contains("It takes 0 moves"));
}

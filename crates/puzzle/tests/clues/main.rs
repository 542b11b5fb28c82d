//! The solver, the rules and the generator, against an independent count.

mod oracle;

use std::sync::atomic::{AtomicU64, Ordering};

use knights_board::text::{Drawing, Legend};
use knights_board::{Board, Square, Stopped, Unwatched, Watcher, Wrap};
use knights_puzzle::clues::{Advice, Difficulty, Made, MakeError, Puzzle, Recipe, Rule};
use knights_tour::Question;
use oracle::clues_of;
use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

const LEVELS: [Difficulty; 3] = [Difficulty::Easy, Difficulty::Medium, Difficulty::Hard];

fn board(size: &str) -> Board {
    size.parse().unwrap()
}

fn recipe(board: Board, piece: &str, closed: bool, difficulty: Difficulty) -> Recipe {
    Recipe { question: Question::new(board, piece.parse().unwrap()).closed(closed), difficulty }
}

/// Boards of every sort, each with a piece and a kind of tour that it has.
fn assorted(difficulty: Difficulty) -> Vec<Recipe> {
    let holed = Drawing::read("#..#\n....\n....\n#..#", &Legend::board(None)).unwrap().board;
    let cases = [
        (board("1x1"), "knight", false),
        (board("1x2"), "wazir", false),
        (board("2x2"), "wazir", true),
        (board("3x4"), "knight", false),
        (board("5x5"), "knight", false),
        (board("3x10"), "knight", true),
        (holed, "knight", true),
        (board("3x3"), "king", true),
        (board("3x4"), "king", false),
        (board("4x5"), "wazir", false),
        (board("2x3x4"), "knight", false),
        (board("3x5").with_wrap(Wrap::Cylinder), "knight", true),
        (board("3x4").with_wrap(Wrap::Torus), "knight", false),
    ];
    cases
        .into_iter()
        .map(|(board, piece, closed)| recipe(board, piece, closed, difficulty))
        .collect()
}

#[track_caller]
fn check_made(recipe: &Recipe, seed: u64) -> Puzzle {
    let Made { puzzle, solution } = recipe.make(seed, &Unwatched).unwrap();
    let clues = clues_of(&puzzle);
    let answer = clues_of(&Puzzle::from_tour(&solution, |_| true).unwrap());
    assert_eq!(oracle::count(&puzzle, &clues, 2), 1, "{recipe:?} {seed}");
    assert_eq!(oracle::count(&puzzle, &answer, 2), 1, "the answer is a tour");
    assert!(clues.iter().all(|clue| answer.contains(clue)));
    assert!(puzzle.rating() <= recipe.difficulty);
    puzzle
}

fn check_seeds(size: &str, seeds: u64) {
    for difficulty in LEVELS {
        for closed in [false, true].into_iter().filter(|&closed| !closed || size != "5x5") {
            for seed in 0..seeds {
                let puzzle = check_made(&recipe(board(size), "knight", closed, difficulty), seed);
                assert_eq!(puzzle.rating(), difficulty, "{size} {closed} {seed}");
            }
        }
    }
}

#[test]
fn seeded_puzzles_have_one_solution_and_their_level() {
    check_seeds("5x5", 100);
    check_seeds("6x6", 100);
    check_seeds("8x8", 2);
}

#[test]
#[ignore = "600 puzzles of 8x8 and their independent counts take minutes"]
fn a_hundred_seeds_at_each_level_on_8x8() {
    check_seeds("8x8", 100);
}

#[test]
fn any_board_and_piece_makes_a_puzzle() {
    for recipe in LEVELS.into_iter().flat_map(assorted) {
        (0..3).for_each(|seed| drop(check_made(&recipe, seed)));
    }
    check_made(&recipe(board("10x10"), "knight", true, Difficulty::Medium), 1);
}

#[test]
fn a_hard_puzzle_has_no_clue_to_spare() {
    let mut recipes = assorted(Difficulty::Hard);
    recipes.extend(
        [false, true].map(|closed| recipe(board("6x6"), "knight", closed, Difficulty::Hard)),
    );
    for (recipe, seed) in recipes.iter().flat_map(|recipe| (0..4).map(move |seed| (recipe, seed))) {
        let puzzle = recipe.make(seed, &Unwatched).unwrap().puzzle;
        let clues = clues_of(&puzzle);
        for spare in 0..clues.len() {
            let fewer = [&clues[..spare], &clues[spare + 1..]].concat();
            assert_eq!(oracle::count(&puzzle, &fewer, 2), 2, "{recipe:?} {seed} {spare}");
        }
    }
}

#[test]
fn a_large_hard_puzzle_has_one_solution_and_no_clue_to_spare() {
    let make = |size, closed| {
        let made = recipe(board(size), "knight", closed, Difficulty::Hard).make(1, &Unwatched);
        let Made { puzzle, solution } = made.unwrap();
        assert_eq!(puzzle.rating(), Difficulty::Hard);
        assert!(puzzle.solve(1, &Unwatched).is_unique());
        (clues_of(&puzzle), solution)
    };
    make("12x12", true);
    let (clues, solution) = make("9x9", false);
    for spare in &clues {
        let is_kept = |step| clues.iter().any(|clue| clue.0 == step && clue != spare);
        let fewer = Puzzle::from_tour(&solution, is_kept).unwrap();
        assert!(fewer.solve(1, &Unwatched).capped, "{spare:?}");
    }
}

/// Calls a halt after so many questions. A search asks one every 16 nodes.
struct Allowance(AtomicU64);

impl Watcher for Allowance {
    fn should_stop(&self) -> bool {
        self.0
            .fetch_update(Ordering::Relaxed, Ordering::Relaxed, |left| left.checked_sub(1))
            .is_err()
    }
}

#[test]
fn awkward_tours_give_hard_puzzles_and_hints_for_little_work() {
    let nodes = |nodes: u64| Allowance(AtomicU64::new(nodes / 16));
    let recipe = recipe(board("12x12"), "knight", false, Difficulty::Hard);
    for seed in [17, 59, 95] {
        let puzzle = recipe.make(seed, &nodes(300_000)).unwrap().puzzle;
        assert!(matches!(puzzle.advise(&[], &nodes(50_000)), Ok(Advice::Next(_))), "{seed}");
    }
}

#[test]
fn every_wrong_entry_gets_a_short_reason_that_is_true() {
    for (difficulty, closed) in LEVELS.into_iter().zip([false, true, false]) {
        let recipe = recipe(board("5x6"), "knight", closed, difficulty);
        let Made { puzzle, solution } = recipe.make(5, &Unwatched).unwrap();
        let squares = solution.squares();
        let open = || (0..squares.len()).filter(|&step| puzzle.number_on(squares[step]).is_none());
        for (step, owner) in open().flat_map(|a| open().map(move |b| (a, b))) {
            let advice = puzzle.advise(&[(step, squares[owner])], &Unwatched).unwrap();
            assert_eq!(matches!(advice, Advice::Next(_)), step == owner);
            let Advice::Mistake { reason, .. } = advice else { continue };
            assert!(reason.split(' ').count() <= 40, "{reason}");
            if let [number, "needs", ..] = reason.split(' ').collect::<Vec<_>>()[..]
                && let Ok(number) = number.parse::<usize>()
            {
                assert_eq!(number, owner + 1, "{reason}");
            }
        }
    }
}

/// Some of a tour's numbers; in every second puzzle, one more is put anywhere.
fn scatter(recipe: &Recipe, random: &mut ChaCha8Rng) -> Puzzle {
    let tour = recipe.tour(random.random(), &Unwatched).unwrap();
    let size = tour.squares().len();
    let mut steps: Vec<usize> = (0..size).collect();
    steps.shuffle(random);
    steps.truncate(random.random_range(size / 8..=size / 3));
    let mut puzzle = Puzzle::from_tour(&tour, |step| steps.contains(&step)).unwrap();
    if random.random() {
        let square = tour.squares()[random.random_range(0..size)];
        puzzle.add_clue(random.random_range(0..size), square).ok();
    }
    puzzle
}

#[test]
fn counts_and_hints_agree_with_the_independent_count() {
    let (mut random, mut seen) = (ChaCha8Rng::seed_from_u64(7), [0; 3]);
    for recipe in assorted(Difficulty::Easy) {
        for _ in 0..60 {
            let puzzle = scatter(&recipe, &mut random);
            let (clues, found) = (clues_of(&puzzle), puzzle.solve(300, &Unwatched));
            let expected = oracle::count(&puzzle, &clues, 301);
            assert_eq!(
                (found.count, found.capped),
                (expected.min(300), expected > 300),
                "{clues:?}"
            );
            assert_eq!(found.contradiction.is_some(), expected == 0);
            seen[expected.min(2) as usize] += 1;
            if let Some(solution) = found.examples.first().filter(|_| !found.capped)
                && let Some(hint) = puzzle.hint(solution, &Unwatched).unwrap()
            {
                let mut further = puzzle.clone();
                further.add_clue(hint.number - 1, hint.square).unwrap();
                assert_eq!(oracle::count(&puzzle, &clues_of(&further), 301), expected, "{hint:?}");
            }
        }
    }
    assert!(seen.iter().all(|&cases| cases > 50), "none, one and many solutions: {seen:?}");
}

#[test]
fn a_blank_board_has_every_numbered_tour() {
    let count = |size, closed| {
        let blank = Puzzle::blank(&board(size), &"knight".parse().unwrap(), closed).unwrap();
        blank.solve(u64::MAX, &Unwatched).count
    };
    assert_eq!(count("3x4", false), 16);
    assert_eq!(count("5x5", false), 1728);
    assert_eq!(count("5x6", true), 8 * 2 * 30);
    assert_eq!(count("4x4", false), 0);
    assert_eq!(count("4x9", true), 0);
}

#[test]
fn every_size_of_step_set_finds_the_tour_again() {
    for (size, closed) in
        [("8x8", true), ("5x13", false), ("8x16", true), ("18x18", true), ("32x32", false)]
    {
        let recipe = recipe(board(size), "knight", closed, Difficulty::Easy);
        let Made { puzzle, solution } = recipe.make(3, &Unwatched).unwrap();
        let found = puzzle.solve(5, &Unwatched);
        assert!(found.is_unique());
        assert_eq!(found.examples[0].squares(), solution.squares());
    }
}

#[test]
fn hints_finish_a_puzzle_with_the_rules_of_its_level() {
    let mut used = Vec::new();
    for (difficulty, seed) in LEVELS.into_iter().flat_map(|level| (0..8).map(move |s| (level, s))) {
        let recipe = recipe(board("6x6"), "knight", seed % 2 == 0, difficulty);
        let Made { mut puzzle, solution } = recipe.make(seed, &Unwatched).unwrap();
        let mut hardest = Difficulty::Easy;
        while let Some(hint) = puzzle.hint(&solution, &Unwatched).unwrap() {
            assert_eq!(solution.squares()[hint.number - 1], hint.square);
            hardest = hardest.max(hint.rule.map_or(Difficulty::Hard, Rule::level));
            used.extend(hint.rule);
            puzzle.add_clue(hint.number - 1, hint.square).unwrap();
        }
        assert_eq!((puzzle.clue_count(), hardest), (36, difficulty));
    }
    assert!(Rule::ALL.iter().all(|rule| used.contains(rule)));
}

#[test]
fn a_right_number_never_makes_a_puzzle_harder() {
    for (difficulty, seed) in LEVELS[..2].iter().flat_map(|&level| (0..8).map(move |s| (level, s)))
    {
        let recipe = recipe(board("6x6"), "knight", seed % 2 == 0, difficulty);
        let Made { puzzle, solution } = recipe.make(seed, &Unwatched).unwrap();
        for (step, &square) in solution.squares().iter().enumerate() {
            let mut more = puzzle.clone();
            more.add_clue(step, square).ok();
            assert!(more.rating() <= difficulty);
        }
    }
}

#[test]
fn a_halted_search_claims_nothing() {
    let impatient = Allowance(AtomicU64::new(0));
    let recipe = recipe(board("8x8"), "knight", false, Difficulty::Hard);
    assert!(matches!(recipe.make(1, &impatient), Err(MakeError::Stopped(Stopped))));
    let mut puzzle =
        Puzzle::blank(recipe.question.board(), recipe.question.piece(), false).unwrap();
    puzzle.add_clue(0, Square::new(0)).unwrap();
    let found = puzzle.solve(10, &impatient);
    assert!(found.stopped && found.contradiction.is_none() && !found.is_unique());
}

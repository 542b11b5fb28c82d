//! The exercises of a handout.

use knights_board::{Square, Watcher};
use knights_tour::Tour;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use crate::clues::{Difficulty, Made, MakeError, Puzzle, Recipe};

/// How many seeds are tried for a puzzle that is not on the worksheet already.
const FRESH_ATTEMPTS: usize = 20;

/// One board to fill in.
#[derive(Clone, Debug)]
pub struct Exercise {
    /// A few words above the board.
    pub heading: String,
    /// What to do, where the rules do not say it all.
    pub task: String,
    /// The numbers given.
    pub puzzle: Puzzle,
    /// Squares to visit in this order; they are lettered from A.
    pub via: Vec<Square>,
    /// Whether the table of moves from each square stands beside the board.
    pub with_move_table: bool,
    /// A solution.
    pub answer: Tour,
}

/// The exercises of a handout, all for one piece.
#[derive(Clone, Debug)]
pub struct Worksheet {
    pub(super) exercises: Vec<Exercise>,
    /// The level of clue puzzles; `None` where an exercise may have many answers.
    pub(super) difficulty: Option<Difficulty>,
    pub(super) seed: u64,
}

impl Worksheet {
    /// `count` clue puzzles, all different if the board has so many.
    pub fn puzzles(
        recipe: &Recipe,
        count: usize,
        seed: u64,
        watcher: &dyn Watcher,
    ) -> Result<Worksheet, MakeError> {
        let mut seeds = seeds(seed);
        let first_seeds: Vec<u64> = seeds.by_ref().take(count).collect();
        let made: Result<Vec<Made>, _> =
            first_seeds.par_iter().map(|&seed| recipe.make(seed, watcher)).collect();
        let (mut exercises, mut repeats) = (Vec::new(), false);
        for mut made in made? {
            let is_repeat = |made: &Made| {
                let alike = |other: &Exercise| {
                    let mut squares = recipe.question.board.squares();
                    squares.all(|at| other.puzzle.number_on(at) == made.puzzle.number_on(at))
                };
                exercises.iter().any(alike)
            };
            for seed in seeds.by_ref().take(FRESH_ATTEMPTS) {
                if is_repeat(&made) {
                    made = recipe.make(seed, watcher)?;
                }
            }
            repeats |= is_repeat(&made);
            let heading = format!("Puzzle {}", exercises.len() + 1);
            exercises.push(Exercise::new(heading, made.puzzle, made.solution));
        }
        if repeats {
            watcher.warn("this board has few different puzzles, so some are repeated");
        }
        Ok(Worksheet { exercises, difficulty: Some(recipe.difficulty), seed })
    }

    /// `count` boards, empty but for the ends that the recipe fixes.
    pub fn blank_boards(
        recipe: &Recipe,
        count: usize,
        seed: u64,
        watcher: &dyn Watcher,
    ) -> Result<Worksheet, MakeError> {
        let exercise = |(number, seed)| {
            let answer = recipe.tour(seed, watcher)?;
            let fixed = |step| {
                [recipe.question.from, recipe.question.to].contains(&Some(answer.squares()[step]))
            };
            let puzzle = Puzzle::from_tour(&answer, fixed)?;
            Ok(Exercise::new(format!("Board {number}"), puzzle, answer))
        };
        let exercises: Result<_, MakeError> = (1..=count).zip(seeds(seed)).map(exercise).collect();
        Ok(Worksheet { exercises: exercises?, difficulty: None, seed })
    }

    /// The exercises, in order.
    pub fn exercises(&self) -> &[Exercise] {
        &self.exercises
    }
}

impl Exercise {
    fn new(heading: String, puzzle: Puzzle, answer: Tour) -> Exercise {
        let (task, via) = (String::new(), Vec::new());
        Exercise { heading, task, puzzle, via, with_move_table: false, answer }
    }
}

/// Counting up from the seed would give the worksheets of seeds 1 and 2 the same puzzles.
pub(super) fn seeds(seed: u64) -> impl Iterator<Item = u64> {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    std::iter::repeat_with(move || random.random())
}

//! Tours and puzzles that differ in earnest: not by a turn, a mirror, a reversal or a new start.

use std::collections::HashSet;

use knights_board::{Board, Square, Symmetry, Watcher};
use knights_tour::{Question, Tour};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use crate::clues::{MakeError, Puzzle, seeded_tour};

/// Larger wrapped boards have many shifts to try, and too many tours for one to recur.
const MAX_SHIFTED_SQUARES: usize = 100;

/// Counting up from the seed would give the worksheets of seeds 1 and 2 the same puzzles.
pub(super) fn seeds(seed: u64) -> impl Iterator<Item = u64> {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    std::iter::repeat_with(move || random.random())
}

/// Gives things that are alike on a board the same key.
pub(super) struct Likeness<'a> {
    board: &'a Board,
    symmetries: Vec<Symmetry>,
}

impl<'a> Likeness<'a> {
    pub(super) fn on(board: &'a Board) -> Likeness<'a> {
        let symmetries = match board.square_count() {
            ..=MAX_SHIFTED_SQUARES => board.symmetries_with_shifts(),
            _ => board.symmetries(),
        };
        Likeness { board, symmetries }
    }

    /// The least image of a tour's set of moves.
    fn of_tour(&self, tour: &Tour) -> Vec<[Square; 2]> {
        let squares = tour.squares();
        let moves = squares.len() - usize::from(!tour.is_closed());
        self.least_image(|image| {
            let ends = |at: usize| [at, (at + 1) % squares.len()].map(|end| image(squares[end]));
            (0..moves).map(ends).map(|[a, b]| [a.min(b), a.max(b)]).collect()
        })
    }

    /// The least image of a puzzle's clues, counted from either end.
    pub(super) fn of_puzzle(&self, puzzle: &Puzzle) -> Vec<(Square, usize)> {
        let clues = || self.board.squares().filter_map(|at| Some((at, puzzle.number_on(at)?)));
        let past_last = self.board.square_count() + 1;
        let forwards = self.least_image(|image| clues().map(|(at, n)| (image(at), n)).collect());
        forwards.min(
            self.least_image(|image| clues().map(|(at, n)| (image(at), past_last - n)).collect()),
        )
    }

    fn least_image<T: Ord>(&self, parts: impl Fn(&dyn Fn(Square) -> Square) -> Vec<T>) -> Vec<T> {
        let images = self.symmetries.iter().map(|symmetry| {
            let mut parts = parts(&|square| symmetry.apply(self.board, square));
            parts.sort_unstable();
            parts
        });
        images.min().unwrap_or_default()
    }
}

/// The first `wanted` unlike tours of a seed, or fewer if new ones stop coming. Asking for more
/// only adds to the end.
pub(super) fn different_tours(
    question: &Question,
    wanted: usize,
    seed: u64,
    watcher: &dyn Watcher,
) -> Result<Vec<Tour>, MakeError> {
    let likeness = Likeness::on(question.board());
    let mut seeds = seeds(seed);
    let mut known = HashSet::new();
    let mut tours = Vec::new();
    let mut repeats = 0;
    while tours.len() < wanted {
        watcher.check()?;
        let batch: Vec<u64> = seeds.by_ref().take(wanted - tours.len()).collect();
        let found: Result<Vec<Tour>, MakeError> =
            batch.par_iter().map(|&seed| seeded_tour(question, seed, watcher)).collect();
        for tour in found? {
            repeats += 1;
            if known.insert(likeness.of_tour(&tour)) {
                tours.push(tour);
                repeats = 0;
            }
            // The more are known, the longer the last few take to turn up.
            if repeats > 60 + 8 * tours.len() {
                return Ok(tours);
            }
        }
    }
    Ok(tours)
}

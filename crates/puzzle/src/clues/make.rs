//! Makes a puzzle by rubbing numbers out of a tour, in a seeded order, while it stays solvable.

use knights_board::{Stopped, Watcher};
use knights_tour::{Question, Request, Tour, Verdict};
use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::search::{Query, search};
use super::{Difficulty, Puzzle, TooLarge};

/// How many orders are tried for a puzzle that the level below cannot finish.
const ATTEMPTS: usize = 24;
/// The nodes first spent on asking whether one clue can go.
const FIRST_EFFORT: u64 = 200;
/// Up to this many squares, a hard puzzle comes quickly from any order.
const FEW_SQUARES: usize = 64;
/// On a larger board, the first order is given up after this many nodes.
const FIRST_PATIENCE: u64 = 25_000;

/// Why no puzzle was made.
#[derive(Debug, thiserror::Error)]
pub enum MakeError {
    /// The board is too large.
    #[error(transparent)]
    TooLarge(#[from] TooLarge),
    /// It is proven that there is no such tour.
    #[error("there is no such tour: {0}")]
    NoTour(String),
    /// The search for a tour gave up.
    #[error("no tour was found to make a puzzle from: {0}")]
    TourUnknown(String),
    /// The watcher called a halt.
    #[error(transparent)]
    Stopped(#[from] Stopped),
}

/// A puzzle and its one solution.
#[derive(Clone, Debug)]
pub struct Made {
    /// The clues.
    pub puzzle: Puzzle,
    /// The only tour that agrees with them.
    pub solution: Tour,
}

/// The kind of puzzle wanted.
#[derive(Clone, Debug)]
pub struct Recipe {
    /// The tours that a solution is taken from.
    pub question: Question,
    /// The reasoning needed.
    pub difficulty: Difficulty,
}

impl Recipe {
    /// The puzzle of a seed.
    pub fn make(&self, seed: u64, watcher: &dyn Watcher) -> Result<Made, MakeError> {
        Made::from_tour(self.tour(seed, watcher)?, self.difficulty, seed, watcher)
    }

    /// The tour of a seed.
    pub fn tour(&self, seed: u64, watcher: &dyn Watcher) -> Result<Tour, MakeError> {
        seeded_tour(&self.question, seed, watcher)
    }
}

pub(crate) fn seeded_tour(
    question: &Question,
    seed: u64,
    watcher: &dyn Watcher,
) -> Result<Tour, MakeError> {
    Puzzle::blank(question.board(), question.piece(), question.is_closed())?;
    found(Request::from_question(question.clone()).seed(seed).find(watcher), watcher)
}

pub(crate) fn found(verdict: Verdict, watcher: &dyn Watcher) -> Result<Tour, MakeError> {
    match verdict {
        Verdict::Found { tour, .. } => Ok(tour),
        Verdict::Impossible { reason } => Err(MakeError::NoTour(reason)),
        Verdict::Unknown { .. } if watcher.should_stop() => Err(Stopped.into()),
        Verdict::Unknown { cause } => Err(MakeError::TourUnknown(cause.to_string())),
    }
}

impl Made {
    /// A puzzle whose only solution is `solution`, which must be a valid tour.
    ///
    /// On a very small board it may be easier than asked: see [`Puzzle::rating`].
    pub fn from_tour(
        solution: Tour,
        difficulty: Difficulty,
        seed: u64,
        watcher: &dyn Watcher,
    ) -> Result<Made, MakeError> {
        let full = Puzzle::from_tour(&solution, |_| true)?;
        let vertices = full.vertices_of(&solution);
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let mut order: Vec<usize> = (0..full.size()).collect();
        let mut puzzle = full.clone();
        for _ in 0..ATTEMPTS {
            order.shuffle(&mut random);
            puzzle = match difficulty {
                Difficulty::Hard => full.minimal(&vertices, &mut order, &mut random, watcher)?,
                level => full.thinned_by_rules(level, &vertices, &order, watcher)?,
            };
            if puzzle.rating() == difficulty {
                break;
            }
        }
        Ok(Made { puzzle, solution })
    }
}

impl Puzzle {
    /// Drops each clue that the rules bring back. The first and last numbers stay, as a foothold.
    fn thinned_by_rules(
        &self,
        level: Difficulty,
        solution: &[usize],
        order: &[usize],
        watcher: &dyn Watcher,
    ) -> Result<Puzzle, Stopped> {
        let mut puzzle = self.clone();
        for &step in order.iter().filter(|&&step| step != 0 && step != self.size() - 1) {
            watcher.check()?;
            let fewer = puzzle.without(step);
            if fewer.deduces(level, |sheet| sheet.vertices[step].is_some()) {
                puzzle = fewer;
            }
        }
        puzzle.proved(solution, u64::MAX, watcher).ok_or(Stopped)
    }

    /// This puzzle, if a full search of at most `effort` nodes shows it to have one solution.
    fn proved(self, solution: &[usize], effort: u64, watcher: &dyn Watcher) -> Option<Puzzle> {
        let proof = search(&self, Query { effort, ..Query::up_to(2) }, watcher);
        (!proof.cut_short).then(|| {
            assert_eq!(
                proof.solutions,
                [solution],
                "a clue goes only if the solution stays unique"
            );
            self
        })
    }

    /// A puzzle with no clue to spare.
    ///
    /// On a large board the clues go from the middle outwards. The middle has the most moves, so
    /// other solutions soon turn up close by, and nearly every clue is quick to judge. The odd slow
    /// one can take minutes, so it is cheaper to begin again round another middle.
    fn minimal(
        &self,
        solution: &[usize],
        order: &mut [usize],
        random: &mut impl Rng,
        watcher: &dyn Watcher,
    ) -> Result<Puzzle, Stopped> {
        let is_large = self.size() > FEW_SQUARES;
        let mut patience = if is_large { FIRST_PATIENCE } else { u64::MAX };
        loop {
            if is_large {
                let distance = self.distance_from_middle(random);
                order.sort_by_key(|&step| distance(solution[step]));
            }
            // Whoever checks the puzzle repeats this proof, so it too must be short.
            if let Some(puzzle) = self.thinned_by_search(solution, order, patience, watcher)?
                && let Some(puzzle) = puzzle.proved(solution, patience, watcher)
            {
                return Ok(puzzle);
            }
            patience = patience.saturating_add(patience / 8);
        }
    }

    /// A vertex's squared distance, in eighths of a square, from a point near the board's centre.
    fn distance_from_middle<R: Rng>(&self, random: &mut R) -> impl Fn(usize) -> i64 + use<'_, R> {
        let board = self.board();
        let middle = [board.rows(), board.columns(), board.layers()]
            .map(|side| 4 * i64::from(side - 1) + random.random_range(-16..=16));
        move |vertex| {
            let at = board.position(self.moves.square(vertex));
            let axes = [at.row, at.column, at.layer].into_iter().zip(middle);
            axes.map(|(place, middle)| (8 * i64::from(place) - middle).pow(2)).sum()
        }
    }

    /// Drops clues until each one left has been shown to shut out another solution. `None` if
    /// that takes more than `patience` nodes.
    ///
    /// A clue that is slow to judge waits its turn: once quicker ones have gone it is mostly
    /// needed, and another solution is far easier to find than to rule out.
    fn thinned_by_search(
        &self,
        solution: &[usize],
        order: &[usize],
        mut patience: u64,
        watcher: &dyn Watcher,
    ) -> Result<Option<Puzzle>, Stopped> {
        let (mut puzzle, mut undecided, mut effort) = (self.clone(), order.to_vec(), FIRST_EFFORT);
        let mut judged = 0;
        while !undecided.is_empty() {
            for step in std::mem::take(&mut undecided) {
                watcher.check()?;
                let fewer = puzzle.without(step);
                let unlike = Some((solution, step));
                let tally = search(
                    &fewer,
                    Query { wanted: 1, effort: effort.min(patience), unlike },
                    watcher,
                );
                patience -= tally.nodes;
                if patience == 0 {
                    return Ok(None);
                }
                if tally.cut_short {
                    undecided.push(step);
                    continue;
                }
                if tally.count == 0 {
                    puzzle = fewer;
                }
                judged += 1;
                // The last clues take by far the longest.
                watcher.progress((f64::from(judged) / order.len() as f64).powi(8));
            }
            effort = effort.saturating_mul(4);
        }
        Ok(Some(puzzle))
    }
}

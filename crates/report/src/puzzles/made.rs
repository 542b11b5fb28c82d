//! One clue puzzle, made from a seed or from chosen clues.

use std::fmt::{self, Display};

use knights_board::words::{grouped, plural};
use knights_draw::Picture;
use knights_puzzle::clues::{Difficulty, Made, Puzzle, Solutions};
use knights_tour::Tour;
use serde::Serialize;

use super::parts::{Clues, LimitNames, Settled};
use crate::{AsText, BoardFields};

/// A puzzle with the tour that it was made from.
#[derive(Clone, Debug, Serialize)]
pub struct MadePuzzle {
    #[serde(flatten)]
    board: BoardFields,
    closed: bool,
    /// Unknown if it is not settled whether the solution is unique.
    pub verdict: Settled,
    rating: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    difficulty: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    seed: Option<AsText<u64>>,
    unique: Option<bool>,
    solutions: AsText<u64>,
    capped: bool,
    clues: Clues,
    solution: Clues,
    #[serde(skip)]
    tour: Tour,
    #[serde(skip)]
    remark: String,
    #[serde(skip)]
    shows_solution: bool,
}

impl MadePuzzle {
    /// A puzzle that was made to have one solution.
    pub fn seeded(made: &Made, difficulty: Difficulty, seed: u64) -> MadePuzzle {
        let Made { puzzle, solution } = made;
        let closing = if puzzle.is_closed() { ", and the first from the last" } else { "" };
        let mut remark = format!(
            "{} puzzle, seed {seed}\nNumber the squares 1 to {}, each a move from the one \
             before{closing}. There is one way.",
            difficulty.name(),
            puzzle.board().square_count()
        );
        let rating = puzzle.rating();
        if rating < difficulty {
            let rules = rating.name();
            remark += &format!("\nThe {rules} rules are enough for it, on so few squares.");
        }
        MadePuzzle {
            difficulty: Some(difficulty.name()),
            seed: Some(AsText(seed)),
            ..MadePuzzle::new(puzzle, solution, Some(true), remark)
        }
    }

    /// Chosen steps of a tour, with what solving them `found`.
    pub fn chosen(puzzle: &Puzzle, tour: &Tour, found: &Solutions, names: LimitNames) -> Self {
        let unique = (found.count > 1 || !found.stopped).then(|| found.is_unique());
        let count = grouped(found.count);
        let verdict = match unique {
            Some(true) => "The solution is unique".to_owned(),
            Some(_) if found.capped => format!("Not unique: there are more than {count} solutions"),
            Some(_) if found.stopped => format!("Not unique: there are {count} solutions or more"),
            Some(_) => format!("Not unique: there are {count} solutions"),
            None => {
                format!("Unknown whether the solution is unique; raise {} or add clues", names.time)
            }
        };
        let remark = format!("puzzle with {}\n{verdict}.", plural(puzzle.clue_count(), "clue"));
        MadePuzzle {
            solutions: AsText(found.count.max(1)),
            capped: found.capped || found.stopped,
            ..MadePuzzle::new(puzzle, tour, unique, remark)
        }
    }

    fn new(puzzle: &Puzzle, solution: &Tour, unique: Option<bool>, remark: String) -> MadePuzzle {
        MadePuzzle {
            board: BoardFields::new(puzzle.board(), puzzle.piece()),
            closed: puzzle.is_closed(),
            verdict: if unique.is_some() { Settled::Found } else { Settled::Unknown },
            rating: (unique == Some(true)).then(|| puzzle.rating().name()),
            difficulty: None,
            seed: None,
            unique,
            solutions: AsText(1),
            capped: false,
            clues: Clues(puzzle.clone()),
            solution: Clues(puzzle.completed(solution)),
            tour: solution.clone(),
            remark,
            shows_solution: false,
        }
    }

    /// The puzzle as a picture; see [`Puzzle::picture`].
    pub fn picture(&self, title: Option<&str>) -> Picture {
        let solution = self.shows_solution.then_some(&self.tour);
        self.clues.0.picture(title, self.unique == Some(true), solution)
    }

    /// Says whether the text and the picture show the solution. The serialised form always has it.
    #[must_use]
    pub fn showing_solution(self, shows_solution: bool) -> MadePuzzle {
        MadePuzzle { shows_solution, ..self }
    }
}

impl Display for MadePuzzle {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}; {}\n{}", self.clues.title(), self.remark, self.clues)?;
        if self.shows_solution {
            write!(out, "\nSolution:\n{}", self.solution)?;
        }
        Ok(())
    }
}

/// Why no puzzle was made.
#[derive(Clone, Debug, Serialize)]
pub struct NoPuzzle {
    verdict: Settled,
    reason: String,
    clues: (),
    solution: (),
}

impl NoPuzzle {
    /// A verdict other than found, with its reason.
    pub fn new(verdict: Settled, reason: String) -> NoPuzzle {
        NoPuzzle { verdict, reason, clues: (), solution: () }
    }
}

impl Display for NoPuzzle {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(out, "{}", self.reason)
    }
}

//! What a worksheet holds.

use std::fmt::{self, Display};

use knights_board::words::plural;
use knights_puzzle::worksheet::{Exercise, Worksheet};
use serde::Serialize;

use super::parts::Clues;
use crate::{AsText, BoardFields};

/// A worksheet that was saved.
#[derive(Clone, Debug, Serialize)]
pub struct WorksheetReport {
    file: String,
    pages: usize,
    seed: AsText<u64>,
    exercises: Vec<ExerciseFields>,
    #[serde(skip)]
    noun: &'static str,
}

#[derive(Clone, Debug, Serialize)]
struct ExerciseFields {
    #[serde(flatten)]
    board: BoardFields,
    heading: String,
    closed: bool,
    clues: Clues,
    solution: Clues,
}

impl WorksheetReport {
    /// The report on a worksheet of so many pages, whose exercises are each called a `noun`.
    pub fn new(
        sheet: &Worksheet,
        noun: &'static str,
        file: String,
        pages: usize,
        seed: u64,
    ) -> Self {
        let fields = |Exercise { heading, puzzle, answer, .. }: &Exercise| ExerciseFields {
            board: BoardFields::new(puzzle.board(), puzzle.piece()),
            heading: heading.clone(),
            closed: puzzle.is_closed(),
            clues: Clues(puzzle.clone()),
            solution: Clues(puzzle.completed(answer)),
        };
        let exercises = sheet.exercises().iter().map(fields).collect();
        WorksheetReport { file, pages, seed: AsText(seed), exercises, noun }
    }
}

impl Display for WorksheetReport {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let exercises = plural(self.exercises.len(), self.noun);
        let pages = plural(self.pages, "page");
        let WorksheetReport { file, seed: AsText(seed), .. } = self;
        writeln!(out, "{file}: {exercises} and the answer key on {pages}; seed {seed}")
    }
}

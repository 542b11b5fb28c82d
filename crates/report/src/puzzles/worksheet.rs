//! What a worksheet holds.

use std::fmt::{self, Display};

use knights_board::printable;
use knights_board::words::plural;
use knights_puzzle::clues::Difficulty;
use knights_puzzle::print::Handout;
use knights_puzzle::worksheet::{Activity, Exercise, Worksheet};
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
    #[serde(skip_serializing_if = "Option::is_none")]
    key_file: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    no_tour: Option<NoTourFields>,
    #[serde(skip_serializing_if = "Option::is_none")]
    hopeless_starts: Option<Vec<String>>,
    notes: Vec<String>,
    #[serde(skip)]
    noun: &'static str,
    #[serde(skip)]
    holds_key: bool,
}

#[derive(Clone, Debug, Serialize)]
struct ExerciseFields {
    #[serde(flatten)]
    board: BoardFields,
    heading: String,
    closed: bool,
    clues: Clues,
    solution: Clues,
    #[serde(skip_serializing_if = "Option::is_none")]
    rating: Option<&'static str>,
}

#[derive(Clone, Debug, Serialize)]
struct NoTourFields {
    reason: String,
    longest: usize,
    proven: bool,
}

impl WorksheetReport {
    /// The report on a worksheet saved with its key, on so many pages.
    pub fn new(sheet: &Worksheet, handout: &Handout, file: String, pages: usize) -> Self {
        let fields = |Exercise { heading, puzzle, answer, level, .. }: &Exercise| ExerciseFields {
            board: BoardFields::new(puzzle.board(), puzzle.piece()),
            heading: heading.clone(),
            closed: puzzle.is_closed(),
            clues: Clues(puzzle.clone()),
            solution: Clues(puzzle.completed(answer)),
            rating: level.map(Difficulty::name),
        };
        let mut report = WorksheetReport {
            file,
            pages,
            seed: AsText(sheet.seed()),
            exercises: sheet.exercises().iter().map(fields).collect(),
            key_file: None,
            no_tour: None,
            hopeless_starts: None,
            notes: handout.notes.clone(),
            noun: "blank board",
            holds_key: true,
        };
        match sheet.activity() {
            Activity::Puzzles => report.noun = "puzzle",
            Activity::Ladder => report.noun = "task",
            Activity::Blank(hopeless) => {
                let board = sheet.exercises()[0].puzzle.board();
                let squares = hopeless.iter().flat_map(|hopeless| &hopeless.squares);
                report.hopeless_starts = Some(squares.map(|&square| board.name(square)).collect());
            }
            Activity::NoTour(none) => {
                report.no_tour = Some(NoTourFields {
                    reason: none.reason.clone(),
                    longest: none.longest,
                    proven: none.is_proven_longest,
                });
            }
        }
        report
    }

    /// For a worksheet whose key went to another file, or to none.
    #[must_use]
    pub fn key_apart(self, key_file: Option<String>) -> Self {
        WorksheetReport { key_file, holds_key: false, ..self }
    }
}

impl Display for WorksheetReport {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let key = if self.holds_key { " and the answer key" } else { "" };
        write!(out, "{}: {}{key}", printable(&self.file), plural(self.exercises.len(), self.noun))?;
        writeln!(out, " on {}; seed {}", plural(self.pages, "page"), self.seed.0)?;
        self.key_file
            .iter()
            .try_for_each(|file| writeln!(out, "{}: the answer key", printable(file)))
    }
}

//! What the results of puzzles share.

use std::fmt::{self, Display};

use knights_puzzle::clues::Puzzle;
use serde::{Serialize, Serializer};

use crate::{Grid, describe_board};

/// How a question was settled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Settled {
    /// With an answer.
    Found,
    /// With a proof that there is none.
    Impossible,
    /// A limit came first.
    Unknown,
}

/// What a front end calls its limits, for the results that advise raising one.
#[derive(Clone, Copy, Debug)]
pub struct LimitNames {
    /// The limit on time.
    pub time: &'static str,
    /// The limit on memory.
    pub memory: &'static str,
    /// The limit on the solutions counted; its value follows it.
    pub solutions: &'static str,
}

impl Default for LimitNames {
    fn default() -> LimitNames {
        LimitNames { time: "the time limit", memory: "the budget", solutions: "the limit of" }
    }
}

/// A puzzle's numbers as a grid.
#[derive(Clone, Debug)]
pub(super) struct Clues(pub(super) Puzzle);

impl Clues {
    /// The start of a title line, from which the readers take the board, the piece and the kind.
    pub(super) fn title(&self) -> String {
        let kind = if self.0.is_closed() { "closed" } else { "open" };
        format!("{}; {}; {kind} tour", describe_board(self.0.board()), self.0.piece())
    }
}

impl Display for Clues {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let cell = |square| self.0.number_on(square).map_or(".".to_owned(), |n| n.to_string());
        Grid::new(self.0.board(), cell).fmt(out)
    }
}

impl Serialize for Clues {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        Grid::new(self.0.board(), |square| self.0.number_on(square)).serialize(out)
    }
}

//! How a solution is measured, and what is known of its length when a search gives up.

/// What a solution's length counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Metric {
    /// Single moves.
    Moves,
    /// Runs of moves by one knight.
    Plays,
}

impl Metric {
    /// `move` or `play`.
    pub fn unit(self) -> &'static str {
        match self {
            Metric::Moves => "move",
            Metric::Plays => "play",
        }
    }
}

/// A search that ended without an answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the search reached its limit after {positions} positions")]
pub struct Unsolved {
    /// Whether memory ran out, as against the watcher calling a halt.
    pub out_of_memory: bool,
    /// No solution is shorter than this.
    pub at_least: usize,
    /// How many positions were looked at.
    pub positions: usize,
}

/// Why a search cannot go on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Halt {
    OutOfMemory,
    Stopped,
}

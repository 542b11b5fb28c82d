use knights_board::{BoardError, Stopped};

use crate::{Cause, Refusal};

/// Why a question got no answer.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The board is malformed or past a limit.
    #[error(transparent)]
    Board(#[from] BoardError),
    /// The question, an option or a file given with it makes no sense.
    #[error("{0}")]
    Invalid(String),
    /// The work is past a limit.
    #[error(transparent)]
    Refused(#[from] Refusal),
    /// Progress could not be saved.
    #[error("{0}")]
    Storage(String),
    /// Two routes to the same number gave different results.
    #[error("{0}")]
    Disagreement(String),
    /// The watcher asked for a stop.
    #[error("stopped before the end")]
    Stopped,
}

impl From<Stopped> for Error {
    fn from(_: Stopped) -> Error {
        Error::Stopped
    }
}

impl From<Cause> for Error {
    fn from(cause: Cause) -> Error {
        Error::Refused(cause.into())
    }
}

/// A failure of a check that every result must pass.
pub(crate) fn inconsistent(finding: &str) -> Error {
    Error::Disagreement(format!("{finding}, which cannot be; please report this fault"))
}

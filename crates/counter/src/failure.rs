//! How a command ends, and the exit code for each way.

use std::io;

use knights_board::{BoardError, Stopped};

/// A command that ran to its end and printed its result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Ending {
    Answer = 0,
    ProvenNo = 1,
    Unsettled = 3,
}

/// A command that has only a message to show.
#[derive(Debug)]
pub(crate) enum Failure {
    ProvenNo(String),
    BadInput(String),
    Unsettled(String),
    Interrupted(String),
    ClosedPipe,
}

pub(crate) type Outcome = Result<Ending, Failure>;

impl Failure {
    pub(crate) fn code_and_message(&self) -> (u8, Option<&str>) {
        match self {
            Failure::ClosedPipe => (0, None),
            Failure::ProvenNo(message) => (1, Some(message)),
            Failure::BadInput(message) => (2, Some(message)),
            Failure::Unsettled(message) => (3, Some(message)),
            Failure::Interrupted(message) => (130, Some(message)),
        }
    }
}

impl From<BoardError> for Failure {
    fn from(error: BoardError) -> Failure {
        match error {
            BoardError::GraphTooLarge { .. } => Failure::Unsettled(error.to_string()),
            _ => Failure::BadInput(error.to_string()),
        }
    }
}

impl From<Stopped> for Failure {
    fn from(_: Stopped) -> Failure {
        Failure::Interrupted("interrupted".to_owned())
    }
}

/// Readers name their file themselves, so a bare I/O error comes from writing the result.
impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Failure {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Failure::ClosedPipe,
            _ => Failure::Unsettled(format!("cannot write the result: {error}")),
        }
    }
}

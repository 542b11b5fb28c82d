use knights_board::BoardError;

use crate::Tour;

/// Why a question about one tour has no answer.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Unsettled {
    /// The watcher asked for a stop.
    #[error("the search ran out of time with neither a tour nor a proof")]
    Stopped,
    /// The [effort](crate::Request::effort) was spent.
    #[error("the search ran out of steps with neither a tour nor a proof")]
    Spent,
    /// Too little memory is free.
    #[error("this needs about {} MiB of memory, and {} MiB are free", needed.div_ceil(1 << 20), free >> 20)]
    Memory {
        /// In bytes.
        needed: u64,
        /// In bytes.
        free: u64,
    },
    /// The board has more squares than this, the most that a tour is built of.
    #[error("tours are built of up to {0} squares")]
    TooLargeToBuild(usize),
    /// The board has more squares than this, the most that a magic tour is searched for on.
    #[error("magic tours are searched for on up to {0} squares")]
    TooLargeForMagic(usize),
    /// The graph of moves is past its limits.
    #[error(transparent)]
    TooLargeToSearch(BoardError),
    /// The list that the search goes through is past a limit.
    #[error(transparent)]
    Refused(knights_census::Error),
    /// Warnsdorff's rule went wrong in this way.
    #[error("Warnsdorff's rule {0}, which proves nothing")]
    RuleFailed(String),
}

impl Unsettled {
    /// A name for programs: `time`, `steps`, `memory`, `size` or `method`.
    pub fn name(&self) -> &'static str {
        match self {
            Unsettled::Stopped => "time",
            Unsettled::Spent => "steps",
            Unsettled::Memory { .. } => "memory",
            Unsettled::TooLargeToBuild(_)
            | Unsettled::TooLargeForMagic(_)
            | Unsettled::TooLargeToSearch(_)
            | Unsettled::Refused(_) => "size",
            Unsettled::RuleFailed(_) => "method",
        }
    }
}

impl From<BoardError> for Unsettled {
    fn from(too_large: BoardError) -> Unsettled {
        Unsettled::TooLargeToSearch(too_large)
    }
}

impl<T> From<Unsettled> for Verdict<T> {
    fn from(cause: Unsettled) -> Verdict<T> {
        Verdict::Unknown { cause }
    }
}

/// The answer to a [`Request`](crate::Request). Each reason is in plain words, without a full stop.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict<T = Tour> {
    /// There is such a tour.
    Found {
        /// The tour, if one was asked for.
        tour: T,
        /// How that is known.
        reason: String,
    },
    /// It is proven that there is none.
    Impossible {
        /// The proof, in short.
        reason: String,
    },
    /// Neither is known.
    Unknown {
        /// Which limit ended the work.
        cause: Unsettled,
    },
}

impl<T> Verdict<T> {
    /// `found`, `impossible` or `unknown`.
    pub fn name(&self) -> &'static str {
        match self {
            Verdict::Found { .. } => "found",
            Verdict::Impossible { .. } => "impossible",
            Verdict::Unknown { .. } => "unknown",
        }
    }

    /// Why this is the verdict.
    pub fn reason(&self) -> String {
        match self {
            Verdict::Found { reason, .. } | Verdict::Impossible { reason } => reason.clone(),
            Verdict::Unknown { cause } => cause.to_string(),
        }
    }

    /// The tour, if one was found.
    pub fn into_tour(self) -> Option<T> {
        match self {
            Verdict::Found { tour, .. } => Some(tour),
            _ => None,
        }
    }

    pub(crate) fn map<U>(self, change: impl FnOnce(T) -> U) -> Verdict<U> {
        match self {
            Verdict::Found { tour, reason } => Verdict::Found { tour: change(tour), reason },
            Verdict::Impossible { reason } => Verdict::Impossible { reason },
            Verdict::Unknown { cause } => Verdict::Unknown { cause },
        }
    }
}

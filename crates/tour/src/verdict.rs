use crate::Tour;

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
        reason: String,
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
    pub fn reason(&self) -> &str {
        match self {
            Verdict::Found { reason, .. }
            | Verdict::Impossible { reason }
            | Verdict::Unknown { reason } => reason,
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
            Verdict::Unknown { reason } => Verdict::Unknown { reason },
        }
    }
}

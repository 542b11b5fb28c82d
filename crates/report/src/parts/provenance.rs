use std::fmt::{self, Display};

use serde::Serialize;

/// What a referee needs to repeat a result. Only a front end knows it.
#[derive(Clone, Debug, Serialize)]
pub struct Provenance {
    /// The command, quoted for a shell.
    pub command: String,
    /// The commit that the program was built from, if that is known.
    pub commit: Option<String>,
    /// When the result was ready, as in `2026-01-31T09:30:00Z`.
    pub date: String,
}

/// A result with its provenance, which only the JSON shows.
#[derive(Serialize)]
pub struct Signed<T> {
    #[serde(flatten)]
    result: T,
    #[serde(flatten)]
    provenance: Provenance,
}

impl Provenance {
    /// Adds this to a result.
    pub fn sign<T>(self, result: T) -> Signed<T> {
        Signed { result, provenance: self }
    }
}

impl<T: Display> Display for Signed<T> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.result.fmt(out)
    }
}

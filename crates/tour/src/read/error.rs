use std::fmt;

/// Why a text could not be read, and where.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct ReadError {
    place: Option<(usize, usize)>,
    problem: String,
}

impl ReadError {
    /// The line, from 1, unless the problem is with the whole text.
    pub fn line(&self) -> Option<usize> {
        self.place.map(|(line, _)| line)
    }

    /// The character on that line, from 1.
    pub fn column(&self) -> Option<usize> {
        self.place.map(|(_, column)| column)
    }

    pub(super) fn whole(problem: impl Into<String>) -> ReadError {
        ReadError { place: None, problem: problem.into() }
    }

    pub(super) fn at(line: usize, column: usize, problem: impl Into<String>) -> ReadError {
        ReadError { place: Some((line, column)), problem: problem.into() }
    }
}

impl fmt::Display for ReadError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some((line, column)) = self.place {
            write!(out, "line {line}, column {column}: ")?;
        }
        out.write_str(&self.problem)
    }
}

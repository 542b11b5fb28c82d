use std::fmt;

/// What a reader could be told that would settle an error or a doubt. A front end knows how its
/// users say that, and adds the advice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Remedy {
    /// Which symbols are holes.
    NameHoles,
    /// The board, which the text leaves open.
    GiveBoard,
    /// Another board than the one that was assumed.
    GiveOtherBoard,
    /// The board with its holes.
    DrawBoard,
    /// Whether numbers are a grid, pairs or squares.
    GiveForm,
    /// The format of a graph.
    GiveGraphFormat,
    /// What the first line of a list of edges is.
    GiveFirstLine,
    /// Whether a graph's edges are arcs.
    GiveArcs,
    /// That it may take more memory.
    GiveMemory,
}

/// Why a text could not be read, and where.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct ReadError {
    place: Option<(usize, usize)>,
    problem: String,
    remedy: Option<Remedy>,
}

impl ReadError {
    /// A problem with the whole text.
    pub fn whole(problem: impl Into<String>) -> ReadError {
        ReadError { place: None, problem: problem.into(), remedy: None }
    }

    /// A problem at a line and column, both from 1.
    pub fn at(line: usize, column: usize, problem: impl Into<String>) -> ReadError {
        ReadError { place: Some((line, column)), ..ReadError::whole(problem) }
    }

    /// This error, with what would settle it.
    #[must_use]
    pub fn with_remedy(self, remedy: Remedy) -> ReadError {
        ReadError { remedy: Some(remedy), ..self }
    }

    /// The line, from 1, unless the problem is with the whole text.
    pub fn line(&self) -> Option<usize> {
        self.place.map(|(line, _)| line)
    }

    /// The character on that line, from 1.
    pub fn column(&self) -> Option<usize> {
        self.place.map(|(_, column)| column)
    }

    /// What is wrong, without its place.
    pub fn problem(&self) -> &str {
        &self.problem
    }

    /// What would settle it, other than a change to the text.
    pub fn remedy(&self) -> Option<Remedy> {
        self.remedy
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

//! Where results go, and the ways of writing them that commands share.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use clap::ValueEnum;
use serde::Serialize;

use crate::failure::Failure;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub(crate) enum Format {
    #[default]
    Text,
    Json,
}

/// A buffered writer to `path`, or to standard output for none or `-`. Flush it when done.
fn open(path: Option<&Path>) -> Result<BufWriter<Box<dyn Write + Send>>, Failure> {
    Ok(BufWriter::new(match path.filter(|&path| path != Path::new("-")) {
        None => Box::new(io::stdout()),
        Some(path) => Box::new(File::create(path).map_err(|error| {
            Failure::BadInput(format!("cannot write {}: {error}", path.display()))
        })?),
    }))
}

/// A result that is written in pieces. Its file is opened at the first, so that a run with none
/// leaves an old file as it was.
pub(crate) struct Output<'a> {
    path: Option<&'a Path>,
    out: Option<BufWriter<Box<dyn Write + Send>>>,
}

impl Output<'_> {
    pub(crate) fn new(path: Option<&Path>) -> Output<'_> {
        Output { path, out: None }
    }

    pub(crate) fn push(&mut self, piece: &str) -> Result<(), Failure> {
        let out = match &mut self.out {
            Some(out) => out,
            None => self.out.insert(open(self.path)?),
        };
        Ok(out.write_all(piece.as_bytes())?)
    }

    /// Lets the reader see the pieces so far.
    pub(crate) fn flush(&mut self) -> Result<(), Failure> {
        Ok(self.out.as_mut().map_or(Ok(()), Write::flush)?)
    }

    /// Writes the `end` of a result that has begun.
    pub(crate) fn finish(mut self, end: &str) -> Result<(), Failure> {
        if self.out.is_some() {
            self.push(end)?;
        }
        self.flush()
    }
}

/// Writes a whole result.
pub(crate) fn write(path: Option<&Path>, result: impl AsRef<[u8]>) -> Result<(), Failure> {
    let mut out = open(path)?;
    out.write_all(result.as_ref())?;
    Ok(out.flush()?)
}

/// Streams a result in the chosen form.
pub(crate) fn show(
    path: Option<&Path>,
    format: Format,
    result: &(impl Display + Serialize),
) -> Result<(), Failure> {
    let mut out = open(path)?;
    match format {
        Format::Text => write!(out, "{result}")?,
        Format::Json => {
            serde_json::to_writer(&mut out, result).map_err(io::Error::from)?;
            writeln!(out)?;
        }
    }
    Ok(out.flush()?)
}

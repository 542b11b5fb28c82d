//! Where results go, and the ways of writing them that commands share.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use clap::ValueEnum;
pub(crate) use knights_board::words::{grouped, plural};
use knights_board::{Board, Piece, Square};
pub(crate) use knights_report::describe_board;
use knights_report::{BoardFields, Grid};
use serde::Serialize;
use serde_json::{Value, json};

use crate::failure::Failure;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub(crate) enum Format {
    #[default]
    Text,
    Json,
}

/// A buffered writer to `path`, or to standard output for none or `-`. Flush it when done.
pub(crate) fn open(path: Option<&Path>) -> Result<BufWriter<Box<dyn Write + Send>>, Failure> {
    Ok(BufWriter::new(match path.filter(|&path| path != Path::new("-")) {
        None => Box::new(io::stdout()),
        Some(path) => Box::new(File::create(path).map_err(|error| {
            Failure::BadInput(format!("cannot write {}: {error}", path.display()))
        })?),
    }))
}

/// Writes a whole result.
pub(crate) fn write(path: Option<&Path>, result: impl AsRef<[u8]>) -> Result<(), Failure> {
    let mut out = open(path)?;
    out.write_all(result.as_ref())?;
    Ok(out.flush()?)
}

/// Writes a result as one line of JSON.
pub(crate) fn write_json(path: Option<&Path>, result: &Value) -> Result<(), Failure> {
    write(path, format!("{result}\n"))
}

/// Streams a result in the chosen form.
#[allow(dead_code)]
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

pub(crate) fn json_grid(board: &Board, cell: impl Fn(Square) -> Value) -> Value {
    json!(Grid::new(board, cell))
}

pub(crate) fn text_grid(board: &Board, cell: impl Fn(Square) -> String) -> String {
    Grid::new(board, cell).to_string()
}

pub(crate) fn board_json(board: &Board, piece: &Piece) -> Value {
    json!(BoardFields::new(board, piece))
}

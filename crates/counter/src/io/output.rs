//! Where results go, and the ways of writing them that commands share.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use knights_board::{Board, Piece, Position, Square, Wrap, column_name};
use serde_json::{Value, json};

use crate::failure::Failure;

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

/// A whole number with commas between its thousands.
pub(crate) fn grouped(number: impl ToString) -> String {
    let digits = number.to_string();
    let mut text = String::new();
    for (at, digit) in digits.chars().enumerate() {
        if at > 0 && (digits.len() - at).is_multiple_of(3) {
            text.push(',');
        }
        text.push(digit);
    }
    text
}

/// `1 row`, `2 rows`.
pub(crate) fn plural(number: u64, noun: &str) -> String {
    format!("{} {noun}{}", grouped(number), if number == 1 { "" } else { "s" })
}

/// A board in words: `5 rows, 6 columns, 2 holes`.
pub(crate) fn describe_board(board: &Board) -> String {
    let mut parts =
        vec![plural(board.rows().into(), "row"), plural(board.columns().into(), "column")];
    if board.layers() > 1 {
        parts.push(plural(board.layers().into(), "layer"));
    }
    if !board.holes().is_empty() {
        parts.push(plural(board.holes().len() as u64, "hole"));
    }
    match board.wrap() {
        Wrap::Cylinder => parts.push("wrapped as a cylinder".to_owned()),
        Wrap::Torus => parts.push("wrapped as a torus".to_owned()),
        _ => {}
    }
    parts.join(", ")
}

fn grid<T>(board: &Board, cell: impl Fn(Option<Square>) -> T) -> Vec<Vec<Vec<T>>> {
    let line = |layer, row| {
        (0..board.columns())
            .map(|column| cell(board.square_at(Position { row, column, layer })))
            .collect()
    };
    (0..board.layers())
        .map(|layer| (0..board.rows()).map(|row| line(layer, row)).collect())
        .collect()
}

/// A value for each square, top row first, with `null` for holes. A box is a list of such grids.
pub(crate) fn json_grid(board: &Board, cell: impl Fn(Square) -> Value) -> Value {
    let mut layers = grid(board, |square| square.map_or(Value::Null, &cell));
    if layers.len() == 1 { layers.remove(0).into() } else { layers.into() }
}

/// A text for each square, aligned under rank and file labels, with `#` for holes.
pub(crate) fn text_grid(board: &Board, cell: impl Fn(Square) -> String) -> String {
    let width = board.squares().map(|square| cell(square).chars().count()).max().unwrap_or(1);
    let mut text = Vec::new();
    write_text_grid(&mut text, board, width, cell).expect("writing to memory cannot fail");
    String::from_utf8_lossy(&text).into_owned()
}

/// [`text_grid`] for texts of at most `width` characters, without holding the grid in memory.
pub(crate) fn write_text_grid<T: Display>(
    out: &mut impl Write,
    board: &Board,
    width: usize,
    cell: impl Fn(Square) -> T,
) -> io::Result<()> {
    let width = 2 + width.max(column_name(board.columns() - 1).len());
    let margin = board.rows().to_string().len();
    for layer in 0..board.layers() {
        if board.layers() > 1 {
            writeln!(out, "{}Layer {}", if layer > 0 { "\n" } else { "" }, layer + 1)?;
        }
        for row in 0..board.rows() {
            write!(out, "{:>margin$}", board.rows() - row)?;
            for column in 0..board.columns() {
                match board.square_at(Position { row, column, layer }) {
                    Some(square) => write!(out, "{:>width$}", cell(square))?,
                    None => write!(out, "{:>width$}", '#')?,
                }
            }
            writeln!(out)?;
        }
        write!(out, "{:margin$}", "")?;
        (0..board.columns())
            .try_for_each(|column| write!(out, "{:>width$}", column_name(column)))?;
        writeln!(out)?;
    }
    Ok(())
}

/// The JSON fields that say which board and piece a result is for, as the readers take them.
pub(crate) fn board_json(board: &Board, piece: &Piece) -> Value {
    let mut fields = json!({"board": board.to_string(), "piece": piece.to_string()});
    if !board.holes().is_empty() {
        fields["holes"] = board.holes().iter().map(|&hole| board.name(hole)).collect();
    }
    match board.wrap() {
        Wrap::Cylinder => fields["wrap"] = "cylinder".into(),
        Wrap::Torus => fields["wrap"] = "torus".into(),
        _ => {}
    }
    fields
}

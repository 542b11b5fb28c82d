//! Reads text files as people save them.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use bytesize::ByteSize;
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};
use knights_tour::{Attempt, ReadError, Reader, Tour, verify};

use crate::arguments::BoardArgs;
use crate::failure::Failure;

/// What to call a file in a message.
pub(crate) fn file_label(path: &Path) -> String {
    if path == Path::new("-") { "standard input".to_owned() } else { path.display().to_string() }
}

/// The text of a file, or of standard input for `-`, with every line ended by `\n`.
pub(crate) fn read_text(path: &Path, max_bytes: u64) -> Result<String, Failure> {
    let refuse = |problem: String| Failure::BadInput(format!("{}: {problem}", file_label(path)));
    let mut bytes = Vec::new();
    let mut read = |source: &mut dyn Read| source.take(max_bytes + 1).read_to_end(&mut bytes);
    if path == Path::new("-") {
        read(&mut io::stdin())
    } else {
        File::open(path).and_then(|mut file| read(&mut file))
    }
    .map_err(|error| refuse(error.to_string()))?;
    if bytes.len() as u64 > max_bytes {
        return Err(refuse(format!("larger than the limit of {}", ByteSize(max_bytes))));
    }
    let (text, _, _) = unmarked_encoding(&bytes).decode(&bytes);
    if text.contains('\0') {
        return Err(refuse("not a text file".to_owned()));
    }
    Ok(match text.contains('\r') {
        true => text.replace("\r\n", "\n").replace('\r', "\n"),
        false => text.into_owned(),
    })
}

/// Every tour in a file.
pub(crate) fn read_tours(path: &Path, board: &BoardArgs) -> Result<Vec<Attempt>, Failure> {
    read_with(path, board, |reader, text| reader.tours(text))
}

/// The clue grid in a file.
pub(crate) fn read_clues(path: &Path, board: &BoardArgs) -> Result<Attempt, Failure> {
    read_with(path, board, |reader, text| reader.clues(text))
}

/// The one whole and legal tour that a file must hold.
pub(crate) fn read_one_tour(path: &Path, board: &BoardArgs) -> Result<Tour, Failure> {
    let refuse = |problem: String| Failure::BadInput(format!("{}: {problem}", file_label(path)));
    let attempts = read_tours(path, board)?;
    let [attempt] = &attempts[..] else {
        return Err(refuse(format!("{} tours, where one is needed", attempts.len())));
    };
    let report = verify(attempt);
    report.tour().cloned().ok_or_else(|| match report.faults().first() {
        Some(fault) => refuse(format!("not a valid tour: {fault}")),
        None => {
            let (length, squares) = (report.length(), attempt.board().square_count());
            refuse(format!("not a whole tour: it visits {length} of {squares} squares"))
        }
    })
}

/// Hands `read` the text of a file, and a reader that knows the board options.
pub(crate) fn read_with<T>(
    path: &Path,
    board: &BoardArgs,
    read: impl FnOnce(Reader, &str) -> Result<T, ReadError>,
) -> Result<T, Failure> {
    if path == Path::new("-") && board.board_file.as_deref() == Some(path) {
        return Err(Failure::BadInput("only one file can be standard input".to_owned()));
    }
    let mut reader = board.board()?.map_or_else(Reader::new, |own| Reader::new().with_board(own));
    if board.piece.is_some() {
        reader = reader.with_piece(board.piece()?);
    }
    if board.wrap.is_some() {
        reader = reader.with_wrap(board.wrap());
    }
    read(reader, &read_text(path, Reader::MAX_BYTES as u64)?)
        .map_err(|error| Failure::BadInput(format!("{}: {error}", file_label(path))))
}

/// The encoding to assume where there is no byte-order mark.
fn unmarked_encoding(bytes: &[u8]) -> &'static Encoding {
    match bytes {
        [1..=255, 0, ..] => UTF_16LE,
        [0, 1..=255, ..] => UTF_16BE,
        _ if str::from_utf8(bytes).is_ok() => UTF_8,
        _ => WINDOWS_1252,
    }
}

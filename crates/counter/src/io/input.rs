//! Reads text files as people save them.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use bytesize::ByteSize;
use knights_board::text::decode;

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
    Ok(decode(&bytes).map_err(|error| refuse(error.to_string()))?.into_owned())
}

//! A checkpoint file: a line with the format's version, a line of JSON, any payload, and a last
//! line with the checksum of all that. It is whole or absent, and is believed only if it is whole.

use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::Path;

use crc32fast::Hasher;
use knights_board::Watcher;

use super::files::Unfinished;
use super::record::Record;

const MAGIC: &str = "knights checkpoint ";
const VERSION: u32 = 3;
const SEAL_BYTES: u64 = "crc32 01234567\n".len() as u64;
/// A file is finished despite a request to stop, unless it is longer than this.
const PROMPT_BYTES: u64 = 128 << 20;

pub(crate) type Payload<'a> = &'a dyn Fn(&mut dyn Write) -> io::Result<()>;

pub(super) struct Whole {
    pub(super) version: u32,
    pub(super) record: Record,
    pub(super) payload: Range<u64>,
}

pub(super) enum Reading {
    Whole(Box<Whole>),
    Damaged,
    /// A whole file in a format that a later release wrote.
    Newer(String),
}

struct Summing<'a, W> {
    inner: W,
    hasher: Hasher,
    bytes: u64,
    watcher: &'a dyn Watcher,
}

impl<'a, W: Write> Summing<'a, W> {
    fn new(inner: W, watcher: &'a dyn Watcher) -> Self {
        Summing { inner, hasher: Hasher::new(), bytes: 0, watcher }
    }

    fn seal(&self) -> String {
        format!("crc32 {:08x}\n", self.hasher.clone().finalize())
    }
}

impl<W: Write> Write for Summing<'_, W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.bytes > PROMPT_BYTES {
            self.watcher.check().map_err(io::Error::other)?;
        }
        let written = self.inner.write(bytes)?;
        self.hasher.update(&bytes[..written]);
        self.bytes += written as u64;
        Ok(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.inner.flush()
    }
}

pub(super) fn write(
    path: &Path,
    unfinished: &Unfinished,
    record: &Record,
    payload: Payload,
    watcher: &dyn Watcher,
) -> io::Result<()> {
    unfinished.write(path, true, |file| {
        let mut out = BufWriter::with_capacity(1 << 16, Summing::new(file, watcher));
        writeln!(out, "{MAGIC}{VERSION}\n{}", serde_json::to_string(record)?)?;
        payload(&mut out)?;
        let summed = out.into_inner().map_err(io::IntoInnerError::into_error)?;
        let seal = summed.seal();
        summed.inner.write_all(seal.as_bytes())
    })
}

pub(super) fn read(path: &Path, watcher: &dyn Watcher) -> io::Result<Reading> {
    let file = File::open(path)?;
    let Some(sealed) = file.metadata()?.len().checked_sub(SEAL_BYTES) else {
        return Ok(Reading::Damaged);
    };
    let mut file = BufReader::with_capacity(1 << 16, file);
    let mut summed = Summing::new(io::sink(), watcher);
    io::copy(&mut file.by_ref().take(sealed), &mut summed)?;
    let mut seal = Vec::new();
    file.read_to_end(&mut seal)?;
    if seal != summed.seal().as_bytes() {
        return Ok(Reading::Damaged);
    }
    file.rewind()?;
    let (mut first, mut json) = (Vec::new(), Vec::new());
    let start = file.read_until(b'\n', &mut first)? + file.read_until(b'\n', &mut json)?;
    let first = String::from_utf8_lossy(&first);
    let Some(stated) = first.trim_end().strip_prefix(MAGIC) else { return Ok(Reading::Damaged) };
    let Ok(version @ 1..=VERSION) = stated.parse() else {
        return Ok(Reading::Newer(stated.to_owned()));
    };
    let whole = |record| Whole { version, record, payload: start as u64..sealed };
    let record = serde_json::from_slice(&json);
    Ok(record.map_or(Reading::Damaged, |record| Reading::Whole(whole(record).into())))
}

pub(super) fn payload(path: &Path, place: &Range<u64>) -> io::Result<Box<dyn Read>> {
    let mut file = File::open(path)?;
    file.seek(SeekFrom::Start(place.start))?;
    Ok(Box::new(
        BufReader::with_capacity(1 << 16, file).take(place.end.saturating_sub(place.start)),
    ))
}

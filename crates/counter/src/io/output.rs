//! The one writer of results.

use std::fmt::Display;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use clap::ValueEnum;
use knights_draw::Format as PictureFormat;
use knights_report::write_json;
use serde::Serialize;

use super::destination::{self, Destination};
use crate::failure::{Failure, Outcome};

/// Endings that promise a kind of file which no command writes.
const FOREIGN_ENDINGS: [&str; 21] = [
    "jpg", "jpeg", "gif", "bmp", "webp", "tif", "tiff", "heic", "avif", "ico", "eps", "ps", "svgz",
    "doc", "docx", "odt", "xls", "xlsx", "ods", "ppt", "pptx",
];

/// No budget of memory counts the pieces that are kept.
const MOST_KEPT_BYTES: usize = 1 << 20;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub(crate) enum Format {
    #[default]
    Text,
    Json,
}

/// The file that `-o` names, unless it means standard output.
pub(crate) fn file(path: Option<&Path>) -> Option<&Path> {
    path.filter(|&path| path != Path::new("-"))
}

fn ending(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

fn names_picture(path: Option<&Path>) -> bool {
    path.is_some_and(|path| PictureFormat::from_ending(&ending(path)).is_some())
}

pub(super) fn unwritable(path: &Path, problem: impl Display) -> Failure {
    Failure::BadInput(format!("cannot write {}: {problem}", path.display()))
}

fn refuse_picture(path: Option<&Path>) -> Result<(), Failure> {
    let problem = "this result is text, not a picture; choose another ending, such as .txt";
    path.filter(|_| names_picture(path)).map_or(Ok(()), |path| Err(unwritable(path, problem)))
}

/// Refuses a destination before the work that would fill it.
pub(crate) fn check(path: Option<&Path>, can_draw: bool) -> Result<(), Failure> {
    // Once caught, a limit on file size fails a write as a full disk does, and kills nothing.
    #[cfg(unix)]
    signal_hook::flag::register(signal_hook::consts::SIGXFSZ, Default::default()).ok();
    let Some(path) = file(path) else { return Ok(()) };
    if FOREIGN_ENDINGS.contains(&ending(path).as_str()) {
        let endings = if can_draw { ".svg, .png, .pdf or .txt" } else { ".txt" };
        return Err(unwritable(
            path,
            format!("no command makes such a file; end its name in {endings}"),
        ));
    }
    refuse_picture(Some(path).filter(|_| !can_draw))?;
    destination::try_out(path).map_err(|error| unwritable(path, error))
}

/// Writes a whole result: a picture, or else text.
pub(crate) fn write(path: Option<&Path>, result: impl AsRef<[u8]>) -> Result<(), Failure> {
    deliver(path, |out| out.write_all(result.as_ref()))
}

/// Streams a result in the chosen form.
pub(crate) fn show(
    path: Option<&Path>,
    format: Format,
    result: &(impl Display + Serialize),
) -> Result<(), Failure> {
    refuse_picture(path)?;
    deliver(path, |out| render(out, format, result))
}

/// Shows a result as text on standard error, if the picture of it was not written.
pub(crate) fn or_text(written: Result<(), Failure>, result: &impl Display) -> Result<(), Failure> {
    written.inspect_err(|_| drop(write!(BufWriter::new(io::stderr()), "{result}")))
}

fn render(
    out: &mut dyn Write,
    format: Format,
    result: &(impl Display + Serialize),
) -> io::Result<()> {
    match format {
        Format::Text => write!(out, "{result}"),
        Format::Json => write_json(&mut *out, result).and_then(|()| writeln!(out)),
    }
}

/// Text that cannot be written goes to standard error, so that the work behind it is not lost.
fn deliver(
    path: Option<&Path>,
    render: impl Fn(&mut dyn Write) -> io::Result<()>,
) -> Result<(), Failure> {
    let written = Destination::open(file(path), false).and_then(|mut destination| {
        render(&mut destination.writer)?;
        destination.close()
    });
    if written.as_ref().is_err_and(is_a_loss) && !names_picture(path) {
        render(&mut BufWriter::new(io::stderr())).ok();
    }
    Ok(written?)
}

/// A reader that has closed its pipe has all that it wants.
fn is_a_loss(error: &io::Error) -> bool {
    error.kind() != io::ErrorKind::BrokenPipe
}

/// The one result about a board, which is streamed, or those about each graph of a file.
pub(crate) enum Results<'a> {
    Whole(Option<&'a Path>),
    Pieces(Output<'a>),
}

impl Results<'_> {
    /// Graphs have no pictures, so for them a picture's name is refused.
    pub(crate) fn new(path: Option<&Path>, of_graphs: bool) -> Result<Results<'_>, Failure> {
        Ok(if of_graphs { Results::Pieces(Output::keeping(path)?) } else { Results::Whole(path) })
    }

    pub(crate) fn show(
        &mut self,
        format: Format,
        result: &(impl Display + Serialize),
    ) -> Result<(), Failure> {
        match self {
            Results::Whole(path) => show(*path, format, result),
            Results::Pieces(out) => out.show(format, result),
        }
    }

    pub(crate) fn finish(self, outcome: Outcome) -> Outcome {
        if let Results::Pieces(out) = self { out.finish("", outcome) } else { outcome }
    }
}

/// Text that is written in pieces. Its file is opened at the first, so that a run with none leaves
/// an old file as it was.
pub(crate) struct Output<'a> {
    path: Option<&'a Path>,
    destination: Option<Destination>,
    /// The latest pieces, where they are too dear to lose.
    kept: Option<String>,
}

impl Output<'_> {
    /// For pieces that cost no more to make again than to keep.
    pub(crate) fn new(path: Option<&Path>) -> Result<Output<'_>, Failure> {
        refuse_picture(path).map(|()| Output { path: file(path), destination: None, kept: None })
    }

    /// For pieces that go to standard error if writing fails.
    pub(crate) fn keeping(path: Option<&Path>) -> Result<Output<'_>, Failure> {
        Ok(Output { kept: Some(String::new()), ..Output::new(path)? })
    }

    pub(crate) fn push(&mut self, piece: &str) -> Result<(), Failure> {
        if let Some(kept) = &mut self.kept {
            if kept.len() > MOST_KEPT_BYTES {
                kept.clear();
            }
            kept.push_str(piece);
        }
        let opened = self.destination.take().map_or_else(|| Destination::open(self.path, true), Ok);
        let written =
            opened.and_then(|it| self.destination.insert(it).writer.write_all(piece.as_bytes()));
        self.rescue(written)
    }

    /// Writes a whole result as one piece.
    pub(crate) fn show(
        &mut self,
        format: Format,
        result: &(impl Display + Serialize),
    ) -> Result<(), Failure> {
        let mut piece = Vec::new();
        render(&mut piece, format, result)?;
        self.push(&String::from_utf8_lossy(&piece)).and_then(|()| self.flush())
    }

    /// Lets the reader see the pieces so far.
    pub(crate) fn flush(&mut self) -> Result<(), Failure> {
        let flushed = self.destination.as_mut().map_or(Ok(()), |it| it.writer.flush());
        self.rescue(flushed)
    }

    /// Writes the `end` of a result that has begun, and passes on the run's `outcome`. After bad
    /// input or a signal an old file stays, and the pieces that were kept go to standard error.
    pub(crate) fn finish(mut self, end: &str, outcome: Outcome) -> Outcome {
        let would_replace = self.destination.as_ref().is_some_and(Destination::would_replace);
        if would_replace && matches!(outcome, Err(Failure::BadInput(_) | Failure::Interrupted(_))) {
            self.give_up(true);
        }
        if self.destination.is_some() {
            self.push(end)?;
        }
        let closed = self.destination.take().map_or(Ok(()), Destination::close);
        self.rescue(closed).and(outcome)
    }

    fn rescue(&mut self, written: io::Result<()>) -> Result<(), Failure> {
        Ok(written.inspect_err(|error| self.give_up(is_a_loss(error)))?)
    }

    /// Leaves an old file as it was.
    fn give_up(&mut self, show_kept: bool) {
        self.destination = None;
        let kept = self.kept.take().filter(|_| show_kept).unwrap_or_default();
        io::stderr().write_all(kept.as_bytes()).ok();
    }
}

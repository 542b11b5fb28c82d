//! Options that several commands share, as typed, and their resolution.

pub(crate) mod counting;
pub(crate) mod graph;
pub(crate) mod handout;
pub(crate) mod puzzles;
pub(crate) mod question;
pub(crate) mod request;
pub(crate) mod tour_file;
pub(crate) mod tour_format;
pub(crate) mod words;

use std::path::PathBuf;
use std::time::Duration;

use bytesize::ByteSize;
use clap::{Args, ValueEnum};
use knights_board::text::{Drawing, Legend};
use knights_board::{Board, Piece, Square, Wrap};

use crate::failure::Failure;
use crate::io::input::{file_label, read_text};
pub(crate) use crate::io::output::Format;
use crate::io::tour_advice::{show_notes, unreadable};

const MAX_BOARD_FILE_BYTES: u64 = 4 << 20;
const MAX_THREADS: usize = 1024;

/// Options that every command takes.
#[derive(Args, Debug)]
#[command(next_help_heading = "General options")]
pub(crate) struct General {
    /// Threads to use [default: one for each core]
    #[arg(long, global = true, value_name = "N", value_parser = parse_threads)]
    pub(crate) threads: Option<usize>,
    /// Seed for anything random; the same seed gives the same output
    #[arg(long, global = true, value_name = "N")]
    pub(crate) seed: Option<u64>,
    /// Show no progress bar
    #[arg(long, short, global = true)]
    pub(crate) quiet: bool,
    /// Write the result to FILE
    #[arg(long, short, global = true, value_name = "FILE")]
    pub(crate) output: Option<PathBuf>,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
pub(crate) enum WrapName {
    Cylinder,
    Torus,
}

impl From<WrapName> for Wrap {
    fn from(name: WrapName) -> Wrap {
        match name {
            WrapName::Cylinder => Wrap::Cylinder,
            WrapName::Torus => Wrap::Torus,
        }
    }
}

/// The board and the piece.
#[derive(Args, Clone, Debug)]
pub(crate) struct BoardArgs {
    /// Rows by columns, such as 5x6; 8 means 8x8, and 2x3x4 is a box of 4 layers
    #[arg(long, value_name = "SIZE", allow_hyphen_values = true)]
    pub(crate) board: Option<String>,
    /// A drawn board, a line a row: . is a square and # a hole
    #[arg(long, value_name = "FILE", conflicts_with = "board")]
    pub(crate) board_file: Option<PathBuf>,
    /// The symbols that mean a hole in the drawn board; every other symbol is then a square
    #[arg(long, value_name = "CHARS", requires = "board_file", allow_hyphen_values = true)]
    // Clap waives a requirement that conflicts with a given option, so the conflict is spelt out.
    #[arg(conflicts_with = "board")]
    pub(crate) hole: Option<String>,
    /// knight, wazir, king, camel, zebra, giraffe, fiveleaper, ferz, alfil, dabbaba, antelope, rook,
    /// bishop, queen, a leaper 1,4 or a compound 1,2+0,1 [default: knight]
    #[arg(long, value_name = "PIECE")]
    pub(crate) piece: Option<String>,
    /// Let the first and last columns touch (cylinder), or the rows too (torus)
    #[arg(long)]
    pub(crate) wrap: Option<WrapName>,
}

impl BoardArgs {
    pub(crate) fn piece(&self) -> Result<Piece, Failure> {
        Ok(self.piece.as_deref().unwrap_or("knight").parse()?)
    }

    pub(crate) fn wrap(&self) -> Wrap {
        self.wrap.map_or(Wrap::None, Wrap::from)
    }

    /// The board, if one is given. Call it once: a board file may be standard input.
    pub(crate) fn board(&self) -> Result<Option<Board>, Failure> {
        let board = match (&self.board, &self.board_file) {
            (Some(size), _) => size.parse()?,
            (None, Some(path)) => {
                let text = read_text(path, MAX_BOARD_FILE_BYTES)?;
                let drawing = Drawing::read(&text, &Legend::board(self.hole.as_deref()))
                    .map_err(|error| unreadable(&file_label(path), &error))?;
                show_notes(&file_label(path), &drawing.notes);
                drawing.board
            }
            (None, None) => return Ok(None),
        };
        Ok(Some(board.with_wrap(self.wrap())))
    }
}

/// [`BoardArgs`] for commands that need a board, and take its size bare too.
#[derive(Args, Clone, Debug)]
pub(crate) struct BareBoardArgs {
    /// The board's size; the same as --board
    #[arg(value_name = "SIZE", conflicts_with_all = ["board", "board_file", "hole"])]
    pub(crate) size: Option<String>,
    #[command(flatten)]
    pub(crate) named: BoardArgs,
}

impl BareBoardArgs {
    pub(crate) fn resolve(&self) -> Result<(Board, Piece), Failure> {
        let board = match &self.size {
            Some(size) => Some(size.parse::<Board>()?.with_wrap(self.named.wrap())),
            None => self.named.board()?,
        };
        let missing =
            || Failure::BadInput("no board given; use --board 5x5 or --board-file FILE".into());
        Ok((board.ok_or_else(missing)?, self.named.piece()?))
    }
}

/// The kind of tour and its ends.
#[derive(Args, Clone, Debug)]
pub(crate) struct TourArgs {
    /// Tours that end a move from their start
    #[arg(long, conflicts_with = "open")]
    pub(crate) closed: bool,
    /// Tours with any ends, those that could close included [default]
    #[arg(long)]
    pub(crate) open: bool,
    /// The first square, such as a1 or top-left
    #[arg(long, value_name = "SQ")]
    pub(crate) from: Option<String>,
    /// The last square
    #[arg(long, value_name = "SQ")]
    pub(crate) to: Option<String>,
}

impl TourArgs {
    /// The first and last squares.
    pub(crate) fn ends(&self, board: &Board) -> Result<(Option<Square>, Option<Square>), Failure> {
        let square = |option: &str, name: &Option<String>| {
            let parsed = name.as_deref().map(|name| board.parse_square(name)).transpose();
            parsed.map_err(|error| Failure::BadInput(format!("{option}: {error}")))
        };
        Ok((square("--from", &self.from)?, square("--to", &self.to)?))
    }
}

fn parse_threads(text: &str) -> Result<usize, String> {
    let threads = text.parse().ok().filter(|threads| (1..=MAX_THREADS).contains(threads));
    threads.ok_or_else(|| format!("give a number from 1 to {MAX_THREADS}"))
}

/// A value parser for options such as `--time-limit`.
pub(crate) fn parse_seconds(text: &str) -> Result<Duration, String> {
    let seconds = text.parse().ok().filter(|&seconds: &f64| seconds > 0.0);
    seconds
        .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok())
        .ok_or_else(|| "give a positive number of seconds".to_owned())
}

/// A value parser for `--memory`, in bytes.
pub(crate) fn parse_memory(text: &str) -> Result<u64, String> {
    let bytes = text.parse::<ByteSize>().ok().map(|size| size.as_u64()).filter(|&bytes| bytes > 0);
    bytes.ok_or_else(|| "give a size such as 300MiB or 8GiB".to_owned())
}

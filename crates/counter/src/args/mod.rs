//! Options that several commands share, as typed, and their resolution.

pub(crate) mod counting;
pub(crate) mod family;
pub(crate) mod graph;
pub(crate) mod handout;
pub(crate) mod puzzles;
pub(crate) mod question;
pub(crate) mod tour_file;
pub(crate) mod tour_format;
pub(crate) mod words;

use std::path::PathBuf;
use std::time::Duration;

use bytesize::ByteSize;
use clap::{Args, ValueEnum};
use knights_board::text::{Drawing, Legend};
use knights_board::{Board, Piece, Wrap};
use knights_census::Place;
use knights_report::front::with_holes;

use crate::advice::{FLAGS, unreadable};
use crate::failure::Failure;
use crate::io::input::{file_label, read_text};
use crate::io::messages;
pub(crate) use crate::io::output::Format;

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
#[derive(Args, Clone, Debug, Default)]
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
    /// Take these squares out of the board, such as a1,c3
    #[arg(long, value_name = "SQ,SQ", value_delimiter = ',')]
    pub(crate) holes: Vec<String>,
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
                messages::notes(&file_label(path), &drawing.notes);
                drawing.board
            }
            (None, None) if self.holes.is_empty() => return Ok(None),
            (None, None) => return Err(Failure::BadInput("--holes needs a board".to_owned())),
        };
        Ok(Some(with_holes(board, &self.holes, &FLAGS)?.with_wrap(self.wrap())))
    }
}

/// [`BoardArgs`] for commands that need a board, and take its size bare too.
#[derive(Args, Clone, Debug)]
pub(crate) struct BareBoardArgs {
    /// The board's size; the same as --board
    #[arg(value_name = "SIZE", conflicts_with_all = ["board", "board_file", "hole"])]
    size: Option<String>,
    #[command(flatten)]
    named: BoardArgs,
}

impl BareBoardArgs {
    /// The same options, with a bare size as `--board`.
    pub(crate) fn named(&self) -> BoardArgs {
        BoardArgs { board: self.named.board.clone().or(self.size.clone()), ..self.named.clone() }
    }

    pub(crate) fn resolve(&self) -> Result<(Board, Piece), Failure> {
        let missing =
            || Failure::BadInput("no board given; use --board 5x5 or --board-file FILE".into());
        Ok((self.named().board()?.ok_or_else(missing)?, self.named.piece()?))
    }

    pub(crate) fn place(&self) -> Result<Place, Failure> {
        self.resolve().map(|(board, piece)| Place::Board(board, piece))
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

//! What `puzzle`, `solve` and `worksheet` share.

use std::hash::{BuildHasher, RandomState};
use std::time::Duration;

use clap::Args;
use knights_puzzle::clues::{MakeError, TooLarge};
use knights_report::front::Typed;
use knights_report::puzzles::{LimitNames, Settled};
use knights_tour::{Place, Question};

use crate::advice::FLAGS;
use crate::args::{BareBoardArgs, BoardArgs, General, parse_seconds};
use crate::failure::{Ending, Failure};
use crate::io::progress::Progress;

pub(crate) const LIMIT_NAMES: LimitNames =
    LimitNames { time: "--time-limit", memory: "--memory", solutions: "--limit" };
/// The most solutions that are counted unless asked otherwise.
pub(crate) const SOLUTION_LIMIT: u64 = 1000;
const DEFAULT_BOARD: &str = "6x6";

/// The tours that puzzles are made of, as typed.
#[derive(Args, Debug)]
pub(crate) struct PuzzleArgs {
    #[command(flatten)]
    pub(crate) board: BareBoardArgs,
    /// Tours that end a move from their start
    #[arg(long, conflicts_with = "open")]
    pub(crate) closed: bool,
    /// Tours with any ends, those that could close included [default]
    #[arg(long)]
    open: bool,
    /// The first square, such as a1 or top-left
    #[arg(long, value_name = "SQ", value_parser = one_square)]
    from: Option<String>,
    /// The last square
    #[arg(long, value_name = "SQ", value_parser = one_square)]
    to: Option<String>,
}

fn one_square(name: &str) -> Result<String, &'static str> {
    if name.contains(',') { Err("a puzzle's end is one square") } else { Ok(name.to_owned()) }
}

impl PuzzleArgs {
    pub(crate) fn resolve(&self) -> Result<Question, Failure> {
        let named = self.board.named();
        let board = match named.board.is_some() || named.board_file.is_some() {
            true => named.board()?,
            false => {
                BoardArgs { board: Some(DEFAULT_BOARD.to_owned()), ..named.clone() }.board()?
            }
        };
        let [from, to] = [&self.from, &self.to].map(|end| Vec::from_iter(end.clone()));
        let typed = Typed { closed: self.closed, open: self.open, from, to, ..Typed::default() };
        Ok(typed.question(Place::Board(board.expect("one was named"), named.piece()?), &FLAGS)?)
    }
}

#[derive(Args, Debug)]
pub(crate) struct TimeLimit {
    /// Give up after this long
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds, default_value = "60")]
    time_limit: Duration,
}

impl TimeLimit {
    pub(crate) fn watcher(&self, general: &General) -> Progress {
        Progress::new(general.quiet).with_time_limit(self.time_limit)
    }
}

/// Without `--seed` every run gives new puzzles. The seed is printed, so it is kept short.
pub(crate) fn seed(general: &General) -> u64 {
    general.seed.unwrap_or_else(|| RandomState::new().hash_one(()) % 1_000_000)
}

impl From<TooLarge> for Failure {
    fn from(error: TooLarge) -> Failure {
        Failure::Unsettled(error.to_string())
    }
}

impl From<MakeError> for Failure {
    fn from(error: MakeError) -> Failure {
        match error {
            MakeError::NoTour(_) => Failure::ProvenNo(error.to_string()),
            MakeError::TooLarge(_) | MakeError::TourUnknown(_) => {
                Failure::Unsettled(error.to_string())
            }
            MakeError::Stopped(_) => Failure::Unsettled(
                "the time limit came before the puzzle was made; raise --time-limit, or choose \
                 a smaller board or an easier level"
                    .to_owned(),
            ),
        }
    }
}

impl From<Settled> for Ending {
    fn from(verdict: Settled) -> Ending {
        match verdict {
            Settled::Found => Ending::Answer,
            Settled::Impossible => Ending::ProvenNo,
            Settled::Unknown => Ending::Unsettled,
        }
    }
}

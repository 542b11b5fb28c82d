//! The options that say what a single tour must be like, and how results repeat them.

use std::time::Duration;

use clap::{Args, ValueEnum};
use knights_board::{Square, Watcher};
use knights_census::{Kind, Question};
use knights_tour::{Request, Turn, Verdict};
use serde_json::Value;

use crate::args::question::parse_moves;
use crate::args::{BareBoardArgs, General, TourArgs, parse_seconds};
use crate::failure::{Ending, Failure};
use crate::io::output::{board_json, describe_board};
use crate::io::progress::Progress;

#[derive(Clone, Copy, Debug, ValueEnum)]
enum SymmetryName {
    HalfTurn,
    QuarterTurn,
}

#[derive(Args, Debug)]
pub(crate) struct RequestArgs {
    #[command(flatten)]
    board: BareBoardArgs,
    #[command(flatten)]
    tour: TourArgs,
    /// Squares to visit in this order, such as a1,h8,a8,h1
    #[arg(long, value_name = "SQ,SQ", value_delimiter = ',')]
    via: Vec<String>,
    /// A move that the tour must use, in either direction, such as a1-b3; repeatable
    #[arg(long, value_name = "MOVE", value_delimiter = ',')]
    require: Vec<String>,
    /// A move that the tour must not use, in either direction; repeatable
    #[arg(long, value_name = "MOVE", value_delimiter = ',')]
    forbid: Vec<String>,
    /// A closed tour that looks the same after this rotation
    #[arg(long, value_name = "TURN", conflicts_with = "open")]
    symmetry: Option<SymmetryName>,
    /// A tour whose numbers have one sum in all rows and one sum in all columns
    #[arg(long)]
    magic: bool,
    /// Give up the search after this long, with the verdict unknown
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds, default_value = "60")]
    time_limit: Duration,
}

/// [`RequestArgs`], resolved.
pub(crate) struct Wanted {
    pub(crate) question: Question,
    via: Vec<Square>,
    symmetry: Option<Turn>,
    magic: bool,
    time_limit: Duration,
}

impl RequestArgs {
    pub(crate) fn resolve(&self) -> Result<Wanted, Failure> {
        let (board, piece) = self.board.resolve()?;
        let mut via = Vec::new();
        for name in &self.via {
            let refuse = |problem| Failure::BadInput(format!("--via: {problem}"));
            let square = board.parse_square(name).map_err(|error| refuse(error.to_string()))?;
            if via.contains(&square) {
                return Err(refuse(format!("{} is given twice", board.name(square))));
            }
            via.push(square);
        }
        let symmetry = self.symmetry.map(|name| match name {
            SymmetryName::HalfTurn => Turn::Half,
            SymmetryName::QuarterTurn => Turn::Quarter,
        });
        let mut question = Question::new(board, piece);
        if self.tour.closed || symmetry.is_some() {
            question.kind = Kind::Closed;
        }
        (question.from, question.to) = self.tour.ends(&question.board)?;
        question.required = parse_moves("--require", &self.require, &question.board)?;
        question.forbidden = parse_moves("--forbid", &self.forbid, &question.board)?;
        question.validate()?;
        Ok(Wanted { question, via, symmetry, magic: self.magic, time_limit: self.time_limit })
    }
}

impl Wanted {
    pub(crate) fn is_closed(&self) -> bool {
        self.question.kind == Kind::Closed
    }

    /// Whether more is asked for than the kind of tour and its ends.
    pub(crate) fn has_demands(&self) -> bool {
        let moves = self.question.required.len() + self.question.forbidden.len();
        moves + self.via.len() > 0 || self.symmetry.is_some() || self.magic
    }

    pub(crate) fn request(&self, seed: Option<u64>) -> Request {
        let Question { board, piece, from, to, required, forbidden, .. } = &self.question;
        let mut request = Request::new(board, piece).closed(self.is_closed());
        request = request.via(&self.via).magic(self.magic).prefix(from.as_slice());
        request = to.iter().copied().fold(request, Request::to);
        request = self.symmetry.into_iter().fold(request, Request::symmetry);
        request = seed.into_iter().fold(request, Request::seed);
        request = required.iter().fold(request, |request, &[a, b]| request.require(a, b));
        forbidden.iter().fold(request, |request, &[a, b]| request.forbid(a, b))
    }

    /// Runs a search under the time limit. If that ends it, the reason says how to allow more.
    pub(crate) fn within_limit<T>(
        &self,
        general: &General,
        search: impl FnOnce(&Progress) -> Verdict<T>,
    ) -> Verdict<T> {
        let progress = Progress::new(general.quiet).with_time_limit(self.time_limit);
        match search(&progress) {
            Verdict::Unknown { reason } if progress.should_stop() => {
                let seconds = self.time_limit.as_secs_f64();
                Verdict::Unknown { reason: format!("{reason}; raise --time-limit above {seconds}") }
            }
            verdict => verdict,
        }
    }

    /// A board with holes as it was read, for results that show no grid.
    pub(crate) fn drawing(&self) -> String {
        let board = &self.question.board;
        if board.holes().is_empty() { String::new() } else { board.drawing().join("\n") + "\n" }
    }

    /// The board, the piece and the tour in words, as the readers of tours take them.
    pub(crate) fn title(&self, closed: bool) -> String {
        let Question { board, piece, from, to, required, forbidden, .. } = &self.question;
        let kind = if closed { "closed" } else { "open" };
        let magic = if self.magic { " magic" } else { "" };
        let mut title = format!("{}; {piece}; {kind}{magic} tour", describe_board(board));
        let names = |squares: &[Square]| squares.iter().map(|&at| board.name(at)).collect();
        for (word, items) in [
            ("with", self.symmetry.iter().map(|turn| format!("{turn} symmetry")).collect()),
            ("from", names(from.as_slice())),
            ("via", names(&self.via)),
            ("to", names(to.as_slice())),
            ("using", self.question.move_names(required)),
            ("avoiding", self.question.move_names(forbidden)),
        ] {
            let items: Vec<String> = items;
            if !items.is_empty() {
                title += &format!(" {word} {}", items.join(", "));
            }
        }
        title
    }

    pub(crate) fn json<T>(&self, verdict: &Verdict<T>, closed: bool) -> Value {
        let mut json = board_json(&self.question.board, &self.question.piece);
        json["verdict"] = verdict.name().into();
        json["reason"] = verdict.reason().into();
        json["closed"] = closed.into();
        json
    }
}

/// The verdict and its reason as a sentence.
pub(crate) fn sentence<T>(verdict: &Verdict<T>) -> String {
    let name = verdict.name();
    format!("{}{}: {}.", name[..1].to_uppercase(), &name[1..], verdict.reason())
}

pub(crate) fn ending<T>(verdict: &Verdict<T>) -> Ending {
    match verdict {
        Verdict::Found { .. } => Ending::Answer,
        Verdict::Impossible { .. } => Ending::ProvenNo,
        Verdict::Unknown { .. } => Ending::Unsettled,
    }
}

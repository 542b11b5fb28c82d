//! The options that say what a single tour must be like.

use std::time::Duration;

use clap::{Args, ValueEnum};
use knights_board::{Board, Square};
use knights_census::{GraphQuestion, Kind};
use knights_tour::{Question, Request, Turn, Unsettled, Verdict};

use crate::args::graph::{GraphOrBoardArgs, constrain};
use crate::args::question::parse_moves;
use crate::args::{BareBoardArgs, General, TourArgs, parse_seconds};
use crate::failure::{Ending, Failure};
use crate::io::progress::Progress;
use crate::io::tour_advice::Flags;

#[derive(Clone, Copy, Debug, ValueEnum)]
enum SymmetryName {
    HalfTurn,
    QuarterTurn,
}

#[derive(Args, Debug)]
#[command(mut_arg("graph", |graph| graph.conflicts_with_all(["via", "symmetry", "magic"])))]
pub(crate) struct RequestArgs {
    #[command(flatten)]
    board: BareBoardArgs,
    #[command(flatten)]
    pub(crate) graph: GraphOrBoardArgs,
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

impl RequestArgs {
    pub(crate) fn resolve(&self, seed: Option<u64>) -> Result<Request, Failure> {
        let (board, piece) = self.board.resolve()?;
        let via = parse_via(&self.via, &board)?;
        let mut question = Question::new(board, piece).closed(self.tour.closed);
        (question.from, question.to) = self.tour.ends(&question.board)?;
        question.required = parse_moves("--require", &self.require, &question.board)?;
        question.forbidden = parse_moves("--forbid", &self.forbid, &question.board)?;
        question.validate()?;
        let request = Request::from_question(question).via(&via).magic(self.magic);
        let request = seed.into_iter().fold(request, Request::seed);
        Ok(match self.symmetry {
            Some(SymmetryName::HalfTurn) => request.symmetry(Turn::Half),
            Some(SymmetryName::QuarterTurn) => request.symmetry(Turn::Quarter),
            None => request,
        })
    }

    /// Asks for such a tour of a graph.
    pub(crate) fn pose(&self, question: &mut GraphQuestion) -> Result<(), Failure> {
        question.kind = if self.tour.closed { Kind::Closed } else { Kind::Open };
        constrain(question, &self.tour, [&self.require, &self.forbid])
    }

    pub(crate) fn watcher(&self, general: &General) -> Progress {
        Progress::new(general.quiet).with_time_limit(self.time_limit)
    }

    pub(crate) fn advice(&self) -> Flags {
        Flags { time_limit: self.time_limit }
    }
}

fn parse_via(names: &[String], board: &Board) -> Result<Vec<Square>, Failure> {
    let refuse = |problem| Failure::BadInput(format!("--via: {problem}"));
    let mut via = Vec::new();
    for name in names {
        let square = board.parse_square(name).map_err(|error| refuse(error.to_string()))?;
        if via.contains(&square) {
            return Err(refuse(format!("{} is given twice", board.name(square))));
        }
        via.push(square);
    }
    Ok(via)
}

pub(crate) fn ending<T>(result: &Result<Verdict<T>, Unsettled>) -> Ending {
    match result {
        Ok(Verdict::Found { .. }) => Ending::Answer,
        Ok(Verdict::Impossible { .. }) => Ending::ProvenNo,
        _ => Ending::Unsettled,
    }
}

//! The options that say which tours are meant.

use clap::Args;
use knights_board::{Board, Piece, Square};
use knights_census::{GraphQuestion, Kind, Question};

use super::graph::constrain;
use super::{BareBoardArgs, TourArgs};
use crate::failure::Failure;

/// A board, and the tours meant on it.
#[derive(Args, Clone, Debug)]
pub(crate) struct QuestionArgs {
    #[command(flatten)]
    pub(crate) board: BareBoardArgs,
    #[command(flatten)]
    pub(crate) tours: ConventionArgs,
}

impl QuestionArgs {
    pub(crate) fn resolve(&self) -> Result<Question, Failure> {
        let (board, piece) = self.board.resolve()?;
        self.tours.resolve(board, piece)
    }
}

/// The tours meant, on any board.
#[derive(Args, Clone, Debug)]
pub(crate) struct ConventionArgs {
    #[command(flatten)]
    pub(crate) tour: TourArgs,
    /// Leave out open tours that could close
    #[arg(long, conflicts_with = "closed")]
    strictly_open: bool,
    /// A tour and its reverse are two [default for open tours]
    #[arg(long, conflicts_with = "undirected")]
    directed: bool,
    /// A tour and its reverse are one [default for closed tours]
    #[arg(long)]
    undirected: bool,
    /// A move that every tour must use, in either direction, such as a1-b3; repeatable
    #[arg(long, value_name = "MOVE", value_delimiter = ',')]
    require: Vec<String>,
    /// A move that no tour may use, in either direction; repeatable
    #[arg(long, value_name = "MOVE", value_delimiter = ',')]
    forbid: Vec<String>,
}

impl ConventionArgs {
    pub(crate) fn says_open(&self) -> bool {
        self.tour.open || self.strictly_open
    }

    fn kind(&self) -> Kind {
        match (self.tour.closed, self.strictly_open) {
            (true, _) => Kind::Closed,
            (_, true) => Kind::StrictlyOpen,
            _ => Kind::Open,
        }
    }

    fn direction(&self) -> Option<bool> {
        (self.directed || self.undirected).then_some(self.directed)
    }

    /// Asks for these tours of a graph.
    pub(crate) fn pose(&self, question: &mut GraphQuestion) -> Result<(), Failure> {
        (question.kind, question.directed) = (self.kind(), self.direction());
        constrain(question, &self.tour, [&self.require, &self.forbid])
    }

    pub(crate) fn resolve(&self, board: Board, piece: Piece) -> Result<Question, Failure> {
        let mut question = Question::new(board, piece);
        (question.kind, question.directed) = (self.kind(), self.direction());
        (question.from, question.to) = self.tour.ends(&question.board)?;
        question.required = parse_moves("--require", &self.require, &question.board)?;
        question.forbidden = parse_moves("--forbid", &self.forbid, &question.board)?;
        question.validate()?;
        Ok(question)
    }
}

pub(crate) fn parse_moves(
    option: &str,
    texts: &[String],
    board: &Board,
) -> Result<Vec<[Square; 2]>, Failure> {
    let refuse = |error| Failure::BadInput(format!("{option}: {error}"));
    texts.iter().map(|text| board.parse_move(text).map_err(refuse)).collect()
}

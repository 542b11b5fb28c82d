//! The options that say which tours are meant, and how results repeat them.

use clap::Args;
use knights_board::{Board, Piece, Square};
use knights_census::{Error, Kind, Question};
use serde_json::{Map, Value};

use crate::args::{BareBoardArgs, TourArgs};
use crate::failure::Failure;
use crate::io::output::{board_json, describe_board};
use crate::report::object;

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
    pub(crate) fn resolve(&self, board: Board, piece: Piece) -> Result<Question, Failure> {
        let mut question = Question::new(board, piece);
        question.kind = match (self.tour.closed, self.strictly_open) {
            (true, _) => Kind::Closed,
            (_, true) => Kind::StrictlyOpen,
            _ => Kind::Open,
        };
        question.directed = (self.directed || self.undirected).then_some(self.directed);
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
    let moves: Result<_, _> = texts.iter().map(|text| board.parse_move(text)).collect();
    moves.map_err(|error| Failure::BadInput(format!("{option}: {error}")))
}

/// The question in words, on a line, after the board as it was read if it has holes.
pub(crate) fn heading(question: &Question) -> String {
    let board = &question.board;
    let drawing = if board.holes().is_empty() { Vec::new() } else { board.drawing() };
    let drawing: String = drawing.iter().map(|row| format!("{row}\n")).collect();
    let piece =
        if question.piece.is_knight() { String::new() } else { format!("{}; ", question.piece) };
    format!("{drawing}{}; {piece}{}\n", describe_board(board), question.convention())
}

/// The JSON fields that state the question.
pub(crate) fn question_json(question: &Question) -> Map<String, Value> {
    let board = &question.board;
    let list = |items: Vec<String>| (!items.is_empty()).then_some(items);
    let fields: [(&str, Value); 9] = [
        ("kind", if question.kind == Kind::Closed { "closed" } else { "open" }.into()),
        ("directed", question.is_directed().into()),
        ("drawing", (!board.holes().is_empty()).then(|| board.drawing()).into()),
        ("from", question.from.map(|square| board.name(square)).into()),
        ("to", question.to.map(|square| board.name(square)).into()),
        ("require", list(question.move_names(&question.required)).into()),
        ("forbid", list(question.move_names(&question.forbidden)).into()),
        ("strictly_open", (question.kind == Kind::StrictlyOpen).then_some(true).into()),
        ("distinct", question.distinct.then_some(true).into()),
    ];
    let given = fields.into_iter().filter(|(_, value)| !value.is_null());
    let mut json = object(board_json(board, &question.piece));
    json.extend(given.map(|(name, value)| (name.to_owned(), value)));
    json
}

impl From<Error> for Failure {
    fn from(error: Error) -> Failure {
        match error {
            Error::Board(error) => error.into(),
            Error::Invalid(message) => Failure::BadInput(message),
            Error::Disagreement(message) => Failure::ProvenNo(message),
            Error::Stopped => knights_board::Stopped.into(),
            _ => Failure::Unsettled(error.to_string()),
        }
    }
}

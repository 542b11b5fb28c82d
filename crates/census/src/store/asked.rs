use knights_board::{Board, Square, Wrap};
use serde::{Deserialize, Serialize};

use super::sums::checksum;
use crate::{Error, GraphQuestion, Kind, Question};

/// A question as files hold it. Two ways of typing one question give the same value.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Asked {
    board: String,
    wrap: Option<String>,
    holes: Vec<String>,
    piece: String,
    kind: String,
    directed: bool,
    from: Option<String>,
    to: Option<String>,
    require: Vec<String>,
    forbid: Vec<String>,
    distinct: bool,
    by_start: bool,
}

/// What stands for the piece where the question is about a graph.
const NO_PIECE: &str = "no piece";
const WRAPS: [(Wrap, &str); 2] = [(Wrap::Cylinder, "cylinder"), (Wrap::Torus, "torus")];
const KINDS: [(Kind, &str); 3] =
    [(Kind::Open, "open"), (Kind::StrictlyOpen, "strictly-open"), (Kind::Closed, "closed")];

fn name_of<T: PartialEq>(names: &[(T, &str)], value: T) -> Option<String> {
    names.iter().find(|(known, _)| *known == value).map(|(_, name)| (*name).to_owned())
}

fn value_of<T: Copy>(names: &[(T, &str)], name: &str) -> Result<T, Error> {
    let value = names.iter().find(|(_, known)| *known == name).map(|(value, _)| *value);
    value.ok_or_else(|| Error::Invalid(format!("{name:?} is unknown to this version")))
}

impl Asked {
    pub(crate) fn new(question: &Question) -> Asked {
        let board = &question.board;
        Asked {
            board: board.to_string(),
            wrap: name_of(&WRAPS, board.wrap()),
            holes: board.holes().iter().map(|&hole| board.name(hole)).collect(),
            piece: question.piece.to_string(),
            kind: name_of(&KINDS, question.kind).unwrap_or_default(),
            directed: question.is_directed(),
            from: question.from.map(|square| board.name(square)),
            to: question.to.map(|square| board.name(square)),
            require: question.move_names(&question.required),
            forbid: question.move_names(&question.forbidden),
            distinct: question.distinct,
            by_start: question.by_start,
        }
    }

    /// A graph is too long to repeat in every file, so its size and a checksum stand for it.
    pub(crate) fn of_graph(question: &GraphQuestion) -> Asked {
        let names: Vec<String> = (0..question.vertices()).map(|at| question.name(at)).collect();
        let edges: Vec<_> =
            question.graph.edges().iter().map(|it| (it.ends, it.required)).collect();
        // Symmetries decide which tours are distinct, and which starts are counted.
        let symmetries =
            (question.distinct || question.by_start).then(|| question.source.generators());
        let sum = checksum(&(&names, &edges, symmetries));
        Asked {
            board: format!("graph {sum} of {} vertices and {} edges", names.len(), edges.len()),
            wrap: None,
            holes: Vec::new(),
            piece: NO_PIECE.to_owned(),
            kind: name_of(&KINDS, question.kind).unwrap_or_default(),
            directed: question.is_directed(),
            from: question.from.map(|vertex| question.name(vertex)),
            to: question.to.map(|vertex| question.name(vertex)),
            require: Vec::new(),
            forbid: Vec::new(),
            distinct: question.distinct,
            by_start: question.by_start,
        }
    }

    pub(crate) fn question(&self) -> Result<Question, Error> {
        if self.piece == NO_PIECE {
            return Err(Error::Invalid(format!("{} must be given with its shards", self.board)));
        }
        let wrap = self.wrap.as_ref().map_or(Ok(Wrap::None), |name| value_of(&WRAPS, name))?;
        let whole = self.board.parse::<Board>()?.with_wrap(wrap);
        let square = |name: &str| whole.parse_square(name).map_err(Error::from);
        let pair = |name: &String| -> Result<[Square; 2], Error> {
            let (a, b) = name.split_once('-').unwrap_or((name, ""));
            Ok([square(a)?, square(b)?])
        };
        let holes: Result<Vec<_>, _> = self.holes.iter().map(|name| square(name)).collect();
        Ok(Question {
            board: whole.clone().with_holes(holes?)?,
            piece: self.piece.parse()?,
            kind: value_of(&KINDS, &self.kind)?,
            directed: Some(self.directed),
            from: self.from.as_deref().map(square).transpose()?,
            to: self.to.as_deref().map(square).transpose()?,
            required: self.require.iter().map(pair).collect::<Result<_, _>>()?,
            forbidden: self.forbid.iter().map(pair).collect::<Result<_, _>>()?,
            distinct: self.distinct,
            by_start: self.by_start,
        })
    }

    /// Enough words to tell it from another question.
    pub(crate) fn summary(&self) -> String {
        let mut words = vec![self.board.clone()];
        words.extend(self.wrap.clone());
        words.extend((!self.holes.is_empty()).then(|| format!("{} holes", self.holes.len())));
        words.push(self.piece.clone());
        words.extend(self.question().ok().map(|question| question.convention()));
        words.extend(self.by_start.then(|| "by start".to_owned()));
        words.join(", ")
    }
}

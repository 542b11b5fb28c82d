use knights_board::{Board, Motion, Square, Wrap};
use serde::{Deserialize, Serialize};

use super::sums::checksum;
use crate::{Breakdown, Direction, Error, GraphQuestion, Kind, Question, Statement};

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
    #[serde(default, skip_serializing_if = "Option::is_none")]
    symmetry: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    direction: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    breakdown: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    modulus: Option<u32>,
}

/// What stands for the piece where the question is about a graph.
const NO_PIECE: &str = "no piece";
const WRAPS: [(Wrap, &str); 2] = [(Wrap::Cylinder, "cylinder"), (Wrap::Torus, "torus")];
const KINDS: [(Kind, &str); 3] =
    [(Kind::Open, "open"), (Kind::StrictlyOpen, "strictly-open"), (Kind::Closed, "closed")];
const BREAKDOWNS: [(Breakdown, &str); 2] = [(Breakdown::Moves, "move"), (Breakdown::Ends, "ends")];

fn name_of<T: PartialEq>(names: &[(T, &str)], value: T) -> Option<String> {
    names.iter().find(|(known, _)| *known == value).map(|(_, name)| (*name).to_owned())
}

fn value_of<T: Copy>(names: &[(T, &str)], name: &str) -> Result<T, Error> {
    let value = names.iter().find(|(_, known)| *known == name).map(|(value, _)| *value);
    value.ok_or_else(|| unknown(name))
}

fn shown_as<T: Copy + ToString>(values: &[T], name: &Option<String>) -> Result<Option<T>, Error> {
    let Some(name) = name else { return Ok(None) };
    let value = values.iter().find(|value| value.to_string() == *name);
    value.map(|&value| Some(value)).ok_or_else(|| unknown(name))
}

fn unknown(name: &str) -> Error {
    Error::Invalid(format!("{name:?} is unknown to this version"))
}

impl Asked {
    pub(crate) fn new(question: &Question) -> Asked {
        let board = &question.board;
        Asked {
            board: board.to_string(),
            wrap: name_of(&WRAPS, board.wrap()),
            holes: board.each_hole().map(|hole| board.name(hole)).collect(),
            piece: format!("{:#}", question.piece),
            ..Asked::stating(question.statement(), question.by_start)
        }
    }

    fn stating(statement: Statement, by_start: bool) -> Asked {
        Asked {
            board: String::new(),
            wrap: None,
            holes: Vec::new(),
            piece: NO_PIECE.to_owned(),
            kind: name_of(&KINDS, statement.kind).unwrap_or_default(),
            directed: statement.directed,
            from: statement.from,
            to: statement.to,
            require: statement.required,
            forbid: statement.forbidden,
            distinct: statement.distinct,
            by_start,
            symmetry: statement.symmetry.map(|motion| motion.to_string()),
            direction: statement.direction.map(|direction| direction.to_string()),
            breakdown: statement.breakdown.and_then(|it| name_of(&BREAKDOWNS, it)),
            modulus: statement.modulus,
        }
    }

    /// A graph is too long to repeat in every file, so its size and a checksum stand for it.
    pub(crate) fn of_graph(question: &GraphQuestion) -> Asked {
        let names: Vec<String> = (0..question.vertices()).map(|at| question.name(at)).collect();
        let edges: Vec<_> = question.links().collect();
        let noun = if question.arcs.is_some() { "arcs" } else { "edges" };
        // Symmetries decide which tours are distinct, and which starts are counted.
        let symmetries = (question.distinct || question.by_start || question.breakdown.is_some())
            .then(|| question.source.generators());
        let sum = checksum(&(&names, &edges, symmetries));
        Asked {
            board: format!("graph {sum} of {} vertices and {} {noun}", names.len(), edges.len()),
            ..Asked::stating(question.statement(), question.by_start)
        }
    }

    /// This question, put to the graph of `bare`.
    pub(crate) fn on_graph(&self, bare: &GraphQuestion) -> Result<GraphQuestion, Error> {
        let vertex = |name: &Option<String>| name.as_ref().map(|it| bare.vertex(it)).transpose();
        let mut question = GraphQuestion {
            kind: value_of(&KINDS, &self.kind)?,
            directed: Some(self.directed),
            from: vertex(&self.from)?,
            to: vertex(&self.to)?,
            distinct: self.distinct,
            by_start: self.by_start,
            breakdown: self.breakdown()?,
            modulus: self.modulus,
            ..bare.clone()
        };
        self.require.iter().try_for_each(|edge| question.require(bare.pair(edge)?))?;
        self.forbid.iter().try_for_each(|edge| question.forbid(bare.pair(edge)?))?;
        Ok(question)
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
            breakdown: self.breakdown()?,
            modulus: self.modulus,
            symmetry: shown_as(&Motion::ALL, &self.symmetry)?,
            direction: shown_as(&[Direction::Kept, Direction::Reversed], &self.direction)?,
        })
    }

    fn breakdown(&self) -> Result<Option<Breakdown>, Error> {
        self.breakdown.as_ref().map(|name| value_of(&BREAKDOWNS, name)).transpose()
    }

    /// Enough words to tell it from another question.
    pub(crate) fn summary(&self) -> String {
        let mut words = vec![self.board.clone()];
        words.extend(self.wrap.clone());
        words.extend((!self.holes.is_empty()).then(|| format!("{} holes", self.holes.len())));
        words.push(self.piece.clone());
        words.extend(self.question().ok().map(|question| question.convention()));
        words.extend(self.by_start.then(|| "by start".to_owned()));
        words.extend(self.breakdown.iter().map(|name| format!("by {name}")));
        words.join(", ")
    }
}

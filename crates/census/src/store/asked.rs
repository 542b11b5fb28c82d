use knights_board::{Board, Motion, Wrap};
use serde::{Deserialize, Serialize};

use super::sums::checksum;
use crate::model::place::squares_of;
use crate::{Breakdown, Conditions, Direction, Error, Kind, Place, Question};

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
    /// Several have commas between them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    symmetry: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    direction: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    breakdown: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    modulus: Option<u32>,
    /// Where there are several, these stand in place of `from` and `to`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    from_any: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    to_any: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    via: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    clues: Vec<(usize, String)>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    magic: bool,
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

fn shown_as<T: Copy + ToString>(values: &[T], name: &str) -> Result<T, Error> {
    values.iter().copied().find(|value| value.to_string() == name).ok_or_else(|| unknown(name))
}

fn unknown(name: &str) -> Error {
    Error::Invalid(format!("{name:?} is unknown to this version"))
}

/// A graph is too long to repeat in every file, so its size and a checksum stand for it.
fn graph_name(question: &Question) -> Option<String> {
    let graph = question.place.as_graph()?;
    let (required, forbidden) =
        (question.required(), question.moves(&question.conditions.forbidden));
    let allowed = graph.edges.iter().map(|&edge| question.place.as_stored(squares_of(edge)));
    let edges = allowed.filter(|ends| forbidden.binary_search(ends).is_err());
    let edges =
        edges.map(|ends| (ends.map(|it| it.index()), required.binary_search(&ends).is_ok()));
    let edges = Vec::from_iter(edges);
    // Symmetries decide which tours are distinct, and which starts are counted.
    let symmetries = (question.distinct || question.by_start || question.breakdown.is_some())
        .then_some(&graph.symmetries);
    let sum = checksum(&(&graph.names, &edges, symmetries));
    let noun = if graph.directed { "arcs" } else { "edges" };
    Some(format!("graph {sum} of {} vertices and {} {noun}", graph.names.len(), edges.len()))
}

impl Asked {
    pub(crate) fn new(question: &Question) -> Asked {
        let Conditions {
            kind,
            from,
            to,
            via,
            required,
            forbidden,
            clues,
            magic,
            symmetries,
            direction,
        } = question.named();
        let (board, piece) = question.place.as_board().unzip();
        let holes = board.iter().flat_map(|board| board.each_hole().map(|hole| board.name(hole)));
        let one_or_many = |mut ends: Vec<String>| match ends.len() {
            1 => (ends.pop(), ends),
            _ => (None, ends),
        };
        let ((from, from_any), (to, to_any)) = (one_or_many(from), one_or_many(to));
        let symmetries = symmetries.iter().map(Motion::to_string);
        Asked {
            board: graph_name(question).unwrap_or_else(|| question.place.to_string()),
            wrap: board.and_then(|board| name_of(&WRAPS, board.wrap())),
            holes: holes.collect(),
            piece: piece.map_or(NO_PIECE.to_owned(), |piece| format!("{piece:#}")),
            kind: name_of(&KINDS, kind).unwrap_or_default(),
            directed: question.is_directed(),
            from,
            to,
            require: required,
            forbid: forbidden,
            distinct: question.distinct,
            by_start: question.by_start,
            symmetry: symmetries.reduce(|all, next| all + "," + &next),
            direction: direction.map(|direction| direction.to_string()),
            breakdown: question.breakdown.and_then(|it| name_of(&BREAKDOWNS, it)),
            modulus: question.modulus,
            from_any,
            to_any,
            via,
            clues,
            magic,
        }
    }

    /// The question again, on its own board or on this `graph`.
    pub(crate) fn question(&self, graph: Option<&Place>) -> Result<Question, Error> {
        let symmetries = self.symmetry.iter().flat_map(|names| names.split(','));
        let direction = self.direction.as_ref().map(|name| shown_as(&Direction::ALL, name));
        let named = Conditions {
            kind: value_of(&KINDS, &self.kind)?,
            from: self.from.iter().chain(&self.from_any).cloned().collect(),
            to: self.to.iter().chain(&self.to_any).cloned().collect(),
            via: self.via.clone(),
            required: self.require.clone(),
            forbidden: self.forbid.clone(),
            clues: self.clues.clone(),
            magic: self.magic,
            symmetries: symmetries
                .map(|it| shown_as(&Motion::ALL, it))
                .collect::<Result<_, _>>()?,
            direction: direction.transpose()?,
        };
        let breakdown = self.breakdown.as_ref().map(|name| value_of(&BREAKDOWNS, name));
        Ok(Question {
            directed: Some(self.directed),
            distinct: self.distinct,
            by_start: self.by_start,
            breakdown: breakdown.transpose()?,
            modulus: self.modulus,
            ..Question::on(graph.cloned().map_or_else(|| self.board(), Ok)?).with_named(&named)?
        })
    }

    fn board(&self) -> Result<Place, Error> {
        if self.piece == NO_PIECE {
            return Err(Error::Invalid(format!("{} must be given with its shards", self.board)));
        }
        let wrap = self.wrap.as_ref().map_or(Ok(Wrap::None), |name| value_of(&WRAPS, name))?;
        let whole = self.board.parse::<Board>()?.with_wrap(wrap);
        let holes: Result<Vec<_>, _> = self.holes.iter().map(|it| whole.parse_square(it)).collect();
        Ok(Place::Board(whole.with_holes(holes?)?, self.piece.parse()?))
    }

    /// Enough words to tell it from another question.
    pub(crate) fn summary(&self) -> String {
        let mut words = vec![self.board.clone()];
        words.extend(self.wrap.clone());
        words.extend((!self.holes.is_empty()).then(|| format!("{} holes", self.holes.len())));
        words.push(self.piece.clone());
        words.extend(self.question(None).ok().map(|question| question.convention()));
        words.extend(self.by_start.then(|| "by start".to_owned()));
        words.extend(self.breakdown.iter().map(|name| format!("by {name}")));
        words.join(", ")
    }
}

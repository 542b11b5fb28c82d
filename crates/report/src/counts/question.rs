use std::fmt::{self, Display};
use std::ops::Not;

use knights_board::Piece;
use knights_census::{Conditions, Direction, Family, Growth, Kind, Named, Question};
use serde::{Serialize, Serializer};

use crate::parts::board::wrap_name;
use crate::parts::place::{GraphFields, PlaceFields};
use crate::{AsText, BoardFields, describe_board};

/// What a result is about. As text it is the result's heading.
#[derive(Clone, Debug, Serialize)]
pub struct Subject {
    #[serde(skip)]
    heading: String,
    #[serde(flatten)]
    place: PlaceFields,
    kind: &'static str,
    directed: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    drawing: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty", serialize_with = "one_or_many")]
    from: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty", serialize_with = "one_or_many")]
    to: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    via: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    require: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    forbid: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    clues: Vec<(usize, String)>,
    #[serde(skip_serializing_if = "Not::not")]
    magic: bool,
    #[serde(skip_serializing_if = "Not::not")]
    strictly_open: bool,
    #[serde(skip_serializing_if = "Not::not")]
    distinct: bool,
    #[serde(skip_serializing_if = "Vec::is_empty", serialize_with = "one_or_many")]
    with_symmetry: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    direction: Option<AsText<Direction>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    modulus: Option<u32>,
    /// Only a table says it here; a count has it after the number.
    #[serde(skip_serializing_if = "Option::is_none")]
    convention: Option<String>,
}

fn one_or_many<S: Serializer>(names: &[String], out: S) -> Result<S::Ok, S::Error> {
    if let [only] = names { only.serialize(out) } else { names.serialize(out) }
}

impl Subject {
    /// One question. A board with holes is shown as it was read.
    pub fn new(question: &Question) -> Subject {
        let (place, board) = (PlaceFields::new(&question.place), question.place.as_board());
        let words = match &place {
            PlaceFields::Board(_) => with_piece(describe_board(question.board()), question.piece()),
            PlaceFields::Graph(graph) => graph.to_string(),
        };
        let holed = board.filter(|(board, _)| board.hole_count() > 0);
        Subject {
            drawing: holed.map_or(Vec::new(), |(board, _)| board.drawing()),
            convention: None,
            ..Subject::stating(place, words, question, question.named())
        }
    }

    /// A family, whose `members` are described in words, before their `numbering`.
    pub(super) fn of_family(family: &Family, members: String, numbering: &str) -> Subject {
        let first = &family.first;
        let (place, words) = match &family.growth {
            Growth::Boards(_, piece, wrap) => {
                let wrapped = wrap_name(*wrap).map(|name| format!("; wrapped as a {name}"));
                let words = with_piece(members + numbering + &wrapped.unwrap_or_default(), piece);
                (PlaceFields::Board(BoardFields::without_size(first.board(), piece)), words)
            }
            Growth::Layers(base) => {
                let layer = GraphFields::new(base).without_code();
                let words = format!("{members} of a graph ({layer}){numbering}");
                (PlaceFields::Graph(layer), words)
            }
        };
        Subject::stating(place, words, first, family.named.clone())
    }

    /// With one more clause in its convention.
    pub(super) fn adding(mut self, clause: &str) -> Subject {
        for text in self.convention.iter_mut().chain([&mut self.heading]) {
            *text += &format!("; {clause}");
        }
        self
    }

    /// The line of graph6 or sparse6 that the graph came from.
    pub(super) fn code(&self) -> Option<&str> {
        self.place.code()
    }

    fn stating(place: PlaceFields, words: String, question: &Question, named: Named) -> Subject {
        let convention = format!("{}; {}", named.tours(), question.sameness());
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
        } = named;
        Subject {
            heading: format!("{words}; {convention}"),
            place,
            kind: if kind == Kind::Closed { "closed" } else { "open" },
            directed: question.is_directed(),
            drawing: Vec::new(),
            from,
            to,
            via,
            require: required,
            forbid: forbidden,
            clues,
            magic,
            strictly_open: kind == Kind::StrictlyOpen,
            distinct: question.distinct,
            with_symmetry: symmetries.iter().map(ToString::to_string).collect(),
            direction: direction.map(AsText),
            modulus: question.modulus,
            convention: Some(convention),
        }
    }
}

fn with_piece(boards: String, piece: &Piece) -> String {
    if piece.is_knight() { boards } else { format!("{boards}; {piece}") }
}

impl Display for Subject {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.drawing.iter().chain([&self.heading]).try_for_each(|line| writeln!(out, "{line}"))
    }
}

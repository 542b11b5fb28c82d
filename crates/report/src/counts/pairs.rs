use std::fmt::{self, Display};

use knights_board::words::grouped;
use knights_board::{Square, printable};
use knights_census::{BigUint, Breakdown, Report};
use serde::Serialize;

use crate::AsText;

/// A count for each move, or for each two ends.
#[derive(Serialize)]
pub(super) enum Pairs<'a> {
    #[serde(rename = "by_move")]
    Moves(Vec<Pair<'a>>),
    #[serde(rename = "by_ends")]
    Ends(Vec<Pair<'a>>),
    #[serde(rename = "by_ends")]
    FirstAndLast(Vec<Pair<'a>>),
}

#[derive(Serialize)]
pub(super) struct Pair<'a> {
    #[serde(skip)]
    pub(super) name: String,
    #[serde(flatten)]
    key: Key,
    pub(super) count: AsText<&'a BigUint>,
}

#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
enum Key {
    Move(String),
    Ends([String; 2]),
}

impl<'a> Pairs<'a> {
    pub(super) fn new(Report { question, pairs, .. }: &'a Report) -> Option<Pairs<'a>> {
        let (place, breakdown) = (&question.place, question.breakdown?);
        let move_name = place.move_namer();
        let pair = |(ends, count): &'a ([Square; 2], BigUint)| {
            let joined = move_name(*ends);
            let name = printable(&joined).into_owned();
            let key = match breakdown {
                Breakdown::Moves => Key::Move(joined),
                Breakdown::Ends => Key::Ends(ends.map(|end| place.name(end))),
            };
            Pair { name, key, count: AsText(count) }
        };
        let pairs = pairs.as_ref()?.iter().map(pair).collect();
        Some(match breakdown {
            Breakdown::Moves => Pairs::Moves(pairs),
            Breakdown::Ends if place.has_arcs() => Pairs::FirstAndLast(pairs),
            Breakdown::Ends => Pairs::Ends(pairs),
        })
    }

    pub(super) fn each(&self) -> &[Pair<'a>] {
        let (Pairs::Moves(pairs) | Pairs::Ends(pairs) | Pairs::FirstAndLast(pairs)) = self;
        pairs
    }
}

impl Display for Pairs<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let heading = match self {
            Pairs::Moves(_) => "Tours that use each move",
            Pairs::Ends(_) => "Undirected tours between each two ends",
            Pairs::FirstAndLast(_) => "Tours from each first vertex to each last",
        };
        if !self.each().is_empty() {
            writeln!(out, "\n{heading}:")?;
        }
        write_columns(out, self.each().iter().map(|it| (it.name.clone(), it.count.0)))
    }
}

/// Names on the left, and their counts aligned on the right.
pub(super) fn write_columns<'a>(
    out: &mut fmt::Formatter<'_>,
    rows: impl Iterator<Item = (String, &'a BigUint)>,
) -> fmt::Result {
    let rows = Vec::from_iter(rows.map(|(name, count)| (name, grouped(count))));
    let left = rows.iter().map(|(name, _)| name.chars().count()).max().unwrap_or(0);
    let right = rows.iter().map(|(_, count)| count.len()).max().unwrap_or(0);
    rows.iter().try_for_each(|(name, count)| writeln!(out, "  {name:left$}  {count:>right$}"))
}

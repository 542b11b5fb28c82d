use std::fmt::{self, Display};

use knights_board::printable;
use knights_board::words::grouped;
use knights_census::{BigUint, Breakdown};
use serde::Serialize;

use crate::AsText;

/// A count for each move, or for each two ends.
#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Pairs<'a> {
    ByMove(Vec<MoveCount<'a>>),
    ByEnds(Vec<EndsCount<'a>>),
}

#[derive(Serialize)]
pub(super) struct MoveCount<'a> {
    r#move: String,
    count: AsText<&'a BigUint>,
}

#[derive(Serialize)]
pub(super) struct EndsCount<'a> {
    ends: [String; 2],
    #[serde(skip)]
    name: String,
    count: AsText<&'a BigUint>,
}

impl<'a> Pairs<'a> {
    pub(super) fn new<At: Copy>(
        breakdown: Option<Breakdown>,
        counts: &'a [([At; 2], BigUint)],
        name: impl Fn(At) -> String,
        pair_name: impl Fn([At; 2]) -> String,
    ) -> Option<Pairs<'a>> {
        let named = counts.iter().map(|(ends, count)| (*ends, AsText(count)));
        Some(match breakdown? {
            Breakdown::Moves => Pairs::ByMove(
                named.map(|(ends, count)| MoveCount { r#move: pair_name(ends), count }).collect(),
            ),
            Breakdown::Ends => Pairs::ByEnds(
                named
                    .map(|(ends, count)| EndsCount {
                        ends: ends.map(&name),
                        name: pair_name(ends),
                        count,
                    })
                    .collect(),
            ),
        })
    }
}

impl Pairs<'_> {
    /// Each pair's name, such as `a1-b3`, and its count.
    pub(super) fn rows(&self) -> Vec<(String, &BigUint)> {
        match self {
            Pairs::ByMove(all) => {
                all.iter().map(|it| (printable(&it.r#move).into(), it.count.0)).collect()
            }
            Pairs::ByEnds(all) => {
                all.iter().map(|it| (printable(&it.name).into(), it.count.0)).collect()
            }
        }
    }
}

impl Display for Pairs<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write(out, false)
    }
}

impl Pairs<'_> {
    pub(super) fn write(&self, out: &mut fmt::Formatter<'_>, follows_arcs: bool) -> fmt::Result {
        let heading = match self {
            Pairs::ByMove(_) => "Tours that use each move",
            Pairs::ByEnds(_) if follows_arcs => "Tours from each first vertex to each last",
            Pairs::ByEnds(_) => "Undirected tours between each two ends",
        };
        let rows = Vec::from_iter(self.rows().into_iter().map(|(name, n)| (name, grouped(n))));
        if !rows.is_empty() {
            writeln!(out, "\n{heading}:")?;
        }
        let left = rows.iter().map(|(name, _)| name.chars().count()).max().unwrap_or(0);
        let right = rows.iter().map(|(_, count)| count.len()).max().unwrap_or(0);
        rows.iter().try_for_each(|(name, count)| writeln!(out, "  {name:left$}  {count:>right$}"))
    }
}

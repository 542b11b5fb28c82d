//! Which tours are meant, apart from the board or graph that they lie on.

use std::fmt;
use std::ops::RangeInclusive;

use knights_board::{Motion, printable};

use crate::Error;

/// What a tour's ends must be like.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Kind {
    /// Any ends, those a move apart included.
    #[default]
    Open,
    /// Ends that no allowed move joins.
    StrictlyOpen,
    /// A cycle: the last square leads back to the first.
    Closed,
}

/// What a symmetry does to the direction of a tour that it carries onto itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Direction {
    /// The image runs the same way round. For the half-turn such tours are called Eulerian.
    Kept,
    /// The image runs backwards. For the half-turn such closed tours are called Bergholtian.
    Reversed,
}

impl fmt::Display for Direction {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(if *self == Direction::Kept { "kept" } else { "reversed" })
    }
}

/// The pairs of squares by which a count is broken down.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Breakdown {
    /// Each allowed move, with the tours that use it, by the count's own convention.
    Moves,
    /// Each two ends, with the undirected open tours between them. Pairs with none are left out.
    Ends,
}

/// A question's conditions, with names for its squares and moves. As text it is the convention:
/// `open tours from a1; a tour and its reverse count as two`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Statement {
    /// Open or closed.
    pub kind: Kind,
    /// Whether a tour and its reverse are two.
    pub directed: bool,
    /// Whether tours alike by symmetry are one.
    pub distinct: bool,
    /// Whether the graph is directed, so that a tour may have no reverse.
    pub follows_arcs: bool,
    /// The first square.
    pub from: Option<String>,
    /// The last square.
    pub to: Option<String>,
    /// The moves that every tour uses.
    pub required: Vec<String>,
    /// The moves that none does.
    pub forbidden: Vec<String>,
    /// The symmetry that every tour has.
    pub symmetry: Option<Motion>,
    /// What that does to its direction.
    pub direction: Option<Direction>,
    /// How the count is broken down.
    pub breakdown: Option<Breakdown>,
    /// What the count is taken modulo.
    pub modulus: Option<u32>,
}

impl Statement {
    /// The moduli that a count can have.
    pub const MODULI: RangeInclusive<u32> = 2..=1 << 31;

    /// Refuses a breakdown or a modulus that does not go with the rest.
    pub(super) fn check_sums(&self, by_start: bool) -> Result<(), Error> {
        let problem = match (self.breakdown, self.modulus) {
            (_, Some(modulus)) if !Statement::MODULI.contains(&modulus) => {
                "a modulus runs from 2 to 2^31"
            }
            (breakdown, Some(_)) if by_start || breakdown.is_some() => {
                "a count modulo a number cannot be broken down by start, move or ends"
            }
            (Some(_), _) if self.distinct || self.symmetry.is_some() => {
                "a count by move or by ends cannot take symmetries into account"
            }
            (Some(Breakdown::Ends), _) if self.kind == Kind::Closed => "a closed tour has no ends",
            _ => return Ok(()),
        };
        Err(Error::Invalid(problem.to_owned()))
    }

    /// The first half of the convention: `open tours from a1`.
    pub fn tours(&self) -> String {
        format!("{} tours{}", self.adjective(), self.conditions())
    }

    /// `open`, `strictly open` or `closed`.
    pub fn adjective(&self) -> &'static str {
        match self.kind {
            Kind::Open => "open",
            Kind::StrictlyOpen => "strictly open",
            Kind::Closed => "closed",
        }
    }

    /// What follows the noun, if anything: ` from a1, using a1-b3`.
    pub fn conditions(&self) -> String {
        let mut words = String::new();
        words.extend(self.symmetry.map(|motion| format!(" with {motion} symmetry")));
        words.extend(self.direction.map(|direction| format!(" (direction {direction})")));
        for (word, end) in [("from", &self.from), ("to", &self.to)] {
            words.extend(end.as_ref().map(|name| format!(" {word} {name}")));
        }
        for (word, moves) in [("using", &self.required), ("avoiding", &self.forbidden)] {
            if !moves.is_empty() {
                words += &format!(", {word} {}", moves.join(" and "));
            }
        }
        printable(&words).into_owned()
    }
}

impl fmt::Display for Statement {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sameness = match (self.distinct, self.directed) {
            _ if self.follows_arcs => "each follows the arcs",
            (true, true) => "directed tours alike by symmetry count as one",
            (true, false) => "tours alike by symmetry or reversal count as one",
            (false, true) => "a tour and its reverse count as two",
            (false, false) => "a tour and its reverse count as one",
        };
        write!(out, "{}; {sameness}", self.tours())?;
        self.modulus.iter().try_for_each(|modulus| write!(out, "; modulo {modulus}"))
    }
}

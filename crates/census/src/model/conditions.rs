//! What a tour must be like. Whatever must heed every condition takes [`Conditions`] apart without
//! `..`, so the compiler points at each such place when one is added.

use std::convert::Infallible;
use std::fmt;

use knights_board::words::{listed, plural};
use knights_board::{Motion, Square, printable};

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

impl Direction {
    /// Both.
    pub const ALL: [Direction; 2] = [Direction::Kept, Direction::Reversed];
}

impl fmt::Display for Direction {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(if *self == Direction::Kept { "kept" } else { "reversed" })
    }
}

/// What a tour must be like. Start from `Conditions::default()`, which every open tour meets:
/// later releases add fields.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Conditions<At = Square, Move = [At; 2]> {
    /// Open or closed.
    pub kind: Kind,
    /// The first square is one of these, unless there are none.
    pub from: Vec<At>,
    /// Likewise the last square; for a closed tour, the one before it returns to the first.
    pub to: Vec<At>,
    /// Squares to visit in this order. A closed tour may start anywhere, unless an end is given.
    pub via: Vec<At>,
    /// Moves that every tour must use, in either direction unless they are arcs.
    pub required: Vec<Move>,
    /// Moves that no tour may use.
    pub forbidden: Vec<Move>,
    /// Steps, counted from 1, each with the square that it must stand on.
    pub clues: Vec<(usize, At)>,
    /// Whether the steps must have one sum in all rows and one sum in all columns.
    pub magic: bool,
    /// Each of these must carry the tour onto itself.
    pub symmetries: Vec<Motion>,
    /// What each of them must do to the tour's direction.
    pub direction: Option<Direction>,
}

/// Conditions as people write them, with names such as `a1` and `a1-b3`.
pub type Named = Conditions<String, String>;

impl<At, Move> Default for Conditions<At, Move> {
    fn default() -> Self {
        Conditions {
            kind: Kind::Open,
            from: Vec::new(),
            to: Vec::new(),
            via: Vec::new(),
            required: Vec::new(),
            forbidden: Vec::new(),
            clues: Vec::new(),
            magic: false,
            symmetries: Vec::new(),
            direction: None,
        }
    }
}

impl<At, Move> Conditions<At, Move> {
    /// The same conditions in other terms. Each function is also told which condition it is
    /// working on: `from`, `to`, `via`, `require`, `forbid` or `clues`.
    pub fn try_map<B, M, E>(
        &self,
        square: impl Fn(&'static str, &At) -> Result<B, E>,
        pair: impl Fn(&'static str, &Move) -> Result<M, E>,
    ) -> Result<Conditions<B, M>, E> {
        let squares = |name, all: &[At]| -> Result<Vec<B>, E> {
            all.iter().map(|at| square(name, at)).collect()
        };
        let moves = |name, all: &[Move]| -> Result<Vec<M>, E> {
            all.iter().map(|ends| pair(name, ends)).collect()
        };
        let clues = self.clues.iter().map(|(step, at)| Ok((*step, square("clues", at)?)));
        Ok(Conditions {
            kind: self.kind,
            from: squares("from", &self.from)?,
            to: squares("to", &self.to)?,
            via: squares("via", &self.via)?,
            required: moves("require", &self.required)?,
            forbidden: moves("forbid", &self.forbidden)?,
            clues: clues.collect::<Result<_, E>>()?,
            magic: self.magic,
            symmetries: self.symmetries.clone(),
            direction: self.direction,
        })
    }

    /// [`Conditions::try_map`] for changes that cannot fail.
    pub fn map<B, M>(
        &self,
        square: impl Fn(&At) -> B,
        pair: impl Fn(&Move) -> M,
    ) -> Conditions<B, M> {
        let Ok(mapped) =
            self.try_map::<_, _, Infallible>(|_, at| Ok(square(at)), |_, ends| Ok(pair(ends)));
        mapped
    }

    /// Whether they speak of step numbers, so that each numbering of a closed tour is a tour.
    pub fn are_numbered(&self) -> bool {
        self.magic || !self.clues.is_empty()
    }

    /// Whether they ask for no more than a kind, single ends, and moves to use or avoid.
    pub fn are_plain(&self) -> bool {
        self.symmetries.is_empty() && self.from.len().max(self.to.len()) <= 1 && !self.have_order()
    }

    /// Whether they depend on the order of the visits, which a sweep never sees.
    pub fn have_order(&self) -> bool {
        self.are_numbered() || !self.via.is_empty()
    }

    /// `open`, `strictly open` or `closed`, and perhaps `magic`.
    pub fn adjective(&self) -> String {
        let kind = match self.kind {
            Kind::Open => "open",
            Kind::StrictlyOpen => "strictly open",
            Kind::Closed => "closed",
        };
        format!("{kind}{}", if self.magic { " magic" } else { "" })
    }
}

impl Named {
    /// `open tours from a1, using a1-b3`.
    pub fn tours(&self) -> String {
        format!("{} tours{}", self.adjective(), self.phrase(", ", " and "))
    }

    /// What follows the word "tours", if anything. A list of moves has `lead` before it, and
    /// `joint` between its items.
    pub fn phrase(&self, lead: &str, joint: &str) -> String {
        let Conditions {
            kind: _,
            magic: _,
            from,
            to,
            via,
            required,
            forbidden,
            clues,
            symmetries,
            direction,
        } = self;
        let symmetries = listed(symmetries, "and");
        let clues = if clues.is_empty() { String::new() } else { plural(clues.len(), "clue") };
        let parts = [
            (" ", "with ", symmetries, " symmetry"),
            (" ", "(direction ", listed(direction, ""), ")"),
            (" ", "from ", listed(from, "or"), ""),
            (" ", "via ", via.join(", "), ""),
            (" ", "to ", listed(to, "or"), ""),
            (lead, "using ", required.join(joint), ""),
            (lead, "avoiding ", forbidden.join(joint), ""),
            (lead, "fitting ", clues, ""),
        ];
        let given = parts.iter().filter(|(_, _, items, _)| !items.is_empty());
        let words = given.map(|(lead, word, items, end)| format!("{lead}{word}{items}{end}"));
        printable(&words.collect::<String>()).into_owned()
    }
}

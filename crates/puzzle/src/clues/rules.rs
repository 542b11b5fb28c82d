//! The deductions that a person makes with a pencil. They define the difficulties.
//!
//! Writing in a right number never spoils a deduction, so the order in which they are made does
//! not matter: whoever keeps applying the rules of a puzzle's level finishes it.

use super::{Difficulty, Puzzle};
use knights_board::words::plural;

/// The most missing numbers in a row that [`Rule::CountingMoves`] looks across.
const LONGEST_GAP: usize = 3;

/// A way to place one number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rule {
    /// Only one empty square is a move from a written number whose neighbour is missing.
    OnlyMove,
    /// Only one empty square is a move from both the number before and the number after.
    SteppingStone,
    /// In a short gap, only one empty square is the right number of moves from both its sides.
    CountingMoves,
    /// A square has only two ways in and out, and one is a number that lacks one neighbour.
    TwoDoors,
}

impl Rule {
    /// The rules, the simplest first.
    pub const ALL: [Rule; 4] =
        [Rule::OnlyMove, Rule::SteppingStone, Rule::CountingMoves, Rule::TwoDoors];

    /// The easiest level that uses it.
    pub fn level(self) -> Difficulty {
        match self {
            Rule::OnlyMove | Rule::SteppingStone => Difficulty::Easy,
            Rule::CountingMoves | Rule::TwoDoors => Difficulty::Medium,
        }
    }

    /// Its name, in lower case.
    pub fn name(self) -> &'static str {
        match self {
            Rule::OnlyMove => "only move",
            Rule::SteppingStone => "stepping stone",
            Rule::CountingMoves => "counting moves",
            Rule::TwoDoors => "two doors",
        }
    }

    /// The rule as told to a pupil.
    pub fn advice(self) -> &'static str {
        match self {
            Rule::OnlyMove => {
                "If only one empty square is a move from 7, and 6 or 8 is missing, it goes there."
            }
            Rule::SteppingStone => {
                "If only one empty square is a move from both 7 and 9, then 8 goes there."
            }
            Rule::CountingMoves => {
                "Between 7 and 10, the 8 is one move from 7 and two from 10, over empty squares. \
                 If only one square is, 8 goes there. Try this on gaps of two or three numbers."
            }
            Rule::TwoDoors => {
                "Unless the tour ends there, a square needs one way in and another way out. If it \
                 has only two, and one is a 7 that already has its 6, then the square is 8."
            }
        }
    }
}

/// What a rule says of the grid as it stands.
#[derive(Clone, Debug)]
pub(super) enum Finding {
    /// `step` lies at the given numbers of moves from written steps, which leaves one vertex or none.
    Reach { rule: Rule, step: usize, from: Vec<(usize, usize)>, vertex: Option<usize> },
    /// `vertex` must be joined to the written step `door` and to the vertex `other`.
    Doors { vertex: usize, step: usize, door: usize, other: usize },
    /// `vertex` has fewer ways in and out than it needs.
    ShutIn { vertex: usize, door: Option<usize> },
}

impl Finding {
    pub(super) fn rule(&self) -> Rule {
        if let Finding::Reach { rule, .. } = self { *rule } else { Rule::TwoDoors }
    }

    /// The step and vertex to write in; `None` for a contradiction.
    pub(super) fn placement(&self) -> Option<(usize, usize)> {
        match *self {
            Finding::Reach { step, vertex, .. } => Some((step, vertex?)),
            Finding::Doors { step, vertex, .. } => Some((step, vertex)),
            Finding::ShutIn { .. } => None,
        }
    }
}

impl Puzzle {
    /// The easiest level whose rules finish the puzzle, and hard if they do not.
    pub fn rating(&self) -> Difficulty {
        let finishes = |&level: &Difficulty| self.deduces(level, Puzzle::is_full);
        [Difficulty::Easy, Difficulty::Medium]
            .into_iter()
            .find(finishes)
            .unwrap_or(Difficulty::Hard)
    }

    fn is_full(&self) -> bool {
        !self.vertices.contains(&None)
    }

    /// A finding by the simplest rule that has one.
    pub(super) fn next_finding(&self) -> Option<Finding> {
        Rule::ALL.into_iter().find_map(|rule| self.findings(rule).next())
    }

    /// Everything that one rule says.
    pub(super) fn findings(&self, rule: Rule) -> impl Iterator<Item = Finding> {
        (0..self.size()).filter_map(move |at| self.apply(rule, at))
    }

    /// Whether the rules up to `level` fill in enough to satisfy `done`.
    pub(super) fn deduces(&self, level: Difficulty, done: impl Fn(&Puzzle) -> bool) -> bool {
        let mut sheet = self.clone();
        let mut progress = true;
        while std::mem::take(&mut progress) && !done(&sheet) {
            for rule in Rule::ALL.into_iter().filter(|rule| rule.level() <= level) {
                for at in 0..sheet.size() {
                    if let Some((step, vertex)) = sheet.apply(rule, at).and_then(|f| f.placement())
                    {
                        sheet.write(step, vertex);
                        progress = true;
                    }
                }
            }
        }
        done(&sheet)
    }

    /// What the same rule now says in the same place.
    pub(super) fn again(&self, finding: &Finding) -> Option<Finding> {
        match *finding {
            Finding::Reach { rule, step, .. } => self.apply(rule, step),
            Finding::Doors { vertex, .. } | Finding::ShutIn { vertex, .. } => {
                self.two_doors(vertex)
            }
        }
    }

    /// `at` is a vertex for [`Rule::TwoDoors`] and a step for the others.
    fn apply(&self, rule: Rule, at: usize) -> Option<Finding> {
        if rule == Rule::TwoDoors {
            return self.two_doors(at);
        }
        if self.vertices[at].is_some() {
            return None;
        }
        let reach = |from: &[(usize, usize)]| {
            let (&(step, moves), others) = from.split_first()?;
            let mut vertices = self.landings(step, moves);
            for &(step, moves) in others {
                let also = self.landings(step, moves);
                vertices.retain(|vertex| also.contains(vertex));
            }
            let vertex = vertices.first().copied();
            (vertices.len() < 2).then(|| Finding::Reach {
                rule,
                step: at,
                from: from.into(),
                vertex,
            })
        };
        match (rule, self.nearest_written(at, -1), self.nearest_written(at, 1)) {
            (Rule::OnlyMove, before, after) => {
                let mut beside = [before, after].into_iter().flatten().filter(|side| side.1 == 1);
                let side = beside.next()?;
                beside.next().is_none().then(|| reach(&[side]))?
            }
            (Rule::SteppingStone, Some(before @ (_, 1)), Some(after @ (_, 1))) => {
                reach(&[before, after])
            }
            (Rule::CountingMoves, Some(before), Some(after))
                if (2..=LONGEST_GAP).contains(&(before.1 + after.1 - 1)) =>
            {
                reach(&[before, after])
            }
            _ => None,
        }
    }

    /// A written step close by in one direction, and how many moves away it is.
    fn nearest_written(&self, step: usize, direction: isize) -> Option<(usize, usize)> {
        (1..=LONGEST_GAP).find_map(|moves| {
            let other = self.shifted(step, direction * moves as isize)?;
            self.vertices[other].map(|_| (other, moves))
        })
    }

    /// Where so many moves over empty squares can lead from a written step.
    pub(super) fn landings(&self, step: usize, moves: usize) -> Vec<usize> {
        (0..moves).fold(Vec::from_iter(self.vertices[step]), |vertices, _| {
            let onward = vertices.iter().flat_map(|&vertex| self.graph().neighbours(vertex));
            let mut onward: Vec<usize> = onward.filter(|&to| self.steps[to].is_none()).collect();
            onward.sort_unstable();
            onward.dedup();
            onward
        })
    }

    /// The steps just before and after this one that are not written in.
    fn missing_beside(&self, step: usize) -> impl Iterator<Item = usize> {
        self.steps_beside(step).filter(|&other| self.vertices[other].is_none())
    }

    fn two_doors(&self, vertex: usize) -> Option<Finding> {
        let ends = [0, self.size() - 1].map(|end| self.vertices[end]);
        let may_be_end = !self.closed && ends.contains(&None);
        if self.steps[vertex].is_some() || self.size() == 1 {
            return None;
        }
        let mut doors = self.graph().neighbours(vertex).filter(|&door| {
            self.steps[door].is_none_or(|step| self.missing_beside(step).next().is_some())
        });
        match [doors.next(), doors.next(), doors.next()] {
            [None, ..] => Some(Finding::ShutIn { vertex, door: None }),
            _ if may_be_end => None,
            [door, None, _] => Some(Finding::ShutIn { vertex, door }),
            [Some(a), Some(b), None] => [(a, b), (b, a)].into_iter().find_map(|(door, other)| {
                let door = self.steps[door]?;
                let mut missing = self.missing_beside(door);
                let step = missing.next()?;
                missing.next().is_none().then_some(Finding::Doors { vertex, step, door, other })
            }),
            _ => None,
        }
    }

    /// The reasoning of a finding, in words.
    pub(super) fn reason(&self, finding: &Finding) -> String {
        match *finding {
            Finding::Reach { step, ref from, vertex, .. } => {
                let distance = |&(step, moves): &(usize, usize)| {
                    format!("{} from {}", plural(moves, "move"), self.clue(step))
                };
                let distances = from.iter().map(distance).collect::<Vec<_>>().join(" and ");
                let far = from.iter().any(|&(_, moves)| moves > 1);
                let by_way = if far { " by way of empty squares" } else { "" };
                let outcome = vertex.map_or("no empty square fits".to_owned(), |vertex| {
                    format!("{} is the only empty square that fits", self.name(vertex))
                });
                format!("{} must be {distances}{by_way}, and {outcome}", self.number(step))
            }
            Finding::Doors { vertex, step, door, other } => format!(
                "{} needs a way in and a way out, and has only {} and {}; the one number missing \
                 next to {} is {}",
                self.name(vertex),
                self.name(other),
                self.clue(door),
                self.number(door),
                self.number(step)
            ),
            Finding::ShutIn { vertex, door: None } => {
                format!("no way is left into {}", self.name(vertex))
            }
            Finding::ShutIn { vertex, door: Some(door) } => format!(
                "{} needs a way in and a way out, and has only {}",
                self.name(vertex),
                self.name(door)
            ),
        }
    }
}

//! Why a puzzle has no solution, by the plainest argument that works.

use knights_board::{Square, Watcher};
use knights_tour::{Request, Verdict};

use super::Puzzle;
use super::rules::Finding;
use super::search::{Query, search};
use crate::distance::distances;
use knights_board::words::{listed, plural};

/// The search steps spent on asking whether the board has any tour with the given ends.
const EXISTENCE_EFFORT: u64 = 100_000;
/// Nodes times squares, shared among the searches that narrow down the clues to blame.
const BLAME_EFFORT: usize = 20_000_000;

/// A proof that there is no solution.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Contradiction {
    /// Numbers that are forced on the way, each with its reason.
    pub forced: Vec<String>,
    /// What cannot be.
    pub reason: String,
}

impl Contradiction {
    pub(super) fn plain(reason: String) -> Contradiction {
        Contradiction { forced: Vec::new(), reason }
    }
}

impl Puzzle {
    /// Writes a clue in, unless the step or the square is taken or does not exist.
    pub fn add_clue(&mut self, step: usize, square: Square) -> Result<(), Contradiction> {
        let (number, name) = (self.number(step), self.board().name(square));
        let reason = match (self.vertices.get(step), self.moves.vertex(square)) {
            (None, _) => {
                format!(
                    "{number} on {name} is past the last step, {}",
                    self.number(self.size() - 1)
                )
            }
            (Some(&Some(other)), _) => {
                format!("{number} stands twice, on {} and {name}", self.name(other))
            }
            (Some(None), Some(vertex)) if self.steps[vertex].is_none() => {
                self.write(step, vertex);
                return Ok(());
            }
            (Some(None), _) => format!("{name} is not free for {number}"),
        };
        Err(Contradiction::plain(reason))
    }

    /// A contradiction that a person could find.
    pub(super) fn evident_contradiction(&self, watcher: &dyn Watcher) -> Option<Contradiction> {
        let plain = self.clash(|_| true).or_else(|| self.no_tour_at_all(watcher));
        plain.map(Contradiction::plain).or_else(|| self.dead_end())
    }

    /// Of the pairs of clues whose steps `counts` accepts, the plainest that no route can join in the
    /// moves between them.
    ///
    /// A misplaced number also blocks the routes between right ones. So a pair that would be wrong on
    /// an empty board comes before one that is only blocked, and a short gap before a long one.
    pub(super) fn clash(&self, counts: impl Fn([usize; 2]) -> bool) -> Option<String> {
        let given: Vec<(usize, usize)> = self.given().collect();
        let round = given.last().zip(given.first()).filter(|_| self.closed && given.len() > 1);
        let colours = self.graph().two_colouring();
        let pairs = given.iter().zip(given.iter().skip(1)).chain(round);
        let pairs = pairs.filter(|(a, b)| counts([a.0, b.0]));
        let faults = pairs.filter_map(|(&(a, from), &(b, to))| {
            let moves = (b + self.size() - a) % self.size();
            let shortest = |open: &dyn Fn(usize) -> bool| distances(self.graph(), [from], open)[to];
            let too_far = |least: Option<usize>| least.is_none_or(|least| least > moves);
            let over_empty = shortest(&|at| at == to || self.steps[at].is_none());
            let far = too_far(over_empty) && too_far(shortest(&|_| true));
            let unlike = colours.as_ref().map(|colours| colours[from] != colours[to]);
            let miscoloured = unlike == Some(moves.is_multiple_of(2));
            let fault = match over_empty {
                _ if far && moves == 1 => "no move joins them".to_owned(),
                _ if miscoloured && !far => format!(
                    "every route between those squares takes an {} number of moves",
                    if moves.is_multiple_of(2) { "odd" } else { "even" }
                ),
                None => "no route over empty squares joins them".to_owned(),
                Some(least) if least > moves => {
                    format!("the shortest route over empty squares takes {least}")
                }
                Some(_) => return None,
            };
            let only_blocked = !far && !miscoloured;
            let [a, b] = [a, b].map(|step| self.clue(step));
            let apart = plural(moves, "move");
            Some(((only_blocked, moves), format!("{a} and {b} must be {apart} apart, but {fault}")))
        });
        faults.min_by_key(|(rank, _)| *rank).map(|(_, fault)| fault)
    }

    fn no_tour_at_all(&self, watcher: &dyn Watcher) -> Option<String> {
        let mut request = Request::new(self.board(), self.piece());
        request = request.closed(self.closed).effort(EXISTENCE_EFFORT);
        if let Some(first) = self.vertices[0] {
            request = request.from(self.moves.square(first));
        }
        if let Some(last) = self.vertices[self.size() - 1] {
            request = request.to(self.moves.square(last));
        }
        match request.exists(watcher) {
            Verdict::Impossible { reason } => Some(reason),
            _ => self.wrong_colour(),
        }
    }

    /// Where colours alternate and one has more squares, it has the first step and every second.
    fn wrong_colour(&self) -> Option<String> {
        let (colours, (step, vertex)) = (self.graph().two_colouring()?, self.given().next()?);
        let own = colours.iter().filter(|&&colour| colour == colours[vertex]).count();
        let needed = (step % 2..self.size()).step_by(2).count();
        (own != needed).then(|| {
            format!(
                "the tour alternates between two colours of square, so {} puts {} on a colour \
                 that has {}",
                self.clue(step),
                plural(needed, "number"),
                plural(own, "square")
            )
        })
    }

    /// Follows the rules until they run out or break, then drops the steps that played no part.
    fn dead_end(&self) -> Option<Contradiction> {
        let (mut sheet, mut findings) = (self.clone(), Vec::new());
        while let Some(finding) = sheet.next_finding() {
            let placement = finding.placement();
            findings.push(finding);
            let Some((step, vertex)) = placement else { break };
            sheet.write(step, vertex);
        }
        let mut shortest = self.replay(&findings)?;
        findings.truncate(shortest.forced.len() + 1);
        for at in (0..findings.len()).rev() {
            let fewer = [&findings[..at], &findings[at + 1..]].concat();
            if let Some(contradiction) = self.replay(&fewer) {
                (shortest, findings) = (contradiction, fewer);
            }
        }
        Some(shortest)
    }

    /// The contradiction that these findings lead to, if each still holds in its turn.
    fn replay(&self, findings: &[Finding]) -> Option<Contradiction> {
        let (mut sheet, mut forced) = (self.clone(), Vec::new());
        for finding in findings {
            let finding = sheet.again(finding)?;
            let reason = sheet.reason(&finding);
            let Some((step, vertex)) = finding.placement() else {
                return Some(Contradiction { forced, reason });
            };
            sheet.write(step, vertex);
            forced.push(reason);
            let beside = sheet.steps_beside(step).filter_map(|other| sheet.vertices[other]);
            if beside.into_iter().any(|other| sheet.graph().edge_between(vertex, other).is_none()) {
                return Some(Contradiction { forced, reason: sheet.clash(|_| true)? });
            }
        }
        None
    }

    /// For a puzzle without a solution: a few of its clues that already have none.
    pub(super) fn conflicting_clues(&self, watcher: &dyn Watcher) -> Contradiction {
        let effort = (BLAME_EFFORT / self.size() / self.clue_count().max(1)) as u64;
        let mut core = self.clone();
        for (step, _) in self.given() {
            let fewer = core.without(step);
            if search(&fewer, Query { effort, ..Query::up_to(1) }, watcher).proves_none() {
                core = fewer;
            }
        }
        let kind = if self.closed { "closed tour" } else { "tour" };
        let clues = listed(core.given().map(|(step, _)| core.clue(step)), "and");
        Contradiction::plain(if clues.is_empty() {
            format!("a full search finds no {kind} of this board")
        } else {
            format!("a full search finds no {kind} with {clues}")
        })
    }
}

//! The next forced step.

use knights_board::{Square, Stopped, Watcher};
use knights_tour::Tour;

use super::search::{Query, search};
use super::{Puzzle, Rule};
use knights_board::words::listed;

/// A number that every solution has on one square.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hint {
    /// The number, as shown.
    pub number: usize,
    /// Where it goes.
    pub square: Square,
    /// The rule that places it; `None` if only trial and error does.
    pub rule: Option<Rule>,
    /// Why.
    pub reason: String,
}

impl Puzzle {
    /// The simplest forced step, given any one solution. `None` if nothing more is forced.
    pub fn hint(&self, solution: &Tour, watcher: &dyn Watcher) -> Result<Option<Hint>, Stopped> {
        let hint = |step, vertex, rule, reason| {
            Some(Hint {
                number: self.number(step),
                square: self.moves.square(vertex),
                rule,
                reason,
            })
        };
        if let Some(finding) = self.next_finding()
            && let Some((step, vertex)) = finding.placement()
        {
            return Ok(hint(step, vertex, Some(finding.rule()), self.reason(&finding)));
        }
        let solution = self.vertices_of(solution);
        let mut open: Vec<usize> =
            (0..self.size()).filter(|&step| self.vertices[step].is_none()).collect();
        open.sort_by_cached_key(|&step| {
            std::cmp::Reverse(self.choices(step).map_or(usize::MAX, |(_, choices)| choices.len()))
        });
        while let Some(step) = open.pop() {
            let query = Query { unlike: Some((&solution, step)), ..Query::up_to(1) };
            let tally = search(self, query, watcher);
            match tally.solutions.first() {
                Some(other) => open.retain(|&step| other[step] == solution[step]),
                None if tally.cut_short => return Err(Stopped),
                None => {
                    return Ok(hint(step, solution[step], None, self.trial(step, solution[step])));
                }
            }
        }
        Ok(None)
    }

    /// A written step next to this one, and the empty squares a move from it.
    fn choices(&self, step: usize) -> Option<(usize, Vec<usize>)> {
        let written = self.steps_beside(step).filter(|&other| self.vertices[other].is_some());
        written.map(|other| (other, self.landings(other, 1))).min_by_key(|(_, to)| to.len())
    }

    fn trial(&self, step: usize, vertex: usize) -> String {
        let (number, right) = (self.number(step), self.name(vertex));
        let Some((beside, choices)) = self.choices(step) else {
            return format!(
                "no rule helps here, but with {number} anywhere except {right} you get stuck later"
            );
        };
        let names = |vertices: &[usize]| listed(vertices.iter().map(|&at| self.name(at)), "or");
        let wrong: Vec<usize> = choices.iter().copied().filter(|&at| at != vertex).collect();
        let plain = if let [only] = wrong[..] { self.plain_objection(step, only) } else { None };
        format!(
            "{number} must be 1 move from {}, so on {}. On {} {}, which leaves {right}",
            self.clue(beside),
            names(&choices),
            names(&wrong),
            plain.map_or("you get stuck later".to_owned(), |why| format!("it fails ({why})"))
        )
    }
}

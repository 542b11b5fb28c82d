//! Turns a conflict into a clause that rules out its cause.

use super::activity::Activity;
use super::trail::{Clause, Literal, Reason, Trail};

/// How far back to look for a proof that a literal of the clause follows from the others.
const DEEPEST_PROOF: usize = 30;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Mark {
    None,
    /// The edge's literal is a cause of the conflict, or follows from the causes.
    Implied,
    Independent,
}

pub(super) struct Analyst {
    marks: Vec<Mark>,
    marked: Vec<usize>,
    /// A stack of the literals of the reasons that are being read.
    causes: Vec<Literal>,
}

impl Analyst {
    pub(super) fn new(edges: usize) -> Analyst {
        Analyst { marks: vec![Mark::None; edges], marked: Vec::new(), causes: Vec::new() }
    }

    /// Replaces causes by their reasons until one alone comes from the last guess. That one's
    /// opposite is first in the clause, and the latest of the others is second.
    pub(super) fn lesson(
        &mut self,
        trail: &mut Trail,
        conflict: Reason,
        now: u64,
        activity: &mut Activity,
    ) -> Clause {
        let (mut reason, mut place, mut recent) = (conflict, trail.literals.len(), 0);
        let mut literals = Vec::new();
        let last = loop {
            if let Reason::Clause(clause) = reason {
                trail.clauses[clause as usize].used = now;
            }
            trail.explain(reason, &mut self.causes);
            trail.work += 4 + self.causes.len();
            while let Some(cause) = self.causes.pop() {
                let (edge, level) = (cause.edge(), trail.levels[cause.edge()]);
                if self.marks[edge] == Mark::None && level > 0 {
                    self.mark(edge, Mark::Implied);
                    activity.bump(edge);
                    if level == trail.level() { recent += 1 } else { literals.push(!cause) }
                }
            }
            let is_cause = |literal: &Literal| self.marks[literal.edge()] == Mark::Implied;
            place = trail.literals[..place].iter().rposition(is_cause).expect("a cause is left");
            recent -= 1;
            if recent == 0 {
                break trail.literals[place];
            }
            reason = trail.reasons[trail.literals[place].edge()];
        };
        literals.retain(|literal| !self.follows(trail, literal.edge(), 0));
        trail.work += 4 * self.marked.len();
        self.marked.drain(..).for_each(|edge| self.marks[edge] = Mark::None);
        literals.push(!last);
        let level = |literal: &Literal| trail.levels[literal.edge()];
        literals.sort_by_key(|literal| std::cmp::Reverse(level(literal)));
        let glue = literals.chunk_by(|a, b| level(a) == level(b)).count();
        Clause { literals, glue, used: now }
    }

    /// Whether the reason for an edge's literal lies within what is marked as implied.
    fn follows(&mut self, trail: &Trail, edge: usize, depth: usize) -> bool {
        if trail.reasons[edge] == Reason::Guess || depth == DEEPEST_PROOF {
            return false;
        }
        let start = self.causes.len();
        trail.explain(trail.reasons[edge], &mut self.causes);
        let follows = (start..self.causes.len()).all(|at| {
            let cause = self.causes[at].edge();
            if self.marks[cause] == Mark::None {
                let follows = trail.levels[cause] == 0 || self.follows(trail, cause, depth + 1);
                self.mark(cause, if follows { Mark::Implied } else { Mark::Independent });
            }
            self.marks[cause] == Mark::Implied
        });
        self.causes.truncate(start);
        follows
    }

    fn mark(&mut self, edge: usize, mark: Mark) {
        self.marks[edge] = mark;
        self.marked.push(edge);
    }
}

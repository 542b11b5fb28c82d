//! A search that learns a clause from each conflict, as a SAT solver does.
//!
//! It looks for two edges at every vertex. When those close a short loop, it adds the clause that
//! some edge must lead out of that loop's vertices. It suits graphs that encode a puzzle, where a
//! wrong choice shows only far away and much later.

mod activity;
mod lesson;
mod paths;
mod trail;

use std::cmp::Reverse;

use knights_board::Graph;
use rand::Rng;

use self::activity::Activity;
use self::lesson::Analyst;
use self::paths::Paths;
use self::trail::{Clause, Literal, Reason, Trail};
use crate::Unsettled;
use crate::find::Random;
use crate::find::budget::Budget;

const WORK_PER_STEP: usize = 12;
const CONFLICTS_PER_RESTART: u64 = 100;
/// The clauses that are kept at first. They grow with the square root of the conflicts.
const FIRST_CLAUSES: usize = 4000;
const CLAUSE_GROWTH: usize = 25;
/// Clauses with no more glue than this are never forgotten.
const LASTING_GLUE: usize = 2;

/// It is proven that there is no cycle.
struct Refuted;

/// Kept from turn to turn, with all that it has learnt.
pub(super) struct Learner<'g> {
    trail: Trail<'g>,
    analyst: Analyst,
    paths: Paths,
    activity: Activity,
    /// Whether each edge was taken when it was last decided, which is the guess for it.
    phases: Vec<bool>,
    conflicts: u64,
    restarts: u64,
    next_restart: u64,
    most_clauses: usize,
}

impl<'g> Learner<'g> {
    /// Every vertex must have a choice of edges, and at most one that is required.
    pub(super) fn new(graph: &'g Graph, random: &mut Random) -> Learner<'g> {
        let edges = graph.edges();
        let mut trail = Trail::new(graph);
        for edge in (0..edges.len()).filter(|&edge| edges[edge].required) {
            trail.assign(Literal::new(edge, true), Reason::Guess);
        }
        Learner {
            trail,
            paths: Paths::new(graph.vertex_count()),
            analyst: Analyst::new(edges.len()),
            activity: Activity::new(edges.iter().map(|_| random.random::<f64>() * 1e-3).collect()),
            phases: vec![true; edges.len()],
            conflicts: 0,
            restarts: 0,
            next_restart: 0,
            most_clauses: FIRST_CLAUSES,
        }
    }

    /// The edges of a cycle; `None` proves that there is none.
    pub(super) fn search(&mut self, budget: &mut Budget) -> Result<Option<Vec<usize>>, Unsettled> {
        loop {
            let steps = self.trail.work / WORK_PER_STEP;
            self.trail.work %= WORK_PER_STEP;
            budget.spend(steps)?;
            match self.step() {
                Ok(None) => {}
                Ok(cycle) => return Ok(cycle),
                Err(Refuted) => return Ok(None),
            }
        }
    }

    fn step(&mut self) -> Result<Option<Vec<usize>>, Refuted> {
        if let Err(conflict) = self.trail.propagate() {
            self.learn(conflict)?;
        } else if let Some(exits) = self.paths.short_loop(&mut self.trail) {
            self.break_loop(exits)?;
        } else if self.conflicts >= self.next_restart {
            self.restart()?;
        } else if let Some(edge) = self.most_active() {
            self.trail.guess(Literal::new(edge, self.phases[edge]));
        } else {
            let taken = self.trail.literals.iter().filter(|literal| literal.is_taken());
            return Ok(Some(taken.map(|literal| literal.edge()).collect()));
        }
        Ok(None)
    }

    fn most_active(&mut self) -> Option<usize> {
        let mut edges = std::iter::from_fn(|| self.activity.pop());
        edges.find(|&edge| {
            self.trail.work += 8;
            self.trail.is_free(edge)
        })
    }

    fn undo_to(&mut self, level: u32) {
        self.trail.undo_to(level, |literal| {
            self.phases[literal.edge()] = literal.is_taken();
            self.activity.insert(literal.edge());
        });
        self.paths.undo_to(self.trail.literals.len());
    }

    /// Learns that a cycle takes one of the edges that lead out of a short loop.
    fn break_loop(&mut self, mut exits: Vec<Literal>) -> Result<(), Refuted> {
        let level = |literal: &Literal| self.trail.levels[literal.edge()];
        exits.sort_by_key(|literal| Reverse(level(literal)));
        let [latest, _, ..] = &exits[..] else { return Err(Refuted) };
        self.undo_to(level(latest));
        let clause = Clause { literals: exits, glue: usize::MAX, used: self.conflicts };
        let conflict = self.trail.add(clause);
        self.learn(conflict)
    }

    fn learn(&mut self, conflict: Reason) -> Result<(), Refuted> {
        if self.trail.level() == 0 {
            return Err(Refuted);
        }
        self.conflicts += 1;
        let clause =
            self.analyst.lesson(&mut self.trail, conflict, self.conflicts, &mut self.activity);
        self.activity.decay();
        let (implied, second) = (clause.literals[0], clause.literals.get(1));
        self.undo_to(second.map_or(0, |literal| self.trail.levels[literal.edge()]));
        let reason = if second.is_some() { self.trail.add(clause) } else { Reason::Guess };
        self.trail.assign(implied, reason);
        Ok(())
    }

    /// Drops all guesses, at intervals that follow Luby's sequence, and at times some clauses.
    fn restart(&mut self) -> Result<(), Refuted> {
        self.undo_to(0);
        self.restarts += 1;
        self.next_restart = self.conflicts + CONFLICTS_PER_RESTART * luby(self.restarts);
        if self.trail.clauses.len() > self.most_clauses {
            let (lasting, mut others): (Vec<_>, Vec<_>) =
                self.trail.take_clauses().into_iter().partition(|c| c.glue <= LASTING_GLUE);
            others.sort_by_key(|clause| Reverse(clause.used));
            others.truncate(others.len() / 2);
            let growth = CLAUSE_GROWTH * self.conflicts.isqrt() as usize;
            self.most_clauses = lasting.len() + FIRST_CLAUSES + growth;
            lasting.into_iter().chain(others).try_for_each(|clause| self.impose(clause))?;
        }
        Ok(())
    }

    /// Puts a clause back while there is no guess, without what is settled for good.
    fn impose(&mut self, mut clause: Clause) -> Result<(), Refuted> {
        self.trail.work += clause.literals.len();
        clause.literals.retain(|&literal| !self.trail.holds(!literal));
        match clause.literals[..] {
            [] => return Err(Refuted),
            _ if clause.literals.iter().any(|&literal| self.trail.holds(literal)) => {}
            [only] => self.trail.assign(only, Reason::Guess),
            _ => drop(self.trail.add(clause)),
        }
        Ok(())
    }
}

/// 1, 1, 2, 1, 1, 2, 4, and so on, from term 1.
fn luby(term: u64) -> u64 {
    let half = 1 << term.ilog2();
    if term + 1 == 2 * half { half } else { luby(term + 1 - half) }
}

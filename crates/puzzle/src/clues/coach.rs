//! Help for somebody who has begun to fill a puzzle in.

use knights_board::{Square, Stopped, Watcher};

use super::rules::{Finding, Rule};
use super::search::{Query, search};
use super::{Contradiction, Hint, Puzzle};

/// The most useful thing to say next.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Advice {
    /// The clues themselves have no solution.
    Unsolvable(Contradiction),
    /// The first entry after which no solution was left.
    Mistake {
        /// Its place among the entries.
        entry: usize,
        /// Why none was, in a few words that go on from "7 cannot be on c3:".
        reason: String,
    },
    /// All is right so far, and this is forced.
    Next(Hint),
    /// All is right, and nothing more is forced.
    Nothing,
}

impl Puzzle {
    /// The squares of each two written numbers that follow one another, and so must be a move apart.
    pub fn neighbouring_numbers(&self) -> impl Iterator<Item = (Square, Square)> {
        self.given().filter_map(|(step, vertex)| {
            let next = self.vertices[self.shifted(step, 1)?]?;
            Some((self.moves.square(vertex), self.moves.square(next)))
        })
    }

    /// Judges a solver's entries, each a step and its square, in the order that they were written.
    pub fn advise(
        &self,
        entries: &[(usize, Square)],
        watcher: &dyn Watcher,
    ) -> Result<Advice, Stopped> {
        let found = self.solve(1, watcher);
        let Some(example) = found.examples.first() else {
            return found.contradiction.map(Advice::Unsolvable).ok_or(Stopped);
        };
        let (mut grid, mut solution) = (self.clone(), self.vertices_of(example));
        for (entry, &(step, square)) in entries.iter().enumerate() {
            let mut next = grid.clone();
            if let Err(Contradiction { reason, .. }) = next.add_clue(step, square) {
                return Ok(Advice::Mistake { entry, reason });
            }
            let vertex = next.vertices[step].expect("it was just written");
            if solution[step] != vertex {
                let Some(other) = next.first_solution(Query::up_to(1), watcher)? else {
                    grid.keep_right_entries(&entries[entry + 1..], &solution);
                    let reason = grid.objection(step, vertex, &solution, watcher)?;
                    return Ok(Advice::Mistake { entry, reason });
                };
                solution = other;
            }
            grid = next;
        }
        Ok(grid.hint(&self.tour(&solution), watcher)?.map_or(Advice::Nothing, Advice::Next))
    }

    fn first_solution(
        &self,
        query: Query<'_>,
        watcher: &dyn Watcher,
    ) -> Result<Option<Vec<usize>>, Stopped> {
        let tally = search(self, query, watcher);
        if tally.cut_short { Err(Stopped) } else { Ok(tally.solutions.into_iter().next()) }
    }

    fn keep_right_entries(&mut self, entries: &[(usize, Square)], solution: &[usize]) {
        for &(step, square) in entries {
            if let Some(&vertex) = solution.get(step)
                && self.moves.square(vertex) == square
            {
                self.write(step, vertex);
            }
        }
    }

    /// The shortest reason against a step on a vertex, where no solution has it.
    fn objection(
        &self,
        step: usize,
        vertex: usize,
        solution: &[usize],
        watcher: &dyn Watcher,
    ) -> Result<String, Stopped> {
        if let Some(reason) = self.plain_objection(step, vertex) {
            return Ok(reason);
        }
        let owner = solution.iter().position(|&at| at == vertex).expect("a tour has every square");
        let elsewhere = Query { unlike: Some((solution, owner)), ..Query::up_to(1) };
        Ok(match self.first_solution(elsewhere, watcher)? {
            None => format!(
                "{} needs {}, as you will see when more numbers are in",
                self.number(owner),
                self.name(vertex)
            ),
            Some(_) => "every way of going on from there gets stuck".to_owned(),
        })
    }

    /// A reason against a step on a vertex that takes one look at the grid, if there is one.
    pub(super) fn plain_objection(&self, step: usize, vertex: usize) -> Option<String> {
        let mut tried = self.clone();
        tried.write(step, vertex);
        let needed = |finding: Finding| {
            let (other, at) = finding.placement()?;
            let (number, name, why) = (self.number(other), self.name(at), self.reason(&finding));
            match (other == step, at == vertex) {
                (false, true) => Some(format!("{number} needs {name}, because {why}")),
                (true, false) => Some(why),
                _ => None,
            }
        };
        let by_rule = |rule| {
            self.findings(rule).find_map(needed).or_else(|| {
                let dead_end = tried.findings(rule).find(|it| it.placement().is_none())?;
                Some(format!("then {}", tried.reason(&dead_end)))
            })
        };
        tried.clash(|ends| ends.contains(&step)).or_else(|| Rule::ALL.into_iter().find_map(by_rule))
    }
}

//! Help for somebody who has begun to fill a puzzle in.

use knights_board::{Square, Stopped, Watcher};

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
        /// Why none was.
        contradiction: Contradiction,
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
        let solve = |puzzle: &Puzzle| {
            let found = puzzle.solve(1, watcher);
            match (found.examples.into_iter().next(), found.contradiction) {
                (Some(solution), _) => Ok(Ok(solution)),
                (None, contradiction) => contradiction.map(Err).ok_or(Stopped),
            }
        };
        let mut solution = match solve(self)? {
            Ok(solution) => solution,
            Err(contradiction) => return Ok(Advice::Unsolvable(contradiction)),
        };
        let mut grid = self.clone();
        for (entry, &(step, square)) in entries.iter().enumerate() {
            let outcome = match grid.add_clue(step, square) {
                Ok(()) if solution.squares()[step] == square => continue,
                Ok(()) => solve(&grid)?,
                Err(contradiction) => Err(contradiction),
            };
            match outcome {
                Ok(other) => solution = other,
                Err(contradiction) => return Ok(Advice::Mistake { entry, contradiction }),
            }
        }
        Ok(grid.hint(&solution, watcher)?.map_or(Advice::Nothing, Advice::Next))
    }
}

//! Clue puzzles.

use anyhow::{Context, Result, anyhow, bail};
use knights_board::{Piece, Square, Unwatched};
use knights_puzzle::clues::{Advice, Difficulty, Puzzle, Recipe, Rule};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::board::{BoardSpec, layout};

#[derive(Deserialize)]
pub(crate) struct RecipeSpec {
    board: BoardSpec,
    level: String,
    seed: u64,
}

/// Numbers, from 1, and their squares.
type Written = Vec<(usize, String)>;

#[derive(Deserialize)]
pub(crate) struct GridSpec {
    board: BoardSpec,
    clues: Written,
    entries: Written,
}

pub(crate) fn level(name: &str) -> Result<Difficulty> {
    let found = Difficulty::ALL.into_iter().find(|level| level.name() == name);
    found.with_context(|| format!("{name:?} is no level"))
}

impl RecipeSpec {
    pub(crate) fn make(&self) -> Result<Value> {
        let recipe = Recipe { question: self.board.question()?, difficulty: level(&self.level)? };
        Ok(json!(written(&recipe.make(self.seed, &Unwatched)?.puzzle, |_| true)))
    }
}

impl GridSpec {
    /// The clues alone.
    pub(crate) fn puzzle(&self) -> Result<Puzzle> {
        let blank = Puzzle::blank(&self.board.resolve()?, &Piece::knight(), self.board.closed)?;
        with(blank, &self.clues)
    }

    pub(crate) fn state(&self) -> Result<Value> {
        let puzzle = self.puzzle()?;
        let grid = with(puzzle.clone(), &self.entries)?;
        let board = grid.board();
        let link = |(from, to): (Square, Square)| {
            let legal = board.is_move(grid.piece(), from, to);
            json!({ "from": board.name(from), "to": board.name(to), "legal": legal })
        };
        let is_full = grid.clue_count() == board.square_count();
        Ok(json!({
            "layout": layout(board),
            "level": puzzle.rating().name(),
            "clues": written(&puzzle, |_| true),
            "entries": written(&grid, |square| puzzle.number_on(square).is_none()),
            "links": Vec::from_iter(grid.neighbouring_numbers().map(link)),
            "solved": is_full && grid.solve(1, &Unwatched).count == 1,
        }))
    }

    pub(crate) fn advice(&self) -> Result<Value> {
        let puzzle = self.puzzle()?;
        let entries = steps(&puzzle, &self.entries)?;
        Ok(match puzzle.advise(&entries, &Unwatched)? {
            Advice::Unsolvable(proof) => bail!("these clues have no answer: {}", proof.reason),
            Advice::Mistake { entry, contradiction } => json!({
                "kind": "mistake",
                "number": puzzle.number(entries[entry].0),
                "square": puzzle.board().name(entries[entry].1),
                "forced": contradiction.forced,
                "reason": contradiction.reason,
            }),
            Advice::Next(hint) => json!({
                "kind": "next",
                "number": hint.number,
                "square": puzzle.board().name(hint.square),
                "rule": hint.rule.map(Rule::name),
                "reason": hint.reason,
            }),
            Advice::Nothing => json!({ "kind": "nothing" }),
        })
    }
}

fn steps(puzzle: &Puzzle, written: &Written) -> Result<Vec<(usize, Square)>> {
    let step = |(number, name): &(usize, String)| {
        let step = number.checked_sub(1).context("the numbers start at 1")?;
        Ok((step, puzzle.board().parse_square(name)?))
    };
    written.iter().map(step).collect()
}

fn with(mut puzzle: Puzzle, written: &Written) -> Result<Puzzle> {
    for (step, square) in steps(&puzzle, written)? {
        puzzle.add_clue(step, square).map_err(|clash| anyhow!(clash.reason))?;
    }
    Ok(puzzle)
}

fn written(puzzle: &Puzzle, keep: impl Fn(Square) -> bool) -> Written {
    let board = puzzle.board();
    let numbered = |square| Some((puzzle.number_on(square)?, board.name(square)));
    board.squares().filter(|&square| keep(square)).filter_map(numbered).collect()
}

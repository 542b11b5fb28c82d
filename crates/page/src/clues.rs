//! Clue puzzles.

use anyhow::{Context, Result, anyhow, bail};
use knights_board::{Piece, Square, Unwatched, Watcher};
use knights_draw::Picture;
use knights_puzzle::clues::{Advice, Contradiction, Difficulty, Puzzle, Recipe, Rule};
use knights_tour::Tour;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::board::{BoardSpec, layout};
use crate::limit::Patience;

/// How long the clues of a link are searched for their answers.
const CHECK_SECONDS: f64 = 20.0;
/// The most forced numbers that a child is asked to follow.
const SHORT_CHAIN: usize = 1;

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
    pub(crate) fn make(&self, watcher: &dyn Watcher) -> Result<Value> {
        let recipe = Recipe { question: self.board.question()?, difficulty: level(&self.level)? };
        Ok(json!(written(&recipe.make(self.seed, watcher)?.puzzle)))
    }
}

impl GridSpec {
    /// The clues alone.
    fn puzzle(&self) -> Result<Puzzle> {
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
        // In the order that they were written, which Undo and the hints go by.
        let entries = steps(&puzzle, &self.entries)?.into_iter();
        let entries = entries.map(|(step, square)| (puzzle.number(step), board.name(square)));
        Ok(json!({
            "layout": layout(board),
            "level": puzzle.rating().name(),
            "clues": written(&puzzle),
            "entries": Vec::from_iter(entries),
            "links": Vec::from_iter(grid.neighbouring_numbers().map(link)),
            "solved": whole_tour(&grid).is_some(),
        }))
    }

    /// How many answers the clues have.
    pub(crate) fn answers(&self) -> Result<Value> {
        let found = self.puzzle()?.solve(1, &Patience::new(CHECK_SECONDS));
        Ok(match &found.contradiction {
            Some(proof) => json!({ "verdict": "none", "reason": in_short(proof) }),
            None if found.capped => json!({ "verdict": "many" }),
            None if found.is_unique() => json!({ "verdict": "one" }),
            None => json!({ "verdict": "unknown" }),
        })
    }

    pub(crate) fn picture(&self, title: Option<&str>, watcher: &dyn Watcher) -> Result<Picture> {
        let puzzle = self.puzzle()?;
        if self.entries.is_empty() {
            return Ok(puzzle.picture(title, puzzle.solve(1, watcher).is_unique(), None));
        }
        let filled = with(puzzle.clone(), &self.entries)?;
        let tour = whole_tour(&filled);
        let own = if tour.is_some() { "A solved puzzle" } else { "A puzzle so far" };
        Ok(puzzle.picture_of_work(title.unwrap_or(own), &filled, tour.as_ref()))
    }

    pub(crate) fn advice(&self) -> Result<Value> {
        let puzzle = self.puzzle()?;
        let entries = steps(&puzzle, &self.entries)?;
        Ok(match puzzle.advise(&entries, &Unwatched)? {
            Advice::Unsolvable(proof) => bail!("these clues have no answer: {}", in_short(&proof)),
            Advice::Mistake { entry, reason } => json!({
                "kind": "mistake",
                "number": puzzle.number(entries[entry].0),
                "square": puzzle.board().name(entries[entry].1),
                "reason": reason,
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

/// The tour that a grid shows, if it is full and right.
fn whole_tour(grid: &Puzzle) -> Option<Tour> {
    let is_full = grid.clue_count() == grid.board().square_count();
    is_full.then(|| grid.solve(1, &Unwatched).examples.pop())?
}

fn in_short(Contradiction { forced, reason }: &Contradiction) -> String {
    match forced.len() {
        ..=SHORT_CHAIN => [forced, std::slice::from_ref(reason)].concat().join("; then "),
        many => format!("they force {many} more numbers, and then {reason}"),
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

fn written(puzzle: &Puzzle) -> Written {
    let board = puzzle.board();
    let numbered = |square| Some((puzzle.number_on(square)?, board.name(square)));
    board.squares().filter_map(numbered).collect()
}

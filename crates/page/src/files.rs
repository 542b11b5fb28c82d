//! Worksheets and pictures to save.

use std::collections::HashMap;

use anyhow::{Context, Result, ensure};
use knights_board::Watcher;
use knights_census::BigUint;
use knights_draw::{Format, Paper, Picture, check_text};
use knights_puzzle::clues::Difficulty;
use knights_puzzle::print::{Handout, Style, check_fit};
use knights_puzzle::swap::Metric;
use knights_puzzle::worksheet::Worksheet;
use serde::Deserialize;
use serde_json::json;

use crate::Answer;
use crate::board::BoardSpec;
use crate::clues::{GridSpec, level};
use crate::swap::{SwapSpec, solve};
use crate::tours::GameSpec;

const MAX_BOARDS: usize = 60;

#[derive(Deserialize)]
pub(crate) struct FileSpec {
    format: String,
    /// Empty for the file's own.
    title: String,
    content: Content,
    /// Whether to leave out all pages but the first.
    #[serde(default)]
    preview: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum Content {
    Tour(GameSpec),
    Puzzle(GridSpec),
    HeatMap { board: BoardSpec, counts: HashMap<String, String> },
    Worksheet(SheetSpec),
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct SheetSpec {
    activity: Activity,
    us_letter: bool,
    chequered: bool,
    key: bool,
    seed: u64,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum Activity {
    Ladder,
    Puzzles { board: BoardSpec, levels: Vec<String>, count: usize },
    Blank { board: BoardSpec, count: usize },
    Swap(SwapSpec),
}

impl FileSpec {
    pub(crate) fn make(&self, watcher: &dyn Watcher) -> Result<Answer> {
        let format = Format::from_ending(&self.format).context("that is no kind of picture")?;
        let title = self.title.split_whitespace().collect::<Vec<_>>().join(" ");
        if format != Format::Svg {
            check_text(&title)?;
        }
        let title = Some(title.as_str()).filter(|title| !title.is_empty());
        let mut notes = Vec::new();
        let mut picture = match &self.content {
            Content::Tour(game) => Picture::tour(game.resolve()?.tour(), title)?,
            Content::Puzzle(grid) => {
                let puzzle = grid.puzzle()?;
                puzzle.picture(title, puzzle.solve(1, watcher).is_unique(), None)
            }
            Content::HeatMap { board, counts } => {
                let board = board.resolve()?;
                let mut by_square = HashMap::<_, BigUint>::new();
                for square in board.squares() {
                    let count = counts.get(&board.name(square)).context("a count is missing")?;
                    by_square.insert(square, count.replace(',', "").parse()?);
                }
                let count = |square| by_square[&square].clone();
                Picture::heat_map(&board, title.unwrap_or_default(), count)?
            }
            Content::Worksheet(sheet) => {
                let handout = sheet.handout(title, watcher)?;
                notes.clone_from(&handout.notes);
                if sheet.key { handout.with_key(format) } else { handout.exercises }
            }
        };
        let json = json!({ "pages": picture.pages.len(), "notes": notes });
        if self.preview {
            picture.pages.truncate(1);
        }
        Ok(Answer { json, file: picture.render(format)? })
    }
}

impl SheetSpec {
    fn handout(&self, title: Option<&str>, watcher: &dyn Watcher) -> Result<Handout> {
        let style = Style {
            title: title.map(str::to_owned),
            paper: if self.us_letter { Paper::Letter } else { Paper::A4 },
            chequered: self.chequered,
            shows_seed: false,
            ..Style::default()
        };
        let fitting = |board: &BoardSpec, count| {
            ensure!((1..=MAX_BOARDS).contains(count), "ask for 1 to {MAX_BOARDS} boards");
            let question = board.question()?;
            check_fit(&question.board, &style)?;
            Ok(question)
        };
        let sheet = match &self.activity {
            Activity::Ladder => Worksheet::ladder(self.seed, watcher)?,
            Activity::Puzzles { board, levels, count } => {
                let levels: Vec<Difficulty> =
                    levels.iter().map(|name| level(name)).collect::<Result<_>>()?;
                Worksheet::puzzles(&fitting(board, count)?, &levels, *count, self.seed, watcher)?
            }
            Activity::Blank { board, count } => {
                Worksheet::blank_boards(&fitting(board, count)?, *count, self.seed, watcher)?
            }
            Activity::Swap(swap) => {
                let swap = swap.resolve()?;
                return Ok(swap.handout(Metric::Moves, &solve(&swap, watcher)?, &style)?);
            }
        };
        Ok(sheet.handout(&style)?)
    }
}

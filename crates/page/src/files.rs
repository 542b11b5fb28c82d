//! Worksheets and pictures to save.

use std::collections::HashMap;

use anyhow::{Context, Result, bail, ensure};
use knights_board::Watcher;
use knights_census::BigUint;
use knights_draw::{Diagram, DrawError, Format, Paper, Picture, check_text};
use knights_puzzle::clues::Difficulty;
use knights_puzzle::print::{Handout, Style, check_fit};
use knights_puzzle::swap::Metric;
use knights_puzzle::worksheet::Worksheet;
use knights_tour::Tour;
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
    Tour { game: GameSpec, shown: Shown },
    Puzzle(GridSpec),
    HeatMap { board: BoardSpec, counts: HashMap<String, String> },
    Worksheet(SheetSpec),
}

/// The parts of a tour that the player has left turned on.
#[derive(Deserialize)]
struct Shown {
    numbers: bool,
    path: bool,
    colours: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum Pages {
    Exercises,
    Key,
    Both,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct SheetSpec {
    activity: Activity,
    us_letter: bool,
    chequered: bool,
    pages: Pages,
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
        if let Some(fault) = title_fault(&title).filter(|_| format != Format::Svg) {
            bail!(fault);
        }
        let title = Some(title.as_str()).filter(|title| !title.is_empty());
        let mut notes = Vec::new();
        let mut picture = match &self.content {
            Content::Tour { game, shown } => shown.picture(game.resolve()?.tour(), title)?,
            Content::Puzzle(grid) => grid.picture(title, watcher)?,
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
                match sheet.pages {
                    Pages::Exercises => handout.exercises,
                    Pages::Key => handout.key,
                    Pages::Both => handout.with_key(format),
                }
            }
        };
        let json = json!({ "pages": picture.pages.len(), "notes": notes });
        if self.preview {
            picture.pages.truncate(1);
        }
        Ok(Answer { json, file: picture.render(format)? })
    }
}

/// Why a title cannot be printed, if it cannot.
pub(crate) fn title_fault(title: &str) -> Option<String> {
    let Err(DrawError::MissingCharacter { character, .. }) = check_text(title) else { return None };
    Some(format!(
        "I cannot print “{character}” in a PDF or a picture. Please keep to Latin, Greek or \
         Cyrillic letters in the title"
    ))
}

impl Shown {
    fn picture(&self, tour: &Tour, title: Option<&str>) -> Result<Picture> {
        let whole = Picture::tour(tour, title)?;
        let diagram = Diagram::new(tour.board()).tour(tour);
        let diagram = match self {
            Shown { numbers: true, path: true, colours: true } => return Ok(whole),
            Shown { numbers: false, .. } => diagram.path_only(),
            Shown { path: false, .. } => diagram.path(&[], false),
            _ => diagram,
        };
        Ok(Picture { pages: vec![diagram.chequered(self.colours).page(&whole.title, "")], ..whole })
    }
}

impl SheetSpec {
    fn handout(&self, title: Option<&str>, watcher: &dyn Watcher) -> Result<Handout> {
        let style = Style {
            title: title.map(str::to_owned),
            paper: if self.us_letter { Paper::Letter } else { Paper::A4 },
            chequered: self.chequered,
            ..Style::default()
        };
        let fitting = |board: &BoardSpec, count| {
            ensure!((1..=MAX_BOARDS).contains(count), "ask for 1 to {MAX_BOARDS} boards");
            let question = board.question()?;
            check_fit(question.board(), &style)?;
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

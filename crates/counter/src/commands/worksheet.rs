//! `knights worksheet`

use std::io::{self, IsTerminal};
use std::path::Path;

use clap::{Args, ValueEnum};
use knights_draw::{Paper, check_text, pdf};
use knights_puzzle::clues::Puzzle;
use knights_puzzle::worksheet::{Worksheet, check_fit};
use knights_report::puzzles::WorksheetReport;

use crate::args::puzzles::{RecipeArgs, TimeLimit, seed};
use crate::args::{Format, General};
use crate::failure::{Ending, Failure, Outcome};
use crate::io::output;

const MAX_PUZZLES: i64 = 200;
const MAX_TITLE_CHARACTERS: usize = 200;

#[derive(Clone, Copy, Debug, ValueEnum)]
enum PaperName {
    A4,
    Letter,
}

#[derive(Args, Debug)]
pub(crate) struct Arguments {
    #[command(flatten)]
    recipe: RecipeArgs,
    /// The heading of the first page
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    title: Option<String>,
    /// How many puzzles or blank boards
    #[arg(long, short = 'n', visible_alias = "puzzles", value_name = "N", default_value_t = 6)]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=MAX_PUZZLES))]
    count: u16,
    /// Blank boards in place of clue puzzles
    #[arg(long, conflicts_with = "difficulty")]
    blank: bool,
    /// The practice course: seven tasks, from 3x4 to a closed tour of 8x8
    #[arg(long, conflicts_with_all = [
        "size", "board", "board_file", "piece", "wrap", "closed", "open", "from", "to",
        "difficulty", "count", "blank",
    ])]
    ladder: bool,
    /// The size of the pages
    #[arg(long, value_enum, default_value = "a4", ignore_case = true)]
    paper: PaperName,
    #[command(flatten)]
    limit: TimeLimit,
    /// The form of the report on what was written
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub(crate) fn run(arguments: &Arguments, general: &General) -> Outcome {
    let path = destination(general)?;
    let paper = match arguments.paper {
        PaperName::A4 => Paper::A4,
        PaperName::Letter => Paper::Letter,
    };
    let recipe = arguments.recipe.resolve()?;
    let question = &recipe.question;
    let title = match &arguments.title {
        Some(title) => checked_title(title)?,
        None if arguments.ladder => "Knight's tours, step by step".to_owned(),
        None if question.piece.is_knight() => "Knight's tour puzzles".to_owned(),
        None => "Tour puzzles".to_owned(),
    };
    Puzzle::blank(&question.board, &question.piece, question.is_closed())?;
    check_fit(&question.board, paper).map_err(|error| Failure::BadInput(error.to_string()))?;
    let (watcher, seed) = (arguments.limit.watcher(general), seed(general));
    let (noun, worksheet) = if arguments.ladder {
        ("task", Worksheet::ladder(seed, &watcher)?)
    } else if arguments.blank {
        ("blank board", Worksheet::blank_boards(&recipe, arguments.count.into(), seed, &watcher)?)
    } else {
        ("puzzle", Worksheet::puzzles(&recipe, arguments.count.into(), seed, &watcher)?)
    };
    let pages = worksheet.pages(&title, paper);
    output::write(Some(path), pdf(&pages, &title)?)?;
    if path != Path::new("-") {
        let file = path.display().to_string();
        let report = WorksheetReport::new(&worksheet, noun, file, pages.len(), seed);
        output::show(None, arguments.format, &report)?;
    }
    Ok(Ending::Answer)
}

fn destination(general: &General) -> Result<&Path, Failure> {
    let is_pdf = |path: &Path| path.extension().is_some_and(|end| end.eq_ignore_ascii_case("pdf"));
    let is_pipe = |path: &Path| path == Path::new("-") && !io::stdout().is_terminal();
    general.output.as_deref().filter(|path| is_pdf(path) || is_pipe(path)).ok_or_else(|| {
        Failure::BadInput("a worksheet is a PDF file; name it, as in -o puzzles.pdf".to_owned())
    })
}

/// The title on one line.
fn checked_title(title: &str) -> Result<String, Failure> {
    let title = title.split_whitespace().collect::<Vec<_>>().join(" ");
    let refuse = |problem: String| Failure::BadInput(format!("--title: {problem}"));
    if title.chars().count() > MAX_TITLE_CHARACTERS {
        return Err(refuse(format!("longer than the limit of {MAX_TITLE_CHARACTERS} characters")));
    }
    check_text(&title).map_err(|error| refuse(error.to_string()))?;
    Ok(title)
}

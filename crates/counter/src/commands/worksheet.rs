//! `knights worksheet`

use std::io::{self, IsTerminal};
use std::path::Path;

use clap::{Args, ValueEnum};
use knights_board::Watcher;
use knights_puzzle::clues::{Difficulty, Puzzle};
use knights_puzzle::print::{Style, check_fit};
use knights_puzzle::worksheet::Worksheet;
use knights_report::puzzles::WorksheetReport;

use crate::args::handout::HandoutArgs;
use crate::args::puzzles::{PuzzleArgs, TimeLimit, seed};
use crate::args::{Format, General};
use crate::failure::{Ending, Failure, Outcome};
use crate::io::output;
use crate::io::picture::{self, PictureFormat};

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Levels {
    /// Two simple rules finish them
    Easy,
    /// Four rules finish them, still without guessing
    Medium,
    /// No clue to spare; expect trial and error
    Hard,
    /// All three
    Mixed,
}

#[derive(Args, Debug)]
pub(crate) struct Arguments {
    #[command(flatten)]
    question: PuzzleArgs,
    /// The reasoning needed; several, such as easy,medium, share the puzzles
    #[arg(long, value_enum, default_value = "easy", ignore_case = true, value_delimiter = ',')]
    difficulty: Vec<Levels>,
    /// How many puzzles or blank boards [default: 6, or a pageful with --per-page or --counters]
    #[arg(long, short = 'n', visible_alias = "puzzles", value_name = "N")]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=200))]
    count: Option<u16>,
    /// Blank boards in place of clue puzzles; the board need not have a tour
    #[arg(long, conflicts_with = "difficulty")]
    blank: bool,
    /// The practice course: seven tasks, from 3x4 to a closed tour of 8x8
    #[arg(long, conflicts_with_all = [
        "size", "board", "board_file", "holes", "piece", "wrap", "closed", "open", "from", "to",
        "difficulty", "count", "blank",
    ])]
    ladder: bool,
    #[command(flatten)]
    limit: TimeLimit,
    /// The form of the report on what was written
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    handout: HandoutArgs,
    /// How many boards on each page [default: as many as leave room to write]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=20))]
    per_page: Option<u16>,
    /// Give each board a page to itself too, as large as will fit, to play on with counters
    #[arg(long, conflicts_with = "per_page")]
    counters: bool,
    /// Leave the seed off the pages
    #[arg(long)]
    no_seed: bool,
}

pub(crate) fn run(arguments: &Arguments, general: &General) -> Outcome {
    let path = destination(general)?;
    let style = Style {
        per_page: arguments.per_page.map(usize::from),
        for_counters: arguments.counters,
        shows_seed: !arguments.no_seed,
        ..arguments.handout.style(PictureFormat::Pdf)?
    };
    let question = arguments.question.resolve()?;
    Puzzle::blank(question.board(), question.piece(), question.is_closed())?;
    if !arguments.ladder {
        check_fit(question.board(), &style)?;
    }
    let pageful = arguments.per_page.or(arguments.counters.then_some(1));
    let count = arguments.count.or(pageful).map_or(6, usize::from);
    let watcher = arguments.limit.watcher(general);
    let seed = seed(general);
    let worksheet = if arguments.ladder {
        Worksheet::ladder(seed, &watcher)?
    } else if arguments.blank {
        Worksheet::blank_boards(&question, count, seed, &watcher)?
    } else {
        let levels = arguments.difficulty.iter().flat_map(|levels| match levels {
            Levels::Easy => &[Difficulty::Easy][..],
            Levels::Medium => &[Difficulty::Medium],
            Levels::Hard => &[Difficulty::Hard],
            Levels::Mixed => &Difficulty::ALL,
        });
        Worksheet::puzzles(&question, &Vec::from_iter(levels.copied()), count, seed, &watcher)?
    };
    let handout = worksheet.handout(&style)?;
    let pages = arguments.handout.write(&handout, path, PictureFormat::Pdf)?;
    handout.notes.iter().for_each(|note| watcher.warn(note));
    if path != Path::new("-") {
        let report = WorksheetReport::new(&worksheet, &handout, path.display().to_string(), pages);
        let key_file = arguments.handout.key.as_ref().map(|key| key.display().to_string());
        let report =
            if arguments.handout.keeps_key() { report } else { report.key_apart(key_file) };
        output::show(None, arguments.format, &report)?;
    }
    Ok(Ending::Answer)
}

fn destination(general: &General) -> Result<&Path, Failure> {
    let is_pdf = |path| picture::format_of(Some(path)) == Some(PictureFormat::Pdf);
    let is_pipe = |path: &Path| path == Path::new("-") && !io::stdout().is_terminal();
    general.output.as_deref().filter(|path| is_pdf(path) || is_pipe(path)).ok_or_else(|| {
        Failure::BadInput("a worksheet is a PDF file; name it, as in -o puzzles.pdf".to_owned())
    })
}

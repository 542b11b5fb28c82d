//! `knights swap`

use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::{Args, ValueEnum};
use knights_board::{Piece, Stopped, Wrap};
use knights_puzzle::print::check_fit;
use knights_puzzle::swap::{Arrangement, Metric, Swap};
use knights_report::puzzles::SwapReport;

use crate::advice::unreadable;
use crate::args::handout::HandoutArgs;
use crate::args::puzzles::LIMIT_NAMES;
use crate::args::{Format, General, WrapName, parse_memory, parse_seconds};
use crate::failure::{Failure, Outcome};
use crate::io::input::{file_label, read_text};
use crate::io::messages;
use crate::io::progress::Progress;
use crate::io::{output, picture};

const GUARINI: &str = "B.B/.../W.W";
const MAX_POSITION_BYTES: u64 = 64 << 10;
/// What the process grows by during a search, apart from the positions.
const STACKS_AND_CODE: u64 = 3 << 20;
const LEAST_ROOM: u64 = 1 << 20;

#[derive(Clone, Copy, Debug, ValueEnum)]
enum MetricName {
    /// Single moves
    Moves,
    /// Runs of moves by one knight
    Plays,
}

#[derive(Args, Debug)]
pub(crate) struct Arguments {
    /// The start, as a file or written out: rows of W, B, . (empty) and # (hole), parted by /
    #[arg(value_name = "FILE", default_value = GUARINI)]
    start: PathBuf,
    /// The position to reach, as a file or written out [default: white and black exchanged]
    #[arg(long, value_name = "FILE")]
    goal: Option<PathBuf>,
    /// What to make fewest
    #[arg(long, value_enum, default_value = "moves")]
    metric: MetricName,
    /// Untangle the move graph and show why nothing shorter exists
    #[arg(long)]
    explain: bool,
    /// How the pieces move: a name such as camel, a leaper 1,4 or a compound 1,2+0,1
    #[arg(long, value_name = "PIECE", default_value = "knight")]
    piece: String,
    /// Let the first and last columns touch (cylinder), or the rows too (torus)
    #[arg(long)]
    wrap: Option<WrapName>,
    /// The most memory for the search, such as 1GiB [default: most of what is free]
    #[arg(long, value_name = "SIZE", value_parser = parse_memory)]
    memory: Option<u64>,
    /// Give up after this long
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds)]
    time_limit: Option<Duration>,
    /// The form of the output
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    handout: HandoutArgs,
}

pub(crate) fn run(arguments: &Arguments, general: &General) -> Outcome {
    let (picture, path) = picture::or_text(general.output.as_deref());
    let style = picture.map(|(_, format)| arguments.handout.style(format)).transpose()?;
    if let Some(option) = arguments.handout.first_given().filter(|_| picture.is_none()) {
        return Err(picture::needed_for(option));
    }
    let piece: Piece = arguments.piece.parse()?;
    let wrap = arguments.wrap.map_or(Wrap::None, Wrap::from);
    if arguments.start == Path::new("-") && arguments.goal.as_ref() == Some(&arguments.start) {
        let message = "the start and --goal cannot both come from standard input";
        return Err(Failure::BadInput(message.to_owned()));
    }
    let start = read_position(&arguments.start)?.with_wrap(wrap);
    let goal = match &arguments.goal {
        Some(goal) => read_position(goal)?.with_wrap(wrap),
        None => start.exchanged(),
    };
    let swap =
        Swap::new(&start, &goal, &piece).map_err(|error| Failure::BadInput(error.to_string()))?;
    let metric = match arguments.metric {
        MetricName::Moves => Metric::Moves,
        MetricName::Plays => Metric::Plays,
    };
    let memory = arguments.memory.unwrap_or_else(knights_census::default_memory);
    let limit = arguments.time_limit.unwrap_or(Duration::MAX);
    style.iter().try_for_each(|style| check_fit(start.board(), style))?;
    let watcher = Progress::new(general.quiet).with_time_limit(limit).catching_signals();
    // The budget is the whole process's, but a small puzzle is solved whatever is left of it.
    let held = knights_census::resident_memory().unwrap_or(0) + STACKS_AND_CODE;
    let room = memory.saturating_sub(held).max(memory.min(LEAST_ROOM));
    let result = swap.solve(metric, room, &watcher);
    if result.is_err() && watcher.interrupted() {
        return Err(Stopped.into());
    }
    if let (Some((file, format)), Some(style), Ok(verdict)) = (picture, &style, &result) {
        arguments.handout.write(&swap.handout(metric, verdict, style)?, file, format)?;
    }
    let report = SwapReport::new(&swap, metric, &result, memory, LIMIT_NAMES);
    let report = if arguments.explain { report.explained() } else { report };
    output::show(path, arguments.format, &report)?;
    Ok(report.verdict.into())
}

/// Reads a file, or the argument itself where that names no file and looks like a position.
fn read_position(source: &Path) -> Result<Arrangement, Failure> {
    let written = source.to_str().filter(|text| {
        let symbols = text.chars().filter(|symbol| "WwBb.#/".contains(*symbol)).count();
        let is_fen = text.split(' ').next().and_then(knights_board::text::forsyth_rows).is_some();
        (is_fen || 2 * symbols > text.chars().filter(|symbol| !symbol.is_whitespace()).count())
            && !source.is_file()
            && !text.starts_with('/')
    });
    let (label, text) = match written {
        Some(text) => (format!("{text:?} is no file; read as a position"), text.to_owned()),
        None => (file_label(source), read_text(source, MAX_POSITION_BYTES)?),
    };
    let (position, notes) = Arrangement::read(&text).map_err(|error| unreadable(&label, &error))?;
    messages::notes(&label, &notes);
    Ok(position)
}

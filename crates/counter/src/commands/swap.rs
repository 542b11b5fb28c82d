//! `knights swap`

use std::path::{Path, PathBuf};
use std::time::Duration;

use bytesize::ByteSize;
use clap::{Args, ValueEnum};
use knights_board::{Board, Piece, Square, Wrap};
use knights_puzzle::swap::{Arrangement, Metric, Side, Solution, Swap, Unsettled, Verdict};
use serde_json::{Value, json};

use crate::args::{Format, General, WrapName, parse_memory, parse_seconds};
use crate::failure::{Ending, Failure, Outcome};
use crate::io::input::{file_label, read_text};
use crate::io::output::{self, board_json, describe_board, grouped, plural, text_grid};
use crate::io::progress::Progress;

const GUARINI: &str = "B.B/.../W.W";
const MAX_POSITION_BYTES: u64 = 64 << 10;
/// Larger positions are not shown after each step.
const MAX_SHOWN_CELLS: usize = 49;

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
}

pub(crate) fn run(arguments: &Arguments, general: &General) -> Outcome {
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
    let result = swap.solve(metric, memory, &Progress::new(general.quiet).with_time_limit(limit));

    let (verdict, ending, reason, solution) = match &result {
        Ok(Verdict::Found(solution)) => {
            ("found", Ending::Answer, summary(solution, metric), Some(solution))
        }
        Ok(Verdict::Impossible(reason)) => ("impossible", Ending::ProvenNo, reason.clone(), None),
        Err(unsettled) => ("unknown", Ending::Unsettled, advice(unsettled, metric, memory), None),
    };
    let explanation = arguments.explain.then(|| {
        let proof = solution.map(|found| format!("\n{}", swap.why_shortest(found)));
        format!("The move graph, untangled.\n{}{}", swap.untangled(), proof.unwrap_or_default())
    });
    let (board, path) = (start.board(), general.output.as_deref());
    match arguments.format {
        Format::Text => {
            let mut text = format!("{}; {piece}; swap\n\n", describe_board(board));
            text += &side_by_side(&start, &goal);
            text += &match solution {
                Some(solution) => format!("\n{reason}:\n{}", steps(&start, solution)),
                None if ending == Ending::ProvenNo => format!("\nImpossible: {reason}.\n"),
                None => format!("\nUnknown: {reason}.\n"),
            };
            text.extend(explanation.map(|explanation| format!("\n{explanation}")));
            output::write(path, text)?;
        }
        Format::Json => {
            let mut json = board_json(board, &piece);
            json["start"] = start.rows().into();
            json["goal"] = goal.rows().into();
            json["metric"] = format!("{}s", metric.unit()).into();
            json["verdict"] = verdict.into();
            json["reason"] = reason.into();
            json["length"] = json!(solution.map(Solution::length));
            json["moves"] = json!(solution.map(|found| {
                found.moves().map(|(from, to)| route(board, &[from, to])).collect::<Value>()
            }));
            if metric == Metric::Plays {
                json["plays"] = json!(solution.map(|found| {
                    found.steps().iter().map(|squares| route(board, squares)).collect::<Value>()
                }));
            }
            if let Some(explanation) = explanation {
                json["explanation"] = explanation.into();
            }
            output::write_json(path, &json)?;
        }
    }
    Ok(ending)
}

/// Reads a file, or the argument itself where that names no file and looks like a position.
fn read_position(source: &Path) -> Result<Arrangement, Failure> {
    let written = source.to_str().filter(|text| {
        let symbols = text.chars().filter(|symbol| "WwBb.#/".contains(*symbol)).count();
        2 * symbols > text.chars().filter(|symbol| !symbol.is_whitespace()).count()
            && !source.is_file()
            && !text.starts_with('/')
    });
    let (label, text) = match written {
        Some(text) => (format!("{text:?} is no file; read as a position"), text.to_owned()),
        None => (file_label(source), read_text(source, MAX_POSITION_BYTES)?),
    };
    Arrangement::parse(&text).map_err(|error| Failure::BadInput(format!("{label}: {error}")))
}

fn summary(solution: &Solution, metric: Metric) -> String {
    let length = plural(solution.length() as u64, metric.unit());
    match metric {
        Metric::Moves => format!("{length}, the fewest possible"),
        Metric::Plays => {
            let moves = plural(solution.moves().count() as u64, "move");
            format!("{length}, the fewest possible ({moves} in all)")
        }
    }
}

fn advice(unsettled: &Unsettled, metric: Metric, memory: u64) -> String {
    let (limit, option) = if unsettled.out_of_memory {
        (format!("the memory budget of {}", ByteSize(memory)), "--memory")
    } else {
        ("the time limit".to_owned(), "--time-limit")
    };
    format!(
        "the search reached {limit} after {} positions, and any solution takes at least {}; \
         raise {option}, or use fewer pieces or squares",
        grouped(unsettled.positions),
        plural(unsettled.at_least as u64, metric.unit())
    )
}

fn route(board: &Board, squares: &[Square]) -> String {
    squares.iter().map(|&square| board.name(square)).collect::<Vec<_>>().join("-")
}

fn side_by_side(start: &Arrangement, goal: &Arrangement) -> String {
    let [left, right] = [("Start", start), ("Goal", goal)].map(|(heading, position)| {
        let symbol = |square| Side::symbol(position.knight(square)).to_string();
        format!("{heading}\n{}", text_grid(position.board(), symbol))
    });
    let width = left.lines().map(str::len).max().unwrap_or(0) + 6;
    left.lines().zip(right.lines()).map(|(left, right)| format!("{left:width$}{right}\n")).collect()
}

/// A line a step, with the position that it leaves.
fn steps(start: &Arrangement, solution: &Solution) -> String {
    let board = start.board();
    let width = solution.steps().iter().map(|step| route(board, step).len()).max().unwrap_or(0);
    let (mut position, mut text) = (start.clone(), String::new());
    for (number, squares) in (1..).zip(solution.steps()) {
        let side = Side::symbol(position.knight(squares[0]));
        position.play(squares[0], squares[squares.len() - 1]);
        let shown = (board.cell_count() <= MAX_SHOWN_CELLS).then(|| position.rows().join("/"));
        let (route, shown) = (route(board, squares), shown.unwrap_or_default());
        text += format!("{number:3}. {side} {route:width$}   {shown}").trim_end();
        text.push('\n');
    }
    text
}

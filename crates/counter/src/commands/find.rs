//! `knights find`

mod rule;

use std::io::{self, Write};
use std::path::Path;

use clap::{Args, ValueEnum};
use knights_board::{Board, Position};
use knights_tour::{Tour, Verdict};

use self::rule::Walk;
use crate::args::General;
use crate::args::request::{RequestArgs, Wanted, ending, sentence};
use crate::failure::{Failure, Outcome};
use crate::io::{output, picture};

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
enum Method {
    /// Construction or search, whichever suits the board
    Auto,
    /// Warnsdorff's rule alone, which may get stuck
    Warnsdorff,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
enum Format {
    /// A numbered grid
    #[default]
    Text,
    /// One object
    Json,
    /// One line: a1 b3 c1 ...
    Moves,
}

#[derive(Args, Debug)]
pub(crate) struct Arguments {
    #[command(flatten)]
    request: RequestArgs,
    /// How to look for the tour [default: auto]
    #[arg(long)]
    method: Option<Method>,
    /// Show the candidates and their exits at each step; implies --method warnsdorff
    #[arg(long)]
    explain: bool,
    /// The form of the output; -o with a .svg, .png or .pdf file draws the tour
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

/// What there is to show.
struct Finding {
    verdict: Verdict,
    walk: Option<Walk>,
}

pub(crate) fn run(arguments: &Arguments, general: &General) -> Outcome {
    let wanted = arguments.request.resolve()?;
    let path = general.output.as_deref();
    let picture = path.zip(picture::format_of(path));
    refuse_conflicts(arguments, &wanted, picture.is_some())?;
    if picture.is_some() {
        picture::check_size(&wanted.question.board)?;
    }
    let finding = if arguments.explain || arguments.method == Some(Method::Warnsdorff) {
        let walk = Walk::new(&wanted, general.seed)?;
        Finding { verdict: walk.verdict(&wanted, general), walk: Some(walk) }
    } else {
        let request = wanted.request(general.seed);
        Finding {
            verdict: wanted.within_limit(general, |watcher| request.find(watcher)),
            walk: None,
        }
    };
    let to_file = path.is_some_and(|path| path != Path::new("-"));
    match (&finding.verdict, picture, arguments.format) {
        (Verdict::Found { tour, .. }, Some((path, format)), _) => {
            picture::write_tour(path, format, tour, None)?;
        }
        (Verdict::Found { .. }, ..) | (_, None, Format::Json) => {
            write(arguments, &wanted, &finding, path)?;
        }
        (_, None, Format::Text) if !to_file || arguments.explain => {
            write(arguments, &wanted, &finding, path)?;
        }
        // A script expects a tour there, and a file may hold an earlier one.
        (Verdict::Impossible { reason }, ..) => {
            return Err(Failure::ProvenNo(format!("there is no such tour: {reason}")));
        }
        (Verdict::Unknown { reason }, ..) => return Err(Failure::Unsettled(reason.clone())),
    }
    Ok(ending(&finding.verdict))
}

fn refuse_conflicts(arguments: &Arguments, wanted: &Wanted, draws: bool) -> Result<(), Failure> {
    let by_rule = arguments.explain || arguments.method == Some(Method::Warnsdorff);
    let problem = if arguments.explain && arguments.method == Some(Method::Auto) {
        "--explain shows the steps of --method warnsdorff only"
    } else if by_rule && wanted.has_demands() {
        "Warnsdorff's rule leaves no room for --via, --require, --forbid, --symmetry or --magic"
    } else if arguments.explain && (draws || arguments.format == Format::Moves) {
        "--explain needs text or JSON output"
    } else if draws && arguments.format != Format::Text {
        "-o names a picture, which has no --format"
    } else {
        return Ok(());
    };
    Err(Failure::BadInput(problem.to_owned()))
}

/// Streams the result: the text of a large tour is several times the size of the tour.
fn write(
    arguments: &Arguments,
    wanted: &Wanted,
    finding: &Finding,
    path: Option<&Path>,
) -> Result<(), Failure> {
    let (verdict, board) = (&finding.verdict, &wanted.question.board);
    let tour = match verdict {
        Verdict::Found { tour, .. } => Some(tour),
        _ => None,
    };
    let closed = wanted.is_closed() || tour.is_some_and(|tour| could_close(wanted, tour));
    let explained = finding.walk.as_ref().filter(|_| arguments.explain);
    let mut out = output::open(path)?;
    match arguments.format {
        Format::Moves => {
            for (step, &square) in tour.iter().flat_map(|tour| tour.squares()).enumerate() {
                write!(out, "{}{}", if step > 0 { " " } else { "" }, board.name(square))?;
            }
            writeln!(out)?;
        }
        Format::Text => {
            let shown = tour.or(finding.walk.as_ref().map(Walk::path));
            let drawing = if shown.is_none() { wanted.drawing() } else { String::new() };
            writeln!(out, "{drawing}{}\n{}", wanted.title(closed), sentence(verdict))?;
            shown.map_or(Ok(()), |tour| write_text_grid(&mut out, tour))?;
            explained.map_or(Ok(()), |walk| walk.write_text(&mut out))?;
        }
        Format::Json => {
            let fields = wanted.json(verdict, closed).to_string();
            write!(out, "{},\"grid\":", fields.trim_end_matches('}'))?;
            match tour {
                Some(tour) => write_json_grid(&mut out, board, &tour.steps())?,
                None => write!(out, "null")?,
            }
            if let Some(walk) = explained {
                write!(out, ",\"steps\":")?;
                write_json_list(&mut out, walk.json_steps(), |out, step| write!(out, "{step}"))?;
            }
            writeln!(out, "}}")?;
        }
    }
    Ok(out.flush()?)
}

fn could_close(wanted: &Wanted, tour: &Tour) -> bool {
    let &[first, _, .., last] = tour.squares() else { return false };
    let forbidden = &wanted.question.forbidden;
    tour.board().is_move(tour.piece(), last, first)
        && !forbidden.iter().any(|ends| ends.contains(&first) && ends.contains(&last))
}

fn write_text_grid(out: &mut impl Write, tour: &Tour) -> io::Result<()> {
    let (steps, width) = (tour.steps(), tour.squares().len().to_string().len());
    let grid = knights_report::Grid::new(tour.board(), |square| -> &dyn std::fmt::Display {
        match &steps[square.index()] {
            0 => &'.',
            step => step,
        }
    });
    write!(out, "{}", grid.with_width(width))
}

fn write_json_grid<W: Write>(out: &mut W, board: &Board, steps: &[u32]) -> io::Result<()> {
    let write_layer = |out: &mut W, layer| {
        write_json_list(out, 0..board.rows(), |out, row| {
            write_json_list(out, 0..board.columns(), |out, column| {
                match board.square_at(Position { row, column, layer }) {
                    Some(square) => write!(out, "{}", steps[square.index()]),
                    None => write!(out, "null"),
                }
            })
        })
    };
    match board.layers() {
        1 => write_layer(out, 0),
        layers => write_json_list(out, 0..layers, write_layer),
    }
}

fn write_json_list<W: Write, T>(
    out: &mut W,
    items: impl Iterator<Item = T>,
    write_item: impl Fn(&mut W, T) -> io::Result<()>,
) -> io::Result<()> {
    out.write_all(b"[")?;
    for (place, item) in items.enumerate() {
        out.write_all(if place > 0 { b"," } else { b"" })?;
        write_item(out, item)?;
    }
    out.write_all(b"]")
}

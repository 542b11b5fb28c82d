//! `knights find`

use clap::{Args, ValueEnum};
use knights_report::tours::{Advice, Finding};
use knights_tour::{Request, Verdict, Walk};

use super::exists::{Shown, on_graphs};
use crate::args::General;
use crate::args::request::{RequestArgs, ending};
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
#[command(mut_arg("graph", |graph| graph.conflicts_with_all(["method", "explain"])))]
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

impl Arguments {
    fn is_by_rule(&self) -> bool {
        self.explain || self.method == Some(Method::Warnsdorff)
    }
}

pub(crate) fn run(arguments: &Arguments, general: &General) -> Outcome {
    let is_json = arguments.format == Format::Json;
    let format = if is_json { output::Format::Json } else { output::Format::Text };
    if let Some(graphs) = arguments.request.graph.file.read()? {
        let shown =
            if arguments.format == Format::Moves { Shown::Tour } else { Shown::VerdictAndTour };
        return on_graphs(&arguments.request, &graphs, general, shown, format);
    }
    let request = arguments.request.resolve(general.seed)?;
    let path = general.output.as_deref();
    let picture = path.zip(picture::format_of(path));
    refuse_conflicts(arguments, &request, picture.is_some())?;
    if picture.is_some() {
        picture::check_size(&request.question().board)?;
    }
    let watcher = arguments.request.watcher(general);
    let walk = arguments.is_by_rule().then(|| Walk::new(&request, &watcher));
    let result = match &walk {
        Some(Ok(walk)) => walk.try_verdict(&watcher),
        Some(Err(cause)) => Err(cause.clone()),
        None => request.try_find(&watcher),
    };
    drop(watcher);
    let advice = arguments.request.advice();
    let to_file = output::file(path).is_some();
    // A script expects a tour in a picture or a line of moves, and a file may hold an earlier one.
    let needs_tour = picture.is_some()
        || arguments.format == Format::Moves
        || (arguments.format == Format::Text && to_file && !arguments.explain);
    match (&result, picture) {
        (Ok(Verdict::Found { tour, .. }), Some((path, format))) => {
            let written = picture::write_tour(path, format, tour, None);
            output::or_text(written, &Finding::new(&request, &result, &advice))?;
        }
        (Ok(Verdict::Impossible { reason }), _) if needs_tour => {
            return Err(Failure::ProvenNo(format!("there is no such tour: {reason}")));
        }
        (Err(cause), _) if needs_tour => return Err(Failure::Unsettled(advice.explain(cause))),
        _ => {
            let mut finding = Finding::new(&request, &result, &advice);
            if let Some(Ok(walk)) = &walk {
                finding = finding.with_walk(walk, arguments.explain);
            }
            output::show(path, format, &finding.as_moves(arguments.format == Format::Moves))?;
        }
    }
    Ok(ending(&result))
}

fn refuse_conflicts(arguments: &Arguments, request: &Request, draws: bool) -> Result<(), Failure> {
    let problem = if arguments.explain && arguments.method == Some(Method::Auto) {
        "--explain shows the steps of --method warnsdorff only"
    } else if arguments.is_by_rule() && !request.is_plain() {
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

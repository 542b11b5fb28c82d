//! `knights find`

use clap::{Args, ValueEnum};
use knights_report::front::Spelling;
use knights_report::tours::Finding;
use knights_tour::{Request, Verdict, Walk};

use super::exists::{RequestArgs, ending};
use crate::args::General;
use crate::failure::{Failure, Outcome};
use crate::io::output::{self, Results};
use crate::io::picture;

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
    let (questions, path) = (arguments.request.question.read(None)?, general.output.as_deref());
    let mut results = Results::new(path, questions.graphs().is_some())?;
    let (picture, flags) = (path.zip(picture::format_of(path)), arguments.request.flags());
    let (is_json, as_moves) = (arguments.format == Format::Json, arguments.format == Format::Moves);
    // A script expects a tour in a picture or a line of moves, and a file may hold an earlier one.
    let replaces_tour = !is_json && output::file(path).is_some() && !arguments.explain;
    let needs_tour = (picture.is_some() || as_moves || replaces_tour) && !questions.are_many();
    let outcome = questions.each(general, |question| {
        let request =
            general.seed.into_iter().fold(Request::from_question(question.clone()), Request::seed);
        refuse_conflicts(arguments, &request, picture.is_some())?;
        picture.map_or(Ok(()), |_| picture::check_size(question.board()))?;
        let watcher = arguments.request.watcher(general);
        let walk = arguments.is_by_rule().then(|| Walk::new(&request, &watcher));
        let verdict = match &walk {
            Some(Ok(walk)) => walk.verdict(&watcher),
            Some(Err(cause)) => cause.clone().into(),
            None => request.find(&watcher),
        };
        drop(watcher);
        let mut finding = Finding::new(&request, &verdict, &flags).as_moves(as_moves);
        match (&verdict, picture) {
            (Verdict::Found { tour, .. }, Some((path, format))) => {
                output::or_text(picture::write_tour(path, format, tour, None), &finding)?;
            }
            (Verdict::Impossible { reason }, _) if needs_tour => {
                return Err(Failure::ProvenNo(format!("there is no such tour: {reason}")));
            }
            (Verdict::Unknown { cause }, _) if needs_tour => {
                return Err(Failure::Unsettled(flags.explain(cause)));
            }
            _ => {
                if let Some(Ok(walk)) = &walk {
                    finding = finding.with_walk(walk, arguments.explain);
                }
                let format = if is_json { output::Format::Json } else { output::Format::Text };
                results.show(format, &finding)?;
            }
        }
        Ok(ending(&verdict))
    });
    results.finish(outcome)
}

fn refuse_conflicts(arguments: &Arguments, request: &Request, draws: bool) -> Result<(), Failure> {
    let problem = if arguments.explain && arguments.method == Some(Method::Auto) {
        "--explain shows the steps of --method warnsdorff only"
    } else if arguments.is_by_rule() && !request.is_plain() {
        "Warnsdorff's rule leaves no room for --via, --require, --forbid, --clue-file, --symmetry, \
         --magic, --strictly-open or sets of ends"
    } else if arguments.explain && (draws || arguments.format == Format::Moves) {
        "--explain needs text or JSON output"
    } else if draws && arguments.format != Format::Text {
        "-o names a picture, which has no --format"
    } else {
        return Ok(());
    };
    Err(Failure::BadInput(problem.to_owned()))
}

//! `knights list`

use std::time::Duration;

use clap::Args;
use knights_board::{Board, Square, Watcher};
use knights_census::{Kind, Question, TourGraph};
use knights_dfs::{Listing, Problem, Step};
use knights_tour::{Request, Verdict};

use crate::args::question::QuestionArgs;
use crate::args::{General, parse_seconds};
use crate::failure::{Ending, Failure, Outcome};
use crate::io::output::plural;
use crate::io::progress::Progress;
use crate::io::tour_printer::{TourFormat, TourPrinter};

const TRIAL_TOURS: u64 = 25;
const TRIAL_NODES: u64 = 1 << 20;

#[derive(Args, Debug)]
#[command(after_help = "\
Tours come depth first, by starting square from the top left. Each step tries the squares with the \
fewest onward moves first, then those farthest from the centre, then reading order. Where that \
rule gets lost, the list begins instead with the tour that `knights find` gives.")]
pub(crate) struct Arguments {
    #[command(flatten)]
    question: QuestionArgs,
    /// Stop after N tours
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    limit: Option<u64>,
    /// Stop after this long, with exit code 3
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds)]
    time_limit: Option<Duration>,
    /// The form of the output
    #[arg(long, value_enum, default_value_t)]
    format: TourFormat,
}

/// Why a listing ended before its last tour.
enum Halt {
    Enough,
    OutOfTime,
    Failed(Failure),
}

pub(crate) fn run(arguments: &Arguments, general: &General) -> Outcome {
    let question = arguments.question.resolve()?;
    let clock = Progress::new(true).with_time_limit(arguments.time_limit.unwrap_or(Duration::MAX));
    let tours = question.graph()?;
    if let Some(reason) = tours.obstacle() {
        return Err(no_tour(&reason));
    }
    let listing = arrange(&question, &tours, &clock)?;
    let path = general.output.as_deref();
    let mut printer = TourPrinter::new(&question.board, &question.piece, arguments.format, path);
    let mut wanted = arguments.limit.unwrap_or(u64::MAX);
    let halt = listing.run(|step| {
        if clock.should_stop() {
            return Err(Halt::OutOfTime);
        }
        let Step::Tour(tour) = step else {
            return printer.flush().map_err(|error| Halt::Failed(error.into()));
        };
        let squares: Vec<Square> = tour.iter().map(|&vertex| tours.moves.square(vertex)).collect();
        printer.print(&squares).map_err(Halt::Failed)?;
        wanted -= 1;
        if wanted == 0 { Err(Halt::Enough) } else { Ok(()) }
    });
    if let Err(Halt::Failed(failure)) = halt {
        return Err(failure);
    }
    match (halt, printer.finish()?) {
        (Err(Halt::OutOfTime), printed) => Err(out_of_time(printed)),
        (_, 0) => Err(no_tour("a complete search found none")),
        _ => Ok(Ending::Answer),
    }
}

fn no_tour(reason: &str) -> Failure {
    Failure::ProvenNo(format!("there is no tour: {reason}"))
}

fn out_of_time(printed: u64) -> Failure {
    let printed = plural(printed, "tour");
    Failure::Unsettled(format!("the time ran out after {printed}; raise --time-limit for more"))
}

/// The listing in its documented order.
fn arrange(question: &Question, tours: &TourGraph, clock: &Progress) -> Result<Listing, Failure> {
    let problem = match tours.kind {
        Kind::Closed => Problem::cycles(tours.graph.clone()),
        kind => Problem::paths(tours.graph.clone(), tours.from, tours.to)
            .with_ends_apart(kind == Kind::StrictlyOpen),
    };
    let mut listing = Listing::new(&problem, tours.from, tours.to, question.is_directed());
    listing.break_ties(|vertex| u64::MAX - off_centre(&question.board, tours.moves.square(vertex)));
    if gets_lost(&listing, tours.graph.vertex_count()) {
        match request(question).find(clock) {
            Verdict::Found { tour, .. } => {
                let vertices =
                    tour.squares().iter().filter_map(|&square| tours.moves.vertex(square));
                listing.follow(&vertices.collect::<Vec<_>>());
            }
            Verdict::Impossible { reason } => return Err(no_tour(&reason)),
            Verdict::Unknown { .. } => {}
        }
    }
    Ok(listing)
}

/// Whether a short trial meets neither the end of the list nor enough tours to fill a screen.
fn gets_lost(listing: &Listing, squares: usize) -> bool {
    let (mut tours, mut nodes) = (0, 0);
    let trial = listing.run(|step| {
        match step {
            Step::Tour(_) => tours += 1,
            Step::Searching => nodes += Listing::NODES_A_STEP,
        }
        if tours < TRIAL_TOURS && nodes < TRIAL_NODES + squares as u64 { Ok(()) } else { Err(()) }
    });
    trial.is_err() && tours < TRIAL_TOURS
}

/// Asks for a tour to begin the list with. For a strictly open list, one that could close still
/// leads the search close to those that cannot.
fn request(question: &Question) -> Request {
    let mut request =
        Request::new(&question.board, &question.piece).closed(question.kind == Kind::Closed);
    request = question.from.into_iter().fold(request, Request::from);
    request = question.to.into_iter().fold(request, Request::to);
    request = question.required.iter().fold(request, |request, &[a, b]| request.require(a, b));
    question.forbidden.iter().fold(request, |request, &[a, b]| request.forbid(a, b))
}

/// The square of twice the distance from the board's centre.
fn off_centre(board: &Board, square: Square) -> u64 {
    let at = board.position(square);
    let axes = [(at.row, board.rows()), (at.column, board.columns()), (at.layer, board.layers())];
    axes.map(|(at, side)| (2 * u64::from(at) + 1).abs_diff(side.into()).pow(2)).iter().sum()
}

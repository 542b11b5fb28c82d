//! A request as a search for a Hamiltonian cycle, and that search's answer in words.

use knights_board::{Graph, Square};
use knights_census::TourGraph;

use super::Random;
use super::budget::Budget;
use super::cycle::{self, Answer, Conflict, Problem};
use crate::{Request, Unsettled, Verdict};

/// Shuffling takes many times as long as finding, and larger boards are hardly looked at whole.
const MAX_SHUFFLED_SQUARES: usize = 4096;

const FORCED: &str = "once the forced moves are made";
pub(super) const FOUND: &str = "a search found one";
pub(super) const EXHAUSTED: &str = "an exhaustive search found none";

pub(super) fn wants_shuffle(request: &Request) -> bool {
    request.seed.is_some() && request.question.place.square_count() <= MAX_SHUFFLED_SQUARES
}

/// Searches a graph in which [`TourGraph::obstacle`] finds nothing.
pub(super) fn search(
    request: &Request,
    tours: &TourGraph,
    random: &mut Random,
    budget: &mut Budget,
) -> Result<Verdict<Vec<Square>>, Unsettled> {
    let size = tours.graph.vertex_count();
    if size == 1 {
        let noun = if tours.moves().is_some() { "square" } else { "vertex" };
        let reason = format!("the only {noun} is a tour by itself");
        return Ok(Verdict::Found { tour: vec![tours.square(0)], reason });
    }
    let fixed: Vec<usize> = tours.from.into_iter().chain(tours.to).collect();
    let mut problem = problem(&tours.graph, request.question.is_closed(), &fixed, request.seed);
    // The required moves alone keep a prefix and the ends in order.
    if !request.conditions().via.is_empty() {
        let squares = request.landmarks().into_iter().map(|at| tours.vertex(at));
        problem.landmarks = problem.hub.into_iter().chain(squares).collect();
    }
    let accept = |cycle: &[usize]| {
        request.oriented(tours, &Vec::from_iter(cycle::without_hub(cycle, problem.hub)))
    };
    let name = |at| (at < size).then(|| tours.name(at));
    let is_passed = |vertex| {
        let passed = request.prefix.split_last().map_or(&[][..], |(_, passed)| passed);
        passed.iter().any(|&square| tours.vertex(square) == vertex)
    };
    Ok(match cycle::solve(&problem, &accept, random, budget)? {
        // A square long passed is where the contradiction surfaced, not its cause.
        Answer::Refuted(Conflict::Degree(at) | Conflict::Cut(Some(at))) if is_passed(at) => {
            let reason = format!("{FORCED}, the remaining squares cannot all be joined up");
            Verdict::Impossible { reason }
        }
        answer => verdict(answer, name),
    })
}

/// The cycles that stand for a graph's closed tours, or for its open ones with these `fixed` ends.
fn problem(graph: &Graph, closed: bool, fixed: &[usize], seed: Option<u64>) -> Problem {
    let shuffle = seed.is_some() && graph.vertex_count() <= MAX_SHUFFLED_SQUARES;
    let mut with_hub = graph.clone();
    let hub = (!closed).then(|| with_hub.add_hub(graph.possible_ends(fixed), fixed));
    Problem { graph: with_hub, hub, landmarks: Vec::new(), shuffle }
}

/// An answer in words. The hub has no `name`.
fn verdict<T>(answer: Answer<T>, name: impl Fn(usize) -> Option<String>) -> Verdict<T> {
    match answer {
        Answer::Found(tour) => Verdict::Found { tour, reason: FOUND.to_owned() },
        Answer::Refuted(conflict) => Verdict::Impossible { reason: explain(conflict, name) },
        Answer::Exhausted => Verdict::Impossible { reason: EXHAUSTED.to_owned() },
    }
}

fn explain(conflict: Conflict, name: impl Fn(usize) -> Option<String>) -> String {
    let consequence = match conflict {
        Conflict::Degree(vertex) => match name(vertex) {
            Some(name) => format!("{name} cannot have exactly one way in and one way out"),
            None => "the tour cannot have exactly two ends".to_owned(),
        },
        Conflict::ShortLoop => "the tour is over before it has visited every square".to_owned(),
        Conflict::Order => "the given squares come in the wrong order".to_owned(),
        Conflict::Cut(vertex) => match vertex.and_then(name) {
            Some(name) => format!("the tour would have to pass {name} twice"),
            None => "the squares fall into parts that no remaining move joins".to_owned(),
        },
        Conflict::Crowded => "some squares have too few neighbours between them".to_owned(),
    };
    format!("{FORCED}, {consequence}")
}

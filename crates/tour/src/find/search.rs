//! A request as a search for a Hamiltonian cycle, and that search's answer in words.

use knights_board::Square;
use knights_census::TourGraph;

use super::Random;
use super::budget::Budget;
use super::cycle::{self, Answer, Conflict, Problem};
use crate::{Request, Unsettled, Verdict};

/// Shuffling takes many times as long as finding, and larger boards are hardly looked at whole.
const MAX_SHUFFLED_SQUARES: usize = 4096;

pub(super) const FOUND: &str = "a search found one";
pub(super) const EXHAUSTED: &str = "an exhaustive search found none";

pub(super) fn wants_shuffle(request: &Request) -> bool {
    request.seed.is_some() && request.question.board.square_count() <= MAX_SHUFFLED_SQUARES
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
        let reason = "the only square is a tour by itself".to_owned();
        return Ok(Verdict::Found { tour: vec![tours.moves.square(0)], reason });
    }
    let problem = problem(request, tours);
    let accept = |cycle: &[usize]| {
        let path = cycle::without_hub(cycle, problem.hub);
        request.oriented(path.map(|vertex| tours.moves.square(vertex)).collect())
    };
    Ok(match cycle::solve(&problem, &accept, random, budget)? {
        Answer::Found(tour) => Verdict::Found { tour, reason: FOUND.to_owned() },
        Answer::Refuted(conflict) => {
            Verdict::Impossible { reason: explain(conflict, request, tours) }
        }
        Answer::Exhausted => Verdict::Impossible { reason: EXHAUSTED.to_owned() },
    })
}

fn problem(request: &Request, tours: &TourGraph) -> Problem {
    let mut graph = tours.graph.clone();
    let fixed: Vec<usize> = tours.from.into_iter().chain(tours.to).collect();
    let is_open = !request.question.is_closed();
    let hub = is_open.then(|| graph.add_hub(tours.graph.possible_ends(&fixed), &fixed));
    let squares = request.landmarks().into_iter().filter_map(|square| tours.moves.vertex(square));
    // The required moves alone keep a prefix and the ends in order.
    let landmarks = hub.into_iter().chain(squares).filter(|_| !request.via.is_empty()).collect();
    Problem { graph, hub, landmarks, shuffle: wants_shuffle(request) }
}

fn explain(conflict: Conflict, request: &Request, tours: &TourGraph) -> String {
    let name = |vertex: usize| {
        (vertex < tours.graph.vertex_count())
            .then(|| tours.moves.board().name(tours.moves.square(vertex)))
    };
    let is_passed = |vertex| {
        let passed = request.prefix.split_last().map_or(&[][..], |(_, passed)| passed);
        passed.iter().any(|&square| tours.moves.vertex(square) == Some(vertex))
    };
    let consequence = match conflict {
        // A square long passed is where the contradiction surfaced, not its cause.
        Conflict::Degree(vertex) | Conflict::Cut(Some(vertex)) if is_passed(vertex) => {
            "the remaining squares cannot all be joined up".to_owned()
        }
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
    format!("once the forced moves are made, {consequence}")
}

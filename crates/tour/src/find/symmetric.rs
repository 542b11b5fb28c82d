//! Tours that a rotation or a mirror carries onto themselves, found on the graph of its orbits.
//!
//! If the motion keeps the tour's direction, a half or a quarter of the tour visits each orbit
//! once and arrives at the image of its start: a cycle of orbits. A half-turn or a mirror may also
//! reverse the tour. Then half of it is a path of orbits between two places that the motion leaves
//! alone, each a square or the middle of a move. Half of an open tour runs from an end to one such place.

use std::cell::Cell;

use knights_board::{Graph, Motion, Square};
use knights_census::{Direction, Kind, TourGraph};

use super::budget::Budget;
use super::cycle::{self, Answer, Problem};
use super::{Random, listed, search};
use crate::{Request, Unsettled, Verdict};

/// Up to here there may be too few orbits for a cycle, and few enough tours to look at all.
const MAX_TINY_SQUARES: usize = 8;
/// How many tours are tried for one cycle of orbits.
const MAX_LIFTS: usize = 1 << 12;

pub(super) fn search(
    request: &Request,
    tours: &TourGraph,
    motion: Motion,
    random: &mut Random,
    budget: &mut Budget,
) -> Result<Verdict<Vec<Square>>, Unsettled> {
    let moves = tours.moves().expect("only a board has motions");
    let image = moves.permutation(&moves.board().symmetry(motion).expect("it has no obstacle"));
    let moves_nothing = image.iter().enumerate().all(|(vertex, &image)| vertex == image);
    let allows =
        |direction| request.conditions().direction.is_none_or(|wanted| wanted == direction);
    if image.len() <= MAX_TINY_SQUARES || (moves_nothing && allows(Direction::Kept)) {
        return search::search(request, tours, random, budget);
    }
    let orbits = Orbits::new(tours, image, motion);
    budget.pause(tours.graph.vertex_count())?;
    let obstacle = match request.question.is_closed() {
        true => orbits.forward_obstacle(motion),
        false => Some(format!("a {motion} symmetry cannot keep an open tour's direction")),
    };
    let may_reverse = motion != Motion::QuarterTurn && allows(Direction::Reversed);
    let mut kinds = Vec::new();
    kinds.extend((obstacle.is_none() && allows(Direction::Kept)).then_some(false));
    kinds.extend(may_reverse.then_some(true));
    let mut problems = Vec::new();
    for reversing in kinds {
        budget.pause(tours.graph.vertex_count())?;
        problems.push(orbits.problem(request, reversing));
    }
    // Either kind may be hard to refute while the other is easy to find, so they take turns.
    let mut steps = 1000 * tours.graph.vertex_count() as u64;
    while !problems.is_empty() {
        let problem = problems.remove(0);
        let accept = |cycle: &[usize]| {
            let mut lifts = orbits.lifts(cycle, problem.hub);
            lifts.find_map(|lift| request.oriented(tours, &lift))
        };
        match budget.within(steps, |budget| cycle::solve(&problem, &accept, random, budget))? {
            Some(Answer::Found(tour)) => {
                return Ok(Verdict::Found { tour, reason: search::FOUND.to_owned() });
            }
            Some(_) => {}
            None => problems.push(problem),
        }
        steps = steps.saturating_mul(2);
    }
    if orbits.left_some_out.get() {
        return listed::search(request, tours, random, budget);
    }
    let reason = obstacle.filter(|_| !may_reverse);
    Ok(Verdict::Impossible { reason: reason.unwrap_or_else(|| search::EXHAUSTED.to_owned()) })
}

struct Orbits<'t> {
    tours: &'t TourGraph,
    image: Vec<usize>,
    order: usize,
    orbit_of: Vec<usize>,
    /// The first vertex of each orbit.
    leaders: Vec<usize>,
    /// Whether some tours were never tried, so that finding none proves nothing.
    left_some_out: Cell<bool>,
}

impl<'t> Orbits<'t> {
    fn new(tours: &'t TourGraph, image: Vec<usize>, motion: Motion) -> Orbits<'t> {
        let order = if motion == Motion::QuarterTurn { 4 } else { 2 };
        let mut orbits = Orbits {
            tours,
            image,
            order,
            orbit_of: Vec::new(),
            leaders: Vec::new(),
            left_some_out: Cell::new(false),
        };
        for vertex in 0..orbits.image.len() {
            let leader = orbits.images(vertex).min().unwrap_or(vertex);
            if leader == vertex {
                orbits.orbit_of.push(orbits.leaders.len());
                orbits.leaders.push(vertex);
            } else {
                orbits.orbit_of.push(orbits.orbit_of[leader]);
            }
        }
        orbits
    }

    /// A vertex after no turn, one turn and so on.
    fn images(&self, vertex: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(vertex), |&vertex| Some(self.image[vertex])).take(self.order)
    }

    /// Whether a move is allowed in all its turns.
    fn allows(&self, a: usize, b: usize) -> bool {
        let mut turns = self.images(a).zip(self.images(b));
        turns.all(|(a, b)| self.tours.graph.edge_between(a, b).is_some())
    }

    /// Why no tour keeps its direction under the motion, if that is plain.
    fn forward_obstacle(&self, motion: Motion) -> Option<String> {
        let moves = self.leaders.len();
        if moves * self.order != self.image.len() {
            return Some(format!(
                "a {motion} would shift the tour along itself, but some square is back in its \
                 place before a full turn"
            ));
        }
        let colours = self.tours.graph.two_colouring()?;
        let changes = colours[0] != colours[self.image[0]];
        let alike = (0..colours.len()).all(|v| (colours[v] != colours[self.image[v]]) == changes);
        let (by_turn, by_moves) = if changes { ("changes", "keep") } else { ("keeps", "change") };
        (alike && changes != (moves % 2 == 1)).then(|| {
            format!(
                "a {motion} would shift the tour along itself by {moves} moves, which {by_moves} \
                 a square's colour, but a {motion} of this board {by_turn} it"
            )
        })
    }

    fn problem(&self, request: &Request, reversing: bool) -> Problem {
        let mut graph = Graph::new(self.leaders.len());
        let hub = reversing.then(|| graph.add_vertex());
        // It leads to the places that the motion leaves alone.
        let middle = if request.question.is_closed() { hub } else { Some(graph.add_vertex()) };
        let mut join = |a: usize, b: usize, required: bool| {
            let edge = graph.edge_between(a, b).unwrap_or_else(|| graph.add_edge(a, b));
            if required {
                graph.require(edge);
            }
        };
        for edge in self.tours.graph.edges().iter().filter(|e| self.allows(e.ends[0], e.ends[1])) {
            match (edge.ends.map(|end| self.orbit_of[end]), middle) {
                ([a, b], _) if a != b => join(a, b, edge.required),
                ([a, _], Some(middle)) => join(a, middle, edge.required),
                _ => {}
            }
        }
        if let Some(middle) = middle {
            let fixed = (0..self.image.len()).filter(|&vertex| self.image[vertex] == vertex);
            fixed.for_each(|vertex| join(self.orbit_of[vertex], middle, true));
        }
        if let Some((hub, middle)) = hub.zip(middle).filter(|(hub, middle)| hub != middle) {
            join(hub, middle, true);
            let could_close = |end| self.tours.graph.edge_between(end, self.image[end]).is_some();
            for (orbit, &end) in self.leaders.iter().enumerate() {
                if self.tours.kind != Kind::StrictlyOpen || !could_close(end) {
                    join(orbit, hub, false);
                }
            }
            let ends = self.tours.from.into_iter().chain(self.tours.to);
            ends.for_each(|end| join(self.orbit_of[end], hub, true));
        }
        Problem { graph, hub, landmarks: Vec::new(), shuffle: search::wants_shuffle(request) }
    }

    /// The tours that run through a cycle of orbits. There may be several, since two orbits may be
    /// joined by several moves.
    fn lifts(&self, cycle: &[usize], hub: Option<usize>) -> impl Iterator<Item = Vec<usize>> {
        let (size, order) = (self.image.len(), self.order);
        let turned = |vertex, turns| (0..turns).fold(vertex, |vertex, _| self.image[vertex]);
        let mut route: Vec<usize> = cycle::without_hub(cycle, hub).collect();
        // The middle of an open tour is no orbit, and comes last.
        if route[0] >= self.leaders.len() {
            route.reverse();
        }
        let route: Vec<usize> =
            route.iter().filter_map(|&o| self.leaders.get(o).copied()).collect();
        let steps = route.iter().zip(route.iter().cycle().skip(1));
        // For each step, by how many turns the next leader may lie ahead.
        let options: Vec<Vec<usize>> = steps
            .take(route.len() - usize::from(hub.is_some()))
            .map(|(&a, &b)| (0..order).filter(|&t| self.allows(a, turned(b, t))).collect())
            .collect();
        let variants = options.iter().fold(1, |all: usize, step| all.saturating_mul(step.len()));
        self.left_some_out.set(self.left_some_out.get() || variants > MAX_LIFTS);
        (0..variants.min(MAX_LIFTS)).filter_map(move |mut variant| {
            let (mut tour, mut turns) = (Vec::with_capacity(size + 2), 0);
            for (step, &leader) in route.iter().enumerate() {
                tour.push(turned(leader, turns));
                if let Some(options) = options.get(step) {
                    turns = (turns + options[variant % options.len()]) % order;
                    variant /= options.len();
                }
            }
            if hub.is_some() {
                let back: Vec<_> = tour.iter().rev().map(|&vertex| self.image[vertex]).collect();
                tour.extend(back);
                tour.dedup();
                tour.truncate(size);
            } else if turns % 2 == 1 {
                (0..size - route.len()).for_each(|step| tour.push(turned(tour[step], turns)));
            }
            (tour.len() == size).then_some(tour)
        })
    }
}

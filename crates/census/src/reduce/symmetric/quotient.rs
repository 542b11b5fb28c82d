//! Turns the tours that one symmetry fixes into the cycles of a smaller graph.
//!
//! A symmetry that fixes a closed tour either turns it or mirrors it, as it would a polygon.
//!
//! - If it *turns* the tour, every orbit of squares has its full order. The tour covers a cycle of
//!   the graph of orbits, and such a cycle lifts to one tour, not several loops, exactly when its
//!   net power of the symmetry generates them all.
//! - If it *mirrors* the tour, its order is 2. The tour folds onto a path through the orbits, with
//!   a *pivot* at each end: a fixed square, or a move whose two squares are swapped.
//!
//! An open tour can only be mirrored. It folds onto a path from its pair of ends to one pivot.

use knights_board::{Edge, Graph};
use num_integer::gcd;

use crate::Direction;
use crate::reduce::job::{Job, Voltages};

/// Engines try every hint, and gain from only a few.
const MOST_HINTS: usize = 16;

/// The tours that are classified.
#[derive(Clone, Copy, Debug)]
pub(super) enum Tours<'a> {
    Closed,
    /// Tours with an end at each of `ends`; `strictly` leaves out those that could close.
    Open {
        ends: &'a [usize],
        strictly: bool,
    },
}

/// Some of the tours that a symmetry fixes.
#[derive(Debug)]
pub(super) enum Summand {
    Known(usize),
    Cycles(Box<Job>),
}

/// The orbits of a symmetry on a graph's vertices.
pub(super) struct Orbits<'a> {
    graph: &'a Graph,
    images: &'a [usize],
    /// For each vertex, its orbit, and the power of the symmetry that takes the orbit's first to it.
    places: Vec<(usize, usize)>,
    firsts: Vec<usize>,
    sizes: Vec<usize>,
    orders: &'a [Vec<usize>],
    crossing_free: bool,
}

impl<'a> Orbits<'a> {
    pub(super) fn new(whole: &'a Job, images: &'a [usize]) -> Orbits<'a> {
        let &Job { ref graph, ref orders, crossing_free, .. } = whole;
        let (mut places, mut firsts, mut sizes) =
            (vec![None; images.len()], Vec::new(), Vec::new());
        // Firsts taken in sweep order keep the edges with a voltage together, late in the sweep.
        for &first in &orders[0] {
            let (mut vertex, mut size) = (first, 0);
            while places[vertex].is_none() {
                places[vertex] = Some((firsts.len(), size));
                (vertex, size) = (images[vertex], size + 1);
            }
            if size > 0 {
                firsts.push(first);
                sizes.push(size);
            }
        }
        let places = places.into_iter().flatten().collect();
        Orbits { graph, images, places, firsts, sizes, orders, crossing_free }
    }

    /// The fixed tours, in parts that add up. `group` supplies hints of further symmetry.
    pub(super) fn parts(
        &self,
        tours: Tours,
        direction: Option<Direction>,
        group: &[Vec<usize>],
    ) -> Vec<Summand> {
        if matches!(tours, Tours::Closed) && self.images.len() < 3 {
            return Vec::new();
        }
        let mut parts = Vec::new();
        if matches!(tours, Tours::Closed) && direction != Some(Direction::Reversed) {
            parts.extend(self.turned());
        }
        if direction != Some(Direction::Kept) {
            parts.extend(self.mirrored(tours, group).map(Box::new).map(Summand::Cycles));
        }
        parts.retain(|part| !matches!(part, Summand::Cycles(job) if is_plainly_empty(job)));
        parts
    }

    fn orbit(&self, vertex: usize) -> usize {
        self.places[vertex].0
    }

    /// The edges that join an orbit to itself.
    fn loops(&self) -> impl Iterator<Item = &Edge> {
        self.graph
            .edges()
            .iter()
            .filter(|edge| self.orbit(edge.ends[0]) == self.orbit(edge.ends[1]))
    }

    /// The graph of orbits, with an edge for each orbit of edges that is no loop, and for each edge
    /// the power of the symmetry that it gains from its lower end to its higher.
    fn quotient(&self) -> (Graph, Vec<usize>) {
        let (mut quotient, mut gains) = (Graph::new(self.firsts.len()), Vec::new());
        for (orbit, &first) in self.firsts.iter().enumerate() {
            for &(neighbour, edge) in self.graph.links(first) {
                let (other, power) = self.places[neighbour];
                // A fixed square meets both squares of an orbit, by one orbit of edges.
                if other > orbit && power < self.sizes[orbit] {
                    add_edge(&mut quotient, [orbit, other], self.graph.edges()[edge].required);
                    gains.push(power);
                }
            }
        }
        (quotient, gains)
    }

    fn turned(&self) -> Option<Summand> {
        let order = self.sizes[0];
        if self.sizes.iter().any(|&size| size != order) {
            return None;
        }
        if self.firsts.len() == 1 {
            return Some(Summand::Known(self.rings()));
        }
        // Where every move changes colour, so does the symmetry just if it turns the tour by an odd
        // number of moves, and that number is as odd as the number of orbits.
        let turns_oddly = self.firsts.len() % 2 == 1;
        let colours_disagree = (self.graph.two_colouring())
            .is_some_and(|colours| (colours[0] != colours[self.images[0]]) != turns_oddly);
        if colours_disagree || self.loops().any(|edge| edge.required) {
            return None;
        }
        let (graph, gains) = self.quotient();
        let mut job = self.job(graph);
        if order.is_power_of_two() {
            job.odd_edges = Some((0..gains.len()).filter(|&edge| gains[edge] % 2 == 1).collect());
        } else {
            job.voltages = Some(Voltages { modulus: order, of_edge: gains });
        }
        Some(Summand::Cycles(Box::new(job)))
    }

    /// The tours of a board that is one orbit: each repeats a single move.
    fn rings(&self) -> usize {
        let (order, links) = (self.sizes[0], self.graph.links(self.firsts[0]));
        let is_required = |edge: usize| usize::from(self.graph.edges()[edge].required);
        let required: usize = links.iter().map(|&(_, edge)| is_required(edge)).sum();
        let is_ring = |&&(neighbour, edge): &&(usize, usize)| {
            gcd(self.places[neighbour].1, order) == 1 && 2 * is_required(edge) == required
        };
        links.iter().filter(is_ring).count() / 2
    }

    fn mirrored(&self, tours: Tours, group: &[Vec<usize>]) -> Option<Job> {
        let fixed: Vec<usize> =
            (0..self.sizes.len()).filter(|&orbit| self.sizes[orbit] == 1).collect();
        let pivots = if matches!(tours, Tours::Closed) { 2 } else { 1 };
        if self.sizes.iter().any(|&size| size > 2) || fixed.len() > pivots {
            return None;
        }
        let (mut graph, _) = self.quotient();
        let hub = graph.add_vertex();
        let mut to_pivots: Vec<usize> =
            fixed.iter().map(|&orbit| add_edge(&mut graph, [orbit, hub], true)).collect();
        for swapped in self.loops().filter(|edge| edge.required || fixed.len() < pivots) {
            to_pivots.push(add_edge(
                &mut graph,
                [self.orbit(swapped.ends[0]), hub],
                swapped.required,
            ));
        }
        let mut odd_edges = None;
        if let Tours::Open { ends, strictly } = tours {
            if ends.iter().any(|&end| self.images[end] == end) {
                return None;
            }
            for &end in &self.firsts {
                let other = self.images[end];
                let closes = self.graph.could_close(end, other);
                if end != other && (ends.is_empty() || ends.contains(&end)) && !(strictly && closes)
                {
                    add_edge(&mut graph, [self.orbit(end), hub], !ends.is_empty());
                }
            }
            // Of the hub's two edges, just one may lead to a pivot.
            let ends_allowed = graph.degree(hub) - to_pivots.len();
            if ends_allowed == 0 {
                return None;
            }
            let is_certain = fixed.len() == 1 && to_pivots.len() == 1 || !ends.is_empty();
            odd_edges = (!is_certain).then_some(to_pivots);
        }
        Some(Job { hub: Some(hub), odd_edges, symmetries: self.hints(group), ..self.job(graph) })
    }

    /// How the symmetries that commute with this one move the orbits and the hub.
    fn hints(&self, group: &[Vec<usize>]) -> Vec<Vec<usize>> {
        let commutes = |other: &&Vec<usize>| {
            (0..other.len()).all(|vertex| other[self.images[vertex]] == self.images[other[vertex]])
        };
        let on_orbits = |other: &Vec<usize>| -> Vec<usize> {
            let moved = self.firsts.iter().map(|&first| self.orbit(other[first]));
            moved.chain([self.firsts.len()]).collect()
        };
        let hints = group.iter().filter(commutes).map(on_orbits);
        hints.filter(|images| !images.is_sorted()).take(MOST_HINTS).collect()
    }

    fn job(&self, graph: Graph) -> Job {
        Job {
            orders: self.sweep_orders(),
            crossing_free: self.crossing_free,
            graph,
            ..Job::default()
        }
    }

    /// The orbits as each sweep of the board first meets them.
    fn sweep_orders(&self) -> Vec<Vec<usize>> {
        let by_first_sight = |order: &Vec<usize>| {
            let mut unseen = vec![true; self.firsts.len()];
            let orbits = order.iter().map(|&vertex| self.orbit(vertex));
            orbits.filter(|&orbit| std::mem::take(&mut unseen[orbit])).collect()
        };
        self.orders.iter().map(by_first_sight).collect()
    }
}

fn add_edge(graph: &mut Graph, [a, b]: [usize; 2], required: bool) -> usize {
    let edge = graph.add_edge(a, b);
    if required {
        graph.require(edge);
    }
    edge
}

fn is_plainly_empty(job: &Job) -> bool {
    let graph = &job.graph;
    job.odd_edges.as_ref().is_some_and(Vec::is_empty)
        || (0..graph.vertex_count()).any(|vertex| graph.degree(vertex) < 2)
}

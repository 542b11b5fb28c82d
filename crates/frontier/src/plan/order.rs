//! Judges and improves the order in which vertices are finished.
//!
//! A frontier vertex can have only the degrees that its decided and undecided edges allow. Counting
//! the states that those ranges permit overrates a layer, but takes nanoseconds and ranks orders well.

use std::ops::{Add, Sub};

use hashbrown::HashMap;
use knights_board::Watcher;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::cost::growth::{fill, vertex_bits, words_each};
use crate::cost::weights::{PATTERN_WORK, Weights};
use crate::patterns::step::MAX_SLOTS;
use crate::{Error, Problem};

/// Wider frontiers are only told apart by their width.
const WIDEST_JUDGED: usize = 64;
/// A search spends one exchange of neighbours for each so many words of work that it might save.
const WORK_PER_EXCHANGE: f64 = 2000.0;
const MOST_EXCHANGES: f64 = 8e6;
/// Those are too few to improve an order of more vertices than this.
const LONGEST_ANNEALED: usize = 5000;
/// Logarithms are whole numbers of these, so that sums of them never drift.
const BIT: i64 = 16;
/// Beyond this many bits to spare, a layer is as good as full.
const FULL_BITS: i64 = 40;
/// Colours and the far half rule out most of the patterns that the ranges of degrees allow.
const LIVE_SHARE: f64 = 0.25;

/// A frontier, by the degrees that its vertices can have.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Shape {
    any_degree: i64,
    two_degrees: i64,
    only_outer: i64,
    never_outer: i64,
    /// The logarithm of the number of partial solutions.
    bits: i64,
}

/// A number of things that there is room for, and its logarithm.
#[derive(Clone, Copy)]
struct Room(f64, i64);

impl Shape {
    pub(crate) fn width(self) -> usize {
        (self.any_degree + self.two_degrees + self.only_outer + self.never_outer) as usize
    }

    fn plus_times(self, other: Shape, times: i64) -> Shape {
        Shape {
            any_degree: self.any_degree + times * other.any_degree,
            two_degrees: self.two_degrees + times * other.two_degrees,
            only_outer: self.only_outer + times * other.only_outer,
            never_outer: self.never_outer + times * other.never_outer,
            bits: self.bits + times * other.bits,
        }
    }
}

impl Add for Shape {
    type Output = Shape;

    fn add(self, other: Shape) -> Shape {
        self.plus_times(other, 1)
    }
}

impl Sub for Shape {
    type Output = Shape;

    fn sub(self, other: Shape) -> Shape {
        self.plus_times(other, -1)
    }
}

/// The state of one side of a sweep.
#[derive(Clone)]
pub(crate) struct Progress {
    /// Decided edges at each vertex.
    pub(crate) decided: Vec<u32>,
    /// The layer after each vertex.
    pub(crate) shapes: Vec<Shape>,
    pub(crate) cost: f64,
}

impl Progress {
    pub(crate) fn widest(&self) -> usize {
        self.shapes.iter().map(|shape| shape.width()).max().unwrap_or(0)
    }
}

pub(crate) struct Judge<'a> {
    problem: &'a Problem,
    weights: Weights,
    /// By degree and then decided edges, what a vertex adds to the shape.
    shapes: Vec<Vec<Shape>>,
    /// By the bits to spare, the words used for each state that there is room for.
    words: Vec<f64>,
    /// By the first three numbers of a shape, the room for patterns and for states.
    rooms: HashMap<i64, [Room; 2]>,
}

impl<'a> Judge<'a> {
    pub(crate) fn new(problem: &'a Problem) -> Self {
        let shape = |degree: u32, decided: u32| {
            let bits = (vertex_bits(degree, decided) * BIT as f64).round() as i64;
            let none = Shape { bits, ..Shape::default() };
            match (decided, degree - decided) {
                (0, _) => Shape::default(),
                (_, 0) => Shape { never_outer: 1, ..none },
                (1, 1) => Shape { only_outer: 1, ..none },
                (1, _) | (_, 1) => Shape { two_degrees: 1, ..none },
                _ => Shape { any_degree: 1, ..none },
            }
        };
        let mut shapes = Vec::new();
        for degree in (0..problem.graph.vertex_count()).map(|vertex| problem.graph.degree(vertex)) {
            shapes.resize(shapes.len().max(degree + 1), Vec::new());
            if shapes[degree].is_empty() {
                shapes[degree] =
                    (0..=degree as u32).map(|decided| shape(degree as u32, decided)).collect();
            }
        }
        let words = (-FULL_BITS * BIT..=FULL_BITS * BIT)
            .map(|spare| words_each(fill(spare as f64 / BIT as f64), 1.0))
            .collect();
        Judge { problem, weights: Weights::new(problem), shapes, words, rooms: HashMap::new() }
    }

    fn shape(&self, vertex: usize, decided: u32) -> Shape {
        self.shapes[self.problem.graph.degree(vertex)][decided as usize]
    }

    /// The change of shape when a vertex with this many decided edges is finished.
    fn leaving(&self, vertex: usize, decided: u32) -> Shape {
        let whole = self.shape(vertex, self.problem.graph.degree(vertex) as u32);
        Shape { bits: whole.bits, ..Shape::default() } - self.shape(vertex, decided)
    }

    /// The work on a layer, in words.
    pub(crate) fn cost(&mut self, shape: Shape) -> f64 {
        let width = shape.width();
        let Shape { any_degree: any, two_degrees: two, only_outer: outer, bits, .. } = shape;
        if width > WIDEST_JUDGED {
            return 1e100 * (width * width) as f64;
        }
        let [patterns, states] =
            *self.rooms.entry(any << 16 | two << 8 | outer).or_insert_with(|| {
                let mut patterns = [0.0; WIDEST_JUDGED + 2];
                patterns[outer as usize] = LIVE_SHARE;
                for even_degrees in (0..any).map(|_| 2.0).chain((0..two).map(|_| 1.0)) {
                    for ends in (0..=width).rev() {
                        patterns[ends + 1] += patterns[ends];
                        patterns[ends] *= even_degrees;
                    }
                }
                let states = patterns
                    .iter()
                    .enumerate()
                    .map(|(ends, count)| count * self.weights.pairings(ends))
                    .sum();
                [patterns.iter().sum::<f64>() / 2.0, states]
                    .map(|room| Room(room, (libm::log2(room + 1.0) * BIT as f64) as i64))
            });
        let used = |Room(room, room_bits)| {
            room * self.words[((bits - room_bits).clamp(-FULL_BITS * BIT, FULL_BITS * BIT)
                + FULL_BITS * BIT) as usize]
        };
        let work = used(patterns) * PATTERN_WORK + used(states);
        (MAX_SLOTS..=width).fold(work, |work, _| work * 8.0 + 1e9)
    }

    /// Finishes the vertices of `order` in turn.
    pub(crate) fn sweep(&mut self, order: &[usize]) -> Progress {
        let graph = &self.problem.graph;
        let mut finished = vec![false; graph.vertex_count()];
        let mut progress =
            Progress { decided: vec![0; finished.len()], shapes: Vec::new(), cost: 0.0 };
        let mut shape = Shape::default();
        for &vertex in order {
            finished[vertex] = true;
            shape = shape + self.leaving(vertex, progress.decided[vertex]);
            for other in graph.neighbours(vertex).filter(|&other| !finished[other]) {
                shape = shape + self.one_more(other, progress.decided[other]);
                progress.decided[other] += 1;
            }
            progress.shapes.push(shape);
            progress.cost += self.cost(shape);
        }
        progress
    }

    /// The change of shape when one more edge at a vertex is decided.
    pub(crate) fn one_more(&self, vertex: usize, decided: u32) -> Shape {
        self.shape(vertex, decided + 1) - self.shape(vertex, decided)
    }

    /// The shape after finishing `vertex`, where `finished` says who went before.
    fn after(&self, before: Shape, vertex: usize, finished: impl Fn(usize) -> bool) -> Shape {
        let graph = &self.problem.graph;
        let decided = |v| graph.neighbours(v).filter(|&other| finished(other)).count() as u32;
        let mut shape = before + self.leaving(vertex, decided(vertex));
        for (at, other) in graph.neighbours(vertex).enumerate() {
            // The hub is on every frontier, whatever the order.
            if !finished(other) && Some(other) != self.problem.hub {
                let parallel = graph.neighbours(vertex).take(at).filter(|&v| v == other).count();
                shape = shape + self.one_more(other, decided(other) + parallel as u32);
            }
        }
        shape
    }

    fn hub_alone(&self) -> Shape {
        self.problem.hub.map_or(Shape::default(), |_| Shape {
            any_degree: 1,
            bits: 4 * BIT,
            ..Shape::default()
        })
    }

    /// From `start`, always finishes the vertex near the frontier that leaves the cheapest layer.
    fn greedy(&mut self, start: usize, fallback: &[usize]) -> Vec<usize> {
        let (graph, hub) = (&self.problem.graph, self.problem.hub);
        let (mut finished, mut met) =
            (vec![false; graph.vertex_count()], vec![false; graph.vertex_count()]);
        let (mut order, mut near, mut shape) = (Vec::new(), vec![start], self.hub_alone());
        hub.into_iter().chain([start]).for_each(|vertex| met[vertex] = true);
        let mut elsewhere = fallback.iter();
        while order.len() < fallback.len() {
            if near.is_empty() {
                near.extend(elsewhere.find(|&&vertex| !met[vertex]));
                met[near[0]] = true;
            }
            let options = near.iter().enumerate().map(|(at, &vertex)| {
                let shape = self.after(shape, vertex, |other| finished[other]);
                (self.cost(shape), at, shape)
            });
            let (_, at, next) =
                options.min_by(|a, b| a.0.total_cmp(&b.0)).expect("a vertex is near");
            let vertex = near.remove(at);
            (finished[vertex], shape) = (true, next);
            order.push(vertex);
            near.extend(
                graph.neighbours(vertex).filter(|&other| !std::mem::replace(&mut met[other], true)),
            );
        }
        order
    }

    /// Slides vertices along `order`, accepting changes that are less and less often for the worse.
    pub(crate) fn anneal(
        &mut self,
        order: &[usize],
        exchanges: u64,
        watcher: &dyn Watcher,
    ) -> Result<Vec<usize>, Error> {
        if order.len() > LONGEST_ANNEALED {
            return Ok(order.to_vec());
        }
        let mut best = (self.sweep(order).cost, order.to_vec());
        let (mut order, len) = (order.to_vec(), order.len());
        let mut places = vec![usize::MAX; self.problem.graph.vertex_count()];
        order.iter().enumerate().for_each(|(at, &vertex)| places[vertex] = at);
        let mut shapes = vec![self.hub_alone()];
        for (at, &vertex) in order.iter().enumerate() {
            shapes.push(self.after(shapes[at], vertex, |other| places[other] < at));
        }
        let reach =
            shapes.iter().map(|shape| shape.width()).max().unwrap_or(0).clamp(2, MAX_SLOTS) as u32;
        let mut random = ChaCha8Rng::seed_from_u64(0);
        let slides = if len < 2 { 0 } else { 2 * exchanges / u64::from(reach) };
        let mut old_shapes = Vec::new();
        for slide in 1..=slides {
            let first = random.random_range(0..len as u32 - 1) as usize;
            let last = (first + random.random_range(1..=reach) as usize).min(len - 1);
            let turn = if random.random() { 1 } else { last - first };
            let mut rotate = |order: &mut [usize], by| {
                order[first..=last].rotate_left(by);
                (first..=last).for_each(|at| places[order[at]] = at);
            };
            rotate(&mut order, turn);
            old_shapes.clear();
            old_shapes.extend_from_slice(&shapes[first + 1..=last]);
            let (mut old, mut new) = (0.0, 0.0);
            for at in first..last {
                old += self.cost(shapes[at + 1]);
                shapes[at + 1] = self.after(shapes[at], order[at], |other| places[other] < at);
                new += self.cost(shapes[at + 1]);
            }
            let heat = 1.0 - slide as f64 / slides as f64;
            if new > old * (1.0 + heat * heat * random.random::<f64>()) {
                order[first..=last].rotate_right(turn);
                (first..=last).for_each(|at| places[order[at]] = at);
                shapes[first + 1..=last].copy_from_slice(&old_shapes);
            }
            if slide % (4 * len as u64) == 0 || slide == slides {
                watcher.check()?;
                let cost = self.sweep(&order).cost;
                if cost < best.0 {
                    best = (cost, order.clone());
                }
            }
        }
        Ok(best.1)
    }
}

/// How many exchanges a search is worth for a sweep of this cost.
pub(crate) fn effort(cost: f64) -> u64 {
    (cost / WORK_PER_EXCHANGE).min(MOST_EXCHANGES) as u64
}

pub(crate) fn cheapest(problem: &Problem, orders: Vec<Vec<usize>>) -> Vec<usize> {
    let mut judge = Judge::new(problem);
    let judged = orders.into_iter().map(|order| (judge.sweep(&order).cost, order));
    judged.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, order)| order).unwrap_or_default()
}

/// An order at least as good as `given`: the best of it and some greedy ones, annealed. `stake` is the
/// cost of the best plan so far.
pub(crate) fn search(
    problem: &Problem,
    given: &[usize],
    stake: f64,
    watcher: &dyn Watcher,
) -> Result<Vec<usize>, Error> {
    let mut judge = Judge::new(problem);
    let starts = (effort(stake) as usize / (8 * given.len() * judge.sweep(given).widest()).max(1))
        .min(given.len());
    let mut orders = vec![given.to_vec()];
    for start in (0..starts).map(|start| given[start * given.len() / starts]) {
        watcher.check()?;
        orders.push(judge.greedy(start, given));
    }
    let best = cheapest(problem, orders);
    let exchanges = effort(judge.sweep(&best).cost.min(stake));
    judge.anneal(&best, exchanges, watcher)
}

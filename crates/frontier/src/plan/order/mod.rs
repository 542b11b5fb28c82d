//! Judges the order in which vertices are finished.
//!
//! A frontier vertex can have only the degrees that its decided and undecided edges allow. Counting
//! the states that those ranges permit overrates a layer, but takes nanoseconds and ranks orders well.

mod search;

use std::ops::{Add, Sub};

use hashbrown::HashMap;

pub(crate) use self::search::{Searcher, effort};
use crate::Problem;
use crate::cost::growth::{fill, vertex_bits, words_each};
use crate::cost::weights::{PATTERN_WORK, Weights};
use crate::patterns::step::MAX_SLOTS;

/// Wider frontiers are only told apart by their width.
const WIDEST_JUDGED: usize = 64;
/// Logarithms are whole numbers of these, so that sums of them never drift.
const BIT: i64 = 16;
/// Beyond this many bits to spare, a layer is as good as full.
const FULL_BITS: i64 = 40;
/// Colours and the far half rule out most of the patterns that the ranges of degrees allow.
const LIVE_SHARE: f64 = 0.25;

/// A frontier, by the degrees that its vertices can have.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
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
    finished: Vec<bool>,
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
    /// What a vertex adds to the shape: for each degree, a run by the number of decided edges.
    shapes: Vec<Shape>,
    /// Where each vertex's run begins.
    runs: Vec<usize>,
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
        let (mut shapes, mut by_degree) = (Vec::new(), HashMap::new());
        let run = |vertex| {
            let degree = problem.graph.degree(vertex) as u32;
            *by_degree.entry(degree).or_insert_with(|| {
                let start = shapes.len();
                shapes.extend((0..=degree).map(|decided| shape(degree, decided)));
                start
            })
        };
        let runs = (0..problem.graph.vertex_count()).map(run).collect();
        let words = (-FULL_BITS * BIT..=FULL_BITS * BIT)
            .map(|spare| words_each(fill(spare as f64 / BIT as f64), 1.0))
            .collect();
        let weights = Weights::new(problem);
        Judge { problem, weights, shapes, runs, words, rooms: HashMap::new() }
    }

    #[inline]
    fn shape(&self, vertex: usize, decided: u32) -> Shape {
        self.shapes[self.runs[vertex] + decided as usize]
    }

    /// The change of shape when a vertex with this many decided edges is finished.
    #[inline]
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
        let vertices = self.problem.graph.vertex_count();
        let (decided, finished) = (vec![0; vertices], vec![false; vertices]);
        let mut progress = Progress { decided, finished, shapes: Vec::new(), cost: 0.0 };
        order.iter().for_each(|&vertex| self.finish(vertex, &mut progress));
        progress
    }

    fn finish(&mut self, vertex: usize, progress: &mut Progress) {
        let Progress { decided, finished, shapes, cost } = progress;
        finished[vertex] = true;
        let before = shapes.last().copied().unwrap_or_default();
        let mut shape = before + self.leaving(vertex, decided[vertex]);
        for other in self.problem.graph.neighbours(vertex).filter(|&other| !finished[other]) {
            shape = shape + self.one_more(other, decided[other]);
            decided[other] += 1;
        }
        shapes.push(shape);
        *cost += self.cost(shape);
    }

    /// The change of shape when one more edge at a vertex is decided.
    #[inline]
    pub(crate) fn one_more(&self, vertex: usize, decided: u32) -> Shape {
        self.shape(vertex, decided + 1) - self.shape(vertex, decided)
    }
}

pub(crate) fn cheapest(problem: &Problem, orders: Vec<Vec<usize>>) -> Vec<usize> {
    let mut judge = Judge::new(problem);
    let judged = orders.into_iter().map(|order| (judge.sweep(&order).cost, order));
    judged.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, order)| order).unwrap_or_default()
}

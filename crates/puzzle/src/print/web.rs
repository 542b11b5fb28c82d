//! A move graph untangled: its squares placed so that each move is about one unit long.
//!
//! Each square moves, again and again, to where its distances from the others best match the moves
//! between them (stress majorisation). A ring comes out as a circle, and a line nearly straight.

use std::f32::consts::TAU;

use knights_board::Graph;
use knights_draw::{Colour, Page, Point, Stroke, TextStyle};
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

use super::flow::QUIET;
use crate::distance::distances;

const ATTEMPTS: usize = 12;
const ROUNDS: usize = 200;

pub(super) struct Web<'a> {
    graph: &'a Graph,
    places: Vec<Point>,
}

fn apart(a: Point, b: Point) -> f32 {
    (a.x - b.x).hypot(a.y - b.y).max(1e-4)
}

impl<'a> Web<'a> {
    /// `None` for a graph with no move, or with too many to follow by eye. It must be connected.
    pub(super) fn new(graph: &'a Graph) -> Option<Web<'a>> {
        let size = graph.vertex_count();
        if !(2..=24).contains(&size) || 2 * graph.edges().len() > 3 * size {
            return None;
        }
        let row = |from| distances(graph, [from], |_| true).into_iter().flatten().map(|n| n as f32);
        let moves: Vec<Vec<f32>> = (0..size).map(|from| row(from).collect()).collect();
        let on_circle = |at: usize| {
            let (sine, cosine) = (TAU * at as f32 / size as f32).sin_cos();
            Point::new(sine, -cosine)
        };
        let mut start: Vec<Point> = (0..size).map(on_circle).collect();
        let mut random = ChaCha8Rng::seed_from_u64(0);
        let mut best = relaxed(start.clone(), &moves);
        for _ in 1..ATTEMPTS {
            start.shuffle(&mut random);
            let next = relaxed(start.clone(), &moves);
            if next.0 < 0.95 * best.0 - 1e-3 {
                best = next;
            }
        }
        Some(Web { graph, places: levelled(best.1) })
    }

    /// Draws it in the middle of a box. Each square shows its name, and a piece if it has one.
    pub(super) fn draw(
        &self,
        page: &mut Page,
        corner: Point,
        (width, height): (f32, f32),
        square: impl Fn(usize) -> (String, Option<&'static str>),
    ) {
        let pairs = (0..self.places.len()).flat_map(|b| (0..b).map(move |a| (a, b)));
        let nearest = pairs.map(|(a, b)| apart(self.places[a], self.places[b])).fold(1.0, f32::min);
        let radius = (0.42 * nearest).min(0.33);
        let span = |along: fn(&Point) -> f32| {
            let values = || self.places.iter().map(along);
            (values().fold(f32::MAX, f32::min) - radius, values().fold(f32::MIN, f32::max) + radius)
        };
        let [mut across, mut down] = [span(|at| at.x), span(|at| at.y)];
        let stands = height > width && across.1 - across.0 > 1.2 * (down.1 - down.0);
        if stands {
            std::mem::swap(&mut across, &mut down);
        }
        let [(left, right), (top, bottom)] = [across, down];
        let scale = (width / (right - left)).min(height / (bottom - top)).min(160.0);
        let place = |vertex: usize| {
            let Point { x, y } = self.places[vertex];
            let [x, y] = if stands { [y, x] } else { [x, y] };
            let middle = corner.moved(width / 2.0, height / 2.0);
            middle.moved((x - left.midpoint(right)) * scale, (y - top.midpoint(bottom)) * scale)
        };
        let radius = radius * scale;
        let stroke = Stroke::new((radius / 18.0).clamp(0.6, 1.8), Colour::grey(60));
        for vertex in 0..self.places.len() {
            let earlier = self.graph.neighbours(vertex).filter(|&other| other < vertex);
            earlier.for_each(|other| page.line(&[place(vertex), place(other)], stroke));
        }
        for vertex in 0..self.places.len() {
            let (name, piece) = square(vertex);
            let at = place(vertex);
            page.circle(at, radius, Some(Colour::WHITE), Some(stroke));
            let style = TextStyle::new(0.42 * radius).centred().coloured(QUIET);
            match piece {
                Some(piece) => {
                    let large = TextStyle::new(1.2 * radius).centred();
                    page.text_level_with(at.moved(0.0, -0.24 * radius), piece, large);
                    page.text_level_with(at.moved(0.0, 0.56 * radius), &name, style);
                }
                None => page.text_level_with(at, &name, style),
            }
        }
    }
}

/// The places at rest, after how badly their distances then match `moves`.
fn relaxed(mut places: Vec<Point>, moves: &[Vec<f32>]) -> (f32, Vec<Point>) {
    let size = places.len();
    let others = |vertex: usize| (0..size).filter(move |&other| other != vertex);
    for _ in 0..ROUNDS {
        // All move at once, and only halfway, which keeps a symmetric start symmetric.
        let rest = |vertex: usize| {
            let here = places[vertex];
            let mut pull = Point::new(0.0, 0.0);
            let mut weights = 0.0;
            for other in others(vertex) {
                let weight = moves[vertex][other].powi(-2);
                let there = places[other];
                let share = weight * (1.0 - moves[vertex][other] / apart(here, there));
                pull = pull.moved((there.x - here.x) * share, (there.y - here.y) * share);
                weights += 2.0 * weight;
            }
            here.moved(pull.x / weights, pull.y / weights)
        };
        places = (0..size).map(rest).collect();
    }
    let strain = |a: usize, b: usize| (apart(places[a], places[b]) / moves[a][b] - 1.0).powi(2);
    ((0..size).map(|a| others(a).map(|b| strain(a, b)).sum::<f32>()).sum(), places)
}

/// Turned so that its long way is across the page, if it has one.
fn levelled(places: Vec<Point>) -> Vec<Point> {
    let mean =
        |of: &dyn Fn(&Point) -> f32| places.iter().map(of).sum::<f32>() / places.len() as f32;
    let [x, y] = [mean(&|at| at.x), mean(&|at| at.y)];
    let slant = 2.0 * mean(&|at| (at.x - x) * (at.y - y));
    let stretch = mean(&|at| (at.x - x).powi(2) - (at.y - y).powi(2));
    let angle = if slant.hypot(stretch) < 0.01 { 0.0 } else { slant.atan2(stretch) / 2.0 };
    let (sine, cosine) = angle.sin_cos();
    let turned = |at: &Point| Point::new(at.x * cosine + at.y * sine, at.y * cosine - at.x * sine);
    places.iter().map(turned).collect()
}

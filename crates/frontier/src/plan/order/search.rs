//! Improves an order: greedy starts, and then annealing.
//!
//! A shape depends only on which vertices are finished. So when one vertex slides past others, each
//! layer on its way is an old layer with that vertex finished or unfinished, and nothing is swept again.

use knights_board::Watcher;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::{BIT, Judge, Shape};
use crate::patterns::step::MAX_SLOTS;
use crate::{Error, Problem};

/// A search spends one exchange of neighbours for each so many words of work that it might save.
const WORK_PER_EXCHANGE: f64 = 2000.0;
const MOST_EXCHANGES: f64 = 8e6;
/// Those are too few to improve an order of more vertices than this.
const LONGEST_ANNEALED: usize = 5000;

/// How many exchanges a search is worth for a sweep of this cost.
pub(crate) fn effort(cost: f64) -> u64 {
    (cost / WORK_PER_EXCHANGE).min(MOST_EXCHANGES) as u64
}

pub(crate) struct Searcher<'a> {
    judge: Judge<'a>,
    /// For each vertex, its edges but those to the hub, which is on every frontier whatever the order.
    links: Vec<Vec<Link>>,
}

#[derive(Clone, Copy)]
struct Link {
    other: u32,
    /// The edges between the same two vertices that come before this one.
    parallel: u32,
}

/// An order that is being annealed.
struct Annealed {
    order: Vec<usize>,
    /// Where each vertex is in the order, or else past its end.
    places: Vec<usize>,
    /// The layer before each vertex, and the one after the last, each with its cost.
    layers: Vec<(Shape, f64)>,
}

/// Moves the vertex at one of two places to the other.
#[derive(Clone, Copy)]
struct Slide {
    first: usize,
    last: usize,
    is_delay: bool,
}

impl<'a> Searcher<'a> {
    pub(crate) fn new(problem: &'a Problem) -> Self {
        let links = |vertex| {
            let mut links: Vec<Link> = Vec::new();
            let others = problem.graph.neighbours(vertex);
            for other in others.filter(|&other| ![Some(vertex), Some(other)].contains(&problem.hub))
            {
                let parallel = links.iter().filter(|link| link.other as usize == other).count();
                links.push(Link { other: other as u32, parallel: parallel as u32 });
            }
            links
        };
        let links = (0..problem.graph.vertex_count()).map(links).collect();
        Searcher { judge: Judge::new(problem), links }
    }

    /// An order at least as good as `given`: the best of it and some greedy ones, annealed. `stake` is
    /// the cost of the best plan so far.
    pub(crate) fn search(
        &mut self,
        given: &[usize],
        stake: f64,
        watcher: &dyn Watcher,
    ) -> Result<Vec<usize>, Error> {
        let progress = self.judge.sweep(given);
        let starts = effort(stake) as usize / (8 * given.len() * progress.widest()).max(1);
        let starts = starts.min(given.len());
        let (mut best, mut cost) = (given.to_vec(), progress.cost);
        for start in (0..starts).map(|start| given[start * given.len() / starts]) {
            watcher.check()?;
            if let Some(better) = self.greedy(start, given, cost) {
                (best, cost) = better;
            }
        }
        self.anneal(&best, effort(cost.min(stake)), watcher)
    }

    /// From `start`, always finishes the vertex near the frontier that leaves the cheapest layer. It
    /// gives up on reaching the cost `to_beat`: along a strip its frontier can grow without end.
    fn greedy(
        &mut self,
        start: usize,
        fallback: &[usize],
        to_beat: f64,
    ) -> Option<(Vec<usize>, f64)> {
        let mut progress = self.judge.sweep(&[]);
        let mut met = vec![false; self.links.len()];
        met[start] = true;
        let (mut order, mut near, mut shape) = (Vec::new(), vec![start], self.hub_alone());
        let mut elsewhere = fallback.iter();
        while order.len() < fallback.len() && progress.cost < to_beat {
            if near.is_empty() {
                near.extend(elsewhere.find(|&&vertex| !met[vertex]));
                met[near[0]] = true;
            }
            let options = near.iter().enumerate().map(|(at, &vertex)| {
                let shape =
                    shape + self.change(vertex, &progress.decided, |v| progress.finished[v]);
                (self.judge.cost(shape), at, shape)
            });
            let (_, at, next) =
                options.min_by(|a, b| a.0.total_cmp(&b.0)).expect("a vertex is near");
            let vertex = near.remove(at);
            shape = next;
            self.judge.finish(vertex, &mut progress);
            order.push(vertex);
            let others = self.neighbours(vertex);
            near.extend(others.filter(|&other| !std::mem::replace(&mut met[other], true)));
        }
        (progress.cost < to_beat).then_some((order, progress.cost))
    }

    /// Slides vertices along `order`, accepting changes that are less and less often for the worse.
    pub(crate) fn anneal(
        &mut self,
        order: &[usize],
        exchanges: u64,
        watcher: &dyn Watcher,
    ) -> Result<Vec<usize>, Error> {
        let len = order.len();
        if !(2..=LONGEST_ANNEALED).contains(&len) {
            return Ok(order.to_vec());
        }
        let mut best = (self.judge.sweep(order).cost, order.to_vec());
        let mut annealed = self.annealed(order);
        let widest = annealed.layers.iter().map(|(shape, _)| shape.width()).max();
        let reach = widest.unwrap_or(0).clamp(2, MAX_SLOTS) as u32;
        let mut random = ChaCha8Rng::seed_from_u64(0);
        let slides = 2 * exchanges / u64::from(reach);
        let (mut decided, mut layers) = (vec![0; self.links.len()], Vec::new());
        for tried in 1..=slides {
            let first = random.random_range(0..len as u32 - 1) as usize;
            let last = (first + random.random_range(1..=reach) as usize).min(len - 1);
            let slide = Slide { first, last, is_delay: random.random() };
            self.try_slide(&annealed, slide, &mut decided, &mut layers);
            let cost = |layers: &[(Shape, f64)]| layers.iter().map(|layer| layer.1).sum::<f64>();
            let heat = 1.0 - tried as f64 / slides as f64;
            let tolerance = 1.0 + heat * heat * random.random::<f64>();
            if cost(&layers) <= cost(&annealed.layers[first + 1..=last]) * tolerance {
                annealed.accept(slide, &layers);
            }
            if tried % (4 * len as u64) == 0 || tried == slides {
                watcher.check()?;
                let cost = self.judge.sweep(&annealed.order).cost;
                if cost < best.0 {
                    best = (cost, annealed.order.clone());
                }
            }
        }
        Ok(best.1)
    }

    fn annealed(&mut self, order: &[usize]) -> Annealed {
        let mut places = vec![usize::MAX; self.links.len()];
        order.iter().enumerate().for_each(|(at, &vertex)| places[vertex] = at);
        let (mut decided, mut shapes) = (vec![0; places.len()], vec![self.hub_alone()]);
        for (at, &vertex) in order.iter().enumerate() {
            shapes.push(shapes[at] + self.change(vertex, &decided, |other| places[other] < at));
            self.neighbours(vertex).for_each(|other| decided[other] += 1);
        }
        let layers = shapes.into_iter().map(|shape| (shape, self.judge.cost(shape))).collect();
        Annealed { order: order.to_vec(), places, layers }
    }

    /// Fills `layers` with those that would follow the places from `first` up to `last`. `decided` is
    /// working space, which is right only at the sliding vertex and its neighbours.
    fn try_slide(
        &mut self,
        Annealed { order, places, layers: old }: &Annealed,
        Slide { first, last, is_delay }: Slide,
        decided: &mut [u32],
        layers: &mut Vec<(Shape, f64)>,
    ) {
        let vertex = order[if is_delay { first } else { last }];
        for near in self.neighbours(vertex).chain([vertex]) {
            decided[near] = self.neighbours(near).filter(|&v| places[v] < first).count() as u32;
        }
        layers.clear();
        for at in first..last {
            let pass = |passed: usize, decided: &mut [u32]| {
                let others = self.neighbours(order[passed]);
                others.for_each(|other| decided[other] = decided[other].wrapping_add(1));
            };
            let shape = if is_delay {
                pass(at + 1, decided);
                old[at + 2].0 - self.change(vertex, decided, |other| places[other] <= at + 1)
            } else {
                let change = self.change(vertex, decided, |other| places[other] < at);
                pass(at, decided);
                old[at].0 + change
            };
            layers.push((shape, self.judge.cost(shape)));
        }
    }

    /// The change of shape when `vertex` is finished, where `finished` says who went before.
    #[inline]
    fn change(&self, vertex: usize, decided: &[u32], finished: impl Fn(usize) -> bool) -> Shape {
        let mut change = self.judge.leaving(vertex, decided[vertex]);
        for &Link { other, parallel } in &self.links[vertex] {
            let other = other as usize;
            if !finished(other) {
                change = change + self.judge.one_more(other, decided[other] + parallel);
            }
        }
        change
    }

    fn neighbours(&self, vertex: usize) -> impl Iterator<Item = usize> {
        self.links[vertex].iter().map(|link| link.other as usize)
    }

    fn hub_alone(&self) -> Shape {
        let hub = Shape { any_degree: 1, bits: 4 * BIT, ..Shape::default() };
        self.judge.problem.hub.map_or(Shape::default(), |_| hub)
    }
}

impl Annealed {
    fn accept(&mut self, Slide { first, last, is_delay }: Slide, layers: &[(Shape, f64)]) {
        self.order[first..=last].rotate_left(if is_delay { 1 } else { last - first });
        (first..=last).for_each(|at| self.places[self.order[at]] = at);
        self.layers[first + 1..=last].copy_from_slice(layers);
    }
}

#[cfg(test)]
mod tests {
    use knights_board::Graph;
    use rand::seq::SliceRandom;

    use super::*;

    #[test]
    fn a_slide_leaves_the_layers_that_a_fresh_sweep_finds() {
        let mut random = ChaCha8Rng::seed_from_u64(1);
        for _ in 0..50 {
            let vertices = random.random_range(4..14);
            let mut graph = Graph::new(vertices);
            // So many edges that some are parallel.
            for _ in 0..3 * vertices {
                let one = random.random_range(0..vertices);
                graph.add_edge(one, (one + random.random_range(1..vertices)) % vertices);
            }
            let hub = random.random_bool(0.5).then(|| graph.add_hub(0..vertices, &[]));
            let problem = Problem { hub, ..Problem::new(graph) };
            let mut order = Vec::from_iter(0..vertices);
            order.shuffle(&mut random);
            order.truncate(random.random_range(2..=vertices));

            let mut searcher = Searcher::new(&problem);
            let mut annealed = searcher.annealed(&order);
            let (mut decided, mut layers) = (vec![0; vertices], Vec::new());
            for _ in 0..20 {
                let first = random.random_range(0..order.len() - 1);
                let last = random.random_range(first + 1..order.len());
                let slide = Slide { first, last, is_delay: random.random() };
                searcher.try_slide(&annealed, slide, &mut decided, &mut layers);
                annealed.accept(slide, &layers);
                assert_eq!(annealed.layers, searcher.annealed(&annealed.order).layers);
                if hub.is_none() {
                    let shapes = Vec::from_iter(annealed.layers[1..].iter().map(|layer| layer.0));
                    assert_eq!(shapes, searcher.judge.sweep(&annealed.order).shapes);
                }
            }
        }
    }
}

//! Turns two halves into schemes: who decides the edges in the cut, its slots, and the key.
//!
//! On the ring a-b-c-d-e-f, the halves {a} and {d} leave the cut {b, c, e, f}. Its own edges b-c and
//! e-f touch neither half, so one of the halves must decide each. The half-turn exchanges the halves
//! and those two edges: if each half takes one, the second sweep is a copy of the first.

use crate::patterns::step::MAX_SLOTS;
use crate::plan::order::{self, Judge, Progress, Shape};
use crate::plan::scheme::{MAX_KEY, commute, cut_stars};
use crate::{Problem, Scheme};

/// The work of joining a layer, in layers.
const JOIN_LAYERS: f64 = 3.0;
/// What is left of the work on the last layers when a mirror halves the cut's.
const MIRRORED_SHARE: f64 = 0.6;

/// Listing the values of the key takes about a hundredth of this work for each.
const WORK_A_UNIT: f64 = 1000.0;

type Symmetry<'a> = Option<&'a Vec<usize>>;

/// A scheme and its rough cost, in words of work.
pub(crate) struct Proposal {
    pub(crate) cost: f64,
    pub(crate) scheme: Scheme,
}

/// An order split into two halves that share no edge, and the vertices between them.
pub(crate) struct Cut<'a> {
    problem: &'a Problem,
    halves: [Vec<usize>; 2],
    progress: [Progress; 2],
    vertices: Vec<usize>,
    edges: Vec<usize>,
    half_of: Vec<Option<usize>>,
}

impl<'a> Cut<'a> {
    /// Cuts `order` after `at` vertices, if that leaves a far half.
    pub(crate) fn after(
        problem: &'a Problem,
        judge: &mut Judge,
        order: &[usize],
        at: usize,
    ) -> Option<Self> {
        let near = judge.sweep(&order[..at]);
        let far: Vec<usize> =
            order[at..].iter().rev().copied().filter(|&vertex| near.decided[vertex] == 0).collect();
        (!far.is_empty()).then(|| Cut::between(problem, judge, [order[..at].to_vec(), far]))
    }

    pub(crate) fn between(
        problem: &'a Problem,
        judge: &mut Judge,
        halves: [Vec<usize>; 2],
    ) -> Self {
        let progress = halves.each_ref().map(|half| judge.sweep(half));
        let mut half_of = vec![None; problem.graph.vertex_count()];
        (0..2)
            .for_each(|half| halves[half].iter().for_each(|&vertex| half_of[vertex] = Some(half)));
        let within = |&edge: &usize| {
            problem.graph.edges()[edge].ends.iter().all(|&end| half_of[end].is_none())
        };
        let edges = (0..problem.graph.edges().len()).filter(within).collect();
        let vertices = (0..half_of.len()).filter(|&vertex| half_of[vertex].is_none()).collect();
        Cut { problem, halves, progress, vertices, edges, half_of }
    }

    pub(crate) fn widest(&self) -> usize {
        self.progress.iter().map(Progress::widest).fold(self.vertices.len(), usize::max)
    }

    /// Each swap and mirror, or none, that the halves allow.
    pub(crate) fn groups(
        &self,
        symmetries: &[&'a Vec<usize>],
    ) -> impl Iterator<Item = [Symmetry<'a>; 2]> {
        let options = |flip: usize| -> Vec<Symmetry> {
            let fits = |images: &&Vec<usize>| {
                images
                    .iter()
                    .zip(&self.half_of)
                    .all(|(&image, half)| self.half_of[image] == half.map(|h| h ^ flip))
            };
            symmetries.iter().copied().filter(fits).take(4).map(Some).chain([None]).collect()
        };
        let (swaps, mirrors) = (options(1), options(0));
        let pairs = swaps
            .into_iter()
            .flat_map(move |swap| mirrors.clone().into_iter().map(move |mirror| [swap, mirror]));
        pairs.filter(|&[swap, mirror]| {
            swap.zip(mirror).is_none_or(|(swap, mirror)| commute(swap, mirror))
        })
    }

    /// Whether this swap and mirror leave no joint edges.
    pub(crate) fn shares_evenly(&self, group: [Symmetry; 2]) -> bool {
        self.edge_orbits(group).1.is_empty()
    }

    /// Classes of the cut's edges, each edge with whether it goes to the other half than the first;
    /// and the joint edges, which would have to go to both.
    fn edge_orbits(&self, [swap, mirror]: [Symmetry; 2]) -> (Vec<Vec<(usize, bool)>>, Vec<usize>) {
        let (mut orbits, mut joint): (Vec<Vec<(usize, bool)>>, _) = (Vec::new(), Vec::new());
        for &edge in &self.edges {
            if joint.contains(&edge) || orbits.iter().flatten().any(|&(known, _)| known == edge) {
                continue;
            }
            let mut orbit = vec![(edge, false)];
            for (images, flips) in [(swap, true), (mirror, false)] {
                let Some(images) = images else { continue };
                orbit.extend(
                    orbit
                        .clone()
                        .into_iter()
                        .map(|(e, far)| (self.problem.edge_image(images, e), far != flips)),
                );
            }
            orbit.sort_unstable();
            orbit.dedup();
            if orbit.windows(2).any(|pair| pair[0].0 == pair[1].0) {
                joint.extend(orbit.iter().filter(|&&(_, far)| far).map(|&(edge, _)| edge));
            } else {
                orbits.push(orbit);
            }
        }
        (orbits, joint)
    }

    /// Each half's edges when these orbits are flipped.
    fn share_out(&self, orbits: &[Vec<(usize, bool)>], flipped: &[bool]) -> [Vec<usize>; 2] {
        [false, true].map(|far| {
            let owned = orbits
                .iter()
                .zip(flipped)
                .flat_map(|(orbit, &flip)| orbit.iter().filter(move |e| (e.1 != flip) == far));
            self.in_stars(owned.map(|&(edge, _)| edge).collect())
        })
    }

    /// The edges in stars, the largest last.
    fn in_stars(&self, mut left: Vec<usize>) -> Vec<usize> {
        let ends = |edge: usize| self.problem.graph.edges()[edge].ends;
        let edges_at = |left: &[usize], vertex: usize| {
            left.iter().filter(|&&e| ends(e).contains(&vertex)).count()
        };
        let mut ordered = Vec::new();
        while let Some(centre) =
            left.iter().flat_map(|&edge| ends(edge)).max_by_key(|&v| edges_at(&left, v))
        {
            ordered.extend(left.extract_if(.., |&mut edge| ends(edge).contains(&centre)));
        }
        ordered.reverse();
        ordered
    }

    /// The cost of each layer that a half's cut edges make, and of the last layer.
    fn tail(&self, judge: &mut Judge, half: usize, edges: &[usize]) -> (Vec<f64>, f64) {
        let progress = &self.progress[half];
        let mut shape: Shape = progress.shapes[progress.shapes.len() - 1];
        let (mut touched, mut costs) = (Vec::new(), Vec::new());
        for star in cut_stars(self.problem, edges) {
            for end in star.links.iter().flat_map(|&(other, _)| [star.centre, other]) {
                let earlier = touched.iter().filter(|&&vertex| vertex == end).count() as u32;
                shape = shape + judge.one_more(end, progress.decided[end] + earlier);
                touched.push(end);
            }
            costs.push(judge.cost(shape));
        }
        (costs, judge.cost(shape))
    }

    /// The best scheme with this swap and mirror.
    pub(crate) fn propose(
        &self,
        judge: &mut Judge,
        source: &str,
        group @ [swap, mirror]: [Symmetry; 2],
    ) -> Proposal {
        let (orbits, joint_edges) = self.edge_orbits(group);
        let joint_edges = self.in_stars(joint_edges);
        let sweeps = if swap.is_some() { 1 } else { 2 };
        let mut cost_of = |flipped: &[bool]| {
            let edges = self.share_out(&orbits, flipped);
            let half_cost = |half: usize| {
                let (layers, last) =
                    self.tail(judge, half, &[&edges[half][..], &joint_edges].concat());
                let late = layers.iter().sum::<f64>() + last * JOIN_LAYERS / 2.0;
                self.progress[half].cost
                    + late * if mirror.is_some() { MIRRORED_SHARE } else { 1.0 }
            };
            (0..sweeps).map(half_cost).sum::<f64>()
        };
        let mut flipped: Vec<bool> =
            (0..orbits.len()).map(|orbit| swap.is_none() && orbit % 2 == 1).collect();
        let mut cost = cost_of(&flipped);
        let mut tries = order::effort(cost) / 500;
        let mut unchanged = 0;
        for orbit in (0..orbits.len()).cycle() {
            if tries == 0 || unchanged == orbits.len() {
                break;
            }
            flipped[orbit] = !flipped[orbit];
            let new = cost_of(&flipped);
            if new < cost {
                (cost, unchanged) = (new, 0);
            } else {
                flipped[orbit] = !flipped[orbit];
            }
            (tries, unchanged) = (tries - 1, unchanged + 1);
        }

        let cut_edges = self.share_out(&orbits, &flipped);
        let (cut, key) = self.slots_and_key(judge, &cut_edges, &joint_edges, group, cost);
        let (order, halves) = (source.to_owned(), self.halves.clone());
        let mut scheme = Scheme {
            order,
            halves,
            cut,
            cut_edges,
            joint_edges,
            key,
            early: Vec::new(),
            thirds: None,
            swap: swap.cloned(),
            mirror: mirror.cloned(),
        };
        if swap.is_some() {
            let worth =
                |vertex| (self.settled_work(judge, 0, &scheme.cut_edges[0], vertex), vertex);
            let mut ranked = Vec::from_iter(scheme.clear_of_joint(self.problem).map(worth));
            ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
            scheme.early = ranked.into_iter().map(|(_, vertex)| vertex).collect();
        }
        Proposal { cost, scheme }
    }

    /// How much of a half's work comes after the degree of `vertex` is settled, or nearly: the work that
    /// fixing its degree prunes.
    fn settled_work(&self, judge: &mut Judge, half: usize, edges: &[usize], vertex: usize) -> f64 {
        let graph = &self.problem.graph;
        let stars = cut_stars(self.problem, edges);
        let tail = self.tail(judge, half, edges).0.into_iter().zip(&stars);
        let tail = tail.map(|(cost, star)| (cost, star.vertices().any(|v| v == vertex)));
        let shapes = &self.progress[half].shapes;
        let body =
            shapes.iter().zip(&self.halves[half]).skip(shapes.len().saturating_sub(4 * MAX_SLOTS));
        let body = body.map(|(&shape, &centre)| {
            (judge.cost(shape), graph.edge_between(centre, vertex).is_some())
        });
        let mut effect = 1.0;
        let layers: Vec<(f64, bool)> = body.chain(tail).collect();
        layers.into_iter().rev().fold(0.0, |work, (cost, touches)| {
            let work = work + cost * effect;
            effect *= if touches { 0.3 } else { 1.0 };
            work
        })
    }

    /// The cut by slot, with the two vertices that the swap exchanges side by side, and the key.
    fn slots_and_key(
        &self,
        judge: &mut Judge,
        edges: &[Vec<usize>; 2],
        joint_edges: &[usize],
        group: [Symmetry; 2],
        cost: f64,
    ) -> (Vec<usize>, Vec<usize>) {
        let image =
            |symmetry: Symmetry, vertex: usize| symmetry.map_or(vertex, |images| images[vertex]);
        let mut worth = |vertex: usize| {
            let far = if group[0].is_some() { (0, image(group[0], vertex)) } else { (1, vertex) };
            [(0, vertex), far]
                .map(|(half, vertex)| self.settled_work(judge, half, &edges[half], vertex))
                .iter()
                .sum::<f64>()
        };
        let mut ranked: Vec<(f64, usize)> =
            self.vertices.iter().map(|&vertex| (worth(vertex), vertex)).collect();
        let is_joint = |vertex: usize| {
            joint_edges.iter().any(|&edge| self.problem.graph.edges()[edge].ends.contains(&vertex))
        };
        ranked.sort_by(|a, b| is_joint(a.1).cmp(&is_joint(b.1)).then(b.0.total_cmp(&a.0)));

        let most = (((cost / WORK_A_UNIT) as u64).max(1).ilog(3) as usize).clamp(4, MAX_KEY - 1);
        let (mut slots, mut key_len) = (Vec::new(), 0);
        for &(_, vertex) in &ranked {
            let before = slots.len();
            for member in
                [vertex, image(group[1], vertex)].into_iter().flat_map(|v| [v, image(group[0], v)])
            {
                if !slots.contains(&member) {
                    slots.push(member);
                }
            }
            if key_len == before && slots.len() <= most && !is_joint(vertex) {
                key_len = slots.len();
            }
        }
        let key = slots[..key_len].to_vec();
        slots.reverse();
        (slots, key)
    }
}

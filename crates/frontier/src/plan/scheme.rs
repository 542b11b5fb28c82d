use serde::{Deserialize, Serialize};

use crate::patterns::step::{MAX_SLOTS, Star};
use crate::{Error, Problem};

/// The most key vertices that a scheme may have.
pub(crate) const MAX_KEY: usize = 13;

/// Everything that decides a count's layers and units, as plain data.
///
/// Checkpoints store it, so its meaning, the assignment of slots and the ranks of pairings are part
/// of their format. How the planner arrives at it is not.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Scheme {
    /// Where the order came from, in words.
    pub(crate) order: String,
    /// The vertices that the near and the far half finish, in order. A one-way sweep has no far half.
    pub(crate) halves: [Vec<usize>; 2],
    /// The vertices between the halves, by slot.
    pub(crate) cut: Vec<usize>,
    /// The edges within the cut that each half then decides, in order.
    pub(crate) cut_edges: [Vec<usize>; 2],
    /// The edges within the cut that a swap keeps in place, so that neither half can have them. The
    /// near half decides them last, after a copy of it has been set aside as the far one.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) joint_edges: Vec<usize>,
    /// The vertices whose degrees decide the units. They hold the cut's highest slots.
    pub(crate) key: Vec<usize>,
    /// With a swap, the cut's vertices that no joint edge touches, in the order in which the near half
    /// settles their degrees. A scheme without them can be divided only into runs of units.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) early: Vec<usize>,
    /// With early vertices, the positions that divide the units into blocks; see `units.rs`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) thirds: Option<[u64; 2]>,
    /// A symmetry that exchanges the halves, so that only one is swept.
    pub(crate) swap: Option<Vec<usize>>,
    /// A symmetry that keeps each half.
    pub(crate) mirror: Option<Vec<usize>>,
}

impl Scheme {
    /// The size of the group that the symmetries generate.
    pub(crate) fn symmetry(&self) -> usize {
        1 << [&self.swap, &self.mirror].into_iter().flatten().count()
    }

    /// The number of halves that are swept.
    pub(crate) fn sweeps(&self) -> usize {
        if self.swap.is_some() { 1 } else { 2 }
    }

    pub(crate) fn stars(&self, problem: &Problem, half: usize) -> Vec<Star> {
        let mut open = vec![true; problem.graph.vertex_count()];
        let finish = |&centre: &usize| {
            open[centre] = false;
            Star::finishing(&problem.graph, centre, |other| open[other])
        };
        self.halves[half]
            .iter()
            .map(finish)
            .chain(cut_stars(problem, &self.cut_edges[half]))
            .chain(cut_stars(problem, if half == 0 { &self.joint_edges } else { &[] }))
            .collect()
    }

    /// The cut's vertices that no joint edge touches.
    pub(crate) fn clear_of_joint(&self, problem: &Problem) -> impl Iterator<Item = usize> {
        let ends = |&edge: &usize| problem.graph.edges()[edge].ends;
        let joint = Vec::from_iter(self.joint_edges.iter().flat_map(ends));
        self.cut.iter().copied().filter(move |vertex| !joint.contains(vertex))
    }

    /// The same units by other layers, and with other ranks at the cut. The mirror image of the order
    /// costs no more, and is no mere copy, since only one of two mirrored values is swept. Without a
    /// mirror, neighbours in the order change places.
    pub(crate) fn reordered(&self, problem: &Problem) -> Scheme {
        let mut other = Scheme { order: "rearranged".to_owned(), ..self.clone() };
        if let Some(mirror) = &self.mirror {
            other.halves.iter_mut().flatten().for_each(|vertex| *vertex = mirror[*vertex]);
            let edges = other.cut_edges.iter_mut().flatten().chain(&mut other.joint_edges);
            edges.for_each(|edge| *edge = problem.edge_image(mirror, *edge));
        } else {
            other.halves.iter_mut().flat_map(|half| half.chunks_mut(2)).for_each(<[_]>::reverse);
        }
        other.cut[..self.cut.len() - self.key.len()].reverse();
        other
    }

    /// Refuses a scheme that would not count the cycles of `problem`.
    pub(crate) fn validate(&self, problem: &Problem) -> Result<(), Error> {
        let demand = |holds: bool, what: &str| {
            if holds {
                Ok(())
            } else {
                Err(Error::Unfit(format!("the stored plan does not fit: {what}")))
            }
        };
        let groups = [&self.halves[0], &self.halves[1], &self.cut];
        demand(
            problem.is_every_vertex(groups.into_iter().flatten().copied()),
            "it has other squares",
        )?;
        let one_way = self.halves[1].is_empty() && self.cut.is_empty();
        demand(one_way || self.halves.iter().all(|half| !half.is_empty()), "a half is empty")?;
        demand(
            self.cut.len() + usize::from(problem.odd_edges.is_some()) <= MAX_SLOTS,
            "its cut is too wide",
        )?;

        const CUT: usize = 2;
        let mut group_of = vec![CUT; problem.graph.vertex_count()];
        (0..2)
            .for_each(|half| self.halves[half].iter().for_each(|&vertex| group_of[vertex] = half));
        let mut owners = vec![None; problem.graph.edges().len()];
        for (half, edges) in
            [&self.cut_edges[0], &self.cut_edges[1], &self.joint_edges].into_iter().enumerate()
        {
            for &edge in edges {
                demand(
                    owners.get_mut(edge).is_some_and(|owner| owner.replace(half).is_none()),
                    "it has other moves",
                )?;
            }
        }
        for (edge, owner) in problem.graph.edges().iter().zip(&owners) {
            let [a, b] = edge.ends.map(|end| group_of[end]);
            demand(
                a + b != 1 && (a == CUT && b == CUT) == owner.is_some(),
                "a move belongs to no one half",
            )?;
        }

        let below_key = self.cut.len().saturating_sub(self.key.len());
        let key_on_top = self.cut[below_key..].iter().all(|vertex| self.key.contains(vertex));
        demand(
            key_on_top && self.key.len() <= MAX_KEY.min(self.cut.len()),
            "its key is not atop its cut",
        )?;
        let clear = Vec::from_iter(self.clear_of_joint(problem));
        demand(self.key.iter().all(|it| clear.contains(it)), "a joint move touches its key")?;
        let has_all =
            self.early.len() == clear.len() && clear.iter().all(|it| self.early.contains(it));
        let has_order =
            has_all && self.swap.is_some() && self.thirds.is_none_or(|it| it.is_sorted());
        demand(
            has_order || (self.early.is_empty() && self.thirds.is_none()),
            "it has other early squares",
        )?;
        demand(self.joint_edges.is_empty() || self.swap.is_some(), "its joint moves have no swap")?;
        for (images, flip) in [(&self.swap, 1), (&self.mirror, 0)] {
            let Some(images) = images else { continue };
            demand(problem.has_involution(images), "the board lacks its symmetry")?;
            let moved = |group: usize| if group == CUT { CUT } else { group ^ flip };
            let fits = images
                .iter()
                .enumerate()
                .all(|(vertex, &image)| group_of[image] == moved(group_of[vertex]))
                && (0..owners.len()).all(|edge| {
                    owners[problem.edge_image(images, edge)] == owners[edge].map(moved)
                })
                && self.key.iter().all(|&vertex| self.key.contains(&images[vertex]));
            demand(fits, "its cut is not symmetric")?;
        }
        let both = self.swap.as_ref().zip(self.mirror.as_ref());
        demand(
            both.is_none_or(|(swap, mirror)| commute(swap, mirror)),
            "its symmetries do not commute",
        )
    }
}

pub(crate) fn commute(one: &[usize], other: &[usize]) -> bool {
    one.iter().zip(other).all(|(&a, &b)| other[a] == one[b])
}

/// Makes one star of each run of edges that share a vertex.
pub(crate) fn cut_stars(problem: &Problem, mut edges: &[usize]) -> Vec<Star> {
    let ends = |edge: usize| problem.graph.edges()[edge].ends;
    let mut stars = Vec::new();
    while let Some(&first) = edges.first() {
        let run = |centre: usize| {
            (edges.iter().take_while(|&&edge| ends(edge).contains(&centre)).count(), centre)
        };
        let (len, centre) = run(ends(first)[0]).max(run(ends(first)[1]));
        let links = edges[..len]
            .iter()
            .map(|&edge| (ends(edge)[0] + ends(edge)[1] - centre, edge))
            .collect();
        stars.push(Star { centre, links, finishes: false });
        edges = &edges[len..];
    }
    stars
}

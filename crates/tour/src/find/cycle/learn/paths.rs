//! The paths that the taken edges make, watched for one that closes too soon.

use super::trail::{Literal, Trail};

pub(super) struct Paths {
    /// For the end of a path, its other end.
    mates: Vec<usize>,
    /// Each edge that was linked in: its place in the trail, its ends, and their mates before.
    links: Vec<(usize, [usize; 2], [usize; 2])>,
    /// The number of the trail's literals that have been read.
    read: usize,
    is_inside: Vec<bool>,
}

impl Paths {
    pub(super) fn new(vertices: usize) -> Paths {
        let (mates, is_inside) = ((0..vertices).collect(), vec![false; vertices]);
        Paths { mates, links: Vec::new(), read: 0, is_inside }
    }

    /// Reads on in a trail that is propagated. If a loop leaves vertices out, gives the edges that
    /// lead out of it, which are all dropped.
    pub(super) fn short_loop(&mut self, trail: &mut Trail) -> Option<Vec<Literal>> {
        while let Some(&literal) = trail.literals.get(self.read) {
            if literal.is_taken() {
                let ends = trail.graph.edges()[literal.edge()].ends;
                let far_ends @ [x, y] = ends.map(|end| self.mates[end]);
                if x == ends[1] && self.links.len() + 1 < self.mates.len() {
                    return Some(self.exits(trail, x));
                }
                (self.mates[x], self.mates[y]) = (y, x);
                self.links.push((self.read, ends, far_ends));
            }
            self.read += 1;
        }
        None
    }

    /// Forgets all but so many literals.
    pub(super) fn undo_to(&mut self, kept: usize) {
        self.read = self.read.min(kept);
        while let Some((_, [a, b], [x, y])) = self.links.pop_if(|link| link.0 >= kept) {
            (self.mates[x], self.mates[y]) = (a, b);
        }
    }

    fn exits(&mut self, trail: &mut Trail, start: usize) -> Vec<Literal> {
        let (mut members, mut next) = (Vec::new(), Some(start));
        while let Some(vertex) = next {
            self.is_inside[vertex] = true;
            members.push(vertex);
            next = trail.graph.links(vertex).iter().find_map(|&(other, edge)| {
                (!self.is_inside[other] && trail.holds(Literal::new(edge, true))).then_some(other)
            });
        }
        trail.work += 2 * members.len();
        let links = members.iter().flat_map(|&vertex| trail.graph.links(vertex));
        let outward = links.filter(|&&(other, _)| !self.is_inside[other]);
        let exits = outward.map(|&(_, edge)| Literal::new(edge, true)).collect();
        members.into_iter().for_each(|vertex| self.is_inside[vertex] = false);
        exits
    }
}

//! Directed graphs. Each vertex becomes two halves with a required edge between them, one where its
//! arcs arrive and one where they leave, and each arc an edge from one half to another. A tour of
//! that undirected graph meets the two kinds by turns, so it is one tour that follows the arcs.
//!
//! Vertex `v` has the halves `2v` and `2v + 1`, so the arc from 0 to 1 is the edge from 1 to 2.

use knights_board::Square;
use num_bigint::BigUint;

use crate::{Breakdown, Kind, TourGraph};

impl TourGraph {
    /// The tour along the arcs that a path through the halves stands for.
    pub(super) fn along_arcs(&self, halves: &[usize]) -> Vec<Square> {
        let mut tour = Vec::from_iter(halves.iter().step_by(2).map(|&half| self.square(half)));
        if halves[0].is_multiple_of(2) && halves[1] == halves[0] + 1 {
            return tour;
        }
        // A cycle may be written backwards, or from the middle of a vertex.
        if halves[0].is_multiple_of(2) != (halves[0] / 2 == halves[1] / 2) {
            tour.reverse();
        }
        if self.kind == Kind::Closed {
            let place = |half: Option<usize>| {
                tour.iter().position(|&square| half.is_some_and(|it| self.square(it) == square))
            };
            let start = place(self.from).or(place(self.to).map(|last| last + 1)).or(place(Some(0)));
            tour.rotate_left(start.unwrap_or(0));
        }
        tour
    }

    /// A vertex that no arc serves, where that rules out every tour.
    pub(super) fn stranded_vertex(&self) -> Option<String> {
        let is_closed = self.kind == Kind::Closed;
        let sides = [(self.from, "leads to", "first"), (self.to, "leaves", "last")];
        sides.into_iter().enumerate().find_map(|(side, (end, verb, which))| {
            let is_stranded =
                |&half: &usize| self.graph.degree(half) == 1 && (is_closed || Some(half) != end);
            let spare = usize::from(!is_closed && end.is_none());
            let half = (side..self.vertices()).step_by(2).filter(is_stranded).nth(spare)?;
            let name = self.asked.place.name(self.square(half));
            let but = format!(", and another vertex must be the {which}");
            Some(format!("no arc {verb} {name}{}", if is_closed { "" } else { &but }))
        })
    }

    /// The counts of a breakdown by the arcs or the ends, given those by pairs of halves.
    pub(crate) fn pairs_along_arcs(&self, pairs: &mut Vec<([usize; 2], BigUint)>) {
        pairs.retain(|([a, b], _)| a / 2 != b / 2);
        for (ends, _) in pairs {
            // An arc begins at a way out, and a tour at a way in.
            if ends[0].is_multiple_of(2) == (self.breakdown == Some(Breakdown::Moves)) {
                ends.reverse();
            }
        }
    }
}

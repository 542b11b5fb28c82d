//! Picks one numbering of each tour, for the questions that a search answers numbering by numbering.
//!
//! The closed tour `a b c d` is also `c d a b` and, unless tours are directed, `d c b a`. Of such
//! *copies* that meet the conditions, the sieve keeps the one with the lowest hash. The first in
//! the alphabet would do for a count, but a list could then go for ages without keeping any.

use crate::model::question::{check_squares, sorted_once};
use crate::model::rules::Rules;
use crate::model::source::Images;
use crate::{Breakdown, Error, TourGraph};

/// Each unit of the search has a sum for every two squares.
const MAX_SQUARES_BY_ENDS: usize = 256;

#[derive(Debug)]
pub(crate) struct Sieve {
    pub(crate) tours: TourGraph,
    /// Those of the question, with a start for a cycle that may have any.
    pub(crate) rules: Rules,
    /// The symmetries by which tours are alike, the identity first.
    group: Vec<Images>,
}

impl Sieve {
    pub(crate) fn new(tours: &TourGraph) -> Result<Sieve, Error> {
        if tours.breakdown == Some(Breakdown::Ends) {
            check_squares(tours.vertices(), MAX_SQUARES_BY_ENDS)?;
        }
        let mut rules = tours.rules.clone();
        if rules.is_closed && !rules.are_numbered() && rules.from.is_empty() && rules.to.is_empty()
        {
            rules.from.push(rules.via.first().copied().unwrap_or(0));
        }
        let identity = (0..tours.vertices()).collect();
        let group = if tours.distinct { group(tours)? } else { vec![identity] };
        Ok(Sieve { tours: tours.clone(), rules, group })
    }

    /// Whether a path or cycle of the graph is the numbering that stands for its tour.
    pub(crate) fn keeps(&self, path: &[usize]) -> bool {
        self.rules.admit(path) && self.is_first(path, &self.group, self.tours.is_directed())
    }

    /// The numbering that stands for the same tour as this one.
    pub(crate) fn kept_copy(&self, path: Vec<usize>) -> Vec<usize> {
        let copies = self.copies(&path, &self.group, self.tours.is_directed());
        let kept = copies.min_by_key(|copy| hash(copy));
        kept.unwrap_or(path)
    }

    /// The part of a tour that a numbering is, if all the copies of that tour are to add up to 1.
    pub(crate) fn share(&self, path: &[usize]) -> f64 {
        let copies = self.copies(path, &self.group, self.tours.is_directed());
        let copies = || sorted_once(copies.collect(), Vec::clone).len();
        if self.rules.admit(path) { 1.0 / copies() as f64 } else { 0.0 }
    }

    /// How many sums [`Sieve::tally`] has: the tours, those from each vertex, and those of each pair.
    pub(crate) fn sums(&self) -> usize {
        let vertices = self.tours.vertices();
        1 + self.starts()
            + match self.tours.breakdown {
                None => 0,
                Some(Breakdown::Moves) => self.tours.graph.edges().len(),
                Some(Breakdown::Ends) => vertices * vertices,
            }
    }

    pub(crate) fn tally(&self, path: &[usize], sums: &mut [u64]) {
        if !self.rules.admit(path) {
            return;
        }
        let TourGraph { graph, by_start, breakdown, .. } = &self.tours;
        let (first, last, alone) = (path[0], path[path.len() - 1], &self.group[..1]);
        let is_kept = self.is_first(path, &self.group, self.tours.is_directed());
        sums[0] += u64::from(is_kept);
        if *by_start && self.is_first(path, alone, true) {
            sums[1 + first] += 1;
        }
        let pairs = &mut sums[1 + self.starts()..];
        if *breakdown == Some(Breakdown::Ends) && self.is_first(path, alone, false) {
            pairs[first.min(last) * path.len() + first.max(last)] += 1;
        } else if *breakdown == Some(Breakdown::Moves) && is_kept {
            let closing = self.rules.is_closed.then_some([last, first]);
            for [a, b] in path.windows(2).map(|pair| [pair[0], pair[1]]).chain(closing) {
                pairs[graph.edge_between(a, b).expect("a tour goes along the edges")] += 1;
            }
        }
    }

    /// How many of the sums are by start.
    pub(super) fn starts(&self) -> usize {
        if self.tours.by_start { self.tours.vertices() } else { 0 }
    }

    fn is_first(&self, path: &[usize], group: &[Images], is_directed: bool) -> bool {
        let own = (hash(path), path);
        self.copies(path, group, is_directed).all(|copy| (hash(&copy), &copy[..]) >= own)
    }

    fn copies(
        &self,
        path: &[usize],
        group: &[Images],
        is_directed: bool,
    ) -> impl Iterator<Item = Vec<usize>> {
        let ways = move |images: &Images| {
            let image = Vec::from_iter(path.iter().map(|&vertex| images[vertex]));
            let reverse = (!is_directed).then(|| image.iter().rev().copied().collect());
            reverse.into_iter().chain([image])
        };
        let starts = |way: Vec<usize>| {
            let (fixed, free) =
                if self.rules.are_numbered() { (Some(way), None) } else { (None, Some(way)) };
            free.into_iter().flat_map(|way| self.rules.rotations(way)).chain(fixed)
        };
        group.iter().flat_map(ways).flat_map(starts).filter(|copy| self.rules.admit(copy))
    }
}

/// The symmetries that keep the moves, the ends, and the sets of squares that `via` and the clues name.
fn group(tours: &TourGraph) -> Result<Vec<Images>, Error> {
    let Rules { is_closed, from, to, via, clues, .. } = &tours.rules;
    // Two single ends of an undirected cycle say no more than the required move between them.
    let are_a_move = !tours.has_sets_of_ends() && !tours.is_directed();
    let are_ends_idle =
        *is_closed && !tours.rules.have_order() && (from.is_empty() || to.is_empty() || are_a_move);
    let clues = Vec::from_iter(clues.iter().map(|&(_, vertex)| vertex));
    let keeps_moves = tours.source.keeps(&tours.graph);
    let keeps = |images: &Images| {
        let sends = |some: &[usize], onto: &[usize]| {
            some.len() == onto.len() && some.iter().all(|&at| onto.contains(&images[at]))
        };
        let keeps_ends = sends(from, from) && sends(to, to)
            || !tours.is_directed() && sends(from, to) && sends(to, from);
        (are_ends_idle || keeps_ends)
            && sends(via, via)
            && sends(&clues, &clues)
            && keeps_moves(images)
    };
    Ok(tours.source.group()?.into_iter().filter(keeps).collect())
}

/// Stored sums depend on it, so it is the same on every platform.
fn hash(path: &[usize]) -> u64 {
    let mix = |hash: u64, &vertex: &usize| {
        (hash.rotate_left(29) ^ vertex as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15)
    };
    path.iter().fold(0, mix)
}

//! From the totals, which speak of vertices, to the report, which speaks of squares.

use knights_board::Square;
use num_bigint::BigUint;

use super::cycles::residue;
use super::{Burnside, Reduction, Totals};
use crate::{Breakdown, Error, Kind, Receipt, Report, TourGraph};

impl Reduction {
    /// The answer. `terms` are the counts of the jobs of `burnside`.
    pub(crate) fn report(
        &self,
        mut totals: Totals,
        burnside: Option<&Burnside>,
        terms: &[BigUint],
        receipt: Receipt,
    ) -> Result<Report, Error> {
        let tours = &self.question;
        let directed = |count: &BigUint| tours.directed(count, tours.is_directed());
        let mut fixed = burnside.map(|burnside| burnside.fixed(&totals.tours, terms));
        fixed.iter_mut().flatten().for_each(|(_, count)| *count = directed(count));
        let count = match &fixed {
            Some(fixed) => Burnside::distinct(fixed)?,
            None => directed(&totals.tours),
        };
        let mut pairs = totals.pairs.take();
        if tours.breakdown == Some(Breakdown::Moves) {
            pairs.iter_mut().flatten().for_each(|(_, count)| *count = directed(count));
        }
        let on_squares = |counts: Vec<BigUint>| {
            let ways_in = counts.into_iter().step_by(1 + usize::from(tours.source.is_halved()));
            tours.asked.place.squares().into_iter().zip(ways_in).collect()
        };
        Ok(Report {
            question: tours.asked.clone(),
            count: residue(count, tours.modulus),
            by_start: self.by_vertex(totals).map(on_squares),
            pairs: pairs.map(|pairs| tours.pairs_of_squares(pairs)),
            reason: self.obstacle.clone(),
            fixed: fixed.map(|fixed| tours.with_symmetry_names(fixed)),
            classes: burnside.map_or(Vec::new(), Burnside::classes),
            receipt,
        })
    }

    fn by_vertex(&self, totals: Totals) -> Option<Vec<BigUint>> {
        let &TourGraph { kind, from, to, by_start: asked, ref source, .. } = &self.question;
        let directed = self.question.directed(&totals.tours, !source.is_halved());
        let only_at = |start| (0..self.squares()).map(move |vertex| u8::from(vertex == start));
        match (kind, from) {
            _ if self.question.is_counted_as_asked() => totals.by_end,
            (Kind::Closed, _) => asked.then(|| vec![directed; self.squares()]),
            (_, Some(from)) => asked.then(|| only_at(from).map(|one| &directed * one).collect()),
            (_, None) => {
                let mut counts = totals.by_end?;
                if let Some(to) = to.filter(|_| self.squares() > 1) {
                    counts[to] = BigUint::ZERO;
                }
                Some(counts)
            }
        }
    }
}

impl TourGraph {
    /// A board's pairs go in the order of their names.
    fn pairs_of_squares(
        &self,
        mut pairs: Vec<([usize; 2], BigUint)>,
    ) -> Vec<([Square; 2], BigUint)> {
        let place = &self.asked.place;
        if place.has_arcs() {
            self.pairs_along_arcs(&mut pairs);
        }
        let on_squares = |(ends, count): ([usize; 2], BigUint)| {
            let mut ends = ends.map(|vertex| self.square(vertex));
            if !place.has_arcs() {
                ends.sort_by_key(|&square| place.name_order(square));
            }
            (ends, count)
        };
        let mut pairs = Vec::from_iter(pairs.into_iter().map(on_squares));
        pairs.sort_by_key(|(ends, _)| ends.map(|square| place.name_order(square)));
        pairs
    }

    /// A graph's symmetries have only their places in its group for names.
    fn with_symmetry_names(&self, fixed: Vec<(usize, BigUint)>) -> Vec<(String, BigUint)> {
        let group = self.moves().map(|moves| moves.board().symmetries_with_shifts());
        let name = |at: usize| match &group {
            Some(group) => group[at].to_string(),
            None => format!("symmetry {at}"),
        };
        fixed.into_iter().map(|(at, count)| (name(at), count)).collect()
    }
}

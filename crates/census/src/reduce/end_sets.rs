//! Open tours whose ends lie in sets, as jobs that each have one end fixed.
//!
//! Take the tours from a1 or e5. One job has those between a1 and e5, which suit both ways round.
//! A second has the others that end at a1, and a third the others that end at e5.

use std::collections::BTreeMap;

use num_bigint::BigUint;

use super::reduction::MAX_SQUARES_IN_JOBS;
use super::{Counted, Job, Reduction, Totals};
use crate::{Breakdown, Cause, Error, Kind, TourGraph};

/// The tours between one vertex and any of some others.
pub(super) struct Fan {
    pivot: usize,
    others: Vec<usize>,
    is_both_ways: bool,
}

impl TourGraph {
    fn may_run(&self, first: usize, last: usize) -> bool {
        let allows = |ends: &[usize], end| ends.is_empty() || ends.binary_search(&end).is_ok();
        allows(&self.rules.from, first) && allows(&self.rules.to, last)
    }

    /// Fans that have each tour once. Their pivots are the smaller set of ends.
    pub(super) fn fans(&self) -> Result<Vec<Fan>, Error> {
        let sets = [&self.rules.from, &self.rules.to].into_iter().filter(|set| !set.is_empty());
        let pivots = sets.min_by_key(|set| set.len()).expect("there is a set of ends");
        if pivots.len() > MAX_SQUARES_IN_JOBS / self.vertices() {
            return Err(Cause::Starts { counts: pivots.len() }.into());
        }
        let mut fans = Vec::new();
        for (done, &pivot) in (1..).zip(pivots) {
            if self.obstacle_between(self.kind, Some(pivot), None).is_some() {
                continue;
            }
            let mut ends = self.graph.possible_ends(&[pivot]);
            ends.retain(|end| pivots[..done].binary_search(end).is_err());
            ends.retain(|&end| self.kind == Kind::Open || !self.graph.could_close(pivot, end));
            for ways in [1, 2] {
                let suits = |&end: &usize| {
                    u8::from(self.may_run(pivot, end)) + u8::from(self.may_run(end, pivot)) == ways
                };
                let others = ends.iter().copied().filter(suits).collect();
                fans.push(Fan { pivot, others, is_both_ways: ways == 2 });
            }
        }
        fans.retain(|fan| !fan.others.is_empty());
        Ok(fans)
    }
}

impl Reduction {
    /// A job for each fan, as an engine that can tally edges would do it.
    pub(super) fn fan_jobs(&self) -> Result<Vec<Job>, Error> {
        let tours = &self.question;
        let (cycles, moves) = (tours.cycles(), tours.graph.edges().len());
        let job = |Fan { pivot, others, is_both_ways }: &Fan| {
            let ways = if *is_both_ways { "both ways" } else { "one way" };
            let label = format!("open tours at {}, {ways}", tours.name(*pivot));
            let job = cycles.clone().with_hub(label, &[*pivot], others);
            let tallied = match (tours.breakdown, tours.by_start) {
                (None, false) => 0..0,
                (Some(Breakdown::Moves), _) => 0..job.graph.edges().len(),
                _ => moves..job.graph.edges().len(),
            };
            Job { tallied, ..job }
        };
        Ok(tours.fans()?.iter().map(job).collect())
    }

    /// Puts together the results of [`Reduction::fan_jobs`].
    pub(super) fn fan_totals(&self, jobs: &[Job], gathered: &[Counted]) -> Result<Totals, Error> {
        let tours = &self.question;
        let mut by_start = vec![BigUint::ZERO; tours.vertices()];
        let mut pairs = BTreeMap::from_iter(self.empty_pairs().unwrap_or_default());
        let mut count = BigUint::ZERO;
        for ((fan, job), counted) in tours.fans()?.iter().zip(jobs).zip(gathered) {
            let doubling = u8::from(fan.is_both_ways && tours.is_directed());
            count += &counted.cycles << doubling;
            for (edge, uses) in job.tallied.clone().zip(&counted.by_edge) {
                let Some(end) = job.end_of(edge) else {
                    *pairs.entry(job.graph.edges()[edge].ends).or_default() += uses << doubling;
                    continue;
                };
                if end == fan.pivot || uses.bits() == 0 {
                    continue;
                }
                for [first, last] in [[fan.pivot, end], [end, fan.pivot]] {
                    by_start[first] += uses * u8::from(tours.may_run(first, last));
                }
                if tours.breakdown == Some(Breakdown::Ends) {
                    pairs.insert([end.min(fan.pivot), end.max(fan.pivot)], uses.clone());
                }
            }
        }
        Ok(Totals {
            tours: count,
            by_end: tours.by_start.then_some(by_start),
            pairs: tours.breakdown.map(|_| pairs.into_iter().collect()),
        })
    }
}

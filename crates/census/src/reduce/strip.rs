//! The counts of many lengths of a strip, from one sweep of the longest.

use num_bigint::BigUint;

use super::Job;
use super::cycles::{less_closable, residue};
use crate::model::budget::{count_bytes, guessed_bits};
use crate::{Error, Family, Kind, Question, TourGraph};

pub(crate) struct StripReduction {
    longest: TourGraph,
    /// The vertices of each row's graph.
    sizes: Vec<usize>,
    orders: Vec<Vec<usize>>,
    /// For each required edge, the fewest first vertices that hold it, in rising order.
    required_from: Vec<usize>,
}

impl StripReduction {
    /// `None` unless the members, which [`Family::is_one_sweep`] must accept, can share a sweep in
    /// at least this many different orders. `longest` is the last of them.
    pub(crate) fn new(
        family: &Family,
        sizes: &[u32],
        longest: &Question,
        fewest_orders: usize,
    ) -> Result<Option<StripReduction>, Error> {
        let longest = longest.on_graph(Question::MAX_SQUARES)?;
        let orders = family.growth.orders(&longest.asked.place, sizes)?;
        let orders = Vec::from_iter(orders.iter().map(|order| longest.vertices_of(order)));
        if !longest.has_fit_ends() || orders.len() < fewest_orders {
            return Ok(None);
        }
        let halving = u8::from(longest.source.is_halved());
        let sizes = sizes.iter().map(|&size| family.growth.square_count(size) << halving).collect();
        let mut holding = vec![0; longest.vertices()];
        orders[0].iter().zip(1..).for_each(|(&vertex, first)| holding[vertex] = first);
        let required = longest.graph.edges().iter().filter(|edge| edge.required);
        let mut required_from =
            Vec::from_iter(required.map(|edge| holding[edge.ends[0]].max(holding[edge.ends[1]])));
        required_from.sort_unstable();
        Ok(Some(StripReduction { longest, sizes, orders, required_from }))
    }

    /// About the memory of a list of all the rows' counts.
    pub(crate) fn row_bytes(&self) -> u64 {
        self.sizes.iter().map(|&squares| count_bytes(guessed_bits(squares))).sum()
    }

    /// The main job, after that of the closed tours if those have to be subtracted.
    pub(crate) fn jobs(&self) -> Vec<Job> {
        let closed = Job {
            label: "table of closed tours".to_owned(),
            prefixes: Some(self.sizes.clone()),
            orders: self.orders.clone(),
            ..self.longest.cycles()
        };
        let ends = self.longest.fixed_ends();
        let all = Vec::from_iter(0..self.longest.vertices());
        let open = |job: Job| job.with_hub("table of open tours".to_owned(), &ends, &all);
        match self.longest.kind {
            Kind::Closed => vec![closed],
            Kind::StrictlyOpen if ends.len() < 2 => vec![closed.clone(), open(closed)],
            _ => vec![open(closed)],
        }
    }

    /// A row's count, from those of the main job and of the one before it.
    pub(crate) fn row(
        &self,
        index: usize,
        cycles: &BigUint,
        closed: Option<&BigUint>,
    ) -> Result<BigUint, Error> {
        let longest = &self.longest;
        let size = self.sizes[index];
        let cuts = || match longest.from.or(longest.to) {
            None => size.saturating_sub(self.required_from.partition_point(|&from| from <= size)),
            end => longest.cuts(size, end),
        };
        let strictly = closed
            .map(|closed| less_closable(cycles, closed, cuts(), longest.modulus))
            .transpose()?;
        let count = longest.directed(strictly.as_ref().unwrap_or(cycles), longest.is_directed());
        Ok(residue(count, longest.modulus))
    }
}

//! How many cycles of a multigraph follow one cycle of its vertices.

use std::ops::AddAssign;

use hashbrown::HashMap;
use num_bigint::BigUint;

use crate::{Problem, Voltages};

/// The voltages of the usable edges from each vertex to each other.
#[derive(Debug)]
pub(crate) struct Bundles {
    choices: HashMap<[usize; 2], Vec<usize>>,
    voltages: Voltages,
    /// Whether the choices along any cycle multiply to less than 2^64.
    fits_word: bool,
}

impl Bundles {
    /// `None` if each cycle of vertices is just one cycle. For three vertices or more.
    pub(crate) fn new(problem: &Problem) -> Option<Bundles> {
        let graph = &problem.graph;
        let mut pairs: Vec<[usize; 2]> = graph.edges().iter().map(|edge| edge.ends).collect();
        pairs.sort_unstable();
        if problem.voltages.is_none() && pairs.windows(2).all(|two| two[0] != two[1]) {
            return None;
        }
        let voltages = voltages_of(problem);
        let (mut choices, mut bound) = (HashMap::new(), Some(1u64));
        for from in 0..graph.vertex_count() {
            let mut links = graph.links(from).to_vec();
            links.sort_unstable();
            let mut most = 1;
            for bundle in links.chunk_by(|a, b| a.0 == b.0) {
                let all: Vec<usize> = bundle.iter().map(|&(_, edge)| edge).collect();
                let required = all.iter().copied().filter(|&edge| graph.edges()[edge].required);
                let usable = match required.collect::<Vec<_>>()[..] {
                    [] => all,
                    [edge] => vec![edge],
                    _ => Vec::new(),
                };
                most = most.max(usable.len() as u64);
                let along = usable.into_iter().map(|edge| voltages.along(graph, edge, from));
                choices.insert([from, bundle[0].0], along.collect());
            }
            bound = bound.and_then(|bound| bound.checked_mul(most));
        }
        Some(Bundles { choices, voltages, fits_word: bound.is_some() })
    }

    /// Adds to `total` the admitted ways to choose an edge for each (from, to) step of a cycle.
    pub(crate) fn add_ways(&self, steps: impl Iterator<Item = [usize; 2]>, total: &mut BigUint) {
        if self.fits_word {
            *total += self.ways::<u64>(steps);
        } else {
            *total += self.ways::<BigUint>(steps);
        }
    }

    fn ways<N>(&self, steps: impl Iterator<Item = [usize; 2]>) -> N
    where
        N: Clone + From<u8> + for<'a> AddAssign<&'a N>,
    {
        let modulus = self.voltages.modulus;
        let mut by_sum = vec![N::from(0); modulus];
        by_sum[0] = N::from(1);
        let mut common = 0;
        for step in steps {
            match &self.choices[&step][..] {
                [only] => common += only,
                several => {
                    let mut next = vec![N::from(0); modulus];
                    for (sum, ways) in by_sum.iter().enumerate() {
                        several.iter().for_each(|voltage| next[(sum + voltage) % modulus] += ways);
                    }
                    by_sum = next;
                }
            }
        }
        let mut total = N::from(0);
        for sum in (0..modulus).filter(|sum| self.voltages.admits(sum + common)) {
            total += &by_sum[sum];
        }
        total
    }
}

/// The cycles of a graph of two vertices, which are pairs of its edges.
pub(crate) fn two_vertex_cycles(problem: &Problem) -> u64 {
    let (edges, voltages) = (problem.graph.edges(), voltages_of(problem));
    let required = edges.iter().filter(|edge| edge.required).count();
    let is_cycle = |&(out, back): &(usize, usize)| {
        usize::from(edges[out].required) + usize::from(edges[back].required) == required
            && voltages.admits(voltages.of_edge[out] + voltages.negate(voltages.of_edge[back]))
    };
    let pairs = (0..edges.len()).flat_map(|out| (0..out).map(move |back| (out, back)));
    pairs.filter(is_cycle).count() as u64
}

/// The problem's voltages, or ones that admit every cycle.
fn voltages_of(problem: &Problem) -> Voltages {
    let trivial = || Voltages { modulus: 1, of_edge: vec![0; problem.graph.edges().len()] };
    problem.voltages.clone().unwrap_or_else(trivial)
}

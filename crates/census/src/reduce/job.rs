//! One count of cycles, which any engine can make.

use std::ops::Range;
use std::sync::Arc;

use knights_board::Graph;
use num_bigint::BigUint;

use super::Sieve;
use crate::model::budget::graph_bytes;

/// The undirected Hamiltonian cycles of a graph that use its required edges.
#[derive(Clone, Debug, Default)]
pub(crate) struct Job {
    /// What it counts. Checkpoints and shards know a job by this, so it must never be reworded.
    pub(crate) label: String,
    pub(crate) graph: Graph,
    /// The vertex that turns paths into cycles.
    pub(crate) hub: Option<usize>,
    /// If given, a cycle must use an odd number of these edges.
    pub(crate) odd_edges: Option<Vec<usize>>,
    pub(crate) voltages: Option<Voltages>,
    /// Moves that may not join a path's ends. Only the search can see to that.
    pub(crate) apart: Option<Graph>,
    /// If given, what is counted is the numberings that this keeps. Only the search can see to that.
    pub(crate) sieve: Option<Arc<Sieve>>,
    /// For a table, the counts wanted are those on the first so many vertices of an order.
    pub(crate) prefixes: Option<Vec<usize>>,
    /// The edges whose uses are to be counted too. Only the sweep can see to that.
    pub(crate) tallied: Range<usize>,
    /// If given, any count that is congruent to the true one will do.
    pub(crate) modulus: Option<u32>,
    /// Hints, which change the cost and never the count.
    pub(crate) symmetries: Vec<Vec<usize>>,
    pub(crate) orders: Vec<Vec<usize>>,
    pub(crate) crossing_free: bool,
    /// Whether the search numbers the vertices backwards, and so grows another tree.
    pub(crate) backwards: bool,
}

/// A residue for each edge, from its lower end to its higher. Their sum along a cycle must be prime
/// to the modulus.
#[derive(Clone, Debug)]
pub(crate) struct Voltages {
    pub(crate) modulus: usize,
    pub(crate) of_edge: Vec<usize>,
}

/// A job's result.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Counted {
    pub(crate) cycles: BigUint,
    /// For each vertex but the hub, the cycles that join it to the hub. The search gives them free.
    pub(crate) by_end: Option<Vec<BigUint>>,
    /// The cycles that use each of the tallied edges.
    pub(crate) by_edge: Vec<BigUint>,
}

impl Counted {
    /// The result of a sweep, whose sums are its cycles and then the uses of so many edges.
    pub(crate) fn of_sums(sums: &[BigUint], tallied: usize) -> Counted {
        let sum = |at: usize| sums.get(at).cloned().unwrap_or_default();
        Counted { cycles: sum(0), by_end: None, by_edge: (1..=tallied).map(sum).collect() }
    }
}

impl Job {
    /// Tells this job's graph from one that another release builds under the same label.
    pub(crate) fn fingerprint(&self) -> String {
        let mut hasher = crc32fast::Hasher::new();
        let edges = self.graph.edges().iter();
        let numbers = edges.flat_map(|edge| [edge.ends[0], edge.ends[1], edge.required.into()]);
        let voltages = self.voltages.iter().flat_map(|it| it.of_edge.iter().chain([&it.modulus]));
        for number in numbers.chain(self.odd_edges.iter().flatten().chain(voltages).copied()) {
            hasher.update(&(number as u64).to_le_bytes());
        }
        hasher.update(&[self.backwards.into()]);
        format!("{:08x}", hasher.finalize())
    }

    /// About the memory of this job, with an engine's copy of its hints.
    pub(crate) fn bytes(&self) -> u64 {
        let hints = self.orders.len() + self.symmetries.len();
        let vertices = self.graph.vertex_count();
        graph_bytes(vertices, self.graph.edges().len()) + (16 * (hints + 2) * vertices) as u64
    }

    /// Turns the cycles into the paths that have the `fixed` ends, and others among the `free`.
    pub(super) fn with_hub(mut self, label: String, fixed: &[usize], free: &[usize]) -> Job {
        let free = free.iter().filter(|end| fixed.len() < 2 && !fixed.contains(end));
        let hub = self.graph.add_hub(fixed.iter().chain(free).copied(), fixed);
        self.symmetries.retain(|images| fixed.iter().all(|&end| fixed.contains(&images[end])));
        self.symmetries.iter_mut().for_each(|images| images.push(hub));
        Job { label, hub: Some(hub), ..self }
    }
}

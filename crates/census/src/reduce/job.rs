//! One count of cycles, which any engine can make.

use knights_board::Graph;
use knights_dfs as dfs;
use knights_frontier::Problem;
use num_bigint::BigUint;

use crate::Error;

#[derive(Clone)]
pub(crate) struct Job {
    /// What it counts. Checkpoints and shards know a job by this, so it must never be reworded.
    pub(crate) label: String,
    pub(crate) problem: Problem,
    /// Moves that may not join a path's ends. Only the search can see to that.
    pub(crate) apart: Option<Graph>,
    /// Whether the search numbers the vertices backwards, and so grows another tree.
    pub(crate) backwards: bool,
}

/// A job's result.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Counted {
    pub(crate) cycles: BigUint,
    /// For each vertex but the hub, the cycles that join it to the hub. The search gives them free.
    pub(crate) by_end: Option<Vec<BigUint>>,
}

impl Job {
    pub(crate) fn new(label: String, problem: Problem) -> Job {
        Job { label, problem, apart: None, backwards: false }
    }

    /// Tells this job's graph from one that another release builds under the same label.
    pub(crate) fn fingerprint(&self) -> String {
        let mut hasher = crc32fast::Hasher::new();
        let edges = self.problem.graph.edges().iter();
        let numbers = edges.flat_map(|edge| [edge.ends[0], edge.ends[1], edge.required.into()]);
        for number in numbers.chain(self.problem.odd_edges.iter().flatten().copied()) {
            hasher.update(&(number as u64).to_le_bytes());
        }
        hasher.update(&[self.backwards.into()]);
        format!("{:08x}", hasher.finalize())
    }

    pub(crate) fn search_problem(&self) -> dfs::Problem {
        let renumber = |graph: &Graph| {
            let mut copy = Graph::new(graph.vertex_count());
            for edge in graph.edges() {
                let [a, b] = edge.ends.map(|vertex| self.searched_as(vertex));
                let added = copy.add_edge(a, b);
                if edge.required {
                    copy.require(added);
                }
            }
            copy
        };
        let mut problem = dfs::Problem::cycles(renumber(&self.problem.graph));
        problem.hub = self.problem.hub;
        problem.apart = self.apart.as_ref().map(renumber);
        let odd_edges = self.problem.odd_edges.as_ref();
        problem.voltages = odd_edges.map(|odd| dfs::Voltages::odd(&problem.graph, odd));
        if !self.backwards {
            problem.symmetries = self.problem.symmetries.clone();
        }
        problem
    }

    /// The result of a search, from its sums over all units: twice the cycles, then the raw ends.
    /// Only the plan that made the ends can read them.
    pub(crate) fn searched(
        &self,
        sums: &[BigUint],
        plan: Option<&dfs::Plan>,
    ) -> Result<Counted, Error> {
        let mut sums = sums.to_vec();
        let vertices = self.problem.graph.vertex_count();
        sums.resize(1 + vertices, BigUint::ZERO);
        if sums[0].bit(0) {
            return Err(inconsistent("the search found an odd number of directed cycles"));
        }
        let by_end = plan.zip(self.problem.hub).map(|(plan, hub)| {
            let counts = plan.by_start(&sums[1..]);
            let squares = (0..vertices).filter(|&vertex| vertex != hub);
            squares.map(|vertex| counts[self.searched_as(vertex)].clone()).collect()
        });
        Ok(Counted { cycles: &sums[0] >> 1, by_end })
    }

    fn searched_as(&self, vertex: usize) -> usize {
        let below_hub = self.problem.hub.unwrap_or(self.problem.graph.vertex_count());
        if self.backwards && vertex < below_hub { below_hub - 1 - vertex } else { vertex }
    }
}

/// Adds a list of numbers to another, which grows to fit.
pub(crate) fn add_sums(all: &mut Vec<BigUint>, part: &[BigUint]) {
    all.resize(all.len().max(part.len()), BigUint::ZERO);
    all.iter_mut().zip(part).for_each(|(sum, term)| *sum += term);
}

/// A failure of a check that every result must pass.
pub(crate) fn inconsistent(finding: &str) -> Error {
    Error::Disagreement(format!("{finding}, which cannot be; please report this fault"))
}

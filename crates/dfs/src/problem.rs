use knights_board::Graph;

/// A graph whose undirected Hamiltonian cycles are wanted. Each uses every required edge, and
/// parallel edges make different cycles.
#[derive(Clone, Debug)]
pub struct Problem {
    /// The graph, with the hub if there is one.
    pub graph: Graph,
    /// The vertex that joins the two ends of a path.
    pub hub: Option<usize>,
    /// Permutations of the vertices. They are hints: those that are no symmetry are dropped.
    pub symmetries: Vec<Vec<usize>>,
    /// The hub's two neighbours on a cycle may not be adjacent in this graph.
    pub apart: Option<Graph>,
    /// Labels on the edges that a cycle must add up well.
    pub voltages: Option<Voltages>,
}

/// A residue on each edge. A cycle counts only if their sum along it is prime to the modulus,
/// which is when a cycle of a quotient graph lifts to a single cycle.
#[derive(Clone, Debug)]
pub struct Voltages {
    /// The order of the cyclic group.
    pub modulus: usize,
    /// For each edge, its residue from the lower end to the higher. The way back subtracts it.
    pub of_edge: Vec<usize>,
}

impl Voltages {
    /// Admits the cycles that use an odd number of `edges`.
    pub fn odd(graph: &Graph, edges: &[usize]) -> Voltages {
        let mut of_edge = vec![0; graph.edges().len()];
        edges.iter().for_each(|&edge| of_edge[edge] = 1);
        Voltages { modulus: 2, of_edge }
    }

    /// The residue of an edge, walked away from its end `from`.
    pub fn along(&self, graph: &Graph, edge: usize, from: usize) -> usize {
        let upwards = self.of_edge[edge] % self.modulus;
        if graph.edges()[edge].ends[0] == from { upwards } else { self.negate(upwards) }
    }

    /// The residue that cancels this one.
    pub fn negate(&self, residue: usize) -> usize {
        (self.modulus - residue % self.modulus) % self.modulus
    }

    /// Whether a cycle with this sum counts.
    pub fn admits(&self, sum: usize) -> bool {
        num_integer::gcd(self.modulus, sum) == 1
    }
}

impl Problem {
    /// The Hamiltonian cycles of a graph.
    pub fn cycles(graph: Graph) -> Problem {
        Problem { graph, hub: None, symmetries: Vec::new(), apart: None, voltages: None }
    }

    /// The undirected Hamiltonian paths of a graph with the given ends. The hub is the last vertex.
    pub fn paths(mut graph: Graph, from: Option<usize>, to: Option<usize>) -> Problem {
        let fixed: Vec<usize> = from.into_iter().chain(to).collect();
        let free = (0..graph.vertex_count()).filter(|end| fixed.len() < 2 && !fixed.contains(end));
        let hub = graph.add_hub(fixed.iter().copied().chain(free), &fixed);
        // A lone vertex is both ends of its path.
        while hub == 1 && graph.degree(hub) < 2 {
            graph.add_edge(0, hub);
        }
        Problem { hub: Some(hub), ..Problem::cycles(graph) }
    }

    /// This problem with hints of its symmetries. They may leave out a hub that is the last vertex.
    #[must_use]
    pub fn with_symmetries(self, symmetries: impl IntoIterator<Item = Vec<usize>>) -> Problem {
        let complete = |mut images: Vec<usize>| {
            images.extend(images.len()..self.graph.vertex_count());
            images
        };
        Problem { symmetries: symmetries.into_iter().map(complete).collect(), ..self }
    }

    /// If `apart`, these paths without those whose ends an edge could join into a cycle.
    #[must_use]
    pub fn with_ends_apart(self, apart: bool) -> Problem {
        let hub = self.hub.filter(|_| apart && self.graph.vertex_count() > 3);
        let apart = hub.map(|hub| self.graph.filter_edges(|edge| !edge.ends.contains(&hub)));
        Problem { apart, ..self }
    }

    /// The hub, or else a vertex that leaves the fewest choices of ends.
    pub(crate) fn root(&self) -> usize {
        let choices = |&vertex: &usize| {
            let links = self.graph.links(vertex);
            match links.iter().filter(|&&(_, edge)| self.graph.edges()[edge].required).count() {
                0 => links.len() * links.len().saturating_sub(1) / 2,
                1 => links.len() - 1,
                _ => 1,
            }
        };
        self.hub.or_else(|| (0..self.graph.vertex_count()).min_by_key(choices)).unwrap_or(0)
    }

    /// The hints that fix `root` and carry the wanted cycles onto each other.
    pub(crate) fn symmetries_about(&self, root: usize) -> Vec<&[usize]> {
        let keeps_apart = |images: &[usize]| {
            self.apart.as_ref().is_none_or(|apart| {
                images.get(..apart.vertex_count()).is_some_and(|images| apart.has_symmetry(images))
            })
        };
        let holds = |images: &&[usize]| {
            self.voltages.is_none()
                && images.get(root) == Some(&root)
                && !images.is_sorted()
                && self.graph.has_symmetry(images)
                && keeps_apart(images)
        };
        self.symmetries.iter().map(Vec::as_slice).filter(holds).collect()
    }
}

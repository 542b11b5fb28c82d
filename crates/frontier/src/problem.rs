use knights_board::Graph;

/// The undirected Hamiltonian cycles of a graph that use all its required edges.
#[derive(Clone, Debug)]
pub struct Problem {
    /// The graph. Parallel edges make different cycles.
    pub graph: Graph,
    /// A vertex joined to squares all over the board, which turns paths into cycles.
    pub hub: Option<usize>,
    /// If given, only cycles with an odd number of these edges count.
    pub odd_edges: Option<Vec<usize>>,
    /// Permutations of the vertices that may be symmetries; those that are not are ignored.
    pub symmetries: Vec<Vec<usize>>,
    /// Promising orders of all vertices but the hub.
    pub orders: Vec<Vec<usize>>,
    /// Whether paths cannot cross, so that few pairings occur. It affects only predictions.
    pub crossing_free: bool,
    /// If given, from 2 to 2^31, a count need only be congruent to the true one modulo this. Such a
    /// problem cannot be sampled, or counted by edge.
    pub modulus: Option<u32>,
}

impl Problem {
    /// All cycles of `graph`, with no hints.
    pub fn new(graph: Graph) -> Problem {
        Problem {
            graph,
            hub: None,
            odd_edges: None,
            symmetries: Vec::new(),
            orders: Vec::new(),
            crossing_free: false,
            modulus: None,
        }
    }

    /// For each edge, whether it is one of the odd edges.
    pub(crate) fn odd_flags(&self) -> Vec<bool> {
        let mut flags = vec![false; self.graph.edges().len()];
        self.odd_edges.iter().flatten().for_each(|&edge| flags[edge] = true);
        flags
    }

    /// Whether `order` holds every vertex but the hub once.
    pub(crate) fn is_order(&self, order: &[usize]) -> bool {
        self.is_every_vertex(order.iter().copied().chain(self.hub))
    }

    pub(crate) fn is_every_vertex(&self, vertices: impl Iterator<Item = usize>) -> bool {
        let mut sorted: Vec<usize> = vertices.collect();
        sorted.sort_unstable();
        sorted.into_iter().eq(0..self.graph.vertex_count())
    }

    /// The well-formed suggested orders, or else the vertices by number.
    pub(crate) fn usable_orders(&self) -> Vec<Vec<usize>> {
        let mut orders: Vec<_> =
            self.orders.iter().filter(|order| self.is_order(order)).cloned().collect();
        if orders.is_empty() {
            orders.push((0..self.graph.vertex_count()).filter(|&v| Some(v) != self.hub).collect());
        }
        orders
    }

    /// Whether `images` is a symmetry of order 2 that also says where each edge goes.
    pub(crate) fn has_involution(&self, images: &[usize]) -> bool {
        let graph = &self.graph;
        let alone =
            |(edge, ends): (usize, [usize; 2])| graph.edge_between(ends[0], ends[1]) == Some(edge);
        self.odd_edges.is_none()
            && images.len() == graph.vertex_count()
            && images.iter().enumerate().all(|(v, &image)| images.get(image) == Some(&v))
            && images.iter().enumerate().any(|(v, &image)| image != v)
            && graph.edges().iter().map(|edge| edge.ends).enumerate().all(alone)
            && graph.has_symmetry(images)
    }

    /// Where a symmetry accepted by `has_involution` sends an edge.
    pub(crate) fn edge_image(&self, images: &[usize], edge: usize) -> usize {
        let [a, b] = self.graph.edges()[edge].ends;
        self.graph.edge_between(images[a], images[b]).expect("a symmetry carries edges to edges")
    }
}

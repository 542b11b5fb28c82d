mod orders;
mod planarity;

use std::sync::Arc;

/// An edge between two different vertices.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Edge {
    /// The vertices that it joins, the lower first.
    pub ends: [usize; 2],
    /// Whether every tour must use it.
    pub required: bool,
}

/// An undirected graph. Vertices and edges are numbered from 0, and edges may be parallel.
/// A clone shares its memory with the original until one of them changes.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Graph {
    edges: Arc<Vec<Edge>>,
    links: Arc<Vec<Vec<(usize, usize)>>>,
}

impl Graph {
    /// A graph without edges.
    pub fn new(vertices: usize) -> Graph {
        Graph { edges: Arc::default(), links: Arc::new(vec![Vec::new(); vertices]) }
    }

    /// Adds a vertex and gives its number.
    pub fn add_vertex(&mut self) -> usize {
        Arc::make_mut(&mut self.links).push(Vec::new());
        self.links.len() - 1
    }

    /// Adds an edge and gives its number.
    ///
    /// # Panics
    /// Unless `a` and `b` are two different vertices of the graph.
    pub fn add_edge(&mut self, a: usize, b: usize) -> usize {
        assert_ne!(a, b, "a loop lies on no tour");
        let edge = self.edges.len();
        let links = Arc::make_mut(&mut self.links);
        links[a].push((b, edge));
        links[b].push((a, edge));
        Arc::make_mut(&mut self.edges).push(Edge { ends: [a.min(b), a.max(b)], required: false });
        edge
    }

    /// Makes every tour use an edge.
    pub fn require(&mut self, edge: usize) {
        Arc::make_mut(&mut self.edges)[edge].required = true;
    }

    /// Adds a *hub*, which turns the paths between two of `ends` into cycles, and gives its number.
    /// Its edges come in the order of `ends`, and those to the `fixed` ends are required.
    pub fn add_hub(&mut self, ends: impl IntoIterator<Item = usize>, fixed: &[usize]) -> usize {
        let hub = self.add_vertex();
        for end in ends {
            let edge = self.add_edge(end, hub);
            if fixed.contains(&end) {
                self.require(edge);
            }
        }
        hub
    }

    /// The vertices at which a path through all the vertices may end, in order: the `fixed` ends,
    /// and unless those are two, every vertex that has the right colour.
    pub fn possible_ends(&self, fixed: &[usize]) -> Vec<usize> {
        let colours = self.two_colouring().unwrap_or_default();
        let odd = 2 * colours.iter().filter(|&&odd| odd).count();
        let commoner = (odd != colours.len()).then_some(odd > colours.len());
        let wanted = commoner.or_else(|| colours.get(*fixed.first()?).map(|colour| !colour));
        let is_free = |end: usize| fixed.len() < 2 && wanted.is_none_or(|odd| colours[end] == odd);
        (0..self.vertex_count()).filter(|&end| fixed.contains(&end) || is_free(end)).collect()
    }

    /// Whether an edge would make a cycle of a path through all the vertices with these ends.
    pub fn could_close(&self, first: usize, last: usize) -> bool {
        self.vertex_count() >= 3 && self.edge_between(first, last).is_some()
    }

    /// This graph with only the edges that `keep` accepts, numbered anew.
    #[must_use]
    pub fn filter_edges(&self, mut keep: impl FnMut(&Edge) -> bool) -> Graph {
        let mut graph = Graph::new(self.vertex_count());
        for edge in self.edges.iter().filter(|edge| keep(edge)) {
            let kept = graph.add_edge(edge.ends[0], edge.ends[1]);
            if edge.required {
                graph.require(kept);
            }
        }
        graph
    }

    /// The number of vertices.
    #[inline]
    pub fn vertex_count(&self) -> usize {
        self.links.len()
    }

    /// The edges, by number.
    #[inline]
    pub fn edges(&self) -> &[Edge] {
        &self.edges
    }

    /// The (neighbour, edge) pairs at a vertex.
    #[inline]
    pub fn links(&self, vertex: usize) -> &[(usize, usize)] {
        &self.links[vertex]
    }

    /// The neighbours of a vertex, once for each edge.
    #[inline]
    pub fn neighbours(&self, vertex: usize) -> impl Iterator<Item = usize> + '_ {
        self.links[vertex].iter().map(|&(neighbour, _)| neighbour)
    }

    /// The number of edges at a vertex.
    #[inline]
    pub fn degree(&self, vertex: usize) -> usize {
        self.links[vertex].len()
    }

    /// The first edge that joins two vertices.
    pub fn edge_between(&self, a: usize, b: usize) -> Option<usize> {
        let (near, far) = if self.degree(a) <= self.degree(b) { (a, b) } else { (b, a) };
        self.links[near].iter().find(|&&(neighbour, _)| neighbour == far).map(|&(_, edge)| edge)
    }

    /// For each vertex, the lowest vertex connected to it.
    pub fn components(&self) -> Vec<usize> {
        self.spanning_forest().into_iter().map(|(root, _)| root).collect()
    }

    /// Two colours such that every edge joins unlike ones, if there are such.
    pub fn two_colouring(&self) -> Option<Vec<bool>> {
        let colours: Vec<bool> = self.spanning_forest().into_iter().map(|(_, odd)| odd).collect();
        self.edges
            .iter()
            .all(|edge| colours[edge.ends[0]] != colours[edge.ends[1]])
            .then_some(colours)
    }

    /// Whether sending each vertex `v` to `images[v]` carries the edges onto the edges, and the
    /// required ones onto the required ones.
    pub fn has_symmetry(&self, images: &[usize]) -> bool {
        let mut sorted = images.to_vec();
        sorted.sort_unstable();
        let edges_under = |image: &dyn Fn(usize) -> usize| {
            let moved = self.edges.iter().map(|edge| (edge.ends.map(image), edge.required));
            let mut edges: Vec<_> =
                moved.map(|([a, b], kind)| (a.min(b), a.max(b), kind)).collect();
            edges.sort_unstable();
            edges
        };
        sorted.into_iter().eq(0..self.vertex_count())
            && edges_under(&|vertex| images[vertex]) == edges_under(&|vertex| vertex)
    }

    /// For each vertex, the root of its tree and whether its depth is odd.
    fn spanning_forest(&self) -> Vec<(usize, bool)> {
        let mut places = vec![None; self.vertex_count()];
        for root in 0..places.len() {
            let mut waiting = vec![(root, false)];
            while let Some((vertex, odd)) = waiting.pop() {
                if places[vertex].is_none() {
                    places[vertex] = Some((root, odd));
                    waiting.extend(self.neighbours(vertex).map(|next| (next, !odd)));
                }
            }
        }
        places.into_iter().flatten().collect()
    }
}

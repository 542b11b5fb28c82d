//! Which edges a cycle takes, and what follows from each such choice.

use knights_board::Graph;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Fate {
    Open,
    Taken,
    Dropped,
}

/// The edges at one vertex.
#[derive(Clone, Copy, Debug)]
pub(super) struct Degree {
    pub(super) open: u16,
    pub(super) taken: u16,
}

#[derive(Clone, Copy, Debug)]
enum Change {
    Edge(usize),
    /// A vertex, and its mate before.
    Mate(usize, u16),
}

#[derive(Clone, Debug)]
pub(super) struct Edges<'a> {
    graph: &'a Graph,
    images: &'a [Vec<Option<usize>>],
    pub(super) fates: Vec<Fate>,
    pub(super) degrees: Vec<Degree>,
    /// For the end of a chain of taken edges, the other end.
    mates: Vec<u16>,
    taken: usize,
    log: Vec<Change>,
    pending: Vec<(usize, Fate)>,
}

impl<'a> Edges<'a> {
    /// The choices that the graph and its symmetries force, unless those rule out every cycle.
    pub(super) fn new(graph: &'a Graph, images: &'a [Vec<Option<usize>>]) -> Option<Edges<'a>> {
        let vertices = 0..graph.vertex_count();
        let degree = |vertex| Degree { open: graph.degree(vertex) as u16, taken: 0 };
        let mut edges = Edges {
            graph,
            images,
            fates: vec![Fate::Open; graph.edges().len()],
            degrees: vertices.clone().map(degree).collect(),
            mates: vertices.clone().map(|vertex| vertex as u16).collect(),
            taken: 0,
            log: Vec::new(),
            pending: Vec::new(),
        };
        for (at, edge) in graph.edges().iter().enumerate() {
            let lacks_image = images.iter().any(|images| images[at].is_none());
            edges.pending.extend(edge.required.then_some((at, Fate::Taken)));
            edges.pending.extend(lacks_image.then_some((at, Fate::Dropped)));
        }
        let is_possible = vertices.into_iter().all(|vertex| edges.inspect(vertex, Fate::Dropped))
            && edges.settle();
        edges.forget();
        is_possible.then_some(edges)
    }

    /// Decides an edge and all that follows. After `false` the choices must be undone.
    pub(super) fn decide(&mut self, edge: usize, fate: Fate) -> bool {
        self.pending.push((edge, fate));
        self.settle()
    }

    pub(super) fn mark(&self) -> usize {
        self.log.len()
    }

    pub(super) fn undo_to(&mut self, mark: usize) {
        for change in self.log.drain(mark..).rev() {
            match change {
                Change::Mate(vertex, mate) => self.mates[vertex] = mate,
                Change::Edge(edge) => {
                    let was_taken = self.fates[edge] == Fate::Taken;
                    self.fates[edge] = Fate::Open;
                    self.taken -= usize::from(was_taken);
                    for end in self.graph.edges()[edge].ends {
                        self.degrees[end].open += 1;
                        self.degrees[end].taken -= u16::from(was_taken);
                    }
                }
            }
        }
    }

    /// Makes the choices so far final, which frees their record.
    pub(super) fn forget(&mut self) {
        self.log.clear();
    }

    /// The ends of the edges that were decided after a mark.
    pub(super) fn touched_since(&self, mark: usize) -> impl Iterator<Item = usize> {
        let ends = |change: &Change| match *change {
            Change::Edge(edge) => Some(self.graph.edges()[edge].ends),
            Change::Mate(..) => None,
        };
        self.log[mark..].iter().filter_map(ends).flatten()
    }

    fn settle(&mut self) -> bool {
        while let Some((edge, fate)) = self.pending.pop() {
            let known = self.fates[edge];
            if known != fate && (known != Fate::Open || !self.record(edge, fate)) {
                self.pending.clear();
                return false;
            }
        }
        true
    }

    fn record(&mut self, edge: usize, fate: Fate) -> bool {
        let ends @ [a, b] = self.graph.edges()[edge].ends;
        let is_taken = fate == Fate::Taken;
        if is_taken && (ends.iter().any(|&end| self.degrees[end].taken == 2) || !self.join(a, b)) {
            return false;
        }
        self.fates[edge] = fate;
        self.log.push(Change::Edge(edge));
        self.taken += usize::from(is_taken);
        for end in ends {
            self.degrees[end].open -= 1;
            self.degrees[end].taken += u16::from(is_taken);
        }
        let images = self.images.iter().filter_map(|images| images[edge]);
        self.pending.extend(images.map(|image| (image, fate)));
        self.inspect(a, fate) && self.inspect(b, fate)
    }

    /// Joins two chains, unless that closes a loop too soon.
    fn join(&mut self, a: usize, b: usize) -> bool {
        let [first, last] = [a, b].map(|end| usize::from(self.mates[end]));
        let lacking = self.mates.len() - self.taken;
        if first == b {
            return lacking == 1;
        }
        for (end, other) in [(first, last), (last, first)] {
            self.log.push(Change::Mate(end, self.mates[end]));
            self.mates[end] = other as u16;
        }
        if lacking > 2 && [first, last] != [a, b] {
            let closing = self.graph.edge_between(first, last);
            self.pending.extend(closing.map(|edge| (edge, Fate::Dropped)));
        }
        true
    }

    /// A vertex has two edges: no more once it has them, and all that are left if those are two.
    fn inspect(&mut self, vertex: usize, latest: Fate) -> bool {
        let Degree { open, taken } = self.degrees[vertex];
        let fate = match (latest, taken, open + taken) {
            (.., ..2) => return false,
            _ if open == 0 => return true,
            (Fate::Taken, 2, _) => Fate::Dropped,
            (Fate::Dropped, _, 2) => Fate::Taken,
            _ => return true,
        };
        let edges = self.graph.links(vertex).iter().map(|&(_, edge)| edge);
        let undecided = edges.filter(|&edge| self.fates[edge] == Fate::Open);
        self.pending.extend(undecided.map(|edge| (edge, fate)));
        true
    }
}

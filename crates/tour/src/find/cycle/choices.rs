//! Edges taken and dropped so far, with all that follows from each vertex needing two.
//!
//! The taken edges form paths, called fragments. An untouched vertex is a fragment too.

use knights_board::Graph;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Status {
    Free,
    Taken,
    Dropped,
}

/// Why the choices lead to no cycle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::find) enum Conflict {
    /// The vertex cannot have exactly two edges.
    Degree(usize),
    /// A cycle leaves vertices out.
    ShortLoop,
    /// Landmarks meet out of order.
    Order,
    /// The graph falls apart, or would without the vertex.
    Cut(Option<usize>),
    /// Some vertices have too few neighbours between them.
    Crowded,
}

enum Change {
    Dropped(usize),
    Taken { edge: usize, far_ends: [usize; 2], landmarks: [Option<usize>; 2] },
}

pub(super) struct Choices<'g> {
    pub(super) graph: &'g Graph,
    status: Vec<Status>,
    free: Vec<usize>,
    degree: Vec<usize>,
    partners: Vec<[usize; 2]>,
    /// For the end of a fragment, its other end.
    mate: Vec<usize>,
    /// For the end of a fragment, the number of the nearest landmark on it.
    landmark: Vec<Option<usize>>,
    landmark_count: usize,
    taken: usize,
    trail: Vec<Change>,
    unsettled: Vec<usize>,
}

impl<'g> Choices<'g> {
    pub(super) fn new(graph: &'g Graph, landmarks: &[usize]) -> Choices<'g> {
        let size = graph.vertex_count();
        let mut landmark = vec![None; size];
        landmarks.iter().enumerate().for_each(|(number, &at)| landmark[at] = Some(number));
        Choices {
            graph,
            status: vec![Status::Free; graph.edges().len()],
            free: (0..size).map(|vertex| graph.degree(vertex)).collect(),
            degree: vec![0; size],
            partners: vec![[0; 2]; size],
            mate: (0..size).collect(),
            landmark,
            landmark_count: landmarks.len(),
            taken: 0,
            trail: Vec::new(),
            unsettled: Vec::new(),
        }
    }

    /// Takes the required edges and the forced ones.
    pub(super) fn start(&mut self) -> Result<(), Conflict> {
        self.unsettled.extend(0..self.graph.vertex_count());
        (0..self.graph.vertex_count()).for_each(|vertex| self.drop_joins_out_of_order(vertex));
        let edges = self.graph.edges();
        (0..edges.len()).filter(|&edge| edges[edge].required).try_for_each(|e| self.take(e))?;
        self.propagate()
    }

    /// Takes or drops an edge. After a conflict, only [`Choices::undo_to`] makes sense.
    pub(super) fn decide(&mut self, edge: usize, take: bool) -> Result<(), Conflict> {
        match self.status[edge] {
            _ if take => self.take(edge)?,
            Status::Taken => return Err(Conflict::Degree(self.graph.edges()[edge].ends[0])),
            _ => self.drop_if_free(edge),
        }
        self.propagate()
    }

    pub(super) fn checkpoint(&self) -> usize {
        self.trail.len()
    }

    pub(super) fn undo_to(&mut self, checkpoint: usize) {
        self.unsettled.clear();
        for change in self.trail.drain(checkpoint..).rev() {
            let (Change::Dropped(edge) | Change::Taken { edge, .. }) = change;
            let ends = self.graph.edges()[edge].ends;
            self.status[edge] = Status::Free;
            ends.iter().for_each(|&end| self.free[end] += 1);
            if let Change::Taken { far_ends, landmarks, .. } = change {
                self.taken -= 1;
                for side in 0..2 {
                    self.degree[ends[side]] -= 1;
                    self.mate[far_ends[side]] = ends[side];
                    self.landmark[far_ends[side]] = landmarks[side];
                }
            }
        }
    }

    pub(super) fn status(&self, edge: usize) -> Status {
        self.status[edge]
    }

    pub(super) fn free_count(&self, vertex: usize) -> usize {
        self.free[vertex]
    }

    /// The (neighbour, edge) pairs still undecided.
    pub(super) fn free_links(&self, vertex: usize) -> impl Iterator<Item = (usize, usize)> + '_ {
        let links = self.graph.links(vertex).iter().copied();
        links.filter(|&(_, edge)| self.status[edge] == Status::Free)
    }

    /// The neighbours along taken edges.
    pub(super) fn partners(&self, vertex: usize) -> &[usize] {
        &self.partners[vertex][..self.degree[vertex]]
    }

    pub(super) fn mate(&self, end: usize) -> usize {
        self.mate[end]
    }

    pub(super) fn landmark(&self, end: usize) -> Option<usize> {
        self.landmark[end]
    }

    /// The vertices along taken edges from `start`, leaving by `next`, to an end or once round.
    pub(super) fn follow(&self, start: usize, next: Option<usize>) -> impl Iterator<Item = usize> {
        let onward = move |&(before, here): &(usize, usize)| {
            let next = self.partners(here).iter().find(|&&next| next != before && next != start);
            next.map(|&next| (here, next))
        };
        std::iter::successors(next.map(|next| (start, next)), onward).map(|(_, here)| here)
    }

    /// The cycle, once every vertex has its two edges.
    pub(super) fn cycle(&self) -> Option<Vec<usize>> {
        (self.taken == self.graph.vertex_count())
            .then(|| self.follow(0, Some(self.partners[0][0])).chain([0]).collect())
    }

    fn take(&mut self, edge: usize) -> Result<(), Conflict> {
        let ends @ [a, b] = self.graph.edges()[edge].ends;
        if self.status[edge] == Status::Taken {
            return Ok(());
        }
        if let Some(&full) = ends.iter().find(|&&end| self.degree[end] == 2) {
            return Err(Conflict::Degree(full));
        }
        let far_ends @ [x, y] = [self.mate[a], self.mate[b]];
        if x == b && self.taken + 1 < self.graph.vertex_count() {
            return Err(Conflict::ShortLoop);
        }
        if x != b && !self.in_order(a, b) {
            return Err(Conflict::Order);
        }
        if self.status[edge] == Status::Dropped {
            return Err(Conflict::Degree(a));
        }
        let landmarks = far_ends.map(|end| self.landmark[end]);
        self.trail.push(Change::Taken { edge, far_ends, landmarks });
        self.status[edge] = Status::Taken;
        self.taken += 1;
        for (end, partner) in [(a, b), (b, a)] {
            self.partners[end][self.degree[end]] = partner;
            self.degree[end] += 1;
            self.free[end] -= 1;
            self.unsettled.push(end);
        }
        (self.mate[x], self.mate[y]) = (y, x);
        (self.landmark[x], self.landmark[y]) =
            (landmarks[0].or(self.landmark[b]), landmarks[1].or(self.landmark[a]));
        if self.taken + 1 < self.graph.vertex_count() {
            if let Some(closing) = self.graph.edge_between(x, y) {
                self.drop_if_free(closing);
            }
            for side in (0..2).filter(|&side| landmarks[side].is_none()) {
                self.drop_joins_out_of_order(far_ends[side]);
            }
        }
        Ok(())
    }

    fn drop_joins_out_of_order(&mut self, end: usize) {
        if self.landmark[end].is_some() {
            for &(other, edge) in self.graph.links(end) {
                if self.degree[other] < 2 && !self.in_order(end, other) {
                    self.drop_if_free(edge);
                }
            }
        }
    }

    fn in_order(&self, a: usize, b: usize) -> bool {
        let apart = self.landmark[a].zip(self.landmark[b]).map(|(a, b)| a.abs_diff(b));
        apart.is_none_or(|apart| apart == 1 || apart + 1 == self.landmark_count)
    }

    fn drop_if_free(&mut self, edge: usize) {
        if self.status[edge] == Status::Free {
            self.status[edge] = Status::Dropped;
            self.trail.push(Change::Dropped(edge));
            for end in self.graph.edges()[edge].ends {
                self.free[end] -= 1;
                self.unsettled.push(end);
            }
        }
    }

    fn propagate(&mut self) -> Result<(), Conflict> {
        while let Some(vertex) = self.unsettled.pop() {
            let (wanted, free) = (2 - self.degree[vertex], self.free[vertex]);
            if free < wanted {
                return Err(Conflict::Degree(vertex));
            }
            if free == 0 || wanted > 0 && free > wanted {
                continue;
            }
            for &(_, edge) in self.graph.links(vertex) {
                if wanted == 0 {
                    self.drop_if_free(edge);
                } else if self.status[edge] == Status::Free {
                    self.take(edge)?;
                }
            }
        }
        Ok(())
    }
}

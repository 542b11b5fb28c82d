//! The edges in order of how much they have had to do with recent conflicts: a heap.

const DECAY: f64 = 0.95;
const RESCALE_AT: f64 = 1e100;
const ABSENT: usize = usize::MAX;

pub(super) struct Activity {
    scores: Vec<f64>,
    bump: f64,
    heap: Vec<usize>,
    places: Vec<usize>,
}

impl Activity {
    /// The first scores are under 1, and only break ties.
    pub(super) fn new(scores: Vec<f64>) -> Activity {
        let edges = scores.len();
        let mut activity =
            Activity { scores, bump: 1.0, heap: Vec::new(), places: vec![ABSENT; edges] };
        (0..edges).for_each(|edge| activity.insert(edge));
        activity
    }

    pub(super) fn insert(&mut self, edge: usize) {
        if self.places[edge] == ABSENT {
            self.heap.push(edge);
            self.raise(edge, self.heap.len() - 1);
        }
    }

    pub(super) fn bump(&mut self, edge: usize) {
        self.scores[edge] += self.bump;
        if self.places[edge] != ABSENT {
            self.raise(edge, self.places[edge]);
        }
    }

    /// Makes later bumps count for more.
    pub(super) fn decay(&mut self) {
        self.bump /= DECAY;
        if self.bump > RESCALE_AT {
            self.scores.iter_mut().for_each(|score| *score /= RESCALE_AT);
            self.bump /= RESCALE_AT;
        }
    }

    pub(super) fn pop(&mut self) -> Option<usize> {
        let last = self.heap.pop()?;
        let top = self.heap.first().copied().unwrap_or(last);
        self.places[top] = ABSENT;
        if top != last {
            self.lower(last);
        }
        Some(top)
    }

    fn raise(&mut self, edge: usize, mut place: usize) {
        while place > 0 && self.scores[self.heap[(place - 1) / 2]] < self.scores[edge] {
            self.put(self.heap[(place - 1) / 2], place);
            place = (place - 1) / 2;
        }
        self.put(edge, place);
    }

    /// Lets an edge sink from the top.
    fn lower(&mut self, edge: usize) {
        let mut place = 0;
        while let Some(&left) = self.heap.get(2 * place + 1) {
            let right = self.heap.get(2 * place + 2).copied().unwrap_or(left);
            let child = if self.scores[right] > self.scores[left] { right } else { left };
            if self.scores[child] <= self.scores[edge] {
                break;
            }
            let below = self.places[child];
            self.put(child, place);
            place = below;
        }
        self.put(edge, place);
    }

    fn put(&mut self, edge: usize, place: usize) {
        self.heap[place] = edge;
        self.places[edge] = place;
    }
}

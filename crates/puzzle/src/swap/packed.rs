//! A position in two bits a square, and the positions that follow it.

use knights_board::Graph;

use super::region::Region;
use super::{Metric, Side};
use crate::distance::distances;

/// For each step, the vertices that its knight stands on.
pub(super) type Routes = Vec<Vec<usize>>;

pub(super) const SQUARES_PER_WORD: usize = 32;
const LOW_BITS: u64 = 0x5555_5555_5555_5555;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Packed<const WORDS: usize>([u64; WORDS]);

impl<const WORDS: usize> Packed<WORDS> {
    pub(super) fn new(knights: &[Option<Side>]) -> Self {
        let mut packed = Packed([0; WORDS]);
        for (at, knight) in knights.iter().enumerate() {
            packed.toggle(at, knight.map_or(0, |side| side as u64));
        }
        packed
    }

    #[inline]
    pub(super) fn is_empty(&self, at: usize) -> bool {
        self.cell(at) == 0
    }

    /// 0 for a white knight and 1 for a black one.
    #[inline]
    pub(super) fn side(&self, at: usize) -> usize {
        usize::from(self.cell(at) == Side::Black as u64)
    }

    #[inline]
    fn cell(&self, at: usize) -> u64 {
        self.0[at / SQUARES_PER_WORD] >> (at % SQUARES_PER_WORD * 2) & 3
    }

    #[inline]
    fn toggle(&mut self, at: usize, cell: u64) {
        self.0[at / SQUARES_PER_WORD] ^= cell << (at % SQUARES_PER_WORD * 2);
    }

    #[inline]
    pub(super) fn moved(mut self, from: usize, to: usize) -> Self {
        let knight = self.cell(from);
        self.toggle(from, knight);
        self.toggle(to, knight);
        self
    }

    /// Visits the occupied squares, or else the empty ones, of the first `squares`.
    #[inline]
    fn for_each_square(&self, squares: usize, occupied: bool, mut visit: impl FnMut(usize)) {
        for (index, &word) in self.0.iter().enumerate() {
            let knights = word | word >> 1;
            let mut rest = if occupied { knights } else { !knights } & LOW_BITS;
            while rest != 0 {
                let at = index * SQUARES_PER_WORD + rest.trailing_zeros() as usize / 2;
                if at >= squares {
                    return;
                }
                visit(at);
                rest &= rest - 1;
            }
        }
    }
}

/// Lists the positions one move or play on. Each such step can be taken back by another.
pub(super) struct Mover<'a> {
    graph: &'a Graph,
    metric: Metric,
    /// With few empty squares it is quicker to look for moves from their end.
    crowded: bool,
    run: Vec<usize>,
}

impl<'a> Mover<'a> {
    pub(super) fn new(region: &'a Region, metric: Metric) -> Self {
        let graph = &region.graph;
        let knights = region.start.iter().flatten().count();
        Mover { graph, metric, crowded: 2 * knights > graph.vertex_count(), run: Vec::new() }
    }

    /// A shortest run of one knight over empty squares.
    pub(super) fn route<const WORDS: usize>(
        &self,
        position: Packed<WORDS>,
        from: usize,
        to: usize,
    ) -> Vec<usize> {
        let left = distances(self.graph, [to], |at| position.is_empty(at));
        let nearer = |&at: &usize| {
            let onward = self.graph.neighbours(at).filter(|&next| at != to && left[next].is_some());
            onward.min_by_key(|&next| left[next])
        };
        std::iter::successors(Some(from), nearer).collect()
    }

    /// Calls `visit` with each next position, and the squares that its knight left and reached.
    #[inline]
    pub(super) fn for_each_next<const WORDS: usize>(
        &mut self,
        position: Packed<WORDS>,
        mut visit: impl FnMut(Packed<WORDS>, usize, usize),
    ) {
        let (graph, squares) = (self.graph, self.graph.vertex_count());
        let mut step = |from, to| visit(position.moved(from, to), from, to);
        match (self.metric, self.crowded) {
            (Metric::Moves, true) => position.for_each_square(squares, false, |to| {
                let sources = graph.neighbours(to).filter(|&from| !position.is_empty(from));
                sources.for_each(|from| step(from, to));
            }),
            (Metric::Moves, false) => position.for_each_square(squares, true, |from| {
                let targets = graph.neighbours(from).filter(|&to| position.is_empty(to));
                targets.for_each(|to| step(from, to));
            }),
            (Metric::Plays, _) => position.for_each_square(squares, true, |from| {
                let mut reached = position;
                self.run.push(from);
                while let Some(at) = self.run.pop() {
                    for to in graph.neighbours(at) {
                        if reached.is_empty(to) {
                            reached.toggle(to, 1);
                            self.run.push(to);
                            step(from, to);
                        }
                    }
                }
            }),
        }
    }
}

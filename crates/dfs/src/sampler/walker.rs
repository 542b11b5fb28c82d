//! One random path, growing from both ends.
//!
//! Its *promise* is a guess at the number of ways to finish it: a product, over its ends and the
//! free vertices, of the ways that each could still get its moves. Choosing moves by promise is a
//! soft form of Warnsdorff's rule. It is 0 only at a true dead end.

use rand::Rng;

use crate::maze::Maze;

// These figures were fitted to lower the variance on knight's boards. Any positive ones are unbiased.
/// The factor of a free vertex with 0, 1 or 2 claims on it, as (scale, power of its ways).
const INNER: [(f64, f64); 3] = [(1.0, 0.77), (1.66, 0.7), (2.6, 0.0)];
/// The factor of a tight vertex.
const TIGHT: f64 = 1.3;
/// The power of an end's choices.
const OUTER_POWER: f64 = 0.46;
/// A move is open to a vertex only if its other square has room, so each is discounted.
const DISCOUNT: f64 = 0.875;
/// With more moves than this, a vertex hardly ever lacks one, and the discount stops.
const PLENTY: usize = 8;

/// What a walker knows of one vertex. All is 0 once the vertex is on the path.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Cell {
    /// Its neighbours that are free or an end. With only two it is *tight*, and needs both.
    usable: u16,
    /// How many of its neighbours need it.
    claims: u8,
}

#[derive(Clone, Copy, Debug, Default)]
struct End {
    vertex: usize,
    choices: usize,
    forced: Option<usize>,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Walker {
    ends: [End; 2],
    /// The part of the promise that comes from the ends.
    ends_promise: f64,
    /// The promise, divided by the probability of the path so far.
    pub(super) weight: f64,
}

/// A maze with the factors of the promise.
#[derive(Debug)]
pub(super) struct Terrain {
    pub(super) maze: Maze,
    /// By usable neighbours and claims: the factor of a free vertex, and the appeal of moving to it.
    inner: Vec<[f64; 4]>,
    appeal: Vec<[f64; 4]>,
    /// By free neighbours: the factor of an end that has a choice, and of one that has a forced move.
    outer: Vec<[f64; 2]>,
}

impl Terrain {
    pub(super) fn new(maze: Maze) -> Terrain {
        let most = maze.vertices().map(|vertex| maze.neighbours(vertex).len()).max().unwrap_or(0);
        let discount = |moves: usize| DISCOUNT.powi(moves.min(PLENTY) as i32);
        let inner = |moves: usize| {
            let factor = |claims: usize, ways: usize| {
                INNER[claims].0 * (ways as f64).powf(INNER[claims].1) * discount(moves)
            };
            match moves {
                0 => [1.0; 4],
                1 | 2 => [TIGHT, TIGHT, TIGHT, 0.0],
                _ => [factor(0, moves * (moves - 1) / 2), factor(1, moves - 1), factor(2, 1), 0.0],
            }
        };
        let outer = |moves: usize| {
            [(moves.max(1) as f64).powf(OUTER_POWER) * discount(moves), discount(moves)]
        };
        let appeal = |moves: usize| match moves {
            0..=2 => [0.0; 4],
            _ => [
                outer(moves - 1)[0] / inner(moves - 1)[0],
                outer(moves - 1)[1] / inner(moves - 1)[1],
                0.0,
                0.0,
            ],
        };
        Terrain {
            inner: (0..=most).map(inner).collect(),
            appeal: (0..=most).map(appeal).collect(),
            outer: (0..=most).map(outer).collect(),
            maze,
        }
    }

    /// A vertex before any path has begun.
    pub(super) fn untouched(&self, vertex: usize) -> Cell {
        Cell { usable: self.maze.neighbours(vertex).len() as u16, claims: 0 }
    }

    #[inline]
    pub(super) fn promise(&self, cell: Cell) -> f64 {
        self.inner[usize::from(cell.usable)][usize::from(cell.claims & 3)]
    }

    /// Roughly the factor on the promise for making a vertex an end.
    pub(super) fn as_end(&self, vertex: usize) -> f64 {
        let cell = self.untouched(vertex);
        self.outer[usize::from(cell.usable)][0] / self.promise(cell)
    }

    /// A path that is only its two ends, in a row of untouched cells. Its weight is the change in
    /// the promise, over [`Terrain::as_end`] for each.
    pub(super) fn begin(&self, ends: [usize; 2], row: &mut [Cell]) -> Walker {
        let mut weight = 1.0;
        for end in ends {
            weight /= self.promise(std::mem::take(&mut row[end])) * self.as_end(end);
        }
        for vertex in 0..row.len() {
            if row[vertex].usable == 2 {
                weight *= self.claim_neighbours(vertex, row);
            }
        }
        let mut walker = Walker { weight, ends_promise: 1.0, ..Walker::default() };
        self.set_ends(&mut walker, ends, row);
        walker
    }

    /// Makes one random move. A dead end leaves the weight 0.
    pub(super) fn grow(&self, walker: &mut Walker, row: &mut [Cell], random: &mut impl Rng) {
        let side = usize::from(walker.ends[1].choices < walker.ends[0].choices);
        let (end, other) = (walker.ends[side], walker.ends[1 - side].vertex);
        let skips_partner = self.maze.partners(end.vertex).contains(&other);
        let choice = match end.forced {
            _ if end.choices == 0 || skips_partner => None,
            Some(to) => Some((to, 1.0)),
            None => self.choose(end.vertex, row, random),
        };
        let Some((to, odds)) = choice else {
            walker.weight = 0.0;
            return;
        };
        let (mut gained, mut lost) = (odds, self.promise(std::mem::take(&mut row[to])));
        for &vertex in self.maze.neighbours(end.vertex) {
            lost *= self.promise(row[vertex]);
            row[vertex].usable = row[vertex].usable.saturating_sub(1);
            gained *= self.promise(row[vertex]);
            if row[vertex].usable == 2 {
                gained *= self.claim_neighbours(vertex, row);
            }
            if gained == 0.0 {
                walker.weight = 0.0;
                return;
            }
        }
        walker.weight *= gained / lost;
        self.set_ends(walker, [to, other], row);
    }

    /// Joins the ends of a path that has no free vertex left. Its promise is then the truth, 1 or 0.
    pub(super) fn finish(&self, walker: &mut Walker) {
        let meet = self.maze.neighbours(walker.ends[0].vertex).contains(&walker.ends[1].vertex);
        walker.weight = if meet { walker.weight / walker.ends_promise } else { 0.0 };
    }

    /// Records that a tight vertex needs its free neighbours; gives the factor on the promise.
    fn claim_neighbours(&self, tight: usize, row: &mut [Cell]) -> f64 {
        let mut factor = 1.0;
        for &vertex in self.maze.neighbours(tight) {
            let before = row[vertex];
            if before.usable != 0 && before.claims < 3 {
                row[vertex].claims += 1;
                factor *= self.promise(row[vertex]) / self.promise(before);
            }
        }
        factor
    }

    fn set_ends(&self, walker: &mut Walker, ends: [usize; 2], row: &[Cell]) {
        let mut promise = 1.0;
        walker.ends = ends.map(|vertex| {
            let (mut free, mut needy, mut forced, mut any) = (0, 0, 0, 0);
            for &next in self.maze.neighbours(vertex) {
                let tight = row[next].usable == 2;
                free += usize::from(row[next].usable != 0);
                needy += usize::from(tight);
                forced = if tight { next } else { forced };
                any = if row[next].usable != 0 { next } else { any };
            }
            for &partner in self.maze.partners(vertex).iter().filter(|&&at| row[at].usable > 2) {
                (needy, forced) = (needy + 1, partner);
            }
            // An only move may bear this end's own claim, which would make it look unappealing.
            if free == 1 {
                (needy, forced) = (1, any);
            }
            promise *= if needy < 2 { self.outer[free][needy] } else { 0.0 };
            let choices = if needy == 0 { free } else { 1 };
            End { vertex, choices, forced: (needy == 1).then_some(forced) }
        });
        walker.weight *= promise / walker.ends_promise;
        walker.ends_promise = promise;
    }

    /// A free neighbour of `from`, drawn by its appeal, and the inverse of its probability.
    fn choose(&self, from: usize, row: &[Cell], random: &mut impl Rng) -> Option<(usize, f64)> {
        let appeal =
            |at: usize| self.appeal[usize::from(row[at].usable)][usize::from(row[at].claims & 3)];
        let around = self.maze.neighbours(from);
        let total: f64 = around.iter().map(|&vertex| appeal(vertex)).sum();
        let (mut left, mut chosen) = (random.random::<f64>() * total, None);
        for &vertex in around.iter().filter(|&&vertex| appeal(vertex) > 0.0) {
            chosen = Some(vertex);
            left -= appeal(vertex);
            if left < 0.0 {
                break;
            }
        }
        chosen.map(|vertex| (vertex, total / appeal(vertex)))
    }
}

//! The search for mazes of at most 64 vertices.
//!
//! Counting a vertex's neighbours one by one mispredicts a branch at nearly every step. Instead
//! all the counts are kept bit-sliced, one word for each binary digit, and a move lowers them
//! together. Both ends of the path are fixed, and it grows from whichever has a forced move or
//! fewer choices, which meets dead ends far sooner than growing from one.

use std::hint::select_unpredictable;

use knights_board::{Stopped, Watcher};

use crate::maze::Maze;
use crate::trail::Trail;

/// Nodes between two looks at the watcher.
const PATIENCE: u64 = 1 << 20;

/// A maze's adjacency as words. The root has no bit.
#[derive(Debug)]
pub(crate) struct Bitboard {
    root: usize,
    neighbours: [u64; 64],
    partners: [u64; 64],
}

/// A path with a gap between its two growing ends.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Gap<const DIGITS: usize> {
    /// The end that grew from the start, and the one that grew from the last vertex.
    ends: [usize; 2],
    free: u64,
    /// For each free vertex, how many more than two neighbours it has that are free or an end.
    spare: [u64; DIGITS],
}

impl Bitboard {
    /// Enough digits for any vertex.
    pub(crate) const MOST_DIGITS: usize = 6;
    /// Enough digits when [`Bitboard::is_sparse`].
    pub(crate) const FEW_DIGITS: usize = 3;

    pub(crate) fn new(maze: &Maze) -> Option<Bitboard> {
        if maze.length() > 64 {
            return None;
        }
        let mut board = Bitboard { root: maze.root, neighbours: [0; 64], partners: [0; 64] };
        for vertex in maze.vertices().filter(|&vertex| vertex != maze.root) {
            let bit = board.bit(vertex);
            board.neighbours[bit] = board.word(maze.neighbours(vertex).iter().copied());
            board.partners[bit] = board.word(maze.partners(vertex).iter().copied());
        }
        Some(board)
    }

    pub(crate) fn is_sparse(&self) -> bool {
        self.neighbours.iter().all(|word| word.count_ones() < 2 + (1 << Bitboard::FEW_DIGITS))
    }

    fn bit(&self, vertex: usize) -> usize {
        vertex - usize::from(vertex > self.root)
    }

    fn vertex(&self, bit: usize) -> usize {
        bit + usize::from(bit >= self.root)
    }

    fn word(&self, vertices: impl Iterator<Item = usize>) -> u64 {
        vertices.fold(0, |word, vertex| word | 1 << self.bit(vertex))
    }

    /// The gap between a trail's head and `end`, unless a vertex in it is already cut off.
    pub(crate) fn gap<const DIGITS: usize>(
        &self,
        maze: &Maze,
        trail: &Trail,
        end: usize,
    ) -> Option<Gap<DIGITS>> {
        let ends = [self.bit(trail.head()), self.bit(end)];
        let free = u64::MAX >> (64 - maze.length()) & !self.word(trail.path()) & !(1 << ends[1]);
        let usable = free | 1 << ends[0] | 1 << ends[1];
        let mut spare = [0; DIGITS];
        for bit in bits(free) {
            let count = (self.neighbours[bit] & usable).count_ones().checked_sub(2)?;
            for (digit, word) in spare.iter_mut().enumerate() {
                *word |= u64::from(count >> digit & 1) << bit;
            }
        }
        Some(Gap { ends, free, spare })
    }

    /// The end to grow (0 or 1) and where it may go. No free vertex may be left with under two
    /// neighbours, so one with none to spare takes the end that touches it.
    #[inline(always)]
    fn choices<const DIGITS: usize>(&self, gap: &Gap<DIGITS>) -> (usize, u64) {
        let tight = !gap.spare.iter().fold(0, |any, word| any | word);
        let [head, tail] = gap.ends.map(|end| end & 63);
        let around = [self.neighbours[head] & gap.free, self.neighbours[tail] & gap.free];
        let forced =
            [around[0] & (tight | self.partners[head]), around[1] & (tight | self.partners[tail])];
        let several = |word: u64| word & word.wrapping_sub(1);
        if several(forced[0]) | several(forced[1]) | (self.partners[head] >> tail & 1) != 0 {
            return (0, 0);
        }
        let [at_head, at_tail] =
            [0, 1].map(|side| select_unpredictable(forced[side] != 0, forced[side], around[side]));
        // Portable code counts bits slowly, and most nodes have a forced move and need no count.
        let from_tail = if several(at_head).min(several(at_tail)) == 0 {
            several(at_head) != 0 || at_tail == 0
        } else {
            at_tail.count_ones() < at_head.count_ones()
        };
        select_unpredictable(from_tail, (1, at_tail), (0, at_head))
    }

    /// The spare counts once the vertex `left` is no longer an end.
    #[inline(always)]
    fn without<const DIGITS: usize>(&self, spare: [u64; DIGITS], left: usize) -> [u64; DIGITS] {
        let mut borrow = self.neighbours[left & 63];
        spare.map(|word| {
            let lowered = word ^ borrow;
            borrow &= !word;
            lowered
        })
    }

    /// The gaps one move smaller, as [`Search`] would visit them.
    pub(crate) fn children<const DIGITS: usize>(
        &self,
        gap: Gap<DIGITS>,
    ) -> impl Iterator<Item = Gap<DIGITS>> {
        let (side, choices) = self.choices(&gap);
        let spare = self.without(gap.spare, gap.ends[side]);
        bits(choices).map(move |to| gap.grown(side, to, spare))
    }
}

impl<const DIGITS: usize> Gap<DIGITS> {
    #[inline(always)]
    fn grown(&self, side: usize, to: usize, spare: [u64; DIGITS]) -> Gap<DIGITS> {
        let ends = [
            select_unpredictable(side == 0, to, self.ends[0]),
            select_unpredictable(side == 0, self.ends[1], to),
        ];
        Gap { ends, free: self.free & !(1 << to), spare }
    }
}

fn bits(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (word != 0).then(|| word.trailing_zeros() as usize);
        word &= word.wrapping_sub(1);
        lowest
    })
}

/// Told the steps across the gap, each as (from, to), for every path found.
type Inspector<'a> = &'a mut dyn FnMut(&[[usize; 2]]);

/// Visits every way to close a gap.
pub(crate) struct Search<'a> {
    board: &'a Bitboard,
    watcher: &'a dyn Watcher,
    inspector: Option<Inspector<'a>>,
    /// By the number of free vertices when it was made, each move as (side, end, new end).
    made: [[u8; 3]; 64],
    size: usize,
    next_look: u64,
    nodes: u64,
    paths: u64,
}

impl<'a> Search<'a> {
    /// The number of paths across a gap, and of nodes visited. Neither can wrap, as each grows by
    /// one at a time.
    pub(crate) fn run<const DIGITS: usize>(
        board: &'a Bitboard,
        gap: Gap<DIGITS>,
        watcher: &'a dyn Watcher,
        inspector: Option<Inspector<'a>>,
    ) -> Result<(u64, u64), Stopped> {
        let (made, size) = ([[0; 3]; 64], gap.free.count_ones() as usize);
        let mut search = Search {
            board,
            watcher,
            inspector,
            made,
            size,
            next_look: PATIENCE,
            nodes: 0,
            paths: 0,
        };
        if search.inspector.is_some() {
            search.close::<DIGITS, true>(gap)?;
        } else {
            search.close::<DIGITS, false>(gap)?;
        }
        Ok((search.paths, search.nodes))
    }

    fn close<const DIGITS: usize, const RECORD: bool>(
        &mut self,
        mut gap: Gap<DIGITS>,
    ) -> Result<(), Stopped> {
        if self.nodes >= self.next_look {
            self.next_look = self.nodes + PATIENCE;
            self.watcher.check()?;
        }
        // The last choice at each node is taken by this loop, so forced moves cost no call.
        while gap.free != 0 {
            self.nodes += 1;
            let (side, mut choices) = self.board.choices(&gap);
            if choices == 0 {
                return Ok(());
            }
            let from = select_unpredictable(side == 0, gap.ends[0], gap.ends[1]);
            let spare = self.board.without(gap.spare, from);
            gap = loop {
                let to = choices.trailing_zeros() as usize;
                if RECORD {
                    self.made[gap.free.count_ones() as usize] = [side, from, to].map(|at| at as u8);
                }
                let child = gap.grown(side, to, spare);
                choices &= choices - 1;
                if choices == 0 {
                    break child;
                }
                self.close::<DIGITS, RECORD>(child)?;
            };
        }
        self.nodes += 1;
        if self.board.neighbours[gap.ends[0] & 63] >> gap.ends[1] & 1 != 0 {
            self.paths += 1;
            if RECORD {
                self.report(gap.ends);
            }
        }
        Ok(())
    }

    fn report(&mut self, [head, tail]: [usize; 2]) {
        self.made[0] = [0, head as u8, tail as u8];
        let steps = self.made.map(|[side, from, to]| {
            if side == 0 { [from, to] } else { [to, from] }.map(|bit| self.board.vertex(bit.into()))
        });
        if let Some(inspector) = &mut self.inspector {
            inspector(&steps[..=self.size]);
        }
    }
}

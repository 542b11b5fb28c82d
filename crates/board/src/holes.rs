//! The holes of a board. Those that cut a strip's last column short take no memory, however many.

use std::hash::{Hash, Hasher};
use std::sync::OnceLock;

use crate::Square;

#[derive(Clone, Debug)]
pub(crate) enum Holes {
    /// Sorted, so that a board without holes costs nothing at any size.
    Listed(Vec<Square>),
    /// `len` cells, `step` apart. They are listed only for a caller who wants a slice.
    Spaced { first: usize, step: usize, len: usize, list: OnceLock<Vec<Square>> },
}

impl Holes {
    pub(crate) fn len(&self) -> usize {
        match self {
            Holes::Listed(list) => list.len(),
            Holes::Spaced { len, .. } => *len,
        }
    }

    /// How many of them come before a cell.
    #[inline]
    pub(crate) fn before(&self, cell: Square) -> usize {
        match *self {
            Holes::Listed(ref list) => list.partition_point(|&hole| hole < cell),
            Holes::Spaced { first, step, len, .. } => {
                cell.index().saturating_sub(first).div_ceil(step).min(len)
            }
        }
    }

    #[inline]
    pub(crate) fn contains(&self, cell: Square) -> bool {
        self.get(self.before(cell)) == Some(cell)
    }

    /// A cell from which on all of so many cells are holes.
    pub(crate) fn end_of_squares(&self, cells: usize) -> usize {
        match *self {
            Holes::Spaced { first, step: 1, len, .. } if first + len == cells => first,
            _ => cells,
        }
    }

    pub(crate) fn as_slice(&self) -> &[Square] {
        match self {
            Holes::Listed(list) => list,
            Holes::Spaced { list, .. } => list.get_or_init(|| self.iter().collect()),
        }
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = Square> {
        (0..).map_while(|at| self.get(at))
    }

    #[inline]
    fn get(&self, at: usize) -> Option<Square> {
        match *self {
            Holes::Listed(ref list) => list.get(at).copied(),
            Holes::Spaced { first, step, len, .. } => {
                (at < len).then(|| Square::new((first + at * step) as u32))
            }
        }
    }
}

impl PartialEq for Holes {
    fn eq(&self, other: &Holes) -> bool {
        // Two cells fix all the rest of those that are evenly spaced.
        let are_spaced = matches!((self, other), (Holes::Spaced { .. }, Holes::Spaced { .. }));
        let telling = if are_spaced { 2 } else { self.len() };
        self.len() == other.len() && self.iter().take(telling).eq(other.iter().take(telling))
    }
}

impl Eq for Holes {}

impl Hash for Holes {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.iter().for_each(|hole| hole.hash(state));
    }
}

#[cfg(test)]
mod tests {
    use crate::{Board, Square};

    #[test]
    fn a_part_column_is_the_same_board_as_one_with_its_holes_listed() {
        for (rows, cells) in (1..6).flat_map(|rows| (1..16).map(move |cells| (rows, cells))) {
            let board = Board::strip_prefix(rows, cells).unwrap();
            let whole = Board::rectangle(rows, board.columns()).unwrap();
            let place = |cell| whole.position(cell).column * rows + whole.position(cell).row;
            let holes = whole.squares().filter(|&cell| place(cell) >= cells);
            let listed = whole.clone().with_holes(holes).unwrap();
            assert_eq!((&board, board.holes()), (&listed, listed.holes()));
            assert_ne!(board, Board::strip_prefix(rows, cells + 1).unwrap());
            assert!(board.squares().eq(listed.squares()));
            for cell in (0..40).map(Square::new) {
                assert_eq!(board.contains(cell), listed.contains(cell));
                assert_eq!(board.holes_before(cell), listed.holes_before(cell));
            }
        }
    }
}

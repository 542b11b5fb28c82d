//! One square of a move list.

use knights_board::{Board, Position, column_name};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(in crate::read) enum Notation {
    Name,
    Pair,
    /// A pair with its column first.
    Transposed,
}

/// A square in a move list, as written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(in crate::read) struct Place {
    /// Rank or row, column, and layer from 1.
    pub(in crate::read) axes: [u32; 3],
    pub(in crate::read) notation: Notation,
}

impl Place {
    pub(in crate::read) fn name(column: u32, rank: u32, layer: u32) -> Place {
        Place { axes: [rank, column, layer.max(1)], notation: Notation::Name }
    }

    pub(in crate::read) fn pair(row: u32, column: u32) -> Place {
        Place { axes: [row, column, 1], notation: Notation::Pair }
    }

    /// The same two numbers, taken in the other order.
    pub(in crate::read) fn transposed(self) -> Place {
        let notation =
            if self.notation == Notation::Pair { Notation::Transposed } else { Notation::Pair };
        Place { axes: [self.axes[1], self.axes[0], 1], notation }
    }

    pub(in crate::read) fn is_name(self) -> bool {
        self.notation == Notation::Name
    }

    pub(in crate::read) fn column(self) -> u32 {
        self.axes[1]
    }

    pub(in crate::read) fn position(self, origin: [u32; 3], board: &Board) -> Option<Position> {
        let [along, column, layer] =
            [0, 1, 2].map(|axis| self.axes[axis].checked_sub(origin[axis]));
        let row = if self.is_name() { (board.rows() - 1).checked_sub(along?)? } else { along? };
        Some(Position { row, column: column?, layer: layer? })
    }

    pub(in crate::read) fn written(self) -> String {
        match (self.notation, self.axes) {
            (Notation::Name, [rank, file, 1]) => format!("{}{rank}", column_name(file)),
            (Notation::Name, [rank, file, layer]) => format!("{}{rank}:{layer}", column_name(file)),
            (Notation::Pair, [a, b, _]) | (Notation::Transposed, [b, a, _]) => format!("({a},{b})"),
        }
    }
}

use std::collections::HashSet;
use std::fmt;

use crate::{Board, Position, Square};

const AXIS_ORDERS: [[usize; 3]; 6] =
    [[0, 1, 2], [1, 0, 2], [0, 2, 1], [2, 1, 0], [1, 2, 0], [2, 0, 1]];

/// A rotation or reflection that carries a board onto itself; on a wrapped board, also a shift.
/// Every leaper's moves are carried along with it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Symmetry {
    /// For each axis of the image (rows, columns, layers), the axis that it is read from.
    source: [usize; 3],
    flipped: [bool; 3],
    shift: [u32; 3],
    /// The first cell and the sides of the smallest box around the squares, which turns in place.
    origin: [u32; 3],
    extent: [u32; 3],
}

/// A symmetry that tours are often asked to have. In a box it acts on each layer alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Motion {
    /// The rotation by 180 degrees.
    HalfTurn,
    /// The rotation by 90 degrees.
    QuarterTurn,
    /// The mirror that exchanges left and right.
    LeftRight,
    /// The mirror that exchanges top and bottom.
    TopBottom,
}

impl Motion {
    /// All of them.
    pub const ALL: [Motion; 4] =
        [Motion::HalfTurn, Motion::QuarterTurn, Motion::LeftRight, Motion::TopBottom];
}

impl fmt::Display for Motion {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Motion::HalfTurn => "half-turn",
            Motion::QuarterTurn => "quarter-turn",
            Motion::LeftRight => "left-right",
            Motion::TopBottom => "top-bottom",
        })
    }
}

impl Symmetry {
    /// The image of a square.
    ///
    /// # Panics
    /// If `board` is not the one that gave this symmetry, or `square` is not on it.
    pub fn apply(&self, board: &Board, square: Square) -> Square {
        self.image(board, square).expect("a symmetry carries squares to squares")
    }

    /// Whether it moves nothing.
    pub fn is_identity(&self) -> bool {
        self.source == [0, 1, 2] && self.flipped == [false; 3] && self.shift == [0; 3]
    }

    fn image(&self, board: &Board, square: Square) -> Option<Square> {
        let at = board.position(square).axes();
        board.square_at(Position::from_axes([0, 1, 2].map(|axis| {
            let (from, extent) = (self.source[axis], self.extent[axis]);
            let along = at[from] - self.origin[from];
            let along = if self.flipped[axis] { extent - 1 - along } else { along };
            let shifted = (u64::from(along) + u64::from(self.shift[axis])) % u64::from(extent);
            self.origin[axis] + shifted as u32
        })))
    }
}

/// A name such as `half-turn` or `left-right mirror`.
impl fmt::Display for Symmetry {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let flat = match (self.source, self.flipped) {
            ([0, 1, 2], [false, false, false]) => "identity",
            ([0, 1, 2], [true, true, false]) => "half-turn",
            ([0, 1, 2], [false, true, false]) => "left-right mirror",
            ([0, 1, 2], [true, false, false]) => "top-bottom mirror",
            ([1, 0, 2], [false, true, false]) => "quarter-turn clockwise",
            ([1, 0, 2], [true, false, false]) => "quarter-turn anticlockwise",
            ([1, 0, 2], [false, false, false]) => "falling-diagonal mirror",
            ([1, 0, 2], [true, true, false]) => "rising-diagonal mirror",
            _ => {
                let [row, column, layer] = [0, 1, 2].map(|axis| {
                    let sign = if self.flipped[axis] { "-" } else { "" };
                    format!("{sign}{}", ["row", "column", "layer"][self.source[axis]])
                });
                &format!("to ({row}, {column}, {layer})")
            }
        };
        match self.shift {
            [0, 0, _] => out.write_str(flat),
            [down, right, _] if flat == "identity" => {
                write!(out, "shift {right} right, {down} down")
            }
            [down, right, _] => write!(out, "{flat}, then shift {right} right, {down} down"),
        }
    }
}

impl Board {
    /// The rotations and reflections of the squares, the identity first. They form a group, and no
    /// two move the squares alike.
    pub fn symmetries(&self) -> Vec<Symmetry> {
        self.symmetries_shifted(false)
    }

    /// The rotation by this many quarter-turns clockwise, if it carries the board onto itself and
    /// moves some square.
    pub fn rotation(&self, quarter_turns: u32) -> Option<Symmetry> {
        let (source, flipped) = match quarter_turns % 4 {
            1 => ([1, 0, 2], [false, true, false]),
            2 => ([0, 1, 2], [true, true, false]),
            3 => ([1, 0, 2], [true, false, false]),
            _ => return None,
        };
        // Along an axis one cell long, a flip moves nothing and is not listed.
        let is_it = |symmetry: &Symmetry| {
            let agrees = |axis: usize| symmetry.flipped[axis] == flipped[axis];
            symmetry.source == source && (0..3).all(|a| agrees(a) || symmetry.extent[a] == 1)
        };
        self.symmetries().into_iter().skip(1).find(is_it)
    }

    /// A motion as a symmetry of this board, if it is one. On a single row it may move nothing.
    pub fn symmetry(&self, motion: Motion) -> Option<Symmetry> {
        let (source, flipped) = match motion {
            Motion::HalfTurn => ([0, 1, 2], [true, true, false]),
            Motion::QuarterTurn => ([1, 0, 2], [false, true, false]),
            Motion::LeftRight => ([0, 1, 2], [false, true, false]),
            Motion::TopBottom => ([0, 1, 2], [true, false, false]),
        };
        let (origin, extent) = self.bounds();
        let symmetry = Symmetry { source, flipped, shift: [0; 3], origin, extent };
        let keeps_squares = || self.squares().all(|square| symmetry.image(self, square).is_some());
        (self.can_exchange(source, extent) && keeps_squares()).then_some(symmetry)
    }

    fn can_exchange(&self, source: [usize; 3], extent: [u32; 3]) -> bool {
        let wraps = self.wrapped_axes();
        (0..3)
            .all(|axis| extent[source[axis]] == extent[axis] && wraps[source[axis]] == wraps[axis])
    }

    /// [`Board::symmetries`] and, on a wrapped board, their combinations with shifts. The time
    /// taken grows with the square of the board's size.
    pub fn symmetries_with_shifts(&self) -> Vec<Symmetry> {
        self.symmetries_shifted(true)
    }

    fn symmetries_shifted(&self, with_shifts: bool) -> Vec<Symmetry> {
        let wraps = self.wrapped_axes();
        let (origin, extent) = self.bounds();
        let shifts = |axis: usize| 0..if with_shifts && wraps[axis] { extent[axis] } else { 1 };
        // Without holes, a symmetry is known by what it does to a corner and the cells beside it.
        let witnesses: Vec<Square> = if self.hole_count() == 0 {
            let corner = [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]];
            corner.into_iter().filter_map(|at| self.square_at(Position::from_axes(at))).collect()
        } else {
            self.squares().collect()
        };
        let (mut found, mut actions) = (Vec::new(), HashSet::new());
        for source in AXIS_ORDERS {
            if !self.can_exchange(source, extent) {
                continue;
            }
            for flips in 0..8 {
                let flipped = [flips & 2 != 0, flips & 1 != 0, flips & 4 != 0];
                for shift in shifts(0).flat_map(|down| shifts(1).map(move |right| [down, right, 0]))
                {
                    let symmetry = Symmetry { source, flipped, shift, origin, extent };
                    let action: Option<Vec<_>> =
                        witnesses.iter().map(|&square| symmetry.image(self, square)).collect();
                    if action.is_some_and(|action| actions.insert(action)) {
                        found.push(symmetry);
                    }
                }
            }
        }
        found
    }

    /// The first cell and the sides of the smallest box around the squares; a wrapped axis is whole.
    fn bounds(&self) -> ([u32; 3], [u32; 3]) {
        let (mut origin, mut extent) = ([0; 3], self.sides());
        for axis in (0..3).filter(|&axis| self.hole_count() > 0 && !self.wrapped_axes()[axis]) {
            let along = || self.squares().map(|square| self.position(square).axes()[axis]);
            origin[axis] = along().min().unwrap_or(0);
            extent[axis] = along().max().unwrap_or(0) + 1 - origin[axis];
        }
        (origin, extent)
    }
}

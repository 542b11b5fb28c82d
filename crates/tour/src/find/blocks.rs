//! Cuts a rectangle into blocks, and says how a knight passes between them.
//!
//! The block with the start, the core, takes up what is odd about the board's size. The others
//! have an even area and few shapes. They hang on the core as a comb: its row of blocks is the
//! back, and each column is a tooth.
//!
//! ```text
//!   . . . a | . . .      A block's tour uses the move a-b, as a corner has only two moves.
//!   . . . . | . A .      Going a-A, through all the next block to B, and then B-b instead
//!   . . b . | . . .      takes that block in: a detour.
//!   . . . . | B . .
//! ```
//!
//! On the way to the block of a given last square the tour does not come back: it leaves each block
//! for good by a-A or b-B, whichever has the right colour. A board four rows high falls into two
//! halves between which a tour moves just once, in the core, so there each half has its own blocks.

/// A row and a column.
pub(super) type Cell = [u32; 2];

/// How far an end of the tour stays from a cut, out of the way of the moves across it.
const MARGIN: u32 = 4;
/// A multiple of every block length: a board longer by this has the same kinds of block.
pub(super) const PERIOD: u32 = 24;

/// A way out of a block: a side, and the corner of that side.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Gate(u8);

impl Gate {
    pub(super) fn all_in(set: u8) -> impl Iterator<Item = Gate> {
        (0..8).map(Gate).filter(move |gate| set & gate.bit() != 0)
    }

    fn bit(self) -> u8 {
        1 << self.0
    }

    fn axis(self) -> usize {
        usize::from(self.0 & 1)
    }

    fn is_forward(self) -> bool {
        self.0 & 2 != 0
    }

    /// The cell `across` from the gate's corner and `depth` from the block's far or near side.
    fn cell(self, size: Cell, across: u32, depth: u32, far: bool) -> Cell {
        let axis = self.axis();
        // Each side has a corner of its own, like the sails of a windmill.
        let flipped = self.is_forward() ^ (axis == 1) ^ (self.0 & 4 != 0);
        let mut cell = [0; 2];
        cell[axis] = if self.is_forward() == far { size[axis] - 1 - depth } else { depth };
        cell[1 - axis] = if flipped { size[1 - axis] - 1 - across } else { across };
        cell
    }

    /// `a` and `b` in the block that is left.
    pub(super) fn exits(self, size: Cell) -> [Cell; 2] {
        [self.cell(size, 0, 0, true), self.cell(size, 2, 1, true)]
    }

    /// `A` and `B` in the block that is entered.
    fn entries(self, size: Cell) -> [Cell; 2] {
        let places = if size[0] == 3 { [(2, 0), (1, 0)] } else { [(1, 1), (3, 0)] };
        places.map(|(across, depth)| self.cell(size, across, depth, false))
    }
}

/// All that the path through a block depends on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Shape {
    pub(super) size: Cell,
    pub(super) is_core: bool,
    pub(super) from: Option<Cell>,
    pub(super) to: Option<Cell>,
    /// The set of gates with a detour.
    pub(super) detours: u8,
}

impl Shape {
    /// Whether a cell belongs to the block, and not to its other half.
    pub(super) fn has(&self, cell: Cell) -> bool {
        self.is_core || self.size[0] != 4 || self.from.map(half) == Some(half(cell))
    }
}

fn colour([row, column]: Cell) -> bool {
    (row ^ column) & 1 == 1
}

/// On four rows: the outer squares of one colour and the inner ones of the other make a half.
fn half(cell: Cell) -> bool {
    colour(cell) ^ matches!(cell[0], 1 | 2)
}

/// A block as the tour enters it.
#[derive(Clone, Copy)]
pub(super) struct BlockEntry {
    /// Which block, counted in blocks.
    pub(super) block: Cell,
    pub(super) shape: Shape,
    /// The gate by which the tour leaves for good, and whether from `a` (0) or `b` (1).
    pub(super) onward: Option<(Gate, usize)>,
}

pub(super) struct Blocks {
    /// For each axis, where the blocks begin, and the board's end.
    cuts: [Vec<u32>; 2],
    core: Cell,
    from: Option<Cell>,
    to: Option<Cell>,
}

impl Blocks {
    /// `None` if there would be one block only. The board has at least 3 rows and 5 columns.
    pub(super) fn new(size: Cell, from: Option<Cell>, to: Option<Cell>) -> Option<Blocks> {
        // Three rows leave the knight little room, so their blocks are longer.
        let length = if size[0] == 3 { 12 } else { 8 };
        let cuts = [0, 1].map(|axis| {
            let (side, start) = (size[axis], from.map_or(0, |cell| cell[axis]));
            let core_start = start.saturating_sub(MARGIN) / length * length;
            let core_end = (start + MARGIN + 1).max(core_start + length);
            let after = side.saturating_sub(core_end) / length;
            let is_clear =
                |cut: u32| to.is_none_or(|to| to[axis] + MARGIN < cut || to[axis] >= cut + MARGIN);
            ((0..=core_start).step_by(length as usize))
                .chain((0..=after).rev().map(|blocks| side - blocks * length))
                .filter(|&cut| cut == 0 || cut == side || is_clear(cut))
                .collect::<Vec<_>>()
        });
        let mut blocks = Blocks { cuts, core: [0; 2], from, to };
        blocks.core = blocks.block_of(from.unwrap_or_default());
        blocks.cuts.iter().any(|cuts| cuts.len() > 2).then_some(blocks)
    }

    pub(super) fn origin(&self, block: Cell) -> Cell {
        [0, 1].map(|axis| self.cuts[axis][block[axis] as usize])
    }

    pub(super) fn first(&self) -> BlockEntry {
        self.visit(self.core, self.from.map(|from| self.within(self.core, from)), None)
    }

    /// The visit beyond a gate, entered from `a` (0) or `b` (1), on a detour or for good.
    pub(super) fn beyond(
        &self,
        mut block: Cell,
        gate: Gate,
        exit: usize,
        detour: bool,
    ) -> BlockEntry {
        let along = &mut block[gate.axis()];
        *along = if gate.is_forward() { *along + 1 } else { *along - 1 };
        let entries = gate.entries(self.size(block));
        self.visit(block, Some(entries[exit]), detour.then_some(entries[1 - exit]))
    }

    fn visit(&self, block: Cell, from: Option<Cell>, back: Option<Cell>) -> BlockEntry {
        let size = self.size(block);
        let mut shape = Shape { size, is_core: block == self.core, from, to: back, detours: 0 };
        let gates = Gate::all_in(if size[0] == 4 { 0xff } else { 0x0f });
        for gate in gates.filter(|&gate| self.leads_outward(block, gate)) {
            if size[0] != 4 || shape.has(gate.exits(size)[0]) {
                shape.detours |= gate.bit();
            }
        }
        let Some(to) = self.to.filter(|_| back.is_none()) else {
            return BlockEntry { block, shape, onward: None };
        };
        let (goal, origin) = (self.block_of(to), self.origin(block));
        let axis = usize::from(goal[1] != block[1]);
        let on_board = |cell: Cell| [cell[0] + origin[0], cell[1] + origin[1]];
        let gate = Gate::all_in(shape.detours).find(|gate| {
            goal != block
                && gate.axis() == axis
                && gate.is_forward() == (goal[axis] > block[axis])
                && (size[0] != 4 || half(on_board(gate.exits(size)[0])) == half(to))
        });
        // An even number of squares is left after each block, so each ends on the last's colour.
        let exit = |gate: Gate| usize::from(colour(on_board(gate.exits(size)[0])) != colour(to));
        shape.detours &= !gate.map_or(0, Gate::bit);
        shape.to = Some(match gate {
            Some(gate) => gate.exits(size)[exit(gate)],
            None => self.within(block, to),
        });
        BlockEntry { block, shape, onward: gate.map(|gate| (gate, exit(gate))) }
    }

    fn leads_outward(&self, block: Cell, gate: Gate) -> bool {
        let axis = gate.axis();
        let (along, core, last) = (block[axis], self.core[axis], self.cuts[axis].len() as u32 - 2);
        (axis == 0 || block[0] == self.core[0])
            && if gate.is_forward() { core..last } else { 1..core + 1 }.contains(&along)
    }

    fn size(&self, block: Cell) -> Cell {
        let (start, end) = (self.origin(block), self.origin([block[0] + 1, block[1] + 1]));
        [end[0] - start[0], end[1] - start[1]]
    }

    fn block_of(&self, cell: Cell) -> Cell {
        [0, 1].map(|axis| self.cuts[axis].partition_point(|&cut| cut <= cell[axis]) as u32 - 1)
    }

    fn within(&self, block: Cell, cell: Cell) -> Cell {
        let origin = self.origin(block);
        [cell[0] - origin[0], cell[1] - origin[1]]
    }
}

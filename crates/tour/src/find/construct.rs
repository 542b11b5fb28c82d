//! Builds a knight's tour of a rectangle in linear time: a path is searched for once for each
//! [shape of block](super::blocks), and then only copied.

use std::collections::HashMap;

use knights_board::{Board, Piece, Square, Unwatched};

use super::blocks::{BlockEntry, Blocks, Cell, Gate, PERIOD, Shape};
use super::budget::Budget;
use super::{Random, search, theorems};
use crate::{Place, Request, Unsettled, Verdict};

/// A block takes thousands of steps. One that takes this many is left to the general search.
const STEPS_PER_SHAPE: u64 = 3_000_000;

/// A rectangle and a tour's ends, turned so that a side of 3 or 4 is the rows.
#[derive(Clone, Copy)]
pub(super) struct Construction {
    size: Cell,
    /// How a square's number grows with its row and with its column.
    strides: Cell,
    from: Option<Cell>,
    to: Option<Cell>,
    closed: bool,
    /// Only the last square was given, so the tour is built from there.
    backward: bool,
}

/// The path through a shape of block.
struct Pattern {
    /// Each square's number, less that of the block's first.
    offsets: Vec<u32>,
    /// After how many squares each detour comes, its gate, and its exit; in the order of the path.
    detours: Vec<(usize, Gate, usize)>,
}

/// A block that is being copied. A strip has millions waiting, so it is small.
struct Frame {
    block: Cell,
    pattern: u32,
    detours_done: u8,
    onward: Option<(Gate, u8)>,
}

impl Construction {
    /// The construction for a request, if its board has a knight's tour of the rectangle in it.
    pub(super) fn new(request: &Request) -> Option<Construction> {
        let (board, piece) = request.question.place.as_board()?;
        let [rows, columns] = theorems::flat_sides(board)?;
        if !request.is_plain() || !piece.leaps().contains(&(1, 2)) {
            return None;
        }
        // Wrapping and further leaps only add moves, so the plain knight's tour serves for them.
        let mut plain = request.clone();
        plain.question.place = Place::Board(Board::rectangle(rows, columns).ok()?, Piece::knight());
        if let Some(Verdict::Impossible { .. }) = theorems::decide(&plain) {
            return None;
        }
        let turned = |[a, b]: Cell| if columns < 5 { [b, a] } else { [a, b] };
        let cell = |square: Square| {
            turned([square.index() as u32 / columns, square.index() as u32 % columns])
        };
        let (from, to) = (request.question.first().map(cell), request.question.last().map(cell));
        let construction = Construction {
            size: turned([rows, columns]),
            strides: turned([columns, 1]),
            from: from.or(to),
            to: from.and(to),
            closed: request.question.is_closed() && from.and(to).is_none(),
            backward: from.is_none() && to.is_some(),
        };
        Some(construction)
    }

    /// The same construction with long runs of like blocks cut short. It succeeds if this does.
    pub(super) fn shrunk(mut self) -> Construction {
        for axis in 0..2 {
            let ends = [self.from, self.to].map(|end| end.map_or(0, |cell| cell[axis]));
            let marks = [0, ends[0].min(ends[1]), ends[0].max(ends[1]), self.size[axis]];
            for gap in marks.windows(2).rev() {
                let spare = (gap[1] - gap[0]).saturating_sub(3 * PERIOD) / PERIOD * PERIOD;
                let cells = self.from.iter_mut().chain(&mut self.to).chain([&mut self.size]);
                cells.filter(|cell| cell[axis] >= gap[1]).for_each(|cell| cell[axis] -= spare);
            }
        }
        Construction { strides: [self.size[1], 1], ..self }
    }

    /// Appends the tour to `tour`; `None` if the board is a single block or a block has no path.
    pub(super) fn build(
        &self,
        mut tour: Vec<Square>,
        random: &mut Random,
        budget: &mut Budget,
    ) -> Result<Option<Vec<Square>>, Unsettled> {
        let Some(blocks) = Blocks::new(self.size, self.from, self.to) else { return Ok(None) };
        let (mut patterns, mut numbers) = (Vec::new(), HashMap::new());
        let (mut stack, mut entering) = (Vec::new(), Some(blocks.first()));
        loop {
            if let Some(BlockEntry { block, shape, onward }) = entering.take() {
                let pattern = match numbers.get(&shape) {
                    Some(&known) => known,
                    None => {
                        let search = |budget: &mut Budget| self.pattern(&shape, random, budget);
                        let Some(Some(pattern)) = budget.within(STEPS_PER_SHAPE, search)? else {
                            return Ok(None);
                        };
                        patterns.push(pattern);
                        *numbers.entry(shape).or_insert(patterns.len() as u32 - 1)
                    }
                };
                let onward = onward.map(|(gate, exit)| (gate, exit as u8));
                stack.push(Frame { block, pattern, detours_done: 0, onward });
                budget.spend(1)?;
            }
            let Some(frame) = stack.last_mut() else { break };
            let Pattern { offsets, detours } = &patterns[frame.pattern as usize];
            let (done, ahead) = detours.split_at(frame.detours_done.into());
            let start = done.last().map_or(0, |detour| detour.0);
            let end = ahead.first().map_or(offsets.len(), |detour| detour.0);
            let origin = self.number(blocks.origin(frame.block));
            tour.extend(offsets[start..end].iter().map(|offset| Square::new(origin + offset)));
            if let Some(&(_, gate, exit)) = ahead.first() {
                frame.detours_done += 1;
                entering = Some(blocks.beyond(frame.block, gate, exit, true));
            } else {
                let onward = frame.onward;
                entering =
                    onward.map(|(gate, exit)| blocks.beyond(frame.block, gate, exit.into(), false));
                stack.pop();
            }
        }
        if self.backward {
            tour.reverse();
        }
        Ok(Some(tour))
    }

    fn number(&self, [row, column]: Cell) -> u32 {
        row * self.strides[0] + column * self.strides[1]
    }

    fn pattern(
        &self,
        shape: &Shape,
        random: &mut Random,
        budget: &mut Budget,
    ) -> Result<Option<Pattern>, Unsettled> {
        let [rows, columns] = shape.size;
        let square = |[row, column]: Cell| Square::new(row * columns + column);
        let cell =
            |square: Square| [square.index() as u32 / columns, square.index() as u32 % columns];
        let other_half = (0..rows * columns).map(Square::new).filter(|&at| !shape.has(cell(at)));
        let board = Board::rectangle(rows, columns).and_then(|board| board.with_holes(other_half));
        let mut request = Request::new(&board.expect("a block has squares"), &Piece::knight());
        request = request.closed(self.closed && shape.is_core);
        request = request.prefix(shape.from.map(square).as_slice());
        request = shape.to.map(square).into_iter().fold(request, Request::to);
        let gates = || Gate::all_in(shape.detours);
        request
            .question
            .conditions
            .required
            .extend(gates().map(|gate| gate.exits(shape.size).map(square)));
        let tours =
            request.with_prefix_required().graph(&Unwatched).expect("a gate is a knight's move");
        if tours.obstacle().is_some() {
            return Ok(None);
        }
        let Some(path) = search::search(&request, &tours, random, budget)?.into_tour() else {
            return Ok(None);
        };
        let mut detours = Vec::new();
        for (step, &here) in path.iter().enumerate() {
            let next = path[(step + 1) % path.len()];
            for (gate, exits) in gates().zip(&request.question.conditions.required) {
                let exit = [[here, next], [next, here]].iter().position(|pair| pair == exits);
                detours.extend(exit.map(|exit| (step + 1, gate, exit)));
            }
        }
        let offsets = path.into_iter().map(|square| self.number(cell(square))).collect();
        Ok(Some(Pattern { offsets, detours }))
    }
}

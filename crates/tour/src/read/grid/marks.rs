//! Which of the cells without a number are holes, and which are squares not yet visited.
//!
//! Only `#` and `.` are sure. `X`, a dash, a null and a gap are holes beside a plainer blank.
//! Alone, they are blanks on a board that was given, and otherwise holes if that leaves a full grid.

use std::collections::HashSet;

use knights_board::text::Remedy;
use knights_board::{Board, Square};

use super::{Grid, Known};
use crate::read::source::Source;
use crate::read::token::{Token, TokenKind};
use crate::read::{Goal, Read};

fn is_blank(kind: TokenKind, zeros_are_blank: bool) -> bool {
    matches!(kind, TokenKind::Blank | TokenKind::Empty | TokenKind::MinusOne)
        || (kind == TokenKind::Number(0) && zeros_are_blank)
}

impl Grid {
    pub(in crate::read) fn with_holes_for_blanks(mut self) -> Option<Grid> {
        let zeros_are_blank = self.zeros_are_blank();
        let cells = self.layers.iter_mut().flatten().flatten();
        cells
            .filter(|cell| is_blank(cell.kind, zeros_are_blank))
            .for_each(|cell| cell.kind = TokenKind::Hole);
        Some(self)
    }

    /// Whether numbers stand on half of the cells or more.
    pub(in crate::read) fn is_mostly_numbered(&self) -> bool {
        2 * self.numbers().filter(|&number| number > 0).count() + 1 >= self.cell_count()
    }

    /// The board of this `shape` with the holes that the grid marks.
    pub(super) fn board(
        &mut self,
        source: &Source<'_>,
        shape: Board,
        known: &Known<'_>,
    ) -> Read<Board> {
        let zeros_are_blank = self.zeros_are_blank();
        let is_faint = |kind| matches!(kind, TokenKind::Dash | TokenKind::Null | TokenKind::Gap);
        let has_blanks = self.cells().any(|cell| is_blank(cell.kind, zeros_are_blank));
        let has_faint = self.cells().any(|cell| is_faint(cell.kind));
        let is_tour = known.goal == Goal::Tours;
        let is_unbroken = self.numbers().max().unwrap_or(0) as usize <= self.numbers().count();
        let is_full = self.is_mostly_numbered() && (is_tour || is_unbroken);
        let is_hole = |kind| match kind {
            TokenKind::Null if known.is_whole => true,
            TokenKind::Null if !is_tour || known.board.is_some() => false,
            TokenKind::Hole | TokenKind::Cross if has_blanks || has_faint => true,
            TokenKind::Hole => known.board.is_none() || !is_tour || is_full,
            _ if is_faint(kind) && has_blanks => true,
            _ if known.board.is_some() => false,
            TokenKind::Cross | TokenKind::Gap if is_tour => true,
            _ if is_faint(kind) || kind == TokenKind::Cross => is_full,
            _ => false,
        };
        let board = known.board.unwrap_or(&shape);
        let cells = || self.cells().zip((0..).map(Square::new)).filter(|c| board.contains(c.1));
        let holes = || cells().filter(|(cell, _)| is_hole(cell.kind));
        if let Some((cell, _)) = holes().next().filter(|_| !board.holes().is_empty()) {
            return Err(source.error(cell.at, "the board has no hole here"));
        }
        let is_doubtful = |cell: &&Token| match cell.kind {
            TokenKind::Null => !known.is_whole && known.board.is_none(),
            TokenKind::Hole => known.board.is_some() && !has_blanks,
            TokenKind::Cross => !has_blanks && !has_faint,
            kind => is_faint(kind),
        };
        let doubtful = cells().map(|(cell, _)| cell).find(is_doubtful).copied();
        let board = board.clone().with_holes(holes().map(|(_, square)| square));
        if let Some(cell) = doubtful {
            let mark = if cell.kind == TokenKind::Gap { "gap in a row" } else { cell.word(source) };
            let (meaning, remedy) = match (is_hole(cell.kind), known.board) {
                (true, None) => ("a hole; write . for a blank square", Some(Remedy::GiveBoard)),
                (true, Some(_)) => ("a hole; write . for a blank square", None),
                (false, _) => ("a blank; write # for a hole", Some(Remedy::DrawBoard)),
            };
            self.notes.add(format!("each {mark} is read as {meaning}"), remedy);
        }
        board.map_err(|error| source.error(self.start(), error.to_string()))
    }

    /// Programs print 0 for a square not yet visited. Two zeros may also be a slip, so they are
    /// blanks only if the other numbers run from 1 without a break.
    pub(super) fn zeros_are_blank(&self) -> bool {
        match self.numbers().filter(|&number| number == 0).count() {
            0 | 1 => false,
            2 => {
                let others: HashSet<u32> = self.numbers().filter(|&number| number > 0).collect();
                (1..=self.numbers().count() as u32 - 2).all(|number| others.contains(&number))
            }
            _ => true,
        }
    }
}

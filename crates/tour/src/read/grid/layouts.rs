//! The other ways in which the same numbers may be laid out. Each gives `None` where it cannot apply.

use std::collections::HashSet;

use knights_board::Board;
use knights_board::text::symbols::is_unseen;

use super::margins::{counts_up, written};
use super::{Grid, Row};
use crate::read::moves::MoveList;
use crate::read::source::Source;
use crate::read::token::place::Place;
use crate::read::token::{Token, TokenKind};

/// Nobody lines up a larger grid by eye.
const MAX_ALIGNED_CELLS: usize = 1 << 14;
const MAX_ALIGNED_WIDTH: usize = 256;

impl Grid {
    /// How many lines at the top are shorter than the last row, and hold only numbers or a size.
    pub(in crate::read) fn short_lines(&self) -> usize {
        let rows = &self.layers[0];
        let width = written(&rows[rows.len() - 1]).count();
        let is_short = |row: &&Row| {
            let is_plain =
                |cell: &Token| matches!(cell.kind, TokenKind::Number(_) | TokenKind::Cross);
            written(row).count() < width && written(row).all(is_plain)
        };
        rows.iter().take_while(is_short).count()
    }

    /// Whether the first rows are at most two numbers each, with no cells marked out for more.
    pub(in crate::read) fn has_bare_numbers_in(&self, rows: usize) -> bool {
        rows > 0 && self.layers[0][..rows].iter().all(|row| row.len() < 3)
    }

    pub(in crate::read) fn below(mut self, rows: usize) -> Grid {
        self.layers[0].drain(..rows);
        self.breaks = self.breaks.iter().filter(|&&at| at > rows).map(|at| at - rows).collect();
        self
    }

    /// With each cell in the column that it stands in, and gaps where none does.
    pub(in crate::read) fn aligned(mut self, source: &Source<'_>) -> Option<Grid> {
        let is_large = self.cell_count() > MAX_ALIGNED_CELLS
            || self.rows().any(|row| row.len() > MAX_ALIGNED_WIDTH);
        if is_large || self.cells().any(|cell| cell.kind == TokenKind::Empty) {
            return None;
        }
        let span = |cell: &Token| {
            let before = source.text[..cell.at as usize].rsplit(['\n', '\r']).next().unwrap_or("");
            let start = before.chars().filter(|&symbol| !is_unseen(symbol)).count();
            (start, start + cell.word(source).chars().count())
        };
        let mut columns: Vec<(usize, usize)> = self.cells().map(span).collect();
        columns.sort_unstable();
        columns.dedup_by(|next, column| {
            let overlaps = next.0 < column.1;
            column.1 = if overlaps { column.1.max(next.1) } else { column.1 };
            overlaps
        });
        if self.rows().count() * columns.len() > 4 * MAX_ALIGNED_CELLS {
            return None;
        }
        for row in self.layers.iter_mut().flatten() {
            let mut cells = vec![Token { kind: TokenKind::Gap, at: row[0].at }; columns.len()];
            for cell in &*row {
                let start = span(cell).0;
                let place = &mut cells[columns.partition_point(|column| column.1 <= start)];
                if std::mem::replace(place, *cell).kind != TokenKind::Gap {
                    return None;
                }
            }
            *row = cells;
        }
        Some(self)
    }

    /// With gaps at the ends of short rows, and in empty cells.
    pub(in crate::read) fn padded(mut self) -> Option<Grid> {
        let width = self.rows().map(Vec::len).max()?;
        let gaps = self.rows().count() * width - self.cell_count();
        if gaps == 0 || gaps > self.cell_count() {
            return None;
        }
        for row in self.layers.iter_mut().flatten() {
            row.resize(width, Token { kind: TokenKind::Gap, at: row[0].at });
            row.iter_mut()
                .filter(|c| c.kind == TokenKind::Empty)
                .for_each(|c| c.kind = TokenKind::Gap);
        }
        Some(self)
    }

    /// Without its empty edges, if the largest number is then the last step.
    pub(in crate::read) fn trimmed(mut self) -> Option<Grid> {
        let [rows] = &mut self.layers[..] else { return None };
        let is_written = |cell: &Token| cell.kind != TokenKind::Empty;
        let left = rows.iter().filter_map(|row| row.iter().position(is_written)).min()?;
        let right = rows.iter().filter_map(|row| row.iter().rposition(is_written)).max()?;
        rows.truncate(rows.iter().rposition(|row| row.iter().any(is_written))? + 1);
        rows.drain(..rows.iter().position(|row| row.iter().any(is_written))?);
        for row in rows {
            *row = row.get(left..=right)?.to_vec();
        }
        let squares = self.cells().filter(|cell| cell.kind != TokenKind::Hole).count();
        let last = self.numbers().max()? as usize + usize::from(self.numbers().any(|n| n == 0));
        (last == squares).then_some(self)
    }

    /// With a new layer after each blank line.
    pub(in crate::read) fn layered(mut self) -> Option<Grid> {
        let height = *self.breaks.first().filter(|_| self.layers.len() == 1)?;
        self.layers = self.layers[0].chunks(height).map(<[Row]>::to_vec).collect();
        Some(self)
    }

    /// With its rows cut into this many layers that stand side by side.
    pub(in crate::read) fn side_by_side(mut self, layers: usize) -> Option<Grid> {
        let [rows] = &self.layers[..] else { return None };
        let width = rows[0].len() / layers;
        if width < 2 || rows.len() < 2 || rows.iter().any(|row| row.len() != width * layers) {
            return None;
        }
        let layer =
            |at: usize| rows.iter().map(|row| row[at * width..][..width].to_vec()).collect();
        self.layers = (0..layers).map(layer).collect();
        Some(self)
    }

    /// Without a last line of one or two numbers.
    pub(in crate::read) fn without_footer(mut self) -> Option<Grid> {
        let rows = self.layers.last_mut().filter(|rows| rows.len() > 2)?;
        let footer = rows.pop()?;
        let is_short =
            written(&footer).count() < 3 && written(&footer).all(|c| c.number().is_some());
        (is_short && written(&rows[rows.len() - 1]).count() > 2).then_some(self)
    }

    /// With one line of cells broken into the rows of `shape`.
    pub(in crate::read) fn folded(mut self, shape: &Board) -> Option<Grid> {
        let is_line = self.rows().count() == 1 || self.rows().all(|row| row.len() == 1);
        let cells: Vec<Token> = self.cells().copied().collect();
        if !is_line || cells.len() != shape.cell_count() {
            return None;
        }
        let rows: Vec<Row> = cells.chunks(shape.columns() as usize).map(Vec::from).collect();
        self.layers = rows.chunks(shape.rows() as usize).map(Vec::from).collect();
        Some(self)
    }

    /// Its numbers in order, if it has nothing else. Where each row gives one square in `per_square`
    /// numbers, a column that counts the steps is left out.
    pub(in crate::read) fn as_list(&self, per_square: usize) -> Option<Vec<u32>> {
        let is_listed = |cell: &Token| {
            matches!(cell.kind, TokenKind::Number(_) | TokenKind::Dash | TokenKind::Empty)
        };
        if self.files.is_some() || !self.cells().all(is_listed) {
            return None;
        }
        let numbered =
            |row: &Row| row.iter().filter(|cell| cell.number().is_some()).copied().collect();
        let rows: Vec<Row> =
            self.rows().map(numbered).filter(|row: &Row| !row.is_empty()).collect();
        let is_table = rows.len() > 2 && rows.iter().all(|row| row.len() == per_square + 1);
        let counts = |&at: &usize| is_table && counts_up(rows.iter().map(|row| &row[at]));
        let steps = [0, per_square, 1].into_iter().find(counts);
        let cells = rows.iter().flat_map(|row| row.iter().enumerate());
        Some(cells.filter(|&(at, _)| Some(at) != steps).filter_map(|(_, c)| c.number()).collect())
    }

    /// The list that its numbers are, `per_square` at a time.
    pub(in crate::read) fn into_moves(
        self,
        per_square: usize,
        place: impl Fn(&[u32]) -> Option<Place>,
    ) -> Option<MoveList> {
        let numbers = self
            .as_list(per_square)
            .filter(|all| !all.is_empty() && all.len() % per_square == 0)?;
        Some(MoveList::new(
            numbers.chunks(per_square).map(place).collect::<Option<_>>()?,
            self.start(),
        ))
    }

    /// Two columns that repeat their numbers are likelier to be pairs than a grid.
    pub(in crate::read) fn looks_like_pairs(&self) -> bool {
        let is_pair = |row: &Row| row.len() == 2 && row.iter().all(|cell| cell.number().is_some());
        self.files.is_none()
            && self.layers.len() == 1
            && self.rows().all(is_pair)
            && self.numbers().collect::<HashSet<_>>().len() <= self.row_count()
    }
}

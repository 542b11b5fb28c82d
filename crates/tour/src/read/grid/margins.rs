//! What surrounds the cells of a grid: its size, padding and labels.

use std::collections::HashSet;

use knights_board::text::Remedy;
use knights_board::words::plural;
use knights_board::{Board, Piece};

use super::{Grid, Known, Row};
use crate::read::line::{Files, unreadable};
use crate::read::source::Source;
use crate::read::token::{Kind, Token};
use crate::read::{Goal, ReadError};

fn is_padding(row: &[Token]) -> bool {
    row.iter().all(|cell| cell.kind == Kind::Empty)
}

/// Whether the cells count up by ones from 0 or 1.
pub(super) fn counts_up<'a>(mut cells: impl Iterator<Item = &'a Token>) -> bool {
    let first = cells.next().and_then(Token::number).filter(|&first| first <= 1);
    first.is_some_and(|first| cells.zip(first + 1..).all(|(cell, n)| cell.number() == Some(n)))
}

impl Grid {
    /// Drops the labels before the rows, which all must have, and the remarks after any of them.
    pub(in crate::read) fn drop_words(&mut self, source: &Source<'_>) -> Result<(), ReadError> {
        let is_labelled = |row: &Row| row[0].kind == Kind::Label;
        let label = self.rows().find(|row| is_labelled(row)).map(|row| row[0]);
        if let Some(label) = label {
            let mut below_head = self.layers.iter().flat_map(|layer| &layer[1..]);
            if !below_head.all(|row| is_labelled(row) || is_padding(row)) {
                return Err(unreadable(source, &label, false));
            }
            let rows = self.layers.iter_mut().flatten().filter(|row| row.len() > 1);
            for row in rows.filter(|row| matches!(row[0].kind, Kind::Label | Kind::Empty)) {
                row.remove(0);
            }
        }
        let remarked = self.rows().filter(|row| row[row.len() - 1].kind == Kind::Remark);
        let Some(width) = remarked.map(|row| row.len() - 1).min() else { return Ok(()) };
        for row in self.layers.iter_mut().flatten() {
            row.pop_if(|cell| cell.kind == Kind::Remark);
            if row.get(width..).is_some_and(is_padding) {
                row.truncate(width);
            }
        }
        if self.files.is_none() {
            self.notes.add("the words after a row are read as a remark, not as cells", None);
        }
        Ok(())
    }

    /// Leaves only the board's cells, in rows of one length and layers of one height.
    pub(super) fn drop_margins(
        &mut self,
        source: &Source<'_>,
        known: &Known<'_>,
    ) -> Result<(), ReadError> {
        self.drop_size_line();
        self.drop_padding(source, known.board)?;
        self.drop_unnamed_columns();
        self.drop_column_numbers(&known.piece);
        self.check_shape(source)?;
        if self.files.is_none() && known.board.is_none() {
            self.note_doubtful_edges(known.goal);
        }
        self.drop_ranks(source, known)
    }

    /// A table with empty cells for blanks does not show where its board begins and ends.
    fn note_doubtful_edges(&mut self, goal: Goal) {
        let is_empty = |cell: &Token| cell.kind == Kind::Empty;
        if self.has_empty_edge() {
            let note = "empty rows and columns at the edge are read as blank squares; \
                        delete any that are not part of the board";
            self.notes.add(note, None);
        }
        if self.has_title && self.cells().any(is_empty) {
            self.notes.add("the text above the grid is read as a title, not as a row", None);
        }
        if self.is_ended_by_text && goal == Goal::Clues {
            let rows = self.row_count();
            let note =
                format!("the text under row {rows} is no row, so it is read as the grid's end");
            self.notes.add(note, None);
        }
    }

    /// Whether empty cells make up its first or last row or column, with no labels to say why.
    pub(in crate::read) fn has_empty_edge(&self) -> bool {
        let rows = &self.layers[0];
        let is_empty = |cell: &Token| cell.kind == Kind::Empty;
        self.files.is_none()
            && ([0, rows.len() - 1].iter().any(|&at| rows[at].iter().all(is_empty))
                || self.rows().all(|row| is_empty(&row[0]))
                || self.rows().all(|row| is_empty(&row[row.len() - 1])))
    }

    fn has_repeats(&self) -> bool {
        let mut seen = HashSet::new();
        self.numbers().any(|number| !seen.insert(number))
    }

    /// Whether all rows end in one column, and none has an empty cell between written ones.
    fn has_only_outer_gaps(&self) -> bool {
        let is_written = |cell: &Token| cell.kind != Kind::Empty;
        let extent =
            |row: &Row| Some(row.iter().position(is_written)?..=row.iter().rposition(is_written)?);
        let Some(last) = self.rows().filter_map(extent).last() else { return false };
        let mut rows = self.rows().filter_map(|row| Some((row, extent(row)?)));
        rows.all(|(row, extent)| extent.end() == last.end() && row[extent].iter().all(is_written))
    }

    /// A first line `8`, `3 4` or `3 x 4` that gives the size of the rest.
    fn drop_size_line(&mut self) {
        let [size, rest @ ..] = &self.layers[0][..] else { return };
        let Some(width) = rest.first().map(Vec::len) else { return };
        let written = size.iter().map(|cell| cell.kind).filter(|&kind| kind != Kind::Empty);
        let sides = match written.collect::<Vec<_>>()[..] {
            [Kind::Number(side)] => [side, side],
            [Kind::Number(a), Kind::Number(b)]
            | [Kind::Number(a), Kind::Cross, Kind::Number(b)] => [a, b],
            _ => return,
        };
        let columns = self.files.map_or(width, |files| files.count);
        let [a, b] = sides.map(|side| side as usize);
        if size.len() != width && [(a, b), (b, a)].contains(&(rest.len(), columns)) {
            self.layers[0].remove(0);
        }
    }

    /// Empty cells are blanks, unless the grid makes sense without them.
    fn drop_padding(
        &mut self,
        source: &Source<'_>,
        board: Option<&Board>,
    ) -> Result<(), ReadError> {
        if self.cells().all(|cell| cell.kind != Kind::Empty)
            || self.rows().all(|row| is_padding(row))
        {
            return Ok(());
        }
        let written = |row: &Row| row.iter().filter(|cell| cell.kind != Kind::Empty).count();
        let widths: Vec<usize> = self.rows().map(written).filter(|&width| width > 0).collect();
        let total: usize = widths.iter().sum();
        let (small, all) = self.numbers().fold((0, 0), |(small, all), number| {
            (small + usize::from(number as usize <= total), all + 1)
        });
        // The first row may be column numbers, with nothing above the ranks.
        let width = widths[widths.len() - 1];
        let mut rows = self.rows().filter(|row| !is_padding(row)).peekable();
        let top = rows.peek().copied().into_iter().flatten();
        let has_header = counts_up(top.filter(|cell| cell.kind != Kind::Empty));
        // Rows of unequal lengths were lined up by eye, with doubled tabs.
        let is_ragged = rows.clone().zip(rows.skip(1)).any(|(a, b)| a.len() != b.len());
        let is_full = widths.len() > 1
            && width >= self.files.map_or(2, |files| files.count)
            && (widths[0] == width || (widths[0] + 1 == width && has_header))
            && (is_ragged || self.has_only_outer_gaps())
            && widths[1..].iter().all(|&other| other == width)
            && small + 1 >= all.max(2)
            && board.is_none_or(|board| total >= board.cell_count());
        let fits = |rows: &[Row]| board.is_some_and(|board| board.rows() as usize == rows.len());
        for layer in &mut self.layers {
            let labels = || layer.iter().filter(|row| !is_padding(row)).map(|row| &row[0]);
            let has_ranks = self.files.is_some() && counts_up(labels().rev());
            if is_full || has_ranks || (board.is_some() && !fits(layer)) {
                layer.retain(|row| !is_padding(row));
            }
            if is_full {
                layer.iter_mut().for_each(|row| row.retain(|cell| cell.kind != Kind::Empty));
            }
        }
        self.layers.retain(|layer| !layer.is_empty());
        let first = &self.layers[0][0];
        if is_padding(first) && self.has_title && self.files.is_none() && board.is_none() {
            let doubt = "this empty row could be a gap under the title or a row of blanks; \
                         write . in blank squares";
            return Err(source.error(first[0].at, doubt).with_remedy(Remedy::GiveBoard));
        }
        // An editor that trims lines takes the tabs of a row's last blanks with it.
        let widest = self.rows().map(Vec::len).max().unwrap_or(0);
        if !is_full && self.files.is_some_and(|files| widest == files.count + 1) {
            source.spend(self.rows().map(|row| widest - row.len()).sum())?;
            for row in self.layers.iter_mut().flatten() {
                row.resize(widest, Token { kind: Kind::Empty, at: row[0].at });
            }
        }
        Ok(())
    }

    /// Empty cells past the last file are padding.
    fn drop_unnamed_columns(&mut self) {
        let Some(files) = self.files else { return };
        let labels = || self.layers[0].iter().map(|row| &row[0]);
        let width = files.count + usize::from(counts_up(labels()) || counts_up(labels().rev()));
        if self.rows().all(|row| row.get(width..).is_some_and(is_padding)) {
            self.layers.iter_mut().flatten().for_each(|row| row.truncate(width));
        }
    }

    /// Whether a line that counts by ones is labels. Steps never lie so unless the piece has the
    /// wazir's move, and labels seldom fail to repeat a step.
    fn counting_is_labels(&self, piece: &Piece) -> bool {
        let has_blanks = self.cells().any(|cell| matches!(cell.kind, Kind::Blank | Kind::Empty));
        (has_blanks && !piece.leaps().contains(&(0, 1))) || self.has_repeats()
    }

    fn drop_column_numbers(&mut self, piece: &Piece) {
        let is_header = |layer: &Vec<Row>| {
            let labels = || layer[0].iter().skip_while(|cell| cell.kind == Kind::Empty);
            layer.len() > 1 && labels().count() > 2 && counts_up(labels())
        };
        if self.files.is_none()
            && self.layers.iter().all(is_header)
            && self.counting_is_labels(piece)
        {
            let count = self.layers[0][0].iter().filter_map(Token::number).count();
            self.files = Some(Files { count, reversed: false });
            self.layers.iter_mut().for_each(|layer| drop(layer.remove(0)));
        }
    }

    fn check_shape(&self, source: &Source<'_>) -> Result<(), ReadError> {
        // The commoner width among the first rows is taken to be the right one.
        let widths: Vec<usize> = self.rows().take(3).map(Vec::len).collect();
        let width =
            if widths.get(1) == widths.get(2) { widths[widths.len() / 2] } else { widths[0] };
        if let Some(row) = self.rows().find(|row| row.len() != width) {
            let problem = format!(
                "this row has {} where others have {width}; \
                 write # for a hole and . for a blank",
                plural(row.len(), "cell")
            );
            return Err(source.error(row[0].at, problem));
        }
        let height = self.layers[0].len();
        match self.layers.iter().find(|layer| layer.len() != height) {
            Some(layer) => {
                let problem = format!("this layer has {} rows and the first {height}", layer.len());
                Err(source.error(layer[0][0].at, problem))
            }
            None => Ok(()),
        }
    }

    fn drop_ranks(&mut self, source: &Source<'_>, known: &Known<'_>) -> Result<(), ReadError> {
        let (rows, width) = (&self.layers[0], self.layers[0][0].len());
        let all = |test: &dyn Fn(&Vec<Row>) -> bool| self.layers.iter().all(test);
        let falls = |at: usize| all(&|layer| counts_up(layer.iter().rev().map(|row| &row[at])));
        let rises = |at: usize| all(&|layer| counts_up(layer.iter().map(|row| &row[at])));
        let is_ranks = |at: usize| falls(at) || rises(at);
        let columns = self.files.map(|files| files.count);
        let columns = columns.or(known.board.map(|board| board.columns() as usize));
        let (left, right) = match columns {
            Some(columns) if width == columns => (false, false),
            None if rows.len() < 2 || width < 3 => (false, false),
            None if !(is_ranks(0) || is_ranks(width - 1)) => (false, false),
            None if !self.counting_is_labels(&known.piece) => (false, false),
            _ => {
                let left = is_ranks(0);
                let room = columns.is_none_or(|columns| width > columns + usize::from(left));
                (left, room && is_ranks(width - 1))
            }
        };
        let kept = width.saturating_sub(usize::from(left) + usize::from(right));
        if let Some(files) = self.files.filter(|files| files.count != kept) {
            let problem = if width == files.count + 1 {
                format!("the rank labels do not run from {} to 1; is a row missing?", rows.len())
            } else {
                format!("the rows have {kept} cells, but {} files are named", files.count)
            };
            return Err(source.error(rows[0][0].at, problem));
        }
        if kept == 0 {
            return Ok(());
        }
        // Files from h to a are Black's view, and then rising ranks are meant too.
        let mirrored = self.files.is_some_and(|files| files.reversed);
        let rising = left && !falls(0);
        if rising && !mirrored {
            self.notes.add("whatever the labels say, a1 here is the bottom left square", None);
        }
        self.is_labelled = self.files.is_some();
        for row in self.layers.iter_mut().flatten() {
            row.truncate(width - usize::from(right));
            row.drain(..usize::from(left));
            if mirrored {
                row.reverse();
            }
        }
        if rising && mirrored {
            self.layers.iter_mut().for_each(|layer| layer.reverse());
        }
        Ok(())
    }
}

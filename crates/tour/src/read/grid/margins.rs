//! What surrounds the cells of a grid: its size, padding and labels.

use std::collections::HashSet;

use knights_board::text::{Files, Remedy};
use knights_board::words::plural;
use knights_board::{Board, Piece};

use super::{Grid, Known, Row};
use crate::read::Read;
use crate::read::source::Source;
use crate::read::token::{Token, TokenKind};

fn is_padding(row: &[Token]) -> bool {
    row.iter().all(|cell| cell.kind == TokenKind::Empty)
}

/// Whether the cells count up by ones from 0 or 1.
pub(super) fn counts_up<'a>(mut cells: impl Iterator<Item = &'a Token>) -> bool {
    let first = cells.next().and_then(Token::number).filter(|&first| first <= 1);
    first.is_some_and(|first| cells.zip(first + 1..).all(|(cell, n)| cell.number() == Some(n)))
}

pub(super) fn written(row: &[Token]) -> impl DoubleEndedIterator<Item = &Token> {
    row.iter().filter(|cell| cell.kind != TokenKind::Empty)
}

/// Whether a row could be the numbers of the columns.
pub(in crate::read) fn is_counting(row: &[Token]) -> bool {
    let labels = row.iter().skip_while(|cell| cell.kind == TokenKind::Empty);
    written(row).count() > 2 && counts_up(labels.take(written(row).count()))
}

impl Grid {
    /// Drops the labels before the rows, which all must have, and the remarks after any of them.
    pub(in crate::read) fn drop_words(&mut self, source: &Source<'_>) -> Read<()> {
        let is_labelled = |row: &Row| row[0].kind == TokenKind::Label;
        let label = self.rows().find(|row| is_labelled(row)).map(|row| row[0]);
        if let Some(label) = label {
            let mut below_head = self.layers.iter().flat_map(|layer| &layer[1..]);
            if !below_head.all(|row| is_labelled(row) || is_padding(row)) {
                return Err(label.unreadable(source, false));
            }
            let rows = self.layers.iter_mut().flatten().filter(|row| row.len() > 1);
            for row in rows.filter(|row| matches!(row[0].kind, TokenKind::Label | TokenKind::Empty))
            {
                row.remove(0);
            }
        }
        let remarked = self.rows().filter(|row| row[row.len() - 1].kind == TokenKind::Remark);
        let Some(width) = remarked.map(|row| row.len() - 1).min() else { return Ok(()) };
        for row in self.layers.iter_mut().flatten() {
            row.pop_if(|cell| cell.kind == TokenKind::Remark);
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
    pub(super) fn drop_margins(&mut self, source: &Source<'_>, known: &Known<'_>) -> Read<()> {
        self.drop_size_line();
        self.drop_column_numbers(&known.piece);
        self.drop_broken_rules();
        self.drop_rules_by_files(source, known.board);
        self.drop_padding(source, known.board)?;
        self.fit_to_files(source)?;
        self.check_shape(source)?;
        if self.files.is_none() && known.board.is_none() {
            self.note_doubtful_edges();
        }
        self.drop_ranks(source, known)
    }

    /// A table with empty cells for blanks does not show where its board begins and ends.
    fn note_doubtful_edges(&mut self) {
        let is_empty = |cell: &Token| cell.kind == TokenKind::Empty;
        if self.has_empty_edge() {
            let note = "empty rows and columns at the edge are read as blank squares; \
                        delete any that are not part of the board";
            self.notes.add(note, None);
        }
        if self.has_title && self.cells().any(is_empty) {
            self.notes.add("the text above the grid is read as a title, not as a row", None);
        }
    }

    /// Whether empty cells make up its first or last row or column, with no labels to say why.
    pub(in crate::read) fn has_empty_edge(&self) -> bool {
        let rows = &self.layers[0];
        let is_empty = |cell: &Token| cell.kind == TokenKind::Empty;
        self.files.is_none()
            && ([0, rows.len() - 1].iter().any(|&at| rows[at].iter().all(is_empty))
                || self.rows().all(|row| is_empty(&row[0]))
                || self.rows().all(|row| is_empty(&row[row.len() - 1])))
    }

    /// A first line `8`, `3 4` or `3 x 4` that gives the size of the rest.
    fn drop_size_line(&mut self) {
        let [size, rest @ ..] = &self.layers[0][..] else { return };
        let Some(width) = rest.first().map(Vec::len) else { return };
        let sides = match written(size).map(|cell| cell.kind).collect::<Vec<_>>()[..] {
            [TokenKind::Number(side)] => [side, side],
            [TokenKind::Number(a), TokenKind::Number(b)]
            | [TokenKind::Number(a), TokenKind::Cross, TokenKind::Number(b)] => [a, b],
            _ => return,
        };
        let columns = self.files.map_or(width, |files| files.count);
        let [a, b] = sides.map(|side| side as usize);
        if size.len() != width && [(a, b), (b, a)].contains(&(rest.len(), columns)) {
            self.layers[0].remove(0);
        }
    }

    /// Among rows that have ranks, `- - -` has none and is a rule.
    fn drop_broken_rules(&mut self) {
        let Some(files) = self.files else { return };
        let is_rule = |row: &Row| {
            row.iter().all(|cell| matches!(cell.kind, TokenKind::Dash | TokenKind::Blank))
        };
        for layer in &mut self.layers {
            let ranked = layer.iter().rev().filter(|row| !is_rule(row));
            if counts_up(ranked.clone().map(|row| &row[0]))
                && ranked.into_iter().all(|row| row.len() > files.count)
            {
                layer.retain(|row| !is_rule(row));
            }
        }
    }

    /// Without ranks, a first or last row of dashes is a rule if the board needs no such row or, where no
    /// board is given, if no step needs it and no cell has such a dash.
    fn drop_rules_by_files(&mut self, source: &Source<'_>, board: Option<&Board>) {
        let Some(files) = self.files else { return };
        let is_dashes = |row: &Row| written(row).all(|cell| cell.kind == TokenKind::Dash);
        let (last_step, layers) = (self.numbers().max().unwrap_or(0) as usize, self.layers.len());
        let begins_with_rule = |layer: &[Row]| {
            let [edge, rest @ .., far] = layer else { return false };
            let Some(dash) = written(edge).next().filter(|_| is_dashes(edge)) else { return false };
            let rows = rest.iter().chain(Some(far).filter(|far| !is_dashes(far)));
            let is_alike = |cell: &Token| {
                cell.kind == TokenKind::Dash && cell.word(source) == dash.word(source)
            };
            match board {
                Some(board) => layer.len() > board.rows() as usize,
                None => {
                    (1..=rows.clone().count() * files.count * layers).contains(&last_step)
                        && !rows.flatten().any(is_alike)
                }
            }
        };
        for layer in &mut self.layers {
            for _ in ["top", "bottom"] {
                layer.drain(..usize::from(begins_with_rule(layer)));
                layer.reverse();
            }
        }
    }

    /// Empty cells are blanks, unless the grid makes sense without them.
    fn drop_padding(&mut self, source: &Source<'_>, board: Option<&Board>) -> Read<()> {
        if self.cells().all(|cell| cell.kind != TokenKind::Empty)
            || self.rows().all(|row| is_padding(row))
        {
            return Ok(());
        }
        let widths: Vec<usize> =
            self.rows().map(|row| written(row).count()).filter(|&n| n > 0).collect();
        let total: usize = widths.iter().sum();
        let too_large = self.numbers().filter(|&number| number as usize > total).count();
        let rows = || self.rows().filter(|row| !is_padding(row));
        let left =
            rows().find_map(|row| row.iter().position(|c| c.kind != TokenKind::Empty)).unwrap_or(0);
        let is_solid = |row: &Row| {
            written(&row[left..]).count() == widths[0] && is_padding(&row[left + widths[0]..])
        };
        let ranks =
            |layer: &Vec<Row>| counts_up(layer.iter().rev().filter_map(|row| written(row).next()));
        let has_ranks = self.files.is_some() && self.layers.iter().all(ranks);
        // Rows of unequal lengths were lined up by eye, with doubled tabs.
        let is_ragged = rows().zip(rows().skip(1)).any(|(a, b)| a.len() != b.len());
        let is_full = widths.len() > 1
            && widths[0] >= self.files.map_or(2, |files| files.count + usize::from(has_ranks))
            && widths.iter().all(|&width| width == widths[0])
            && (is_ragged || rows().all(is_solid))
            && too_large < self.numbers().count().min(2)
            && board.is_none_or(|board| total >= board.cell_count());
        let fits = |rows: &[Row]| board.is_some_and(|board| board.rows() as usize == rows.len());
        for layer in &mut self.layers {
            if is_full || has_ranks || (board.is_some() && !fits(layer)) {
                layer.retain(|row| !is_padding(row));
            }
            if is_full {
                layer.iter_mut().for_each(|row| row.retain(|cell| cell.kind != TokenKind::Empty));
            }
        }
        self.layers.retain(|layer| !layer.is_empty());
        let first = &self.layers[0][0];
        if is_padding(first) && self.has_title && self.files.is_none() && board.is_none() {
            let doubt = "this empty row could be a gap under the title or a row of blanks; \
                         write . in blank squares";
            return Err(source.error(first[0].at, doubt).with_remedy(Remedy::GiveBoard));
        }
        Ok(())
    }

    /// Empty cells past the last file are padding. An editor that trims lines takes the tabs of a
    /// row's last blanks with it.
    fn fit_to_files(&mut self, source: &Source<'_>) -> Read<()> {
        let Some(files) = self.files else { return Ok(()) };
        let labels = || self.layers[0].iter().map(|row| &row[0]);
        let width = files.count + usize::from(counts_up(labels()) || counts_up(labels().rev()));
        let ends_well = |row: &Row| row.get(width..).map_or(width > files.count, is_padding);
        if self.cells().any(|cell| cell.kind == TokenKind::Empty) && self.rows().all(ends_well) {
            source.spend(self.rows().map(|row| width.saturating_sub(row.len())).sum())?;
            let rows = self.layers.iter_mut().flatten();
            rows.for_each(|row| row.resize(width, Token { kind: TokenKind::Empty, at: row[0].at }));
        }
        Ok(())
    }

    /// Whether a line that counts by ones is labels. Steps never lie so unless the piece has the
    /// wazir's move, and labels seldom fail to repeat a step.
    fn counting_is_labels(&self, piece: &Piece) -> bool {
        let mut seen = HashSet::new();
        let has_blanks =
            self.cells().any(|cell| matches!(cell.kind, TokenKind::Blank | TokenKind::Empty));
        (has_blanks && !piece.leaps().contains(&(0, 1))) || self.numbers().any(|n| !seen.insert(n))
    }

    /// Drops a row that counts the columns from the top of every layer, the bottom, or both.
    fn drop_column_numbers(&mut self, piece: &Piece) {
        let is_sure = !piece.leaps().contains(&(0, 1));
        for _ in ["top", "bottom"] {
            let labels = |layer: &Vec<Row>| {
                let mut rows = layer.iter().enumerate().filter(|(_, row)| !is_padding(row));
                let (at, row) = rows.next().filter(|(_, row)| is_counting(row))?;
                let (count, next) = (written(row).count(), rows.next()?.1);
                // A wazir's row can count too, but it has a rank if the others do.
                self.files
                    .is_none_or(|files| files.count == count && (next.len() > count || is_sure))
                    .then_some((at, count))
            };
            let found: Option<Vec<_>> = self.layers.iter().map(labels).collect();
            if let Some(found) = found.filter(|_| self.counting_is_labels(piece)) {
                self.files.get_or_insert(Files { count: found[0].1, reversed: false });
                self.layers
                    .iter_mut()
                    .zip(found)
                    .for_each(|(rows, (at, _))| drop(rows.drain(..=at)));
            }
            self.layers.iter_mut().for_each(|layer| layer.reverse());
        }
    }

    fn check_shape(&self, source: &Source<'_>) -> Read<()> {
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

    fn drop_ranks(&mut self, source: &Source<'_>, known: &Known<'_>) -> Read<()> {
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

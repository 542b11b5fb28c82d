//! The ways in which one draft can be read, as data.

use knights_board::text::Remedy;
use knights_board::words::plural;
use knights_board::{Board, Square};

use super::gather::Body;
use super::grid::{Grid, Known};
use super::moves::MoveList;
use super::source::Source;
use super::token::{Kind, Place, Token};
use super::{Goal, ReadError};
use crate::Attempt;

/// Past this many cells only the likeliest reading is tried, since each takes a copy.
const MAX_DOUBTED_CELLS: usize = 1 << 20;
/// Past this many numbers, the board that they fill is not guessed.
const MAX_UNSHAPED_CELLS: usize = 1 << 12;
const MAX_LAYERS_ABREAST: usize = 8;

/// How a tour is written down.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Form {
    /// The step on each square.
    Grid,
    /// The name of each square in turn.
    Moves,
    /// The row and column of each square in turn.
    Pairs,
    /// The number of each square in turn, counted along the rows from the top left.
    Numbers,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Layout {
    Rows,
    BlanksAsHoles,
    Aligned,
    Padded,
    Layers,
    SideBySide(usize),
    Trimmed,
    WithoutFooter,
    Folded(Board),
    Names,
    Pairs {
        is_transposed: bool,
    },
    /// `23` for row 2 and column 3.
    Digits,
    Numbers {
        board: Board,
        first: u32,
    },
}

#[derive(Clone, Debug)]
pub(super) struct Reading {
    /// The lines at the top that are no part of the tour.
    skipped: usize,
    layout: Layout,
}

impl Reading {
    /// The readings of a draft, the likeliest first.
    pub(super) fn all(body: &Body, known: &Known<'_>) -> Vec<Reading> {
        let mut pairs = vec![Layout::Pairs { is_transposed: false }];
        // On no given board, a transposed tour is as good as the tour.
        pairs.extend(known.board.map(|_| Layout::Pairs { is_transposed: true }));
        let whole = |layout| Reading { skipped: 0, layout };
        let grid = match body {
            Body::Moves(list) if list.is_pairs() => return pairs.into_iter().map(whole).collect(),
            Body::Moves(_) => return vec![whole(Layout::Names)],
            Body::Grid(grid) => grid,
        };
        let short = grid.short_lines();
        if known.goal == Goal::Clues {
            let skipped = [0, if grid.has_bare_numbers_in(short) { short } else { 0 }];
            let rows = skipped.map(|skipped| Reading { skipped, layout: Layout::Rows });
            let is_padded = known.board.is_none() && grid.has_empty_edge();
            let trimmed = is_padded.then(|| whole(Layout::Trimmed)).into_iter();
            return trimmed.chain(rows).chain([whole(Layout::Layers)]).collect();
        }
        let mut layouts = vec![Layout::Rows, Layout::Aligned, Layout::Padded, Layout::Layers];
        layouts.extend((2..=MAX_LAYERS_ABREAST).map(Layout::SideBySide));
        layouts.push(Layout::WithoutFooter);
        let place = if grid.looks_like_pairs() { 0 } else { layouts.len() };
        layouts.splice(place..place, pairs);
        layouts.push(Layout::Digits);
        if known.board.is_none() && grid.is_mostly_numbered() {
            layouts.push(Layout::BlanksAsHoles);
        }
        let shapes =
            |cells: usize| known.board.map_or_else(|| rectangles(cells), |b| vec![b.clone()]);
        layouts.extend(shapes(grid.cell_count()).into_iter().map(Layout::Folded));
        let numbers = grid.as_list(1).unwrap_or_default();
        let last = numbers.iter().copied().max().unwrap_or(0) as usize;
        for first in 0..=u32::from(!numbers.contains(&0)) {
            let cells = last + 1 - (first as usize).min(last);
            if !numbers.is_empty() && (known.board.is_some() || cells <= numbers.len()) {
                layouts.extend(
                    shapes(cells).into_iter().map(|board| Layout::Numbers { board, first }),
                );
            }
        }
        let mut skips = Vec::from_iter(grid.unused_rows());
        skips.push(0);
        skips.extend((short > 0).then_some(short));
        let below =
            |skipped| layouts.iter().cloned().map(move |layout| Reading { skipped, layout });
        skips.into_iter().flat_map(below).collect()
    }

    /// Whether a draft is small enough to be read in more ways than one.
    pub(super) fn may_doubt(body: &Body) -> bool {
        let cells = match body {
            Body::Grid(grid) => grid.cell_count(),
            Body::Moves(list) => list.len(),
        };
        cells <= MAX_DOUBTED_CELLS
    }

    pub(super) fn form(&self) -> Form {
        match self.layout {
            Layout::Names => Form::Moves,
            Layout::Pairs { .. } | Layout::Digits => Form::Pairs,
            Layout::Numbers { .. } => Form::Numbers,
            _ => Form::Grid,
        }
    }

    /// What it assumes, to follow `if` or `that`, and what would settle that. Plain rows assume nothing, and
    /// gaps have their own note.
    pub(super) fn assumption(&self) -> Option<(String, Option<Remedy>)> {
        let by_form = |text: String| Some((text, Some(Remedy::GiveForm)));
        let layout = match &self.layout {
            Layout::Rows | Layout::Aligned | Layout::Padded | Layout::Names => None,
            Layout::BlanksAsHoles => {
                let text = "the blank squares are holes; write # for each hole";
                Some((text.to_owned(), Some(Remedy::DrawBoard)))
            }
            Layout::SideBySide(layers) => {
                Some((format!("{layers} layers stand side by side"), None))
            }
            Layout::WithoutFooter => {
                Some(("the last line is no part of the tour".to_owned(), None))
            }
            Layout::Trimmed => {
                let text = "the empty edges are no part of the board; write . in blank squares";
                Some((text.to_owned(), Some(Remedy::GiveBoard)))
            }
            Layout::Layers => Some(("blank lines part the layers of a box".to_owned(), None)),
            Layout::Folded(board) => by_form(format!("the line is the rows of a {board} grid")),
            Layout::Pairs { is_transposed } => {
                let order = if *is_transposed { "column, row" } else { "row, column" };
                by_form(format!("the numbers are ({order}) pairs"))
            }
            Layout::Digits => by_form("each number's two digits are a row and a column".to_owned()),
            Layout::Numbers { board, first } => by_form(format!(
                "the numbers are squares of {board}, counted from {first} at the top left"
            )),
        };
        let above =
            format!("the tour starts after {} of something else", plural(self.skipped, "line"));
        match layout {
            _ if self.skipped == 0 => layout,
            Some((text, remedy)) => Some((format!("{above}, and {text}"), remedy)),
            None => Some((above, None)),
        }
    }

    /// Whether it needs no note when it is the likeliest.
    pub(super) fn is_literal(&self) -> bool {
        self.skipped == 0 && matches!(self.layout, Layout::Rows | Layout::Pairs { .. })
    }

    /// The attempt that a draft is when read so; `None` if it cannot be.
    pub(super) fn apply(
        &self,
        body: Body,
        source: &Source<'_>,
        known: &Known<'_>,
        is_likeliest: bool,
    ) -> Option<Result<Attempt, ReadError>> {
        let mut list = match body {
            Body::Moves(list) => list,
            Body::Grid(mut grid) => {
                grid.drop_rows(self.skipped);
                if self.form() == Form::Grid {
                    let blanks_are_holes = self.layout == Layout::BlanksAsHoles;
                    let known = Known { blanks_are_holes, piece: known.piece.clone(), ..*known };
                    return Some(self.arrange(grid, source)?.into_attempt(source, known));
                }
                let token = |place| Token { kind: Kind::Place(place), at: grid.start() };
                MoveList::new(&self.places(&grid)?.into_iter().map(token).collect::<Vec<_>>())
            }
        };
        if self.layout == (Layout::Pairs { is_transposed: true }) {
            list.transpose();
        }
        let board = match &self.layout {
            Layout::Numbers { board, .. } => Some(board),
            _ => known.board,
        };
        // Steps taken for coordinates span a vast board, which is not worth building.
        if !is_likeliest && board.is_none() && list.area() > 16 * list.len() as u128 + 1024 {
            return None;
        }
        let paid_for = list.len();
        Some(list.into_attempt(source, board, known.piece.clone()).and_then(|attempt| {
            source.spend(attempt.board.cell_count().saturating_sub(paid_for)).map(|()| attempt)
        }))
    }

    fn arrange(&self, grid: Grid, source: &Source<'_>) -> Option<Grid> {
        match &self.layout {
            Layout::Aligned => grid.aligned(source),
            Layout::Padded => grid.padded(),
            Layout::SideBySide(layers) => grid.side_by_side(*layers),
            Layout::WithoutFooter => grid.without_footer(),
            Layout::Trimmed => grid.trimmed(),
            Layout::Layers => grid.layered(),
            Layout::Folded(shape) => grid.folded(shape),
            _ => Some(grid),
        }
    }

    fn places(&self, grid: &Grid) -> Option<Vec<Place>> {
        let places: Option<Vec<Place>> = match &self.layout {
            Layout::Numbers { board, first } => {
                let named = |number: u32| {
                    let at = board.position(Square::new(number.checked_sub(*first)?));
                    let layer =
                        at.layer.saturating_add(u32::from(board.layers() > 1 || at.layer > 0));
                    Some(Place::Name { column: at.column, rank: board.rows() - at.row, layer })
                };
                grid.as_list(1)?.into_iter().map(named).collect()
            }
            Layout::Digits => {
                let pair = |n| (n < 100).then_some(Place::Pair { row: n / 10, column: n % 10 });
                grid.as_list(1)?.into_iter().map(pair).collect()
            }
            _ => {
                let pair = |two: &[u32]| Some(Place::Pair { row: two[0], column: *two.get(1)? });
                grid.as_list(2)?.chunks(2).map(pair).collect()
            }
        };
        places.filter(|places| !places.is_empty())
    }
}

/// The flat boards with this many cells, but for single lines.
fn rectangles(cells: usize) -> Vec<Board> {
    let cells = if cells > MAX_UNSHAPED_CELLS { 0 } else { cells as u32 };
    let rows = (2..=cells / 2).filter(|&rows| cells.is_multiple_of(rows));
    rows.filter_map(|rows| Board::rectangle(rows, cells / rows).ok()).collect()
}

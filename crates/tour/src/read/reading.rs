//! The ways in which one draft can be read, as data.

use std::rc::Rc;

use knights_board::text::Remedy;
use knights_board::words::plural;
use knights_board::{Board, Square};

use super::gather::Body;
use super::grid::{Grid, Known};
use super::source::Source;
use super::token::place::Place;
use super::{Goal, Read};
use crate::Attempt;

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

#[derive(Clone)]
pub(super) struct Reading<'a> {
    pub(super) form: Form,
    /// What it makes of a draft; `None` where it cannot apply.
    change: Rc<dyn Fn(Body) -> Option<Body> + 'a>,
    /// The board, if it assumes one.
    board: Option<Board>,
    /// What it assumes, to follow `if` or `that`. Plain rows assume nothing, and gaps have their own note.
    pub(super) assumption: Option<String>,
    pub(super) remedy: Option<Remedy>,
    /// Whether it needs no note when it is the likeliest.
    is_literal: bool,
}

impl<'a> Reading<'a> {
    fn new(form: Form, change: impl Fn(Body) -> Option<Body> + 'a) -> Self {
        let change = Rc::new(change);
        Reading { form, change, board: None, assumption: None, remedy: None, is_literal: false }
    }

    fn grid(change: impl Fn(Grid) -> Option<Grid> + 'a) -> Self {
        Reading::new(Form::Grid, move |body| change(body.into_grid()?).map(Body::Grid))
    }

    /// A grid's numbers, one for each square.
    fn list(form: Form, place: impl Fn(u32) -> Option<Place> + 'a) -> Self {
        let change = move |body: Body| body.into_grid()?.into_moves(1, |number| place(number[0]));
        Reading::new(form, move |body| change(body).map(Body::Moves))
    }

    fn pairs(is_transposed: bool) -> Self {
        let change = move |body| {
            let list = match body {
                Body::Moves(list) => list,
                Body::Grid(grid) => grid.into_moves(2, |two| Some(Place::pair(two[0], two[1])))?,
            };
            Some(Body::Moves(if is_transposed { list.transposed() } else { list }))
        };
        let order = if is_transposed { "column, row" } else { "row, column" };
        let reading = Reading { is_literal: true, ..Reading::new(Form::Pairs, change) };
        reading.assuming(format!("the numbers are ({order}) pairs"), Remedy::GiveForm)
    }

    fn numbers(board: Board, first: u32) -> Self {
        let text =
            format!("the numbers are squares of {board}, counted from {first} at the top left");
        let own = Some(board.clone());
        let named = move |number: u32| {
            let at = board.position(Square::new(number.checked_sub(first)?));
            Some(Place::name(at.column, board.rows() - at.row, at.layer.saturating_add(1)))
        };
        Reading { board: own, ..Reading::list(Form::Numbers, named) }
            .assuming(text, Remedy::GiveForm)
    }

    fn assuming(self, text: impl Into<String>, remedy: impl Into<Option<Remedy>>) -> Self {
        Reading { assumption: Some(text.into()), remedy: remedy.into(), ..self }
    }

    /// The same, without some lines at the top.
    fn below(self, lines: usize) -> Self {
        let above = format!("the tour starts after {} of something else", plural(lines, "line"));
        let rest = self.assumption.map_or(String::new(), |text| format!(", and {text}"));
        let change = move |body: Body| (self.change)(Body::Grid(body.into_grid()?.below(lines)));
        Reading { board: self.board, ..Reading::new(self.form, change) }
            .assuming(above + &rest, self.remedy)
    }

    /// The readings of a draft, the likeliest first.
    pub(super) fn all(body: &Body, source: &'a Source<'_>, known: &Known<'_>) -> Vec<Self> {
        // On no given board, a transposed tour is as good as the tour.
        let first = known.is_column_first && matches!(body, Body::Grid(_));
        let orders = [first].into_iter().chain(known.board.map(|_| !first));
        let pairs = orders.map(Reading::pairs);
        let grid = match body {
            Body::Moves(list) if list.is_pairs() => return pairs.collect(),
            Body::Moves(_) => return vec![Reading::new(Form::Moves, Some)],
            Body::Grid(grid) => grid,
        };
        let (short, mut all) = (grid.short_lines(), vec![Reading::grid(Some)]);
        let layers =
            Reading::grid(Grid::layered).assuming("blank lines part the layers of a box", None);
        if known.goal == Goal::Clues {
            if known.board.is_none() && grid.has_empty_edge() {
                let text = "the empty edges are no part of the board; write . in blank squares";
                all.insert(0, Reading::grid(Grid::trimmed).assuming(text, Remedy::GiveBoard));
            }
            all.extend(grid.has_bare_numbers_in(short).then(|| Reading::grid(Some).below(short)));
            return all.into_iter().chain([layers]).collect();
        }
        all.extend([
            Reading::grid(|grid| grid.aligned(source)),
            Reading::grid(Grid::padded),
            layers,
        ]);
        for layers in 2..=MAX_LAYERS_ABREAST {
            let text = format!("{layers} layers stand side by side");
            all.push(Reading::grid(move |grid| grid.side_by_side(layers)).assuming(text, None));
        }
        all.push(
            Reading::grid(Grid::without_footer)
                .assuming("the last line is no part of the tour", None),
        );
        let place = if grid.looks_like_pairs() { 0 } else { all.len() };
        all.splice(place..place, pairs);
        let digits =
            Reading::list(Form::Pairs, |n| (n < 100).then_some(Place::pair(n / 10, n % 10)));
        all.push(
            digits.assuming("each number's two digits are a row and a column", Remedy::GiveForm),
        );
        if known.board.is_none() && grid.is_mostly_numbered() {
            let text = "the blank squares are holes; write # for each hole";
            all.push(Reading::grid(Grid::with_holes_for_blanks).assuming(text, Remedy::DrawBoard));
        }
        let shapes = |cells| known.board.map_or_else(|| rectangles(cells), |b| vec![b.clone()]);
        for shape in shapes(grid.cell_count()) {
            let text = format!("the line is the rows of a {shape} grid");
            all.push(
                Reading::grid(move |grid| grid.folded(&shape)).assuming(text, Remedy::GiveForm),
            );
        }
        let numbers = grid.as_list(1).unwrap_or_default();
        for first in 0..=u32::from(!numbers.contains(&0)) {
            let cells = numbers.iter().max().map(|&last| (last - first) as usize + 1);
            let cells = cells.filter(|&cells| known.board.is_some() || cells <= numbers.len());
            all.extend(
                cells.into_iter().flat_map(shapes).map(|board| Reading::numbers(board, first)),
            );
        }
        if short > 0 {
            all.extend(all.clone().into_iter().map(|reading| reading.below(short)));
        }
        all
    }

    /// The attempt that a draft is when read so, with a note of what was assumed; `None` if it cannot be.
    pub(super) fn apply(
        &self,
        body: Body,
        source: &Source<'_>,
        known: &Known<'_>,
        is_likeliest: bool,
    ) -> Option<Read<Attempt>> {
        let board = self.board.as_ref().or(known.board);
        let result = match (self.change)(body)? {
            Body::Grid(grid) => grid.into_attempt(source, known),
            // Steps taken for coordinates span a vast board, which is not worth building.
            Body::Moves(list) if !is_likeliest && board.is_none() && list.is_scattered() => {
                return None;
            }
            Body::Moves(list) => list.into_attempt(source, board, known.piece.clone()),
        };
        Some(result.map(|mut attempt| {
            if let Some(text) =
                self.assumption.as_ref().filter(|_| !(is_likeliest && self.is_literal))
            {
                attempt.notes.add(format!("it is assumed that {text}"), self.remedy);
            }
            Attempt { board: attempt.board.with_wrap(known.wrap), ..attempt }
        }))
    }
}

/// The flat boards with this many cells, but for single lines.
fn rectangles(cells: usize) -> Vec<Board> {
    let cells = if cells > MAX_UNSHAPED_CELLS { 0 } else { cells as u32 };
    let rows = (2..=cells / 2).filter(|&rows| cells.is_multiple_of(rows));
    rows.filter_map(|rows| Board::rectangle(rows, cells / rows).ok()).collect()
}

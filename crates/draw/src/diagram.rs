//! A board as shapes on a page.

use knights_board::{Board, Piece, Position, Square, column_name};
use knights_tour::Tour;

use crate::font::CAP_HEIGHT;
use crate::layout::{centre, closing_move, runs};
use crate::{Colour, Page, Point, Stroke, TextStyle, text_width};

/// Past this many cells, labels and chequering would be too small to see.
const MAX_DETAILED_CELLS: usize = 10_000;
/// These are in cells.
const COORDINATE_MARGIN: f32 = 0.55;
const LAYER_HEADING: f32 = 0.7;
const LAYER_GAP: f32 = 0.4;
const DISC_RADIUS: f32 = 0.26;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Palette {
    light: Colour,
    dark: Colour,
    hole: Colour,
    rule: Colour,
    path: Colour,
    start: Colour,
    end: Colour,
}

impl Palette {
    pub(crate) const COLOUR: Palette = Palette {
        light: Colour(253, 250, 243),
        dark: Colour(232, 222, 202),
        hole: Colour::grey(70),
        rule: Colour(176, 166, 148),
        path: Colour(31, 78, 140),
        start: Colour(17, 115, 75),
        end: Colour(178, 44, 36),
    };
    const BLACK_AND_WHITE: Palette = Palette {
        light: Colour::WHITE,
        dark: Colour::grey(232),
        hole: Colour::grey(60),
        rule: Colour::grey(110),
        path: Colour::grey(50),
        start: Colour::BLACK,
        end: Colour::BLACK,
    };

    /// The start is round and the end square, so that they differ without colour too.
    pub(crate) fn mark_start(&self, page: &mut Page, at: Point, radius: f32) -> Colour {
        page.circle(at, radius * 1.2, Some(self.start), None);
        self.start
    }

    pub(crate) fn mark_end(&self, page: &mut Page, at: Point, radius: f32) -> Colour {
        let half = radius * 1.08;
        page.rectangle(at.moved(-half, -half), 2.0 * half, 2.0 * half, Some(self.end), None);
        self.end
    }

    pub(crate) fn closing_stroke(&self, width: f32) -> Stroke {
        Stroke::new(width, self.end).dashed(width * 2.6)
    }
}

type BySquare<'a, T> = Box<dyn Fn(Square) -> T + 'a>;

/// A board with labels, colours and a path. A box is drawn layer by layer.
pub struct Diagram<'a> {
    board: &'a Board,
    piece: Piece,
    labels: BySquare<'a, Option<String>>,
    emphasis: BySquare<'a, bool>,
    fills: BySquare<'a, Option<Colour>>,
    path: &'a [Square],
    closed: bool,
    palette: Palette,
    coordinates: bool,
    chequered: bool,
}

impl<'a> Diagram<'a> {
    /// An empty chequered board with its ranks and files.
    pub fn new(board: &'a Board) -> Diagram<'a> {
        Diagram {
            board,
            piece: Piece::knight(),
            labels: Box::new(|_| None),
            emphasis: Box::new(|_| false),
            fills: Box::new(|_| None),
            path: &[],
            closed: false,
            palette: Palette::COLOUR,
            coordinates: true,
            chequered: true,
        }
    }

    /// With text in squares.
    #[must_use]
    pub fn labels(self, labels: impl Fn(Square) -> Option<String> + 'a) -> Self {
        Diagram { labels: Box::new(labels), ..self }
    }

    /// With the labels of these squares in bold.
    #[must_use]
    pub fn emphasis(self, emphasis: impl Fn(Square) -> bool + 'a) -> Self {
        Diagram { emphasis: Box::new(emphasis), ..self }
    }

    /// With squares in colours of their own.
    #[must_use]
    pub fn fills(self, fills: impl Fn(Square) -> Option<Colour> + 'a) -> Self {
        Diagram { fills: Box::new(fills), ..self }
    }

    /// With a path through the centres of squares, its ends marked and its closing move dashed.
    #[must_use]
    pub fn path(self, path: &'a [Square], closed: bool) -> Self {
        Diagram { path, closed, ..self }
    }

    /// With a tour's path and step numbers.
    #[must_use]
    pub fn tour(self, tour: &'a Tour) -> Self {
        let steps = tour.steps();
        let step = move |at: Square| steps.get(at.index()).filter(|&&step| step > 0).copied();
        Diagram { piece: tour.piece().clone(), ..self }
            .path(tour.squares(), tour.is_closed())
            .labels(move |square| step(square).map(|step| step.to_string()))
    }

    /// In greys alone.
    #[must_use]
    pub fn black_and_white(self) -> Self {
        Diagram { palette: Palette::BLACK_AND_WHITE, ..self }
    }

    /// Without ranks and files.
    #[must_use]
    pub fn without_coordinates(self) -> Self {
        Diagram { coordinates: false, ..self }
    }

    /// Without chequering.
    #[must_use]
    pub fn plain(self) -> Self {
        Diagram { chequered: false, ..self }
    }

    /// The width and height when a square's side is `cell`.
    pub fn size(&self, cell: f32) -> (f32, f32) {
        let ((width, height), across) = (self.panel(), self.panels_across());
        let span = |side: f32, panels: u32| ((side + LAYER_GAP) * panels as f32 - LAYER_GAP) * cell;
        (span(width, across), span(height, self.board.layers().div_ceil(across)))
    }

    /// The largest side of a square at which the diagram fits this room.
    pub fn cell_to_fit(&self, width: f32, height: f32) -> f32 {
        let (unit_width, unit_height) = self.size(1.0);
        (width / unit_width).min(height / unit_height)
    }

    /// Where [`Diagram::draw`] puts the centre of a square.
    pub fn centre(&self, square: Square, top_left: Point, cell: f32) -> Point {
        let at = self.board.position(square);
        self.place(at.layer, centre(at), top_left, cell)
    }

    /// Adds the diagram to a page.
    pub fn draw(&self, page: &mut Page, top_left: Point, cell: f32) {
        for layer in 0..self.board.layers() {
            let corner = self.place(layer, Point::new(0.0, 0.0), top_left, cell);
            self.draw_cells(page, layer, corner, cell);
            self.draw_margins(page, layer, corner, cell);
        }
        let width = cell * if self.is_detailed() { 0.045 } else { 0.16 };
        let closing = closing_move(self.path, self.closed);
        for (path, stroke) in [
            (self.path, Stroke::new(width, self.palette.path)),
            (&closing, self.palette.closing_stroke(width)),
        ] {
            for run in runs(self.board, &self.piece, path) {
                let place = |&point| self.place(run.layer, point, top_left, cell);
                page.line(&run.points.iter().map(place).collect::<Vec<_>>(), stroke);
            }
        }
        self.draw_labels(page, top_left, cell);
        if self.is_detailed() {
            self.draw_layer_changes(page, self.path, self.palette.path, top_left, cell);
            self.draw_layer_changes(page, &closing, self.palette.end, top_left, cell);
        }
    }

    /// Whether squares are few enough to carry labels.
    pub(crate) fn is_detailed(&self) -> bool {
        self.board.cell_count() <= MAX_DETAILED_CELLS
    }

    fn margin(&self) -> f32 {
        if self.coordinates && self.is_detailed() { COORDINATE_MARGIN } else { 0.0 }
    }

    fn heading(&self) -> f32 {
        if self.board.layers() > 1 { LAYER_HEADING } else { 0.0 }
    }

    /// The room for one layer, in cells.
    fn panel(&self) -> (f32, f32) {
        let (columns, rows) = (self.board.columns() as f32, self.board.rows() as f32);
        (columns + self.margin(), rows + self.margin() + self.heading())
    }

    /// Layers fill rows, as many to a row as make the whole nearly square.
    fn panels_across(&self) -> u32 {
        let ((width, height), layers) = (self.panel(), self.board.layers());
        ((layers as f32 * height / width).sqrt().round() as u32).clamp(1, layers)
    }

    fn place(&self, layer: u32, point: Point, top_left: Point, cell: f32) -> Point {
        let ((width, height), across) = (self.panel(), self.panels_across());
        let right = (layer % across) as f32 * (width + LAYER_GAP) + self.margin() + point.x;
        let down = (layer / across) as f32 * (height + LAYER_GAP) + self.heading() + point.y;
        top_left.moved(right * cell, down * cell)
    }

    /// A square's colour, where it is not that of the board beneath.
    fn fill(&self, square: Square) -> Option<Colour> {
        let dark = self.chequered && self.is_detailed() && self.board.is_dark(square);
        (self.fills)(square).or(dark.then_some(self.palette.dark))
    }

    fn draw_cells(&self, page: &mut Page, layer: u32, corner: Point, cell: f32) {
        let (rows, columns) = (self.board.rows(), self.board.columns());
        let at = |row: u32, column: u32| corner.moved(column as f32 * cell, row as f32 * cell);
        let (width, height) = (columns as f32 * cell, rows as f32 * cell);
        page.rectangle(corner, width, height, Some(self.palette.light), None);
        for (row, column) in (0..rows).flat_map(|row| (0..columns).map(move |column| (row, column)))
        {
            let square = self.board.square_at(Position { row, column, layer });
            if let Some(fill) = square.map_or(Some(self.palette.hole), |square| self.fill(square)) {
                page.rectangle(at(row, column), cell, cell, Some(fill), None);
            }
        }
        if self.is_detailed() {
            let rule = Stroke::new(cell * 0.015, self.palette.rule);
            (1..rows).for_each(|row| page.line(&[at(row, 0), at(row, columns)], rule));
            (1..columns).for_each(|column| page.line(&[at(0, column), at(rows, column)], rule));
        }
        let frame = Stroke::new(cell * 0.03, Colour::grey(40));
        page.rectangle(corner, width, height, None, Some(frame));
    }

    fn draw_margins(&self, page: &mut Page, layer: u32, corner: Point, cell: f32) {
        if self.board.layers() > 1 && self.is_detailed() {
            let heading = format!("Layer {}", layer + 1);
            let room = self.board.columns() as f32 * cell;
            let style = TextStyle::new(cell * 0.32).bold().fitted(&heading, room);
            page.text(corner.moved(0.0, -0.2 * cell), &heading, style);
        }
        if self.margin() == 0.0 {
            return;
        }
        let (rows, style) = (self.board.rows(), TextStyle::new((cell * 0.28).min(13.0)));
        let style = style.coloured(Colour::grey(80));
        let rank_style = style.right_aligned().fitted(&rows.to_string(), 0.42 * cell);
        for row in 0..rows {
            let middle = corner.moved(-0.13 * cell, (row as f32 + 0.5) * cell);
            write_level_with(page, middle, &(rows - row).to_string(), rank_style);
        }
        for column in 0..self.board.columns() {
            let middle = corner.moved((column as f32 + 0.5) * cell, (rows as f32 + 0.27) * cell);
            write_level_with(page, middle, &column_name(column), style.centred());
        }
    }

    fn draw_labels(&self, page: &mut Page, top_left: Point, cell: f32) {
        let centre = |square| self.centre(square, top_left, cell);
        let labelled = self.board.squares().take(if self.is_detailed() { usize::MAX } else { 0 });
        let labels: Vec<_> = labelled.filter_map(|at| Some((at, (self.labels)(at)?))).collect();
        // One size for all, set by the widest, leaves room for the path between the discs.
        let on_path = !self.path.is_empty();
        let style = TextStyle::new(cell * if on_path { 0.3 } else { 0.42 }).centred();
        let widths = labels.iter().map(|(_, label)| text_width(label, style.bold()));
        let widest = widths.fold(0.0, f32::max);
        let scale = (cell * if on_path { 0.52 } else { 0.86 } / widest).min(1.0);
        let style = TextStyle { size: style.size * scale, ..style };
        let mut radius = (DISC_RADIUS * cell).max(widest * scale * 0.56);
        if !self.is_detailed() {
            radius = self.size(cell).0.min(self.size(cell).1).max(cell * 50.0) / 120.0;
        }

        let mut marks = Vec::new();
        if let [_, .., last] = *self.path {
            marks.push((last, self.palette.mark_end(page, centre(last), radius)));
        }
        if let [first, ..] = *self.path {
            marks.push((first, self.palette.mark_start(page, centre(first), radius)));
        }
        for (square, label) in labels {
            let mark = marks.iter().find(|&&(marked, _)| marked == square);
            let bold = mark.is_some() || (self.emphasis)(square);
            let behind = match mark {
                Some(&(_, colour)) => colour,
                None if on_path => {
                    let rim = cell * if bold { 0.04 } else { 0.018 };
                    let rim = Stroke::new(rim, self.palette.path);
                    page.circle(centre(square), radius, Some(Colour::WHITE), Some(rim));
                    Colour::WHITE
                }
                None => self.fill(square).unwrap_or(self.palette.light),
            };
            let style = TextStyle { bold, colour: behind.contrasting(), ..style };
            write_level_with(page, centre(square), &label, style);
        }
    }

    /// Lines between layers would bury the picture, so a corner note names the next layer.
    fn draw_layer_changes(
        &self,
        page: &mut Page,
        path: &[Square],
        colour: Colour,
        top_left: Point,
        cell: f32,
    ) {
        let style = TextStyle::new(cell * 0.17).bold().right_aligned().coloured(colour);
        for pair in path.windows(2) {
            let [from, to] = [pair[0], pair[1]].map(|square| self.board.position(square).layer);
            if from != to {
                let corner = self.centre(pair[0], top_left, cell).moved(0.46 * cell, -0.32 * cell);
                let note = format!("→{}", to + 1);
                let (width, height) = (text_width(&note, style), 0.15 * cell);
                let behind = self.fill(pair[0]).unwrap_or(self.palette.light);
                page.rectangle(
                    corner.moved(-width, -0.9 * height),
                    width,
                    height,
                    Some(behind),
                    None,
                );
                page.text(corner, &note, style);
            }
        }
    }
}

/// Writes text whose digits are centred on the height of `middle`.
pub(crate) fn write_level_with(page: &mut Page, middle: Point, text: &str, style: TextStyle) {
    page.text(middle.moved(0.0, style.size * CAP_HEIGHT / 2.0), text, style);
}

//! What a diagram shows, and where its squares lie. `paint.rs` turns it into shapes.

use knights_board::{Board, Piece, Square};
use knights_tour::Tour;

use crate::layout::centre;
use crate::palette::Palette;
use crate::{Colour, Marked, Point};

/// Past this many cells, labels and chequering would be too small to see.
const MAX_DETAILED_CELLS: usize = 10_000;
/// These are in cells.
const COORDINATE_MARGIN: f32 = 0.55;
const LAYER_HEADING: f32 = 0.7;
const LAYER_GAP: f32 = 0.4;

type BySquare<'a, T> = Box<dyn Fn(Square) -> T + 'a>;

/// A board with labels, colours and a path. A box is drawn layer by layer.
pub struct Diagram<'a> {
    pub(crate) board: &'a Board,
    pub(crate) piece: Piece,
    pub(crate) labels: BySquare<'a, Option<String>>,
    pub(crate) emphasis: BySquare<'a, bool>,
    pub(crate) fills: BySquare<'a, Option<Colour>>,
    pub(crate) shaded: BySquare<'a, bool>,
    pub(crate) corner_notes: BySquare<'a, Option<String>>,
    /// The size of labels, in cells, where there is no path.
    pub(crate) label_size: f32,
    pub(crate) path: &'a [Square],
    /// Moves with their heat, from 0 to 1, in painting order.
    pub(crate) moves: Vec<([Square; 2], f32)>,
    pub(crate) attempt: Option<&'a Marked<'a>>,
    pub(crate) closed: bool,
    pub(crate) marks_ends: bool,
    pub(crate) palette: Palette,
    pub(crate) coordinates: bool,
    pub(crate) chequered: bool,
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
            shaded: Box::new(|_| false),
            corner_notes: Box::new(|_| None),
            label_size: 0.42,
            path: &[],
            moves: Vec::new(),
            attempt: None,
            closed: false,
            marks_ends: true,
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

    /// With these squares shaded, in a way that leaves any chequering to be seen.
    #[must_use]
    pub fn shaded(self, shaded: impl Fn(Square) -> bool + 'a) -> Self {
        Diagram { shaded: Box::new(shaded), ..self }
    }

    /// With small text in the corners of squares, which leaves room to write in them.
    #[must_use]
    pub fn corner_notes(self, notes: impl Fn(Square) -> Option<String> + 'a) -> Self {
        Diagram { corner_notes: Box::new(notes), ..self }
    }

    /// With labels as large as pieces.
    #[must_use]
    pub fn large_labels(self) -> Self {
        Diagram { label_size: 0.85, ..self }
    }

    /// With the numbers of a clue grid, or the numbers, moves and faults of a faulty attempt.
    #[must_use]
    pub fn attempt(self, marked: &'a Marked<'a>) -> Self {
        let numbered = Diagram { piece: marked.attempt.piece().clone(), ..self }
            .labels(|square| marked.label(square));
        if marked.is_clue_grid() {
            return numbered.emphasis(|_| true).shaded(|square| marked.is_end(square));
        }
        Diagram { attempt: Some(marked), ..numbered }
            .emphasis(|square| marked.is_at_fault(square))
            .fills(|square| marked.is_at_fault(square).then_some(Palette::FAULTY_SQUARE))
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

    /// Chequered, as it is at first, or not.
    #[must_use]
    pub fn chequered(self, chequered: bool) -> Self {
        Diagram { chequered, ..self }
    }

    /// With the path alone: no numbers, ranks, files or chequering, and a closed path without ends.
    #[must_use]
    pub fn path_only(self) -> Self {
        let marks_ends = !self.closed;
        Diagram { marks_ends, ..self.labels(|_| None).without_coordinates().chequered(false) }
    }

    /// The board.
    pub fn board(&self) -> &'a Board {
        self.board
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

    /// Whether squares are few enough to carry labels.
    pub(crate) fn is_detailed(&self) -> bool {
        self.board.cell_count() <= MAX_DETAILED_CELLS
    }

    /// The room that the ranks take on the left, and the files below, in cells.
    pub fn margin(&self) -> f32 {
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

    pub(crate) fn place(&self, layer: u32, point: Point, top_left: Point, cell: f32) -> Point {
        let ((width, height), across) = (self.panel(), self.panels_across());
        let right = (layer % across) as f32 * (width + LAYER_GAP) + self.margin() + point.x;
        let down = (layer / across) as f32 * (height + LAYER_GAP) + self.heading() + point.y;
        top_left.moved(right * cell, down * cell)
    }
}

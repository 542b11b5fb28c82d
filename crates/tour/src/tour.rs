use knights_board::{Board, Piece, Square};
use knights_census::Place;

/// The squares of a board, or the vertices of a graph, in the order of their visits.
///
/// Making one checks nothing, so it costs nothing at any size.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tour {
    place: Place,
    squares: Vec<Square>,
    closed: bool,
}

impl Tour {
    /// A tour through `squares`, each listed once. If `closed`, it returns from the last to the first.
    pub fn new(board: Board, piece: Piece, squares: Vec<Square>, closed: bool) -> Tour {
        Tour::on(Place::Board(board, piece), squares, closed)
    }

    /// The same on a board or a graph.
    pub fn on(place: Place, squares: Vec<Square>, closed: bool) -> Tour {
        Tour { place, squares, closed }
    }

    /// The board and the piece, or the graph.
    pub fn place(&self) -> &Place {
        &self.place
    }

    /// The board.
    ///
    /// # Panics
    /// If it is a tour of a graph. [`Tour::place`] tells.
    pub fn board(&self) -> &Board {
        self.place.as_board().expect("it is a tour of a board").0
    }

    /// The piece.
    ///
    /// # Panics
    /// As [`Tour::board`] does.
    pub fn piece(&self) -> &Piece {
        self.place.as_board().expect("it is a tour of a board").1
    }

    /// The squares in the order of their visits.
    pub fn squares(&self) -> &[Square] {
        &self.squares
    }

    /// [`Tour::squares`], without a copy.
    pub fn into_squares(self) -> Vec<Square> {
        self.squares
    }

    /// Whether the tour returns from its last square to its first.
    pub fn is_closed(&self) -> bool {
        self.closed
    }

    /// For each cell, by [`Square::index`], the step that visits it, from 1; 0 for a hole.
    pub fn steps(&self) -> Vec<u32> {
        let cells = self.place.as_board().map(|(board, _)| board.cell_count());
        let mut steps = vec![0; cells.unwrap_or(self.place.square_count())];
        for (square, step) in self.squares.iter().zip(1..=u32::MAX) {
            if let Some(cell) = steps.get_mut(square.index()) {
                *cell = step;
            }
        }
        steps
    }
}

use crate::{Board, BoardError, Graph, Piece, Square, Symmetry};

/// The graph of a piece's moves on a board. Its vertices are the squares, in reading order.
#[derive(Clone, Debug)]
pub struct MoveGraph {
    board: Board,
    piece: Piece,
    squares: Vec<Square>,
    graph: Graph,
}

impl MoveGraph {
    /// The most squares that a move graph may have.
    pub const MAX_SQUARES: usize = 1 << 20;
    /// The most moves that a move graph may have.
    pub const MAX_MOVES: usize = 1 << 23;

    /// Joins each two squares that are a move apart by one edge.
    pub fn new(board: &Board, piece: &Piece) -> Result<MoveGraph, BoardError> {
        MoveGraph::new_checking(board, piece, || Ok(()))
    }

    /// [`MoveGraph::new`], which gives up as soon as `check` fails. It is called often.
    pub fn new_checking<E: From<BoardError>>(
        board: &Board,
        piece: &Piece,
        check: impl Fn() -> Result<(), E>,
    ) -> Result<MoveGraph, E> {
        if board.square_count() > MoveGraph::MAX_SQUARES {
            return Err(BoardError::GraphTooLarge {
                what: "squares",
                limit: MoveGraph::MAX_SQUARES,
            }
            .into());
        }
        let squares: Vec<Square> = board.squares().collect();
        let mut graph = Graph::new(squares.len());
        for (vertex, &square) in squares.iter().enumerate() {
            if vertex % 4096 == 4095 {
                check()?;
            }
            for later in board.moves(piece, square).into_iter().filter(|&other| other > square) {
                graph.add_edge(vertex, vertex_of(board, later));
            }
            if graph.edges().len() > MoveGraph::MAX_MOVES {
                return Err(BoardError::GraphTooLarge {
                    what: "moves",
                    limit: MoveGraph::MAX_MOVES,
                }
                .into());
            }
        }
        Ok(MoveGraph { board: board.clone(), piece: piece.clone(), squares, graph })
    }

    /// The board.
    pub fn board(&self) -> &Board {
        &self.board
    }

    /// The piece.
    pub fn piece(&self) -> &Piece {
        &self.piece
    }

    /// The graph itself.
    pub fn graph(&self) -> &Graph {
        &self.graph
    }

    /// The square of a vertex.
    #[inline]
    pub fn square(&self, vertex: usize) -> Square {
        self.squares[vertex]
    }

    /// The vertex of a square, unless that is a hole or off the board.
    pub fn vertex(&self, square: Square) -> Option<usize> {
        self.board.contains(square).then(|| vertex_of(&self.board, square))
    }

    /// Where a symmetry of the board sends each vertex.
    pub fn permutation(&self, symmetry: &Symmetry) -> Vec<usize> {
        let image = |&square| vertex_of(&self.board, symmetry.apply(&self.board, square));
        self.squares.iter().map(image).collect()
    }

    /// Whether the moves can be drawn on the board's surface, a plane or a cylinder, without
    /// crossing. Few pairings of loose ends occur in a sweep of such a graph.
    pub fn is_crossing_free(&self) -> bool {
        self.piece.leaps() == [(0, 1)] && self.board.layers() == 1 && !self.board.wrapped_axes()[0]
    }
}

fn vertex_of(board: &Board, square: Square) -> usize {
    square.index() - board.holes_before(square)
}

//! The boards or graphs of a family, one for each size.
//!
//! Except among square boards, a member is a run of *lines* of equal breadth: columns from the left,
//! rows from the bottom, or layers. A square keeps its name as lines are added.

use std::sync::Arc;

use knights_board::text::graph::NamedGraph;
use knights_board::{Board, BoardError, Graph, MoveGraph, Piece, Position, Square, Wrap};

use crate::model::question::check_squares;
use crate::{Error, Place, Question};

/// What the size of a board says.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sizes {
    /// The side of a square.
    Squares,
    /// The columns of a strip with so many rows.
    Columns(u32),
    /// The rows of a strip with so many columns.
    Rows(u32),
    /// The cells of a strip with so many rows, which are taken column by column.
    Cells(u32),
}

impl Sizes {
    /// The board of one size.
    pub fn board(self, size: u32) -> Result<Board, BoardError> {
        match self {
            Sizes::Squares => Board::rectangle(size, size),
            Sizes::Columns(rows) => Board::rectangle(rows, size),
            Sizes::Rows(columns) => Board::rectangle(size, columns),
            Sizes::Cells(rows) => Board::strip_prefix(rows, size),
        }
    }
}

/// How the members of a family follow from their sizes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Growth {
    /// A piece on boards.
    Boards(Sizes, Piece, Wrap),
    /// A graph times a path: so many copies, with each vertex joined both ways to its copy in the
    /// next. The copies of `v` are `v:1`, `v:2` and so on.
    Layers(Arc<NamedGraph>),
}

impl Growth {
    /// Refuses a size that has no member, or one too large to count. It builds nothing.
    pub fn admit(&self, size: u32) -> Result<(), Error> {
        let squares = match self {
            Growth::Boards(sizes, ..) => sizes.board(size)?.square_count(),
            Growth::Layers(base) if base.names.is_empty() || size == 0 => {
                return Err(Error::Invalid("the graph has no vertices".to_owned()));
            }
            Growth::Layers(_) => self.square_count(size),
        };
        check_squares(squares, self.most_squares())
    }

    /// The member of one size.
    pub fn place(&self, size: u32) -> Result<Place, Error> {
        self.admit(size)?;
        match self {
            Growth::Boards(sizes, piece, wrap) => {
                Ok(Place::Board(sizes.board(size)?.with_wrap(*wrap), piece.clone()))
            }
            Growth::Layers(base) => match Place::Graph(base.clone()).fault() {
                Some(fault) => Err(Error::Invalid(fault.to_owned())),
                None => Ok(layered(base, size as usize).into()),
            },
        }
    }

    /// The number of squares of a member.
    pub fn square_count(&self, size: u32) -> usize {
        match self {
            Growth::Boards(Sizes::Cells(_), ..) => size as usize,
            _ => self.breadth(size).saturating_mul(size as usize),
        }
    }

    pub(crate) fn most_squares(&self) -> usize {
        Question::MAX_SQUARES >> u8::from(matches!(self, Growth::Layers(base) if base.directed))
    }

    /// The squares of a line.
    pub(crate) fn breadth(&self, size: u32) -> usize {
        match self {
            Growth::Boards(Sizes::Squares, ..) => size as usize,
            &Growth::Boards(Sizes::Columns(side) | Sizes::Rows(side) | Sizes::Cells(side), ..) => {
                side as usize
            }
            Growth::Layers(base) => base.names.len(),
        }
    }

    pub(crate) fn lines(&self, size: u32) -> usize {
        self.square_count(size).div_ceil(self.breadth(size))
    }

    /// Whether each member is any larger one without its last squares.
    pub(crate) fn is_nested(&self) -> bool {
        matches!(
            self,
            Growth::Layers(_)
                | Growth::Boards(Sizes::Rows(_), _, Wrap::None | Wrap::Cylinder)
                | Growth::Boards(Sizes::Columns(_) | Sizes::Cells(_), _, Wrap::None)
        )
    }

    /// The line of a member's square, from 0.
    pub(crate) fn line(&self, member: &Place, square: Square) -> usize {
        match (self, member.as_board()) {
            (Growth::Boards(Sizes::Rows(_), ..), Some((board, _))) => {
                (board.rows() - 1 - board.position(square).row) as usize
            }
            (_, Some((board, _))) => board.position(square).column as usize,
            (_, None) => square.index() / self.breadth(1),
        }
    }

    /// Orders of the squares of the `longest` member, in which the members of these rising sizes
    /// come first.
    pub(crate) fn orders(&self, longest: &Place, sizes: &[u32]) -> Result<Vec<Vec<Square>>, Error> {
        let size = sizes[sizes.len() - 1];
        let breadth = self.breadth(size);
        // The only line of a strip by cells may be far from full.
        let filled = breadth.min(longest.square_count());
        let mut across = match self {
            Growth::Layers(base) => layer_orders(base),
            Growth::Boards(..) => {
                let line = Board::rectangle(filled as u32, 1)?;
                MoveGraph::new(&line, &Piece::knight())?.column_orders()
            }
        };
        across.retain(|order| {
            let parts = sizes.iter().map(|&size| self.square_count(size) % breadth);
            parts.into_iter().all(|part| order[..part].iter().all(|&at| at < part))
        });
        let square = |line: usize, at: usize| match (self, longest.as_board()) {
            (Growth::Boards(Sizes::Rows(_), ..), Some((board, _))) => {
                board.square_at(Position::new(board.rows() - 1 - line as u32, at as u32))
            }
            (_, Some((board, _))) => board.square_at(Position::new(at as u32, line as u32)),
            (_, None) => Some(Square::new((line * breadth + at) as u32)),
        };
        let whole = |order: &Vec<usize>| {
            let line = |line| order.iter().filter_map(move |&at| square(line, at));
            (0..self.lines(size)).flat_map(line).collect()
        };
        Ok(across.iter().map(whole).collect())
    }
}

/// Orders of the vertices of one layer: all different, and two or more unless it has one vertex.
fn layer_orders(base: &NamedGraph) -> Vec<Vec<usize>> {
    let mut graph = Graph::new(base.names.len());
    for &[a, b] in &base.edges {
        graph.add_edge(a, b);
    }
    let mut orders = graph.sweep_orders();
    let backwards = Vec::from_iter(orders[0].iter().rev().copied());
    if !orders.contains(&backwards) {
        orders.push(backwards);
    }
    orders
}

fn layered(base: &NamedGraph, layers: usize) -> NamedGraph {
    let breadth = base.names.len();
    let copy = |layer| base.names.iter().map(move |name| format!("{name}:{layer}"));
    let names = (1..=layers).flat_map(copy).collect();
    let mut graph = NamedGraph::new(names, Vec::new(), base.directed);
    let starts = (0..layers).map(|layer| layer * breadth);
    for start in starts.clone() {
        graph.required.extend(base.required.iter().map(|at| graph.edges.len() + at));
        graph.edges.extend(base.edges.iter().map(|ends| ends.map(|end| start + end)));
        for vertex in (start..start + breadth).filter(|_| start > 0) {
            graph.edges.push([vertex - breadth, vertex]);
            graph.edges.extend(base.directed.then_some([vertex, vertex - breadth]));
        }
    }
    // Few layers may be better swept across than along.
    if layers > breadth {
        let along = |order: &Vec<usize>| {
            starts.clone().flat_map(|start| order.iter().map(move |at| start + at)).collect()
        };
        graph.orders = layer_orders(base).iter().map(along).collect();
    }
    graph
}

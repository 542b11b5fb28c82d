//! Where the tours lie, and the names of its squares and moves.

use std::cell::OnceCell;
use std::collections::HashSet;
use std::fmt;
use std::sync::Arc;

use knights_board::text::graph::{NamedGraph, normal_name};
use knights_board::{Board, Piece, Square, printable};

use crate::Error;

/// A piece on a board, or any graph. The *squares* of a graph are its vertices, in their order, and
/// its *moves* are its edges or arcs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Place {
    /// The squares of a board, joined by the moves of a piece.
    Board(Board, Piece),
    /// A graph that was read or built.
    Graph(Arc<NamedGraph>),
}

impl From<NamedGraph> for Place {
    fn from(graph: NamedGraph) -> Place {
        Place::Graph(Arc::new(graph))
    }
}

impl Place {
    /// The board and the piece, unless it is a graph.
    pub fn as_board(&self) -> Option<(&Board, &Piece)> {
        if let Place::Board(board, piece) = self { Some((board, piece)) } else { None }
    }

    /// The graph, unless it is a board.
    pub fn as_graph(&self) -> Option<&NamedGraph> {
        if let Place::Graph(graph) = self { Some(graph) } else { None }
    }

    /// Whether its moves run one way only.
    pub fn has_arcs(&self) -> bool {
        self.as_graph().is_some_and(|graph| graph.directed)
    }

    /// The number of squares that a tour visits.
    pub fn square_count(&self) -> usize {
        match self {
            Place::Board(board, _) => board.square_count(),
            Place::Graph(graph) => graph.names.len(),
        }
    }

    /// The squares, in rising order.
    pub fn squares(&self) -> Vec<Square> {
        match self {
            Place::Board(board, _) => board.squares().collect(),
            Place::Graph(graph) => (0..graph.names.len() as u32).map(Square::new).collect(),
        }
    }

    /// Whether it has this square.
    pub fn contains(&self, square: Square) -> bool {
        match self {
            Place::Board(board, _) => board.contains(square),
            Place::Graph(graph) => square.index() < graph.names.len(),
        }
    }

    /// A test of whether a move leads from the first of two squares to the second.
    pub fn move_test(&self) -> impl Fn([Square; 2]) -> bool + '_ {
        let edges = OnceCell::new();
        move |ends @ [a, b]| match self {
            Place::Board(board, piece) => board.is_move(piece, a, b),
            Place::Graph(graph) => {
                let all = || graph.edges.iter().map(|&edge| self.as_stored(squares_of(edge)));
                edges.get_or_init(|| all().collect::<HashSet<_>>()).contains(&self.as_stored(ends))
            }
        }
    }

    /// The one form of a move: its lower end first, unless it is an arc.
    pub(crate) fn as_stored(&self, [a, b]: [Square; 2]) -> [Square; 2] {
        if self.has_arcs() { [a, b] } else { [a.min(b), a.max(b)] }
    }

    /// A square's name.
    pub fn name(&self, square: Square) -> String {
        match self {
            Place::Board(board, _) => board.name(square),
            Place::Graph(graph) => graph.names[square.index()].clone(),
        }
    }

    /// The names of a board's squares go by file, and then by rank.
    pub(crate) fn name_order(&self, square: Square) -> (u32, usize) {
        match self {
            Place::Board(board, _) => (board.position(square).column, !square.index()),
            Place::Graph(_) => (0, square.index()),
        }
    }

    /// Names moves as [`Place::parse_move`] reads them: `a1-b3`, or `"a-b"-"c"` where the hyphen
    /// could be in another place.
    pub fn move_namer(&self) -> impl Fn([Square; 2]) -> String + '_ {
        let all = OnceCell::new();
        move |mut ends| {
            if !self.has_arcs() {
                ends.sort_by_key(|&square| self.name_order(square));
            }
            let [a, b] = ends.map(|end| self.name(end));
            let plain = format!("{a}-{b}");
            let names = || self.as_graph().into_iter().flat_map(|graph| graph.names.clone());
            let is_name = |name| all.get_or_init(|| names().collect::<HashSet<_>>()).contains(name);
            let is_other_reading = |(at, dash): (usize, &str)| {
                at != a.len() && is_name(&plain[..at]) && is_name(&plain[at + dash.len()..])
            };
            match plain.match_indices(['-', '–']).any(is_other_reading) {
                true => format!("\"{a}\"-\"{b}\""),
                false => plain,
            }
        }
    }

    /// The square with this name. A vertex may be typed in any Unicode form, or as it is printed,
    /// and spaces within it may be left out where that leaves no doubt.
    pub fn parse_square(&self, name: &str) -> Result<Square, Error> {
        let names = match self {
            Place::Board(board, _) => return Ok(board.parse_square(name)?),
            Place::Graph(graph) => &graph.names,
        };
        let normal = normal_name(name);
        let bare = |name: &str| printable(&normal_name(name)).replace(' ', "");
        let only_like = |wanted: String| {
            let mut alike = (0..names.len()).filter(|&vertex| bare(&names[vertex]) == wanted);
            alike.next().filter(|_| alike.next().is_none())
        };
        let found = (names.iter().position(|known| known == name))
            .or_else(|| names.iter().position(|known| *known == normal))
            .or_else(|| only_like(bare(name)));
        found.map(|vertex| Square::new(vertex as u32)).ok_or_else(|| {
            let some = names[..names.len().min(3)].join(", ");
            let some = printable(&some);
            Error::Invalid(format!("{name:?} is no vertex of the graph, whose names begin {some}"))
        })
    }

    /// The two squares of a text such as `a1-b3`. The names of vertices may have hyphens too; where
    /// that gives two readings, quotes or brackets tell them apart: `"a-b"-c`, `[a-b]-c`.
    pub fn parse_move(&self, text: &str) -> Result<[Square; 2], Error> {
        if let Place::Board(board, _) = self {
            return Ok(board.parse_move(text)?);
        }
        let end = |name: &str| {
            let within = |[open, close]: [char; 2]| name.strip_prefix(open)?.strip_suffix(close);
            let inner = [['"'; 2], ['\''; 2], ['[', ']']].into_iter().find_map(within);
            let unquoted = |error| inner.map_or(Err(error), |inner| self.parse_square(inner));
            self.parse_square(name).or_else(unquoted)
        };
        let split =
            |(at, dash): (usize, &str)| Ok([end(&text[..at])?, end(&text[at + dash.len()..])?]);
        let readings: Vec<Result<_, Error>> = text.match_indices(['-', '–']).map(split).collect();
        let is_move = self.move_test();
        let is_plain = readings.len() == 1;
        match Vec::from_iter(readings.iter().flatten().filter(|&&it| is_plain || is_move(it)))[..] {
            [&ends] => Ok(ends),
            [&one, &other, ..] => {
                let [one, other] = [one, other].map(self.move_namer());
                let problem = format!("{text:?} could be {one} or {other}; write one of those");
                Err(Error::Invalid(problem))
            }
            [] => readings.into_iter().reduce(Result::or).unwrap_or_else(|| {
                Err(Error::Invalid(format!("{text:?} is no edge; join two vertices with a hyphen")))
            }),
        }
    }

    /// For a graph, eight hexadecimal digits that tell its names and edges from those of another.
    pub fn checksum(&self) -> Option<String> {
        let graph = self.as_graph()?;
        let mut hasher = crc32fast::Hasher::new();
        for name in &graph.names {
            hasher.update(name.as_bytes());
            hasher.update(b"\n");
        }
        graph.edges.iter().flatten().for_each(|&end| hasher.update(&(end as u64).to_le_bytes()));
        hasher.update(if graph.directed { b"arcs" } else { b"" });
        Some(format!("{:08x}", hasher.finalize()))
    }

    /// What is wrong with a graph that a caller has built, if anything.
    pub(crate) fn fault(&self) -> Option<&'static str> {
        let NamedGraph { names, edges, required, orders, symmetries, .. } = self.as_graph()?;
        let is_permutation = |list: &Vec<usize>| {
            let mut sorted = list.clone();
            sorted.sort_unstable();
            sorted.into_iter().eq(0..names.len())
        };
        let mut pairs = HashSet::new();
        if HashSet::<&String>::from_iter(names).len() < names.len() {
            Some("each vertex needs a name of its own")
        } else if edges.iter().any(|&[a, b]| a == b || a.max(b) >= names.len()) {
            Some("an edge must join two different vertices of the graph")
        } else if !edges.iter().all(|&edge| pairs.insert(self.as_stored(squares_of(edge)))) {
            Some("two edges join the same vertices")
        } else if required.iter().any(|&at| at >= edges.len()) {
            Some("a required edge is no edge of the graph")
        } else if !orders.iter().chain(symmetries).all(is_permutation) {
            Some("an order or a symmetry must list each vertex once")
        } else {
            None
        }
    }
}

/// A board's size, such as `5x6`, or `graph of 20 vertices`.
impl fmt::Display for Place {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Place::Board(board, _) => board.fmt(out),
            Place::Graph(graph) => write!(out, "graph of {} vertices", graph.names.len()),
        }
    }
}

/// The ends of a graph's edge, as its squares.
pub(crate) fn squares_of(edge: [usize; 2]) -> [Square; 2] {
    edge.map(|end| Square::new(end as u32))
}

//! Every tour of a question, one after another.

use knights_board::{Board, Graph, Square, Stopped, Watcher};

use crate::engines::{Listing, Step, listing, with_hub};
use crate::{Error, GraphQuestion, TourGraph};

/// A trial that meets this many tours in this many nodes shows that the order is not lost.
const TRIAL_TOURS: u64 = 25;
const TRIAL_NODES: u64 = 1 << 20;

/// The tours of a question, depth first. Each step tries the squares with the fewest onward moves,
/// then those farthest from the centre, then reading order.
///
/// ```
/// use knights_board::{Piece, Unwatched};
/// use knights_census::{Question, TourList};
///
/// let question = Question::new("3x4".parse()?, Piece::knight());
/// let mut tours = 0;
/// TourList::new(question.graph()?, true).run(&Unwatched, &mut |tour| {
///     tours += usize::from(tour.is_some());
///     Ok(())
/// })?;
/// assert_eq!(tours, 16);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct TourList<T = Square> {
    /// What stands for each vertex in a tour, in rising order.
    labels: Vec<T>,
    listing: Listing,
    /// The question, if it is about arcs, and the listing is of their halves.
    of_arcs: Option<GraphQuestion>,
}

impl TourList {
    /// A `directed` list has the reverse of each tour too, where the ends allow it.
    pub fn new(tours: TourGraph, directed: bool) -> TourList {
        let mut question = tours.question();
        question.directed = Some(directed);
        let mut listing = listing(&question, None);
        let board = tours.moves.board();
        listing.break_ties(|vertex| u64::MAX - off_centre(board, tours.moves.square(vertex)));
        TourList { labels: board.squares().collect(), listing, of_arcs: None }
    }
}

impl TourList<usize> {
    /// The tours of any graph, as lists of vertices. Ties go to the lowest vertex.
    pub fn of_graph(question: &GraphQuestion) -> Result<TourList<usize>, Error> {
        let listing = listing(&question.checked(usize::MAX)?, None);
        let of_arcs = question.arcs.is_some().then(|| question.clone());
        Ok(TourList { labels: (0..question.vertices()).collect(), listing, of_arcs })
    }
}

impl<T: Copy + Ord> TourList<T> {
    /// Whether a short trial meets neither the end of the list nor enough tours to fill a screen.
    pub fn gets_lost(&self, watcher: &dyn Watcher) -> bool {
        let most_nodes = TRIAL_NODES + self.labels.len() as u64;
        let (mut tours, mut nodes) = (0, 0);
        let trial = self.run(watcher, &mut |tour| {
            match tour {
                Some(_) => tours += 1,
                None => nodes += Listing::NODES_A_STEP,
            }
            if tours < TRIAL_TOURS && nodes < most_nodes { Ok(()) } else { Err(Stopped) }
        });
        trial.is_err() && tours < TRIAL_TOURS
    }

    /// Tries the moves of a known tour first, so that the list begins with it.
    pub fn follow(&mut self, tour: &[T]) {
        let vertices = tour.iter().filter_map(|label| self.labels.binary_search(label).ok());
        self.listing.follow(&match self.of_arcs {
            Some(_) => Vec::from_iter(vertices.flat_map(|vertex| [2 * vertex, 2 * vertex + 1])),
            None => vertices.collect(),
        });
    }

    /// Hands `visit` each tour, and now and then `None`: a moment to show the tours so far. The
    /// visitor or the watcher may stop the list.
    pub fn run(&self, watcher: &dyn Watcher, visit: &mut TourVisitor<T>) -> Result<(), Stopped> {
        self.listing.run(|step| match step {
            _ if watcher.should_stop() => Err(Stopped),
            Step::Searching => visit(None),
            Step::Tour(tour) => {
                let whole = self.of_arcs.as_ref().map(|question| question.whole_tour(tour));
                let squares =
                    whole.as_deref().unwrap_or(tour).iter().map(|&vertex| self.labels[vertex]);
                visit(Some(&squares.collect::<Vec<_>>()))
            }
        })
    }
}

type TourVisitor<'a, T> = dyn FnMut(Option<&[T]>) -> Result<(), Stopped> + 'a;

impl TourGraph {
    /// The graph whose Hamiltonian cycles are the undirected tours. For open tours its last vertex
    /// is a hub, joined to every square that may be an end.
    pub fn with_hub(&self) -> Graph {
        with_hub(&self.question())
    }
}

/// The square of twice the distance from the board's centre.
fn off_centre(board: &Board, square: Square) -> u64 {
    let at = board.position(square);
    let axes = [(at.row, board.rows()), (at.column, board.columns()), (at.layer, board.layers())];
    axes.map(|(at, side)| (2 * u64::from(at) + 1).abs_diff(side.into()).pow(2)).iter().sum()
}

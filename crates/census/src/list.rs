//! Every tour of a question, one after another.

use knights_board::{Board, Graph, Square, Stopped, Watcher};

use crate::engines::{Listing, Numberings, Step, listing, numberings, with_hub};
use crate::model::question::check_squares;
use crate::reduce::Sieve;
use crate::{Error, TourGraph};

/// A trial that meets this many tours in this many nodes shows that the order is not lost.
const TRIAL_TOURS: u64 = 25;
const TRIAL_NODES: u64 = 1 << 20;
/// The most vertices of a list that is sieved.
const MAX_SIEVED_VERTICES: usize = 1 << 15;

/// The tours of a question, depth first. Each step tries the squares with the fewest onward moves,
/// then those farthest from a board's centre, then the lowest.
///
/// ```
/// use knights_board::{Piece, Unwatched};
/// use knights_census::{Question, TourList};
///
/// let question = Question::new("3x4".parse()?, Piece::knight());
/// let mut tours = 0;
/// TourList::new(question.graph(&Unwatched)?)?.run(&Unwatched, &mut |tour| {
///     tours += usize::from(tour.is_some());
///     Ok(())
/// })?;
/// assert_eq!(tours, 16);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct TourList {
    tours: TourGraph,
    search: Lister,
}

#[derive(Debug)]
enum Lister {
    Plain(Box<Listing>),
    Sieved(Box<(Numberings, Sieve)>),
    /// There is an obstacle.
    None,
}

impl TourList {
    /// About the nodes that are searched between two calls of a visitor with `None`.
    pub const NODES_A_PAUSE: u64 = Listing::NODES_A_STEP;

    /// The list of all the tours that a count of the same question counts.
    pub fn new(tours: TourGraph) -> Result<TourList, Error> {
        let search = if tours.obstacle().is_some() {
            Lister::None
        } else if tours.is_plain() || tours.vertices() == 1 {
            Lister::Plain(listing(&tours, None).into())
        } else {
            check_squares(tours.vertices(), MAX_SIEVED_VERTICES)?;
            let sieve = Sieve::new(&TourGraph { breakdown: None, ..tours.clone() })?;
            Lister::Sieved(Box::new((numberings(&sieve), sieve)))
        };
        let mut list = TourList { tours, search };
        if let Some(board) = list.tours.moves().map(|moves| moves.board().clone()) {
            list.break_ties(|square| u64::MAX - off_centre(&board, square));
        }
        Ok(list)
    }

    /// Ranks the squares that have equally many onward moves, the lowest first.
    pub fn break_ties(&mut self, mut rank: impl FnMut(Square) -> u64) {
        let rank = |vertex| rank(self.tours.square(vertex));
        match &mut self.search {
            Lister::Plain(listing) => listing.break_ties(rank),
            Lister::Sieved(sieved) => sieved.0.break_ties(rank),
            Lister::None => {}
        }
    }

    /// Whether a short trial meets neither the end of the list nor enough tours to fill a screen.
    pub fn gets_lost(&self, watcher: &dyn Watcher) -> bool {
        let most_nodes = TRIAL_NODES + self.tours.asked.place.square_count() as u64;
        let (mut tours, mut nodes) = (0, 0);
        let trial = self.run(watcher, &mut |tour| {
            match tour {
                Some(_) => tours += 1,
                None => nodes += TourList::NODES_A_PAUSE,
            }
            if tours < TRIAL_TOURS && nodes < most_nodes { Ok(()) } else { Err(Stopped) }
        });
        trial.is_err() && tours < TRIAL_TOURS
    }

    /// Tries the moves of a known tour first, so that the list begins with it or near it.
    pub fn follow(&mut self, tour: &[Square]) {
        let path = self.tours.vertices_of(tour);
        match &mut self.search {
            Lister::Plain(listing) => listing.follow(&path),
            Lister::Sieved(sieved) => {
                let (search, sieve) = &mut **sieved;
                search.follow(&sieve.kept_copy(path));
            }
            Lister::None => {}
        }
    }

    /// Hands `visit` each tour, and now and then `None`: a moment to show the tours so far. The
    /// visitor or the watcher may stop the list.
    pub fn run(&self, watcher: &dyn Watcher, visit: &mut TourVisitor) -> Result<(), Stopped> {
        let mut pass = |step: Step| match step {
            _ if watcher.should_stop() => Err(Stopped),
            Step::Searching => visit(None),
            Step::Tour(path) => visit(Some(&self.tours.tour(path))),
        };
        match &self.search {
            Lister::Plain(listing) => listing.run(pass),
            Lister::Sieved(sieved) => {
                let sift = |step: Step| match step {
                    Step::Tour(path) if !sieved.1.keeps(path) => Ok(()),
                    step => pass(step),
                };
                sieved.0.run(&[], sift).map(drop)
            }
            Lister::None => Ok(()),
        }
    }
}

type TourVisitor<'a> = dyn FnMut(Option<&[Square]>) -> Result<(), Stopped> + 'a;

impl TourGraph {
    /// The graph whose Hamiltonian cycles are the undirected tours with these single ends. For open
    /// tours its last vertex is a hub, joined to every square that may be an end.
    pub fn with_hub(&self) -> Graph {
        with_hub(self)
    }
}

/// The square of twice the distance from the board's centre.
fn off_centre(board: &Board, square: Square) -> u64 {
    let at = board.position(square);
    let axes = [(at.row, board.rows()), (at.column, board.columns()), (at.layer, board.layers())];
    axes.map(|(at, side)| (2 * u64::from(at) + 1).abs_diff(side.into()).pow(2)).iter().sum()
}

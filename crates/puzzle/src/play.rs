//! A tour that somebody is making move by move: what they may do next, and what would come of it.

use knights_board::{BoardError, Square, Watcher};
use knights_census::{BigUint, Census, Error, Question};
use knights_tour::{Attempt, Completion, FaultKind, Report, Tour, Warnsdorff, verify};

/// Why some squares are no game.
#[derive(Debug, thiserror::Error)]
pub enum GameError {
    /// They break a rule, in this way.
    #[error("{0}")]
    Fault(String),
    /// The move graph cannot be built.
    #[error(transparent)]
    Board(#[from] BoardError),
}

/// How far a game has got.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// There is a move to make.
    Playing,
    /// Squares are left, but no move is.
    Stuck,
    /// Every square is visited, but the last does not lead back to the first as it should.
    Unclosed,
    /// It is a tour.
    Finished,
}

/// The legal first steps of a tour.
#[derive(Clone, Debug)]
pub struct Game {
    so_far: Tour,
    /// The waypoints not yet visited, in order.
    awaited: Vec<Square>,
    report: Report,
    moves: Vec<(Square, usize)>,
    by_the_rule: usize,
}

impl Game {
    /// The game that has got as far as `so_far`, which says whether the tour must close. The first
    /// square of `route`, if it has any, is the start, and the others must be visited in order.
    pub fn new(so_far: Tour, route: &[Square]) -> Result<Game, GameError> {
        let (board, piece, path) = (so_far.board(), so_far.piece(), so_far.squares());
        let via = route.get(1..).unwrap_or_default();
        let report = verify(&Attempt::from(&so_far).with_route(route.first().copied(), via, None));
        if let Some(fault) = report.faults().iter().find(|it| it.kind != FaultKind::NotClosed) {
            return Err(GameError::Fault(fault.to_string()));
        }
        let awaited: Vec<_> = route.iter().copied().filter(|it| !path.contains(it)).collect();
        let mut candidates: Vec<_> = Warnsdorff::new(board, piece)?.candidates(path).collect();
        let takes_fewest = |(next, choices): &(&Square, &Vec<(Square, usize)>)| {
            let fewest = choices.iter().map(|&(_, exits)| exits).min();
            fewest.is_some_and(|fewest| choices.contains(&(**next, fewest)))
        };
        let obedient = path.iter().skip(1).zip(&candidates).take_while(takes_fewest).count();
        let by_the_rule = path.len().min(1 + obedient);
        let mut moves = match candidates.pop() {
            Some(candidates) => candidates,
            None => board
                .squares()
                .filter(|square| route.first().is_none_or(|start| start == square))
                .map(|square| (square, board.moves(piece, square).len()))
                .collect(),
        };
        moves.retain(|(square, _)| !awaited.iter().skip(1).any(|later| later == square));
        Ok(Game { so_far, awaited, report, moves, by_the_rule })
    }

    /// The squares that may come next, each with its exits: the unvisited squares a move further.
    pub fn moves(&self) -> &[(Square, usize)] {
        &self.moves
    }

    /// How many of its first steps follow Warnsdorff's rule, by taking a move with the fewest exits.
    pub fn steps_by_the_rule(&self) -> usize {
        self.by_the_rule
    }

    /// The steps made. A whole tour is closed if it can be, whether or not it had to be.
    pub fn tour(&self) -> &Tour {
        self.report.legal_part()
    }

    /// How far it has got.
    pub fn stage(&self) -> Stage {
        match self.report.tour() {
            Some(_) => Stage::Finished,
            None if self.report.length() == self.so_far.board().square_count() => Stage::Unclosed,
            None if self.moves.is_empty() => Stage::Stuck,
            None => Stage::Playing,
        }
    }

    /// Whether it can still be finished, and if not, how far back it could.
    pub fn completion(&self, watcher: &dyn Watcher) -> Completion {
        self.report.completion(watcher)
    }

    /// For each of the [moves](Game::moves), the number of ways to finish after it. A move is left
    /// out if the census refuses or is stopped, and all are while waypoints have an order to keep.
    pub fn tours_left(&self, census: &Census<'_>) -> Vec<(Square, BigUint)> {
        if self.awaited.len() > 1 {
            return Vec::new();
        }
        let (board, piece) = (self.so_far.board(), self.so_far.piece());
        if self.so_far.squares().is_empty() {
            let mut all = Question::new(board.clone(), piece.clone());
            all = all.closed(self.so_far.is_closed());
            all.by_start = true;
            let mut counts = census.count(&all).ok().and_then(|it| it.by_start).unwrap_or_default();
            counts.retain(|(start, _)| self.moves.iter().any(|(square, _)| square == start));
            return counts;
        }
        let count = |&(square, _): &(Square, _)| Some((square, self.after(square, census).ok()?));
        self.moves.iter().filter_map(count).collect()
    }

    /// The rest of a tour is a path over the squares left, so the visited ones become holes.
    fn after(&self, next: Square, census: &Census<'_>) -> Result<BigUint, Error> {
        let (board, path) = (self.so_far.board(), self.so_far.squares());
        let home = self.so_far.is_closed().then_some(path[0]);
        if home.is_some() && board.square_count() < 3 {
            return Ok(BigUint::ZERO);
        }
        let used = path.iter().copied().filter(|&square| Some(square) != home);
        let rest = board.clone().with_holes(used).expect("the next square is left");
        let mut question = Question::new(rest, self.so_far.piece().clone());
        (question.conditions.from, question.conditions.to) = (vec![next], Vec::from_iter(home));
        Ok(census.count(&question)?.count)
    }
}

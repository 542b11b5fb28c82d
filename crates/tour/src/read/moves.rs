//! Move lists: square names, or (row, column) pairs.

use std::collections::HashSet;

use knights_board::text::Remedy;
use knights_board::{Board, Piece};

use super::Read;
use super::source::Source;
use super::token::Token;
use super::token::place::{Notation, Place};
use crate::attempt::{Attempt, Naming, Notes, Visit};

#[derive(Clone, Default)]
pub(super) struct MoveList {
    places: Vec<Place>,
    /// The move numbers, if the writer gave any.
    numbers: Vec<u32>,
    /// The offset of the first square.
    at: u32,
    /// The first `indexed` places. It is built only when another line follows.
    seen: HashSet<Place>,
    seen_bounds: Option<Bounds>,
    indexed: usize,
}

/// The least and the greatest of each coordinate.
type Bounds = [[u32; 3]; 2];

fn bounds(places: &[Place], known: Option<Bounds>) -> Bounds {
    let [mut low, mut high] = known.unwrap_or([[u32::MAX; 3], [0; 3]]);
    for (axis, along) in places.iter().flat_map(|place| place.axes.into_iter().enumerate()) {
        (low[axis], high[axis]) = (low[axis].min(along), high[axis].max(along));
    }
    [low, high]
}

fn sides([low, high]: Bounds) -> [u32; 3] {
    [0, 1, 2].map(|axis| high[axis].saturating_sub(low[axis]).saturating_add(1))
}

fn area(bounds: Bounds) -> u128 {
    sides(bounds).into_iter().map(u128::from).product()
}

impl MoveList {
    pub(super) fn new(places: Vec<Place>, at: u32) -> MoveList {
        MoveList { places, at, ..MoveList::default() }
    }

    pub(super) fn len(&self) -> usize {
        self.places.len()
    }

    pub(super) fn extend(&mut self, source: &Source<'_>, tokens: &[Token]) -> Read<()> {
        self.numbers.extend(tokens.iter().filter_map(Token::number));
        for (place, at) in tokens.iter().filter_map(|token| Some((token.place()?, token.at))) {
            self.places.push(place);
            if place.is_name() != self.places[0].is_name() {
                return Err(
                    source.error(at, "this list mixes square names and (row, column) pairs")
                );
            }
        }
        Ok(())
    }

    pub(super) fn is_pairs(&self) -> bool {
        !self.places[0].is_name()
    }

    /// Adds another list, if it is in the same notation.
    pub(super) fn append(&mut self, next: &MoveList) -> Option<()> {
        self.places.extend(&next.places);
        self.numbers.extend(&next.numbers);
        (self.is_pairs() == next.is_pairs()).then_some(())
    }

    /// Puts a square first, as a game's moves leave out the one where the piece stood. Says whether
    /// it was left out: a closed tour may end on it.
    pub(super) fn start_on(&mut self, start: Place, board: Option<&Board>) -> bool {
        self.drop_piece_letter(board);
        let is_left_out = !self.is_pairs()
            && self.places[0] != start
            && !self.places[..self.len() - 1].contains(&start);
        if is_left_out {
            self.places.insert(0, start);
            self.numbers.clear();
        }
        is_left_out
    }

    pub(super) fn transposed(self) -> MoveList {
        MoveList { places: self.places.iter().map(|place| place.transposed()).collect(), ..self }
    }

    /// Whether the smallest board that holds it is far larger than it is.
    pub(super) fn is_scattered(&self) -> bool {
        area(bounds(&self.places, None)) > 16 * self.len() as u128 + 1024
    }

    pub(super) fn stop_growing(&mut self) {
        (self.seen, self.indexed) = (HashSet::new(), 0);
    }

    /// Whether a line begins the next tour, and does not go on with this one. It does when this one
    /// is complete, or when the line repeats most of it, as after a faulty tour.
    pub(super) fn is_followed_by_another(&mut self, line: &[Token], after_gap: bool) -> bool {
        let length = line.iter().filter_map(Token::place).count();
        // No piece stays put, so these are tours of a single square.
        if matches!(self.places[..], [only] if line.iter().filter_map(Token::place).eq([only])) {
            return true;
        }
        if self.places.len() < 3 || (length < 3 && !after_gap) {
            return false;
        }
        self.seen.extend(&self.places[self.indexed..]);
        let covered =
            *self.seen_bounds.insert(bounds(&self.places[self.indexed..], self.seen_bounds));
        self.indexed = self.places.len();
        let places = line.iter().filter_map(Token::place);
        let repeated = places.filter(|place| self.seen.contains(place)).count();
        if area(covered) == self.seen.len() as u128 && (after_gap || repeated > 1) {
            return true;
        }
        // A line of whole moves, `a1-c2 c2-a3`, repeats its own squares but hardly ours.
        let shorter = length.min(self.places.len());
        3 * repeated > 2 * shorter && 2 * length > self.seen.len()
    }

    /// The attempt on `board`, or on the smallest board that holds it.
    pub(super) fn into_attempt(
        mut self,
        source: &Source<'_>,
        board: Option<&Board>,
        piece: Piece,
    ) -> Read<Attempt> {
        self.drop_piece_letter(board);
        let is_numbered = self.numbers.len() == self.places.len();
        self.join_whole_moves();
        let is_numbered = is_numbered && self.numbers.len() == self.places.len();

        let is_pairs = self.is_pairs();
        let extent = bounds(&self.places, None);
        let refuse = |problem: String| source.error(self.at, problem);
        let mut notes = Notes::default();
        let (board, origin) = match board {
            Some(board) if is_pairs => (board.clone(), pair_origin(extent, board).map_err(refuse)?),
            Some(board) => (board.clone(), [1, 0, 1]),
            None => {
                let [rows, columns, layers] = sides(extent);
                let board = Board::cuboid(rows, columns, layers)
                    .map_err(|error| refuse(error.to_string()))?;
                let shape = if layers > 1 { "box" } else { "rectangle" };
                let note = format!(
                    "no board was given, so the moves are on their bounding {shape}, {board}"
                );
                notes.add(note, Some(Remedy::GiveOtherBoard));
                (board, extent[0])
            }
        };

        source.spend(board.cell_count().saturating_sub(self.len()))?;

        // Only a list long enough to be whole may repeat its first square: sooner is a fault.
        let is_long = self.places.len() > board.square_count().max(2);
        let returns = is_long && self.places.first() == self.places.last();
        self.places.truncate(self.places.len() - usize::from(returns));

        let first_number = u32::from(!self.numbers.contains(&0));
        let (mut visits, mut strays) = (Vec::with_capacity(self.places.len()), Vec::new());
        for (index, &place) in self.places.iter().enumerate() {
            let step = if is_numbered { self.numbers[index] - first_number } else { index as u32 };
            match place.position(origin, &board).and_then(|at| board.square_at(at)) {
                Some(square) => visits.push(Visit { step, square }),
                None => strays.push((step, place.written())),
            }
        }
        let is_transposed = self.places[0].notation == Notation::Transposed;
        let naming = match origin {
            [row, column, _] if is_pairs => Naming::Pairs { row, column, is_transposed },
            [rank, column, _] if board.layers() == 1 => Naming::Shifted { column, rank },
            _ => Naming::Board,
        };
        let says_closed = returns.then_some(true);
        let attempt = Attempt::new(board, piece, visits);
        Ok(Attempt { strays, first_number, says_closed, naming, notes, ..attempt })
    }

    /// `Sa1 Sc2` and `NA1 NC2`: a letter before every name is the piece, unless the board is that wide.
    fn drop_piece_letter(&mut self, board: Option<&Board>) {
        let [first, last] = bounds(&self.places, None).map(|corner| corner[1]);
        let is_shared = !self.is_pairs() && first / 26 == last / 26 && (26..702).contains(&first);
        if is_shared && board.is_none_or(|board| board.columns() <= first) {
            self.places.iter_mut().for_each(|place| place.axes[1] %= 26);
        }
    }

    /// `a1-c2 c2-a3` names each inner square twice.
    fn join_whole_moves(&mut self) {
        let [first, inner @ .., last] = &self.places[..] else { return };
        if !inner.is_empty() && inner.chunks(2).all(|pair| pair.get(1) == Some(&pair[0])) {
            let inner = inner.iter().step_by(2);
            self.places = [first].into_iter().chain(inner).chain([last]).copied().collect();
            self.numbers.clear();
        }
    }
}

/// Whether pairs count from 0 or 1 shows only where they touch the board's edge.
fn pair_origin([low, high]: Bounds, board: &Board) -> Result<[u32; 3], String> {
    if low[0] == 0 || low[1] == 0 {
        Ok([0, 0, 1])
    } else if high[0] >= board.rows() || high[1] >= board.columns() {
        Ok([1, 1, 1])
    } else {
        Err(format!(
            "on {board} these pairs could count from 0 or from 1; write square names such as a1"
        ))
    }
}

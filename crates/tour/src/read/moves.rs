//! Move lists: square names, or (row, column) pairs.

use std::collections::HashSet;

use knights_board::text::Remedy;
use knights_board::{Board, Piece, Position};

use super::ReadError;
use super::source::Source;
use super::token::{Kind, Place, Token};
use crate::attempt::{Attempt, Naming, Notes, Visit};

#[derive(Clone, Default)]
pub(super) struct MoveList {
    places: Vec<Place>,
    /// The move numbers, if the writer gave any.
    numbers: Vec<u32>,
    /// The offset of the first square.
    at: u32,
    /// The offset of the first square written in another notation than that one.
    mixed_at: Option<u32>,
    bounds: Bounds,
    /// The first `indexed` places. It is built only when another line follows.
    seen: HashSet<Place>,
    indexed: usize,
    /// Whether the writer gave each pair's column first.
    is_transposed: bool,
}

/// The least and greatest of each coordinate, as written.
#[derive(Clone, Copy)]
struct Bounds {
    low: [u32; 3],
    high: [u32; 3],
}

impl Default for Bounds {
    fn default() -> Bounds {
        Bounds { low: [u32::MAX; 3], high: [0; 3] }
    }
}

impl Bounds {
    fn take(&mut self, place: Place) {
        for (axis, along) in axes(place).into_iter().enumerate() {
            self.low[axis] = self.low[axis].min(along);
            self.high[axis] = self.high[axis].max(along);
        }
    }

    fn sides(&self) -> [u32; 3] {
        [0, 1, 2].map(|axis| self.high[axis].saturating_sub(self.low[axis]).saturating_add(1))
    }
}

/// Rank or row, column, and layer from 1.
fn axes(place: Place) -> [u32; 3] {
    match place {
        Place::Name { column, rank, layer } => [rank, column, layer.max(1)],
        Place::Pair { row, column } => [row, column, 1],
    }
}

impl MoveList {
    pub(super) fn new(tokens: &[Token]) -> MoveList {
        let mut list = MoveList::default();
        list.extend(tokens);
        list
    }

    pub(super) fn len(&self) -> usize {
        self.places.len()
    }

    pub(super) fn extend(&mut self, tokens: &[Token]) {
        self.numbers.extend(tokens.iter().filter_map(Token::number));
        for (place, at) in tokens.iter().filter_map(|token| Some((token.place()?, token.at))) {
            match self.places.first() {
                None => self.at = at,
                Some(first) if std::mem::discriminant(first) != std::mem::discriminant(&place) => {
                    self.mixed_at.get_or_insert(at);
                }
                _ => {}
            }
            self.bounds.take(place);
            self.places.push(place);
        }
    }

    pub(super) fn is_pairs(&self) -> bool {
        matches!(self.places[0], Place::Pair { .. })
    }

    pub(super) fn append(&mut self, next: &MoveList) {
        let token = |&place| Token { kind: Kind::Place(place), at: next.at };
        self.extend(&next.places.iter().map(token).collect::<Vec<_>>());
        self.numbers.extend(&next.numbers);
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
            self.bounds.take(start);
            self.numbers.clear();
        }
        is_left_out
    }

    /// Takes each pair as (column, row).
    pub(super) fn transpose(&mut self) {
        for place in &mut self.places {
            if let Place::Pair { row, column } = place {
                std::mem::swap(row, column);
            }
        }
        self.bounds.low.swap(0, 1);
        self.bounds.high.swap(0, 1);
        self.is_transposed = true;
    }

    /// The cells of the smallest board that holds it.
    pub(super) fn area(&self) -> u128 {
        self.bounds.sides().into_iter().map(u128::from).product()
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
        self.indexed = self.places.len();
        let places = line.iter().filter_map(Token::place);
        let repeated = places.filter(|place| self.seen.contains(place)).count();
        if self.area() == self.seen.len() as u128 && (after_gap || repeated > 1) {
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
    ) -> Result<Attempt, ReadError> {
        if let Some(at) = self.mixed_at {
            return Err(source.error(at, "this list mixes square names and (row, column) pairs"));
        }
        self.drop_piece_letter(board);
        let is_numbered = self.numbers.len() == self.places.len();
        self.join_whole_moves();
        let is_numbered = is_numbered && self.numbers.len() == self.places.len();

        let is_pairs = self.is_pairs();
        let mut notes = Notes::default();
        let (board, origin) = match board {
            Some(board) if is_pairs => (board.clone(), self.pair_origin(source, board)?),
            Some(board) => (board.clone(), [1, 0, 1]),
            None => {
                let [rows, columns, layers] = self.bounds.sides();
                let board = Board::cuboid(rows, columns, layers)
                    .map_err(|error| source.error(self.at, error.to_string()))?;
                let shape = if layers > 1 { "box" } else { "rectangle" };
                let note = format!(
                    "no board was given, so the moves are on their bounding {shape}, {board}"
                );
                notes.add(note, Some(Remedy::GiveOtherBoard));
                (board, self.bounds.low)
            }
        };

        // Only a list long enough to be whole may repeat its first square: sooner is a fault.
        let is_long = self.places.len() > board.square_count().max(2);
        let returns = is_long && self.places.first() == self.places.last();
        self.places.truncate(self.places.len() - usize::from(returns));

        let first_number = u32::from(!self.numbers.contains(&0));
        let (mut visits, mut strays) = (Vec::with_capacity(self.places.len()), Vec::new());
        for (index, &place) in self.places.iter().enumerate() {
            let step = if is_numbered { self.numbers[index] - first_number } else { index as u32 };
            match position(place, origin, &board).and_then(|at| board.square_at(at)) {
                Some(square) => visits.push(Visit { step, square }),
                None => strays.push((step, written(place))),
            }
        }
        let naming = match origin {
            [row, column, _] if is_pairs => {
                Naming::Pairs { row, column, is_transposed: self.is_transposed }
            }
            [rank, column, _] if board.layers() == 1 => Naming::Shifted { column, rank },
            _ => Naming::Board,
        };
        let says_closed = returns.then_some(true);
        let attempt = Attempt::new(board, piece, visits);
        Ok(Attempt { strays, first_number, says_closed, naming, notes, ..attempt })
    }

    /// `Sa1 Sc2` and `NA1 NC2`: a letter before every name is the piece, unless the board is that wide.
    fn drop_piece_letter(&mut self, board: Option<&Board>) {
        let [first, last] = [self.bounds.low[1], self.bounds.high[1]];
        let shared = matches!(self.places[0], Place::Name { .. }) && first / 26 == last / 26;
        if !shared || !(26..702).contains(&first) || board.is_some_and(|b| b.columns() > first) {
            return;
        }
        self.bounds = Bounds::default();
        for place in &mut self.places {
            if let Place::Name { column, .. } = place {
                *column %= 26;
            }
            self.bounds.take(*place);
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

    /// Whether pairs count from 0 or 1 shows only where they touch the board's edge.
    fn pair_origin(&self, source: &Source<'_>, board: &Board) -> Result<[u32; 3], ReadError> {
        let Bounds { low, high } = self.bounds;
        if low[0] == 0 || low[1] == 0 {
            Ok([0, 0, 1])
        } else if high[0] >= board.rows() || high[1] >= board.columns() {
            Ok([1, 1, 1])
        } else {
            let doubt = format!(
                "on {board} these pairs could count from 0 or from 1; write square names such as a1"
            );
            Err(source.error(self.at, doubt))
        }
    }
}

fn position(place: Place, origin: [u32; 3], board: &Board) -> Option<Position> {
    let [along, column, layer] = [0, 1, 2].map(|axis| axes(place)[axis].checked_sub(origin[axis]));
    let row = match place {
        Place::Name { .. } => (board.rows() - 1).checked_sub(along?)?,
        Place::Pair { .. } => along?,
    };
    Some(Position { row, column: column?, layer: layer? })
}

fn written(place: Place) -> String {
    match place {
        Place::Name { column, rank, layer } => {
            let layer = if layer > 0 { format!(":{layer}") } else { String::new() };
            format!("{}{rank}{layer}", knights_board::column_name(column))
        }
        Place::Pair { row, column } => format!("({row},{column})"),
    }
}

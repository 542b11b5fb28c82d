//! The conventions, applied tour by tour to every path on the board.

use std::collections::BTreeSet;

use knights_board::{Square, Symmetry};
use knights_census::{Kind, Question};

type Moves = BTreeSet<[Square; 2]>;

fn unordered(pairs: impl IntoIterator<Item = [Square; 2]>) -> Moves {
    pairs.into_iter().map(|[a, b]| [a.min(b), a.max(b)]).collect()
}

/// A tour without its direction and, if it is closed, without its start.
pub(crate) fn moves_of(question: &Question, tour: &[Square]) -> Moves {
    let closing =
        (question.conditions.kind == Kind::Closed).then(|| [tour[0], tour[tour.len() - 1]]);
    unordered(tour.windows(2).map(|pair| [pair[0], pair[1]]).chain(closing))
}

/// Every directed tour. A closed one starts at `from`, or ends at `to`, or starts at the top left.
pub(crate) fn tours(question: &Question) -> Vec<Vec<Square>> {
    let (board, forbidden) = (question.board(), unordered(question.conditions.forbidden.clone()));
    let mut moves = vec![Vec::new(); board.cell_count()];
    for from in board.squares() {
        moves[from.index()] = board.moves(question.piece(), from);
        moves[from.index()].retain(|&to| !forbidden.contains(&[from.min(to), from.max(to)]));
    }
    let unanchored = question.conditions.kind == Kind::Closed && question.last().is_none();
    let start = question.first().or(board.squares().next().filter(|_| unanchored));
    let mut found = Vec::new();
    for first in board.squares().filter(|&square| start.is_none_or(|start| start == square)) {
        extend(&mut vec![first], 1 << first.index(), board.square_count(), &moves, &mut found);
    }
    let required = unordered(question.conditions.required.clone());
    found.retain(|tour| {
        let last = tour[tour.len() - 1];
        let closes = tour.len() >= 3 && moves[last.index()].contains(&tour[0]);
        question.last().is_none_or(|to| to == last)
            && (question.conditions.kind == Kind::Open
                || closes == (question.conditions.kind == Kind::Closed))
            && (required.is_empty() || required.is_subset(&moves_of(question, tour)))
    });
    found
}

fn extend(
    path: &mut Vec<Square>,
    seen: u64,
    length: usize,
    moves: &[Vec<Square>],
    found: &mut Vec<Vec<Square>>,
) {
    if path.len() == length {
        found.push(path.clone());
    }
    for &next in &moves[path[path.len() - 1].index()] {
        if seen >> next.index() & 1 == 0 {
            path.push(next);
            extend(path, seen | 1 << next.index(), length, moves, found);
            path.pop();
        }
    }
}

pub(crate) fn count(question: &Question, tours: &[Vec<Square>]) -> usize {
    if question.is_directed() {
        return tours.len();
    }
    let mut left: BTreeSet<Moves> = tours.iter().map(|tour| moves_of(question, tour)).collect();
    if !question.distinct {
        return left.len();
    }
    let (group, mut classes) = (group(question), 0);
    while let Some(tour) = left.pop_first() {
        classes += 1;
        for symmetry in &group {
            left.remove(&image(question, symmetry, &tour));
        }
    }
    classes
}

pub(crate) fn from(question: &Question, tours: &[Vec<Square>], square: Square) -> usize {
    tours
        .iter()
        .filter(|tour| question.conditions.kind == Kind::Closed || tour[0] == square)
        .count()
}

fn image(question: &Question, symmetry: &Symmetry, moves: &Moves) -> Moves {
    unordered(moves.iter().map(|pair| pair.map(|square| symmetry.apply(question.board(), square))))
}

pub(crate) fn group(question: &Question) -> Vec<Symmetry> {
    let closed = question.conditions.kind == Kind::Closed;
    let closing =
        question.first().zip(question.last()).filter(|_| closed).map(|(from, to)| [from, to]);
    let ends = question.conditions.from.iter().chain(&question.conditions.to).filter(|_| !closed);
    let kept = [
        unordered(question.conditions.required.iter().copied().chain(closing)),
        unordered(question.conditions.forbidden.clone()),
        unordered(ends.map(|&end| [end, end])),
    ];
    let mut group = question.board().symmetries_with_shifts();
    group.retain(|symmetry| kept.iter().all(|set| image(question, symmetry, set) == *set));
    group
}

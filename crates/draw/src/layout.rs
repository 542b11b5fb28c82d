//! Where squares and moves lie, measured in cells. Pages and the terminal share it.

use knights_board::{Board, Piece, Position, Square, Wrap};

use crate::Point;

/// A stretch of path drawn without lifting the pen, measured from its layer's top left.
pub(crate) struct Run {
    pub(crate) layer: u32,
    pub(crate) points: Vec<Point>,
}

/// The centre of a cell, from its layer's top left.
pub(crate) fn centre(at: Position) -> Point {
    Point::new(at.column as f32 + 0.5, at.row as f32 + 0.5)
}

/// The lines for a path. A move to another layer draws nothing, and one round a wrapped edge is
/// drawn out to that edge and in from the other.
pub(crate) fn runs(board: &Board, piece: &Piece, path: &[Square]) -> Vec<Run> {
    let mut runs: Vec<Run> = Vec::new();
    let mut draw = |layer, from: Point, to: Point| match runs.last_mut() {
        Some(run) if run.layer == layer && run.points.last() == Some(&from) => run.points.push(to),
        _ => runs.push(Run { layer, points: vec![from, to] }),
    };
    for pair in path.windows(2) {
        let (from, to) = (board.position(pair[0]), board.position(pair[1]));
        if from.layer != to.layer {
            continue;
        }
        let (start, end) = (centre(from), centre(to));
        match wrapping_leap(board, piece, from, to) {
            None => draw(from.layer, start, end),
            Some((right, down)) => {
                draw(from.layer, start, cut_at_edge(board, start, right, down));
                draw(from.layer, cut_at_edge(board, end, -right, -down), end);
            }
        }
    }
    runs
}

/// The leap that joins two cells round an edge, if none joins them across the board.
fn wrapping_leap(board: &Board, piece: &Piece, from: Position, to: Position) -> Option<(f32, f32)> {
    let (across, along) = (from.column.abs_diff(to.column), from.row.abs_diff(to.row));
    if board.wrap() == Wrap::None || piece.leaps().contains(&(across.min(along), across.max(along)))
    {
        return None;
    }
    let lands = |&(right, down): &(i64, i64)| {
        let (column, mut row) = (i64::from(from.column) + right, i64::from(from.row) + down);
        if board.wrap() == Wrap::Torus {
            row = row.rem_euclid(board.rows().into());
        }
        column.rem_euclid(board.columns().into()) == i64::from(to.column)
            && row == i64::from(to.row)
    };
    let leaps = piece.leaps().iter().map(|&(short, long)| (i64::from(short), i64::from(long)));
    let turned = leaps.flat_map(|(short, long)| [(short, long), (long, short)]);
    let mut offsets = turned.flat_map(|(x, y)| [(x, y), (x, -y), (-x, y), (-x, -y)]);
    offsets.find(lands).map(|(right, down)| (right as f32, down as f32))
}

/// Where a leap from `start` leaves the board.
fn cut_at_edge(board: &Board, start: Point, right: f32, down: f32) -> Point {
    let share = |from: f32, step: f32, side: u32| {
        let room = if step > 0.0 { side as f32 - from } else { from };
        (room / step.abs()).min(1.0)
    };
    let share = share(start.x, right, board.columns()).min(share(start.y, down, board.rows()));
    start.towards(start.moved(right, down), share)
}

/// The move from a closed path's last square to its first.
pub(crate) fn closing_move(path: &[Square], closed: bool) -> Vec<Square> {
    match path {
        [first, .., last] if closed => vec![*last, *first],
        _ => Vec::new(),
    }
}

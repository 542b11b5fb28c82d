//! The conditions that a graph's edges cannot hold, in terms of its vertices.

use std::collections::BTreeMap;

use knights_board::{Board, Motion, Square};

use super::question::sorted_once;
use super::source::{Images, Source};
use crate::{Conditions, Direction, Kind, Question};

/// What a *numbering* must be like: a path through all the vertices, with a start and a direction.
#[derive(Clone, Debug, Default)]
pub(crate) struct Rules {
    pub(crate) is_closed: bool,
    /// Whether vertices `2v` and `2v + 1` are the halves of one square, to be passed in that order.
    pub(crate) is_halved: bool,
    /// The vertices that may be first, in rising order. If there are none, any may.
    pub(crate) from: Vec<usize>,
    pub(crate) to: Vec<usize>,
    pub(crate) via: Vec<usize>,
    /// Places in the path, from 0, each with its vertex.
    pub(crate) clues: Vec<(usize, usize)>,
    /// See [`TourGraph::magic_lines`](crate::TourGraph::magic_lines).
    pub(crate) lines: Vec<Vec<Vec<usize>>>,
    /// Each with its images, unless the board itself lacks it.
    pub(crate) symmetries: Vec<(Motion, Option<Images>)>,
    pub(crate) direction: Option<Direction>,
}

impl Rules {
    pub(super) fn new(question: &Question, source: &Source) -> Rules {
        let Conditions {
            kind,
            from,
            to,
            via,
            required: _,
            forbidden: _,
            clues,
            magic,
            symmetries,
            direction,
        } = &question.conditions;
        let (is_closed, is_halved) = (*kind == Kind::Closed, source.is_halved());
        let ends = |ends: &[Square], vertex: fn(&Source, Square) -> usize| {
            sorted_once(ends.iter().map(|&end| vertex(source, end)).collect(), |&end| end)
        };
        let (mut from, mut to) = (ends(from, Source::way_in), ends(to, Source::way_out));
        // A cycle passes every square, so a set for one of its ends alone asks nothing of it.
        if is_closed && !question.conditions.have_order() && (from.is_empty() || to.is_empty()) {
            from.truncate(1);
            to.truncate(1);
        }
        for (ends, step) in [(&mut from, 1), (&mut to, question.place.square_count())] {
            let clue = clues.iter().find(|clue| clue.0 == step).filter(|_| !is_halved);
            ends.extend(clue.filter(|_| ends.is_empty()).map(|&(_, at)| source.way_in(at)));
        }
        let place = |step: usize| (step - 1).saturating_mul(1 + usize::from(is_halved));
        let clues = clues.iter().map(|&(step, at)| (place(step), source.way_in(at)));
        let images = |motion: Motion| {
            let moves = source.moves()?;
            Some(moves.permutation(&moves.board().symmetry(motion)?))
        };
        let motions = Motion::ALL.into_iter().filter(|motion| symmetries.contains(motion));
        let board = question.place.as_board().filter(|_| *magic);
        Rules {
            is_closed,
            is_halved,
            from,
            to,
            via: via.iter().map(|&at| source.way_in(at)).collect(),
            clues: sorted_once(clues.collect(), |&clue| clue),
            lines: board.map_or(Vec::new(), |(board, _)| lines(board)),
            symmetries: motions.map(|motion| (motion, images(motion))).collect(),
            direction: *direction,
        }
    }

    /// Whether each numbering of a cycle is a tour of its own.
    pub(crate) fn are_numbered(&self) -> bool {
        !(self.clues.is_empty() && self.lines.is_empty())
    }

    pub(crate) fn have_order(&self) -> bool {
        self.are_numbered() || !self.via.is_empty()
    }

    /// Whether a numbering meets them all.
    pub(crate) fn admit(&self, path: &[usize]) -> bool {
        let Rules { is_closed, is_halved, from, to, via, clues, lines, symmetries, direction } =
            self;
        let size = path.len();
        let allows = |ends: &[usize], end| ends.is_empty() || ends.binary_search(end).is_ok();
        let mut rest = path.iter();
        let is_in_order = allows(from, &path[0])
            && allows(to, &path[size - 1])
            && (!is_halved || path[0].is_multiple_of(2) && path[1] == path[0] + 1)
            && via.iter().all(|wanted| rest.any(|vertex| vertex == wanted))
            && clues.iter().all(|(place, vertex)| path.get(*place) == Some(vertex));
        if !is_in_order || lines.is_empty() && symmetries.is_empty() {
            return is_in_order;
        }
        let mut places = vec![0; size];
        path.iter().enumerate().for_each(|(place, &vertex)| places[vertex] = place);
        let sum = |line: &Vec<usize>| line.iter().map(|&at| places[at] + 1).sum::<usize>();
        let is_symmetric = |images: &Images| {
            let image = |place: usize| places[images[path[place]]];
            let keeps = || (0..size).all(|place| image(place) == (image(0) + place) % size);
            let reverses = || (0..size).all(|place| (image(place) + place) % size == image(0));
            let may = |wanted| direction.is_none_or(|direction| direction == wanted);
            may(Direction::Kept) && (*is_closed || image(0) == 0) && keeps()
                || may(Direction::Reversed) && (*is_closed || image(0) == size - 1) && reverses()
        };
        lines.iter().all(|family| family.iter().all(|line| sum(line) == sum(&family[0])))
            && symmetries.iter().all(|(_, images)| images.as_ref().is_some_and(is_symmetric))
    }

    /// A cycle from each start that could suit it, or else the path as it is.
    pub(crate) fn rotations(&self, path: Vec<usize>) -> impl Iterator<Item = Vec<usize>> {
        let size = path.len();
        let places = |wanted: &[usize]| {
            Vec::from_iter((0..size).filter(|&place| wanted.binary_search(&path[place]).is_ok()))
        };
        let starts = match (&self.from[..], &self.to[..], &self.via[..]) {
            _ if !self.is_closed => vec![0],
            ([_, ..], ..) => places(&self.from),
            (_, [_, ..], _) => places(&self.to).into_iter().map(|last| (last + 1) % size).collect(),
            _ if self.are_numbered() => (0..size).collect(),
            (_, _, [first, ..]) => places(&[*first]),
            _ if self.is_halved => places(&[0]),
            _ => vec![0],
        };
        starts.into_iter().map(move |start| [&path[start..], &path[..start]].concat())
    }
}

/// Lines of holes alone are left out.
fn lines(board: &Board) -> Vec<Vec<Vec<usize>>> {
    let family = |axis: usize| {
        let mut lines = BTreeMap::<[u32; 3], Vec<usize>>::new();
        for (vertex, at) in board.squares().map(|square| board.position(square)).enumerate() {
            let mut across = [at.row, at.column, at.layer];
            across[axis] = 0;
            lines.entry(across).or_default().push(vertex);
        }
        lines.into_values().collect()
    };
    (0..if board.layers() > 1 { 3 } else { 2 }).map(family).collect()
}

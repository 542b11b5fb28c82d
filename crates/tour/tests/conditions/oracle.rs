//! What each condition means, applied to a plain list of all paths.

use std::collections::{BTreeMap, BTreeSet};

use knights_board::{Square, Symmetry};
use knights_census::{Breakdown, Conditions, Direction, Kind, Place, Question};

pub(crate) type Path = Vec<Square>;
type Move = [Square; 2];

/// Every directed path through all the squares.
pub(crate) fn all_paths(place: &Place) -> Vec<Path> {
    let (squares, is_move) = (place.squares(), place.move_test());
    let onward = |&from: &Square| {
        (from, Vec::from_iter(squares.iter().copied().filter(|&to| is_move([from, to]))))
    };
    let onward = BTreeMap::from_iter(squares.iter().map(onward));
    let mut paths = Vec::from_iter(squares.iter().map(|&start| vec![start]));
    for _ in 1..squares.len() {
        for path in std::mem::take(&mut paths) {
            let nexts = onward[&path[path.len() - 1]].iter().filter(|next| !path.contains(next));
            paths.extend(nexts.map(|&next| [&path[..], &[next]].concat()));
        }
    }
    paths
}

/// The answers to one question.
pub(crate) struct Oracle<'a> {
    question: &'a Question,
    /// The paths that meet every condition as they stand.
    pub(crate) numberings: BTreeSet<Path>,
    group: Vec<Symmetry>,
}

impl<'a> Oracle<'a> {
    pub(crate) fn new(question: &'a Question, paths: &[Path]) -> Oracle<'a> {
        let mut oracle = Oracle { question, numberings: BTreeSet::new(), group: Vec::new() };
        let is_move = question.place.move_test();
        oracle.numberings = paths.iter().filter(|it| oracle.meets(it, &is_move)).cloned().collect();
        if question.distinct {
            oracle.group = question.board().symmetries_with_shifts();
            oracle.group = oracle.group.iter().copied().filter(|it| oracle.keeps(it)).collect();
        }
        oracle
    }

    /// The same for two numberings exactly if they count as one tour.
    pub(crate) fn tour_of(&self, path: &[Square]) -> Path {
        let images = self.group.iter().map(|symmetry| self.image(symmetry, path));
        let forms = images.chain([path.to_vec()]);
        forms.map(|path| self.least_form(&path, self.question.is_directed())).min().unwrap()
    }

    pub(crate) fn tours(&self) -> BTreeSet<Path> {
        self.numberings.iter().map(|path| self.tour_of(path)).collect()
    }

    pub(crate) fn directed_from(&self, start: Square) -> usize {
        self.forms(true).iter().filter(|tour| self.is_a_loop() || tour[0] == start).count()
    }

    /// The pairs that have any tours.
    pub(crate) fn pairs(&self, breakdown: Breakdown) -> BTreeMap<Move, usize> {
        let pairs: Vec<Move> = match breakdown {
            Breakdown::Moves => self.tours().iter().flat_map(|tour| self.moves(tour)).collect(),
            Breakdown::Ends => {
                let tours = self.forms(self.question.place.has_arcs()).into_iter();
                let ends = |tour: Path| self.as_move([tour[0], tour[tour.len() - 1]]);
                tours.map(ends).filter(|[first, last]| first != last).collect()
            }
        };
        let mut counts = BTreeMap::new();
        pairs.into_iter().for_each(|pair| *counts.entry(pair).or_default() += 1);
        counts
    }

    pub(crate) fn as_move(&self, [a, b]: Move) -> Move {
        if self.question.place.has_arcs() { [a, b] } else { [a.min(b), a.max(b)] }
    }

    fn meets(&self, path: &[Square], is_move: &dyn Fn(Move) -> bool) -> bool {
        let Conditions {
            kind,
            from,
            to,
            via,
            required,
            forbidden,
            clues,
            magic,
            symmetries,
            direction,
        } = &self.question.conditions;
        let (first, last) = (path[0], path[path.len() - 1]);
        let is_among = |moves: &[Move], ends: Move| {
            moves.iter().any(|&other| self.as_move(other) == self.as_move(ends))
        };
        let closes = path.len() >= if self.question.place.has_arcs() { 2 } else { 3 }
            && is_move([last, first])
            && !is_among(forbidden, [last, first]);
        let has_symmetry = |symmetry: Symmetry| {
            let mut image = self.image(&symmetry, path);
            Direction::ALL.into_iter().any(|way| {
                if way == Direction::Reversed {
                    image.reverse();
                }
                let start = image.iter().position(|&square| square == first).unwrap();
                image.rotate_left(if *kind == Kind::Closed { start } else { 0 });
                image == path && direction.is_none_or(|wanted| wanted == way)
            })
        };
        let moves = self.moves(path);
        (*kind == Kind::Open || closes == (*kind == Kind::Closed))
            && (from.is_empty() || from.contains(&first))
            && (to.is_empty() || to.contains(&last))
            && path.iter().filter(|square| via.contains(square)).eq(via)
            && required.iter().all(|&ends| is_among(&moves, ends))
            && !forbidden.iter().any(|&ends| is_among(&moves, ends))
            && clues.iter().all(|&(step, square)| path[step - 1] == square)
            && (!magic || is_magic(self.question, path))
            && symmetries
                .iter()
                .all(|&it| self.question.board().symmetry(it).is_some_and(has_symmetry))
    }

    fn moves(&self, path: &[Square]) -> Vec<Move> {
        let steps = 0..path.len() - usize::from(!self.question.is_closed());
        steps.map(|at| self.as_move([path[at], path[(at + 1) % path.len()]])).collect()
    }

    fn image(&self, symmetry: &Symmetry, squares: &[Square]) -> Path {
        squares.iter().map(|&square| symmetry.apply(self.question.board(), square)).collect()
    }

    /// Whether a tour has no start of its own.
    fn is_a_loop(&self) -> bool {
        let Conditions { magic, clues, .. } = &self.question.conditions;
        self.question.is_closed() && !magic && clues.is_empty()
    }

    fn least_form(&self, path: &[Square], is_directed: bool) -> Path {
        let reverse = (!is_directed).then(|| path.iter().rev().copied().collect());
        let from_least = |mut way: Path| {
            let least = (0..way.len()).min_by_key(|&at| way[at]).unwrap();
            way.rotate_left(if self.is_a_loop() { least } else { 0 });
            way
        };
        reverse.into_iter().chain([path.to_vec()]).map(from_least).min().unwrap()
    }

    fn forms(&self, is_directed: bool) -> BTreeSet<Path> {
        self.numberings.iter().map(|path| self.least_form(path, is_directed)).collect()
    }

    /// Whether a symmetry keeps each set of squares or moves that the conditions name.
    fn keeps(&self, symmetry: &Symmetry) -> bool {
        let question = self.question;
        let Conditions { from, to, via, required, forbidden, clues, .. } = &question.conditions;
        let set = |squares: &[Square]| BTreeSet::from_iter(squares.iter().copied());
        let sends =
            |some: &[Square], onto: &[Square]| set(&self.image(symmetry, some)) == set(onto);
        let keeps_moves = |moves: &[Move]| {
            let images = moves.iter().map(|ends| set(&self.image(symmetry, ends)));
            BTreeSet::from_iter(images) == moves.iter().map(|ends| set(ends)).collect()
        };
        let end = |given: &Path, step: usize| match clues.iter().find(|clue| clue.0 == step) {
            Some(&(_, square)) if given.is_empty() => vec![square],
            _ => given.clone(),
        };
        let (from, to) = (end(from, 1), end(to, question.place.square_count()));
        let is_closed_by_a_move =
            question.is_closed() && [set(&from).len(), set(&to).len()] == [1, 1];
        let closing = is_closed_by_a_move.then(|| [from[0], to[0]]);
        let is_undirected = !question.is_directed();
        let are_ends_idle = self.is_a_loop()
            && via.is_empty()
            && (from.is_empty() || to.is_empty() || is_closed_by_a_move && is_undirected);
        let keeps_ends = sends(&from, &from) && sends(&to, &to)
            || is_undirected && sends(&from, &to) && sends(&to, &from);
        let clues = Vec::from_iter(clues.iter().map(|clue| clue.1));
        (are_ends_idle || keeps_ends)
            && sends(via, via)
            && sends(&clues, &clues)
            && keeps_moves(&Vec::from_iter(required.iter().copied().chain(closing)))
            && keeps_moves(forbidden)
    }
}

/// On a flat board.
fn is_magic(question: &Question, path: &[Square]) -> bool {
    let mut sums = [BTreeMap::<u32, usize>::new(), BTreeMap::new()];
    for (step, &square) in (1..).zip(path) {
        let at = question.board().position(square);
        *sums[0].entry(at.row).or_default() += step;
        *sums[1].entry(at.column).or_default() += step;
    }
    sums.iter().all(|sums| sums.values().min() == sums.values().max())
}

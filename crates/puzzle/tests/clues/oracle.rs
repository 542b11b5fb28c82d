//! Counts solutions by walking from clue to clue. It shares nothing with the solver.

use knights_puzzle::clues::Puzzle;

/// A run of missing numbers: `length` squares on from `from`, then a move to `to` if there is one.
#[derive(Clone, Copy)]
struct Gap {
    from: usize,
    length: usize,
    to: Option<usize>,
}

struct Walker {
    moves: Vec<u128>,
    /// `within[square][k]` holds the squares that are exactly k + 1 moves away.
    within: Vec<Vec<u128>>,
    gaps: Vec<Gap>,
}

/// The clues as (step, cell), in order.
pub(crate) fn clues_of(puzzle: &Puzzle) -> Vec<(usize, usize)> {
    let clue = |square| puzzle.number_on(square).map(|number| (number - 1, square));
    let mut clues: Vec<_> = puzzle.board().squares().filter_map(clue).collect();
    clues.sort_unstable();
    clues.into_iter().map(|(step, square)| (step, square.index())).collect()
}

/// The number of tours of the puzzle's board, of at most 128 cells, that agree with `clues`.
pub(crate) fn count(puzzle: &Puzzle, clues: &[(usize, usize)], limit: u64) -> u64 {
    let (board, size) = (puzzle.board(), puzzle.board().square_count());
    let (Some(&first), Some(&last)) = (clues.first(), clues.last()) else {
        let from = |square: knights_board::Square| count(puzzle, &[(0, square.index())], limit);
        return board.squares().map(from).sum::<u64>().min(limit);
    };
    let mut moves = vec![0; board.cell_count()];
    for square in board.squares() {
        moves[square.index()] = set(board.moves(puzzle.piece(), square).iter().map(|s| s.index()));
    }
    let empty = set(board.squares().map(|s| s.index())) & !set(clues.iter().map(|clue| clue.1));
    let onward =
        |&squares: &u128| Some(members(squares & empty).fold(0, |all, at| all | moves[at]));
    let within = moves.iter().map(|&near| std::iter::successors(Some(near), onward).take(size));
    let within = within.map(Iterator::collect).collect();

    let between = |a: (usize, usize), b: (usize, usize)| Gap {
        from: a.1,
        length: (b.0 + size - a.0 - 1) % size,
        to: Some(b.1),
    };
    let mut gaps: Vec<Gap> = clues.windows(2).map(|pair| between(pair[0], pair[1])).collect();
    if puzzle.is_closed() {
        gaps.push(between(last, first));
    } else {
        gaps.push(Gap { from: first.1, length: first.0, to: None });
        gaps.push(Gap { from: last.1, length: size - 1 - last.0, to: None });
    }
    gaps.retain(|gap| gap.length > 0 || gap.to.is_some());
    gaps.sort_by_key(|gap| gap.length + if gap.to.is_none() { 2 } else { 0 });
    if puzzle.is_closed() && size < 3 {
        0
    } else {
        Walker { moves, within, gaps }.fill(0, empty, limit)
    }
}

impl Walker {
    fn fill(&self, index: usize, empty: u128, limit: u64) -> u64 {
        self.gaps.get(index).map_or(1, |&gap| self.walk(index, gap, empty, limit))
    }

    fn walk(&self, index: usize, gap: Gap, empty: u128, limit: u64) -> u64 {
        let fits = gap.to.map_or(u128::MAX, |to| self.within[to][gap.length.saturating_sub(1)]);
        if gap.length == 0 {
            return if fits >> gap.from & 1 == 1 { self.fill(index + 1, empty, limit) } else { 0 };
        }
        if self.strands_a_square(index, gap, empty) {
            return 0;
        }
        let mut total = 0;
        for from in members(self.moves[gap.from] & empty & fits) {
            let rest = Gap { from, length: gap.length - 1, ..gap };
            total += self.walk(index, rest, empty & !(1 << from), limit - total);
            if total == limit {
                break;
            }
        }
        total
    }

    /// Every empty square needs two neighbours to pass between, but for the tour's loose ends.
    fn strands_a_square(&self, index: usize, gap: Gap, empty: u128) -> bool {
        let (mut usable, mut loose_ends) = (empty, 0);
        for gap in self.gaps[index + 1..].iter().chain([&gap]) {
            usable |= set(gap.to.into_iter().chain([gap.from]));
            loose_ends += usize::from(gap.to.is_none());
        }
        let ways = members(empty).map(|at| self.moves[at] & usable);
        ways.filter(|ways| ways & ways.wrapping_sub(1) == 0).count() > loose_ends
    }
}

fn set(members: impl Iterator<Item = usize>) -> u128 {
    members.fold(0, |set, member| set | 1 << member)
}

fn members(mut set: u128) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let member = (set != 0).then(|| set.trailing_zeros() as usize)?;
        set &= set - 1;
        Some(member)
    })
}

//! The practice course, from a first tour to a closed tour with conditions.

use knights_board::{Board, Piece, Square, Watcher};
use knights_tour::{Request, Tour, Warnsdorff};

use super::sheet::{Activity, Exercise, Worksheet};
use super::variety::seeds;
use crate::clues::{MakeError, Puzzle, found};

/// The tour that a rung asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RungKind {
    /// Any.
    Open,
    /// One that follows Warnsdorff's rule.
    Warnsdorff,
    /// One that ends a move from its start.
    Closed,
}

/// One task of the course.
#[derive(Debug)]
pub struct Rung {
    /// The size of the board.
    pub board: &'static str,
    /// The tour asked for.
    pub kind: RungKind,
    /// The first square.
    pub from: &'static str,
    /// Squares to visit in this order, from the first square on; or none.
    pub via: &'static [&'static str],
    /// Its name.
    pub heading: &'static str,
    /// What to do.
    pub task: &'static str,
    /// What the key says to it.
    pub remark: &'static str,
}

/// The course, the easiest task first.
pub const RUNGS: [Rung; 7] = [
    Rung {
        board: "3x4",
        kind: RungKind::Open,
        from: "a1",
        via: &[],
        heading: "3×4 from a corner",
        task: "Start at 1 and visit all 12 squares. If you get stuck, go back to your last choice.",
        remark: "The first choice is between b3 and c2. Only c2 leads to a tour: after b3, \
                 every way gets stuck.",
    },
    Rung {
        board: "5x5",
        kind: RungKind::Open,
        from: "a1",
        via: &[],
        heading: "5×5 from a corner",
        task: "Visit all 25 squares. Keep to the edge while you can.",
        remark: "Going round the edge saves the easy squares in the middle for later. Every \
                 tour has an end in a corner.",
    },
    Rung {
        board: "5x5",
        kind: RungKind::Open,
        from: "c3",
        via: &[],
        heading: "5×5 from the centre",
        task: "Visit all 25 squares. Where must your tour end?",
        remark: "It must end in a corner. The corners’ eight moves form a ring, which a tour \
                 cannot leave if it uses all of them. So one corner is an end, and the start is \
                 taken.",
    },
    Rung {
        board: "6x6",
        kind: RungKind::Closed,
        from: "a1",
        via: &[],
        heading: "6×6, closed",
        task: "Finish with 36 a knight’s move from 1. Keep a square free for it.",
        remark: "The square to keep free is b3 or c2. They are the only moves from a1, so one \
                 is 2 and the other must be 36.",
    },
    Rung {
        board: "8x8",
        kind: RungKind::Warnsdorff,
        from: "a1",
        via: &[],
        heading: "8×8 by Warnsdorff's rule",
        task: "Always move to the empty square that has the fewest moves on to other empty \
               squares; in a tie, choose. An unlucky choice in a tie can still leave you stuck.",
        remark: "Each step here goes to a square with the fewest moves on. Other choices in the \
                 ties give other tours.",
    },
    Rung {
        board: "8x8",
        kind: RungKind::Closed,
        from: "a1",
        via: &[],
        heading: "8×8, closed",
        task: "Finish with 64 a knight’s move from 1. Decide first where 64 will go.",
        remark: "64 goes on b3 or c2, whichever is not 2: they are the only moves from a1.",
    },
    Rung {
        board: "8x8",
        kind: RungKind::Closed,
        from: "a1",
        via: &["a1", "h1", "h8", "a8"],
        heading: "8×8, closed, through the four corners in order",
        task: "Start at A, visit the corners B, C and D in that order, and finish with 64 a \
               knight’s move from 1.",
        remark: "The rings mark B, C and D. Each corner has only two moves, so its two \
                 neighbours must come just before and just after it.",
    },
];

/// What a sheet adds to the task by Warnsdorff's rule, beside which it prints a table.
const ABOUT_THE_TABLE: &str = " The table gives the moves from each square of the empty board: \
                               take one off for each visited square that is a move away.";

impl Worksheet {
    /// The practice course. The seed chooses only the tours of the answer key.
    pub fn ladder(seed: u64, watcher: &dyn Watcher) -> Result<Worksheet, MakeError> {
        let rungs = (1..).zip(&RUNGS).zip(seeds(seed));
        let exercises: Result<_, _> =
            rungs.map(|((number, rung), seed)| rung.exercise(number, seed, watcher)).collect();
        Ok(Worksheet { exercises: exercises?, activity: Activity::Ladder, seed, notes: Vec::new() })
    }
}

impl Rung {
    fn exercise(
        &self,
        number: usize,
        seed: u64,
        watcher: &dyn Watcher,
    ) -> Result<Exercise, MakeError> {
        let board: Board = self.board.parse().expect("a rung's board is a size");
        let square = |name: &&str| board.parse_square(name).expect("a rung's squares are on it");
        let (piece, from) = (Piece::knight(), square(&self.from));
        let via: Vec<Square> = self.via.iter().map(square).collect();
        let request = Request::new(&board, &piece).from(from).closed(self.kind == RungKind::Closed);
        let request = request.via(via.get(1..).unwrap_or_default()).seed(seed);
        let answer = match self.kind {
            RungKind::Warnsdorff => by_warnsdorff(&board, from, seed),
            _ => found(request.find(watcher), watcher)?,
        };
        let with_move_table = self.kind == RungKind::Warnsdorff;
        Ok(Exercise {
            heading: format!("{number}. {}", self.heading),
            task: [self.task, if with_move_table { ABOUT_THE_TABLE } else { "" }].concat(),
            puzzle: Puzzle::from_tour(&answer, |step| step == 0)?,
            level: None,
            remark: self.remark.to_owned(),
            via,
            with_move_table,
            answer,
        })
    }
}

/// Breaks ties at random until the rule gets all the way round, as it nearly always does.
fn by_warnsdorff(board: &Board, from: Square, seed: u64) -> Tour {
    let piece = Piece::knight();
    let rule = Warnsdorff::new(board, &piece).expect("a rung's board is small");
    let mut walks = seeds(seed).map(|seed| rule.walk(from, Some(seed)));
    let whole = walks.find(|walk| walk.len() == board.square_count());
    Tour::new(board.clone(), piece.clone(), whole.expect("the seeds never end"), false)
}

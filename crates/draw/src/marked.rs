//! An attempt as a teacher would mark it.

use knights_board::Square;
use knights_tour::{Attempt, Fault, FaultKind, Visit, verify};

/// A clue grid or a faulty attempt, ready to be drawn.
pub struct Marked<'a> {
    pub(crate) attempt: &'a Attempt,
    by_square: Vec<Visit>,
    faults: Vec<Fault>,
    faulty_squares: Vec<Square>,
}

impl<'a> Marked<'a> {
    /// Finds the faults of an attempt. While it has empty squares, a missing number is no fault.
    pub fn new(attempt: &'a Attempt) -> Marked<'a> {
        let mut by_square = attempt.visits().to_vec();
        by_square.sort_unstable_by_key(|visit| (visit.square, visit.step));
        let has_blanks = by_square.len() < attempt.board().square_count();
        let mut faults = verify(attempt).faults().to_vec();
        faults.retain(|fault| !(has_blanks && fault.kind == FaultKind::MissingStep));
        let groups = attempt.visits().chunk_by(|a, b| a.step == b.step);
        let repeated = groups.filter(|group| group.len() > 1).flatten().map(|visit| visit.square);
        let mut faulty_squares: Vec<Square> =
            faults.iter().filter_map(|fault| fault.square).chain(repeated).collect();
        faulty_squares.sort_unstable();
        Marked { attempt, by_square, faults, faulty_squares }
    }

    /// What was written.
    pub fn attempt(&self) -> &'a Attempt {
        self.attempt
    }

    /// The faults, in order of step.
    pub fn faults(&self) -> &[Fault] {
        &self.faults
    }

    /// Whether nothing is wrong but that numbers are missing.
    pub fn is_clue_grid(&self) -> bool {
        self.faults.is_empty()
    }

    /// The number on a square, as the writer has it, or the first two of several.
    pub fn label(&self, square: Square) -> Option<String> {
        let first = u64::from(self.attempt.first_number());
        let numbers = self.steps_on(square).take(2).map(|step| u64::from(step) + first);
        numbers.map(|number| number.to_string()).reduce(|a, b| format!("{a},{b}"))
    }

    fn steps_on(&self, square: Square) -> impl Iterator<Item = u32> {
        let from = self.by_square.partition_point(|visit| visit.square < square);
        let here = self.by_square[from..].iter().take_while(move |visit| visit.square == square);
        here.map(|visit| visit.step)
    }

    pub(crate) fn is_end(&self, square: Square) -> bool {
        let last = self.attempt.board().square_count() - 1;
        self.steps_on(square).any(|step| step == 0 || step as usize == last)
    }

    pub(crate) fn is_at_fault(&self, square: Square) -> bool {
        self.faulty_squares.binary_search(&square).is_ok()
    }

    /// The stretches of consecutive numbers that legal moves join.
    pub(crate) fn stretches(&self) -> impl Iterator<Item = Vec<Square>> {
        let stretches = self.attempt.visits().chunk_by(|a, b| {
            a.step + 1 == b.step
                && self.attempt.board().is_move(self.attempt.piece(), a.square, b.square)
        });
        stretches.map(|stretch| stretch.iter().map(|visit| visit.square).collect())
    }

    /// The steps that are no moves.
    pub(crate) fn wrong_moves(&self) -> impl Iterator<Item = [Square; 2]> {
        let visits = self.attempt.visits();
        self.faults.iter().filter_map(move |fault| match fault.kind {
            FaultKind::IllegalMove => {
                let step = fault.step - u64::from(self.attempt.first_number());
                let at = visits.partition_point(|visit| u64::from(visit.step) < step);
                Some([visits.get(at.checked_sub(1)?)?.square, fault.square?])
            }
            FaultKind::NotClosed => Some([fault.square?, visits.first()?.square]),
            _ => None,
        })
    }
}

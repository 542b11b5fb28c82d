//! Judges an attempt: its faults, or what kind of tour it is.

mod completion;
mod dead_end;
mod fault;
mod magic;
mod path;

use knights_board::Symmetry;

pub use completion::Completion;
use fault::Faults;
pub use fault::{Fault, FaultKind};
pub use magic::Sums;
pub use path::{Mention, PathReport, verify_path};

use crate::Tour;
use crate::attempt::{Attempt, Naming, Route};

/// What [`verify`] found.
#[derive(Clone, Debug)]
pub struct Report {
    legal_part: Tour,
    first_number: u32,
    must_close: bool,
    route: Route,
    naming: Naming,
    faults: Vec<Fault>,
    fault_count: usize,
}

/// Checks every step of an attempt, in time linear in its board.
pub fn verify(attempt: &Attempt) -> Report {
    let Attempt { board, piece, visits, .. } = attempt;
    let mut faults = Faults::of(attempt);
    let length = faults.first_step.map_or(visits.len(), |step| visits.len().min(step as usize));
    let squares: Vec<_> = visits[..length].iter().map(|visit| visit.square).collect();
    let must_close = attempt.says_closed == Some(true);
    let mut closed = false;
    if faults.count == 0 && length == board.square_count() {
        let (first, last) = (visits[0], visits[length - 1]);
        closed = board.could_close(piece, &squares);
        if must_close && !closed {
            faults.not_closed(last, first, length > 2);
        }
    }
    faults.check_route(&visits[..length]);
    Report {
        legal_part: Tour::new(board.clone(), piece.clone(), squares, closed),
        first_number: attempt.first_number,
        must_close,
        route: attempt.route.clone(),
        naming: attempt.naming,
        faults: faults.listed,
        fault_count: faults.count,
    }
}

impl Report {
    /// The tour, if it is whole and legal. It is closed if it ends a move from its start.
    pub fn tour(&self) -> Option<&Tour> {
        let is_whole = self.length() == self.legal_part.board().square_count();
        (is_whole && self.fault_count == 0).then_some(&self.legal_part)
    }

    /// The steps before the first fault, or all of them.
    pub fn legal_part(&self) -> &Tour {
        &self.legal_part
    }

    /// The number of steps in [`Report::legal_part`].
    pub fn length(&self) -> usize {
        self.legal_part.squares().len()
    }

    /// The faults in order of step, or a thousand of them. An unfinished attempt may have none.
    pub fn faults(&self) -> &[Fault] {
        &self.faults
    }

    /// How many faults there are, listed or not.
    pub fn fault_count(&self) -> usize {
        self.fault_count
    }

    /// A valid tour's sums, in the writer's numbering.
    pub fn sums(&self) -> Option<Sums> {
        self.tour().map(|tour| Sums::of(tour, self.first_number))
    }

    /// The rotations and reflections, besides the identity, that carry a valid tour's moves onto
    /// themselves. A closed tour's moves include the closing one.
    pub fn symmetries(&self) -> Vec<Symmetry> {
        let Some(tour) = self.tour() else { return Vec::new() };
        let (board, steps) = (tour.board(), tour.steps());
        let around = if tour.is_closed() { self.length() as u32 - 1 } else { 1 };
        let keeps_moves = |symmetry: &Symmetry| {
            let image = |at: usize| steps[symmetry.apply(board, tour.squares()[at]).index()];
            let moves = self.length() - usize::from(!tour.is_closed());
            (0..moves).all(|at| {
                [1, around].contains(&image(at).abs_diff(image((at + 1) % self.length())))
            })
        };
        board.symmetries().into_iter().skip(1).filter(keeps_moves).collect()
    }
}

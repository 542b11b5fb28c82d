//! What is wrong with an attempt, in the writer's own numbers and notation.

use std::fmt;

use knights_board::Square;

use crate::attempt::{Attempt, Route, Visit};

/// The rule that a [`Fault`] breaks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FaultKind {
    /// Two steps in a row are not a move apart.
    IllegalMove,
    /// A number stands on several squares.
    RepeatedStep,
    /// A number stands nowhere, though a later one does.
    MissingStep,
    /// A number is larger than the board allows.
    StepTooLarge,
    /// A square is visited again.
    RepeatedSquare,
    /// A step lands on a hole or outside the board.
    OffBoard,
    /// A tour that should be closed does not end a move from its start.
    NotClosed,
    /// The first square is not the one that was asked for.
    WrongStart,
    /// The square that should be the last is visited before the end.
    WrongEnd,
    /// A square is visited before one that should come first.
    WrongOrder,
}

impl FaultKind {
    /// A name for programs, such as `illegal-move`.
    pub fn name(self) -> &'static str {
        match self {
            FaultKind::IllegalMove => "illegal-move",
            FaultKind::RepeatedStep => "repeated-step",
            FaultKind::MissingStep => "missing-step",
            FaultKind::StepTooLarge => "step-too-large",
            FaultKind::RepeatedSquare => "repeated-square",
            FaultKind::OffBoard => "off-board",
            FaultKind::NotClosed => "not-closed",
            FaultKind::WrongStart => "wrong-start",
            FaultKind::WrongEnd => "wrong-end",
            FaultKind::WrongOrder => "wrong-order",
        }
    }
}

/// One thing wrong with an attempt. It displays as a sentence without its full stop.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fault {
    /// The rule that it breaks.
    pub kind: FaultKind,
    /// The step at fault, as the writer numbers it.
    pub step: u64,
    /// That step's square, if it has one.
    pub square: Option<Square>,
    message: String,
}

impl fmt::Display for Fault {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.message)
    }
}

/// The faults of one attempt. All are counted, but only the first are put into words.
pub(super) struct Faults<'a> {
    attempt: &'a Attempt,
    pub(super) listed: Vec<Fault>,
    pub(super) count: usize,
    /// The earliest step at fault, from 0.
    pub(super) first_step: Option<u32>,
}

impl<'a> Faults<'a> {
    pub(super) const MAX_LISTED: usize = 1000;

    pub(super) fn of(attempt: &'a Attempt) -> Faults<'a> {
        let mut faults = Faults { attempt, listed: Vec::new(), count: 0, first_step: None };
        faults.check_moves();
        faults.check_numbers();
        faults.check_squares();
        faults.listed.sort_by_key(|fault| fault.step);
        faults
    }

    fn number(&self, step: u32) -> u64 {
        u64::from(step) + u64::from(self.attempt.first_number)
    }

    fn add(
        &mut self,
        kind: FaultKind,
        step: u32,
        square: Option<Square>,
        message: impl FnOnce(&Self) -> String,
    ) {
        self.count += 1;
        self.first_step = Some(self.first_step.map_or(step, |first| first.min(step)));
        if self.listed.len() < Self::MAX_LISTED {
            let fault = Fault { kind, step: self.number(step), square, message: message(self) };
            self.listed.push(fault);
        }
    }

    fn no_move(&self, from: Visit, to: Visit) -> String {
        let piece = self.attempt.piece.to_string();
        let piece = if piece.contains(',') { format!("{piece} leaper") } else { piece };
        let [(first, start), (second, end)] =
            [from, to].map(|visit| (self.number(visit.step), self.attempt.name(visit.square)));
        format!("step {first} to {second} ({start} to {end}) is no {piece}'s move")
    }

    /// Where a number stands twice, nobody can say which moves were meant, so none is judged.
    fn check_moves(&mut self) {
        let Attempt { board, piece, visits, .. } = self.attempt;
        let mut previous: Option<Visit> = None;
        for group in visits.chunk_by(|a, b| a.step == b.step) {
            let only = Some(group[0]).filter(|_| group.len() == 1);
            if let (Some(from), Some(to)) = (previous, only)
                && from.step + 1 == to.step
                && !board.is_move(piece, from.square, to.square)
            {
                let message = |faults: &Self| faults.no_move(from, to);
                self.add(FaultKind::IllegalMove, to.step, Some(to.square), message);
            }
            previous = only;
        }
    }

    fn check_numbers(&mut self) {
        let attempt = self.attempt;
        let total = attempt.board.square_count() as u32;
        let mut steps: Vec<u32> = attempt.visits.iter().map(|visit| visit.step).collect();
        steps.extend(attempt.strays.iter().map(|&(step, _)| step));
        // A stable sort merges two sorted runs in linear time.
        steps.sort();
        let is_full = steps.len() >= total as usize;
        steps.retain(|&step| step < total);
        steps.extend(is_full.then_some(total));
        let mut expected = 0;
        for step in steps {
            if step > expected {
                self.add(FaultKind::MissingStep, expected, None, |faults| {
                    match [expected, step - 1].map(|step| faults.number(step)) {
                        [first, last] if first == last => format!("{first} is missing"),
                        [first, last] => format!("{first} to {last} are missing"),
                    }
                });
            }
            expected = step.saturating_add(1);
        }
        for group in attempt.visits.chunk_by(|a, b| a.step == b.step).filter(|g| g.len() > 1) {
            self.add(FaultKind::RepeatedStep, group[0].step, Some(group[1].square), |faults| {
                let names: Vec<_> = group.iter().take(4).map(|v| attempt.name(v.square)).collect();
                let (number, times) = (faults.number(group[0].step), group.len());
                match times {
                    2 => format!("{number} stands twice, on {}", names.join(" and ")),
                    3 | 4 => format!("{number} stands {times} times, on {}", names.join(", ")),
                    _ => format!("{number} stands {times} times, first on {}", names.join(", ")),
                }
            });
        }
    }

    fn check_squares(&mut self) {
        let attempt = self.attempt;
        let total = attempt.board.square_count() as u32;
        let mut first_visits = vec![None; attempt.board.cell_count()];
        for &Visit { step, square } in &attempt.visits {
            if let Some(earlier) = first_visits[square.index()] {
                self.add(FaultKind::RepeatedSquare, step, Some(square), |faults| {
                    let [step, earlier] = [step, earlier].map(|step| faults.number(step));
                    format!(
                        "step {step} returns to {}, visited at step {earlier}",
                        attempt.name(square)
                    )
                });
                continue;
            }
            first_visits[square.index()] = Some(step);
            if step >= total {
                self.add(FaultKind::StepTooLarge, step, Some(square), |faults| {
                    let [step, last] = [step, total - 1].map(|step| faults.number(step));
                    format!("{step} on {} is past the last step, {last}", attempt.name(square))
                });
            }
        }
        for (step, place) in &attempt.strays {
            self.add(FaultKind::OffBoard, *step, None, |faults| {
                format!(
                    "step {} is on {place}, which is no square of the board",
                    faults.number(*step)
                )
            });
        }
    }

    /// Checks the legal steps against the squares that they should start on, pass and end on.
    pub(super) fn check_route(&mut self, legal: &[Visit]) {
        let attempt = self.attempt;
        let Route { from, via, to } = &attempt.route;
        let last_step = attempt.board.square_count() as u32 - 1;
        let mut awaited = &via[..];
        for &Visit { step, square } in legal {
            let mut add = |kind, problem: String| {
                let place = |faults: &Self| {
                    format!("step {} is on {}", faults.number(step), attempt.name(square))
                };
                self.add(kind, step, Some(square), |faults| {
                    format!("{}, {problem}", place(faults))
                });
            };
            if let Some(from) = from.filter(|&from| step == 0 && square != from) {
                add(
                    FaultKind::WrongStart,
                    format!("but the tour must start on {}", attempt.name(from)),
                );
            }
            if *to == Some(square) && step < last_step {
                add(FaultKind::WrongEnd, "where the tour must end".to_owned());
            }
            match awaited.iter().position(|&waypoint| waypoint == square) {
                Some(0) => awaited = &awaited[1..],
                Some(_) => {
                    add(
                        FaultKind::WrongOrder,
                        format!("but {} must come first", attempt.name(awaited[0])),
                    );
                    awaited = &[];
                }
                None => {}
            }
        }
        self.listed.sort_by_key(|fault| fault.step);
    }

    /// Records that a whole tour which should be closed is not.
    pub(super) fn not_closed(&mut self, last: Visit, first: Visit, has_cycle_length: bool) {
        self.add(
            FaultKind::NotClosed,
            last.step,
            Some(last.square),
            |faults| match has_cycle_length {
                true => format!("the tour does not close: {}", faults.no_move(last, first)),
                false => "a closed tour needs at least three squares".to_owned(),
            },
        );
    }
}

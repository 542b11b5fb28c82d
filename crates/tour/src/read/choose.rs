//! Lets the rules of the tour choose among the readings of a draft.
//!
//! `1,1 2,3 3,1` over `1,2 2,4 3,2` is a grid with no legal move in it, or six squares with a
//! legal move between each two; so it is pairs, and a note says so. The likeliest reading stands
//! if it has no fault, so an unfinished attempt never turns into a whole tour.

use super::ReadError;
use super::reading::Reading;
use crate::{Attempt, verify};

/// How well an attempt keeps the rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Fit {
    /// Most moves are illegal.
    Poor,
    /// Neither poor nor close.
    Fair,
    /// No step is missing, and this many moves in a hundred are legal: at least 60.
    Close(usize),
    /// Unfinished, without a fault.
    Legal,
    Whole,
}

impl Fit {
    pub(super) fn of(attempt: &Attempt) -> Fit {
        let Attempt { board, piece, visits, strays, .. } = attempt;
        let moves = (visits.len() + strays.len()).saturating_sub(1);
        let in_turn = visits.windows(2).filter(|pair| pair[0].step + 1 == pair[1].step);
        let legal =
            in_turn.filter(|two| board.is_move(piece, two[0].square, two[1].square)).count();
        let is_unbroken = visits.last().is_some_and(|last| last.step as usize <= moves);
        match (legal == moves).then(|| verify(attempt)) {
            Some(report) if report.tour().is_some() => Fit::Whole,
            Some(report) if report.fault_count() == 0 => Fit::Legal,
            _ if is_unbroken && 5 * legal >= 3 * moves => Fit::Close(100 * legal / moves.max(1)),
            _ if 2 * legal < moves => Fit::Poor,
            _ => Fit::Fair,
        }
    }
}

/// A reading, with what came of it.
pub(super) struct Candidate {
    pub(super) reading: Reading,
    pub(super) result: Result<Attempt, ReadError>,
}

impl Candidate {
    /// The attempt, with a note of what was assumed.
    pub(super) fn into_attempt(self, is_likeliest: bool) -> Result<Attempt, ReadError> {
        let mut attempt = self.result?;
        let assumption = self.reading.assumption();
        if let Some((text, remedy)) =
            assumption.filter(|_| !is_likeliest || !self.reading.is_literal())
        {
            attempt.notes.add(format!("it is assumed that {text}"), remedy);
        }
        Ok(attempt)
    }
}

/// The attempt to report on, with a note for each doubt.
pub(super) fn choose(
    likeliest: Candidate,
    others: impl Iterator<Item = Candidate>,
) -> Result<Attempt, ReadError> {
    let fit = likeliest.result.as_ref().map_or(Fit::Poor, Fit::of);
    if fit == Fit::Whole {
        return likeliest.into_attempt(true);
    }
    // One move proves nothing: some reading of any few numbers has it.
    let judged = |other: Candidate| {
        let attempt = other.result.as_ref().ok().filter(|attempt| attempt.visits.len() > 2)?;
        Some((Fit::of(attempt), other))
    };
    let least = if fit == Fit::Poor { Fit::Close(0) } else { Fit::Whole };
    let mut rivals: Vec<_> = others.filter_map(judged).filter(|(fit, _)| *fit >= least).collect();
    rivals.sort_by_key(|&(fit, _)| std::cmp::Reverse(fit));
    let mut rivals = rivals.into_iter().peekable();
    let (fit, mut attempt) = match rivals.next_if(|_| fit != Fit::Legal) {
        Some((fit, best)) => (fit, best.into_attempt(false)?),
        None => (fit, likeliest.into_attempt(true)?),
    };
    let differs = |other: &Attempt| other.board != attempt.board || other.visits != attempt.visits;
    let rival = rivals.find(|(other_fit, other)| {
        *other_fit >= fit.max(Fit::Legal) && other.result.as_ref().is_ok_and(differs)
    });
    if let Some((other_fit, other)) = rival
        && let Some((text, remedy)) = other.reading.assumption()
    {
        let also = if other_fit == fit { "also " } else { "" };
        let what = if other_fit == Fit::Whole { "a whole tour" } else { "legal" };
        attempt.notes.add(format!("it is {also}{what} if {text}"), remedy);
    }
    Ok(attempt)
}

/// For clues, which have no moves to judge by: the first reading that is a grid at all.
pub(super) fn first_readable(
    likeliest: Candidate,
    mut others: impl Iterator<Item = Candidate>,
) -> Result<Attempt, ReadError> {
    match likeliest.result.is_err().then(|| others.find(|other| other.result.is_ok())).flatten() {
        Some(other) => other.into_attempt(false),
        None => likeliest.into_attempt(true),
    }
}

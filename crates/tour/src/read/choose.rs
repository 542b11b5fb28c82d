//! Lets the rules of the tour choose among the readings of a draft.
//!
//! `1,1 2,3 3,1` over `1,2 2,4 3,2` is a grid with no legal move in it, or six squares with a
//! legal move between each two; so it is pairs, and a note says so. The likeliest reading stands
//! if it has no fault, so an unfinished attempt never turns into a whole tour.

use knights_board::text::Remedy;

use super::gather::Body;
use super::grid::Known;
use super::reading::Reading;
use super::source::Source;
use super::{Form, Goal, Read, ReadError};
use crate::{Attempt, verify};

/// Past this many cells only the likeliest reading is tried, since each takes a copy.
const MAX_DOUBTED_CELLS: usize = 1 << 20;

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

/// The attempt to report on, with a note for each doubt.
pub(super) fn choose(
    source: &Source<'_>,
    body: Body,
    known: &Known<'_>,
    form: Option<Form>,
) -> Read<Attempt> {
    let all = Reading::all(&body, source, known);
    let mut readings = all.iter().filter(|reading| form.is_none_or(|form| form == reading.form));
    let misfit = || {
        let problem = "this cannot be read in the form that was asked for";
        match form == Some(Form::Numbers) && known.board.is_none() {
            true => ReadError::whole(format!("{problem}; number every square"))
                .with_remedy(Remedy::GiveBoard),
            false => ReadError::whole(problem),
        }
    };
    if all.len() == 1 || body.cell_count() > MAX_DOUBTED_CELLS {
        return readings
            .next()
            .and_then(|it| it.apply(body, source, known, true))
            .ok_or_else(misfit)?;
    }
    let untouched = source.clone();
    let likeliest =
        readings.find_map(|it| it.apply(body.clone(), source, known, true)).ok_or_else(misfit)?;
    let mut others = readings.filter_map(|it| {
        Some((it, it.apply(body.clone(), &untouched.clone(), known, false)?.ok()?))
    });
    // Clues have no moves to judge by.
    if known.goal == Goal::Clues {
        return likeliest.or_else(|error| others.next().map(|(_, other)| other).ok_or(error));
    }
    let fit = likeliest.as_ref().map_or(Fit::Poor, Fit::of);
    if fit == Fit::Whole {
        return likeliest;
    }
    let least = if fit == Fit::Poor { Fit::Close(0) } else { Fit::Whole };
    // One move proves nothing: some reading of any few numbers has it.
    let rivals = others.filter(|(_, other)| other.visits.len() > 2).map(|it| (Fit::of(&it.1), it));
    let mut rivals: Vec<_> = rivals.filter(|(fit, _)| *fit >= least).collect();
    rivals.sort_by_key(|&(fit, _)| std::cmp::Reverse(fit));
    let mut rivals = rivals.into_iter().peekable();
    let (fit, mut attempt) = match rivals.next_if(|_| fit != Fit::Legal) {
        Some((fit, (_, best))) => (fit, best),
        None => (fit, likeliest?),
    };
    let differs = |other: &Attempt| other.board != attempt.board || other.visits != attempt.visits;
    let rival =
        rivals.find(|(other_fit, (_, other))| *other_fit >= fit.max(Fit::Legal) && differs(other));
    if let Some((other_fit, (Reading { assumption: Some(text), remedy, .. }, _))) = rival {
        let also = if other_fit == fit { "also " } else { "" };
        let what = if other_fit == Fit::Whole { "a whole tour" } else { "legal" };
        attempt.notes.add(format!("it is {also}{what} if {text}"), *remedy);
    }
    Ok(attempt)
}

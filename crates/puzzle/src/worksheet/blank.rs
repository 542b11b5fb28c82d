//! A worksheet of empty boards.

use knights_board::words::plural;
use knights_board::{Square, Stopped, Watcher};
use knights_tour::{Question, Request, Verdict};
use rayon::prelude::*;

use super::longest::longest_path;
use super::sheet::{Activity, Exercise, Hopeless, NoTour, Worksheet};
use super::variety::different_tours;
use crate::clues::{MakeError, Puzzle};

/// The search steps shared among the squares, to ask of each whether a tour starts there.
const STARTS_EFFORT: u64 = 5_000_000;

impl Worksheet {
    /// `count` boards, or at least one, empty but for the ends that the question fixes. Where there
    /// is no tour, the answer is a longest path.
    pub fn blank_boards(
        question: &Question,
        count: usize,
        seed: u64,
        watcher: &dyn Watcher,
    ) -> Result<Worksheet, MakeError> {
        let count = count.max(1);
        let squares = question.board().square_count();
        let mut notes = Vec::new();
        let (answers, activity) = match different_tours(question, count, seed, watcher) {
            Ok(tours) => {
                let hopeless = hopeless_starts(question, watcher)?;
                notes.extend(hopeless.iter().map(|Hopeless { squares: bad, .. }| {
                    let bad = bad.len();
                    format!("no tour starts on {bad} of the {squares} squares; the key shows which")
                }));
                (tours, Activity::Blank(hopeless))
            }
            Err(MakeError::NoTour(reason)) => {
                let Some((path, is_proven_longest)) = longest_path(question, watcher)? else {
                    return Err(MakeError::NoTour(reason));
                };
                let longest = path.squares().len();
                notes.push(format!(
                    "there is no such tour, as the key explains; it shows a path of {}",
                    plural(longest, "square")
                ));
                (vec![path], Activity::NoTour(NoTour { reason, longest, is_proven_longest }))
            }
            Err(other) => return Err(other),
        };
        let mut puzzle = Puzzle::blank(question.board(), question.piece(), question.is_closed())?;
        // Without a tour, the last square's number is for the pupil to find.
        let last = question.last().filter(|_| matches!(activity, Activity::Blank(_)));
        for (step, square) in [(0, question.first()), (squares - 1, last)] {
            // On a board of one square the second is the first again.
            square.map(|square| puzzle.add_clue(step, square));
        }
        let task = match question.last() {
            Some(to) if last.is_none() => format!("Finish on {}.", question.board().name(to)),
            _ => String::new(),
        };
        let exercise = |(number, answer): (usize, &_)| Exercise {
            task: task.clone(),
            ..Exercise::new(format!("Board {number}"), puzzle.clone(), Clone::clone(answer))
        };
        let exercises = (1..=count).zip(answers.iter().cycle()).map(exercise).collect();
        Ok(Worksheet { exercises, activity, seed, notes })
    }
}

/// A closed tour may start anywhere, so only a free start of an open one can be hopeless.
fn hopeless_starts(
    question: &Question,
    watcher: &dyn Watcher,
) -> Result<Option<Hopeless>, Stopped> {
    if question.is_closed() || question.first().is_some() {
        return Ok(None);
    }
    let starts: Vec<Square> =
        question.board().squares().filter(|&at| question.last() != Some(at)).collect();
    let effort = STARTS_EFFORT / question.board().square_count() as u64;
    let refute = |&start: &Square| match Request::from_question(question.clone())
        .from(start)
        .effort(effort)
        .exists(watcher)
    {
        Verdict::Impossible { reason } => Some((start, reason)),
        _ => None,
    };
    let (squares, reasons): (Vec<_>, Vec<_>) = starts.par_iter().filter_map(refute).unzip();
    watcher.check()?;
    Ok(reasons.into_iter().next().map(|reason| Hopeless { squares, reason }))
}

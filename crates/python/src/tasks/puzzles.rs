//! Clue puzzles and knight swaps.

use knights_board::Watcher;
use knights_census::default_memory;
use knights_puzzle::clues::{Difficulty, Made, MakeError, Puzzle, Recipe};
use knights_puzzle::print::Style;
use knights_puzzle::swap::{Arrangement, Metric, Swap};
use knights_report::front::Spelling;
use knights_report::puzzles::{MadePuzzle, Settled, SolvedPuzzle, SwapReport};
use knights_tour::Tour;

use super::showing::{format, given_tour};
use crate::advice::{InKeywords, LIMIT_NAMES};
use crate::fault::{Fault, Outcome};
use crate::job::Running;
use crate::keywords::{Keywords, about};
use crate::question::{of_board, packed, piece, question, reader, says_closed, wrap};
use crate::value::Value;

/// The most solutions that are counted unless asked otherwise.
const SOLUTION_LIMIT: u32 = 1000;

/// It has no result if the board has no such tour.
pub(super) fn puzzle(keywords: &Keywords, work: &Running) -> Outcome {
    let levels = [Difficulty::Easy, Difficulty::Medium, Difficulty::Hard].map(|it| (it.name(), it));
    let difficulty = keywords.choice("difficulty", &levels)?.unwrap_or(Difficulty::Easy);
    let seed = keywords.need("seed")?;
    let made = if keywords.cells.is_empty() {
        let question = question(keywords, work)?;
        if !question.conditions.are_plain() {
            return Err(Fault::invalid("a puzzle's end is one square"));
        }
        Recipe { question, difficulty }.make(seed, work)
    } else {
        let tour = given_tour(keywords, work)?;
        if tour.is_closed() && !tour.board().could_close(tour.piece(), tour.squares()) {
            return Err(about(
                "closed",
                "this tour cannot go on from its last square to its first",
            ));
        }
        if let Some(clues) = keywords.get::<Vec<usize>>("clues")? {
            return chosen(&tour, &clues, work);
        }
        Made::from_tour(tour, difficulty, seed, work)
    };
    match made {
        Ok(made) => {
            let report = MadePuzzle::seeded(&made, difficulty, seed);
            work.answer(
                described(&report, &made.solution).with("seed", seed).with("solutions", 1u32),
            )
        }
        Err(MakeError::NoTour(_)) => Ok(()),
        Err(MakeError::TooLarge(error)) => Err(error.into()),
        Err(MakeError::Stopped(stopped)) => Err(stopped.into()),
        Err(error @ MakeError::TourUnknown(_)) => {
            Err(Fault::unknown(if work.should_stop() { "time" } else { "method" }, error))
        }
    }
}

fn chosen(tour: &Tour, clues: &[usize], work: &Running) -> Outcome {
    let last = tour.squares().len();
    if let Some(step) = clues.iter().find(|step| !(1..=last).contains(step)) {
        return Err(about("clues", format!("{step} is not a step from 1 to {last}")));
    }
    let puzzle = Puzzle::from_tour(tour, |step| clues.contains(&(step + 1)))?;
    let found = puzzle.solve(SOLUTION_LIMIT.into(), work);
    let report = MadePuzzle::chosen(&puzzle, tour, &found, LIMIT_NAMES);
    if report.verdict == Settled::Unknown {
        return Err(knights_board::Stopped.into());
    }
    work.answer(described(&report, tour).with("solutions", found.count))
}

fn described(report: &MadePuzzle, solution: &Tour) -> Value {
    Value::shown(report)
        .with("place", of_board(solution.board(), solution.piece()))
        .with("tour", packed(solution.squares(), solution.is_closed()))
}

pub(super) fn solve(keywords: &Keywords, work: &Running) -> Outcome {
    let grid = reader(keywords, work)?.clues(&keywords.need::<String>("clues")?)?;
    let closed = says_closed(keywords)?.or(grid.says_closed());
    let limit = keywords.positive("limit")?.unwrap_or(SOLUTION_LIMIT).into();
    let mut puzzle = Puzzle::blank(grid.board(), grid.piece(), closed == Some(true))?
        .numbered_from(grid.first_number() as usize);
    let mut visits = grid.visits().iter();
    let found = match visits.try_for_each(|at| puzzle.add_clue(at.step as usize, at.square)) {
        Ok(()) => puzzle.solve(limit, work),
        Err(contradiction) => contradiction.into(),
    };
    let example = found.examples.first();
    let mut report =
        SolvedPuzzle::new(&puzzle, &found, limit, &InKeywords.notes(&grid), LIMIT_NAMES);
    if keywords.flag("hint")? {
        let hint = example.map(|solution| puzzle.hint(solution, work));
        report = report.with_hint(&puzzle, hint, LIMIT_NAMES);
    }
    if report.verdict == Settled::Unknown || found.stopped {
        return Err(Fault::from(knights_board::Stopped).with("at_least", found.count));
    }
    let result = Value::shown(&report)
        .with("solutions", found.count)
        .with("place", of_board(puzzle.board(), puzzle.piece()))
        .with("tour", example.map(|tour| packed(tour.squares(), tour.is_closed())));
    work.answer(result)
}

/// With a format, its result is the picture.
pub(super) fn swap(keywords: &Keywords, work: &Running) -> Outcome {
    let position = |name| -> Outcome<Arrangement> {
        let (position, notes) = Arrangement::read(&keywords.need::<String>(name)?)?;
        notes.iter().for_each(|note| work.warn(note));
        Ok(position.with_wrap(wrap(keywords)?.unwrap_or_default()))
    };
    let start = position("start")?;
    let goal = if keywords.has("goal") { position("goal")? } else { start.exchanged() };
    let swap = Swap::new(&start, &goal, &piece(keywords)?).map_err(Fault::invalid)?;
    let metrics = [("moves", Metric::Moves), ("plays", Metric::Plays)];
    let metric = keywords.choice("metric", &metrics)?.unwrap_or(Metric::Moves);
    let memory = keywords.bytes("memory")?.unwrap_or_else(default_memory);
    let result = swap.solve(metric, memory, work);
    let report = SwapReport::new(&swap, metric, &result, memory, LIMIT_NAMES);
    match &result {
        Err(halt) => {
            let fields = serde_json::to_value(&report).unwrap_or_default();
            let reason = fields["reason"].as_str().unwrap_or_default();
            let fault = match halt.out_of_memory {
                true => Fault::too_large("memory", reason).with("limit", memory),
                false => Fault::unknown("time", reason),
            };
            Err(fault.with("at_least", halt.at_least))
        }
        Ok(verdict) if keywords.has("format") => {
            let style = Style { title: keywords.get("title")?, ..Style::default() };
            let handout = swap.handout(metric, verdict, &style);
            let handout = handout.map_err(|error| Fault::too_large("size", error))?;
            let format = format(keywords)?;
            work.answer(Value::Bytes(handout.with_key(format).render(format)?))
        }
        Ok(_) if keywords.flag("explain")? => work.answer(Value::shown(&report.explained())),
        Ok(_) => work.answer(Value::shown(&report)),
    }
}

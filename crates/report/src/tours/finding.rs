//! Whether a tour exists, and the one that was found.

use std::fmt;

use knights_board::{Board, Square};
use knights_tour::{Choice, Question, Request, Tour, Unsettled, Verdict, Walk};
use serde::Serialize;

use super::Advice;
use crate::{BoardFields, Grid, List, describe_board};

/// The verdict on a request, without a tour.
#[derive(Serialize)]
pub struct Existence<'a> {
    #[serde(flatten)]
    fields: BoardFields,
    verdict: &'static str,
    reason: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    cause: Option<&'static str>,
    closed: bool,
    #[serde(skip)]
    request: &'a Request,
}

impl<'a> Existence<'a> {
    /// What came of a request.
    pub fn new<T>(
        request: &'a Request,
        result: &Result<Verdict<T>, Unsettled>,
        advice: &dyn Advice,
    ) -> Existence<'a> {
        let question = request.question();
        let (verdict, reason) = match result {
            Ok(verdict) => (verdict.name(), verdict.reason().to_owned()),
            Err(cause) => ("unknown", advice.explain(cause)),
        };
        Existence {
            fields: BoardFields::new(&question.board, &question.piece),
            verdict,
            reason,
            cause: result.as_ref().err().map(Unsettled::name),
            closed: question.is_closed(),
            request,
        }
    }

    /// The board, the piece and the tour in words, as the reader of tours takes them; then the verdict.
    fn write_verdict(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (request, question) = (self.request, self.request.question());
        let Question { board, piece, from, to, required, forbidden, .. } = question;
        let kind = if self.closed { "closed" } else { "open" };
        let magic = if request.is_magic() { " magic" } else { "" };
        write!(out, "{}; {piece}; {kind}{magic} tour", describe_board(board))?;
        let names = |squares: &[Square]| squares.iter().map(|&at| board.name(at)).collect();
        let demands: [(&str, Vec<String>); 6] = [
            ("with", request.turn().iter().map(|turn| format!("{turn} symmetry")).collect()),
            ("from", names(from.as_slice())),
            ("via", names(request.waypoints())),
            ("to", names(to.as_slice())),
            ("using", question.move_names(required)),
            ("avoiding", question.move_names(forbidden)),
        ];
        for (word, items) in demands.iter().filter(|(_, items)| !items.is_empty()) {
            write!(out, " {word} {}", items.join(", "))?;
        }
        let (initial, rest) = self.verdict.split_at(1);
        writeln!(out, "\n{}{rest}: {}.", initial.to_uppercase(), self.reason)
    }
}

impl fmt::Display for Existence<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        // No grid shows how a board with holes was read.
        let board = &self.request.question().board;
        if !board.holes().is_empty() {
            writeln!(out, "{}", board.drawing().join("\n"))?;
        }
        self.write_verdict(out)
    }
}

/// The verdict on a request, with its tour. It streams: a tour's text is many times its size.
#[derive(Serialize)]
pub struct Finding<'a> {
    #[serde(flatten)]
    existence: Existence<'a>,
    grid: Option<Grid<'a, Step>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    steps: Option<List<'a, NamedChoice>>,
    #[serde(skip)]
    tour: Option<&'a Tour>,
    #[serde(skip)]
    walk: Option<&'a Walk>,
    #[serde(skip)]
    as_moves: bool,
}

/// A step from 1, or 0 on a square that was not reached.
#[derive(Serialize)]
struct Step(u32);

impl fmt::Display for Step {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.0 == 0 { out.pad(".") } else { self.0.fmt(out) }
    }
}

fn numbered(tour: &Tour) -> Grid<'_, Step> {
    let steps = std::cell::LazyCell::new(|| tour.steps());
    let grid = Grid::new(tour.board(), move |square| Step(steps[square.index()]));
    grid.with_width(tour.squares().len().to_string().len())
}

impl<'a> Finding<'a> {
    /// What came of a request.
    pub fn new(
        request: &'a Request,
        result: &'a Result<Verdict, Unsettled>,
        advice: &dyn Advice,
    ) -> Finding<'a> {
        let tour = if let Ok(Verdict::Found { tour, .. }) = result { Some(tour) } else { None };
        let mut existence = Existence::new(request, result, advice);
        existence.closed |= tour.is_some_and(|tour| request.question().could_close(tour.squares()));
        let grid = tour.map(numbered);
        Finding { existence, grid, steps: None, tour, walk: None, as_moves: false }
    }

    /// With the walk that it came from, which the text shows even if it failed, and perhaps with
    /// the choice at each step.
    #[must_use]
    pub fn with_walk(self, walk: &'a Walk, explained: bool) -> Finding<'a> {
        let named = |choice| NamedChoice::new(walk.path().board(), choice);
        let steps = explained.then(|| List::new(move || walk.choices().map(named)));
        Finding { steps, walk: Some(walk), ..self }
    }

    /// With one line of squares for its text: `a1 b3 c1`.
    #[must_use]
    pub fn as_moves(self, as_moves: bool) -> Finding<'a> {
        Finding { as_moves, ..self }
    }
}

impl fmt::Display for Finding<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let board = &self.existence.request.question().board;
        if self.as_moves {
            for (step, &square) in self.tour.iter().flat_map(|tour| tour.squares()).enumerate() {
                write!(out, "{}{}", if step > 0 { " " } else { "" }, board.name(square))?;
            }
            return writeln!(out);
        }
        let Some(path) = self.tour.or(self.walk.map(Walk::path)) else {
            return self.existence.fmt(out);
        };
        self.existence.write_verdict(out)?;
        numbered(path).fmt(out)?;
        let Some((walk, choices)) = self.walk.zip(self.steps.as_ref()) else { return Ok(()) };
        let ties = if walk.has_random_ties() { "a random one" } else { "the first listed" };
        writeln!(out, "\nEach candidate's exits, its unvisited neighbours, are in brackets.")?;
        writeln!(out, "The one with the fewest is taken; of several, {ties}.")?;
        for (step, choice) in (1..).zip(choices.iter()) {
            let end = if step == board.square_count() { "the tour is complete" } else { "stuck" };
            let decision = choice.decision().unwrap_or_else(|| end.to_owned());
            writeln!(out, "Step {step} on {}: {decision}", choice.square)?;
        }
        Ok(())
    }
}

#[derive(Serialize)]
struct NamedChoice {
    square: String,
    candidates: Vec<Candidate>,
    chosen: Option<String>,
}

#[derive(Serialize)]
struct Candidate {
    square: String,
    exits: usize,
}

impl NamedChoice {
    fn new(board: &Board, choice: Choice) -> NamedChoice {
        let candidate = |(square, exits)| Candidate { square: board.name(square), exits };
        NamedChoice {
            square: board.name(choice.square),
            candidates: choice.candidates.into_iter().map(candidate).collect(),
            chosen: choice.chosen.map(|square| board.name(square)),
        }
    }

    /// `b3 (5), c2 (5); take b3 on a tie`
    fn decision(&self) -> Option<String> {
        let fewest = self.candidates.iter().map(|next| next.exits).min()?;
        let tied = self.candidates.iter().filter(|next| next.exits == fewest).count();
        let tie = if tied > 1 { " on a tie" } else { "" };
        let with_exits = |next: &Candidate| format!("{} ({})", next.square, next.exits);
        let listed: Vec<_> = self.candidates.iter().map(with_exits).collect();
        Some(format!("{}; take {}{tie}", listed.join(", "), self.chosen.as_ref()?))
    }
}

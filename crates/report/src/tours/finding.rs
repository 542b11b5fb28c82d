//! Whether a tour exists, and the one that was found.

use std::fmt;

use knights_board::{Board, printable};
use knights_tour::{Choice, Kind, Question, Request, Tour, Verdict, Walk};
use serde::Serialize;

use crate::front::Spelling;
use crate::parts::place::PlaceFields;
use crate::{Grid, List, describe_board};

/// The verdict on a request, without a tour.
#[derive(Serialize)]
pub struct Existence<'a> {
    #[serde(flatten)]
    fields: PlaceFields,
    verdict: &'static str,
    reason: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    cause: Option<&'static str>,
    closed: bool,
    #[serde(skip)]
    question: &'a Question,
}

impl<'a> Existence<'a> {
    /// What came of a request.
    pub fn new<T>(
        request: &'a Request,
        verdict: &Verdict<T>,
        spelling: &dyn Spelling,
    ) -> Existence<'a> {
        let question = request.question();
        let cause = if let Verdict::Unknown { cause } = verdict { Some(cause) } else { None };
        Existence {
            fields: PlaceFields::new(&question.place),
            verdict: verdict.name(),
            reason: cause.map_or_else(|| verdict.reason(), |cause| spelling.explain(cause)),
            cause: cause.map(|cause| cause.name()),
            closed: question.is_closed(),
            question,
        }
    }

    /// The place and the tour in words, as the readers of tours take them; then the verdict.
    fn write_verdict(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (question, mut named) = (self.question, self.question.named());
        let (place, conditions) = match &self.fields {
            PlaceFields::Graph(graph) => (graph.to_string(), named.phrase(", ", " and ")),
            PlaceFields::Board(_) => {
                let board = describe_board(question.board());
                (format!("{board}; {}", question.piece()), named.phrase(" ", ", "))
            }
        };
        named.kind = if self.closed { Kind::Closed } else { named.kind };
        writeln!(out, "{place}; {} tour{conditions}", named.adjective())?;
        let (initial, rest) = self.verdict.split_at(1);
        writeln!(out, "{}{rest}: {}.", initial.to_uppercase(), printable(&self.reason))
    }
}

impl fmt::Display for Existence<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(code) = self.fields.code() {
            return writeln!(out, "{code} {}", self.verdict);
        }
        // No grid shows how a board with holes was read.
        if let Some((board, _)) = self.question.place.as_board()
            && board.hole_count() > 0
        {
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
    #[serde(flatten)]
    shown: Shown<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    steps: Option<List<'a, NamedChoice>>,
    #[serde(skip)]
    tour: Option<&'a Tour>,
    #[serde(skip)]
    walk: Option<&'a Walk>,
    #[serde(skip)]
    as_moves: bool,
}

/// The tour in JSON, or `null` if there is none.
#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
enum Shown<'a> {
    Grid(Option<Grid<'a, Step>>),
    Moves(Option<Vec<String>>),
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
    pub fn new(request: &'a Request, verdict: &'a Verdict, spelling: &dyn Spelling) -> Finding<'a> {
        let tour = if let Verdict::Found { tour, .. } = verdict { Some(tour) } else { None };
        let (question, mut existence) =
            (request.question(), Existence::new(request, verdict, spelling));
        existence.closed |= tour.is_some_and(|tour| question.closing_test()(tour.squares()));
        let names =
            |tour: &Tour| tour.squares().iter().map(|&at| question.place.name(at)).collect();
        let shown = match question.place.as_board() {
            Some(_) => Shown::Grid(tour.map(numbered)),
            None => Shown::Moves(tour.map(names)),
        };
        Finding { existence, shown, steps: None, tour, walk: None, as_moves: false }
    }

    fn write_moves(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let place = &self.existence.question.place;
        for (step, &square) in self.tour.iter().flat_map(|tour| tour.squares()).enumerate() {
            write!(out, "{}{}", if step > 0 { " " } else { "" }, printable(&place.name(square)))?;
        }
        writeln!(out)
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
        if self.as_moves {
            return self.write_moves(out);
        }
        let Some(path) = self.tour.or(self.walk.map(Walk::path)) else {
            return self.existence.fmt(out);
        };
        match self.existence.fields.code() {
            Some(code) => write!(out, "{code} {} ", self.existence.verdict)?,
            None => self.existence.write_verdict(out)?,
        }
        let Some((board, _)) = path.place().as_board() else { return self.write_moves(out) };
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

//! Reads tours and clue grids as people and programs write them.
//!
//! Text becomes tokens, tokens become lines of known kinds, lines are gathered into one draft for
//! each tour, and each draft has one or more readings. Only the last step, which chooses the reading
//! that becomes the [`Attempt`], looks at the moves.

mod choose;
mod gather;
mod grid;
mod heading;
mod json;
mod line;
mod moves;
mod reading;
mod remarks;
mod source;
mod token;

pub use knights_board::text::ReadError;
use knights_board::text::Remedy;
use knights_board::{Board, Piece, Wrap};

use choose::{Candidate, Fit};
use gather::{Body, Draft, Gatherer};
use grid::Known;
use heading::Setting;
pub use reading::Form;
use reading::Reading;
use source::Source;

use crate::Attempt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Goal {
    Tours,
    Clues,
}

/// Reads numbered grids, tables, bracketed lists, move lists and JSON.
///
/// What the reader is told overrides what a text says of itself.
///
/// ```
/// use knights_tour::{Reader, verify};
///
/// let attempts = Reader::new().tours("3  6 11  8\n12 9  2  5\n1  4  7 10")?;
/// let report = verify(&attempts[0]);
/// assert_eq!(report.tour().map(|tour| tour.squares().len()), Some(12));
/// # Ok::<(), knights_tour::ReadError>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Reader {
    board: Option<Board>,
    piece: Option<Piece>,
    wrap: Option<Wrap>,
    closed: Option<bool>,
    form: Option<Form>,
}

impl Reader {
    /// The longest text, in bytes.
    pub const MAX_BYTES: usize = 128 << 20;
    /// The most cells in one text, over all its tours, labels included.
    pub const MAX_CELLS: usize = 1 << 24;
    /// The most tours in one text.
    pub const MAX_TOURS: usize = 250_000;

    /// A reader that takes the board from the text, and assumes a knight unless the text names a piece.
    pub fn new() -> Reader {
        Reader::default()
    }

    /// With tours on this board. If it has no holes, a grid may still mark some with `#`.
    #[must_use]
    pub fn with_board(self, board: Board) -> Reader {
        let wrap = Some(board.wrap()).filter(|&wrap| wrap != Wrap::None).or(self.wrap);
        Reader { board: Some(board), wrap, ..self }
    }

    /// With tours by this piece.
    #[must_use]
    pub fn with_piece(self, piece: Piece) -> Reader {
        Reader { piece: Some(piece), ..self }
    }

    /// With these edges touching.
    #[must_use]
    pub fn with_wrap(self, wrap: Wrap) -> Reader {
        Reader { wrap: Some(wrap), ..self }
    }

    /// With tours that are meant to be closed, or need not be.
    #[must_use]
    pub fn with_closed(self, closed: bool) -> Reader {
        Reader { closed: Some(closed), ..self }
    }

    /// With tours in this form, where the text could be read in several.
    #[must_use]
    pub fn with_form(self, form: Form) -> Reader {
        Reader { form: Some(form), ..self }
    }

    /// Every tour in a text: at least one.
    pub fn tours(&self, text: &str) -> Result<Vec<Attempt>, ReadError> {
        let source = Source::new(text)?;
        let mut drafts = drafts(&source, Goal::Tours)?;
        let is_unused = |draft: &Draft| matches!(&draft.body, Body::Grid(grid) if grid.is_unused());
        // Programs print the empty board before their tour.
        if drafts.len() > 1 && is_unused(&drafts[0]) {
            drafts.remove(0);
        }
        if drafts.is_empty() {
            return Err(ReadError::whole(
                "no tour found; write a numbered grid, a row to a line, or squares such as a1 c2 a3",
            ));
        }
        if let Some(tour) = self.as_one_tour(&source, &drafts) {
            return Ok(vec![tour]);
        }
        drafts.into_iter().map(|draft| self.attempt(&source, draft, Goal::Tours)).collect()
    }

    /// Move lists under several names, such as `Part 1` and `Part 2`, that are one whole tour.
    fn as_one_tour(&self, source: &Source<'_>, drafts: &[Draft]) -> Option<Attempt> {
        let [first @ Draft { body: Body::Moves(list), .. }, _, ..] = drafts else { return None };
        let mut joined = first.name.as_ref().map(|_| list.clone())?;
        for draft in &drafts[1..] {
            let Body::Moves(next) = &draft.body else { return None };
            joined.append(next);
        }
        let draft = Draft { body: Body::Moves(joined), setting: first.setting.clone(), name: None };
        let mut tour = self.attempt(&source.on_trial(), draft, Goal::Tours).ok()?;
        tour.notes.add("the lists are read as the parts of one tour", None);
        (Fit::of(&tour) == Fit::Whole).then_some(tour)
    }

    /// The first grid in a text, which may have any number of blanks.
    pub fn clues(&self, text: &str) -> Result<Attempt, ReadError> {
        let source = Source::new(text)?;
        let mut drafts = drafts(&source, Goal::Clues)?.into_iter();
        let draft = drafts.find(|draft| matches!(draft.body, Body::Grid(_))).ok_or_else(|| {
            ReadError::whole("no grid found; write a row to a line, with . for each blank")
        })?;
        self.attempt(&source, draft, Goal::Clues)
    }

    fn attempt(&self, source: &Source<'_>, draft: Draft, goal: Goal) -> Result<Attempt, ReadError> {
        let Draft { mut body, setting, name } = draft;
        // A size alone does not overrule the holes that the text gives for that size.
        let board = match (&self.board, setting.board.as_deref()) {
            (Some(given), Some(own)) if given.holes().is_empty() => {
                Some(if given.to_string() == own.to_string() { own } else { given })
            }
            (given, own) => given.as_ref().or(own),
        };
        let mut was_start_added = false;
        match (&mut body, setting.start) {
            (Body::Grid(grid), _) => grid.drop_words(source)?,
            (Body::Moves(list), Some(start)) => was_start_added = list.start_on(start, board),
            _ => {}
        }
        let piece = self.piece.as_ref().or(setting.piece.as_deref());
        let piece = piece.cloned().unwrap_or_else(Piece::knight);
        let known =
            Known { board, piece, goal, is_whole: setting.is_whole, blanks_are_holes: false };
        let mut attempt = self.choose(source, body, &known, self.wrap.or(setting.wrap))?;
        if was_start_added {
            attempt.notes.add("the starting square, given above the moves, is step 1", None);
        }
        attempt.title = name;
        attempt.says_closed = self.closed.or(attempt.says_closed).or(setting.closed);
        Ok(attempt)
    }

    fn choose(
        &self,
        source: &Source<'_>,
        body: Body,
        known: &Known<'_>,
        wrap: Option<Wrap>,
    ) -> Result<Attempt, ReadError> {
        let mut readings = Reading::all(&body, known);
        readings.retain(|reading| self.form.is_none_or(|form| form == reading.form()));
        let candidate = |reading: Reading, body, source: &Source<'_>, is_likeliest| {
            let result = reading.apply(body, source, known, is_likeliest)?.map(|attempt| Attempt {
                board: attempt.board.with_wrap(wrap.unwrap_or_default()),
                ..attempt
            });
            Some(Candidate { reading, result })
        };
        let misfit = || {
            let problem = "this cannot be read in the form that was asked for";
            match self.form {
                Some(Form::Numbers) if known.board.is_none() => {
                    ReadError::whole(format!("{problem}; number every square"))
                        .with_remedy(Remedy::GiveBoard)
                }
                _ => ReadError::whole(problem),
            }
        };
        if readings.len() == 1 || !Reading::may_doubt(&body) {
            let only = readings.into_iter().next().and_then(|r| candidate(r, body, source, true));
            return only.ok_or_else(misfit)?.into_attempt(true);
        }
        let untouched = source.on_trial();
        let mut readings = readings.into_iter();
        let likeliest = readings.find_map(|reading| candidate(reading, body.clone(), source, true));
        let others =
            readings.filter_map(|r| candidate(r, body.clone(), &untouched.on_trial(), false));
        match known.goal {
            Goal::Tours => choose::choose(likeliest.ok_or_else(misfit)?, others),
            Goal::Clues => choose::first_readable(likeliest.ok_or_else(misfit)?, others),
        }
    }
}

fn drafts(source: &Source<'_>, goal: Goal) -> Result<Vec<Draft>, ReadError> {
    if let Some(body) = json::body(source.text) {
        return json::drafts(source, body, goal);
    }
    if source.text.trim_start().starts_with("<svg") || source.text.starts_with("%PDF") {
        return Err(ReadError::whole("this is a picture; give the tour as text"));
    }
    let mut gatherer = Gatherer::new(source, Setting::default());
    line::scan(source, &mut |line| gatherer.take(line))?;
    gatherer.finish()
}

fn too_many_tours() -> ReadError {
    ReadError::whole(format!("past the limit of {} tours in one text", Reader::MAX_TOURS))
}

//! Reads tours and clue grids as people and programs write them.
//!
//! Text loses its frame and becomes tokens, tokens become lines of known kinds, lines are gathered into one draft for
//! each tour, and each draft has one or more readings. Only the last step, which chooses the reading
//! that becomes the [`Attempt`], looks at the moves.

mod choose;
mod gather;
mod grid;
mod heading;
mod json;
mod moves;
mod reading;
mod remarks;
mod scan;
mod source;
mod token;
mod vertices;

pub use knights_board::text::ReadError;
use knights_board::text::{Remedy, Unframed};
use knights_board::{Board, Piece, Wrap};

use choose::{Fit, choose};
use gather::{Body, Draft, Gatherer};
use grid::Known;
use heading::Setting;
pub use reading::Form;
use source::Source;

pub use self::vertices::read_paths;
use crate::Attempt;

type Read<T> = Result<T, ReadError>;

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
        self.read(text, Reader::all_tours)
    }

    /// The first grid in a text, which may have any number of blanks.
    pub fn clues(&self, text: &str) -> Result<Attempt, ReadError> {
        Ok(self.read(text, Reader::first_grid)?.remove(0))
    }

    /// Reads a text without the prefix that its rows share, unless the board needs that as cells.
    fn read(
        &self,
        text: &str,
        read: fn(&Reader, &Source<'_>) -> Read<Vec<Attempt>>,
    ) -> Read<Vec<Attempt>> {
        let source = Source::new(text)?;
        let Some(plain) = Unframed::of(text) else { return read(self, &source) };
        let could_be_cells = plain.prefix.chars().all(|symbol| "#*-".contains(symbol));
        match read(self, &Source::new(&plain.text)?) {
            Err(error) if could_be_cells => read(self, &source).map_err(|_| error),
            Ok(mut attempts) if could_be_cells && self.board.is_none() => {
                let note = plain.note() + "; to keep it, label the files";
                attempts[0].notes.add(note, Some(Remedy::GiveBoard));
                Ok(attempts)
            }
            attempts => attempts,
        }
    }

    fn all_tours(&self, source: &Source<'_>) -> Read<Vec<Attempt>> {
        let drafts = drafts(source, Goal::Tours)?;
        if drafts.is_empty() {
            return Err(ReadError::whole(
                "no tour found; write a numbered grid, a row to a line, or squares such as a1 c2 a3",
            ));
        }
        if let Some(tour) = self.as_one_tour(source, &drafts) {
            return Ok(vec![tour]);
        }
        drafts.into_iter().map(|draft| self.attempt(source, draft, Goal::Tours)).collect()
    }

    /// Move lists under several names, such as `Part 1` and `Part 2`, that are one whole tour.
    fn as_one_tour(&self, source: &Source<'_>, drafts: &[Draft]) -> Option<Attempt> {
        let [first @ Draft { body: Body::Moves(list), .. }, _, ..] = drafts else { return None };
        let mut joined = first.name.as_ref().map(|_| list.clone())?;
        for draft in &drafts[1..] {
            let Body::Moves(next) = &draft.body else { return None };
            joined.append(next)?;
        }
        let draft = Draft { body: Body::Moves(joined), setting: first.setting.clone(), name: None };
        let mut tour = self.attempt(&source.clone(), draft, Goal::Tours).ok()?;
        tour.notes.add("the lists are read as the parts of one tour", None);
        (Fit::of(&tour) == Fit::Whole).then_some(tour)
    }

    fn first_grid(&self, source: &Source<'_>) -> Read<Vec<Attempt>> {
        let mut drafts = drafts(source, Goal::Clues)?.into_iter();
        let draft = drafts.find(|draft| matches!(draft.body, Body::Grid(_))).ok_or_else(|| {
            ReadError::whole("no grid found; write a row to a line, with . for each blank")
        })?;
        Ok(vec![self.attempt(source, draft, Goal::Clues)?])
    }

    fn attempt(&self, source: &Source<'_>, draft: Draft, goal: Goal) -> Read<Attempt> {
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
        let wrap = self.wrap.or(setting.wrap).unwrap_or_default();
        let Setting { is_whole, is_column_first, .. } = setting;
        let known = Known { board, piece, wrap, goal, is_whole, is_column_first };
        let mut attempt = choose(source, body, &known, self.form)?;
        if was_start_added {
            attempt.notes.add("the starting square, given above the moves, is step 1", None);
        }
        attempt.title = name;
        attempt.says_closed = self.closed.or(attempt.says_closed).or(setting.closed);
        Ok(attempt)
    }
}

fn drafts(source: &Source<'_>, goal: Goal) -> Read<Vec<Draft>> {
    if let Some(body) = json::body(source.text) {
        return json::drafts(source, body, goal);
    }
    if source.text.trim_start().starts_with("<svg") || source.text.starts_with("%PDF") {
        return Err(ReadError::whole("this is a picture; give the tour as text"));
    }
    let mut gatherer = Gatherer::new(source);
    scan::scan(source, &mut |line| gatherer.take(line))?;
    gatherer.finish()
}

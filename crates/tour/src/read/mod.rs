//! Reads tours and clue grids as people and programs write them.
//!
//! Text becomes tokens, tokens become lines of known kinds, lines are gathered into one draft for
//! each tour, and each draft becomes an [`Attempt`]. Nothing here judges the moves.

mod gather;
mod grid;
mod heading;
mod json;
mod line;
mod moves;
mod source;
mod token;

pub use knights_board::text::ReadError;
use knights_board::{Board, Piece, Wrap};

use gather::{Body, Draft, Gatherer};
use grid::Known;
use heading::Setting;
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

    /// With tours on this board. If it has no holes, a grid may still mark some.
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

    /// Every tour in a text: at least one.
    pub fn tours(&self, text: &str) -> Result<Vec<Attempt>, ReadError> {
        let source = Source::new(text)?;
        let drafts = drafts(&source, Goal::Tours)?;
        if drafts.is_empty() {
            return Err(ReadError::whole(
                "no tour found; write a numbered grid, a row to a line, or squares such as a1 c2 a3",
            ));
        }
        drafts.into_iter().map(|draft| self.attempt(&source, draft, Goal::Tours)).collect()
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
        let Draft { body, setting } = draft;
        // A size alone does not overrule the holes that the text gives for that size.
        let board = match (&self.board, setting.board.as_deref()) {
            (Some(given), Some(own)) if given.holes().is_empty() => {
                Some(if given.to_string() == own.to_string() { own } else { given })
            }
            (given, own) => given.as_ref().or(own),
        };
        let piece = self.piece.as_ref().or(setting.piece.as_deref());
        let piece = piece.cloned().unwrap_or_else(Piece::knight);
        let pairs = match &body {
            Body::Grid(grid) if goal == Goal::Tours => grid.as_pairs(),
            _ => None,
        };
        let mut attempt = match pairs.map_or(body, Body::Moves) {
            Body::Grid(grid) => {
                let known = Known { board, piece, goal, is_whole: setting.is_whole };
                grid.into_attempt(source, known)?
            }
            Body::Moves(list) => {
                let paid_for = list.len();
                let attempt = list.into_attempt(source, board, piece)?;
                source.spend(attempt.board.cell_count().saturating_sub(paid_for))?;
                attempt
            }
        };
        attempt.board = attempt.board.with_wrap(self.wrap.or(setting.wrap).unwrap_or_default());
        attempt.says_closed = self.closed.or(attempt.says_closed).or(setting.closed);
        Ok(attempt)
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

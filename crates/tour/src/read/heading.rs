//! What a text says about its tours, besides their steps.

use std::rc::Rc;

use knights_board::text::forsyth_rows;
use knights_board::text::symbols::is_space;
use knights_board::{Board, Piece, Wrap, column_index};

use super::token::place::Place;

/// Shared parts are counted, because every tour of a long list carries a copy.
#[derive(Clone, Debug, Default)]
pub(super) struct Setting {
    /// A board here has all its holes, so a null is a blank.
    pub(super) board: Option<Rc<Board>>,
    pub(super) piece: Option<Rc<Piece>>,
    pub(super) wrap: Option<Wrap>,
    pub(super) closed: Option<bool>,
    /// The first square of the next tour, which its moves may leave out.
    pub(super) start: Option<Place>,
    /// A table of pairs is headed `col, row`.
    pub(super) is_column_first: bool,
    /// The tour is known to be whole, so a null is a hole.
    pub(super) is_whole: bool,
}

impl Setting {
    /// Takes in a title that `knights` prints: `3 rows, 4 columns, wrapped as a torus; camel; open`.
    pub(super) fn take_heading(&mut self, line: &str) {
        if let Some(position) = line.trim_start_matches(is_space).strip_prefix("[FEN \"") {
            self.start = knight_in(position);
            self.board = Board::rectangle(8, 8).ok().map(Rc::new);
        } else if let Some(start) = start_in(line) {
            self.start = Some(start);
        }
        let heads = line.split(|c: char| !c.is_alphabetic()).map(str::to_lowercase);
        let heads =
            heads.filter(|head| ["r", "row", "c", "col", "column"].contains(&head.as_str()));
        self.is_column_first = heads.map(|head| head.starts_with('c')).eq([true, false]);
        if !is_heading(line) {
            return;
        }
        let mut parts = line.split(';').map(str::trim);
        let board = parts.next().unwrap_or("");
        let piece = parts.clone().next().and_then(|part| part.split(['.', ':']).next());
        self.piece = piece.and_then(|name| name.parse().ok()).map(Rc::new);
        self.wrap = Some(board.rsplit(' ').next().and_then(wrap_named).unwrap_or_default());
        let mut words = parts.flat_map(|part| part.split(|c: char| !c.is_alphabetic()));
        self.closed = words.find(|&word| word == "closed" || word == "open").map(|w| w == "closed");
    }
}

pub(super) fn wrap_named(name: &str) -> Option<Wrap> {
    match name {
        "none" => Some(Wrap::None),
        "cylinder" => Some(Wrap::Cylinder),
        "torus" => Some(Wrap::Torus),
        _ => None,
    }
}

pub(super) fn is_heading(line: &str) -> bool {
    line.split_once(';')
        .is_some_and(|(board, _)| board.contains(" row") && board.contains(" column"))
}

/// A tag of a chess game, such as `[Event "Club night"]`.
pub(super) fn is_tag(line: &str) -> bool {
    let tag = line.strip_prefix('[').and_then(|tag| tag.split_once(" \""));
    tag.is_some_and(|(name, _)| !name.is_empty() && name.chars().all(char::is_alphabetic))
}

/// The square of the only knight in a position of Forsyth's notation.
fn knight_in(position: &str) -> Option<Place> {
    let cells = forsyth_rows(position.split([' ', '"']).next()?)?.concat();
    let at = cells.find(['N', 'n']).filter(|&at| cells.rfind(['N', 'n']) == Some(at))? as u32;
    (cells.len() == 64).then(|| Place::name(at % 8, 8 - at / 8, 1))
}

/// The square in `Start: f4`.
fn start_in(line: &str) -> Option<Place> {
    let (label, name) = line.split_once([':', '='])?;
    let (file, rank) = name.trim().split_at_checked(1)?;
    let place = Place::name(column_index(file)?, rank.parse().ok()?, 1);
    label.to_lowercase().contains("start").then_some(place)
}

/// The name that a line of prose gives to the tour below it. Sentences, the heads of columns and
/// the titles that `knights` prints give none.
pub(super) fn name_in(line: &str) -> Option<&str> {
    const COMMON: &str =
        "step steps move moves square squares row col column x y tour path route grid sep";
    let is_label = |label: &str| ["title", "name"].contains(&label.trim().to_lowercase().as_str());
    let line =
        line.split_once(':').filter(|(label, _)| is_label(label)).map_or(line, |(_, name)| name);
    let name = line.trim_matches(|c| is_space(c) || ",;:#*\"|".contains(c));
    let mut words = name.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty());
    let is_own =
        words.any(|word| COMMON.split(' ').all(|common| !word.eq_ignore_ascii_case(common)));
    let is_table =
        name.contains([';', '\t', '|']) || name.split(", ").any(|part| part.contains(','));
    let is_markup = name.starts_with(['[', '\\', '$']) || start_in(name).is_some();
    let is_sentence =
        name.chars().count() > 60 || (name.ends_with('.') && name.split(' ').count() > 3);
    (is_own && !is_table && !is_markup && !is_sentence).then_some(name)
}

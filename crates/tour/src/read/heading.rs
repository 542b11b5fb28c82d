//! What a text says about its tours, besides their steps.

use std::rc::Rc;

use knights_board::{Board, Piece, Wrap};

/// Shared parts are counted, because every tour of a long list carries a copy.
#[derive(Clone, Debug, Default)]
pub(super) struct Setting {
    /// A board here has all its holes, so a null is a blank.
    pub(super) board: Option<Rc<Board>>,
    pub(super) piece: Option<Rc<Piece>>,
    pub(super) wrap: Option<Wrap>,
    pub(super) closed: Option<bool>,
    /// The text holds exactly one tour.
    pub(super) is_one_tour: bool,
    /// The tour is known to be whole, so a null is a hole.
    pub(super) is_whole: bool,
}

impl Setting {
    /// Takes in a title that `knights` prints: `3 rows, 4 columns, wrapped as a torus; camel; open`.
    pub(super) fn take_heading(&mut self, line: &str) {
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

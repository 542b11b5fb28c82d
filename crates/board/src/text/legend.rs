use super::symbols::{is_bar, narrow};

/// What the symbols of a drawing mean.
#[derive(Clone, Debug)]
pub struct Legend {
    pub(super) holes: String,
    /// `None` if every symbol but a hole is an empty square.
    blanks: Option<&'static str>,
    pub(super) pieces: &'static str,
    pub(super) complaint: &'static str,
}

impl Legend {
    /// `.` is a square and `#` a hole; or, if `holes` names the holes, anything else is a square.
    pub fn board(holes: Option<&str>) -> Legend {
        Legend {
            holes: holes.unwrap_or("#").chars().map(narrow).collect(),
            blanks: holes.is_none().then_some("."),
            pieces: "",
            complaint: "is neither a square (.) nor a hole (#)",
        }
    }

    /// A board with `pieces` on it. The `complaint` follows any other symbol in its error.
    pub fn position(pieces: &'static str, complaint: &'static str) -> Legend {
        Legend { holes: "#".to_owned(), blanks: Some("._·"), pieces, complaint }
    }

    /// Whether any symbol may be a cell.
    pub(super) fn is_open(&self) -> bool {
        self.blanks.is_none()
    }

    pub(super) fn names(&self, symbol: char) -> bool {
        [&self.holes, self.pieces, self.blanks.unwrap_or("")].iter().any(|set| set.contains(symbol))
    }

    pub(super) fn allows(&self, symbol: char) -> bool {
        self.is_open() || self.names(symbol)
    }

    pub(super) fn is_delimiter(&self, symbol: char) -> bool {
        (matches!(symbol, ',' | ';' | '\t') || is_bar(symbol)) && !self.names(symbol)
    }

    /// Whether a symbol only stands between cells or around them.
    pub(super) fn is_filler(&self, symbol: char) -> bool {
        symbol == ' ' || self.is_delimiter(symbol) || (symbol == '"' && !self.names(symbol))
    }

    pub(super) fn is_blank(&self, symbol: char) -> bool {
        symbol != ' '
            && self.allows(symbol)
            && !self.holes.contains(symbol)
            && !self.pieces.contains(symbol)
    }
}

//! The many characters that editors, keyboards and tables use for one thing.

use unicode_properties::{GeneralCategory, UnicodeGeneralCategory};

/// A mark that takes no room: zero width, direction, soft hyphen, emoji style, DOS end of file.
#[inline]
pub fn is_unseen(symbol: char) -> bool {
    matches!(symbol, '\u{1a}' | '\u{fe0e}' | '\u{fe0f}')
        || (!symbol.is_ascii() && symbol.general_category() == GeneralCategory::Format)
}

/// White space, or an unseen mark.
#[inline]
pub fn is_space(symbol: char) -> bool {
    symbol.is_whitespace() || is_unseen(symbol)
}

/// A hyphen, dash or minus sign.
pub fn is_dash(symbol: char) -> bool {
    matches!(symbol, '-' | '\u{2010}'..='\u{2015}' | '−')
}

/// A table's vertical line.
#[inline]
pub fn is_bar(symbol: char) -> bool {
    matches!(symbol, '|' | '¦' | '│' | '┃' | '║' | '┆' | '┊' | '｜')
}

/// A pattern of dots, with which terminals draw lines.
pub fn is_braille(symbol: char) -> bool {
    ('\u{2800}'..='\u{28ff}').contains(&symbol)
}

/// The ASCII twin of a full-width character, as East Asian keyboards type them.
#[inline]
pub fn narrow(symbol: char) -> char {
    match symbol {
        '！'..='～' => char::from(b'!' + (u32::from(symbol) - u32::from('！')) as u8),
        _ => symbol,
    }
}

//! Styles, measures and breaks text.

use unicode_normalization::UnicodeNormalization;

use crate::font::{Font, UNITS_PER_EM};
use crate::{Colour, DrawError};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Align {
    Left,
    Centre,
    Right,
}

/// How a line of text is set.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TextStyle {
    pub(crate) size: f32,
    pub(crate) bold: bool,
    pub(crate) align: Align,
    pub(crate) colour: Colour,
}

impl TextStyle {
    /// Black text that starts at its anchor.
    pub const fn new(size: f32) -> TextStyle {
        TextStyle { size, bold: false, align: Align::Left, colour: Colour::BLACK }
    }

    /// In bold.
    #[must_use]
    pub const fn bold(self) -> TextStyle {
        TextStyle { bold: true, ..self }
    }

    /// Centred on its anchor.
    #[must_use]
    pub const fn centred(self) -> TextStyle {
        TextStyle { align: Align::Centre, ..self }
    }

    /// Ending at its anchor.
    #[must_use]
    pub const fn right_aligned(self) -> TextStyle {
        TextStyle { align: Align::Right, ..self }
    }

    /// In another colour.
    #[must_use]
    pub const fn coloured(self, colour: Colour) -> TextStyle {
        TextStyle { colour, ..self }
    }

    /// The height of its em.
    pub const fn size(self) -> f32 {
        self.size
    }

    pub(crate) fn font(self) -> &'static Font {
        Font::get(self.bold)
    }

    /// How far left of its anchor `text` starts.
    pub(crate) fn overhang(self, text: &str) -> f32 {
        match self.align {
            Align::Left => 0.0,
            Align::Centre => text_width(text, self) / 2.0,
            Align::Right => text_width(text, self),
        }
    }

    /// This style, made smaller if `text` would be wider than `width`.
    #[must_use]
    pub fn fitted(self, text: &str, width: f32) -> TextStyle {
        TextStyle { size: self.size * (width / text_width(text, self)).min(1.0), ..self }
    }
}

/// Text on one line, with each accent joined to its letter: the font has no loose accents.
pub(crate) fn printable(text: &str) -> String {
    let blank = |c: char| {
        c.is_control()
            || (c.is_whitespace() && c != '\u{a0}')
            || matches!(c, '\u{fffe}' | '\u{ffff}')
    };
    text.nfc().map(|c| if blank(c) { ' ' } else { c }).collect()
}

/// The width of a line of text. A character that the font lacks counts as a full em.
pub fn text_width(text: &str, style: TextStyle) -> f32 {
    let font = style.font();
    let advance = |c| font.glyph(c).map_or(UNITS_PER_EM, |glyph| font.advance(glyph));
    printable(text).chars().map(advance).sum::<f32>() * style.size / UNITS_PER_EM
}

/// Breaks text into lines no wider than `width`: at spaces, or within a word that fills a line.
pub fn wrap_text(text: &str, style: TextStyle, width: f32) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for paragraph in text.lines().map(printable) {
        let mut line = String::new();
        for word in paragraph.split(' ').filter(|word| !word.is_empty()) {
            if !line.is_empty() {
                if text_width(&format!("{line} {word}"), style) > width {
                    lines.push(std::mem::take(&mut line));
                } else {
                    line.push(' ');
                }
            }
            for letter in word.chars() {
                if !line.is_empty() && text_width(&format!("{line}{letter}"), style) > width {
                    lines.push(std::mem::take(&mut line));
                }
                line.push(letter);
            }
        }
        lines.push(line);
    }
    lines
}

/// Whether PDF and PNG can print this text, in either weight.
pub fn check_text(text: &str) -> Result<(), DrawError> {
    let text = printable(text);
    [false, true].into_iter().try_for_each(|bold| Font::get(bold).glyphs(&text).map(drop))
}

//! The two built-in fonts.

use std::collections::HashMap;
use std::sync::{LazyLock, OnceLock};

use skrifa::instance::{LocationRef, Size};
use skrifa::metrics::GlyphMetrics;
use skrifa::outline::OutlinePen;
use skrifa::{FontRef, MetadataProvider};
use zeno::{Command, PathBuilder};

use crate::DrawError;

pub(crate) const UNITS_PER_EM: f32 = 2048.0;
/// The height of capitals and digits, in ems.
pub(crate) const CAP_HEIGHT: f32 = 0.73;

pub(crate) struct Font {
    pub(crate) name: &'static str,
    pub(crate) file: &'static [u8],
    tables: FontRef<'static>,
    metrics: GlyphMetrics<'static>,
    glyphs: HashMap<char, u16>,
    outlines: Vec<OnceLock<Vec<Command>>>,
}

impl Font {
    pub(crate) fn get(bold: bool) -> &'static Font {
        // PDF marks a font that is a subset by six capitals and a plus, unlike for unlike subsets.
        static FONTS: LazyLock<[Font; 2]> = LazyLock::new(|| {
            [
                Font::new("KNTREG+DejaVuSans", include_bytes!("../fonts/DejaVuSans.ttf")),
                Font::new("KNTBLD+DejaVuSans-Bold", include_bytes!("../fonts/DejaVuSans-Bold.ttf")),
            ]
        });
        &FONTS[usize::from(bold)]
    }

    fn new(name: &'static str, file: &'static [u8]) -> Font {
        let tables = FontRef::new(file).expect("the built-in fonts are whole");
        let metrics = tables.glyph_metrics(Size::unscaled(), LocationRef::default());
        let glyphs = tables.charmap().mappings().filter_map(|(code, glyph)| {
            Some((char::from_u32(code)?, u16::try_from(glyph.to_u32()).ok()?))
        });
        let outlines = vec![OnceLock::new(); metrics.glyph_count() as usize];
        Font { name, file, glyphs: glyphs.collect(), outlines, tables, metrics }
    }

    pub(crate) fn glyph(&self, character: char) -> Option<u16> {
        self.glyphs.get(&character).copied()
    }

    pub(crate) fn glyphs(&self, text: &str) -> Result<Vec<u16>, DrawError> {
        let missing = |character| DrawError::MissingCharacter { character, text: text.to_owned() };
        text.chars().map(|c| self.glyph(c).ok_or_else(|| missing(c))).collect()
    }

    pub(crate) fn advance(&self, glyph: u16) -> f32 {
        self.metrics.advance_width(glyph.into()).unwrap_or_default()
    }

    /// The left, bottom, right and top of the box around all glyphs.
    pub(crate) fn bounds(&self) -> [f32; 4] {
        let metrics = self.tables.metrics(Size::unscaled(), LocationRef::default());
        let bounds = metrics.bounds.unwrap_or_default();
        [bounds.x_min, bounds.y_min, bounds.x_max, bounds.y_max]
    }

    /// A glyph's outline, in font units with y upwards.
    pub(crate) fn outline(&self, glyph: u16) -> &[Command] {
        self.outlines[usize::from(glyph)].get_or_init(|| {
            let mut pen = Pen(Vec::new());
            let outline = self.tables.outline_glyphs().get(glyph.into());
            let drawn = outline.map(|outline| outline.draw(Size::unscaled(), &mut pen));
            assert!(matches!(drawn, Some(Ok(_))), "the built-in fonts are whole");
            pen.0
        })
    }
}

struct Pen(Vec<Command>);

impl OutlinePen for Pen {
    fn move_to(&mut self, x: f32, y: f32) {
        self.0.move_to([x, y]);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.0.line_to([x, y]);
    }

    fn quad_to(&mut self, via_x: f32, via_y: f32, x: f32, y: f32) {
        self.0.quad_to([via_x, via_y], [x, y]);
    }

    fn curve_to(&mut self, x0: f32, y0: f32, x1: f32, y1: f32, x: f32, y: f32) {
        self.0.curve_to([x0, y0], [x1, y1], [x, y]);
    }

    fn close(&mut self) {
        self.0.close();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_character_but_a_space_has_an_outline() {
        for font in [Font::get(false), Font::get(true)] {
            assert!(font.glyphs.len() > 1000);
            for (&character, &glyph) in &font.glyphs {
                assert_eq!(
                    font.outline(glyph).is_empty(),
                    character.is_whitespace(),
                    "{character:?}"
                );
            }
        }
    }
}

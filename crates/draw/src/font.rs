//! The two built-in fonts. This reads only the parts of TrueType that those files use, and is never
//! given another file: a general font library would outweigh the rest of the crate.

use std::collections::HashMap;
use std::sync::LazyLock;

use zeno::{Command, Vector};

use crate::DrawError;

pub(crate) const UNITS_PER_EM: f32 = 2048.0;
/// The height of capitals and digits, in ems.
pub(crate) const CAP_HEIGHT: f32 = 0.73;

pub(crate) struct Font {
    pub(crate) name: &'static str,
    pub(crate) file: &'static [u8],
    glyphs: HashMap<char, u16>,
}

/// Big-endian numbers, one after another.
struct Cursor(&'static [u8]);

impl Cursor {
    fn at(bytes: &'static [u8], offset: usize) -> Cursor {
        Cursor(&bytes[offset..])
    }

    fn byte(&mut self) -> u8 {
        *self.0.split_off_first().expect("the built-in fonts are whole")
    }

    fn word(&mut self) -> u16 {
        u16::from_be_bytes([self.byte(), self.byte()])
    }

    fn signed(&mut self) -> f32 {
        self.word().cast_signed().into()
    }

    fn long(&mut self) -> usize {
        usize::from(self.word()) << 16 | usize::from(self.word())
    }
}

impl Font {
    pub(crate) fn get(bold: bool) -> &'static Font {
        static FONTS: LazyLock<[Font; 2]> = LazyLock::new(|| {
            [
                Font::new("DejaVuSans", include_bytes!("../fonts/DejaVuSans.ttf")),
                Font::new("DejaVuSans-Bold", include_bytes!("../fonts/DejaVuSans-Bold.ttf")),
            ]
        });
        &FONTS[usize::from(bold)]
    }

    /// Reads the character map, whose first subtable is in format 4.
    fn new(name: &'static str, file: &'static [u8]) -> Font {
        let mut font = Font { name, file, glyphs: HashMap::new() };
        let cmap = font.table(b"cmap");
        let map = &cmap[Cursor::at(cmap, 8).long()..];
        let word = |offset| Cursor::at(map, offset).word();
        let array = usize::from(word(6));
        for segment in (0..array).step_by(2) {
            let (last, first) = (word(14 + segment), word(16 + array + segment));
            let (delta, link) = (word(16 + 2 * array + segment), 16 + 3 * array + segment);
            for code in first..=last {
                let base = match usize::from(word(link)) {
                    0 => code,
                    offset => word(link + offset + 2 * usize::from(code - first)),
                };
                let glyph = base.wrapping_add(delta);
                if let Some(character) = char::from_u32(code.into()).filter(|_| glyph != 0) {
                    font.glyphs.insert(character, glyph);
                }
            }
        }
        font
    }

    fn table(&self, tag: &[u8; 4]) -> &'static [u8] {
        let entry = self.file[12..].chunks(16).find(|entry| entry.starts_with(tag));
        &self.file[Cursor::at(entry.expect("the built-in fonts have this table"), 8).long()..]
    }

    pub(crate) fn glyph(&self, character: char) -> Option<u16> {
        self.glyphs.get(&character).copied()
    }

    pub(crate) fn glyphs(&self, text: &str) -> Result<Vec<u16>, DrawError> {
        let missing = |character| DrawError::MissingCharacter { character, text: text.to_owned() };
        text.chars().map(|c| self.glyph(c).ok_or_else(|| missing(c))).collect()
    }

    pub(crate) fn advance(&self, glyph: u16) -> f32 {
        let listed = Cursor::at(self.table(b"hhea"), 34).word();
        Cursor::at(self.table(b"hmtx"), 4 * usize::from(glyph.min(listed - 1))).word().into()
    }

    /// The left, bottom, right and top of the box around all glyphs.
    pub(crate) fn bounds(&self) -> [f32; 4] {
        let mut head = Cursor::at(self.table(b"head"), 36);
        [(); 4].map(|()| head.signed())
    }

    /// Appends a glyph's outline, in font units with y upwards, moved by `shift`.
    pub(crate) fn outline(&self, glyph: u16, shift: Vector, path: &mut Vec<Command>) {
        let mut places = Cursor::at(self.table(b"loca"), 2 * usize::from(glyph));
        let [start, end] = [(); 2].map(|()| 2 * usize::from(places.word()));
        if start == end {
            return;
        }
        let contours = Cursor::at(self.table(b"glyf"), start).word().cast_signed();
        let mut data = Cursor::at(self.table(b"glyf"), start + 10);
        if contours >= 0 {
            let ends: Vec<usize> = (0..contours).map(|_| usize::from(data.word()) + 1).collect();
            let points = read_points(data, ends.last().copied().unwrap_or(0), shift);
            for (&from, &to) in [0].iter().chain(&ends).zip(&ends) {
                trace(&points[from..to], path);
            }
            return;
        }
        const WIDE_OFFSETS: u16 = 1;
        const MORE_PARTS: u16 = 0x20;
        loop {
            let (flags, part) = (data.word(), data.word());
            let [x, y] = [(); 2].map(|()| match flags & WIDE_OFFSETS {
                0 => data.byte().cast_signed().into(),
                _ => data.signed(),
            });
            self.outline(part, shift + Vector::new(x, y), path);
            if flags & MORE_PARTS == 0 {
                return;
            }
        }
    }
}

/// A simple glyph's points, each with whether it lies on the curve.
fn read_points(mut data: Cursor, count: usize, shift: Vector) -> Vec<(Vector, bool)> {
    const ON_CURVE: u8 = 1;
    const REPEATED: u8 = 8;
    let instructions = data.word().into();
    data = Cursor::at(data.0, instructions);
    let mut flags = Vec::with_capacity(count);
    while flags.len() < count {
        let flag = data.byte();
        let repeats = if flag & REPEATED == 0 { 0 } else { data.byte().into() };
        flags.extend(std::iter::repeat_n(flag, repeats + 1));
    }
    let mut axis = |mut along: f32, short: u8, same_or_positive: u8| -> Vec<f32> {
        let step = |flag: &u8| {
            along += match (flag & short != 0, flag & same_or_positive != 0) {
                (true, true) => data.byte().into(),
                (true, false) => -f32::from(data.byte()),
                (false, true) => 0.0,
                (false, false) => data.signed(),
            };
            along
        };
        flags.iter().map(step).collect()
    };
    let (xs, ys) = (axis(shift.x, 2, 0x10), axis(shift.y, 4, 0x20));
    (0..count).map(|at| (Vector::new(xs[at], ys[at]), flags[at] & ON_CURVE != 0)).collect()
}

/// Appends a contour. Between two control points lies an unwritten point of the curve.
fn trace(contour: &[(Vector, bool)], path: &mut Vec<Command>) {
    let after = |at: usize| match (contour[at], contour[(at + 1) % contour.len()]) {
        ((point, true), _) | (_, (point, true)) => point,
        ((this, _), (next, _)) => (this + next) * 0.5,
    };
    path.push(Command::MoveTo(after(contour.len() - 1)));
    path.extend(contour.iter().enumerate().map(|(at, &(point, on_curve))| {
        if on_curve { Command::LineTo(point) } else { Command::QuadTo(point, after(at)) }
    }));
    path.push(Command::Close);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_outline_fills_the_box_that_the_font_records_for_it() {
        for font in [Font::get(false), Font::get(true)] {
            assert!(font.glyphs.len() > 1000);
            for (&character, &glyph) in &font.glyphs {
                let mut path = Vec::new();
                font.outline(glyph, Vector::ZERO, &mut path);
                if path.is_empty() {
                    assert!(character.is_whitespace(), "{character:?}");
                    continue;
                }
                let start = Cursor::at(font.table(b"loca"), 2 * usize::from(glyph)).word();
                let mut header = Cursor::at(font.table(b"glyf"), 2 * usize::from(start) + 2);
                let drawn = zeno::bounds(&path, zeno::Fill::NonZero, None);
                for side in [drawn.min.x, drawn.min.y, drawn.max.x, drawn.max.y] {
                    assert!((side - header.signed()).abs() <= 2.0, "{character:?}");
                }
            }
        }
    }
}

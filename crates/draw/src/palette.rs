//! The colours of a diagram, and the marks at the ends of its path.

use crate::{Colour, Page, Point, Stroke};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Palette {
    pub(crate) light: Colour,
    pub(crate) dark: Colour,
    pub(crate) hole: Colour,
    pub(crate) rule: Colour,
    pub(crate) path: Colour,
    pub(crate) start: Colour,
    pub(crate) end: Colour,
    /// Whether it is meant for a photocopier: holes are hatched, and the numbers stand out from the path.
    pub(crate) is_for_print: bool,
}

impl Palette {
    pub(crate) const COLOUR: Palette = Palette {
        light: Colour(253, 250, 243),
        dark: Colour(232, 222, 202),
        hole: Colour::grey(70),
        rule: Colour(176, 166, 148),
        path: Colour(31, 78, 140),
        start: Colour(17, 115, 75),
        end: Colour(178, 44, 36),
        is_for_print: false,
    };
    pub(crate) const BLACK_AND_WHITE: Palette = Palette {
        light: Colour::WHITE,
        dark: Colour::grey(228),
        hole: Colour::grey(244),
        rule: Colour::grey(130),
        path: Colour::grey(178),
        start: Palette::SHADE,
        end: Palette::SHADE,
        is_for_print: true,
    };
    pub(crate) const SHADE: Colour = Colour::grey(200);
    pub(crate) const FAULT: Colour = Colour(214, 60, 0);
    pub(crate) const FAULTY_SQUARE: Colour = Colour(255, 190, 160);

    /// The start is round and the end square, so that they differ without colour too.
    pub(crate) fn mark_start(&self, page: &mut Page, at: Point, radius: f32) -> Colour {
        page.circle(at, radius * 1.2, Some(self.start), None);
        self.start
    }

    pub(crate) fn mark_end(&self, page: &mut Page, at: Point, radius: f32) -> Colour {
        let half = radius * 1.08;
        page.rectangle(at.moved(-half, -half), 2.0 * half, 2.0 * half, Some(self.end), None);
        self.end
    }

    pub(crate) fn closing_stroke(&self, width: f32) -> Stroke {
        Stroke::new(width, if self.is_for_print { self.path } else { self.end }).dashed(width * 2.6)
    }
}

//! Pages filled from the top down. Lengths are in points.

use knights_draw::{Page, Paper, Point, TextStyle, text_width, wrap_text};

const MARGIN: f32 = 48.0;
const FOOTER: f32 = 14.0;
const LEADING: f32 = 1.32;

/// Text broken into lines.
pub(super) struct Paragraph {
    lines: Vec<String>,
    size: f32,
    style: TextStyle,
}

impl Paragraph {
    pub(super) fn new(text: &str, size: f32, width: f32) -> Paragraph {
        Paragraph::styled(text, size, TextStyle::new(size), width)
    }

    pub(super) fn bold(text: &str, size: f32, width: f32) -> Paragraph {
        Paragraph::styled(text, size, TextStyle::new(size).bold(), width)
    }

    fn styled(text: &str, size: f32, style: TextStyle, width: f32) -> Paragraph {
        let lines = if text.is_empty() { Vec::new() } else { wrap_text(text, style, width) };
        Paragraph { lines, size, style }
    }

    pub(super) fn height(&self) -> f32 {
        self.lines.len() as f32 * self.size * LEADING
    }

    /// Draws it and gives the place just below.
    pub(super) fn draw(&self, page: &mut Page, mut at: Point) -> Point {
        for line in &self.lines {
            page.text(Point::new(at.x, at.y + self.size), line, self.style);
            at.y += self.size * LEADING;
        }
        at
    }
}

/// The width and height between the margins.
pub(super) fn printable(paper: Paper) -> (f32, f32) {
    let (width, height) = paper.size();
    (width - 2.0 * MARGIN, height - 2.0 * MARGIN - FOOTER)
}

pub(super) struct Flow {
    paper: Paper,
    /// Each page with the words of its footer.
    pages: Vec<(Page, String)>,
    footer: String,
    /// How much of the last page's height is taken.
    used: f32,
}

impl Flow {
    pub(super) fn new(paper: Paper) -> Flow {
        Flow { paper, pages: Vec::new(), footer: String::new(), used: f32::INFINITY }
    }

    pub(super) fn width(&self) -> f32 {
        printable(self.paper).0
    }

    /// Makes what follows begin on a new page, with this footer.
    pub(super) fn begin_part(&mut self, footer: String) {
        (self.footer, self.used) = (footer, f32::INFINITY);
    }

    /// Takes a band of this height, on a new page if need be, and gives its top left corner.
    pub(super) fn take(&mut self, height: f32) -> (&mut Page, Point) {
        if self.used + height > printable(self.paper).1 {
            let (width, height) = self.paper.size();
            self.pages.push((Page::new(width, height), self.footer.clone()));
            self.used = 0.0;
        }
        let (top, last) = (MARGIN + self.used, self.pages.len() - 1);
        self.used += height;
        (&mut self.pages[last].0, Point::new(MARGIN, top))
    }

    pub(super) fn skip(&mut self, height: f32) {
        self.used += height;
    }

    pub(super) fn paragraph(&mut self, paragraph: &Paragraph) {
        let (page, at) = self.take(paragraph.height());
        paragraph.draw(page, at);
    }

    /// The pages, each with the title, its footer and its number at the foot.
    pub(super) fn finish(self, title: &str) -> Vec<Page> {
        let (style, width, baseline) =
            (TextStyle::new(8.0), self.width(), self.paper.size().1 - MARGIN);
        let finish = |(number, (mut page, footer)): (usize, (Page, String))| {
            let right = format!("{footer} · page {number}");
            let left = shortened(title, style, width - text_width(&right, style) - 20.0);
            page.text(Point::new(MARGIN, baseline), &left, style);
            page.text(Point::new(MARGIN + width, baseline), &right, style.right_aligned());
            page
        };
        (1..).zip(self.pages).map(finish).collect()
    }
}

fn shortened(text: &str, style: TextStyle, width: f32) -> String {
    match &wrap_text(text, style, width)[..] {
        [first, _, ..] => format!("{first}…"),
        _ => text.to_owned(),
    }
}

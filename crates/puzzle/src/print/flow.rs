//! Pages filled from the top down.

use knights_draw::{
    Colour, Diagram, Page, Picture, Point, Stroke, TextStyle, text_width, wrap_text,
};

const MARGIN: f32 = 40.0;
const FOOTER: f32 = 16.0;
const LEADING: f32 = 1.32;

pub(super) const BODY: TextStyle = TextStyle::new(10.5);
pub(super) const SECTION: TextStyle = TextStyle::new(13.0).bold();
pub(super) const QUIET: Colour = Colour::grey(80);

/// Text broken into lines.
pub(super) struct Paragraph {
    lines: Vec<String>,
    style: TextStyle,
}

impl Paragraph {
    pub(super) fn new(text: &str, style: TextStyle, width: f32) -> Paragraph {
        Paragraph { lines: wrap_text(text, style, width), style }
    }

    pub(super) fn height(&self) -> f32 {
        self.lines.len() as f32 * self.style.size() * LEADING
    }

    /// Draws it and gives the place just below.
    pub(super) fn draw(&self, page: &mut Page, mut at: Point) -> Point {
        for line in &self.lines {
            page.text(at.moved(0.0, self.style.size()), line, self.style);
            at.y += self.style.size() * LEADING;
        }
        at
    }
}

/// A clause as a sentence.
pub(super) fn sentence(clause: &str) -> String {
    let mut letters = clause.chars();
    // A square's name keeps its small letter.
    let is_name = letters.clone().nth(1).is_some_and(|second| second.is_ascii_digit());
    match letters.next() {
        Some(first) if !is_name => format!("{}{}.", first.to_uppercase(), letters.as_str()),
        _ => format!("{clause}."),
    }
}

/// The width and height between the margins of a page of this size.
pub(super) fn printable((width, height): (f32, f32)) -> (f32, f32) {
    (width - 2.0 * MARGIN, height - 2.0 * MARGIN - FOOTER)
}

pub(super) struct Flow {
    size: (f32, f32),
    pages: Vec<Page>,
    /// How much of the last page's height is taken.
    used: f32,
}

impl Flow {
    /// Pages of this size, the first under a heading.
    pub(super) fn new(size: (f32, f32), heading: &str) -> Flow {
        let mut flow = Flow { size, pages: vec![Page::new(size.0, size.1)], used: 0.0 };
        flow.paragraph(heading, TextStyle::new(20.0).bold());
        flow
    }

    pub(super) fn width(&self) -> f32 {
        printable(self.size).0
    }

    pub(super) fn height(&self) -> f32 {
        printable(self.size).1
    }

    pub(super) fn height_left(&self) -> f32 {
        self.height() - self.used
    }

    pub(super) fn new_page(&mut self) {
        self.pages.push(Page::new(self.size.0, self.size.1));
        self.used = 0.0;
    }

    /// Makes the pages after this one another size.
    pub(super) fn resize(&mut self, size: (f32, f32)) {
        self.size = size;
        self.new_page();
    }

    /// Takes a band of this height, on a new page if need be, and gives its top left corner.
    pub(super) fn take(&mut self, height: f32) -> (&mut Page, Point) {
        if height > self.height_left() + 0.01 {
            self.new_page();
        }
        let corner = Point::new(MARGIN, MARGIN + self.used);
        self.used += height;
        (self.pages.last_mut().expect("there is a first page"), corner)
    }

    pub(super) fn skip(&mut self, height: f32) {
        self.used += height;
    }

    pub(super) fn paragraph(&mut self, text: &str, style: TextStyle) {
        for line in wrap_text(text, style, self.width()) {
            let (page, at) = self.take(style.size() * LEADING);
            page.text(at.moved(0.0, style.size()), &line, style);
        }
        self.skip(4.0);
    }

    pub(super) fn name_line(&mut self) {
        let width = self.width();
        let (page, at) = self.take(32.0);
        for (label, from, to) in [("Name ", 0.0, 0.62), ("Date ", 0.67, 1.0)] {
            page.text(at.moved(from * width, 18.0), label, BODY);
            let ends = [from * width + text_width(label, BODY), to * width];
            page.line(&ends.map(|x| at.moved(x, 19.0)), Stroke::new(0.5, QUIET));
        }
    }

    /// A row of diagrams, none taller than `height`, over their captions. Gives the page, and each
    /// diagram's corner and side of a square.
    pub(super) fn figures(
        &mut self,
        figures: &[(&Diagram<'_>, &str)],
        height: f32,
    ) -> (&mut Page, Vec<(Point, f32)>) {
        let slot = self.width() / figures.len() as f32;
        let style = TextStyle::new(9.0).centred();
        let captions: Vec<Paragraph> =
            figures.iter().map(|(_, words)| Paragraph::new(words, style, slot - 12.0)).collect();
        let cell = |diagram: &Diagram<'_>| diagram.cell_to_fit(slot - 30.0, height).min(34.0);
        let height = figures.iter().map(|(it, _)| it.size(cell(it)).1).fold(0.0, f32::max);
        let words = captions.iter().map(Paragraph::height).fold(0.0, f32::max);
        let (page, corner) = self.take(height + words + 12.0);
        let mut places = Vec::new();
        for (index, ((diagram, _), caption)) in figures.iter().zip(&captions).enumerate() {
            let middle = corner.moved(slot * (index as f32 + 0.5), 4.0);
            let cell = cell(diagram);
            let top = middle.moved(0.0, (height - diagram.size(cell).1) / 2.0);
            places.push((draw_centred(diagram, page, top, cell), cell));
            caption.draw(page, middle.moved(0.0, height + 4.0));
        }
        (page, places)
    }

    /// The pages, each with the title, some words and its number at the foot.
    pub(super) fn finish(mut self, title: &str, words: &[String]) -> Picture {
        let style = TextStyle::new(8.0).coloured(QUIET);
        for (number, page) in (1..).zip(&mut self.pages) {
            let width = page.width() - 2.0 * MARGIN;
            let left = Point::new(MARGIN, page.height() - MARGIN);
            let right = [words, &[format!("page {number}")]].concat().join(" · ");
            let room = width - text_width(&right, style) - 20.0;
            page.text(left, &shortened(title, style, room), style);
            page.text(left.moved(width, 0.0), &right, style.right_aligned());
        }
        Picture { title: title.to_owned(), pages: self.pages }
    }
}

/// Centres the squares themselves under `top`, with the ranks hanging out. Gives the corner.
pub(super) fn draw_centred(diagram: &Diagram<'_>, page: &mut Page, top: Point, cell: f32) -> Point {
    let corner = top.moved(-(diagram.size(cell).0 + diagram.margin() * cell) / 2.0, 0.0);
    diagram.draw(page, corner, cell);
    corner
}

fn shortened(text: &str, style: TextStyle, width: f32) -> String {
    match &wrap_text(text, style, width)[..] {
        [first, _, ..] => format!("{first}…"),
        _ => text.to_owned(),
    }
}

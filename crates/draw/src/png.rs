//! Renders a page as PNG.

use miniz_oxide::deflate::compress_to_vec_zlib;
use zeno::{Cap, Command, Fill, Mask, PathBuilder, Style, Transform, Vector};

use crate::font::UNITS_PER_EM;
use crate::scene::{Item, Shape};
use crate::text::printable;
use crate::{Colour, DrawError, Page, Point, Stroke};

/// 288 dots an inch, unless that would pass one of the limits below.
const PIXELS_PER_POINT: f32 = 4.0;
const MAX_SIDE: f32 = 16_000.0;
const MAX_PIXELS: f32 = 36e6;
const POINTS_PER_METRE: f32 = 72.0 / 0.0254;

/// A PNG file, with the title in a text chunk.
pub fn png(page: &Page, title: &str) -> Result<Vec<u8>, DrawError> {
    let mut canvas = Canvas::new(page);
    for item in &page.items {
        canvas.item(item)?;
    }
    let size = [canvas.width, canvas.height].map(|side| (side as u32).to_be_bytes()).concat();
    let density = ((canvas.scale * POINTS_PER_METRE).round() as u32).to_be_bytes();
    let mut file = b"\x89PNG\r\n\x1a\n".to_vec();
    let mut chunk = |kind: &[u8], data: &[u8]| {
        let body = [kind, data].concat();
        file.extend((data.len() as u32).to_be_bytes());
        file.extend(&body);
        file.extend(crc32fast::hash(&body).to_be_bytes());
    };
    const EIGHT_BIT_RGB: &[u8] = &[8, 2, 0, 0, 0];
    chunk(b"IHDR", &[&size, EIGHT_BIT_RGB].concat());
    chunk(b"pHYs", &[&density[..], &density, &[1]].concat());
    chunk(b"iTXt", format!("Title\0\0\0\0\0{}", printable(title)).as_bytes());
    chunk(b"IDAT", &compress_to_vec_zlib(&canvas.scanlines, 4));
    chunk(b"IEND", &[]);
    Ok(file)
}

struct Canvas {
    scale: f32,
    width: usize,
    height: usize,
    /// As PNG stores them: a zero for "no filter", then three bytes a pixel.
    scanlines: Vec<u8>,
}

impl Canvas {
    fn new(page: &Page) -> Canvas {
        let scale = PIXELS_PER_POINT
            .min(MAX_SIDE / page.width().max(page.height()))
            .min((MAX_PIXELS / (page.width() * page.height())).sqrt());
        let [width, height] =
            [page.width(), page.height()].map(|side| ((side * scale).round() as usize).max(1));
        let mut scanline = vec![255; 1 + 3 * width];
        scanline[0] = 0;
        Canvas { scale, width, height, scanlines: scanline.repeat(height) }
    }

    fn item(&mut self, item: &Item) -> Result<(), DrawError> {
        match item {
            Item::Text { baseline, text, style } => {
                let (font, mut path, mut pen) = (style.font(), Vec::new(), 0.0);
                for glyph in font.glyphs(text)? {
                    font.outline(glyph, Vector::new(pen, 0.0), &mut path);
                    pen += font.advance(glyph);
                }
                let start = self.pixel(baseline.moved(-style.overhang(text), 0.0));
                let scale = self.scale * style.size / UNITS_PER_EM;
                let place = Transform::scale(scale, -scale).then_translate(start.x, start.y);
                let path: Vec<_> = path.iter().map(|command| command.transform(&place)).collect();
                self.paint(&path, Fill::NonZero.into(), style.colour);
            }
            Item::Shape { shape, fill, stroke } => {
                let mut path = Vec::new();
                match shape {
                    Shape::Line(points) | Shape::Polygon(points) => {
                        path.move_to(self.pixel(points[0]));
                        path.extend(points[1..].iter().map(|&to| Command::LineTo(self.pixel(to))));
                    }
                    Shape::Circle(centre, radius) => {
                        path.add_circle(self.pixel(*centre), radius * self.scale);
                    }
                }
                if let Some(colour) = fill {
                    self.paint(&path, Fill::NonZero.into(), *colour);
                }
                match (shape, stroke) {
                    (_, None) => {}
                    (Shape::Circle(..), Some(stroke)) => self.stroke(&path, stroke),
                    (Shape::Line(points), Some(stroke)) => self.segments(points, stroke),
                    (Shape::Polygon(points), Some(stroke)) => {
                        self.segments(&[points, &points[..1]].concat(), stroke);
                    }
                }
            }
        }
        Ok(())
    }

    fn pixel(&self, point: Point) -> Vector {
        Vector::new(point.x, point.y) * self.scale
    }

    /// One mask for a whole tour would be as large as the page; a mask for each move is tiny.
    fn segments(&mut self, points: &[Point], stroke: &Stroke) {
        for pair in points.windows(2) {
            let path = [Command::MoveTo(self.pixel(pair[0])), Command::LineTo(self.pixel(pair[1]))];
            self.stroke(&path, stroke);
        }
    }

    fn stroke(&mut self, path: &[Command], stroke: &Stroke) {
        let dashes = stroke.dash.map_or(Vec::new(), |dash| vec![dash * self.scale; 2]);
        let mut style = zeno::Stroke::new(stroke.width * self.scale);
        style.cap(Cap::Round).dash(&dashes, 0.0);
        self.paint(path, style.into(), stroke.colour);
    }

    fn paint(&mut self, path: &[Command], style: Style<'_>, Colour(red, green, blue): Colour) {
        if path.is_empty() {
            return;
        }
        let (mask, place) = Mask::new(path).style(style).render();
        for (y, row) in (place.top..).zip(mask.chunks(place.width.max(1) as usize)) {
            for (x, &cover) in (place.left..).zip(row).filter(|&(_, &cover)| cover > 0) {
                if !(0..self.width as i32).contains(&x) || !(0..self.height as i32).contains(&y) {
                    continue;
                }
                let at = y as usize * (1 + 3 * self.width) + 1 + 3 * x as usize;
                for (old, new) in self.scanlines[at..at + 3].iter_mut().zip([red, green, blue]) {
                    let (cover, rest) = (u32::from(cover), u32::from(255 - cover));
                    *old = ((u32::from(new) * cover + u32::from(*old) * rest + 127) / 255) as u8;
                }
            }
        }
    }
}

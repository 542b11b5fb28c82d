//! Renders a page as PNG, a band of rows at a time: a whole large page would take 100 MiB.

use std::io::Write;

use png::{ColorType, DeflateCompression, Encoder, EncodingError, Filter, PixelDimensions, Unit};
use zeno::{Cap, Command, Fill, Mask, PathBuilder, Style, Transform, Vector};

use crate::font::UNITS_PER_EM;
use crate::scene::{Item, Shape};
use crate::text::printable;
use crate::{Colour, DrawError, Page, Point, Stroke};

/// 288 dots an inch, unless that would pass one of the limits below.
const PIXELS_PER_POINT: f32 = 4.0;
const MAX_SIDE: f32 = 16_000.0;
const MAX_PIXELS: f32 = 36e6;
const BAND_PIXELS: usize = 1 << 20;
const POINTS_PER_METRE: f32 = 72.0 / 0.0254;

/// A PNG file, with the title in a text chunk.
pub fn png(page: &Page, title: &str) -> Result<Vec<u8>, DrawError> {
    page.texts().try_for_each(|(text, style)| style.font().glyphs(text).map(drop))?;
    Ok(encode(page, title).expect("a page has a size, and writing to memory cannot fail"))
}

/// The most pixels that a page of this size gets.
pub(crate) fn most_pixels((width, height): (f32, f32)) -> u64 {
    (width * height * PIXELS_PER_POINT.powi(2)).min(MAX_PIXELS) as u64
}

fn encode(page: &Page, title: &str) -> Result<Vec<u8>, EncodingError> {
    let scale = PIXELS_PER_POINT
        .min(MAX_SIDE / page.width().max(page.height()))
        .min((MAX_PIXELS / (page.width() * page.height())).sqrt());
    let [width, height] =
        [page.width(), page.height()].map(|side| ((side * scale).round() as usize).max(1));
    let mut file = Vec::new();
    let mut encoder = Encoder::new(&mut file, width as u32, height as u32);
    encoder.set_color(ColorType::Rgb);
    encoder.set_filter(Filter::NoFilter);
    encoder.set_deflate_compression(DeflateCompression::Level(4));
    let density = (scale * POINTS_PER_METRE).round() as u32;
    encoder.set_pixel_dims(Some(PixelDimensions {
        xppu: density,
        yppu: density,
        unit: Unit::Meter,
    }));
    encoder.add_itxt_chunk("Title".to_owned(), printable(title))?;
    let mut writer = encoder.write_header()?;
    let mut rows = writer.stream_writer_with_size(1 << 16)?;
    let band_height = BAND_PIXELS / width;
    for top in (0..height).step_by(band_height) {
        let bottom = height.min(top + band_height);
        let pixels = vec![255; 3 * width * (bottom - top)];
        let mut band = Band { scale, width, top, bottom, pixels };
        page.items.iter().for_each(|item| band.item(item));
        rows.write_all(&band.pixels)?;
    }
    rows.finish()?;
    writer.finish()?;
    Ok(file)
}

/// The rows from `top` to just above `bottom`, at three bytes a pixel.
struct Band {
    scale: f32,
    width: usize,
    top: usize,
    bottom: usize,
    pixels: Vec<u8>,
}

impl Band {
    fn item(&mut self, item: &Item) {
        match item {
            Item::Text { baseline, text, style } => {
                if !self.is_near(&[*baseline], 2.0 * style.size) {
                    return;
                }
                let font = style.font();
                let scale = self.scale * style.size / UNITS_PER_EM;
                let mut pen = self.pixel(baseline.moved(-style.overhang(text), 0.0));
                let mut path = Vec::new();
                for glyph in text.chars().filter_map(|character| font.glyph(character)) {
                    let place = Transform::scale(scale, -scale).then_translate(pen.x, pen.y);
                    path.extend(font.outline(glyph).iter().map(|part| part.transform(&place)));
                    pen.x += scale * font.advance(glyph);
                }
                self.paint(&path, Fill::NonZero.into(), style.colour);
            }
            &Item::Shape { shape: Shape::Circle(centre, radius), fill, stroke } => {
                if !self.is_near(&[centre], radius + stroke.map_or(0.0, |stroke| stroke.width)) {
                    return;
                }
                let mut path = Vec::new();
                path.add_circle(self.pixel(centre), radius * self.scale);
                fill.inspect(|&colour| self.paint(&path, Fill::NonZero.into(), colour));
                stroke.inspect(|stroke| self.stroke(&path, stroke));
            }
            Item::Shape { shape: Shape::Line(points), stroke, .. } => {
                stroke.inspect(|stroke| self.segments(points, stroke));
            }
            Item::Shape { shape: Shape::Polygon(points), fill, stroke } => {
                if let Some(colour) = fill.filter(|_| self.is_near(points, 0.0)) {
                    let mut path = vec![Command::MoveTo(self.pixel(points[0]))];
                    path.extend(points[1..].iter().map(|&to| Command::LineTo(self.pixel(to))));
                    self.paint(&path, Fill::NonZero.into(), colour);
                }
                stroke.inspect(|stroke| self.segments(&[points, &points[..1]].concat(), stroke));
            }
        }
    }

    /// Whether ink within `reach` of the shape through these points could touch the band.
    fn is_near(&self, points: &[Point], reach: f32) -> bool {
        points.iter().any(|point| (point.y + reach) * self.scale >= self.top as f32)
            && points.iter().any(|point| (point.y - reach) * self.scale <= self.bottom as f32)
    }

    fn pixel(&self, point: Point) -> Vector {
        Vector::new(point.x, point.y) * self.scale
    }

    /// One mask for a whole tour would be as large as the band; a mask for each move is tiny.
    fn segments(&mut self, points: &[Point], stroke: &Stroke) {
        for pair in points.windows(2) {
            if self.is_near(pair, stroke.width) {
                let [from, to] = [pair[0], pair[1]].map(|point| self.pixel(point));
                self.stroke(&[Command::MoveTo(from), Command::LineTo(to)], stroke);
            }
        }
    }

    fn stroke(&mut self, path: &[Command], stroke: &Stroke) {
        let dashes = stroke.dash.map_or(Vec::new(), |dash| vec![dash * self.scale; 2]);
        let mut style = zeno::Stroke::new(stroke.width * self.scale);
        style.cap(Cap::Round).dash(&dashes, 0.0);
        self.paint(path, style.into(), stroke.colour);
    }

    fn paint(&mut self, path: &[Command], style: Style<'_>, Colour(red, green, blue): Colour) {
        let bounds = zeno::bounds(path, style, None);
        let columns = bounds.min.x as usize..self.width.min(bounds.max.x.ceil() as usize);
        let rows =
            self.top.max(bounds.min.y as usize)..self.bottom.min(bounds.max.y.ceil() as usize);
        if path.is_empty() || columns.is_empty() || rows.is_empty() {
            return;
        }
        let (mask, _) = Mask::new(path)
            .style(style)
            .offset([-(columns.start as f32), -(rows.start as f32)])
            .size(columns.len() as u32, rows.len() as u32)
            .render();
        for (row, covers) in rows.zip(mask.chunks(columns.len())) {
            let line = &mut self.pixels[3 * ((row - self.top) * self.width + columns.start)..];
            for (pixel, &cover) in line.chunks_mut(3).zip(covers).filter(|(_, cover)| **cover > 0) {
                let cover = u32::from(cover);
                for (old, new) in pixel.iter_mut().zip([red, green, blue]) {
                    let blend = u32::from(new) * cover + u32::from(*old) * (255 - cover);
                    *old = ((blend + 127) / 255) as u8;
                }
            }
        }
    }
}

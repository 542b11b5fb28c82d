//! Renders pages as PDF, with text that can be searched and copied.

use std::collections::BTreeMap;

use miniz_oxide::deflate::compress_to_vec_zlib;
use pdf_writer::types::{
    CidFontType, FontFlags, LineCapStyle, LineJoinStyle, SystemInfo, UnicodeCmap,
};
use pdf_writer::{Content, Filter, Finish, Name, Pdf, Rect, Ref, Str, TextStr};

use crate::font::{CAP_HEIGHT, Font, UNITS_PER_EM};
use crate::scene::{Item, Shape, rounded};
use crate::text::printable;
use crate::{Colour, DrawError, Page, Point};

const FONT_NAMES: [Name<'static>; 2] = [Name(b"Regular"), Name(b"Bold")];
const IDENTITY: SystemInfo<'static> =
    SystemInfo { registry: Str(b"Adobe"), ordering: Str(b"Identity"), supplement: 0 };

/// The glyphs that a document uses from one font, and the characters that they stand for.
type Used = BTreeMap<u16, char>;

/// A PDF document with the fonts embedded. The same pages give the same bytes.
pub fn pdf(pages: &[Page], title: &str) -> Result<Vec<u8>, DrawError> {
    let (mut file, mut next) = (Pdf::new(), Ref::new(1));
    let [catalog, tree, info, regular, bold] = [(); 5].map(|()| next.bump());
    let (mut used, mut leaves) = ([Used::new(), Used::new()], Vec::new());
    for page in pages {
        let [leaf, stream] = [(); 2].map(|()| next.bump());
        let packed = compress_to_vec_zlib(&content(page, &mut used)?, 6);
        file.stream(stream, &packed).filter(Filter::FlateDecode);
        let mut writer = file.page(leaf);
        writer.parent(tree).contents(stream);
        writer.media_box(Rect::new(0.0, 0.0, page.width(), page.height()));
        writer.resources().fonts().pairs(FONT_NAMES.into_iter().zip([regular, bold]));
        leaves.push(leaf);
    }
    embed(&mut file, regular, &mut next, Font::get(false), &used[0]);
    embed(&mut file, bold, &mut next, Font::get(true), &used[1]);
    file.pages(tree).count(leaves.len() as i32).kids(leaves);
    file.catalog(catalog).pages(tree);
    file.document_info(info).title(TextStr(&printable(title))).creator(TextStr("knights"));
    Ok(file.finish())
}

fn content(page: &Page, used: &mut [Used; 2]) -> Result<Vec<u8>, DrawError> {
    let mut out = Content::new();
    // PDF measures from the bottom left.
    out.transform([1.0, 0.0, 0.0, -1.0, 0.0, page.height()]);
    out.set_line_cap(LineCapStyle::RoundCap).set_line_join(LineJoinStyle::RoundJoin);
    for item in &page.items {
        match item {
            Item::Text { baseline, text, style } => {
                let (glyphs, weight) = (style.font().glyphs(text)?, usize::from(style.bold));
                used[weight].extend(glyphs.iter().copied().zip(text.chars()));
                let codes: Vec<u8> = glyphs.iter().flat_map(|glyph| glyph.to_be_bytes()).collect();
                let [x, y] = [baseline.x - style.overhang(text), baseline.y].map(rounded);
                let [red, green, blue] = shares(style.colour);
                out.set_fill_rgb(red, green, blue).begin_text();
                out.set_font(FONT_NAMES[weight], rounded(style.size));
                out.set_text_matrix([1.0, 0.0, 0.0, -1.0, x, y]).show(Str(&codes)).end_text();
            }
            Item::Shape { shape, fill, stroke } => {
                if let Some([red, green, blue]) = fill.map(shares) {
                    out.set_fill_rgb(red, green, blue);
                }
                if let Some(stroke) = stroke {
                    let [red, green, blue] = shares(stroke.colour);
                    out.set_stroke_rgb(red, green, blue).set_line_width(rounded(stroke.width));
                    out.set_dash_pattern(stroke.dash, 0.0);
                }
                trace(&mut out, shape);
                match (fill, stroke) {
                    (Some(_), Some(_)) => out.fill_nonzero_and_stroke(),
                    (Some(_), None) => out.fill_nonzero(),
                    (None, Some(_)) => out.stroke(),
                    (None, None) => out.end_path(),
                };
            }
        }
    }
    Ok(out.finish().to_vec())
}

fn trace(out: &mut Content, shape: &Shape) {
    match shape {
        Shape::Line(points) | Shape::Polygon(points) => {
            out.move_to(rounded(points[0].x), rounded(points[0].y));
            for point in &points[1..] {
                out.line_to(rounded(point.x), rounded(point.y));
            }
        }
        &Shape::Circle(Point { x, y }, radius) => {
            /// How far along the tangent a cubic's control point lies for a quarter circle.
            const REACH: f32 = 0.5523;
            out.move_to(rounded(x + radius), rounded(y));
            for (right, down) in [(radius, 0.0), (0.0, radius), (-radius, 0.0), (0.0, -radius)] {
                let place = |along: f32, across: f32| {
                    [x + along * right - across * down, y + along * down + across * right]
                        .map(rounded)
                };
                let ([a, b], [c, d], [e, f]) =
                    (place(1.0, REACH), place(REACH, 1.0), place(0.0, 1.0));
                out.cubic_to(a, b, c, d, e, f);
            }
        }
    }
    if !matches!(shape, Shape::Line(_)) {
        out.close_path();
    }
}

fn shares(Colour(red, green, blue): Colour) -> [f32; 3] {
    [red, green, blue].map(|level| (f32::from(level) / 0.255).round() / 1000.0)
}

/// Writes a font whose character codes are its glyph numbers.
fn embed(file: &mut Pdf, id: Ref, next: &mut Ref, font: &Font, used: &Used) {
    let [glyphs, descriptor, program, meanings] = [(); 4].map(|()| next.bump());
    let name = Name(font.name.as_bytes());
    let thousandths = |units: f32| units * 1000.0 / UNITS_PER_EM;
    file.type0_font(id)
        .base_font(name)
        .encoding_predefined(Name(b"Identity-H"))
        .descendant_font(glyphs)
        .to_unicode(meanings);

    let mut writer = file.cid_font(glyphs);
    writer.subtype(CidFontType::Type2).base_font(name).system_info(IDENTITY);
    writer.font_descriptor(descriptor).cid_to_gid_map_predefined(Name(b"Identity"));
    let mut widths = writer.widths();
    let mut map = UnicodeCmap::<u16>::new(Name(b"Custom"), IDENTITY);
    for (&glyph, &character) in used {
        widths.consecutive(glyph, [thousandths(font.advance(glyph))]);
        map.pair(glyph, character);
    }
    widths.finish();
    writer.finish();
    file.stream(meanings, &map.finish());

    let [left, bottom, right, top] = font.bounds().map(thousandths);
    file.font_descriptor(descriptor)
        .name(name)
        .flags(FontFlags::SYMBOLIC)
        .bbox(Rect::new(left, bottom, right, top))
        .italic_angle(0.0)
        .ascent(928.0)
        .descent(-236.0)
        .cap_height(CAP_HEIGHT * 1000.0)
        .stem_v(90.0)
        .font_file2(program);
    file.stream(program, &compress_to_vec_zlib(font.file, 6))
        .filter(Filter::FlateDecode)
        .pair(Name(b"Length1"), font.file.len() as i32);
}

//! Renders a page as SVG.

use crate::scene::{Item, Shape, rounded};
use crate::text::{Align, printable};
use crate::{Colour, DrawError, Page, Point};

/// An SVG document. Text is set in the viewer's fonts, so every script is accepted.
pub fn svg(page: &Page, title: &str) -> Result<Vec<u8>, DrawError> {
    let (width, height) = (rounded(page.width()), rounded(page.height()));
    let mut document = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
         viewBox=\"0 0 {width} {height}\" font-family=\"DejaVu Sans, Verdana, sans-serif\" \
         stroke-linecap=\"round\" stroke-linejoin=\"round\">\n<title>{}</title>\n\
         <rect width=\"{width}\" height=\"{height}\" fill=\"#ffffff\"/>\n",
        escaped(&printable(title))
    );
    document.extend(page.items.iter().map(element));
    document += "</svg>\n";
    Ok(document.into_bytes())
}

fn element(item: &Item) -> String {
    match item {
        Item::Text { baseline, text, style } => {
            let anchor = match style.align {
                Align::Left => "",
                Align::Centre => " text-anchor=\"middle\"",
                Align::Right => " text-anchor=\"end\"",
            };
            let weight = if style.bold { " font-weight=\"bold\"" } else { "" };
            let [x, y, size] = [baseline.x, baseline.y, style.size].map(rounded);
            let (fill, text) = (hex(style.colour), escaped(text));
            format!(
                "<text x=\"{x}\" y=\"{y}\" font-size=\"{size}\" fill=\"{fill}\"{anchor}{weight}>\
                 {text}</text>\n"
            )
        }
        Item::Shape { shape, fill, stroke } => {
            let mut tag = match shape {
                Shape::Line(points) => format!("<polyline points=\"{}\"", list(points)),
                Shape::Polygon(points) => format!("<polygon points=\"{}\"", list(points)),
                Shape::Circle(centre, radius) => {
                    let [x, y, radius] = [centre.x, centre.y, *radius].map(rounded);
                    format!("<circle cx=\"{x}\" cy=\"{y}\" r=\"{radius}\"")
                }
            };
            tag += &format!(" fill=\"{}\"", fill.map_or("none".to_owned(), hex));
            if let Some(stroke) = stroke {
                let (colour, width) = (hex(stroke.colour), rounded(stroke.width));
                tag += &format!(" stroke=\"{colour}\" stroke-width=\"{width}\"");
                if let Some(dash) = stroke.dash {
                    tag += &format!(" stroke-dasharray=\"{}\"", rounded(dash));
                }
            }
            tag + "/>\n"
        }
    }
}

fn list(points: &[Point]) -> String {
    let pairs = points.iter().map(|point| format!("{},{}", rounded(point.x), rounded(point.y)));
    pairs.collect::<Vec<_>>().join(" ")
}

fn hex(Colour(red, green, blue): Colour) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}

fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

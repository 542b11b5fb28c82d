//! The scene: shapes and text on a page, in painting order.

use crate::font::CAP_HEIGHT;
use crate::text::printable;
use crate::{Colour, TextStyle};

/// A place on a page, in points from the top left.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Point {
    /// Rightwards.
    pub x: f32,
    /// Downwards.
    pub y: f32,
}

impl Point {
    /// The point with these coordinates.
    pub const fn new(x: f32, y: f32) -> Point {
        Point { x, y }
    }

    /// This point, moved right and down.
    #[must_use]
    pub fn moved(self, right: f32, down: f32) -> Point {
        Point::new(self.x + right, self.y + down)
    }

    /// The point a `share` of the way from here to `end`.
    pub(crate) fn towards(self, end: Point, share: f32) -> Point {
        self.moved((end.x - self.x) * share, (end.y - self.y) * share)
    }
}

/// How a line is drawn. Its ends and corners are round.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stroke {
    pub(crate) width: f32,
    pub(crate) colour: Colour,
    pub(crate) dash: Option<f32>,
}

impl Stroke {
    /// A solid line.
    pub const fn new(width: f32, colour: Colour) -> Stroke {
        Stroke { width, colour, dash: None }
    }

    /// With dashes and gaps of this length.
    #[must_use]
    pub fn dashed(self, length: f32) -> Stroke {
        Stroke { dash: Some(length), ..self }
    }
}

/// A size of paper, upright.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Paper {
    /// 210 by 297 mm.
    #[default]
    A4,
    /// 8.5 by 11 inches.
    Letter,
}

impl Paper {
    /// Width and height.
    pub fn size(self) -> (f32, f32) {
        match self {
            Paper::A4 => (595.28, 841.89),
            Paper::Letter => (612.0, 792.0),
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) enum Shape {
    Line(Vec<Point>),
    Polygon(Vec<Point>),
    Circle(Point, f32),
}

#[derive(Clone, Debug)]
pub(crate) enum Item {
    Shape { shape: Shape, fill: Option<Colour>, stroke: Option<Stroke> },
    Text { baseline: Point, text: String, style: TextStyle },
}

/// A white page. What is added later covers what was added earlier.
#[derive(Clone, Debug)]
pub struct Page {
    width: f32,
    height: f32,
    pub(crate) items: Vec<Item>,
}

impl Page {
    /// An empty page.
    pub fn new(width: f32, height: f32) -> Page {
        Page { width, height, items: Vec::new() }
    }

    /// The width.
    pub fn width(&self) -> f32 {
        self.width
    }

    /// The height.
    pub fn height(&self) -> f32 {
        self.height
    }

    /// Every line of text, in painting order.
    pub fn texts(&self) -> impl Iterator<Item = (&str, TextStyle)> {
        self.items.iter().filter_map(|item| match item {
            Item::Text { text, style, .. } => Some((text.as_str(), *style)),
            Item::Shape { .. } => None,
        })
    }

    /// Adds one line of text.
    pub fn text(&mut self, baseline: Point, text: &str, style: TextStyle) {
        self.items.push(Item::Text { baseline, text: printable(text), style });
    }

    /// Adds one line of text whose digits are centred on the height of `middle`.
    pub fn text_level_with(&mut self, middle: Point, text: &str, style: TextStyle) {
        self.text(middle.moved(0.0, style.size * CAP_HEIGHT / 2.0), text, style);
    }

    /// Adds a line through points.
    pub fn line(&mut self, points: &[Point], stroke: Stroke) {
        if points.len() > 1 {
            self.shape(Shape::Line(points.to_vec()), None, Some(stroke));
        }
    }

    /// Adds a filled polygon.
    pub fn polygon(&mut self, points: &[Point], fill: Colour) {
        if points.len() > 2 {
            self.shape(Shape::Polygon(points.to_vec()), Some(fill), None);
        }
    }

    /// Adds a rectangle.
    pub fn rectangle(
        &mut self,
        top_left: Point,
        width: f32,
        height: f32,
        fill: Option<Colour>,
        stroke: Option<Stroke>,
    ) {
        let corners = [(0.0, 0.0), (width, 0.0), (width, height), (0.0, height)];
        let corners = corners.map(|(right, down)| top_left.moved(right, down));
        self.shape(Shape::Polygon(corners.to_vec()), fill, stroke);
    }

    /// Adds a circle.
    pub fn circle(
        &mut self,
        centre: Point,
        radius: f32,
        fill: Option<Colour>,
        stroke: Option<Stroke>,
    ) {
        self.shape(Shape::Circle(centre, radius), fill, stroke);
    }

    /// This page with another on its right.
    pub(crate) fn beside(mut self, right: &Page) -> Page {
        for mut item in right.items.iter().cloned() {
            let points = match &mut item {
                Item::Text { baseline: point, .. }
                | Item::Shape { shape: Shape::Circle(point, _), .. } => std::slice::from_mut(point),
                Item::Shape { shape: Shape::Line(points) | Shape::Polygon(points), .. } => points,
            };
            points.iter_mut().for_each(|point| point.x += self.width);
            self.items.push(item);
        }
        Page { width: self.width + right.width, height: self.height.max(right.height), ..self }
    }

    fn shape(&mut self, shape: Shape, fill: Option<Colour>, stroke: Option<Stroke>) {
        self.items.push(Item::Shape { shape, fill, stroke });
    }
}

/// A length to a hundredth of a point, which is finer than print and keeps files small.
pub(crate) fn rounded(length: f32) -> f32 {
    (length * 100.0).round() / 100.0
}

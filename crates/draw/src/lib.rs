//! Internal to knights, with no promised API: draws boards and tours.
//!
//! A [`Diagram`] lays a board out as shapes and text on a [`Page`], and [`svg`], [`png`] and
//! [`pdf`] each render that one scene. Lengths are in points, from the top left.

mod colour;
mod diagram;
mod error;
mod font;
mod layout;
mod pdf;
mod picture;
mod png;
mod poster;
mod scene;
mod svg;
mod terminal;
mod text;

pub use colour::Colour;
pub use diagram::Diagram;
pub use error::{DrawError, Limit};
pub use pdf::pdf;
pub use picture::{Format, Picture};
pub use png::png;
pub use poster::{check_size, heat, heat_colour};
pub use scene::{Page, Paper, Point, Stroke};
pub use svg::svg;
pub use terminal::terminal;
pub use text::{TextStyle, check_text, text_width, wrap_text};

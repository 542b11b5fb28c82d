//! Internal to knights, with no promised API: draws boards and tours.
//!
//! A [`Diagram`] lays a board out as shapes and text on a [`Page`], and [`svg`], [`png`] and
//! [`pdf`] each render that one scene. Lengths are in points, from the top left.

mod diagram;
mod error;
mod font;
mod layout;
mod pdf;
mod png;
mod poster;
mod scene;
mod svg;
mod terminal;
mod text;

pub use diagram::Diagram;
pub use error::DrawError;
pub use pdf::pdf;
pub use png::png;
pub use poster::{Heat, check_size, heat_map_page, tour_page};
pub use scene::{Colour, Page, Paper, Point, Stroke};
pub use svg::svg;
pub use terminal::terminal;
pub use text::{TextStyle, check_text, text_width, wrap_text};

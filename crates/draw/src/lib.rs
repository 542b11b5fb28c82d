//! Internal to knights, with no promised API: draws boards and tours.
//!
//! A [`Diagram`] lays a board out as shapes and text on a [`Page`], and [`svg`], [`png()`] and
//! [`pdf`] each render that one scene. Lengths are in points, from the top left. A [`Picture`]
//! is a finished scene with its title:
//!
//! ```
//! use knights_draw::{Format, Picture};
//! use knights_tour::{Reader, verify};
//!
//! let report = verify(&Reader::new().tours("3 6 11 8\n12 9 2 5\n1 4 7 10")?[0]);
//! let file = Picture::tour(report.legal_part(), None)?.render(Format::Svg)?;
//! assert!(file.starts_with(b"<svg"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod colour;
mod diagram;
mod error;
mod font;
mod layout;
mod marked;
mod paint;
mod palette;
mod picture;
mod poster;
mod render;
mod scene;
mod terminal;
mod text;

pub use colour::Colour;
pub use diagram::Diagram;
pub use error::{DrawError, Limit};
pub use marked::Marked;
pub use picture::{Format, Picture};
pub use poster::{check_memory, check_size, heat, heat_colour};
pub use render::{pdf, png, svg};
pub use scene::{Page, Paper, Point, Stroke};
pub use terminal::{terminal, terminal_attempt, terminal_path};
pub use text::{TextStyle, check_text, text_width, wrap_text};

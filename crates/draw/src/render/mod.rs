//! One scene, in each format.

mod pdf;
mod png;
mod svg;

pub use pdf::pdf;
pub(crate) use png::most_pixels;
pub use png::png;
pub use svg::svg;

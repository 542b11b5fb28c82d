//! A finished picture, and the formats that it can be saved in.

use crate::{DrawError, Page, pdf, png, svg};

/// A kind of picture file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// Shapes, with text in the viewer's fonts.
    Svg,
    /// Pixels.
    Png,
    /// Shapes, with the fonts embedded.
    Pdf,
}

impl Format {
    /// The format of a file whose name ends so, such as `svg` or `PNG`.
    pub fn from_ending(ending: &str) -> Option<Format> {
        match ending.to_ascii_lowercase().as_str() {
            "svg" => Some(Format::Svg),
            "png" => Some(Format::Png),
            "pdf" => Some(Format::Pdf),
            _ => None,
        }
    }
}

/// A page with its title.
#[derive(Clone, Debug)]
pub struct Picture {
    /// The title that the file stores.
    pub title: String,
    /// What is drawn.
    pub page: Page,
}

impl Picture {
    /// The bytes of its file.
    pub fn render(&self, format: Format) -> Result<Vec<u8>, DrawError> {
        match format {
            Format::Svg => svg(&self.page, &self.title),
            Format::Png => png(&self.page, &self.title),
            Format::Pdf => pdf(std::slice::from_ref(&self.page), &self.title),
        }
    }
}

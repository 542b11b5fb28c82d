//! A finished picture, and the formats that it can be saved in.

use std::borrow::Cow;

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

/// One page or several, with a title.
#[derive(Clone, Debug)]
pub struct Picture {
    /// The title that the file stores.
    pub title: String,
    /// What is drawn. SVG and PNG have no pages, and show these side by side.
    pub pages: Vec<Page>,
}

impl Picture {
    /// The bytes of its file.
    pub fn render(&self, format: Format) -> Result<Vec<u8>, DrawError> {
        let whole = || match &self.pages[..] {
            [only] => Cow::Borrowed(only),
            pages => Cow::Owned(pages.iter().fold(Page::new(0.0, 0.0), Page::beside)),
        };
        match format {
            Format::Svg => svg(&whole(), &self.title),
            Format::Png => png(&whole(), &self.title),
            Format::Pdf => pdf(&self.pages, &self.title),
        }
    }
}

//! How a handout is to look, and its finished pages.

use knights_draw::{Colour, DrawError, Format, Page, Paper, Picture, Point, TextStyle};

/// The choices of whoever prints a handout.
#[derive(Clone, Debug)]
pub struct Style {
    /// The heading of the first page, if not the handout's own.
    pub title: Option<String>,
    /// The size of the pages.
    pub paper: Paper,
    /// The boards on each page, if not as many as leave room to write in.
    pub per_page: Option<usize>,
    /// Whether each board gets a page to itself, as large as will fit, on its side if that is larger.
    pub for_counters: bool,
    /// Whether the squares are light and dark.
    pub chequered: bool,
    /// Whether the first page asks for a name and a date.
    pub name_line: bool,
    /// Whether the foot of each page gives the seed.
    pub shows_seed: bool,
    /// Whether the first page gives the rules.
    pub rules: bool,
}

impl Default for Style {
    fn default() -> Style {
        Style {
            title: None,
            paper: Paper::A4,
            per_page: None,
            for_counters: false,
            chequered: false,
            name_line: true,
            shows_seed: true,
            rules: true,
        }
    }
}

/// Boards whose squares would be too small to write in.
#[derive(Debug, thiserror::Error)]
#[error(
    "the {board} board does not fit {} with squares of 6 mm, the least to write in",
    if *per_page == 1 { "a page".to_owned() } else { format!("{per_page} to a page") }
)]
pub struct DoesNotFit {
    /// The board's size.
    pub board: String,
    /// How many were wanted on a page.
    pub per_page: usize,
}

/// The pages for the pupils, and those of the answer key.
#[derive(Clone, Debug)]
pub struct Handout {
    /// What is handed out.
    pub exercises: Picture,
    /// The answers.
    pub key: Picture,
    /// What the teacher should know before handing it out.
    pub notes: Vec<String>,
}

impl Handout {
    /// The exercises and then the key. In PDF the key starts on an odd page, so that it has sheets of
    /// its own when printed on both sides.
    pub fn with_key(&self, format: Format) -> Picture {
        let mut whole = self.exercises.clone();
        if format == Format::Pdf && whole.pages.len() % 2 == 1 {
            let mut back = Page::new(whole.pages[0].width(), whole.pages[0].height());
            back.text(
                Point::new(back.width() / 2.0, back.height() - 40.0),
                "This side is left empty.",
                TextStyle::new(8.0).centred().coloured(Colour::grey(130)),
            );
            whole.pages.push(back);
        }
        whole.pages.extend_from_slice(&self.key.pages);
        whole
    }

    /// The whole handout as one PDF file.
    pub fn pdf(&self) -> Result<Vec<u8>, DrawError> {
        self.with_key(Format::Pdf).render(Format::Pdf)
    }
}

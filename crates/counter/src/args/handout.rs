//! What the commands that print pages share: the title, the paper and the place of the key.

use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use knights_draw::{Paper, check_text};
use knights_puzzle::print::{DoesNotFit, Handout, Style};

use crate::failure::Failure;
use crate::io::output;
use crate::io::picture::{self, PictureFormat};

const MAX_TITLE_CHARACTERS: usize = 200;

#[derive(Clone, Copy, Debug, ValueEnum)]
enum PaperName {
    A4,
    Letter,
}

#[derive(Args, Debug)]
#[command(next_help_heading = "Options for the pages")]
pub(crate) struct HandoutArgs {
    /// The heading of the first page
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    title: Option<String>,
    /// The size of the pages [default: a4]
    #[arg(long, value_enum, ignore_case = true)]
    paper: Option<PaperName>,
    /// Colour the squares light and dark
    #[arg(long, alias = "checkered")]
    chequered: bool,
    /// Write the answer key to a file of its own, of the same kind
    #[arg(long, value_name = "FILE")]
    pub(crate) key: Option<PathBuf>,
    /// Leave out the answer key
    #[arg(long, conflicts_with = "key")]
    no_key: bool,
    /// Leave out the line for a name and a date
    #[arg(long)]
    no_name: bool,
    /// Leave out the rules
    #[arg(long)]
    no_rules: bool,
}

impl HandoutArgs {
    /// The style for a handout. It refuses a bad title or key file, so call it early.
    pub(crate) fn style(&self, format: PictureFormat) -> Result<Style, Failure> {
        if self.key.as_deref().is_some_and(|key| picture::format_of(Some(key)) != Some(format)) {
            let problem = "--key: give its name the same ending as that of -o";
            return Err(Failure::BadInput(problem.to_owned()));
        }
        output::check(self.key.as_deref(), true)?;
        Ok(Style {
            title: self.title.as_deref().map(|title| checked_title(title, format)).transpose()?,
            paper: match self.paper {
                None | Some(PaperName::A4) => Paper::A4,
                Some(PaperName::Letter) => Paper::Letter,
            },
            chequered: self.chequered,
            name_line: !self.no_name,
            rules: !self.no_rules,
            ..Style::default()
        })
    }

    /// One of these options that was given, for a command that may print no pages.
    pub(crate) fn first_given(&self) -> Option<&'static str> {
        let options = [
            ("--title", self.title.is_some()),
            ("--paper", self.paper.is_some()),
            ("--chequered", self.chequered),
            ("--key", self.key.is_some()),
            ("--no-key", self.no_key),
            ("--no-name", self.no_name),
            ("--no-rules", self.no_rules),
        ];
        options.into_iter().find_map(|(name, given)| given.then_some(name))
    }

    /// Whether the key follows the exercises in their file.
    pub(crate) fn keeps_key(&self) -> bool {
        !self.no_key && self.key.is_none()
    }

    /// Writes the handout, and gives the number of pages in `path`.
    pub(crate) fn write(
        &self,
        handout: &Handout,
        path: &Path,
        format: PictureFormat,
    ) -> Result<usize, Failure> {
        let whole = if self.keeps_key() { &handout.with_key(format) } else { &handout.exercises };
        output::write(Some(path), whole.render(format)?)?;
        if let Some(key) = &self.key {
            output::write(Some(key), handout.key.render(format)?)?;
        }
        Ok(whole.pages.len())
    }
}

/// The title on one line.
pub(crate) fn checked_title(title: &str, format: PictureFormat) -> Result<String, Failure> {
    let title = title.split_whitespace().collect::<Vec<_>>().join(" ");
    let refuse = |problem: String| Failure::BadInput(format!("--title: {problem}"));
    if title.chars().count() > MAX_TITLE_CHARACTERS {
        return Err(refuse(format!("longer than the limit of {MAX_TITLE_CHARACTERS} characters")));
    }
    if format != PictureFormat::Svg {
        check_text(&title).map_err(|error| refuse(error.to_string()))?;
    }
    Ok(title)
}

impl From<DoesNotFit> for Failure {
    fn from(error: DoesNotFit) -> Failure {
        let advice = if error.per_page > 1 { "; lower --per-page" } else { "" };
        Failure::BadInput(format!("{error}{advice}"))
    }
}

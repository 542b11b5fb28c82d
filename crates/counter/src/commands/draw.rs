//! `knights draw`

use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use clap::Args;
use knights_board::words::plural;
use knights_report::puzzles::text_drawing;
use knights_report::tours::Advice;
use knights_tour::{Attempt, verify};

use crate::args::tour_file::read_tours;
use crate::args::{BoardArgs, General};
use crate::failure::{Ending, Failure, Outcome};
use crate::io::input::file_label;
use crate::io::output;
use crate::io::picture;
use crate::io::tour_advice::Flags;

#[derive(Args, Debug)]
pub(crate) struct Arguments {
    /// A tour, or its first steps, in any form that verify reads; - is standard input
    #[arg(value_name = "FILE", default_value = "-")]
    file: PathBuf,
    #[command(flatten)]
    board: BoardArgs,
    /// The text above the picture; "" for none
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    title: Option<String>,
    /// Which tour to draw, from 1, if the file holds several
    #[arg(long, value_name = "N")]
    number: Option<NonZeroUsize>,
}

const MAX_TITLE_CHARACTERS: usize = 500;

pub(crate) fn run(arguments: &Arguments, general: &General) -> Outcome {
    let path = general.output.as_deref().filter(|&path| path != Path::new("-"));
    let format = picture::format_of(path);
    let is_text = |path: &Path| path.extension().is_some_and(|end| end.eq_ignore_ascii_case("txt"));
    if let Some(path) = path.filter(|&path| format.is_none() && !is_text(path)) {
        let problem =
            format!("cannot draw {}: end its name in .svg, .png, .pdf or .txt", path.display());
        return Err(Failure::BadInput(problem));
    }
    let title = arguments.title.as_deref();
    if title.is_some_and(|title| title.chars().count() > MAX_TITLE_CHARACTERS) {
        let problem = format!("--title is past the limit of {MAX_TITLE_CHARACTERS} characters");
        return Err(Failure::BadInput(problem));
    }

    let attempt = chosen_attempt(arguments)?;
    let report = verify(&attempt);
    if let Some(fault) = report.faults().first() {
        let file = file_label(&arguments.file);
        return Err(Failure::ProvenNo(format!("{file}: not a valid tour: {fault}")));
    }
    match path.zip(format) {
        Some((path, format)) => picture::write_tour(path, format, report.legal_part(), title)?,
        None => output::write(path, text_drawing(report.legal_part(), title)?)?,
    }
    for note in Flags::default().notes(&attempt).iter().filter(|_| !general.quiet) {
        writeln!(io::stderr(), "note: {note}").ok();
    }
    Ok(Ending::Answer)
}

fn chosen_attempt(arguments: &Arguments) -> Result<Attempt, Failure> {
    let mut attempts = read_tours(&arguments.file, &arguments.board)?;
    let count = attempts.len();
    match arguments.number.map(NonZeroUsize::get).or((count == 1).then_some(1)) {
        Some(number) if number <= count => Ok(attempts.swap_remove(number - 1)),
        _ => Err(Failure::BadInput(format!(
            "{} holds {}; choose with --number, from 1 to {count}",
            file_label(&arguments.file),
            plural(count, "tour")
        ))),
    }
}

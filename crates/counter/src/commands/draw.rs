//! `knights draw`

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use clap::Args;
use knights_board::words::plural;
use knights_draw::{Marked, Picture};
use knights_report::front::Spelling;
use knights_report::puzzles::{attempt_drawing, text_drawing};
use knights_tour::{Attempt, ReadError, Reader, verify};

use crate::advice::FLAGS;
use crate::args::tour_file::{FormArgs, read_with};
use crate::args::{BoardArgs, General};
use crate::failure::{Ending, Failure, Outcome};
use crate::io::input::file_label;
use crate::io::{messages, output, picture};

#[derive(Args, Debug)]
pub(crate) struct Arguments {
    /// A tour, its first steps, a clue grid or a faulty attempt, in any form that verify reads; - is standard input
    #[arg(value_name = "FILE", default_value = "-")]
    file: PathBuf,
    #[command(flatten)]
    board: BoardArgs,
    #[command(flatten)]
    form: FormArgs,
    /// The text above the picture; "" for none
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    title: Option<String>,
    /// Which tour to draw, from 1, if the file holds several
    #[arg(long, value_name = "N")]
    number: Option<NonZeroUsize>,
    /// Draw the path alone, without numbers
    #[arg(long)]
    path_only: bool,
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
    let tour = report.legal_part();
    let marked = (report.fault_count() > 0 || report.length() == 0).then(|| Marked::new(&attempt));
    let file = file_label(&arguments.file);
    if arguments.path_only && marked.as_ref().is_some_and(Marked::is_clue_grid) {
        return Err(Failure::BadInput(format!("{file}: a clue grid has no path for --path-only")));
    }
    format.map(|format| picture::check_memory(attempt.board(), false, format)).transpose()?;
    let drawing = match (&marked, format) {
        (Some(marked), Some(format)) => Picture::attempt(marked, title)?.render(format)?,
        (Some(marked), None) => attempt_drawing(marked, title)?.into_bytes(),
        (None, Some(format)) if arguments.path_only => {
            Picture::path(tour, title)?.render(format)?
        }
        (None, Some(format)) => Picture::tour(tour, title)?.render(format)?,
        (None, None) => text_drawing(tour, title, !arguments.path_only)?.into_bytes(),
    };
    output::write(path, drawing)?;
    for note in FLAGS.notes(&attempt).iter().filter(|_| !general.quiet) {
        messages::note(note);
    }
    match marked.as_ref().and_then(|marked| marked.faults().first()) {
        Some(fault) => Err(Failure::ProvenNo(format!("{file}: not a valid tour: {fault}"))),
        None => Ok(Ending::Answer),
    }
}

fn chosen_attempt(arguments: &Arguments) -> Result<Attempt, Failure> {
    let reader = arguments.form.reader(&[&arguments.file], &arguments.board)?;
    let mut attempts = read_with(&arguments.file, |text| tours_or_clues(&reader, text))?;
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

/// A grid with gaps in its numbers is read as `solve` reads it.
fn tours_or_clues(reader: &Reader, text: &str) -> Result<Vec<Attempt>, ReadError> {
    let tours = reader.tours(text);
    let has_gaps = |grid: &Attempt| grid.visits().iter().zip(0..).any(|(at, step)| at.step > step);
    match tours.as_deref() {
        Ok([only]) if !has_gaps(only) => tours,
        Ok([_, _, ..]) => tours,
        _ => reader.clues(text).map(|grid| vec![grid]).or(tours),
    }
}

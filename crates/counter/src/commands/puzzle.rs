//! `knights puzzle`

use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use knights_board::Watcher;
use knights_puzzle::clues::{Difficulty, Made, MakeError, Puzzle, Recipe};
use knights_report::puzzles::{MadePuzzle, NoPuzzle, Settled};
use knights_tour::Tour;

use crate::args::handout::checked_title;
use crate::args::puzzles::{LIMIT_NAMES, PuzzleArgs, SOLUTION_LIMIT, TimeLimit, seed};
use crate::args::tour_file::read_one_tour;
use crate::args::{Format, General};
use crate::failure::{Failure, Outcome};
use crate::io::input::file_label;
use crate::io::{output, picture};

#[derive(Clone, Copy, Debug, ValueEnum)]
enum DifficultyName {
    /// Two simple rules finish it
    Easy,
    /// Four rules finish it, still without guessing
    Medium,
    /// No clue to spare; expect trial and error
    Hard,
}

#[derive(Args, Debug)]
pub(crate) struct Arguments {
    #[command(flatten)]
    question: PuzzleArgs,
    /// The reasoning needed
    #[arg(long, value_enum, default_value = "easy", ignore_case = true)]
    difficulty: DifficultyName,
    /// Make the puzzle from this tour
    #[arg(long, value_name = "FILE", conflicts_with_all = ["from", "to"])]
    tour: Option<PathBuf>,
    /// Keep just these steps of the tour, counted from 1, and say whether the solution is unique
    #[arg(long, value_name = "N,N", value_delimiter = ',', value_parser = parse_step)]
    #[arg(requires = "tour", conflicts_with_all = ["difficulty", "from", "to"])]
    clues: Vec<usize>,
    /// Print the solution too; JSON always has it
    #[arg(long)]
    solution: bool,
    /// The text above the picture that -o names; "" for the board alone
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    title: Option<String>,
    #[command(flatten)]
    limit: TimeLimit,
    /// The form of the output
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub(crate) fn run(arguments: &Arguments, general: &General) -> Outcome {
    let (picture, path) = picture::or_text(general.output.as_deref());
    let title = match (&arguments.title, picture) {
        (Some(_), None) => return Err(picture::needed_for("--title")),
        (Some(title), Some((_, format))) => Some(checked_title(title, format)?),
        (None, _) => None,
    };
    let tour = arguments.tour.as_deref().map(|path| read_tour(path, arguments)).transpose()?;
    let watcher = arguments.limit.watcher(general);
    let seed = seed(general);
    let difficulty = match arguments.difficulty {
        DifficultyName::Easy => Difficulty::Easy,
        DifficultyName::Medium => Difficulty::Medium,
        DifficultyName::Hard => Difficulty::Hard,
    };
    let seeded = |made: Made| MadePuzzle::seeded(&made, difficulty, seed);
    let made = match tour {
        Some(tour) if !arguments.clues.is_empty() => Ok(chosen(&tour, &arguments.clues, &watcher)?),
        Some(tour) => Made::from_tour(tour, difficulty, seed, &watcher).map(seeded),
        None => Recipe { question: arguments.question.resolve()?, difficulty }
            .make(seed, &watcher)
            .map(seeded),
    };
    let report = match made {
        Err(error) if arguments.format == Format::Json => return refuse_in_json(error, path),
        made => made?.showing_solution(arguments.solution),
    };
    if let Some((file, format)) = picture {
        output::write(Some(file), report.picture(title.as_deref()).render(format)?)?;
    }
    output::show(path, arguments.format, &report)?;
    Ok(report.verdict.into())
}

fn parse_step(text: &str) -> Result<usize, String> {
    let step = text.trim().parse().ok().filter(|&step| step > 0);
    step.ok_or_else(|| "give step numbers from 1, such as 1,20,40,64".to_owned())
}

/// The puzzle is closed only if that is asked for, even where its tour could close.
fn read_tour(path: &Path, arguments: &Arguments) -> Result<Tour, Failure> {
    let tour = read_one_tour(path, &arguments.question.board.named())?;
    let (board, piece, squares) = (tour.board(), tour.piece(), tour.squares());
    let (first, last, closed) = (squares[0], squares[squares.len() - 1], arguments.question.closed);
    if closed && !board.could_close(piece, squares) {
        let (file, first, last) = (file_label(path), board.name(first), board.name(last));
        return Err(Failure::BadInput(format!(
            "{file}: --closed needs a closed tour, and this one cannot go on from {last} to {first}"
        )));
    }
    Ok(Tour::new(board.clone(), piece.clone(), squares.to_vec(), closed))
}

fn chosen(tour: &Tour, clues: &[usize], watcher: &dyn Watcher) -> Result<MadePuzzle, Failure> {
    let last = tour.squares().len();
    if let Some(step) = clues.iter().find(|&&step| step > last) {
        return Err(Failure::BadInput(format!("--clues: {step} is past the last step, {last}")));
    }
    let puzzle = Puzzle::from_tour(tour, |step| clues.contains(&(step + 1)))?;
    Ok(MadePuzzle::chosen(&puzzle, tour, &puzzle.solve(SOLUTION_LIMIT, watcher), LIMIT_NAMES))
}

fn refuse_in_json(error: MakeError, path: Option<&Path>) -> Outcome {
    let (verdict, reason) = match Failure::from(error) {
        Failure::ProvenNo(reason) => (Settled::Impossible, reason),
        Failure::Unsettled(reason) => (Settled::Unknown, reason),
        other => return Err(other),
    };
    output::show(path, Format::Json, &NoPuzzle::new(verdict, reason))?;
    Ok(verdict.into())
}

//! `knights puzzle`

use std::path::{Path, PathBuf};

use clap::Args;
use knights_board::Watcher;
use knights_puzzle::clues::{Made, MakeError, Puzzle};
use knights_report::puzzles::{MadePuzzle, NoPuzzle, Settled};
use knights_tour::Tour;

use crate::args::puzzles::{LIMIT_NAMES, RecipeArgs, SOLUTION_LIMIT, TimeLimit, seed};
use crate::args::tour_file::read_one_tour;
use crate::args::{Format, General};
use crate::failure::{Failure, Outcome};
use crate::io::input::file_label;
use crate::io::output;

#[derive(Args, Debug)]
pub(crate) struct Arguments {
    #[command(flatten)]
    recipe: RecipeArgs,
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
    #[command(flatten)]
    limit: TimeLimit,
    /// The form of the output
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub(crate) fn run(arguments: &Arguments, general: &General) -> Outcome {
    let tour = arguments.tour.as_deref().map(|path| read_tour(path, arguments)).transpose()?;
    let watcher = arguments.limit.watcher(general);
    let seed = seed(general);
    let difficulty = arguments.recipe.difficulty();
    let seeded = |made: Made| MadePuzzle::seeded(&made, difficulty, seed);
    let made = match tour {
        Some(tour) if !arguments.clues.is_empty() => Ok(chosen(&tour, &arguments.clues, &watcher)?),
        Some(tour) => Made::from_tour(tour, difficulty, seed, &watcher).map(seeded),
        None => arguments.recipe.resolve()?.make(seed, &watcher).map(seeded),
    };
    let report = match made {
        Err(error) if arguments.format == Format::Json => return refuse_in_json(error, general),
        made => made?.showing_solution(arguments.solution),
    };
    output::show(general.output.as_deref(), arguments.format, &report)?;
    Ok(report.verdict.into())
}

fn parse_step(text: &str) -> Result<usize, String> {
    let step = text.trim().parse().ok().filter(|&step| step > 0);
    step.ok_or_else(|| "give step numbers from 1, such as 1,20,40,64".to_owned())
}

/// The puzzle is closed only if that is asked for, even where its tour could close.
fn read_tour(path: &Path, arguments: &Arguments) -> Result<Tour, Failure> {
    let mut options = arguments.recipe.board.named.clone();
    options.board = options.board.or(arguments.recipe.board.size.clone());
    let tour = read_one_tour(path, &options)?;
    let (board, piece, squares) = (tour.board(), tour.piece(), tour.squares());
    let (first, last, closed) =
        (squares[0], squares[squares.len() - 1], arguments.recipe.ends.closed);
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

fn refuse_in_json(error: MakeError, general: &General) -> Outcome {
    let (verdict, reason) = match Failure::from(error) {
        Failure::ProvenNo(reason) => (Settled::Impossible, reason),
        Failure::Unsettled(reason) => (Settled::Unknown, reason),
        other => return Err(other),
    };
    output::show(general.output.as_deref(), Format::Json, &NoPuzzle::new(verdict, reason))?;
    Ok(verdict.into())
}

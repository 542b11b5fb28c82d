//! `knights puzzle`

use std::path::{Path, PathBuf};

use clap::Args;
use knights_board::Watcher;
use knights_puzzle::clues::{Made, MakeError, Puzzle};
use knights_tour::Tour;
use serde_json::json;

use crate::args::puzzles::{
    RecipeArgs, SOLUTION_LIMIT, TimeLimit, clues_json, clues_text, completed, seed, title,
};
use crate::args::tour_file::read_one_tour;
use crate::args::{Format, General};
use crate::failure::{Ending, Failure, Outcome};
use crate::io::input::file_label;
use crate::io::output::{self, board_json, grouped, plural};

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
    let (watcher, seed) = (arguments.limit.watcher(general), seed(general));
    let difficulty = arguments.recipe.difficulty();
    let made = match tour {
        Some(tour) if !arguments.clues.is_empty() => {
            return with_chosen_clues(&tour, arguments, general, &watcher);
        }
        Some(tour) => Made::from_tour(tour, difficulty, seed, &watcher),
        None => arguments.recipe.resolve()?.make(seed, &watcher),
    };
    let Made { puzzle, solution } = match made {
        Err(error) if arguments.format == Format::Json => return refuse_in_json(error, general),
        made => made?,
    };
    let (rating, level) = (puzzle.rating(), difficulty.name());
    let mut remark = format!("{level} puzzle, seed {seed}\n{}", task(&puzzle));
    if rating < difficulty {
        remark += &format!("\nThe {} rules are enough for it, on so few squares.", rating.name());
    }
    let fields = json!({
        "difficulty": level, "seed": seed.to_string(), "unique": true,
        "solutions": "1", "capped": false,
    });
    show(&puzzle, &solution, &remark, fields, arguments, general)?;
    Ok(Ending::Answer)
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
    if closed && (squares.len() < 3 || !board.is_move(piece, last, first)) {
        let (file, first, last) = (file_label(path), board.name(first), board.name(last));
        return Err(Failure::BadInput(format!(
            "{file}: --closed needs a closed tour, and this one cannot go on from {last} to {first}"
        )));
    }
    Ok(Tour::new(board.clone(), piece.clone(), squares.to_vec(), closed))
}

fn with_chosen_clues(
    tour: &Tour,
    arguments: &Arguments,
    general: &General,
    watcher: &dyn Watcher,
) -> Outcome {
    let last = tour.squares().len();
    if let Some(step) = arguments.clues.iter().find(|&&step| step > last) {
        return Err(Failure::BadInput(format!("--clues: {step} is past the last step, {last}")));
    }
    let puzzle = Puzzle::from_tour(tour, |step| arguments.clues.contains(&(step + 1)))?;
    let found = puzzle.solve(SOLUTION_LIMIT, watcher);
    let unique = (found.count > 1 || !found.stopped).then(|| found.is_unique());
    let count = grouped(found.count);
    let verdict = match unique {
        Some(true) => "The solution is unique.".to_owned(),
        Some(false) if found.capped => {
            format!("Not unique: there are more than {count} solutions.")
        }
        Some(false) if found.stopped => format!("Not unique: there are {count} solutions or more."),
        Some(false) => format!("Not unique: there are {count} solutions."),
        None => "Unknown whether the solution is unique; raise --time-limit or add clues.".into(),
    };
    let remark = format!("puzzle with {}\n{verdict}", plural(puzzle.clue_count() as u64, "clue"));
    let fields = json!({
        "unique": unique, "solutions": found.count.max(1).to_string(),
        "capped": found.capped || found.stopped,
    });
    show(&puzzle, tour, &remark, fields, arguments, general)?;
    Ok(if unique.is_some() { Ending::Answer } else { Ending::Unsettled })
}

fn task(puzzle: &Puzzle) -> String {
    let last = puzzle.board().square_count();
    let closing = if puzzle.is_closed() { ", and the first from the last" } else { "" };
    format!(
        "Number the squares 1 to {last}, each a move from the one before{closing}. There is one way."
    )
}

fn refuse_in_json(error: MakeError, general: &General) -> Outcome {
    let (verdict, ending, reason) = match Failure::from(error) {
        Failure::ProvenNo(reason) => ("impossible", Ending::ProvenNo, reason),
        Failure::Unsettled(reason) => ("unknown", Ending::Unsettled, reason),
        other => return Err(other),
    };
    let json = json!({"verdict": verdict, "reason": reason, "clues": null, "solution": null});
    output::write_json(general.output.as_deref(), &json)?;
    Ok(ending)
}

fn show(
    puzzle: &Puzzle,
    solution: &Tour,
    remark: &str,
    fields: serde_json::Value,
    arguments: &Arguments,
    general: &General,
) -> Result<(), Failure> {
    let (solution, path) = (completed(puzzle, solution)?, general.output.as_deref());
    match arguments.format {
        Format::Text => {
            let mut text = format!("{}; {remark}\n{}", title(puzzle), clues_text(puzzle));
            if arguments.solution {
                text += &format!("\nSolution:\n{}", clues_text(&solution));
            }
            output::write(path, text)
        }
        Format::Json => {
            let mut json = board_json(puzzle.board(), puzzle.piece());
            json["closed"] = puzzle.is_closed().into();
            json["verdict"] = if fields["unique"].is_null() { "unknown" } else { "found" }.into();
            json["rating"] = json!((fields["unique"] == true).then(|| puzzle.rating().name()));
            for (name, value) in fields.as_object().into_iter().flatten() {
                json[name] = value.clone();
            }
            json["clues"] = clues_json(puzzle);
            json["solution"] = clues_json(&solution);
            output::write_json(path, &json)
        }
    }
}

//! `knights degrees`

use clap::Args;
use knights_census::{Question, TourGraph};
use serde_json::json;

use crate::args::question::parse_moves;
use crate::args::{BareBoardArgs, Format, General};
use crate::failure::{Ending, Outcome};
use crate::io::output::{self, describe_board, json_grid, plural, text_grid};

#[derive(Args, Debug)]
pub(crate) struct Arguments {
    #[command(flatten)]
    board: BareBoardArgs,
    /// A move to leave out, such as a1-b3; repeatable
    #[arg(long, value_name = "MOVE", value_delimiter = ',')]
    forbid: Vec<String>,
    /// The form of the output
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub(crate) fn run(arguments: &Arguments, general: &General) -> Outcome {
    let (board, piece) = arguments.board.resolve()?;
    let mut question = Question::new(board.clone(), piece.clone());
    question.forbidden = parse_moves("--forbid", &arguments.forbid, &board)?;
    let TourGraph { moves, graph, .. } = question.graph()?;
    let degree = |square| moves.vertex(square).map_or(0, |vertex| graph.degree(vertex));
    let total = graph.edges().len();
    let path = general.output.as_deref();
    match arguments.format {
        Format::Text => {
            let grid = text_grid(&board, |square| degree(square).to_string());
            let (board, total) = (describe_board(&board), plural(total as u64, "move"));
            output::write(
                path,
                format!("{board}; {piece}; {total} in all, and from each square:\n{grid}"),
            )?;
        }
        Format::Json => {
            let grid = json_grid(&board, |square| degree(square).into());
            let (board, piece) = (board.to_string(), piece.to_string());
            output::write_json(
                path,
                &json!({"board": board, "piece": piece, "moves": total, "grid": grid}),
            )?;
        }
    }
    Ok(Ending::Answer)
}

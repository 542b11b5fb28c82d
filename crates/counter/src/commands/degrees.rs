//! `knights degrees`

use clap::Args;
use knights_board::MoveGraph;
use serde_json::json;

use crate::arguments::{BareBoardArgs, Format, General};
use crate::failure::{Ending, Outcome};
use crate::output::{self, describe_board, json_grid, plural, text_grid};

#[derive(Args, Debug)]
pub(crate) struct Arguments {
    #[command(flatten)]
    board: BareBoardArgs,
    /// The form of the output
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub(crate) fn run(arguments: &Arguments, general: &General) -> Outcome {
    let (board, piece) = arguments.board.resolve()?;
    let moves = MoveGraph::new(&board, &piece)?;
    let degree = |square| moves.vertex(square).map_or(0, |vertex| moves.graph().degree(vertex));
    let total = moves.graph().edges().len();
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

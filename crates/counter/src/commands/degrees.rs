//! `knights degrees`

use clap::Args;
use knights_census::Question;
use knights_report::counts::Degrees;

use crate::args::question::parse_moves;
use crate::args::{BareBoardArgs, Format, General};
use crate::failure::{Ending, Outcome};
use crate::io::output;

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
    let mut question = Question::new(board, piece);
    question.forbidden = parse_moves("--forbid", &arguments.forbid, &question.board)?;
    let tours = question.graph()?;
    output::show(general.output.as_deref(), arguments.format, &Degrees::new(&question, &tours))?;
    Ok(Ending::Answer)
}

//! `knights degrees`

use clap::Args;
use knights_board::Unwatched;
use knights_report::counts::Degrees;
use knights_report::front::Typed;

use crate::advice::FLAGS;
use crate::args::question::moves;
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
    let typed = Typed { forbid: moves(&arguments.forbid), ..Typed::default() };
    let tours = typed.question(arguments.board.place()?, &FLAGS)?.graph(&Unwatched)?;
    output::show(general.output.as_deref(), arguments.format, &Degrees::new(&tours))?;
    Ok(Ending::Answer)
}

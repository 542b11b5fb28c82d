//! `knights recurrence`

use clap::{Args, value_parser};
use knights_board::Board;
use knights_census::{Census, Place, Question};
use knights_report::counts::StripRecurrence;
use knights_report::front::{Attempted, Typed, TypedOptions};

use crate::advice::{FLAGS, failure};
use crate::args::counting::{EngineArgs, parse_modulus};
use crate::args::question::ConventionArgs;
use crate::args::{Format, General};
use crate::failure::{Ending, Failure, Outcome};
use crate::io::progress::Progress;
use crate::io::{output, provenance};

#[derive(Args, Debug)]
pub(crate) struct Arguments {
    /// The rows of every board
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    rows: u32,
    /// The columns that each term adds
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u32).range(1..))]
    step: u32,
    /// The columns of the first term [default: the step]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    first: Option<u32>,
    /// knight, wazir, king, another named leaper, a leaper 1,4 or a compound 1,2+0,1
    #[arg(long, value_name = "PIECE", default_value = "knight")]
    piece: String,
    #[command(flatten)]
    tours: ConventionArgs,
    /// Work modulo this prime, which reaches far longer recurrences
    #[arg(long = "mod", value_name = "P", value_parser = parse_modulus)]
    modulus: Option<u32>,
    /// Count at least this many terms, such as the number that would prove the recurrence
    #[arg(long, value_name = "N", default_value_t = 0, hide_default_value = true)]
    terms: usize,
    #[command(flatten)]
    engine: EngineArgs,
    /// Count the terms again by a sweep in another order, and compare
    #[arg(long)]
    check: bool,
    /// The form of the output
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

impl Arguments {
    fn question(&self, columns: u32) -> Result<Question, Failure> {
        let board = Board::rectangle(self.rows, columns)?;
        Census::check_size(&board)?;
        let typed = Typed { modulus: self.modulus, ..self.tours.typed() };
        Ok(typed.question(Place::Board(board, self.piece.parse()?), &FLAGS)?)
    }
}

pub(crate) fn run(arguments: &Arguments, general: &General) -> Outcome {
    let columns = arguments.first.unwrap_or(arguments.step);
    let first = arguments.question(columns)?;
    if arguments.question(columns + 1)?.named() != first.named() {
        let problem = "a recurrence needs squares that stay put, which the right corners do not";
        return Err(Failure::BadInput(problem.to_owned()));
    }
    let options =
        TypedOptions { check: arguments.check, ..arguments.engine.typed() }.options(&FLAGS)?;
    let path = general.output.as_deref();
    let progress = Progress::new(general.quiet).catching_signals();
    let found =
        Census::new(&options, &progress).recurrence(&first, arguments.step, arguments.terms);
    let work = Attempted::Recurrence { is_exact: arguments.modulus.is_none() };
    let found = found.map_err(|error| progress.explain(failure(error, work)))?;
    drop(progress);
    output::show(path, arguments.format, &provenance::now().sign(StripRecurrence::new(&found)))?;
    Ok(Ending::Answer)
}

//! `knights recurrence`

use clap::{Args, value_parser};
use knights_census::Census;
use knights_report::counts::StripRecurrence;
use knights_report::front::{Attempted, Extent, Typed, TypedFamily, TypedOptions};

use crate::advice::{FLAGS, failure};
use crate::args::counting::{EngineArgs, parse_modulus};
use crate::args::family::{FOR_GRAPHS, FamilyArgs};
use crate::args::question::ConditionArgs;
use crate::args::{BoardArgs, Format, General};
use crate::failure::{Ending, Outcome};
use crate::io::progress::Progress;
use crate::io::{output, provenance};

#[derive(Args, Debug)]
pub(crate) struct Arguments {
    /// The rows of every board; the columns grow
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    #[arg(conflicts_with_all = FOR_GRAPHS)]
    rows: Option<u32>,
    /// Let those rows grow cell by cell
    #[arg(long)]
    cells: bool,
    /// The columns of every board; the rows grow
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    #[arg(conflicts_with_all = FOR_GRAPHS)]
    columns: Option<u32>,
    /// The columns, rows, cells or layers of a graph that each term adds
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u32).range(1..))]
    step: u32,
    /// Those of the first term [default: the step]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    first: Option<u32>,
    #[command(flatten)]
    family: FamilyArgs,
    #[command(flatten)]
    tours: ConditionArgs,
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

pub(crate) fn run(arguments: &Arguments, general: &General) -> Outcome {
    let options =
        TypedOptions { check: arguments.check, ..arguments.engine.typed() }.options(&FLAGS)?;
    let tours = arguments.tours.typed(&BoardArgs::default())?;
    let tours = Typed { modulus: arguments.modulus, ..tours };
    let [rows, columns] = [arguments.rows, arguments.columns].map(|side| side.map(Extent::One));
    let family = TypedFamily { rows, columns, ..arguments.family.typed(options.memory)? };
    let first = arguments.first.unwrap_or(arguments.step);
    let family = family.endless(first, arguments.cells, &tours, &FLAGS)?;
    let path = general.output.as_deref();
    let progress = Progress::new(general.quiet).catching_signals();
    let found =
        Census::new(&options, &progress).recurrence(&family, arguments.step, arguments.terms);
    let work = Attempted::Recurrence { is_exact: arguments.modulus.is_none() };
    let found = found.map_err(|error| progress.explain(failure(error, work)))?;
    drop(progress);
    output::show(path, arguments.format, &provenance::now().sign(StripRecurrence::new(&found)))?;
    Ok(Ending::Answer)
}

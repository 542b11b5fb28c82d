//! `knights exists`

use clap::Args;
use knights_report::tours::Existence;

use crate::args::General;
use crate::args::request::{RequestArgs, ending};
use crate::failure::Outcome;
use crate::io::output::{self, Format};

#[derive(Args, Debug)]
pub(crate) struct Arguments {
    #[command(flatten)]
    request: RequestArgs,
    /// The form of the output
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub(crate) fn run(arguments: &Arguments, general: &General) -> Outcome {
    let request = arguments.request.resolve(None)?;
    let result = request.try_exists(&arguments.request.watcher(general));
    let existence = Existence::new(&request, &result, &arguments.request.advice());
    output::show(general.output.as_deref(), arguments.format, &existence)?;
    Ok(ending(&result))
}

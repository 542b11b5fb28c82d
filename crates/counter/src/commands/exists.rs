//! `knights exists`

use clap::Args;

use crate::args::request::{RequestArgs, ending, sentence};
use crate::args::{Format, General};
use crate::failure::Outcome;
use crate::io::output;

#[derive(Args, Debug)]
pub(crate) struct Arguments {
    #[command(flatten)]
    request: RequestArgs,
    /// The form of the output
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub(crate) fn run(arguments: &Arguments, general: &General) -> Outcome {
    let wanted = arguments.request.resolve()?;
    let verdict = wanted.within_limit(general, |watcher| wanted.request(None).exists(watcher));
    let (path, closed) = (general.output.as_deref(), wanted.is_closed());
    match arguments.format {
        Format::Text => {
            let (drawing, title) = (wanted.drawing(), wanted.title(closed));
            output::write(path, format!("{drawing}{title}\n{}\n", sentence(&verdict)))?;
        }
        Format::Json => output::write_json(path, &wanted.json(&verdict, closed))?,
    }
    Ok(ending(&verdict))
}

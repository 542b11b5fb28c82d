//! `knights merge`

use std::path::PathBuf;

use clap::Args;
use knights_census::{Census, Options};

use super::count::show;
use crate::args::graph::GraphArgs;
use crate::args::{Format, General};
use crate::failure::{Ending, Failure, Outcome};
use crate::io::input::{file_label, read_text};
use crate::io::output::Results;
use crate::io::progress::Progress;

const MAX_FILE_BYTES: u64 = 64 << 20;

#[derive(Args, Debug)]
pub(crate) struct Arguments {
    /// What `count --shard` wrote, in any order; a file may hold several shards
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    graph: GraphArgs,
    /// The form of the output
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub(crate) fn run(arguments: &Arguments, general: &General) -> Outcome {
    let read = |path: &PathBuf| Ok((file_label(path), read_text(path, MAX_FILE_BYTES)?));
    let files: Vec<_> = arguments.files.iter().map(read).collect::<Result<_, Failure>>()?;
    let graph = arguments.graph.read(None)?.map(|it| it.only("shards are of")).transpose()?;
    let mut results = Results::new(general.output.as_deref(), graph.is_some())?;
    let report = Census::new(&Options::default(), &Progress::new(general.quiet))
        .merge(&files, graph.as_ref())?;
    let shown = show(&report, arguments.format, &mut results, general);
    results.finish(shown.map(|()| Ending::Answer))
}

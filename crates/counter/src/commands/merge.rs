//! `knights merge`

use std::path::PathBuf;

use clap::Args;
use knights_census::{Census, GraphQuestion, Options};
use knights_report::counts::GraphCount;

use super::count::show;
use crate::args::graph::GraphArgs;
use crate::args::{Format, General};
use crate::failure::{Ending, Failure, Outcome};
use crate::io::input::{file_label, read_text};
use crate::io::progress::Progress;
use crate::io::{output, provenance};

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
    let options = Options::default();
    let Some(graphs) = arguments.graph.read()? else {
        let report = Census::new(&options, &Progress::new(general.quiet)).merge(&files)?;
        return show(&report, arguments.format, general).map(|()| Ending::Answer);
    };
    graphs.need_one("shards are of")?;
    let pose = |question: &mut GraphQuestion| {
        *question = Census::question_of_shards(question, &files)?;
        Ok(())
    };
    graphs.each(general, pose, |graph| {
        let report = Census::new(&options, &Progress::new(general.quiet))
            .merge_graph(&graph.question, &files)?;
        let result = provenance::now().sign(GraphCount::new(graph, &report));
        output::show(general.output.as_deref(), arguments.format, &result).map(|()| Ending::Answer)
    })
}

//! The options that the counting commands share.

use std::path::{Path, PathBuf};

use clap::{ArgGroup, Args, ValueEnum};
use knights_census::{Engine, Options, Shard, StagePart};

use crate::args::parse_memory;
use crate::failure::Failure;

#[derive(Clone, Copy, Debug, Default, ValueEnum)]
enum EngineName {
    /// Whichever is predicted to be cheaper
    #[default]
    Auto,
    /// A depth-first search that visits every tour
    Dfs,
    /// A sweep across the board that visits none
    Frontier,
    /// The textbook sweep over a hash map; slow, for comparison
    Plain,
}

/// The engine and its limits.
#[derive(Args, Debug)]
pub(crate) struct EngineArgs {
    /// How to count
    #[arg(long, value_enum, default_value_t)]
    engine: EngineName,
    /// The memory to stay within, such as 8GiB [default: most of what is free]
    #[arg(long, value_name = "SIZE", value_parser = parse_memory)]
    memory: Option<u64>,
    /// Refuse work predicted to take more core-hours than this [default: 6, or a year's with
    /// --checkpoint or --shard]
    #[arg(long, value_name = "HOURS", value_parser = parse_hours)]
    max_hours: Option<f64>,
}

impl EngineArgs {
    pub(crate) fn options(&self) -> Options {
        let mut options = Options::default();
        options.engine = match self.engine {
            EngineName::Auto => Engine::Auto,
            EngineName::Dfs => Engine::Dfs,
            EngineName::Frontier => Engine::Frontier,
            EngineName::Plain => Engine::Plain,
        };
        options.memory = self.memory;
        options.max_cpu_seconds = self.max_hours.map(|hours| hours * 3600.0);
        options
    }
}

fn parse_hours(text: &str) -> Result<f64, String> {
    let hours = text.parse().ok().filter(|&hours: &f64| hours > 0.0);
    hours.ok_or_else(|| "give a positive number of hours".to_owned())
}

/// The options of `count` and `table`.
#[derive(Args, Debug)]
#[command(group = ArgGroup::new("folder").multiple(true))]
pub(crate) struct CountArgs {
    /// Count tours up to the board's symmetries and reversal
    #[arg(long, conflicts_with = "directed")]
    pub(crate) distinct: bool,
    #[command(flatten)]
    engine: EngineArgs,
    /// Count again by an independent route, and compare
    #[arg(long)]
    check: bool,
    /// Print the plan and its predicted cost, and count nothing
    #[arg(long)]
    pub(crate) dry_run: bool,
    /// Save progress in this folder, and resume from it
    #[arg(long, value_name = "DIR", group = "folder")]
    checkpoint: Option<PathBuf>,
    /// Let layers that do not fit in memory go to this folder [default: the checkpoint folder]
    #[arg(long, value_name = "DIR", group = "folder")]
    scratch: Option<PathBuf>,
    /// The most that those layers may take, such as 40GiB [default: most of what is free there]
    #[arg(long, value_name = "SIZE", value_parser = parse_memory, requires = "folder")]
    disk: Option<u64>,
    /// Work only on this stage, from 0, in a checkpoint folder that all the parts share
    #[arg(long, value_name = "S", requires_all = ["part", "checkpoint"])]
    stage: Option<u64>,
    /// Do part I of N of that stage, from 0; without the two, the same command prints the result
    #[arg(long, value_name = "I/N", value_parser = parse_part, requires = "stage")]
    part: Option<Shard>,
}

fn parse_part(text: &str) -> Result<Shard, String> {
    let most = Shard::MAX_PARTS;
    text.parse().map_err(|_| format!("give I/N, such as 0/16, with I below N and N up to {most}"))
}

impl CountArgs {
    pub(crate) fn options(&self) -> Options {
        let mut options = self.engine.options();
        options.check = self.check;
        options.checkpoint.clone_from(&self.checkpoint);
        options.scratch.clone_from(&self.scratch);
        options.disk = self.disk;
        options
    }

    pub(crate) fn part(&self) -> Option<StagePart> {
        Some(StagePart { stage: self.stage?, part: self.part? })
    }
}

/// Refuses an output file that cannot be written before the work that would fill it, and leaves
/// it as it is.
pub(crate) fn check_writable(path: Option<&Path>) -> Result<(), Failure> {
    let Some(path) = path.filter(|&path| path != Path::new("-")) else { return Ok(()) };
    let trial = if path.is_file() || path.is_dir() {
        std::fs::File::options().append(true).open(path)
    } else if path.exists() {
        // Opening a pipe would wait for its reader, and closing it would end the stream.
        return Ok(());
    } else {
        tempfile::tempfile_in(Path::new(".").join(path).parent().unwrap_or(path))
    };
    let refuse = |error| Failure::BadInput(format!("cannot write {}: {error}", path.display()));
    trial.map(drop).map_err(refuse)
}

//! The options that the counting commands share.

use std::path::PathBuf;

use clap::builder::{PossibleValue, PossibleValuesParser};
use clap::{ArgGroup, Args};
use knights_census::{Options, Question, Shard, StagePart};
use knights_report::front::{ENGINES, TypedOptions};

use crate::advice::FLAGS;
use crate::args::parse_memory;
use crate::failure::Failure;

/// The engine and its limits.
#[derive(Args, Debug)]
pub(crate) struct EngineArgs {
    /// How to count
    #[arg(long, default_value = "auto", value_parser = engines())]
    engine: String,
    /// The memory to stay within, such as 8GiB [default: most of what is free]
    #[arg(long, value_name = "SIZE", value_parser = parse_memory)]
    memory: Option<u64>,
    /// Refuse work predicted to take more core-hours than this [default: 6, or a year's with
    /// --checkpoint or --shard]
    #[arg(long, value_name = "HOURS", value_parser = parse_hours)]
    max_hours: Option<f64>,
}

impl EngineArgs {
    pub(crate) fn typed(&self) -> TypedOptions {
        let &EngineArgs { ref engine, memory, max_hours } = self;
        TypedOptions { engine: Some(engine.clone()), memory, max_hours, ..TypedOptions::default() }
    }
}

fn engines() -> PossibleValuesParser {
    ENGINES.map(|(engine, help)| PossibleValue::new(engine.to_string()).help(help)).into()
}

fn parse_hours(text: &str) -> Result<f64, String> {
    let hours = text.parse().ok().filter(|&hours: &f64| hours > 0.0);
    hours.ok_or_else(|| "give a positive number of hours".to_owned())
}

/// The options of `count` and `table`.
#[derive(Args, Debug)]
#[command(group = ArgGroup::new("folder").multiple(true))]
pub(crate) struct CountArgs {
    /// Give the count modulo P, from 2 to 2^31, which is far quicker on a long strip
    #[arg(long = "mod", value_name = "P", value_parser = parse_modulus)]
    pub(crate) modulus: Option<u32>,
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

pub(crate) fn parse_modulus(text: &str) -> Result<u32, &'static str> {
    let modulus = text.parse().ok().filter(|modulus| Question::MODULI.contains(modulus));
    modulus.ok_or("give a whole number from 2 to 2147483648")
}

fn parse_part(text: &str) -> Result<Shard, String> {
    let most = Shard::MAX_PARTS;
    text.parse().map_err(|_| format!("give I/N, such as 0/16, with I below N and N up to {most}"))
}

impl CountArgs {
    pub(crate) fn options(&self) -> Result<Options, Failure> {
        let typed = TypedOptions {
            check: self.check,
            checkpoint: self.checkpoint.clone(),
            scratch: self.scratch.clone(),
            disk: self.disk,
            ..self.engine.typed()
        };
        Ok(typed.options(&FLAGS)?)
    }

    pub(crate) fn part(&self) -> Option<StagePart> {
        Some(StagePart { stage: self.stage?, part: self.part? })
    }
}

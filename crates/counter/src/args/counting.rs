//! The options that the counting commands share.

use std::path::PathBuf;

use clap::{ArgGroup, Args, ValueEnum};
use knights_board::{Board, Motion, Piece};
use knights_census::{Direction, Engine, Options, Question, Shard, StagePart, Statement};

use crate::args::parse_memory;
use crate::args::question::ConventionArgs;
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

#[derive(Clone, Copy, Debug, ValueEnum)]
enum MotionName {
    HalfTurn,
    QuarterTurn,
    LeftRight,
    TopBottom,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum DirectionName {
    Kept,
    Reversed,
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
    /// Count tours up to the board's symmetries, and unless --directed, up to reversal
    #[arg(long)]
    distinct: bool,
    /// Count only the tours that this carries onto themselves; implies --closed, unless --open
    #[arg(long, value_name = "NAME", conflicts_with = "distinct")]
    symmetry: Option<MotionName>,
    /// Of those, only the tours whose direction the symmetry keeps, or reverses
    #[arg(long, requires = "symmetry")]
    direction: Option<DirectionName>,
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
    let modulus = text.parse().ok().filter(|modulus| Statement::MODULI.contains(modulus));
    modulus.ok_or("give a whole number from 2 to 2147483648")
}

fn parse_part(text: &str) -> Result<Shard, String> {
    let most = Shard::MAX_PARTS;
    text.parse().map_err(|_| format!("give I/N, such as 0/16, with I below N and N up to {most}"))
}

impl CountArgs {
    /// The question that these options and those for the `tours` put to a board.
    pub(crate) fn question(
        &self,
        tours: &ConventionArgs,
        board: Board,
        piece: Piece,
    ) -> Result<Question, Failure> {
        let mut question = tours.resolve(board, piece)?;
        question.distinct = self.distinct;
        question.modulus = self.modulus;
        question.symmetry = self.symmetry.map(|name| match name {
            MotionName::HalfTurn => Motion::HalfTurn,
            MotionName::QuarterTurn => Motion::QuarterTurn,
            MotionName::LeftRight => Motion::LeftRight,
            MotionName::TopBottom => Motion::TopBottom,
        });
        question.direction = self.direction.map(|name| match name {
            DirectionName::Kept => Direction::Kept,
            DirectionName::Reversed => Direction::Reversed,
        });
        Ok(if self.symmetry.is_some() && !tours.says_open() {
            question.closed(true)
        } else {
            question
        })
    }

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

use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;

use crate::{Engine, Error};

/// How to count. No option changes a count.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Options {
    /// The engine.
    pub engine: Engine,
    /// The bytes that the whole process may use; by default, most of what is free.
    pub memory: Option<u64>,
    /// Work predicted to take longer than this, on one core, is refused. The default is six hours,
    /// or a year with a checkpoint or for a shard.
    pub max_cpu_seconds: Option<f64>,
    /// Whether to count again by an independent route, and fail unless the two agree.
    pub check: bool,
    /// A folder in which to save progress, and from which to resume.
    pub checkpoint: Option<PathBuf>,
    /// A folder for layers that do not fit in memory. Without one they go to the checkpoint
    /// folder, and with neither no disk is used.
    pub scratch: Option<PathBuf>,
    /// The bytes that those layers may take; by default, most of what is free there.
    pub disk: Option<u64>,
    /// Whether to count from each square unasked, where that costs next to nothing.
    pub cheap_by_start: bool,
}

/// One of the parts in which processes that share a checkpoint folder do one stage of a count.
/// Unlike shards, parts repeat no work, but a stage can begin only when the one before has ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct StagePart {
    /// The stage, from 0.
    pub stage: u64,
    /// Which part, of how many.
    pub part: Shard,
}

impl fmt::Display for StagePart {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "part {} of stage {}", self.part, self.stage)
    }
}

/// One of several parts of a count.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Shard {
    index: u64,
    of: u64,
}

impl Shard {
    /// The most parts that a count may have.
    pub const MAX_PARTS: u64 = 1_000_000;

    /// Part `index`, from 0, of `of` parts.
    pub fn new(index: u64, of: u64) -> Result<Shard, Error> {
        if !(1..=Shard::MAX_PARTS).contains(&of) {
            let limit = Shard::MAX_PARTS;
            return Err(Error::Invalid(format!("a count has from 1 to {limit} shards")));
        }
        if index >= of {
            let last = of - 1;
            return Err(Error::Invalid(format!("the shards run from 0/{of} to {last}/{of}")));
        }
        Ok(Shard { index, of })
    }

    /// Which part this is, from 0.
    pub fn index(self) -> u64 {
        self.index
    }

    /// How many parts there are.
    pub fn of(self) -> u64 {
        self.of
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}/{}", self.index, self.of)
    }
}

/// Reads `3/16`.
impl FromStr for Shard {
    type Err = Error;

    fn from_str(text: &str) -> Result<Shard, Error> {
        let numbers: Result<Vec<u64>, _> =
            text.split('/').map(|part| part.trim().parse()).collect();
        match numbers.as_deref() {
            Ok(&[index, of]) => Shard::new(index, of),
            _ => Err(Error::Invalid("write a shard as I/N, such as 0/16".to_owned())),
        }
    }
}

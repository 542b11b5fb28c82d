//! What the scheduler asks of every engine.

use std::ops::Range;

use knights_board::Watcher;
use knights_frontier::{self as frontier, PartFault};
use num_bigint::BigUint;

use crate::model::budget::{Budget, Cost};
use crate::model::error::inconsistent;
use crate::reduce::{Counted, Job};
use crate::store::{Folder, Scheme, Split, StageFiles, Storage};
use crate::{Cause, Engine, Error, Receipt, Shard, StagePart};

/// Takes each row of a table, in order.
pub(crate) type Rows<'a> = &'a mut dyn FnMut(usize, &BigUint) -> Result<(), Error>;

/// How an engine would count a job: as a sum over numbered *units*, which are the same on every
/// machine.
pub(crate) trait Plan {
    fn units(&self) -> u64;

    /// What a checkpoint stores in order to know this plan again.
    fn scheme(&self) -> Scheme;

    /// The plan in words.
    fn layout(&self) -> String;

    /// The units of a shard. Work that cannot be divided falls to the first.
    fn shard(&self, shard: Shard) -> Range<u64> {
        if shard.index() == 0 { 0..self.units() } else { 0..0 }
    }

    /// Frees what can be worked out again when it is needed, and tells whether there was any.
    fn put_away(&mut self) -> bool {
        false
    }

    /// The cost of some units within a budget or, if they cannot fit, in the memory that they need.
    /// That memory includes what the budget says is held.
    fn cost(
        &self,
        units: &[Range<u64>],
        budget: &Budget,
        watcher: &dyn Watcher,
    ) -> Result<Cost, Error>;

    /// The stages in which parts would count.
    fn stages(&self, _budget: &Budget) -> u64 {
        1
    }

    /// The stages that the first part laid out, whatever this one's budget.
    fn stages_begun(&self, work: &Assignment) -> u64 {
        let past_all =
            StagePart { stage: u64::MAX, part: Shard::new(0, 1).expect("0/1 is a part") };
        match self.run_part(past_all, work, &mut Receipt::default()) {
            Ok(PartEnd::NoSuchStage(stages)) => stages,
            _ => self.stages(work.budget),
        }
    }

    /// Does a part of a stage, in the files of `work`.
    fn run_part(
        &self,
        _part: StagePart,
        _work: &Assignment,
        _receipt: &mut Receipt,
    ) -> Result<PartEnd, Error> {
        Ok(PartEnd::AsShard)
    }

    /// The sums over the units of `work`. A table's sweep gives `rows` its counts instead.
    fn run(
        &self,
        work: &Assignment,
        receipt: &mut Receipt,
        rows: Rows,
    ) -> Result<Vec<BigUint>, Error>;

    /// The job's result, from the sums over all its units.
    fn counted(&self, sums: &[BigUint]) -> Result<Counted, Error> {
        Ok(Counted::of_sums(sums, 0))
    }

    /// A plan with other intermediate data, to check this one by. It may change the job's hints.
    fn alternative(&self, job: &mut Job, planning: &Planning) -> Result<Box<dyn Plan>, Error>;

    /// The like with the same units, to check a shard by.
    fn reordered(&self, _job: &mut Job, _planning: &Planning) -> Result<Box<dyn Plan>, Error> {
        let problem =
            "a shard of a search cannot be checked by itself, but one of the frontier engine can";
        Err(Error::Invalid(problem.to_owned()))
    }

    /// Uniformly random cycles, each as its edges; none if there is no cycle.
    fn draw(
        &self,
        _how_many: usize,
        _seed: u64,
        _work: &Assignment,
    ) -> Result<Vec<Vec<usize>>, Error> {
        Err(inconsistent("this engine was asked for samples"))
    }
}

/// The circumstances in which a plan is made.
#[derive(Clone, Copy)]
pub(crate) struct Planning<'a> {
    pub(crate) budget: Budget,
    /// The memory that the process really has. `budget` may be a notional one.
    pub(crate) memory: u64,
    /// A sweep whose first rough estimate is past these seconds is refused without a full plan.
    pub(crate) patience: f64,
    pub(crate) storage: Option<&'a Storage>,
    pub(crate) watcher: &'a dyn Watcher,
}

impl<'a> Planning<'a> {
    pub(crate) fn folder(&self) -> Option<&'a Folder> {
        self.storage?.folder.as_ref()
    }

    pub(super) fn allowance(&self) -> frontier::Allowance {
        frontier::Allowance { memory: self.memory, cpu_seconds: self.patience }
    }

    pub(super) fn failure(&self, error: frontier::Error) -> Error {
        Budget { memory: self.memory, ..self.budget }.failure(error)
    }
}

/// Some units to count, and the means to do it.
#[derive(Clone, Copy)]
pub(crate) struct Assignment<'a> {
    pub(crate) units: &'a [Range<u64>],
    pub(crate) split: &'a Split,
    pub(crate) budget: &'a Budget,
    pub(crate) folder: Option<&'a Folder>,
    pub(crate) files: Option<&'a StageFiles>,
    pub(crate) watcher: &'a dyn Watcher,
}

/// How one job's share in a part of a stage ended.
pub(crate) enum PartEnd {
    /// It is done, now or earlier.
    Done,
    /// The job has only so many stages.
    NoSuchStage(u64),
    /// The job has a single stage, and its shards serve as its parts.
    AsShard,
}

impl Assignment<'_> {
    /// A sweep's failure. Parts whose work is lost may then run again.
    pub(super) fn failure(&self, error: frontier::Error) -> Error {
        match (&error, self.folder) {
            (frontier::Error::Part(PartFault::Missing { stage, parts, .. }), Some(folder)) => {
                parts.iter().for_each(|&index| folder.forget_part(*stage, index));
            }
            (frontier::Error::Shelf(problem), Some(_)) => {
                return Error::Storage(format!("{problem}; what is already saved is intact"));
            }
            _ => {}
        }
        self.budget.failure(error)
    }
}

/// The error for parts of a stage that have not finished.
pub(crate) fn missing_parts(stage: u64, parts: Vec<u64>, of: u64) -> Error {
    Error::Invalid(PartFault::Missing { stage, parts, of }.to_string())
}

impl Budget {
    pub(super) fn limits(&self) -> frontier::Limits {
        frontier::Limits {
            memory: self.room(),
            pass_seconds: self.pass_seconds,
            disk: self.disk,
            durable: self.saves,
        }
    }

    /// A sweep's failure under this budget, in the terms of this crate.
    pub(super) fn failure(&self, error: frontier::Error) -> Error {
        let cause = match error {
            frontier::Error::Stopped => return Error::Stopped,
            frontier::Error::Unfit(problem) | frontier::Error::Shelf(problem) => {
                return Error::Storage(problem);
            }
            frontier::Error::Part(fault) => return Error::Invalid(fault.to_string()),
            frontier::Error::Disk { needed } => Cause::Disk { needed, budget: self.disk },
            frontier::Error::Memory { needed } => {
                let needed = needed.max(self.room() + 1).saturating_add(self.held);
                Cause::Memory { needed, budget: self.memory, cpu_seconds: None }
            }
            frontier::Error::TooWide { width, limit } => Cause::Width { width, limit },
            frontier::Error::TooSlow { seconds } => {
                Cause::Time { cpu_seconds: seconds as f64, limit: self.cpu_seconds, rough: true }
            }
            frontier::Error::NoRoomToPlan => Cause::Planning { budget: self.memory },
            frontier::Error::Unplannable => Cause::Unplannable,
        };
        cause.met_by(Engine::Frontier).into()
    }
}

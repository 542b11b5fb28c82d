//! Works through a schedule, under one progress bar and onto one receipt.

use num_bigint::BigUint;

use super::portion::Portion;
use super::task::{PlannedJob, Route, Routes};
use crate::engines::{Assignment, Rows};
use crate::model::budget::Budget;
use crate::reduce::Counted;
use crate::store::{StageFiles, Storage, add_sums};
use crate::{Error, Receipt};

pub(crate) struct Worker<'a> {
    pub(super) budget: Budget,
    pub(super) storage: Option<&'a Storage>,
    pub(super) portion: Portion<'a>,
    pub(super) total_seconds: f64,
    pub(crate) receipt: Receipt,
}

impl Worker<'_> {
    /// The sums over a task's units, saved ones included.
    pub(super) fn run(&mut self, task: &PlannedJob) -> Result<Vec<BigUint>, Error> {
        self.run_rows(task, &mut |_, _| Ok(()))
    }

    /// The sums over a shard of a task, on which its `check` agrees.
    pub(crate) fn run_shard(
        &mut self,
        task: &PlannedJob,
        check: Option<&PlannedJob>,
    ) -> Result<Vec<BigUint>, Error> {
        let sums = self.run(task)?;
        if let Some(check) = check {
            let (again, what) = (self.run(check)?, format!("in this shard of {}", task.job.label));
            for at in 0..sums.len().max(again.len()) {
                let [one, other] =
                    [&sums, &again].map(|it| it.get(at).cloned().unwrap_or_default());
                agree(&what, &one, &other)?;
            }
        }
        Ok(sums)
    }

    pub(super) fn run_rows(
        &mut self,
        task: &PlannedJob,
        rows: Rows,
    ) -> Result<Vec<BigUint>, Error> {
        let folder = self.storage.and_then(|storage| storage.folder.as_ref());
        let files = self.files(task, task.cost.disk > 0)?;
        let work = Assignment {
            units: &task.unfinished,
            split: &task.split,
            budget: &self.budget,
            folder,
            files: files.as_ref(),
            watcher: self.portion.next(task.cost.cpu_seconds, self.total_seconds),
        };
        work.watcher.check()?;
        let mut sums = Vec::new();
        if let Some(saved) = folder.and_then(|folder| folder.saved_on(&task.split)) {
            sums.clone_from(&saved.sums);
            self.receipt.resumed |= !sums.is_empty();
            self.receipt.earlier_cpu_seconds += saved.cpu_seconds;
        }
        if !work.units.is_empty() {
            add_sums(&mut sums, &task.plan.run(&work, &mut self.receipt, rows)?);
        }
        Ok(sums)
    }

    /// The place for a task's stage files. If it `will_write` them, a checkpoint first notes its plan.
    pub(super) fn files(
        &self,
        task: &PlannedJob,
        will_write: bool,
    ) -> Result<Option<StageFiles>, Error> {
        let Some(storage) = self.storage else { return Ok(None) };
        if will_write {
            storage.begin(&task.split, &self.portion)?;
        }
        storage.stage_files(&task.split, task.cost.cpu_seconds)
    }

    pub(super) fn run_route(&mut self, route: &Route) -> Result<Vec<Counted>, Error> {
        route.tasks.iter().map(|task| task.plan.counted(&self.run(task)?)).collect()
    }

    /// The cycles of a single job, on which its routes agree.
    pub(super) fn run_term(&mut self, Routes { first, second }: &Routes) -> Result<BigUint, Error> {
        let cycles = self.run_route(first)?.remove(0).cycles;
        if let Some(second) = second {
            agree(&first.tasks[0].job.label, &cycles, &self.run_route(second)?[0].cycles)?;
        }
        Ok(cycles)
    }
}

pub(super) fn agree(what: &str, first: &BigUint, second: &BigUint) -> Result<(), Error> {
    if first == second {
        return Ok(());
    }
    Err(Error::Disagreement(format!(
        "the check failed: one route counts {first} {what} and the other {second}"
    )))
}

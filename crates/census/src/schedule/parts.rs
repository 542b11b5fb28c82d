//! The work of one part of a stage. Stage S of a count is stage S of each of its jobs that has one.

use super::chooser::Purpose;
use super::scheduler::Scheduler;
use super::task::Schedule;
use crate::engines::{Assignment, PartEnd, missing_parts};
use crate::machine::Meter;
use crate::reduce::Reduction;
use crate::store::FinishedPart;
use crate::{Engine, Error, PartReport, Receipt, Series, StagePart};

type Take<'a> = &'a mut dyn FnMut(Schedule) -> Result<(), Error>;

impl Scheduler<'_> {
    pub(crate) fn count_part(
        self,
        reduction: &Reduction,
        part: StagePart,
        meter: Meter,
    ) -> Result<PartReport, Error> {
        self.do_part(part, meter, |scheduler, take| match reduction.evident() {
            Some(_) => Ok(()),
            None => take(scheduler.plan(reduction, Purpose::Count)?.0),
        })
    }

    pub(crate) fn table_part(
        self,
        series: Series,
        part: StagePart,
        meter: Meter,
    ) -> Result<PartReport, Error> {
        self.do_part(part, meter, |scheduler, take| scheduler.plan_table(series, take))
    }

    fn do_part(
        mut self,
        part: StagePart,
        meter: Meter,
        plan: impl FnOnce(&Scheduler, Take) -> Result<(), Error>,
    ) -> Result<PartReport, Error> {
        let no_folder =
            || Error::Invalid("the parts of a stage need a checkpoint folder to share".to_owned());
        let folder = self.folder().ok_or_else(no_folder)?;
        self.part = Some(part);
        self.check_parts()?;
        let mut report = PartReport { stages: 1, receipt: Receipt::default() };
        let mut exists = part.stage == 0;
        plan(&self, &mut |schedule| {
            exists |= self.run_part(schedule, part, &mut report)?;
            Ok(())
        })?;
        if !exists {
            let last = report.stages - 1;
            return Err(Error::Invalid(format!("the stages of this count run from 0 to {last}")));
        }
        meter.stamp(&mut report.receipt);
        let Receipt { cpu_seconds, peak_disk, .. } = report.receipt;
        let (stage, index, of) = (part.stage, part.part.index(), part.part.of());
        folder
            .finish_part(FinishedPart { stage, index, of, cpu_seconds, peak_disk }, self.watcher)?;
        Ok(report)
    }

    /// Tells whether any job has this stage.
    fn run_part(
        &self,
        mut schedule: Schedule,
        part: StagePart,
        report: &mut PartReport,
    ) -> Result<bool, Error> {
        let mut worker = self.start(&schedule)?;
        let mut exists = false;
        for task in schedule.tasks_mut().filter(|task| !task.unfinished.is_empty()) {
            let files = worker.files(task, true)?;
            let work = Assignment {
                units: &task.unfinished,
                split: &task.split,
                budget: &worker.budget,
                folder: self.folder(),
                files: files.as_ref(),
                watcher: worker.portion.next(task.cost.cpu_seconds, worker.total_seconds),
            };
            let stages = match task.plan.run_part(part, &work, &mut worker.receipt)? {
                PartEnd::Done => {
                    exists = true;
                    task.plan.stages_begun(&work)
                }
                PartEnd::NoSuchStage(stages) => stages,
                PartEnd::AsShard if part.stage == 0 => {
                    task.restrict(task.plan.shard(part.part), self.folder());
                    task.cost.cpu_seconds = 0.0;
                    worker.run(task).map(|_| 1)?
                }
                PartEnd::AsShard => 1,
            };
            report.stages = report.stages.max(stages);
        }
        report.receipt.add(&worker.receipt);
        report.receipt.plan.extend(worker.receipt.plan);
        Ok(exists)
    }

    /// Refuses a part that is repeated, and any work for which some parts of a stage are missing.
    /// Whether a whole stage is missing, or a finished part's files are, only the engine can tell.
    pub(super) fn check_parts(&self) -> Result<(), Error> {
        let Some(folder) = self.folder() else { return Ok(()) };
        let finished = Vec::from_iter(folder.parts.values());
        for parts in finished.chunk_by(|a, b| a.stage == b.stage) {
            let &FinishedPart { stage, of, .. } = parts[0];
            let is_finished = |index: u64| folder.parts.contains_key(&(stage, index));
            match self.part {
                Some(own) if own.stage < stage => {}
                Some(own) if own.stage == stage && own.part.of() != of => {
                    return Err(Error::Invalid(format!("stage {stage} was begun in {of} parts")));
                }
                Some(own) if own.stage == stage && is_finished(own.part.index()) => {
                    return Err(Error::Invalid(format!("{own} is already finished")));
                }
                Some(own) if own.stage == stage => {}
                _ if parts.len() as u64 >= of => {}
                _ => {
                    return Err(missing_parts(
                        stage,
                        (0..of).filter(|&index| !is_finished(index)).collect(),
                        of,
                    ));
                }
            }
        }
        Ok(())
    }

    /// Puts the work of the parts on the receipt of the whole. A search's units carry their own time.
    pub(crate) fn book_parts(&self, receipt: &mut Receipt) {
        for part in self.folder().into_iter().flat_map(|folder| folder.parts.values()) {
            receipt.resumed = true;
            receipt.peak_disk = receipt.peak_disk.max(part.peak_disk);
            if receipt.engine != Some(Engine::Dfs) {
                receipt.earlier_cpu_seconds += part.cpu_seconds;
            }
        }
    }
}

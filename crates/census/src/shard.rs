//! Counting one part of a question, and adding the parts up.

use crate::machine::Meter;
use crate::reduce::Reduction;
use crate::schedule::Purpose;
use crate::store::{Asked, Decimal, JobSums, Owner, ShardFile, ShardSet, checksum};
use crate::{Census, Error, PartReport, Place, Question, Receipt, Report, Shard, StagePart};

impl Census<'_> {
    /// Counts one shard, and gives the line of JSON that [`Census::merge`] reads. Its work depends
    /// only on the question, the engine asked for and the shard, never on the machine.
    pub fn count_shard(&self, question: &Question, shard: Shard) -> Result<String, Error> {
        let meter = Meter::start();
        let (reduction, asked) = (Reduction::new(self.on_graph(question)?), Asked::new(question));
        let storage = self.open_storage(|| Owner::count(asked.clone(), Some(shard)), None)?;
        let mut parts = Vec::new();
        let mut receipt = Receipt::default();
        if reduction.evident().is_none() {
            let scheduler = self.scheduler(Some(shard), Some(&storage));
            let (schedule, _) = scheduler.plan(&reduction, Purpose::Count)?;
            let mut worker = scheduler.start(&schedule)?;
            for (task, check) in schedule.shard_tasks() {
                parts.push(JobSums {
                    job: task.job.label.clone(),
                    engine: task.split.engine.clone(),
                    plan: task.plan.layout(),
                    split: checksum(&task.split),
                    units: task.units.clone(),
                    all_units: task.split.units,
                    sums: Decimal::wrap(worker.run_shard(task, check)?),
                });
            }
            receipt = worker.receipt;
        }
        meter.stamp(&mut receipt);
        Ok(ShardFile::line(asked, shard, parts, &receipt))
    }

    /// Adds up all the shards of a count. Each of `files` is a name for messages and a text that
    /// holds one shard or several. Shards hold only a checksum of a `graph`, so it is given again.
    pub fn merge(
        &self,
        files: &[(String, String)],
        graph: Option<&Place>,
    ) -> Result<Report, Error> {
        let shards = ShardSet::read(files)?;
        let reduction = Reduction::new(self.on_graph(&shards.question().question(graph)?)?);
        if graph.is_some() && *shards.question() != Asked::new(reduction.question.question()) {
            let theirs = shards.question().summary();
            return Err(Error::Invalid(format!("the shards answer another question ({theirs})")));
        }
        self.scheduler(None, None).merge(&reduction, &shards)
    }

    /// Does one part of one stage, in the checkpoint folder that all the parts share. A part that
    /// is repeated or too early is refused. When all are done, [`Census::count`] gives the answer.
    pub fn count_part(&self, question: &Question, part: StagePart) -> Result<PartReport, Error> {
        let meter = Meter::start();
        let reduction = Reduction::new(self.on_graph(question)?);
        let storage = self.open_storage(|| Owner::count(Asked::new(question), None), Some(part))?;
        self.scheduler(None, Some(&storage)).count_part(&reduction, part, meter)
    }
}

//! Counting one part of a question, and adding the parts up.

use crate::machine::Meter;
use crate::reduce::Reduction;
use crate::schedule::Purpose;
use crate::store::{Asked, Decimal, Owner, Part, ShardFile, ShardSet, checksum};
use crate::{
    Census, Error, GraphQuestion, GraphReport, PartReport, Question, Receipt, Report, Shard,
    StagePart,
};

impl Census<'_> {
    /// Counts one shard, and gives the line of JSON that [`Census::merge`] reads. Its work depends
    /// only on the question, the engine asked for and the shard, never on the machine.
    pub fn count_shard(&self, question: &Question, shard: Shard) -> Result<String, Error> {
        self.shard_as(self.on_graph(question)?, Asked::new(question), shard)
    }

    /// [`Census::count_shard`] for any graph.
    pub fn count_graph_shard(
        &self,
        question: &GraphQuestion,
        shard: Shard,
    ) -> Result<String, Error> {
        self.shard_as(question.checked(Question::MAX_SQUARES)?, Asked::of_graph(question), shard)
    }

    /// Adds up all the shards of a count. Each of `files` is a name for messages and a text that
    /// holds one shard or several.
    pub fn merge(&self, files: &[(String, String)]) -> Result<Report, Error> {
        let shards = ShardSet::read(files)?;
        let question = shards.question().question()?;
        let reduction = Reduction::new(self.on_graph(&question)?);
        Ok(self.scheduler(None, None).merge(&reduction, &shards)?.on_board(&question))
    }

    /// [`Census::merge`] for any graph. Shards hold only a checksum of a graph, so it is given again.
    pub fn merge_graph(
        &self,
        question: &GraphQuestion,
        files: &[(String, String)],
    ) -> Result<GraphReport, Error> {
        let shards = ShardSet::read(files)?;
        let reduction = Reduction::new(question.checked(Question::MAX_SQUARES)?);
        if *shards.question() != Asked::of_graph(question) {
            let theirs = shards.question().summary();
            return Err(Error::Invalid(format!("the shards answer another question ({theirs})")));
        }
        self.scheduler(None, None).merge(&reduction, &shards)
    }

    /// The question that some shards answer, given only its graph.
    pub fn question_of_shards(
        bare: &GraphQuestion,
        files: &[(String, String)],
    ) -> Result<GraphQuestion, Error> {
        ShardSet::read(files)?.question().on_graph(bare)
    }

    /// Does one part of one stage, in the checkpoint folder that all the parts share. A part that
    /// is repeated or too early is refused. When all are done, [`Census::count`] gives the answer.
    pub fn count_part(&self, question: &Question, part: StagePart) -> Result<PartReport, Error> {
        self.part_as(self.on_graph(question)?, Asked::new(question), part)
    }

    /// [`Census::count_part`] for any graph.
    pub fn count_graph_part(
        &self,
        question: &GraphQuestion,
        part: StagePart,
    ) -> Result<PartReport, Error> {
        self.part_as(question.checked(Question::MAX_SQUARES)?, Asked::of_graph(question), part)
    }

    fn part_as(
        &self,
        question: GraphQuestion,
        asked: Asked,
        part: StagePart,
    ) -> Result<PartReport, Error> {
        let meter = Meter::start();
        let storage = self.open_storage(|| Owner::count(asked, None), Some(part))?;
        self.scheduler(None, Some(&storage)).count_part(&Reduction::new(question), part, meter)
    }

    fn shard_as(
        &self,
        question: GraphQuestion,
        asked: Asked,
        shard: Shard,
    ) -> Result<String, Error> {
        let meter = Meter::start();
        let reduction = Reduction::new(question);
        let storage = self.open_storage(|| Owner::count(asked.clone(), Some(shard)), None)?;
        let mut parts = Vec::new();
        let mut receipt = Receipt::default();
        if reduction.evident().is_none() {
            let scheduler = self.scheduler(Some(shard), Some(&storage));
            let (schedule, _) = scheduler.plan(&reduction, Purpose::Count)?;
            let mut worker = scheduler.start(&schedule)?;
            for task in schedule.tasks() {
                parts.push(Part {
                    job: task.job.label.clone(),
                    engine: task.split.engine.clone(),
                    plan: task.plan.layout(),
                    split: checksum(&task.split),
                    units: task.units.clone(),
                    all_units: task.split.units,
                    sums: Decimal::wrap(worker.run(task)?),
                });
            }
            receipt = worker.receipt;
        }
        meter.stamp(&mut receipt);
        Ok(ShardFile::line(asked, shard, parts, &receipt))
    }
}

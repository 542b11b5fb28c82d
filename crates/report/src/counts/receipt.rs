//! What a count cost, or would cost.

use std::fmt::{self, Display};

use bytesize::ByteSize;
use knights_board::words::{grouped, plural};
use knights_census::{Engine, PartReport, Prediction, Receipt, Refusal, StagePart};
use serde::Serialize;

use super::Subject;
use crate::AsText;

const VERSION: &str = env!("CARGO_PKG_VERSION");
/// The most jobs that a prediction in text lists.
const MAX_PLAN_LINES: usize = 24;

/// How a result was reached. As text it is the lines that follow the result, often none.
#[derive(Serialize)]
pub(super) struct ReceiptFields<'a> {
    engine: String,
    plan: &'a [String],
    slices: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    states: Option<AsText<u64>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    nodes: Option<AsText<u64>>,
    seconds: f64,
    cpu_seconds: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    earlier_cpu_seconds: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    peak_memory: Option<u64>,
    peak_disk: u64,
    threads: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    shards: Option<u64>,
    resumed: bool,
    checked: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    checked_by: Option<&'a str>,
    version: &'static str,
}

impl ReceiptFields<'_> {
    pub(super) fn new(receipt: &Receipt) -> ReceiptFields<'_> {
        let work = |amount: u64, engines: &[Engine]| {
            let used = amount > 0 || receipt.engine.is_some_and(|engine| engines.contains(&engine));
            used.then_some(AsText(amount))
        };
        let rounded = |seconds: f64| (seconds * 1e6).round() / 1e6;
        ReceiptFields {
            engine: engine_name(receipt.engine),
            plan: &receipt.plan,
            slices: receipt.slices,
            states: work(receipt.states, &[Engine::Frontier, Engine::Plain]),
            nodes: work(receipt.nodes, &[Engine::Dfs]),
            seconds: rounded(receipt.seconds),
            cpu_seconds: rounded(receipt.cpu_seconds),
            earlier_cpu_seconds: (receipt.resumed && receipt.shards.is_none())
                .then(|| rounded(receipt.earlier_cpu_seconds)),
            peak_memory: receipt.peak_memory,
            peak_disk: receipt.peak_disk,
            threads: receipt.threads,
            shards: receipt.shards,
            resumed: receipt.resumed,
            checked: receipt.checked_by.is_some(),
            checked_by: receipt.checked_by.as_deref(),
            version: VERSION,
        }
    }
}

impl Display for ReceiptFields<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(shards) = self.shards {
            writeln!(out, "Merged from {}.", plural(shards, "shard"))?;
        }
        if self.resumed {
            writeln!(out, "Resumed from a checkpoint.")?;
        }
        self.checked_by.iter().try_for_each(|route| writeln!(out, "Checked: {route} agrees."))
    }
}

/// That a part of a stage is done.
#[derive(Serialize)]
pub struct FinishedPart<'a> {
    #[serde(flatten)]
    subject: Subject,
    stage: u64,
    part: u64,
    parts: u64,
    stages: u64,
    #[serde(flatten)]
    receipt: ReceiptFields<'a>,
}

impl FinishedPart<'_> {
    /// The report of a part of the work on a subject.
    pub fn new(
        subject: Subject,
        StagePart { stage, part }: StagePart,
        report: &PartReport,
    ) -> FinishedPart<'_> {
        let receipt = ReceiptFields::new(&report.receipt);
        FinishedPart {
            subject,
            stage,
            part: part.index(),
            parts: part.of(),
            stages: report.stages,
            receipt,
        }
    }
}

impl Display for FinishedPart<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let FinishedPart { stage, part, parts, stages, .. } = self;
        let last = stages - 1;
        writeln!(out, "Part {part}/{parts} of stage {stage} is done; the last stage is {last}.")
    }
}

/// The plan and the predicted cost of a count or a table.
#[derive(Serialize)]
pub struct DryRun<'a> {
    #[serde(skip)]
    prediction: &'a Prediction,
    #[serde(flatten)]
    subject: Subject,
    engine: String,
    plan: &'a [String],
    slices: u64,
    stages: u64,
    predicted_memory: u64,
    memory_budget: u64,
    predicted_disk: u64,
    disk_budget: u64,
    predicted_cpu_seconds: f64,
    refusal: Option<String>,
    version: &'static str,
}

impl DryRun<'_> {
    /// `advised` words a refusal, with what the front end would have its user try.
    pub fn new(
        subject: Subject,
        prediction: &Prediction,
        advised: impl Fn(&Refusal) -> String,
    ) -> DryRun<'_> {
        DryRun {
            prediction,
            subject,
            engine: engine_name(prediction.engine),
            plan: &prediction.plan,
            slices: prediction.slices,
            predicted_memory: prediction.memory,
            memory_budget: prediction.budget,
            stages: prediction.stages,
            predicted_disk: prediction.disk,
            disk_budget: prediction.disk_budget,
            // JSON has no infinity.
            predicted_cpu_seconds: prediction.cpu_seconds.min(f64::MAX),
            refusal: prediction.refusal.as_ref().map(advised),
            version: VERSION,
        }
    }
}

impl Display for DryRun<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(code) = self.subject.code() {
            let (memory, time) = (ByteSize(self.predicted_memory), self.prediction.core_time());
            let refusal =
                self.refusal.as_ref().map_or(String::new(), |why| format!("; refused: {why}"));
            return writeln!(out, "{code} engine {}; {memory}; {time}{refusal}", self.engine);
        }
        writeln!(out, "{}Engine: {}\nPlan:", self.subject, self.engine)?;
        self.plan.iter().take(MAX_PLAN_LINES).try_for_each(|line| writeln!(out, "  {line}"))?;
        if self.plan.len() > MAX_PLAN_LINES {
            writeln!(out, "  and {} more", self.plan.len() - MAX_PLAN_LINES)?;
        }
        writeln!(out, "Slices: {}", grouped(self.slices))?;
        if self.stages > 1 {
            writeln!(out, "Stages: {}", grouped(self.stages))?;
        }
        let [memory, budget] = [self.predicted_memory, self.memory_budget].map(ByteSize);
        writeln!(out, "Predicted memory: {memory}, with a budget of {budget}")?;
        if self.disk_budget > 0 {
            let [disk, budget] = [self.predicted_disk, self.disk_budget].map(ByteSize);
            writeln!(out, "Predicted disk: {disk}, with a budget of {budget}")?;
        }
        writeln!(out, "Predicted time: {}", self.prediction.core_time())?;
        self.refusal.iter().try_for_each(|why| writeln!(out, "It would be refused: {why}."))
    }
}

fn engine_name(engine: Option<Engine>) -> String {
    engine.map_or_else(|| "none".to_owned(), |engine| engine.to_string())
}

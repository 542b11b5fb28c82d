use knights_board::Square;
use num_bigint::BigUint;

use super::refusal::core_time;
use crate::{Engine, Question, Refusal};

/// The answer to a question.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Report {
    /// What was asked.
    pub question: Question,
    /// The number of tours, by the question's convention.
    pub count: BigUint,
    /// The directed count from each square, in reading order: there if it was asked for, and
    /// perhaps if it was not.
    pub by_start: Option<Vec<(Square, BigUint)>>,
    /// The counts of the question's [`Breakdown`](crate::Breakdown), in the order of their names.
    pub pairs: Option<Vec<([Square; 2], BigUint)>>,
    /// Why the count is 0, where there is a short reason.
    pub reason: Option<String>,
    /// For a count of distinct tours, the name of each symmetry used, with the tours that it fixes:
    /// undirected ones, unless the question is directed. The identity comes first. A search that
    /// visits each tour picks one of each class instead, and gives no such list.
    pub fixed: Option<Vec<(String, BigUint)>>,
    /// The class of each of those symmetries, numbered as they first occur. The symmetries of a
    /// class generate conjugate groups, and so fix equally many tours.
    pub classes: Vec<usize>,
    /// How the answer was reached.
    pub receipt: Receipt,
}

/// How a result was reached, and at what cost.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Receipt {
    /// The engine of the main count; none if the answer needed no counting.
    pub engine: Option<Engine>,
    /// Each job and how it was laid out, in words.
    pub plan: Vec<String>,
    /// The slices that the frontier engine swept.
    pub slices: u64,
    /// The states in all layers swept.
    pub states: u64,
    /// The nodes searched.
    pub nodes: u64,
    /// The time by the clock.
    pub seconds: f64,
    /// The process's processor time, all threads together.
    pub cpu_seconds: f64,
    /// The processor time behind the finished work that a checkpoint supplied.
    pub earlier_cpu_seconds: f64,
    /// The most bytes that the process has had resident, where the system tells.
    pub peak_memory: Option<u64>,
    /// The most bytes that layers have taken in files.
    pub peak_disk: u64,
    /// The threads at work.
    pub threads: usize,
    /// Whether a checkpoint supplied some of the work.
    pub resumed: bool,
    /// The second route that gave the same result, if one was taken.
    pub checked_by: Option<String>,
    /// How many shards were merged, if any were. Times and work are then their sums, and memory
    /// and threads their maxima.
    pub shards: Option<u64>,
}

impl Receipt {
    /// Takes in the work of a part of the whole.
    pub(crate) fn add(&mut self, part: &Receipt) {
        self.engine = part.engine.or(self.engine);
        self.slices = self.slices.saturating_add(part.slices);
        self.states = self.states.saturating_add(part.states);
        self.nodes = self.nodes.saturating_add(part.nodes);
        self.seconds += part.seconds;
        self.cpu_seconds += part.cpu_seconds;
        self.earlier_cpu_seconds += part.earlier_cpu_seconds;
        self.peak_memory = self.peak_memory.max(part.peak_memory);
        self.peak_disk = self.peak_disk.max(part.peak_disk);
        self.threads = self.threads.max(part.threads);
        self.resumed |= part.resumed;
    }
}

/// A finished [part of a stage](crate::StagePart).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PartReport {
    /// The stages of the whole count.
    pub stages: u64,
    /// The work of this part.
    pub receipt: Receipt,
}

/// What a count would do and cost.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Prediction {
    /// The engine of the main count; none if the answer needs no counting.
    pub engine: Option<Engine>,
    /// Each job and how it is laid out, in words.
    pub plan: Vec<String>,
    /// The slices that the frontier engine would sweep.
    pub slices: u64,
    /// The bytes needed, which are more than the budget if the count cannot fit.
    pub memory: u64,
    /// The bytes allowed.
    pub budget: u64,
    /// The most bytes that layers would take in files.
    pub disk: u64,
    /// The bytes allowed for that.
    pub disk_budget: u64,
    /// The stages in which [parts](crate::StagePart) would do the work; at least 1.
    pub stages: u64,
    /// The time on one core. It may be infinite.
    pub cpu_seconds: f64,
    /// Why the count would be refused, if it would.
    pub refusal: Option<Refusal>,
}

impl Prediction {
    /// The time on one core, in words: `about 3.5 core-hours`.
    pub fn core_time(&self) -> String {
        core_time(self.cpu_seconds)
    }
}

//! The work of one count: its main jobs and its symmetry terms, whole or from shards.

use num_bigint::BigUint;

use super::chooser::{CHECK_SECONDS, Purpose};
use super::scheduler::Scheduler;
use super::task::{PlannedJob, Schedule};
use super::worker::agree;
use crate::engines::Planning;
use crate::reduce::{Burnside, Counted, Job, Reduction, Totals};
use crate::store::{ShardSet, checksum};
use crate::{Breakdown, Engine, Error, Kind, Prediction, Receipt, Report};

/// A count by starting square is made unasked within these seconds, on up to this many squares.
const CHEAP_BY_START_SECONDS: f64 = 0.1;
const CHEAP_BY_START_SQUARES: usize = 64;

impl Scheduler<'_> {
    pub(crate) fn count(&self, mut reduction: Reduction) -> Result<Report, Error> {
        if let Some(totals) = reduction.evident() {
            let checked_by = self.check_evident(&reduction, &totals)?;
            return reduction.report(
                totals,
                None,
                &[],
                Receipt { checked_by, ..Receipt::default() },
            );
        }
        let (mut schedule, burnside) = self.plan_either_way(&mut reduction, Purpose::Count)?;
        if self.offers_by_start(&reduction, &schedule) {
            reduction.by_start = true;
            match self.plan_either_way(&mut reduction, Purpose::Count) {
                Ok((finer, _)) if self.budget.allows(finer.cost()) => schedule = finer,
                Ok(_) | Err(Error::Refused(_)) => reduction.by_start = false,
                Err(error) => return Err(error),
            }
        }
        let mut worker = self.start(&schedule)?;
        let terms = schedule.terms.iter().map(|term| worker.run_term(term));
        let terms: Vec<BigUint> = terms.collect::<Result<_, _>>()?;
        let first = &schedule.main.first;
        let totals = reduction.totals(first.engine, &worker.run_route(first)?)?;
        if let Some(second) = &schedule.main.second {
            let again = reduction.totals(second.engine, &worker.run_route(second)?)?;
            agree("undirected tours", &totals.tours, &again.tours)?;
            let ends = totals.by_end.iter().flatten().zip(again.by_end.iter().flatten());
            for (vertex, (found, again)) in ends.enumerate() {
                agree(&format!("tours from {}", reduction.question.name(vertex)), found, again)?;
            }
            let [pairs, others] =
                [&totals, &again].map(|it| it.pairs.as_deref().unwrap_or_default());
            for ((ends, found), (_, again)) in pairs.iter().zip(others) {
                let [a, b] = ends.map(|end| reduction.question.name(end));
                agree(&format!("tours for {a} and {b}"), found, again)?;
            }
            worker.receipt.checked_by = Some(match second.engine {
                other if other != first.engine => format!("the {other} engine"),
                Engine::Dfs => "a search in another order".to_owned(),
                _ => "a sweep in another order or with another cut".to_owned(),
            });
        }
        reduction.report(totals, burnside.as_ref(), &terms, worker.receipt)
    }

    pub(crate) fn predict(&self, reduction: &Reduction) -> Result<Prediction, Error> {
        if reduction.evident().is_some() {
            let plan =
                reduction.obstacle.iter().map(|why| format!("no tour exists: {why}")).collect();
            return Ok(Prediction { plan, ..self.no_work() });
        }
        self.prediction(&self.plan_either_way(&mut reduction.clone(), Purpose::Predict)?.0)
    }

    pub(crate) fn plan(
        &self,
        reduction: &Reduction,
        purpose: Purpose,
    ) -> Result<(Schedule, Option<Burnside>), Error> {
        let held = self.answer_bytes(reduction)?;
        let jobs = |engine| {
            self.budget.admit(held + reduction.job_bytes(engine)?, reduction.squares())?;
            reduction.jobs(engine)
        };
        let routes = |engine| self.routes(&jobs, reduction.squares(), engine, purpose);
        // A search for each move is slow even to plan, so it is only a last resort.
        let by_move = reduction.question.breakdown == Some(Breakdown::Moves);
        let main = match (by_move && self.engine == Engine::Auto).then(|| routes(Engine::Frontier))
        {
            None | Some(Err(Error::Refused(_))) => routes(reduction.engine_for(self.engine))?,
            Some(swept) => swept?,
        };
        let burnside = reduction.burnside()?;
        let terms = burnside.iter().flat_map(Burnside::jobs).map(|job| self.term(job, purpose));
        Ok((self.schedule(terms.collect::<Result<_, _>>()?, main, held, purpose)?, burnside))
    }

    /// The answer that a count's shards add up to.
    pub(crate) fn merge(&self, reduction: &Reduction, shards: &ShardSet) -> Result<Report, Error> {
        let receipt = shards.receipt();
        if let Some(totals) = reduction.evident() {
            return reduction.report(totals, None, &[], receipt);
        }
        let engine = receipt.engine.ok_or_else(|| shards.foreign())?;
        let burnside = reduction.burnside()?;
        let terms = burnside.iter().flat_map(Burnside::jobs);
        let terms = terms.map(|job| Ok(self.add_up(job, shards)?.cycles));
        let terms: Vec<BigUint> = terms.collect::<Result<_, Error>>()?;
        let main = reduction.jobs(engine)?.into_iter().map(|job| self.add_up(&job, shards));
        let totals = reduction.totals(engine, &main.collect::<Result<Vec<_>, _>>()?)?;
        let report = reduction.report(totals, burnside.as_ref(), &terms, receipt)?;
        let incomplete = reduction.question.by_start && report.by_start.is_none();
        if incomplete { Err(shards.foreign()) } else { Ok(report) }
    }

    fn add_up(&self, job: &Job, shards: &ShardSet) -> Result<Counted, Error> {
        let cycles = match shards.add_up(&job.label)? {
            Some((part, sums)) if Engine::named(&part.engine) == Some(Engine::Dfs) => {
                let Scheduler { budget, watcher, .. } = *self;
                let planning = Planning {
                    budget,
                    memory: budget.memory,
                    patience: f64::INFINITY,
                    storage: None,
                    watcher,
                };
                let task = PlannedJob::new(job.clone(), Engine::Dfs, &planning)?;
                let mut counted = task.plan.counted(&sums)?;
                // Only the plan that tallied the ends can read them.
                counted.by_end.take_if(|_| checksum(&task.split) != part.split);
                return Ok(counted);
            }
            Some((_, sums)) => return Ok(Counted::of_sums(&sums, job.tallied.len())),
            // Stored shards may leave these terms to the merge.
            None if job.voltages.is_some() => {
                let schedule =
                    self.schedule(Vec::new(), self.term(job, Purpose::Count)?, 0, Purpose::Count)?;
                self.start(&schedule)?.run_term(&schedule.main)?
            }
            None => return Err(shards.foreign()),
        };
        Ok(Counted::of_sums(&[cycles], 0))
    }

    fn offers_by_start(&self, reduction: &Reduction, schedule: &Schedule) -> bool {
        let question = &reduction.question;
        let seconds = schedule.cost().cpu_seconds;
        let cheap = |classes: Vec<_>| seconds * classes.len() as f64 <= CHEAP_BY_START_SECONDS;
        self.cheap_by_start
            && !(reduction.by_start || !question.is_plain() || self.budget.durable)
            && (question.kind != Kind::Closed && question.from.is_none())
            && (question.breakdown.is_none() && question.modulus.is_none())
            && schedule.engine() != Engine::Dfs
            && reduction.squares() <= CHEAP_BY_START_SQUARES
            && reduction.start_classes().is_ok_and(cheap)
    }

    /// Has an engine confirm an answer that needed none, if one can soon enough.
    fn check_evident(
        &self,
        reduction: &Reduction,
        totals: &Totals,
    ) -> Result<Option<String>, Error> {
        if !self.check {
            return Ok(None);
        }
        let mut once = self.clone();
        (once.check, once.cheap_by_start, once.storage) = (false, false, None);
        (once.budget.disk, once.budget.saves) = (0, false);
        (once.budget.cpu_seconds, once.budget.durable) = (CHECK_SECONDS, false);
        match reduction.without_obstacle().map(|reduction| once.count(reduction)) {
            Some(Ok(Report { count, receipt, .. })) => {
                agree("tours", &totals.tours, &count)?;
                Ok(receipt.engine.map(|engine| format!("the {engine} engine")))
            }
            None | Some(Err(Error::Refused(_))) => {
                self.watcher.warn("this answer needs no counting, and no engine can check it");
                Ok(None)
            }
            Some(Err(error)) => Err(error),
        }
    }
}
